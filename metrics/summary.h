/*
 * What a node of the tree knows of its square. A leaf's summary comes from its cell, any other's from its
 * children's. It holds no verdict, so nothing that happens outside the square and its halo changes it.
 */
#ifndef WS_SUMMARY_H
#define WS_SUMMARY_H

#include "metrics/budget/leaf.h"
#include "metrics/model.h"
#include "metrics/reach/graph.h"
#include "metrics/rim.h"

/* ---- Reachability ---- */

typedef struct ws_region {
    uint64_t tiles;
    ws_point anchor;
    ws_box bounds;
    uint32_t vertex; /* an open region's vertex in the border's graph; a settled one's component */
    bool holds;      /* a marker or an end of a link lies in it */
    bool unfinished; /* it meets ground that is not known yet, so it is no finding */
} ws_region;

typedef WS_LIST(ws_region) ws_regions;

/* A region of one surface. */
static inline ws_region ws__region_of_surface(ws_point at)
{
    return (ws_region){.tiles = 1, .anchor = at, .bounds = {at.x, at.y, at.x, at.y}};
}

void ws__region_add(ws_region *total, const ws_region *part);

/* A probe has found a vertex, or (with WS_NO_VERTEX) that its own surface is not walkable. */
typedef struct ws_hit {
    uint32_t probe;
    uint32_t vertex;
    int32_t floor; /* of its own surface */
    bool own;      /* this is the surface at the probe's `at` */
} ws_hit;

typedef WS_LIST(ws_hit) ws_hits;

/* Unknown ground is two vertices, found by these made-up probes: one leads to all that meets unknown ground,
   and all of that leads to the other. One vertex for both would join regions that may prove to be apart. */
#define WS_FROM_UNKNOWN (UINT32_MAX - 1)
#define WS_TO_UNKNOWN UINT32_MAX

/* What the parent needs. */
typedef struct ws_border {
    ws_graph graph;
    ws_regions open; /* the regions that have ports */
    ws_rim rim;
    ws_hits hits; /* by probe */
    ws_region
        largest;   /* of those settled here or below: the start if there is no entrance. 0 tiles if none. */
    ws_region all; /* all walkable surfaces, as if they were one region */
} ws_border;

/* The regions of one component. */
typedef struct ws_tally {
    uint64_t tiles;      /* in a leaf, of all of them; elsewhere 0 */
    uint64_t settled;    /* how many are settled here */
    uint64_t listed;     /* how many of those have minPocketTiles or more */
    uint64_t largest[2]; /* the most tiles in a listed one that holds nothing, and that holds something */
} ws_tally;

typedef struct ws_child {
    ws_key key;
    uint64_t checksum; /* of its summary, so that equal summaries mean equal subtrees */
    uint32_t vertex_count;
    uint32_t *components; /* for each vertex that it passed up */
} ws_child;

/* What the way down needs. */
typedef struct ws_plan {
    ws_flow flow;
    ws_tally *tallies; /* by component */
    uint32_t child_count;
    ws_child children[4];
} ws_plan;

/* ---- Cavities ---- */

/* A connected body of air. */
typedef struct ws_hollow {
    ws_region floor; /* the surfaces under it */
    uint64_t volume;
} ws_hollow;

typedef WS_LIST(ws_hollow) ws_hollows;

/* A port's footing is a stretch of air. Its region is 0 for all that is known to be in no cavity, or else
   a place in `open` + 1. */
typedef struct ws_air {
    ws_hollows open;
    ws_rim rim;
} ws_air;

/* ---- Occlusion ---- */

typedef struct ws_sight {
    uint64_t occluded;
    ws_box bounds; /* of the occluded surfaces, if there are any */
    uint64_t deepest;
    ws_point deepest_at; /* if `deepest` is not 0 */
} ws_sight;

/* A count for each of a cell side's worth of neighbouring lines toward the camera. */
typedef struct ws_line_group {
    int64_t number;
    uint32_t *counts;
} ws_line_group;

typedef WS_LIST(ws_line_group) ws_lines; /* by number */

/* ---- Reuse ---- */

typedef struct ws_use {
    ws_name module;
    uint64_t placements;
} ws_use;

typedef struct ws_window {
    int32_t x, y;
    uint32_t permille;
    uint64_t placements;
} ws_window;

typedef struct ws_summary {
    ws_key key;
    uint64_t checksum; /* set by encoding and decoding */
    uint64_t content;  /* a leaf's: the hash of its cell */

    uint64_t tiles;             /* that are not absent */
    WS_LIST(ws_use) uses;       /* by module */
    WS_LIST(ws_window) windows; /* those below the minimum that this node is the first to cover */

    ws_sight sight;        /* a leaf's, unless the camera sees to the end of the map */
    ws_lines blockers;     /* if it does */
    uint64_t sight_inputs; /* and then, in a leaf, a hash of the rules and masks that the second pass reads */

    ws_air air;          /* if the rules look for cavities */
    ws_hollows cavities; /* those of minCavityVolume or more that close here */

    ws_border border;
    ws_plan plan;
    ws_regions listed; /* the regions of minPocketTiles or more that settle here */

    ws_leaf_budgets budgets;
} ws_summary;

/* Each returns false if memory runs out. The summary lives in `arena`. */

/* Works out the `facets` of a leaf's summary, and leaves the others as they are. Of the budgets it only
   lists the places, as a part of WS_FACET_REACH. */
bool ws__summarize_cell(const ws_model *model, const ws_cell *cell, const ws_surroundings *surroundings,
                        uint32_t facets, ws_arena *arena, ws_summary *summary);

/* `children`, in the order of their keys, need only their WS_SECTIONS_UP. If the model is `partly_known`,
   they may leave out cells that exist. */
bool ws__summarize_children(const ws_model *model, ws_key key, const ws_summary *children, uint32_t count,
                            ws_arena *arena, ws_summary *summary);

/* ---- Stored form ---- */

enum ws_summary_section {
    WS_SECTION_FIGURES = 1, /* tiles, uses, windows, sight, blockers, cavities */
    WS_SECTION_BORDER = 2,  /* and air */
    WS_SECTION_PLAN = 4,
    WS_SECTION_LISTED = 8,   /* needs WS_SECTION_PLAN */
    WS_SECTION_BUDGETS = 16, /* so does this */
    WS_SECTIONS_UP = WS_SECTION_FIGURES | WS_SECTION_BORDER,
    WS_SECTIONS_DOWN = WS_SECTION_FIGURES | WS_SECTION_PLAN,
    WS_ALL_SECTIONS = 31
};

/* Replaces what `writer` holds, and sets the summary's checksum. */
void ws__summary_encode(ws_summary *summary, uint32_t cell_side, ws_writer *writer);

/* False if the blob is damaged or `arena` has failed. What it decodes can be used without further checks. */
bool ws__summary_decode(ws_blob blob, ws_key key, uint32_t cell_side, uint32_t sections, ws_arena *arena,
                        ws_summary *summary);

/* Writers and readers of values that results hold too. Places are relative to the node's corner. */
void ws__put_point(ws_writer *out, ws_point point, ws_point base);
ws_point ws__get_point(ws_reader *in, ws_point base);
void ws__put_box(ws_writer *out, ws_box box, ws_point base);
ws_box ws__get_box(ws_reader *in, ws_point base);
void ws__put_sight(ws_writer *writer, const ws_sight *sight, ws_point corner);
ws_sight ws__get_sight(ws_reader *reader, ws_point corner);

#endif
