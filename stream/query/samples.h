/* The samples of the view budget that the last scan stored. */
#ifndef WS_QUERY_SAMPLES_H
#define WS_QUERY_SAMPLES_H

#include "stream/query/snapshot.h"

/* Those of one published leaf. False on failure, which is recorded in the store. */
bool ws__reachable_samples(ws_snapshot *snapshot, const ws_snapshot_entry *map, ws_key leaf,
                           const ws_published *published, ws_arena *arena, ws_cell_samples *samples);

#endif
