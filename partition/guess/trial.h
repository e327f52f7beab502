/* An import that keeps no tiles. It proves that the guessed rules work, and tells what they lead to. */
#ifndef WS_GUESS_TRIAL_H
#define WS_GUESS_TRIAL_H

#include "partition/guess/tally.h"
#include "partition/places.h"

enum {
    WS_FURTHEST_GROUND = 4 /* tiles */
};

/* A place whose distance to walkable ground is wanted. */
typedef struct ws_sounding {
    ws_spot spot;
    int32_t distance; /* in x or y, whichever is more; above WS_FURTHEST_GROUND if there is none so near */
} ws_sounding;

typedef struct ws_trial {
    WS_LIST(ws_sounding) soundings; /* given by the caller */
    WS_LIST(const char *) maps;     /* sorted */
    uint64_t entrances, links, tiles, walkable;
    bool has_ceilings; /* `walkable` takes no account of them */
} ws_trial;

/* Imports the sources with the rules so far. */
ws_status ws__trial_run(ws_guess *guess, ws_trial *trial);

/* A NULL id stands for the only map. */
bool ws__trial_has_map(const ws_trial *trial, const char *id);

/* Counts the values of an image. Fails if it has more than a tally holds. */
ws_status ws__image_census(ws_guess *guess, const char *path, ws_tally *values, ws_error *error);

/* If the values of an 8-bit image are many greys, makes the rules read it as a heightmap. */
bool ws__adopt_shallow_heightmap(ws_guess *guess, const ws_project_file *file, const ws_tally *values);

#endif
