/* A world file's log and transactions, its tables, and closing it. */
#include "store/seals.h"
#include "store/sql.h"

#include <stdio.h>
#include <string.h>

bool ws__store_is_blank(ws_store *store)
{
    return WS_RUN(store, "SELECT NOT EXISTS (SELECT 1 FROM sqlite_schema)") != 0;
}

bool ws__store_is_unused(ws_store *store)
{
    ws__store_rollback(store);
    sqlite3_busy_timeout(store->db, 0);
    ws__sql_script(store, "BEGIN IMMEDIATE");
    return ws__store_is_blank(store);
}

ws_status ws__store_open_scratch(ws_store **store, ws_error *error)
{
    WS_TRY(ws__store_open("", WS_STORE_THROWAWAY, store, error));
    ws__store_begin_write(*store);
    ws__sql_script(*store,
                   "CREATE UNIQUE INDEX once ON cache_finding (map, y, x, z, kind) WHERE message = ''");
    return ws__store_check(*store, error);
}

void ws__store_close(ws_store *store)
{
    if (!store)
        return;
    if (store->db)
        ws__store_rollback(store);
    ws__sql_forget_statements(store);
    if (store->is_world && store->mode == WS_STORE_THROWAWAY) {
        sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    } else if (store->is_world && store->mode != WS_STORE_UNTOUCHED) {
        /* Leaves the log; fails, harmlessly, while another connection is open. */
        sqlite3_busy_timeout(store->db, 0);
        sqlite3_exec(store->db, "PRAGMA query_only = OFF; PRAGMA journal_mode = MEMORY", NULL, NULL, NULL);
    }
    sqlite3_close(store->db);
    ws__store_unlock(store);
    sqlite3_free(store->path);
    free(store);
}

const char *ws__store_path(const ws_store *store)
{
    return store->path;
}

ws_store_mode ws__store_reading_mode(const ws_store *store)
{
    return WS_MIN(store->mode, WS_STORE_READ);
}

/* Going into the log and out of it changes a few bytes of the file's first sector, and the file is sound with
   or without them. So neither needs a journal on disk, which would cost a short scan most of its time. */
bool ws__store_share(ws_store *store)
{
    ws__store_is_blank(store); /* the mode is known only after a read */
    bool shared = ws__sql_yields(WS_QUERY(store, "PRAGMA journal_mode"), "wal");
    if (!shared && ws__store_check(store, NULL) == WS_OK) {
        ws__sql_script(store, "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF");
        shared = ws__sql_yields(WS_QUERY(store, "PRAGMA journal_mode = WAL"), "wal");
        if (!shared)
            sqlite3_exec(store->db, "PRAGMA journal_mode = DELETE", NULL, NULL, NULL);
    }
    if (store->mode != WS_STORE_THROWAWAY)
        sqlite3_exec(store->db, shared ? "PRAGMA synchronous = NORMAL" : "PRAGMA synchronous = FULL", NULL,
                     NULL, NULL);
    return shared;
}

bool ws__store_try_share(ws_store *store)
{
    sqlite3_busy_timeout(store->db, 0);
    bool shared = ws__store_share(store);
    ws__sql_wait_for_others(store);
    ws__store_rollback(store);
    return shared;
}

bool ws__store_take_alone(ws_store *store)
{
    sqlite3_busy_timeout(store->db, 0);
    if (sqlite3_db_readonly(store->db, "main"))
        return true;
    return ws__store_try_lock(store) &&
           sqlite3_exec(store->db, "PRAGMA journal_mode = MEMORY", NULL, NULL, NULL) != SQLITE_BUSY;
}

void ws__store_begin_read(ws_store *store)
{
    WS_RUN(store, "BEGIN");
}

bool ws__store_has_cache(ws_store *store)
{
    return WS_RUN(store, "SELECT cache_version FROM world") == WS_CACHE_VERSION;
}

/* One at a time: a table cannot be dropped while the list of tables is being read. */
static bool drop_one_cache_object(ws_store *store)
{
    ws_rows rows = WS_QUERY(store,
                            "SELECT format('DROP %s \"%w\"', type, name) FROM sqlite_schema WHERE "
                            "(type = 'table' AND name GLOB 'cache_*') OR (type = 'view' AND instr(?, 'CREATE "
                            "VIEW ' || name || ' AS'))",
                            WS_TEXT(ws__cache_sql));
    if (!ws__next_row(&rows))
        return false;
    ws_arena arena = {0};
    const char *drop = ws__column_required(&rows, &arena);
    ws__end_rows(&rows);
    ws__sql_script(store, drop);
    ws__arena_free(&arena);
    return true;
}

void ws__store_reset_cache(ws_store *store)
{
    while (drop_one_cache_object(store)) {
    }
    ws__sql_script(store, ws__cache_sql);
    WS_RUN(store, "UPDATE world SET cache_version = ?", WS_INT(WS_CACHE_VERSION));
    ws__store_seal(store, WS_SEAL_TABLES);
}

static void create_tables(ws_store *store)
{
    char identity[80];
    snprintf(identity, sizeof identity, "PRAGMA application_id = %d; PRAGMA user_version = %d",
             WS_APPLICATION_ID, WS_FORMAT_VERSION);
    ws__sql_script(store, identity);
    ws__sql_script(store, ws__world_sql);
    WS_RUN(store, "INSERT INTO world VALUES (1, 256, NULL, 0, 0, NULL)");
}

void ws__store_begin_write(ws_store *store)
{
    WS_RUN(store, "BEGIN IMMEDIATE");
    if (ws__store_is_blank(store))
        create_tables(store);
    if (!ws__store_has_cache(store))
        ws__store_reset_cache(store);
}

ws_status ws__store_commit(ws_store *store, ws_error *error)
{
    WS_RUN(store, "COMMIT");
    ws_status status = ws__store_check(store, error);
    if (status != WS_OK)
        ws__store_rollback(store);
    return status;
}

static int note_log_pages(void *context, sqlite3 *db, const char *name, int pages)
{
    (void)db;
    (void)name;
    *(uint64_t *)context = (uint64_t)pages;
    return SQLITE_OK;
}

ws_status ws__store_commit_to_log(ws_store *store, uint64_t *log_bytes, ws_error *error)
{
    enum {
        USUAL_CHECKPOINT_PAGES = 1000
    };
    uint64_t pages = 0, page_size = (uint64_t)WS_RUN(store, "PRAGMA page_size");
    if (store->mode != WS_STORE_THROWAWAY)
        sqlite3_wal_hook(store->db, note_log_pages, &pages); /* in place of SQLite's own, which checkpoints */
    ws_status status = ws__store_commit(store, error);
    sqlite3_wal_autocheckpoint(store->db, USUAL_CHECKPOINT_PAGES);
    *log_bytes = pages * page_size;
    return status;
}

void ws__store_checkpoint(ws_store *store)
{
    ws__store_rollback(store);
    sqlite3_wal_checkpoint_v2(store->db, "main", SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);
}

/* Before 3.51.3, SQLite damages the file if a commit starts the log afresh just as a checkpoint begins. An
   open read rules that out: it keeps the log from starting afresh or, if the file has it all, from being
   copied. A connection that reads cannot checkpoint, so a second one does. */
void ws__store_checkpoint_beside_writers(ws_store *store)
{
    ws__store_is_blank(store); /* a transaction takes its place in the log at its first read */
    if (ws__store_check(store, NULL) != WS_OK)
        return;
    sqlite3 *copier;
    if (sqlite3_open_v2(sqlite3_db_filename(store->db, "main"), &copier, SQLITE_OPEN_READWRITE, NULL) ==
        SQLITE_OK) {
        sqlite3_db_config(copier, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
        sqlite3_exec(copier, "PRAGMA schema_version", NULL, NULL, NULL); /* opens the log */
        int copied = 0;
        sqlite3_file *file = NULL;
        sqlite3_wal_checkpoint_v2(copier, "main", SQLITE_CHECKPOINT_PASSIVE, NULL, &copied);
        sqlite3_file_control(copier, "main", SQLITE_FCNTL_FILE_POINTER, &file);
        if (copied > 0 && file && file->pMethods) /* SQLite leaves that to the checkpoint that ends the log */
            file->pMethods->xSync(file, SQLITE_SYNC_NORMAL);
    }
    sqlite3_close(copier);
}

void ws__store_rollback(ws_store *store)
{
    for (sqlite3_stmt *statement = NULL; (statement = sqlite3_next_stmt(store->db, statement));)
        sqlite3_reset(statement);
    if (!sqlite3_get_autocommit(store->db))
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    ws__store_forget_failure(store);
}

uint64_t ws__store_file_bytes(ws_store *store)
{
    return (uint64_t)WS_RUN(store, "PRAGMA page_count") * (uint64_t)WS_RUN(store, "PRAGMA page_size");
}
