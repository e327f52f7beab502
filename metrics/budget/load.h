/* What a place asks of a budget, and which modules are to blame. */
#ifndef WS_LOAD_H
#define WS_LOAD_H

#include "metrics/model.h"

enum {
    WS_MOST_BLAMED = 5
};

typedef struct ws_share {
    ws_name module;
    uint64_t amount, placements;
} ws_share;

/* The greatest amount first; ties go to the lower id, as strcmp orders them. No amount is 0. */
typedef struct ws_blame {
    uint32_t count;
    ws_share shares[WS_MOST_BLAMED];
} ws_blame;

/* Keeps it if it is among the heaviest. The kit must have its module. */
void ws__add_share(ws_blame *blame, const ws_kit *kit, ws_share share);

typedef struct ws_load {
    uint64_t amount;  /* sums stop at WS_LARGEST_LOAD */
    uint32_t heading; /* views: eighths of a turn, clockwise from north */
    ws_blame heaviest;
} ws_load;

/* JSON readers take whole numbers up to here. */
#define WS_LARGEST_LOAD (UINT64_C(1) << 53)

#endif
