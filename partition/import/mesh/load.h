/*
 * A mesh file's nodes and triangles, by way of assimp. The library is loaded at need, and runs in a child
 * process with limits on time and memory: it crashes on some damaged files, and must not take its caller
 * along.
 */
#ifndef WS_MESH_LOAD_H
#define WS_MESH_LOAD_H

#include "partition/import/makers.h"

enum {
    WS_MESH_NAME_SIZE = 256,
    WS_DEEPEST_NODE = 1000
};

typedef enum ws_mesh_record_kind {
    WS_RECORD_UNITS,   /* always the first: `metres` and `z_is_up` */
    WS_RECORD_NODE,    /* `name`, `depth` and `origin`; a parent comes before its children */
    WS_RECORD_MESH,    /* of the last node: `name`, `material` and `count` */
    WS_RECORD_WARNING, /* `name` holds the text */
    WS_RECORD_FAILURE, /* likewise */
    WS_RECORD_END
} ws_mesh_record_kind;

typedef struct ws_mesh_record {
    ws_mesh_record_kind kind;
    uint32_t depth, count;
    bool z_is_up;
    double metres; /* in a unit of the file */
    double origin[3];
    char name[WS_MESH_NAME_SIZE], material[WS_MESH_NAME_SIZE]; /* UTF-8 by the time a visitor has them */
} ws_mesh_record;

/* In the file's units and axes, after all transforms; anticlockwise when seen from its front. */
typedef struct ws_face {
    float corners[3][3];
} ws_face;

typedef struct ws_mesh_visitor {
    void *context;
    ws_status (*record)(void *context, const ws_mesh_record *record);      /* units, nodes and meshes */
    ws_status (*faces)(void *context, const ws_face *faces, size_t count); /* some of the last mesh */
} ws_mesh_visitor;

/* `companions` gains the other files that hold its geometry, in `arena`. */
ws_status ws__mesh_load(const char *path, const ws_mesh_visitor *visitor, const ws_observer *observer,
                        ws_arena *arena, ws_file_list *companions, ws_error *error);

#endif
