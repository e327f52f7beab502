/* A source on its way along a route, a tile at a time. */
#ifndef WS_WALKER_H
#define WS_WALKER_H

#include "stream/replay/stock.h"

#define WS_NEVER UINT64_MAX

typedef struct ws_stop {
    const ws_map_setup *map;
    double time, position[2];
    int64_t range, margin; /* -1: the options' */
    int32_t priority;
} ws_stop;

typedef WS_LIST(ws_stop) ws_stops;

typedef enum ws_move {
    WS_WALKED,
    WS_JUMPED,
    WS_APPEARED
} ws_move;

typedef struct ws_walker {
    const ws_stops *stops;
    const ws_replay_options *options;
    double origin; /* the route's first time */

    size_t reached;          /* stops */
    uint64_t step, steps;    /* taken since the last stop, and in all to the next */
    uint64_t stride;         /* the steps of its next move */
    uint64_t left_at, lasts; /* microseconds: of the leg */
    uint64_t due;            /* microseconds: of its next move, or WS_NEVER */
    const ws_map_setup *map; /* NULL until it has appeared */
    double position[2];
    ws_move move; /* its latest */

    /* As the policy last saw it. */
    ws_mover wants, needs;
} ws_walker;

static inline uint64_t ws__microseconds(double seconds)
{
    return (uint64_t)(seconds * 1e6 + 0.5);
}

/* `stops` has at least one. */
ws_walker ws__walker(const ws_stops *stops, const ws_replay_options *options, double origin);

/* Makes the move that is due. True if the policy is to see it there in any case. */
bool ws__walker_move(ws_walker *walker);

/* A mover that wants just the cells which the walker cannot do without, where it is now. */
ws_mover ws__walker_needs(const ws_walker *walker);

/* Brings `wants` and `needs` up to date. */
void ws__walker_show(ws_walker *walker);

/* The range, margin, priority and cone that hold from a stop on. */
ws_stream_source ws__source_at(const ws_stop *stop, const ws_replay_options *options);

/* Tiles: no cell that is farther matters to such a source. */
double ws__source_reach(const ws_stream_source *source, const ws_replay_options *options);

#endif
