/*
 * Folds a world's log into its file on a thread of its own. That is mostly waiting for the disk, which a scan
 * and its report can then use for their work. Whatever is left, or has failed, is folded at closing.
 */
#ifndef WS_CHECKPOINTER_H
#define WS_CHECKPOINTER_H

#include "stream/pool.h"

typedef struct ws_checkpointer {
    ws_pool *pool;
    uint32_t unfinished;
    uint64_t folded_bytes; /* of the present log */
} ws_checkpointer;

/* ws__store_commit, with the folding left to `checkpointer`, which may start as zeros. */
ws_status ws__commit_and_checkpoint(ws_checkpointer *checkpointer, ws_store *store, ws_error *error);

/* Waits for its thread. It can then be used again. */
void ws__checkpointer_close(ws_checkpointer *checkpointer);

#endif
