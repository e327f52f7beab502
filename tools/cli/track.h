/* The way of one source: the waypoints that it has yet to reach, and where it is between two of them. */
#ifndef CLI_TRACK_H
#define CLI_TRACK_H

#include "tools/report/text/stream_picture.h"

typedef struct waypoint {
    double time, position[2];
    const map_outline *map;
    uint32_t range, margin;
    int32_t priority;
} waypoint;

/* All zero is a source that has no waypoint yet. */
typedef struct track {
    waypoint *ahead; /* those from `next` to `count` are still to come */
    size_t next, count, capacity;
    bool present;  /* it has reached its first waypoint */
    waypoint last; /* the one that it reached last, whose settings hold */
    double share;  /* of the way from there to the next, from 0 to 1 */
    double position[2], velocity[2];
    bool jumped; /* its last move skipped the way */
} track;

/* How far a track may go before the stream has to see it. */
typedef struct stride {
    double length;      /* tiles, near its map */
    double extra_reach; /* tiles beyond range and margin at which it could still want a cell */
} stride;

/* False if memory runs out. */
bool track_add(track *way, const waypoint *point);
void track_free(track *way);

/* The time of its next waypoint, or of the end of its next stride if that is sooner; infinite if it has
   reached them all. */
double track_next_stop(const track *way, stride pace);

/* Moves it to where it is at `time`, but not past its next stop. False if nothing has changed. */
bool track_advance(track *way, stride pace, double time);

#endif
