/* What a leaf's summary holds for the budgets. It knows neither their values nor what is reachable. */
#ifndef WS_BUDGET_LEAF_H
#define WS_BUDGET_LEAF_H

#include "metrics/budget/memory.h"
#include "metrics/budget/samples.h"
#include "partition/base/bytes.h"

/* The first surface of a component. */
typedef struct ws_foothold {
    ws_point at;
    uint32_t component;
} ws_foothold;

typedef WS_LIST(ws_foothold) ws_footholds; /* by y, x and z */

typedef struct ws_leaf_budgets {
    ws_cell_samples samples;
    /* A hash of the world in which a sample was last viewed. Samples keep no blame, so a view may change and
       leave its amounts as they were: this tells the way down. */
    uint64_t stamp;

    ws_footholds footholds; /* none without a streaming budget */
    ws_memory_load memory;  /* if there are any */
} ws_leaf_budgets;

/* Lists the samples and footholds anew. Samples keep the looks that they had. */
bool ws__place_budgets(const ws_ground *ground, const struct ws_cell_regions *regions,
                       uint32_t component_count, ws_arena *arena, ws_leaf_budgets *budgets);

/* Writes nothing for a leaf that has neither samples nor footholds. */
void ws__put_leaf_budgets(ws_writer *out, const ws_leaf_budgets *budgets, ws_point corner, uint32_t side);
void ws__get_leaf_budgets(ws_reader *in, ws_point corner, uint32_t side, uint32_t component_count,
                          ws_arena *arena, ws_leaf_budgets *budgets);

void ws__put_blame(ws_writer *out, const ws_blame *blame);
void ws__get_blame(ws_reader *in, ws_blame *blame);

#endif
