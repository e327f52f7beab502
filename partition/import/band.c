#include "partition/import/band.h"

#include "partition/base/list.h"

#include <errno.h>
#include <string.h>
#include <uv.h>

enum {
    MOST_IN_MEMORY = 40 << 20, /* holds 256 rows of 65,536 piece indices */
    WINDOW_BYTES = 4 << 20,
    PATH_SIZE = 4096
};

ws_status ws__temporary_file_failure(const char *cause, ws_error *error)
{
    return WS_FAIL(
        error, WS_IO_FAILED,
        "cannot use a temporary file for a very large map: %s; set TMPDIR to a folder with free space",
        cause);
}

/* The file is unlinked at once, so that nothing is left behind however the process ends. */
ws_status ws__temporary_file(FILE **file, ws_error *error)
{
    char folder[PATH_SIZE], pattern[PATH_SIZE + 32];
    size_t folder_size = sizeof folder;
    int result = uv_os_tmpdir(folder, &folder_size);
    if (result < 0)
        return ws__temporary_file_failure(uv_strerror(result), error);
    snprintf(pattern, sizeof pattern, "%s/worldscan-rows-XXXXXX", folder);
    uv_fs_t request;
    result = uv_fs_mkstemp(NULL, &request, pattern, NULL);
    if (result >= 0)
        remove(request.path);
    uv_fs_req_cleanup(&request);
    if (result < 0)
        return ws__temporary_file_failure(uv_strerror(result), error);
    *file = fdopen(result, "w+b");
    if (*file)
        return WS_OK;
    uv_fs_close(NULL, &request, result, NULL);
    return WS_OUT_OF_MEMORY(error);
}

ws_status ws__band_open(ws_band *band, size_t row_size, size_t most_rows, ws_error *error)
{
    bool fits = row_size <= MOST_IN_MEMORY / most_rows;
    *band = (ws_band){.row_size = row_size, .rows = malloc(fits ? row_size * most_rows : row_size)};
    if (!fits) {
        band->window_stride = WINDOW_BYTES / most_rows;
        band->window = malloc(WINDOW_BYTES);
    }
    if (!band->rows || (!fits && !band->window))
        return WS_OUT_OF_MEMORY(error);
    return fits ? WS_OK : ws__temporary_file(&band->file, error);
}

void ws__band_close(ws_band *band)
{
    if (band->file)
        fclose(band->file);
    free(band->rows);
    free(band->window);
    *band = (ws_band){0};
}

void *ws__band_next_row(const ws_band *band)
{
    return band->file ? band->rows : band->rows + band->row_count * band->row_size;
}

static bool seek(const ws_band *band, size_t row, size_t start)
{
    return fseeko(band->file, (off_t)row * (off_t)band->row_size + (off_t)start, SEEK_SET) == 0;
}

ws_status ws__band_keep_row(ws_band *band, ws_error *error)
{
    if (band->file &&
        (!seek(band, band->row_count, 0) || fwrite(band->rows, band->row_size, 1, band->file) != 1))
        return ws__temporary_file_failure(strerror(errno), error);
    band->row_count++;
    return WS_OK;
}

static ws_status move_window(ws_band *band, size_t start, ws_error *error)
{
    band->window_start = start;
    band->window_size = WS_MIN(band->window_stride, band->row_size - start);
    for (size_t row = 0; row < band->row_count; row++)
        if (!seek(band, row, start) ||
            fread(band->window + row * band->window_stride, band->window_size, 1, band->file) != 1)
            return ws__temporary_file_failure(strerror(errno), error);
    return WS_OK;
}

ws_status ws__band_copy(ws_band *band, size_t start, size_t size, void *to, size_t stride, ws_error *error)
{
    if (band->file && start + size > band->window_start + band->window_size)
        WS_TRY(move_window(band, start, error));
    const unsigned char *from = band->file ? band->window + (start - band->window_start) : band->rows + start;
    size_t from_stride = band->file ? band->window_stride : band->row_size;
    for (size_t row = 0; row < band->row_count; row++)
        memcpy((unsigned char *)to + row * stride, from + row * from_stride, size);
    return WS_OK;
}

void ws__band_clear(ws_band *band)
{
    band->row_count = band->window_start = band->window_size = 0;
}
