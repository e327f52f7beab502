/* A stream announces each finding once, as soon as it is certain, and never one that a scan would not. */
#include "tests/live/watcher.h"

typedef struct expectation {
    ws_arena arena;
    finding_lines lines;
} expectation;

static bool expect(void *context, const ws_finding *finding)
{
    expectation *expected = context;
    return WS_PUSH(&expected->arena, &expected->lines, finding_line(finding, &expected->arena));
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Those announced are among those expected, none more often; with `all`, they are the same. */
static void assert_announced(watcher *seen, const expectation *expected, bool all, int seed)
{
    WS_SORT(&seen->findings, by_text);
    size_t matched = 0;
    for (size_t i = 0; i < expected->lines.count; i++) {
        int order = matched < seen->findings.count
                        ? by_text(&seen->findings.items[matched], &expected->lines.items[i])
                        : 1;
        if (order < 0)
            break;
        if (order > 0 && all)
            ck_abort_msg("seed %d: never announced: %s", seed, expected->lines.items[i]);
        matched += order == 0;
    }
    if (matched < seen->findings.count)
        ck_abort_msg("seed %d: wrong or repeated: %s", seed, seen->findings.items[matched]);
}

static ws_world *unscanned_world(const ref_world *model, int32_t cell_side)
{
    ref_write_kit(model, "kit.json");
    ws_world *world = create_world(NULL);
    import_file(world, "kit.json", NULL, cell_side);
    return world;
}

static int32_t side_for(test_random *random, const ref_world *model)
{
    int64_t area = 0;
    for (int i = 0; i < model->map_count; i++)
        area += (int64_t)model->maps[i].width * model->maps[i].height;
    int32_t side = cell_side_at(random_between(random, 0, 3));
    while (area / ((int64_t)side * side) > 600)
        side *= 2;
    return side;
}

START_TEST(any_walk_announces_only_true_findings_and_a_whole_one_all)
{
    test_random random = {(uint64_t)_i};
    ref_world *model = ref_random_world(&random);
    ref_audit *audit = ref_audit_new(model);
    expectation expected = {0};
    ref_list_findings(audit, &WS_QUERY_INIT, expect, &expected);
    WS_SORT(&expected.lines, by_text);

    int32_t side = side_for(&random, model);
    ws_world *world = unscanned_world(model, side);
    ws_stream_options options = WS_STREAM_OPTIONS_INIT;
    options.block_side = random_chance(&random, 25) ? 2 : 1;
    options.threads = (uint32_t)random_between(&random, 1, 3);
    watcher seen;
    watch(&seen, world, options);
    for (int hops = random_between(&random, 1, 30); hops > 0; hops--) {
        const ref_map *map = &model->maps[random_between(&random, 0, model->map_count - 1)];
        ws_point at = ref_random_point(&random, map, side);
        go_to(&seen, source_at(map->id, at.x, at.y, (uint32_t)random_between(&random, 0, 2 * side), 0));
    }
    assert_announced(&seen, &expected, false, _i);
    for (int i = 0; i < model->map_count; i++) {
        const ref_map *map = &model->maps[i];
        go_to(&seen, source_at(map->id, map->x0, map->y0, (uint32_t)(map->width + map->height), 0));
    }
    assert_announced(&seen, &expected, true, _i);
    stop_watching(&seen);

    ck_assert_uint_eq(scan_world(world, NULL).cells_labelled, 0);
    ref_assert_agrees(world, audit, (uint64_t)_i, "after a stream");
    ws_world_close(world);
    ws__arena_free(&expected.arena);
    ref_audit_free(audit);
    ref_world_free(model);
}
END_TEST

/* Ten cells of 8 in a row: a hall along the top with the entrance at its left end, and solid wall below. */
typedef struct corridor {
    ref_world *model;
    ws_world *world;
    watcher seen;
} corridor;

static void build_corridor(corridor *scene)
{
    scene->model = plain_model((ws_box){0, 0, 79, 7}, REF_WALL);
    put_box(scene->model, (ws_box){0, 0, 79, 0}, REF_FLOOR, 0);
    put_entrance(scene->model, 0, 0);
}

static void open_corridor(corridor *scene)
{
    scene->world = unscanned_world(scene->model, 8);
    watch(&scene->seen, scene->world, WS_STREAM_OPTIONS_INIT);
}

/* Visits one cell, and says how many findings of a kind there are then. */
static size_t visit_cell(corridor *scene, int32_t cell, const char *kind)
{
    ws_stream_source source = source_at("room", cell * 8 + 4, 4, 0, 0);
    source.teleported = true;
    go_to(&scene->seen, source);
    return count_findings(&scene->seen, kind);
}

static void close_corridor(corridor *scene)
{
    stop_watching(&scene->seen);
    ws_world_close(scene->world);
    ref_world_free(scene->model);
}

START_TEST(a_region_that_runs_out_of_the_known_area_is_no_pocket_until_its_end_is_seen)
{
    corridor scene;
    build_corridor(&scene);
    put_box(scene.model, (ws_box){2, 4, 20, 4}, REF_FLOOR, 0);
    put_tile(scene.model, 3, 6, REF_FLOOR);
    open_corridor(&scene);
    ck_assert_uint_eq(visit_cell(&scene, 0, "unreachable"), 1);
    ck_assert_uint_eq(visit_cell(&scene, 2, "unreachable"), 1);
    ck_assert_uint_eq(visit_cell(&scene, 1, "unreachable at 2,4,0 of room: 19 tiles"), 1);
    close_corridor(&scene);
}
END_TEST

START_TEST(a_pocket_waits_until_its_map_has_something_reachable)
{
    corridor scene;
    build_corridor(&scene);
    put_tile(scene.model, 44, 4, REF_FLOOR);
    open_corridor(&scene);
    ck_assert_uint_eq(visit_cell(&scene, 5, "unreachable"), 0);
    ck_assert_uint_eq(visit_cell(&scene, 0, "unreachable"), 1);
    close_corridor(&scene);
}
END_TEST

START_TEST(without_an_entrance_a_pocket_waits_for_a_larger_region)
{
    corridor scene;
    build_corridor(&scene);
    scene.model->marker_count = 0;
    put_box(scene.model, (ws_box){41, 3, 44, 5}, REF_FLOOR, 0);
    open_corridor(&scene);
    ck_assert_uint_eq(visit_cell(&scene, 5, "unreachable"), 0);
    ck_assert_uint_eq(visit_cell(&scene, 6, "unreachable at 41,3,0 of room: 12 tiles"), 1);
    close_corridor(&scene);
}
END_TEST

START_TEST(a_pocket_waits_for_a_link_that_may_lead_into_it)
{
    corridor scene;
    build_corridor(&scene);
    put_tile(scene.model, 4, 4, REF_FLOOR);
    ref_add_link(scene.model, "warp", ref_spot_at("room", 60, 4), ref_spot_at("room", 4, 4));
    open_corridor(&scene);
    ck_assert_uint_eq(visit_cell(&scene, 0, ""), 0);
    ck_assert_uint_eq(visit_cell(&scene, 7, "unreachable at 4,4"), 1);
    ck_assert_uint_eq(count_findings(&scene.seen, "link"), 1);
    close_corridor(&scene);
}
END_TEST

START_TEST(a_trap_is_announced_once_its_way_in_and_all_its_edges_are_known)
{
    corridor scene;
    build_corridor(&scene);
    scene.model->rules.agent.max_drop = 5;
    put_box(scene.model, (ws_box){6, 1, 9, 1}, REF_FLOOR, -3);
    open_corridor(&scene);
    ck_assert_uint_eq(visit_cell(&scene, 0, ""), 0);
    ck_assert_uint_eq(visit_cell(&scene, 1, "trap at 6,1,-3 of room: 4 tiles"), 1);
    close_corridor(&scene);
}
END_TEST

START_TEST(locked_ground_may_prove_to_be_the_start)
{
    corridor scene;
    build_corridor(&scene);
    ref_set_name(scene.model->rules.modules[REF_FLOOR].key, "pass");
    scene.model->marker_count = 0;
    if (_i)
        put_entrance(scene.model, 79, 0);
    ref_set_name(ref_add_marker(scene.model, "desk", "item", ref_spot_at("room", 0, 0))->grants, "pass");
    open_corridor(&scene);
    const int32_t cells[] = {0, 1, 3, 7};
    for (size_t i = 0; i < WS_COUNT_OF(cells); i++)
        ck_assert_uint_eq(visit_cell(&scene, cells[i], ""), 0);
    close_corridor(&scene);
}
END_TEST

START_TEST(a_later_scan_labels_only_the_rest)
{
    corridor scene;
    build_corridor(&scene);
    open_corridor(&scene);
    for (int32_t cell = 2; cell < 5; cell++)
        visit_cell(&scene, cell, "");
    stop_watching(&scene.seen);
    ws_work work = scan_world(scene.world, NULL);
    ck_assert_uint_eq(work.cells_labelled, 7);
    ck_assert_uint_eq(work.cells_decoded, 7);
    ws_world_close(scene.world);
    ref_world_free(scene.model);
}
END_TEST

START_TEST(a_change_to_the_world_ends_the_stream)
{
    corridor scene;
    build_corridor(&scene);
    open_corridor(&scene);
    visit_cell(&scene, 0, "");
    put_tile(scene.model, 44, 4, REF_FLOOR);
    ref_write_kit(scene.model, "kit.json");
    import_file(scene.world, "kit.json", NULL, 8);
    place(&scene.seen, 0, source_at("room", 44, 4, 0, 0));
    ws_error error;
    ck_assert_int_eq(ws_stream_wait(scene.seen.stream, WS_UNTIL_ANALYZED, &error), WS_BUSY);
    assert_contains(error.message, "changed during the stream");
    close_corridor(&scene);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("stream findings");
    tcase_add_loop_test(test_case(suite, "random"), any_walk_announces_only_true_findings_and_a_whole_one_all,
                        0, test_setting("WORLDSCAN_TEST_SEEDS", 100));
    TCase *tests = test_case(suite, "certainty");
    tcase_add_test(tests, a_region_that_runs_out_of_the_known_area_is_no_pocket_until_its_end_is_seen);
    tcase_add_test(tests, a_pocket_waits_until_its_map_has_something_reachable);
    tcase_add_test(tests, without_an_entrance_a_pocket_waits_for_a_larger_region);
    tcase_add_test(tests, a_pocket_waits_for_a_link_that_may_lead_into_it);
    tcase_add_test(tests, a_trap_is_announced_once_its_way_in_and_all_its_edges_are_known);
    tcase_add_loop_test(tests, locked_ground_may_prove_to_be_the_start, 0, 2);
    tcase_add_test(tests, a_later_scan_labels_only_the_rest);
    tcase_add_test(tests, a_change_to_the_world_ends_the_stream);
    return suite;
}
