/* Everything but tiles that a map's figures depend on, in the form that the metrics read. */
#ifndef WS_MODEL_H
#define WS_MODEL_H

#include "metrics/kernels.h"
#include "metrics/reach/probes.h"
#include "partition/columns.h"
#include "partition/rules/rules.h"

/* The parts of a cell's summary that can be redone one without the other. */
enum ws_facet {
    WS_FACET_REACH = 1,
    WS_FACET_SIGHT = 2,
    WS_FACET_REUSE = 4,
    WS_FACET_VIEW = 8,
    WS_FACET_STREAMING = 16,
    WS_ALL_FACETS = 31,
    WS_SOME_VIEWS = 32, /* of WS_FACET_VIEW, only the samples within range of what has changed */
    WS_BUDGET_FACETS = WS_FACET_VIEW | WS_SOME_VIEWS | WS_FACET_STREAMING
};

enum {
    WS_FACET_COUNT = 5,
    WS_OCCLUSION_SQUARE = 256 /* tiles: one occlusion finding covers an aligned square of this side */
};

typedef struct ws_kit_entry {
    ws_name module;
    ws_traits traits;
    uint64_t cost, memory;
    const char *id; /* breaks ties, since names are numbered as they came */
} ws_kit_entry;

typedef WS_LIST(ws_kit_entry) ws_kit; /* by module */

typedef struct ws_model {
    const ws_kernels *kernels;
    uint32_t side;
    ws_rules rules;
    ws_kit kit;                      /* the modules that the map's cells name */
    bool has_floors;                 /* some span of the map is other than a flat tile */
    int32_t tallest;                 /* the greatest blockHeight that a span of the map can have */
    bool partly_known;               /* the tree holds only the cells that a stream has come by */
    const ws_floor_plan *floor_plan; /* NULL unless the rules count visplanes */
    ws_probes probes;
    uint64_t facet_hashes[WS_FACET_COUNT]; /* of the settings that facet 1 << i depends on */
} ws_model;

/* Gives the metrics the cells of the map. */
typedef struct ws_surroundings {
    void *context;
    /* NULL if there is no such cell. It stays valid until the next call. */
    const ws_cell *(*cell)(void *context, int64_t x, int64_t y);
    uint8_t neighbours; /* a bit for each ws_direction in which the cell at hand has a neighbour */
} ws_surroundings;

/* NULL if the kit lacks the module. */
const ws_kit_entry *ws__kit_entry(const ws_kit *kit, ws_name module);

/* The traits of a piece: its module's, but for its overrides. Nothing walks on or hides behind no span. */
ws_traits ws__piece_traits(const ws_model *model, const ws_piece *piece);

/* Whether occlusion counts every blocker to the end of the map, which takes a second pass. */
static inline bool ws__sees_to_the_end(const ws_model *model)
{
    return model->rules.camera.rule == WS_CAMERA_COLUMN && model->rules.camera.range == 0;
}

/* How many tiles behind it a span of this blockHeight hides, on level ground. */
uint32_t ws__shadow_length(const ws_camera *camera, int32_t block_height);

/* How many tiles past its border a cell's occlusion reads. */
uint32_t ws__halo_tiles(const ws_model *model);

/* Those of WS_FACET_VIEW and WS_FACET_STREAMING that have a budget. The others hold nothing. */
static inline uint32_t ws__budget_facets(const ws_model *model)
{
    return (ws__has_view_budget(&model->rules.view) ? WS_FACET_VIEW : 0U) |
           (model->rules.streaming.max_memory ? WS_FACET_STREAMING : 0U);
}

/* Fills `facet_hashes`. */
void ws__hash_facets(ws_model *model);

/* A cell under a model's rules: what each metric starts from. */
typedef struct ws_ground {
    const ws_model *model;
    const ws_cell *cell;
    const ws_traits *traits; /* by palette index */
    const ws_row *walkable;  /* the tiles whose highest span is */
    int32_t left, top;       /* the cell's corner, in tiles */
} ws_ground;

bool ws__ground(const ws_model *model, const ws_cell *cell, ws_arena *arena, ws_ground *ground);

static inline bool ws__fits(const ws_agent *agent, uint32_t headroom)
{
    return headroom >= (uint32_t)agent->height;
}

static inline bool ws__is_walkable(const ws_ground *ground, const ws_storey *storey)
{
    return ground->traits[storey->piece].walkable && ws__fits(&ground->model->rules.agent, storey->headroom);
}

/* Where a surface of the cell's tile (x, y) lies on the map. */
static inline ws_point ws__point_of(const ws_ground *ground, uint32_t x, uint32_t y, const ws_storey *storey)
{
    return (ws_point){ground->left + (int32_t)x, ground->top + (int32_t)y, storey->floor};
}

/* Rows first_row..end_row - 1 of `rows` get the tiles that have a surface of a chosen piece, on any storey.
 */
void ws__select_surfaces(const ws_model *model, const ws_cell *cell, const bool *chosen, uint32_t first_row,
                         uint32_t end_row, ws_row *rows);

#endif
