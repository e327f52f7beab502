/* Damage is named and never passes. A scan mends what it can work out again, and an import mends the rest. */
#include "store/sql.h"
#include "tests/store/faulty_disk.h"
#include "tests/store/stored_worlds.h"

#include <stdio.h>
#include <unistd.h>

typedef struct damage_list {
    int count, recomputable;
    char first[1200]; /* part|map|cell|message */
} damage_list;

static bool note(void *context, const ws_damage *damage)
{
    damage_list *list = context;
    char cell[32] = "";
    if (damage->has_cell)
        snprintf(cell, sizeof cell, "%d,%d", damage->cell[0], damage->cell[1]);
    if (list->count++ == 0)
        snprintf(list->first, sizeof list->first, "%s|%s|%s|%s", damage->part, damage->map ? damage->map : "",
                 cell, damage->message);
    list->recomputable += damage->recomputable;
    return true;
}

static damage_list verify(ws_world *world)
{
    ws_error error;
    damage_list list = {0};
    ws_verification totals = WS_VERIFICATION_INIT;
    ws_status status = ws_verify(world, note, &list, &totals, &error);
    ck_assert_msg(status == (list.count ? WS_DAMAGED : WS_OK), "%s", error.message);
    ck_assert_int_eq((int)totals.damaged, list.count);
    return list;
}

static void assert_sound(ws_world *world)
{
    damage_list list = verify(world);
    ck_assert_msg(list.count == 0, "%s", list.first);
}

/* A scanned room with an edit in cell (1, 0). Returns the edited model; "kit.json" is the source. */
static ref_world *store_edited_room(void)
{
    ref_world *model = rubble_room(1);
    ws_world *world = create_world(WORLD);
    import_model(world, model, ROOM_CELL_SIDE);
    edit_both(world, model, tile_edit("wall", 9, 1));
    scan_world(world, NULL);
    ws_world_close(world);
    return model;
}

static void assert_scan_refused(ws_world *world, const char *words)
{
    ws_error error;
    ck_assert_int_eq(ws_scan(world, NULL, NULL, &error), WS_DAMAGED);
    assert_contains(error.message, words);
}

START_TEST(a_sound_world_has_all_its_parts_counted)
{
    ws_error error;
    ref_world_free(store_edited_room());
    ws_world *world = open_world(WORLD, WS_OPEN_READ);
    ws_verification totals = WS_VERIFICATION_INIT;
    assert_ok(ws_verify(world, NULL, NULL, &totals, &error));
    ck_assert_uint_eq(totals.cells, ROOM_CELLS);
    ck_assert_uint_eq(totals.summaries, ROOM_CELLS + 4 + 1);
    ck_assert_uint_eq(totals.results, ROOM_CELLS + 4 + 1);
    ws_world_close(world);
}
END_TEST

/* Of the cell with the second key, which is (1, 0), and of the last, which is (3, 3). */
#define SECOND "key = (SELECT key FROM cell ORDER BY key LIMIT 1 OFFSET 1)"
#define LAST "key = (SELECT max(key) FROM cell)"
#define LAST_SUMMARY "id = (SELECT summary FROM cache_node WHERE " LAST ")"

static const char *const recomputable[][2] = {
    {"UPDATE cache_summary SET data = substr(data, 2) WHERE " LAST_SUMMARY, "summary|room|3,3|"},
    {"DELETE FROM cache_summary WHERE " LAST_SUMMARY, "summary|room|3,3|"},
    {"DELETE FROM cache_summary WHERE id = (SELECT max(id) FROM cache_summary)", "summary|room||"},
    {"UPDATE cache_result SET data = substr(data, 2) WHERE " LAST, "result|room|3,3|"},
    {"UPDATE cache_result SET unreachable = unreachable + 1 WHERE " LAST, "result|room|3,3|"},
    {"DELETE FROM cache_result WHERE " LAST, "result|room|3,3|"},
    {"DELETE FROM cache_result", "result|room||"},
    {"UPDATE cache_result SET summary = 999 WHERE " LAST, "tree|room|3,3|"},
    {"DELETE FROM cache_node WHERE " LAST, "tree|room||"},
    {"UPDATE cache_node SET stale = 1 WHERE " LAST, "tree|room||"},
    {"DELETE FROM cache_finding_count", "result|||"},
    {"DELETE FROM cache_finding", "result|||"},
    {"UPDATE cache_map_result SET pockets = 0", "result|||"},
    {"UPDATE cache_basis SET probes = substr(probes, 2)", "summary|room||"},
    {"UPDATE cache_basis SET settings = substr(settings, 2)", "summary|room||"},
    {"UPDATE cache_places SET data = substr(data, 2)", "summary|||"},
};

/* With and without a verify that notes the damage. */
START_TEST(a_scan_works_damaged_results_out_again)
{
    ref_world *model = store_edited_room();
    run_sql(WORLD, recomputable[_i / 2][0]);
    ws_world *world = open_world(WORLD, _i % 2 ? WS_OPEN_WRITE : WS_OPEN_READ);
    damage_list list = verify(world);
    assert_contains(list.first, recomputable[_i / 2][1]);
    ck_assert_int_eq(list.recomputable, list.count);
    ws_world_close(world);

    listener heard = {0};
    world = open_heard(WORLD, &heard);
    scan_as(world, model);
    assert_contains(heard.warnings, "was found damaged");
    assert_sound(world);
    ws_world_close(world);
    ref_world_free(model);
}
END_TEST

static const char *const lasting[][2] = {
    {"UPDATE cell SET data = substr(data, 2) WHERE " LAST,
     "cell|room|3,3|cell (3, 3) of map \"room\" is damaged; import kit.json again"},
    {"UPDATE cell SET data = substr(data, 2) WHERE " SECOND, "cell|room|1,0|"},
    {"UPDATE cell SET hash = hash - 1 WHERE " LAST, "cell|room|3,3|"},
    {"UPDATE cell SET data = (SELECT data FROM cell WHERE id = 1) WHERE " LAST, "cell|room|3,3|"},
    {"DELETE FROM cell WHERE " LAST, "map|room||map \"room\" has 15 cells instead of 16"},
    {"DELETE FROM cell WHERE " SECOND, "map|room||"},
    {"UPDATE former_cell SET data = substr(data, 2)", "original|room|1,0|"},
    {"UPDATE map SET transform = zeroblob(96)", "rules|||"},
    {"DELETE FROM map_module", "rules|||"},
    {"DELETE FROM marker WHERE kind = 'exit'", "rules|||"},
    {"UPDATE source SET defaults = replace(defaults, 'false', 'true')", "rules|||"},
    {"UPDATE source SET defaults = substr(defaults, 2)", "rules|||"},
};

START_TEST(a_scan_is_refused_until_an_import_mends_the_content)
{
    ws_error error;
    ref_world *model = store_edited_room();
    run_sql(WORLD, lasting[_i][0]);
    ws_world *world = open_world(WORLD, WS_OPEN_WRITE);
    damage_list list = verify(world);
    assert_contains(list.first, lasting[_i][1]);
    ck_assert_int_lt(list.recomputable, list.count);
    ck_assert(world_info(world).stale);
    assert_scan_refused(world, strrchr(list.first, '|') + 1);
    ck_assert_int_eq(ws_world_copy(world, "copy.wsdb", NULL, NULL, &error), WS_DAMAGED);
    ck_assert_int_eq(count_files("copy"), 0);

    ws_edit_options elsewhere = tile_edit("wall", 1, 20);
    ck_assert_int_eq(ws_edit(world, &elsewhere, NULL, &error), WS_DAMAGED);
    assert_scan_refused(world, "import");

    import_file(world, "kit.json", NULL, 0);
    scan_as(world, model);
    assert_sound(world);
    ws_world_close(world);
    ref_world_free(model);
}
END_TEST

static const char *const damaged_inputs[] = {
    "DELETE FROM marker WHERE kind = 'exit'",
    "UPDATE world SET rules = replace(rules, '777', '778')",
    "UPDATE map SET transform = zeroblob(96) WHERE name = 'room'",
};

/* Nothing has noticed the damage yet, and the world is too large for a scan to check it all. */
START_TEST(no_change_seals_damaged_inputs_as_sound)
{
    ws_error error;
    ref_world_free(store_edited_room());
    write_text("rules.json", "{\"tileW\": 777}");
    write_text("other.map", "type octile\nheight 1\nwidth 1\nmap\n.\n");
    ws_world *world = open_world(WORLD, WS_OPEN_WRITE);
    import_file(world, "kit.json", "rules.json", 4);
    ws_generate_options large = WS_GENERATE_OPTIONS_INIT;
    large.side = 260;
    assert_ok(ws_generate(world, &large, NULL, &error));
    scan_world(world, NULL);
    run_sql(WORLD, damaged_inputs[_i]);

    ws_import_options other = WS_IMPORT_OPTIONS_INIT;
    other.sources = (const char *const[]){"other.map"};
    other.source_count = 1;
    ck_assert_int_eq(ws_import(world, &other, NULL, &error), WS_DAMAGED);
    assert_contains(error.message, "(--rules too)");
    other.rules_path = "rules.json";
    ck_assert_int_eq(ws_import(world, &other, NULL, &error), WS_DAMAGED);
    assert_contains(error.message, "(generated:");
    ws_edit_options edit = tile_edit("wall", 1, 20);
    edit.map = "room";
    ck_assert_int_eq(ws_edit(world, &edit, NULL, &error), WS_DAMAGED);
    ck_assert_int_eq(ws_undo(world, NULL, &error), WS_DAMAGED);
    ws_scan_options options = WS_SCAN_OPTIONS_INIT;
    options.rules_path = _i == 0 ? "rules.json" : NULL; /* a plain scan reads no row of a marker */
    ck_assert_int_eq(ws_scan(world, &options, NULL, &error), WS_DAMAGED);
    assert_contains(verify(world).first, "rules|||");
    ws_world_close(world);
}
END_TEST

static void flip_bit_of_blob(const char *table, const char *column, test_random *random)
{
    sqlite3 *db;
    sqlite3_stmt *read, *write;
    char sql[2][160];
    snprintf(sql[0], sizeof sql[0], "SELECT %s FROM %s LIMIT 1 OFFSET %d %% (SELECT count(*) FROM %s)",
             column, table, random_between(random, 0, 999), table);
    snprintf(sql[1], sizeof sql[1], "UPDATE %s SET %s = ? WHERE %s = ?", table, column, column);
    sqlite3_open(WORLD, &db);
    ck_assert_int_eq(sqlite3_prepare_v2(db, sql[0], -1, &read, NULL), SQLITE_OK);
    ck_assert_int_eq(sqlite3_prepare_v2(db, sql[1], -1, &write, NULL), SQLITE_OK);
    ck_assert_int_eq(sqlite3_step(read), SQLITE_ROW);
    int size = sqlite3_column_bytes(read, 0);
    uint8_t *bytes = malloc((size_t)size);
    memcpy(bytes, sqlite3_column_blob(read, 0), (size_t)size);
    sqlite3_finalize(read);
    sqlite3_bind_blob(write, 2, bytes, size, SQLITE_TRANSIENT);
    bytes[random_between(random, 0, size - 1)] ^= (uint8_t)(1 << random_between(random, 0, 7));
    sqlite3_bind_blob(write, 1, bytes, size, free);
    ck_assert_int_eq(sqlite3_step(write), SQLITE_DONE);
    sqlite3_finalize(write);
    sqlite3_close(db);
}

static const char *const blobs[][2] = {{"cell", "data"},
                                       {"former_cell", "data"},
                                       {"cache_summary", "data"},
                                       {"cache_result", "data"},
                                       {"cache_places", "data"},
                                       {"cache_basis", "probes"},
                                       {"cache_basis", "settings"},
                                       {"map", "transform"}};

START_TEST(a_plain_scan_notices_one_flipped_bit_in_any_blob)
{
    test_random random = {(uint64_t)_i};
    install_faulty_disk();
    ref_world *model = store_edited_room();
    for (int round = 0; round < 8; round++) {
        flip_bit_of_blob(blobs[_i][0], blobs[_i][1], &random);
        listener heard = {0};
        ws_world *world = open_heard(WORLD, &heard);
        if (strncmp(blobs[_i][0], "cache_", 6) != 0) {
            assert_scan_refused(world, strcmp(blobs[_i][0], "map")
                                           ? "of map \"room\" is damaged; import kit.json again"
                                           : "list of maps are damaged");
            import_file(world, "kit.json", NULL, 0);
        }
        scan_as(world, model);
        ck_assert_int_eq(heard.warning_count, 1);
        assert_sound(world);
        ws_world_close(world);
    }
    ref_world_free(model);
}
END_TEST

/* Too many cells for a plain scan to check them all. */
static ws_world *large_world(void)
{
    ws_error error;
    ws_generate_options options = WS_GENERATE_OPTIONS_INIT;
    options.side = 260;
    options.cell_side = 4;
    ws_world *world = create_world(WORLD);
    assert_ok(ws_generate(world, &options, NULL, &error));
    return world;
}

START_TEST(a_large_world_is_mended_when_a_scan_meets_damage)
{
    ws_world *world = large_world();
    ws_work first = scan_world(world, NULL);
    ws_map right = first_map(world);
    run_sql(WORLD, _i ? "UPDATE cache_map_result SET regions = 0" : "UPDATE cache_summary SET data = x'00'");
    if (!_i) /* so that it reads the root's summary */
        run_sql(WORLD, "UPDATE cache_state SET stale = 1");
    ck_assert_uint_eq(scan_world(world, NULL).cells_labelled, first.cells_total);
    ck_assert_uint_eq(first_map(world).regions, right.regions);
    assert_sound(world);
    ws_world_close(world);
}
END_TEST

START_TEST(a_damaged_cell_of_a_large_world_stops_every_scan_once_it_is_known)
{
    ws_error error;
    ws_scan_options full = WS_SCAN_OPTIONS_INIT;
    full.full = true;
    ws_world *world = large_world();
    if (_i < 2)
        scan_world(world, NULL);
    run_sql(WORLD, _i == 3 ? "DELETE FROM cell WHERE " LAST : "UPDATE cell SET data = x'00' WHERE " LAST);
    ck_assert_int_eq(_i == 0   ? ws_verify(world, NULL, NULL, NULL, &error)
                     : _i == 1 ? ws_scan(world, &full, NULL, &error)
                               : ws_scan(world, NULL, NULL, &error),
                     WS_DAMAGED);
    assert_scan_refused(world, _i == 3
                                   ? "has 4224 cells instead of 4225; generate the map again"
                                   : "cell (64, 64) of map \"terrain\" is damaged; generate the map again");
    ws_world_close(world);
    world = large_world();
    scan_world(world, NULL);
    ws_world_close(world);
}
END_TEST

START_TEST(a_file_that_is_cut_short_is_named)
{
    ws_error error;
    size_t size;
    ref_world_free(store_edited_room());
    free(read_file(WORLD, &size));
    const size_t lengths[] = {size - 1, size - 9000, size - 16384, size / 2, 16384, 200};
    ck_assert_int_eq(truncate(WORLD, (off_t)lengths[_i]), 0);
    ws_world *world;
    ck_assert_int_eq(ws_world_open(WORLD, WS_OPEN_WRITE, NULL, &world, &error), WS_DAMAGED);
    assert_contains(error.message, WORLD ": damaged or cut short");
}
END_TEST

static bool has_right_verdict(ws_world *world, const ws_map *right)
{
    ws_map map = first_map(world);
    return map.walkable_tiles == right->walkable_tiles && map.unreachable_tiles == right->unreachable_tiles &&
           memcmp(map.finding_counts, right->finding_counts, sizeof map.finding_counts) == 0;
}

/* Any byte in use: of a blob, a plain column, an index, a page's header or the schema. */
START_TEST(a_flipped_byte_anywhere_never_changes_the_verdict)
{
    ws_error error;
    install_faulty_disk();
    ref_world_free(store_edited_room());
    ws_world *world = open_world(WORLD, WS_OPEN_READ);
    ws_map right = first_map(world);
    ws_world_close(world);
    size_t size;
    uint8_t *bytes = (uint8_t *)read_file(WORLD, &size);
    int refused = 0, first = test_setting("WORLDSCAN_TEST_FIRST_SEED", 1);
    for (int seed = first; seed < first + test_setting("WORLDSCAN_TEST_SEEDS", 150); seed++) {
        test_random random = {(uint64_t)seed};
        size_t at;
        do
            at = random_bits(&random) % size;
        while (bytes[at] == 0);
        uint8_t flip = (uint8_t)(1 << random_between(&random, 0, 7));
        bytes[at] ^= flip;
        remove_world(WORLD);
        write_bytes(WORLD, bytes, size);
        bytes[at] ^= flip;
        ws_status status = ws_world_open(WORLD, WS_OPEN_WRITE, NULL, &world, &error);
        if (status == WS_OK)
            status = ws_scan(world, NULL, NULL, &error);
        ck_assert_msg(status == WS_OK ? has_right_verdict(world, &right)
                                      : status == WS_DAMAGED || (at < 100 && status == WS_BAD_INPUT),
                      "seed %d, byte %zu: %s", seed, at, status == WS_OK ? "a wrong verdict" : error.message);
        refused += status != WS_OK;
        ws_world_close(world);
    }
    ck_assert_int_gt(refused, 0);
    free(bytes);
}
END_TEST

START_TEST(a_newer_format_is_refused_by_name_and_left_alone)
{
    ws_error error;
    ref_world_free(store_edited_room());
    run_sql(WORLD, "PRAGMA user_version = 7; PRAGMA journal_mode = WAL");
    size_t sizes[2];
    char *before = read_file(WORLD, &sizes[0]);
    ws_world *world;
    ck_assert_int_eq(ws_world_open(WORLD, (ws_open_mode)_i, NULL, &world, &error), WS_BAD_INPUT);
    assert_contains(error.message, "has format version 7, and this worldscan reads up to version 1");
    char *after = read_file(WORLD, &sizes[1]);
    ck_assert(sizes[0] == sizes[1] && memcmp(before, after, sizes[0]) == 0);
    free(before);
    free(after);
}
END_TEST

START_TEST(a_cache_of_another_version_is_no_damage)
{
    ref_world *model = store_edited_room();
    run_sql(WORLD, "UPDATE world SET cache_version = 99; DELETE FROM cache_summary; DROP TABLE cache_node;"
                   "CREATE VIEW mine AS SELECT name FROM map");
    listener heard = {0};
    ws_world *world = open_heard(WORLD, &heard);
    assert_sound(world);
    scan_as(world, model);
    ck_assert_int_eq(heard.warning_count, 0);
    ws_world_close(world);
    run_sql(WORLD, "SELECT * FROM mine");
    ref_world_free(model);
}
END_TEST

/* The leaves get new summaries twice, and the nodes above them end with those that they had. */
START_TEST(rules_changed_back_after_an_interrupted_scan_leave_no_loose_ends)
{
    ws_error error;
    ref_world *model = rubble_room(1);
    store_room(model);
    write_text("other.json", "{\"agent\": {\"neighbours\": 8}}");
    write_text("same.json", "{}");
    listener heard = {.stop_after = 1 + _i};
    ws_world *world = open_heard(WORLD, &heard);
    ws_scan_options options = WS_SCAN_OPTIONS_INIT;
    options.threads = 4;
    options.rules_path = "other.json";
    ck_assert_int_eq(ws_scan(world, &options, NULL, &error), WS_INTERRUPTED);
    heard.stop_after = 0;
    options.rules_path = "same.json";
    scan_world(world, &options);
    assert_sound(world);
    assert_results(world, model);
    ws_world_close(world);
    ref_world_free(model);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("damage");
    TCase *tests = test_case(suite, "damage");
    tcase_add_test(tests, a_sound_world_has_all_its_parts_counted);
    tcase_add_loop_test(tests, a_scan_works_damaged_results_out_again, 0, 2 * WS_COUNT_OF(recomputable));
    tcase_add_loop_test(tests, a_scan_is_refused_until_an_import_mends_the_content, 0, WS_COUNT_OF(lasting));
    tcase_add_loop_test(tests, no_change_seals_damaged_inputs_as_sound, 0, WS_COUNT_OF(damaged_inputs));
    tcase_add_loop_test(tests, a_plain_scan_notices_one_flipped_bit_in_any_blob, 0, WS_COUNT_OF(blobs));
    tcase_add_loop_test(tests, a_large_world_is_mended_when_a_scan_meets_damage, 0, 2);
    tcase_add_loop_test(tests, a_damaged_cell_of_a_large_world_stops_every_scan_once_it_is_known, 0, 4);
    tcase_add_loop_test(tests, a_file_that_is_cut_short_is_named, 0, 6);
    tcase_add_loop_test(tests, a_newer_format_is_refused_by_name_and_left_alone, 0, 3);
    tcase_add_test(tests, a_cache_of_another_version_is_no_damage);
    tcase_add_loop_test(tests, rules_changed_back_after_an_interrupted_scan_leave_no_loose_ends, 0, 3);
    tcase_add_test(test_case(suite, "flips"), a_flipped_byte_anywhere_never_changes_the_verdict);
    return suite;
}
