/* The job that reads and decodes one loading unit. */
#ifndef WS_LIVE_LOAD_H
#define WS_LIVE_LOAD_H

#include "stream/live/cache.h"
#include "stream/pool.h"

#include <stdatomic.h>

typedef struct ws_load_job {
    ws_job job;
    ws_unit *unit; /* the job uses its map and key, and fills its cells */
    uint64_t revision;
    bool reads; /* the unit has no blobs yet */
    atomic_bool cancelled;
    bool complete; /* it got to its end before it was cancelled */
    bool done;     /* it has come back to the loop */
    struct ws_load_job *next;
} ws_load_job;

/* NULL if memory runs out. The caller frees it once it is `done`. */
ws_load_job *ws__load_new(ws_unit *unit, uint64_t revision);

#endif
