#include "partition/base/list.h"
#include "partition/cell.h"
#include "tests/support/support.h"

static const uint32_t sides[] = {4, 8, 32, 64, 128, 256};
static const uint32_t piece_counts[] = {1, 2, 3, 9, 16, 17, 300, 5000};

/* Modules repeat, and module 0 is among them, so that equal and absent pieces are both met. */
static ws_tiles random_tiles(test_random *random, uint32_t side, uint32_t piece_count, ws_arena *arena)
{
    ws_piece *pieces = WS_NEW(arena, ws_piece, piece_count);
    uint16_t *indices = WS_NEW(arena, uint16_t, side * side);
    int32_t *floors = WS_NEW(arena, int32_t, side * side);
    for (uint32_t i = 0; i < piece_count; i++)
        pieces[i].module = (ws_name)random_between(random, 0, (int32_t)piece_count);
    for (uint32_t i = 0; i < side * side; i++) {
        bool runs_on = i > 0 && random_chance(random, 60);
        indices[i] = runs_on ? indices[i - 1] : (uint16_t)random_between(random, 0, (int32_t)piece_count - 1);
        floors[i] = random_between(random, -3, 3);
    }
    return (ws_tiles){-2, 5, side, pieces, piece_count, indices, random_chance(random, 50) ? floors : NULL};
}

static uint32_t count_wrong_tiles(const ws_tiles *tiles, const ws_cell *cell, uint32_t *uses,
                                  uint16_t *indices)
{
    uint32_t wrong = 0, side = tiles->side;
    ws__cell_indices(cell, indices);
    for (uint32_t i = 0; i < side * side; i++) {
        uint32_t index = ws__cell_index(cell, i % side, i / side);
        ws_name module = tiles->pieces[tiles->indices[i]].module;
        wrong += index != indices[i] || cell->pieces[index].module != module ||
                 ws__cell_floor(cell, i % side, i / side) != (module && tiles->floors ? tiles->floors[i] : 0);
        uses[index]++;
    }
    return wrong;
}

START_TEST(unpacks_to_what_was_packed)
{
    ws_arena arena = {0};
    test_random random = {(uint64_t)_i};
    uint32_t side = sides[(size_t)_i % WS_COUNT_OF(sides)];
    ws_tiles tiles = random_tiles(&random, side, piece_counts[(size_t)_i / WS_COUNT_OF(sides)], &arena);
    ws_cell cell;
    ck_assert(ws__cell_pack(&tiles, &arena, &cell));
    uint32_t *uses = WS_NEW(&arena, uint32_t, cell.piece_count);
    ck_assert_uint_eq(count_wrong_tiles(&tiles, &cell, uses, WS_NEW(&arena, uint16_t, side * side)), 0);
    ck_assert_mem_eq(uses, cell.uses, sizeof *uses * cell.piece_count);
    ck_assert_uint_gt(uses[cell.piece_count - 1], 0);
    for (uint32_t i = 1; i < cell.piece_count; i++)
        ck_assert(uses[i - 1] > uses[i] ||
                  (uses[i - 1] == uses[i] && cell.pieces[i - 1].module < cell.pieces[i].module));
    ws__arena_free(&arena);
}
END_TEST

/* Spreading the pieces out also takes the cell from the path for few pieces to the general one. */
START_TEST(numbering_of_the_pieces_does_not_matter)
{
    ws_arena arena = {0};
    test_random random = {(uint64_t)_i};
    ws_tiles tiles = random_tiles(&random, sides[_i], 11, &arena), spread = tiles;
    ws_piece pieces[64] = {0};
    uint16_t *indices = WS_NEW(&arena, uint16_t, tiles.side * tiles.side);
    for (uint32_t i = 0; i < tiles.side * tiles.side; i++) {
        indices[i] = (uint16_t)(63U - 5U * tiles.indices[i] - i % 2);
        pieces[indices[i]] = tiles.pieces[tiles.indices[i]];
    }
    spread.pieces = pieces;
    spread.piece_count = WS_COUNT_OF(pieces);
    spread.indices = indices;
    ws_cell a, b;
    ck_assert(ws__cell_pack(&tiles, &arena, &a) && ws__cell_pack(&spread, &arena, &b));
    ck_assert_uint_eq(a.piece_count, b.piece_count);
    for (uint32_t i = 0; i < a.piece_count; i++)
        ck_assert_int_eq(ws__piece_compare(&a.pieces[i], &b.pieces[i]), 0);
    ck_assert_mem_eq(a.planes, b.planes, sizeof(ws_row) * a.plane_count * a.side);
    ws__arena_free(&arena);
}
END_TEST

START_TEST(bounds_leave_out_absent_tiles)
{
    ws_arena arena = {0};
    const ws_piece pieces[] = {{0}, {.module = 7}};
    const uint16_t indices[] = {0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0};
    ws_cell cell;
    ck_assert(ws__cell_pack(&(ws_tiles){-1, 2, 4, pieces, 2, indices, NULL}, &arena, &cell));
    ws_box bounds = ws__cell_bounds(&cell), expected = {-3, 9, -2, 10};
    ck_assert_mem_eq(&bounds, &expected, sizeof bounds);
    ck_assert_uint_eq(ws__cell_surfaces(&cell), 2);
    ws__arena_free(&arena);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("cell");
    TCase *tests = test_case(suite, "packing");
    tcase_add_loop_test(tests, unpacks_to_what_was_packed, 0, WS_COUNT_OF(sides) * WS_COUNT_OF(piece_counts));
    tcase_add_loop_test(tests, numbering_of_the_pieces_does_not_matter, 0, WS_COUNT_OF(sides));
    tcase_add_test(tests, bounds_leave_out_absent_tiles);
    return suite;
}
