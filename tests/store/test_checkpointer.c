/* The thread that copies the log into the file. */
#include "store/sql.h"
#include "stream/checkpointer.h"
#include "tests/store/stored_worlds.h"

#include <sys/stat.h>

enum {
    MIB = 1 << 20
};

static uint64_t bytes_of(const char *path)
{
    struct stat file;
    ck_assert_int_eq(stat(path, &file), 0);
    return (uint64_t)file.st_size;
}

static ws_store *open_shared(void)
{
    ref_world *model = rubble_room(1);
    store_room(model);
    ref_world_free(model);
    run_sql(WORLD, "CREATE TABLE ballast (data BLOB)");
    ws_store *store;
    ck_assert_int_eq(ws__store_open(WORLD, WS_STORE_WRITE, &store, NULL), WS_OK);
    ck_assert(ws__store_share(store));
    ws__store_begin_write(store);
    return store;
}

/* As a scan does, it begins the next transaction at once. Then it lets the thread catch up. */
static void write_mib(ws_checkpointer *checkpointer, ws_store *store, int count, bool is_last)
{
    WS_RUN(store, "INSERT INTO ballast VALUES (zeroblob(?))", WS_INT(count * MIB));
    ck_assert_int_eq(ws__commit_and_checkpoint(checkpointer, store, is_last, NULL), WS_OK);
    ws__store_begin_write(store);
    if (checkpointer->pool)
        ws__pool_wait(checkpointer->pool, 0);
}

START_TEST(a_small_commit_stays_in_the_log_unless_it_is_the_last)
{
    ws_checkpointer checkpointer = {0};
    ws_store *store = open_shared();
    uint64_t before = bytes_of(WORLD);
    write_mib(&checkpointer, store, 1, _i);
    ck_assert_int_eq(bytes_of(WORLD) >= before + MIB, _i);
    ws__checkpointer_close(&checkpointer);
    ws__store_close(store);
    ck_assert_uint_ge(bytes_of(WORLD), before + MIB);
    ck_assert_int_eq(count_files(WORLD), 1);
}
END_TEST

START_TEST(the_log_of_a_long_write_starts_afresh)
{
    ws_checkpointer checkpointer = {0};
    ws_store *store = open_shared();
    for (int i = 0; i < 20; i++)
        write_mib(&checkpointer, store, 3, false);
    ck_assert_uint_ge(bytes_of(WORLD), 60 * (uint64_t)MIB);
    ck_assert_uint_le(bytes_of(WORLD "-wal"), 24 * (uint64_t)MIB);
    ck_assert_int_eq(WS_RUN(store, "SELECT sum(length(data)) FROM ballast"), 60 * (int64_t)MIB);
    ws__checkpointer_close(&checkpointer);
    ws__store_close(store);
}
END_TEST

/* A writer that cuts in on the thread at the worst moments, while the test's own thread waits. */
static struct {
    ws_store *store;
    int commits;
    const sqlite3_io_methods *real;
    sqlite3_io_methods watched;
} rival;

static void commit_as_rival(void)
{
    ws__store_begin_write(rival.store);
    WS_RUN(rival.store, "INSERT INTO ballast VALUES (randomblob(100000))");
    rival.commits += ws__store_commit(rival.store, NULL) == WS_OK;
}

/* Just before the thread's checkpoint, all of the log goes into the file. */
static int lock_log(sqlite3_file *file, int lock, int count, int flags)
{
    enum {
        CHECKPOINT_LOCK = 1
    };
    if (lock == CHECKPOINT_LOCK && (flags & SQLITE_SHM_LOCK) && rival.commits == 0) {
        commit_as_rival();
        ws__store_checkpoint(rival.store);
    }
    return rival.real->xShmLock(file, lock, count, flags);
}

/* A checkpoint calls this once it has read how long the log is. The commit would start the log afresh. */
static int unmap_file(sqlite3_file *file, sqlite3_int64 offset, void *page)
{
    if (rival.commits == 1)
        commit_as_rival();
    return rival.real->xUnfetch(file, offset, page);
}

static int watch_connection(sqlite3 *db, char **message, const sqlite3_api_routines *api)
{
    (void)message;
    (void)api;
    sqlite3_file *file;
    sqlite3_file_control(db, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    rival.real = file->pMethods;
    rival.watched = *rival.real;
    rival.watched.xShmLock = lock_log;
    rival.watched.xUnfetch = unmap_file;
    file->pMethods = &rival.watched;
    return SQLITE_OK;
}

START_TEST(a_commit_at_the_start_of_a_checkpoint_is_not_lost)
{
    ws_checkpointer checkpointer = {0};
    ws_store *store = rival.store = open_shared();
    WS_RUN(store, "INSERT INTO ballast VALUES (randomblob(?))", WS_INT(MIB));
    sqlite3_auto_extension((void (*)(void))watch_connection);
    ck_assert_int_eq(ws__commit_and_checkpoint(&checkpointer, store, true, NULL), WS_OK);
    ws__checkpointer_close(&checkpointer);
    sqlite3_reset_auto_extension();
    ck_assert_int_eq(rival.commits, 2);
    ws__store_begin_write(store);
    WS_RUN(store, "INSERT INTO ballast VALUES (randomblob(?))", WS_INT(2 * MIB));
    ck_assert_int_eq(ws__store_commit(store, NULL), WS_OK);
    ws__store_close(store);

    ck_assert_int_eq(ws__store_open(WORLD, WS_STORE_READ, &store, NULL), WS_OK);
    ck_assert(ws__sql_yields(WS_QUERY(store, "PRAGMA integrity_check"), "ok"));
    ck_assert_int_eq(WS_RUN(store, "SELECT count(*) FROM ballast"), 4);
    ws__store_close(store);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("checkpointer");
    TCase *tests = test_case(suite, "checkpointer");
    tcase_add_loop_test(tests, a_small_commit_stays_in_the_log_unless_it_is_the_last, 0, 2);
    tcase_add_test(tests, the_log_of_a_long_write_starts_afresh);
    tcase_add_test(tests, a_commit_at_the_start_of_a_checkpoint_is_not_lost);
    return suite;
}
