/* The record of a world's finished scans. */
#ifndef WS_STORE_HISTORY_H
#define WS_STORE_HISTORY_H

#include "store/store.h"

/* Adds the published results to the history, in a write transaction. `label` may be NULL. */
void ws__store_record_scan(ws_store *store, const char *label);

/* The last `limit` scans, or with 0 all of them, oldest first. */
void ws__store_visit_scans(ws_store *store, uint64_t limit, ws_scan_visitor visit, void *context);

#endif
