/* Edits on storeys: painting one of them, adding and carving, against the naive edits and a fresh import. */
#include "tests/stream/editing.h"

#include "store/sql.h"
#include "stream/world.h"

enum {
    PLANK = 2,
    STEPS = 24
};

static const ws_box PLOT = {-11, -11, 10, 10}; /* all that may be built on */
static const char *const modules[] = {"floor", "wall", "plank"};

static ref_world *empty_plot(void)
{
    ref_world *model = plain_model(PLOT, REF_ABSENT);
    ref_add_module(model, "plank", '=', true, 0);
    model->rules.agent = (ref_agent){.neighbours = 4, .step_up = 1, .max_drop = 2, .height = 2};
    model->rules.min_cavity_volume = 1;
    return model;
}

/* Each such world numbers the modules alike, so that equal cells have equal blobs. */
static ws_world *world_of(const ref_world *model, int32_t cell_side, listener *heard)
{
    ws_world *world = open_heard(NULL, heard);
    ref_world *primer = empty_plot();
    for (int module = 0; module <= PLANK; module++)
        put_tile(primer, module, 0, module);
    import_model(world, primer, cell_side);
    import_model(world, model, cell_side);
    ref_world_free(primer);
    return world;
}

/* Of the map's extent, and of each byte of its cells. */
static uint64_t fingerprint(ws_world *world)
{
    uint64_t hash = 0;
    ws_rows rows =
        WS_QUERY(world->store, "SELECT format('%d %d %d %d %d %d %d %s', x0, y0, x1, y1, cell_count, "
                               "has_floors, key, hex(data)) FROM map, cell ORDER BY key");
    while (ws__next_row(&rows))
        hash = ws__hash_text(hash, ws__column_text(&rows));
    ck_assert_uint_ne(hash, 0);
    return hash;
}

static ws_edit_options solid_box(const char *module, ws_box box, int32_t z0, int32_t z1)
{
    ws_edit_options options = box_edit(module, box);
    options.operation = module ? WS_OPERATION_ADD : WS_OPERATION_CARVE;
    options.has_z = true;
    options.z0 = z0;
    options.z1 = z1;
    return options;
}

typedef struct history {
    test_random random;
    listener heard;
    ws_world *world, *twin; /* the twin is never edited, but imports the edited model */
    int32_t cell_side;
    naive_edit edits[STEPS];
    ref_world *states[STEPS + 1]; /* the source, then the model after each edit */
    int count, in_force;
} history;

static ref_world *random_source(test_random *random)
{
    ref_world *model = empty_plot();
    ws_box ground = {-7, -6, random_between(random, -5, 7), random_between(random, -5, 7)};
    put_box(model, ground, REF_FLOOR, 0);
    if (random_chance(random, 75))
        ref_add_random_storeys(random, &model->rules, model->maps);
    if (random_chance(random, 50))
        *ref_tile_at(model->maps, 0, 0) = (ref_tile){
            .module = REF_ABSENT, .span_count = 1, .spans = {{REF_BOTTOMLESS, INT32_MAX, REF_WALL, true}}};
    return model;
}

static ws_edit_options random_edit(test_random *random)
{
    static const ws_shape shapes[] = {WS_SHAPE_BOX, WS_SHAPE_BOX, WS_SHAPE_SPHERE, WS_SHAPE_POINT,
                                      WS_SHAPE_FILL};
    ws_point at = {random_between(random, -8, 7), random_between(random, -8, 7),
                   random_between(random, -3, 7)};
    ws_box box = ws__box_overlap(PLOT, ref_random_box(random, (ws_point){at.x - 3, at.y - 3, 0}, 16));
    ws_edit_options options = solid_box(NULL, box, at.z, at.z + random_between(random, 0, 3));
    options.shape = REF_PICK(random, shapes);
    options.centre = at;
    options.radius = (uint32_t)random_between(random, 0, 3);
    options.operation =
        options.shape == WS_SHAPE_FILL ? WS_OPERATION_PAINT : (ws_operation)random_between(random, 0, 2);
    options.module = options.operation == WS_OPERATION_CARVE ? NULL : REF_PICK(random, modules);
    options.has_z = options.operation == WS_OPERATION_ADD || random_chance(random, 60);
    options.z0 = random_chance(random, 15) ? INT32_MIN : options.z0;
    options.max_tiles = random_chance(random, 15) ? 20 : options.max_tiles;
    return options;
}

static void forget_undone(history *past)
{
    for (; past->count > past->in_force; past->count--)
        ref_world_free(past->states[past->count]);
}

static void try_edit(history *past)
{
    naive_edit edit = {.options = random_edit(&past->random)};
    ref_world *edited = copy_model(past->states[past->in_force]);
    bool applies = edit_model(edited, &edit);
    ws_error error = {0};
    const ws_edit_record *record;
    if (!edit.overflows) {
        ws_status status = ws_edit(past->world, &edit.options, &record, &error);
        ck_assert_msg(status == (applies ? WS_OK : WS_BAD_INPUT), "status %d: %s", status, error.message);
    }
    if (edit.overflows || !applies) {
        ref_world_free(edited);
        return;
    }
    ck_assert_uint_eq(record->tiles_changed, edit.tiles_changed);
    forget_undone(past);
    past->edits[past->count++] = edit;
    past->states[past->in_force = past->count] = edited;
}

/* Perhaps of a new source, unless the model cannot hold what the edits make of that. */
static void import_again(history *past)
{
    ref_world *states[STEPS + 1] = {random_source(&past->random)};
    bool changes = random_chance(&past->random, 60);
    for (int i = 0; i < past->count; i++) {
        naive_edit edit = past->edits[i];
        edit_model(states[i + 1] = copy_model(states[i]), &edit);
        changes &= !edit.overflows;
    }
    for (int i = 0; i <= past->count; i++) {
        ref_world_free(changes ? past->states[i] : states[i]);
        past->states[i] = changes ? states[i] : past->states[i];
    }
    if (random_chance(&past->random, 30))
        past->cell_side = cell_side_at(random_between(&past->random, 0, 3));
    import_model(past->world, past->states[0], past->cell_side);
}

static void take_step(history *past)
{
    int roll = random_between(&past->random, 0, 99);
    if (roll < 15 && past->in_force > 0) {
        undo_world(past->world);
        past->in_force--;
    } else if (roll < 45 && past->in_force < past->count) {
        redo_world(past->world);
        past->in_force++;
    } else if (roll >= 92) {
        import_again(past);
    } else {
        try_edit(past);
    }
}

START_TEST(any_history_gives_the_cells_and_results_of_the_naive_model)
{
    int seed = test_setting("WORLDSCAN_TEST_FIRST_SEED", 1) + _i;
    history past = {.random = {(uint64_t)seed}, .cell_side = cell_side_at(seed % 5)};
    past.states[0] = random_source(&past.random);
    past.world = world_of(past.states[0], past.cell_side, &past.heard);
    past.twin = world_of(past.states[0], past.cell_side, &past.heard);
    for (int step = 0; step < STEPS; step++) {
        take_step(&past);
        import_model(past.twin, past.states[past.in_force], past.cell_side);
        ck_assert_msg(fingerprint(past.world) == fingerprint(past.twin), "seed %d, step %d", seed, step);
        if (random_chance(&past.random, 40))
            scan_as(past.world, past.states[past.in_force]);
    }
    for (; past.in_force > 0; past.in_force--)
        undo_world(past.world);
    import_model(past.twin, past.states[0], past.cell_side);
    ck_assert_uint_eq(fingerprint(past.world), fingerprint(past.twin));
    scan_as(past.world, past.states[0]);
    forget_undone(&past);
    ref_world_free(past.states[0]);
    ws_world_close(past.world);
    ws_world_close(past.twin);
}
END_TEST

static ref_world *model;
static ws_world *world;
static listener heard;

static void open_field(int32_t cell_side)
{
    model = empty_plot();
    put_box(model, (ws_box){-8, -8, 7, 7}, REF_FLOOR, 0);
    put_entrance(model, -8, -8);
    ref_set_name(model->rules.camera.rule, "sightline");
    model->rules.camera.range = 8;
    model->rules.max_occlusion_cap = 0;
    world = world_of(model, cell_side, &heard);
    scan_world(world, NULL);
}

static void close_field(void)
{
    ws_world_close(world);
    ref_world_free(model);
}

static ws_map edit_and_scan(ws_edit_options options, uint64_t tiles_changed)
{
    ck_assert_uint_eq(edit_both(world, model, options)->tiles_changed, tiles_changed);
    scan_as(world, model);
    return first_map(world);
}

START_TEST(a_bridge_is_built_painted_on_one_storey_and_carved_away)
{
    open_field(cell_side_at(_i));
    uint64_t flat = fingerprint(world);
    ws_box deck = {-4, 0, 3, 1};
    ck_assert_uint_eq(edit_and_scan(solid_box("floor", deck, 3, 3), 16).unreachable_tiles, 16);
    ws_edit_options fill = fill_edit("plank", 0, 0);
    edit_and_scan(fill, 16);
    fill.has_z = true;
    fill.centre.z = 3;
    edit_and_scan(fill, 256);
    fill.module = "floor";
    edit_and_scan(fill, 256);
    edit_and_scan(solid_box(NULL, deck, 1, 50), 16);
    ck_assert_uint_eq(fingerprint(world), flat);
    close_field();
}
END_TEST

START_TEST(a_cave_is_sealed_until_a_shaft_meets_it)
{
    open_field(cell_side_at(_i));
    ws_edit_options cave = sphere_edit(NULL, (ws_point){0, 0, -6}, 2);
    cave.operation = WS_OPERATION_CARVE;
    ck_assert_uint_eq(edit_and_scan(cave, 13).cavities, 1);
    ck_assert_uint_eq(edit_and_scan(solid_box(NULL, (ws_box){0, 0, 0, 0}, -3, -1), 1).cavities, 0);
    close_field();
}
END_TEST

static void assert_refused(ws_edit_options options, const char *words)
{
    ws_error error;
    uint64_t before = fingerprint(world);
    ck_assert_int_eq(ws_edit(world, &options, NULL, &error), WS_BAD_INPUT);
    assert_contains(error.message, words);
    ck_assert_uint_eq(fingerprint(world), before);
}

START_TEST(mistakes_are_refused_with_their_cause)
{
    open_field(4);
    ws_edit_options options = solid_box(NULL, PLOT, 0, 5);
    assert_refused(options, "nothing solid");
    options.z1 = -1;
    assert_refused(options, "give the lower first");
    options.has_z = false;
    assert_refused(options, "nothing would be left");
    options.box.x1 = 0;
    assert_refused(options, "cannot make edit 1");
    options.module = "wall";
    assert_refused(options, "takes no module");
    options.operation = WS_OPERATION_ADD;
    assert_refused(options, "needs heights");
    options.shape = WS_SHAPE_FILL;
    assert_refused(options, "can only paint");
    options.shape = WS_SHAPE_SPHERE;
    options.radius = UINT32_MAX;
    assert_refused(options, "raise the limit");
    options.operation = (ws_operation)3;
    assert_refused(options, "no ws_operation");
    close_field();
}
END_TEST

START_TEST(solids_reach_the_ends_of_the_coordinates)
{
    open_field(4);
    uint64_t before = fingerprint(world);
    ws_edit_options ball = sphere_edit("plank", (ws_point){INT32_MAX, INT32_MIN, INT32_MAX}, 2);
    ball.operation = WS_OPERATION_ADD;
    ck_assert_uint_eq(edit_world(world, ball)->tiles_changed, 4); /* the topmost voxel has no top */
    scan_world(world, NULL);
    ck_assert_uint_eq(first_map(world).unreachable_tiles, 4);
    ball = sphere_edit(NULL, ball.centre, 1U << 30);
    ball.operation = WS_OPERATION_CARVE;
    ck_assert_uint_eq(edit_world(world, ball)->tiles_changed, 4);
    ck_assert_uint_eq(fingerprint(world), before);
    scan_as(world, model);
    close_field();
}
END_TEST

START_TEST(an_import_mends_damage_under_a_carve)
{
    static const char *const damage[] = {"UPDATE former_cell SET data = x'0102'",
                                         "UPDATE cell SET data = x'0102'"};
    open_field(4);
    ref_world *source = copy_model(model);
    ws_edit_options hole = box_edit(NULL, (ws_box){0, 0, 5, 5});
    hole.operation = WS_OPERATION_CARVE;
    edit_both(world, model, hole);
    uint64_t carved = fingerprint(world);
    ws__sql_script(world->store, damage[_i]);
    import_model(world, source, 4);
    ck_assert_uint_eq(fingerprint(world), carved);
    undo_world(world);
    scan_as(world, source);
    ref_world_free(source);
    close_field();
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("sculpting");
    TCase *cases = test_case(suite, "cases");
    tcase_add_loop_test(cases, a_bridge_is_built_painted_on_one_storey_and_carved_away, 0, CELL_SIDE_COUNT);
    tcase_add_loop_test(cases, a_cave_is_sealed_until_a_shaft_meets_it, 0, CELL_SIDE_COUNT);
    tcase_add_test(cases, mistakes_are_refused_with_their_cause);
    tcase_add_loop_test(cases, an_import_mends_damage_under_a_carve, 0, 2);
    tcase_add_test(cases, solids_reach_the_ends_of_the_coordinates);
    tcase_add_loop_test(test_case(suite, "histories"),
                        any_history_gives_the_cells_and_results_of_the_naive_model, 0,
                        test_setting("WORLDSCAN_TEST_SEEDS", 10));
    return suite;
}
