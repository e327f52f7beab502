/* A heightmap under the meshes, as triangles that are made when a cell needs them, from a few rows at a time.
 */
#ifndef WS_MESH_UNDERLAY_H
#define WS_MESH_UNDERLAY_H

#include "partition/import/heightmap/heightmap.h"
#include "partition/import/mesh/scene.h"

typedef struct ws_underlay {
    ws_mesh_scene *scene;
    ws_heightmap map;
    ws_heightmap_paths paths;
    ws_metres first, step; /* where the value 0 of the first sample lies; per column, row and value */
    ws_box tiles;
    uint16_t modules[2]; /* dry and under water */
    int32_t lowest_dry;

    int32_t *rows; /* the last `row_count` that were read, each at its number modulo that */
    uint32_t row_count, rows_read;
} ws_underlay;

/* `path` is a file or a folder of tiles. Close `underlay->map` even if this fails. */
ws_status ws__underlay_open(ws_underlay *underlay, ws_mesh_scene *scene, const char *path,
                            const ws_heightmap_settings *settings);

/* Reads the rows under a band of tiles. Bands are all as tall, and come in the direction of `step.y`. */
ws_status ws__underlay_advance(ws_underlay *underlay, ws_box band);

/* Adds the triangles that meet a box within the band. */
ws_status ws__underlay_triangles(const ws_underlay *underlay, ws_box box, ws_triangles *triangles);

#endif
