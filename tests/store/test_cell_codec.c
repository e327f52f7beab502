#include "store/cell_codec.h"
#include "tests/support/support.h"

static int32_t *random_heights(test_random *random, uint32_t side, ws_arena *arena)
{
    if (random_chance(random, 50))
        return NULL;
    int32_t *heights = WS_NEW(arena, int32_t, (size_t)side * side);
    bool extreme = random_chance(random, 30);
    for (uint32_t i = 0; i < side * side; i++)
        heights[i] = extreme ? random_between(random, INT32_MIN, INT32_MAX) : random_between(random, -3, 3);
    return heights;
}

static ws_piece random_piece(test_random *random)
{
    ws_piece piece = {.module = (ws_name)random_between(random, 0, 100000),
                      .overrides = (uint8_t)random_between(random, 0, 15)};
    if (piece.overrides & WS_OVERRIDE_WALKABLE)
        piece.traits.walkable = random_chance(random, 50);
    if (piece.overrides & WS_OVERRIDE_BLOCK_HEIGHT)
        piece.traits.block_height = random_between(random, 0, INT32_MAX);
    if (piece.overrides & WS_OVERRIDE_KEY)
        piece.traits.key = (ws_name)random_between(random, 0, 500);
    if (piece.overrides & WS_OVERRIDE_SIDES) {
        piece.traits.fenced = true;
        piece.traits.enter_from = (uint8_t)random_between(random, 0, WS_ALL_SIDES);
        piece.traits.exit_to = (uint8_t)random_between(random, 0, WS_ALL_SIDES);
    }
    return piece;
}

static ws_layer random_layer(test_random *random, ws_cell *cell, ws_arena *arena)
{
    uint32_t side = cell->side;
    ws_layer layer = {.planes = WS_NEW(arena, ws_row, (size_t)cell->plane_count * side)};
    for (uint32_t tile = 0; tile < side * side; tile++) {
        uint32_t index = (uint32_t)random_between(random, 0, (int32_t)cell->piece_count - 1);
        cell->uses[index]++;
        for (uint32_t plane = 0; plane < cell->plane_count; plane++)
            if (index >> plane & 1)
                ws__row_set(&layer.planes[plane * side + tile / side], tile % side);
    }
    layer.tops = random_heights(random, side, arena);
    layer.bottoms = random_heights(random, side, arena);
    return layer;
}

static ws_cell random_cell(test_random *random, uint32_t side, ws_arena *arena)
{
    ws_cell cell = {.side = side,
                    .piece_count = (uint32_t)random_between(random, 1, random_chance(random, 80) ? 6 : 600)};
    cell.layer_count = (uint32_t)random_between(random, 1, 3);
    cell.plane_count = ws__bit_width(cell.piece_count - 1);
    cell.pieces = WS_NEW(arena, ws_piece, cell.piece_count);
    cell.uses = WS_NEW(arena, uint32_t, cell.piece_count);
    cell.layers = WS_NEW(arena, ws_layer, cell.layer_count);
    for (uint32_t i = 0; i < cell.piece_count; i++)
        cell.pieces[i] = random_piece(random);
    for (uint32_t i = 0; i < cell.layer_count; i++)
        cell.layers[i] = random_layer(random, &cell, arena);
    return cell;
}

static ws_blob encode(ws_cell_codec *codec, const ws_cell *cell, ws_arena *arena)
{
    uint64_t hash;
    ws_blob blob;
    ck_assert(ws__cell_flatten(codec, cell, &hash) && ws__cell_compress(codec, &blob));
    return (ws_blob){ws__arena_copy(arena, blob.bytes, blob.size), blob.size};
}

static bool same_bytes(const void *a, const void *b, size_t size)
{
    return size == 0 || (a && b ? memcmp(a, b, size) == 0 : a == b);
}

START_TEST(storeys_heights_and_overrides_come_back)
{
    test_random random = {(uint64_t)_i};
    ws_arena arena = {0};
    ws_cell_codec codec = {0};
    ws_cell cell = random_cell(&random, 4U << (_i % 7), &arena), back = {.side = cell.side};
    ck_assert(ws__cell_decode(&codec, encode(&codec, &cell, &arena), &arena, &back));
    ck_assert_uint_eq(back.piece_count, cell.piece_count);
    ck_assert_uint_eq(back.layer_count, cell.layer_count);
    for (uint32_t i = 0; i < cell.piece_count; i++)
        ck_assert(ws__piece_compare(&back.pieces[i], &cell.pieces[i]) == 0 && back.uses[i] == cell.uses[i]);
    size_t heights_size = sizeof(int32_t) * cell.side * cell.side;
    for (uint32_t i = 0; i < cell.layer_count; i++) {
        ck_assert(same_bytes(back.layers[i].planes, cell.layers[i].planes,
                             sizeof(ws_row) * cell.side * cell.plane_count));
        ck_assert(same_bytes(back.layers[i].tops, cell.layers[i].tops, heights_size));
        ck_assert(same_bytes(back.layers[i].bottoms, cell.layers[i].bottoms, heights_size));
    }
    ws__cell_codec_free(&codec);
    ws__arena_free(&arena);
}
END_TEST

static bool decodes(ws_cell_codec *codec, ws_blob blob, uint32_t side)
{
    ws_arena arena = {0};
    ws_cell cell = {.side = side};
    bool decoded = ws__cell_decode(codec, blob, &arena, &cell);
    ws__arena_free(&arena);
    return decoded;
}

START_TEST(every_cut_and_every_flipped_bit_is_refused)
{
    test_random random = {(uint64_t)_i};
    ws_arena arena = {0};
    ws_cell_codec codec = {0};
    ws_cell cell = random_cell(&random, 8, &arena);
    ws_blob blob = encode(&codec, &cell, &arena);
    uint8_t *bytes = ws__arena_copy(&arena, blob.bytes, blob.size);
    size_t accepted = 0;
    for (size_t size = 0; size < blob.size; size++)
        accepted += decodes(&codec, (ws_blob){bytes, size}, cell.side);
    for (size_t bit = 0; bit < blob.size * 8; bit++) {
        bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
        accepted += decodes(&codec, (ws_blob){bytes, blob.size}, cell.side);
        bytes[bit / 8] = blob.bytes[bit / 8];
    }
    ck_assert_uint_eq(accepted, 0);
    ck_assert(decodes(&codec, blob, cell.side));
    ck_assert(!decodes(&codec, blob, cell.side * 2));
    ws__cell_codec_free(&codec);
    ws__arena_free(&arena);
}
END_TEST

START_TEST(an_index_past_the_palette_is_refused)
{
    ws_piece pieces[3] = {{.module = 1}, {.module = 2}, {.module = 3}};
    uint32_t uses[3] = {14, 1, 1};
    ws_row planes[8] = {[0] = {1}, [4] = {2}};
    ws_cell cell = {.side = 4,
                    .piece_count = 3,
                    .pieces = pieces,
                    .uses = uses,
                    .plane_count = 2,
                    .layer_count = 1,
                    .layers = &(ws_layer){.planes = planes}};
    ws_arena arena = {0};
    ws_cell_codec codec = {0};
    ck_assert(decodes(&codec, encode(&codec, &cell, &arena), 4));
    ws__row_set(&planes[4], 0);
    ck_assert(!decodes(&codec, encode(&codec, &cell, &arena), 4));
    ws__cell_codec_free(&codec);
    ws__arena_free(&arena);
}
END_TEST

/* The bytes that docs/world-file.md spells out: a change here is a change of format. */
START_TEST(the_layout_is_the_documented_one)
{
    ws_piece pieces[2] = {{.module = 7},
                          {.module = 300, .overrides = WS_OVERRIDE_BLOCK_HEIGHT, .traits.block_height = 5}};
    uint32_t uses[2] = {13, 3};
    ws_row planes[4] = {{1}, {0}, {0}, {12}};
    int32_t tops[16] = {2, 3, 4, 5, 1, 2, 3, 4, 0, 1, 2, 3, -1, 0, 1, 9};
    ws_cell cell = {.side = 4,
                    .piece_count = 2,
                    .pieces = pieces,
                    .uses = uses,
                    .plane_count = 1,
                    .layer_count = 1,
                    .layers = &(ws_layer){.planes = planes, .tops = tops}};
    const uint8_t head[] = {1, 4, 2, 7, 0, 13, 0xAC, 0x02, 2, 5, 3, 1, 1, 20};
    const uint8_t body[] = {1, 0, 0, 12, 4, 2, 2, 2, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 14};
    ws_cell_codec codec = {0};
    uint64_t hash;
    ck_assert(ws__cell_flatten(&codec, &cell, &hash));
    ck_assert_uint_eq(codec.head.size, sizeof head);
    ck_assert_mem_eq(codec.head.bytes, head, sizeof head);
    ck_assert_uint_eq(codec.body.size, sizeof body);
    ck_assert_mem_eq(codec.body.bytes, body, sizeof body);
    ws__cell_codec_free(&codec);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cell codec");
    TCase *tests = test_case(suite, "blobs");
    tcase_add_loop_test(tests, storeys_heights_and_overrides_come_back, 0, 42);
    tcase_add_loop_test(tests, every_cut_and_every_flipped_bit_is_refused, 0, 6);
    tcase_add_test(tests, an_index_past_the_palette_is_refused);
    tcase_add_test(tests, the_layout_is_the_documented_one);
    return suite;
}
