/* A set of one map's cells, at a few bits a cell where they lie together. All zero is an empty set. */
#ifndef WS_CELL_SET_H
#define WS_CELL_SET_H

#include "partition/base/table.h"
#include "partition/grid.h"

typedef struct ws_cell_set {
    ws_table blocks; /* a block of 64 cells to a bit for each */
    bool failed;     /* memory has run out */
} ws_cell_set;

static inline uint64_t ws__cell_set_bit(ws_key cell)
{
    return UINT64_C(1) << (cell / 2 % 64);
}

static inline bool ws__cell_set_has(const ws_cell_set *set, ws_key cell)
{
    return ws__table_get(&set->blocks, ws__key_ancestor(cell, 3)) & ws__cell_set_bit(cell);
}

/* Whether it is new. */
static inline bool ws__cell_set_add(ws_cell_set *set, ws_key cell)
{
    uint64_t *block = ws__table_entry(&set->blocks, ws__key_ancestor(cell, 3));
    set->failed |= !block;
    if (!block || *block & ws__cell_set_bit(cell))
        return false;
    *block |= ws__cell_set_bit(cell);
    return true;
}

static inline void ws__cell_set_free(ws_cell_set *set)
{
    ws__table_free(&set->blocks);
}

#endif
