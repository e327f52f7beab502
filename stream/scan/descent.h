/* The way down: passes verdicts into the subtrees where they, or the summaries, have changed. */
#ifndef WS_DESCENT_H
#define WS_DESCENT_H

#include "metrics/result.h"
#include "store/results.h"
#include "stream/worker.h"

typedef struct ws_new_result {
    ws_result_row row;
    const ws_summary *summary;
    const uint8_t *verdicts; /* by component */
    const ws_totals *totals;
} ws_new_result;

/* It only reads the store, so that it can run on any thread. */
typedef struct ws_descent {
    const ws_map_setup *map;
    bool ignores_results;       /* stored ones are not to be trusted, or there are none */
    uint64_t salt;              /* results made with another count as changed */
    ws_key root;                /* the map's, where all hot spots close; 0 leaves the budgets out */
    ws_summary_rows read_ahead; /* by key; any others come from the store */
    uint32_t more_sections;     /* of each summary, for `keep` */

    /* Reads tiles for the second pass of a camera that sees to the end of the map; NULL leaves that out.
       With a `root`, also to find the modules to blame for a view. */
    ws_worker *tile_reader;

    void *context;
    /* Takes each new result, children before parents. All of it is valid for the call only. */
    void (*keep)(void *context, const ws_new_result *result);
    /* If set, changed nodes of `handover_level` or lower go to it instead, and nothing is kept. */
    void (*hand_over)(void *context, ws_key key, const ws_inflow *inflow);
    uint32_t handover_level;
} ws_descent;

/* Fills the totals of the node's subtree. Failure is recorded in the worker's store. */
void ws__descend(const ws_descent *descent, ws_worker *worker, ws_key key, const ws_inflow *inflow,
                 ws_totals *totals);

#endif
