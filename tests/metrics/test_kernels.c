/* The paths of the kernels that small random worlds seldom take: huge palettes, and depths near 2^32. */
#include "metrics/kernels.h"
#include "partition/base/list.h"
#include "tests/support/support.h"

START_TEST(select_agrees_with_each_tile_at_any_palette_size)
{
    static const uint32_t piece_counts[] = {1, 2, 9, 380, 400, 5000};
    enum {
        SIDE = 128
    };
    test_random random = {(uint64_t)_i};
    ws_arena arena = {0};
    ws_tiles tiles = {.side = SIDE, .piece_count = piece_counts[_i / 2]};
    ws_piece *pieces = WS_NEW(&arena, ws_piece, tiles.piece_count);
    uint16_t *indices = WS_NEW(&arena, uint16_t, (size_t)SIDE * SIDE);
    bool *chosen = WS_NEW(&arena, bool, tiles.piece_count);
    for (uint32_t i = 0; i < tiles.piece_count; i++) {
        pieces[i].module = i + 1;
        chosen[i] = random_chance(&random, 50);
    }
    for (uint32_t i = 0; i < SIDE * SIDE; i++)
        indices[i] = (uint16_t)random_between(&random, 0, (int32_t)tiles.piece_count - 1);
    tiles.pieces = pieces;
    tiles.indices = indices;
    ws_cell cell;
    ck_assert(ws__cell_pack(&tiles, &arena, &cell));
    ws_row rows[SIDE];
    ws__kernels(_i % 2)->select(&cell, chosen, 0, SIDE, rows);
    uint32_t wrong = 0;
    for (uint32_t y = 0; y < SIDE; y++)
        for (uint32_t x = 0; x < WS_ROW_BITS; x++)
            wrong += ws__row_bit(&rows[y], x) != (x < SIDE && chosen[ws__cell_index(&cell, x, y)]);
    ck_assert_uint_eq(wrong, 0);
    ws__arena_free(&arena);
}
END_TEST

static uint64_t count_ahead(const ws_row *blockers, uint32_t side, uint32_t x, uint32_t y, int32_t dx,
                            int32_t dy)
{
    uint64_t count = 0;
    for (x += (uint32_t)dx, y += (uint32_t)dy; x < side && y < side; x += (uint32_t)dx, y += (uint32_t)dy)
        count += ws__row_bit(&blockers[y], x);
    return count;
}

START_TEST(depths_to_the_end_do_not_overflow)
{
    static const int32_t steps[][2] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    test_random random = {(uint64_t)_i};
    int32_t dx = steps[_i % 8][0], dy = steps[_i % 8][1];
    uint32_t side = _i < 16 ? 256 : 8, beyond[2 * WS_ROW_BITS];
    static ws_row blockers[WS_ROW_BITS], planes[WS_MAX_DEPTH_PLANES * WS_ROW_BITS];
    for (uint32_t i = 0; i < side * side; i++)
        if (random_chance(&random, 70))
            ws__row_set(&blockers[i / side], i % side);
    for (uint32_t line = 0; line < 2 * side; line++)
        beyond[line] = random_chance(&random, 20) ? UINT32_MAX : (uint32_t)random_bits(&random) >> line % 32;
    ws_depths depths = {.side = side, .planes = planes};
    ws__kernels(_i / 8 % 2)->count_to_the_end(blockers, beyond, dx, dy, &depths);
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < side * side; i++) {
        uint32_t x = i % side, y = i / side;
        uint64_t depth = 0;
        for (uint32_t plane = 0; plane < depths.plane_count; plane++)
            depth |= (uint64_t)ws__row_bit(&planes[plane * side + y], x) << plane;
        wrong += depth != beyond[ws__line_of_row(y, side, dx, dy) + (dy ? x : 0)] +
                              count_ahead(blockers, side, x, y, dx, dy);
    }
    ck_assert_uint_eq(wrong, 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("kernels");
    TCase *tests = test_case(suite, "extremes");
    tcase_add_loop_test(tests, select_agrees_with_each_tile_at_any_palette_size, 0, 12);
    tcase_add_loop_test(tests, depths_to_the_end_do_not_overflow, 0, 32);
    return suite;
}
