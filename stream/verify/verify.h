/*
 * What a scan does about damage. Whoever finds some leaves one note in the world. While the note is there, a
 * scan first checks all that cannot be recomputed: it refuses if that is damaged, and else starts afresh.
 */
#ifndef WS_VERIFY_H
#define WS_VERIFY_H

#include "stream/setup.h"
#include "stream/world.h"

typedef enum ws_suspicion {
    WS_ROUTINE,  /* a small world is checked whole, a large one only for its rules and totals */
    WS_THOROUGH, /* and for its count of cells */
    WS_REVISING, /* and for its rows of markers and links, which new rules will pack and seal again */
    WS_ALARMED   /* damage has been met */
} ws_suspicion;

/* Needs the writer's lock. Leaves a cache that can be trusted as far as it was checked, or fails. */
ws_status ws__verify_for_scan(ws_world *world, ws_suspicion suspicion, ws_error *error);

/* For a reader that needs the cache and cannot mend it: begins a transaction unless a snapshot has, fails if
   damage is known or quickly seen, and loads the setup. */
ws_status ws__begin_trusting_read(ws_world *world, ws_setup *setup, ws_error *error);

/* Whether the rules, markers, links and rows of maps are as the last change left them. Each change seals them
   anew, so it must ask first, outside its transaction. */
ws_status ws__verify_inputs(ws_world *world, bool *sound, ws_error *error);

/* Fails if those are damaged, or while noted damage awaits an import. */
ws_status ws__verify_for_edit(ws_world *world, ws_error *error);

#endif
