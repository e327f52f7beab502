/*
 * A world's markers and links in force, with their roles, as one cached blob. Every scan needs all of them,
 * and reading 100,000 rows and finding their probes again would take as long as scanning a large map.
 */
#ifndef WS_PLACE_PACK_H
#define WS_PLACE_PACK_H

#include "metrics/reach/solve.h"
#include "store/tree.h"

void ws__pack_places(const ws_places *places, const ws_roles *roles, ws_writer *writer);

/* The texts of `places` point into the blob. `roles` may be NULL. False if it is damaged, or on failure. */
bool ws__decode_places(ws_blob blob, uint32_t map_count, ws_arena *arena, ws_places *places, ws_roles *roles);

/* Reads the stored pack into `arena`. `roles` may be NULL. False if it is missing or damaged, or on failure.
 */
bool ws__unpack_places(ws_store *store, uint32_t map_count, ws_arena *arena, ws_places *places,
                       ws_roles *roles);

#endif
