/* A map as a mesh, which is made part by part, each time that a writer asks for it. */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H

#include "tools/base/sink.h"
#include "tools/model/frame.h"
#include "tools/model/hollows.h"
#include "tools/model/materials.h"

typedef struct model_request {
    ws_snapshot *snapshot;
    const ws_map *map;
    ws_box box;
    up_axis up;
    bool only_findings, plain, fill_cavities;
    ws_observer observer; /* its progress callback must be set */
} model_request;

typedef struct model_totals {
    uint64_t triangles;
    uint64_t unit_faces; /* one tile by one tile or height unit, before merging */
} model_totals;

typedef struct model {
    model_request request;
    ws_error *error;
    frame space;
    material_table materials;
    model_totals totals;     /* of the last walk */
    int32_t lowest, highest; /* the heights at which spans without an end are cut */
    LIST_OF(block_corner) corners;

    uint64_t least_cavity; /* the volume from which they are drawn; 0 is none */
    hollows *air;          /* or NULL */
    block *read;
    solid_block *shape;
    quad_list quads;
} model;

/* A block, or the pin of a finding. */
typedef struct model_part {
    safe_name name;
    int64_t anchor[3]; /* its corner, at the height of its lowest vertex */
    const quad *quads; /* by material; at least one */
    size_t count;
} model_part;

typedef ws_status (*part_visitor)(void *context, const model_part *part);

/* Close it on failure too. */
ws_status model_open(model *mesh, const model_request *request, ws_error *error);
void model_close(model *mesh);

/* Gives the same parts each time, and marks their materials as used. Refuses a mesh without faces. */
ws_status model_walk(model *mesh, const char *stage, part_visitor visit, void *context);

/* Where in the file a place in tiles lies. */
void model_place(const model *mesh, const int64_t at[3], double place[3]);

/* WS_IO_FAILED once `out` has failed; whoever closes it names the cause. */
ws_status model_check_sink(const model *mesh, const sink *out);

/* The material library follows the OBJ, since it holds only what that has used. */
ws_status write_obj(model *mesh, const char *library_name, sink *out);
void write_mtl(const model *mesh, sink *out);

ws_status write_glb(model *mesh, sink *out);

#endif
