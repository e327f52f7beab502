#include "partition/paint.h"

#include <string.h>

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

static bool paint_ground(const ws_cell *cell, const ws_row *mask, ws_name module, ws_arena *arena,
                         ws_painting *painting)
{
    uint32_t side = cell->side;
    uint16_t paint = (uint16_t)cell->piece_count;
    ws_tiles tiles;
    uint16_t *indices = spell_out(cell, &(ws_piece){.module = module}, 1, arena, &tiles);
    uint16_t *former = WS_RESERVE(arena, uint16_t, (size_t)side * side);
    if (!indices || !former)
        return false;
    *painting = (ws_painting){0};
    for (uint32_t y = 0, i = 0; y < side; y++) {
        for (uint32_t x = 0; x < side; x++, i++) {
            bool changes = ws__row_bit(&mask[y], x) && !ws__piece_is_plain(&cell->pieces[indices[i]], module);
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

bool ws__cell_paint(const ws_cell *cell, const ws_selection *chosen, ws_name module, ws_arena *arena,
                    ws_painting *painting)
{
    return ws__cell_is_plain_ground(cell) ? paint_ground(cell, chosen->top, module, arena, painting)
                                          : ws__paint_columns(cell, chosen, module, arena, painting);
}

bool ws__cell_unpaint(const ws_painting *painting, ws_name module, ws_arena *arena, ws_cell *cell)
{
    if (painting->whole_columns)
        return ws__restore_columns(painting, arena, cell);
    const ws_cell *former = &painting->former;
    size_t area = (size_t)former->side * former->side;
    ws_tiles tiles;
    uint16_t *indices = spell_out(&painting->cell, former->pieces, former->piece_count, arena, &tiles);
    uint16_t *former_indices = WS_RESERVE(arena, uint16_t, area);
    if (!indices || !former_indices)
        return false;
    ws__cell_indices(former, former_indices);
    for (size_t i = 0; i < area; i++)
        if (!ws__piece_is_plain(&former->pieces[former_indices[i]], module))
            indices[i] = (uint16_t)(painting->cell.piece_count + former_indices[i]);
    return ws__cell_pack(&tiles, arena, cell);
}
