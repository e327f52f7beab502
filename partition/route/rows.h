/* The rows of a route: which one is the header, and what the fields below it mean. */
#ifndef WS_ROUTE_ROWS_H
#define WS_ROUTE_ROWS_H

#include "partition/base/list.h"
#include "partition/text/csv.h"

enum {
    WS_ROUTE_COLUMNS = 8
};

/* All zero, but for `name` and `observer`, is a route of which nothing has been read. */
typedef struct ws_route_rows {
    const char *name; /* for messages */
    const ws_observer *observer;
    ws_arena arena;
    WS_LIST(ws_waypoint) latest; /* of each source */
    WS_LIST(const char *) maps;

    size_t width;                    /* of the table; 0 until its header or first row */
    size_t places[WS_ROUTE_COLUMNS]; /* of the known columns in a row; SIZE_MAX if missing */
    uint64_t title_rows;
    uint64_t doubtful_line; /* the last title row that could be a wrong header or a broken row, or 0 */
    bool decimal_commas;    /* a number has shown that commas are not thousands separators */

    ws_arena row_arena;
    WS_LIST(const char *) fields; /* up to the last that is filled in */
    uint64_t line;
} ws_route_rows;

/* Reads one row. `waypoint` is NULL for a title, the header or an empty row. */
ws_status ws__route_read_row(ws_route_rows *rows, ws_csv *csv, const ws_waypoint **waypoint, ws_error *error);

/* Refuses a route that had no waypoint. */
ws_status ws__route_check_end(const ws_route_rows *rows, ws_error *error);

void ws__route_rows_free(ws_route_rows *rows);

#endif
