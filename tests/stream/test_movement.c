/* Steps, drops and pits, on the borders between cells. Each test runs at every cell side. */
#include "tests/stream/worlds.h"

enum {
    STEP_UP = 2,
    MAX_DROP = 5
};

static ref_world *hilly_model(ws_box box)
{
    ref_world *model = plain_model(box, REF_FLOOR);
    model->rules.agent.step_up = STEP_UP;
    model->rules.agent.max_drop = MAX_DROP;
    put_entrance(model, box.x0, box.y0);
    return model;
}

/* Two tiles, the entrance's at floor 0 and the one at `x` at another. */
static ws_map audit_step(int32_t side, int32_t x, int32_t floor)
{
    ref_world *model = hilly_model((ws_box){x - 1, 0, x, 0});
    put_box(model, (ws_box){x, 0, x, 0}, REF_FLOOR, floor);
    ws_map map = audited_map(model, side);
    ref_world_free(model);
    return map;
}

START_TEST(steps_and_drops_work_up_to_their_limits)
{
    static const struct {
        int32_t floor;
        uint64_t regions, reachable, trapped;
    } steps[] = {{STEP_UP, 1, 2, 0},      {STEP_UP + 1, 2, 1, 0}, {-STEP_UP, 1, 2, 0},
                 {-STEP_UP - 1, 2, 2, 1}, {-MAX_DROP, 2, 2, 1},   {-MAX_DROP - 1, 2, 1, 0},
                 {INT32_MAX, 2, 1, 0},    {-INT32_MAX, 2, 1, 0}};
    int32_t side = cell_side_at(_i);
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        for (int32_t x = side - 1; x <= side; x++) {
            ws_map map = audit_step(side, x, steps[i].floor);
            ck_assert_uint_eq(map.regions, steps[i].regions);
            ck_assert_uint_eq(map.reachable_tiles, steps[i].reachable);
            ck_assert_uint_eq(map.trapped_tiles, steps[i].trapped);
        }
    }
}
END_TEST

START_TEST(a_pit_across_two_cells_is_a_trap_until_a_third_has_a_ramp)
{
    int32_t side = cell_side_at(_i);
    ref_world *model = hilly_model((ws_box){0, 0, 2 * side + 2, 2});
    put_box(model, (ws_box){side - 2, 1, 2 * side - 1, 1}, REF_FLOOR, -2 * STEP_UP);
    ws_map map = audited_map(model, side);
    ck_assert_uint_eq(map.trapped_tiles, (uint64_t)side + 2);
    ck_assert_uint_eq(map.finding_counts[WS_KIND_TRAP], 1);

    put_box(model, (ws_box){2 * side, 1, 2 * side, 1}, REF_FLOOR, -STEP_UP);
    map = audited_map(model, side);
    ck_assert_uint_eq(map.trapped_tiles, 0);
    ck_assert_uint_eq(map.regions, 1);
    ref_world_free(model);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("movement");
    TCase *movement = test_case(suite, "movement");
    tcase_add_loop_test(movement, steps_and_drops_work_up_to_their_limits, 0, CELL_SIDE_COUNT);
    tcase_add_loop_test(movement, a_pit_across_two_cells_is_a_trap_until_a_third_has_a_ramp, 0,
                        CELL_SIDE_COUNT);
    return suite;
}
