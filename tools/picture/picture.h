/*
 * Pictures of a world, as PNG. Nothing here has state of its own, so threads that each have their own world
 * may draw at once. Drawing lists things, so it cannot be done from inside a visitor of the same snapshot.
 */
#ifndef PICTURE_PICTURE_H
#define PICTURE_PICTURE_H

#include "worldscan.h"

typedef enum picture_overlay {
    OVERLAY_UNREACHABLE = 1,
    OVERLAY_TRAPPED = 2,
    OVERLAY_OCCLUSION = 4,
    OVERLAY_REUSE = 8,
    OVERLAY_VIEW = 16, /* these two show nothing on a map without their budget */
    OVERLAY_STREAMING = 32,
    OVERLAY_GRID = 64,
    OVERLAY_MARKERS = 128, /* these two are not drawn on map tiles */
    OVERLAY_LINKS = 256,
    OVERLAY_ALL = 2 * OVERLAY_LINKS - 1
} picture_overlay;

enum {
    PICTURE_TILE_SIDE = 256,
    PICTURE_MIN_ZOOM = -24,
    PICTURE_MAX_ZOOM = 6,
    PICTURE_MIN_SIDE = 64,
    PICTURE_USUAL_SIDE = 1600,
    PICTURE_MAX_SIDE = 16384
};

/* As a height to look down from: over everything. */
#define PICTURE_TOP INT32_MAX

typedef struct picture_swatch {
    const char *label; /* NULL ends a list */
    uint32_t colour;   /* 0xRRGGBB */
} picture_swatch;

typedef struct picture_legend {
    picture_overlay overlay;
    const char *id; /* as --overlays takes it */
    const char *label;
    picture_swatch swatches[4]; /* none for a budget, which has scales */
} picture_legend;

/* That of overlay 1 << index; NULL past the last. */
const picture_legend *picture_legend_at(size_t index);

/* Of what a storey's height cuts through. */
picture_swatch picture_cut_swatch(void);

enum {
    PICTURE_HEAT_STEPS = 4
};

/* What the steps mean, to follow the names of the problems. */
#define PICTURE_HEAT_LABEL "on under 1%, 5% and 20% of the walkable tiles, or on more"

typedef struct picture_ramp {
    const char *label; /* NULL if a heat map has no shades of the overlay */
    uint32_t colours[PICTURE_HEAT_STEPS];
} picture_ramp;

picture_ramp picture_heat_ramp(const picture_legend *entry);

/* As 0xRRGGBB: that of the kind's overlay, or else of its badge on the web map. */
uint32_t picture_colour_of_kind(ws_kind kind);

/* ---- Budgets ---- */

enum {
    PICTURE_SCALE_STEPS = 6
};

/* What the colours of a budget's overlay stand for. */
typedef struct picture_scale {
    const char *label;
    size_t count;
    struct {
        char label[40];
        uint32_t colour;
        uint32_t stripe; /* or 0 */
    } steps[PICTURE_SCALE_STEPS];
} picture_scale;

/* The budgets of the maps that one legend is for. */
typedef struct picture_budgets {
    uint64_t amounts[WS_MEASURE_LIMIT]; /* 0 if none of them has one */
    bool differ[WS_MEASURE_LIMIT];      /* the scale is then in percent */
} picture_budgets;

/* Adds those of a map that `overlays` show. False if there are none. */
bool picture_add_budgets(picture_budgets *budgets, const ws_map_rules *rules, uint32_t overlays);

/* Without such a budget it has no steps. */
picture_scale picture_scale_of(const picture_budgets *budgets, ws_measure measure);

/* Refuses the overlay of a budget that the map lacks or, if that is NULL, that every map lacks. */
ws_status picture_require_budgets(ws_snapshot *snapshot, const ws_map *map, uint32_t overlays,
                                  ws_error *error);

/* ---- Tiles of the web map ---- */

typedef struct picture_tile {
    const ws_map *map;
    int32_t zoom;        /* a tile of the world is 2^zoom pixels wide */
    int64_t column, row; /* of the picture; (0, 0) starts at the corner of tile (0, 0) */
    int32_t z;           /* shows the highest surface at or below it; or PICTURE_TOP */
    uint32_t overlays;
} picture_tile;

/* Top-down, and transparent where there is no ground. Only far zooms of large maps need a scan. */
ws_status picture_draw_tile(ws_snapshot *snapshot, const picture_tile *tile, ws_output output, void *context,
                            ws_error *error);

/* The nearest zoom at which the map's tiles are a heat map. */
ws_status picture_heat_zoom(ws_snapshot *snapshot, const ws_map *map, int32_t *zoom, ws_error *error);

/* The lowest and highest floor; of a large map, those in a sample of its cells. */
ws_status picture_heights(ws_snapshot *snapshot, const ws_map *map, int32_t heights[2], ws_error *error);

/* ---- Whole pictures ---- */

typedef struct picture_request {
    const ws_map *map; /* NULL: all the world's maps, side by side */
    bool has_box;
    ws_box box;
    int32_t z; /* as for a tile */
    bool isometric;
    uint32_t overlays;
    uint32_t size;  /* the most pixels that the ground takes across or down */
    uint32_t scale; /* pixels across a tile; 0 is as many as fit `size` */
    bool has_focus; /* outlines `focus`, and rings `focus_at` */
    ws_box focus;
    ws_point focus_at;
    bool has_heading;            /* an arrow leaves that ring */
    uint32_t heading;            /* degrees clockwise from north */
    bool bare;                   /* no title and no legend */
    const char *title, *caption; /* NULL: the map's name and figures */
} picture_request;

typedef struct picture_outcome {
    uint32_t width, height;
    bool is_heat_map; /* it, or a part of it, was drawn from the summary tree */
    bool has_cut;     /* it shows a storey, and so may cut through walls */
} picture_outcome;

/* The overlays that show what is wrong on the map or, if that is NULL, in the world. */
uint32_t picture_usual_overlays(const ws_snapshot *snapshot, const ws_map *map);

/* A request for the surroundings of a finding, with the roof over it cut away. It needs the finding's kind,
   map, at, bounds and overrun, and points at its id and message. */
ws_status picture_frame_finding(ws_snapshot *snapshot, const ws_finding *finding, picture_request *request,
                                ws_error *error);

/* Rows go to `output` as they are made. Nothing is written if the picture would be too large. `outcome` may
   be NULL. A NULL `output` only gives the outcome. */
ws_status picture_draw(ws_snapshot *snapshot, const picture_request *request, ws_output output, void *context,
                       picture_outcome *outcome, ws_error *error);

#endif
