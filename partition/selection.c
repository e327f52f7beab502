#include "partition/selection.h"

#include <string.h>

bool ws__selection_begin(const ws_cell *cell, ws_arena *arena, ws_selection *chosen)
{
    memset(chosen->top, 0, cell->side * sizeof *chosen->top);
    chosen->under = WS_NEW(arena, bool, cell->under_count);
    return chosen->under != NULL;
}

static bool has_endless_piece(const ws_cell *cell)
{
    for (uint32_t i = 0; i < cell->piece_count; i++)
        if (cell->pieces[i].overrides & WS_OVERRIDE_ENDLESS)
            return true;
    return false;
}

bool ws__cell_is_plain_ground(const ws_cell *cell)
{
    return !cell->bottoms && !cell->under_count && !has_endless_piece(cell);
}

/* The tiles of the cell that lie in `box`, counted from its corner. */
static ws_box part_in(const ws_cell *cell, ws_box box)
{
    ws_box square = ws__key_box(ws__cell_key(cell->x, cell->y), cell->side),
           part = ws__box_overlap(square, box);
    return (ws_box){part.x0 - square.x0, part.y0 - square.y0, part.x1 - square.x0, part.y1 - square.y0};
}

void ws__select_highest(const ws_cell *cell, ws_box box, ws_selection *chosen)
{
    ws_box part = part_in(cell, box);
    bool all_on_top = !has_endless_piece(cell);
    for (uint32_t y = (uint32_t)part.y0; y <= (uint32_t)part.y1; y++) {
        if (all_on_top) {
            chosen->top[y] = ws__row_below((uint32_t)part.x1 + 1) & ~ws__row_below((uint32_t)part.x0);
            continue;
        }
        for (uint32_t x = (uint32_t)part.x0; x <= (uint32_t)part.x1; x++) {
            ws_storey highest;
            if (ws__pick_storey(cell, x, y, INT32_MAX, &highest))
                ws__select(chosen, x, y, &highest);
            else if (!cell->pieces[ws__cell_index(cell, x, y)].module)
                ws__row_set(&chosen->top[y], x);
        }
    }
}

void ws__select_inside(const ws_cell *cell, const ws_volume *volume, ws_selection *chosen)
{
    ws_box part = part_in(cell, volume->box);
    int32_t left = cell->x * (int32_t)cell->side, top = cell->y * (int32_t)cell->side;
    bool all_have_surfaces = true;
    for (uint32_t i = 0; i < cell->piece_count; i++)
        all_have_surfaces &= ws__piece_has_surface(&cell->pieces[i]);
    for (uint32_t y = (uint32_t)part.y0; y <= (uint32_t)part.y1; y++) {
        for (uint32_t x = (uint32_t)part.x0; x <= (uint32_t)part.x1; x++) {
            ws_point at = {left + (int32_t)x, top + (int32_t)y, ws__cell_floor(cell, x, y)};
            if (ws__volume_holds(volume, at) &&
                (all_have_surfaces || ws__piece_has_surface(&cell->pieces[ws__cell_index(cell, x, y)])))
                ws__row_set(&chosen->top[y], x);
        }
    }
    for (ws_under_walk walk = {0}; ws__next_under(cell, &walk);)
        chosen->under[walk.storey.under] = ws__volume_holds(
            volume, (ws_point){left + (int32_t)walk.x, top + (int32_t)walk.y, walk.storey.floor});
}

uint64_t ws__selection_count(const ws_cell *cell, const ws_selection *chosen)
{
    uint64_t count = 0;
    for (uint32_t y = 0; y < cell->side; y++)
        count += ws__row_count(chosen->top[y]);
    for (uint32_t i = 0; i < cell->under_count; i++)
        count += chosen->under[i];
    return count;
}

/* The whole of each run of `open` that holds a seed. */
static ws_row seeded_runs(ws_row open, ws_row seeds)
{
    ws_row runs = {0}, gaps = ~open;
    for (uint32_t x = ws__row_next(&seeds, 0), end; x < WS_ROW_BITS; x = ws__row_next(&seeds, end)) {
        ws_row gaps_before = gaps & ws__row_below(x);
        end = ws__row_next(&gaps, x);
        runs |=
            ws__row_below(end) & ~ws__row_below(ws__row_any(gaps_before) ? ws__row_last(gaps_before) + 1 : 0);
    }
    return runs;
}

void ws__mask_spread(const ws_row *open, uint32_t side, ws_row *mask)
{
    ws_row grown = ws__row_below(side); /* a bit for each row whose neighbours have yet to follow it */
    for (uint32_t y = 0; y < side; y++)
        mask[y] = seeded_runs(open[y], mask[y]);
    for (uint32_t y; (y = ws__row_next(&grown, 0)) < WS_ROW_BITS;) {
        grown &= ~ws__row_below(y + 1);
        for (uint32_t next = y ? y - 1 : 1; next <= y + 1 && next < side; next += 2) {
            ws_row seeds = mask[y] & open[next] & ~mask[next];
            if (ws__row_any(seeds)) {
                mask[next] |= seeded_runs(open[next], seeds);
                ws__row_set(&grown, next);
            }
        }
    }
}
