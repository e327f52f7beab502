/* A caller that was built against an earlier header has shorter structs. Here each ends at a page that
 * faults. */
#include "tests/support/support.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static ws_error error;
static ws_world *world;

static void *before_guard(size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    int zeros = open("/dev/zero", O_RDWR);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE, zeros, 0);
    close(zeros);
    ck_assert(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0);
    return pages + page - size;
}

/* As it was before it gained `field`. Its size is a multiple of its alignment, as a compiler makes it. */
#define SIZE_BEFORE(type, field) (offsetof(type, field) / _Alignof(type) * _Alignof(type))
#define OLDER(type, field) type##_init(before_guard(SIZE_BEFORE(type, field)), SIZE_BEFORE(type, field))

static void make_world(void)
{
    assert_ok(ws_world_open("w.wsdb", WS_OPEN_CREATE, OLDER(ws_observer, progress), &world, &error));
    ws_generate_options *options = OLDER(ws_generate_options, seed);
    options->kind = "checkerboard";
    options->side = 16;
    options->cell_side = 4;
    ws_work *work = OLDER(ws_work, cells_written);
    assert_ok(ws_generate(world, options, work, &error));
    assert_ok(ws_scan(world, OLDER(ws_scan_options, rules_path), work, &error));
    ck_assert(work->size == offsetof(ws_work, cells_written) && work->cells_total == 16 &&
              work->maps_imported == 1);
}

static void close_world(void)
{
    ws_world_close(world);
}

START_TEST(changes_take_the_defaults_of_missing_fields)
{
    write_text("m.map", "type octile\nheight 1\nwidth 2\nmap\n.@\n");
    ws_import_options *import = OLDER(ws_import_options, rules_path);
    import->sources = (const char *[]){"m.map"};
    import->source_count = 1;
    assert_ok(ws_import(world, import, NULL, &error));
    ws_edit_options *edit = OLDER(ws_edit_options, max_tiles);
    edit->map = "m";
    edit->module = "@";
    const ws_edit_record *record;
    assert_ok(ws_edit(world, edit, &record, &error));
    ck_assert(record->tiles_changed == 1 && record->options->max_tiles == 1 << 24);
    ck_assert_uint_eq(record->options->size, sizeof(ws_edit_options));
    ws_verification *totals = OLDER(ws_verification, summaries);
    assert_ok(ws_verify(world, NULL, NULL, totals, &error));
    ck_assert_uint_eq(totals->cells, 17);
}
END_TEST

static bool count_finding(void *count, const ws_finding *finding)
{
    *(uint64_t *)count += finding->kind == WS_KIND_UNREACHABLE;
    return true;
}

static bool count_columns(void *count, const ws_plot *plot)
{
    *(uint64_t *)count += (uint64_t)plot->width * plot->height;
    return true;
}

static bool count_viewpoint(void *count, const ws_viewpoint *viewpoint)
{
    *(uint64_t *)count += viewpoint->planes != NULL;
    return true;
}

START_TEST(queries_take_them)
{
    ws_snapshot *snapshot;
    const ws_gate *gate;
    uint64_t findings = 0, columns = 0, viewpoints = 0;
    assert_ok(ws_snapshot_open(world, &snapshot, &error));
    const ws_map *map = ws_snapshot_map(snapshot, 0);
    ws_view_options *view = OLDER(ws_view_options, cache_bytes);
    view->stride = 1;
    assert_ok(ws_snapshot_gate(snapshot, OLDER(ws_gate_options, today), &gate, &error));
    assert_ok(ws_snapshot_findings(snapshot, OLDER(ws_query, limit), count_finding, &findings, &error));
    assert_ok(
        ws_snapshot_plots(snapshot, map, OLDER(ws_plot_query, stride), count_columns, &columns, &error));
    assert_ok(ws_snapshot_viewpoints(snapshot, map, view, count_viewpoint, &viewpoints, &error));
    ck_assert(findings == 127 && columns == 256 && viewpoints == 1);
    ws_snapshot_close(snapshot);
}
END_TEST

START_TEST(streams_and_replays_take_them)
{
    ws_stream *stream;
    ws_tile *tile = OLDER(ws_tile, floor);
    assert_ok(ws_stream_open(world, OLDER(ws_stream_options, block_side), &stream, &error));
    assert_ok(ws_stream_set_source(stream, 0, OLDER(ws_stream_source, range), &error));
    assert_ok(ws_stream_wait(stream, WS_UNTIL_LOADED, &error));
    ck_assert(ws_stream_tile(stream, NULL, 15, 15, tile) && tile->module);
    ws_stream_close(stream);

    ws_replay *replay;
    const ws_replay_result *result;
    ws_replay_options *options = OLDER(ws_replay_options, range);
    options->bandwidth = 1000;
    assert_ok(ws_replay_open(world, &replay, &error));
    assert_ok(ws_replay_add(replay, OLDER(ws_replay_point, range), &error));
    assert_ok(ws_replay_run(replay, options, &result, &error));
    ck_assert_uint_eq(result->figures->loads, 16);
    ws_replay_close(replay);
}
END_TEST

START_TEST(a_struct_that_is_newer_or_was_never_begun_is_refused)
{
    size_t size = sizeof(ws_scan_options) + 8;
    ws_scan_options *newer = ws_scan_options_init(before_guard(size), size);
    ck_assert_int_eq(ws_scan(world, newer, NULL, &error), WS_BAD_INPUT);
    assert_contains(error.message, "no newer than this library");
    ck_assert_int_eq(ws_scan(world, &(ws_scan_options){0}, NULL, &error), WS_BAD_INPUT);
    assert_contains(error.message, "ws_scan_options_init");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("sizes");
    TCase *tests = test_case(suite, "sizes");
    tcase_add_checked_fixture(tests, make_world, close_world);
    tcase_add_test(tests, changes_take_the_defaults_of_missing_fields);
    tcase_add_test(tests, queries_take_them);
    tcase_add_test(tests, streams_and_replays_take_them);
    tcase_add_test(tests, a_struct_that_is_newer_or_was_never_begun_is_refused);
    return suite;
}
