/* What `view` has to say: its viewpoints, and what they come to. */
#ifndef REPORT_VIEWS_H
#define REPORT_VIEWS_H

#include "tools/report/report.h"
#include "tools/report/text.h"

typedef struct view_totals {
    const ws_map *map;
    ws_map_rules rules; /* from views_rules */
    uint64_t samples, over_budget;
    uint64_t most_planes, most_cost;
    double all_planes, all_cost;
} view_totals;

typedef struct view_place {
    view_totals *on;
    ws_point at;
    ws_demand worst; /* without its modules */
} view_place;

typedef struct view_survey {
    ws_view_options options;
    bool at_one_place; /* in place of the lattice */
    ws_point at;
    view_totals *maps;
    size_t map_count;
    view_totals *at_hand; /* the map that is being listed */
    view_place *places;   /* the worst first */
    size_t place_count, most_places;
} view_survey;

/* The map's rules, with the options' settings in their place. */
ws_status views_rules(ws_snapshot *snapshot, const ws_map *map, const ws_view_options *options,
                      ws_map_rules *rules, ws_error *error);

/* Hands `take` the viewpoints, up to the report's limit, and adds them to the totals. */
ws_status views_list(report *run, void (*take)(void *context, const ws_viewpoint *viewpoint), void *context);

/* Fills the totals and the worst places, which text needs before it prints anything. */
ws_status views_find_worst(report *run);

/* "north", "northeast" and so on for each eighth of a turn; NULL past the last. */
const char *compass_name(size_t eighth);

/* "facing northeast", or "facing 30°". */
phrase prose_facing(uint32_t heading);

/* "planes 140 (over the budget of 128)" */
phrase prose_load(const ws_demand *load);

#endif
