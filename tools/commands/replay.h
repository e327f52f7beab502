/* `stream --bandwidth`: the route in simulated time. */
#ifndef COMMANDS_REPLAY_H
#define COMMANDS_REPLAY_H

#include "tools/commands/playback.h"

/* Refuses the options that only a real stream has. */
ws_status replay_check_options(const arguments *args, ws_error *error);

/* The route is open, and its player has a replay. */
ws_status replay_and_report(playback *play);

#endif
