/* What `view` has to say: its viewpoints, and what they come to. */
#ifndef REPORT_VIEWS_H
#define REPORT_VIEWS_H

#include "tools/base/phrases.h"
#include "tools/base/view_rules.h"
#include "tools/report/report.h"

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

/* Hands `take` the viewpoints, up to the report's limit, and adds them to the totals. */
ws_status views_list(report *run, void (*take)(void *context, const ws_viewpoint *viewpoint), void *context);

/* Fills the totals and the worst places, which text needs before it prints anything. */
ws_status views_find_worst(report *run);

#endif
