/* Opening a file, and making sure that it is a whole world of a known format. */
#include "store/sql.h"

#include <string.h>

enum {
    LONGEST_VALUE = 1 << 29
};

/* SQLite would read a name that starts with "file:" or ":" as something other than a path. */
static char *plain_path(const char *path)
{
    bool special = strncmp(path, "file:", 5) == 0 || path[0] == ':';
    return sqlite3_mprintf("%s%s", special ? "./" : "", path);
}

static void configure(ws_store *store)
{
    ws__sql_wait_for_others(store);
    sqlite3_limit(store->db, SQLITE_LIMIT_LENGTH, LONGEST_VALUE);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    ws__sql_script(store, "PRAGMA cell_size_check = ON");
    if (store->mode <= WS_STORE_READ)
        ws__sql_script(store, "PRAGMA query_only = ON; PRAGMA cache_size = -768"); /* KiB, for each thread */
    else
        ws__sql_script(store, "PRAGMA page_size = 16384; PRAGMA secure_delete = OFF");
    if (store->mode == WS_STORE_THROWAWAY)
        ws__sql_script(store, "PRAGMA synchronous = OFF");
}

static bool connect(ws_store *store, const char *name, int flags)
{
    int code = sqlite3_open_v2(name, &store->db, flags | SQLITE_OPEN_NOMUTEX, NULL);
    if (code != SQLITE_OK)
        ws__sql_fail(store, code);
    return code == SQLITE_OK;
}

static bool exists_beside(const ws_store *store, const char *suffix)
{
    sqlite3_vfs *files = sqlite3_vfs_find(NULL);
    char *path = sqlite3_mprintf("%s%s", sqlite3_db_filename(store->db, "main"), suffix);
    int exists = 1;
    if (path)
        files->xAccess(files, path, SQLITE_ACCESS_EXISTS, &exists);
    sqlite3_free(path);
    return exists;
}

/* A world that was left with its log on, in a folder where the log's index cannot be made. Whoever had it
   open would have made one, so it can be read without locks. */
static bool is_left_in_log(const ws_store *store)
{
    return (store->failed_code == SQLITE_CANTOPEN || store->failed_code == SQLITE_READONLY) &&
           !exists_beside(store, "-shm") && !exists_beside(store, "-journal");
}

/* Opens the same file again, only to read, with the parameters of a URI. */
static bool reconnect(ws_store *store, const char *parameters)
{
    sqlite3_str *text = sqlite3_str_new(NULL);
    sqlite3_str_appendall(text, "file:");
    for (const char *next = sqlite3_db_filename(store->db, "main"); *next; next++)
        sqlite3_str_appendf(text, "%%%02X", (unsigned char)*next);
    sqlite3_str_appendf(text, "?%s", parameters);
    char *uri = sqlite3_str_finish(text);
    if (!uri) {
        ws__store_out_of_memory(store);
        return false;
    }
    ws__sql_forget_statements(store);
    sqlite3_close(store->db);
    ws__store_forget_failure(store);
    bool connected = connect(store, uri, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI);
    sqlite3_free(uri);
    return connected;
}

static void connect_without_locks(ws_store *store)
{
    if (!reconnect(store, exists_beside(store, "-wal") ? "vfs=unix-none" : "immutable=1"))
        return;
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    ws__sql_script(store, "PRAGMA locking_mode = EXCLUSIVE"); /* keeps the index in memory */
    configure(store);
}

/* As its header says. A query would make the log's files to find out. */
static bool is_marked_for_log(const ws_store *store)
{
    enum {
        READ_VERSION_OFFSET = 19,
        LOG_VERSION = 2
    };
    sqlite3_file *file = NULL;
    uint8_t version = 0;
    sqlite3_file_control(store->db, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    return file && file->pMethods &&
           file->pMethods->xRead(file, &version, 1, READ_VERSION_OFFSET) == SQLITE_OK &&
           version == LOG_VERSION;
}

/* It shares the log of a world that is in use, but starts none. Some network shares have no locks. */
static void open_untouched(ws_store *store)
{
    if (!connect(store, store->path, SQLITE_OPEN_READONLY))
        return;
    bool is_shared = exists_beside(store, "-shm") && exists_beside(store, "-wal");
    if (!is_shared && (is_marked_for_log(store) || exists_beside(store, "-wal"))) {
        connect_without_locks(store);
        return;
    }
    if (is_shared && !reconnect(store, "readonly_shm=1"))
        return;
    configure(store);
    ws__store_is_blank(store);
    if (store->failed_code == SQLITE_IOERR && !is_shared && !exists_beside(store, "-journal"))
        connect_without_locks(store);
}

static void open_file(ws_store *store)
{
    /* A reader asks for write access too, and gets by without: recovering from a crash needs it. */
    if (!connect(store, store->path,
                 SQLITE_OPEN_READWRITE | (store->mode >= WS_STORE_CREATE ? SQLITE_OPEN_CREATE : 0)))
        return;
    configure(store);
    ws__store_is_blank(store);
    if (ws__store_check(store, NULL) == WS_BAD_INPUT && is_left_in_log(store))
        connect_without_locks(store);
}

/* SQLite misses a cut inside the last page, and reads zeros there. With a log, the page may be in that. */
static void check_length(ws_store *store)
{
    sqlite3_file *file = NULL;
    sqlite3_int64 size = 0;
    ws__store_begin_read(store);
    uint64_t expected = ws__store_file_bytes(store);
    sqlite3_file_control(store->db, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    if (!ws__sql_yields(WS_QUERY(store, "PRAGMA journal_mode"), "wal") && file && file->pMethods &&
        file->pMethods->xFileSize(file, &size) == SQLITE_OK && (uint64_t)size < expected)
        ws__store_fail(
            store, WS_DAMAGED,
            "damaged or cut short (%lld of %llu bytes); restore a copy, or import into a new world", size,
            (unsigned long long)expected);
    WS_RUN(store, "COMMIT");
}

/* Gives the format version. */
static int64_t check_identity(ws_store *store)
{
    if (store->mode >= WS_STORE_CREATE && ws__store_is_blank(store))
        return WS_FORMAT_VERSION;
    if (WS_RUN(store, "PRAGMA application_id") != WS_APPLICATION_ID)
        ws__sql_fail(store, SQLITE_NOTADB);
    int64_t version = WS_RUN(store, "PRAGMA user_version");
    if (version < 1)
        ws__store_fail(store, WS_DAMAGED,
                       "its format version is damaged; restore a copy, or import into a new world");
    if (version > WS_FORMAT_VERSION)
        ws__store_fail(
            store, WS_BAD_INPUT,
            "has format version %lld, and this worldscan reads up to version %d; install a newer one",
            (long long)version, WS_FORMAT_VERSION);
    check_length(store);
    return version;
}

/* From here on the store is a temporary file of SQLite's, which goes when it is closed. */
static void move_to_private_copy(ws_store *store)
{
    sqlite3 *original = store->db;
    ws__sql_forget_statements(store);
    if (connect(store, "", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE))
        ws__sql_copy_pages(original, store);
    sqlite3_close(original);
}

void ws__sql_upgrade(ws_store *store, const ws_migration *migrations, int version)
{
    if (ws__store_check(store, NULL) != WS_OK)
        return;
    if (store->mode <= WS_STORE_READ)
        move_to_private_copy(store);
    ws__sql_migrate(store, migrations, version);
    if (store->mode <= WS_STORE_READ)
        configure(store);
}

ws_status ws__sql_open(const char *path, const char *name, ws_store_mode mode, ws_store **store,
                       ws_error *error)
{
    ws_store *opened = calloc(1, sizeof *opened);
    char *own_path = plain_path(path);
    *store = NULL;
    if (!opened || !own_path) {
        free(opened);
        sqlite3_free(own_path);
        return WS_OUT_OF_MEMORY(error);
    }
    *opened = (ws_store){.path = own_path, .name = name ? name : own_path, .mode = mode};
    if (mode == WS_STORE_UNTOUCHED)
        open_untouched(opened);
    else
        open_file(opened);
    if (check_identity(opened) < WS_FORMAT_VERSION)
        ws__sql_upgrade(opened, ws__migrations, WS_FORMAT_VERSION);
    ws_status status = ws__store_check(opened, error);
    opened->is_world = status == WS_OK;
    if (status == WS_OK)
        *store = opened;
    else
        ws__store_close(opened);
    return status;
}

ws_status ws__store_open(const char *path, ws_store_mode mode, ws_store **store, ws_error *error)
{
    return ws__sql_open(path, path[0] ? NULL : "a temporary file", mode, store, error);
}
