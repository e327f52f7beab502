/* Opening and closing a world file, and its transactions. */
#include "store/sql.h"

#include <stdio.h>
#include <string.h>

extern const char ws__world_sql[], ws__cache_sql[];

enum {
    APPLICATION_ID = 0x57534442, /* "WSDB" */
    BUSY_MILLISECONDS = 10000,
    LONGEST_VALUE = 1 << 29
};

/* SQLite would read a name that starts with "file:" or ":" as something other than a path. */
static char *plain_path(const char *path)
{
    bool special = strncmp(path, "file:", 5) == 0 || path[0] == ':';
    return sqlite3_mprintf("%s%s", special ? "./" : "", path);
}

static void connect(ws_store *store)
{
    /* A reader asks for write access too, and gets by without: recovering from a crash needs it. */
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX |
                (store->mode >= WS_STORE_CREATE ? SQLITE_OPEN_CREATE : 0);
    int code = sqlite3_open_v2(store->path, &store->db, flags, NULL);
    if (code != SQLITE_OK) {
        ws__sql_fail(store, code);
        return;
    }
    sqlite3_busy_timeout(store->db, BUSY_MILLISECONDS);
    sqlite3_limit(store->db, SQLITE_LIMIT_LENGTH, LONGEST_VALUE);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    ws__sql_script(store, "PRAGMA cell_size_check = ON");
    if (store->mode == WS_STORE_READ)
        ws__sql_script(store, "PRAGMA query_only = ON; PRAGMA cache_size = -768"); /* KiB, for each thread */
    else
        ws__sql_script(store, "PRAGMA page_size = 16384; PRAGMA secure_delete = OFF");
    if (store->mode == WS_STORE_THROWAWAY)
        ws__sql_script(store, "PRAGMA synchronous = OFF");
}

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

static void check_identity(ws_store *store)
{
    if (store->mode >= WS_STORE_CREATE && ws__store_is_blank(store))
        return;
    if (WS_RUN(store, "PRAGMA application_id") != APPLICATION_ID)
        ws__sql_fail(store, SQLITE_NOTADB);
    int64_t version = WS_RUN(store, "PRAGMA user_version");
    if (version != WS_FORMAT_VERSION)
        ws__store_fail(
            store, WS_BAD_INPUT,
            "has format version %lld, and this worldscan reads up to version %d; install a newer one",
            (long long)version, WS_FORMAT_VERSION);
}

ws_status ws__store_open(const char *path, ws_store_mode mode, ws_store **store, ws_error *error)
{
    ws_store *opened = calloc(1, sizeof *opened);
    char *own_path = plain_path(path);
    *store = NULL;
    if (!opened || !own_path) {
        free(opened);
        sqlite3_free(own_path);
        return WS_OUT_OF_MEMORY(error);
    }
    *opened = (ws_store){.path = own_path, .name = path[0] ? own_path : "a temporary file", .mode = mode};
    connect(opened);
    check_identity(opened);
    ws_status status = ws__store_check(opened, error);
    opened->is_world = status == WS_OK;
    if (status == WS_OK)
        *store = opened;
    else
        ws__store_close(opened);
    return status;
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
    if (store->is_world) { /* leaves the log; fails, harmlessly, while another connection is open */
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

static bool is_mode(ws_rows rows, const char *wanted)
{
    const char *mode = ws__next_row(&rows) ? ws__column_text(&rows) : NULL;
    bool same = mode && strcmp(mode, wanted) == 0;
    ws__end_rows(&rows);
    return same;
}

/* Going into the log and out of it changes a few bytes of the file's first sector, and the file is sound with
   or without them. So neither needs a journal on disk, which would cost a short scan most of its time. */
bool ws__store_share(ws_store *store)
{
    ws__store_is_blank(store); /* the mode is known only after a read */
    bool shared = is_mode(WS_QUERY(store, "PRAGMA journal_mode"), "wal");
    if (!shared && ws__store_check(store, NULL) == WS_OK) {
        ws__sql_script(store, "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF");
        shared = is_mode(WS_QUERY(store, "PRAGMA journal_mode = WAL"), "wal");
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
    sqlite3_busy_timeout(store->db, BUSY_MILLISECONDS);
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
    ws_rows rows =
        WS_QUERY(store, "SELECT format('DROP %s \"%w\"', type, name) FROM sqlite_schema WHERE "
                        "(type = 'table' AND name GLOB 'cache_*') OR (type = 'view' AND name IN "
                        "('cell_results', 'problem_cells', 'map_results', 'marker_and_link_findings', "
                        "'scan_history', 'finding_history'))");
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
}

static void create_tables(ws_store *store)
{
    char identity[80];
    snprintf(identity, sizeof identity, "PRAGMA application_id = %d; PRAGMA user_version = %d",
             APPLICATION_ID, WS_FORMAT_VERSION);
    ws__sql_script(store, identity);
    ws__sql_script(store, ws__world_sql);
    WS_RUN(store, "INSERT INTO world VALUES (1, 256, NULL, 0, 0)");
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
