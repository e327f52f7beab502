/* Replays the fuzz targets' seeds, and seeded mutations of them, without libFuzzer. */
#include "tests/fuzz/fuzz.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

enum {
    MUTATIONS = 40 /* of each seed */
};

typedef struct replay {
    const fuzz_target *target;
    test_random random;
    int seeds;
} replay;

/* A seed that is refused by mistake would lead the fuzzer nowhere, so its name says which it is. */
static void replay_seed(void *context, const char *name, ws_blob seed)
{
    replay *run = context;
    ws_error error = {0};
    fuzz_is_thorough = true;
    ws_status status = run->target->run(seed, &error);
    ck_assert_msg(status == (strncmp(name, "bad-", 4) == 0 ? WS_BAD_INPUT : WS_OK), "%s/%s: %s",
                  run->target->name, name, status == WS_OK ? "accepted" : error.message);
    run->seeds++;
}

static void mutate_seed(void *context, const char *name, ws_blob seed)
{
    (void)name;
    replay *run = context;
    uint8_t *bytes = malloc(seed.size);
    ck_assert_ptr_nonnull(bytes);
    int32_t last = (int32_t)seed.size - 1;
    for (int round = 0; round < MUTATIONS; round++) {
        memcpy(bytes, seed.bytes, seed.size);
        bytes[random_between(&run->random, 0, last)] = random_chance(&run->random, 50)
                                                           ? seed.bytes[random_between(&run->random, 0, last)]
                                                           : (uint8_t)random_bits(&run->random);
        size_t size =
            random_chance(&run->random, 20) ? (size_t)random_between(&run->random, 0, last) : seed.size;
        ws_error error = {0};
        run->target->run((ws_blob){bytes, size}, &error);
    }
    free(bytes);
    run->seeds++;
}

static void read_seeds(replay *run, fuzz_seed_user use)
{
    char folder[2048], path[4096];
    snprintf(folder, sizeof folder, TEST_SOURCE_DIR "/tests/fuzz/corpus/%s", run->target->name);
    uv_fs_t listing;
    int found = uv_fs_scandir(NULL, &listing, folder, 0, NULL);
    for (uv_dirent_t entry; found > 0 && uv_fs_scandir_next(&listing, &entry) == 0;) {
        size_t size;
        snprintf(path, sizeof path, "%s/%s", folder, entry.name);
        char *bytes = read_file(path, &size);
        use(run, entry.name, (ws_blob){(const uint8_t *)bytes, size});
        free(bytes);
    }
    uv_fs_req_cleanup(&listing);
}

static void visit_seeds(int index, fuzz_seed_user use)
{
    replay run = {.target = fuzz_target_at((size_t)index), .random = {(uint64_t)index}};
    read_seeds(&run, use);
    if (run.target->make_seeds)
        run.target->make_seeds(use, &run);
    ck_assert_msg(run.seeds > 0, "%s has no seeds", run.target->name);
}

START_TEST(seeds_are_accepted_unless_named_bad)
{
    visit_seeds(_i, replay_seed);
}
END_TEST

START_TEST(damaged_seeds_break_no_promise)
{
    visit_seeds(_i, mutate_seed);
}
END_TEST

Suite *test_suite(void)
{
    int targets = 0;
    while (fuzz_target_at((size_t)targets))
        targets++;
    Suite *suite = suite_create("corpus");
    tcase_add_loop_test(test_case(suite, "seeds"), seeds_are_accepted_unless_named_bad, 0, targets);
    tcase_add_loop_test(test_case(suite, "mutations"), damaged_seeds_break_no_promise, 0, targets);
    return suite;
}
