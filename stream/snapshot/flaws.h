/* The findings that a node of the published tree holds itself, in brief and with their severities. */
#ifndef WS_FLAWS_H
#define WS_FLAWS_H

#include "stream/snapshot/listing.h"

typedef void (*ws_flaw_visitor)(void *context, const ws_flaw *flaw);

/* The weight of the worst finding of one of the `kinds` in or under the node; 0 tiles if there is none. */
ws_weight ws__worst_flaw(const ws_snapshot *snapshot, const ws_listed_node *node, uint32_t kinds);

/* Visits the node's own. `summary` gets its plan. False on failure, which is recorded in the store. */
bool ws__visit_own_flaws(ws_snapshot *snapshot, const ws_listed_node *node, uint32_t kinds,
                         ws_summary *summary, ws_flaw_visitor visit, void *context);

/* Goes through every finding of a map's tree once, in no order, which is much faster than a listing. */
typedef struct ws_flaw_walk {
    ws_flaw_visitor visit;
    /* Both may be NULL. They come before and after all that is in or under a node that has findings. */
    void (*enter)(void *context, const ws_listed_node *node);
    void (*leave)(void *context, const ws_listed_node *node);
    void *context;
} ws_flaw_walk;

void ws__walk_flaws(ws_snapshot *snapshot, ws_snapshot_entry *map, const ws_flaw_walk *walk);

/* Goes through the findings that belong to no node, on all maps. */
void ws__walk_stored_findings(ws_snapshot *snapshot,
                              void (*visit)(void *context, const ws_stored_finding *finding), void *context);

#endif
