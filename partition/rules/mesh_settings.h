/* The "mesh" section of the rules: the grid that triangles are rasterised on, and what nodes stand for. */
#ifndef WS_RULES_MESH_SETTINGS_H
#define WS_RULES_MESH_SETTINGS_H

#include "partition/text/names.h"

typedef enum ws_up_axis {
    WS_UP_AS_FILE,
    WS_UP_Y,
    WS_UP_Z
} ws_up_axis;

typedef struct ws_node_rule {
    ws_globs nodes;
    const char *kind;
    const char *grants; /* or NULL */
    int32_t reach;
} ws_node_rule;

typedef struct ws_mesh_settings {
    double tile_size, height_unit, agent_radius; /* metres */
    double max_slope;                            /* degrees */
    double scale;                                /* metres for a unit of the file; 0: as the file says */
    ws_up_axis up;
    int64_t max_tiles;
    bool names_by_mesh;  /* modules are named after meshes, even those with a material */
    const char *map;     /* that the files are joined in; or NULL */
    const char *terrain; /* a heightmap's path from the rules file; or NULL */
    bool says_markers;
    WS_LIST(ws_node_rule) markers;
    ws_globs walls, ignored;
} ws_mesh_settings;

#define WS_MESH_DEFAULTS                                                                                   \
    {                                                                                                      \
        .tile_size = 0.3, .height_unit = 0.2, .agent_radius = 0.6, .max_slope = 45, .max_tiles = 500000000 \
    }

#endif
