/* Works out the streaming figure of one cell after another, from the palettes of the stored cells. */
#ifndef WS_MEMORY_GAUGE_H
#define WS_MEMORY_GAUGE_H

#include "metrics/budget/memory.h"
#include "partition/base/table.h"
#include "store/cell_codec.h"
#include "stream/setup.h"

typedef struct ws_gauge_node ws_gauge_node;

/* For one thread. All zero is ready for use. It remembers cells, so free it once they or the rules change. */
typedef struct ws_memory_gauge {
    const ws_map_setup *map; /* that the rest is about, or NULL */
    ws_arena map_arena;
    ws_disc disc;
    ws_key root;
    uint32_t patch_level;

    /* The part of the tree that has been read. It is dropped when it outgrows the disc's rim. */
    ws_arena tree_arena;
    WS_LIST(ws_gauge_node) nodes;
    ws_table node_numbers; /* by key: the place in `nodes` + 1 */
    size_t held_bytes, rim_bytes;

    ws_arena patch_arena, cell_arena;
    ws_cell_codec codec;
} ws_memory_gauge;

/* Quickest if `cell` is near the last one. False on failure, which is recorded in the store. */
bool ws__gauge_memory(ws_memory_gauge *gauge, ws_store *store, const ws_map_setup *map, ws_key cell,
                      ws_memory_load *load);

/* Leaves it ready for use. */
void ws__memory_gauge_free(ws_memory_gauge *gauge);

#endif
