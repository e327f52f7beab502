/*
 * A whole world in plain arrays, for the naive audit that the library is held against.
 *
 * Nothing in this folder uses the library's code, only the structs of its public header. Every field may be
 * changed at any time: audit the model again, or write it out again, to see the effect.
 */
#ifndef REF_MODEL_H
#define REF_MODEL_H

#include "worldscan.h"

enum {
    REF_NAME_SIZE = 32,
    REF_MAX_MODULES = 32,
    REF_MAX_MAPS = 8,
    REF_MAX_PLACES = 32,
    REF_MAX_SPANS = 6, /* over a tile's ground */
    REF_MAX_COLUMN = REF_MAX_SPANS + 1,
    REF_MAX_BANDS = 8,
    REF_ABSENT = -1
};

#define REF_BOTTOMLESS INT32_MIN

typedef char ref_name[REF_NAME_SIZE];

/* Opposite sides are two apart. */
typedef enum ref_side {
    REF_NORTH,
    REF_EAST,
    REF_SOUTH,
    REF_WEST,
    REF_SIDES
} ref_side;

extern const char *const ref_side_names[REF_SIDES];

/* A module's enterFrom or exitTo. */
typedef struct ref_fence {
    bool given;
    bool open[REF_SIDES];
} ref_fence;

typedef struct ref_module {
    ref_name id;
    char symbol;
    bool walkable;
    int32_t block_height;
    ref_name key; /* what it requires, or "" */
    ref_fence enter_from, exit_to;
    uint64_t cost;
    bool door, sky;
    uint64_t memory;
} ref_module;

typedef struct ref_camera {
    ref_name rule;
    int32_t dx, dy, rise, range;
} ref_camera;

typedef struct ref_agent {
    int32_t neighbours, step_up, max_drop, height;
} ref_agent;

typedef struct ref_streaming {
    uint64_t memory; /* 0 is no budget */
    uint32_t range, few_tiles;
} ref_streaming;

typedef struct ref_band {
    int32_t from, percent;
} ref_band;

/* A number that is 0 is left out of the rules, and so has its default. */
typedef struct ref_view {
    uint64_t max_planes, max_cost;
    int32_t stride, range, fov, vertical_fov, rays, units_per_tile, eye_height;
    bool closes_doors;
    int band_count;
    ref_band bands[REF_MAX_BANDS];
} ref_view;

typedef struct ref_rules {
    ref_module modules[REF_MAX_MODULES];
    int module_count;
    int32_t max_occlusion_cap, min_reuse_permille, reuse_window, min_pocket_tiles, min_cavity_volume;
    bool items_are_optional;
    ref_streaming streaming;
    ref_camera camera;
    ref_agent agent;
    ref_view view;
} ref_rules;

/* The solid stretch [bottom, top). */
typedef struct ref_span {
    int32_t bottom, top;
    int module;
    bool endless; /* it fills the sky, and its top is INT32_MAX */
} ref_span;

/* As in a kit file: bottomless ground up to `floor`, and spans over that, lowest first. */
typedef struct ref_tile {
    int module; /* an index into the rules' modules, or REF_ABSENT for no ground */
    int32_t floor;
    int span_count;
    ref_span spans[REF_MAX_SPANS];
} ref_tile;

typedef struct ref_map {
    ref_name id;
    int32_t x0, y0, width, height;
    ref_tile *tiles; /* by rows */
    bool overrides;  /* `rules` holds here instead of the world's; it lists the same modules */
    ref_rules rules;
} ref_map;

typedef struct ref_spot {
    ref_name map;
    ws_point at;
    bool has_z;
} ref_spot;

/* A rectangle whose top left tile is `spot`. */
typedef struct ref_area {
    ref_spot spot;
    int32_t width, height;
} ref_area;

typedef struct ref_marker {
    ref_name id, kind;
    ref_area area;
    int32_t reach;
    ref_name grants; /* or "" */
} ref_marker;

typedef struct ref_link {
    ref_name id;
    ref_area from;
    ref_spot to;
    bool two_way;
    ref_name key; /* or "" */
} ref_link;

typedef struct ref_world {
    ref_rules rules;
    ref_map maps[REF_MAX_MAPS];
    ref_marker markers[REF_MAX_PLACES];
    ref_link links[REF_MAX_PLACES];
    int map_count, marker_count, link_count;
} ref_world;

/* Zeroed memory; the test fails if there is none. */
void *ref_allocate(size_t count, size_t size);

void ref_set_name(ref_name name, const char *text);
bool ref_same(const char *a, const char *b);

/* No modules and no maps, under the default rules of a kit file. */
ref_world *ref_world_new(void);
void ref_world_free(ref_world *world);

/* Returns the module's index. */
int ref_add_module(ref_world *world, const char *id, char symbol, bool walkable, int32_t block_height);

/* A map that covers `box` with one module at floor 0. */
ref_map *ref_add_map(ref_world *world, const char *id, ws_box box, int module);
ref_marker *ref_add_marker(ref_world *world, const char *id, const char *kind, ref_spot spot);
ref_link *ref_add_link(ref_world *world, const char *id, ref_spot from, ref_spot to);
ref_spot ref_spot_at(const char *map, int32_t x, int32_t y);

/* -1 if there is no such map. */
int ref_find_map(const ref_world *world, const char *id);
const ref_rules *ref_map_rules(const ref_world *world, const ref_map *map);

/* NULL outside the map's rectangle. */
ref_tile *ref_tile_at(const ref_map *map, int64_t x, int64_t y);

/* False, with no change, if the span is empty or overlaps something, or the tile has no room for it. */
bool ref_add_span(ref_tile *tile, ref_span span);

/* The tile's ground and spans, lowest first. Returns how many: 0 if it is absent or NULL. */
int ref_column(const ref_tile *tile, ref_span spans[REF_MAX_COLUMN]);

/* Whether span `index` of such a column has air on top of it. */
bool ref_is_surface(const ref_span *spans, int count, int index);

/* The spans of the tile that have. Returns how many. */
int ref_surface_spans(const ref_tile *tile, ref_span surfaces[REF_MAX_COLUMN]);

/* Whether any tile has spans. */
bool ref_has_storeys(const ref_world *world);

/* Sets the part of `box` that lies in the map's rectangle. */
void ref_fill(ref_map *map, ws_box box, ref_tile tile);

#endif
