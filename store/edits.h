/* The journal of edits, and what it takes to take each one back. */
#ifndef WS_STORE_EDITS_H
#define WS_STORE_EDITS_H

#include "store/catalog.h"

typedef struct ws_stored_edit {
    ws_edit_record record;   /* its `options` are set only when it is handed to a caller */
    ws_edit_options options; /* always with a map */
    const char *filled;      /* the module that a fill replaces; NULL until it has first been applied */
} ws_stored_edit;

/* As the journal spells them; NULL for any other value. */
const char *ws__shape_name(ws_shape shape);
const char *ws__operation_name(ws_operation operation);

/* False if the journal has no such edit. */
bool ws__store_edit(ws_store *store, uint64_t number, ws_arena *arena, ws_stored_edit *edit);

/* Adds or replaces the edit of this number. */
void ws__store_put_edit(ws_store *store, const ws_stored_edit *edit);

/* The number of the last edit that is not undone, or 0. */
uint64_t ws__store_last_edit(ws_store *store);
void ws__store_forget_edits_after(ws_store *store, uint64_t number);

/* Call before an edit to `module` first changes the map. */
void ws__store_keep_former_map(ws_store *store, uint64_t edit, ws_map_id map, ws_name module);

typedef struct ws_former_cell {
    ws_key key;
    ws_blob tiles; /* empty for a cell that the edit has made */
    bool whole_columns;
} ws_former_cell;

void ws__store_keep_former_cell(ws_store *store, uint64_t edit, const ws_former_cell *former);

/* False if nothing was kept for the edit. */
bool ws__store_former_map(ws_store *store, uint64_t edit, ws_map_id *map, ws_name *module);
void ws__store_use_former_cells(ws_store *store, uint64_t edit,
                                void (*use)(void *context, const ws_former_cell *former), void *context);

/* Puts back the map's extent and list of modules, and forgets all that was kept for the edit. */
void ws__store_restore_former_map(ws_store *store, uint64_t edit);

#endif
