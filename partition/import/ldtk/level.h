/* What the parts of the reader share while they lay levels into a map. */
#ifndef WS_LDTK_LEVEL_H
#define WS_LDTK_LEVEL_H

#include "partition/import/ldtk/collision.h"
#include "partition/import/ldtk/patchwork.h"

typedef struct ws_ldtk_map {
    ws_source *source;
    ws_ldtk_project *project;
    const char *id; /* lives as long as the project */
    ws_arena arena;
    ws_palette palette;
    ws_rules own_rules; /* without the user's: what each module is like unless they say otherwise */
    ws_collision_layers collision;
    ws_patchwork plane;

    /* The first level sets these. */
    int32_t grid;               /* pixels a tile */
    int64_t origin_x, origin_y; /* pixels, of tile (0, 0) */
} ws_ldtk_map;

typedef struct ws_laid_level {
    const ws_ldtk_level *level;
    ws_ldtk_content content;
    ws_box box;   /* its tiles in the map */
    int32_t x, y; /* pixels from the level's corner to that of the box */
} ws_laid_level;

/* Adds the tiles of a level to the map's plane, and says where they went. */
ws_status ws__ldtk_lay_tiles(ws_ldtk_map *map, ws_laid_level *laid);

#endif
