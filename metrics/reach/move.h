/* The one rule for a move between neighbouring surfaces, inside cells and across their seams. */
#ifndef WS_MOVE_H
#define WS_MOVE_H

#include "partition/columns.h"
#include "partition/grid.h"
#include "partition/rules/rules.h"

/* What a move needs to know of a surface. */
typedef struct ws_footing {
    int32_t floor;
    uint32_t headroom; /* up to its ceiling; WS_OPEN_SKY if it has none */
    bool fenced;
    uint8_t enter_from, exit_to;
} ws_footing;

static inline ws_footing ws__footing(const ws_traits *traits, int32_t floor, uint32_t headroom)
{
    return (ws_footing){floor, headroom, traits->fenced, traits->enter_from, traits->exit_to};
}

/* With no fence. */
static inline ws_footing ws__plain_footing(int32_t floor, uint32_t headroom)
{
    return (ws_footing){floor, headroom, false, WS_ALL_SIDES, WS_ALL_SIDES};
}

/* The lower ceiling less the higher floor. */
static inline int64_t ws__clearance(const ws_footing *a, const ws_footing *b)
{
    int64_t climb = (int64_t)b->floor - a->floor;
    return WS_MIN(a->headroom - WS_MAX(climb, 0), b->headroom + WS_MIN(climb, 0));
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
    if (climb > agent->step_up || -climb > agent->max_drop || ws__clearance(from, to) < agent->height)
        return false;
    if (direction & 1)
        return agent->neighbours == 8 && !from->fenced && !to->fenced;
    return (from->exit_to & ws__side_toward(direction)) && (to->enter_from & ws__side_toward(direction ^ 4));
}

enum {
    WS_MOVES_FORTH = 1,
    WS_MOVES_BACK = 2,
    WS_MOVES_BOTH_WAYS = 3
};

static inline uint32_t ws__moves_between(const ws_agent *agent, const ws_footing *here,
                                         const ws_footing *there, uint32_t direction)
{
    return (ws__can_move(agent, here, there, direction) ? WS_MOVES_FORTH : 0U) |
           (ws__can_move(agent, there, here, direction ^ 4) ? WS_MOVES_BACK : 0U);
}

#endif
