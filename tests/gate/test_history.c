/* The record of scans. */
#include "tests/gate/gating.h"

#include <inttypes.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TEXT_SIZE = 512
};

static bool note_scan(void *context, const ws_scan_record *record)
{
    size_t length = strlen(context);
    snprintf((char *)context + length, TEXT_SIZE - length,
             "%" PRIu64 " %s %s %" PRIu64 " %" PRIu64 " %" PRIu64 ";", record->number, record->time,
             record->label ? record->label : "-", record->walkable_tiles, record->unreachable_tiles,
             record->finding_counts[WS_KIND_UNREACHABLE]);
    return true;
}

static void assert_history(ws_world *world, uint64_t limit, const char *expected)
{
    ws_error error;
    ws_snapshot *snapshot;
    char text[TEXT_SIZE] = "";
    assert_ok(ws_snapshot_open(world, &snapshot, &error));
    assert_ok(ws_snapshot_history(snapshot, limit, note_scan, text, &error));
    ws_snapshot_close(snapshot);
    ck_assert_str_eq(text, expected);
}

static void import_model(ws_world *world, const ref_world *model)
{
    ref_write_kit(model, "kit.json");
    import_file(world, "kit.json", NULL, 8);
}

static int number_by_sql(const char *sql)
{
    sqlite3 *db;
    sqlite3_stmt *statement;
    ck_assert_int_eq(sqlite3_open("world.wsdb", &db), SQLITE_OK);
    ck_assert_int_eq(sqlite3_prepare_v2(db, sql, -1, &statement, NULL), SQLITE_OK);
    int number = sqlite3_step(statement) == SQLITE_ROW ? sqlite3_column_int(statement, 0) : -1;
    sqlite3_finalize(statement);
    sqlite3_close(db);
    return number;
}

START_TEST(each_finished_scan_is_recorded_and_outlives_the_cache)
{
    ref_world *model = rock_model();
    ws_world *world = create_world("world.wsdb");
    ws_scan_options options = WS_SCAN_OPTIONS_INIT;
    import_model(world, model);
    assert_history(world, 0, "");
    setenv("SOURCE_DATE_EPOCH", "1896134399", 1);
    scan_world(world, NULL);
    put_box(model, (ws_box){0, 0, 1, 1}, REF_FLOOR, 0);
    import_model(world, model);
    options.label = "build 7";
    scan_world(world, &options);
    options.rules_path = "missing.json";
    ck_assert_int_eq(ws_scan(world, &options, NULL, NULL), WS_BAD_INPUT);
    setenv("SOURCE_DATE_EPOCH", "1896134400", 1);
    scan_world(world, NULL); /* with nothing to do */
    assert_history(world, 0,
                   "1 2030-01-31T23:59:59Z - 1 0 0;2 2030-01-31T23:59:59Z build 7 5 4 1;3 "
                   "2030-02-01T00:00:00Z - 5 4 1;");
    ws_world_close(world);

    ck_assert_int_eq(number_by_sql("SELECT findings FROM scan_history WHERE label = 'build 7'"), 1);
    ck_assert_int_eq(number_by_sql("SELECT sum(findings) FROM finding_history WHERE kind = 'unreachable'"),
                     2);
    number_by_sql("UPDATE world SET cache_version = 0");
    world = create_world("world.wsdb");
    scan_world(world, NULL);
    assert_history(world, 2, "3 2030-02-01T00:00:00Z - 5 4 1;4 2030-02-01T00:00:00Z - 5 4 1;");
    unsetenv("SOURCE_DATE_EPOCH");
    ws_world_close(world);
    ref_world_free(model);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("history");
    tcase_add_test(test_case(suite, "history"), each_finished_scan_is_recorded_and_outlives_the_cache);
    return suite;
}
