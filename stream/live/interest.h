/* What one source wants of a square of tiles: plain geometry. */
#ifndef WS_INTEREST_H
#define WS_INTEREST_H

#include "partition/grid.h"

/* In order of urgency. */
typedef enum ws_need {
    WS_WANTED, /* in range or in the cone now: it must be resident and decoded */
    WS_PASSED, /* it was in range on the way from the last position */
    WS_AHEAD,  /* in the margin, and the source is heading for it */
    WS_KEPT,   /* in the margin: it may stay, but is not loaded */
    WS_UNNEEDED
} ws_need;

typedef struct ws_interest {
    ws_need need;
    int32_t priority;
    double seconds; /* until it comes in range */
    double distance;
} ws_interest;

typedef struct ws_mover {
    ws_stream_source source; /* with `facing` a unit vector, or (0, 0) if it has never had one */
    double came_from[2];
} ws_mover;

/* Takes from the mover as it was, if `old` is not NULL, what it needs of its past: its facing and, unless it
   has jumped, the start of its last step. */
void ws__mover_follow(ws_mover *mover, const ws_mover *old, bool jumped, uint32_t cell_side);

ws_status ws__check_cone(uint32_t range, double degrees, ws_error *error);

static inline bool ws__need_loads(ws_need need)
{
    return need < WS_KEPT;
}

/* `held`: the square is resident, or its load is under way. */
static inline bool ws__need_lets_go(ws_need need, bool held)
{
    return need == WS_UNNEEDED || (need == WS_KEPT && !held);
}

ws_interest ws__interest(const ws_mover *mover, ws_box square);

/* If so, the need is not WS_UNNEEDED. */
bool ws__within_margin(const ws_stream_source *source, ws_box square);

/* Negative if `a` should be loaded first. */
int ws__interest_compare(const ws_interest *a, const ws_interest *b);

/* The aligned squares of `side` tiles that meet `bounds`, and hold every tile that the source has any
   interest in. Whole squares: a cell at the map's edge is wanted by its square, not by the tiles that it
   happens to have. */
ws_box ws__mover_squares(const ws_mover *mover, ws_box bounds, uint32_t side);

/* The most aligned squares of `side` tiles that the source can want at once, wherever it stands. */
double ws__most_wanted(const ws_stream_source *source, double side);

#endif
