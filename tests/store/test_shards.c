/* Shards and their merge give what one scan does, and parts that do not fit are named and change nothing. */
#include "stream/scan/part.h"
#include "tests/store/faulty_disk.h"
#include "tests/store/stored_worlds.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define OTHER "other.wsdb"

enum {
    DEFAULT_SEEDS = 60,
    CHANGES = 3,
    KILLS = 20
};

static const char *const folder[] = {"parts"};

typedef struct file_name {
    char text[32];
} file_name;

static file_name part_name(uint32_t index)
{
    file_name name;
    snprintf(name.text, sizeof name.text, "parts/%u.part", index);
    return name;
}

static bool write_to(void *file, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, file) == size;
}

static ws_shard_options shard_of(uint32_t index, uint32_t count)
{
    ws_shard_options options = WS_SHARD_OPTIONS_INIT;
    options.index = index;
    options.count = count;
    options.threads = 1;
    return options;
}

static ws_work run_shard(const char *world_path, ws_shard_options options, const char *path)
{
    ws_error error;
    ws_work work = WS_WORK_INIT;
    mkdir(folder[0], 0777);
    ws_world *world = open_world(world_path, WS_OPEN_UNTOUCHED);
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    assert_ok(ws_scan_shard(world, &options, write_to, file, &work, &error));
    ck_assert_int_eq(fclose(file), 0);
    ws_world_close(world);
    return work;
}

/* Replaces the parts. `random`, unless NULL, picks each shard's options. Returns how many cells they had. */
static uint64_t run_shards(const char *world_path, uint32_t count, test_random *random)
{
    uint64_t cells = 0;
    for (uint32_t index = count; remove(part_name(index).text) == 0; index++) {
    }
    for (uint32_t index = 0; index < count; index++) {
        ws_shard_options options = shard_of(index, count);
        options.threads = random ? (uint32_t)random_between(random, 1, 4) : 1;
        options.full = random && random_chance(random, 30);
        cells += run_shard(world_path, options, part_name(index).text).cells_total;
    }
    return cells;
}

static ws_status merge(ws_work *work, ws_error *error)
{
    ws_world *world;
    ws_scan_options options = WS_SCAN_OPTIONS_INIT;
    options.threads = 1;
    ws_status status = ws_world_open(WORLD, WS_OPEN_WRITE, NULL, &world, error);
    if (status == WS_OK)
        status = ws_merge(world, folder, 1, &options, work, error);
    ws_world_close(world);
    return status;
}

static uint64_t file_hash(const char *path)
{
    size_t size;
    char *bytes = read_file(path, &size);
    uint64_t hash = ws__hash(0, bytes, size);
    free(bytes);
    return hash;
}

static void import_into(const char *path, const ref_world *model, int32_t cell_side)
{
    ws_world *world = create_world(path);
    import_model(world, model, cell_side);
    ws_world_close(world);
}

/* ---- Right results ---- */

static ref_world *random_model(test_random *random, int seed)
{
    ref_world *model = ref_random_world(random);
    if (seed % 5 < 2)
        ref_add_random_budgets(random, model);
    return model;
}

static uint32_t random_count(test_random *random)
{
    return (uint32_t)random_between(random, 1, random_chance(random, 20) ? 40 : 6);
}

static void assert_as_after_a_scan(const ref_world *model)
{
    ws_error error;
    ws_world *world = open_world(WORLD, WS_OPEN_WRITE);
    assert_results(world, model);
    assert_ok(ws_verify(world, NULL, NULL, NULL, &error));
    ck_assert_uint_eq(scan_world(world, NULL).cells_decoded, 0);
    ws_world_close(world);
}

START_TEST(shards_of_another_import_give_the_results_of_one_scan)
{
    ws_error error;
    test_random random = {(uint64_t)_i};
    ref_world *model = random_model(&random, _i);
    int32_t side = cell_side_at(random_between(&random, 0, _i % 4 ? 2 : CELL_SIDE_COUNT - 1));
    import_into(WORLD, model, side);
    import_into(OTHER, model, side);
    run_sql(OTHER, "UPDATE world SET revision = 77"); /* must leave no trace in a summary */
    uint64_t cells = run_shards(OTHER, random_count(&random), &random);
    ws_work work = WS_WORK_INIT;
    assert_ok(merge(&work, &error));
    ck_assert_uint_eq(work.cells_total, cells);
    ck_assert_uint_eq(work.cells_labelled + work.samples_viewed, 0);
    assert_as_after_a_scan(model);

    ws_world *merged = open_world(WORLD, WS_OPEN_READ), *scanned = open_world(OTHER, WS_OPEN_WRITE);
    scan_world(scanned, NULL);
    ck_assert_uint_eq(results_hash(merged), results_hash(scanned));
    ws_world_close(merged);
    ws_world_close(scanned);
    ref_world_free(model);
}
END_TEST

static void change_model(test_random *random, ref_world *model)
{
    ref_map *map = &model->maps[random_between(random, 0, model->map_count - 1)];
    if (model->rules.view.stride && random_chance(random, 30))
        ref_change_budgets(random, model);
    else if (random_chance(random, 30))
        ref_randomize_places(random, (ref_features){.places = true}, model);
    else
        ref_fill(map, ref_random_box(random, ref_random_point(random, map, 2), 12),
                 (ref_tile){.module = random_between(random, 0, model->rules.module_count - 1)});
    ref_ground_entrances(model);
}

/* So shards find summaries that are current, stale and partly stale, and a scan finds those of a merge. */
START_TEST(merges_and_scans_may_take_turns_as_a_world_changes)
{
    ws_error error;
    test_random random = {(uint64_t)_i};
    ref_world *model = random_model(&random, _i);
    int32_t side = cell_side_at(random_between(&random, 0, 3));
    for (int round = 0; round <= CHANGES; round++) {
        import_into(WORLD, model, side);
        if (random_chance(&random, 70)) {
            run_shards(WORLD, random_count(&random), &random);
            assert_ok(merge(NULL, &error));
        } else {
            ws_world *world = open_world(WORLD, WS_OPEN_WRITE);
            scan_world(world, NULL);
            ws_world_close(world);
        }
        assert_as_after_a_scan(model);
        change_model(&random, model);
    }
    ref_world_free(model);
}
END_TEST

START_TEST(a_part_has_the_same_bytes_however_it_is_made)
{
    test_random random = {(uint64_t)_i};
    ref_world *model = random_model(&random, _i);
    import_into(WORLD, model, 4);
    ws_shard_options options = shard_of((uint32_t)_i % 3, 3);
    run_shard(WORLD, options, "first");
    ws_world *world = open_world(WORLD, WS_OPEN_WRITE);
    scan_world(world, NULL);
    ws_world_close(world);
    for (options.threads = 2; options.threads < 8; options.threads += 2) {
        options.full = options.threads > 2;
        ws_work work = run_shard(WORLD, options, "again");
        ck_assert_uint_eq(work.cells_labelled, options.full ? work.cells_total : 0);
        ck_assert_uint_eq(file_hash("again"), file_hash("first"));
    }
    ref_world_free(model);
}
END_TEST

START_TEST(shares_follow_the_stored_size)
{
    enum {
        SIDE = 256,
        CELLS = 8
    };
    test_random random = {1};
    ref_world *model = plain_model((ws_box){0, 0, SIDE * CELLS - 1, SIDE - 1}, REF_FLOOR);
    for (int32_t y = 0; y < SIDE; y++)
        for (int32_t x = 0; x < 2 * SIDE; x++)
            put_tile(model, x, y, random_chance(&random, 50) ? REF_WALL : REF_FLOOR);
    import_into(WORLD, model, SIDE);
    ck_assert_uint_eq(run_shard(WORLD, shard_of(0, 2), "part").cells_total, 1);
    ck_assert_uint_eq(run_shard(WORLD, shard_of(1, 2), "part").cells_total, CELLS - 1);
    ref_world_free(model);
}
END_TEST

/* ---- Parts that do not fit ---- */

static void shard_room(uint32_t count)
{
    ref_world *model = rubble_room(1);
    import_into(WORLD, model, ROOM_CELL_SIDE);
    run_shards(WORLD, count, NULL);
    ref_world_free(model);
}

static void assert_refused(const char *words)
{
    ws_error error;
    uint64_t before = file_hash(WORLD);
    ck_assert_int_eq(merge(NULL, &error), WS_BAD_PART);
    assert_contains(error.message, words);
    ck_assert_uint_eq(file_hash(WORLD), before);
    ck_assert_int_eq(count_files(WORLD), 1);
}

static bool note_state(void *state, const ws_part *part)
{
    if (part->path && strcmp(part->path, part_name(1).text) == 0)
        *(ws_part_state *)state = part->state;
    return true;
}

static ws_part_state state_with(ws_world *world, const char *bytes, size_t size)
{
    ws_part_state state = WS_PART_MISSING;
    write_bytes(part_name(1).text, bytes, size);
    ws_status status = ws_check_parts(world, folder, 1, note_state, &state, NULL);
    ck_assert_int_eq(status, state == WS_PART_SOUND ? WS_OK : WS_BAD_PART);
    return state;
}

START_TEST(every_truncation_and_flipped_byte_is_found)
{
    shard_room(3);
    size_t size;
    char *bytes = read_file(part_name(1).text, &size);
    ws_world *world = open_world(WORLD, WS_OPEN_UNTOUCHED);
    ck_assert_int_eq(state_with(world, bytes, size), WS_PART_SOUND);
    for (size_t i = 0; i < size; i++) {
        ck_assert_int_eq(state_with(world, bytes, i), WS_PART_CUT_SHORT);
        char was = bytes[i];
        bytes[i] = (char)(was ^ 1 << i % 8);
        ck_assert_int_eq(state_with(world, bytes, size), i < 8 ? WS_PART_NOT_PART : WS_PART_DAMAGED);
        bytes[i] = was;
    }
    ck_assert_int_eq(state_with(world, bytes, size + 1), WS_PART_DAMAGED);
    ws_world_close(world);
    assert_refused("damaged: 1/3 (parts/1.part)");
    free(bytes);
}
END_TEST

/* Adds to a word of a part's head, and mends the checksums. */
static void forge_head(const char *path, size_t offset, uint64_t added)
{
    ws_part_reader reader;
    ws_writer records = {0};
    ws__part_open(&reader, path);
    for (ws_part_record record; ws__part_next(&reader, 1, &record);)
        ws__put_part_record(&records, &record);
    ws__part_close(&reader, NULL);
    ((uint64_t *)&reader.head)[offset / sizeof added] += added;
    if (offset == offsetof(ws_part_head, first_cell))
        reader.head.end_cell += added;
    ws_part_writer writer = {.output = write_to, .context = fopen(path, "wb")};
    ck_assert(ws__part_begin(&writer, &reader.head, NULL) == WS_OK &&
              ws__part_add(&writer, ws__written(&records), NULL) == WS_OK &&
              ws__part_end(&writer, NULL) == WS_OK);
    fclose(writer.context);
    ws__writer_free(&writer.frame);
    ws__writer_free(&records);
}

START_TEST(all_faults_are_named_at_once)
{
    shard_room(8);
    remove(part_name(0).text);
    remove(part_name(7).text);
    ck_assert_int_eq(truncate(part_name(1).text, 100), 0);
    copy_file(part_name(2).text, "parts/twin.part");
    run_shard(WORLD, shard_of(1, 2), "parts/half.part");
    forge_head(part_name(3).text, offsetof(ws_part_head, version), 1);
    forge_head(part_name(6).text, offsetof(ws_part_head, first_cell), 1);
    write_text("parts/log.part", "a log");
    write_text("parts/log.txt", "is passed over");
    assert_refused(
        "missing: 0/8, 7/8; not a part: parts/log.part; cut short: 1/8 (parts/1.part); doubled: 2/8 "
        "(parts/twin.part); of another number of shards: 1/2 (parts/half.part); from another version of "
        "worldscan: 3/8 (parts/3.part); from a world that was imported differently: 6/8 (parts/6.part);");
}
END_TEST

START_TEST(a_long_list_of_faults_is_cut_and_counted)
{
    shard_room(0);
    run_shard(WORLD, shard_of(7, 5000), part_name(7).text);
    assert_refused("missing: 0/5000 to 6/5000, 8/5000 to 4999/5000;");
    for (uint32_t index = 1; index < 400; index += 2)
        run_shard(WORLD, shard_of(index, 5000), part_name(index).text);
    assert_refused(" more; `worldscan merge --check`");
}
END_TEST

typedef enum difference {
    A_TILE,
    AN_EDIT,
    THE_CELL_SIDE,
    A_SETTING,
    A_MODULE,
    A_MARKER,
    THE_NUMBERS_OF_PROBES,
    DIFFERENCE_COUNT
} difference;

START_TEST(a_part_of_another_world_is_refused)
{
    shard_room(3);
    ref_world *model = rubble_room(1);
    ws_world *other = create_world(OTHER);
    if (_i == A_TILE)
        put_tile(model, 0, 0, REF_WALL); /* in another shard's share */
    model->rules.min_pocket_tiles += _i == A_SETTING;
    model->rules.modules[REF_WALL].walkable = _i == A_MODULE;
    if (_i == A_MARKER || _i == THE_NUMBERS_OF_PROBES)
        ref_add_marker(model, "coin", "item", ref_spot_at(model->maps[0].id, 2, 2));
    if (_i == THE_NUMBERS_OF_PROBES) {
        import_model(other, model, ROOM_CELL_SIDE);
        model->marker_count--;
    }
    import_model(other, model, _i == THE_CELL_SIDE ? 4 : ROOM_CELL_SIDE);
    if (_i == AN_EDIT)
        edit_world(other, tile_edit("wall", 0, 0));
    ws_world_close(other);
    run_shard(OTHER, shard_of(2, 3), part_name(2).text);
    assert_refused(_i <= THE_CELL_SIDE ? "merged; from other content: 2/3 (parts/2.part);"
                   : _i <= A_MARKER    ? "merged; from other rules, markers or links: 2/3"
                                       : "merged; from a world that was imported differently: 2/3");
    ref_world_free(model);
}
END_TEST

START_TEST(an_edit_that_is_undone_makes_no_difference)
{
    ws_error error;
    shard_room(3);
    ws_world *world = open_world(WORLD, WS_OPEN_WRITE);
    edit_world(world, box_edit("wall", (ws_box){-9, 3, 9, 9}));
    ck_assert_int_eq(ws_merge(world, folder, 1, NULL, NULL, NULL), WS_BAD_PART);
    undo_world(world);
    assert_ok(ws_merge(world, folder, 1, NULL, NULL, &error));
    ws_world_close(world);
}
END_TEST

/* ---- The world file ---- */

/* Ends a process that has the world in its log, with an edit there. */
static void crash_after_edit(void)
{
    pid_t child = fork();
    if (child == 0) {
        edit_world(open_world(WORLD, WS_OPEN_WRITE), tile_edit("wall", 0, 0));
        _exit(0);
    }
    ck_assert_int_eq(waitpid(child, NULL, 0), child);
}

static uint64_t hash_of_world_files(void)
{
    static const char *const paths[] = {WORLD, WORLD "-wal", WORLD "-shm"};
    uint64_t hash = 0;
    for (size_t i = 0; i < WS_COUNT_OF(paths); i++)
        hash += access(paths[i], F_OK) == 0 ? file_hash(paths[i]) : 0;
    return hash;
}

START_TEST(a_shard_leaves_the_files_of_a_world_alone)
{
    ws_error error;
    shard_room(0);
    if (_i == 1)
        run_sql(WORLD, "PRAGMA journal_mode = WAL");
    if (_i >= 2)
        crash_after_edit();
    if (_i == 3)
        remove(WORLD "-shm");
    int files = count_files(WORLD);
    uint64_t before = hash_of_world_files();
    ws_shard_options options = shard_of(0, 1);
    options.threads = 4;
    run_shard(WORLD, options, part_name(0).text);
    ck_assert_uint_eq(hash_of_world_files(), before);
    ck_assert_int_eq(count_files(WORLD), files);
    assert_ok(merge(NULL, &error));
}
END_TEST

static bool edit_meanwhile(void *writer, const ws_progress *progress)
{
    if (progress->done == progress->total)
        edit_world(writer, tile_edit("wall", 0, 0));
    return true;
}

START_TEST(a_shard_fails_if_the_world_changes_under_it)
{
    ws_error error;
    shard_room(0);
    ws_world *writer = open_world(WORLD, WS_OPEN_WRITE), *reader;
    scan_world(writer, NULL); /* starts the log, beside which a reader holds up no writer */
    ws_observer observer = WS_OBSERVER_INIT;
    observer.context = writer;
    observer.progress = edit_meanwhile;
    assert_ok(ws_world_open(WORLD, WS_OPEN_UNTOUCHED, &observer, &reader, &error));
    FILE *file = fopen("part", "wb");
    ck_assert_int_eq(ws_scan_shard(reader, NULL, write_to, file, NULL, &error), WS_BUSY);
    assert_contains(error.message, "changed during the shard");
    fclose(file);
    ws_world_close(reader);
    ws_world_close(writer);
}
END_TEST

static bool replace_meanwhile(void *context, const ws_progress *progress)
{
    if (progress->done == progress->total)
        ck_assert_int_eq(rename(context, WORLD), 0);
    return true;
}

/* Two new imports have the same revision. Each of a shard's threads opens the world by its name. */
START_TEST(a_shard_fails_if_another_world_takes_the_place_of_its_own)
{
    enum {
        A_COPY,
        OTHER_TILES,
        OTHER_RULES,
        MORE_CELLS
    };
    ws_error error;
    shard_room(0);
    ref_world *model = rubble_room(_i == OTHER_TILES ? 2 : 1);
    model->rules.min_pocket_tiles += _i == OTHER_RULES;
    import_into(OTHER, model, _i == MORE_CELLS ? 4 : ROOM_CELL_SIDE);
    char other[] = OTHER;
    ws_observer observer = WS_OBSERVER_INIT;
    observer.context = other;
    observer.progress = replace_meanwhile;
    ws_world *reader;
    assert_ok(ws_world_open(WORLD, WS_OPEN_UNTOUCHED, &observer, &reader, &error));
    FILE *file = fopen("part", "wb");
    ws_shard_options options = shard_of(0, 1);
    ck_assert_int_eq(ws_scan_shard(reader, &options, write_to, file, NULL, &error),
                     _i == A_COPY ? WS_OK : WS_BUSY);
    fclose(file);
    ws_world_close(reader);
    ref_world_free(model);
}
END_TEST

START_TEST(a_shard_of_a_damaged_world_fails)
{
    static const char *const damage[] = {"DELETE FROM cell WHERE id = 5",
                                         "UPDATE cell SET data = x'00' WHERE id = 5",
                                         "UPDATE world SET rules = '{}'", "UPDATE cache_block SET cells = 3"};
    shard_room(0);
    run_sql(WORLD, damage[_i]);
    ws_world *world = open_world(WORLD, WS_OPEN_UNTOUCHED);
    FILE *file = fopen("part", "wb");
    ck_assert_int_eq(ws_scan_shard(world, NULL, write_to, file, NULL, NULL), WS_DAMAGED);
    fclose(file);
    ws_world_close(world);
}
END_TEST

START_TEST(verify_finds_a_wrong_sum_of_cells_and_a_merge_mends_it)
{
    ws_error error;
    shard_room(2);
    run_sql(WORLD, "UPDATE cache_block SET hash = hash / 2");
    ws_world *world = open_world(WORLD, WS_OPEN_WRITE);
    ck_assert_int_eq(ws_verify(world, NULL, NULL, NULL, &error), WS_DAMAGED);
    assert_contains(error.message, "the index of cells");
    assert_ok(ws_merge(world, folder, 1, NULL, NULL, &error));
    ws_world_close(world);
}
END_TEST

static void kill_merge_at(int step)
{
    remove_world(WORLD);
    copy_file(OTHER, WORLD);
    pid_t child = fork();
    if (child == 0) {
        plan_fault(KILL, step);
        merge(NULL, NULL);
        _exit(0);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_msg(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL, "step %d was not reached", step);
}

static uint64_t published(bool *is_current)
{
    ws_error error;
    ws_world *world = open_world(WORLD, WS_OPEN_WRITE);
    assert_ok(ws_verify(world, NULL, NULL, NULL, &error));
    uint64_t hash = results_hash(world);
    *is_current = !world_info(world).stale;
    ws_world_close(world);
    return hash;
}

START_TEST(a_killed_merge_leaves_the_old_results_or_the_new)
{
    ws_error error;
    bool is_current;
    ref_world *before = rubble_room(1), *after = rubble_room(2);
    install_faulty_disk();
    store_room(before);
    import_into(WORLD, after, ROOM_CELL_SIDE);
    run_shards(WORLD, 3, NULL);
    uint64_t old_results = published(&is_current);
    copy_file(WORLD, OTHER);
    plan_fault(NO_FAULT, 0);
    assert_ok(merge(NULL, &error));
    int steps = disk_steps();
    assert_as_after_a_scan(after);
    uint64_t new_results = published(&is_current);
    for (int i = 0; i <= KILLS; i++) {
        kill_merge_at((steps - 1) * i / KILLS);
        uint64_t found = published(&is_current);
        ck_assert_uint_eq(found, is_current ? new_results : old_results);
        assert_ok(merge(NULL, &error));
        ck_assert_uint_eq(published(&is_current), new_results);
    }
    ref_world_free(before);
    ref_world_free(after);
}
END_TEST

Suite *test_suite(void)
{
    int first = test_setting("WORLDSCAN_TEST_FIRST_SEED", 1),
        count = test_setting("WORLDSCAN_TEST_SEEDS", DEFAULT_SEEDS);
    Suite *suite = suite_create("shards");
    TCase *results = test_case(suite, "results"), *parts = test_case(suite, "parts"),
          *file = test_case(suite, "file");
    tcase_add_loop_test(results, shards_of_another_import_give_the_results_of_one_scan, first, first + count);
    tcase_add_loop_test(results, merges_and_scans_may_take_turns_as_a_world_changes, first,
                        first + (count + 2) / 3);
    tcase_add_loop_test(results, a_part_has_the_same_bytes_however_it_is_made, first,
                        first + (count + 5) / 6);
    tcase_add_test(results, shares_follow_the_stored_size);
    tcase_add_test(parts, every_truncation_and_flipped_byte_is_found);
    tcase_add_test(parts, all_faults_are_named_at_once);
    tcase_add_test(parts, a_long_list_of_faults_is_cut_and_counted);
    tcase_add_loop_test(parts, a_part_of_another_world_is_refused, 0, DIFFERENCE_COUNT);
    tcase_add_test(parts, an_edit_that_is_undone_makes_no_difference);
    tcase_add_loop_test(file, a_shard_leaves_the_files_of_a_world_alone, 0, 4);
    tcase_add_test(file, a_shard_fails_if_the_world_changes_under_it);
    tcase_add_loop_test(file, a_shard_fails_if_another_world_takes_the_place_of_its_own, 0, 4);
    tcase_add_loop_test(file, a_shard_of_a_damaged_world_fails, 0, 4);
    tcase_add_test(file, verify_finds_a_wrong_sum_of_cells_and_a_merge_mends_it);
    tcase_add_test(file, a_killed_merge_leaves_the_old_results_or_the_new);
    return suite;
}
