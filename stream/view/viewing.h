/* What the calls about views share: one map under the caller's settings, and a thread's eye on it. */
#ifndef WS_VIEWING_H
#define WS_VIEWING_H

#include "metrics/view/eye.h"
#include "stream/snapshot/snapshot.h"

enum {
    WS_VIEWING_THREAD_BYTES =
        3 << 20 /* about what a thread takes beside its cache: a connection, and tallies */
};

typedef struct ws_viewing {
    ws_snapshot *snapshot;
    ws_snapshot_entry *map;
    ws_view_options options;
    ws_model model;               /* the map's, with the options' settings */
    size_t eye_bytes, cell_bytes; /* of each thread's part of the cache */
} ws_viewing;

/* Checks the options, and gives one thread all the cache. */
ws_status ws__viewing_begin(ws_viewing *viewing, ws_snapshot *snapshot, const ws_map *map,
                            const ws_view_options *options, ws_error *error);
void ws__viewing_share_cache(ws_viewing *viewing, uint32_t threads);

/* Frees the eye of the snapshot's own worker, whose model is about to go. */
void ws__viewing_end(ws_viewing *viewing);

/* What one thread looks with. It points into itself, so it must stay where it is. */
typedef struct ws_lookout {
    const ws_viewing *viewing;
    ws_worker *worker;
    ws_surroundings surroundings;
} ws_lookout;

/* These record failures in the worker's store. */
bool ws__lookout_open(ws_lookout *lookout, const ws_viewing *viewing, ws_worker *worker);
bool ws__lookout_look(ws_lookout *lookout, ws_point surface, uint32_t heading, bool blames,
                      ws_outlook *outlook);

/* ws__give_viewpoint, under the viewing's settings. */
bool ws__viewing_give(const ws_viewing *viewing, ws_point at, uint32_t heading, const ws_outlook *outlook,
                      ws_viewpoint_visitor visit, void *context);

#endif
