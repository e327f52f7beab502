/* The queue of a search for the way into a pocket: the lowest cost first, then excess, then the oldest. */
#ifndef WS_APPROACHES_H
#define WS_APPROACHES_H

#include "metrics/reach/survey.h"

/* A way into the pocket from one surface. */
typedef struct ws_approach {
    ws_survey_step step;
    uint32_t cost;   /* tiles to change */
    uint32_t excess; /* how far its worst barrier is past its limit */
    uint32_t number; /* set by the queue */
} ws_approach;

/* Most approaches have no excess, and cost the same as the last one taken or one more. They wait in a line
   for even costs or one for odd, and only the others need the heap. All zero is an empty queue. */
typedef struct ws_approaches {
    WS_LIST(ws_approach) lines[2], heap;
    size_t served[2]; /* of each line */
    uint32_t added;
} ws_approaches;

/* Running out of memory shows in the arena. */
void ws__add_approach(ws_approaches *queue, ws_arena *arena, ws_approach approach);

/* False if the queue is empty. */
bool ws__take_approach(ws_approaches *queue, ws_approach *first);

#endif
