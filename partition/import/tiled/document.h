/*
 * What a Tiled file says, whether it is XML or JSON: layers, tilesets, objects and properties. Loading a map
 * leaves its tile data in the file; data.h reads that in a second pass.
 */
#ifndef WS_TILED_DOCUMENT_H
#define WS_TILED_DOCUMENT_H

#include "partition/base/list.h"
#include "partition/base/table.h"
#include "partition/text/json_bulk.h"

/* The top four bits of a gid are flags. */
#define WS_GID_MASK UINT32_C(0x0FFFFFFF)
#define WS_GID_FLIPPED_X UINT32_C(0x80000000)
#define WS_GID_FLIPPED_Y UINT32_C(0x40000000)

/* Every value is text. A member of a class value is named PROPERTY.MEMBER. */
typedef struct ws_tiled_property {
    const char *name, *value;
} ws_tiled_property;

typedef WS_LIST(ws_tiled_property) ws_tiled_properties;

typedef struct ws_pixel {
    double x, y;
} ws_pixel;

typedef enum ws_tiled_shape {
    WS_TILED_RECTANGLE,
    WS_TILED_ELLIPSE,
    WS_TILED_CAPSULE,
    WS_TILED_POINT,
    WS_TILED_POLYGON,
    WS_TILED_POLYLINE
} ws_tiled_shape;

typedef struct ws_tileset ws_tileset;

/* With what it inherits from its template and its tile filled in. */
typedef struct ws_tiled_object {
    uint32_t id;
    uint64_t line;
    const char *name, *type; /* "" if it has none */
    ws_pixel at, size;       /* within its layer */
    double rotation;         /* degrees, clockwise about `at` */
    ws_tiled_shape shape;
    WS_LIST(ws_pixel) points;  /* from `at` */
    const ws_tileset *tileset; /* NULL unless it shows a tile */
    uint32_t tile, flips;
    ws_tiled_properties properties;
} ws_tiled_object;

typedef WS_LIST(ws_tiled_object) ws_tiled_objects;

typedef struct ws_tileset_tile {
    uint32_t id;
    const char *type;
    ws_pixel size; /* of its image */
    ws_tiled_properties properties;
    ws_tiled_objects shapes;
} ws_tileset_tile;

struct ws_tileset {
    const char *name;
    uint32_t count; /* the ids below it exist; 0 if the file does not say */
    ws_pixel tile_size;
    ws_pixel anchor;                /* of its tile objects, as a share of their size from the top left */
    WS_LIST(ws_tileset_tile) tiles; /* those that the file describes, by id */
};

typedef struct ws_tileset_use {
    uint32_t first_gid;
    const ws_tileset *tileset;
} ws_tileset_use;

typedef WS_LIST(ws_tileset_use) ws_tileset_uses; /* by first gid */

/* A rectangle of tile data. A layer of a finite map has one. */
typedef struct ws_tiled_chunk {
    int32_t x, y;
    uint32_t width, height;
    uint64_t line;
    const cJSON *data; /* in a JSON file */
} ws_tiled_chunk;

typedef enum ws_layer_kind {
    WS_TILE_LAYER,
    WS_OBJECT_LAYER,
    WS_GROUP_LAYER
} ws_layer_kind;

typedef enum ws_tile_encoding {
    WS_TILES_LISTED, /* <tile> elements, or a JSON array */
    WS_TILES_CSV,
    WS_TILES_BASE64,
    WS_TILES_DEFLATED, /* zlib or gzip, in base64 */
    WS_TILES_ZSTD
} ws_tile_encoding;

typedef struct ws_tiled_layer {
    ws_layer_kind kind;
    const char *name;
    uint64_t line;
    const struct ws_tiled_layer *group; /* or NULL */
    bool visible;                       /* it and all its groups */
    ws_pixel offset;                    /* with those of its groups */
    ws_tile_encoding encoding;
    WS_LIST(ws_tiled_chunk) chunks;
    ws_tiled_objects objects;
} ws_tiled_layer;

typedef WS_LIST(const char *) ws_tiled_paths;

typedef struct ws_tiled_map {
    const char *path;
    ws_tiled_paths other_files; /* the tilesets and templates that it names */
    uint64_t line;
    const char *orientation;
    bool isometric, infinite;
    uint32_t width, height; /* tiles; an infinite map's mean nothing */
    ws_pixel tile_size;
    ws_tileset_uses tilesets;
    WS_LIST(const ws_tiled_layer *) layers; /* bottom first, groups before their content; no image layers */

    uint64_t file_size; /* bytes */
    bool is_xml;
    ws_bulk_file json;
    ws_arena arena;
} ws_tiled_map;

/* The tilesets and templates that have been loaded, which maps share. All zero is an empty library. */
typedef struct ws_tiled_library {
    ws_arena arena;
    ws_table places; /* from the hash of a path to a place in `files`, from 1 */
    WS_LIST(const void *) files;
} ws_tiled_library;

/* Free the map even if this fails, and before its library. A map that is no square grid loads too. */
ws_status ws__tiled_map_load(ws_tiled_library *library, const char *path, ws_tiled_map *map, ws_error *error);
void ws__tiled_map_free(ws_tiled_map *map);
void ws__tiled_library_free(ws_tiled_library *library);

/* Whether it is orthogonal or isometric, so that a tile's neighbours are those of its row and column. */
bool ws__tiled_is_square_grid(const ws_tiled_map *map);

/* Whether its layers are named as those of Automapping's rule maps, which are no part of a game. */
bool ws__tiled_is_rule_map(const ws_tiled_map *map);

/* The tileset that a gid without flags belongs to, or NULL. */
const ws_tileset_use *ws__tileset_of(const ws_tileset_uses *uses, uint32_t gid);

/* NULL if the tileset says nothing about the tile. */
const ws_tileset_tile *ws__tileset_tile(const ws_tileset *tileset, uint32_t id);

#endif
