/* From a cell's bit planes to masks of tiles. */
#include "metrics/kernels/variant.h"

enum {
    MOST_MATCHED = 192 /* past this many pieces, looking up each tile costs less than matching each piece */
};

static void select_by_tile(const ws_cell *cell, const bool *chosen, uint32_t y, ws_row *row)
{
    *row = (ws_row){0};
    for (uint32_t x = 0; x < cell->side; x++)
        if (chosen[ws__cell_index(cell, x, y)])
            ws__row_set(row, x);
}

void WS_KERNEL(select)(const ws_cell *cell, const bool *chosen, uint32_t first_row, uint32_t end_row,
                       ws_row *rows)
{
    uint32_t chosen_count = 0;
    for (uint32_t i = 0; i < cell->piece_count; i++)
        chosen_count += chosen[i];
    bool inverted = chosen_count * 2 > cell->piece_count;
    if ((inverted ? cell->piece_count - chosen_count : chosen_count) > MOST_MATCHED) {
        for (uint32_t y = first_row; y < end_row; y++)
            select_by_tile(cell, chosen, y, &rows[y]);
        return;
    }
    uint32_t wanted[MOST_MATCHED + 1], wanted_count = 0;
    for (uint32_t i = 0; i < cell->piece_count; i++)
        if (chosen[i] != inverted)
            wanted[wanted_count++] = i;
    ws_row inside = ws__row_below(cell->side), start = inverted ? inside : (ws_row){0};
    const ws_row *planes = cell->planes;
    uint32_t side = cell->side, plane_count = cell->plane_count;
    for (uint32_t y = first_row & ~3U; y < end_row; y += 4) {
        ws_row matched[4] = {start, start, start, start}, equal[4];
        for (uint32_t i = 0; i < wanted_count; i++) {
            ws__match_rows(planes + y, side, plane_count, wanted[i], equal);
            for (uint32_t k = 0; k < 4; k++)
                matched[k] ^= equal[k];
        }
        for (uint32_t k = 0; k < 4; k++)
            rows[y + k] = matched[k] & inside;
    }
}

void WS_KERNEL(join_level)(ws_joins *joins, bool diagonal, ws_row *masks)
{
    size_t side = joins->side;
    ws_row *west = masks, *north = masks + side, *north_west = masks + 2 * side,
           *north_east = masks + 3 * side;
    ws_row above = {0};
    for (size_t y = 0; y < side; y++) {
        ws_row row = joins->walkable[y];
        west[y] = row & ws__row_east(row);
        north[y] = row & above;
        if (diagonal) { /* only where no two straight moves join the same tiles */
            north_west[y] = row & ~above & ws__row_east(above & ~row);
            north_east[y] = row & ~above & ws__row_west(above & ~row);
        }
        above = row;
    }
    joins->west = west;
    joins->north = north;
    joins->north_west = diagonal ? north_west : NULL;
    joins->north_east = diagonal ? north_east : NULL;
}
