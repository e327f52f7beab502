/* The eye sees just what the naive view does, at every cell side and with any cache. */
#include "metrics/view/eye.h"
#include "metrics/view/fan.h"
#include "stream/worker.h"
#include "stream/world.h"
#include "tests/reference/view.h"
#include "tests/stream/worlds.h"

#include <math.h>

enum {
    DEFAULT_SEEDS = 60,
    LOOKS = 4,
    ROOMY = 64 << 20,
    EVERYTHING = WS_WANT_PLANES | WS_WANT_COST | WS_WANT_BLAME
};

/* An eye on the first map of an imported model. */
typedef struct watch {
    const ref_rules *rules;
    ws_world *world;
    ws_setup setup;
    const ws_model *model;
    ws_worker worker;
    ws_surroundings surroundings;
    ws_eye *eye;
    ws_name names[REF_MAX_MODULES];
    ref_things planes, placements;
} watch;

static watch *open_watch(const ref_world *model, int32_t cell_side, size_t cache_bytes)
{
    ws_error error;
    watch *on = ref_allocate(1, sizeof *on);
    on->rules = ref_map_rules(model, model->maps);
    on->world = create_world(NULL);
    ref_write_kit(model, "kit.json");
    import_file(on->world, "kit.json", NULL, cell_side);
    ws_store *store = on->worker.store = on->world->store;
    assert_ok(ws__setup_load(store, &on->setup, &error));
    const ws_map_setup *map = ws__setup_map(&on->setup, model->maps[0].id);
    ws_key node = ws__store_cells_root(store, map->stored->id, WS_TOP_KEY), children[4];
    while (ws__key_level(node) && ws__worker_children(&on->worker, map, node, children))
        node = children[0];
    ck_assert_ptr_nonnull(ws__worker_take_cell(&on->worker, map, node, &on->surroundings));
    ws_named_list used;
    ws__store_map_modules(store, map->stored->id, &on->setup.arena, &used);
    for (size_t i = 0; i < used.count; i++)
        for (int module = 0; module < on->rules->module_count; module++)
            if (ref_same(used.items[i].text, on->rules->modules[module].id))
                on->names[module] = used.items[i].name;
    on->model = &map->model;
    on->eye = ws__eye_new(cache_bytes);
    return on;
}

static void close_watch(watch *on)
{
    ws__eye_free(on->eye);
    ws__worker_free(&on->worker);
    ws__setup_free(&on->setup);
    ws_world_close(on->world);
    free(on->planes.items);
    free(on->placements.items);
    free(on);
}

static int module_named(const watch *on, ws_name name)
{
    int module = 0;
    while (on->names[module] != name)
        module++;
    return module;
}

static void hear_plane(void *context, uint32_t headings, ws_view_face face, int64_t height, ws_name name)
{
    watch *on = context;
    int module = module_named(on, name);
    bool is_sky = on->rules->modules[module].sky;
    ref_add_thing(
        &on->planes,
        (ref_thing){{!is_sky && face == WS_VIEW_CEILING, module, is_sky ? 0 : height}, module, headings});
}

static void hear_placement(void *context, uint32_t headings, ws_point at)
{
    ref_add_thing(&((watch *)context)->placements, (ref_thing){{at.x, at.y, at.z}, 0, headings});
}

static ws_outlook look(watch *on, ws_point surface, uint32_t wanted)
{
    ws_outlook outlook;
    on->planes.count = on->placements.count = 0;
    ws__eye_call_witness(on->eye, &(ws_witness){on, hear_plane, hear_placement});
    ck_assert(ws__eye_look(on->eye, on->model, &on->surroundings, surface, wanted, &outlook));
    ws__eye_call_witness(on->eye, NULL);
    ref_merge_things(&on->planes);
    ref_merge_things(&on->placements);
    return outlook;
}

static void assert_same_things(const ref_things *seen, const ref_things *expected)
{
    ck_assert_uint_eq(seen->count, expected->count);
    size_t same = 0;
    while (same < seen->count && seen->items[same].headings == expected->items[same].headings &&
           !memcmp(seen->items[same].key, expected->items[same].key, sizeof seen->items->key))
        same++;
    ck_assert_uint_eq(same, seen->count);
}

static void assert_same_load(const watch *on, const ws_load *load, const ref_view_load *expected, bool blames)
{
    ck_assert_uint_eq(load->amount, expected->amount);
    ck_assert_int_eq(load->heading, expected->heading);
    ck_assert_int_eq(load->heaviest.count, blames ? expected->share_count : 0);
    for (uint32_t i = 0; i < load->heaviest.count; i++) {
        ck_assert_uint_eq(load->heaviest.shares[i].module, on->names[expected->shares[i].module]);
        ck_assert_uint_eq(load->heaviest.shares[i].amount, expected->shares[i].amount);
        ck_assert_uint_eq(load->heaviest.shares[i].placements, expected->shares[i].placements);
    }
}

typedef struct expectation {
    ws_point surface;
    ref_things planes, placements;
    ref_outlook outlook;
} expectation;

/* What is wanted decides what the eye may skip, so each choice takes another path. */
static void assert_meets(watch *on, const expectation *expected)
{
    static const uint32_t choices[] = {WS_WANT_PLANES, WS_WANT_PLANES | WS_WANT_COST,
                                       WS_WANT_COST | WS_WANT_BLAME, EVERYTHING};
    for (size_t i = 0; i < WS_COUNT_OF(choices); i++) {
        ws_outlook outlook = look(on, expected->surface, choices[i]);
        if (choices[i] & WS_WANT_PLANES) {
            assert_same_things(&on->planes, &expected->planes);
            assert_same_load(on, &outlook.planes, &expected->outlook.planes, choices[i] & WS_WANT_BLAME);
        }
        if (choices[i] & WS_WANT_COST)
            assert_same_load(on, &outlook.cost, &expected->outlook.cost, choices[i] & WS_WANT_BLAME);
    }
    assert_same_things(&on->placements, &expected->placements);
    ws_outlook toward;
    const ref_view_load *worst = &expected->outlook.cost;
    ck_assert(ws__eye_look_toward(on->eye, on->model, &on->surroundings, expected->surface,
                                  45 * (uint32_t)worst->heading, WS_WANT_COST, &toward));
    ck_assert_uint_eq(toward.cost.amount, worst->amount);
}

/* At every `step`th cell side from `first`. */
static void assert_agrees(const ref_world *model, const ws_point *surfaces, int count, int first, int step)
{
    expectation *expected = ref_allocate((size_t)count, sizeof *expected);
    for (int i = 0; i < count; i++) {
        const ref_rules *rules = ref_map_rules(model, model->maps);
        expected[i].surface = surfaces[i];
        ref_see(model->maps, rules, surfaces[i], &expected[i].planes, &expected[i].placements);
        expected[i].outlook = ref_weigh(rules, surfaces[i], &expected[i].planes, &expected[i].placements);
    }
    for (int side = first; side < CELL_SIDE_COUNT; side += step) {
        watch *on = open_watch(model, cell_side_at(side), ROOMY);
        for (int i = 0; i < count; i++)
            assert_meets(on, &expected[i]);
        close_watch(on);
    }
    for (int i = 0; i < count; i++) {
        free(expected[i].planes.items);
        free(expected[i].placements.items);
    }
    free(expected);
}

static void randomize_view(test_random *random, ref_rules *rules)
{
    static const int32_t ranges[] = {1, 2, 5, 9, 14, 20, 33, 70},
                         angles[] = {0, 0, 0, 1, 30, 45, 91, 120, 170};
    static const int32_t widths[] = {0, 0, 0, 2, 8, 300, 1 << 20},
                         heights[] = {0, 0, 1, 2, 3, 7, 41, INT32_MAX};
    static const uint64_t costs[] = {0, 0, 0, 1, 1, 7, 1000, UINT64_C(1) << 47};
    ref_view *view = &rules->view;
    view->range = REF_PICK(random, ranges);
    view->rays = view->range > 20 || random_chance(random, 25) ? 8 * random_between(random, 1, 12) : 0;
    view->fov = REF_PICK(random, angles);
    view->vertical_fov = REF_PICK(random, angles);
    view->units_per_tile = REF_PICK(random, widths);
    view->eye_height = REF_PICK(random, heights);
    view->closes_doors = random_chance(random, 50);
    view->band_count = random_between(random, 0, 3);
    for (int i = 0, from = -1; i < view->band_count; i++) {
        view->bands[i].from = from += random_between(random, 1, 5);
        view->bands[i].percent = random_between(random, 0, 150);
    }
    for (int i = 0; i < rules->module_count; i++) {
        rules->modules[i].cost = REF_PICK(random, costs);
        rules->modules[i].door = random_chance(random, 15);
        rules->modules[i].sky = random_chance(random, 15);
    }
}

static ws_point random_surface(test_random *random, const ref_map *map)
{
    for (;;) {
        ref_span surfaces[REF_MAX_COLUMN];
        ws_point at = ref_random_point(random, map, 0);
        int count = ref_surface_spans(ref_tile_at(map, at.x, at.y), surfaces);
        if (count)
            return (ws_point){at.x, at.y, surfaces[random_between(random, 0, count - 1)].top};
    }
}

/* Frees the model. */
static void assert_some_looks_agree(test_random *random, ref_world *model, int first, int step)
{
    ws_point surfaces[LOOKS];
    for (int i = 0; i < LOOKS; i++)
        surfaces[i] = random_surface(random, model->maps);
    assert_agrees(model, surfaces, LOOKS, first, step);
    ref_world_free(model);
}

START_TEST(random_worlds_look_as_they_do_to_the_naive_view)
{
    test_random random = {(uint64_t)_i};
    ref_world *model = ref_random_world(&random);
    randomize_view(&random, model->maps[0].overrides ? &model->maps[0].rules : &model->rules);
    assert_some_looks_agree(&random, model, _i % 3, 3);
}
END_TEST

/* Smooth enough that crests hide whole blocks, with plateaus to leap over. */
static ref_world *hills(test_random *random, int32_t half_side)
{
    ref_world *model = plain_model((ws_box){-half_side, -half_side, half_side, half_side}, REF_FLOOR);
    double phase = random_between(random, 0, 99), height = random_between(random, 2, 60);
    for (int32_t y = -half_side; y <= half_side; y++)
        for (int32_t x = -half_side; x <= half_side; x++)
            put_box(model, (ws_box){x, y, x, y}, random_between(random, 0, 199) ? REF_FLOOR : REF_WALL,
                    (int32_t)(height * sin(x / 9.0 + phase) * cos(y / 13.0 - phase)));
    model->rules.modules[REF_FLOOR].cost = (uint64_t)random_between(random, 0, 1);
    model->rules.modules[REF_WALL].cost = 100;
    model->rules.view = (ref_view){.range = 80, .rays = 64, .units_per_tile = 8, .eye_height = 5};
    model->rules.view.vertical_fov = random_chance(random, 50) ? 20 : 90;
    put_spans(model, ref_random_box(random, (ws_point){-20, -20, 0}, 40), REF_WALL, 62, 64);
    return model;
}

START_TEST(hills_look_as_they_do_to_the_naive_view)
{
    test_random random = {(uint64_t)_i};
    assert_some_looks_agree(&random, hills(&random, 70), _i % CELL_SIDE_COUNT, CELL_SIDE_COUNT);
}
END_TEST

/* Rooms as Doom has them: each tile is a floor under an endless ceiling, which may be sky, or touch the
 * floor. */
static ref_world *sectors(test_random *random)
{
    ref_world *model = plain_model((ws_box){-40, -40, 40, 40}, REF_FLOOR);
    ref_add_module(model, "sky", 's', true, 0);
    ref_add_module(model, "tiles", 't', true, 0);
    for (int i = 0; i < 60; i++) {
        ref_tile tile = {.module = random_between(random, 0, 3)};
        tile.floor = random_between(random, -8, 8);
        int32_t ceiling = tile.floor + (random_chance(random, 10) ? 0 : random_between(random, 1, 30));
        ref_add_span(&tile, (ref_span){ceiling, INT32_MAX, random_between(random, 1, 3), true});
        ref_fill(model->maps,
                 ref_random_box(random, ref_random_point(random, model->maps, 9), i < 20 ? 50 : 9), tile);
    }
    randomize_view(random, &model->rules);
    model->rules.modules[2].sky = true;
    model->rules.view.range = 50;
    model->rules.view.rays = 96;
    model->rules.view.eye_height = 9;
    return model;
}

START_TEST(sectors_look_as_they_do_to_the_naive_view)
{
    test_random random = {(uint64_t)_i};
    assert_some_looks_agree(&random, sectors(&random), _i % CELL_SIDE_COUNT, CELL_SIDE_COUNT);
}
END_TEST

START_TEST(a_small_cache_keeps_to_its_budget_and_changes_nothing)
{
    const size_t budget = _i ? 300 << 10 : 0;
    ref_world *model = hills(&(test_random){1}, 70);
    ws_point surface = {0, 0, ref_tile_at(model->maps, 0, 0)->floor};
    ref_outlook expected = ref_look(model->maps, &model->rules, surface);
    watch *roomy = open_watch(model, 16, ROOMY), *cramped = open_watch(model, 16, budget);
    look(roomy, surface, EVERYTHING);
    ws_outlook outlook = look(cramped, surface, EVERYTHING);
    assert_same_load(cramped, &outlook.planes, &expected.planes, true);
    assert_same_load(cramped, &outlook.cost, &expected.cost, true);
    ck_assert_uint_gt(ws__eye_cached_bytes(roomy->eye), 300 << 10);
    ck_assert_uint_le(ws__eye_cached_bytes(cramped->eye), _i ? budget : 200 << 10);
    close_watch(roomy);
    close_watch(cramped);
    ref_world_free(model);
}
END_TEST

START_TEST(an_eye_on_a_cell_border_or_corner_sees_along_it)
{
    static const ws_point surfaces[] = {{0, 0, 0},  {-1, -1, 0}, {-1, 0, 0},
                                        {0, -1, 0}, {0, 5, 0},   {7, -1, 0}};
    ref_world *model = plain_model((ws_box){-20, -20, 19, 19}, REF_FLOOR);
    put_box(model, (ws_box){0, -12, 0, -10}, REF_WALL, 0);
    put_box(model, (ws_box){10, -1, 12, -1}, REF_WALL, 0);
    put_box(model, (ws_box){-1, 8, -1, 19}, REF_FLOOR, -1);
    put_spans(model, (ws_box){-20, 0, -4, 0}, REF_WALL, 2, 3);
    model->rules.modules[REF_WALL].cost = 3;
    model->rules.view.range = 18;
    assert_agrees(model, surfaces, WS_COUNT_OF(surfaces), 0, 1);
    ref_world_free(model);
}
END_TEST

/* A wall across the map, 60 tiles north of the eye, and a statue behind it at the very end of the range. */
START_TEST(a_slit_of_one_tile_shows_what_is_behind_it)
{
    ref_world *model = plain_model((ws_box){-70, -64, 70, 0}, REF_FLOOR);
    int statue = ref_add_module(model, "statue", 's', false, 1);
    model->rules.modules[statue].cost = 1000;
    model->rules.view.range = 64;
    put_box(model, (ws_box){-70, -60, 70, -60}, REF_WALL, 0);
    put_box(model, (ws_box){-70, -64, 70, -64}, statue, 0);
    for (uint64_t slit = 0; slit < 2; slit++) {
        put_tile(model, 0, -60, slit ? REF_FLOOR : REF_WALL);
        watch *on = open_watch(model, 4, ROOMY);
        ck_assert_uint_eq(look(on, (ws_point){0, 0, 0}, WS_WANT_COST).cost.amount, slit * 1000);
        close_watch(on);
    }
    assert_agrees(model, (ws_point[]){{0, 0, 0}, {1, -58, 0}}, 2, 0, 1);
    ref_world_free(model);
}
END_TEST

static ws_outlook look_once(ref_world *model, ws_point surface)
{
    assert_agrees(model, &surface, 1, 0, CELL_SIDE_COUNT);
    watch *on = open_watch(model, 8, ROOMY);
    ws_outlook outlook = look(on, surface, EVERYTHING);
    close_watch(on);
    return outlook;
}

START_TEST(nothing_shows_between_walls_that_touch_at_corners)
{
    ref_world *model = plain_model((ws_box){-9, -9, 9, 9}, REF_FLOOR);
    for (int32_t y = -9; y <= 9; y++)
        for (int32_t x = -9; x <= 9; x++)
            put_box(model, (ws_box){x, y, x, y}, abs(x) + abs(y) == 3 + _i ? REF_WALL : REF_FLOOR,
                    abs(x) + abs(y) > 3 + _i);
    model->rules.view.range = 12;
    ck_assert_uint_eq(look_once(model, (ws_point){0, 0, 0}).planes.amount, 1);
    ref_world_free(model);
}
END_TEST

/* There are 29 tiles within 3 of one, and 441 within 12. */
START_TEST(no_tile_in_range_falls_between_two_rays)
{
    ref_world *model = plain_model((ws_box){-13, -13, 13, 13}, REF_FLOOR);
    model->rules.view = (ref_view){.range = _i ? 12 : 3, .vertical_fov = 170};
    watch *on = open_watch(model, 8, ROOMY);
    look(on, (ws_point){0, 0, 0}, EVERYTHING);
    ck_assert_uint_eq(on->placements.count, _i ? 441 : 29);
    close_watch(on);
    ref_world_free(model);
}
END_TEST

/* A row of tiles eastward from the eye, which is 2.5 over the ground and looks 45 degrees up and down. */
static ref_world *gangway(void)
{
    ref_world *model = plain_model((ws_box){0, 0, 12, 0}, REF_FLOOR);
    model->rules.modules[REF_FLOOR].cost = 10;
    model->rules.view = (ref_view){.range = 12, .vertical_fov = 90, .eye_height = 3};
    return model;
}

START_TEST(costs_are_as_worked_out_on_paper)
{
    const ws_point start = {0, 0, 0};
    ref_world *model = gangway();
    model->rules.view.eye_height = 2;
    model->rules.view.vertical_fov = 80;
    /* The lowest line falls 1.5 in 1.79 tiles. It may be 45 degrees off, but by then it has left the row. */
    ck_assert_uint_eq(look_once(model, start).cost.amount, 11 * 10);
    model->rules.view.band_count = 1;
    model->rules.view.bands[0] = (ref_band){10, 25};
    ck_assert_uint_eq(look_once(model, start).cost.amount, 8 * 10 + 8);
    /* The far edge of a step of 1 at tile 3 is 3.5 away and 0.5 down, so the ground is hidden up to 10.5. */
    model->rules.view.band_count = 0;
    put_box(model, (ws_box){3, 0, 3, 0}, REF_FLOOR, 1);
    ck_assert_uint_eq(look_once(model, start).cost.amount, (2 + 2) * 10);
    ref_world_free(model);
}
END_TEST

START_TEST(planes_are_as_worked_out_on_paper)
{
    const ws_point start = {0, 0, 0};
    ref_world *model = gangway();
    int door = ref_add_module(model, "door", 'd', true, 9), sky = ref_add_module(model, "sky", 's', true, 0);
    model->rules.modules[door].door = model->rules.modules[sky].sky = true;
    /* Steps to 1, 2 and 3: the eye is under the last, and sees only its side. */
    for (int32_t step = 1; step <= 3; step++)
        put_box(model, (ws_box){7 + step, 0, 12, 0}, REF_FLOOR, step);
    ck_assert_uint_eq(look_once(model, start).planes.amount, 3);
    put_spans(model, (ws_box){4, 0, 4, 0}, REF_FLOOR, 4, 5);
    ck_assert_uint_eq(look_once(model, start).planes.amount, 4);
    put_spans(model, (ws_box){9, 0, 9, 0}, sky, 5, 6);
    put_spans(model, (ws_box){11, 0, 11, 0}, sky, 4, 6);
    ck_assert_uint_eq(look_once(model, start).planes.amount, 5);
    put_tile(model, 6, 0, door);
    ck_assert_uint_eq(look_once(model, start).planes.amount, 6);
    model->rules.view.closes_doors = true;
    ck_assert_uint_eq(look_once(model, start).planes.amount, 2);
    /* Under a roof at 1, the eye sinks to 0.5: it sees that roof and the ground. */
    put_spans(model, (ws_box){0, 0, 3, 0}, REF_WALL, 1, 2);
    ws_outlook crouching = look_once(model, start);
    ck_assert_uint_eq(crouching.planes.amount, 2);
    ck_assert_uint_eq(crouching.planes.heaviest.count, 2);
    ref_world_free(model);
}
END_TEST

START_TEST(every_field_of_view_has_the_naive_tangent)
{
    ws_view_settings view = WS_VIEW_DEFAULTS;
    view.tile_width = 4096;
    for (view.vertical_fov = 1; view.vertical_fov <= 170; view.vertical_fov++)
        ck_assert_int_eq(ws__aim_ray(&view, 1, 0).steepest.rise,
                         llround(4096 * tan(view.vertical_fov * acos(-1) / 360)));
}
END_TEST

typedef struct column {
    ws_strip strips[16];
    int count;
} column;

static void keep_strip(void *context, const ws_strip *strip)
{
    column *seen = context;
    ck_assert_int_lt(seen->count, 16);
    seen->strips[seen->count++] = *strip;
}

START_TEST(a_column_is_floor_and_then_wall)
{
    ref_world *model = gangway();
    put_box(model, (ws_box){5, 0, 5, 0}, REF_WALL, 2);
    watch *on = open_watch(model, 4, ROOMY);
    column seen = {0};
    ck_assert(
        ws__eye_column(on->eye, on->model, &on->surroundings, (ws_point){0, 0, 0}, 3, 0, keep_strip, &seen));
    ck_assert_int_eq(seen.count, 3);
    const ws_strip *floor = &seen.strips[0], *wall = &seen.strips[2];
    ck_assert(floor->face == WS_VIEW_FLOOR && floor->at.x == 3 && wall->face == WS_VIEW_WALL_X);
    ck_assert_uint_eq(wall->module, on->names[REF_WALL]);
    ck_assert_double_eq_tol(floor->high, -2.5 / 3.5, 1e-4);
    ck_assert_double_eq_tol(wall->low, -2.5 / 4.5, 1e-4);
    ck_assert_double_eq_tol(wall->high, 1.5 / 4.5, 1e-4);
    ck_assert_double_eq_tol(wall->distance, 4.5, 1e-4);
    close_watch(on);
    ref_world_free(model);
}
END_TEST

/* The longest range and the steepest lines, from the corners of the coordinates and the ends of the heights.
 */
START_TEST(nothing_overflows_at_the_limits)
{
    int32_t corner = _i & 1 ? INT32_MAX - 5 : INT32_MIN, floor = _i & 2 ? INT32_MAX - 1 : INT32_MIN + 1;
    ref_world *model = plain_model((ws_box){corner, corner, corner + 5, corner + 5}, REF_FLOOR);
    put_box(model, (ws_box){corner, corner, corner + 5, corner + 2}, REF_FLOOR, floor);
    put_box(model, (ws_box){corner + 4, corner, corner + 5, corner + 5}, REF_WALL, -floor);
    model->rules.modules[REF_WALL].block_height = INT32_MAX;
    model->rules.modules[REF_WALL].cost = UINT64_C(9000000000000000);
    model->rules.view = (ref_view){.range = 1024,
                                   .rays = 8,
                                   .vertical_fov = 170,
                                   .units_per_tile = 1 << 20,
                                   .eye_height = _i & 1 ? INT32_MAX : 1};
    assert_agrees(model, &(ws_point){corner + 1, corner + 1, floor}, 1, 5, 2);
    ref_world_free(model);
}
END_TEST

Suite *test_suite(void)
{
    int first = test_setting("WORLDSCAN_TEST_FIRST_SEED", 1),
        count = test_setting("WORLDSCAN_TEST_SEEDS", DEFAULT_SEEDS);
    Suite *suite = suite_create("eye");
    TCase *cases = test_case(suite, "cases"), *seeded = test_case(suite, "seeded");
    tcase_add_loop_test(cases, a_small_cache_keeps_to_its_budget_and_changes_nothing, 0, 2);
    tcase_add_test(cases, an_eye_on_a_cell_border_or_corner_sees_along_it);
    tcase_add_test(cases, a_slit_of_one_tile_shows_what_is_behind_it);
    tcase_add_loop_test(cases, nothing_shows_between_walls_that_touch_at_corners, 0, 2);
    tcase_add_loop_test(cases, no_tile_in_range_falls_between_two_rays, 0, 2);
    tcase_add_test(cases, costs_are_as_worked_out_on_paper);
    tcase_add_test(cases, planes_are_as_worked_out_on_paper);
    tcase_add_test(cases, every_field_of_view_has_the_naive_tangent);
    tcase_add_test(cases, a_column_is_floor_and_then_wall);
    tcase_add_loop_test(cases, nothing_overflows_at_the_limits, 0, 4);
    tcase_add_loop_test(seeded, random_worlds_look_as_they_do_to_the_naive_view, first, first + count);
    tcase_add_loop_test(seeded, hills_look_as_they_do_to_the_naive_view, first, first + (count + 14) / 15);
    tcase_add_loop_test(seeded, sectors_look_as_they_do_to_the_naive_view, first, first + (count + 2) / 3);
    return suite;
}
