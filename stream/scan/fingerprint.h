/* What tells one world from another, wherever it lies and whether or not it has been scanned. */
#ifndef WS_FINGERPRINT_H
#define WS_FINGERPRINT_H

#include "store/blocks.h"
#include "stream/setup.h"

/* Worlds with equal fingerprints have equal summaries. Paths and times are no part of it. The order of the
   sources may be, as cells hold their modules by number. */
typedef struct ws_fingerprint {
    uint64_t content;   /* the cell side, and the maps with their cells as edited */
    uint64_t rules;     /* with the markers and links */
    uint64_t numbering; /* of the modules, keys and probes, which follows the world's history */
} ws_fingerprint;

/* `all`, unless NULL, gets the sum of all blocks. Failure is recorded in the store. */
ws_fingerprint ws__fingerprint(ws_store *store, const ws_setup *setup, ws_block *all);

/* The three in one. */
uint64_t ws__stamp(const ws_fingerprint *print);

#endif
