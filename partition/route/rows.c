#include "partition/route/rows.h"

#include "partition/text/decimal.h"
#include "partition/text/words.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* In the order of a route without a header. */
typedef enum column {
    TIME,
    X,
    Y,
    SOURCE,
    PRIORITY,
    MAP,
    RANGE,
    MARGIN
} column;

static const char *const column_names[WS_ROUTE_COLUMNS] = {"time",     "x",   "y",     "source",
                                                           "priority", "map", "range", "margin"};

enum {
    REQUIRED_COLUMNS = 3,
    MOST_FIELDS = 16384,
    MOST_SOURCES = 4096
};

/* Beyond it a double cannot tell apart the steps between two rows. */
static const double farthest_position = 1e12;
static const double latest_time = 1e18;

#define ROW_FAIL(rows, error, format, ...) \
    WS_FAIL(error, WS_BAD_INPUT, "%s:%" PRIu64 ": " format, (rows)->name, (rows)->line, __VA_ARGS__)

static ws_status read_fields(ws_route_rows *rows, ws_csv *csv, ws_error *error)
{
    size_t filled = 0;
    ws__arena_reset(&rows->row_arena);
    WS_PREPARE(&rows->row_arena, &rows->fields, WS_ROUTE_COLUMNS);
    do {
        WS_TRY(ws__csv_next(csv, error));
        rows->line = csv->line;
        if (csv->column > MOST_FIELDS)
            return ROW_FAIL(rows, error, "more than the limit of %d columns", MOST_FIELDS);
        const char *field = ws__arena_text(&rows->row_arena, csv->text);
        if (!field || !WS_PUSH(&rows->row_arena, &rows->fields, field))
            return WS_OUT_OF_MEMORY(error);
        if (*field)
            filled = rows->fields.count;
    } while (!csv->ends_row);
    rows->fields.count = filled;
    return WS_OK;
}

/* WS_ROUTE_COLUMNS for a name that is none of them. */
static size_t column_named(const char *name)
{
    size_t known = 0;
    while (known < WS_ROUTE_COLUMNS && !ws__same_word(name, column_names[known]))
        known++;
    return known;
}

static bool is_header(const ws_route_rows *rows)
{
    const unsigned required = (1U << REQUIRED_COLUMNS) - 1;
    unsigned named = 0;
    for (size_t i = 0; i < rows->fields.count; i++)
        named |= 1U << column_named(rows->fields.items[i]);
    return (named & required) == required;
}

static ws_status take_header(ws_route_rows *rows, ws_error *error)
{
    rows->width = rows->fields.count;
    for (size_t known = 0; known < WS_ROUTE_COLUMNS; known++)
        rows->places[known] = SIZE_MAX;
    for (size_t i = 0; i < rows->fields.count; i++) {
        const char *name = rows->fields.items[i];
        size_t known = column_named(name);
        if (known < WS_ROUTE_COLUMNS && rows->places[known] != SIZE_MAX)
            return ROW_FAIL(rows, error, "two columns are named \"%s\"; keep one", column_names[known]);
        if (known < WS_ROUTE_COLUMNS)
            rows->places[known] = i;
        else if (*name)
            ws__warn(rows->observer,
                     "%s:%" PRIu64 ": the unknown column %s is ignored; a route has time, x, y, source, "
                     "priority, map, range and margin",
                     rows->name, rows->line, WS_QUOTE(name));
    }
    return WS_OK;
}

/* One bad field must not turn the first row of a route into a title. */
static bool looks_like_waypoint(const ws_route_rows *rows)
{
    size_t numbers = 0;
    double value;
    for (size_t i = 0; i < WS_MIN(rows->fields.count, REQUIRED_COLUMNS); i++)
        numbers += ws__parse_decimal(rows->fields.items[i], &value);
    return numbers >= 2;
}

static ws_status refuse_start(const ws_route_rows *rows, uint64_t line, ws_error *error)
{
    return WS_FAIL(error, WS_BAD_INPUT,
                   "%s:%" PRIu64 ": expected a header with the columns time, x and y, or a row of those "
                   "three numbers, such as 0,12,-7",
                   rows->name, line);
}

static ws_status pass_title(ws_route_rows *rows, ws_error *error)
{
    if (rows->fields.count > 1 || ws__is_digit(*rows->fields.items[0]))
        rows->doubtful_line = rows->line;
    if (++rows->title_rows > WS_MAX_TITLE_ROWS)
        return refuse_start(rows, rows->doubtful_line ? rows->doubtful_line : rows->line, error);
    return WS_OK;
}

static ws_status assume_usual_order(ws_route_rows *rows, ws_error *error)
{
    if (rows->doubtful_line)
        return refuse_start(rows, rows->doubtful_line, error);
    rows->width = WS_ROUTE_COLUMNS;
    for (size_t known = 0; known < WS_ROUTE_COLUMNS; known++)
        rows->places[known] = known;
    return WS_OK;
}

/* "" if the column is missing. */
static const char *field_of(const ws_route_rows *rows, column wanted)
{
    return rows->places[wanted] < rows->fields.count ? rows->fields.items[rows->places[wanted]] : "";
}

static ws_status read_real(ws_route_rows *rows, column wanted, double most, double *value, ws_error *error)
{
    const char *text = field_of(rows, wanted), *name = column_names[wanted];
    if (!*text)
        return ROW_FAIL(rows, error, "\"%s\" is missing; each row needs a time, x and y", name);
    if (!ws__parse_decimal(text, value) || fabs(*value) > most)
        return ROW_FAIL(rows, error, "column \"%s\": expected a number from %.0e to %.0e, but found %s", name,
                        -most, most, WS_QUOTE(text));
    if (!ws__comma_is_ambiguous(text))
        rows->decimal_commas |= strchr(text, ',') != NULL;
    else if (!rows->decimal_commas)
        return ROW_FAIL(rows, error,
                        "column \"%s\": the comma in %s may mark a fraction or thousands; write a point, or "
                        "leave it out",
                        name, WS_QUOTE(text));
    return WS_OK;
}

/* Leaves `value` as it is if the field is empty. */
static ws_status read_whole(const ws_route_rows *rows, column wanted, int64_t least, int64_t most,
                            int64_t *value, ws_error *error)
{
    const char *text = field_of(rows, wanted);
    if (!*text || (ws__parse_integer(text, value) && *value >= least && *value <= most))
        return WS_OK;
    return ROW_FAIL(rows, error,
                    "column \"%s\": expected a whole number from %" PRId64 " to %" PRId64 ", but found %s",
                    column_names[wanted], least, most, WS_QUOTE(text));
}

static ws_status read_map(ws_route_rows *rows, const char **map, ws_error *error)
{
    const char *name = field_of(rows, MAP);
    if (!*name || (*map && !strcmp(name, *map)))
        return WS_OK;
    for (size_t i = 0; i < rows->maps.count; i++) {
        *map = rows->maps.items[i];
        if (!strcmp(name, *map))
            return WS_OK;
    }
    *map = ws__arena_text(&rows->arena, name);
    return *map && WS_PUSH(&rows->arena, &rows->maps, *map) ? WS_OK : WS_OUT_OF_MEMORY(error);
}

static ws_status find_source(ws_route_rows *rows, size_t *index, ws_error *error)
{
    const char *name = field_of(rows, SOURCE);
    for (*index = 0; *index < rows->latest.count; ++*index)
        if (!strcmp(name, rows->latest.items[*index].name))
            return WS_OK;
    if (*index == MOST_SOURCES)
        return ROW_FAIL(rows, error, "more than the limit of %d sources", MOST_SOURCES);
    ws_waypoint first = {.source = *index,
                         .name = ws__arena_text(&rows->arena, name),
                         .time = -latest_time,
                         .range = -1,
                         .margin = -1};
    return first.name && WS_PUSH(&rows->arena, &rows->latest, first) ? WS_OK : WS_OUT_OF_MEMORY(error);
}

/* `point` comes as its source's last row. */
static ws_status read_waypoint(ws_route_rows *rows, ws_waypoint *point, ws_error *error)
{
    double earlier = point->time;
    int64_t priority = point->priority;
    WS_TRY(read_real(rows, TIME, latest_time, &point->time, error));
    WS_TRY(read_real(rows, X, farthest_position, &point->position[0], error));
    WS_TRY(read_real(rows, Y, farthest_position, &point->position[1], error));
    WS_TRY(read_whole(rows, PRIORITY, INT32_MIN, INT32_MAX, &priority, error));
    WS_TRY(read_whole(rows, RANGE, 0, UINT32_MAX, &point->range, error));
    WS_TRY(read_whole(rows, MARGIN, 0, UINT32_MAX, &point->margin, error));
    if (point->time < earlier)
        return ROW_FAIL(rows, error,
                        "the time %s is before that of line %" PRIu64 "; put each source's rows in "
                        "order of time",
                        WS_QUOTE(field_of(rows, TIME)), point->line);
    point->priority = (int32_t)priority;
    point->line = rows->line;
    return read_map(rows, &point->map, error);
}

static ws_status take_waypoint(ws_route_rows *rows, const ws_waypoint **waypoint, ws_error *error)
{
    if (rows->fields.count > rows->width)
        return ROW_FAIL(rows, error,
                        "%zu fields, but the route has %zu columns; write fractions with a point, and put "
                        "quotes around text that holds a separator",
                        rows->fields.count, rows->width);
    size_t source;
    WS_TRY(find_source(rows, &source, error));
    ws_waypoint point = rows->latest.items[source];
    WS_TRY(read_waypoint(rows, &point, error));
    rows->latest.items[source] = point;
    *waypoint = &rows->latest.items[source];
    return WS_OK;
}

ws_status ws__route_read_row(ws_route_rows *rows, ws_csv *csv, const ws_waypoint **waypoint, ws_error *error)
{
    *waypoint = NULL;
    WS_TRY(read_fields(rows, csv, error));
    if (rows->fields.count == 0)
        return WS_OK;
    if (rows->width == 0) {
        if (is_header(rows))
            return take_header(rows, error);
        if (!looks_like_waypoint(rows))
            return pass_title(rows, error);
        WS_TRY(assume_usual_order(rows, error));
    }
    return take_waypoint(rows, waypoint, error);
}

ws_status ws__route_check_end(const ws_route_rows *rows, ws_error *error)
{
    if (rows->latest.count > 0)
        return WS_OK;
    if (rows->width == 0 && rows->title_rows > 0)
        return refuse_start(rows, rows->doubtful_line ? rows->doubtful_line : rows->line, error);
    return WS_FAIL(error, WS_BAD_INPUT, "%s: the route has no rows; write time,x,y on each, such as 0,12,-7",
                   rows->name);
}

void ws__route_rows_free(ws_route_rows *rows)
{
    ws__arena_free(&rows->arena);
    ws__arena_free(&rows->row_arena);
}
