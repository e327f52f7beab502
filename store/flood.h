/* What a flood fill has reached and has yet to look at. Temporary tables keep its memory bounded. */
#ifndef WS_STORE_FLOOD_H
#define WS_STORE_FLOOD_H

#include "store/store.h"

void ws__store_begin_flood(ws_store *store);

/* A cell waits in the queue at most once. Taking from an empty queue gives 0. */
void ws__store_queue_flood(ws_store *store, ws_key cell);
ws_key ws__store_take_flood(ws_store *store);

/* What has been reached in a cell, copied to `arena`; empty until something is put. */
ws_blob ws__store_flooded(ws_store *store, ws_key cell, ws_arena *arena);
void ws__store_put_flooded(ws_store *store, ws_key cell, ws_blob reached);

/* The first cell after `key` in which tiles were reached, or 0. */
ws_key ws__store_next_flooded(ws_store *store, ws_key key);

#endif
