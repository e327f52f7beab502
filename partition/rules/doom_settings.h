/* The "doom" section of the rules: which maps of a WAD are read, and how they are played. */
#ifndef WS_RULES_DOOM_SETTINGS_H
#define WS_RULES_DOOM_SETTINGS_H

#include "partition/text/names.h"

typedef struct ws_doom_settings {
    ws_globs maps;     /* none: all */
    int32_t skill;     /* 1 to 5; 0 takes the things of every skill */
    int32_t run_speed; /* map units a tic; 0: no gap is jumped */
    bool wad_names;    /* the ids of maps start with the name of their WAD */
} ws_doom_settings;

#endif
