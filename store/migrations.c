/* The way from each format version to the next. docs/development.md says how to add one. */
#include "store/sql.h"

#include <stdio.h>

const ws_migration ws__migrations[] = {NULL /* there is no version 0 */};

_Static_assert(sizeof ws__migrations / sizeof *ws__migrations == WS_FORMAT_VERSION,
               "each former format version needs its migration");

void ws__sql_migrate(ws_store *store, const ws_migration *migrations, int version)
{
    WS_RUN(store, "BEGIN IMMEDIATE");
    int64_t found = WS_RUN(store, "PRAGMA user_version"); /* another process may have been first */
    if (found >= 1 && found < version) {
        for (; found < version; found++)
            migrations[found](store);
        char pragma[40];
        snprintf(pragma, sizeof pragma, "PRAGMA user_version = %d", version);
        ws__sql_script(store, pragma);
        WS_RUN(store, "UPDATE world SET cache_version = 0"); /* its checksums cover the old tables */
    }
    WS_RUN(store, "COMMIT");
    if (!sqlite3_get_autocommit(store->db))
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
}
