/* Loads, as the public header gives them. */
#ifndef WS_DEMAND_H
#define WS_DEMAND_H

#include "metrics/view/eye.h"
#include "store/store.h"

/* Both record failures in the store. Lists and names live in `arena`. */

/* `blame` may be NULL, for none. */
const ws_module_share *const *ws__spell_blame(ws_store *store, const ws_blame *blame, ws_arena *arena);

ws_demand ws__spell_demand(ws_store *store, ws_measure measure, const ws_load *load, uint64_t budget,
                           ws_arena *arena);

/* Hands the caller's visitor an outlook, and returns what that does; false on failure too. `heading` is the
 * one that was looked toward, or WS_WORST_HEADING. */
bool ws__give_viewpoint(ws_store *store, const ws_map *map, const ws_view_settings *view, ws_point at,
                        uint32_t heading, const ws_outlook *outlook, ws_viewpoint_visitor visit,
                        void *context);

#endif
