#include "tests/partition/memory_sink.h"

static const char *const kinds[] = {"terrain", "noise", "maze", "checkerboard"};

START_TEST(the_cell_side_changes_no_tile)
{
    sink.reading.cell_side = 256;
    generate_ok(kinds[_i], 301, 7);
    const char *whole = picture_of(0);
    ck_assert(sink.maps.items[0].tiles == 301 * 301 && sink.progress.done == sink.progress.total);
    ck_assert_str_eq(sink.maps.items[0].id, kinds[_i]);
    ck_assert(sink.source.generated);
    ws_rules rules = rules_of(0);
    for (size_t i = 0; i < sink.names.count; i++)
        ck_assert_ptr_nonnull(ws__rules_module(&rules, sink.names.items[i]));
    sink.reading.cell_side = 16;
    generate_ok(kinds[_i], 301, 7);
    ck_assert(strcmp(whole, picture_of(0)) == 0);
    generate_ok(kinds[_i], 301, 8);
    ck_assert_int_eq(strcmp(whole, picture_of(0)) == 0, strcmp(kinds[_i], "checkerboard") == 0);
}
END_TEST

START_TEST(a_checkerboard_starts_with_floor)
{
    generate_ok("checkerboard", 3, 1);
    ck_assert_str_eq(picture_of(0), "fwf/wfw/fwf");
}
END_TEST

static size_t flood(char *picture, size_t at, size_t stride)
{
    if (picture[at] != 'f')
        return 0;
    picture[at] = '.';
    return 1 + flood(picture, at - 1, stride) + flood(picture, at + 1, stride) +
           flood(picture, at - stride, stride) + flood(picture, at + stride, stride);
}

/* A tree over n rooms has n - 1 passages. */
START_TEST(a_maze_joins_all_its_rooms_without_loops)
{
    enum {
        SIDE = 260,
        ROOMS = 130 * 130
    };
    sink.reading.cell_side = 256;
    generate_ok("maze", SIDE, 3);
    char *picture = ws__arena_format(&sink.arena, "%s%*s", picture_of(0), SIDE, "");
    ck_assert_uint_eq(flood(picture, SIDE + 2, SIDE + 1), 2 * ROOMS - 1);
    ck_assert_ptr_null(strchr(picture, 'f'));
}
END_TEST

START_TEST(terrain_has_every_module_and_is_mostly_walkable)
{
    uint64_t counts[16] = {0}, walkable = 0;
    sink.reading.cell_side = 256;
    generate_ok("terrain", 2048, 1);
    const kept_map *map = &sink.maps.items[0];
    for (size_t cell = 0; cell < map->cells.count; cell++)
        for (size_t i = 0; i < 256 * 256; i++)
            counts[map->cells.items[cell].modules[i]]++;
    ws_rules rules = rules_of(0);
    ck_assert_uint_eq(sink.names.count, rules.modules.count);
    for (size_t i = 0; i < sink.names.count; i++) {
        ck_assert_uint_gt(counts[i + 1], 0);
        walkable += ws__rules_module(&rules, sink.names.items[i])->traits.walkable ? counts[i + 1] : 0;
    }
    ck_assert(walkable * 100 > map->tiles * 50 && walkable * 100 < map->tiles * 70);
}
END_TEST

START_TEST(refuses_bad_options)
{
    ck_assert_int_eq(ws__generate_source(&sink.reading, "moon", 8, 1, &sink.error), WS_BAD_INPUT);
    assert_contains(sink.error.message, "choose terrain, noise, maze or checkerboard");
    ck_assert_int_eq(ws__generate_source(&sink.reading, "maze", 0, 1, NULL), WS_BAD_INPUT);
    ck_assert_int_eq(ws__generate_source(&sink.reading, "maze", (1 << 24) + 1, 1, NULL), WS_BAD_INPUT);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("generate");
    TCase *tests = sink_case(suite, "generate");
    tcase_add_loop_test(tests, the_cell_side_changes_no_tile, 0, WS_COUNT_OF(kinds));
    tcase_add_test(tests, a_checkerboard_starts_with_floor);
    tcase_add_test(tests, a_maze_joins_all_its_rooms_without_loops);
    tcase_add_test(tests, terrain_has_every_module_and_is_mostly_walkable);
    tcase_add_test(tests, refuses_bad_options);
    return suite;
}
