/* The names of a set's files: NAME_x0_y1.EXT from Unreal, NAME_0_1.EXT from Unity. */
#ifndef WS_HEIGHTMAP_TILE_NAMES_H
#define WS_HEIGHTMAP_TILE_NAMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct ws_tile_name {
    const char *path;
    size_t prefix_length; /* of the path, up to the numbers' first underscore */
    const char *extension;
    int32_t x, y;
} ws_tile_name;

/* False if the path is not named as a tile. */
bool ws__tile_name(const char *path, ws_tile_name *name);

bool ws__same_tile_set(const ws_tile_name *a, const ws_tile_name *b);

#endif
