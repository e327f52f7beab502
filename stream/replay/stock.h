/* What the cells of a world weigh. Each is read once, and only as far as its palette. */
#ifndef WS_STOCK_H
#define WS_STOCK_H

#include "metrics/budget/load.h"
#include "stream/live/interest.h"
#include "stream/setup.h"

typedef struct ws_asset {
    const ws_kit_entry *entry;
    uint64_t placements;
    bool came_along; /* with the cell's latest load */
} ws_asset;

/* A cell, as a channel carries it. */
typedef struct ws_parcel {
    const ws_map_setup *map;
    ws_key key;
    ws_box square;
    uint64_t stored_bytes;
    WS_LIST(ws_asset) assets; /* its modules that have memory, the heaviest first */

    /* These belong to the channel. */
    bool active, resident;
    ws_interest interest;           /* the most urgent of any source */
    uint64_t pass;                  /* of the policy, when that was set */
    uint64_t module_bytes;          /* of its latest load */
    uint64_t arrived_after;         /* microseconds into the latest pause in which it arrived */
    const struct ws_parcel *behind; /* the heaviest to arrive in that pause, up to and with itself */
} ws_parcel;

/* Failures are recorded in the store. */
typedef struct ws_stock {
    ws_store *store;              /* in a read transaction */
    ws_setup setup;               /* its arena holds the parcels */
    ws_table *places;             /* by map: a cell's key to 1 + its place in `parcels` */
    WS_LIST(ws_parcel *) parcels; /* the first is NULL, for cells that do not exist */
    ws_arena scratch;
} ws_stock;

/* `stock` starts zeroed. Close it on failure too. */
ws_status ws__stock_open(ws_stock *stock, const char *path, ws_error *error);
void ws__stock_close(ws_stock *stock);

/* NULL if there is no such cell, or on failure. */
ws_parcel *ws__stock_parcel(ws_stock *stock, const ws_map_setup *map, int64_t x, int64_t y);

static inline uint64_t ws__load_bytes(const ws_parcel *parcel)
{
    return ws__capped_sum(parcel->stored_bytes, parcel->module_bytes);
}

/* (a * b + extra) / divisor, without overflow on the way. */
static inline uint64_t ws__capped_ratio(uint64_t a, uint64_t b, uint64_t extra, uint64_t divisor)
{
    __extension__ unsigned __int128 ratio = ((unsigned __int128)a * b + extra) / divisor;
    return (uint64_t)WS_MIN(ratio, WS_LARGEST_LOAD);
}

#endif
