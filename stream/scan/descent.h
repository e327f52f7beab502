/* The way down: passes verdicts into the subtrees where they, or the summaries, have changed. */
#ifndef WS_DESCENT_H
#define WS_DESCENT_H

#include "metrics/result.h"
#include "store/results.h"
#include "stream/worker.h"

typedef struct ws_new_result {
    ws_key key;
    ws_stored_result stored;
    ws_problem_cell figures; /* of a leaf */
} ws_new_result;

/* It only reads the store, so that it can run on any thread; what is to be written collects here. */
typedef struct ws_descent {
    const ws_map_setup *map;
    ws_arena *arena;
    bool ignores_results; /* stored ones are not to be trusted, or there are none */

    /* If set, changed nodes of `handover_level` or lower go to it, and the descent makes no results. */
    void (*hand_over)(void *context, ws_key key, const ws_inflow *inflow);
    void *context;
    uint32_t handover_level;

    WS_LIST(ws_new_result) made;
    uint64_t cells_visited;
} ws_descent;

/* Fills the totals of the node's subtree. Failure is recorded in the worker's store. */
void ws__descend(ws_descent *descent, ws_worker *worker, ws_key key, const ws_inflow *inflow,
                 ws_totals *totals);

void ws__descent_write(const ws_descent *descent, ws_store *store);

#endif
