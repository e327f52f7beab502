/* What a flood fill has reached and has yet to look at. Temporary tables keep its memory bounded. */
#ifndef WS_STORE_FLOOD_H
#define WS_STORE_FLOOD_H

#include "partition/bits.h"
#include "store/store.h"

void ws__store_begin_flood(ws_store *store);

/* A cell waits in the queue at most once. Taking from an empty queue gives 0. */
void ws__store_queue_flood(ws_store *store, ws_key cell);
ws_key ws__store_take_flood(ws_store *store);

/* The tiles reached in a cell, as `side` rows; none until some are put. */
void ws__store_flooded(ws_store *store, ws_key cell, uint32_t side, ws_row *tiles);
void ws__store_put_flooded(ws_store *store, ws_key cell, uint32_t side, const ws_row *tiles);

/* The first cell after `key` in which tiles were reached, or 0. */
ws_key ws__store_next_flooded(ws_store *store, ws_key key);

#endif
