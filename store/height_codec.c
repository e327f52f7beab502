#include "store/height_codec.h"

#include "partition/columns.h"

/* West + north - north-west is exact on any even slope. All sums wrap round. */

static const int32_t level_row[WS_MAX_CELL_SIDE];

static inline uint32_t fold(uint32_t difference)
{
    return difference << 1 ^ -(difference >> 31);
}

static inline uint32_t unfold(uint32_t number)
{
    return number >> 1 ^ -(number & 1);
}

static void put_row(ws_writer *body, const int32_t *row, const int32_t *above, uint32_t side)
{
    uint32_t numbers[WS_MAX_CELL_SIDE], all = numbers[0] = fold((uint32_t)row[0] - (uint32_t)above[0]);
    for (size_t x = 1; x < side; x++)
        all |= numbers[x] =
            fold((uint32_t)row[x] - (uint32_t)above[x] - (uint32_t)row[x - 1] + (uint32_t)above[x - 1]);
    if (all >= 0x80) {
        for (size_t x = 0; x < side; x++)
            ws__put(body, numbers[x]);
        return;
    }
    uint8_t bytes[WS_MAX_CELL_SIDE];
    for (size_t x = 0; x < side; x++)
        bytes[x] = (uint8_t)numbers[x];
    ws__put_bytes(body, bytes, side);
}

void ws__put_heights(ws_writer *body, const int32_t *heights, uint32_t side)
{
    for (size_t y = 0; heights && y < side; y++)
        put_row(body, heights + y * side, y ? heights + (y - 1) * side : level_row, side);
}

/* On most ground each number of a row is one byte, and the compiler can take many at a time. */
static void get_differences(ws_reader *body, uint32_t side, uint32_t *restrict differences)
{
    const uint8_t *restrict bytes = body->next;
    uint8_t all = ws__unread(body) < side ? 0x80 : 0;
    for (size_t x = 0, count = all ? 0 : side; x < count; x++) {
        all |= bytes[x];
        differences[x] = unfold(bytes[x]);
    }
    if (all < 0x80)
        body->next += side;
    else
        for (size_t x = 0; x < side; x++)
            differences[x] = unfold((uint32_t)ws__get(body));
}

int32_t *ws__get_heights(ws_reader *body, uint32_t side, ws_arena *arena)
{
    int32_t *heights = WS_RESERVE(arena, int32_t, (size_t)side * side);
    const int32_t *above = level_row;
    for (size_t y = 0; heights && y < side; y++) {
        uint32_t differences[WS_MAX_CELL_SIDE], rise = 0;
        int32_t *row = heights + y * side;
        get_differences(body, side, differences);
#pragma GCC unroll 4
        for (size_t x = 0; x < side; x++) {
            rise += differences[x];
            row[x] = (int32_t)((uint32_t)above[x] + rise);
        }
        above = row;
    }
    return heights;
}

/* Spans are predicted from the last column that had any: the one in the same place from below, or its last.
 */
typedef struct forerunner {
    uint32_t first, count;
} forerunner;

static ws_span predict(const ws_cell *cell, forerunner before, uint32_t place)
{
    return before.count ? cell->under[before.first + (place < before.count ? place : before.count - 1)]
                        : (ws_span){0};
}

void ws__put_under(ws_writer *body, const ws_cell *cell)
{
    uint32_t area = cell->under_count ? cell->side * cell->side : 0;
    for (uint32_t tile = 0; tile < area; tile++)
        ws__put(body, cell->under_firsts[tile + 1] - cell->under_firsts[tile]);
    forerunner before = {0};
    for (uint32_t tile = 0; tile < area; tile++) {
        forerunner own = {cell->under_firsts[tile], cell->under_firsts[tile + 1] - cell->under_firsts[tile]};
        for (uint32_t place = 0; place < own.count; place++) {
            ws_span span = cell->under[own.first + place], expected = predict(cell, before, place);
            ws__put(body, span.piece);
            ws__put(body, fold((uint32_t)span.bottom - (uint32_t)expected.bottom));
            ws__put(body, fold((uint32_t)span.top - (uint32_t)expected.top));
        }
        before = own.count ? own : before;
    }
}

static void get_column(ws_reader *body, ws_cell *cell, uint32_t tile, forerunner own, forerunner before)
{
    int32_t reached = WS_BOTTOMLESS;
    for (uint32_t place = 0; place < own.count; place++) {
        ws_span expected = predict(cell, before, place), *span = &cell->under[own.first + place];
        span->piece = ws__get_below(body, cell->piece_count);
        span->bottom = ws__get_offset(body, expected.bottom);
        span->top = ws__get_offset(body, expected.top);
        body->failed |= span->bottom < reached || span->top < span->bottom ||
                        !ws__piece_has_surface(&cell->pieces[span->piece]);
        reached = span->top;
    }
    body->failed |= ws__cell_bottom(cell, tile) < reached;
}

void ws__get_under(ws_reader *body, ws_arena *arena, ws_cell *cell)
{
    uint32_t area = cell->side * cell->side, count = 0;
    body->failed |= cell->under_count > ws__unread(body) / 3;
    if (cell->under_count == 0 || body->failed)
        return;
    cell->under_firsts = WS_RESERVE(arena, uint32_t, area + 1);
    cell->under = WS_RESERVE(arena, ws_span, cell->under_count);
    if (arena->failed)
        return;
    for (uint32_t tile = 0; tile < area; tile++) {
        cell->under_firsts[tile] = count;
        count += ws__get_below(body, cell->under_count - count + 1);
    }
    cell->under_firsts[area] = count;
    body->failed |= count != cell->under_count || !cell->bottoms;
    forerunner before = {0};
    for (uint32_t tile = 0; tile < area && !body->failed; tile++) {
        forerunner own = {cell->under_firsts[tile], cell->under_firsts[tile + 1] - cell->under_firsts[tile]};
        get_column(body, cell, tile, own, before);
        before = own.count ? own : before;
    }
}
