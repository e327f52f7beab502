/* Severities and waivers: what the rules make of findings. */
#include "tests/gate/gating.h"
#include "tests/live/watcher.h"

#include <stdio.h>
#include <string.h>

/* Pockets of 9 tiles and of 1, a chest in the second, a trap, and a lost map. */
static ref_world *flawed_model(void)
{
    ref_world *model = rock_model();
    put_box(model, (ws_box){-1, -1, 1, 1}, REF_FLOOR, 0);
    put_tile(model, 9, 9, REF_FLOOR);
    put_box(model, (ws_box){19, 20, 19, 20}, REF_FLOOR, -1);
    model->rules.agent.max_drop = 1;
    ref_add_map(model, "attic", (ws_box){0, 0, 1, 1}, REF_FLOOR);
    ref_add_marker(model, "chest", "item", ref_spot_at("room", 9, 9));
    return model;
}

static ws_world *flawed_world(const char *rules)
{
    ref_world *model = flawed_model();
    ws_world *world = scanned_world(model, rules, 4);
    ref_world_free(model);
    return world;
}

static void assert_outcome(ws_world *world, const char *baseline, const char *today, const char *expected)
{
    gate_run run = run_gate(world, baseline, today);
    ck_assert_str_eq(outcome(&run), expected);
    end_gate(&run);
}

START_TEST(warnings_come_last_and_do_not_fail)
{
    ws_world *world = flawed_world(NULL);
    assert_outcome(world, NULL, NULL, "new=5 failing=5");
    ws_work work = rescan(world, "{\"severity\": {\"trap\": \"warning\", \"unreachable\": \"warning\"},"
                                 " \"maps\": {\"at*\": {\"severity\": {\"unreachable\": \"error\"}}}}");
    ck_assert_uint_eq(work.cells_labelled + work.cells_decoded, 0);
    gate_run run = run_gate(world, NULL, NULL);
    ck_assert_str_eq(outcome(&run), "new=5 failing=2");
    static const char *const order[] = {"unreachable:attic", "marker:room:chest@9,9,0", "trap:room:19,20,-1",
                                        "unreachable:room:9,9,0", "unreachable:room:-1,-1,0"};
    for (size_t i = 0; i < WS_COUNT_OF(order); i++) {
        ck_assert_str_eq(run.all.items[i].id, order[i]);
        ck_assert_int_eq(run.all.items[i].severity, i < 2 ? WS_SEVERITY_ERROR : WS_SEVERITY_WARNING);
    }
    ck_assert_uint_eq(run.gate->failing_by_map[0][WS_KIND_UNREACHABLE], 0);
    ck_assert_uint_eq(run.gate->failing_by_map[0][WS_KIND_MARKER], 1);
    ck_assert_uint_eq(run.gate->failing_by_map[1][WS_KIND_UNREACHABLE], 1);
    end_gate(&run);
    ws_world_close(world);
}
END_TEST

START_TEST(a_kind_that_is_off_has_no_findings_and_is_not_fixed)
{
    ws_world *world = flawed_world(NULL);
    write_baseline(world, "baseline");
    ws_work work = rescan(world, "{\"severity\": {\"unreachable\": \"off\", \"marker\": \"off\"}}");
    ck_assert_uint_eq(work.cells_labelled + work.cells_decoded, 0);
    assert_outcome(world, NULL, NULL, "new=1 failing=1");
    assert_outcome(world, "baseline", NULL, "unchanged=1");
    ck_assert_uint_eq(first_map(world).unreachable_tiles, 10);
    rescan(world, "{}");
    assert_outcome(world, "baseline", NULL, "unchanged=5");
    ws_world_close(world);
}
END_TEST

START_TEST(a_stream_announces_no_kind_that_is_off)
{
    ws_world *world = flawed_world("{\"severity\": {\"trap\": \"off\", \"marker\": \"off\"}}");
    watcher seen = {0};
    watch(&seen, world, WS_STREAM_OPTIONS_INIT);
    go_to(&seen, source_at("room", 0, 0, 100, 0));
    ck_assert_uint_eq(count_findings(&seen, "unreachable"), 2);
    ck_assert_uint_eq(seen.findings.count, 2);
    stop_watching(&seen);
    ws_world_close(world);
}
END_TEST

static bool note_missing_key(void *context, const ws_finding *finding)
{
    *(int *)context += finding->advice && finding->advice->missing_key;
    return true;
}

START_TEST(advice_names_a_lost_key_although_markers_are_off)
{
    ref_world *model = flawed_model();
    int door = ref_add_module(model, "door", 'D', true, 0), named = 0;
    ref_set_name(model->rules.modules[door].key, "brass");
    ref_set_name(model->markers[1].grants, "brass");
    put_tile(model, 20, 19, door);
    ws_world *world = scanned_world(model, "{\"severity\": {\"marker\": \"off\"}}", 4);
    ws_error error;
    ws_snapshot *snapshot;
    ws_query query = WS_QUERY_INIT;
    query.place = WS_PLACE_BOX;
    query.box = (ws_box){20, 19, 20, 19};
    assert_ok(ws_snapshot_open(world, &snapshot, &error));
    assert_ok(ws_snapshot_findings(snapshot, &query, note_missing_key, &named, &error));
    ck_assert_int_eq(named, 1);
    ws_snapshot_close(snapshot);
    ws_world_close(world);
    ref_world_free(model);
}
END_TEST

/* A kit file's rules are its reader's defaults. */
START_TEST(a_source_brings_severities_and_waivers_for_its_own_maps)
{
    ws_world *world = flawed_world(NULL);
    write_text("hut.json",
               "{\"modules\": [{\"id\": \"f\", \"walkable\": true}], \"legend\": {\".\": \"f\"},\n"
               "\"severity\": {\"reuse\": \"warning\", \"trap\": \"off\"},\n"
               "\"waivers\": [{\"kind\": \"unreachable\", \"reason\": \"no door yet\"}],\n"
               "\"scenes\": [{\"id\": \"hut\", \"rows\": [\"..\"]}]}");
    import_file(world, "hut.json", NULL, 4);
    scan_world(world, NULL);
    gate_run run = run_gate(world, NULL, NULL);
    ck_assert_str_eq(outcome(&run), "new=6 waived=1 failing=5");
    ck_assert_str_eq(run.gate->waivers[0]->file, "hut.json");
    ck_assert_uint_eq(run.gate->waivers[0]->line, 3);
    end_gate(&run);
    rescan(world, "{\"severity\": {\"reuse\": \"error\"}}");
    assert_outcome(world, NULL, NULL, "new=6 waived=1 failing=6");
    ws_world_close(world);
}
END_TEST

static const struct {
    const char *scope;
    uint64_t covered;
} waivers[] = {
    {"\"kind\": \"unreachable\"", 3},
    {"\"kind\": \"reachability\", \"map\": \"room\"", 2},
    {"\"map\": \"?ttic\"", 1},
    {"\"map\": \"room\", \"box\": [-1, -1, 1, 1]", 1},
    {"\"map\": \"room\", \"box\": [0, -1, 1, 1]", 0},
    {"\"box\": [9, 9, 9, 9]", 2},
    {"\"marker\": \"chest\"", 1},
    {"\"marker\": \"chest\", \"map\": \"attic\"", 0},
    {"\"kind\": \"link\"", 0},
};

START_TEST(a_waiver_covers_what_fits_all_that_it_gives)
{
    char rules[256];
    snprintf(rules, sizeof rules, "{\"waivers\": [\n{%s, \"reason\": \"scenery\"}]}", waivers[_i].scope);
    ws_world *world = flawed_world(NULL);
    ws_work work = rescan(world, rules);
    ck_assert_uint_eq(work.cells_labelled + work.cells_decoded, 0);
    gate_run run = run_gate(world, NULL, NULL);
    uint64_t covered = waivers[_i].covered;
    ck_assert_uint_eq(run.gate->counts[WS_STANDING_WAIVED], covered);
    ck_assert_uint_eq(run.gate->failing, 5 - covered);
    ck_assert_uint_eq(run.gate->waiver_count, 1);
    ck_assert_uint_eq(run.gate->waivers[0]->findings, covered);
    ck_assert_str_eq(run.gate->waivers[0]->file, "rules.json");
    ck_assert_uint_eq(run.gate->waivers[0]->line, 2);
    finding_list waived = list_by_standing(run.snapshot, 1U << WS_STANDING_WAIVED);
    ck_assert_uint_eq(waived.count, covered);
    for (size_t i = 0; i < waived.count; i++)
        ck_assert_str_eq(waived.items[i].waiver_reason, "scenery");
    free(waived.items);
    end_gate(&run);
    ws_world_close(world);
}
END_TEST

START_TEST(a_waiver_holds_through_its_last_day_and_no_baseline_outlasts_it)
{
    ws_world *world = flawed_world(
        "{\"waivers\": [{\"kind\": \"trap\", \"reason\": \"soon\", \"expires\": \"9000-01-31\"}]}");
    ck_assert_uint_eq(write_baseline(world, "baseline"), 4);
    assert_outcome(world, "baseline", NULL, "unchanged=4 waived=1");
    assert_outcome(world, "baseline", "9000-01-31", "unchanged=4 waived=1");
    gate_run run = run_gate(world, "baseline", "9000-02-01");
    ck_assert_str_eq(outcome(&run), "new=1 unchanged=4 failing=1");
    ck_assert(run.gate->waivers[0]->expired);
    ck_assert_uint_eq(run.gate->waivers[0]->findings, 1);
    end_gate(&run);
    ws_world_close(world);
}
END_TEST

START_TEST(a_waived_finding_that_the_baseline_has_is_not_fixed)
{
    ws_world *world = flawed_world(NULL);
    write_baseline(world, "baseline");
    rescan(world, "{\"waivers\": [{\"map\": \"room\", \"reason\": \"a draft\"}]}");
    assert_outcome(world, "baseline", NULL, "unchanged=1 waived=4");
    ws_world_close(world);
}
END_TEST

START_TEST(findings_on_a_map_that_the_world_lacks_are_gated_too)
{
    ref_world *model = rock_model();
    ref_add_marker(model, "ghost", "npc", ref_spot_at("nowhere", 1, 1));
    ws_world *world = scanned_world(model, NULL, 4);
    assert_outcome(world, NULL, NULL, "new=1 failing=1");
    write_baseline(world, "baseline");
    assert_outcome(world, "baseline", NULL, "unchanged=1");
    rescan(world, "{\"severity\": {\"marker\": \"warning\"}}");
    assert_outcome(world, NULL, NULL, "new=1");
    rescan(world, "{\"waivers\": [{\"map\": \"no*\", \"reason\": \"cut\"}]}");
    assert_outcome(world, NULL, NULL, "waived=1");
    ws_world_close(world);
    ref_world_free(model);
}
END_TEST

static const struct {
    const char *rules, *message;
} faulty[] = {
    {"{\"severity\": {\"trap\": \"fatal\"}}", "rules.json:1: severity.trap"},
    {"{\"severity\": \"off\"}", "rules.json:1: severity"},
    {"{\"waivers\": {}}", "rules.json:1: waivers"},
    {"{\"waivers\": [\n{\"kind\": \"trap\"}]}", "rules.json:2: waivers[0]"},
    {"{\"waivers\": [{\"reason\": \"r\"}]}", "every finding"},
    {"{\"waivers\": [{\"reason\": \"r\", \"kind\": \"hole\"}]}", "waivers[0].kind"},
    {"{\"waivers\": [{\"reason\": \"r\", \"box\": [1, 1, 0, 0]}]}", "inside out"},
    {"{\"waivers\": [{\"reason\": \"r\", \"map\": \"a\", \"expires\": \"2031-02-29\"}]}", "2030-01-31"},
    {"{\"maps\": {\"a\": {\"waivers\": []}}}", "top level"},
};

START_TEST(faulty_rules_are_refused_with_their_place)
{
    ws_world *world = flawed_world(NULL);
    write_text("rules.json", faulty[_i].rules);
    ws_error error;
    ws_scan_options options = WS_SCAN_OPTIONS_INIT;
    options.rules_path = "rules.json";
    ck_assert_int_eq(ws_scan(world, &options, NULL, &error), WS_BAD_INPUT);
    assert_contains(error.message, faulty[_i].message);
    ws_world_close(world);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("policy");
    TCase *cases = test_case(suite, "policy");
    tcase_add_test(cases, warnings_come_last_and_do_not_fail);
    tcase_add_test(cases, a_kind_that_is_off_has_no_findings_and_is_not_fixed);
    tcase_add_test(cases, a_stream_announces_no_kind_that_is_off);
    tcase_add_test(cases, advice_names_a_lost_key_although_markers_are_off);
    tcase_add_test(cases, a_source_brings_severities_and_waivers_for_its_own_maps);
    tcase_add_loop_test(cases, a_waiver_covers_what_fits_all_that_it_gives, 0, (int)WS_COUNT_OF(waivers));
    tcase_add_test(cases, a_waiver_holds_through_its_last_day_and_no_baseline_outlasts_it);
    tcase_add_test(cases, a_waived_finding_that_the_baseline_has_is_not_fixed);
    tcase_add_test(cases, findings_on_a_map_that_the_world_lacks_are_gated_too);
    tcase_add_loop_test(cases, faulty_rules_are_refused_with_their_place, 0, (int)WS_COUNT_OF(faulty));
    return suite;
}
