/*
 * Every write to a world's cells or rules is one transaction that ends by marking what it has made stale.
 * So the working tree is always truthful, and a scan never has to look for changes.
 */
#ifndef WS_CHANGE_H
#define WS_CHANGE_H

#include "stream/setup.h"
#include "stream/world.h"

/* Starts the transaction. */
void ws__change_begin(ws_world *world);

/* Replaces the world's rules, and the markers and links that came with the old ones. `has_scenes`, unless
   NULL, says whether the file is a kit file. */
ws_status ws__change_rules(ws_world *world, const char *path, bool *has_scenes, ws_error *error);

/* Loads `setup`, refuses a world that cannot be scanned, marks what is stale, and commits. */
ws_status ws__change_commit(ws_world *world, ws_setup *setup, ws_error *error);

/* An import takes the edits off, so that it compares source with source, and then puts them back on. A cell
   that ends as it began is no change. */
void ws__lift_edits(ws_world *world, uint32_t cell_side);
ws_status ws__replay_edits(ws_world *world, ws_error *error);

/* ---- Its steps ---- */

/* All that results depend on, apart from cells. */
uint64_t ws__hash_inputs(const ws_setup *setup, uint64_t places_hash);

/* Refuses an entrance on no tile, and warns of a key that nothing grants. */
ws_status ws__check_places(ws_world *world, const ws_setup *setup, ws_error *error);

/* Warns of a pattern in "weights" that matches no module, and of a budget that no module weighs on. */
void ws__check_weights(ws_world *world, const ws_setup *setup);

/* Marks the summaries that the transaction has made stale. Returns whether it changed any cell. */
bool ws__invalidate_map(ws_store *store, const ws_map_setup *map);

/* The last folder that was resolved: most files lie beside the one before. */
typedef struct ws_path_cache {
    ws_arena arena;
    const char *given, *stored;
    ws_writer path;
} ws_path_cache;

/* A file's path as the world stores it, valid until the next call. NULL gives NULL. */
const char *ws__stored_path(ws_world *world, const char *path, ws_path_cache *cache);
void ws__path_cache_free(ws_path_cache *cache);

void ws__put_marker(ws_world *world, ws_source_id source, const ws_marker *marker, ws_path_cache *cache);
void ws__put_link(ws_world *world, ws_source_id source, const ws_link *link, ws_path_cache *cache);

#endif
