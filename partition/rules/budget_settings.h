/* The "view" and "streaming" sections of the rules. A budget of 0 is none. */
#ifndef WS_BUDGET_SETTINGS_H
#define WS_BUDGET_SETTINGS_H

#include "worldscan.h"

enum {
    WS_MAX_VIEW_BANDS = 8,
    WS_MAX_VIEW_FOV = 170,
    WS_MAX_VIEW_RANGE = 1024,
    WS_MAX_VIEW_RAYS = 8 * WS_MAX_VIEW_RANGE,
    WS_TILE_WIDTH_ONE = 256,
    WS_MAX_VIEW_STRIDE = 65536,
    WS_MAX_STREAMING_RANGE = 65536
};

/* A level of detail. */
typedef struct ws_view_band {
    uint32_t from;    /* tiles from the eye */
    uint32_t percent; /* of its cost that a module has from there on */
} ws_view_band;

typedef struct ws_view_settings {
    uint64_t max_planes, max_cost;
    uint32_t stride;       /* tiles between samples */
    uint32_t range;        /* tiles: the draw distance */
    uint32_t fov;          /* degrees from left to right */
    uint32_t vertical_fov; /* degrees from bottom to top */
    uint32_t rays;         /* all round, a multiple of 8; 0 is 8 for each tile of range */
    uint32_t
        tile_width; /* in 256ths of a height unit, up to 2^28; 0 until ws__scale_view, unless the rules say */
    int32_t eye_height; /* height units over the floor, 1 or more */
    bool closes_doors;
    bool counts_visplanes; /* as `planes` */
    uint32_t band_count;
    ws_view_band bands[WS_MAX_VIEW_BANDS]; /* nearest first */
} ws_view_settings;

#define WS_VIEW_DEFAULTS                                          \
    {                                                             \
        .stride = 16, .range = 128, .fov = 90, .vertical_fov = 64 \
    }

/* Takes the width of a tile from a map's transform, unless the rules gave one. */
void ws__scale_view(ws_view_settings *view, const ws_transform *transform);

typedef struct ws_streaming_settings {
    uint64_t max_memory; /* bytes */
    uint32_t range;      /* tiles: a source wants the cells that have a tile this near */
    uint32_t few_tiles;  /* a module with no more placements than this in those cells is pointed out */
} ws_streaming_settings;

#define WS_STREAMING_DEFAULTS         \
    {                                 \
        .range = 256, .few_tiles = 16 \
    }

static inline bool ws__has_view_budget(const ws_view_settings *view)
{
    return view->max_planes || view->max_cost;
}

#endif
