/* A route, from a file and then live, in pieces. */
#include "partition/base/error.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>
#include <string.h>

/* Reads the rows that there are so far, into a hash. */
static ws_status drain(ws_route *route, uint64_t *hash, ws_error *error)
{
    for (;;) {
        const ws_waypoint *row;
        WS_TRY(ws_route_next(route, &row, error));
        if (!row)
            return WS_OK;
        FUZZ_REQUIRE(isfinite(row->time) && isfinite(row->position[0]) && isfinite(row->position[1]));
        FUZZ_REQUIRE(row->range >= -1 && row->range <= UINT32_MAX);
        FUZZ_REQUIRE(row->margin >= -1 && row->margin <= UINT32_MAX);
        *hash = ws__hash_text(ws__hash_text(*hash, row->name), row->map);
        *hash = ws__hash(ws__hash_number(*hash, row->line), row->position, sizeof row->position);
    }
}

static ws_status feed(ws_route *route, ws_blob text, size_t piece, uint64_t *hash, ws_error *error)
{
    for (size_t at = 0; at < text.size; at += piece) {
        WS_TRY(ws_route_feed(route, text.bytes + at, text.size - at < piece ? text.size - at : piece, error));
        WS_TRY(drain(route, hash, error));
    }
    WS_TRY(ws_route_feed(route, "", 0, error));
    return drain(route, hash, error);
}

static ws_status read_live(ws_blob text, size_t piece, uint64_t *hash, ws_error *error)
{
    ws_route *route;
    FUZZ_REQUIRE(ws_route_open(NULL, NULL, &route, error) == WS_OK);
    ws_status status = feed(route, text, piece, hash, error);
    ws_route_close(route);
    return fuzz_outcome(status, error);
}

ws_status fuzz_route(ws_blob input, ws_error *error)
{
    uint64_t whole = 0, in_pieces = 0, from_file = 0;
    ws_status status = read_live(input, input.size, &whole, error);
    FUZZ_REQUIRE(read_live(input, 1 + input.size % 7, &in_pieces, error) == status);
    FUZZ_REQUIRE(status != WS_OK || whole == in_pieces);

    ws_route *route = NULL;
    fuzz_write_file("route.csv", input);
    status = ws_route_open("route.csv", NULL, &route, error);
    if (status == WS_OK)
        status = drain(route, &from_file, error);
    ws_route_close(route);
    return fuzz_outcome(status, error);
}
