/* What the spans of a block become in a mesh. */
#ifndef MODEL_SOLIDS_H
#define MODEL_SOLIDS_H

#include "tools/model/model.h"

typedef enum solid_layer {
    LAYER_WHOLE,    /* every span */
    LAYER_PROBLEMS, /* only the surfaces that have a verdict */
    LAYER_CAVITIES  /* the sealed air, as if cast */
} solid_layer;

/* The top of a slab with the obstacle that stands on it. `above` is the next slab of its column, or NULL. */
int32_t raised_top(const model *mesh, const ws_slab *slab, const ws_slab *above);

/* Fills mesh->shape from mesh->read. `volumes` are those of hollows_in, or NULL. False if memory runs out. */
bool shape_solids(model *mesh, solid_layer layer, const uint64_t *volumes);

#endif
