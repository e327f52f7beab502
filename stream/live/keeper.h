/*
 * Adds the summaries that a stream makes to the world, in batches, so that a later scan does only the rest.
 * They are a cache: if another process is writing, or the disk is full, a batch is dropped and the stream
 * goes on.
 */
#ifndef WS_KEEPER_H
#define WS_KEEPER_H

#include "store/tree.h"

typedef struct ws_kept_summary {
    ws_map_id map;
    ws_key cell;
    ws_blob blob;
    uint32_t stale; /* the facets that it lacks */
} ws_kept_summary;

typedef struct ws_keeper {
    ws_store *store; /* NULL keeps nothing */
    uint64_t revision;
    ws_arena arena;
    WS_LIST(ws_kept_summary) batch;
    uint64_t batch_started; /* nanoseconds */
} ws_keeper;

void ws__keeper_add(ws_keeper *keeper, ws_map_id map, ws_key cell, ws_blob blob, uint32_t stale);

/* Writes the batch if it is old or large enough, or `now`. The store must be in no transaction. */
void ws__keeper_flush(ws_keeper *keeper, bool now);

#endif
