/* Findings in words that a level designer can act on. Each gives NULL if memory runs out. */
#ifndef WS_WORDS_H
#define WS_WORDS_H

#include "metrics/rank.h"
#include "metrics/reach/solve.h"

typedef struct ws_phrase {
    char text[64];
} ws_phrase;

/* "1 tile", "1,204 tiles" */
ws_phrase ws__counted(uint64_t count, const char *noun);

/* A pocket, trap, occluded square or reuse window. */
const char *ws__words_for_flaw(const ws_flaw *flaw, ws_arena *arena);

/* The finding has its overrun. */
const char *ws__words_for_hot_spot(const ws_finding *finding, ws_arena *arena);

const char *ws__words_for_map_reuse(const ws_map *figures, const ws_rules *rules, ws_arena *arena);
const char *ws__words_for_lost_map(const ws_map *figures, ws_arena *arena);
const char *ws__words_for_marker(const ws_marker *marker, const ws_outcome *outcome, bool has_map,
                                 ws_arena *arena);
const char *ws__words_for_link(const ws_link *link, const ws_outcome *outcome, bool has_own_map,
                               ws_arena *arena);

/* `name` is a marker's or link's; `whole_map` is for the findings about all of a map. */
const char *ws__finding_id(const ws_flaw *flaw, const char *map, const char *name, bool whole_map,
                           ws_arena *arena);

#endif
