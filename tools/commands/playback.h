/* The loop of `stream`: it takes in the route, moves the sources, turns the stream and shows what happens. */
#ifndef COMMANDS_PLAYBACK_H
#define COMMANDS_PLAYBACK_H

#include "tools/cli/player.h"

typedef struct playback {
    session *current;
    ws_route *route;
    ws_stream *stream;
    player moving;
    const report_format *format;
    stream_picture *picture; /* or NULL, if the format writes each event */
    bool live;               /* the route comes from standard input */
    bool input_ended;
    double time;  /* on the route, in seconds */
    double shown; /* when the output was last brought up to date */
} playback;

/* Hands every row of a route file to the player. */
ws_status playback_read_file(playback *play);

/* The same for all of standard input, if the player has a replay. */
ws_status playback_read_input(playback *play);

/* Follows the route to its end. WS_INTERRUPTED after a signal, or once the output has failed. */
ws_status playback_run(playback *play);

/* For ws_stream_options.on_event, with the playback as its context. */
void playback_note_event(void *context, const ws_event *event);

/* What the picture would show now. */
stream_scene playback_scene(const playback *play);

#endif
