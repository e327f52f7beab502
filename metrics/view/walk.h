/* Follows a ray through the ground, front to back. */
#ifndef WS_WALK_H
#define WS_WALK_H

#include "metrics/view/fan.h"
#include "metrics/view/tally.h"

/* The slopes between these two are still open. */
typedef struct ws_window {
    ws_slope low, high;
} ws_window;

typedef WS_LIST(ws_window) ws_windows; /* lowest first */

typedef enum ws_counting {
    WS_COUNT_NO_PLACEMENTS,
    WS_COUNT_COSTLY_PLACEMENTS, /* at least those */
    WS_COUNT_ALL_PLACEMENTS
} ws_counting;

typedef struct ws_walker {
    ws_tracts *tracts;
    ws_arena *arena;
    ws_windows windows, next_windows;

    /* Where what is seen goes: to the visitor if there is one, else to the tally. */
    ws_view_tally *tally;
    bool counts_planes;
    ws_counting counting;
    ws_strip_visitor visit;
    void *context;

    /* Set by ws__place_eye. */
    ws_point surface;
    int64_t level;          /* of the eye, in half height units: odd, so no plane is seen edge on */
    WS_LIST(ws_layer) home; /* the eye's column, where its own surface has no blockHeight or door */
    size_t storey;          /* that surface's layer */
} ws_walker;

/* Leaves `home` empty if there is no such surface. Both are false if memory runs out. */
bool ws__place_eye(ws_walker *walker, ws_point surface);
bool ws__walk_ray(ws_walker *walker, const ws_ray *ray);

#endif
