#include "partition/import/mesh/standing.h"

#include "partition/import/mesh/footing.h"

#include <string.h>

/* The band that is too near an obstacle, and as much again into the obstacle. */
int32_t ws__standing_reach(const ws_mesh_grid *grid)
{
    return 2 * (grid->radius + 1);
}

ws_box ws__standing_square(const ws_mesh_grid *grid, const ws_marker *marker)
{
    ws_point at = marker->spot.at;
    return ws__box_widened((ws_box){at.x, at.y, at.x, at.y}, ws__standing_reach(grid));
}

/* The highest with footing from which the agent's body would be level with `z`, or a step under it. */
static const ws_span *floor_near(const ws_mesh_grid *grid, const ws_columns *columns, uint32_t tile,
                                 int32_t z)
{
    for (uint32_t i = columns->firsts[tile + 1]; i-- > columns->firsts[tile];) {
        const ws_span *span = &columns->spans[i];
        if (ws__has_footing(span) && span->top <= z && span->top >= z - grid->step_up - grid->height)
            return span;
    }
    return NULL;
}

ws_status ws__stand_marker(const ws_mesh_grid *grid, const ws_triangle *triangles, size_t count,
                           ws_arena *arena, ws_marker *marker, ws_error *error)
{
    if (marker->reach || !strcmp(marker->kind, "keepOut"))
        return WS_OK;
    ws_columns columns = {0};
    WS_TRY(
        ws__mesh_columns(grid, triangles, count, ws__standing_square(grid, marker), arena, &columns, error));
    ws_point at = marker->spot.at;
    int32_t reach = ws__standing_reach(grid), nearest = reach * reach + 1;
    uint32_t tile = 0;
    for (int32_t dy = -reach; dy <= reach; dy++) {
        for (int32_t dx = -reach; dx <= reach; dx++, tile++) {
            const ws_span *floor =
                dx * dx + dy * dy < nearest ? floor_near(grid, &columns, tile, at.z) : NULL;
            if (floor) {
                nearest = dx * dx + dy * dy;
                marker->spot.at = (ws_point){at.x + dx, at.y + dy, floor->top};
            }
        }
    }
    return WS_OK;
}
