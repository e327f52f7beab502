/* Reachability on the way up the tree: a cell's regions, and the merging of children across their seams. */
#ifndef WS_REACH_H
#define WS_REACH_H

#include "metrics/summary.h"

/* Which region each walkable tile of a cell belongs to. */
typedef struct ws_cell_regions {
    ws_labels labels;
    const uint16_t *indices;      /* each tile's piece; NULL if all walkable tiles are alike to a move */
    const uint32_t *component_of; /* by patch */
} ws_cell_regions;

/* Both fill the summary's `border`, `plan` and `listed`. */
bool ws__reach_of_cell(const ws_ground *ground, const ws_surroundings *surroundings, ws_arena *arena,
                       ws_summary *summary, ws_cell_regions *regions);
bool ws__reach_of_children(const ws_model *model, const ws_summary *children, uint32_t count, ws_arena *arena,
                           ws_summary *summary);

/* ---- Shared by the files of this folder ---- */

/* A node's regions and graph before it has chosen what to pass up. The summary's faces, ports and hits are
   filled already, and number regions and vertices as the draft does. */
typedef struct ws_draft {
    ws_graph graph;
    ws_regions regions; /* those of 0 tiles have been merged into others */
    ws_region largest;  /* of those settled below */
    bool is_leaf;
} ws_draft;

/* Settles the regions that have no port, and contracts the graph. Returns each vertex's component, or NULL.
 */
const uint32_t *ws__settle(const ws_model *model, const ws_draft *draft, ws_arena *arena,
                           ws_summary *summary);

/* Fills `labels` and `indices`, and gives the graph a vertex for each patch, with its lock and its edges. */
bool ws__label_cell(const ws_ground *ground, ws_arena *arena, ws_cell_regions *regions, ws_graph *graph);

/* Lists the hits of the map's probes, and marks the draft's regions that hold one. */
bool ws__probe_cell(const ws_ground *ground, const ws_surroundings *surroundings,
                    const ws_cell_regions *regions, ws_arena *arena, ws_draft *draft, ws_hits *hits);

/* Sorts each probe's hits and drops repeats. The list is in the order of probes already. */
void ws__thin_hits(ws_hits *hits);

void ws__region_add(ws_region *total, const ws_region *part);

/* Whether `a` is the better start: larger, or as large and with the first anchor. */
bool ws__region_beats(const ws_region *a, const ws_region *b);

/* The footing of a walkable tile. */
static inline ws_footing ws__footing_at(const ws_ground *ground, const ws_cell_regions *regions, uint32_t x,
                                        uint32_t y)
{
    if (!regions->indices)
        return (ws_footing){0, WS_OPEN_SKY, false, WS_ALL_SIDES, WS_ALL_SIDES};
    const ws_cell *cell = ground->cell;
    return ws__footing(&ground->traits[regions->indices[y * cell->side + x]], ws__cell_floor(cell, x, y));
}

#endif
