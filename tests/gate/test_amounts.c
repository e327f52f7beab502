/* A hot spot is worsened when it has grown, or one of its amounts has risen. */
#include "tests/gate/gating.h"

enum {
    STATUE = 2
};

static ref_world *statue_model(void)
{
    ref_world *model = plain_model((ws_box){0, 0, 23, 23}, REF_FLOOR);
    ref_add_module(model, "statue", 's', false, 2);
    model->rules.modules[STATUE].cost = 1500;
    model->rules.view = (ref_view){.max_cost = 1000, .stride = 2, .range = 5, .eye_height = 1};
    put_tile(model, 10, 10, STATUE);
    write_model_baseline(model, 4, "baseline");
    return model;
}

/* Where the statue has moved, the spot has another id and is matched by its bounds. */
START_TEST(amounts_and_sizes_decide)
{
    ref_world *model = statue_model();
    put_tile(model, 10, 10, REF_FLOOR);
    put_tile(model, 10 + 2 * _i, 10, STATUE);
    ck_assert_str_eq(outcome_of(model, 16, "baseline"), "unchanged=1");
    model->rules.modules[STATUE].cost = 1501;
    ck_assert_str_eq(outcome_of(model, 16, "baseline"), "worsened=1 failing=1");
    model->rules.modules[STATUE].cost = 1499;
    ck_assert_str_eq(outcome_of(model, 16, "baseline"), "unchanged=1");
    model->rules.view.range = 6;
    ck_assert_str_eq(outcome_of(model, 16, "baseline"), "worsened=1 failing=1");
    model->rules.modules[STATUE].cost = 1000;
    ck_assert_str_eq(outcome_of(model, 16, "baseline"), "fixed=1");
    ref_world_free(model);
}
END_TEST

static bool keep_former_amount(void *context, const ws_finding *finding)
{
    ck_assert_int_eq(finding->standing, WS_STANDING_WORSENED);
    *(uint64_t *)context = finding->former_amount;
    return true;
}

START_TEST(a_listing_gives_the_former_amount)
{
    ref_world *model = statue_model();
    put_tile(model, 10, 10, REF_FLOOR);
    put_tile(model, 10 + 2 * _i, 10, STATUE);
    model->rules.modules[STATUE].cost = 2000;
    ws_world *world = scanned_world(model, NULL, 8);
    gate_run run = run_gate(world, "baseline", NULL);
    ws_error error;
    uint64_t former = 0;
    assert_ok(ws_snapshot_findings(run.snapshot, NULL, keep_former_amount, &former, &error));
    ck_assert_uint_eq(former, 1500);
    end_gate(&run);
    ws_world_close(world);
    ref_world_free(model);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("amounts");
    TCase *cases = test_case(suite, "amounts");
    tcase_add_loop_test(cases, amounts_and_sizes_decide, 0, 2);
    tcase_add_loop_test(cases, a_listing_gives_the_former_amount, 0, 2);
    return suite;
}
