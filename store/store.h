/*
 * One connection to a world file. A connection belongs to one thread.
 *
 * Failure is sticky: after the first, every call does nothing and finds nothing, and ws__store_check says
 * what went wrong. So a run of calls needs one check, which must come before "not found" is believed.
 */
#ifndef WS_STORE_H
#define WS_STORE_H

#include "partition/base/bytes.h"
#include "partition/grid.h"

enum {
    WS_FORMAT_VERSION = 1,
    WS_CACHE_VERSION = 7
};

typedef struct ws_store ws_store;

typedef enum ws_store_mode {
    WS_STORE_UNTOUCHED, /* reads, and neither changes nor makes any file */
    WS_STORE_READ,      /* may recover from a crash, and end a log */
    WS_STORE_WRITE,
    WS_STORE_CREATE,   /* also takes a file that is missing or empty */
    WS_STORE_THROWAWAY /* the same, but never waits for the disk, and is closed only to be deleted */
} ws_store_mode;

ws_status ws__store_open(const char *path, ws_store_mode mode, ws_store **store, ws_error *error);

/* An empty world that only this connection sees, in memory until it outgrows a few megabytes. It is always in
   a write transaction. A finding without a message is kept once, however often it is put. */
ws_status ws__store_open_scratch(ws_store **store, ws_error *error);

/* The last to close a world leaves it as one file, if it may write. */
void ws__store_close(ws_store *store);

/* The same for a connection that may be the last, even if others close at the same moment. */
void ws__store_close_in_turn(ws_store *store);

const char *ws__store_path(const ws_store *store);

/* For another connection that reads beside this one. */
ws_store_mode ws__store_reading_mode(const ws_store *store);

/* The first failure since the last rollback, if any. */
ws_status ws__store_check(const ws_store *store, ws_error *error);

/* Its message without the file's name. */
const char *ws__store_cause(const ws_store *store);
void ws__store_forget_failure(ws_store *store);

/* Records a failure that the caller has found, such as a blob that does not decode. */
void ws__store_fail(ws_store *store, ws_status status, const char *format, ...) WS_PRINTF(3);
void ws__store_out_of_memory(ws_store *store);

/* One process writes at a time, through as many transactions as it needs. Waits a while for its turn. */
ws_status ws__store_lock(ws_store *store, const ws_observer *observer, ws_error *error);
/* The same without waiting, and without failing. */
bool ws__store_try_lock(ws_store *store);
void ws__store_unlock(ws_store *store);

/* Takes the lock and ends the log, without waiting. False if another connection writes or shares the log. */
bool ws__store_take_alone(ws_store *store);

/* Lets other connections read while this one writes. False where the file system cannot. */
bool ws__store_share(ws_store *store);

/* The same without waiting for readers to leave, and without failing. */
bool ws__store_try_share(ws_store *store);

void ws__store_begin_read(ws_store *store);

/* Also makes the tables of a new world, and remakes a cache of another version. */
void ws__store_begin_write(ws_store *store);

/* Rolls back instead if anything has failed. */
ws_status ws__store_commit(ws_store *store, ws_error *error);

/* As ws__store_commit, but leaves the checkpoint to the caller, and says how long the log has become. That is
   0 if nothing went to a log, or the world is a throwaway, which checkpoints as usual. */
ws_status ws__store_commit_to_log(ws_store *store, uint64_t *log_bytes, ws_error *error);

/* Ends any transaction, and copies the log into the file as far as readers allow. If that fails, the log
   keeps what it has. Only for the one connection that may write meanwhile. */
void ws__store_checkpoint(ws_store *store);

/* The same for any other. It must have begun a read, and the log is copied as far as that sees. */
void ws__store_checkpoint_beside_writers(ws_store *store);

/* Ends any transaction, and forgets any failure. */
void ws__store_rollback(ws_store *store);

/* Whether the file has no tables yet. */
bool ws__store_is_blank(ws_store *store);

/* Whether it is blank and nobody is writing it. Only closing may follow. */
bool ws__store_is_unused(ws_store *store);

/* Whether its cache is one that this version can read. */
bool ws__store_has_cache(ws_store *store);

/* Empties the cache, in a write transaction. */
void ws__store_reset_cache(ws_store *store);

uint64_t ws__store_file_bytes(ws_store *store);

/* Writes what the open transaction sees to a new file without a log. Errors call that file `name`.
   `home` becomes its ws__store_home. */
ws_status ws__store_copy(ws_store *store, const char *path, const char *name, const char *home,
                         uint64_t *bytes, ws_error *error);

/* The folder that stored paths start from, as seen from the file's own; NULL if it is that one. */
const char *ws__store_home(ws_store *store, ws_arena *arena);

#endif
