/* What a place asks of a budget, and which modules are to blame. */
#ifndef WS_LOAD_H
#define WS_LOAD_H

#include "metrics/model.h"

enum {
    WS_MOST_BLAMED = 5,
    WS_HEADINGS = 8,
    WS_DEGREES_A_HEADING = 360 / WS_HEADINGS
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

/* Of amounts that are no greater than the limit themselves. */
static inline uint64_t ws__capped_sum(uint64_t a, uint64_t b)
{
    return WS_MIN(a + b, WS_LARGEST_LOAD);
}

/* Orders two amounts by the parts that they take of their budgets. */
static inline int ws__compare_parts(uint64_t a, uint64_t a_budget, uint64_t b, uint64_t b_budget)
{
    __extension__ unsigned __int128 left = (unsigned __int128)a * b_budget,
                                    right = (unsigned __int128)b * a_budget;
    return WS_COMPARE(left, right);
}

/* Shares must come in order. A full list takes no more. */
static inline void ws__blame_next(ws_blame *blame, ws_share share)
{
    if (blame->count < WS_MOST_BLAMED)
        blame->shares[blame->count++] = share;
}

#endif
