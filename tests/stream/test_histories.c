/*
 * Whatever has happened to a world, a scan, a full scan and the naive audit agree.
 *
 * A failure names its seed. WORLDSCAN_TEST_SEEDS sets how many seeds are tried, and WORLDSCAN_TEST_FIRST_SEED
 * the first.
 */
#include "tests/stream/editing.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    DEFAULT_SEEDS = 40,
    STEPS = 24,
    MOST_TILES = 3000
};

typedef struct history {
    int seed, step;
    const char *event;
    test_random random;
    ref_world *source; /* as last imported, under the rules in force */
    int map_count;     /* with the maps that have left the source for now */
    bool has_storeys;
    naive_edit edits[STEPS];
    int edit_count, edits_in_force;
    listener heard;
    ws_world *world;
} history;

#define EXPECT(past, condition, detail)                                                                 \
    ck_assert_msg(condition, "seed %d, step %d, %s: %s: %s", (past)->seed, (past)->step, (past)->event, \
                  #condition, detail)
#define EXPECT_OK(past, call) EXPECT(past, (call) == WS_OK, error.message)

/* The source with the edits that are in force. The caller frees it. */
static ref_world *edited_model(history *past)
{
    ref_world *model = copy_model(past->source);
    for (int i = 0; i < past->edits_in_force; i++)
        edit_model(model, &past->edits[i]);
    return model;
}

static ref_map *any_map(history *past)
{
    return &past->source->maps[random_between(&past->random, 0, past->source->map_count - 1)];
}

static ws_box box_in(history *past, const ref_map *map, int32_t longest)
{
    ws_box box = ref_random_box(&past->random, ref_random_point(&past->random, map, 0), longest);
    int32_t right = map->x0 + (map->width - 1), bottom = map->y0 + (map->height - 1);
    return (ws_box){box.x0, box.y0, box.x1 < right ? box.x1 : right, box.y1 < bottom ? box.y1 : bottom};
}

/* ---- Edits ---- */

/* A wall right across a map splits regions, and a road joins them, however far they reach. */
static ws_box line_across(history *past, const ref_map *map)
{
    ws_point at = ref_random_point(&past->random, map, 0);
    if (random_chance(&past->random, 50))
        return (ws_box){at.x, map->y0, at.x, map->y0 + (map->height - 1)};
    return (ws_box){map->x0, at.y, map->x0 + (map->width - 1), at.y};
}

static ws_edit_options random_shape(history *past, const ref_map *map, const char *module)
{
    test_random *random = &past->random;
    ws_point at = ref_random_point(random, map, 1);
    switch (random_between(random, 0, 4)) {
    case 0:
        return box_edit(module, box_in(past, map, 1));
    case 1:
        return box_edit(module, box_in(past, map, 20));
    case 2:
        return box_edit(module, line_across(past, map));
    case 3:
        at.z = random_between(random, -3, 6);
        return sphere_edit(module, at, (uint32_t)random_between(random, 0, 14));
    default:
        return fill_edit(module, at.x, at.y);
    }
}

static void edit(history *past)
{
    test_random *random = &past->random;
    const ref_rules *rules = &past->source->rules;
    const ref_map *map = any_map(past);
    int module = random_between(random, 0, random_chance(random, 60) ? REF_WALL : rules->module_count - 1);
    naive_edit made = {.options = random_shape(past, map, rules->modules[module].id)};
    made.options.map = map->id;
    if (random_chance(random, 20))
        made.options.max_tiles = (uint64_t)random_between(random, 1, 200);
    ref_world *model = edited_model(past);
    bool applies = edit_model(model, &made);
    ref_world_free(model);
    ws_error error = {0};
    const ws_edit_record *record;
    ws_status status = ws_edit(past->world, &made.options, &record, &error);
    EXPECT(past, status == (applies ? WS_OK : WS_BAD_INPUT), error.message);
    if (applies) {
        past->edits[past->edits_in_force++] = made;
        past->edit_count = past->edits_in_force;
    }
}

static void undo(history *past)
{
    ws_error error = {0};
    for (int left = random_between(&past->random, 1, 2); left > 0; left--) {
        bool possible = past->edits_in_force > 0;
        EXPECT(past, ws_undo(past->world, NULL, &error) == (possible ? WS_OK : WS_BAD_INPUT), error.message);
        past->edits_in_force -= possible;
    }
}

static void redo(history *past)
{
    ws_error error = {0};
    bool possible = past->edits_in_force < past->edit_count;
    EXPECT(past, ws_redo(past->world, NULL, &error) == (possible ? WS_OK : WS_BAD_INPUT), error.message);
    past->edits_in_force += possible;
}

typedef struct journal_check {
    history *past;
    ref_world *model;
    int count;
} journal_check;

static bool check_record(void *context, const ws_edit_record *record)
{
    journal_check *check = context;
    history *past = check->past;
    EXPECT(past, check->count < past->edit_count, "the journal is too long");
    naive_edit *made = &past->edits[check->count++];
    EXPECT(past, record->undone == (check->count > past->edits_in_force), "");
    if (!record->undone) {
        EXPECT(past, record->skipped != edit_model(check->model, made), "");
        EXPECT(past, record->tiles_changed == made->tiles_changed, "");
    }
    return true;
}

static bool ignore_tile(void *context, const ws_surface *surface)
{
    return context && surface;
}

/* Stale results must stay readable too. */
static void check_between_scans(history *past)
{
    ws_error error;
    ws_snapshot *snapshot;
    journal_check check = {past, copy_model(past->source), 0};
    EXPECT_OK(past, ws_snapshot_open(past->world, &snapshot, &error));
    EXPECT_OK(past, ws_snapshot_edits(snapshot, check_record, &check, &error));
    EXPECT(past, check.count == past->edit_count, "the journal is too short");
    if (ws_snapshot_info(snapshot)->scanned && random_chance(&past->random, 30))
        EXPECT_OK(past, ws_snapshot_tiles(snapshot, NULL, ignore_tile, past, &error));
    ws_snapshot_close(snapshot);
    ref_world_free(check.model);
}

/* ---- Imports ---- */

/* The rules file is laid over the kit's modules, so it could not take back a key or a fence given there. */
static void write_sources(const ref_world *source)
{
    ref_world bare = *source;
    for (ref_module *module = bare.rules.modules; module < bare.rules.modules + REF_MAX_MODULES; module++) {
        ref_set_name(module->key, "");
        module->enter_from.given = module->exit_to.given = false;
    }
    ref_write_scenes(&bare, "scenes.json");
    ref_write_rules(source, "rules.json");
}

static void import(history *past, int32_t cell_side)
{
    ws_error error;
    ws_import_options options = WS_IMPORT_OPTIONS_INIT;
    options.sources = (const char *[]){"scenes.json"};
    options.source_count = 1;
    options.rules_path = "rules.json";
    options.cell_side = (uint32_t)cell_side;
    write_sources(past->source);
    EXPECT_OK(past, ws_import(past->world, &options, NULL, &error));
}

static void new_places(history *past)
{
    ref_randomize_places(&past->random, (ref_features){.locks = true, .places = true}, past->source);
}

static void import_new_tiles(history *past)
{
    test_random *random = &past->random;
    ref_map *map = any_map(past);
    ws_box box = box_in(past, map, random_chance(random, 50) ? 6 : 90);
    ref_tile tile = {.module = random_between(random, 0, past->source->rules.module_count - 1)};
    tile.floor = random_chance(random, 20) ? random_between(random, -2, 3) : 0;
    tile.module = random_chance(random, 45) ? REF_ABSENT : tile.module;
    if (past->has_storeys && random_chance(random, 50))
        ref_add_span(&tile, (ref_span){random_between(random, 2, 5), 6, REF_FLOOR, false});
    ref_fill(map, box, tile);
    ref_fill(map, box_in(past, map, 1), (ref_tile){.module = REF_FLOOR}); /* a map needs a tile */
    ref_ground_entrances(past->source);
    import(past, 0);
}

static void import_other_maps(history *past)
{
    past->source->map_count = random_between(&past->random, 1, past->map_count);
    new_places(past);
    import(past, 0);
}

static void import_at_another_side(history *past)
{
    import(past, cell_side_at(random_between(&past->random, 0, CELL_SIDE_COUNT - 1)));
}

/* ---- Rules and scans ---- */

static void change_module(history *past)
{
    test_random *random = &past->random;
    ref_world *source = past->source;
    int index = random_between(random, 0, source->rules.module_count - 1);
    ref_module *module = &source->rules.modules[index];
    switch (random_between(random, 0, 3)) {
    case 0:
        module->walkable = !module->walkable;
        break;
    case 1:
        module->block_height = random_chance(random, 40) ? 0 : random_between(random, 1, 40);
        break;
    case 2:
        ref_set_name(module->key, module->key[0] ? "" : ref_random_key(random));
        break;
    default:
        module->exit_to.given = !module->exit_to.given;
        module->exit_to.open[random_between(random, 0, REF_SIDES - 1)] = true;
    }
    for (int i = 0; i < past->map_count; i++)
        source->maps[i].rules.modules[index] = *module;
}

/* Unlike new places all round, this leaves most summaries current. */
static void move_one_place(history *past)
{
    test_random *random = &past->random;
    ref_world *source = past->source;
    const ref_map *map = any_map(past);
    ws_point at = ref_random_point(random, map, 0);
    ref_spot spot = ref_spot_at(map->id, at.x, at.y);
    ref_span surfaces[REF_MAX_COLUMN];
    if (source->link_count && random_chance(random, 50))
        source->links[random_between(random, 0, source->link_count - 1)].to = spot;
    else if (source->marker_count && ref_surface_spans(ref_tile_at(map, at.x, at.y), surfaces))
        source->markers[random_between(random, 0, source->marker_count - 1)].area = (ref_area){spot, 1, 1};
}

static void change_settings(history *past)
{
    ref_rules *rules = &past->source->rules, fresh = *rules;
    ref_randomize_settings(&past->random, &fresh);
    if (random_chance(&past->random, 40))
        rules->camera = fresh.camera;
    else if (random_chance(&past->random, 40))
        rules->agent = fresh.agent;
    else
        *rules = fresh;
}

static void scan(history *past, ws_scan_options options, bool may_stop)
{
    ws_error error = {0};
    options.threads = (uint32_t)random_between(&past->random, 1, 4);
    past->heard.stop_after = may_stop ? random_between(&past->random, 1, 8) : 0;
    ws_status status = ws_scan(past->world, &options, NULL, &error);
    past->heard.stop_after = 0;
    EXPECT(past, status == WS_OK || (may_stop && status == WS_INTERRUPTED), error.message);
}

static void change_rules(history *past)
{
    static void (*const changes[])(history *) = {change_module,  change_module, move_one_place,
                                                 move_one_place, new_places,    change_settings};
    if (past->source->rules.view.stride && random_chance(&past->random, 50))
        ref_change_budgets(&past->random, past->source);
    else
        REF_PICK(&past->random, changes)(past);
    if (random_chance(&past->random, 30)) {
        import(past, 0);
        return;
    }
    ws_scan_options options = WS_SCAN_OPTIONS_INIT;
    options.rules_path = "rules.json";
    ref_write_rules(past->source, options.rules_path);
    scan(past, options, random_chance(&past->random, 50));
}

static void interrupt_scan(history *past)
{
    ws_scan_options options = WS_SCAN_OPTIONS_INIT;
    options.full = random_chance(&past->random, 20);
    scan(past, options, true);
}

/* A source jumps about a map. What it has analysed when the stream closes is stored for the next scan. */
static void stream_a_part(history *past)
{
    test_random *random = &past->random;
    ws_error error;
    ws_stream *stream;
    ws_stream_options options = WS_STREAM_OPTIONS_INIT;
    options.block_side = 1U << random_between(random, 0, 2);
    options.threads = (uint32_t)random_between(random, 1, 3);
    EXPECT_OK(past, ws_stream_open(past->world, &options, &stream, &error));
    for (int left = random_between(random, 1, 3); left > 0; left--) {
        const ref_map *map = any_map(past);
        ws_point at = ref_random_point(random, map, 3);
        ws_stream_source source = WS_STREAM_SOURCE_INIT;
        source.map = map->id;
        source.position[0] = at.x;
        source.position[1] = at.y;
        source.range = (uint32_t)random_between(random, 1, 30);
        source.margin = 4;
        source.teleported = true;
        EXPECT_OK(past, ws_stream_set_source(stream, 1, &source, &error));
        ws_stream_goal goal = random_chance(random, 70) ? WS_UNTIL_ANALYZED : WS_UNTIL_LOADED;
        EXPECT_OK(past, ws_stream_wait(stream, goal, &error));
    }
    ws_stream_close(stream);
}

static void reopen(history *past)
{
    ws_world_close(past->world);
    past->world = open_heard("world.wsdb", &past->heard);
}

static void scan_and_compare(history *past, bool full)
{
    char label[96];
    snprintf(label, sizeof label, "seed %d, step %d, %s scan", past->seed, past->step,
             full ? "full" : "plain");
    ws_scan_options options = WS_SCAN_OPTIONS_INIT;
    options.full = full;
    scan(past, options, false);
    ws_error error;
    EXPECT_OK(past, ws_verify(past->world, NULL, NULL, NULL, &error));
    ref_world *model = edited_model(past);
    ref_audit *audit = ref_audit_new(model);
    ref_assert_agrees(past->world, audit, random_bits(&past->random), label);
    ref_audit_free(audit);
    ref_world_free(model);
}

static void import_the_same(history *past)
{
    import(past, 0);
    scan(past, WS_SCAN_OPTIONS_INIT, false);
    import(past, 0);
    EXPECT(past, !world_info(past->world).stale, "");
}

static void take_step(history *past)
{
#define EVENT(weight, function)     \
    {                               \
        weight, #function, function \
    }
    static const struct {
        int percent;
        const char *name;
        void (*happen)(history *past);
    } events[] = {EVENT(26, edit),
                  EVENT(10, stream_a_part),
                  EVENT(10, undo),
                  EVENT(7, redo),
                  EVENT(13, import_new_tiles),
                  EVENT(3, import_other_maps),
                  EVENT(2, import_at_another_side),
                  EVENT(3, import_the_same),
                  EVENT(14, change_rules),
                  EVENT(8, interrupt_scan),
                  EVENT(4, reopen)};
    size_t chosen = 0;
    for (int draw = random_between(&past->random, 0, 99); draw >= events[chosen].percent; chosen++)
        draw -= events[chosen].percent;
    past->event = events[chosen].name;
    events[chosen].happen(past);
    check_between_scans(past);
    ws_error error;
    EXPECT_OK(past, ws_verify(past->world, NULL, NULL, NULL, &error));
}

/* Many short histories find more than a few long ones. */
static ref_world *small_world(test_random *random)
{
    ref_world *model = ref_random_world(random);
    while (model->maps[0].width * model->maps[0].height > MOST_TILES) {
        ref_world_free(model);
        model = ref_random_world(random);
    }
    return model;
}

START_TEST(any_history_gives_the_naive_audit)
{
    history past = {.seed = _i, .event = "the first import", .random = {(uint64_t)_i}};
    past.source = small_world(&past.random);
    if (_i % 2)
        ref_add_random_budgets(&past.random, past.source);
    past.has_storeys = ref_has_storeys(past.source);
    past.map_count = past.source->map_count;
    past.world = open_heard("world.wsdb", &past.heard);
    import(&past, cell_side_at(_i % 3 ? _i / 3 % 3 : _i / 3 % CELL_SIDE_COUNT));
    for (past.step = 0; past.step < STEPS; past.step++) {
        take_step(&past);
        if (random_chance(&past.random, 30))
            scan_and_compare(&past, false);
    }
    scan_and_compare(&past, false);
    scan_and_compare(&past, true);
    ws_world_close(past.world);
    past.source->map_count = past.map_count;
    ref_world_free(past.source);
}
END_TEST

Suite *test_suite(void)
{
    int first = test_setting("WORLDSCAN_TEST_FIRST_SEED", 1),
        count = test_setting("WORLDSCAN_TEST_SEEDS", DEFAULT_SEEDS);
    Suite *suite = suite_create("histories");
    tcase_add_loop_test(test_case(suite, "histories"), any_history_gives_the_naive_audit, first,
                        first + count);
    return suite;
}
