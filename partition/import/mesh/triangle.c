#include "partition/import/mesh/triangle.h"

#include <math.h>

enum {
    SMALL_TILES = 8 /* up to this size, a triangle's box stands for it */
};

ws_metres ws__triangle_normal(const ws_metres corners[3])
{
    ws_metres a = {corners[1].x - corners[0].x, corners[1].y - corners[0].y, corners[1].z - corners[0].z};
    ws_metres b = {corners[2].x - corners[0].x, corners[2].y - corners[0].y, corners[2].z - corners[0].z};
    /* The map's y points down the page, so its axes are left-handed. */
    return (ws_metres){a.z * b.y - a.y * b.z, a.x * b.z - a.z * b.x, a.y * b.x - a.x * b.y};
}

static bool to_grains(double units, int32_t *grains)
{
    if (!(fabs(units) <= WS_MESH_REACH))
        return false;
    *grains = (int32_t)(units * WS_GRAINS + copysign(0.5, units));
    return true;
}

bool ws__triangle_place(const ws_mesh_grid *grid, const ws_metres corners[3], ws_metres normal,
                        ws_triangle *triangle)
{
    double tiles = 1 / grid->tile_size, units = 1 / grid->height_unit;
    for (int i = 0; i < 3; i++)
        if (!to_grains(corners[i].x * tiles, &triangle->x[i]) ||
            !to_grains(corners[i].y * tiles, &triangle->y[i]) ||
            !to_grains(corners[i].z * units, &triangle->z[i]))
            return false;
    double length = sqrt(normal.x * normal.x + normal.y * normal.y + normal.z * normal.z);
    triangle->flags = (uint16_t)((normal.z > grid->least_upness * length ? WS_TRIANGLE_WALKABLE : 0) |
                                 (normal.x > 0 ? WS_TRIANGLE_FACES_EAST : 0) |
                                 (normal.y > 0 ? WS_TRIANGLE_FACES_SOUTH : 0));
    return true;
}

/* Whether the line of an edge has the triangle on one side and the box, by over a grain, on the other. */
static bool edge_parts(const ws_triangle *triangle, int edge, ws_box box)
{
    double x = triangle->x[edge], y = triangle->y[edge];
    double across_x = y - triangle->y[(edge + 1) % 3], across_y = triangle->x[(edge + 1) % 3] - x;
    double tip = across_x * (triangle->x[(edge + 2) % 3] - x) + across_y * (triangle->y[(edge + 2) % 3] - y);
    double half_x = (box.x1 - box.x0 + 1) * (WS_GRAINS / 2.0),
           half_y = (box.y1 - box.y0 + 1) * (WS_GRAINS / 2.0);
    double middle = across_x * (box.x0 * (double)WS_GRAINS + half_x - x) +
                    across_y * (box.y0 * (double)WS_GRAINS + half_y - y);
    double spread = fabs(across_x) * (half_x + 1) + fabs(across_y) * (half_y + 1);
    return middle - spread > WS_MAX(tip, 0) || middle + spread < WS_MIN(tip, 0);
}

bool ws__triangle_meets(const ws_triangle *triangle, ws_box box)
{
    ws_box own = ws__triangle_tiles(triangle);
    if (!ws__boxes_meet(own, box))
        return false;
    return (own.x1 - own.x0 < SMALL_TILES && own.y1 - own.y0 < SMALL_TILES) ||
           !(edge_parts(triangle, 0, box) || edge_parts(triangle, 1, box) || edge_parts(triangle, 2, box));
}
