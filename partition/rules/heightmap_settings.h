/* The "heightmap" section of the rules: how samples are stored, and what they measure. */
#ifndef WS_RULES_HEIGHTMAP_SETTINGS_H
#define WS_RULES_HEIGHTMAP_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum ws_engine {
    WS_NO_ENGINE,
    WS_UNREAL,
    WS_UNITY,
    WS_GODOT,
    WS_BLENDER
} ws_engine;

/* A length or an angle is 0 where the rules do not give it. */
typedef struct ws_heightmap_settings {
    bool given; /* the rules have the section */

    int32_t size[2]; /* of a RAW file, in samples */
    uint32_t bits;   /* 8 or 16 */
    bool big_endian;
    bool says_shared_edges, shared_edges;
    bool flip_y;     /* each file holds its last row first */
    bool flip_tiles; /* tiles are numbered from the last row of them */

    ws_engine engine;
    double tile_size;    /* metres between samples */
    double height_scale; /* metres over the whole range of samples */
    bool says_height_offset;
    double height_offset; /* metres: the height of the sample 0 */
    double origin[3];     /* in the engine's units and axes */
    double max_slope;     /* degrees */
    double max_drop;      /* metres */
    bool has_water;
    double water_level;  /* metres */
    const char *modules; /* the path of an image, from the heightmap's folder; or NULL */
} ws_heightmap_settings;

#endif
