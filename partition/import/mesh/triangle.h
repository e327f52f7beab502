/* Triangles on the map's grid. Their corners are whole numbers, so that what a tile gets from one depends on
   nothing else: not on the cell, the thread or the other triangles. */
#ifndef WS_MESH_TRIANGLE_H
#define WS_MESH_TRIANGLE_H

#include "partition/grid.h"

enum {
    WS_GRAIN_BITS = 8,
    WS_GRAINS = 1 << WS_GRAIN_BITS, /* in a tile, and in a height unit */
    WS_MESH_REACH = 8000000         /* tiles and height units from the origin */
};

enum ws_triangle_flag {
    WS_TRIANGLE_WALKABLE = 1,
    WS_TRIANGLE_FACES_EAST = 2,
    WS_TRIANGLE_FACES_SOUTH = 4,
    WS_TRIANGLE_BOTTOMLESS = 8 /* all below it is solid */
};

typedef struct ws_triangle {
    int32_t x[3], y[3], z[3]; /* in grains */
    uint16_t module, flags;
} ws_triangle;

typedef struct ws_mesh_grid {
    double tile_size, height_unit; /* metres */
    double least_upness;           /* the cosine of the steepest slope */
    int32_t radius;                /* of the agent, in tiles */
    int32_t height, step_up, max_drop;
} ws_mesh_grid;

/* Metres along the map's x, y and z. */
typedef struct ws_metres {
    double x, y, z;
} ws_metres;

/* Toward the front, and twice as long as the triangle is large. */
ws_metres ws__triangle_normal(const ws_metres corners[3]);

/* False if a corner is further than WS_MESH_REACH, or no number. */
bool ws__triangle_place(const ws_mesh_grid *grid, const ws_metres corners[3], ws_metres normal,
                        ws_triangle *triangle);

/* A face on the line between two tiles lies in the one behind it, so a box fills just its own tiles. */
static inline void ws__tiles_between(const int32_t at[3], bool faces_on, int32_t *first, int32_t *last)
{
    int32_t low = WS_MIN(at[0], at[1]), high = WS_MAX(at[0], at[1]);
    *first = WS_MIN(low, at[2]) >> WS_GRAIN_BITS;
    *last = (WS_MAX(high, at[2]) - 1) >> WS_GRAIN_BITS;
    if (*last < *first)
        *first = *last = faces_on ? *last : *first;
}

static inline ws_box ws__triangle_tiles(const ws_triangle *triangle)
{
    ws_box box;
    ws__tiles_between(triangle->x, triangle->flags & WS_TRIANGLE_FACES_EAST, &box.x0, &box.x1);
    ws__tiles_between(triangle->y, triangle->flags & WS_TRIANGLE_FACES_SOUTH, &box.y0, &box.y1);
    return box;
}

/* Never false if the triangle gives a span to a tile of the box, and seldom true if not. */
bool ws__triangle_meets(const ws_triangle *triangle, ws_box box);

static inline ws_box ws__box_widened(ws_box box, int32_t margin)
{
    return (ws_box){box.x0 - margin, box.y0 - margin, box.x1 + margin, box.y1 + margin};
}

#endif
