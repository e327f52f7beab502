/* Cells of any number of storeys: spelling their columns out, packing them, and finding their surfaces. */
#ifndef WS_COLUMNS_H
#define WS_COLUMNS_H

#include "partition/cell.h"

/* The headroom of a surface with no ceiling. */
#define WS_OPEN_SKY UINT32_MAX

/* A cell with every span spelled out. */
typedef struct ws_columns {
    int32_t x, y; /* in cells */
    uint32_t side;
    const ws_piece *pieces; /* may hold unused and repeated pieces; no span has the absent one */
    uint32_t piece_count;   /* less than WS_MAX_PIECES */
    const uint32_t
        *firsts;          /* side * side + 1: tile i, row by row, has spans firsts[i] to firsts[i + 1] - 1 */
    const ws_span *spans; /* lowest first in each column, without overlap; at most WS_MAX_SPANS_UNDER */
} ws_columns;

/* Joins touching spans of equal pieces, so equal ground gives equal cells. False if memory runs out. */
bool ws__cell_pack_columns(const ws_columns *columns, ws_arena *arena, ws_cell *cell);

/* The reverse. `columns` shares the cell's pieces. */
bool ws__cell_columns(const ws_cell *cell, ws_arena *arena, ws_columns *columns);

/* Where the spans under the highest one of a tile start; with the next tile, where they end. */
static inline uint32_t ws__first_under(const ws_cell *cell, uint32_t tile)
{
    return cell->under_firsts ? cell->under_firsts[tile] : 0;
}

static inline int32_t ws__cell_bottom(const ws_cell *cell, uint32_t tile)
{
    return cell->bottoms ? cell->bottoms[tile] : WS_BOTTOMLESS;
}

/* The air over cell->under[under], which lies in `tile`. With none, the span is buried. */
static inline uint32_t ws__headroom_under(const ws_cell *cell, uint32_t tile, uint32_t under)
{
    int32_t ceiling = under + 1 < cell->under_firsts[tile + 1] ? cell->under[under + 1].bottom
                                                               : ws__cell_bottom(cell, tile);
    return (uint32_t)ceiling - (uint32_t)cell->under[under].top;
}

/* One surface of a column. */
typedef struct ws_storey {
    uint32_t piece;
    int32_t floor;
    uint32_t headroom;
    bool on_top;     /* it is that of the highest span */
    uint32_t under;  /* if not, its span in cell->under */
    uint32_t passed; /* spans that ws__next_storey has gone by */
} ws_storey;

/* Steps up the surfaces of tile (x, y), from a storey of all zeros. False past the last. */
static inline bool ws__next_storey(const ws_cell *cell, uint32_t x, uint32_t y, ws_storey *storey)
{
    uint32_t tile = y * cell->side + x, first = ws__first_under(cell, tile);
    uint32_t count = ws__first_under(cell, tile + 1) - first, passed = storey->passed;
    while (passed < count) {
        uint32_t under = first + passed++, headroom = ws__headroom_under(cell, tile, under);
        if (headroom) {
            *storey =
                (ws_storey){cell->under[under].piece, cell->under[under].top, headroom, false, under, passed};
            return true;
        }
    }
    if (passed > count)
        return false;
    *storey =
        (ws_storey){ws__cell_index(cell, x, y), ws__cell_floor(cell, x, y), WS_OPEN_SKY, true, 0, count + 1};
    return ws__piece_has_surface(&cell->pieces[storey->piece]);
}

/* The highest surface of tile (x, y) whose floor is `z` or lower. False if there is none. */
static inline bool ws__pick_storey(const ws_cell *cell, uint32_t x, uint32_t y, int32_t z, ws_storey *picked)
{
    *picked = (ws_storey){0};
    for (ws_storey storey = {0}; ws__next_storey(cell, x, y, &storey) && storey.floor <= z;)
        *picked = storey;
    return picked->passed > 0;
}

typedef struct ws_under_walk {
    uint32_t x, y;
    ws_storey storey;
    uint32_t tile, next;
} ws_under_walk;

/* Steps through all the surfaces that have a ceiling, by y, x and floor, from a walk of all zeros. */
static inline bool ws__next_under(const ws_cell *cell, ws_under_walk *walk)
{
    while (walk->next < cell->under_count) {
        uint32_t under = walk->next++;
        while (cell->under_firsts[walk->tile + 1] <= under)
            walk->tile++;
        uint32_t headroom = ws__headroom_under(cell, walk->tile, under);
        if (headroom) {
            walk->x = walk->tile & (cell->side - 1);
            walk->y = walk->tile >> __builtin_ctz(cell->side);
            walk->storey =
                (ws_storey){cell->under[under].piece, cell->under[under].top, headroom, false, under, 0};
            return true;
        }
    }
    return false;
}

#endif
