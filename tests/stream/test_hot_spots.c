/* What the budgets make a scan redo, and what their findings say. */
#include "tests/stream/editing.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    WIDTH = 64,
    STRIDE = 2,
    RANGE = 5,
    SAMPLES = (WIDTH / STRIDE) * (WIDTH / STRIDE),
    STATUE = 2
};

/* Open ground that is within the budgets, but for one statue. */
static void open_square(test_site *site, int32_t cell_side)
{
    *site = (test_site){.model = plain_model((ws_box){0, 0, WIDTH - 1, WIDTH - 1}, REF_FLOOR)};
    ref_rules *rules = &site->model->rules;
    ref_add_module(site->model, "statue", 's', false, 2);
    rules->modules[STATUE].cost = 1500;
    rules->modules[STATUE].memory = 3 << 19;
    rules->modules[REF_FLOOR].memory = 1 << 20;
    rules->view = (ref_view){.max_cost = 1000, .stride = STRIDE, .range = RANGE, .eye_height = 1};
    rules->streaming = (ref_streaming){.memory = 2 << 20, .range = 4, .few_tiles = 1};
    put_tile(site->model, 10, 10, STATUE);
    put_entrance(site->model, 0, 0);
    site->world = open_heard("world.wsdb", &site->heard);
    import_model(site->world, site->model, cell_side);
    ck_assert_uint_eq(scan_as(site->world, site->model).samples_viewed, SAMPLES);
}

static uint64_t samples_near(int32_t x, int32_t y)
{
    uint64_t count = 0;
    for (int32_t i = 0; i < SAMPLES; i++) {
        int32_t across = i % (WIDTH / STRIDE) * STRIDE + 1 - x, down = i / (WIDTH / STRIDE) * STRIDE + 1 - y;
        count += across * across + down * down <= RANGE * RANGE;
    }
    return count;
}

START_TEST(an_edit_redoes_just_the_samples_in_range)
{
    test_site site;
    open_square(&site, cell_side_at(_i));
    edit_both(site.world, site.model, tile_edit("statue", 32, 30));
    edit_both(site.world, site.model, tile_edit("wall", 62, 2));
    ck_assert_uint_eq(scan_as(site.world, site.model).samples_viewed,
                      samples_near(32, 30) + samples_near(62, 2));
    put_tile(site.model, 20, 50, STATUE);
    ck_assert_uint_eq(import_and_scan(&site).samples_viewed, samples_near(20, 50));
    close_site(&site);
}
END_TEST

START_TEST(rules_redo_just_what_depends_on_them)
{
    test_site site;
    open_square(&site, 4);
    ref_rules *rules = &site.model->rules;
    rules->view.max_cost = 1400;
    rules->streaming.memory = 1 << 19;
    ws_work work = import_and_scan(&site);
    ck_assert_uint_eq(work.samples_viewed + work.cells_labelled + work.cells_decoded, 0);

    rules->modules[STATUE].memory = 1;
    work = import_and_scan(&site);
    ck_assert_uint_eq(work.samples_viewed + work.cells_labelled + work.cells_decoded, 0);

    rules->modules[STATUE].cost = 1600;
    work = import_and_scan(&site);
    ck_assert(work.samples_viewed >= samples_near(10, 10) && work.samples_viewed < SAMPLES / 16);
    ck_assert_uint_eq(work.cells_labelled, 0);

    rules->agent.neighbours = 8;
    work = import_and_scan(&site);
    ck_assert_uint_eq(work.cells_labelled, work.cells_total);
    ck_assert_uint_eq(work.samples_viewed, 0);

    rules->view.fov = 60;
    ck_assert_uint_eq(import_and_scan(&site).samples_viewed, SAMPLES);
    close_site(&site);
}
END_TEST

START_TEST(blame_follows_a_change_that_leaves_every_amount_alone)
{
    test_site site;
    open_square(&site, 4);
    int twin = ref_add_module(site.model, "twin", 't', false, 2);
    site.model->rules.modules[twin].cost = site.model->rules.modules[STATUE].cost;
    put_tile(site.model, 10, 10, twin);
    import_and_scan(&site);
    close_site(&site);
}
END_TEST

START_TEST(more_changes_than_the_record_holds_lose_none)
{
    ref_world *model = plain_model((ws_box){0, 0, 199, 199}, REF_FLOOR);
    model->rules.view = (ref_view){.max_planes = 1, .stride = 8, .range = 4, .eye_height = 1};
    ws_world *world = audited_world(model, 4);
    for (int32_t i = 0; i < 50 * 50; i++)
        put_box(model, (ws_box){i % 50 * 4 + 2, i / 50 * 4 + 2, i % 50 * 4 + 2, i / 50 * 4 + 2}, REF_WALL, 0);
    import_model(world, model, 0);
    ck_assert_uint_eq(scan_as(world, model).samples_viewed, 625);
    ws_world_close(world);
    ref_world_free(model);
}
END_TEST

static bool print_words(void *file, const ws_finding *finding)
{
    return fprintf(file, "%s: %s\n", finding->id, finding->message) > 0;
}

START_TEST(messages_say_where_how_much_and_what_to_blame)
{
    test_site site;
    ws_error error;
    ws_snapshot *snapshot;
    open_square(&site, 16);
    FILE *file = fopen("words", "w");
    ck_assert_ptr_nonnull(file);
    assert_ok(ws_snapshot_open(site.world, &snapshot, &error));
    assert_ok(ws_snapshot_findings(snapshot, NULL, print_words, file, &error));
    ws_snapshot_close(snapshot);
    ck_assert_int_eq(fclose(file), 0);
    char *words = read_file("words", NULL);
    assert_contains(
        words,
        "streaming:room:0,0,0: A player in the cell of (0, 0) needs 2.5 MiB of modules, 512 KiB over the "
        "budget of 2 MiB. Most comes from \"statue\" (1.5 MiB) and \"floor\" (1 MiB). Only a few tiles pull "
        "in \"statue\" (1.5 MiB for 1 placement)");
    assert_contains(words, "view:room:7,7,0: Facing ");
    assert_contains(
        words, "from (7, 7), the view costs 1,500, over the budget of 1,000, and is the worst of 16 samples. "
               "Most comes from \"statue\" (1,500 for 1 placement).");
    free(words);
    close_site(&site);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("hot spots");
    TCase *cases = test_case(suite, "hot spots");
    tcase_add_loop_test(cases, an_edit_redoes_just_the_samples_in_range, 0, CELL_SIDE_COUNT);
    tcase_add_test(cases, rules_redo_just_what_depends_on_them);
    tcase_add_test(cases, blame_follows_a_change_that_leaves_every_amount_alone);
    tcase_add_test(cases, more_changes_than_the_record_holds_lose_none);
    tcase_add_test(cases, messages_say_where_how_much_and_what_to_blame);
    return suite;
}
