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

ws_interest ws__interest(const ws_mover *mover, ws_box square);

/* Negative if `a` should be loaded first. */
int ws__interest_compare(const ws_interest *a, const ws_interest *b);

/* Holds every tile that the source has any interest in. */
ws_box ws__mover_box(const ws_mover *mover);

/* The most aligned squares of `side` tiles that the source can want at once, wherever it stands. */
double ws__most_wanted(const ws_stream_source *source, double side);

#endif
