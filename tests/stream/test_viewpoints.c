/* The calls that look on demand: which samples they visit, in what order, and what each sees. */
#include "tests/reference/view.h"
#include "tests/stream/worlds.h"

#include <stdlib.h>
#include <string.h>

typedef struct seen {
    ws_point at;
    uint64_t planes, cost;
    uint32_t planes_heading, cost_heading;
} seen;

typedef struct collection {
    seen *items;
    size_t count, limit;
    void (*meanwhile)(void); /* at the first viewpoint */
} collection;

static bool collect(void *context, const ws_viewpoint *viewpoint)
{
    collection *all = context;
    if (all->count == 0 && all->meanwhile)
        all->meanwhile();
    if ((all->count & (all->count - 1)) == 0)
        all->items = realloc(all->items, (2 * all->count + 1) * sizeof *all->items);
    if (!all->items)
        abort();
    all->items[all->count++] = (seen){viewpoint->at, viewpoint->planes->amount, viewpoint->cost->amount,
                                      viewpoint->planes->heading, viewpoint->cost->heading};
    return all->count != all->limit;
}

static bool same_place(ws_point a, ws_point b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool same_view(const seen *a, const seen *b)
{
    return same_place(a->at, b->at) && a->planes == b->planes && a->cost == b->cost &&
           a->planes_heading == b->planes_heading && a->cost_heading == b->cost_heading;
}

static uint64_t square_rank(ws_point at)
{
    uint32_t x = (uint32_t)at.x ^ 1U << 31, y = (uint32_t)at.y ^ 1U << 31;
    uint64_t rank = 0;
    for (int bit = 31; bit >= 8; bit--)
        rank = rank << 2 | (y >> bit & 1) << 1 | (x >> bit & 1);
    return rank;
}

static bool comes_before(ws_point a, ws_point b)
{
    if (square_rank(a) != square_rank(b))
        return square_rank(a) < square_rank(b);
    return a.y != b.y ? a.y < b.y : a.x != b.x ? a.x < b.x : a.z < b.z;
}

static bool is_sample(const ref_surface *surface, const ws_view_options *options)
{
    int64_t stride = options->stride;
    ws_point at = surface->at;
    ws_box box = options->box;
    return surface->walkable && surface->reachable && (at.x - stride / 2) % stride == 0 &&
           (at.y - stride / 2) % stride == 0 && at.x >= box.x0 && at.x <= box.x1 && at.y >= box.y0 &&
           at.y <= box.y1 && at.z >= options->z0 && at.z <= options->z1;
}

/* As many as there should be, each a sample, and in strict order: so they are the samples. */
static void assert_are_the_samples(const collection *all, const ref_map_audit *map,
                                   const ws_view_options *options)
{
    size_t expected = 0;
    for (size_t i = 0; i < map->surface_count; i++)
        expected += is_sample(&map->surfaces[i], options);
    ck_assert_uint_eq(all->count, expected);
    for (size_t i = 0; i < all->count; i++) {
        ws_point at = all->items[i].at;
        ref_stack stack = ref_stack_at(map, at.x, at.y);
        while (stack.first < stack.end && stack.first->at.z != at.z)
            stack.first++;
        if (stack.first == stack.end || !is_sample(stack.first, options) ||
            (i && !comes_before(all->items[i - 1].at, at)))
            ck_abort_msg("%d,%d,%d is no sample, or is out of order", at.x, at.y, at.z);
    }
}

static ws_view_options random_options(test_random *random, const ref_map *map)
{
    ws_view_options options = WS_VIEW_OPTIONS_INIT;
    options.stride = (uint32_t)random_between(random, 1, 7);
    options.range = (uint32_t)random_between(random, 1, 8);
    options.threads = (uint32_t)random_between(random, 1, 4);
    options.cache_bytes = random_chance(random, 20) ? 1 : options.cache_bytes;
    if (random_chance(random, 30))
        options.box = ref_random_box(random, ref_random_point(random, map, 3), 40);
    if (random_chance(random, 20))
        *(random_chance(random, 50) ? &options.z0 : &options.z1) = random_between(random, -2, 4);
    return options;
}

static void assert_map_agrees(test_random *random, ws_snapshot *snapshot, const ref_map_audit *audit)
{
    ws_error error;
    const ws_map *map;
    ws_view_options options = random_options(random, audit->map);
    collection all = {0};
    assert_ok(ws_snapshot_find_map(snapshot, audit->map->id, &map, &error));
    assert_ok(ws_snapshot_viewpoints(snapshot, map, &options, collect, &all, &error));
    assert_are_the_samples(&all, audit, &options);
    for (size_t i = 0; i < all.count; i += 1 + all.count / 5) {
        collection one = {0};
        assert_ok(ws_snapshot_viewpoint(snapshot, map, &options, all.items[i].at, WS_WORST_HEADING, collect,
                                        &one, &error));
        ck_assert(one.count == 1 && same_view(one.items, &all.items[i]));
        free(one.items);
        ref_rules rules = *audit->rules;
        rules.view.range = (int32_t)options.range;
        ref_outlook naive = ref_look(audit->map, &rules, all.items[i].at);
        ck_assert(same_view(&all.items[i],
                            &(seen){all.items[i].at, naive.planes.amount, naive.cost.amount,
                                    45 * (uint32_t)naive.planes.heading, 45 * (uint32_t)naive.cost.heading}));
    }
    free(all.items);
}

START_TEST(random_worlds_give_the_naive_samples_and_views)
{
    test_random random = {(uint64_t)_i};
    ref_world *model = ref_random_world(&random);
    check_scanned_maps(model, cell_side_at(_i % CELL_SIDE_COUNT), &random, assert_map_agrees);
}
END_TEST

/* Terraces across the borders of eight squares. */
static ws_world *terraces(int32_t cell_side)
{
    ref_world *model = plain_model((ws_box){-270, -12, 270, 12}, REF_FLOOR);
    model->rules.agent = (ref_agent){.neighbours = 4, .step_up = 9, .max_drop = 9, .height = 2};
    for (int32_t x = -270; x <= 270; x += 3)
        put_box(model, (ws_box){x, x % 7, x + 1, 12}, REF_FLOOR, x % 5);
    ref_write_kit(model, "kit.json");
    ref_world_free(model);
    ws_world *world = create_world("world.wsdb");
    import_file(world, "kit.json", NULL, cell_side);
    scan_world(world, NULL);
    return world;
}

static ws_status tour(ws_world *world, uint32_t threads, collection *all)
{
    ws_error error;
    ws_snapshot *snapshot;
    ws_view_options options = WS_VIEW_OPTIONS_INIT;
    options.stride = all->meanwhile ? 1 : 3;
    options.range = 6;
    options.threads = threads;
    assert_ok(ws_snapshot_open(world, &snapshot, &error));
    ws_status status =
        ws_snapshot_viewpoints(snapshot, ws_snapshot_map(snapshot, 0), &options, collect, all, &error);
    ws_snapshot_close(snapshot);
    return status;
}

static void assert_start_alike(const collection *part, const collection *whole)
{
    for (size_t i = 0; i < part->count; i++)
        if (!same_view(&part->items[i], &whole->items[i]))
            ck_abort_msg("viewpoint %zu differs", i);
}

START_TEST(the_order_is_the_same_at_every_cell_side_and_on_any_threads)
{
    collection usual = {0}, other = {0}, few = {.limit = 70};
    ws_world *world = terraces(256);
    ck_assert_int_eq(tour(world, 1, &usual), WS_OK);
    ws_world_close(world);
    world = terraces(cell_side_at(_i));
    ck_assert_int_eq(tour(world, 2 + (uint32_t)_i, &other), WS_OK);
    ck_assert_int_eq(tour(world, 3, &few), WS_OK);
    ws_world_close(world);
    ck_assert_uint_eq(usual.count, (size_t)180 * 8);
    ck_assert_uint_eq(other.count, usual.count);
    ck_assert_uint_eq(few.count, few.limit);
    assert_start_alike(&other, &usual);
    assert_start_alike(&few, &usual);
    free(usual.items);
    free(other.items);
    free(few.items);
}
END_TEST

static void flatten_elsewhere(void)
{
    ws_error error;
    ws_world *writer;
    ws_edit_options edit = WS_EDIT_OPTIONS_INIT;
    edit.operation = WS_OPERATION_CARVE;
    edit.box = (ws_box){-200, -3, 270, 3};
    assert_ok(ws_world_open("world.wsdb", WS_OPEN_WRITE, NULL, &writer, &error));
    assert_ok(ws_edit(writer, &edit, NULL, &error));
    ws_world_close(writer);
}

static void do_nothing(void)
{
}

START_TEST(a_change_meanwhile_never_shows_and_leaves_the_results_stale)
{
    collection before = {.meanwhile = do_nothing}, during = {.meanwhile = flatten_elsewhere}, after = {0};
    ws_world *world = terraces(16);
    ck_assert_int_eq(tour(world, 1, &before), WS_OK);
    ws_status status = tour(world, 2, &during);
    ck_assert(status == WS_BUSY || (status == WS_OK && during.count == before.count));
    assert_start_alike(&during, &before);
    ck_assert_int_eq(tour(world, 2, &after), WS_NOT_SCANNED);
    ws_world_close(world);
    free(before.items);
    free(during.items);
}
END_TEST

START_TEST(settings_out_of_range_are_refused)
{
    ws_error error;
    ws_snapshot *snapshot;
    ws_world *world = terraces(64);
    assert_ok(ws_snapshot_open(world, &snapshot, &error));
    const ws_map *map = ws_snapshot_map(snapshot, 0);
    ws_view_options options = WS_VIEW_OPTIONS_INIT;
    options.range = 1025;
    ck_assert_int_eq(ws_snapshot_viewpoints(snapshot, map, &options, collect, NULL, &error), WS_BAD_INPUT);
    assert_contains(error.message, "range is 1025");
    ck_assert_int_eq(ws_snapshot_viewpoint(snapshot, map, NULL, (ws_point){0}, 360, collect, NULL, &error),
                     WS_BAD_INPUT);
    assert_contains(error.message, "heading is 360");
    ck_assert_int_eq(
        ws_snapshot_viewpoint(snapshot, map, NULL, (ws_point){0, 13, 0}, 0, collect, NULL, &error),
        WS_BAD_INPUT);
    assert_contains(error.message, "no surface");
    ws_snapshot_close(snapshot);
    ws_world_close(world);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("viewpoints");
    int first = test_setting("WORLDSCAN_TEST_FIRST_SEED", 1);
    tcase_add_loop_test(test_case(suite, "random"), random_worlds_give_the_naive_samples_and_views, first,
                        first + test_setting("WORLDSCAN_TEST_SEEDS", 60));
    TCase *tests = test_case(suite, "tours");
    tcase_add_loop_test(tests, the_order_is_the_same_at_every_cell_side_and_on_any_threads, 0,
                        CELL_SIDE_COUNT);
    tcase_add_test(tests, a_change_meanwhile_never_shows_and_leaves_the_results_stale);
    tcase_add_test(tests, settings_out_of_range_are_refused);
    return suite;
}
