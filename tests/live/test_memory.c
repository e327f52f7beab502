/* The streaming figure, against the naive reference and against what a stream loads. */
#include "stream/memory_gauge.h"
#include "stream/world.h"
#include "tests/live/watcher.h"
#include "tests/reference/memory.h"

typedef struct bench {
    ws_world *world;
    ws_setup setup;
    ws_memory_gauge gauge;
    ws_arena arena;
} bench;

static void load_setup(bench *at)
{
    ws_error error;
    assert_ok(ws__setup_load(at->world->store, &at->setup, &error));
}

static bench open_bench(const ref_world *model, int32_t side)
{
    bench at = {.world = create_world(NULL)};
    ref_write_kit(model, "kit.json");
    import_file(at.world, "kit.json", NULL, side);
    return at;
}

static void close_bench(bench *at)
{
    ws__memory_gauge_free(&at->gauge);
    ws__arena_free(&at->arena);
    ws__setup_free(&at->setup);
    ws_world_close(at->world);
}

static ws_memory_load measure(bench *at, const char *map, int32_t x, int32_t y)
{
    ws_memory_load load;
    ck_assert(ws__gauge_memory(&at->gauge, at->world->store, ws__setup_map(&at->setup, map),
                               ws__cell_key(x, y), &load));
    return load;
}

static void assert_blame(bench *at, const ws_blame *blame, const ref_rules *rules, const ref_memory *naive,
                         const int *named, int count)
{
    ck_assert_int_eq((int)blame->count, count);
    for (int i = 0; i < count; i++) {
        const ws_share *share = &blame->shares[i];
        ck_assert_str_eq(ws__store_name_text(at->world->store, share->module, &at->arena),
                         rules->modules[named[i]].id);
        ck_assert_uint_eq(share->amount, rules->modules[named[i]].memory);
        ck_assert_uint_eq(share->placements, naive->placements[named[i]]);
    }
}

static void assert_as_naive(bench *at, const ref_world *model, const ref_map *map, int32_t x, int32_t y)
{
    const ref_rules *rules = ref_map_rules(model, map);
    ref_memory naive = ref_memory_of_cell(rules, map, at->setup.settings.cell_side, x, y);
    ws_memory_load load = measure(at, map->id, x, y);
    ck_assert_uint_eq(load.load.amount, naive.amount);
    assert_blame(at, &load.load.heaviest, rules, &naive, naive.heaviest, naive.heaviest_count);
    assert_blame(at, &load.rare, rules, &naive, naive.rare, naive.rare_count);
}

static void randomize_streaming(test_random *random, ref_rules *rules)
{
    static const uint64_t sizes[] = {0, 1, 1000, 1000, 4096, 70000, UINT64_C(5) << 32, UINT64_C(1) << 53};
    static const int32_t longest[] = {1, 10, 40, 40, 150, 600, 65536};
    rules->streaming = (ref_streaming){.memory = 1};
    rules->streaming.range = (uint32_t)random_between(random, 0, REF_PICK(random, longest));
    rules->streaming.few_tiles = (uint32_t)random_between(random, 0, 200);
    for (int i = 0; i < rules->module_count; i++)
        rules->modules[i].memory = REF_PICK(random, sizes);
}

START_TEST(random_worlds_agree_at_every_cell_side)
{
    test_random random = {(uint64_t)_i + 8000};
    ref_world *model = ref_random_world(&random);
    randomize_streaming(&random, &model->rules);
    for (int i = 0; i < model->map_count; i++)
        randomize_streaming(&random, &model->maps[i].rules);
    for (int index = 0; index < CELL_SIDE_COUNT; index++) {
        uint32_t side = (uint32_t)cell_side_at(index);
        bench at = open_bench(model, (int32_t)side);
        load_setup(&at);
        const ref_map *map = model->maps;
        for (int step = 0; step < 160 / (int)side + 4; step++) {
            if (random_chance(&random, 15))
                map = &model->maps[random_between(&random, 0, model->map_count - 1)];
            ws_point tile = ref_random_point(&random, map, 0);
            assert_as_naive(&at, model, map, ws_cell_of(tile.x, side), ws_cell_of(tile.y, side));
        }
        close_bench(&at);
    }
    ref_world_free(model);
}
END_TEST

static void weigh_plain_model(ref_world *model, uint32_t range)
{
    model->rules.streaming = (ref_streaming){.memory = 1, .range = range, .few_tiles = 16};
    model->rules.modules[REF_FLOOR].memory = 10;
}

START_TEST(buried_spans_and_ceilings_count_by_the_span)
{
    ref_world *model = plain_model((ws_box){0, 0, 7, 7}, REF_WALL);
    int roof = ref_add_module(model, "roof", 'R', false, 0);
    weigh_plain_model(model, 8);
    model->rules.modules[REF_WALL].memory = 200;
    model->rules.modules[roof].memory = 3000;
    put_spans(model, (ws_box){0, 0, 7, 7}, REF_FLOOR, 0, 1);
    for (int tile = 0; tile < 64; tile++)
        ck_assert(ref_add_span(&model->maps[0].tiles[tile], (ref_span){9, INT32_MAX, roof, true}));
    bench at = open_bench(model, cell_side_at(_i));
    load_setup(&at);
    ws_memory_load load = measure(&at, "room", 0, 0);
    ck_assert_uint_eq(load.load.amount, 3210);
    ck_assert_uint_eq(load.load.heaviest.count, 3);
    for (size_t i = 0; i < 3; i++)
        ck_assert_uint_eq(load.load.heaviest.shares[i].placements, 64);
    ck_assert_uint_eq(load.rare.count, 0);
    close_bench(&at);
    ref_world_free(model);
}
END_TEST

static const uint32_t ranges[] = {0, 1, 2, 4, 5, 7, 8, 13, 14, 36, 37};

/* The only heavy tile is in the middle cell, so the figure says whether a cell wants that one. A stream says
   which cells the middle one wants, and wanting is mutual. */
START_TEST(the_cells_are_those_that_a_stream_loads)
{
    enum {
        SIDE = 4,
        FAR = 11
    };
    ref_world *model = plain_model((ws_box){-FAR * SIDE, -FAR * SIDE, FAR * SIDE, FAR * SIDE}, REF_FLOOR);
    weigh_plain_model(model, ranges[_i]);
    model->rules.modules[REF_WALL].memory = 1000;
    put_tile(model, 1, 2, REF_WALL);
    bench at = open_bench(model, SIDE);
    bool loaded[2 * FAR + 1][2 * FAR + 1] = {{false}};
    watcher seen;
    watch(&seen, at.world, WS_STREAM_OPTIONS_INIT);
    for (int32_t tile = 0; tile < SIDE * SIDE; tile++) {
        int32_t row = tile / SIDE;
        ws_stream_source source = source_at("room", tile % SIDE, row, ranges[_i], 0);
        source.teleported = true;
        go_to(&seen, source);
        for (size_t i = 0; i < seen.resident.count; i++)
            loaded[seen.resident.items[i].y + FAR][seen.resident.items[i].x + FAR] = true;
    }
    stop_watching(&seen);
    load_setup(&at);
    for (int32_t y = -FAR; y <= FAR; y++)
        for (int32_t x = -FAR; x <= FAR; x++)
            ck_assert_uint_eq(measure(&at, "room", x, y).load.amount, loaded[y + FAR][x + FAR] ? 1010 : 10);
    close_bench(&at);
    ref_world_free(model);
}
END_TEST

/* Its palettes take more than the gauge keeps, so it forgets and reads again on the way. */
START_TEST(a_wide_map_is_measured_in_bounded_memory)
{
    enum {
        SIDE = 4,
        CELLS = 160
    };
    test_random random = {3};
    ref_world *model = plain_model((ws_box){0, 0, CELLS * SIDE - 1, CELLS * SIDE - 1}, REF_FLOOR);
    weigh_plain_model(model, 9);
    for (const char *symbol = "abcdefghijklmnopqrstuvwxyz"; *symbol; symbol++)
        model->rules.modules[ref_add_module(model, (char[]){*symbol, 0}, *symbol, true, 0)].memory =
            (uint64_t)*symbol;
    for (int tile = 0; tile < CELLS * CELLS * SIDE * SIDE; tile++)
        model->maps[0].tiles[tile].module = random_between(&random, 0, model->rules.module_count - 1);
    bench at = open_bench(model, SIDE);
    load_setup(&at);
    size_t most = 0, drops = 0;
    for (int32_t cell = 0; cell < CELLS * CELLS; cell++) {
        size_t before = at.gauge.held_bytes;
        measure(&at, "room", cell % CELLS, cell / CELLS);
        most = WS_MAX(most, ws__arena_size(&at.gauge.tree_arena));
        drops += at.gauge.held_bytes < before;
        if (at.gauge.held_bytes < before)
            assert_as_naive(&at, model, model->maps, cell % CELLS, cell / CELLS);
    }
    ck_assert_uint_gt(drops, 1);
    ck_assert_uint_lt(most, 6 << 20);
    close_bench(&at);
    ref_world_free(model);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("memory");
    TCase *tests = test_case(suite, "memory");
    tcase_add_loop_test(tests, random_worlds_agree_at_every_cell_side, 0,
                        test_setting("WORLDSCAN_TEST_SEEDS", 30));
    tcase_add_loop_test(tests, buried_spans_and_ceilings_count_by_the_span, 0, CELL_SIDE_COUNT);
    tcase_add_loop_test(tests, the_cells_are_those_that_a_stream_loads, 0, WS_COUNT_OF(ranges));
    tcase_add_test(tests, a_wide_map_is_measured_in_bounded_memory);
    return suite;
}
