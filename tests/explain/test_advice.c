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

/* What a way in takes: first the tiles to change, then how far its worst barrier is past its limit. */
typedef struct toll {
    int tiles;
    int64_t excess;
} toll;

static bool is_less(toll a, toll b)
{
    return a.tiles < b.tiles || (a.tiles == b.tiles && a.excess < b.excess);
}

static ws_barrier barrier_between(const ref_agent *agent, const ref_surface *from, const ref_surface *to)
{
    int64_t climb = (int64_t)to->at.z - from->at.z, clearance = ref_clearance(from, to);
    if (climb > agent->step_up)
        return (ws_barrier){"step", to->at, climb, agent->step_up};
    if (-climb > agent->max_drop)
        return (ws_barrier){"drop", to->at, -climb, agent->max_drop};
    if (clearance < agent->height)
        return (ws_barrier){"clearance", to->at, WS_MAX(clearance, 0), agent->height};
    return (ws_barrier){0};
}

/* The surfaces of the tiles that the agent could step to. Returns how many. */
static int surfaces_round(const ref_map_audit *audit, ws_point at, const ref_surface **round)
{
    int count = 0;
    for (int i = 0; i < 9; i++) {
        int dx = i % 3 - 1, dy = i / 3 - 1;
        if (i == 4 || (dx && dy && audit->rules->agent.neighbours == 4))
            continue;
        ref_stack stack = ref_stack_at(audit, at.x + dx, at.y + dy);
        for (const ref_surface *surface = stack.first; surface < stack.end; surface++)
            round[count++] = surface;
    }
    return count;
}

static toll toll_after(toll before, const ref_agent *agent, const ref_surface *from, const ref_surface *to)
{
    ws_barrier barrier = barrier_between(agent, from, to);
    return (toll){before.tiles + (!to->walkable || (from->walkable && barrier.kind)),
                  WS_MAX(before.excess, llabs(barrier.size - barrier.limit))};
}

/* For each surface, the least toll of a way to it from reachable ground, by relaxing until nothing moves. */
static toll *least_tolls(const ref_map_audit *audit)
{
    toll *tolls = ref_allocate(audit->surface_count, sizeof *tolls);
    for (size_t i = 0; i < audit->surface_count; i++)
        tolls[i].tiles = audit->surfaces[i].reachable ? 0 : FAR;
    for (bool moved = true; moved;) {
        moved = false;
        for (size_t i = 0; i < audit->surface_count; i++) {
            const ref_surface *round[8 * REF_MAX_COLUMN], *to = &audit->surfaces[i];
            for (int k = surfaces_round(audit, to->at, round) - 1; k >= 0; k--) {
                toll way = toll_after(tolls[round[k] - audit->surfaces], &audit->rules->agent, round[k], to);
                moved |= is_less(way, tolls[i]);
                tolls[i] = is_less(way, tolls[i]) ? way : tolls[i];
            }
        }
    }
    return tolls;
}

typedef struct way_check {
    const ref_map_audit *audit;
    const toll *tolls;
    int checked;
} way_check;

static const ref_surface *surface_at(const ref_map_audit *audit, ws_point at)
{
    ref_stack stack = ref_stack_at(audit, at.x, at.y);
    while (stack.first < stack.end && stack.first->at.z != at.z)
        stack.first++;
    ck_assert(stack.first < stack.end);
    return stack.first;
}

static void assert_barrier_exists(const ref_map_audit *audit, const ws_barrier *barrier)
{
    const ref_surface *round[8 * REF_MAX_COLUMN], *to = surface_at(audit, barrier->at);
    bool exists = false;
    for (int k = surfaces_round(audit, to->at, round) - 1; k >= 0; k--) {
        ws_barrier own = barrier_between(&audit->rules->agent, round[k], to);
        exists |= own.kind && ref_same(own.kind, barrier->kind) && own.size == barrier->size &&
                  own.limit == barrier->limit;
    }
    ck_assert(exists);
}

static bool check_way_in(void *context, const ws_finding *finding)
{
    way_check *check = context;
    const ref_map_audit *audit = check->audit;
    const ws_advice *advice = finding->advice;
    toll least = check->tolls[surface_at(audit, finding->at) - audit->surfaces];
    ck_assert_ptr_nonnull(advice);
    ck_assert_int_eq((int)advice->tiles_to_open, least.tiles == FAR ? 0 : least.tiles);
    ck_assert_int_eq(llabs(advice->barrier.size - advice->barrier.limit), least.excess);
    if (least.tiles != FAR)
        ck_assert_int_eq(check->tolls[surface_at(audit, advice->open_at) - audit->surfaces].tiles, 1);
    if (advice->barrier.kind)
        assert_barrier_exists(audit, &advice->barrier);
    check->checked++;
    return true;
}

/* Frees the model. */
static void check_ways_in(ref_world *model, int32_t cell_side)
{
    ref_audit *audit = ref_audit_new(model);
    toll *tolls = least_tolls(&audit->maps[0]);
    way_check check = {&audit->maps[0], tolls, 0};
    ws_world *world = audited_world(model, cell_side);
    ws_query query = WS_QUERY_INIT;
    query.kinds = 1U << WS_KIND_UNREACHABLE;
    query.explain_all = true;
    visit_findings(world, query, check_way_in, &check);
    ck_assert_int_eq(check.checked, (int)audit->maps[0].figures.pockets);
    ws_world_close(world);
    free(tolls);
    ref_audit_free(audit);
    ref_world_free(model);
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
    check_ways_in(model, cell_side_at(_i % CELL_SIDE_COUNT));
}
END_TEST

START_TEST(of_the_cheapest_ways_in_it_is_that_with_the_slightest_barrier)
{
    test_random random = {(uint64_t)_i};
    ref_world *model = plain_model((ws_box){-10, -9, 9, 6}, REF_FLOOR);
    model->rules.agent = (ref_agent){_i % 2 ? 8 : 4, .step_up = _i % 3, .max_drop = _i % 5, .height = _i % 4};
    int32_t roughness = random_between(&random, 0, 12);
    for (ref_tile *tile = model->maps[0].tiles; tile < model->maps[0].tiles + (ptrdiff_t)20 * 16; tile++) {
        tile->module = random_chance(&random, 15) ? REF_WALL : REF_FLOOR;
        tile->floor = random_between(&random, 0, roughness);
    }
    ref_add_random_storeys(&random, &model->rules, model->maps);
    check_ways_in(model, cell_side_at(_i % CELL_SIDE_COUNT));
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

START_TEST(a_pocket_gives_the_step_drop_or_clearance_that_cuts_it_off)
{
    ref_world *model = plain_model((ws_box){0, 0, 8, 1}, REF_FLOOR);
    model->rules.agent = (ref_agent){.neighbours = 4, .step_up = 24, .max_drop = 30, .height = 56};
    put_entrance(model, 0, 0);
    put_box(model, (ws_box){4, 0, 8, 0}, REF_FLOOR, 40);
    put_box(model, (ws_box){4, 1, 8, 1}, REF_FLOOR, 25);
    assert_says(model, "a step of 25 at (4, 1), limit 24.");
    put_box(model, (ws_box){4, 0, 8, 0}, REF_FLOOR, -40);
    put_box(model, (ws_box){4, 1, 8, 1}, REF_FLOOR, -31);
    assert_says(model, "a drop of 31 at (4, 1), limit 30.");
    put_box(model, (ws_box){4, 0, 8, 1}, REF_FLOOR, 0);
    put_spans(model, (ws_box){4, 0, 4, 0}, REF_WALL, 20, 99);
    put_spans(model, (ws_box){4, 1, 4, 1}, REF_WALL, 55, 99);
    assert_says(model, "a clearance of 55 at (4, 1), where players need 56.");
    put_box(model, (ws_box){2, 0, 2, 1}, REF_WALL, 0);
    assert_says(model, "need 56. It is the worst on a way in that changes 2 tiles, from (2, 1) on.");
    ref_world_free(model);
}
END_TEST

START_TEST(a_pocket_holds_only_what_is_on_its_own_storey)
{
    ref_world *model = plain_model((ws_box){0, 0, 2, 0}, REF_FLOOR);
    put_entrance(model, 0, 0);
    put_spans(model, (ws_box){2, 0, 2, 0}, REF_FLOOR, 4, 5);
    ref_add_marker(model, "cat", "npc", ref_spot_at("room", 2, 0));
    ref_add_marker(model, "dog", "npc", (ref_spot){"room", {2, 0, 4}, true});
    assert_says(model, "2,0: 1 walkable tile cannot be reached. It holds the npc \"cat\". ");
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
    tcase_add_loop_test(tests, of_the_cheapest_ways_in_it_is_that_with_the_slightest_barrier, 0,
                        test_setting("WORLDSCAN_TEST_SEEDS", 28));
    tcase_add_test(tests, a_pocket_gives_the_step_drop_or_clearance_that_cuts_it_off);
    tcase_add_test(tests, a_pocket_holds_only_what_is_on_its_own_storey);
    tcase_add_test(tests, a_pocket_names_what_it_holds);
    tcase_add_test(tests, a_pocket_behind_a_locked_link_names_the_key_and_its_giver);
    tcase_add_test(tests, a_lost_map_names_the_link_that_would_lead_there);
    tcase_add_test(tests, terraces_are_one_trap_with_one_entry);
    tcase_add_test(tests, a_trap_names_the_link_that_leads_into_it);
    tcase_add_test(tests, a_large_map_rations_advice_unless_all_is_asked_for);
    return suite;
}
