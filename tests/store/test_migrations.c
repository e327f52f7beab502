/* Made-up later format versions, to try the way that real ones will take. */
#include "store/sql.h"
#include "tests/store/stored_worlds.h"

#include <string.h>

static void add_table(ws_store *store)
{
    ws__sql_script(store, "CREATE TABLE later AS SELECT count(*) AS cells FROM cell");
}

static void change_table(ws_store *store)
{
    ws__sql_script(store, "UPDATE later SET cells = cells + 1000");
}

static void fail_to(ws_store *store)
{
    ws__store_fail(store, WS_IO_FAILED, "no room");
}

static ws_store *open_upgraded(ws_store_mode mode, ws_migration last)
{
    ws_migration migrations[WS_FORMAT_VERSION + 2] = {[WS_FORMAT_VERSION] = add_table, last};
    ws_store *store;
    ws_error error;
    assert_ok(ws__store_open(WORLD, mode, &store, &error));
    ws__sql_upgrade(store, migrations, WS_FORMAT_VERSION + 2);
    return store;
}

static void assert_upgraded(ws_store *store)
{
    ws_error error;
    ck_assert_int_eq(WS_RUN(store, "SELECT cells FROM later"), ROOM_CELLS + 1000);
    ck_assert_int_eq(WS_RUN(store, "PRAGMA user_version"), WS_FORMAT_VERSION + 2);
    ck_assert(!ws__store_has_cache(store));
    assert_ok(ws__store_check(store, &error));
}

static void make_world(void)
{
    ref_world *model = rubble_room(1);
    store_room(model);
    ref_world_free(model);
    copy_file(WORLD, "before");
}

static bool is_untouched(void)
{
    size_t sizes[2];
    char *before = read_file("before", &sizes[0]), *after = read_file(WORLD, &sizes[1]);
    bool same = sizes[0] == sizes[1] && memcmp(before, after, sizes[0]) == 0;
    free(before);
    free(after);
    return same && count_files(WORLD) == 1;
}

START_TEST(a_writer_takes_each_step_once)
{
    ws_store *store = open_upgraded(WS_STORE_WRITE, change_table);
    ws__sql_upgrade(store, NULL, WS_FORMAT_VERSION + 2);
    assert_upgraded(store);
    ws__store_close(store);
    ck_assert(!is_untouched());
}
END_TEST

START_TEST(a_reader_sees_the_new_version_and_leaves_the_old)
{
    ws_store *store = open_upgraded(_i ? WS_STORE_READ : WS_STORE_UNTOUCHED, change_table);
    assert_upgraded(store);
    WS_RUN(store, "DELETE FROM later");
    ck_assert_int_ne(ws__store_check(store, NULL), WS_OK);
    ws__store_close(store);
    ck_assert(is_untouched());
}
END_TEST

START_TEST(a_step_that_fails_undoes_those_before_it)
{
    ws_store *store = open_upgraded(WS_STORE_WRITE, fail_to);
    ck_assert_int_eq(ws__store_check(store, NULL), WS_IO_FAILED);
    ws__store_close(store);
    ck_assert(is_untouched());
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("migrations");
    TCase *tests = test_case(suite, "migrations");
    tcase_add_checked_fixture(tests, make_world, NULL);
    tcase_add_test(tests, a_writer_takes_each_step_once);
    tcase_add_loop_test(tests, a_reader_sees_the_new_version_and_leaves_the_old, 0, 2);
    tcase_add_test(tests, a_step_that_fails_undoes_those_before_it);
    return suite;
}
