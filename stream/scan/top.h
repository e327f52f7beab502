/* The top of the tree: the roots of all maps, their verdicts, and the findings that belong to no node. */
#ifndef WS_TOP_H
#define WS_TOP_H

#include "metrics/result.h"
#include "store/results.h"
#include "stream/worker.h"

typedef struct ws_top {
    const ws_setup *setup;
    ws_arena arena;
    ws_summary *roots; /* by map */
    ws_solution solution;
    ws_map_result *results;               /* by map */
    uint64_t stray_counts[WS_KIND_LIMIT]; /* of findings on maps that the world lacks */
    WS_LIST(ws_stored_finding) findings;
} ws_top;

/* Reads each map's root and solves. A stream says in `known` what it lacks of each map, and has a root key
   of 0 for a map of which it has nothing; a scan passes NULL. Failure is recorded in the worker's store. */
bool ws__top_solve(ws_top *top, const ws_setup *setup, const ws_key *root_keys, const ws_known_map *known,
                   ws_worker *worker);

/* Takes the totals that a map's root came to, for the map's figures and the findings about all of it. All
   its cells are known. */
void ws__top_add_map(ws_top *top, uint32_t map, const ws_totals *root_totals);

/* Each adds the finding that a marker or link is, if it is one. False if that is not certain yet. */
bool ws__top_add_marker(ws_top *top, size_t index);
bool ws__top_add_link(ws_top *top, size_t index);

/* The same for all of them, and then sorts all findings. */
void ws__top_add_places(ws_top *top);

void ws__top_write(const ws_top *top, ws_store *store);

#endif
