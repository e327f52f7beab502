/* Stored samples, and the budgets' figures of squares, cells and maps, against the naive view and memory. */
#include "tests/reference/memory.h"
#include "tests/reference/steps.h"
#include "tests/reference/view.h"
#include "tests/stream/worlds.h"

#include <stdlib.h>
#include <string.h>

typedef struct naive_place {
    bool is_reachable, is_sample;
    uint64_t amounts[WS_MEASURE_LIMIT]; /* its memory is its cell's */
    uint32_t headings[WS_MEASURE_LIMIT];
} naive_place;

typedef struct naive_map {
    const ref_map_audit *audit;
    naive_place *places; /* as its surfaces */
    uint64_t visits;
    ws_kind kind;
} naive_map;

typedef struct naive_sums {
    uint64_t greatest[WS_MEASURE_LIMIT];
    uint64_t samples, hot_samples, heavy_tiles;
} naive_sums;

static bool holds(ws_box box, ws_point at)
{
    return at.x >= box.x0 && at.x <= box.x1 && at.y >= box.y0 && at.y <= box.y1;
}

static void look_from(const ref_map_audit *audit, ws_point at, naive_place *place)
{
    const ref_view *view = &audit->rules->view;
    place->is_sample = ((int64_t)at.x - view->stride / 2) % view->stride == 0 &&
                       ((int64_t)at.y - view->stride / 2) % view->stride == 0;
    if (!place->is_sample)
        return;
    ref_outlook outlook = ref_look(audit->map, audit->rules, at);
    place->amounts[WS_MEASURE_PLANES] = outlook.planes.amount;
    place->headings[WS_MEASURE_PLANES] = 45 * (uint32_t)outlook.planes.heading;
    place->amounts[WS_MEASURE_COST] = view->max_cost ? outlook.cost.amount : 0;
    place->headings[WS_MEASURE_COST] = view->max_cost ? 45 * (uint32_t)outlook.cost.heading : 0;
}

static naive_place *work_out(const ref_map_audit *audit, uint32_t side)
{
    naive_place *places = ref_allocate(audit->surface_count, sizeof *places);
    for (size_t cell = 0; cell < ref_square_count(audit->map, side); cell++) {
        ws_box box = ref_square(audit->map, side, cell);
        uint64_t memory = ref_memory_of_cell(audit->rules, audit->map, side, ref_floor_divide(box.x0, side),
                                             ref_floor_divide(box.y0, side))
                              .amount;
        for (size_t i = 0; i < audit->surface_count; i++) {
            const ref_surface *surface = &audit->surfaces[i];
            if (!surface->walkable || !surface->reachable || !holds(box, surface->at))
                continue;
            places[i] = (naive_place){.is_reachable = true, .amounts[WS_MEASURE_MEMORY] = memory};
            look_from(audit, surface->at, &places[i]);
        }
    }
    return places;
}

static naive_sums sums_in(const naive_map *map, ws_box box)
{
    const ref_rules *rules = map->audit->rules;
    naive_sums sums = {0};
    for (size_t i = 0; i < map->audit->surface_count; i++) {
        const naive_place *place = &map->places[i];
        if (!place->is_reachable || !holds(box, map->audit->surfaces[i].at))
            continue;
        for (size_t measure = 0; measure < WS_MEASURE_LIMIT; measure++)
            if (place->amounts[measure] > sums.greatest[measure])
                sums.greatest[measure] = place->amounts[measure];
        sums.samples += place->is_sample;
        sums.hot_samples += place->amounts[WS_MEASURE_PLANES] > rules->view.max_planes ||
                            place->amounts[WS_MEASURE_COST] > rules->view.max_cost;
        sums.heavy_tiles += place->amounts[WS_MEASURE_MEMORY] > rules->streaming.memory;
    }
    return sums;
}

static bool is_over(naive_sums sums, ws_kind kind)
{
    return kind == WS_KIND_VIEW ? sums.hot_samples : sums.heavy_tiles;
}

static bool check_sample(void *context, const ws_viewpoint *sample)
{
    naive_map *map = context;
    ref_stack stack = ref_stack_at(map->audit, sample->at.x, sample->at.y);
    while (stack.first < stack.end && stack.first->at.z != sample->at.z)
        stack.first++;
    ck_assert(stack.first < stack.end);
    const naive_place *place = &map->places[stack.first - map->audit->surfaces];
    ck_assert(place->is_sample);
    const ws_demand *demands[] = {[WS_MEASURE_PLANES] = sample->planes, [WS_MEASURE_COST] = sample->cost};
    for (size_t measure = 0; measure <= WS_MEASURE_COST; measure++) {
        ck_assert_uint_eq(demands[measure]->amount, place->amounts[measure]);
        ck_assert_uint_eq(demands[measure]->heading, place->headings[measure]);
    }
    map->visits++;
    return true;
}

static bool check_square(void *context, const ws_square *square)
{
    naive_sums sums = sums_in(context, square->bounds);
    ck_assert_mem_eq(square->greatest, sums.greatest, sizeof sums.greatest);
    return true;
}

static bool check_cell(void *context, const ws_problem_cell *cell)
{
    naive_map *map = context;
    naive_sums sums = sums_in(map, cell->bounds);
    ck_assert(is_over(sums, map->kind));
    ck_assert_mem_eq(cell->greatest, sums.greatest, sizeof sums.greatest);
    ck_assert_uint_eq(cell->over_budget_tiles, sums.hot_samples + sums.heavy_tiles);
    map->visits++;
    return true;
}

static void check_cells(ws_snapshot *snapshot, naive_map *naive, ws_kind kind, uint32_t side)
{
    ws_error error;
    ws_query query = WS_QUERY_INIT;
    query.map = naive->audit->map->id;
    query.kinds = 1U << kind;
    naive->kind = kind;
    naive->visits = 0;
    assert_ok(ws_snapshot_cells(snapshot, &query, check_cell, naive, &error));
    uint64_t over = 0;
    for (size_t i = 0; i < ref_square_count(naive->audit->map, side); i++)
        over += is_over(sums_in(naive, ref_square(naive->audit->map, side, i)), kind);
    ck_assert_uint_eq(naive->visits, over);
}

static void check_map(test_random *random, ws_snapshot *snapshot, const ref_map_audit *audit)
{
    ws_error error;
    const ws_map *map;
    assert_ok(ws_snapshot_find_map(snapshot, audit->map->id, &map, &error));
    uint32_t side = ws_snapshot_info(snapshot)->cell_side;
    naive_map naive = {.audit = audit, .places = work_out(audit, side)};
    const ws_box boxes[] = {WS_PLOT_QUERY_INIT.box,
                            ref_random_box(random, ref_random_point(random, audit->map, 4), 30)};
    for (size_t i = 0; i < 2; i++) {
        naive.visits = 0;
        assert_ok(ws_snapshot_stored_viewpoints(snapshot, map, boxes[i], check_sample, &naive, &error));
        ck_assert_uint_eq(naive.visits, sums_in(&naive, boxes[i]).samples);
        assert_ok(ws_snapshot_squares(snapshot, map, boxes[i], side << random_between(random, 0, 3),
                                      check_square, &naive, &error));
    }
    naive_sums all = sums_in(&naive, boxes[0]);
    ck_assert_mem_eq(map->greatest, all.greatest, sizeof all.greatest);
    check_cells(snapshot, &naive, WS_KIND_VIEW, side);
    check_cells(snapshot, &naive, WS_KIND_STREAMING, side);
    free(naive.places);
}

static void give_budgets(test_random random, ref_rules *rules)
{
    for (int i = 0; i < rules->module_count; i++) {
        rules->modules[i].cost = (uint64_t)random_between(&random, 0, 9);
        rules->modules[i].memory = (uint64_t)random_between(&random, 0, 9);
    }
    rules->view = (ref_view){.stride = random_between(&random, 3, 7), .eye_height = 2};
    rules->view.range = random_between(&random, 2, 4);
    rules->view.max_planes = (uint64_t)random_between(&random, 1, 3);
    rules->view.max_cost = 20 * (uint64_t)random_between(&random, 0, 2);
    rules->streaming = (ref_streaming){.memory = (uint64_t)random_between(&random, 4, 20), .few_tiles = 1};
    rules->streaming.range = (uint32_t)random_between(&random, 0, 5);
}

/* The naive figures take each tile for each cell. */
static ref_world *small_world(test_random *random)
{
    for (;;) {
        ref_world *model = ref_random_world(random);
        int64_t tiles = 0;
        for (int i = 0; i < model->map_count; i++)
            tiles += (int64_t)model->maps[i].width * model->maps[i].height;
        if (tiles <= 2000)
            return model;
        ref_world_free(model);
    }
}

START_TEST(random_worlds_give_the_naive_figures)
{
    test_random random = {(uint64_t)_i + 8000};
    ref_world *model = small_world(&random);
    give_budgets(random, &model->rules);
    for (int i = 0; i < model->map_count; i++)
        give_budgets(random, &model->maps[i].rules);
    check_scanned_maps(model, cell_side_at(_i % CELL_SIDE_COUNT), &random, check_map);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("budget figures");
    tcase_add_loop_test(test_case(suite, "budget figures"), random_worlds_give_the_naive_figures, 0,
                        test_setting("WORLDSCAN_TEST_SEEDS", 42));
    return suite;
}
