#include "partition/cell.h"

#include "partition/base/list.h"

#include <string.h>

typedef struct used_piece {
    ws_piece piece;
    uint32_t uses;
} used_piece;

static uint64_t small_traits(const ws_piece *piece)
{
    const ws_traits *traits = &piece->traits;
    return (uint64_t)piece->overrides << 32 | (uint64_t)traits->walkable << 24 |
           (uint64_t)traits->fenced << 16 | (uint64_t)traits->enter_from << 8 | traits->exit_to;
}

int ws__piece_compare(const ws_piece *a, const ws_piece *b)
{
    if (a->module != b->module)
        return WS_COMPARE(a->module, b->module);
    if (small_traits(a) != small_traits(b))
        return WS_COMPARE(small_traits(a), small_traits(b));
    if (a->traits.key != b->traits.key)
        return WS_COMPARE(a->traits.key, b->traits.key);
    return WS_COMPARE(a->traits.block_height, b->traits.block_height);
}

typedef struct palette_slot {
    used_piece used;
    uint32_t given_index;
    uint32_t twins_uses; /* of all the slots with an equal piece */
} palette_slot;

static int by_piece(const void *a, const void *b)
{
    return ws__piece_compare(&((const palette_slot *)a)->used.piece, &((const palette_slot *)b)->used.piece);
}

static int most_used_first(const void *left, const void *right)
{
    const palette_slot *a = left, *b = right;
    return a->twins_uses != b->twins_uses ? WS_COMPARE(b->twins_uses, a->twins_uses) : by_piece(a, b);
}

/* Four tallies for each piece, so that a run of one piece does not wait on one counter. */
static void count_uses(const ws_tiles *tiles, uint32_t *tallies)
{
    const uint16_t *indices = tiles->indices;
    for (size_t i = 0; i < (size_t)tiles->side * tiles->side; i += 4)
        for (size_t lane = 0; lane < 4; lane++)
            tallies[(size_t)indices[i + lane] * 4 + lane]++;
}

static void sum_twins(palette_slot *slots, size_t count)
{
    ws__sort(slots, count, sizeof *slots, by_piece);
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint32_t uses = 0;
        while (end < count && by_piece(&slots[first], &slots[end]) == 0)
            uses += slots[end++].used.uses;
        for (size_t i = first; i < end; i++)
            slots[i].twins_uses = uses;
    }
}

/* Fills the cell's palette, and returns the place in it of each of the given pieces. */
static const uint16_t *build_palette(const ws_tiles *tiles, ws_arena *arena, ws_cell *cell)
{
    uint32_t *tallies = WS_NEW(arena, uint32_t, (size_t)tiles->piece_count * 4);
    uint16_t *places = WS_NEW(arena, uint16_t, tiles->piece_count);
    if (!tallies || !places)
        return NULL;
    count_uses(tiles, tallies);
    WS_LIST(palette_slot) slots = {0};
    for (uint32_t i = 0; i < tiles->piece_count; i++) {
        const uint32_t *tally = &tallies[(size_t)i * 4];
        used_piece used = {tiles->pieces[i], tally[0] + tally[1] + tally[2] + tally[3]};
        if (used.uses && !WS_PUSH(arena, &slots, (palette_slot){.used = used, .given_index = i}))
            return NULL;
    }
    sum_twins(slots.items, slots.count);
    WS_SORT(&slots, most_used_first);
    cell->pieces = WS_NEW(arena, ws_piece, slots.count);
    cell->uses = WS_NEW(arena, uint32_t, slots.count);
    if (!cell->pieces || !cell->uses)
        return NULL;
    for (size_t i = 0; i < slots.count; i++) {
        if (i == 0 || by_piece(&slots.items[i - 1], &slots.items[i]) != 0) {
            cell->pieces[cell->piece_count] = slots.items[i].used.piece;
            cell->uses[cell->piece_count++] = slots.items[i].twins_uses;
        }
        places[slots.items[i].given_index] = (uint16_t)(cell->piece_count - 1);
    }
    return places;
}

/* Bit 0 of each of eight bytes, gathered into one byte. */
static uint64_t gather_low_bits(uint64_t bytes)
{
    return (bytes & UINT64_C(0x0101010101010101)) * UINT64_C(0x0102040810204080) >> 56;
}

/* Fills up to eight planes, from `first_plane` on, for `count` tiles of one word of a row. */
static void pack_word(const uint16_t *indices, uint32_t count, const uint16_t *places, uint32_t first_plane,
                      uint32_t plane_count, uint64_t words[8])
{
    uint64_t eights[8] = {0};
    for (uint32_t x = 0; x < count; x += 4) {
        uint64_t four = 0;
        for (uint32_t i = 0; i < 4; i++)
            four |= (uint64_t)(uint8_t)(places[indices[x + i]] >> first_plane) << (8 * i);
        eights[x / 8] |= four << (x % 8 * 8);
    }
    for (uint32_t plane = 0; plane < plane_count; plane++) {
        words[plane] = 0;
        for (uint32_t i = 0; i < 8; i++)
            words[plane] |= gather_low_bits(eights[i] >> plane) << (8 * i);
    }
}

static void pack_planes(const ws_tiles *tiles, const uint16_t *places, ws_cell *cell)
{
    uint32_t side = cell->side;
    for (uint32_t first = 0; first < cell->plane_count; first += 8) {
        uint32_t count = WS_MIN(cell->plane_count - first, 8);
        for (uint32_t y = 0; y < side; y++) {
            for (uint32_t x = 0; x < side; x += 64) {
                uint64_t words[8];
                pack_word(&tiles->indices[y * side + x], WS_MIN(side, 64), places, first, count, words);
                for (uint32_t plane = 0; plane < count; plane++)
                    cell->layers[0].planes[(first + plane) * side + y][x / 64] = words[plane];
            }
        }
    }
}

/* An absent tile has no floor, so what was given for it must not make two cells differ. */
static bool pack_floors(const ws_tiles *tiles, ws_arena *arena, ws_layer *layer)
{
    size_t area = (size_t)tiles->side * tiles->side;
    int32_t *tops = WS_RESERVE(arena, int32_t, area);
    if (!tops)
        return false;
    for (size_t i = 0; i < area; i++) {
        tops[i] = tiles->pieces[tiles->indices[i]].module ? tiles->floors[i] : 0;
        if (tops[i])
            layer->tops = tops;
    }
    return true;
}

bool ws__cell_pack(const ws_tiles *tiles, ws_arena *arena, ws_cell *cell)
{
    *cell = (ws_cell){.x = tiles->x, .y = tiles->y, .side = tiles->side, .layer_count = 1};
    const uint16_t *places = build_palette(tiles, arena, cell);
    cell->layers = WS_NEW(arena, ws_layer, 1);
    if (!places || !cell->layers)
        return false;
    cell->plane_count = ws__bit_width(cell->piece_count - 1);
    cell->layers[0].planes = WS_NEW(arena, ws_row, (size_t)cell->plane_count * cell->side);
    if (!cell->layers[0].planes)
        return false;
    pack_planes(tiles, places, cell);
    return !tiles->floors || pack_floors(tiles, arena, &cell->layers[0]);
}

void ws__cell_indices(const ws_cell *cell, uint16_t *indices)
{
    uint32_t side = cell->side;
    memset(indices, 0, sizeof *indices * side * side);
    for (uint32_t plane = 0; plane < cell->plane_count; plane++) {
        for (uint32_t y = 0; y < side; y++) {
            const ws_row *row = &cell->layers[0].planes[plane * side + y];
            for (uint32_t word = 0; word < WS_ROW_WORDS; word++)
                for (uint64_t bits = (*row)[word]; bits; bits &= bits - 1)
                    indices[y * side + word * 64 + (uint32_t)__builtin_ctzll(bits)] |=
                        (uint16_t)(1U << plane);
        }
    }
}

uint64_t ws__cell_spans(const ws_cell *cell)
{
    uint64_t spans = 0;
    for (uint32_t i = 0; i < cell->piece_count; i++)
        spans += cell->pieces[i].module ? cell->uses[i] : 0;
    return spans;
}

static ws_row present_in_row(const ws_cell *cell, uint32_t absent_index, uint32_t y)
{
    ws_row differs = {0};
    for (uint32_t plane = 0; plane < cell->plane_count; plane++) {
        ws_row bits = cell->layers[0].planes[plane * cell->side + y];
        differs |= (absent_index >> plane & 1) ? ~bits : bits;
    }
    return differs & ws__row_below(cell->side);
}

ws_box ws__cell_bounds(const ws_cell *cell)
{
    int32_t side = (int32_t)cell->side;
    ws_box local = {0, 0, side - 1, side - 1};
    uint32_t absent = 0;
    while (absent < cell->piece_count && cell->pieces[absent].module)
        absent++;
    if (absent < cell->piece_count) {
        ws_row columns = {0};
        local.y0 = side;
        for (int32_t y = 0; y < side; y++) {
            ws_row present = present_in_row(cell, absent, (uint32_t)y);
            if (ws__row_any(present)) {
                local.y0 = WS_MIN(local.y0, y);
                local.y1 = y;
                columns |= present;
            }
        }
        local.x0 = (int32_t)ws__row_next(&columns, 0);
        local.x1 = (int32_t)ws__row_last(columns);
    }
    int32_t left = cell->x * side, top = cell->y * side;
    return (ws_box){left + local.x0, top + local.y0, left + local.x1, top + local.y1};
}
