/* A key by a wall or on a table lies on no ground that an agent can stand on. Its marker goes to the nearest
   that is. A `reach` would not do, since that takes in every storey. */
#ifndef WS_MESH_STANDING_H
#define WS_MESH_STANDING_H

#include "partition/import/mesh/triangle.h"
#include "partition/places.h"

/* The most tiles that a marker moves. */
int32_t ws__standing_reach(const ws_mesh_grid *grid);

ws_box ws__standing_square(const ws_mesh_grid *grid, const ws_marker *marker);

/* Given the triangles for that square. A marker with a reach, a keepOut, and one with no such ground, stay.
 */
ws_status ws__stand_marker(const ws_mesh_grid *grid, const ws_triangle *triangles, size_t count,
                           ws_arena *arena, ws_marker *marker, ws_error *error);

#endif
