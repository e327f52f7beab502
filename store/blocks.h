/* Sums over the cells of each square of 8 by 8, so that a world can be weighed and told from another without
   reading its cells. */
#ifndef WS_STORE_BLOCKS_H
#define WS_STORE_BLOCKS_H

#include "store/cells.h"

typedef struct ws_block {
    ws_key key;
    uint64_t cells;
    uint64_t bytes; /* of their blobs */
    uint64_t hash;  /* of their places and content; that of two blocks is the sum of theirs */
} ws_block;

static inline void ws__block_add(ws_block *total, const ws_block *part)
{
    total->cells += part->cells;
    total->bytes += part->bytes;
    total->hash += part->hash;
}

/* Both go in the order of the keys. The second gives each cell under `node` as a block of its own. */
typedef void (*ws_block_user)(void *context, const ws_block *block);
void ws__store_use_blocks(ws_store *store, ws_map_id map, ws_block_user use, void *context);
void ws__store_weigh_cells(ws_store *store, ws_map_id map, ws_key node, ws_block_user use, void *context);

/* For the end of a change: sums the blocks that it has touched, or all of them if the map has none. */
void ws__store_revise_blocks(ws_store *store, ws_map_id map);

/* Whether they add up to the map's cells. */
bool ws__store_blocks_are_sound(ws_store *store, ws_map_id map);

#endif
