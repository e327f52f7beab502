/* Replays of random routes through random worlds, against the naive one. */
#include "partition/grid.h"
#include "tests/replay/naive_replay.h"
#include "tests/stream/worlds.h"

#include <math.h>
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>

static const char *const map_ids[MAP_COUNT] = {"0", "1"};

static test_random dice;
static naive_world model;
static naive_route route;
static naive_outcome expected;
static ws_world *world;
static ws_replay *replay;
static ws_error error;
static uint64_t placements[MAP_COUNT][CELLS_ACROSS][CELLS_ACROSS][MODULE_COUNT];

/* Each cell has two modules, or is absent. */
static void write_scene(FILE *file, int map)
{
    int palettes[CELLS_ACROSS][CELLS_ACROSS][2];
    for (int i = 0; i < CELLS_ACROSS * CELLS_ACROSS; i++) {
        bool absent = i > 0 && random_chance(&dice, 10);
        for (int j = 0; j < 2; j++)
            palettes[i / CELLS_ACROSS][i % CELLS_ACROSS][j] =
                absent ? -1 : random_between(&dice, 0, MODULE_COUNT - 1);
    }
    fprintf(file, "%s{\"id\": \"%d\", \"rows\": [", map ? "," : "", map);
    for (int y = 0; y < CELLS_ACROSS * model.side; y++) {
        fputs(y ? ",\"" : "\"", file);
        for (int x = 0; x < CELLS_ACROSS * model.side; x++) {
            int module = palettes[y / model.side][x / model.side][random_chance(&dice, 10)];
            fputc(module < 0 ? ' ' : 'a' + module, file);
            if (module >= 0)
                placements[map][y / model.side][x / model.side][module]++;
        }
        fputc('"', file);
    }
    fputs("]}", file);
}

static void write_kit(const char *path)
{
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fputs("{\"modules\": [", file);
    for (int i = 0; i < MODULE_COUNT; i++) {
        model.memory[i] = 300 * (uint64_t)random_between(&dice, 0, 5);
        fprintf(file, "%s{\"id\": \"%c\", \"walkable\": true, \"blockHeight\": 0, \"memory\": %d}",
                i ? "," : "", 'a' + i, (int)model.memory[i]);
    }
    fputs("], \"legend\": {\" \": null", file);
    for (int i = 0; i < MODULE_COUNT; i++)
        fprintf(file, ", \"%c\": \"%c\"", 'a' + i, 'a' + i);
    fputs("}, \"scenes\": [", file);
    for (int map = 0; map < MAP_COUNT; map++)
        write_scene(file, map);
    fputs("]}", file);
    ck_assert_int_eq(fclose(file), 0);
}

static void read_cells(const char *path)
{
    sqlite3 *db;
    sqlite3_stmt *rows;
    ck_assert_int_eq(sqlite3_open(path, &db), SQLITE_OK);
    ck_assert_int_eq(
        sqlite3_prepare_v2(db,
                           "SELECT name, key, length(data) FROM cell JOIN map ON map.id = cell.map "
                           "ORDER BY name, key",
                           -1, &rows, NULL),
        SQLITE_OK);
    while (sqlite3_step(rows) == SQLITE_ROW) {
        naive_cell *cell = &model.cells[model.cell_count++];
        cell->map = sqlite3_column_int(rows, 0);
        ws__key_corner((ws_key)sqlite3_column_int64(rows, 1), &cell->x, &cell->y);
        cell->bytes = (uint64_t)sqlite3_column_int64(rows, 2);
        memcpy(cell->placements, placements[cell->map][cell->y][cell->x], sizeof cell->placements);
    }
    sqlite3_finalize(rows);
    sqlite3_close(db);
}

static ws_replay_point next_point(ws_replay_point point)
{
    int32_t across = CELLS_ACROSS * model.side, beyond = random_chance(&dice, 10) ? 3 * across : 2;
    bool rests = random_chance(&dice, 10);
    for (int axis = 0; axis < 2 && !rests; axis++)
        point.position[axis] = random_between(&dice, -4 * beyond, 4 * (across + beyond)) / 4.0;
    if (random_chance(&dice, 10))
        point.map = map_ids[random_between(&dice, 0, MAP_COUNT - 1)];
    point.priority = random_between(&dice, 0, 1);
    point.range = random_chance(&dice, 10) ? random_between(&dice, 0, 2 * model.side) : -1;
    point.margin = random_chance(&dice, 10) ? random_between(&dice, 0, model.side) : -1;
    return point;
}

static void make_route(void)
{
    route.source_count = random_between(&dice, 1, MOST_SOURCES);
    for (int source = 0; source < route.source_count; source++) {
        ws_replay_point point = WS_REPLAY_POINT_INIT;
        point.source = (uint64_t)source;
        point.map = map_ids[random_chance(&dice, 20)];
        int32_t time = source ? 200 * random_between(&dice, 0, 1) : 0;
        route.point_counts[source] = random_between(&dice, 1, MOST_POINTS);
        for (int i = 0; i < route.point_counts[source]; i++) {
            point.time = time / 1e6;
            point = route.points[source][i] = next_point(point);
            assert_ok(ws_replay_add(replay, &point, &error));
            time += random_chance(&dice, 20) ? 0 : 20 * random_between(&dice, 1, 20);
        }
    }
}

static ws_replay_options begin(int seed)
{
    dice = (test_random){(uint64_t)seed};
    model = (naive_world){.side = 4 << random_between(&dice, 0, 3)};
    memset(placements, 0, sizeof placements);
    write_kit("kit.json");
    world = create_world("world.wsdb");
    import_file(world, "kit.json", NULL, model.side);
    read_cells("world.wsdb");
    assert_ok(ws_replay_open(world, &replay, &error));
    make_route();
    ws_replay_options options = WS_REPLAY_OPTIONS_INIT;
    options.bandwidth = (uint64_t)random_between(&dice, 2000000, 30000000);
    options.range = (uint32_t)random_between(&dice, 0, 2 * model.side);
    options.margin = random_chance(&dice, 50) ? -1 : random_between(&dice, 0, model.side);
    options.need = random_chance(&dice, 70) ? 0 : (uint32_t)random_between(&dice, 1, model.side);
    options.cone_range = random_chance(&dice, 80) ? 0 : 3 * (uint32_t)model.side;
    return options;
}

static void end(void)
{
    ws_replay_close(replay);
    ws_world_close(world);
}

static void assert_same_modules(const ws_module_share *const *share, naive_load wanted)
{
    for (int listed = 0; listed < 5; listed++, share++) {
        int heaviest = -1;
        for (int i = 0; i < MODULE_COUNT; i++)
            if (wanted.brought[i] && (heaviest < 0 || model.memory[i] > model.memory[heaviest]))
                heaviest = i;
        if (heaviest < 0)
            break;
        ck_assert_ptr_nonnull(*share);
        ck_assert_int_eq((*share)->module[0], 'a' + heaviest);
        ck_assert_uint_eq((*share)->amount, model.memory[heaviest]);
        ck_assert_uint_eq((*share)->placements, wanted.brought[heaviest]);
        wanted.brought[heaviest] = 0;
    }
    ck_assert_ptr_null(*share);
}

static void assert_same_load(const ws_cell_load *load, naive_load wanted)
{
    ck_assert_int_eq(!load, !wanted.cell);
    if (!load || !wanted.cell)
        return;
    ck_assert_str_eq(load->map, map_ids[wanted.cell->map]);
    ck_assert(load->cell[0] == wanted.cell->x && load->cell[1] == wanted.cell->y);
    ck_assert(load->cell_bytes == wanted.cell->bytes && load->module_bytes == wanted.module_bytes);
    assert_same_modules(load->heaviest, wanted);
}

static const char *describe(const ws_hitch *hitch, char text[256])
{
    snprintf(text, 256, "%d at %.6f s, %d,%d, jump %d: %d late by %d, wait %d", (int)hitch->source,
             hitch->time, (int)hitch->at[0], (int)hitch->at[1], hitch->teleport, (int)hitch->late_cells,
             (int)hitch->late_microseconds, (int)hitch->wait_microseconds);
    return text;
}

START_TEST(hitches_and_figures_are_those_of_the_naive_replay)
{
    ws_replay_options options = begin(_i);
    for (int round = 0; round < 2; round++, options.range += 3) {
        const ws_replay_result *result;
        assert_ok(ws_replay_run(replay, &options, &result, &error));
        naive_replay(&model, &route, &options, &expected);
        for (size_t i = 0; i < expected.hitch_count; i++) {
            char got[256], wanted[256];
            ck_assert_ptr_nonnull(result->hitches[i]);
            ck_assert_str_eq(describe(result->hitches[i], got), describe(&expected.hitches[i].hitch, wanted));
            assert_same_load(result->hitches[i]->late, expected.hitches[i].late);
            assert_same_load(result->hitches[i]->behind, expected.hitches[i].behind);
        }
        ck_assert_ptr_null(result->hitches[expected.hitch_count]);
        ck_assert_mem_eq(result->figures, &expected.figures, sizeof expected.figures);
    }
    end();
}

static const ws_replay_figures *figures_at(ws_replay_options options, ws_replay_setting setting,
                                           uint64_t value)
{
    if (setting == WS_REPLAY_RANGE)
        options.range = (uint32_t)value;
    else
        options.bandwidth = value;
    const ws_replay_result *result;
    assert_ok(ws_replay_run(replay, &options, &result, &error));
    return result->figures;
}

START_TEST(a_threshold_has_no_walking_hitch_and_the_values_below_have_one)
{
    ws_replay_options options = begin(_i);
    for (ws_replay_setting setting = WS_REPLAY_RANGE; setting <= WS_REPLAY_BANDWIDTH; setting++) {
        const ws_replay_threshold *found;
        assert_ok(ws_replay_search(replay, &options, setting, &found, &error));
        uint64_t least = setting == WS_REPLAY_BANDWIDTH, given = least ? options.bandwidth : options.range;
        if (found->applies && !figures_at(options, setting, given)->walking_hitches)
            ck_assert(found->figures && found->value <= given);
        if (found->applies && !found->figures)
            ck_assert_uint_gt(figures_at(options, setting, found->limit)->walking_hitches, 0);
        uint64_t end_of_proof = !found->proven ? 0 : found->figures ? found->value : found->limit + 1;
        for (uint64_t value = least; value < WS_MIN(end_of_proof, 256); value++)
            ck_assert_uint_gt(figures_at(options, setting, value)->walking_hitches, 0);
        if (!found->figures)
            continue;
        ck_assert_uint_eq(found->figures->walking_hitches, 0);
        ck_assert_mem_eq(found->figures, figures_at(options, setting, found->value), sizeof *found->figures);
        if (found->value > least)
            ck_assert_uint_gt(figures_at(options, setting, found->value - 1)->walking_hitches, 0);
    }
    end();
}

static void assert_refused(ws_status status, const char *part)
{
    ck_assert_int_eq(status, WS_BAD_INPUT);
    assert_contains(error.message, part);
}

START_TEST(bad_points_and_options_are_refused)
{
    ws_replay_options options = begin(0);
    ws_replay_point points[] = {route.points[0][0], route.points[0][0], route.points[0][0],
                                route.points[0][0], route.points[0][0]};
    const char *const causes[] = {"numbered", "position", "range", "go back", "seconds"};
    points[0].source = MOST_SOURCES + 1;
    points[1].position[1] = NAN;
    points[2].range = -2;
    points[3].time = -1;
    points[4].time = NAN;
    for (size_t i = 0; i < WS_COUNT_OF(points); i++)
        assert_refused(ws_replay_add(replay, &points[i], &error), causes[i]);
    const ws_replay_result *result;
    options.bandwidth = 0;
    assert_refused(ws_replay_run(replay, &options, &result, &error), "bandwidth");
    end();
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("replay");
    int first = test_setting("WORLDSCAN_TEST_FIRST_SEED", 0),
        count = test_setting("WORLDSCAN_TEST_SEEDS", 60);
    tcase_add_loop_test(test_case(suite, "naive"), hitches_and_figures_are_those_of_the_naive_replay, first,
                        first + count);
    tcase_add_loop_test(test_case(suite, "search"),
                        a_threshold_has_no_walking_hitch_and_the_values_below_have_one, first,
                        first + count / 2);
    tcase_add_test(test_case(suite, "refusals"), bad_points_and_options_are_refused);
    return suite;
}
