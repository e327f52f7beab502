/* Where an agent with a radius can stand: not under a low ceiling, and not near a wall or a ledge. */
#ifndef WS_MESH_FOOTING_H
#define WS_MESH_FOOTING_H

#include "partition/columns.h"
#include "partition/import/mesh/triangle.h"

/* How many tiles away a triangle can change a tile's footing. */
static inline int32_t ws__footing_halo(const ws_mesh_grid *grid)
{
    return grid->radius ? grid->radius + 1 : 0;
}

/* The piece of a span is twice its module, and one more if it cannot be stood on. */
static inline bool ws__has_footing(const ws_span *span)
{
    return span->piece % 2 == 0;
}

/* Fills the side, firsts and spans of `columns` for a square of tiles, from the triangles that meet it or its
   halo. */
ws_status ws__mesh_columns(const ws_mesh_grid *grid, const ws_triangle *triangles, size_t count,
                           ws_box square, ws_arena *arena, ws_columns *columns, ws_error *error);

#endif
