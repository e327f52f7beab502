/*
 * Copies a world's log into its file on a thread of its own. That is mostly waiting for the disk, and a scan
 * or its report can work meanwhile. Whatever is left, or has failed, is copied when the world is closed.
 */
#ifndef WS_CHECKPOINTER_H
#define WS_CHECKPOINTER_H

#include "stream/pool.h"

/* All zero is an idle one. */
typedef struct ws_checkpointer {
    ws_pool *pool;
    uint32_t unfinished;
    uint64_t ordered_bytes; /* how long the log was when the last checkpoint was ordered */
} ws_checkpointer;

/* As ws__store_commit. `is_last` says that no write follows soon. */
ws_status ws__commit_and_checkpoint(ws_checkpointer *checkpointer, ws_store *store, bool is_last,
                                    ws_error *error);

/* Waits for its thread, and leaves it idle. */
void ws__checkpointer_close(ws_checkpointer *checkpointer);

#endif
