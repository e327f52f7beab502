/* A CSV file with a field for each tile: a symbol of the legend, or the id of a module. */
#include "partition/import/cutter.h"
#include "partition/text/csv.h"
#include "partition/text/words.h"

#include <inttypes.h>
#include <string.h>

enum {
    NUMBER_SIZE = 24
};

typedef struct grid_file {
    ws_source *source;
    ws_csv csv;
    ws_palette palette;
    bool names_empty; /* the legend has "", so that empty fields are tiles */
    uint32_t width;
    uint32_t rows_read;
    WS_LIST(uint16_t) first_row; /* read ahead, since it sets the width */
} grid_file;

static bool is_named(const grid_file *file, const char *text)
{
    return ws__rules_legend(&file->palette.rules, text) || ws__rules_module(&file->palette.rules, text);
}

/* The field as the rules spell it: "5.0" is "5". */
static const char *symbol_of_field(const grid_file *file, char number_text[NUMBER_SIZE])
{
    int64_t number;
    if (is_named(file, file->csv.text) || !ws__parse_integer(file->csv.text, &number))
        return file->csv.text;
    snprintf(number_text, NUMBER_SIZE, "%" PRId64, number);
    return number_text;
}

static ws_status look_up(grid_file *file, const char *symbol, uint64_t x, uint16_t *piece)
{
    ws_status status = ws__palette_symbol(&file->palette, *symbol ? "value" : "empty field", symbol, piece);
    if (status != WS_OK)
        ws__error_prefix(file->source->error, "%s:%" PRIu64 ": column %" PRIu64 ", tile (%" PRIu64 ", %u)",
                         file->csv.input.path, file->csv.line, x + 1, x, file->rows_read);
    return status;
}

static ws_status piece_of_field(grid_file *file, uint16_t *piece)
{
    const ws_csv *csv = &file->csv;
    char number_text[NUMBER_SIZE];
    uint64_t key = 0;
    if (csv->length > sizeof key)
        return look_up(file, symbol_of_field(file, number_text), csv->column - 1, piece);
    for (size_t i = 0; i < csv->length; i++)
        key = key << 8 | (unsigned char)csv->text[i];
    ws_memo *memo = ws__palette_memo(&file->palette, key);
    if (!ws__memo_holds(memo, key)) {
        *memo = (ws_memo){.key = key, .used = true};
        WS_TRY(look_up(file, symbol_of_field(file, number_text), csv->column - 1, &memo->piece));
    }
    *piece = memo->piece;
    return WS_OK;
}

/* Whether the field that was just read is a tile, and not padding or a blank line. */
static bool is_filled(const grid_file *file)
{
    const ws_csv *csv = &file->csv;
    return csv->length || (file->names_empty && (csv->column > 1 || !csv->ends_row));
}

/* The piece of a filled field. `filled` is the column of the row's last one, so any between are empty. */
static ws_status take_field(grid_file *file, uint64_t filled, uint16_t *piece)
{
    return file->csv.column > filled + 1 ? look_up(file, "", filled, piece) : piece_of_field(file, piece);
}

/* Sets *filled to the number of tiles on the line, even if that is more than fit. */
static ws_status read_line(grid_file *file, uint16_t *indices, uint64_t *filled)
{
    const ws_csv *csv = &file->csv;
    do {
        WS_TRY(ws__csv_next(&file->csv, file->source->error));
        if (csv->column > file->width) {
            *filled = csv->length ? csv->column : *filled;
        } else if (is_filled(file)) {
            WS_TRY(take_field(file, *filled, &indices[csv->column - 1]));
            *filled = csv->column;
        }
    } while (!csv->ends_row);
    return WS_OK;
}

static ws_status read_row(void *context, ws_map_row *row)
{
    grid_file *file = context;
    uint64_t filled = 0;
    file->rows_read = row->number;
    if (row->number == 0) {
        memcpy(row->indices, file->first_row.items, sizeof *row->indices * file->width);
        return WS_OK;
    }
    while (!filled && ws__csv_has_row(&file->csv))
        WS_TRY(read_line(file, row->indices, &filled));
    row->past_end = !filled;
    if (filled && filled != file->width)
        return WS_FAIL(file->source->error, WS_BAD_INPUT,
                       "%s:%" PRIu64 ": this row has %" PRIu64
                       " values, but the first has %u; make them equal",
                       file->csv.input.path, file->csv.line, filled, file->width);
    return filled ? ws__source_check_size(file->source, file->width, (uint64_t)row->number + 1) : WS_OK;
}

/* The first field of the row has been read. */
static ws_status read_first_row(grid_file *file)
{
    for (;;) {
        uint16_t piece;
        if (is_filled(file)) {
            if (file->csv.column > WS_MAX_MAP_SIDE)
                return WS_FAIL(file->source->error, WS_BAD_INPUT,
                               "%s:%" PRIu64 ": wider than the limit of 16,777,216 tiles",
                               file->csv.input.path, file->csv.line);
            WS_TRY(take_field(file, file->first_row.count, &piece));
            if (!WS_PUSH(&file->source->arena, &file->first_row, piece))
                return WS_OUT_OF_MEMORY(file->source->error);
        }
        file->width = (uint32_t)file->first_row.count;
        if (file->csv.ends_row)
            return WS_OK;
        WS_TRY(ws__csv_next(&file->csv, file->source->error));
    }
}

static bool is_word(const grid_file *file)
{
    int64_t number;
    return file->csv.length && !is_named(file, file->csv.text) && !ws__parse_integer(file->csv.text, &number);
}

typedef struct line_shape {
    ws_quoted first;
    uint64_t line, width, words;
    bool varied; /* its fields are not all alike */
} line_shape;

/* The first field of the line has been read. */
static ws_status measure_line(grid_file *file, line_shape *shape)
{
    const ws_csv *csv = &file->csv;
    *shape = (line_shape){.first = ws__quote(csv->text), .line = csv->line};
    for (;;) {
        shape->width = csv->length ? csv->column : shape->width;
        shape->words += is_word(file);
        shape->varied = shape->varied || strcmp(WS_QUOTE(csv->text), shape->first.text) != 0;
        if (csv->ends_row)
            return WS_OK;
        WS_TRY(ws__csv_next(&file->csv, file->source->error));
    }
}

/* Lines that start with an unknown word are titles only if they are narrower than the grid below them. */
static ws_status find_first_row(grid_file *file)
{
    line_shape widest = {0}, title;
    for (int titles = 0; !file->width && titles <= WS_MAX_TITLE_ROWS && ws__csv_has_row(&file->csv);) {
        WS_TRY(ws__csv_next(&file->csv, file->source->error));
        if (!is_word(file)) {
            WS_TRY(read_first_row(file));
            continue;
        }
        WS_TRY(measure_line(file, &title));
        widest = title.width > widest.width ? title : widest;
        titles++;
    }
    const char *path = file->csv.input.path;
    if (widest.width && widest.width >= file->width)
        return WS_FAIL(file->source->error, WS_BAD_INPUT,
                       "%s:%" PRIu64
                       ": column 1: the value %s is not in the legend; add it to the rules' \"legend\" or, "
                       "if this row is a header, remove it",
                       path, widest.line, widest.first.text);
    if (widest.width)
        ws__warn(file->source->reading->observer,
                 "%s: the text above line %" PRIu64 " is taken for a title and ignored", path,
                 file->csv.line);
    return file->width ? WS_OK
                       : WS_FAIL(file->source->error, WS_BAD_INPUT, "%s: the file has no tiles", path);
}

static ws_status open_file(grid_file *file)
{
    ws_source *source = file->source;
    WS_TRY(ws__csv_open(&file->csv, source->header.path, source->error));
    WS_TRY(ws__palette_open(&file->palette, source, source->name, &source->arena));
    file->names_empty = is_named(file, "");
    return WS_OK;
}

static ws_status read_grid(grid_file *file)
{
    WS_TRY(open_file(file));
    WS_TRY(ws__source_begin(file->source));
    WS_TRY(find_first_row(file));
    ws_map_rows map = {.id = file->source->name, .width = file->width, .read = read_row, .context = file};
    return ws__cut_map(file->source, &file->palette, &map);
}

ws_status ws__read_csv_grid(ws_source *source)
{
    grid_file file = {.source = source};
    return ws__input_close(&file.csv.input, read_grid(&file), source->error);
}

/* A table of markers, links or anything else starts its widest rows with one of column names. */
static ws_status screen_grid(grid_file *file, const char **reason)
{
    line_shape widest = {0}, shape;
    WS_TRY(open_file(file));
    for (int lines = 0; lines <= WS_MAX_TITLE_ROWS && ws__csv_has_row(&file->csv); lines++) {
        WS_TRY(ws__csv_next(&file->csv, file->source->error));
        WS_TRY(measure_line(file, &shape));
        widest = shape.width > widest.width ? shape : widest;
    }
    if (widest.words * 2 > widest.width && (widest.varied || widest.width == 1))
        *reason = "it starts with column names, not tiles";
    return WS_OK;
}

ws_status ws__screen_csv_grid(ws_source *source, const char **reason)
{
    grid_file file = {.source = source};
    return ws__input_close(&file.csv.input, screen_grid(&file, reason), source->error);
}
