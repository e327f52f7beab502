/* The cells of a world's maps. */
#ifndef WS_STORE_CELLS_H
#define WS_STORE_CELLS_H

#include "store/store.h"

typedef int64_t ws_map_id;
typedef WS_LIST(ws_key) ws_keys;

/* Calls `use` with the cell's hash and blob, which is valid for that call. False if there is no such cell. */
typedef void (*ws_cell_user)(void *context, ws_key key, uint64_t hash, ws_blob blob);
bool ws__store_use_cell(ws_store *store, ws_map_id map, ws_key key, ws_cell_user use, void *context);
void ws__store_use_cells(ws_store *store, ws_map_id map, ws_key node, ws_cell_user use, void *context);
void ws__store_use_all_cells(ws_store *store, ws_map_id map, ws_cell_user use, void *context);

/* The lowest node that covers all the cells under `node`, or 0 if there are none. */
ws_key ws__store_cells_root(ws_store *store, ws_map_id map, ws_key node);

/* Replaces `keys` with those of the cells under `node`, in order. */
void ws__store_cell_keys(ws_store *store, ws_map_id map, ws_key node, ws_arena *arena, ws_keys *keys);

/* Visits the cells that meet a box of tiles, in Z order, at a cost that follows their number. Stops, and
   returns false, when `visit` does. */
bool ws__store_visit_cells(ws_store *store, ws_map_id map, ws_box box, uint32_t cell_side,
                           bool (*visit)(void *context, ws_key cell), void *context);

void ws__store_put_cell(ws_store *store, ws_map_id map, ws_key key, uint64_t hash, ws_blob blob);

/* Notes what a cell, as it is now, was made from. The note holds whenever the cell has that content. */
void ws__store_put_recipe(ws_store *store, ws_map_id map, ws_key key, uint64_t recipe);
bool ws__store_has_recipe(ws_store *store, ws_map_id map, ws_key key, uint64_t recipe);

void ws__store_delete_cell(ws_store *store, ws_map_id map, ws_key key);
void ws__store_delete_all_cells(ws_store *store);

/* ---- What one write transaction has done, so that the summaries can be told at its end ---- */

void ws__store_begin_changes(ws_store *store);

/* Call before the cell is put or deleted. The first few are kept as they were. */
void ws__store_note_change(ws_store *store, ws_map_id map, ws_key key);

/* An import keeps the cells of a map that it marks, and deletes the rest. Returns how many it deleted. */
void ws__store_mark_cell(ws_store *store, ws_key key);
uint64_t ws__store_sweep_cells(ws_store *store, ws_map_id map);

typedef struct ws_cell_change {
    ws_key cell;
    bool came_or_went; /* it is not just its content */
    ws_blob former;    /* empty if it is new, or was not kept */
} ws_cell_change;

/* Visits the cells that differ from what they were. */
void ws__store_visit_changes(ws_store *store, ws_map_id map,
                             void (*visit)(void *context, const ws_cell_change *change), void *context);

#endif
