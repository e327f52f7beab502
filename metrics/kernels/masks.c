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
    uint32_t first = first_row & ~3U, end = (end_row + 3) & ~3U;
    ws_row inside = ws__row_below(cell->side), start = inverted ? inside : (ws_row){0};
    for (uint32_t y = first; y < end; y++)
        rows[y] = start;
    for (uint32_t i = 0; first < end && i < cell->piece_count; i++)
        if (chosen[i] != inverted)
            ws__flip_matches(cell->planes + first, cell->side, cell->plane_count, i, end - first,
                             rows + first);
    for (uint32_t y = first; cell->side < WS_ROW_BITS && y < end; y++)
        rows[y] &= inside;
}

void WS_KERNEL(join_level)(ws_joins *joins, bool diagonal, ws_row *masks)
{
    size_t strips = joins->side / 2;
    ws_row *west = masks, *north = masks + strips, *north_west = masks + 2 * strips,
           *north_east = masks + 3 * strips;
    ws_row above = {0};
    for (size_t strip = 0; strip < strips; strip++) {
        ws_row upper = joins->walkable[2 * strip], lower = joins->walkable[2 * strip + 1];
        north[strip] = upper & above;
        if (diagonal) {
            west[strip] = (upper | lower) & ws__row_east(upper | lower);
            /* Only where no two straight moves join the same tiles. */
            north_west[strip] = upper & ~above & ws__row_east(above & ~upper);
            north_east[strip] = upper & ~above & ws__row_west(above & ~upper);
        } else {
            west[strip] = (upper & ws__row_east(upper)) | (lower & ws__row_east(lower));
        }
        above = lower;
    }
    joins->paired = true;
    joins->west = west;
    joins->north = north;
    joins->north_west = diagonal ? north_west : NULL;
    joins->north_east = diagonal ? north_east : NULL;
}
