/* Moves the sources of a stream along a route. */
#ifndef CLI_PLAYER_H
#define CLI_PLAYER_H

#include "tools/cli/session.h"
#include "tools/cli/track.h"

typedef struct known_map known_map;

typedef struct player {
    session *current;
    const char *route_name; /* for messages */
    uint32_t cell_side;
    stride pace;
    known_map *maps;
    ws_replay *replay; /* if not NULL, it takes the rows, and the tracks stay empty */
    track *tracks;
    source_mark *marks; /* for each track; without a map until its source is present */
    size_t track_count;
    size_t waiting; /* waypoints that have not been reached */
    bool complete;  /* no more will be added */
} player;

/* The session's world is open. Free the player afterwards, on failure too. */
ws_status player_begin(player *moving, session *current, const char *route_name);
void player_free(player *moving);

/* Fills in what the row leaves to the command line. Its names must outlive the player. */
ws_status player_add(player *moving, const ws_waypoint *row);

/* When a source next has to be shown to the stream; infinite if no waypoint is waiting. */
double player_next_stop(const player *moving);

/* Moves each source to where it is at `time`, but not past its next stop. */
ws_status player_advance(player *moving, ws_stream *stream, double time);

#endif
