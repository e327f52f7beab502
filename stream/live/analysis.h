/*
 * Analyses cells as a stream comes by them. It is a scan of a world that grows: a scratch world gets the
 * summary of each cell that arrives, and each round takes the ways up and down that a scan takes. Faces
 * toward cells that have not arrived are unknown ground.
 *
 * A round runs on any thread, one at a time. Its findings queue up in the scratch world, so even a million
 * that become certain at once take little memory.
 */
#ifndef WS_ANALYSIS_H
#define WS_ANALYSIS_H

#include "store/results.h"
#include "stream/worker.h"

typedef struct ws_analysis ws_analysis;

typedef struct ws_arrival {
    const ws_map_setup *map;
    ws_key cell;
} ws_arrival;

typedef struct ws_findings {
    ws_arena arena;
    WS_LIST(ws_stored_finding) list;
    bool has_more; /* another round will bring them, even one without arrivals */
} ws_findings;

/* `setup`, whose models are `partly_known`, must outlive it. With `stores`, it adds summaries to the world.
 */
ws_status ws__analysis_open(const char *world_path, const ws_setup *setup, uint64_t revision, bool stores,
                            ws_analysis **analysis, ws_error *error);

/* Stores what is left to store. */
void ws__analysis_close(ws_analysis *analysis);

/* Each cell arrives once. `findings` starts zeroed, and gets the next of those that have become certain. */
ws_status ws__analysis_round(ws_analysis *analysis, const ws_arrival *arrivals, size_t count,
                             ws_findings *findings, ws_error *error);

/* Records a failure in the store unless the world is still at this revision. */
void ws__check_revision(ws_store *store, uint64_t revision);

#endif
