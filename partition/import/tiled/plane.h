/* One map of the world as it is put together: from one Tiled map, or from all those of a .world file. */
#ifndef WS_TILED_PLANE_H
#define WS_TILED_PLANE_H

#include "partition/import/source.h"
#include "partition/import/tiled/canvas.h"
#include "partition/import/tiled/census.h"
#include "partition/import/tiled/document.h"
#include "partition/import/tiled/gazetteer.h"
#include "partition/rules/rules.h"

enum {
    WS_GID_MEMOS = 1 << 16
};

/* What a gid paints in the layer with that stamp. */
typedef struct ws_gid_memo {
    uint32_t stamp, gid, paint;
} ws_gid_memo;

/* What lasts from one file of an import to the next. */
struct ws_tiled_import {
    ws_tiled_library library;
    ws_census census;
    ws_gazetteer gazetteer;
    ws_table names; /* from the hash of a module to the sink's name for it */
    uint32_t last_stamp;
    ws_gid_memo memos[WS_GID_MEMOS];
};

typedef struct ws_plane_module {
    uint32_t series, tile;
    ws_name name; /* 0 until a cell needs it */
} ws_plane_module;

typedef struct ws_tiled_plane {
    ws_source *source; /* its arena holds the lists below */
    ws_rules rules;    /* with the usual collision if they name none */
    ws_canvas canvas;
    ws_pixel scale; /* the pixels of a tile, in the coordinates of objects */
    WS_LIST(ws_module_series) series;
    WS_LIST(ws_plane_module) modules; /* the first is "empty" */
    ws_table module_numbers;
    ws_places places;
    ws_tiled_paths other_files; /* than the source itself */
} ws_tiled_plane;

/* A Tiled map on its way into a plane. Its own canvas has its own coordinates. */
typedef struct ws_member {
    ws_tiled_plane *plane;
    const ws_tiled_settings *settings;
    const ws_tiled_map *map;
    ws_box bounds;  /* all coordinates, for an infinite map */
    ws_point shift; /* from its tiles to those of the plane */
    ws_canvas canvas;
    bool blocks; /* collision has blocked a tile of it */
} ws_member;

/* The pixels of a tile, in the coordinates of objects. */
ws_pixel ws__tiled_scale_of(const ws_tiled_map *map);

/* Free the plane even if this fails. */
ws_status ws__tiled_plane_open(ws_tiled_plane *plane, ws_source *source);
void ws__tiled_plane_free(ws_tiled_plane *plane);

/* Tilesets of one name are one series. */
ws_status ws__tiled_plane_series(ws_tiled_plane *plane, const ws_tileset *tileset, uint32_t *series);
ws_status ws__tiled_plane_module(ws_tiled_plane *plane, uint32_t series, uint32_t tile, uint32_t *module);

/* Adds a map's tiles, warps and markers. Counts in `*overlaps` the tiles that the plane already had. */
ws_status ws__tiled_plane_add(ws_tiled_plane *plane, const ws_tiled_map *map, ws_point shift,
                              uint64_t *overlaps);

/* Makes all the calls to the sink, from begin_source on. */
ws_status ws__tiled_plane_deliver(ws_tiled_plane *plane);

/* The steps of ws__tiled_plane_add, in their order. */
ws_status ws__paint_layers(ws_member *member);
void ws__paint_objects(ws_member *member);
ws_status ws__collect_places(const ws_member *member);

#endif
