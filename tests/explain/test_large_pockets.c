/* A pocket that is too large for advice still says what cuts it off. */
#include "tests/stream/worlds.h"

#include <stdio.h>

enum {
    SIDE = 2100,
    CORNER = 10,
    PLATEAU = 100
};

/* A plateau 40 high in a plain, with a stair 15 high beside it at (9, 12). */
static void write_plateau(const char *path)
{
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    fprintf(file, "P5 %d %d 65535\n", SIDE, SIDE);
    for (int y = 0; y < SIDE; y++) {
        uint8_t row[SIDE][2] = {{0}};
        for (int x = CORNER; x < CORNER + PLATEAU && y >= CORNER && y < CORNER + PLATEAU; x++)
            row[x][1] = 40;
        row[CORNER - 1][1] = y == 12 ? 15 : 0;
        ck_assert_uint_eq(fwrite(row, sizeof row, 1, file), 1);
    }
    ck_assert_int_eq(fclose(file), 0);
}

static bool check_plateau(void *context, const ws_finding *finding)
{
    ++*(int *)context;
    ck_assert_uint_eq(finding->tiles, (uint64_t)PLATEAU * PLATEAU);
    ck_assert_ptr_null(finding->advice);
    assert_contains(finding->message, "a step of 25 at (10, 12), limit 24");
    return true;
}

START_TEST(the_slightest_step_near_its_anchor_is_named)
{
    write_plateau("plateau.pgm");
    write_text("rules.json", "{\"agent\": {\"stepUp\": 24}, \"camera\": {\"rule\": \"off\"}}");
    ws_world *world = create_world(NULL);
    import_file(world, "plateau.pgm", "rules.json", _i ? 256 : 64);
    scan_world(world, NULL);
    ws_error error;
    ws_snapshot *snapshot;
    int count = 0;
    assert_ok(ws_snapshot_open(world, &snapshot, &error));
    assert_ok(ws_snapshot_findings(snapshot, NULL, check_plateau, &count, &error));
    ck_assert_int_eq(count, 1);
    ws_snapshot_close(snapshot);
    ws_world_close(world);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("large pockets");
    tcase_add_loop_test(test_case(suite, "barriers"), the_slightest_step_near_its_anchor_is_named, 0, 2);
    return suite;
}
