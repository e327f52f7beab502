/* A scan redoes what a change has made stale: no less, and no more. */
#include "tests/stream/editing.h"

#include <fcntl.h>
#include <sys/stat.h>

enum {
    SIDE = 8,
    CELLS = 16 * 16,
    CRATE = 2
};

/* 16 by 16 cells of floor with a pillar in each, crates in two of them, and a camera with a short shadow. */
static void open_yard(test_site *site)
{
    *site = (test_site){.model = plain_model((ws_box){0, 0, 127, 127}, REF_FLOOR)};
    ref_add_module(site->model, "crate", 'c', false, 2);
    site->model->rules.camera = (ref_camera){"sightline", 1, 1, 1, 32};
    site->model->rules.max_occlusion_cap = 0;
    for (int32_t i = 0; i < CELLS; i++)
        put_tile(site->model, i % 16 * SIDE + 3, i / 16 * SIDE + 3, REF_WALL);
    put_tile(site->model, 40, 40, CRATE);
    put_tile(site->model, 96, 80, CRATE);
    put_entrance(site->model, 4, 4);
    site->world = open_heard("world.wsdb", &site->heard);
    import_model(site->world, site->model, SIDE);
    ck_assert_uint_eq(scan_as(site->world, site->model).cells_labelled, CELLS);
}

START_TEST(a_one_tile_edit_decodes_nine_cells_at_most)
{
    static const int32_t places[][2] = {{64, 64}, {71, 71}, {68, 66}, {0, 0}, {127, 64}};
    test_site site;
    open_yard(&site);
    ref_world *before = copy_model(site.model);
    edit_both(site.world, site.model, tile_edit("wall", places[_i][0], places[_i][1]));
    ws_work work = scan_as(site.world, site.model);
    ck_assert_uint_le(work.cells_decoded, 9);
    ck_assert_uint_eq(work.cells_labelled, 1);
    undo_world(site.world);
    work = scan_as(site.world, before);
    ck_assert_uint_le(work.cells_decoded, 9);
    ck_assert_uint_eq(work.cells_labelled, 1);
    ref_world_free(before);
    close_site(&site);
}
END_TEST

/* A crate's shadow is two tiles long, and falls to the north-west. Each cell also reads the three beyond it.
 */
START_TEST(an_edit_redoes_the_neighbours_that_its_shadow_can_reach)
{
    static const int32_t cases[][3] = {{66, 66, 4}, {71, 71, 4}, {65, 66, 6}, {66, 65, 6}, {65, 65, 9}};
    test_site site;
    open_yard(&site);
    edit_both(site.world, site.model, tile_edit("crate", cases[_i][0], cases[_i][1]));
    ck_assert_uint_eq(scan_as(site.world, site.model).cells_decoded, (uint64_t)cases[_i][2]);
    close_site(&site);
}
END_TEST

START_TEST(one_tile_cuts_off_and_joins_half_a_map)
{
    test_site site;
    open_yard(&site);
    edit_both(site.world, site.model, box_edit("wall", (ws_box){60, 0, 60, 126}));
    scan_as(site.world, site.model);
    ck_assert_uint_eq(first_map(site.world).pockets, 0);
    edit_both(site.world, site.model, tile_edit("wall", 60, 127));
    ck_assert_uint_eq(scan_as(site.world, site.model).cells_labelled, 1);
    ck_assert_uint_gt(first_map(site.world).unreachable_tiles, 8000);
    edit_both(site.world, site.model, tile_edit("floor", 60, 20));
    ck_assert_uint_eq(scan_as(site.world, site.model).cells_labelled, 1);
    ck_assert_uint_eq(first_map(site.world).pockets, 0);
    close_site(&site);
}
END_TEST

START_TEST(moving_an_entrance_labels_its_old_and_new_cells)
{
    test_site site;
    open_yard(&site);
    site.model->markers[0].area.spot.at = (ws_point){100, 60, 0};
    ws_work work = import_and_scan(&site);
    ck_assert_uint_eq(work.cells_written, 0);
    ck_assert_uint_eq(work.cells_labelled, 2);
    ck_assert_uint_eq(work.cells_decoded, 2);
    close_site(&site);
}
END_TEST

START_TEST(a_new_link_labels_the_cells_at_its_ends)
{
    test_site site;
    open_yard(&site);
    edit_both(site.world, site.model, box_edit("wall", (ws_box){60, 0, 60, 127}));
    import_and_scan(&site);
    ck_assert_uint_eq(first_map(site.world).pockets, 1);
    ref_link *link =
        ref_add_link(site.model, "ferry", ref_spot_at("room", 20, 20), ref_spot_at("room", 90, 90));
    ck_assert_uint_eq(import_and_scan(&site).cells_labelled, 2);
    ck_assert_uint_gt(first_map(site.world).trapped_tiles, 0);
    link->two_way = true;
    ck_assert_uint_eq(import_and_scan(&site).cells_labelled, 0);
    ck_assert_uint_eq(first_map(site.world).trapped_tiles, 0);
    close_site(&site);
}
END_TEST

START_TEST(changing_the_camera_labels_nothing)
{
    test_site site;
    open_yard(&site);
    site.model->rules.camera = (ref_camera){"column", -1, 0, 1, _i ? 5 : 0};
    ws_scan_options options = WS_SCAN_OPTIONS_INIT;
    options.rules_path = "rules.json";
    ref_write_rules(site.model, options.rules_path);
    ck_assert_uint_eq(scan_world(site.world, &options).cells_labelled, 0);
    ck_assert_uint_eq(scan_as(site.world, site.model).cells_decoded, 0);
    close_site(&site);
}
END_TEST

START_TEST(changing_a_module_redoes_the_cells_that_use_it)
{
    test_site site;
    open_yard(&site);
    site.model->rules.modules[CRATE].walkable = true;
    ws_work work = import_and_scan(&site);
    ck_assert_uint_eq(work.cells_labelled, 2);
    ck_assert_uint_le(work.cells_decoded, 2 * 9);
    site.model->rules.modules[CRATE].block_height = 0;
    work = import_and_scan(&site);
    ck_assert_uint_eq(work.cells_labelled, 0);
    ck_assert_uint_le(work.cells_decoded, 2 * 9);
    close_site(&site);
}
END_TEST

START_TEST(an_interrupted_scan_goes_on_from_where_it_was)
{
    test_site site;
    open_yard(&site);
    site.model->rules.agent.neighbours = 8;
    import_model(site.world, site.model, 0);
    ws_error error;
    ws_work first = WS_WORK_INIT;
    ws_scan_options options = WS_SCAN_OPTIONS_INIT;
    options.threads = 3;
    site.heard.stop_after = 1;
    ck_assert_int_eq(ws_scan(site.world, &options, &first, &error), WS_INTERRUPTED);
    ck_assert(first.cells_labelled > 0 && first.cells_labelled < CELLS);
    ws_world_close(site.world);
    site.world = open_heard("world.wsdb", &site.heard);
    ck_assert(world_info(site.world).stale);
    ck_assert_uint_eq(scan_as(site.world, site.model).cells_labelled, CELLS - first.cells_labelled);
    close_site(&site);
}
END_TEST

START_TEST(a_bridge_cell_is_filled_solid)
{
    ref_world *model = plain_model((ws_box){0, 0, 3 * SIDE - 1, SIDE - 1}, REF_FLOOR);
    put_entrance(model, 0, 0);
    ws_world *world = audited_world(model, SIDE);
    ws_box bridge = {SIDE, 0, 2 * SIDE - 1, SIDE - 1};
    put_box(model, bridge, REF_WALL, 0);
    if (_i)
        edit_world(world, box_edit("wall", bridge));
    else
        ck_assert_uint_eq(import_model(world, model, 0).cells_written, 1);
    scan_as(world, model);
    ck_assert_uint_eq(first_map(world).unreachable_tiles, SIDE * SIDE);
    ws_world_close(world);
    ref_world_free(model);
}
END_TEST

START_TEST(a_cell_that_holds_a_finding_is_deleted)
{
    test_site site;
    open_yard(&site);
    put_box(site.model, (ws_box){65, 65, 67, 67}, REF_WALL, 0);
    put_tile(site.model, 66, 66, REF_FLOOR);
    ck_assert_uint_eq(import_and_scan(&site).cells_written, 1);
    ck_assert_uint_eq(first_map(site.world).pockets, 1);
    put_box(site.model, (ws_box){64, 64, 71, 71}, REF_ABSENT, 0);
    ws_work work = import_and_scan(&site);
    ck_assert_uint_eq(work.cells_written, 0);
    ck_assert_uint_eq(work.cells_deleted, 1);
    ck_assert_uint_le(work.cells_labelled, 8);
    ck_assert_uint_eq(first_map(site.world).pockets, 0);
    close_site(&site);
}
END_TEST

START_TEST(a_change_that_keeps_the_size_and_time_of_the_file_is_noticed)
{
    test_site site;
    struct stat before, after;
    open_yard(&site);
    ck_assert_int_eq(stat("kit.json", &before), 0);
    put_tile(site.model, 50, 50, REF_WALL);
    ref_write_kit(site.model, "kit.json");
    ck_assert_int_eq(utimensat(AT_FDCWD, "kit.json", (struct timespec[]){before.st_atim, before.st_mtim}, 0),
                     0);
    ck_assert_int_eq(stat("kit.json", &after), 0);
    ck_assert_int_eq(after.st_size, before.st_size);
    ck_assert_uint_eq(import_file(site.world, "kit.json", NULL, 0).cells_written, 1);
    ck_assert_uint_eq(scan_as(site.world, site.model).cells_labelled, 1);
    close_site(&site);
}
END_TEST

START_TEST(the_same_content_again_writes_and_analyses_nothing)
{
    test_site site;
    open_yard(&site);
    if (_i) {
        edit_world(site.world, box_edit("crate", (ws_box){120, 120, 140, 140}));
        edit_world(site.world, fill_edit("wall", 40, 40));
        scan_world(site.world, NULL);
    }
    ws_work work = import_model(site.world, site.model, 0);
    ck_assert_uint_eq(work.cells_written + work.cells_deleted, 0);
    ck_assert(!world_info(site.world).stale);
    work = scan_world(site.world, NULL);
    ck_assert_uint_eq(work.cells_decoded + work.cells_labelled, 0);
    close_site(&site);
}
END_TEST

/* Returns the size of the file after the rounds. */
static uint64_t edit_and_scan(test_site *site, test_random *random, int rounds, bool undoes)
{
    for (int round = 0; round < rounds; round++) {
        ws_point at = ref_random_point(random, site->model->maps, 0);
        if (undoes && round % 2)
            undo_world(site->world);
        else
            edit_world(site->world, tile_edit("crate", at.x, at.y));
        scan_world(site->world, NULL);
    }
    return world_info(site->world).file_bytes;
}

/* Results leave nothing behind; an edit that stays costs its row and one former tile. */
START_TEST(the_file_levels_off_over_200_rounds)
{
    enum {
        PAGE = 16384
    };
    test_site site;
    test_random random = {7};
    open_yard(&site);
    uint64_t early = edit_and_scan(&site, &random, 20, _i), late = edit_and_scan(&site, &random, 180, _i);
    ck_assert_uint_le(late, early + (uint64_t)(_i ? 3 : 6) * PAGE);
    close_site(&site);
}
END_TEST

START_TEST(the_journal_keeps_tiles_and_not_whole_cells)
{
    ws_error error;
    ws_world *world = create_world("world.wsdb");
    ws_generate_options noise = WS_GENERATE_OPTIONS_INIT;
    noise.kind = "noise";
    noise.side = 256;
    assert_ok(ws_generate(world, &noise, NULL, &error));
    uint64_t before = world_info(world).file_bytes;
    for (int32_t i = 0; i < 200; i++)
        edit_world(world, box_edit("wall", (ws_box){i, i, i + 3, i}));
    ck_assert_uint_le(world_info(world).file_bytes, before + 200 * 500); /* its one cell takes 8,000 bytes */
    ws_world_close(world);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("incremental");
    TCase *work = test_case(suite, "work"), *stale = test_case(suite, "stale");
    tcase_add_loop_test(work, a_one_tile_edit_decodes_nine_cells_at_most, 0, 5);
    tcase_add_loop_test(work, an_edit_redoes_the_neighbours_that_its_shadow_can_reach, 0, 5);
    tcase_add_test(work, one_tile_cuts_off_and_joins_half_a_map);
    tcase_add_test(work, moving_an_entrance_labels_its_old_and_new_cells);
    tcase_add_test(work, a_new_link_labels_the_cells_at_its_ends);
    tcase_add_loop_test(work, changing_the_camera_labels_nothing, 0, 2);
    tcase_add_test(work, changing_a_module_redoes_the_cells_that_use_it);
    tcase_add_test(work, an_interrupted_scan_goes_on_from_where_it_was);
    tcase_add_loop_test(stale, a_bridge_cell_is_filled_solid, 0, 2);
    tcase_add_test(stale, a_cell_that_holds_a_finding_is_deleted);
    tcase_add_test(stale, a_change_that_keeps_the_size_and_time_of_the_file_is_noticed);
    tcase_add_loop_test(stale, the_same_content_again_writes_and_analyses_nothing, 0, 2);
    tcase_add_loop_test(stale, the_file_levels_off_over_200_rounds, 0, 2);
    tcase_add_test(stale, the_journal_keeps_tiles_and_not_whole_cells);
    return suite;
}
