/* The way up: brings the summaries under a node up to date. */
#ifndef WS_ASCENT_H
#define WS_ASCENT_H

#include "stream/worker.h"

typedef struct ws_new_summary {
    ws_key key;
    ws_summary_id replaces;
    ws_blob blob;
} ws_new_summary;

/* It only reads the store, so that it can run on any thread; what is to be written collects here. */
typedef struct ws_ascent {
    const ws_map_setup *map;
    ws_arena *arena;
    WS_LIST(ws_new_summary) made; /* children before their parents */
    uint64_t cells_visited, cells_labelled;
} ws_ascent;

/* The node's summary, stored or new. Empty on failure, which is recorded in the worker's store. */
ws_blob ws__ascend(ws_ascent *ascent, ws_worker *worker, ws_key key);

void ws__ascent_write(const ws_ascent *ascent, ws_store *store);

#endif
