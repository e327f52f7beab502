/* Finds the exposed faces of a block's solids, and merges those of one material into rectangles. */
#ifndef MODEL_GREEDY_H
#define MODEL_GREEDY_H

#include "tools/model/block.h"

/* Of a face that hides what is behind it, but is not drawn. */
#define NO_MATERIAL UINT32_MAX

/* It may have no thickness: flat ground is a top alone. */
typedef struct solid {
    int32_t bottom, top;
    uint32_t underside, sides, surface; /* materials */
} solid;

/* Laid out as a block is; lowest first in each column. */
typedef struct solid_block {
    LIST_OF(solid) solids;
    column_range columns[BLOCK_COLUMNS];
} solid_block;

enum {
    FACINGS = 6 /* twice the axis, and 1 more for a face that looks along it rather than against it */
};

/* In tiles from the block's corner, and height units. `low` and `high` are equal on the axis that it faces.
 */
typedef struct quad {
    int32_t low[3], high[3];
    uint32_t facing, material;
} quad;

typedef LIST_OF(quad) quad_list;

/* Adds to `quads`. False if memory runs out. */
bool merge_faces(const solid_block *shape, quad_list *quads);

#endif
