/* The parts that a merge is given: whether they make one whole scan of a world, and taking them in. */
#ifndef WS_MERGE_H
#define WS_MERGE_H

#include "stream/scan/part.h"
#include "stream/world.h"

typedef struct ws_given_part {
    ws_part shown;
    ws_part_head head;
} ws_given_part;

/* All zero but `world` and the paths is ready for use. Free `arena` afterwards. */
typedef struct ws_parts {
    ws_world *world;
    const char *const *paths; /* of files and folders */
    size_t path_count;
    ws_arena arena;
    WS_LIST(ws_given_part) all; /* by shard; those that nobody gave too */
} ws_parts;

/* Reads every part, and fills `all`. WS_BAD_PART, naming them, unless all are sound. */
ws_status ws__parts_check(ws_parts *parts, const ws_setup *setup, ws_error *error);

/* After that, and in a write transaction: makes their summaries the world's. */
ws_status ws__parts_take_in(const ws_parts *parts, const ws_setup *setup, ws_error *error);

/* Fills each part's message. WS_BAD_PART, with one message for all, unless they are sound. */
ws_status ws__parts_verdict(ws_parts *parts, ws_error *error);

#endif
