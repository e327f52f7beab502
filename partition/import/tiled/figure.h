/* Where an object lies on its map's grid of tiles. */
#ifndef WS_TILED_FIGURE_H
#define WS_TILED_FIGURE_H

#include "partition/import/tiled/document.h"

typedef struct ws_figure {
    const ws_tiled_object *object;
    ws_pixel scale;       /* pixels a tile */
    ws_pixel origin;      /* the object's position, with its layer's offset */
    double turn[2][2];    /* its rotation, whose determinant is 1 */
    ws_pixel least, most; /* its box before rotation, from the origin */
} ws_figure;

ws_figure ws__figure_of(const ws_tiled_map *map, const ws_tiled_layer *layer, const ws_tiled_object *object);

/* Every tile that its box overlaps, and at least one. */
ws_box ws__figure_tiles(const ws_figure *figure);

/* The tile that it stands on: under the middle of a shape, the foot of a tile or the start of a polyline. */
ws_point ws__figure_foot(const ws_figure *figure);

/* Whether its shape holds the centre of a tile. The top and left edges belong to a shape. */
bool ws__figure_holds(const ws_figure *figure, int64_t x, int64_t y);

/* The same for the collision shapes of the tile that it shows. */
bool ws__figure_shapes_hold(const ws_figure *figure, const ws_tileset_tile *tile, int64_t x, int64_t y);

#endif
