#include "partition/text/csv_table.h"

#include "partition/base/list.h"
#include "partition/text/csv.h"
#include "partition/text/decimal.h"
#include "partition/text/words.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    MAX_KNOWN_COLUMNS = 32,
    MAX_LISTED_BYTES = 160,
    MAX_FIELDS = 16384 /* as many as a spreadsheet has */
};

struct ws_csv_table {
    ws_csv csv;
    const ws_csv_table_form *form;
    ws_arena *arena;
    ws_error *error;
    size_t places[MAX_KNOWN_COLUMNS]; /* of the form's columns in a row; SIZE_MAX if missing */
    size_t header_width;
    ws_arena row_arena;
    WS_LIST(const char *) fields; /* of the row, up to the last that is filled in */
};

#define ROW_FAIL(table, format, ...)                                                          \
    WS_FAIL((table)->error, WS_BAD_INPUT, "%s:%" PRIu64 ": " format, (table)->csv.input.path, \
            (table)->csv.line, __VA_ARGS__)

static ws_status read_row(ws_csv_table *table)
{
    size_t filled = 0;
    ws__arena_reset(&table->row_arena);
    WS_PREPARE(&table->row_arena, &table->fields, table->header_width);
    do {
        WS_TRY(ws__csv_next(&table->csv, table->error));
        if (table->csv.column > MAX_FIELDS)
            return ROW_FAIL(table, "more than the limit of %d columns", MAX_FIELDS);
        const char *field = ws__arena_text(&table->row_arena, table->csv.text);
        if (!field || !WS_PUSH(&table->row_arena, &table->fields, field))
            return WS_OUT_OF_MEMORY(table->error);
        filled = *field ? table->fields.count : filled;
    } while (!table->csv.ends_row);
    table->fields.count = filled;
    return WS_OK;
}

static size_t find_field(const ws_csv_table *table, const char *word, size_t from)
{
    for (size_t i = from; i < table->fields.count; i++)
        if (ws__same_word(table->fields.items[i], word))
            return i;
    return SIZE_MAX;
}

/* Takes the row for the header, and returns how many of the required columns it names, from the first. */
static size_t match_header(ws_csv_table *table)
{
    size_t matched = 0;
    for (size_t i = 0; table->form->columns[i]; i++)
        table->places[i] = find_field(table, table->form->columns[i], 0);
    while (matched < table->form->required && table->places[matched] != SIZE_MAX)
        matched++;
    return matched;
}

/* The row that comes nearest to being the header. */
typedef struct near_header {
    size_t likeness; /* 0 until a row is filled in */
    uint64_t line;
    const char *missing;
    char names[MAX_LISTED_BYTES + sizeof(ws_quoted) + sizeof ", , ..."];
} near_header;

static void note_near_header(const ws_csv_table *table, size_t matched, near_header *best)
{
    size_t likeness = table->fields.count > 0, used = 0, listed = 0;
    for (size_t i = 0; table->form->columns[i]; i++)
        likeness += table->places[i] != SIZE_MAX;
    if (likeness <= best->likeness)
        return;
    *best = (near_header){likeness, table->csv.line, table->form->columns[matched], ""};
    for (; listed < table->fields.count && used < MAX_LISTED_BYTES; listed++)
        used += (size_t)snprintf(best->names + used, sizeof best->names - used, "%s%s", listed ? ", " : "",
                                 WS_QUOTE(table->fields.items[listed]));
    if (listed < table->fields.count)
        snprintf(best->names + used, sizeof best->names - used, ", ...");
}

static ws_status find_header(ws_csv_table *table)
{
    near_header best = {0};
    for (int rows = 0; rows <= WS_MAX_TITLE_ROWS && ws__csv_has_row(&table->csv); rows++) {
        WS_TRY(read_row(table));
        size_t matched = match_header(table);
        if (matched == table->form->required)
            return WS_OK;
        note_near_header(table, matched, &best);
    }
    if (!best.likeness)
        return WS_FAIL(table->error, WS_BAD_INPUT, "%s: no header row; start the file with %s",
                       table->csv.input.path, table->form->header);
    return WS_FAIL(table->error, WS_BAD_INPUT,
                   "%s:%" PRIu64
                   ": no header row with the column \"%s\"; this row has %s; start the file with %s",
                   table->csv.input.path, best.line, best.missing, best.names, table->form->header);
}

static const char *nearest_column(const char *const *columns, const char *name)
{
    const char *nearest = *columns;
    for (; *columns; columns++) {
        if (ws__same_word(name, *columns))
            return *columns;
        if (ws__word_distance(name, *columns) < ws__word_distance(name, nearest))
            nearest = *columns;
    }
    return nearest;
}

static ws_status check_header(ws_csv_table *table, const ws_observer *observer)
{
    table->header_width = table->fields.count;
    for (size_t i = 0; i < table->fields.count; i++) {
        const char *name = table->fields.items[i], *nearest = nearest_column(table->form->columns, name);
        bool known = ws__same_word(name, nearest);
        if (known && find_field(table, nearest, i + 1) != SIZE_MAX)
            return ROW_FAIL(table, "two columns are named \"%s\"; keep one", nearest);
        if (!known && *name)
            ws__warn(observer,
                     "%s:%" PRIu64 ": the unknown column %s is ignored; the nearest known one is \"%s\"",
                     table->csv.input.path, table->csv.line, WS_QUOTE(name), nearest);
    }
    return WS_OK;
}

static ws_status check_row(const ws_csv_table *table)
{
    if (table->fields.count > table->header_width)
        return ROW_FAIL(table,
                        "%zu fields, but the header has %zu; put quotes around text that holds a separator",
                        table->fields.count, table->header_width);
    for (size_t i = 0; i < table->form->required; i++)
        if (!ws__csv_table_text(table, table->form->columns[i]))
            return ROW_FAIL(table, "the column \"%s\" is empty; fill it in, or remove the row",
                            table->form->columns[i]);
    return WS_OK;
}

static ws_status visit_rows(ws_csv_table *table, void *context, const ws_observer *observer)
{
    WS_TRY(find_header(table));
    WS_TRY(check_header(table, observer));
    while (ws__csv_has_row(&table->csv)) {
        WS_TRY(read_row(table));
        if (table->fields.count) {
            WS_TRY(check_row(table));
            WS_TRY(table->form->visit(context, table));
        }
    }
    return WS_OK;
}

ws_status ws__csv_table_read(const char *path, const ws_csv_table_form *form, void *context, ws_arena *arena,
                             const ws_observer *observer, ws_error *error)
{
    ws_csv_table table = {.form = form, .arena = arena, .error = error};
    ws_status status = ws__csv_open(&table.csv, path, error);
    if (status == WS_OK)
        status = visit_rows(&table, context, observer);
    ws__arena_free(&table.row_arena);
    return ws__input_close(&table.csv.input, status, error);
}

uint64_t ws__csv_table_line(const ws_csv_table *table)
{
    return table->csv.line;
}

const char *ws__csv_table_text(const ws_csv_table *table, const char *column)
{
    for (size_t i = 0; table->form->columns[i]; i++) {
        size_t place = table->places[i];
        if (place < table->fields.count && !strcmp(table->form->columns[i], column))
            return *table->fields.items[place] ? table->fields.items[place] : NULL;
    }
    return NULL;
}

ws_status ws__csv_table_name(const ws_csv_table *table, const char *column, const char **result)
{
    const char *text = ws__csv_table_text(table, column);
    if (!text)
        return WS_OK;
    *result = ws__arena_text(table->arena, text);
    return *result ? WS_OK : WS_OUT_OF_MEMORY(table->error);
}

ws_status ws__table_int32(const ws_csv_table *table, const char *column, int32_t low, int32_t *result)
{
    const char *text = ws__csv_table_text(table, column);
    int64_t value;
    if (!text)
        return WS_OK;
    if (!ws__parse_integer(text, &value) || value < low || value > INT32_MAX)
        return ROW_FAIL(table, "column \"%s\": expected a whole number from %d to %d, but found %s", column,
                        low, INT32_MAX, WS_QUOTE(text));
    *result = (int32_t)value;
    return WS_OK;
}

ws_status ws__table_real(const ws_csv_table *table, const char *column, double farthest, double *result)
{
    const char *text = ws__csv_table_text(table, column);
    if (!text)
        return WS_OK;
    if (ws__comma_is_ambiguous(text))
        return ROW_FAIL(table,
                        "column \"%s\": the comma in %s could part thousands or a fraction; write it with a "
                        "point, or none",
                        column, WS_QUOTE(text));
    if (!ws__parse_decimal(text, result) || !(fabs(*result) <= farthest))
        return ROW_FAIL(table, "column \"%s\": expected a number within %g of 0, but found %s", column,
                        farthest, WS_QUOTE(text));
    return WS_OK;
}

ws_status ws__csv_table_bool(const ws_csv_table *table, const char *column, bool *result)
{
    static const char *const words[] = {"false", "true", "no", "yes", "n", "y", "0", "1", "0.0", "1.0"};
    const char *text = ws__csv_table_text(table, column);
    if (!text)
        return WS_OK;
    for (size_t i = 0; i < WS_COUNT_OF(words); i++) {
        if (ws__same_word(text, words[i])) {
            *result = i % 2;
            return WS_OK;
        }
    }
    return ROW_FAIL(table, "column \"%s\": expected true or false, but found %s", column, WS_QUOTE(text));
}
