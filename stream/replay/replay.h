/* A replay's state, shared by the files of this folder. */
#ifndef WS_REPLAY_H
#define WS_REPLAY_H

#include "stream/replay/walker.h"
#include "stream/world.h"

struct ws_replay {
    ws_world *world;
    ws_stock stock;
    ws_arena arena;            /* the route, and what has been handed out */
    WS_LIST(ws_stops) sources; /* each with at least one */
    double first_time, last_time;
    uint64_t effort; /* of all trials so far: moves, and the cells that each plan has weighed */
};

typedef WS_LIST(const ws_hitch *) ws_hitches;

/* replay.c: a caller's options, checked. */
ws_status ws__replay_take_options(const ws_replay *replay, const ws_replay_options *given,
                                  ws_replay_options *options, ws_error *error);

/* trial.c: follows the route once. With NULL for `hitches`, it stops at the first walking hitch. */
ws_status ws__replay_try(ws_replay *replay, const ws_replay_options *options, ws_replay_figures *figures,
                         ws_hitches *hitches, ws_error *error);

#endif
