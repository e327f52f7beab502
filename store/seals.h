/* Checksums over plain rows, which unlike blobs have none of their own. */
#ifndef WS_STORE_SEALS_H
#define WS_STORE_SEALS_H

#include "store/store.h"

typedef enum ws_seal {
    WS_SEAL_TABLES, /* their definitions; set when the cache is made */
    WS_SEAL_MAPS,   /* their rows and modules; set by each change */
    WS_SEAL_TOTALS  /* with the findings that belong to no node; set by a scan, and holds until they are stale
                     */
} ws_seal;

void ws__store_seal(ws_store *store, ws_seal seal);
bool ws__store_is_sealed(ws_store *store, ws_seal seal);

#endif
