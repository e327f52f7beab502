/*
 * A cell: a square of tile columns, with its own palette of pieces. The highest span of each column is held
 * densely, as bit planes of palette indices, and any under it in a list: one storey never pays for several.
 */
#ifndef WS_CELL_H
#define WS_CELL_H

#include "partition/base/arena.h"
#include "partition/bits.h"

enum {
    WS_MIN_CELL_SIDE = 4,
    WS_MAX_CELL_SIDE = 256,
    WS_MAX_PIECES = 65536,
    WS_MAX_SPANS_UNDER = 1 << 23
};

/* The bottom of a span that reaches down for ever. */
#define WS_BOTTOMLESS INT32_MIN

/* A world numbers its module and key names from 1. */
typedef uint32_t ws_name;

enum ws_side {
    WS_NORTH = 1,
    WS_EAST = 2,
    WS_SOUTH = 4,
    WS_WEST = 8,
    WS_ALL_SIDES = 15
};

/* What the audit needs to know of a span. */
typedef struct ws_traits {
    bool walkable;
    bool fenced;        /* it has an enterFrom or exitTo list, so it takes no part in diagonal moves */
    uint8_t enter_from; /* ws_side bits */
    uint8_t exit_to;
    bool door;            /* with doors closed, the air over it is solid to the eye */
    bool sky;             /* all its floors and ceilings are one plane to the eye */
    int32_t block_height; /* height units, 0 or more */
    ws_name key;          /* what it requires, or 0 */
} ws_traits;

enum ws_override {
    WS_OVERRIDE_WALKABLE = 1,
    WS_OVERRIDE_BLOCK_HEIGHT = 2,
    WS_OVERRIDE_SIDES = 4, /* fenced, enter_from and exit_to */
    WS_OVERRIDE_KEY = 8,
    WS_OVERRIDE_ENDLESS = 16, /* a ceiling that fills the sky: its top is INT32_MAX, and is no surface */
    WS_OVERRIDE_DOOR = 32     /* it is a door, whatever its module */
};

/* A module, with the traits that the source gives this span in place of the module's own. */
typedef struct ws_piece {
    ws_name module;    /* 0: no span here */
    uint8_t overrides; /* ws_override bits; the other traits are 0 */
    ws_traits traits;
} ws_piece;

/* The solid stretch [bottom, top) of a column. */
typedef struct ws_span {
    int32_t bottom, top;
    uint32_t piece;
} ws_span;

typedef struct ws_cell {
    int32_t x, y; /* in cells */
    uint32_t side;
    uint32_t piece_count;
    ws_piece *pieces; /* the most used first */
    uint32_t *uses;   /* surfaces of each piece; of the absent one, its tiles */

    /* The highest span of each column. */
    uint32_t plane_count;
    ws_row *planes;   /* bit b of the palette index of tile (x, y) is bit x of planes[b * side + y] */
    int32_t *tops;    /* side * side; NULL if all are 0 */
    int32_t *bottoms; /* side * side; NULL if all are WS_BOTTOMLESS */

    /* The others, column by column, lowest first. */
    uint32_t under_count;
    ws_span *under;
    uint32_t *under_firsts; /* side * side + 1: where each column's start; NULL if there are none */
} ws_cell;

/* A cell with one span a tile, spelled out: what readers and edits work on. For more, see columns.h. */
typedef struct ws_tiles {
    int32_t x, y; /* in cells */
    uint32_t side;
    const ws_piece *pieces; /* may hold unused and repeated pieces */
    uint32_t piece_count;
    const uint16_t *indices; /* side * side, row by row, into `pieces` */
    const int32_t *floors;   /* the same shape; NULL if all are 0 */
} ws_tiles;

/* Equal tiles give equal cells, however their pieces were numbered. False if memory runs out. */
bool ws__cell_pack(const ws_tiles *tiles, ws_arena *arena, ws_cell *cell);

/* The same for `tiles` as the highest spans of a cell that comes with its `under` spans, whose pieces it
   renumbers. `uses` then counts spans. */
bool ws__cell_pack_over(const ws_tiles *tiles, ws_arena *arena, ws_cell *cell);

/* The index into cell->pieces of the highest span of tile (x, y), counted from the cell's corner. */
static inline uint32_t ws__cell_index(const ws_cell *cell, uint32_t x, uint32_t y)
{
    uint32_t index = 0;
    for (uint32_t plane = 0; plane < cell->plane_count; plane++)
        index |= (uint32_t)ws__row_bit(&cell->planes[plane * cell->side + y], x) << plane;
    return index;
}

/* The top of that span. */
static inline int32_t ws__cell_floor(const ws_cell *cell, uint32_t x, uint32_t y)
{
    return cell->tops ? cell->tops[y * cell->side + x] : 0;
}

/* Whether some span is other than a flat tile. */
static inline bool ws__cell_has_heights(const ws_cell *cell)
{
    return cell->tops || cell->bottoms;
}

/* Whether every tile is absent. */
static inline bool ws__cell_is_blank(const ws_cell *cell)
{
    return cell->piece_count == 1 && !cell->pieces[0].module;
}

/* Whether the top of a span with nothing over it is a surface. */
static inline bool ws__piece_has_surface(const ws_piece *piece)
{
    return piece->module && !(piece->overrides & WS_OVERRIDE_ENDLESS);
}

/* ws__cell_index of every tile, row by row. */
void ws__cell_indices(const ws_cell *cell, uint16_t *indices);

uint64_t ws__cell_surfaces(const ws_cell *cell);

/* The box around the tiles that are present, in map coordinates. The cell must have some. */
ws_box ws__cell_bounds(const ws_cell *cell);

/* The bytes that a copy takes. */
size_t ws__cell_footprint(const ws_cell *cell);

/* A copy in one block of that size, aligned as malloc does. */
ws_cell *ws__cell_copy(const ws_cell *cell, void *block);

/* A copy in one block, for the caller to free; NULL if memory runs out. */
ws_cell *ws__cell_clone(const ws_cell *cell);

int ws__piece_compare(const ws_piece *a, const ws_piece *b);

#endif
