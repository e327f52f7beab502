/* Negative, far apart and extreme coordinates. */
#include "tests/stream/worlds.h"

#include <stdio.h>

static bool note_cell(void *cell_x, const ws_surface *surface)
{
    *(int32_t *)cell_x = surface->cell[0];
    return true;
}

static int32_t queried_cell(ws_world *world, int32_t x)
{
    ws_error error;
    ws_snapshot *snapshot;
    int32_t cell_x = INT32_MAX;
    assert_ok(ws_snapshot_open(world, &snapshot, &error));
    assert_ok(ws_snapshot_surfaces(snapshot, ws_snapshot_map(snapshot, 0), x, 0, note_cell, &cell_x, &error));
    ck_assert_int_eq(ws_cell_of(x, ws_snapshot_info(snapshot)->cell_side), cell_x);
    ws_snapshot_close(snapshot);
    return cell_x;
}

START_TEST(negative_tiles_round_down_to_their_cells)
{
    int32_t side = cell_side_at(_i);
    ref_world *model = plain_model((ws_box){-side - 1, 0, 0, 0}, REF_FLOOR);
    ws_world *world = audited_world(model, side);
    ck_assert_int_eq(queried_cell(world, 0), 0);
    ck_assert_int_eq(queried_cell(world, -1), -1);
    ck_assert_int_eq(queried_cell(world, -side), -1);
    ck_assert_int_eq(queried_cell(world, -side - 1), -2);
    ws_world_close(world);
    ref_world_free(model);
}
END_TEST

/* One row: ".." and, a million cells of side 4 further east, ".#". */
static void write_far_islands(const char *path)
{
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fprintf(file,
            "{\"modules\": [{\"id\": \"sand\", \"walkable\": true},"
            " {\"id\": \"rock\", \"walkable\": false, \"blockHeight\": 2}],"
            " \"legend\": {\".\": \"sand\", \"#\": \"rock\"}, \"maxOcclusionCap\": 0,"
            " \"camera\": {\"rule\": \"column\", \"toward\": [1, 0]},"
            " \"scenes\": [{\"id\": \"sea\", \"origin\": [-2000000, 0], \"rows\": [\"..%*s.#\"]}]}",
            4000000 - 2, "");
    ck_assert_int_eq(fclose(file), 0);
}

START_TEST(work_follows_the_stored_cells_not_the_distance_between_them)
{
    write_far_islands("islands.json");
    ws_world *world = create_world(NULL);
    ck_assert_uint_eq(import_file(world, "islands.json", NULL, 4).cells_written, 2);
    ws_work work = scan_world(world, NULL);
    ck_assert_uint_eq(work.cells_total, 2);
    ck_assert_uint_le(work.cells_decoded, 2);
    ws_map map = first_map(world);
    ck_assert_int_eq(map.bounds.x1, 2000001);
    ck_assert_uint_eq(map.regions, 2);
    ck_assert_uint_eq(map.unreachable_tiles, 1);
    ck_assert_uint_eq(map.occluded_tiles, 3);
    ws_world_close(world);
}
END_TEST

/* A map in a corner of the plane, with everything that looks past its edge: the camera, diagonal moves, a
   blocked entrance and a marker's reach. */
static ref_world *corner_model(int32_t dx, int32_t dy, const char *camera_rule)
{
    int32_t x = dx > 0 ? INT32_MAX : INT32_MIN, y = dy > 0 ? INT32_MAX : INT32_MIN;
    int32_t x0 = dx > 0 ? x - 9 : x, y0 = dy > 0 ? y - 9 : y;
    ref_world *model = plain_model((ws_box){x0, y0, x0 + 9, y0 + 9}, REF_FLOOR);
    model->rules.camera = (ref_camera){.dx = dx, .dy = dy, .range = 1024};
    ref_set_name(model->rules.camera.rule, camera_rule);
    model->rules.max_occlusion_cap = 0;
    model->rules.agent.neighbours = 8;
    put_tile(model, x, y, REF_WALL);
    put_entrance(model, x, y);
    ref_add_marker(model, "hermit", "npc", ref_spot_at("room", x, y))->reach = 3;
    return model;
}

START_TEST(nothing_overflows_in_the_corners_of_the_plane)
{
    for (int i = 0; i < 8; i++) {
        ref_world *model = corner_model(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? "column" : "sightline");
        ws_map map = audited_map(model, cell_side_at(_i));
        ck_assert_uint_eq(map.reachable_tiles, 99);
        ck_assert_uint_eq(map.occluded_tiles, 9);
        ck_assert_uint_eq(map.finding_counts[WS_KIND_MARKER], 0);
        ref_world_free(model);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("coordinates");
    TCase *coordinates = test_case(suite, "coordinates");
    tcase_add_loop_test(coordinates, negative_tiles_round_down_to_their_cells, 0, CELL_SIDE_COUNT);
    tcase_add_test(coordinates, work_follows_the_stored_cells_not_the_distance_between_them);
    tcase_add_loop_test(coordinates, nothing_overflows_in_the_corners_of_the_plane, 0, CELL_SIDE_COUNT);
    return suite;
}
