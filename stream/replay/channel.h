/* The simulated loader: it carries one cell at a time, in the order of a stream's policy. */
#ifndef WS_CHANNEL_H
#define WS_CHANNEL_H

#include "stream/replay/walker.h"

/* Failures are recorded in the stock's store. */
typedef struct ws_channel {
    ws_stock *stock;
    uint64_t bandwidth;
    ws_replay_figures *figures;

    ws_arena arena;
    uint64_t pass;
    WS_LIST(ws_parcel *) active; /* resident, or of interest */
    WS_LIST(ws_parcel *) queue;  /* to load, the most urgent last */
    ws_parcel *carried;          /* or NULL */
    uint64_t remaining;          /* microseconds until that arrives */

    ws_table holders; /* of each module: the cells that are resident or carried */
    ws_table sizes;   /* of each module that is held: its memory in the map that loaded it */
    uint64_t resident_cells;
    __extension__ unsigned __int128 held_bytes;
} ws_channel;

/* Leaves every parcel as it was before the channel. */
void ws__channel_free(ws_channel *channel);

/* Drops and cancels what no walker has an interest in, and orders the queue. */
void ws__channel_plan(ws_channel *channel, const ws_walker *walkers, size_t count);

/* Works until the next cell has arrived, or the time is up, and returns the microseconds that this took. 0
   means that nothing is left to load. `arrived` gets the cell, or NULL. */
uint64_t ws__channel_work(ws_channel *channel, uint64_t most_microseconds, ws_parcel **arrived);

#endif
