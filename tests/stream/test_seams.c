/* Regions that lie on the borders between cells. Each test runs at every cell side. */
#include "tests/stream/worlds.h"

/* Just around the corner where four cells meet at (side, side). */
static ws_box around_corner(int32_t side)
{
    return (ws_box){side - 8, side - 8, side + 7, side + 7};
}

static void seal_room(ref_world *model, ws_box room)
{
    put_box(model, (ws_box){room.x0 - 1, room.y0 - 1, room.x1 + 1, room.y1 + 1}, REF_WALL, 0);
    put_box(model, room, REF_FLOOR, 0);
}

START_TEST(a_room_on_the_corner_of_four_cells_is_one_pocket)
{
    int32_t side = cell_side_at(_i);
    ref_world *model = plain_model(around_corner(side), REF_FLOOR);
    seal_room(model, (ws_box){side - 1, side - 1, side, side});
    ws_map map = audited_map(model, side);
    ck_assert_uint_eq(map.pockets, 1);
    ck_assert_uint_eq(map.unreachable_tiles, 4);
    ck_assert_uint_eq(map.finding_counts[WS_KIND_UNREACHABLE], 1);
    ref_world_free(model);
}
END_TEST

START_TEST(the_smallest_reported_pocket_is_the_same_across_a_border)
{
    int32_t side = cell_side_at(_i);
    for (int32_t length = 2; length <= 4; length++) {
        for (int32_t left = side - 1; left <= side; left++) {
            ref_world *model = plain_model(around_corner(side), REF_FLOOR);
            model->rules.min_pocket_tiles = 3;
            seal_room(model, (ws_box){left, side + 1, left + length - 1, side + 1});
            ws_map map = audited_map(model, side);
            ck_assert_uint_eq(map.pockets, 1);
            ck_assert_uint_eq(map.finding_counts[WS_KIND_UNREACHABLE], length >= 3);
            ref_world_free(model);
        }
    }
}
END_TEST

/* Two halls with a wall between them, along the border of a cell, and a doorway at `offset`. */
static void add_halls(ref_world *model, const char *id, int32_t side, int32_t offset, bool upright)
{
    ws_box halls = upright ? (ws_box){-2, 0, 1, side - 1} : (ws_box){0, -2, side - 1, 1};
    ws_box wall = upright ? (ws_box){-1, 0, 0, side - 1} : (ws_box){0, -1, side - 1, 0};
    ws_box door = upright ? (ws_box){-1, offset, 0, offset} : (ws_box){offset, -1, offset, 0};
    ref_map *map = ref_add_map(model, id, halls, REF_FLOOR);
    ref_fill(map, wall, (ref_tile){.module = REF_WALL});
    ref_fill(map, door, (ref_tile){.module = REF_FLOOR});
}

static void assert_one_region_a_map(ws_world *world)
{
    ws_error error;
    ws_snapshot *snapshot;
    assert_ok(ws_snapshot_open(world, &snapshot, &error));
    ck_assert_uint_eq(ws_snapshot_info(snapshot)->map_count, 3);
    for (uint64_t i = 0; i < 3; i++)
        ck_assert_uint_eq(ws_snapshot_map(snapshot, i)->regions, 1);
    ws_snapshot_close(snapshot);
}

START_TEST(a_doorway_joins_at_every_offset_of_a_border)
{
    int32_t side = cell_side_at(_i);
    for (int32_t offset = 0; offset < side; offset++) {
        ref_world *model = plain_model((ws_box){0, 0, 0, 0}, REF_FLOOR);
        add_halls(model, "westToEast", side, offset, true);
        add_halls(model, "northToSouth", side, offset, false);
        ref_write_kit(model, "kit.json");
        ws_world *world = create_world(NULL);
        import_file(world, "kit.json", NULL, side);
        scan_world(world, NULL);
        assert_one_region_a_map(world);
        ws_world_close(world);
        ref_world_free(model);
    }
}
END_TEST

static void assert_diagonal_neighbours(int32_t side, int background, int32_t upper_x, int32_t lower_x)
{
    ref_world *model = plain_model(around_corner(side), background);
    put_tile(model, upper_x, side - 1, REF_FLOOR);
    put_tile(model, lower_x, side, REF_FLOOR);
    ck_assert_uint_eq(audited_map(model, side).regions, 2);
    model->rules.agent.neighbours = 8;
    ck_assert_uint_eq(audited_map(model, side).regions, 1);
    ref_world_free(model);
}

START_TEST(tiles_that_meet_at_a_corner_join_only_with_eight_neighbours)
{
    int32_t side = cell_side_at(_i);
    assert_diagonal_neighbours(side, REF_ABSENT, side - 1, side);
    assert_diagonal_neighbours(side, REF_ABSENT, side, side - 1);
    assert_diagonal_neighbours(side, REF_WALL, side - 1, side);
    assert_diagonal_neighbours(side, REF_WALL, side, side - 1);
}
END_TEST

START_TEST(a_walled_in_entrance_reaches_one_tile)
{
    int32_t side = cell_side_at(_i);
    ref_world *model = plain_model(around_corner(side), REF_FLOOR);
    seal_room(model, (ws_box){side, side, side, side});
    put_entrance(model, side, side);
    ws_map map = audited_map(model, side);
    ck_assert_uint_eq(map.reachable_tiles, 1);
    ck_assert_uint_eq(map.unreachable_tiles, 16 * 16 - 9);
    ref_world_free(model);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("seams");
    TCase *seams = test_case(suite, "seams");
    tcase_add_loop_test(seams, a_room_on_the_corner_of_four_cells_is_one_pocket, 0, CELL_SIDE_COUNT);
    tcase_add_loop_test(seams, the_smallest_reported_pocket_is_the_same_across_a_border, 0, CELL_SIDE_COUNT);
    tcase_add_loop_test(seams, a_doorway_joins_at_every_offset_of_a_border, 0, CELL_SIDE_COUNT);
    tcase_add_loop_test(seams, tiles_that_meet_at_a_corner_join_only_with_eight_neighbours, 0,
                        CELL_SIDE_COUNT);
    tcase_add_loop_test(seams, a_walled_in_entrance_reaches_one_tile, 0, CELL_SIDE_COUNT);
    return suite;
}
