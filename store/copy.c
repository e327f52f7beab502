/* Copying a world page by page. */
#include "store/sql.h"

void ws__sql_copy_pages(sqlite3 *from, ws_store *to)
{
    /* Nobody sees the file before it is whole, so it needs no journal on disk. */
    ws__sql_script(to, "PRAGMA journal_mode = MEMORY");
    sqlite3_backup *backup = sqlite3_backup_init(to->db, "main", from, "main");
    int code = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(to->db);
    sqlite3_backup_finish(backup);
    if (code != SQLITE_DONE)
        ws__sql_fail(to, code);
    ws__store_is_blank(to); /* the pages may say that there is a log, which shows only after a read */
    ws__sql_script(to, "PRAGMA journal_mode = MEMORY");
}

ws_status ws__store_copy(ws_store *store, const char *path, const char *name, const char *home,
                         uint64_t *bytes, ws_error *error)
{
    ws_store *copy;
    WS_TRY(ws__store_check(store, error));
    WS_TRY(ws__sql_open(path, name, WS_STORE_CREATE, &copy, error));
    ws__sql_copy_pages(store->db, copy);
    WS_RUN(copy, "UPDATE world SET home = ?1 WHERE home IS NOT ?1", WS_TEXT(home));
    *bytes = ws__store_file_bytes(copy);
    ws_status status = ws__store_check(copy, error);
    ws__store_close(copy);
    return status;
}

const char *ws__store_home(ws_store *store, ws_arena *arena)
{
    const char *home = NULL;
    if (ws__store_is_blank(store))
        return NULL;
    ws_rows rows = WS_QUERY(store, "SELECT home FROM world");
    while (ws__next_row(&rows))
        home = ws__column_optional(&rows, arena);
    return home;
}
