/* Which cells a shard has. All cells stand in one row, by the names of their maps and then by their keys, and
   the row is cut into stretches of equal weight. A stretch is a few whole subtrees of each level. */
#ifndef WS_SHARE_H
#define WS_SHARE_H

#include "store/blocks.h"
#include "stream/setup.h"

/* The place just before a cell, or else after the last map. */
typedef struct ws_cut {
    uint32_t map; /* its place in `maps_by_id` */
    ws_key cell;
    uint64_t cells_before;
} ws_cut;

/* Where shard `index` of `count` starts, which is where the one before it ends. `all` is the sum of all
   blocks. It reads the cells of one block. */
ws_cut ws__share_start(ws_store *store, const ws_setup *setup, const ws_block *all, uint32_t index,
                       uint32_t count);

#endif
