/* Looks at the tiles in and round one region: the cheapest way into a pocket, and where players enter a trap.
 */
#ifndef WS_SURVEY_H
#define WS_SURVEY_H

#include "metrics/reach/move.h"
#include "partition/base/table.h"

/* A surface, with its verdicts. */
typedef struct ws_site {
    ws_name module;   /* 0 if there is none */
    ws_traits traits; /* not walkable where the agent does not fit */
    int32_t floor;
    uint32_t headroom;
    uint32_t storey; /* how many surfaces lie under it */
    bool reachable, trapped, is_highest;
} ws_site;

enum {
    WS_SURVEYED_STOREYS = 1024 /* higher ones are not looked at */
};

typedef struct ws_survey_step {
    int32_t x, y;
    uint16_t storey;
    uint16_t back; /* the direction and the storey of the surface that it was come to from */
} ws_survey_step;

typedef WS_LIST(ws_survey_step) ws_survey_steps;

/* The caller sets the first four fields, and zeroes the rest. */
typedef struct ws_survey {
    const ws_agent *agent;
    void *context;
    ws_site (*site)(void *context, int32_t x, int32_t y, uint32_t storey);
    uint64_t most_tiles; /* that it may look at */

    uint64_t tiles_seen;
    ws_survey_steps region;
    bool is_whole;  /* that is all of it */
    ws_arena arena; /* has failed if memory ran out */
    ws_table pages; /* of marks */
    uint64_t last_page_key, last_page;
} ws_survey;

/* Floods the region of a walkable surface. False if it is too large. A way in or a trap needs it whole. */
bool ws__survey_region(ws_survey *survey, int32_t x, int32_t y, uint32_t storey);
bool ws__survey_holds(const ws_survey *survey, int32_t x, int32_t y, uint32_t storey);

typedef struct ws_way_in {
    bool cut_short;         /* the search ran out of tiles to look at, so it gives only a barrier */
    uint32_t tiles_to_open; /* blocked ones, and walkable ones behind a step or ledge */
    ws_point first;         /* of those, from the reachable side */
    ws_name lock;           /* the first on the way, or 0 */
    ws_point lock_at;
    ws_barrier barrier; /* the one that is farthest past its limit */
} ws_way_in;

/* The way from reachable ground that changes the fewest tiles, up to WS_MOST_TILES_TO_OPEN; of several, the
 * one with the slightest barrier. */
ws_way_in ws__survey_way_in(ws_survey *survey);

enum {
    WS_MOST_TILES_TO_OPEN = 64
};

/* The slightest barrier round as much of the region as has been flooded from its anchor: from reachable
 * ground if any is there. */
ws_barrier ws__survey_barrier(ws_survey *survey);

typedef struct ws_whole_trap {
    bool is_whole; /* false if it is too large, and the rest speaks only of the region */
    uint64_t tiles;
    ws_point anchor;
    ws_box bounds;
    bool has_entry;
    ws_point entry; /* the first trapped tile that one move from safe ground leads onto */
} ws_whole_trap;

/* The trapped ground that touches the region. ws__survey_holds then speaks of all of it. */
ws_whole_trap ws__survey_trap(ws_survey *survey);

void ws__survey_free(ws_survey *survey);

#endif
