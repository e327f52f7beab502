/* The way up: brings the summaries under a node up to date. */
#ifndef WS_ASCENT_H
#define WS_ASCENT_H

#include "metrics/summary.h"
#include "stream/worker.h"

/* It only reads the store, so that it can run on any thread; what is to be written collects here. */
typedef struct ws_ascent {
    const ws_map_setup *map;
    ws_arena *arena;
    bool skips_budgets; /* a leaf that is redone then loses them */
    bool lists_all;     /* `made` gets every node, and a leaf's summary is all that is taken from the store */
    bool ignores_stored;
    uint64_t stamp;          /* the world's, for the leaves that are viewed */
    const ws_boxes *changes; /* what WS_SOME_VIEWS stands for */
    ws_cell_samples viewed;  /* ahead of time, in the one leaf that is to be redone */
    ws_summary_rows made;    /* children before their parents */
    uint64_t cells_visited, cells_labelled, samples_viewed;
} ws_ascent;

/* The node's summary, stored or new. Empty on failure, which is recorded in the worker's store. */
ws_blob ws__ascend(ws_ascent *ascent, ws_worker *worker, ws_key key);

typedef struct ws_children {
    uint32_t count;
    const ws_key *keys;
    const ws_blob *summaries;
} ws_children;

/* The same for a parent whose children's summaries are at hand. */
ws_blob ws__join(ws_ascent *ascent, ws_worker *worker, ws_key key, const ws_children *children);

/* So that threads can share a leaf: views one of `slices` equal parts of its stale samples, into `viewed`. */
void ws__view_ahead(ws_ascent *ascent, ws_worker *worker, ws_key leaf, uint32_t slice, uint32_t slices);

void ws__ascent_write(const ws_ascent *ascent, ws_store *store);

#endif
