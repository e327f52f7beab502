/* Readers beside a writer, two writers, copies, and folders that cannot be written. */
#include "partition/base/list.h"
#include "store/sql.h"
#include "stream/world.h"
#include "tests/store/faulty_disk.h"
#include "tests/store/stored_worlds.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

enum {
    NOBODY = 65534
};

/* An observer that lets a test act in the middle of a call. */
typedef struct bystander {
    void (*on_progress)(struct bystander *self);
    void (*on_warning)(struct bystander *self);
    int reports, warnings;
    char warning[1024];
    ref_world *model;
    ws_snapshot *snapshot;
    ws_world *other;
} bystander;

static bool hear_progress(void *context, const ws_progress *progress)
{
    (void)progress;
    bystander *self = context;
    self->reports++;
    if (self->on_progress)
        self->on_progress(self);
    return true;
}

static void hear_warning(void *context, const char *message)
{
    bystander *self = context;
    self->warnings++;
    snprintf(self->warning, sizeof self->warning, "%s", message);
    if (self->on_warning)
        self->on_warning(self);
}

static ws_world *open_watched(bystander *self)
{
    ws_error error;
    ws_world *world;
    ws_observer observer = {sizeof observer, self, hear_warning, hear_progress};
    assert_ok(ws_world_open(WORLD, WS_OPEN_WRITE, &observer, &world, &error));
    return world;
}

static ws_edit_options wall_across(void)
{
    return box_edit("wall", (ws_box){0, 3, ROOM_SIDE - 1, 3});
}

static void await_success(pid_t child)
{
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
}

static bool add_tiles(void *context, const ws_finding *finding)
{
    *(uint64_t *)context += finding->tiles;
    return true;
}

/* Also fails the test unless the single pockets add up to the map's total. */
static uint64_t unreachable_tiles(ws_snapshot *snapshot)
{
    ws_error error;
    ws_query query = WS_QUERY_INIT;
    query.kinds = 1U << WS_KIND_UNREACHABLE;
    query.brief = true;
    uint64_t listed = 0;
    assert_ok(ws_snapshot_findings(snapshot, &query, add_tiles, &listed, &error));
    ck_assert_uint_eq(listed, ws_snapshot_map(snapshot, 0)->unreachable_tiles);
    return listed;
}

static uint64_t unreachable_in(const char *path)
{
    ws_error error;
    ws_snapshot *snapshot;
    ws_world *world = open_world(path, WS_OPEN_READ);
    assert_ok(ws_snapshot_open(world, &snapshot, &error));
    uint64_t tiles = unreachable_tiles(snapshot);
    ws_snapshot_close(snapshot);
    ws_world_close(world);
    return tiles;
}

static void read_and_copy(bystander *self)
{
    ws_error error;
    ws_world *world = open_world(WORLD, WS_OPEN_READ);
    assert_ok(ws_verify(world, NULL, NULL, NULL, &error));
    assert_ok(ws_world_copy(world, "copy.wsdb", &REPLACING, NULL, &error));
    ws_world_close(world);
    ck_assert_int_eq(count_files("copy"), 1);
    ck_assert_uint_eq(unreachable_in(WORLD), unreachable_in("before.wsdb"));
    ck_assert_uint_eq(unreachable_in("copy.wsdb"), unreachable_in("before.wsdb"));
    world = open_world("copy.wsdb", WS_OPEN_WRITE);
    scan_as(world, self->model);
    ws_world_close(world);
}

START_TEST(queries_and_copies_during_a_scan_see_the_former_results)
{
    install_faulty_disk();
    bystander watcher = {.model = rubble_room(1)};
    store_room(watcher.model);
    copy_file(WORLD, "before.wsdb");
    ws_world *world = open_watched(&watcher);
    edit_both(world, watcher.model, wall_across());
    watcher.on_progress = read_and_copy;
    watcher.reports = 0;
    ws_scan_options options = WS_SCAN_OPTIONS_INIT;
    options.threads = 3;
    scan_world(world, &options);
    ck_assert_int_ge(watcher.reports, ROOM_CELLS);
    ck_assert_uint_gt(unreachable_in(WORLD), unreachable_in("before.wsdb"));
    ws_world_close(world);
    ck_assert_int_eq(count_files(WORLD), 1);
    ref_world_free(watcher.model);
}
END_TEST

START_TEST(a_snapshot_outlives_an_import_and_a_scan)
{
    ws_error error;
    ref_world *first = rubble_room(1), *second = rubble_room(2);
    store_room(first);
    ws_world *writer = open_world(WORLD, WS_OPEN_WRITE), *reader = open_world(WORLD, WS_OPEN_READ);
    scan_world(writer, NULL);
    ws_snapshot *snapshot;
    assert_ok(ws_snapshot_open(reader, &snapshot, &error));
    uint64_t before = unreachable_tiles(snapshot);
    import_model(writer, second, 4);
    scan_as(writer, second);
    ws_world_close(writer);
    ck_assert_uint_eq(unreachable_tiles(snapshot), before);
    assert_ok(ws_world_copy(reader, "copy.wsdb", NULL, NULL, &error));
    ws_snapshot_close(snapshot);
    assert_results(reader, second);
    ws_world_close(reader);
    ck_assert_int_eq(count_files(WORLD), 1);
    reader = open_world("copy.wsdb", WS_OPEN_READ);
    assert_results(reader, first);
    ws_world_close(reader);
    ref_world_free(first);
    ref_world_free(second);
}
END_TEST

static void close_snapshot(bystander *self)
{
    ws_snapshot_close(self->snapshot);
    self->snapshot = NULL;
}

START_TEST(a_writer_waits_for_a_reader_that_came_first_or_gives_up)
{
    ws_error error;
    install_faulty_disk();
    bystander watcher = {.model = rubble_room(1), .on_warning = _i ? close_snapshot : NULL};
    store_room(watcher.model);
    ws_world *writer = open_watched(&watcher), *reader = open_world(WORLD, WS_OPEN_READ);
    assert_ok(ws_snapshot_open(reader, &watcher.snapshot, &error));
    ws_edit_options edit = wall_across();
    ck_assert_int_eq(ws_edit(writer, &edit, NULL, &error), _i ? WS_OK : WS_BUSY);
    ck_assert_int_eq(watcher.warnings, 1);
    assert_contains(watcher.warning, WORLD ": another process is reading it; waiting up to 10 seconds");
    if (!_i) {
        assert_contains(error.message, "another process is using it; try again");
        close_snapshot(&watcher);
        edit_world(writer, edit);
    }
    ck_assert(edit_model(watcher.model, &(naive_edit){.options = edit}));
    scan_as(writer, watcher.model);
    ws_world_close(writer);
    ws_world_close(reader);
    ref_world_free(watcher.model);
}
END_TEST

static void try_to_write(bystander *self)
{
    ws_error error;
    bystander second = {0};
    ws_edit_options edit = wall_across();
    ws_world *world = open_watched(&second);
    ck_assert_int_eq(ws_scan(world, NULL, NULL, &error), WS_BUSY);
    assert_contains(second.warning, WORLD ": another process is writing it; waiting up to 30 seconds");
    assert_contains(error.message, "try again when that has finished");
    ck_assert_int_eq(ws_edit(world, &edit, NULL, &error), WS_BUSY);
    ws_world_close(world);
    ck_assert_int_eq(ws_world_copy(self->other, WORLD, &REPLACING, NULL, &error), WS_BUSY);
    self->on_progress = NULL;
}

START_TEST(a_second_writer_waits_and_then_gives_up)
{
    install_faulty_disk();
    bystander watcher = {.model = rubble_room(1), .on_progress = try_to_write};
    store_room(watcher.model);
    copy_file(WORLD, "other.wsdb");
    watcher.other = open_world("other.wsdb", WS_OPEN_READ);
    ws_world *world = open_watched(&watcher);
    ws_scan_options options = WS_SCAN_OPTIONS_INIT;
    options.full = true;
    scan_world(world, &options);
    ck_assert(watcher.on_progress == NULL);
    assert_results(world, watcher.model);
    ws_world_close(world);
    ws_world_close(watcher.other);
    ck_assert_int_eq(count_files(WORLD), 1);
    ref_world_free(watcher.model);
}
END_TEST

/* Each opens the world anew every time, so the log comes and goes under the others. */
static void take_turns(int number, int rounds)
{
    for (int round = 0; round < rounds; round++) {
        ws_world *world = open_world(WORLD, WS_OPEN_WRITE);
        ws_scan_options options = WS_SCAN_OPTIONS_INIT;
        options.threads = 2;
        edit_world(world, tile_edit("wall", round % ROOM_SIDE, 3 + number));
        scan_world(world, &options);
        ws_world_close(world);
        unreachable_in(WORLD);
    }
}

START_TEST(processes_that_write_at_once_take_turns)
{
    ws_error error;
    pid_t children[3];
    int rounds = test_setting("WORLDSCAN_TEST_ROUNDS", 8);
    ref_world *model = rubble_room(1);
    store_room(model);
    for (int i = 0; i < (int)WS_COUNT_OF(children); i++) {
        children[i] = fork();
        if (children[i] == 0) {
            take_turns(i, rounds);
            _exit(0);
        }
        put_box(model, (ws_box){0, 3 + i, WS_MIN(rounds, ROOM_SIDE) - 1, 3 + i}, REF_WALL, 0);
    }
    for (size_t i = 0; i < WS_COUNT_OF(children); i++)
        await_success(children[i]);
    ws_world *world = open_world(WORLD, WS_OPEN_READ);
    assert_results(world, model);
    assert_ok(ws_verify(world, NULL, NULL, NULL, &error));
    ws_world_close(world);
    ck_assert_int_eq(count_files(WORLD), 1);
    ref_world_free(model);
}
END_TEST

/* Leaves the edit and its results in the log alone. */
static void die_after_an_edit(void)
{
    pid_t child = fork();
    if (child == 0) {
        ws_world *world = open_world(WORLD, WS_OPEN_WRITE);
        ws_scan_options options = WS_SCAN_OPTIONS_INIT;
        options.threads = 1;
        edit_world(world, wall_across());
        scan_world(world, &options);
        raise(SIGKILL);
    }
    ck_assert_int_eq(waitpid(child, NULL, 0), child);
    ck_assert_int_eq(count_files(WORLD), 3);
}

typedef enum leftover {
    FINISHED,
    COPIED_WITH_LOG_ON,
    LOG_ON,
    LOG_AND_INDEX,
    LOG_ALONE,
    LEFTOVER_COUNT
} leftover;

static void leave_world(leftover kind, ref_world *model)
{
    ws_error error;
    store_room(model);
    if (kind == FINISHED)
        return;
    die_after_an_edit();
    ck_assert(edit_model(model, &(naive_edit){.options = wall_across()}));
    if (kind == LOG_ON)
        run_sql(WORLD, "PRAGMA wal_checkpoint");
    if (kind == LOG_ALONE)
        remove(WORLD "-shm");
    if (kind == COPIED_WITH_LOG_ON) {
        ws_world *world = open_world(WORLD, WS_OPEN_READ);
        assert_ok(ws_world_copy(world, "copy.wsdb", NULL, NULL, &error));
        ws_world_close(world);
        char *header = read_file("copy.wsdb", NULL);
        ck_assert_int_eq(header[18], 1); /* any SQLite can read it without making a log */
        free(header);
        ck_assert_int_eq(rename("copy.wsdb", WORLD), 0);
    }
}

static void read_without_rights(const ref_world *model)
{
    ws_error error;
    ck_assert(geteuid() != 0 || setuid(NOBODY) == 0);
    ck_assert_ptr_null(fopen("probe", "w"));
    ws_world *world = open_world(WORLD, WS_OPEN_READ);
    assert_results(world, model);
    assert_ok(ws_world_copy(world, "../out/copy.wsdb", NULL, NULL, &error));
    ck_assert_int_eq(ws_world_copy(world, "copy.wsdb", NULL, NULL, &error), WS_BAD_INPUT);
    assert_contains(error.message, "copy.wsdb: cannot be");
    ws_world_close(world);
    world = open_world(WORLD, WS_OPEN_WRITE);
    assert_ok(ws_verify(world, NULL, NULL, NULL, &error));
    ck_assert_int_eq(ws_scan(world, NULL, NULL, &error), WS_BAD_INPUT);
    assert_contains(error.message, WORLD ": cannot be written; make the file and its folder writable");
    ws_world_close(world);
}

/* With the files themselves writable or not. */
START_TEST(a_world_can_be_read_in_a_folder_that_cannot_be_written)
{
    static const char *const files[] = {WORLD, WORLD "-wal", WORLD "-shm"};
    ref_world *model = rubble_room(1);
    ck_assert(chmod("..", 0755) == 0 && chmod(".", 0755) == 0 && mkdir("out", 0) == 0 &&
              chmod("out", 0777) == 0);
    ck_assert(mkdir("100% read?only#", 0755) == 0 && chdir("100% read?only#") == 0);
    leave_world((leftover)(_i / 2), model);
    for (size_t i = 0; i < WS_COUNT_OF(files); i++)
        chmod(files[i], _i % 2 ? 0666 : 0444);
    ck_assert_int_eq(chmod(".", 0555), 0);
    pid_t child = fork();
    if (child == 0) {
        read_without_rights(model);
        _exit(0);
    }
    await_success(child);
    ws_world *copy = open_world("../out/copy.wsdb", WS_OPEN_READ);
    assert_results(copy, model);
    ws_world_close(copy);
    ref_world_free(model);
}
END_TEST

START_TEST(a_copy_replaces_a_file_only_when_asked_and_never_the_world)
{
    ws_error error;
    ref_world *model = rubble_room(1);
    store_room(model);
    ws_world *world = open_world(WORLD, WS_OPEN_READ);
    write_text("taken", "precious");
    ck_assert_int_eq(symlink(WORLD, "alias"), 0);
    static const char *const refused[][2] = {{"taken", "exists already"},
                                             {".", "is a folder"},
                                             {"alias", "is the world itself"},
                                             {WORLD "-wal", "is the world itself"},
                                             {WORLD "-lock", "is the world itself"},
                                             {"no/copy", "its folder does not exist"}};
    for (size_t i = 0; i < WS_COUNT_OF(refused); i++) {
        ck_assert_int_eq(ws_world_copy(world, refused[i][0], i > 0 ? &REPLACING : NULL, NULL, &error),
                         WS_BAD_INPUT);
        assert_contains(error.message, refused[i][1]);
    }
    uint64_t bytes;
    size_t size;
    assert_ok(ws_world_copy(world, "taken", &REPLACING, &bytes, &error));
    free(read_file("taken", &size));
    ck_assert_uint_eq(bytes, size);
    ws_world_close(world);
    ref_world_free(model);
}
END_TEST

/* The log of the world that was there must not be applied to the copy. */
START_TEST(a_copy_restores_a_world_that_was_left_with_its_log)
{
    ws_error error;
    ref_world *model = rubble_room(1);
    store_room(model);
    copy_file(WORLD, "backup.wsdb");
    die_after_an_edit();
    if (_i)
        remove(WORLD);
    ws_world *world = open_world("backup.wsdb", WS_OPEN_READ);
    assert_ok(ws_world_copy(world, WORLD, &REPLACING, NULL, &error));
    ws_world_close(world);
    ck_assert_int_eq(count_files(WORLD), 1);
    world = open_world(WORLD, WS_OPEN_READ);
    assert_results(world, model);
    ws_world_close(world);
    ref_world_free(model);
}
END_TEST

static const sqlite3_io_methods *real_methods;
static ws_world *closes_meanwhile;
static uv_thread_t closer;
static uv_sem_t closer_moved, first_closed;
static sqlite3_vfs patient_vfs;

static void close_world(void *world)
{
    ws_world_close(world);
    uv_sem_post(&closer_moved);
}

static int sleep_until_first_closed(sqlite3_vfs *vfs, int microseconds)
{
    (void)vfs;
    uv_sem_post(&closer_moved);
    uv_sem_wait(&first_closed);
    uv_sem_post(&first_closed);
    return microseconds;
}

/* A connection does this as it closes, after its last try to end the log and before it unlocks the file. The
   other one then goes as far as it can. */
static int unmap_index(sqlite3_file *file, int deletes)
{
    patient_vfs = *sqlite3_vfs_find(NULL);
    patient_vfs.zName = "patient";
    patient_vfs.xSleep = sleep_until_first_closed;
    sqlite3_vfs_register(&patient_vfs, 1);
    ck_assert_int_eq(uv_thread_create(&closer, close_world, closes_meanwhile), 0);
    uv_sem_wait(&closer_moved);
    return real_methods->xShmUnmap(file, deletes);
}

START_TEST(two_that_close_at_once_leave_one_file)
{
    ref_world *model = rubble_room(1);
    store_room(model);
    ws_world *world = open_world(WORLD, WS_OPEN_WRITE);
    scan_world(world, NULL);
    ws__checkpointer_close(&world->checkpointer);
    closes_meanwhile = open_world(WORLD, WS_OPEN_READ);
    sqlite3_file *file;
    sqlite3_file_control(world->store->db, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    real_methods = file->pMethods;
    sqlite3_io_methods watched = *real_methods;
    watched.xShmUnmap = unmap_index;
    file->pMethods = &watched;
    uv_sem_init(&closer_moved, 0);
    uv_sem_init(&first_closed, 0);
    ws_world_close(world);
    uv_sem_post(&first_closed);
    ck_assert_int_eq(uv_thread_join(&closer), 0);
    sqlite3_vfs_unregister(&patient_vfs);
    ck_assert_int_eq(count_files(WORLD), 1);
    ref_world_free(model);
}
END_TEST

START_TEST(a_folder_that_another_program_has_locked_does_not_stop_closing)
{
    ref_world *model = rubble_room(1);
    store_room(model);
    install_faulty_disk(); /* which never sleeps */
    int folder = open(".", O_RDONLY);
    ck_assert_int_eq(flock(folder, LOCK_EX), 0);
    ws_world *world = open_world(WORLD, WS_OPEN_WRITE);
    scan_world(world, NULL);
    ws_world_close(open_world(WORLD, WS_OPEN_READ));
    ws_world_close(world);
    ck_assert_int_eq(count_files(WORLD), 1);
    close(folder);
    ref_world_free(model);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("sharing");
    TCase *tests = test_case(suite, "sharing");
    tcase_add_test(tests, queries_and_copies_during_a_scan_see_the_former_results);
    tcase_add_test(tests, a_snapshot_outlives_an_import_and_a_scan);
    tcase_add_loop_test(tests, a_writer_waits_for_a_reader_that_came_first_or_gives_up, 0, 2);
    tcase_add_test(tests, a_second_writer_waits_and_then_gives_up);
    tcase_add_loop_test(tests, a_world_can_be_read_in_a_folder_that_cannot_be_written, 0, 2 * LEFTOVER_COUNT);
    tcase_add_test(tests, a_copy_replaces_a_file_only_when_asked_and_never_the_world);
    tcase_add_loop_test(tests, a_copy_restores_a_world_that_was_left_with_its_log, 0, 2);
    tcase_add_test(tests, two_that_close_at_once_leave_one_file);
    tcase_add_test(tests, a_folder_that_another_program_has_locked_does_not_stop_closing);
    tcase_add_test(test_case(suite, "turns"), processes_that_write_at_once_take_turns);
    return suite;
}
