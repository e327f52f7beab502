/* The count of visplanes against the naive renderer, on random floor plans, and the plans' stored form. */
#include "metrics/view/visplanes.h"
#include "tests/reference/visplanes.h"
#include "tests/support/support.h"

#include <string.h>

enum {
    SQUARES = 7,
    SECTORS = 12
};

/* A grid of four-sided rooms, whose corners are moved about. */
typedef struct maker {
    test_random random;
    ws_arena arena;
    ws_floor_plan plan;
    int32_t pitch;
    ws_plan_point corners[SQUARES + 1][SQUARES + 1];
    uint32_t sectors[SQUARES][SQUARES];
} maker;

static void add_sector(maker *make, int32_t tallest)
{
    test_random *random = &make->random;
    int32_t ground = random_between(random, -3, 5) * 12, roof = ground + random_between(random, 40, tallest);
    ws_plan_sector sector = {
        {(ws_name)random_between(random, 1, 4), (ws_name)random_between(random, 4, REF_PLAN_MODULES)},
        {ground, roof},
        {ground, random_chance(random, 15) ? ground : roof},
        (uint32_t)random_between(random, 0, 1)};
    if (random_chance(random, 35))
        sector.modules[WS_PLAN_CEILING] = REF_PLAN_SKY;
    ck_assert(WS_PUSH(&make->arena, &make->plan.sectors, sector));
}

static uint32_t add_leaf(maker *make, int32_t x, int32_t y)
{
    static const int32_t round[5][2] = {{0, 0}, {0, 1}, {1, 1}, {1, 0}, {0, 0}},
                         beyond[4][2] = {{-1, 0}, {0, 1}, {1, 0}, {0, -1}};
    ck_assert(WS_PUSH(&make->arena, &make->plan.leaves, (ws_plan_leaf){(uint32_t)make->plan.walls.count, 4}));
    for (size_t i = 0; i < 4; i++) {
        int32_t next_x = x + beyond[i][0], next_y = y + beyond[i][1];
        bool open = WS_MIN(next_x, next_y) >= 0 && WS_MAX(next_x, next_y) < SQUARES &&
                    random_chance(&make->random, 90);
        ws_plan_wall wall = {
            make->corners[x + round[i][0]][y + round[i][1]],
            make->corners[x + round[i + 1][0]][y + round[i + 1][1]], make->sectors[x][y],
            open ? make->sectors[next_x][next_y] : WS_PLAN_NO_SECTOR,
            random_chance(&make->random, 80) ? 3 : (uint32_t)random_between(&make->random, 0, 7)};
        ck_assert(WS_PUSH(&make->arena, &make->plan.walls, wall));
    }
    return WS_PLAN_LEAF | ((uint32_t)make->plan.leaves.count - 1);
}

static uint32_t add_tree(maker *make, ws_box box)
{
    if (box.x0 == box.x1 && box.y0 == box.y1)
        return add_leaf(make, box.x0, box.y0);
    ws_box left = box, right = box;
    ws_plan_node node = {.along = {0, 1}};
    if (box.y0 == box.y1 || (box.x0 < box.x1 && random_chance(&make->random, 50))) {
        right.x0 = (left.x1 = random_between(&make->random, box.x0, box.x1 - 1)) + 1;
    } else {
        right.y0 = (left.y1 = random_between(&make->random, box.y0, box.y1 - 1)) + 1;
        node.along = (ws_plan_point){-1, 0};
    }
    node.from = make->corners[right.x0][right.y0];
    node.children[0] = add_tree(make, right);
    node.children[1] = add_tree(make, left);
    ck_assert(WS_PUSH(&make->arena, &make->plan.nodes, node));
    return (uint32_t)make->plan.nodes.count - 1;
}

static void make_plan(maker *make, uint64_t seed)
{
    static const int32_t pitches[] = {16, 64, 200, 8000};
    *make = (maker){{seed}, .plan.tile_side = 8, .pitch = pitches[seed % 4]};
    int32_t play = seed % 3 ? make->pitch / 3 : 0;
    for (size_t i = 0; i < SECTORS; i++)
        add_sector(make, seed % 5 ? 160 : 30000);
    for (int32_t x = 0; x <= SQUARES; x++) {
        for (int32_t y = 0; y <= SQUARES; y++) {
            make->corners[x][y].x =
                (2 * x - SQUARES) * make->pitch / 2 + random_between(&make->random, -play, play);
            make->corners[x][y].y =
                (2 * y - SQUARES) * make->pitch / 2 + random_between(&make->random, -play, play);
            make->sectors[x % SQUARES][y % SQUARES] = (uint32_t)random_between(&make->random, 0, SECTORS - 1);
        }
    }
    add_tree(make, (ws_box){0, 0, SQUARES - 1, SQUARES - 1});
}

static void assert_blame(const ws_blame *blame, uint32_t by_module[REF_PLAN_MODULES + 1])
{
    for (uint32_t i = 0; i < WS_MOST_BLAMED; i++) {
        ws_name heaviest = 0;
        for (ws_name module = 1; module <= REF_PLAN_MODULES; module++)
            heaviest = by_module[module] > by_module[heaviest] ? module : heaviest;
        ck_assert_uint_eq(i < blame->count ? blame->shares[i].module : 0, heaviest);
        ck_assert_uint_eq(i < blame->count ? blame->shares[i].amount : 0, by_module[heaviest]);
        by_module[heaviest] = 0;
    }
}

/* Returns the count. */
static uint64_t assert_look(ws_visplane_counter *counter, ws_point at, int degrees, uint32_t headings)
{
    const ws_model *model = counter->model;
    ref_picture picture = {model->floor_plan, model->rules.view.closes_doors, {at.x, at.y, at.z + 41}, 0};
    ws_load load = ws__count_visplanes(counter, at, (uint32_t)degrees, headings, true);
    for (uint32_t heading = 0; heading < headings; heading++) {
        uint32_t by_module[REF_PLAN_MODULES + 1];
        picture.degrees = degrees + 45 * (int)heading;
        uint32_t count = ref_visplanes(&picture, by_module);
        ck_assert_uint_le(count + (heading < load.heading), load.amount);
        if (heading == load.heading) {
            ck_assert_uint_eq(count, load.amount);
            assert_blame(&load.heaviest, by_module);
        }
    }
    return load.amount;
}

START_TEST(counts_and_blame_are_those_of_the_naive_renderer)
{
    maker make;
    make_plan(&make, (uint64_t)_i);
    ws_model model = {.kernels = ws__kernels(_i / 4 % 2),
                      .floor_plan = &make.plan,
                      .rules.view = {.eye_height = 41, .closes_doors = random_chance(&make.random, 30)}};
    for (ws_name module = 1; module <= REF_PLAN_MODULES; module++)
        ck_assert(WS_PUSH(&make.arena, &model.kit,
                          (ws_kit_entry){.module = module,
                                         .traits.sky = module == REF_PLAN_SKY,
                                         .id = ws__arena_format(&make.arena, "%04u", module)}));
    ws_visplane_counter counter;
    ck_assert(ws__visplane_counter_init(&counter, &model, &make.arena));
    uint64_t most = 0;
    for (int i = 0; i < 9; i++) {
        int32_t reach = SQUARES * make.pitch / 16;
        ws_point at = {.z = random_between(&make.random, -3, 5) * 12};
        at.x = random_between(&make.random, -reach, reach);
        at.y = random_between(&make.random, -reach, reach);
        uint64_t count = i ? assert_look(&counter, at, random_between(&make.random, 0, 359), 1)
                           : assert_look(&counter, at, 0, 8);
        most = WS_MAX(most, count);
    }
    ck_assert_uint_gt(most, 2);
    ws__arena_free(&make.arena);
}
END_TEST

START_TEST(a_plan_comes_back_whole_and_no_shorter_blob_does)
{
    maker make;
    make_plan(&make, (uint64_t)_i);
    ws_writer blob = {0}, cut = {0};
    ws_floor_plan read;
    ws__floor_plan_encode(&make.plan, &blob);
    ck_assert(ws__floor_plan_decode(ws__written(&blob), &make.arena, &read));
    ck_assert_mem_eq(read.sectors.items, make.plan.sectors.items, SECTORS * sizeof(ws_plan_sector));
    ck_assert_mem_eq(read.walls.items, make.plan.walls.items, make.plan.walls.count * sizeof(ws_plan_wall));
    ck_assert_mem_eq(read.leaves.items, make.plan.leaves.items,
                     make.plan.leaves.count * sizeof(ws_plan_leaf));
    ck_assert_mem_eq(read.nodes.items, make.plan.nodes.items, make.plan.nodes.count * sizeof(ws_plan_node));
    for (size_t size = 1; size < blob.size - WS_CHECKSUM_SIZE; size++) {
        ws_arena scratch = {0};
        ws__writer_clear(&cut);
        ws__put_bytes(&cut, blob.bytes, size);
        ws__put_checksum(&cut);
        ck_assert(!ws__floor_plan_decode(ws__written(&cut), &scratch, &read));
        ws__arena_free(&scratch);
    }
    make.plan.nodes.items[0].children[0] = ws__plan_root(&make.plan);
    ws__floor_plan_encode(&make.plan, &blob);
    ck_assert(!ws__floor_plan_decode(ws__written(&blob), &make.arena, &read));
    ws__writer_free(&blob);
    ws__writer_free(&cut);
    ws__arena_free(&make.arena);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("visplanes");
    TCase *tests = test_case(suite, "random");
    tcase_add_loop_test(tests, counts_and_blame_are_those_of_the_naive_renderer, 0,
                        test_setting("WORLDSCAN_TEST_SEEDS", 120));
    tcase_add_loop_test(tests, a_plan_comes_back_whole_and_no_shorter_blob_does, 2, 4);
    return suite;
}
