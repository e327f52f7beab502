/* From triangles to the solid spans of a square of tiles. The order of the triangles does not matter. */
#ifndef WS_MESH_RASTER_H
#define WS_MESH_RASTER_H

#include "partition/import/mesh/triangle.h"

enum {
    WS_MESH_SKY = 1 << 30
};

typedef struct ws_solid {
    int32_t bottom, top;
    int32_t ceiling; /* the bottom of the next, or WS_MESH_SKY */
    uint16_t module;
    bool walkable; /* a walkable face lies within a step of its top */
} ws_solid;

typedef struct ws_solids {
    int32_t x, y; /* of the first tile */
    uint32_t side;
    uint32_t *firsts; /* side * side + 1, as in ws_columns */
    ws_solid *spans;
} ws_solids;

/* `solids` comes with its x, y and side set. */
ws_status ws__rasterise(const ws_triangle *triangles, size_t count, int32_t step_up, ws_arena *arena,
                        ws_solids *solids, ws_error *error);

#endif
