/*
 * The writer's lock. A scan commits many times, and between two commits SQLite's own lock would let an
 * import change the cells under it. So a writer holds an exclusive transaction on an empty file beside the
 * world, WORLD-lock, which the system releases however the process ends.
 */
#include "store/sql.h"

#include <stdio.h>

enum {
    POLL_MILLISECONDS = 20,
    QUIET_POLLS = 25,
    MOST_POLLS = 1500,
    MOST_POLLS_FOR_READERS = 500
};

static int wait_for_others(void *context, int polls)
{
    ws_store *store = context;
    if (polls == QUIET_POLLS)
        ws__warn(store->observer, "%s: another process is reading it; waiting up to %d seconds", store->name,
                 MOST_POLLS_FOR_READERS * POLL_MILLISECONDS / 1000);
    ws_error stop;
    if (polls >= QUIET_POLLS && ws__progress(store->observer, "waiting", 0, 0, &stop) != WS_OK) {
        ws__store_fail(store, stop.status, "%s", stop.message);
        return false;
    }
    if (polls >= MOST_POLLS_FOR_READERS)
        return false;
    sqlite3_sleep(WS_MIN(polls + 1, POLL_MILLISECONDS)); /* most waits are for a moment */
    return true;
}

void ws__sql_wait_for_others(ws_store *store)
{
    sqlite3_busy_handler(store->db, wait_for_others, store);
}

static int lock_file(ws_store *store, const char *path)
{
    int code = sqlite3_open_v2(path, &store->lock, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, NULL);
    if (code == SQLITE_OK)
        code = sqlite3_exec(store->lock, "PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE", NULL, NULL, NULL);
    int removed = 0; /* by its last holder, after it was opened here */
    if (store->lock && code != SQLITE_CANTOPEN)
        sqlite3_file_control(store->lock, "main", SQLITE_FCNTL_HAS_MOVED, &removed);
    code = ws__sql_true_cause(store->lock, code);
    if (removed)
        code = SQLITE_BUSY;
    if (code != SQLITE_OK) {
        sqlite3_close(store->lock);
        store->lock = NULL;
    }
    return code;
}

/* SQLITE_BUSY if another process has it. */
static int try_lock(ws_store *store)
{
    if (sqlite3_db_readonly(store->db, "main"))
        return SQLITE_READONLY;
    char *path = sqlite3_mprintf("%s-lock", sqlite3_db_filename(store->db, "main"));
    int code = path ? lock_file(store, path) : SQLITE_NOMEM;
    sqlite3_free(path);
    return code;
}

bool ws__store_try_lock(ws_store *store)
{
    return try_lock(store) == SQLITE_OK;
}

ws_status ws__store_lock(ws_store *store, const ws_observer *observer, ws_error *error)
{
    int code = try_lock(store);
    for (int polls = 1; code == SQLITE_BUSY && polls < MOST_POLLS; polls++) {
        if (polls == QUIET_POLLS)
            ws__warn(observer, "%s: another process is writing it; waiting up to %d seconds", store->path,
                     MOST_POLLS * POLL_MILLISECONDS / 1000);
        WS_TRY(ws__progress(observer, "waiting", 0, 0, error));
        sqlite3_sleep(POLL_MILLISECONDS);
        code = try_lock(store);
    }
    if (code != SQLITE_OK)
        ws__sql_fail(store, code == SQLITE_CANTOPEN ? SQLITE_READONLY : code);
    store->observer = observer;
    return ws__store_check(store, error);
}

void ws__store_unlock(ws_store *store)
{
    store->observer = NULL;
    if (!store->lock)
        return;
    remove(sqlite3_db_filename(store->lock, "main"));
    sqlite3_close(store->lock);
    store->lock = NULL;
}
