/* The text of a route: a file, or lines that arrive one by one. */
#include "partition/route/rows.h"

#include <inttypes.h>
#include <string.h>

enum {
    LONGEST_LIVE_LINE = 65536 /* bytes */
};

struct ws_route {
    ws_route_rows rows;
    ws_observer observer;
    ws_csv csv;
    bool live, ended;

    /* Of a live route. */
    char *text;
    size_t taken, size; /* bytes of `text` */
    uint64_t lines;
    bool after_return;
};

static ws_status open_text(ws_route *route, const char *path, ws_error *error)
{
    route->live = !path;
    route->rows.observer = &route->observer;
    route->rows.name = ws__arena_text(&route->rows.arena, path ? path : "live route");
    if (!route->rows.name)
        return WS_OUT_OF_MEMORY(error);
    return path ? ws__csv_open(&route->csv, route->rows.name, error) : WS_OK;
}

ws_status ws_route_open(const char *path, const ws_observer *observer, ws_route **route, ws_error *error)
{
    *route = NULL;
    ws_route *opened = calloc(1, sizeof *opened);
    if (!opened)
        return WS_OUT_OF_MEMORY(error);
    if (observer)
        memcpy(&opened->observer, observer, WS_MIN(observer->size, sizeof opened->observer));
    ws_status status = open_text(opened, path, error);
    if (status == WS_OK)
        *route = opened;
    else
        ws_route_close(opened);
    return status;
}

void ws_route_close(ws_route *route)
{
    if (!route)
        return;
    ws__input_close(&route->csv.input, WS_OK, NULL);
    ws__route_rows_free(&route->rows);
    free(route->text);
    free(route);
}

ws_status ws_route_feed(ws_route *route, const void *bytes, size_t size, ws_error *error)
{
    if (!route->live || route->ended)
        return WS_FAIL(error, WS_BAD_INPUT, "only a live route that has not ended can be fed");
    size_t kept = route->size - route->taken;
    if (route->taken > 0)
        memmove(route->text, route->text + route->taken, kept);
    route->taken = 0;
    route->size = kept;
    char *text = realloc(route->text, kept + size + 1);
    if (!text)
        return WS_OUT_OF_MEMORY(error);
    route->text = text;
    route->ended = size == 0;
    if (route->ended) /* the last line may lack its line end */
        text[route->size++] = '\n';
    for (const char *next = bytes; size > 0; size--, next++) {
        if (*next != '\n' || !route->after_return)
            text[route->size++] = (char)(*next == '\r' ? '\n' : *next);
        route->after_return = *next == '\r';
    }
    return WS_OK;
}

/* With no lines to compare, a comma counts only where there is no other separator. */
static char separator_of(const char *line, size_t size)
{
    bool quoted = false;
    for (size_t i = 0; i < size; i++) {
        quoted ^= line[i] == '"';
        if (!quoted && (line[i] == ';' || line[i] == '\t'))
            return line[i];
    }
    return ',';
}

/* The CSV reader gets the line as a file of its own, so that an open quote cannot make it wait for more. */
static ws_status read_line(ws_route *route, char *line, size_t size, const ws_waypoint **waypoint,
                           ws_error *error)
{
    ws_csv *csv = &route->csv;
    if (route->rows.width == 0)
        csv->separator = separator_of(line, size);
    csv->ends_row = true;
    csv->input = (ws_input){.path = route->rows.name,
                            .line = route->lines,
                            .encoding = WS_UTF8,
                            .file = fmemopen(line, size, "r"),
                            .buffer = malloc(size + 1)};
    ws_status status = csv->input.file && csv->input.buffer
                           ? ws__route_read_row(&route->rows, csv, waypoint, error)
                           : WS_OUT_OF_MEMORY(error);
    return ws__input_close(&csv->input, status, error);
}

static ws_status next_live(ws_route *route, const ws_waypoint **waypoint, ws_error *error)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    while (!*waypoint && route->taken < route->size) {
        char *line = route->text + route->taken;
        const char *end = memchr(line, '\n', route->size - route->taken);
        size_t size = end ? (size_t)(end - line) + 1 : route->size - route->taken;
        if (size > LONGEST_LIVE_LINE)
            return WS_FAIL(error, WS_BAD_INPUT,
                           "%s:%" PRIu64 ": the line is longer than the limit of %d bytes", route->rows.name,
                           route->lines + 1, LONGEST_LIVE_LINE);
        if (!end)
            break;
        route->taken += size;
        size_t mark = ++route->lines == 1 && size > 3 && !memcmp(line, byte_order_mark, 3) ? 3 : 0;
        WS_TRY(read_line(route, line + mark, size - mark, waypoint, error));
    }
    return WS_OK;
}

static ws_status next_in_file(ws_route *route, const ws_waypoint **waypoint, ws_error *error)
{
    while (!*waypoint && !route->ended) {
        route->ended = !ws__csv_has_row(&route->csv);
        WS_TRY(route->ended ? ws__input_close(&route->csv.input, WS_OK, error)
                            : ws__route_read_row(&route->rows, &route->csv, waypoint, error));
    }
    return WS_OK;
}

ws_status ws_route_next(ws_route *route, const ws_waypoint **waypoint, ws_error *error)
{
    *waypoint = NULL;
    WS_TRY(route->live ? next_live(route, waypoint, error) : next_in_file(route, waypoint, error));
    return !*waypoint && route->ended ? ws__route_check_end(&route->rows, error) : WS_OK;
}
