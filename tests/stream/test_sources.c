/* What an import does with the sources that the world had before, and what it leaves of the file. */
#include "tests/stream/worlds.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static char warnings[4096];
static ws_world *world;

static void note_warning(void *context, const char *message)
{
    (void)context;
    snprintf(warnings + strlen(warnings), sizeof warnings - strlen(warnings), "%s\n", message);
}

static void open_world(void)
{
    ws_observer observer = WS_OBSERVER_INIT;
    observer.warn = note_warning;
    ws_error error;
    assert_ok(ws_world_open("world.wsdb", WS_OPEN_CREATE, &observer, &world, &error));
    ck_assert_int_eq(mkdir("maps", S_IRWXU), 0);
}

static void close_world(void)
{
    ws_world_close(world);
}

/* `rest` is more keys, and `scenes` the items of that list. */
static void write_kit(const char *path, const char *rest, const char *scenes)
{
    char text[1024];
    snprintf(text, sizeof text,
             "{%s \"legend\": {\".\": \"floor\"}, \"modules\": [{\"id\": \"floor\", \"walkable\": true}], "
             "\"scenes\": [%s]}",
             rest, scenes);
    write_text(path, text);
}

#define HALL "{\"id\": \"hall\", \"rows\": [\"..\"], \"entrance\": [0, 0]}"
#define CELLAR "{\"id\": \"cellar\", \"rows\": [\".\"], \"entrance\": [0, 0]}"

static ws_status try_import(const char *source, ws_error *error)
{
    ws_import_options options = WS_IMPORT_OPTIONS_INIT;
    options.sources = &source;
    options.source_count = 1;
    return ws_import(world, &options, NULL, error);
}

static ws_world_info info(void)
{
    ws_error error;
    ws_snapshot *snapshot;
    assert_ok(ws_snapshot_open(world, &snapshot, &error));
    ws_world_info copy = *ws_snapshot_info(snapshot);
    ws_snapshot_close(snapshot);
    return copy;
}

START_TEST(a_renamed_source_leaves_nothing_behind)
{
    write_kit("old.json", "", HALL "," CELLAR);
    import_file(world, "old.json", NULL, 4);
    ck_assert_int_eq(remove("old.json"), 0);
    write_kit("new.json", "", HALL);
    import_file(world, "new.json", NULL, 4);
    ck_assert_uint_eq(info().map_count, 1);
    ck_assert_uint_eq(info().marker_count, 1);
    assert_contains(warnings, "old.json: is gone, so the map \"cellar\" is dropped");
}
END_TEST

START_TEST(a_source_that_is_gone_keeps_its_maps_until_its_folder_is_imported)
{
    write_kit("maps/hall.json", "", HALL);
    write_kit("maps/cellar.json", "", CELLAR);
    import_file(world, "maps", NULL, 4);
    ck_assert_int_eq(remove("maps/cellar.json"), 0);
    import_file(world, "maps/hall.json", NULL, 4);
    ck_assert_uint_eq(info().map_count, 2);
    assert_contains(warnings, "maps/cellar.json: is gone, but the world keeps its maps");
    import_file(world, "maps", NULL, 4);
    ck_assert_uint_eq(info().map_count, 1);
}
END_TEST

START_TEST(a_former_source_that_is_passed_over_is_an_error)
{
    write_kit("maps/hall.json", "", HALL);
    write_kit("maps/cellar.json", "", CELLAR);
    import_file(world, "maps", NULL, 4);
    write_text("maps/cellar.json", "{\"scnes\": []}");
    ws_error error;
    ck_assert_int_eq(try_import("maps", &error), WS_BAD_INPUT);
    assert_contains(error.message, "maps/cellar.json: gave the map \"cellar\", but is now passed over");
    ck_assert_uint_eq(info().map_count, 2);
}
END_TEST

START_TEST(a_kit_report_in_the_folder_is_no_map)
{
    write_kit("maps/hall.json", "", HALL);
    char *report = read_file(TEST_SOURCE_DIR "/tests/cases/kit.expected-kit.json", NULL);
    write_text("maps/report.json", report);
    free(report);
    ck_assert_uint_eq(import_file(world, "maps", NULL, 4).maps_imported, 1);
}
END_TEST

START_TEST(a_kit_that_was_given_as_rules_does_not_mask_its_next_version)
{
    write_kit("kit.json", "\"minReusePermille\": 900,", HALL);
    import_file(world, "kit.json", NULL, 4);
    ws_scan_options options = WS_SCAN_OPTIONS_INIT;
    options.rules_path = "kit.json";
    scan_world(world, &options);
    assert_contains(warnings, "a scan takes only the rules of a kit file");
    ck_assert_uint_eq(info().finding_counts[WS_KIND_REUSE], 1);
    write_kit("kit.json", "\"minReusePermille\": 0,", HALL);
    import_file(world, "kit.json", NULL, 4);
    scan_world(world, NULL);
    ck_assert_uint_eq(info().finding_counts[WS_KIND_REUSE], 0);
}
END_TEST

static bool is_in_log_mode(void)
{
    enum {
        WRITE_VERSION_AT = 18
    };
    char *bytes = read_file("world.wsdb", NULL);
    bool logged = bytes[WRITE_VERSION_AT] == 2;
    free(bytes);
    return logged;
}

/* A file in log mode cannot be read from a folder that cannot be written. */
START_TEST(a_reader_that_closes_last_leaves_the_log)
{
    write_kit("kit.json", "", HALL);
    import_file(world, "kit.json", NULL, 4);
    scan_world(world, NULL);
    ws_error error;
    ws_world *reader;
    assert_ok(ws_world_open("world.wsdb", WS_OPEN_READ, NULL, &reader, &error));
    ws_world_close(world);
    world = NULL;
    ck_assert(is_in_log_mode());
    ws_world_close(reader);
    ck_assert(!is_in_log_mode());
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("sources");
    TCase *tests = test_case(suite, "sources");
    tcase_add_checked_fixture(tests, open_world, close_world);
    tcase_add_test(tests, a_renamed_source_leaves_nothing_behind);
    tcase_add_test(tests, a_source_that_is_gone_keeps_its_maps_until_its_folder_is_imported);
    tcase_add_test(tests, a_former_source_that_is_passed_over_is_an_error);
    tcase_add_test(tests, a_kit_report_in_the_folder_is_no_map);
    tcase_add_test(tests, a_kit_that_was_given_as_rules_does_not_mask_its_next_version);
    tcase_add_test(tests, a_reader_that_closes_last_leaves_the_log);
    return suite;
}
