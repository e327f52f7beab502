/* The journal of edits, and what it takes to take each one back. */
#ifndef WS_STORE_EDITS_H
#define WS_STORE_EDITS_H

#include "store/catalog.h"

typedef struct ws_stored_edit {
    ws_edit_record record;   /* its `options` are set only when it is handed to a caller */
    ws_edit_options options; /* always with a map */
    const char *filled;      /* the module that a fill replaces; NULL until it has first been applied */
} ws_stored_edit;

/* "box", "sphere" or "fill"; NULL for any other value. */
const char *ws__shape_name(ws_shape shape);

/* False if the journal has no such edit. */
bool ws__store_edit(ws_store *store, uint64_t number, ws_arena *arena, ws_stored_edit *edit);

/* Adds or replaces the edit of this number. */
void ws__store_put_edit(ws_store *store, const ws_stored_edit *edit);

/* The number of the last edit that is not undone, or 0. */
uint64_t ws__store_last_edit(ws_store *store);
void ws__store_forget_edits_after(ws_store *store, uint64_t number);

/* Call these before an edit to `module` changes the map, and before it changes each cell. */
void ws__store_keep_former_map(ws_store *store, uint64_t edit, ws_map_id map, ws_name module);
void ws__store_keep_former_cell(ws_store *store, uint64_t edit, ws_map_id map, ws_key key);

/* Puts back what was kept for the edit, and notes the changes. No later edit may be in force. */
void ws__store_restore_former(ws_store *store, uint64_t edit);

#endif
