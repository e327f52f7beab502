/* An exported kit file imports to the world that it came from. */
#include "tests/stream/editing.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    SEEDS = 30
};

static listener heard;

static bool write_to_file(void *file, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, file) == size;
}

static ws_status try_export(ws_world *world, const char *id, const ws_box *box, FILE *file, ws_error *error)
{
    ws_snapshot *snapshot;
    const ws_map *map;
    ck_assert_ptr_nonnull(file);
    ck_assert_int_eq(ws_snapshot_open(world, &snapshot, error), WS_OK);
    ck_assert_int_eq(ws_snapshot_find_map(snapshot, id, &map, error), WS_OK);
    ws_status status = ws_snapshot_export_kit(snapshot, map, box, write_to_file, file, error);
    ws_snapshot_close(snapshot);
    ck_assert_int_eq(fclose(file), 0);
    return status;
}

static void export_to(ws_world *world, const char *id, const ws_box *box, const char *path)
{
    ws_error error;
    assert_ok(try_export(world, id, box, fopen(path, "w"), &error));
}

static void assert_refused(ws_world *world, const ws_box *box, const char *words)
{
    ws_error error;
    struct stat facts;
    ck_assert_int_eq(try_export(world, NULL, box, fopen("refused.json", "w"), &error), WS_BAD_INPUT);
    assert_contains(error.message, words);
    ck_assert(stat("refused.json", &facts) == 0 && facts.st_size == 0);
}

static ws_world *imported(const char *path, int32_t cell_side)
{
    heard = (listener){0};
    ws_world *world = open_heard(NULL, &heard);
    import_file(world, path, NULL, cell_side);
    return world;
}

static ws_world *holding(const ref_world *model, int32_t cell_side)
{
    ref_write_kit(model, "kit.json");
    return imported("kit.json", cell_side);
}

static void assert_imports_as(const char *path, const ref_world *model)
{
    ws_world *world = imported(path, 16);
    scan_as(world, model);
    ws_world_close(world);
}

/* A link belongs to the map on which it starts, so one that starts on none is in no export. */
static void drop_links_from_nowhere(ref_world *model)
{
    int kept = 0;
    for (int i = 0; i < model->link_count; i++)
        if (ref_find_map(model, model->links[i].from.spot.map) >= 0)
            model->links[kept++] = model->links[i];
    model->link_count = kept;
}

START_TEST(maps_exported_one_by_one_make_the_same_world)
{
    test_random random = {(uint64_t)_i};
    ref_world *model = ref_random_world(&random);
    drop_links_from_nowhere(model);
    ws_world *world = holding(model, cell_side_at(_i % CELL_SIDE_COUNT));
    ws_point at = ref_random_point(&random, model->maps, 0);
    ws_edit_options edit = box_edit("wall", (ws_box){model->maps->x0, model->maps->y0, at.x, at.y});
    edit.map = model->maps->id;
    edit_both(world, model, edit);
    ck_assert_int_eq(mkdir("out", S_IRWXU), 0);
    for (int i = 0; i < model->map_count; i++) {
        char path[32];
        snprintf(path, sizeof path, "out/%d.json", i);
        export_to(world, model->maps[i].id, NULL, path);
    }
    assert_imports_as("out", model);
    ws_world_close(world);
    ref_world_free(model);
}
END_TEST

START_TEST(a_box_keeps_the_places_that_work_within_it)
{
    ws_box box = {-3, -2, 9, 30};
    ref_world *part = plain_model((ws_box){-3, -2, 9, 19}, REF_FLOOR);
    put_box(part, (ws_box){4, -2, 4, 19}, REF_WALL, 2);
    put_tile(part, 0, 0, REF_ABSENT);
    ref_add_marker(part, "coin", "item", ref_spot_at("room", 8, 8));
    ref_add_link(part, "hatch", ref_spot_at("room", 1, 1), ref_spot_at("room", 6, 6));
    ref_world *model = plain_model((ws_box){-20, -20, 19, 19}, REF_FLOOR);
    put_box(model, (ws_box){4, -20, 4, 19}, REF_WALL, 2);
    put_tile(model, 0, 0, REF_ABSENT);
    put_entrance(model, -10, -10);
    model->markers[model->marker_count++] = part->markers[0];
    model->links[model->link_count++] = part->links[0];
    ref_add_link(model, "out", ref_spot_at("room", 2, 2), ref_spot_at("room", 15, 15));
    ref_add_link(model, "in", ref_spot_at("room", 15, 15), ref_spot_at("room", 2, 2));
    ref_add_link(model, "elsewhere", ref_spot_at("room", 15, 15), ref_spot_at("room", 16, 16));
    ws_world *world = holding(model, 8);
    export_to(world, NULL, &box, "part.json");
    assert_contains(heard.warnings, "no entrance");
    assert_contains(heard.warnings, "leaves out 2 links, such as \"out\"");
    assert_imports_as("part.json", part);
    assert_refused(world, &(ws_box){0, 0, 0, 0}, "holds no tile");
    assert_refused(world, &(ws_box){50, 50, 60, 60}, "lies within (-20, -20) to (19, 19)");
    ws_world_close(world);
    ref_world_free(model);
    ref_world_free(part);
}
END_TEST

START_TEST(names_and_symbols_survive_and_a_second_export_is_the_same)
{
    write_text("kit.json",
               "{\"project\": {\"a\": [1, 2]}, \"specVersion\": \"2\", \"grid\": {\"w\": 3, \"h\": 1},"
               " \"modules\": [{\"id\": \"a \\\"b\\\" \\\\\", \"walkable\": true},"
               "   {\"id\": \"墙\", \"walkable\": false}, {\"id\": \"void\", \"walkable\": false}],"
               " \"legend\": {\"\\\"\": \"a \\\"b\\\" \\\\\", \"█\": \"墙\", \" \": \"void\", \"#\": null},"
               " \"scenes\": [{\"id\": \"hall\", \"cn\": \"大\\t堂\", \"rows\": [\"\\\"█ \"]}]}");
    ws_world *world = imported("kit.json", 0);
    export_to(world, NULL, NULL, "first.json");
    ws_world *again = imported("first.json", 4);
    export_to(again, NULL, NULL, "second.json");
    ck_assert_int_eq(heard.warning_count, 0);
    char *first = read_file("first.json", NULL), *second = read_file("second.json", NULL);
    ck_assert_str_eq(first, second);
    static const char *const parts[] = {"\".█a\"", "大\\u0009堂", "{\"a\":[1,2]}", "\"grid\""};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        assert_contains(first, parts[i]);
    export_to(world, NULL, &(ws_box){0, 0, 1, 0}, "part.json");
    ws_world_close(imported("part.json", 0));
    free(first);
    free(second);
    ws_world_close(world);
    ws_world_close(again);
}
END_TEST

START_TEST(storeys_are_written_the_same_at_any_cell_side_and_cut_to_a_box)
{
    test_random random = {(uint64_t)_i};
    ws_box box = {-5, -3, 6, 9};
    ref_world *model = plain_model((ws_box){-12, -12, 11, 11}, REF_FLOOR),
              *part = plain_model(box, REF_FLOOR);
    model->rules.min_cavity_volume = part->rules.min_cavity_volume = 1;
    ref_add_random_storeys(&random, &model->rules, model->maps);
    for (int32_t y = box.y0; y <= box.y1; y++)
        for (int32_t x = box.x0; x <= box.x1; x++)
            *ref_tile_at(part->maps, x, y) = *ref_tile_at(model->maps, x, y);
    ws_world *world = holding(model, 4);
    export_to(world, NULL, &box, "first.json");
    assert_imports_as("first.json", part);
    ws_world *again = imported("first.json", 64);
    export_to(again, NULL, NULL, "second.json");
    ck_assert_int_eq(heard.warning_count, 0);
    char *first = read_file("first.json", NULL), *second = read_file("second.json", NULL);
    ck_assert(ref_same(first, second));
    free(first);
    free(second);
    ws_world_close(world);
    ws_world_close(again);
    ref_world_free(model);
    ref_world_free(part);
}
END_TEST

/* One row in which tile x is the module "mX". */
static void write_many_modules(int count)
{
    FILE *rules = fopen("rules.json", "w"), *grid = fopen("many.csv", "w");
    ck_assert(rules && grid);
    fputs("{\"modules\": [", rules);
    for (int i = 0; i < count; i++) {
        fprintf(rules, "%s{\"id\": \"m%d\", \"walkable\": true}", i ? ", " : "", i);
        fprintf(grid, "m%d%c", i, i + 1 < count ? ',' : '\n');
    }
    fputs("]}", rules);
    ck_assert(fclose(rules) == 0 && fclose(grid) == 0);
}

static bool check_module(void *count, const ws_surface *surface)
{
    ck_assert_int_eq(strtol(surface->module + 1, NULL, 10), surface->at.x);
    return ++*(int *)count > 0;
}

START_TEST(thousands_of_modules_get_a_character_each)
{
    enum {
        MODULES = 22000
    };
    ws_error error;
    ws_snapshot *snapshot;
    write_many_modules(MODULES);
    ws_world *world = create_world(NULL);
    import_file(world, "many.csv", "rules.json", 16);
    export_to(world, NULL, NULL, "many.json");
    ws_world *again = imported("many.json", 16);
    scan_world(again, NULL);
    ck_assert_uint_eq(first_map(again).distinct_modules, MODULES);
    int seen = 0;
    assert_ok(ws_snapshot_open(again, &snapshot, &error));
    for (int32_t x = 0; x < MODULES; x += 100)
        assert_ok(
            ws_snapshot_surfaces(snapshot, ws_snapshot_map(snapshot, 0), x, 0, check_module, &seen, &error));
    ck_assert_int_eq(seen, MODULES / 100);
    ws_snapshot_close(snapshot);
    ws_world_close(world);
    ws_world_close(again);
}
END_TEST

START_TEST(overridden_tiles_become_modules_of_their_own)
{
    ref_world *model = plain_model((ws_box){0, 0, 19, 19}, REF_FLOOR);
    ref_add_module(model, "floor~1", 'x', true, 0);
    ws_world *world = holding(model, 8);
    override_tile(world, 1, 1, false, 3);
    override_tile(world, 2, 2, true, 0); /* as the module is anyway */
    override_tile(world, 12, 2, true, 7);
    override_tile(world, 12, 12, false, 3);
    export_to(world, NULL, NULL, "out.json");
    assert_contains(heard.warnings, "such as \"floor~2\"");
    int blocked = ref_add_module(model, "floor~2", 'y', false, 3);
    put_tile(model, 1, 1, blocked);
    put_tile(model, 12, 12, blocked);
    put_tile(model, 12, 2, ref_add_module(model, "floor~3", 'z', true, 7));
    assert_imports_as("out.json", model);
    ws_world_close(world);
    ref_world_free(model);
}
END_TEST

START_TEST(a_file_that_no_import_could_read_is_refused_before_its_first_byte)
{
    ref_world *model = plain_model((ws_box){0, 0, 3, 3}, REF_FLOOR);
    put_box(model, (ws_box){0, 0, 0, 0}, REF_FLOOR, 1);
    ws_world *world = holding(model, 256);
    edit_world(world, tile_edit("wall", 3200, 3200));
    assert_refused(world, NULL, "10,000,000 values");
    edit_world(world, tile_edit("wall", 20000, 20000));
    assert_refused(world, NULL, "256 MiB; export a smaller box");
    edit_world(world, tile_edit("wall", INT32_MIN, 0));
    assert_refused(world, &(ws_box){INT32_MIN, 0, 0, 0}, "rows of 16,777,216 tiles");
    export_to(world, NULL, &(ws_box){0, 0, 3, 3}, "out.json");
    assert_imports_as("out.json", model);
    ws_world_close(world);
    ref_world_free(model);
}
END_TEST

START_TEST(a_map_too_wide_for_one_band_of_cells_keeps_its_rows)
{
    ref_world *model = plain_model((ws_box){0, 0, 3, 3}, REF_FLOOR);
    ws_world *world = holding(model, 256);
    edit_world(world, box_edit("wall", (ws_box){49990, 20, 49999, 199}));
    export_to(world, NULL, NULL, "wide.json");
    ws_world *again = imported("wide.json", 0);
    ck_assert_uint_eq(edit_world(again, fill_edit("floor", 49999, 199))->tiles_changed, 1800);
    ck_assert_uint_eq(edit_world(again, box_edit("floor", (ws_box){49990, 20, 49999, 199}))->tiles_changed,
                      0);
    ws_world_close(world);
    ws_world_close(again);
    ref_world_free(model);
}
END_TEST

START_TEST(an_output_that_refuses_bytes_fails_the_export)
{
    ws_error error;
    ref_world *model = plain_model((ws_box){0, 0, 3, 3}, REF_FLOOR);
    ws_world *world = holding(model, 8);
    ck_assert_int_eq(try_export(world, NULL, NULL, fopen("kit.json", "r"), &error), WS_IO_FAILED);
    ws_world_close(world);
    ref_world_free(model);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("export");
    TCase *trips = test_case(suite, "round trips"), *limits = test_case(suite, "limits");
    tcase_add_loop_test(trips, maps_exported_one_by_one_make_the_same_world, 1, 1 + SEEDS);
    tcase_add_test(trips, a_box_keeps_the_places_that_work_within_it);
    tcase_add_test(trips, names_and_symbols_survive_and_a_second_export_is_the_same);
    tcase_add_loop_test(trips, storeys_are_written_the_same_at_any_cell_side_and_cut_to_a_box, 0, 8);
    tcase_add_test(trips, thousands_of_modules_get_a_character_each);
    tcase_add_test(trips, overridden_tiles_become_modules_of_their_own);
    tcase_add_test(limits, a_file_that_no_import_could_read_is_refused_before_its_first_byte);
    tcase_add_test(limits, a_map_too_wide_for_one_band_of_cells_keeps_its_rows);
    tcase_add_test(limits, an_output_that_refuses_bytes_fails_the_export);
    return suite;
}
