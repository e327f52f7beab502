/* The way down the tree: from a summary and its verdicts to figures and findings. */
#ifndef WS_RESULT_H
#define WS_RESULT_H

#include "metrics/budget/hot_spots.h"
#include "metrics/rank.h"
#include "metrics/summary.h"

enum {
    WS_TREE_KINDS = WS_KIND_STREAMING + 1 /* the kinds of finding that live in the tree are below this */
};

/* The figures of a whole subtree. */
typedef struct ws_totals {
    uint64_t walkable, unreachable, trapped;
    uint64_t regions, pockets;
    uint64_t cavity_volume;
    ws_sight sight;
    ws_budget_totals budgets;
    uint64_t worst_cell; /* the most problem tiles that one cell has */
    uint64_t finding_counts[WS_TREE_KINDS];
    ws_weight worst_findings[WS_TREE_KINDS];
} ws_totals;

/* What reaches a node from above. */
typedef struct ws_inflow {
    ws_blob verdicts; /* one for each vertex that it passed up */
    ws_lines beyond;  /* if the camera sees to the end of the map */
} ws_inflow;

typedef struct ws_result {
    ws_totals totals;
    uint32_t reuse_permille;
    ws_blob verdicts;
    uint64_t beyond_hash;
    uint64_t sight_inputs; /* a hash of all that a leaf's second pass read, or 0 */
    uint32_t measures;     /* bits 1 << ws_measure: those that had a budget */
    ws_blob hot_spots;     /* the node's own, for ws__hot_spots_decode */
} ws_result;

/* The verdict of each of the node's components. NULL if `verdicts` do not fit it or memory runs out. */
const uint8_t *ws__component_verdicts(const ws_summary *summary, ws_blob verdicts, ws_arena *arena);

/* The verdicts of the vertices that one child passed up. `bytes` is NULL if memory runs out. */
ws_blob ws__child_verdicts(const ws_child *child, const uint8_t *component_verdicts, ws_arena *arena);

/* Starts a node's totals with what settles in the node itself. `sight` is a leaf's, or NULL. */
void ws__totals_of_node(const ws_model *model, const ws_summary *summary, const uint8_t *component_verdicts,
                        const ws_sight *sight, ws_totals *totals);

/* A leaf's count among its problem tiles. */
uint64_t ws__over_budget_tiles(const ws_totals *totals);

/* Counts the spots that close in the node. */
void ws__totals_add_hot_spots(const ws_hot_layers *layers, ws_totals *totals);

/* Adds a child's totals. The parent of a map's root is WS_TOP_KEY. */
void ws__totals_add(const ws_model *model, ws_key parent, ws_key child, const ws_totals *part,
                    ws_totals *totals);

/* A leaf's totals as the API gives them, but for the map and the measures. */
ws_problem_cell ws__cell_figures(const ws_totals *totals, uint32_t reuse_permille, ws_key cell,
                                 uint32_t cell_side);

/* The occlusion finding that `child` has, if it is the highest node inside its 256-tile square. */
bool ws__occlusion_flaw(uint32_t cell_side, ws_key parent, ws_key child, const ws_sight *sight,
                        ws_flaw *flaw);

/* Visits the pockets, traps, cavities and reuse windows that close in a node. It needs all sections but its
 * border. */
void ws__visit_flaws(const ws_summary *summary, const uint8_t *component_verdicts, uint32_t reuse_window,
                     void (*visit)(void *context, const ws_flaw *flaw), void *context);

/* Replaces what `writer` holds. */
void ws__result_encode(const ws_result *result, ws_key key, uint32_t cell_side, ws_writer *writer);

/* The result's blobs point into the blob. */
bool ws__result_decode(ws_blob blob, ws_key key, uint32_t cell_side, ws_result *result);

#endif
