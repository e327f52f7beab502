/* What a stream loads, in what order, what it keeps, and what it takes. */
#include "tests/live/slow_disk.h"
#include "tests/live/watcher.h"

#include <math.h>

enum {
    SIDE = 16,
    CELLS = 40 /* across the map */
};

static ws_world *world;
static watcher seen;

static void make_world(void)
{
    install_slow_disk();
    world = create_world(NULL);
    ws_generate_options options = WS_GENERATE_OPTIONS_INIT;
    options.kind = "maze";
    options.side = SIDE * CELLS;
    options.cell_side = SIDE;
    ws_error error;
    assert_ok(ws_generate(world, &options, NULL, &error));
}

static void close_world(void)
{
    stop_watching(&seen);
    ws_world_close(world);
}

static const ws_stream_figures *figures(void)
{
    return ws_stream_statistics(seen.stream);
}

static void update(void)
{
    ws_error error;
    assert_ok(ws_stream_update(seen.stream, 0, &error));
}

/* Tile by tile, as the manual words it. */
static bool has_tile_within(int32_t cell_x, int32_t cell_y, const ws_stream_source *source, double distance)
{
    for (int32_t tile = 0; tile < SIDE * SIDE; tile++) {
        int32_t x = cell_x * SIDE + tile % SIDE, y = cell_y * SIDE + tile / SIDE;
        if (hypot(x - source->position[0], y - source->position[1]) <= distance)
            return true;
    }
    return false;
}

static void assert_resident_as_wanted(const ws_stream_source *sources, size_t count)
{
    for (int32_t cell = 0; cell < CELLS * CELLS; cell++) {
        int32_t x = cell % CELLS, y = cell / CELLS;
        bool wanted = false, may_stay = false;
        for (const ws_stream_source *source = sources; source < sources + count; source++) {
            if (hypot(x * SIDE - source->position[0], y * SIDE - source->position[1]) >
                source->range + source->margin + 2 * SIDE)
                continue;
            wanted |= has_tile_within(x, y, source, source->range);
            may_stay |= has_tile_within(x, y, source, source->range + source->margin);
        }
        if (wanted
                ? ws_stream_cell(seen.stream, NULL, x, y) != WS_RESIDENCE_DECODED || !is_resident(&seen, x, y)
                : !may_stay && is_resident(&seen, x, y))
            ck_abort_msg("cell (%d, %d) should %sbe resident", x, y, wanted ? "" : "not ");
    }
}

/* The smallest cache, in whole K, that the stream takes for these sources. */
static uint64_t cache_for(const ws_stream_source *sources, size_t count)
{
    ws_stream_options options = WS_STREAM_OPTIONS_INIT;
    for (options.cache_bytes = 1;;) {
        watch(&seen, world, options);
        ws_error error = {0};
        size_t placed = 0;
        while (placed < count && ws_stream_set_source(seen.stream, placed, &sources[placed], &error) == WS_OK)
            placed++;
        stop_watching(&seen);
        if (placed == count)
            return options.cache_bytes;
        ck_assert_int_eq(error.status, WS_BAD_INPUT);
        assert_contains(error.message, "needs a cache of ");
        uint64_t asked = strtoull(strstr(error.message, "cache of ") + strlen("cache of "), NULL, 10) << 10;
        ck_assert_uint_gt(asked, options.cache_bytes);
        options.cache_bytes = asked;
    }
}

static void wander(test_random *random, ws_stream_source *source)
{
    bool jumps = random_chance(random, 10);
    for (int axis = 0; axis < 2; axis++) {
        source->velocity[axis] = random_between(random, -SIDE, SIDE);
        source->position[axis] = jumps ? random_between(random, -50, SIDE * CELLS + 50)
                                       : source->position[axis] + source->velocity[axis];
    }
    source->teleported = true; /* cells passed on the way are another test's */
}

START_TEST(what_is_resident_is_what_is_wanted_within_the_smallest_cache)
{
    test_random random = {(uint64_t)_i};
    ws_stream_source sources[2] = {{0}};
    size_t count = (size_t)random_between(&random, 1, 2);
    for (size_t i = 0; i < count; i++) {
        uint32_t range = (uint32_t)random_between(&random, 0, 60);
        sources[i] = source_at(NULL, 300, 300, range, (uint32_t)random_between(&random, 0, 40));
    }
    ws_stream_options options = WS_STREAM_OPTIONS_INIT;
    options.cache_bytes = cache_for(sources, count);
    watch(&seen, world, options);
    for (int step = 0; step < 60; step++) {
        for (size_t i = 0; i < count; i++) {
            wander(&random, &sources[i]);
            place(&seen, i, sources[i]);
        }
        update();
        if (random_chance(&random, 50))
            continue;
        wait_until(&seen, WS_UNTIL_LOADED);
        assert_resident_as_wanted(sources, count);
    }
    ck_assert_uint_le(figures()->peak_cache_bytes, options.cache_bytes);
    ck_assert_uint_eq(figures()->loads - figures()->unloads, seen.resident.count);
}
END_TEST

START_TEST(stepping_back_and_forth_over_a_border_loads_each_cell_once)
{
    watch(&seen, world, WS_STREAM_OPTIONS_INIT);
    for (int step = 0; step < 2000; step++) {
        place(&seen, 0, source_at(NULL, 20 * SIDE - step % 2, 300, 2 * SIDE, 4));
        wait_until(&seen, WS_UNTIL_LOADED);
    }
    ck_assert_uint_eq(figures()->unloads, 0);
    ck_assert_uint_le(figures()->loads, 36);
}
END_TEST

START_TEST(without_a_margin_the_cache_serves_the_reloads)
{
    watch(&seen, world, WS_STREAM_OPTIONS_INIT);
    for (int step = 0; step < 10; step++)
        go_to(&seen, source_at(NULL, 20 * SIDE - step % 2, 300, 0, 0));
    ck_assert_uint_eq(figures()->loads, 10);
    ck_assert_uint_eq(figures()->reloads, 8);
    ck_assert_uint_eq(figures()->cache_hits, 8);
    ck_assert_uint_eq(figures()->cells_analyzed, 2);
    ck_assert_int_eq(ws_stream_cell(seen.stream, NULL, 20, 18), WS_RESIDENCE_CACHED);
}
END_TEST

START_TEST(slow_reads_do_not_block_turns_and_loads_left_behind_are_cancelled)
{
    watch(&seen, world, WS_STREAM_OPTIONS_INIT);
    hold_reads();
    ws_stream_source source = source_at(NULL, 100, 100, 40, 8);
    for (int step = 0; step < 4; step++) {
        place(&seen, 0, source);
        update();
        source.position[0] += 100;
    }
    ck_assert_uint_eq(figures()->loads, 0);
    place(&seen, 0, source);
    update();
    release_reads();
    wait_until(&seen, WS_UNTIL_ANALYZED);
    assert_resident_as_wanted(&source, 1);
    ck_assert_uint_eq(figures()->unloads, 0);
    ck_assert_uint_gt(figures()->cancelled, 0);
    ck_assert_uint_ge(figures()->late_cells, figures()->loads);
}
END_TEST

START_TEST(a_load_that_is_cancelled_and_wanted_again_arrives)
{
    watch(&seen, world, WS_STREAM_OPTIONS_INIT);
    hold_reads();
    ws_stream_source home = source_at(NULL, 100, 100, 20, 0);
    for (int step = 0; step < 3; step++) {
        place(&seen, 0, step == 1 ? source_at(NULL, 400, 400, 20, 0) : home);
        update();
    }
    release_reads();
    wait_until(&seen, WS_UNTIL_LOADED);
    assert_resident_as_wanted(&home, 1);
}
END_TEST

START_TEST(a_higher_priority_comes_first_and_then_the_nearest)
{
    watch(&seen, world, WS_STREAM_OPTIONS_INIT);
    ws_stream_source urgent = source_at(NULL, 500, 500, 30, 0);
    urgent.priority = 1;
    place(&seen, 1, source_at(NULL, 100, 100, 30, 0));
    place(&seen, 2, urgent);
    wait_until(&seen, WS_UNTIL_LOADED);
    size_t half = seen.loads.count / 2;
    ck_assert(seen.loads.items[0].x == 31 && seen.loads.items[0].y == 31);
    ck_assert_int_gt(seen.loads.items[half - 1].x, 20);
    ck_assert(seen.loads.items[half].x == 6 && seen.loads.items[half].y == 6);
}
END_TEST

START_TEST(cells_ahead_are_loaded_early_and_so_are_not_late)
{
    watch(&seen, world, WS_STREAM_OPTIONS_INIT);
    ws_stream_source source = source_at(NULL, 104, 104, SIDE, 2 * SIDE);
    source.velocity[0] = 5;
    go_to(&seen, source);
    ck_assert(is_resident(&seen, 9, 6) && !is_resident(&seen, 10, 6));
    ck_assert(is_resident(&seen, 5, 6) && !is_resident(&seen, 4, 6) && !is_resident(&seen, 6, 8));
    source.position[0] += SIDE;
    place(&seen, 0, source);
    update();
    wait_until(&seen, WS_UNTIL_LOADED);
    ck_assert_uint_eq(figures()->late_cells, 0);
}
END_TEST

START_TEST(a_cone_wants_what_lies_ahead_and_keeps_its_facing_at_rest)
{
    watch(&seen, world, WS_STREAM_OPTIONS_INIT);
    ws_stream_source source = source_at(NULL, 328, 328, 0, 0);
    source.cone_range = 10 * SIDE;
    source.cone_degrees = 30;
    for (int moving = 1; moving >= 0; moving--) {
        source.velocity[1] = -moving;
        go_to(&seen, source);
        ck_assert(is_resident(&seen, 20, 10) && is_resident(&seen, 22, 11) && !is_resident(&seen, 20, 9));
        ck_assert(!is_resident(&seen, 25, 12) && !is_resident(&seen, 20, 22));
    }
}
END_TEST

START_TEST(a_step_wants_the_cell_whose_corner_it_cuts_but_a_teleport_does_not)
{
    watch(&seen, world, WS_STREAM_OPTIONS_INIT);
    go_to(&seen, source_at(NULL, 14, 20, 0, 0));
    ws_stream_source source = source_at(NULL, 20, 14, 0, 0);
    source.teleported = _i;
    go_to(&seen, source);
    ck_assert_int_eq(is_resident(&seen, 1, 1), !source.teleported);
}
END_TEST

START_TEST(a_block_is_loaded_whole_and_tiles_are_read_from_memory)
{
    ws_stream_options options = WS_STREAM_OPTIONS_INIT;
    options.block_side = 4;
    watch(&seen, world, options);
    go_to(&seen, source_at(NULL, 70, 70, 0, 0));
    ck_assert_uint_eq(seen.resident.count, 16);
    ws_tile floor = WS_TILE_INIT, wall = WS_TILE_INIT;
    ck_assert(ws_stream_tile(seen.stream, NULL, 127, 127, &floor) &&
              ws_stream_tile(seen.stream, "maze", 126, 126, &wall));
    ck_assert(floor.walkable && !wall.walkable);
    ck_assert_str_eq(wall.module, "wall");
    ck_assert(!ws_stream_tile(seen.stream, NULL, 128, 127, &wall));
    ws_stream_remove_source(seen.stream, 0);
    wait_until(&seen, WS_UNTIL_LOADED);
    ck_assert_uint_eq(seen.resident.count, 0);
}
END_TEST

START_TEST(a_source_may_be_anywhere_but_must_be_a_number)
{
    watch(&seen, world, WS_STREAM_OPTIONS_INIT);
    go_to(&seen, source_at(NULL, -1e30, 5e9, 100, 100));
    ck_assert_uint_eq(figures()->loads, 0);
    ws_stream_source source = source_at(NULL, NAN, 0, 1, 1);
    ck_assert_int_eq(ws_stream_set_source(seen.stream, 0, &source, NULL), WS_BAD_INPUT);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("stream policy");
    TCase *tests = test_case(suite, "policy");
    tcase_add_checked_fixture(tests, make_world, close_world);
    tcase_add_loop_test(tests, what_is_resident_is_what_is_wanted_within_the_smallest_cache, 0, 12);
    tcase_add_test(tests, stepping_back_and_forth_over_a_border_loads_each_cell_once);
    tcase_add_test(tests, without_a_margin_the_cache_serves_the_reloads);
    tcase_add_test(tests, slow_reads_do_not_block_turns_and_loads_left_behind_are_cancelled);
    tcase_add_test(tests, a_load_that_is_cancelled_and_wanted_again_arrives);
    tcase_add_test(tests, a_higher_priority_comes_first_and_then_the_nearest);
    tcase_add_test(tests, cells_ahead_are_loaded_early_and_so_are_not_late);
    tcase_add_test(tests, a_cone_wants_what_lies_ahead_and_keeps_its_facing_at_rest);
    tcase_add_loop_test(tests, a_step_wants_the_cell_whose_corner_it_cuts_but_a_teleport_does_not, 0, 2);
    tcase_add_test(tests, a_block_is_loaded_whole_and_tiles_are_read_from_memory);
    tcase_add_test(tests, a_source_may_be_anywhere_but_must_be_a_number);
    return suite;
}
