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

bool ws__volume_holds(const ws_volume *volume, ws_point point);

/* Whether it lies over some tile of `square`. */
bool ws__volume_meets(const ws_volume *volume, ws_box square);

/* How many tiles it lies over. Counting may stop at any number over `enough`. */
uint64_t ws__volume_tiles(const ws_volume *volume, uint64_t enough);

/* The stretch [bottom, top) that its voxels make over a tile. False if there is none. */
bool ws__volume_stretch(const ws_volume *volume, int32_t x, int32_t y, int32_t *bottom, int32_t *top);

#endif
