/* Bridges, low ceilings and sealed rooms, on the borders between cells. Each test runs at every cell side. */
#include "tests/stream/worlds.h"

#include <stdio.h>

static void assert_rescan_agrees(ws_world *world, const ref_world *model)
{
    ws_scan_options options = WS_SCAN_OPTIONS_INIT;
    options.rules_path = "rules.json";
    ref_write_rules(model, options.rules_path);
    scan_world(world, &options);
    ref_audit *audit = ref_audit_new(model);
    ref_assert_agrees(world, audit, 1, "after new rules");
    ref_audit_free(audit);
}

static ws_world *world_with_own_rules(const ref_world *model, int32_t side)
{
    ref_write_scenes(model, "scenes.json");
    ws_world *world = create_world(NULL);
    import_file(world, "scenes.json", NULL, side);
    assert_rescan_agrees(world, model);
    return world;
}

/* A road along y = -1 and 0, and a bridge of six tiles across it, on the border at x = 0. */
static ref_world *bridge_over_road(int32_t underside)
{
    ref_world *model = plain_model((ws_box){-3, -3, 2, 2}, REF_ABSENT);
    model->rules.agent = (ref_agent){.neighbours = 8, .step_up = 1, .max_drop = 1, .height = 3};
    put_box(model, (ws_box){-3, -1, 2, 0}, REF_FLOOR, 0);
    put_spans(model, (ws_box){0, -3, 0, 2}, REF_FLOOR, underside, underside + 1);
    put_entrance(model, -3, 0);
    return model;
}

START_TEST(a_bridge_and_the_road_under_it_are_both_walkable_and_not_joined)
{
    ref_world *model = bridge_over_road(3);
    ws_map map = audited_map(model, cell_side_at(_i));
    ck_assert_uint_eq(map.walkable_tiles, 12 + 6);
    ck_assert_uint_eq(map.regions, 2);
    ck_assert_uint_eq(map.reachable_tiles, 12);
    ref_world_free(model);
}
END_TEST

START_TEST(a_bridge_that_is_one_too_low_cuts_the_road)
{
    ref_world *model = bridge_over_road(2);
    ws_map map = audited_map(model, cell_side_at(_i));
    ck_assert_uint_eq(map.placements, 12 + 6);
    ck_assert_uint_eq(map.walkable_tiles, 10 + 6);
    ck_assert_uint_eq(map.reachable_tiles, 6);
    ref_world_free(model);
}
END_TEST

START_TEST(a_step_needs_headroom_between_its_two_tiles)
{
    for (int32_t ceiling = 3; ceiling <= 4; ceiling++) {
        ref_world *model = plain_model((ws_box){-1, 0, 0, 0}, REF_FLOOR);
        model->rules.agent = (ref_agent){.neighbours = 4, .step_up = 1, .max_drop = 1, .height = 3};
        put_box(model, (ws_box){0, 0, 0, 0}, REF_FLOOR, 1);
        put_spans(model, (ws_box){-1, 0, -1, 0}, REF_WALL, ceiling, 9);
        ws_map map = audited_map(model, cell_side_at(_i));
        ck_assert_uint_eq(map.walkable_tiles, 2);
        ck_assert_uint_eq(map.regions, ceiling == 3 ? 2 : 1);
        ref_world_free(model);
    }
}
END_TEST

/* A room of 2 x 2 x 3 in rock, on the corner of four cells. */
static ref_world *sealed_room(void)
{
    ref_world *model = plain_model((ws_box){-2, -2, 1, 1}, REF_WALL);
    model->rules.min_cavity_volume = 12;
    put_box(model, (ws_box){-1, -1, 0, 0}, REF_FLOOR, -5);
    put_spans(model, (ws_box){-1, -1, 0, 0}, REF_WALL, -2, 0);
    return model;
}

START_TEST(a_sealed_room_on_four_cells_is_one_cavity)
{
    ref_world *model = sealed_room();
    ws_world *world = world_with_own_rules(model, cell_side_at(_i));
    ws_map map = first_map(world);
    ck_assert(map.has_cavity_figures && map.cavities == 1 && map.cavity_volume == 12);
    model->rules.min_cavity_volume = 13;
    assert_rescan_agrees(world, model);
    ck_assert_uint_eq(first_map(world).cavities, 0);
    ws_world_close(world);
    ref_world_free(model);
}
END_TEST

START_TEST(air_leaks_through_faces_and_not_through_edges)
{
    static const struct {
        int32_t x, y, bottom, top; /* of the only span that a tile of the rock is left with */
        uint64_t cavities;
    } holes[] = {{1, 0, REF_BOTTOMLESS, -2, 1},
                 {1, 0, REF_BOTTOMLESS, -3, 0}, /* to the sky */
                 {1, 0, -5, 0, 1},
                 {1, 0, -4, 0, 0}, /* to the underside */
                 {1, 1, 0, 0, 1},
                 {0, 1, 0, 0, 0}}; /* to an absent tile */
    for (size_t i = 0; i < sizeof holes / sizeof *holes; i++) {
        ref_world *model = sealed_room();
        put_tile(model, holes[i].x, holes[i].y, REF_ABSENT);
        ref_add_span(ref_tile_at(model->maps, holes[i].x, holes[i].y),
                     (ref_span){holes[i].bottom, holes[i].top, REF_WALL, false});
        ck_assert_uint_eq(audited_map(model, cell_side_at(_i)).cavities, holes[i].cavities);
        ref_world_free(model);
    }
}
END_TEST

START_TEST(a_map_that_is_all_solid_has_no_surface_and_no_finding)
{
    ref_world *model = plain_model((ws_box){-4, -4, 3, 3}, REF_ABSENT);
    model->rules.min_reuse_permille = 800;
    model->rules.reuse_window = 4;
    model->rules.min_cavity_volume = 1;
    ref_tile solid = {.module = REF_ABSENT};
    ref_add_span(&solid, (ref_span){REF_BOTTOMLESS, INT32_MAX, REF_WALL, true});
    ref_fill(model->maps, (ws_box){-4, -4, 3, 3}, solid);
    ws_map map = audited_map(model, cell_side_at(_i));
    ck_assert(map.placements == 0 && map.finding_counts[WS_KIND_REUSE] == 0);
    ref_world_free(model);
}
END_TEST

/* A cellar behind a wall, whose module is used nowhere else. The camera's range is 0 or 5. */
START_TEST(what_is_hidden_follows_what_is_walkable_under_a_ceiling)
{
    ref_world *model = plain_model((ws_box){0, 0, 1, 0}, REF_WALL);
    int cellar = ref_add_module(model, "cellar", 'c', true, 0);
    model->rules.camera = (ref_camera){"column", .dx = 1, .range = _i % 2 * 5};
    model->rules.max_occlusion_cap = 0;
    put_box(model, (ws_box){0, 0, 0, 0}, cellar, -4);
    put_spans(model, (ws_box){0, 0, 0, 0}, REF_WALL, -1, 0);
    ws_world *world = world_with_own_rules(model, cell_side_at(_i / 2));
    for (int round = 0; round < 4; round++) {
        ck_assert_uint_eq(first_map(world).occluded_tiles, round % 2 == 0);
        model->rules.agent.height = round == 0 ? 4 : 3;
        model->rules.modules[cellar].walkable = round != 2;
        assert_rescan_agrees(world, model);
    }
    ws_world_close(world);
    ref_world_free(model);
}
END_TEST

/* More storeys than the naive model holds: a spiral stair on the corner of four cells. */
START_TEST(a_stair_of_hundreds_of_turns_is_one_region)
{
    enum {
        STEPS = 4 * 1500
    };
    FILE *file = fopen("kit.json", "w");
    ck_assert_ptr_nonnull(file);
    fputs("{\"modules\": [{\"id\": \"step\", \"walkable\": true}], \"agent\": {\"stepUp\": 1, \"height\": 2},"
          " \"scenes\": [{\"id\": \"tower\", \"origin\": [-1, -1], \"rows\": [\"  \", \"  \"],"
          " \"entrance\": [-1, -1, 1], \"spans\": [",
          file);
    for (int i = 0; i < STEPS; i++)
        fprintf(file, "%s[%d, %d, %d, %d, \"step\"]", i ? "," : "", (i + 1) / 2 % 2 - 1, i / 2 % 2 - 1, i,
                i + 1);
    fputs("]}]}", file);
    ck_assert_int_eq(fclose(file), 0);
    ws_world *world = create_world(NULL);
    import_file(world, "kit.json", NULL, cell_side_at(_i));
    scan_world(world, NULL);
    ws_map map = first_map(world);
    ck_assert_uint_eq(map.regions, 1);
    ck_assert_uint_eq(map.reachable_tiles, STEPS);
    ws_world_close(world);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("storeys");
    TCase *tests = test_case(suite, "storeys");
    tcase_add_loop_test(tests, a_bridge_and_the_road_under_it_are_both_walkable_and_not_joined, 0,
                        CELL_SIDE_COUNT);
    tcase_add_loop_test(tests, a_bridge_that_is_one_too_low_cuts_the_road, 0, CELL_SIDE_COUNT);
    tcase_add_loop_test(tests, a_step_needs_headroom_between_its_two_tiles, 0, CELL_SIDE_COUNT);
    tcase_add_loop_test(tests, a_sealed_room_on_four_cells_is_one_cavity, 0, CELL_SIDE_COUNT);
    tcase_add_loop_test(tests, air_leaks_through_faces_and_not_through_edges, 0, CELL_SIDE_COUNT);
    tcase_add_loop_test(tests, a_map_that_is_all_solid_has_no_surface_and_no_finding, 0, CELL_SIDE_COUNT);
    tcase_add_loop_test(tests, what_is_hidden_follows_what_is_walkable_under_a_ceiling, 0,
                        2 * CELL_SIDE_COUNT);
    tcase_add_loop_test(tests, a_stair_of_hundreds_of_turns_is_one_region, 0, CELL_SIDE_COUNT);
    return suite;
}
