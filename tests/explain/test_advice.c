/* What findings say of their pockets and traps, against tile-by-tile answers. */
#include "partition/base/list.h"
#include "tests/stream/worlds.h"

enum {
    FAR = 1000
};

static void visit_findings(ws_world *world, ws_query query, ws_finding_visitor visit, void *context)
{
    ws_error error;
    ws_snapshot *snapshot;
    assert_ok(ws_snapshot_open(world, &snapshot, &error));
    assert_ok(ws_snapshot_findings(snapshot, &query, visit, context, &error));
    ws_snapshot_close(snapshot);
}

/* For each tile, the fewest blocked tiles on a way to it from reachable ground, by relaxing until nothing
 * moves. */
static int *cheapest_costs(const ref_map_audit *audit)
{
    const ref_map *map = audit->map;
    int32_t count = map->width * map->height, reach = audit->rules->agent.neighbours == 8 ? 2 : 1;
    int *costs = ref_allocate((size_t)count, sizeof *costs);
    for (int32_t i = 0; i < count; i++)
        costs[i] = audit->surfaces[i].reachable ? 0 : FAR;
    for (bool moved = true; moved;) {
        moved = false;
        for (int32_t pair = 0; pair < count * 9; pair++) {
            int32_t i = pair / 9, dx = pair % 3 - 1, dy = pair / 3 % 3 - 1, x = i % map->width + dx,
                    y = i / map->width + dy;
            if (!audit->surfaces[i].module || abs(dx) + abs(dy) > reach || x < 0 || y < 0 ||
                x >= map->width || y >= map->height)
                continue;
            int cost = costs[y * map->width + x] + !audit->surfaces[i].region;
            moved |= cost < costs[i];
            costs[i] = WS_MIN(costs[i], cost);
        }
    }
    return costs;
}

typedef struct way_check {
    const ref_map_audit *audit;
    const int *costs;
    int checked;
} way_check;

static int32_t index_of(const ref_map *map, ws_point at)
{
    return (at.y - map->y0) * map->width + at.x - map->x0;
}

static bool check_way_in(void *context, const ws_finding *finding)
{
    way_check *check = context;
    const ref_map *map = check->audit->map;
    int cost = check->costs[index_of(map, finding->at)];
    ck_assert_ptr_nonnull(finding->advice);
    ck_assert_int_eq((int)finding->advice->tiles_to_open, cost == FAR ? 0 : cost);
    if (cost != FAR) {
        int32_t first = index_of(map, finding->advice->open_at);
        ck_assert(!check->audit->surfaces[first].region && check->costs[first] == 1);
    }
    check->checked++;
    return true;
}

START_TEST(the_way_into_a_pocket_opens_the_fewest_tiles)
{
    test_random random = {(uint64_t)_i};
    ref_world *model = plain_model((ws_box){-20, -9, 19, 14}, REF_WALL);
    model->rules.agent.neighbours = _i % 2 ? 8 : 4;
    int open = random_between(&random, 5, 35), absent = random_between(&random, 0, 40);
    for (int32_t i = 0; i < 40 * 24; i++)
        model->maps[0].tiles[i].module = random_chance(&random, open)     ? REF_FLOOR
                                         : random_chance(&random, absent) ? REF_ABSENT
                                                                          : REF_WALL;
    ref_audit *audit = ref_audit_new(model);
    int *costs = cheapest_costs(&audit->maps[0]);
    way_check check = {&audit->maps[0], costs, 0};
    ws_world *world = audited_world(model, cell_side_at(_i % CELL_SIDE_COUNT));
    ws_query query = WS_QUERY_INIT;
    query.kinds = 1U << WS_KIND_UNREACHABLE;
    visit_findings(world, query, check_way_in, &check);
    ck_assert_int_eq(check.checked, (int)audit->maps[0].figures.pockets);
    ws_world_close(world);
    free(costs);
    ref_audit_free(audit);
    ref_world_free(model);
}
END_TEST

typedef struct transcript {
    ws_arena arena;
    const char *text;
    int advised, count;
} transcript;

static bool transcribe(void *context, const ws_finding *finding)
{
    transcript *said = context;
    const ws_advice *advice = finding->advice;
    said->count++;
    said->advised += advice != NULL;
    if (advice && said->count < 20)
        said->text = ws__arena_format(
            &said->arena, "%s\n%d,%d: %s [holds %llu, key %s, whole %llu at %d,%d]", said->text,
            finding->at.x, finding->at.y, finding->message, (unsigned long long)advice->held_count,
            advice->missing_key ? advice->missing_key : "-", (unsigned long long)advice->whole_tiles,
            advice->whole_at.x, advice->whole_at.y);
    return true;
}

static void assert_says(ref_world *model, const char *words)
{
    transcript said = {.text = ""};
    ws_world *world = audited_world(model, 4);
    visit_findings(world, WS_QUERY_INIT, transcribe, &said);
    assert_contains(said.text, words);
    ws_world_close(world);
    ws__arena_free(&said.arena);
}

/* A hall from x = 0 to 2 with the entrance, a wall, and a room from 6 to 8. */
static ref_world *hall_and_room(void)
{
    ref_world *model = plain_model((ws_box){0, 0, 8, 0}, REF_FLOOR);
    put_box(model, (ws_box){3, 0, 5, 0}, REF_WALL, 0);
    put_entrance(model, 0, 0);
    return model;
}

START_TEST(a_pocket_names_what_it_holds)
{
    ref_world *model = hall_and_room();
    const char *const names[] = {"Ann", "Bo", "Cy", "Di", "Ed"};
    for (size_t i = 0; i < WS_COUNT_OF(names); i++)
        ref_add_marker(model, names[i], "npc", ref_spot_at("room", i == 1 ? 1 : 7, 0));
    assert_says(model, "6,0: 3 walkable tiles cannot be reached. It holds the npc \"Ann\", the npc \"Cy\", "
                       "the npc \"Di\" and 1 more. "
                       "The cheapest way in: open 3 tiles, from (3, 0) on. [holds 4,");
    ref_world_free(model);
}
END_TEST

START_TEST(a_pocket_behind_a_locked_link_names_the_key_and_its_giver)
{
    ref_world *model = hall_and_room();
    ref_set_name(ref_add_link(model, "lift", ref_spot_at("room", 1, 0), ref_spot_at("room", 7, 0))->key,
                 "pass");
    assert_says(
        model,
        "The way in by the link \"lift\" needs the key \"pass\", which nothing grants. [holds 1, key pass");
    ref_set_name(ref_add_marker(model, "desk", "item", ref_spot_at("room", 8, 0))->grants, "pass");
    assert_says(model, "from the item \"desk\" at (8, 0) of \"room\", which cannot be reached.");
    ref_world_free(model);
}
END_TEST

START_TEST(a_lost_map_names_the_link_that_would_lead_there)
{
    ref_world *model = hall_and_room();
    ref_add_map(model, "cave", (ws_box){20, 0, 21, 0}, REF_FLOOR);
    assert_says(model, "(2 walkable tiles in 1 region). No link leads here");
    ref_add_link(model, "stairs", ref_spot_at("room", 1, 0), ref_spot_at("cave", 25, 0));
    assert_says(model, "The link \"stairs\" from (1, 0) of \"room\" would lead here, but is broken");
    ref_add_link(model, "hole", ref_spot_at("cave", 21, 0), ref_spot_at("room", 7, 0))->two_way = true;
    assert_says(model,
                "20,0: Nothing on this map can be reached (2 walkable tiles in 1 region). It holds the link "
                "\"hole\". "
                "The link \"hole\" leads here from (7, 0) of \"room\", which cannot be reached either.");
    ref_world_free(model);
}
END_TEST

START_TEST(terraces_are_one_trap_with_one_entry)
{
    ref_world *model = hall_and_room();
    model->rules.agent.max_drop = 1;
    put_box(model, (ws_box){3, 0, 5, 0}, REF_FLOOR, -1);
    put_box(model, (ws_box){6, 0, 8, 0}, REF_FLOOR, -2);
    assert_says(model, "6,0: Players can get onto 3 tiles, part of a trap of 6 tiles, but never back to a "
                       "start or exit. They fall "
                       "in at (3, 0). Add a way out, or close the way in. [holds 0, key -, whole 6 at 3,0]");
    ref_world_free(model);
}
END_TEST

START_TEST(a_trap_names_the_link_that_leads_into_it)
{
    ref_world *model = hall_and_room();
    ref_add_link(model, "chute", ref_spot_at("room", 2, 0), ref_spot_at("room", 7, 0));
    assert_says(model, "They arrive at (7, 0) by the link \"chute\" from (2, 0) of \"room\".");
    ref_world_free(model);
}
END_TEST

START_TEST(a_large_map_rations_advice_unless_all_is_asked_for)
{
    ws_error error;
    ws_world *world = create_world(NULL);
    ws_generate_options options = WS_GENERATE_OPTIONS_INIT;
    options.kind = "noise";
    options.side = 2304;
    assert_ok(ws_generate(world, &options, NULL, &error));
    scan_world(world, NULL);
    ws_query query = WS_QUERY_INIT;
    query.kinds = 1U << WS_KIND_UNREACHABLE;
    query.limit = 30;
    for (int all = 0; all < 2; all++) {
        transcript said = {.text = ""};
        query.explain_all = all;
        visit_findings(world, query, transcribe, &said);
        ck_assert_int_eq(said.advised, all ? 30 : 5);
        ws__arena_free(&said.arena);
    }
    transcript said = {.text = ""};
    query.brief = true;
    visit_findings(world, query, transcribe, &said);
    ck_assert(said.count == 30 && said.advised == 0);
    ws_world_close(world);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("advice");
    TCase *tests = test_case(suite, "advice");
    tcase_add_loop_test(tests, the_way_into_a_pocket_opens_the_fewest_tiles, 0, 28);
    tcase_add_test(tests, a_pocket_names_what_it_holds);
    tcase_add_test(tests, a_pocket_behind_a_locked_link_names_the_key_and_its_giver);
    tcase_add_test(tests, a_lost_map_names_the_link_that_would_lead_there);
    tcase_add_test(tests, terraces_are_one_trap_with_one_entry);
    tcase_add_test(tests, a_trap_names_the_link_that_leads_into_it);
    tcase_add_test(tests, a_large_map_rations_advice_unless_all_is_asked_for);
    return suite;
}
