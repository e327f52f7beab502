/*
 * The streaming figure: the memory of the modules in all cells that a source in one cell can want.
 *
 * Those cells form a disc. A tally of its placements slides from one cell to the next, so a step costs the
 * disc's rim and not its area.
 */
#ifndef WS_MEMORY_H
#define WS_MEMORY_H

#include "metrics/budget/load.h"
#include "metrics/model.h"

/* A placement is a span, whether or not its top is a surface. */
typedef struct ws_memory_load {
    ws_load load;
    ws_blame rare; /* the heaviest modules that have at most fewTiles placements */
} ws_memory_load;

/* Of all that a cell's load depends on, but for cells: the settings without the budget. Modules' `memory` is
   not in it. */
uint64_t ws__memory_hash(const ws_streaming_settings *settings);

/* How many cells away, along a row, a source can want one. */
static inline uint32_t ws__wanted_radius(const ws_model *model)
{
    return (model->rules.streaming.range + model->side - 1) / model->side;
}

/* A place, in cells. */
typedef struct ws_centre {
    int64_t x, y;
} ws_centre;

typedef struct ws_disc_weight {
    const ws_kit_entry *entry;
    uint64_t placements; /* in the disc */
} ws_disc_weight;

typedef struct ws_disc {
    const ws_model *model;
    int64_t radius;
    uint32_t *half_widths;           /* by distance from the middle row */
    WS_LIST(ws_disc_weight) weights; /* the modules that have memory, in the order of blame */
    uint32_t *weight_of;             /* by kit entry */
    ws_centre centre, last;          /* the tally is being moved from `last` */
} ws_disc;

typedef struct ws_disc_stock {
    uint32_t weight, placements;
} ws_disc_stock;

/* What the cells of an aligned square hold of the modules that have memory. */
typedef struct ws_stock_patch {
    uint32_t *firsts; /* for each cell, row by row, and one more: where its stocks start */
    ws_disc_stock *stocks;
} ws_stock_patch;

/* How much of a square lies in a disc. */
typedef enum ws_cover {
    WS_COVERS_NONE,
    WS_COVERS_PART,
    WS_COVERS_ALL
} ws_cover;

/* An empty disc, far from any cell. False if memory runs out. */
bool ws__disc_init(ws_disc *disc, const ws_model *model, ws_arena *arena);

/* Writes at most `piece_count` stocks, and returns how many. The cell's `uses` count spans. */
uint32_t ws__disc_stocks(const ws_disc *disc, const ws_cell *cell, ws_disc_stock *stocks);

/* Of the square of `side` cells at `corner`, by the disc if it stood at `centre`. */
ws_cover ws__disc_cover(const ws_disc *disc, ws_centre centre, ws_centre corner, int64_t side);

/* Adds the patch's cells that the disc has gained since `last`, and takes off those that it has lost. */
void ws__disc_slide(ws_disc *disc, const ws_stock_patch *patch, ws_centre corner, int64_t side);

ws_memory_load ws__disc_load(const ws_disc *disc);

#endif
