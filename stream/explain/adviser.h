/* Advice on a pocket or a trap, from its tiles and from the markers and links in it. */
#ifndef WS_ADVISER_H
#define WS_ADVISER_H

#include "stream/explain/atlas.h"

/* The caller sets `atlas.snapshot`, and zeroes the rest. Failures are recorded in the store. */
typedef struct ws_adviser {
    ws_atlas atlas;
    bool has_places;
    ws_places places;
    ws_arena places_arena;
    uint64_t work;  /* tiles and places looked at so far */
    ws_arena arena; /* of the last advice */
} ws_adviser;

/* One direction of a link. */
typedef struct ws_passage {
    const ws_link *link; /* NULL if there is none */
    const ws_spot *from, *to;
    bool starts_walkable, starts_reachable, starts_trapped;
    ws_point start; /* a walkable tile that it is taken from */
} ws_passage;

typedef struct ws_counsel {
    ws_advice advice;
    const char *message;
    ws_passage passage;    /* the most promising link into it */
    const ws_link *broken; /* of a map with nothing reachable: a link that aims at it but misses, or NULL */
    bool cut_short;        /* the search for a way in */
} ws_counsel;

/* For the unreachable or trapped region of tile `at`. False if that takes looking at over `most_tiles`. */
bool ws__advise_region(ws_adviser *adviser, ws_snapshot_entry *map, ws_point at, uint64_t most_tiles,
                       ws_counsel *counsel);

/* For a pocket that is too large for that: its message, with a barrier among the `most_tiles` nearest its
   anchor if there is one. Valid until the next advice. */
const char *ws__glance_at_pocket(ws_adviser *adviser, ws_snapshot_entry *map, const ws_finding *pocket,
                                 uint64_t most_tiles);

/* For a map with nothing reachable. */
bool ws__advise_lost_map(ws_adviser *adviser, ws_snapshot_entry *map, ws_counsel *counsel);

void ws__adviser_free(ws_adviser *adviser);

#endif
