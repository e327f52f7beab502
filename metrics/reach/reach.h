/* Reachability on the way up the tree: a cell's regions, and the merging of children across their seams. */
#ifndef WS_REACH_H
#define WS_REACH_H

#include "metrics/summary.h"

/* Which region each walkable surface of a cell belongs to. The highest ones are labelled as patches, and any
   under them are joined to those afterwards. */
typedef struct ws_cell_regions {
    ws_labels labels;
    const uint32_t *joined; /* the region of each patch, then of each span under; NULL if there are none */
    const uint32_t *component_of; /* by region */
} ws_cell_regions;

static inline uint32_t ws__region_of_patch(const ws_cell_regions *regions, uint32_t patch)
{
    return regions->joined ? regions->joined[patch] : patch;
}

/* The region of a walkable surface of tile (x, y). */
static inline uint32_t ws__region_at(const ws_cell_regions *regions, uint32_t x, uint32_t y,
                                     const ws_storey *storey)
{
    return ws__region_of_patch(regions, storey->on_top ? ws__patch_at(&regions->labels, x, y)
                                                       : regions->labels.patch_count + storey->under);
}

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

/* Fills `labels`, and gives the graph a vertex for each patch, with its lock and its edges. */
bool ws__label_cell(const ws_ground *ground, ws_arena *arena, ws_cell_regions *regions, ws_graph *graph);

/* From a draft of the patches to one of all the cell's surfaces. Fills `joined`. */
bool ws__join_storeys(const ws_ground *ground, ws_arena *arena, ws_cell_regions *regions, ws_draft *draft);

/* Lists the hits of the map's probes, and marks the draft's regions that hold one. */
bool ws__probe_cell(const ws_ground *ground, const ws_surroundings *surroundings,
                    const ws_cell_regions *regions, ws_arena *arena, ws_draft *draft, ws_hits *hits);

/* Sorts each probe's hits and drops repeats. The list is in the order of probes already. */
void ws__thin_hits(ws_hits *hits);

/* Whether `a` is the better start: larger, or as large and with the first anchor. */
bool ws__region_beats(const ws_region *a, const ws_region *b);

static inline ws_footing ws__footing_of(const ws_ground *ground, const ws_storey *storey)
{
    return ws__footing(&ground->traits[storey->piece], storey->floor, storey->headroom);
}

/* Adds the edges for what ws__moves_between has found. The tiles along one cliff give the same again and
 * again. */
static inline bool ws__add_moves(ws_arena *arena, ws_edges *edges, uint32_t here, uint32_t there,
                                 uint32_t moves)
{
    for (; moves && here != there; moves &= moves - 1) {
        ws_edge edge = moves & WS_MOVES_FORTH ? (ws_edge){here, there} : (ws_edge){there, here};
        size_t count = edges->count;
        bool repeats =
            count && edges->items[count - 1].from == edge.from && edges->items[count - 1].to == edge.to;
        if (!repeats && !WS_PUSH(arena, edges, edge))
            return false;
    }
    return true;
}

#endif
