/* A MagicaVoxel file, taken apart into its models, nodes, layers and colours. */
#ifndef WS_VOX_FILE_H
#define WS_VOX_FILE_H

#include "partition/base/bytes.h"
#include "partition/base/list.h"

enum {
    WS_VOX_COLOURS = 256,     /* index 0 is air */
    WS_VOX_FARTHEST = 8000000 /* voxels from the origin, so that no scene is wider than a map may be */
};

typedef struct ws_vox_voxel {
    uint8_t at[3], colour;
} ws_vox_voxel;

typedef struct ws_vox_model {
    int32_t size[3];
    const ws_vox_voxel *voxels;
    uint32_t voxel_count;
    uint8_t low[3], high[3]; /* the box round the voxels, if there are any */
} ws_vox_model;

/* Coordinate i of a moved point is sign[i] * point[axis[i]] + shift[i]. */
typedef struct ws_vox_move {
    uint8_t axis[3];
    int8_t sign[3];
    int32_t shift[3];
} ws_vox_move;
#define WS_VOX_STILL ((ws_vox_move){.axis = {0, 1, 2}, .sign = {1, 1, 1}})

typedef struct ws_vox_node {
    int32_t id;
    const char *name; /* or NULL */
    bool hidden, is_shape;
    int32_t layer; /* -1: none */
    ws_vox_move move;
    const int32_t *children; /* ids of nodes; of a shape, the index of its one model */
    uint32_t child_count;
} ws_vox_node;

typedef struct ws_vox_layer {
    int32_t id;
    const char *name; /* or NULL */
    bool hidden;
} ws_vox_layer;

typedef struct ws_vox_file {
    const char *path;
    WS_LIST(ws_vox_model) models;
    WS_LIST(ws_vox_node) nodes;   /* sorted by id */
    WS_LIST(ws_vox_layer) layers; /* likewise */
    uint8_t colours[WS_VOX_COLOURS][3];
    bool is_used[WS_VOX_COLOURS];
    bool is_animated;
    uint64_t size; /* bytes */
} ws_vox_file;

/* All of `file` lives in `arena`. */
ws_status ws__vox_load(const char *path, ws_arena *arena, ws_vox_file *file, ws_error *error);

/* NULL if there is none. */
const ws_vox_node *ws__vox_node(const ws_vox_file *file, int32_t id);
const ws_vox_layer *ws__vox_layer(const ws_vox_file *file, int32_t id);

#define WS_VOX_FAIL(file, error, format, ...) \
    WS_FAIL(error, WS_BAD_INPUT, "%s: " format "; save it again from MagicaVoxel", (file)->path, __VA_ARGS__)

#endif
