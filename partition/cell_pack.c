/* From spelled-out tiles to a cell: a palette in a canonical order, and bit planes of indices into it. */
#include "partition/cell.h"

#include "partition/base/list.h"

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

static void tally_tiles(const ws_tiles *tiles, uint32_t *tallies)
{
    const uint16_t *indices = tiles->indices;
    for (size_t i = 0; i < (size_t)tiles->side * tiles->side; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            tallies[(size_t)indices[i + lane] * LANES + lane]++;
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
                uint64_t words[8];
                pack_word(&tiles->indices[y * side + x], WS_MIN(side, 64), places, first, count, words);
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

/* The masks of each piece among 64 tiles. */
static void mask_word(const uint16_t *indices, uint32_t plane_count, uint64_t masks[1 << FEW_PLANES])
{
    uint8_t bytes[64];
    for (size_t x = 0; x < 64; x++)
        bytes[x] = (uint8_t)indices[x];
    masks[0] = UINT64_MAX;
    for (uint32_t plane = 0; plane < plane_count; plane++) {
        uint64_t word = 0;
        for (size_t i = 0; i < 8; i++)
            word |= ws__gather_low_bits(ws__eight_bytes(bytes + 8 * i) >> plane) << (8 * i);
        for (uint32_t piece = 0; piece < 1U << plane; piece++) {
            masks[piece | 1U << plane] = masks[piece] & word;
            masks[piece] &= ~word;
        }
    }
}

/* Returns, for each word of tiles in turn, 1 << FEW_PLANES masks. */
static const uint64_t *mask_and_tally(const ws_tiles *tiles, ws_arena *arena, uint32_t *tallies)
{
    size_t word_count = (size_t)tiles->side * tiles->side / 64;
    uint64_t *masks = WS_RESERVE(arena, uint64_t, word_count << FEW_PLANES);
    for (size_t word = 0; masks && word < word_count; word++) {
        uint64_t *own = &masks[word << FEW_PLANES];
        mask_word(&tiles->indices[word * 64], ws__bit_width(tiles->piece_count - 1), own);
        for (size_t piece = 0; piece < tiles->piece_count; piece++)
            if (own[piece])
                tallies[piece * LANES] += (uint32_t)__builtin_popcountll(own[piece]);
    }
    return masks;
}

static void join_masks(const ws_tiles *tiles, const uint64_t *masks, const uint16_t *places, ws_cell *cell)
{
    uint32_t side = cell->side, row_words = side / 64;
    for (uint32_t piece = 0; piece < tiles->piece_count; piece++) {
        for (uint32_t bits = places[piece]; bits; bits &= bits - 1) {
            ws_row *plane = &cell->planes[(uint32_t)__builtin_ctz(bits) * side];
            for (uint32_t y = 0; y < side; y++)
                for (uint32_t word = 0; word < row_words; word++)
                    plane[y][word] |= masks[(y * row_words + word) << FEW_PLANES | piece];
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
    const uint64_t *masks = has_few_pieces(tiles) ? mask_and_tally(tiles, arena, tallies) : NULL;
    if (!masks)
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
    if (masks)
        join_masks(tiles, masks, places, cell);
    else
        pack_planes(tiles, places, cell);
    return !tiles->floors || pack_floors(tiles, arena, cell);
}

bool ws__cell_pack(const ws_tiles *tiles, ws_arena *arena, ws_cell *cell)
{
    *cell = (ws_cell){.x = tiles->x, .y = tiles->y, .side = tiles->side};
    return ws__cell_pack_over(tiles, arena, cell);
}
