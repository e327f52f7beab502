/* The one rule for a move between neighbouring surfaces, inside cells and across their seams. */
#ifndef WS_MOVE_H
#define WS_MOVE_H

#include "partition/grid.h"
#include "partition/rules/rules.h"

/* What a move needs to know of a surface. */
typedef struct ws_footing {
    int32_t floor;
    uint32_t headroom; /* up to its ceiling; WS_OPEN_SKY if it has none */
    bool fenced;
    uint8_t enter_from, exit_to;
} ws_footing;

#define WS_OPEN_SKY UINT32_MAX

static inline ws_footing ws__footing(const ws_traits *traits, int32_t floor)
{
    return (ws_footing){floor, WS_OPEN_SKY, traits->fenced, traits->enter_from, traits->exit_to};
}

static inline bool ws__same_footing(const ws_footing *a, const ws_footing *b)
{
    return a->floor == b->floor && a->headroom == b->headroom && a->fenced == b->fenced &&
           a->enter_from == b->enter_from && a->exit_to == b->exit_to;
}

/* The ws_side by which a straight move in this direction leaves a tile. */
static inline uint32_t ws__side_toward(uint32_t direction)
{
    return 1U << ((direction / 2 + 1) % 4);
}

static inline bool ws__can_move(const ws_agent *agent, const ws_footing *from, const ws_footing *to,
                                uint32_t direction)
{
    int64_t climb = (int64_t)to->floor - from->floor;
    int64_t gap = WS_MIN(from->headroom - WS_MAX(climb, 0), to->headroom + WS_MIN(climb, 0));
    if (climb > agent->step_up || -climb > agent->max_drop || gap < agent->height)
        return false;
    if (direction & 1)
        return agent->neighbours == 8 && !from->fenced && !to->fenced;
    return (from->exit_to & ws__side_toward(direction)) && (to->enter_from & ws__side_toward(direction ^ 4));
}

#endif
