/*
 * Hot spots: reachable places over a budget, joined with their neighbours. The places are points of a
 * lattice: samples for the view, and the corners of cells for streaming. A node passes up only the spots that
 * have a point on its border, with just those points.
 */
#ifndef WS_HOT_SPOTS_H
#define WS_HOT_SPOTS_H

#include "metrics/budget/leaf.h"
#include "metrics/rank.h"

enum ws_budget {
    WS_VIEW_BUDGET,
    WS_STREAMING_BUDGET,
    WS_BUDGET_COUNT
};

typedef struct ws_blames {
    ws_blame heaviest, rare;
} ws_blames;

/* The place that is furthest over its budget. */
typedef struct ws_peak {
    ws_point at;
    ws_measure measure;
    uint32_t heading;
    uint64_t budget;
    uint64_t stamp;          /* views: that of its leaf */
    const ws_blames *blames; /* views: NULL while the spot is open */
} ws_peak;

typedef struct ws_hot_spot {
    uint64_t tiles;
    ws_box bounds;
    uint64_t amounts[WS_MEASURES]; /* the greatest of each measure if that is over its budget, else 0 */
    ws_peak peak;
} ws_hot_spot;

typedef WS_LIST(ws_hot_spot) ws_hot_spots;

typedef struct ws_hot_port {
    int32_t x, y;
    uint32_t spot;
} ws_hot_port;

/* One budget's spots in one node. */
typedef struct ws_hot_layer {
    ws_hot_spots closed; /* by their peaks' places */
    ws_hot_spots open;
    WS_LIST(ws_hot_port) ports; /* of the open ones */
} ws_hot_layer;

typedef struct ws_hot_layers {
    ws_hot_layer of[WS_BUDGET_COUNT];
} ws_hot_layers;

/* Of the reachable places of a subtree. */
typedef struct ws_budget_totals {
    uint64_t samples;
    uint64_t greatest[WS_MEASURES];      /* by ws_measure */
    uint64_t hot_tiles[WS_BUDGET_COUNT]; /* samples over a budget, and surfaces in cells over theirs */
} ws_budget_totals;

static inline ws_kind ws__budget_kind(uint32_t budget)
{
    return budget == WS_VIEW_BUDGET ? WS_KIND_VIEW : WS_KIND_STREAMING;
}

static inline uint64_t ws__budget_of(const ws_rules *rules, ws_measure measure)
{
    if (measure == WS_MEASURE_MEMORY)
        return rules->streaming.max_memory;
    return measure == WS_MEASURE_COST ? rules->view.max_cost : rules->view.max_planes;
}

/* Bits 1 << ws_measure: those that have a budget. */
static inline uint32_t ws__budgeted_measures(const ws_rules *rules)
{
    uint32_t measures = 0;
    for (ws_measure measure = 0; measure < (ws_measure)WS_MEASURES; measure++)
        measures |= (uint32_t)(ws__budget_of(rules, measure) > 0) << measure;
    return measures;
}

/* Each returns false if memory runs out. */

/* Adds to `totals`, and opens a spot for each place that is over. `reachable` counts the cell's surfaces. */
bool ws__hot_spots_of_leaf(const ws_model *model, ws_key cell, const ws_leaf_budgets *budgets,
                           const uint8_t *component_verdicts, uint64_t reachable, ws_arena *arena,
                           ws_budget_totals *totals, ws_hot_layers *layers);

/* Takes over the open spots of a child, which must live as long as `layers`. */
bool ws__hot_spots_add(ws_hot_layers *layers, const ws_hot_layers *child, ws_arena *arena);

/* Joins the open spots that touch, and closes those that are not on the node's border; at a root, all. */
bool ws__hot_spots_join(const ws_model *model, ws_key node, bool is_root, ws_arena *arena,
                        ws_hot_layers *layers);

/* The blames of a closed spot whose peak is the same look. NULL if there is none. */
const ws_blames *ws__known_blames(const ws_hot_spots *closed, const ws_peak *peak);

/* With its blames. NULL if memory runs out. */
const ws_hot_spot *ws__hot_spot_copy(const ws_hot_spot *closed, ws_arena *arena);

/* It points to the spot. */
ws_flaw ws__hot_spot_flaw(uint32_t budget, const ws_hot_spot *spot);

/* Writes nothing if there are no spots, and reads that as none. */
void ws__put_hot_spots(ws_writer *out, const ws_hot_layers *layers, ws_point corner);
bool ws__hot_spots_decode(ws_blob blob, ws_point corner, ws_arena *arena, ws_hot_layers *layers);

#endif
