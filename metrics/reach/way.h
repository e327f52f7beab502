/* The way from a start to a vertex of a map's root, read from the trail that the solve left. */
#ifndef WS_WAY_H
#define WS_WAY_H

#include "metrics/reach/solve.h"

typedef enum ws_leg_kind {
    WS_LEG_ENTRANCE,  /* `index` is a marker */
    WS_LEG_LARGEST,   /* `index` is a map */
    WS_LEG_LINK,      /* `index` is a link */
    WS_LEG_LINK_BACK, /* the same, from its landing to its trigger */
    WS_LEG_LOCK       /* `index` is the map that it is on */
} ws_leg_kind;

typedef struct ws_leg {
    ws_leg_kind kind;
    uint32_t index;
    ws_name key; /* that it takes, or 0 */
} ws_leg;

typedef WS_LIST(ws_leg) ws_legs;

/* From the start on. The vertex is reached. False if memory runs out. */
bool ws__way_to(const ws_solution *solution, uint32_t map, uint32_t vertex, ws_arena *arena, ws_legs *legs);

#endif
