/* What every Check suite shares: the runner, scratch files and seeded random numbers. */
#ifndef TEST_SUPPORT_H
#define TEST_SUPPORT_H

#include "worldscan.h"

#include <check.h>

/* Each test program defines this. */
Suite *test_suite(void);

/* Adds a case whose tests each run in a new, empty working directory. */
TCase *test_case(Suite *suite, const char *name);

void write_text(const char *path, const char *text);
void write_bytes(const char *path, const void *bytes, size_t size);

/* The whole file with a NUL after it; the caller frees it. `size` may be NULL. */
char *read_file(const char *path, size_t *size);

/* A number from the environment, such as WORLDSCAN_TEST_SEEDS. */
int test_setting(const char *name, int fallback);

/* The same seed gives the same numbers everywhere. */
typedef struct test_random {
    uint64_t state;
} test_random;

uint64_t random_bits(test_random *random);

/* From `low` to `high`, both included. */
int32_t random_between(test_random *random, int32_t low, int32_t high);
bool random_chance(test_random *random, int percent);

/* For calls that report to a ws_error named `error`. */
#define assert_ok(call) ck_assert_msg((call) == WS_OK, "%s: %s", #call, error.message)

#define assert_contains(text, part) \
    ck_assert_msg(strstr(text, part) != NULL, "\"%s\" is not in \"%s\"", part, text)

#endif
