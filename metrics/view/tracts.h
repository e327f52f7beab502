/* The ground as an eye needs it, in squares of one size whatever the side of the cells, and their cache. */
#ifndef WS_TRACTS_H
#define WS_TRACTS_H

#include "metrics/model.h"

enum {
    WS_ENTRY_BITS = 26,
    WS_TRACT_BITS = 6,
    WS_TRACT_SIDE = 1 << WS_TRACT_BITS,
    WS_TRACT_PITCH =
        WS_TRACT_SIDE + 3, /* rows a power of two apart would compete for the processor's cache */
    WS_TRACT_PLACES = WS_TRACT_SIDE * WS_TRACT_PITCH,
    WS_BLOCK_BITS = 3,
    WS_BLOCK_SIDE = 1 << WS_BLOCK_BITS,
    WS_TRACT_BLOCKS = WS_TRACT_SIDE / WS_BLOCK_SIDE, /* along a side */
    WS_TRACT_SLOTS = 64                              /* along a side: more than the longest range spans */
};

/* A height that no ray gets to. */
#define WS_BEYOND (INT64_C(1) << 37)

/* A solid, and the air over it. The first of a column is bottomless; where the column is not, its top is
   -WS_BEYOND. Each other starts at the ceiling of the one before, and the last has the ceiling WS_BEYOND.
   An endless span of sky is no solid: it comes after the last, with its bottom as `top`. */
typedef struct ws_layer {
    int64_t top, ceiling;
    int32_t span_top;               /* without blockHeight or a door */
    uint32_t entry : WS_ENTRY_BITS; /* in the kit */
    uint32_t is_sky : 1;            /* its module is */
    uint32_t is_surface : 1;        /* its span's top is */
    uint32_t is_under_sky : 1;      /* it is the last, and such a span follows */
    uint32_t has_cost : 1;          /* it or a later one has */
    uint32_t is_topmost : 1;        /* there is no air over a later one */
    uint32_t is_terrain : 1;        /* it is the last, under no such span */
    uint32_t marks[2];              /* for the tally: when it last counted the top, and the bottom */
} ws_layer;

static inline size_t ws__column_length(const ws_layer *column)
{
    size_t last = 0;
    while (column[last].ceiling != WS_BEYOND)
        last++;
    return last + 1 + column[last].is_under_sky;
}

/* The box from a tile to this many columns and rows further, in one quadrant, holds only equal columns. */
typedef struct ws_leap {
    uint8_t columns, rows;
} ws_leap;

typedef struct ws_tract {
    size_t bytes;
    bool is_rough; /* too few neighbours are equal for leaps to pay, so it has none */
    int64_t peak;  /* there is nothing to see over it */
    int64_t peaks[WS_TRACT_BLOCKS * WS_TRACT_BLOCKS]; /* the same for each block */
    uint32_t firsts[WS_TRACT_PLACES];                 /* in `layers`; equal columns mostly share theirs */
    ws_leap leaps[4][WS_TRACT_PLACES];                /* by quadrant */
    ws_layer layers[];
} ws_tract;

static inline uint32_t ws__quadrant(int32_t sign_x, int32_t sign_y)
{
    return (sign_x < 0) + 2U * (sign_y < 0);
}

typedef struct ws_tract_slot {
    int32_t x, y;    /* in tracts */
    ws_tract *tract; /* or NULL */
    uint64_t used;
} ws_tract_slot;

/* All zero, but for the budget, is an empty cache. It always has room for one tract. */
typedef struct ws_tracts {
    const ws_model *model;
    const ws_surroundings *surroundings;
    size_t budget, bytes;
    uint64_t now;    /* its user moves this on */
    ws_tract *blank; /* shared by all that have no tile */
    ws_arena scratch;
    ws_tract_slot slots[WS_TRACT_SLOTS * WS_TRACT_SLOTS];
} ws_tracts;

/* The caller frees it. NULL if memory runs out. */
ws_tract *ws__make_tract(const ws_model *model, const ws_surroundings *surroundings, int32_t x, int32_t y,
                         ws_arena *scratch);

bool ws__fill_slot(ws_tracts *tracts, ws_tract_slot *slot, int32_t x, int32_t y);
void ws__clear_tracts(ws_tracts *tracts);

/* The tract that holds a tile, valid until the next call. NULL if memory runs out. */
static inline ws_tract *ws__tract_at(ws_tracts *tracts, int64_t tile_x, int64_t tile_y)
{
    int32_t x = (int32_t)(tile_x >> WS_TRACT_BITS), y = (int32_t)(tile_y >> WS_TRACT_BITS);
    ws_tract_slot *slot =
        &tracts->slots[(y & (WS_TRACT_SLOTS - 1)) * WS_TRACT_SLOTS + (x & (WS_TRACT_SLOTS - 1))];
    if ((slot->x != x || slot->y != y || !slot->tract) && !ws__fill_slot(tracts, slot, x, y))
        return NULL;
    slot->used = tracts->now;
    return slot->tract;
}

/* Of a tile of the map, in its tract's arrays. */
static inline int64_t ws__tract_place(int64_t x, int64_t y)
{
    return (y & (WS_TRACT_SIDE - 1)) * WS_TRACT_PITCH + (x & (WS_TRACT_SIDE - 1));
}

static inline int64_t ws__tract_block(int64_t x, int64_t y)
{
    return (y >> WS_BLOCK_BITS & (WS_TRACT_BLOCKS - 1)) * WS_TRACT_BLOCKS +
           (x >> WS_BLOCK_BITS & (WS_TRACT_BLOCKS - 1));
}

#endif
