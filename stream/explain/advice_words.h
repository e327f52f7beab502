/* Advice in words. If memory runs out, the arena has failed. */
#ifndef WS_ADVICE_WORDS_H
#define WS_ADVICE_WORDS_H

#include "stream/explain/adviser.h"

typedef struct ws_missing_key {
    const char *key;        /* NULL if none is missing */
    const ws_marker *giver; /* one that would grant it, or NULL */
    const ws_link *link;    /* what it shuts; if NULL, that is the tile at `lock_at` */
    ws_point lock_at;
} ws_missing_key;

/* `is_lost`: the pocket is all of the map. */
const char *ws__words_for_pocket(const ws_map *map, uint64_t tiles, bool is_lost, const ws_counsel *counsel,
                                 const ws_missing_key *missing, ws_arena *arena);

/* `passage` is the link that players come in by, if they do. */
const char *ws__words_for_trap(const ws_map *map, uint64_t tiles, const ws_advice *advice,
                               const ws_passage *passage, ws_arena *arena);

/* A sentence to follow another; "" if there is no barrier. */
const char *ws__words_for_barrier(const ws_map *map, const ws_barrier *barrier, ws_arena *arena);

#endif
