/* RAW heightmaps: rows of samples and no header, so the file's size is all that there is to check. */
#include "partition/base/file_names.h"
#include "partition/import/formats.h"
#include "partition/import/heightmap/sheet.h"
#include "partition/text/input.h"
#include "partition/text/words.h"

#include <inttypes.h>
#include <math.h>

typedef struct raw_file {
    ws_input input;
    ws_image image;
    uint8_t *row;
} raw_file;

#define RAW_FAIL(file, format, ...)                                                             \
    WS_FAIL((file)->image.source->error, WS_BAD_INPUT, "%s: its %" PRIu64 " bytes are " format, \
            (file)->image.path, (file)->input.size, __VA_ARGS__)

/* 0 unless the bytes are a square of such samples. */
static uint64_t side_of_square(uint64_t bytes, uint64_t sample_size)
{
    uint64_t count = bytes / sample_size, side = (uint64_t)llround(sqrt((double)count));
    return side * side * sample_size == bytes ? side : 0;
}

static ws_status refuse_shape(const raw_file *file)
{
    uint32_t bits = 8 * file->image.sample_size, other_bits = bits == 8 ? 16 : 8;
    uint64_t other_side = side_of_square(file->input.size, other_bits / 8);
    if (other_side)
        return RAW_FAIL(
            file,
            "no square of %u-bit samples, but are %" PRIu64 " x %" PRIu64
            " of %u bits; give the rules \"heightmap\": {\"bits\": %u}, or else {\"size\": [WIDTH, "
            "HEIGHT]}. 32-bit floats must be exported again as 16-bit",
            bits, other_side, other_side, other_bits, other_bits);
    if (file->input.size % file->image.sample_size)
        return RAW_FAIL(
            file,
            "an odd number, so they are no %u-bit samples; if it is not truncated, give the rules "
            "\"heightmap\": {\"bits\": 8, \"size\": [WIDTH, HEIGHT]}",
            bits);
    return RAW_FAIL(file,
                    "no square of %u-bit samples; if it is not truncated, give the rules \"heightmap\": "
                    "{\"size\": [WIDTH, HEIGHT]}, where WIDTH x HEIGHT is %" PRIu64,
                    bits, file->input.size / file->image.sample_size);
}

static ws_status find_size(raw_file *file, const ws_heightmap_settings *settings)
{
    ws_image *image = &file->image;
    uint64_t width = (uint64_t)settings->size[0], height = (uint64_t)settings->size[1];
    if (!file->input.size)
        return WS_FAIL(image->source->error, WS_BAD_INPUT, "%s: the file is empty; export it again",
                       image->path);
    if (!width)
        width = height = side_of_square(file->input.size, image->sample_size);
    if (!width)
        return refuse_shape(file);
    if (width * height * image->sample_size != file->input.size)
        return RAW_FAIL(file,
                        "not the %" PRIu64 " x %" PRIu64
                        " samples of %u bits that the rules give, which take "
                        "%" PRIu64 "; correct heightmap.size or heightmap.bits, or export it again",
                        width, height, 8 * image->sample_size, width * height * image->sample_size);
    if (width > WS_MAX_MAP_SIDE)
        return RAW_FAIL(
            file, "rows of %" PRIu64 " samples, past the limit of 16,777,216; correct heightmap.size", width);
    image->width = (uint32_t)width;
    image->height = (uint32_t)height;
    return WS_OK;
}

static ws_status read_row(void *context, uint32_t y, const uint8_t **samples)
{
    raw_file *file = context;
    size_t size = (size_t)file->image.width * file->image.sample_size;
    *samples = file->row;
    if (ws__input_read(&file->input, file->row, size) == size)
        return WS_OK;
    return WS_FAIL(file->image.source->error, WS_BAD_INPUT,
                   "%s: it ends in row %u, so it changed while it was read; try again", file->image.path, y);
}

static ws_status close_file(void *context, ws_status status)
{
    raw_file *file = context;
    status = ws__input_close(&file->input, status, file->image.source->error);
    free(file->row);
    free(file);
    return status;
}

ws_status ws__open_raw(const ws_source *source, const char *path, const ws_heightmap_settings *settings,
                       ws_image **image)
{
    size_t stem_length;
    const char *name = ws__file_name(path, &stem_length);
    uint32_t bits = settings->bits ? settings->bits : ws__same_word(name + stem_length, ".r8") ? 8 : 16;
    raw_file *file = calloc(1, sizeof *file);
    if (!file)
        return WS_OUT_OF_MEMORY(source->error);
    file->image = (ws_image){.source = source,
                             .path = path,
                             .channels = 1,
                             .sample_size = bits / 8,
                             .max_sample = (1U << bits) - 1,
                             .headerless = true,
                             .little_endian = !settings->big_endian,
                             .read_row = read_row,
                             .close = close_file,
                             .context = file};
    *image = &file->image;
    WS_TRY(ws__input_open_binary(&file->input, path, source->error));
    WS_TRY(find_size(file, settings));
    file->row = malloc((size_t)file->image.width * file->image.sample_size);
    return file->row ? WS_OK : WS_OUT_OF_MEMORY(source->error);
}
