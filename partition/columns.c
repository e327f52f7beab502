#include "partition/columns.h"

static bool continues(const ws_columns *columns, const ws_span *lower, const ws_span *upper)
{
    return lower->top == upper->bottom &&
           (lower->piece == upper->piece ||
            ws__piece_compare(&columns->pieces[lower->piece], &columns->pieces[upper->piece]) == 0);
}

/* Returns the column's highest span, and adds the others to the cell. */
static ws_span split_column(const ws_columns *columns, uint32_t tile, ws_cell *cell)
{
    const ws_span *next = columns->spans + columns->firsts[tile],
                  *end = columns->spans + columns->firsts[tile + 1];
    ws_span highest = *next++;
    for (; next < end; next++) {
        if (continues(columns, &highest, next)) {
            highest.top = next->top;
        } else {
            cell->under[cell->under_count++] = highest;
            highest = *next;
        }
    }
    return highest;
}

/* From counts of spans to counts of surfaces. */
static void discount_covered(ws_cell *cell)
{
    for (uint32_t tile = 0; cell->under_count && tile < cell->side * cell->side; tile++)
        for (uint32_t i = cell->under_firsts[tile]; i < cell->under_firsts[tile + 1]; i++)
            cell->uses[cell->under[i].piece] -= ws__headroom_under(cell, tile, i) == 0;
    for (uint32_t i = 0; i < cell->piece_count; i++)
        if (cell->pieces[i].overrides & WS_OVERRIDE_ENDLESS)
            cell->uses[i] = 0;
}

bool ws__cell_pack_columns(const ws_columns *columns, ws_arena *arena, ws_cell *cell)
{
    uint32_t area = columns->side * columns->side, absent = columns->piece_count;
    *cell = (ws_cell){.x = columns->x, .y = columns->y, .side = columns->side};
    ws_piece *pieces = WS_NEW(arena, ws_piece, absent + 1);
    uint16_t *indices = WS_RESERVE(arena, uint16_t, area);
    int32_t *tops = WS_RESERVE(arena, int32_t, area), *bottoms = WS_RESERVE(arena, int32_t, area);
    uint32_t *firsts = WS_RESERVE(arena, uint32_t, area + 1);
    cell->under = WS_RESERVE(arena, ws_span, columns->firsts[area] - columns->firsts[0]);
    if (arena->failed)
        return false;
    for (uint32_t i = 0; i < absent; i++)
        pieces[i] = columns->pieces[i];
    for (uint32_t tile = 0; tile < area; tile++) {
        firsts[tile] = cell->under_count;
        ws_span highest = columns->firsts[tile] < columns->firsts[tile + 1]
                              ? split_column(columns, tile, cell)
                              : (ws_span){WS_BOTTOMLESS, 0, absent};
        indices[tile] = (uint16_t)highest.piece;
        tops[tile] = highest.top;
        bottoms[tile] = highest.bottom;
        if (highest.bottom != WS_BOTTOMLESS)
            cell->bottoms = bottoms;
    }
    firsts[area] = cell->under_count;
    cell->under_firsts = cell->under_count ? firsts : NULL;
    if (!ws__cell_pack_over(&(ws_tiles){cell->x, cell->y, cell->side, pieces, absent + 1, indices, tops},
                            arena, cell))
        return false;
    discount_covered(cell);
    return true;
}

bool ws__cell_columns(const ws_cell *cell, ws_arena *arena, ws_columns *columns)
{
    uint32_t area = cell->side * cell->side, count = 0;
    uint16_t *indices = WS_RESERVE(arena, uint16_t, area);
    uint32_t *firsts = WS_RESERVE(arena, uint32_t, area + 1);
    ws_span *spans = WS_RESERVE(arena, ws_span, (size_t)area + cell->under_count);
    if (arena->failed)
        return false;
    ws__cell_indices(cell, indices);
    for (uint32_t tile = 0; tile < area; tile++) {
        firsts[tile] = count;
        for (uint32_t i = ws__first_under(cell, tile); i < ws__first_under(cell, tile + 1); i++)
            spans[count++] = cell->under[i];
        if (cell->pieces[indices[tile]].module)
            spans[count++] =
                (ws_span){ws__cell_bottom(cell, tile), cell->tops ? cell->tops[tile] : 0, indices[tile]};
    }
    firsts[area] = count;
    *columns = (ws_columns){cell->x, cell->y, cell->side, cell->pieces, cell->piece_count, firsts, spans};
    return true;
}
