/* What it takes to tell whether a world file is sound, and to remember that it is not. */
#ifndef WS_STORE_SOUNDNESS_H
#define WS_STORE_SOUNDNESS_H

#include "store/results.h"
#include "store/seals.h"

/* SQLite's own check of pages and indexes. Calls `report` for its first few complaints. */
void ws__store_check_pages(ws_store *store, void (*report)(void *context, const char *complaint),
                           void *context);

/* The cells that the world has, and those that its maps say they have. */
uint64_t ws__store_count_cells(ws_store *store);
uint64_t ws__store_claimed_cells(ws_store *store);

/* Whether the summary was this node's before it left the working tree. */
bool ws__store_was_retired(ws_store *store, ws_map_id map, ws_key key, ws_summary_id summary);

/* The blobs that undoing the map's edits would need. */
void ws__store_use_originals(ws_store *store, ws_map_id map,
                             void (*use)(void *context, ws_key key, ws_blob tiles), void *context);

/* The published results of a map. Of a row's figures, the map and the bounds are left out. */
void ws__store_use_results(ws_store *store, ws_map_id map,
                           void (*use)(void *context, const ws_result_row *row), void *context);

/* A note also makes the results stale. It stays until the cache is reset. */
void ws__store_note_damage(ws_store *store);
bool ws__store_has_noted_damage(ws_store *store);

#endif
