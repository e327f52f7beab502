#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

enum {
    PATH_SIZE = 4096,
    TIMEOUT_SECONDS = 1200 /* only there to end a hang: no test is a timing */
};

static char scratch_root[PATH_SIZE];

static void remove_tree(const char *path)
{
    chmod(path, S_IRWXU);
    uv_fs_t listing;
    if (uv_fs_scandir(NULL, &listing, path, 0, NULL) >= 0) {
        for (uv_dirent_t entry; uv_fs_scandir_next(&listing, &entry) == 0;) {
            char child[PATH_SIZE];
            snprintf(child, sizeof child, "%s/%s", path, entry.name);
            if (entry.type == UV_DIRENT_DIR)
                remove_tree(child);
            else
                unlink(child);
        }
    }
    uv_fs_req_cleanup(&listing);
    rmdir(path);
}

static void enter_scratch_folder(void)
{
    char folder[PATH_SIZE + 16];
    snprintf(folder, sizeof folder, "%s/XXXXXX", scratch_root);
    ck_assert_ptr_nonnull(mkdtemp(folder));
    ck_assert_int_eq(chdir(folder), 0);
}

TCase *test_case(Suite *suite, const char *name)
{
    TCase *added = tcase_create(name);
    tcase_add_checked_fixture(added, enter_scratch_folder, NULL);
    tcase_set_timeout(added, TIMEOUT_SECONDS);
    suite_add_tcase(suite, added);
    return added;
}

void write_bytes(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file != NULL, "cannot write %s", path);
    ck_assert_uint_eq(fwrite(bytes, 1, size, file), size);
    ck_assert_int_eq(fclose(file), 0);
}

void write_text(const char *path, const char *text)
{
    write_bytes(path, text, strlen(text));
}

char *read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file != NULL, "cannot read %s", path);
    fseek(file, 0, SEEK_END);
    size_t length = (size_t)ftell(file);
    rewind(file);
    char *bytes = calloc(length + 1, 1);
    ck_assert_ptr_nonnull(bytes);
    ck_assert_uint_eq(fread(bytes, 1, length, file), length);
    fclose(file);
    if (size)
        *size = length;
    return bytes;
}

int test_setting(const char *name, int fallback)
{
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : fallback;
}

/* SplitMix64 */
uint64_t random_bits(test_random *random)
{
    uint64_t bits = random->state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94D049BB133111EB);
    return bits ^ (bits >> 31);
}

int32_t random_between(test_random *random, int32_t low, int32_t high)
{
    return (int32_t)(low + (int64_t)(random_bits(random) % (uint64_t)((int64_t)high - low + 1)));
}

bool random_chance(test_random *random, int percent)
{
    return random_between(random, 0, 99) < percent;
}

int main(void)
{
    const char *temporary = getenv("TMPDIR");
    snprintf(scratch_root, sizeof scratch_root, "%s/worldscan-test-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(scratch_root)) {
        perror(scratch_root);
        return EXIT_FAILURE;
    }
    SRunner *runner = srunner_create(test_suite());
    srunner_run_all(runner, CK_ENV);
    /* A mistyped CK_RUN_CASE runs nothing, which Check would call a pass. */
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    remove_tree(scratch_root);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
