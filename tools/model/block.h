/* A map is meshed in fixed squares, so that neither memory nor the result depends on its size or its cells.
 */
#ifndef MODEL_BLOCK_H
#define MODEL_BLOCK_H

#include "tools/base/list.h"
#include "worldscan.h"

enum {
    BLOCK_SIDE = 256,
    BLOCK_PITCH = BLOCK_SIDE + 2, /* with the ring of its neighbours' tiles */
    BLOCK_COLUMNS = BLOCK_PITCH * BLOCK_PITCH
};

/* The tile at a block's corner. */
typedef struct block_corner {
    int32_t x, y;
} block_corner;

typedef struct column_range {
    uint32_t first, end;
} column_range;

typedef struct block {
    block_corner corner;
    LIST_OF(ws_slab) slabs;
    column_range columns[BLOCK_COLUMNS]; /* the ring's four corners stay empty */
} block;

/* x and y count from the block's corner, and run from -1 to BLOCK_SIDE. */
static inline size_t column_at(int32_t x, int32_t y)
{
    return (size_t)(y + 1) * BLOCK_PITCH + (size_t)(x + 1);
}

/* By y, then x. */
int compare_corners(const void *a, const void *b);

/* The ring never has verdicts. */
ws_status block_read(block *into, ws_snapshot *snapshot, const ws_map *map, block_corner corner,
                     bool with_verdicts, ws_error *error);

#endif
