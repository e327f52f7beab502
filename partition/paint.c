#include "partition/paint.h"

#include "partition/grid.h"

#include <string.h>

void ws__mask_box(ws_box square, ws_box box, ws_row *mask)
{
    ws_box part = ws__box_overlap(square, box);
    ws_row columns =
        ws__row_below((uint32_t)(part.x1 - square.x0) + 1) & ~ws__row_below((uint32_t)(part.x0 - square.x0));
    for (int64_t y = square.y0; y <= square.y1; y++)
        mask[y - square.y0] = y >= part.y0 && y <= part.y1 ? columns : (ws_row){0};
}

/* Squares are taken from what is left of the radius's, since their sum could overflow. */
static bool is_within(ws_point point, ws_point centre, uint32_t radius)
{
    int64_t gaps[] = {(int64_t)point.x - centre.x, (int64_t)point.y - centre.y, (int64_t)point.z - centre.z};
    uint64_t left = (uint64_t)radius * radius;
    for (size_t axis = 0; axis < WS_COUNT_OF(gaps); axis++) {
        uint64_t square = (uint64_t)gaps[axis] * (uint64_t)gaps[axis];
        if (square > left)
            return false;
        left -= square;
    }
    return true;
}

void ws__mask_sphere(const ws_cell *cell, ws_point centre, uint32_t radius, ws_row *mask)
{
    int32_t left = cell->x * (int32_t)cell->side, top = cell->y * (int32_t)cell->side;
    for (uint32_t y = 0; y < cell->side; y++) {
        mask[y] = (ws_row){0};
        for (uint32_t x = 0; x < cell->side; x++) {
            ws_point surface = {left + (int32_t)x, top + (int32_t)y, ws__cell_floor(cell, x, y)};
            if (is_within(surface, centre, radius) && cell->pieces[ws__cell_index(cell, x, y)].module)
                ws__row_set(&mask[y], x);
        }
    }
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

uint64_t ws__mask_count(const ws_row *mask, uint32_t side)
{
    uint64_t count = 0;
    for (uint32_t y = 0; y < side; y++)
        count += ws__row_count(mask[y]);
    return count;
}

bool ws__cell_blank(int32_t x, int32_t y, uint32_t side, ws_arena *arena, ws_cell *cell)
{
    *cell = (ws_cell){.x = x, .y = y, .side = side, .piece_count = 1};
    cell->pieces = WS_NEW(arena, ws_piece, 1);
    cell->uses = WS_NEW(arena, uint32_t, 1);
    if (!cell->pieces || !cell->uses)
        return false;
    cell->uses[0] = side * side;
    return true;
}

static bool is_plain(const ws_piece *piece, ws_name module)
{
    return piece->module == module && !piece->overrides;
}

/* The cell's tiles, with `count` more pieces after its own. */
static uint16_t *spell_out(const ws_cell *cell, const ws_piece *more, uint32_t count, ws_arena *arena,
                           ws_tiles *tiles)
{
    uint16_t *indices = WS_RESERVE(arena, uint16_t, (size_t)cell->side * cell->side);
    ws_piece *pieces = WS_RESERVE(arena, ws_piece, cell->piece_count + count);
    if (!indices || !pieces)
        return NULL;
    memcpy(pieces, cell->pieces, cell->piece_count * sizeof *pieces);
    memcpy(pieces + cell->piece_count, more, count * sizeof *pieces);
    ws__cell_indices(cell, indices);
    *tiles = (ws_tiles){cell->x, cell->y, cell->side, pieces, cell->piece_count + count, indices, cell->tops};
    return indices;
}

bool ws__cell_paint(const ws_cell *cell, const ws_row *mask, ws_name module, ws_arena *arena,
                    ws_painting *painting)
{
    uint32_t side = cell->side;
    uint16_t paint = (uint16_t)cell->piece_count;
    ws_tiles tiles;
    uint16_t *indices = spell_out(cell, &(ws_piece){.module = module}, 1, arena, &tiles);
    uint16_t *former = WS_RESERVE(arena, uint16_t, (size_t)side * side);
    if (!indices || !former)
        return false;
    painting->tiles_changed = 0;
    for (uint32_t y = 0, i = 0; y < side; y++) {
        for (uint32_t x = 0; x < side; x++, i++) {
            bool changes = ws__row_bit(&mask[y], x) && !is_plain(&cell->pieces[indices[i]], module);
            former[i] = changes ? indices[i] : paint;
            indices[i] = changes ? paint : indices[i];
            painting->tiles_changed += changes;
        }
    }
    ws_tiles former_tiles = tiles;
    former_tiles.indices = former;
    former_tiles.floors = NULL;
    return !painting->tiles_changed || (ws__cell_pack(&tiles, arena, &painting->cell) &&
                                        ws__cell_pack(&former_tiles, arena, &painting->former));
}

bool ws__cell_unpaint(const ws_painting *painting, ws_name module, ws_arena *arena, ws_cell *cell)
{
    const ws_cell *former = &painting->former;
    size_t area = (size_t)former->side * former->side;
    ws_tiles tiles;
    uint16_t *indices = spell_out(&painting->cell, former->pieces, former->piece_count, arena, &tiles);
    uint16_t *former_indices = WS_RESERVE(arena, uint16_t, area);
    if (!indices || !former_indices)
        return false;
    ws__cell_indices(former, former_indices);
    for (size_t i = 0; i < area; i++)
        if (!is_plain(&former->pieces[former_indices[i]], module))
            indices[i] = (uint16_t)(painting->cell.piece_count + former_indices[i]);
    return ws__cell_pack(&tiles, arena, cell);
}
