/* The state of one call of ws_snapshot_why. */
#ifndef WS_WHY_H
#define WS_WHY_H

#include "stream/explain/adviser.h"
#include "stream/snapshot/cell_detail.h"

typedef struct ws_inquiry {
    ws_snapshot *snapshot;
    ws_snapshot_entry *map;
    ws_point at;
    ws_step_visitor visit;
    void *context;
    bool ended; /* by the visitor */
    ws_adviser adviser;
    ws_arena arena;
} ws_inquiry;

/* Hands out a step, unless something has failed. `origin` is that of its marker or link, or NULL. */
void ws__tell_step(ws_inquiry *inquiry, ws_step step, const ws_origin *origin);

/* The cell and the surface that the inquiry is about. False if there is none. */
bool ws__detail_inquired(ws_inquiry *inquiry, ws_cell_detail *detail, ws_storey *storey);

/* The start, links and keys on a way to the tile, which is reachable. */
ws_status ws__tell_way(ws_inquiry *inquiry, ws_error *error);

#endif
