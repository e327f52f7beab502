/* Looking through a world for damage: what ws_verify does, and a scan or a copy before it starts. */
#ifndef WS_INSPECTION_H
#define WS_INSPECTION_H

#include "store/soundness.h"
#include "stream/worker.h"
#include "stream/world.h"

/* The caller fills the first group, and holds a transaction open. */
typedef struct ws_inspection {
    ws_world *world;
    bool decodes;     /* cells are unpacked too, rather than only held against their checksums */
    bool skips_cache; /* only what no scan can recompute is looked at */
    ws_damage_visitor visit;
    void *context;

    ws_verification totals;
    uint64_t lasting; /* of the damaged parts, those that no scan can recompute */
    ws_error worst;   /* the first of those, or else the first of all */

    bool stopped; /* by the visitor */
    ws_error failure;
    ws_setup setup;
    ws_worker worker;
    const ws_map_setup *map; /* being looked at, or NULL */
    ws_cache_state state;
    uint64_t cells_total;
} ws_inspection;

/* Fails only if it could not look; damage is in `totals`. */
ws_status ws__inspect(ws_inspection *inspection, ws_error *error);

/* WS_DAMAGED, with the worst damage and how much more there is; WS_OK if there is none. */
ws_status ws__inspection_verdict(const ws_inspection *inspection, ws_error *error);

/* ---- Its steps ---- */

void ws__inspect_inputs(ws_inspection *inspection);
void ws__inspect_cells(ws_inspection *inspection);
void ws__inspect_tree(ws_inspection *inspection);

bool ws__inspection_goes_on(const ws_inspection *inspection);

/* `key` is the node concerned, or 0. The words of lasting damage end in its remedy. */
void ws__found_lasting(ws_inspection *inspection, const char *part, ws_key key, const char *format, ...)
    WS_PRINTF(4);
void ws__found_recomputable(ws_inspection *inspection, const char *part, ws_key key, const char *what);

static inline bool ws__is_intact(ws_blob blob)
{
    uint64_t checksum;
    return !ws__checked_reader(blob, &checksum).failed;
}

#endif
