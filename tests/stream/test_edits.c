/* The shapes of edits, the journal, and what imports do with it. */
#include "tests/stream/editing.h"

#include "store/catalog.h"
#include "store/sql.h"
#include "stream/world.h"

#include <stdio.h>

enum {
    CRATE = 2
};

static ref_world *model;
static ws_world *world;
static listener heard;

/* A room of 40 by 40 across the origin, in a rectangle that leaves room to build on. Crates are unused. */
static void open_room(int32_t cell_side)
{
    model = plain_model((ws_box){-40, -40, 39, 39}, REF_ABSENT);
    ref_add_module(model, "crate", 'c', false, 1);
    put_box(model, (ws_box){-20, -20, 19, 19}, REF_FLOOR, 0);
    model->rules.min_reuse_permille = 1000;
    heard = (listener){0};
    world = open_heard("world.wsdb", &heard);
    import_model(world, model, cell_side);
    scan_world(world, NULL);
}

static void close_room(void)
{
    ws_world_close(world);
    ref_world_free(model);
}

static void assert_refused(ws_edit_options options, const char *words)
{
    ws_error error;
    const ws_edit_record *record;
    bool was_stale = world_info(world).stale;
    ck_assert_int_eq(ws_edit(world, &options, &record, &error), WS_BAD_INPUT);
    ck_assert_ptr_null(record);
    assert_contains(error.message, words);
    ck_assert(world_info(world).stale == was_stale);
}

static bool add_state(void *text, const ws_edit_record *record)
{
    ck_assert_uint_eq(record->number, strlen(text) + 1);
    ((char *)text)[record->number - 1] = (char)(record->undone ? 'u' : record->skipped ? 's' : '+');
    return true;
}

/* A character for each edit: + applied, s skipped, u undone. */
static void assert_journal(const char *expected)
{
    ws_error error;
    ws_snapshot *snapshot;
    char states[16] = "";
    assert_ok(ws_snapshot_open(world, &snapshot, &error));
    assert_ok(ws_snapshot_edits(snapshot, add_state, states, &error));
    ws_snapshot_close(snapshot);
    ck_assert_str_eq(states, expected);
}

START_TEST(a_box_makes_absent_tiles_and_undo_takes_them_away)
{
    open_room(cell_side_at(_i));
    ref_world *before = copy_model(model);
    uint64_t largest = ws__store_extent(world->store, 1).largest_cell_bytes;
    const ws_edit_record *record = edit_both(world, model, box_edit("crate", (ws_box){-33, -38, -18, 30}));
    ck_assert_uint_eq(record->tiles_changed, 16 * 69);
    ck_assert_str_eq(record->options->map, "room");
    ck_assert(world_info(world).stale);
    scan_as(world, model);
    ck_assert(undo_world(world)->undone);
    scan_as(world, before);
    ck_assert_uint_eq(ws__store_extent(world->store, 1).largest_cell_bytes, largest);
    ck_assert(!redo_world(world)->undone);
    scan_as(world, model);
    ref_world_free(before);
    close_room();
}
END_TEST

START_TEST(a_sphere_measures_height_and_edits_keep_floors)
{
    open_room(cell_side_at(_i));
    put_box(model, (ws_box){0, -20, 19, 19}, REF_FLOOR, 4);
    import_model(world, model, 0);
    /* Half a disc of radius 5 on the high side has 46 tiles, and half of one of 3 on the low side 11. */
    ck_assert_uint_eq(edit_both(world, model, sphere_edit("crate", (ws_point){0, 0, 4}, 5))->tiles_changed,
                      57);
    edit_both(world, model, sphere_edit("wall", (ws_point){-20, -20, 0}, 3));
    scan_as(world, model);
    assert_refused(sphere_edit("wall", (ws_point){0, 0, 30}, 5), "no surface");
    ck_assert_uint_gt(edit_world(world, sphere_edit("wall", (ws_point){INT32_MIN, INT32_MAX, 0}, UINT32_MAX))
                          ->tiles_changed,
                      1500);
    close_room();
}
END_TEST

START_TEST(a_fill_winds_through_cells_and_keeps_to_its_limit)
{
    open_room(cell_side_at(_i));
    for (int32_t y = -19; y < 19; y += 2)
        put_box(model, y & 2 ? (ws_box){-20, y, 18, y} : (ws_box){-19, y, 19, y}, REF_WALL, 0);
    put_box(model, (ws_box){20, 20, 22, 22}, REF_FLOOR, 0); /* touches only by a corner */
    import_model(world, model, 0);
    scan_world(world, NULL);
    ws_edit_options options = fill_edit("crate", 3, 0);
    options.max_tiles = 21 * 40 + 19 - 1;
    assert_refused(options, "limit of 858 tiles");
    assert_journal("");
    options.max_tiles++;
    ck_assert_uint_eq(edit_both(world, model, options)->tiles_changed, options.max_tiles);
    scan_as(world, model);
    close_room();
}
END_TEST

START_TEST(edits_reach_the_ends_of_the_coordinates)
{
    open_room(cell_side_at(_i));
    edit_world(world, box_edit("floor", (ws_box){INT32_MAX - 4, INT32_MAX - 4, INT32_MAX, INT32_MAX}));
    edit_world(world, box_edit("floor", (ws_box){INT32_MIN, INT32_MIN, INT32_MIN + 4, INT32_MIN + 4}));
    ck_assert_uint_eq(edit_world(world, fill_edit("crate", INT32_MAX, INT32_MAX))->tiles_changed, 25);
    ck_assert_uint_eq(
        edit_world(world, sphere_edit("wall", (ws_point){INT32_MIN, INT32_MIN, 0}, 1))->tiles_changed, 3);
    scan_world(world, NULL);
    ck_assert_uint_eq(first_map(world).unreachable_tiles, 22);
    assert_refused(box_edit("floor", (ws_box){INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX}),
                   "limit of 16777216");
    for (int i = 0; i < 4; i++)
        undo_world(world);
    scan_as(world, model);
    close_room();
}
END_TEST

START_TEST(an_edit_that_changes_nothing_leaves_nothing_stale)
{
    open_room(8);
    const ws_edit_record *record =
        edit_world(world, _i ? fill_edit("floor", 0, 0) : tile_edit("floor", 0, 0));
    ck_assert_uint_eq(record->tiles_changed + record->cells_changed, 0);
    ck_assert_uint_eq(undo_world(world)->number, 1);
    ck_assert(!world_info(world).stale);
    close_room();
}
END_TEST

START_TEST(an_edit_clears_the_overrides_of_its_tiles)
{
    open_room(8);
    override_tile(world, 1, 1, false, 3);
    override_tile(world, 9, 9, false, 3);
    ck_assert_uint_eq(edit_world(world, tile_edit("floor", 1, 1))->tiles_changed, 1);
    scan_world(world, NULL);
    ck_assert_uint_eq(first_map(world).walkable_tiles, 1599);
    ck_assert_uint_eq(edit_world(world, fill_edit("floor", -20, -20))->tiles_changed, 1);
    scan_as(world, model);
    close_room();
}
END_TEST

START_TEST(mistakes_are_refused_with_their_cause)
{
    ws_error error;
    open_room(8);
    ws_edit_options options = tile_edit("wall", 0, 0);
    options.map = "attic";
    assert_refused(options, "no map \"attic\"");
    assert_refused(tile_edit("lava", 0, 0), "crate, floor, wall");
    assert_refused(tile_edit(NULL, 0, 0), "needs the module");
    assert_refused(box_edit("wall", (ws_box){3, 3, 2, 3}), "is empty");
    assert_refused(fill_edit("wall", 30, 30), "no tile at (30, 30)");
    ck_assert_int_eq(ws_undo(world, NULL, &error), WS_BAD_INPUT);
    assert_contains(error.message, "no edit to undo");
    ck_assert_int_eq(ws_redo(world, NULL, &error), WS_BAD_INPUT);
    assert_contains(error.message, "no edit to redo");
    close_room();
}
END_TEST

START_TEST(an_interrupted_edit_changes_nothing)
{
    ws_error error;
    open_room(4);
    ws_edit_options options = box_edit("wall", (ws_box){-30, -30, 30, 30});
    heard.stop_after = 50;
    ck_assert_int_eq(ws_edit(world, &options, NULL, &error), WS_INTERRUPTED);
    assert_journal("");
    options = tile_edit("crate", 0, 0);
    edit_both(world, model, options);
    scan_as(world, model);
    close_room();
}
END_TEST

START_TEST(the_journal_survives_a_restart_and_a_new_edit_forgets_the_undone)
{
    open_room(8);
    edit_both(world, model, tile_edit("wall", 1, 1));
    edit_world(world, sphere_edit("crate", (ws_point){-3, 4, 1}, 6));
    edit_world(world, tile_edit("wall", 3, 3));
    undo_world(world);
    undo_world(world);
    ws_world_close(world);
    world = open_heard("world.wsdb", &heard);
    assert_refused(fill_edit("wall", 30, 30), "no tile");
    assert_journal("+uu");
    const ws_edit_options *options = redo_world(world)->options;
    ck_assert(options->shape == WS_SHAPE_SPHERE && options->centre.z == 1 && options->radius == 6);
    ck_assert_uint_eq(edit_both(world, model, *undo_world(world)->options)->number, 2);
    assert_journal("++");
    scan_as(world, model);
    close_room();
}
END_TEST

START_TEST(only_an_edit_in_force_needs_its_module)
{
    ws_error error;
    open_room(8);
    write_text("lava.json", "{\"modules\": [{\"id\": \"lava\", \"walkable\": false}]}");
    write_text("none.json", "{}");
    ws_scan_options options = WS_SCAN_OPTIONS_INIT;
    options.rules_path = "lava.json";
    scan_world(world, &options);
    edit_world(world, tile_edit("lava", 0, 0));
    edit_world(world, tile_edit("lava", 5, 5));
    undo_world(world);
    options.rules_path = "none.json";
    ck_assert_int_eq(ws_scan(world, &options, NULL, &error), WS_BAD_INPUT);
    assert_contains(error.message, "\"lava\"");
    undo_world(world);
    scan_world(world, &options);
    ck_assert(redo_world(world)->skipped);
    assert_contains(heard.warnings, "edit 1 (the tile (0, 0) of map \"room\" to \"lava\")");
    assert_journal("su");
    scan_as(world, model);
    close_room();
}
END_TEST

START_TEST(undo_does_not_take_the_ground_from_under_an_entrance)
{
    ws_error error;
    open_room(8);
    edit_world(world, tile_edit("floor", 30, 30));
    put_entrance(model, 30, 30);
    import_model(world, model, 0);
    ck_assert_int_eq(ws_undo(world, NULL, &error), WS_BAD_INPUT);
    assert_contains(error.message, "cannot undo edit 1");
    assert_contains(error.message, "move the entrance");
    assert_journal("+");
    close_room();
}
END_TEST

START_TEST(an_import_counts_source_cells_and_replays_the_edits)
{
    open_room(8);
    ws_edit_options edits[] = {box_edit("wall", (ws_box){-20, 0, 30, 0}), fill_edit("crate", 0, 10)};
    edit_world(world, edits[0]);
    edit_world(world, edits[1]);
    edit_world(world, tile_edit("wall", -9, -9));
    undo_world(world);
    put_tile(model, 3, 12, REF_WALL);
    ws_work work = import_model(world, model, _i ? 32 : 0);
    ck_assert_uint_eq(work.cells_written, _i ? 4 : 1);
    ck_assert_int_eq(heard.warning_count, 0);
    assert_journal("++u");
    ref_world *edited = copy_model(model);
    ck_assert(edit_model(edited, &(naive_edit){.options = edits[0]}));
    ck_assert(edit_model(edited, &(naive_edit){.options = edits[1]}));
    scan_as(world, edited);
    ck_assert_uint_eq(redo_world(world)->tiles_changed, 1);
    for (int i = 0; i < 3; i++)
        undo_world(world);
    scan_as(world, model);
    ref_world_free(edited);
    close_room();
}
END_TEST

START_TEST(damage_under_an_edit_is_named_and_an_import_mends_it)
{
    ws_error error;
    open_room(8);
    edit_world(world, tile_edit("wall", 1, 1));
    ws__sql_script(world->store,
                   _i ? "UPDATE former_cell SET data = x'0102'" : "UPDATE cell SET data = x'0102'");
    undo_world(world);
    ck_assert_int_eq(ws_scan(world, NULL, NULL, &error), WS_DAMAGED);
    assert_contains(error.message, "import kit.json again");
    import_model(world, model, 0);
    scan_as(world, model);
    close_room();
}
END_TEST

static void make_edits_that_can_lapse(void)
{
    ws_edit_options edits[] = {tile_edit("wall", 0, 0),   tile_edit("crate", 0, 0),
                               fill_edit("wall", 30, 30), fill_edit("floor", 10, 10),
                               fill_edit("floor", 5, 5),  sphere_edit("wall", (ws_point){-30, -30, 0}, 2),
                               tile_edit("wall", -7, 7)};
    edits[4].max_tiles = 1;
    for (size_t i = 0; i < WS_COUNT_OF(edits); i++) {
        edits[i].map = i == 0 ? "attic" : "room";
        edit_world(world, edits[i]);
    }
}

START_TEST(edits_that_no_longer_apply_are_reported_and_can_come_back)
{
    open_room(8);
    ref_world *full = copy_model(model);
    ref_add_map(full, "attic", (ws_box){0, 0, 3, 3}, REF_FLOOR);
    put_tile(full, 30, 30, REF_FLOOR);
    put_tile(full, -30, -30, REF_FLOOR);
    put_tile(full, 10, 10, REF_WALL);
    put_tile(full, 5, 5, REF_WALL);
    import_model(world, full, 0);
    make_edits_that_can_lapse();
    model->rules.module_count = CRATE;
    put_box(model, (ws_box){5, 5, 6, 5}, REF_WALL, 0);
    import_model(world, model, 0);
    assert_journal("ssssss+");
    static const char *const causes[] = {"no map \"attic\"",    "no module \"crate\"", "no tile at (30, 30)",
                                         "is now \"floor\"",    "limit of 1 tiles",    "edit 6 (a sphere",
                                         "\"attic\" is dropped"};
    ck_assert_int_eq(heard.warning_count, WS_COUNT_OF(causes));
    for (size_t i = 0; i < WS_COUNT_OF(causes); i++)
        assert_contains(heard.warnings, causes[i]);
    put_tile(model, -7, 7, REF_WALL);
    scan_as(world, model);
    import_model(world, full, 0);
    assert_journal("+++++++");
    ref_world_free(full);
    close_room();
}
END_TEST

static bool add_path(void *text, const char *path)
{
    size_t length = strlen(text);
    return snprintf((char *)text + length, 200 - length, "%s ", path) > 0;
}

START_TEST(the_files_of_a_world_are_listed_once_each)
{
    ws_error error;
    ws_snapshot *snapshot;
    char paths[200] = "";
    open_room(8);
    write_text("npcs.csv", "map,x,y\nroom,1,1\nroom,2,2\n");
    write_text("rules.json", "{\"markers\": [\"npcs.csv\", {\"map\": \"room\", \"at\": [0, 0]}]}");
    ws_generate_options options = WS_GENERATE_OPTIONS_INIT;
    options.side = 16;
    options.rules_path = "rules.json";
    assert_ok(ws_generate(world, &options, NULL, &error));
    assert_ok(ws_snapshot_open(world, &snapshot, &error));
    assert_ok(ws_snapshot_files(snapshot, add_path, paths, &error));
    ck_assert_str_eq(paths, "kit.json npcs.csv rules.json ");
    ws_snapshot_close(snapshot);
    close_room();
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("edits");
    TCase *shapes = test_case(suite, "shapes"), *journal = test_case(suite, "journal");
    tcase_add_loop_test(shapes, a_box_makes_absent_tiles_and_undo_takes_them_away, 0, CELL_SIDE_COUNT);
    tcase_add_loop_test(shapes, a_sphere_measures_height_and_edits_keep_floors, 0, CELL_SIDE_COUNT);
    tcase_add_loop_test(shapes, a_fill_winds_through_cells_and_keeps_to_its_limit, 0, CELL_SIDE_COUNT);
    tcase_add_loop_test(shapes, edits_reach_the_ends_of_the_coordinates, 0, CELL_SIDE_COUNT);
    tcase_add_loop_test(shapes, an_edit_that_changes_nothing_leaves_nothing_stale, 0, 2);
    tcase_add_test(shapes, an_edit_clears_the_overrides_of_its_tiles);
    tcase_add_test(shapes, mistakes_are_refused_with_their_cause);
    tcase_add_test(shapes, an_interrupted_edit_changes_nothing);
    tcase_add_test(journal, the_journal_survives_a_restart_and_a_new_edit_forgets_the_undone);
    tcase_add_test(journal, only_an_edit_in_force_needs_its_module);
    tcase_add_test(journal, undo_does_not_take_the_ground_from_under_an_entrance);
    tcase_add_loop_test(journal, an_import_counts_source_cells_and_replays_the_edits, 0, 2);
    tcase_add_test(journal, edits_that_no_longer_apply_are_reported_and_can_come_back);
    tcase_add_loop_test(journal, damage_under_an_edit_is_named_and_an_import_mends_it, 0, 2);
    tcase_add_test(journal, the_files_of_a_world_are_listed_once_each);
    return suite;
}
