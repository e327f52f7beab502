/* Which findings are new, worsened, unchanged or fixed. */
#include "stream/gate/overlap.h"
#include "tests/gate/gating.h"

#include <string.h>

START_TEST(a_pocket_that_grows_at_its_anchor_is_worsened)
{
    ref_world *model = rock_model();
    put_box(model, (ws_box){0, 0, 2, 2}, REF_FLOOR, 0);
    write_model_baseline(model, 16, "baseline");
    ck_assert_str_eq(outcome_of(model, cell_side_at(_i), "baseline"), "unchanged=1");
    put_tile(model, 0, -1, REF_FLOOR);
    ck_assert_str_eq(outcome_of(model, cell_side_at(_i), "baseline"), "worsened=1 failing=1");
    put_box(model, (ws_box){0, -1, 0, 0}, REF_WALL, 0);
    ck_assert_str_eq(outcome_of(model, cell_side_at(_i), "baseline"), "unchanged=1");
    ref_world_free(model);
}
END_TEST

START_TEST(one_pocket_fixed_and_another_made_in_the_same_cell)
{
    ref_world *model = rock_model();
    put_tile(model, 0, 0, REF_FLOOR);
    write_model_baseline(model, cell_side_at(_i), "baseline");
    put_tile(model, 0, 0, REF_WALL);
    put_tile(model, 1, 0, REF_FLOOR);
    ck_assert_str_eq(outcome_of(model, cell_side_at(_i), "baseline"), "new=1 fixed=1 failing=1");
    ref_world_free(model);
}
END_TEST

START_TEST(pockets_that_join_are_held_against_their_tiles_together)
{
    ref_world *model = rock_model();
    put_box(model, (ws_box){0, 0, 0, 3}, REF_FLOOR, 0);
    put_box(model, (ws_box){2, 0, 2, 3}, REF_FLOOR, 0);
    write_model_baseline(model, 4, "baseline");
    put_box(model, (ws_box){0, 0, 2, 0}, REF_WALL, 0);
    put_box(model, (ws_box){1, 1, 1, 2}, REF_FLOOR, 0);
    ck_assert_str_eq(outcome_of(model, 4, "baseline"), "unchanged=1");
    put_tile(model, 1, 3, REF_FLOOR);
    ck_assert_str_eq(outcome_of(model, 4, "baseline"), "worsened=1 failing=1");
    ref_world_free(model);
}
END_TEST

START_TEST(a_known_pocket_does_not_hide_a_new_one_within_its_bounds)
{
    ref_world *model = rock_model();
    put_box(model, (ws_box){0, 0, 6, 6}, REF_FLOOR, 0);
    put_box(model, (ws_box){1, 1, 5, 5}, REF_WALL, 0);
    write_model_baseline(model, 4, "baseline");
    put_tile(model, 3, 3, REF_FLOOR);
    ck_assert_str_eq(outcome_of(model, 4, "baseline"), "new=1 unchanged=1 failing=1");
    ref_world_free(model);
}
END_TEST

START_TEST(findings_above_one_another_are_told_apart)
{
    ref_world *model = rock_model();
    put_box(model, (ws_box){0, 0, 1, 0}, REF_FLOOR, 5);
    write_text("baseline",
               "worldscan baseline 1\n\"room\" unreachable 0,0,0 9 0,0,2,2\n\"room\" unreachable 0,0,5 1\n");
    ck_assert_str_eq(outcome_of(model, 4, "baseline"), "worsened=1 fixed=1 failing=1");
    ref_world_free(model);
}
END_TEST

START_TEST(a_known_cellar_does_not_hide_a_new_one_over_it)
{
    ref_world *model = rock_model();
    ws_box room = {-1, -1, 0, 0};
    model->rules.min_cavity_volume = 1;
    put_box(model, room, REF_FLOOR, -9);
    put_spans(model, room, REF_WALL, -7, 0);
    write_model_baseline(model, 16, "baseline");
    ck_assert_str_eq(outcome_of(model, cell_side_at(_i), "baseline"), "unchanged=2");
    put_box(model, room, REF_FLOOR, -9);
    put_spans(model, room, REF_FLOOR, -7, -5);
    put_spans(model, room, REF_WALL, -3, 0);
    ck_assert_str_eq(outcome_of(model, cell_side_at(_i), "baseline"), "new=2 unchanged=2 failing=2");
    ref_world_free(model);
}
END_TEST

START_TEST(stale_results_are_neither_judged_nor_accepted)
{
    ref_world *model = rock_model();
    ws_world *world = scanned_world(model, NULL, 4);
    put_tile(model, 0, 0, REF_FLOOR);
    ref_write_kit(model, "kit.json");
    import_file(world, "kit.json", NULL, 4);
    ws_error error;
    ws_snapshot *snapshot;
    const ws_gate *gate;
    ws_baseline *baseline;
    assert_ok(ws_snapshot_open(world, &snapshot, &error));
    ck_assert_int_eq(ws_snapshot_gate(snapshot, NULL, &gate, &error), WS_NOT_SCANNED);
    ck_assert_int_eq(ws_baseline_of(snapshot, &baseline, &error), WS_NOT_SCANNED);
    assert_contains(error.message, "worldscan scan");
    ws_snapshot_close(snapshot);
    ws_world_close(world);
    ref_world_free(model);
}
END_TEST

/* ---- Against a naive matcher ---- */

static bool has_same_id(const kept_finding *a, const kept_finding *b)
{
    bool is_named = a->kind == WS_KIND_MARKER || a->kind == WS_KIND_LINK;
    return !strcmp(a->id, b->id) && (!is_named || a->at.z == b->at.z);
}

/* The greatest size that one of `list` with this id has, or 0. */
static uint64_t size_by_id(const kept_finding *finding, finding_list list)
{
    uint64_t most = 0;
    for (size_t i = 0; i < list.count; i++)
        if (has_same_id(finding, &list.items[i]))
            most = WS_MAX(most, list.items[i].size);
    return most;
}

static uint64_t size_of_matches(const kept_finding *finding, finding_list own, finding_list others)
{
    uint64_t size = size_by_id(finding, others);
    if (size)
        return size;
    for (const kept_finding *other = others.items; other && other < others.items + others.count; other++)
        if (other->kind == finding->kind && !strcmp(other->map, finding->map) &&
            ws__boxes_meet(other->bounds, finding->bounds) && !size_by_id(other, own))
            size += other->size;
    return size;
}

static void check_present(const gate_run *run, finding_list before, finding_list now)
{
    uint64_t failing = 0;
    for (size_t i = 0; i < now.count; i++) {
        const kept_finding *finding = &now.items[i];
        uint64_t former = size_of_matches(finding, now, before);
        ws_standing standing = former == 0              ? WS_STANDING_NEW
                               : finding->size > former ? WS_STANDING_WORSENED
                                                        : WS_STANDING_UNCHANGED;
        ck_assert_msg(finding->former_size == former && finding->standing == standing, "%s", finding->id);
        failing += standing != WS_STANDING_UNCHANGED && finding->severity == WS_SEVERITY_ERROR;
    }
    ck_assert_uint_eq(run->gate->failing, failing);
}

static void check_fixed(const gate_run *run, finding_list before, finding_list now)
{
    finding_list fixed = list_by_standing(run->snapshot, 1U << WS_STANDING_FIXED);
    size_t count = 0;
    for (size_t i = 0; i < before.count; i++) {
        if (size_of_matches(&before.items[i], before, now))
            continue;
        count++;
        ck_assert_msg(size_by_id(&before.items[i], fixed) >= before.items[i].size, "%s", before.items[i].id);
    }
    ck_assert_uint_eq(fixed.count, count);
    for (size_t i = 1; i < fixed.count; i++) {
        const kept_finding *a = &fixed.items[i - 1], *b = &fixed.items[i];
        ck_assert(a->severity < b->severity || (a->severity == b->severity && a->size >= b->size));
    }
    free(fixed.items);
}

static void check_selection(const gate_run *run, test_random *random)
{
    ws_query query = WS_QUERY_INIT;
    query.standings = (uint32_t)random_between(random, 1, 15);
    query.severities = (uint32_t)random_between(random, 1, 3);
    query.kinds = (uint32_t)random_between(random, 1, (2 << WS_KIND_CAVITY) - 1);
    query.limit = (uint64_t)random_between(random, 1, 12);
    finding_list listed = list_findings(run->snapshot, query);
    size_t count = 0;
    for (size_t i = 0; i < run->all.count && count < query.limit; i++) {
        const kept_finding *finding = &run->all.items[i];
        if (!(query.standings >> finding->standing & query.severities >> finding->severity &
              query.kinds >> finding->kind & 1))
            continue;
        ck_assert_uint_lt(count, listed.count);
        ck_assert_str_eq(listed.items[count].id, finding->id);
        count++;
    }
    ck_assert_uint_eq(listed.count, count);
    free(listed.items);
}

/* Leaves absent tiles absent and present ones present, so that entrances stay valid. */
static void disturb(test_random *random, ref_world *model)
{
    for (int round = random_between(random, 0, 30); round > 0; round--) {
        ref_map *map = &model->maps[random_between(random, 0, model->map_count - 1)];
        ws_box box = ref_random_box(random, ref_random_point(random, map, 0), 3);
        int module = random_chance(random, 50) ? REF_FLOOR : REF_WALL;
        for (int64_t y = box.y0; y <= box.y1; y++) {
            for (int64_t x = box.x0; x <= box.x1; x++) {
                ref_tile *tile = ref_tile_at(map, x, y);
                if (tile && tile->module != REF_ABSENT)
                    tile->module = module;
            }
        }
    }
}

/* The naive matcher tries every pair. */
static ref_world *world_of_few_findings(test_random *random)
{
    for (;;) {
        ref_world *model = ref_random_world(random);
        ref_audit *audit = ref_audit_new(model);
        bool few = audit->finding_count <= 1000;
        ref_audit_free(audit);
        if (few)
            return model;
        ref_world_free(model);
    }
}

START_TEST(random_changes_match_as_a_naive_matcher_says)
{
    test_random random = {(uint64_t)_i + 1};
    ref_world *model = world_of_few_findings(&random);
    ws_world *world = scanned_world(model, NULL, cell_side_at(_i % CELL_SIDE_COUNT));
    gate_run before = run_gate(world, NULL, NULL);
    ws_snapshot_close(before.snapshot);
    ck_assert_uint_eq(write_baseline(world, "baseline"), before.all.count);
    ws_world_close(world);

    int32_t other_side = cell_side_at((_i + 3) % CELL_SIDE_COUNT);
    world = scanned_world(model, NULL, other_side);
    write_baseline(world, "again");
    char *first = read_file("baseline", NULL), *second = read_file("again", NULL);
    ck_assert_msg(!strcmp(first, second), "the baseline depends on the cell size");
    gate_run run = run_gate(world, "baseline", NULL);
    ck_assert_uint_eq(run.gate->counts[WS_STANDING_UNCHANGED], before.all.count);
    ck_assert_uint_eq(run.all.count, before.all.count);
    end_gate(&run);
    ws_world_close(world);

    disturb(&random, model);
    world = scanned_world(
        model, _i % 2 ? "{\"severity\": {\"trap\": \"warning\", \"link\": \"warning\"}}" : NULL, other_side);
    run = run_gate(world, "baseline", NULL);
    finding_list now = list_by_standing(run.snapshot, 0);
    check_present(&run, before.all, now);
    check_fixed(&run, before.all, now);
    for (int i = 0; i < 6; i++)
        check_selection(&run, &random);
    end_gate(&run);
    ws_world_close(world);
    free(now.items);
    free(before.all.items);
    free(first);
    free(second);
    ref_world_free(model);
}
END_TEST

static ws_entry_list random_entries(test_random *random, int32_t spread, ws_arena *arena)
{
    ws_entry_list list = {0};
    for (int count = random_between(random, 0, random_chance(random, 50) ? 5 : 400); count > 0; count--) {
        int32_t x[2], y[2];
        for (int i = 0; i < 2; i++) {
            x[i] = random_between(random, -spread - 1, spread);
            y[i] = random_between(random, -spread - 1, spread);
        }
        ws_entry entry = {
            .bounds = {WS_MIN(x[0], x[1]), WS_MIN(y[0], y[1]), WS_MAX(x[0], x[1]), WS_MAX(y[0], y[1])},
            .size = random_chance(random, 1) ? UINT64_C(1) << 63 : (uint64_t)random_between(random, 1, 99)};
        ck_assert(WS_PUSH(arena, &list, ws__arena_copy(arena, &entry, sizeof entry)));
    }
    return list;
}

START_TEST(the_sweep_adds_up_what_trying_every_pair_does)
{
    static const int32_t spreads[] = {1, 6, 3000, INT32_MAX};
    test_random random = {(uint64_t)_i + 1};
    ws_arena arena = {0};
    ws_entry_list asked = random_entries(&random, spreads[_i % 4], &arena);
    ws_entry_list others = random_entries(&random, spreads[_i % 4], &arena);
    const uint64_t *sums = ws__overlapping_sizes(&asked, &others, &arena);
    ck_assert_ptr_nonnull(sums);
    for (size_t i = 0; i < asked.count; i++) {
        uint64_t sum = 0;
        for (size_t j = 0; j < others.count; j++)
            if (ws__boxes_meet(asked.items[i]->bounds, others.items[j]->bounds) &&
                __builtin_add_overflow(sum, others.items[j]->size, &sum))
                sum = UINT64_MAX;
        ck_assert_uint_eq(sums[i], sum);
    }
    ws__arena_free(&arena);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("matching");
    TCase *cases = test_case(suite, "matching");
    tcase_add_loop_test(cases, a_pocket_that_grows_at_its_anchor_is_worsened, 0, CELL_SIDE_COUNT);
    tcase_add_loop_test(cases, one_pocket_fixed_and_another_made_in_the_same_cell, 0, CELL_SIDE_COUNT);
    tcase_add_test(cases, pockets_that_join_are_held_against_their_tiles_together);
    tcase_add_test(cases, a_known_pocket_does_not_hide_a_new_one_within_its_bounds);
    tcase_add_test(cases, findings_above_one_another_are_told_apart);
    tcase_add_loop_test(cases, a_known_cellar_does_not_hide_a_new_one_over_it, 0, CELL_SIDE_COUNT);
    tcase_add_test(cases, stale_results_are_neither_judged_nor_accepted);
    tcase_add_loop_test(cases, random_changes_match_as_a_naive_matcher_says, 0,
                        test_setting("WORLDSCAN_TEST_SEEDS", 28));
    tcase_add_loop_test(cases, the_sweep_adds_up_what_trying_every_pair_does, 0, 40);
    return suite;
}
