/* The loops where a scan spends its time. Each is built for each instruction set. */
#ifndef WS_KERNELS_H
#define WS_KERNELS_H

#include "metrics/kernels/screen.h"
#include "partition/base/list.h"
#include "partition/cell.h"

/* A strip is a row or, on level ground, two: there, the walkable tiles of a strip's column are always one
   region. Bit x of a strip's mask says that its column x is one region with a neighbouring column. */
typedef struct ws_joins {
    uint32_t side;
    bool paired;            /* strips have two rows */
    const ws_row *walkable; /* by row */
    const ws_row *west, *north;
    const ws_row *north_west, *north_east; /* both NULL without diagonal moves */
} ws_joins;

/* A region's part in one cell, in the cell's own coordinates. Its anchor is (anchor_x, y0). */
typedef struct ws_patch {
    uint32_t tiles;
    uint16_t x0, x1, y1;
    uint8_t y0, anchor_x;
} ws_patch;

static inline void ws__patch_grow(ws_patch *patch, uint32_t tiles, uint32_t x0, uint32_t x1, uint32_t y1)
{
    patch->tiles += tiles;
    patch->x0 = (uint16_t)WS_MIN(patch->x0, x0);
    patch->x1 = (uint16_t)WS_MAX(patch->x1, x1);
    patch->y1 = (uint16_t)WS_MAX(patch->y1, y1);
}

static inline void ws__patch_add(ws_patch *patch, ws_patch part)
{
    ws__patch_grow(patch, part.tiles, part.x0, part.x1, part.y1);
    if ((part.y0 << 8 | part.anchor_x) < (patch->y0 << 8 | patch->anchor_x)) {
        patch->y0 = part.y0;
        patch->anchor_x = part.anchor_x;
    }
}

enum {
    WS_LABEL_SLACK = 16 /* labels that may be written past the last run's */
};

/* A run is a stretch of joined columns in one word of a strip. The caller supplies the memory. */
typedef struct ws_labels {
    ws_row *run_starts;   /* side, by strip */
    uint32_t *first_runs; /* side * WS_ROW_WORDS + 1: the number of each word's first run */
    uint16_t *run_labels; /* side * side + 1 + WS_LABEL_SLACK */
    uint16_t *patch_of;   /* side * side + 1: label to patch */
    ws_patch *patches;    /* side * side + 1, in the order of their first runs */
    uint32_t patch_count;
    bool paired;
} ws_labels;

enum {
    WS_LOOKS_BACK = 4 /* directions WS_TO_WEST to north-east: the neighbours that come before a tile */
};

/* The moves between each tile and those neighbours: `side` rows for each direction in turn. */
typedef struct ws_moves {
    uint32_t side;
    uint32_t direction_step; /* 1 with diagonal moves, else 2 */
    ws_row *forth, *back;
    ws_row *joined; /* the two are one region */
} ws_moves;

typedef struct ws_edge {
    uint32_t from, to;
} ws_edge;

enum {
    WS_SKYLINE_CHUNK = 32 /* tiles of a row that are looked from at once */
};

/* For each tile of a cell and its halo, one stretch [low, high) in which its column blocks. */
typedef struct ws_skyline {
    int32_t *lows; /* NULL if all are WS_BOTTOMLESS */
    int32_t *highs;
    int32_t *horizons;   /* to work in: no line from this height or more meets anything */
    size_t size, stride; /* tiles in all, and in a row. A chunk may be read from any. */
    size_t corner;       /* where the cell's first tile lies */
    ptrdiff_t step;      /* from a tile to the next toward the camera */
    uint32_t range;
    int32_t rise;
} ws_skyline;

enum {
    WS_MAX_DEPTH_PLANES = 33,
    WS_SHADOW_STEP = 4 * WS_ROW_WORDS /* a plane of shadows has a multiple of this many words */
};

/* The occlusion depth of each tile: bit b of tile (x, y) is bit x of planes[b * side + y]. */
typedef struct ws_depths {
    uint32_t side;
    uint32_t plane_count;
    ws_row *planes;
    const uint16_t *under; /* the depth of each span under the highest; NULL if it is that of its tile */
} ws_depths;

/* Shadow lengths of a cell and its halo, as bit planes: tile p hides p - k * step for k in 1..length. */
typedef struct ws_shadows {
    uint64_t *planes; /* plane_count times `size` words */
    uint64_t *lit;    /* `size` zeroed words to work in */
    uint32_t plane_count;
    size_t size, stride; /* words in a plane, and in a row */
    uint32_t left, top;  /* where the cell's corner lies, in bits and rows */
    int32_t dx, dy;
    uint32_t longest;
    const bool *lengths_used; /* 0..longest */
} ws_shadows;

/* What the depths of a cell's walkable tiles come to, in the cell's own coordinates. */
typedef struct ws_depth_figures {
    uint32_t occluded;
    ws_box occluded_box;
    uint64_t deepest;
    uint32_t deepest_x, deepest_y;
} ws_depth_figures;

typedef struct ws_kernels {
    const char *name;

    /* Rows first_row..end_row - 1 of `rows` get the tiles whose piece is chosen. */
    void (*select)(const ws_cell *cell, const bool *chosen, uint32_t first_row, uint32_t end_row,
                   ws_row *rows);

    /* Fills the join masks of level ground, where any two walkable neighbours are joined. `masks` has room
       for 2 * side rows. */
    void (*join_level)(ws_joins *joins, bool diagonal, ws_row *masks);
    /* Fills `forth` and `back` by the floors alone. The bits of tiles with no such neighbour mean nothing. */
    void (*compare_floors)(const int32_t *floors, int32_t step_up, int32_t max_drop, const ws_moves *moves);
    void (*label)(const ws_joins *joins, ws_labels *labels);

    /* Lists the moves from one patch to another, most of them once, and returns how many. `edges` has room
       for one more than all the moves that there could be. */
    size_t (*list_edges)(const ws_moves *moves, const ws_labels *labels, ws_edge *edges);

    /* How many columns block the line from each tile's floor. `floors` may be NULL. */
    void (*count_blockers)(const ws_skyline *skyline, const int32_t *floors, uint32_t side, uint16_t *counts);

    /* From a count for each tile to `depths`, which comes with its planes zeroed. */
    void (*slice_counts)(const uint16_t *counts, ws_depths *depths);

    /* `depths` comes with room for the planes that `longest` needs. */
    void (*cast_shadows)(const ws_shadows *shadows, ws_depths *depths);

    /* Depths when every blocker on a line counts: those of the cell, and `beyond`, 2 * side counts numbered
       as ws__line_of_row does. `depths` comes with room for WS_MAX_DEPTH_PLANES. */
    void (*count_to_the_end)(const ws_row *blockers, const uint32_t *beyond, int32_t dx, int32_t dy,
                             ws_depths *depths);

    /* Adds the cell's blockers to the 2 * side counts of their lines. */
    void (*count_lines)(const ws_row *blockers, uint32_t side, int32_t dx, int32_t dy, uint32_t *counts);

    void (*measure_depths)(const ws_depths *depths, const ws_row *walkable, uint32_t cap,
                           ws_depth_figures *figures);

    void (*count_visplanes)(ws_frame *frame);
} ws_kernels;

/* The fastest set that this processor runs, or the portable one. */
const ws_kernels *ws__kernels(bool portable);

/* A cell's lines toward the camera are numbered so that tile (x, y) lies on this one plus x; if the lines
   are the rows themselves (dy is 0), on this one. */
static inline uint32_t ws__line_of_row(uint32_t y, uint32_t side, int32_t dx, int32_t dy)
{
    if (dx * dy > 0)
        return side - y;
    return dx == 0 ? 0 : y;
}

/* The tiles of row y whose depth is over `cap`. */
static inline ws_row ws__deeper_than(const ws_depths *depths, uint32_t y, uint64_t cap)
{
    ws_row deeper = {0};
    for (uint32_t plane = 0; plane < depths->plane_count; plane++) {
        ws_row bits = depths->planes[plane * depths->side + y];
        deeper = (cap >> plane & 1) ? deeper & bits : deeper | bits;
    }
    return cap >> depths->plane_count ? (ws_row){0} : deeper;
}

static inline uint32_t ws__strip_of(const ws_labels *labels, uint32_t y)
{
    return y >> labels->paired;
}

/* The run that holds column x of a strip. */
static inline uint32_t ws__run_at(const ws_labels *labels, uint32_t x, uint32_t strip)
{
    uint64_t starts = labels->run_starts[strip][x / 64] << (63 - x % 64);
    return labels->first_runs[strip * WS_ROW_WORDS + x / 64] + (uint32_t)__builtin_popcountll(starts) - 1;
}

/* The patch of walkable tile (x, y). */
static inline uint32_t ws__patch_at(const ws_labels *labels, uint32_t x, uint32_t y)
{
    return labels->patch_of[labels->run_labels[ws__run_at(labels, x, ws__strip_of(labels, y))]];
}

/* Cuts the `walkable` tiles of row y into stretches that each lie in one patch, and gives the first of each.
 */
static inline ws_row ws__stretch_starts(const ws_labels *labels, ws_row walkable, uint32_t y)
{
    return walkable & (labels->run_starts[ws__strip_of(labels, y)] | ~ws__row_east(walkable));
}

#endif
