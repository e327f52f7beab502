/*
 * The last connection to close ends the log. Two that close at once would each leave that to the other, so
 * they take turns, by a lock on the world's folder.
 */
#include "partition/base/file_names.h"
#include "store/sql.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    MOST_MILLISECONDS = 50 /* some other program may hold the folder's lock for good */
};

/* Returns the open folder, or -1. Where it cannot be locked, closing goes on without. */
static int await_turn(const ws_store *store)
{
    const char *path = sqlite3_db_filename(store->db, "main");
    char *name = sqlite3_mprintf("%.*s", (int)ws__folder_length(path), path);
    int folder = name ? open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    sqlite3_free(name);
    for (int waited = 0; folder >= 0 && waited < MOST_MILLISECONDS; waited++) {
        if (flock(folder, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            break;
        sqlite3_sleep(1);
    }
    return folder;
}

void ws__store_close_in_turn(ws_store *store)
{
    if (!store)
        return;
    ws__store_rollback(store);
    bool may_end_log = store->mode != WS_STORE_UNTOUCHED && store->mode != WS_STORE_THROWAWAY &&
                       ws__sql_yields(WS_QUERY(store, "PRAGMA journal_mode"), "wal");
    int folder = may_end_log ? await_turn(store) : -1;
    ws__store_close(store);
    if (folder >= 0) {
        flock(folder, LOCK_UN); /* a child of another thread may share the descriptor */
        close(folder);
    }
}
