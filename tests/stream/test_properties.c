/*
 * Random worlds give the naive audit's answers however they are cut and scanned.
 *
 * The number in a failure's "test:NAME:NUMBER" is its seed. WORLDSCAN_TEST_SEEDS sets how many seeds are
 * tried, WORLDSCAN_TEST_FIRST_SEED the first, and WORLDSCAN_TEST_KEEP a path for a copy of the kit file.
 */
#include "tests/stream/worlds.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    DEFAULT_SEEDS = 120,
    CHANGES = 4,
    ADVISED_FINDINGS = 24
};

typedef struct scan_setup {
    int32_t cell_side;
    uint32_t threads;
    bool portable;
} scan_setup;

typedef struct trial {
    int seed;
    test_random random;
    ref_world *model;
} trial;

static trial begin_trial(int seed)
{
    trial run = {.seed = seed, .random = {(uint64_t)seed}};
    run.model = ref_random_world(&run.random);
    if (seed % 5 < 2)
        ref_add_random_budgets(&run.random, run.model);
    const char *copy = getenv("WORLDSCAN_TEST_KEEP");
    if (copy)
        ref_write_kit(run.model, copy);
    return run;
}

static scan_setup random_setup(test_random *random, int side_index)
{
    scan_setup setup = {.cell_side = cell_side_at(side_index)};
    setup.threads = (uint32_t)random_between(random, 1, 8);
    setup.portable = random_chance(random, 50);
    return setup;
}

static void scan_with(ws_world *world, scan_setup setup, ws_scan_options options)
{
    options.threads = setup.threads;
    ck_assert_int_eq(setup.portable ? setenv("WORLDSCAN_SIMD", "off", 1) : unsetenv("WORLDSCAN_SIMD"), 0);
    ws_work work = scan_world(world, &options);
    if (setup.portable)
        ck_assert_str_eq(work.simd, "off");
}

static void assert_agrees(trial *run, ws_world *world, const ref_audit *audit, scan_setup setup)
{
    char label[96];
    snprintf(label, sizeof label, "seed %d, cell side %d, %u threads, vector code %s", run->seed,
             setup.cell_side, setup.threads, setup.portable ? "off" : "on");
    ref_assert_agrees(world, audit, random_bits(&run->random), label);
}

static bool print_wording(void *file, const ws_finding *finding)
{
    ck_assert(finding->id[0] && finding->message[0]);
    return fprintf(file, "%s: %s\n", finding->id, finding->message) > 0;
}

/* The ids and messages of all findings, which the naive audit does not predict. The caller frees it. */
static char *wording_of(ws_world *world)
{
    ws_error error;
    ws_snapshot *snapshot;
    FILE *file = fopen("wording.txt", "w");
    ck_assert_ptr_nonnull(file);
    assert_ok(ws_snapshot_open(world, &snapshot, &error));
    ws_query all = WS_QUERY_INIT, worst = WS_QUERY_INIT;
    all.brief = true; /* advice on thousands of pockets would take most of the suite's time */
    all.kinds = worst.kinds = ~(1U << WS_KIND_STREAMING); /* the one kind that depends on the cell side */
    worst.limit = ADVISED_FINDINGS;
    assert_ok(ws_snapshot_findings(snapshot, &all, print_wording, file, &error));
    assert_ok(ws_snapshot_findings(snapshot, &worst, print_wording, file, &error));
    ws_snapshot_close(snapshot);
    ck_assert_int_eq(fclose(file), 0);
    return read_file("wording.txt", NULL);
}

static void assert_setups_agree(trial *run, const scan_setup *setups, int count)
{
    ref_write_kit(run->model, "kit.json");
    ref_audit *audit = ref_audit_new(run->model);
    char *first_wording = NULL;
    for (int i = 0; i < count; i++) {
        ws_world *world = create_world(NULL);
        import_file(world, "kit.json", NULL, setups[i].cell_side);
        scan_with(world, setups[i], WS_SCAN_OPTIONS_INIT);
        assert_agrees(run, world, audit, setups[i]);
        char *wording = wording_of(world);
        ck_assert_msg(!first_wording || ref_same(first_wording, wording),
                      "seed %d: ids or messages differ at cell side %d", run->seed, setups[i].cell_side);
        free(first_wording);
        first_wording = wording;
        ws_world_close(world);
    }
    free(first_wording);
    ref_audit_free(audit);
}

START_TEST(small_middling_and_large_cells_agree)
{
    trial run = begin_trial(_i);
    scan_setup setups[3];
    setups[0] = random_setup(&run.random, random_between(&run.random, 0, 2));
    setups[1] = random_setup(&run.random, random_between(&run.random, 3, 5));
    setups[2] = random_setup(&run.random, 6);
    assert_setups_agree(&run, setups, 3);
    ref_world_free(run.model);
}
END_TEST

START_TEST(every_cell_side_and_thread_count_agrees)
{
    trial run = begin_trial(_i);
    scan_setup setups[2 * CELL_SIDE_COUNT];
    for (int i = 0; i < 2 * CELL_SIDE_COUNT; i++)
        setups[i] = (scan_setup){cell_side_at(i / 2), (uint32_t)(1 + (i + _i) % 8), i % 2};
    assert_setups_agree(&run, setups, 2 * CELL_SIDE_COUNT);
    ref_world_free(run.model);
}
END_TEST

/* Gives a box the tiles of another place, or plain ground, and so adds storeys and takes them away. */
static void repaint_box(trial *run)
{
    ref_map *map = &run->model->maps[random_between(&run->random, 0, run->model->map_count - 1)];
    ws_point sample = ref_random_point(&run->random, map, 0);
    ref_tile tile = *ref_tile_at(map, sample.x, sample.y);
    ref_span surfaces[REF_MAX_COLUMN];
    if (!ref_surface_spans(&tile, surfaces) || random_chance(&run->random, 50)) {
        tile.module = random_between(&run->random, 0, run->model->rules.module_count - 1);
        tile.span_count = 0;
    }
    ref_fill(map, ref_random_box(&run->random, ref_random_point(&run->random, map, 2), 12), tile);
    ref_ground_entrances(run->model);
}

/* A setting that changes alone must still make the right results stale. */
static void change_settings(trial *run)
{
    ref_rules *rules = &run->model->rules, fresh = *rules;
    ref_randomize_settings(&run->random, &fresh);
    if (random_chance(&run->random, 30))
        rules->min_cavity_volume = fresh.min_cavity_volume;
    else if (random_chance(&run->random, 40))
        rules->agent.height = fresh.agent.height;
    else
        *rules = fresh;
}

/* Changes the model and the world alike. Returns the options of the scan that must follow. */
static ws_scan_options change_something(trial *run, ws_world *world)
{
    ws_scan_options options = WS_SCAN_OPTIONS_INIT;
    options.full = random_chance(&run->random, 15);
    if (random_chance(&run->random, 40)) {
        repaint_box(run);
        ref_write_scenes(run->model, "scenes.json");
        import_file(world, "scenes.json", NULL, 0);
        return options;
    }
    if (run->model->rules.view.stride && random_chance(&run->random, 50))
        ref_change_budgets(&run->random, run->model);
    else if (random_chance(&run->random, 70))
        change_settings(run);
    else
        ref_randomize_places(&run->random, (ref_features){.places = true}, run->model);
    options.rules_path = "rules.json";
    ref_write_rules(run->model, options.rules_path);
    return options;
}

START_TEST(a_scan_after_new_tiles_or_rules_agrees)
{
    trial run = begin_trial(_i);
    scan_setup setup = random_setup(&run.random, random_between(&run.random, 0, CELL_SIDE_COUNT - 1));
    ref_write_scenes(run.model, "scenes.json");
    ref_write_rules(run.model, "rules.json");
    ws_world *world = create_world("world.wsdb");
    import_file(world, "scenes.json", "rules.json", setup.cell_side);
    for (int round = 0; round <= CHANGES; round++) {
        scan_with(world, setup, round ? change_something(&run, world) : WS_SCAN_OPTIONS_INIT);
        ref_audit *audit = ref_audit_new(run.model);
        assert_agrees(&run, world, audit, setup);
        ref_audit_free(audit);
    }
    ws_world_close(world);
    ref_world_free(run.model);
}
END_TEST

START_TEST(the_worked_examples_agree_at_every_cell_side)
{
    char path[4096];
    ref_case_path(_i, ".json", path, sizeof path);
    ref_world *model = ref_read_kit(path);
    ref_audit *audit = ref_audit_new(model);
    for (int i = 0; i < CELL_SIDE_COUNT; i++) {
        ws_world *world = create_world(NULL);
        import_file(world, path, NULL, cell_side_at(i));
        scan_world(world, NULL);
        ref_assert_agrees(world, audit, (uint64_t)i, path);
        ws_world_close(world);
    }
    ref_audit_free(audit);
    ref_world_free(model);
}
END_TEST

Suite *test_suite(void)
{
    int first = test_setting("WORLDSCAN_TEST_FIRST_SEED", 1),
        count = test_setting("WORLDSCAN_TEST_SEEDS", DEFAULT_SEEDS);
    Suite *suite = suite_create("properties");
    tcase_add_loop_test(test_case(suite, "examples"), the_worked_examples_agree_at_every_cell_side, 0,
                        ref_case_count());
    tcase_add_loop_test(test_case(suite, "cells"), small_middling_and_large_cells_agree, first,
                        first + count);
    tcase_add_loop_test(test_case(suite, "setups"), every_cell_side_and_thread_count_agrees, first,
                        first + (count + 14) / 15);
    tcase_add_loop_test(test_case(suite, "changes"), a_scan_after_new_tiles_or_rules_agrees, first,
                        first + (count + 2) / 3);
    return suite;
}
