/* Whatever stops a command, the world holds its old content or its new, and the next scan is right. */
#include "partition/base/list.h"
#include "tests/store/faulty_disk.h"
#include "tests/store/stored_worlds.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

typedef enum command {
    FIRST_IMPORT,
    IMPORT,
    IMPORT_AT_ANOTHER_SIDE,
    FIRST_SCAN,
    SCAN_AFTER_EDIT,
    SCAN_WITH_RULES,
    SCAN_THAT_MENDS,
    EDIT,
    UNDO,
    REDO,
    COMMAND_COUNT
} command;

enum {
    KILLS_PER_COMMAND = 20
};

typedef struct trial {
    command command;
    ref_world *models[2]; /* before and after */
    uint64_t results[2];  /* hashes of results that have been held against the naive audit, or 0 */
    uint64_t contents[2];
    int steps; /* that the command takes on the disk */
} trial;

/* Slow builds try only some of the steps. */
static int stride(void)
{
    return test_setting("WORLDSCAN_TEST_STRIDE", 1);
}

static ws_edit_options wall_across(void)
{
    return box_edit("wall", (ws_box){0, 3, ROOM_SIDE - 1, 9});
}

static ws_status run_on(ws_world *world, command chosen, uint32_t threads, ws_error *error)
{
    ws_import_options import = WS_IMPORT_OPTIONS_INIT;
    ws_scan_options scan = WS_SCAN_OPTIONS_INIT;
    ws_edit_options edit = wall_across();
    import.sources = (const char *[]){"kit.json"};
    import.source_count = 1;
    import.cell_side = chosen == IMPORT_AT_ANOTHER_SIDE ? 4 : ROOM_CELL_SIDE;
    scan.threads = threads;
    scan.rules_path = chosen == SCAN_WITH_RULES ? "rules.json" : NULL;
    if (chosen <= IMPORT_AT_ANOTHER_SIDE)
        return ws_import(world, &import, NULL, error);
    if (chosen <= SCAN_THAT_MENDS)
        return ws_scan(world, &scan, NULL, error);
    if (chosen == EDIT)
        return ws_edit(world, &edit, NULL, error);
    return chosen == UNDO ? ws_undo(world, NULL, error) : ws_redo(world, NULL, error);
}

static ws_status run(command chosen, uint32_t threads, ws_error *error)
{
    ws_world *world;
    ws_status status = ws_world_open(WORLD, WS_OPEN_CREATE, NULL, &world, error);
    if (status == WS_OK)
        status = run_on(world, chosen, threads, error);
    ws_world_close(world);
    return status;
}

static void add_wall(ref_world *model)
{
    ck_assert(edit_model(model, &(naive_edit){.options = wall_across()}));
}

/* Leaves WORLD as the command finds it, and the files that the command reads. */
static void set_stage(trial *test)
{
    command chosen = test->command;
    bool new_tiles = chosen == IMPORT || chosen == IMPORT_AT_ANOTHER_SIDE;
    bool edited = new_tiles || chosen == SCAN_AFTER_EDIT || chosen == UNDO;
    ref_world *before = test->models[0] = rubble_room(1),
              *after = test->models[1] = rubble_room(1 + new_tiles);
    ws_world *world = create_world(WORLD);
    if (chosen != FIRST_IMPORT)
        import_model(world, before, ROOM_CELL_SIDE);
    if (edited || chosen == REDO) {
        scan_world(world, NULL);
        edit_world(world, wall_across());
    }
    if (chosen == REDO)
        undo_world(world);
    if (chosen != FIRST_IMPORT && chosen != FIRST_SCAN && chosen != SCAN_AFTER_EDIT)
        scan_world(world, NULL);
    test->contents[0] = content_hash(world);
    ws_world_close(world);
    if (chosen == SCAN_THAT_MENDS)
        run_sql(WORLD, "UPDATE cache_summary SET data = x'00' WHERE id = 3");
    if (chosen == SCAN_WITH_RULES) {
        after->rules.agent.neighbours = 8;
        write_text("rules.json", "{\"agent\": {\"neighbours\": 8}}");
    }
    ref_write_kit(after, "kit.json");
    if (edited)
        add_wall(before);
    if (chosen == EDIT || chosen == REDO || (edited && chosen != UNDO))
        add_wall(after);
}

static void rewind_world(const trial *test)
{
    remove_world(WORLD);
    if (test->command != FIRST_IMPORT)
        copy_file("before.wsdb", WORLD);
}

static trial begin_trial(int chosen)
{
    ws_error error;
    trial test = {.command = (command)chosen};
    install_faulty_disk();
    set_stage(&test);
    if (chosen != FIRST_IMPORT)
        copy_file(WORLD, "before.wsdb");
    plan_fault(NO_FAULT, 0);
    assert_ok(run(test.command, 1, &error));
    test.steps = disk_steps();
    ws_world *world = open_world(WORLD, WS_OPEN_READ);
    test.contents[1] = content_hash(world);
    ws_world_close(world);
    return test;
}

static void end_trial(trial *test)
{
    ref_world_free(test->models[0]);
    ref_world_free(test->models[1]);
}

static void assert_right_results(trial *test, ws_world *world, bool is_new, const char *label)
{
    uint64_t hash = results_hash(world);
    if (!test->results[is_new]) {
        assert_results(world, test->models[is_new]);
        test->results[is_new] = hash;
    }
    ck_assert_msg(hash == test->results[is_new], "%s: the results are not those of a fresh scan", label);
}

/* Returns whether the world has the new content. */
static bool assert_whole(trial *test, int step)
{
    char label[32];
    snprintf(label, sizeof label, "step %d of %d", step, test->steps);
    ws_error error;
    plan_fault(NO_FAULT, 0);
    ws_world *world = open_world(WORLD, test->command == FIRST_IMPORT ? WS_OPEN_CREATE : WS_OPEN_WRITE);
    uint64_t content = content_hash(world);
    bool is_new = content == test->contents[1];
    ck_assert_msg(is_new || content == test->contents[0], "%s: the content is neither old nor new", label);
    if (content == 0)
        assert_ok(run_on(world, FIRST_IMPORT, 1, &error));
    if (test->command != SCAN_THAT_MENDS) {
        ck_assert_msg(ws_verify(world, NULL, NULL, NULL, &error) == WS_OK, "%s: %s", label, error.message);
        ws_world_info info = world_info(world);
        if (info.scanned && !info.stale)
            assert_right_results(test, world, is_new, label);
    }
    assert_ok(run_on(world, SCAN_AFTER_EDIT, 1, &error));
    assert_right_results(test, world, is_new, label);
    ws_world_close(world);
    ck_assert_msg(count_files(WORLD) == 1, "%s: more than one file is left", label);
    return is_new;
}

static void kill_at(const trial *test, int step)
{
    rewind_world(test);
    pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        plan_fault(KILL, step);
        run(test->command, 1, NULL);
        _exit(0);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_msg(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL, "step %d was not reached", step);
}

/* One seeded point in each twentieth of the command, so that all its phases are hit. */
START_TEST(a_killed_command_leaves_the_old_world_or_the_new)
{
    trial test = begin_trial(_i);
    test_random random = {(uint64_t)(test_setting("WORLDSCAN_TEST_FIRST_SEED", 1) * COMMAND_COUNT + _i)};
    int kills = KILLS_PER_COMMAND / stride();
    bool was_new = false;
    for (int i = 0; i < kills; i++) {
        int step = (i * test.steps + random_between(&random, 0, test.steps - 1)) / kills;
        kill_at(&test, step);
        bool is_new = assert_whole(&test, step);
        ck_assert_msg(is_new || !was_new, "step %d lost what had been committed", step);
        was_new = is_new;
    }
    end_trial(&test);
}
END_TEST

static void fail_each_step(int chosen, disk_fault fault, const char *words)
{
    trial test = begin_trial(chosen);
    int failures = 0;
    for (int step = chosen % stride(); step < test.steps; step += stride()) {
        ws_error error;
        rewind_world(&test);
        plan_fault(fault, step);
        ws_status status = run(test.command, 1 + (uint32_t)step % 2, &error);
        if (struck_step() < 0 && status == WS_OK)
            continue;
        step = WS_MAX(step, struck_step()); /* a full disk waits for a step that needs space */
        ck_assert_msg(status == WS_OK || (status == WS_IO_FAILED && strstr(error.message, words) &&
                                          strstr(error.message, WORLD)),
                      "step %d: status %d: %s", step, status, error.message);
        failures += status != WS_OK;
        ck_assert_msg(assert_whole(&test, step) || status != WS_OK, "step %d: success, but no change", step);
    }
    ck_assert_int_gt(failures, 0);
    end_trial(&test);
}

START_TEST(each_failing_write_is_reported_and_loses_nothing)
{
    fail_each_step(_i, FAIL_ONE, "a read or write failed");
}
END_TEST

START_TEST(a_full_disk_is_reported_and_loses_nothing)
{
    fail_each_step(_i, FILL_UP, "the disk is full");
}
END_TEST

START_TEST(a_copy_that_fails_leaves_the_file_that_was_there)
{
    ws_error error;
    ref_world *model = rubble_room(1);
    install_faulty_disk();
    store_room(model);
    ws_world *world = open_world(WORLD, WS_OPEN_READ);
    int failures = 0;
    for (int step = 0; step == 0 || struck_step() >= 0; step++) {
        write_text("copy.wsdb", "precious");
        plan_fault(_i ? FILL_UP : FAIL_ONE, step);
        ws_status status = ws_world_copy(world, "copy.wsdb", &REPLACING, NULL, &error);
        char *bytes = read_file("copy.wsdb", NULL);
        ck_assert_msg(status == WS_OK || status == WS_IO_FAILED, "step %d: %s", step, error.message);
        ck_assert_str_eq(bytes, status == WS_OK ? "SQLite format 3" : "precious");
        ck_assert_int_eq(count_files("copy"), 1);
        failures += status != WS_OK;
        free(bytes);
    }
    ck_assert_int_gt(failures, 10);
    ws_world_close(world);
    ref_world_free(model);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("crashes");
    tcase_add_loop_test(test_case(suite, "kills"), a_killed_command_leaves_the_old_world_or_the_new, 0,
                        COMMAND_COUNT);
    TCase *disk = test_case(suite, "disk");
    tcase_add_loop_test(disk, each_failing_write_is_reported_and_loses_nothing, 0, COMMAND_COUNT);
    tcase_add_loop_test(disk, a_full_disk_is_reported_and_loses_nothing, 0, COMMAND_COUNT);
    tcase_add_loop_test(disk, a_copy_that_fails_leaves_the_file_that_was_there, 0, 2);
    return suite;
}
