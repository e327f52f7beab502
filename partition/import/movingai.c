/* Moving AI benchmark maps: the lines "type", "height", "width" and "map", then a character for each tile. */
#include "partition/import/cutter.h"
#include "partition/text/input.h"
#include "partition/text/words.h"

#include <inttypes.h>

enum {
    WORD_SIZE = 32
};

static const char defaults[] = "{\"modules\":["
                               "{\"id\":\".\",\"walkable\":true,\"color\":[196,184,160]},"
                               "{\"id\":\"G\",\"walkable\":true,\"color\":[106,153,78]},"
                               "{\"id\":\"S\",\"walkable\":true,\"color\":[110,130,90]},"
                               "{\"id\":\"@\",\"walkable\":false,\"color\":[90,90,104]},"
                               "{\"id\":\"O\",\"walkable\":false,\"color\":[60,60,70]},"
                               "{\"id\":\"T\",\"walkable\":false,\"color\":[40,90,50]},"
                               "{\"id\":\"W\",\"walkable\":false,\"color\":[70,120,180]}]}";

typedef struct map_file {
    ws_source *source;
    ws_input input;
    ws_palette palette;
    uint64_t width, height;
    uint16_t pieces[256]; /* of each byte; WS_NO_PIECE until it is met */
} map_file;

#define LINE_FAIL(file, format, ...)                                                            \
    WS_FAIL((file)->source->error, WS_BAD_INPUT, "%s:%" PRIu64 ": " format, (file)->input.path, \
            (file)->input.line, __VA_ARGS__)

static void skip_spaces(ws_input *input)
{
    while (ws__input_peek(input) == ' ' || ws__input_peek(input) == '\t')
        ws__input_next(input);
}

static void skip_all_space(ws_input *input)
{
    while (ws__is_space(ws__input_peek(input)))
        ws__input_next(input);
}

static void read_word(ws_input *input, char word[WORD_SIZE])
{
    size_t length = 0;
    while (length + 1 < WORD_SIZE && ws__input_peek(input) > ' ')
        word[length++] = (char)ws__input_next(input);
    word[length] = '\0';
    skip_spaces(input);
}

static ws_status read_header_line(map_file *file, const char *key)
{
    char text[WORD_SIZE];
    int64_t value;
    bool is_width = ws__same_word(key, "width"), is_height = ws__same_word(key, "height");
    if (!is_width && !is_height && !ws__same_word(key, "type"))
        return LINE_FAIL(
            file,
            "expected the Moving AI header lines \"type\", \"height\", \"width\" and \"map\", but found %s",
            *key ? WS_QUOTE(key) : "no more text");
    read_word(&file->input, text);
    if (!is_width && !is_height)
        return WS_OK;
    if (!ws__parse_integer(text, &value) || value < 0)
        return LINE_FAIL(file, "expected a whole number after \"%s\", but found %s", key, WS_QUOTE(text));
    *(is_width ? &file->width : &file->height) = (uint64_t)value;
    return WS_OK;
}

static ws_status read_header(map_file *file)
{
    for (;;) {
        char key[WORD_SIZE];
        skip_all_space(&file->input);
        read_word(&file->input, key);
        if (ws__same_word(key, "map"))
            break;
        WS_TRY(read_header_line(file, key));
    }
    WS_TRY(ws__source_check_size(file->source, file->width, file->height));
    /* A file that is only a little short is read on, to name the row where it goes wrong. */
    if (file->width * file->height / 2 > file->input.size)
        return LINE_FAIL(file,
                         "the header promises %" PRIu64 " x %" PRIu64 " tiles, but the file has only %" PRIu64
                         " bytes; it is cut short, or the header is wrong",
                         file->width, file->height, file->input.size);
    return WS_OK;
}

static ws_status learn_character(map_file *file, int c, uint32_t x, uint32_t y)
{
    char symbol[2] = {(char)c, '\0'};
    ws_status status;
    if (c > 0 && c < 0x80)
        status = ws__palette_symbol(&file->palette, "character", symbol, &file->pieces[c]);
    else
        status = WS_FAIL(file->source->error, WS_BAD_INPUT,
                         "the byte 0x%02x is not an ASCII character; correct it", c);
    if (status != WS_OK)
        ws__error_prefix(file->source->error, "%s:%" PRIu64 ": tile (%u, %u)", file->input.path,
                         file->input.line, x, y);
    return status;
}

static bool at_line_end(ws_input *input)
{
    return ws__input_peek(input) == '\n' || ws__input_peek(input) == EOF;
}

static ws_status read_row(void *context, ws_map_row *row)
{
    map_file *file = context;
    uint64_t length = 0, filled = 0;
    skip_all_space(&file->input);
    if (ws__input_peek(&file->input) == EOF)
        return LINE_FAIL(
            file, "the file ends after %u of its %" PRIu64 " rows; it is cut short, or \"height\" is wrong",
            row->number, file->height);
    for (; !at_line_end(&file->input); length++) {
        int c = ws__input_next(&file->input);
        filled = c == ' ' || c == '\t' ? filled : length + 1;
        if (length >= file->width)
            continue;
        if (file->pieces[c] == WS_NO_PIECE)
            WS_TRY(learn_character(file, c, (uint32_t)length, row->number));
        row->indices[length] = file->pieces[c];
    }
    if (length < file->width || filled > file->width)
        return LINE_FAIL(
            file, "row %u has %" PRIu64 " characters, but the header's width is %" PRIu64 "; make them equal",
            row->number, filled, file->width);
    return WS_OK;
}

static ws_status read_map(map_file *file)
{
    ws_source *source = file->source;
    WS_TRY(ws__input_open_text(&file->input, source->header.path, source->error));
    WS_TRY(read_header(file));
    source->header.defaults_json = defaults;
    source->tiles_total = file->width * file->height;
    WS_TRY(ws__palette_open(&file->palette, source, source->name, &source->arena));
    WS_TRY(ws__source_begin(source));
    ws_map_rows map = {.id = source->name,
                       .width = (uint32_t)file->width,
                       .height = (uint32_t)file->height,
                       .read = read_row,
                       .context = file};
    WS_TRY(ws__cut_map(source, &file->palette, &map));
    skip_all_space(&file->input);
    if (ws__input_peek(&file->input) != EOF)
        return LINE_FAIL(file, "more rows than the header's height of %" PRIu64 "; make them equal",
                         file->height);
    return WS_OK;
}

ws_status ws__read_movingai(ws_source *source)
{
    map_file file = {.source = source};
    for (size_t i = 0; i < WS_COUNT_OF(file.pieces); i++)
        file.pieces[i] = WS_NO_PIECE;
    return ws__input_close(&file.input, read_map(&file), source->error);
}
