/* A box or sphere in a map's own units: tiles across, height units up. */
#ifndef WS_VOLUME_H
#define WS_VOLUME_H

#include "partition/grid.h"

typedef struct ws_volume {
    ws_box box;     /* of a sphere, the box round it */
    int32_t z0, z1; /* of a box; both included */
    bool is_round;
    ws_point centre;
    uint32_t radius;
} ws_volume;

ws_volume ws__sphere(ws_point centre, uint32_t radius);

/* What is left of the radius's square after those of a point's gaps, whose sum could overflow. */
static inline bool ws__sphere_slack(const ws_volume *sphere, ws_point point, uint64_t *left)
{
    ws_point centre = sphere->centre;
    int64_t gaps[] = {(int64_t)point.x - centre.x, (int64_t)point.y - centre.y, (int64_t)point.z - centre.z};
    *left = (uint64_t)sphere->radius * sphere->radius;
    for (size_t axis = 0; axis < WS_COUNT_OF(gaps); axis++) {
        uint64_t square = (uint64_t)gaps[axis] * (uint64_t)gaps[axis];
        if (square > *left)
            return false;
        *left -= square;
    }
    return true;
}

static inline bool ws__volume_holds(const ws_volume *volume, ws_point point)
{
    uint64_t left;
    if (volume->is_round)
        return ws__sphere_slack(volume, point, &left);
    return ws__box_holds(volume->box, point.x, point.y) && volume->z0 <= point.z && point.z <= volume->z1;
}

/* Whether it lies over some tile of `square`. */
bool ws__volume_meets(const ws_volume *volume, ws_box square);

/* How many tiles it lies over. Counting may stop at any number over `enough`. */
uint64_t ws__volume_tiles(const ws_volume *volume, uint64_t enough);

/* The stretch [bottom, top) that its voxels make over a tile. False if there is none. */
bool ws__volume_stretch(const ws_volume *volume, int32_t x, int32_t y, int32_t *bottom, int32_t *top);

#endif
