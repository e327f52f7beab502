/* PGM images: binary (P5) and plain (P2), of 8 and 16 bits. */
#include "partition/import/image.h"
#include "partition/text/input.h"
#include "partition/text/words.h"

#include <inttypes.h>
#include <string.h>

typedef struct pgm_file {
    ws_input input;
    ws_image image;
    uint8_t *row;
    size_t row_size;
} pgm_file;

#define PGM_FAIL(file, format, ...) \
    WS_FAIL((file)->image.source->error, WS_BAD_INPUT, "%s: " format, (file)->input.path, __VA_ARGS__)

static void skip_comment(ws_input *input)
{
    if (ws__input_peek(input) == '#')
        for (int c; (c = ws__input_peek(input)) != '\n' && c != '\r' && c != EOF;)
            ws__input_next(input);
}

static void skip_filling(ws_input *input)
{
    for (skip_comment(input); ws__is_space(ws__input_peek(input)); skip_comment(input))
        ws__input_next(input);
}

/* False unless a whole word is a number. One that is past every limit stays there. */
static bool read_number(ws_input *input, uint64_t *number)
{
    skip_filling(input);
    bool found = ws__is_digit(ws__input_peek(input));
    for (*number = 0; ws__is_digit(ws__input_peek(input));) {
        uint64_t digit = (uint64_t)(ws__input_next(input) - '0');
        *number = *number < UINT64_MAX / 10 ? *number * 10 + digit : UINT64_MAX;
    }
    skip_comment(input);
    return found && (ws__is_space(ws__input_peek(input)) || ws__input_peek(input) == EOF);
}

static ws_status read_header(pgm_file *file)
{
    uint64_t width, height, max_sample;
    if (!read_number(&file->input, &width) || !read_number(&file->input, &height) ||
        !read_number(&file->input, &max_sample))
        return PGM_FAIL(file,
                        "line %" PRIu64
                        ": the PGM header is damaged or cut short: it needs a width, a height "
                        "and a largest value",
                        file->input.line);
    WS_TRY(ws__source_check_size(
        &(ws_source){.error = file->image.source->error, .header.path = file->image.path}, width, height));
    if (max_sample < 1 || max_sample > UINT16_MAX)
        return PGM_FAIL(file, "its header gives a largest value of %" PRIu64 ", but PGM allows 1 to 65535",
                        max_sample);
    file->image.width = (uint32_t)width;
    file->image.height = (uint32_t)height;
    file->image.max_sample = (uint32_t)max_sample;
    file->image.sample_size = max_sample > UINT8_MAX ? 2 : 1;
    file->row_size = (size_t)width * file->image.sample_size;
    return WS_OK;
}

static ws_status refuse_short(const pgm_file *file, uint64_t rows)
{
    return PGM_FAIL(file,
                    "the image is truncated: it holds at most %" PRIu64
                    " of its %u rows of %u pixels; export or "
                    "copy it again",
                    rows, file->image.height, file->image.width);
}

static ws_status read_binary_row(void *context, uint32_t y, const uint8_t **samples)
{
    pgm_file *file = context;
    *samples = file->row;
    return ws__input_read(&file->input, file->row, file->row_size) == file->row_size ? WS_OK
                                                                                     : refuse_short(file, y);
}

static ws_status read_plain_row(void *context, uint32_t y, const uint8_t **samples)
{
    pgm_file *file = context;
    uint8_t *next = file->row;
    for (uint32_t x = 0; x < file->image.width; x++) {
        uint64_t sample;
        skip_filling(&file->input);
        if (ws__input_peek(&file->input) == EOF)
            return refuse_short(file, y);
        if (!read_number(&file->input, &sample) || sample > file->image.max_sample)
            return PGM_FAIL(file,
                            "line %" PRIu64 ": pixel (%u, %u) is not a whole number from 0 to %u; correct it",
                            file->input.line, x, y, file->image.max_sample);
        if (file->image.sample_size == 2)
            *next++ = (uint8_t)(sample >> 8);
        *next++ = (uint8_t)sample;
    }
    *samples = file->row;
    return WS_OK;
}

/* One character of space ends the header; only the file's size tells a "\r\n" there from a first pixel of 10.
 */
static ws_status find_binary_pixels(pgm_file *file)
{
    ws_input *input = &file->input;
    uint64_t needed = (uint64_t)file->row_size * file->image.height;
    if (ws__input_next(input) == '\r' && ws__input_peek(input) == '\n' && ws__input_remaining(input) > needed)
        ws__input_next(input);
    file->image.read_row = read_binary_row;
    uint64_t rows = ws__input_remaining(input) / file->row_size;
    return rows < file->image.height ? refuse_short(file, rows) : WS_OK;
}

static ws_status find_plain_pixels(pgm_file *file)
{
    uint64_t most_pixels = file->input.size / 2;
    file->image.read_row = read_plain_row;
    if ((uint64_t)file->image.width * file->image.height > most_pixels)
        return refuse_short(file, most_pixels / file->image.width);
    return WS_OK;
}

static bool take_magic(ws_input *input, const char *magic)
{
    char found[3] = "";
    ws__input_read(input, found, 2);
    return !strcmp(found, magic);
}

/* Plain files are text, so they may have a byte-order mark or be UTF-16. */
static ws_status open_file(pgm_file *file, bool *binary)
{
    const ws_source *source = file->image.source;
    WS_TRY(ws__input_open_binary(&file->input, file->image.path, source->error));
    *binary = take_magic(&file->input, "P5");
    if (*binary)
        return WS_OK;
    WS_TRY(ws__input_close(&file->input, WS_OK, source->error));
    WS_TRY(ws__input_open_text(&file->input, file->image.path, source->error));
    if (take_magic(&file->input, "P2"))
        return WS_OK;
    return PGM_FAIL(file, "this is not a PGM image, which starts with %s; export it as PGM or PNG",
                    "P5 or P2");
}

static ws_status check_end(void *context)
{
    pgm_file *file = context;
    skip_filling(&file->input);
    if (ws__input_peek(&file->input) != EOF)
        return PGM_FAIL(
            file, "more data follows its %u x %u pixels; correct the header, or keep one image in the file",
            file->image.width, file->image.height);
    return WS_OK;
}

static ws_status close_file(void *context, ws_status status)
{
    pgm_file *file = context;
    status = ws__input_close(&file->input, status, file->image.source->error);
    free(file->row);
    free(file);
    return status;
}

ws_status ws__open_pgm(const ws_source *source, const char *path, ws_image **image)
{
    pgm_file *file = calloc(1, sizeof *file);
    bool binary;
    if (!file)
        return WS_OUT_OF_MEMORY(source->error);
    file->image = (ws_image){.source = source,
                             .path = path,
                             .channels = 1,
                             .finish = check_end,
                             .close = close_file,
                             .context = file};
    *image = &file->image;
    WS_TRY(open_file(file, &binary));
    WS_TRY(read_header(file));
    WS_TRY(binary ? find_binary_pixels(file) : find_plain_pixels(file));
    file->row = malloc(WS_MAX(file->row_size, 1));
    return file->row ? WS_OK : WS_OUT_OF_MEMORY(source->error);
}
