/* Occlusion: how many columns hide each walkable surface from the camera. */
#ifndef WS_SIGHT_H
#define WS_SIGHT_H

#include "metrics/summary.h"

/* Fills the summary's `sight` or, if the camera sees to the end of the map, its `blockers`. */
bool ws__sight_of_cell(const ws_ground *ground, const ws_surroundings *surroundings, ws_arena *arena,
                       ws_summary *summary);

/* The depth of every tile. `beyond` matters only if the camera sees to the end of the map: the blockers
   on the cell's lines that lie nearer the camera than the cell. */
bool ws__depths_of_cell(const ws_ground *ground, const ws_surroundings *surroundings, const ws_lines *beyond,
                        ws_arena *arena, ws_depths *depths);

/* The rule for one span of the column k tiles toward the camera from a surface at height `floor`. The kernels
   do the same for many at once. */
static inline bool ws__span_blocks(const ws_camera *camera, int32_t floor, uint32_t k, const ws_span *span,
                                   int32_t block_height, bool is_surface)
{
    if (camera->rule == WS_CAMERA_COLUMN)
        return is_surface && block_height >= 1;
    int64_t line = floor + (int64_t)(k - 1) * camera->rise;
    return span->bottom <= line && line < (int64_t)span->top + block_height;
}

uint64_t ws__depth_at(const ws_depths *depths, uint32_t x, uint32_t y, const ws_storey *storey);
ws_sight ws__sight_of_depths(const ws_ground *ground, const ws_depths *depths);
void ws__sight_add(ws_sight *total, const ws_sight *part);

/* Calls `visit` with the offset, in cells, of each cell whose tiles lie within `halo` tiles of a cell in the
   camera's direction, the cell itself first. Stops at the first false. */
bool ws__visit_halo(const ws_camera *camera, uint32_t halo, uint32_t cell_side,
                    bool (*visit)(void *context, int32_t dx, int32_t dy), void *context);

/* The two ways to depths within a finite range. */
bool ws__level_depths(const ws_ground *ground, const ws_surroundings *surroundings, ws_arena *arena,
                      ws_depths *depths);
bool ws__hilly_depths(const ws_ground *ground, const ws_surroundings *surroundings, ws_arena *arena,
                      ws_depths *depths);

/* ---- Counts by line, for a camera that sees to the end of the map ---- */

/* Groups of zeros for the lines that cross a cell. Their counts lie end to end, 2 * side in all. */
bool ws__lines_of_cell(const ws_ground *ground, ws_arena *arena, ws_lines *lines);

/* `total` gains the groups that it lacks. */
bool ws__lines_add(ws_lines *total, const ws_lines *part, uint32_t cell_side, ws_arena *arena);

/* Adds only to the groups that `total` has. */
void ws__lines_add_shared(const ws_lines *total, const ws_lines *part, uint32_t cell_side);

/* What lies beyond one child of a node: what lies beyond the node, and the children nearer the camera. */
bool ws__lines_beyond_child(const ws_model *model, ws_key node, const ws_lines *beyond_node,
                            const ws_summary *children, uint32_t count, uint32_t child, ws_arena *arena,
                            ws_lines *beyond);

uint64_t ws__lines_hash(const ws_lines *lines, uint32_t cell_side);

#endif
