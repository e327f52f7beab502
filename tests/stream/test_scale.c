/* Very many regions, tiles and border runs. Growth is shown by counts, never by the clock. */
#include "tests/stream/worlds.h"

#include <stdio.h>
#include <sys/stat.h>

START_TEST(a_checkerboard_has_a_region_for_each_floor_tile)
{
    ref_world *model = plain_model((ws_box){0, 0, 511, 511}, REF_WALL);
    for (int i = 0; i < 512 * 512; i++)
        model->maps[0].tiles[i].module = (i / 512 + i % 512) % 2 ? REF_WALL : REF_FLOOR;
    ws_map map = audited_map(model, _i ? 256 : 16);
    ck_assert_uint_eq(map.regions, 131072);
    ck_assert_uint_eq(map.finding_counts[WS_KIND_UNREACHABLE], 131071);
    ref_world_free(model);
}
END_TEST

static int64_t file_size(const char *path)
{
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    return status.st_size;
}

/* The size of a scanned world of `across` by `across` cells, in which every other line is a wall. */
static int64_t striped_world_bytes(int32_t across, bool upright)
{
    int32_t side = across * 16;
    ref_world *model = plain_model((ws_box){0, 0, side - 1, side - 1}, REF_FLOOR);
    for (int32_t i = 1; i < side; i += 2)
        put_box(model, upright ? (ws_box){i, 0, i, side - 1} : (ws_box){0, i, side - 1, i}, REF_WALL, 0);
    ref_write_kit(model, "kit.json");
    ref_world_free(model);
    char path[32];
    snprintf(path, sizeof path, "stripes%d.wsdb", across);
    ws_world *world = create_world(path);
    import_file(world, "kit.json", NULL, 16);
    ck_assert_uint_eq(scan_world(world, NULL).cells_labelled, (uint64_t)across * (uint64_t)across);
    ck_assert_uint_eq(first_map(world).regions, (uint64_t)side / 2);
    ws_world_close(world);
    return file_size(path);
}

START_TEST(what_merging_stores_grows_linearly_with_striped_cells)
{
    int64_t small = striped_world_bytes(16, _i), middle = striped_world_bytes(32, _i);
    int64_t large = striped_world_bytes(64, _i);
    /* Differences cancel the fixed cost. Linear growth makes the second 4 times the first; quadratic, 16. */
    ck_assert_int_gt(middle, small);
    ck_assert_int_le(large - middle, 5 * (middle - small));
}
END_TEST

static bool add_placements(void *total, const ws_module_use *use)
{
    *(uint64_t *)total += use->placements;
    return true;
}

static uint64_t placements_by_module(ws_world *world)
{
    ws_error error;
    ws_snapshot *snapshot;
    uint64_t total = 0;
    assert_ok(ws_snapshot_open(world, &snapshot, &error));
    assert_ok(ws_snapshot_modules(snapshot, ws_snapshot_map(snapshot, 0), add_placements, &total, &error));
    ws_snapshot_close(snapshot);
    return total;
}

START_TEST(counts_are_exact_past_32_bits)
{
    ws_error error;
    ws_world *world = create_world(NULL);
    ws_generate_options options = WS_GENERATE_OPTIONS_INIT;
    options.kind = "maze";
    options.side = 65536 + 256;
    assert_ok(ws_generate(world, &options, NULL, &error));
    scan_world(world, NULL);
    ws_map map = first_map(world);
    uint64_t tiles = (uint64_t)options.side * options.side;
    ck_assert_uint_eq(map.placements, tiles);
    ck_assert_uint_eq(placements_by_module(world), tiles);
    ck_assert_uint_eq(map.reuse_permille, 999);
    ck_assert_uint_eq(map.regions, 1);
    /* One tile in four is a room, and the passages between them form a tree. */
    ck_assert_uint_eq(map.walkable_tiles, tiles / 4 + (tiles / 4 - 1));
    ck_assert_uint_eq(map.reachable_tiles, map.walkable_tiles);
    ws_world_close(world);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("scale");
    TCase *scale = test_case(suite, "scale");
    tcase_add_loop_test(scale, a_checkerboard_has_a_region_for_each_floor_tile, 0, 2);
    tcase_add_loop_test(scale, what_merging_stores_grows_linearly_with_striped_cells, 0, 2);
    TCase *huge = test_case(suite, "huge");
    tcase_set_tags(huge, "huge");
    tcase_add_test(huge, counts_are_exact_past_32_bits);
    return suite;
}
