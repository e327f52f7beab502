/* The paths of the kernels that small random worlds seldom take: huge palettes, whole words of runs, and
 * depths near 2^32. */
#include "metrics/kernels.h"
#include "partition/base/list.h"
#include "partition/grid.h"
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

/* Takes the region of tile `first` out of `left`, and counts its tiles that the labels put in another patch.
 */
static ws_patch flood(ws_row *left, uint32_t side, bool diagonal, uint32_t first, const ws_labels *labels,
                      uint32_t *strays)
{
    static uint32_t stack[WS_ROW_BITS * WS_ROW_BITS];
    ws_patch patch = {.x0 = UINT16_MAX, .y0 = (uint8_t)(first / side), .anchor_x = (uint8_t)(first % side)};
    size_t count = 1;
    stack[0] = first;
    left[patch.y0][patch.anchor_x / 64] &= ~(UINT64_C(1) << patch.anchor_x % 64);
    while (count > 0) {
        uint32_t tile = stack[--count], x = tile % side, y = tile / side;
        ws__patch_grow(&patch, 1, x, x, y);
        *strays += ws__patch_at(labels, x, y) != ws__patch_at(labels, patch.anchor_x, patch.y0);
        for (uint32_t direction = 0; direction < WS_DIRECTIONS; direction += diagonal ? 1 : 2) {
            uint32_t next_x = x + (uint32_t)ws__direction_dx(direction),
                     next_y = y + (uint32_t)ws__direction_dy(direction);
            if (next_x < side && next_y < side && ws__row_bit(&left[next_y], next_x)) {
                left[next_y][next_x / 64] &= ~(UINT64_C(1) << next_x % 64);
                stack[count++] = next_y * side + next_x;
            }
        }
    }
    return patch;
}

START_TEST(labels_of_level_ground_agree_with_a_flood)
{
    static const int percents[] = {5, 40, 62, 88, 99, 100};
    static const uint32_t sides[] = {4, 64, 256};
    test_random random = {(uint64_t)_i};
    const ws_kernels *kernels = ws__kernels(_i % 2);
    bool diagonal = _i / 2 % 2;
    uint32_t side = sides[_i / 4 % 3], area = side * side;
    ws_arena arena = {0};
    ws_row *walkable = WS_NEW(&arena, ws_row, side);
    for (uint32_t i = 0; i < area; i++)
        if (random_chance(&random, percents[_i / 12]))
            ws__row_set(&walkable[i / side], i % side);
    ws_joins joins = {.side = side, .walkable = walkable};
    ws_labels labels = {.run_starts = WS_NEW(&arena, ws_row, side),
                        .first_runs = WS_NEW(&arena, uint32_t, side * WS_ROW_WORDS + 1),
                        .run_labels = WS_NEW(&arena, uint16_t, area + 1 + WS_LABEL_SLACK),
                        .patch_of = WS_NEW(&arena, uint16_t, area + 1),
                        .patches = WS_NEW(&arena, ws_patch, area + 1)};
    kernels->join_level(&joins, diagonal, WS_NEW(&arena, ws_row, (size_t)2 * side));
    kernels->label(&joins, &labels);
    uint32_t regions = 0, wrong = 0;
    for (uint32_t i = 0; i < area; i++) {
        if (!ws__row_bit(&walkable[i / side], i % side))
            continue;
        ws_patch flooded = flood(walkable, side, diagonal, i, &labels, &wrong);
        wrong +=
            memcmp(&flooded, &labels.patches[ws__patch_at(&labels, i % side, i / side)], sizeof flooded) != 0;
        regions++;
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert_uint_eq(labels.patch_count, regions);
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
    tcase_add_loop_test(tests, labels_of_level_ground_agree_with_a_flood, 0, 72);
    tcase_add_loop_test(tests, depths_to_the_end_do_not_overflow, 0, 32);
    return suite;
}
