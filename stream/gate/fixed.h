/* The findings that only the baseline has, worst first. A heap spares sorting a million to show a few. */
#ifndef WS_FIXED_H
#define WS_FIXED_H

#include "stream/gate/baseline.h"

typedef struct ws_fixed_entry {
    const ws_entry *entry;
    const char *map;
    ws_kind kind;
    ws_severity severity;
} ws_fixed_entry;

typedef WS_LIST(const ws_fixed_entry *) ws_fixed_queue;

/* Makes a queue of a list. */
void ws__fixed_queue_order(ws_fixed_queue *queue);

/* The worst of a queue that is not empty. */
ws_stored_finding ws__fixed_queue_take(ws_fixed_queue *queue);

#endif
