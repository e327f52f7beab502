/* A world's waivers, and which findings they cover. */
#ifndef WS_COVER_H
#define WS_COVER_H

#include "partition/rules/waivers.h"
#include "stream/snapshot/snapshot.h"

typedef struct ws_held_waiver {
    ws_waiver shown;
    ws_waiver_rule rule;
    const ws_stored_source *source; /* a kit file's waivers hold for its own maps; NULL for the rules' */
} ws_held_waiver;

typedef WS_LIST(ws_held_waiver *) ws_waiver_set;

/* Those of the rules, then those of kit files. A NULL `today` is today in UTC. */
ws_status ws__load_waivers(ws_snapshot *snapshot, const char *today, ws_arena *arena, ws_waiver_set *waivers,
                           ws_error *error);

/* These two narrow a set, so that few waivers are tried on each finding. If memory runs out, the arena fails.
 */
ws_waiver_set ws__waivers_on_map(const ws_waiver_set *waivers, const ws_setup *setup, const char *map,
                                 ws_arena *arena);
ws_waiver_set ws__waivers_in_node(const ws_waiver_set *waivers, ws_box node, ws_arena *arena);

/* The reason of the first waiver in force that covers a finding on the set's map, or NULL. `name` may be
   NULL. With `counts`, each waiver that covers it counts it. */
const char *ws__waiver_reason(const ws_waiver_set *waivers, const ws_flaw *flaw, const char *name,
                              bool counts);

#endif
