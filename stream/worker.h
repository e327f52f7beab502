/* What one thread needs to read a world and work on it: a connection, recent cells, and memory to reuse. */
#ifndef WS_WORKER_H
#define WS_WORKER_H

#include "metrics/view/eye.h"
#include "store/cell_codec.h"
#include "store/tree.h"
#include "stream/memory_gauge.h"
#include "stream/setup.h"

enum {
    WS_RECENT_CELLS = 48 /* enough that a block of cells decodes each of its own, and its halo, once */
};

typedef struct ws_recent_cell {
    const ws_map_setup *map; /* NULL: unused */
    ws_key key;
    uint64_t last_use;
    bool present;
    uint64_t hash;
    ws_cell cell;
    ws_arena arena;
} ws_recent_cell;

/* All zero but `store` is ready for use. Failures are recorded in the store, as its own are. */
typedef struct ws_worker {
    ws_store *store;
    ws_cell_codec codec;
    ws_recent_cell recent[WS_RECENT_CELLS];
    uint64_t clock;
    const ws_recent_cell *at_hand; /* stays in `recent` until another takes its place here */

    /* The keys of the cells under one node, so that questions about them need no SQL. */
    const ws_map_setup *listed_map;
    ws_key listed_node;
    ws_keys listed;
    ws_arena listed_arena;

    ws_keys *decoded; /* if not NULL, gets the key of each cell that is decoded */
    ws_arena *decoded_arena;

    ws_eye *eye; /* NULL until it is needed */
    ws_memory_gauge gauge;
    ws_arena scratch;
    ws_arena read_ahead;               /* the summaries of a subtree that a walk is about to go down */
    ws_arena levels[WS_TOP_LEVEL + 1]; /* for walks down the tree: one for the node at each level */
    ws_writer writer;
} ws_worker;

/* Leaves the store open. */
void ws__worker_free(ws_worker *worker);

/* False on failure. */
bool ws__worker_decode(ws_worker *worker, const ws_map_setup *map, ws_key key, ws_blob blob, ws_arena *arena,
                       ws_cell *cell);

/* Reads a cell and makes it the one at hand, with the surroundings that the metrics ask of it. NULL if it is
   absent, or on failure. */
const ws_recent_cell *ws__worker_take_cell(ws_worker *worker, const ws_map_setup *map, ws_key key,
                                           ws_surroundings *surroundings);

/* For walks in Z order: gives up the place of the cell at hand, if no later cell has it in its halo. That
   keeps room for the cells ahead that were read as a halo, and decodes into memory that is still warm. */
void ws__worker_finish_cell(ws_worker *worker);

/* Frees the recent cells that were used longest ago, until the others take no more than `bytes`. The one at
   hand and the last that was read stay. */
void ws__worker_trim(ws_worker *worker, size_t bytes);

/* Any cell of a map, valid until the next is read. NULL if it is absent, or on failure. */
const ws_cell *ws__worker_cell(ws_worker *worker, const ws_map_setup *map, int64_t x, int64_t y);

/* Makes one if the worker has none. NULL on failure. */
ws_eye *ws__worker_eye(ws_worker *worker);

/* Lists the cells under `node`, which the worker is about to go through. */
void ws__worker_list_cells(ws_worker *worker, const ws_map_setup *map, ws_key node);

/* The children of a node: 2 to 4 of them, in the order of their keys. */
uint32_t ws__worker_children(ws_worker *worker, const ws_map_setup *map, ws_key node, ws_key children[4]);

/* Decodes `sections` of a stored summary into `arena`. */
bool ws__worker_summary(ws_worker *worker, const ws_map_setup *map, ws_key key, ws_summary_id id,
                        uint32_t sections, ws_arena *arena, ws_summary *summary);

/* For when a metric or a decoder has said false: records that memory ran out or, if `arena` has not
   failed, that the stored results at `key` are damaged. Returns false. */
bool ws__worker_fail(ws_worker *worker, const ws_map_setup *map, ws_key key, const ws_arena *arena);

static inline bool ws__worker_is_sound(const ws_worker *worker)
{
    return ws__store_check(worker->store, NULL) == WS_OK;
}

#endif
