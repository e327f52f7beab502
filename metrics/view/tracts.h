/* The ground as an eye needs it, in squares of one size whatever the side of the cells, and their cache. */
#ifndef WS_TRACTS_H
#define WS_TRACTS_H

#include "metrics/model.h"

enum {
    WS_ENTRY_BITS = 27,
    WS_TRACT_BITS = 6,
    WS_TRACT_SIDE = 1 << WS_TRACT_BITS,
    WS_TRACT_AREA = WS_TRACT_SIDE * WS_TRACT_SIDE,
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
} ws_layer;

static inline size_t ws__column_length(const ws_layer *column)
{
    size_t last = 0;
    while (column[last].ceiling != WS_BEYOND)
        last++;
    return last + 1 + column[last].is_under_sky;
}

typedef struct ws_tract_tile {
    uint32_t first; /* layer; equal columns mostly share theirs */
    uint8_t
        leaps[4]; /* by quadrant: the square from here to that many tiles further holds only this column */
} ws_tract_tile;

typedef struct ws_tract {
    size_t bytes;
    bool is_open;                                     /* some peak is under WS_BEYOND */
    int64_t peaks[WS_TRACT_BLOCKS * WS_TRACT_BLOCKS]; /* of each block: there is nothing to see over them */
    ws_tract_tile tiles[WS_TRACT_AREA];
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
static inline const ws_tract *ws__tract_at(ws_tracts *tracts, int64_t tile_x, int64_t tile_y)
{
    int32_t x = (int32_t)(tile_x >> WS_TRACT_BITS), y = (int32_t)(tile_y >> WS_TRACT_BITS);
    ws_tract_slot *slot =
        &tracts->slots[(y & (WS_TRACT_SLOTS - 1)) * WS_TRACT_SLOTS + (x & (WS_TRACT_SLOTS - 1))];
    if ((slot->x != x || slot->y != y || !slot->tract) && !ws__fill_slot(tracts, slot, x, y))
        return NULL;
    slot->used = tracts->now;
    return slot->tract;
}

static inline const ws_tract_tile *ws__tract_tile(const ws_tract *tract, int64_t x, int64_t y)
{
    return &tract->tiles[(y & (WS_TRACT_SIDE - 1)) * WS_TRACT_SIDE + (x & (WS_TRACT_SIDE - 1))];
}

static inline int64_t ws__tract_peak(const ws_tract *tract, int64_t x, int64_t y)
{
    return tract->peaks[(y >> WS_BLOCK_BITS & (WS_TRACT_BLOCKS - 1)) * WS_TRACT_BLOCKS +
                        (x >> WS_BLOCK_BITS & (WS_TRACT_BLOCKS - 1))];
}

#endif
