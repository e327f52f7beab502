/* Published results: what queries read. A scan replaces them in one transaction. */
#ifndef WS_STORE_RESULTS_H
#define WS_STORE_RESULTS_H

#include "metrics/rank.h"
#include "partition/kinds.h"
#include "partition/places.h"
#include "store/tree.h"

typedef struct ws_cache_state {
    uint64_t inputs_hash;
    bool scanned, stale, starts_from_largest;
} ws_cache_state;

ws_cache_state ws__store_state(ws_store *store);
void ws__store_put_state(ws_store *store, const ws_cache_state *state);

typedef struct ws_stored_result {
    ws_summary_id summary; /* 0 if the node has no result */
    ws_blob data;
} ws_stored_result;

ws_stored_result ws__store_result(ws_store *store, ws_map_id map, ws_key key, ws_arena *arena);

typedef struct ws_result_row {
    ws_key key;
    ws_stored_result stored;
    ws_problem_cell figures; /* if it is a cell's, for the SQL views */
} ws_result_row;

void ws__store_put_result(ws_store *store, ws_map_id map, const ws_result_row *row);

/* The same for many nodes that have no result yet, and faster. */
void ws__store_add_results(ws_store *store, ws_map_id map, const ws_result_row *rows, size_t count);

/* Starts a publication: removes what it writes afresh, which with `everything` includes the nodes' results.
 */
void ws__store_clear_results(ws_store *store, bool everything);

/* Ends it: removes the summaries and results of nodes that have left the working tree. */
void ws__store_sweep_results(ws_store *store);

typedef struct ws_map_result {
    ws_key root;
    uint32_t reuse_window;
    ws_map figures; /* from `scanned` on */
    ws_severities severities;
} ws_map_result;

/* Leaves `result` alone if the map has none. */
void ws__store_map_result(ws_store *store, ws_map_id map, ws_map_result *result);
void ws__store_put_map_result(ws_store *store, ws_map_id map, const ws_map_result *result);

/* Arrays of WS_KIND_LIMIT. Map 0 stands for the maps that the world lacks. */
void ws__store_finding_counts(ws_store *store, ws_map_id map, uint64_t *counts);
void ws__store_put_finding_counts(ws_store *store, ws_map_id map, const uint64_t *counts);

/* A finding that belongs to no node. */
typedef struct ws_stored_finding {
    int64_t rank; /* its place among them, from 1 */
    ws_flaw flaw;
    const char *map;
    const char *name, *reason, *file; /* or NULL */
    uint64_t line;
    const char *message;
    bool silenced; /* a marker's that the rules turn off: it is never listed, but advice still needs it */
} ws_stored_finding;

/* A `rank` of 0 puts it last. */
void ws__store_put_finding(ws_store *store, const ws_stored_finding *finding);

/* The same for many, and quicker. Not for a scratch world, which may have some of them. */
void ws__store_add_findings(ws_store *store, const ws_stored_finding *findings, size_t count);

/* The first after `rank` that is of one of the `kinds`, on `map` unless that is NULL, and meets the box. */
bool ws__store_next_finding(ws_store *store, int64_t rank, uint32_t kinds, const char *map, ws_box box,
                            ws_arena *arena, ws_stored_finding *finding);

/* Silenced or not. */
bool ws__store_marker_has_finding(ws_store *store, const ws_marker *marker);

#endif
