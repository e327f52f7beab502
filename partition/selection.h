/* Choosing surfaces of one cell. A mask is a row for each of the cell's rows. */
#ifndef WS_SELECTION_H
#define WS_SELECTION_H

#include "partition/columns.h"
#include "partition/volume.h"

typedef struct ws_selection {
    ws_row top[WS_MAX_CELL_SIDE]; /* the highest spans, and absent tiles that are to be made */
    bool *under;                  /* for each of the cell's other spans */
} ws_selection;

/* Selects nothing. False if memory runs out. */
bool ws__selection_begin(const ws_cell *cell, ws_arena *arena, ws_selection *chosen);

static inline bool ws__is_selected(const ws_selection *chosen, uint32_t x, uint32_t y,
                                   const ws_storey *storey)
{
    return storey->on_top ? ws__row_bit(&chosen->top[y], x) : chosen->under[storey->under];
}

static inline void ws__select(ws_selection *chosen, uint32_t x, uint32_t y, const ws_storey *storey)
{
    if (storey->on_top)
        ws__row_set(&chosen->top[y], x);
    else
        chosen->under[storey->under] = true;
}

/* The highest surface of each tile in `box`, and the absent tiles there. The box must meet the cell. */
void ws__select_highest(const ws_cell *cell, ws_box box, ws_selection *chosen);

/* The surfaces whose tile and floor lie in the volume. */
void ws__select_inside(const ws_cell *cell, const ws_volume *volume, ws_selection *chosen);

uint64_t ws__selection_count(const ws_cell *cell, const ws_selection *chosen);

/* Grows `mask`, which lies within `open`, to all the tiles of `open` that are 4-connected to it. */
void ws__mask_spread(const ws_row *open, uint32_t side, ws_row *mask);

/* Whether each tile has one surface, of a bottomless span, or is absent. */
bool ws__cell_is_plain_ground(const ws_cell *cell);

#endif
