/* From spelled-out tiles to a cell: a palette in a canonical order, and bit planes of indices into it. */
#include "partition/cell.h"

#include "partition/base/list.h"

#include <string.h>

typedef struct used_piece {
    ws_piece piece;
    uint32_t uses;
} used_piece;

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

enum {
    LANES = 4, /* tallies for each piece, so that a run of one piece does not wait on one counter */
    FEW_PLANES = 4
};

/* Most of the cell of a small map is absent, so it pays to ask. */
static bool are_alike(const uint16_t *indices, size_t count)
{
    return indices[0] == indices[count - 1] && !memcmp(indices, indices + 1, (count - 1) * sizeof *indices);
}

static void tally_tiles(const ws_tiles *tiles, uint32_t *tallies)
{
    size_t area = (size_t)tiles->side * tiles->side, step = WS_MIN(area, 64);
    for (const uint16_t *indices = tiles->indices; indices < tiles->indices + area; indices += step) {
        if (are_alike(indices, step)) {
            tallies[(size_t)indices[0] * LANES] += (uint32_t)step;
            continue;
        }
        for (size_t i = 0; i < step; i += LANES)
            for (size_t lane = 0; lane < LANES; lane++)
                tallies[(size_t)indices[i + lane] * LANES + lane]++;
    }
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
static const uint16_t *build_palette(const ws_tiles *tiles, const uint32_t *tallies, ws_arena *arena,
                                     ws_cell *cell)
{
    uint16_t *places = WS_NEW(arena, uint16_t, tiles->piece_count);
    if (!places)
        return NULL;
    WS_LIST(palette_slot) slots = {0};
    for (uint32_t i = 0; i < tiles->piece_count; i++) {
        const uint32_t *tally = &tallies[(size_t)i * LANES];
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
            words[plane] |= ws__gather_low_bits(eights[i] >> plane) << (8 * i);
    }
}

static void pack_planes(const ws_tiles *tiles, const uint16_t *places, ws_cell *cell)
{
    uint32_t side = cell->side;
    for (uint32_t first = 0; first < cell->plane_count; first += 8) {
        uint32_t count = WS_MIN(cell->plane_count - first, 8);
        for (uint32_t y = 0; y < side; y++) {
            for (uint32_t x = 0; x < side; x += 64) {
                const uint16_t *indices = &tiles->indices[y * side + x];
                if (places[indices[0]] == 0 && are_alike(indices, WS_MIN(side, 64)))
                    continue; /* the planes start as zeros */
                uint64_t words[8];
                pack_word(indices, WS_MIN(side, 64), places, first, count, words);
                for (uint32_t plane = 0; plane < count; plane++)
                    cell->planes[(first + plane) * side + y][x / 64] = words[plane];
            }
        }
    }
}

/*
 * Most maps have few pieces. Their indices are sliced into bit planes as they are, which gives a mask of each
 * piece's tiles; counting and renumbering then take 64 tiles at a time.
 */
static bool has_few_pieces(const ws_tiles *tiles)
{
    return tiles->piece_count <= 1 << FEW_PLANES && tiles->side >= 64;
}

/* Returns FEW_PLANES planes, each with a word for every 64 tiles in turn. */
static const uint64_t *slice_indices(const ws_tiles *tiles, ws_arena *arena)
{
    size_t word_count = (size_t)tiles->side * tiles->side / 64,
           plane_count = ws__bit_width(tiles->piece_count - 1);
    uint64_t *slices = WS_NEW(arena, uint64_t, word_count * FEW_PLANES);
    for (size_t word = 0; slices && word < word_count; word++) {
        uint8_t bytes[64];
        for (size_t x = 0; x < 64; x++)
            bytes[x] = (uint8_t)tiles->indices[word * 64 + x];
        for (size_t plane = 0; plane < plane_count; plane++) {
            uint64_t bits = 0;
            for (size_t i = 0; i < 8; i++)
                bits |= ws__gather_low_bits(ws__eight_bytes(bytes + 8 * i) >> plane) << (8 * i);
            slices[plane * word_count + word] = bits;
        }
    }
    return slices;
}

static inline uint64_t mask_of_piece(const uint64_t *slices, size_t word_count, size_t word, uint32_t piece)
{
    uint64_t mask = UINT64_MAX;
    for (size_t plane = 0; plane < FEW_PLANES; plane++)
        mask &= slices[plane * word_count + word] ^ ((uint64_t)(piece >> plane & 1) - 1);
    return mask;
}

/* By halves, which the compiler does for several words at once. The builtin is a call on plain x86-64. */
static inline uint64_t count_bits(uint64_t bits)
{
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    bits = (bits + (bits >> 4)) & UINT64_C(0x0F0F0F0F0F0F0F0F);
    bits += bits >> 8;
    bits += bits >> 16;
    return (bits + (bits >> 32)) & 0x7F;
}

static void tally_slices(const ws_tiles *tiles, const uint64_t *slices, uint32_t *tallies)
{
    size_t word_count = (size_t)tiles->side * tiles->side / 64;
    for (uint32_t piece = 0; piece < tiles->piece_count; piece++) {
        uint64_t count = 0;
        for (size_t word = 0; word < word_count; word++)
            count += count_bits(mask_of_piece(slices, word_count, word, piece));
        tallies[(size_t)piece * LANES] = (uint32_t)count;
    }
}

static void renumber_slices(const ws_tiles *tiles, const uint64_t *slices, const uint16_t *places,
                            ws_cell *cell)
{
    size_t side = cell->side, row_words = side / 64, word_count = side * row_words;
    uint64_t mask[WS_MAX_CELL_SIDE * WS_ROW_WORDS + WS_ROW_WORDS] = {0};
    ws_row inside = ws__row_below(cell->side);
    for (uint32_t piece = 0; piece < tiles->piece_count; piece++) {
        for (size_t word = 0; places[piece] && word < word_count; word++)
            mask[word] = mask_of_piece(slices, word_count, word, piece);
        for (uint32_t bits = places[piece]; bits; bits &= bits - 1) {
            ws_row *plane = &cell->planes[(size_t)__builtin_ctz(bits) * side];
            for (size_t y = 0; y < side; y++)
                plane[y] |= *(const ws_row *)&mask[y * row_words] & inside;
        }
    }
}

/* An absent tile has no floor, so what was given for it must not make two cells differ. */
static bool pack_floors(const ws_tiles *tiles, ws_arena *arena, ws_cell *cell)
{
    size_t area = (size_t)tiles->side * tiles->side;
    int32_t *tops = WS_RESERVE(arena, int32_t, area);
    if (!tops)
        return false;
    for (size_t i = 0; i < area; i++) {
        tops[i] = tiles->pieces[tiles->indices[i]].module ? tiles->floors[i] : 0;
        if (tops[i])
            cell->tops = tops;
    }
    return true;
}

bool ws__cell_pack_over(const ws_tiles *tiles, ws_arena *arena, ws_cell *cell)
{
    uint32_t *tallies = WS_NEW(arena, uint32_t, (size_t)tiles->piece_count * LANES);
    if (!tallies)
        return false;
    const uint64_t *slices = has_few_pieces(tiles) ? slice_indices(tiles, arena) : NULL;
    if (slices)
        tally_slices(tiles, slices, tallies);
    else
        tally_tiles(tiles, tallies);
    for (uint32_t i = 0; i < cell->under_count; i++)
        tallies[(size_t)cell->under[i].piece * LANES]++;
    const uint16_t *places = build_palette(tiles, tallies, arena, cell);
    if (!places)
        return false;
    for (uint32_t i = 0; i < cell->under_count; i++)
        cell->under[i].piece = places[cell->under[i].piece];
    cell->plane_count = ws__bit_width(cell->piece_count - 1);
    cell->planes = WS_NEW(arena, ws_row, (size_t)cell->plane_count * cell->side);
    if (!cell->planes)
        return false;
    if (slices)
        renumber_slices(tiles, slices, places, cell);
    else
        pack_planes(tiles, places, cell);
    return !tiles->floors || pack_floors(tiles, arena, cell);
}

bool ws__cell_pack(const ws_tiles *tiles, ws_arena *arena, ws_cell *cell)
{
    *cell = (ws_cell){.x = tiles->x, .y = tiles->y, .side = tiles->side};
    return ws__cell_pack_over(tiles, arena, cell);
}
