#include "tools/report/views.h"

#include <stdlib.h>
#include <string.h>

enum {
    STRIDES_APART = 4 /* nearer samples are one place */
};

static void add_to_totals(view_totals *totals, const ws_viewpoint *viewpoint)
{
    uint64_t planes = viewpoint->planes->amount, cost = viewpoint->cost->amount;
    totals->samples++;
    totals->over_budget += viewpoint->over_budget;
    totals->most_planes = planes > totals->most_planes ? planes : totals->most_planes;
    totals->most_cost = cost > totals->most_cost ? cost : totals->most_cost;
    totals->all_planes += (double)planes;
    totals->all_cost += (double)cost;
}

typedef struct view_listing {
    report *run;
    void (*take)(void *context, const ws_viewpoint *viewpoint);
    void *context;
} view_listing;

static ws_status visit_maps(view_listing *list, ws_viewpoint_visitor visit)
{
    report *run = list->run;
    view_survey *survey = run->views;
    ws_status status = WS_OK;
    for (size_t i = 0; status == WS_OK && !run->cut && i < survey->map_count; i++) {
        survey->at_hand = &survey->maps[i];
        const ws_map *map = survey->at_hand->map;
        status = survey->at_one_place
                     ? ws_snapshot_viewpoint(run->snapshot, map, &survey->options, survey->at,
                                             WS_WORST_HEADING, visit, list, run->error)
                     : ws_snapshot_viewpoints(run->snapshot, map, &survey->options, visit, list, run->error);
    }
    return status;
}

static bool list_viewpoint(void *context, const ws_viewpoint *viewpoint)
{
    view_listing *list = context;
    report *run = list->run;
    run->cut = run->limit_chosen && run->query.limit > 0 && run->listed == run->query.limit;
    if (run->cut)
        return false;
    run->listed++;
    add_to_totals(list->run->views->at_hand, viewpoint);
    list->take(list->context, viewpoint);
    return report_goes_on(run);
}

ws_status views_list(report *run, void (*take)(void *context, const ws_viewpoint *viewpoint), void *context)
{
    run->listed = 0;
    run->cut = false;
    return visit_maps(&(view_listing){.run = run, .take = take, .context = context}, list_viewpoint);
}

/* Loads with a budget come first, by their part of it; then costs; then planes. */
static bool is_worse(const ws_demand *a, const ws_demand *b)
{
    if (!a->budget != !b->budget)
        return a->budget;
    if (a->budget)
        return (double)a->amount / (double)a->budget > (double)b->amount / (double)b->budget;
    return a->measure == b->measure ? a->amount > b->amount : a->measure == WS_MEASURE_COST;
}

static bool are_one_place(const view_place *a, const view_place *b)
{
    int64_t near = (int64_t)a->on->rules.view_stride * STRIDES_APART;
    return a->on == b->on && llabs((int64_t)a->at.x - b->at.x) <= near &&
           llabs((int64_t)a->at.y - b->at.y) <= near;
}

/* A place gives way to a worse one beside it, so that one hot spot does not fill the list. */
static void rank_place(view_survey *survey, view_place place)
{
    view_place *places = survey->places;
    size_t rank = 0;
    for (; rank < survey->place_count && !is_worse(&place.worst, &places[rank].worst); rank++)
        if (are_one_place(&place, &places[rank]))
            return;
    if (rank == survey->most_places)
        return;
    size_t kept = rank;
    for (size_t i = rank; i < survey->place_count; i++)
        if (kept + 1 < survey->most_places && !are_one_place(&place, &places[i]))
            places[kept++] = places[i];
    memmove(&places[rank + 1], &places[rank], (kept - rank) * sizeof *places);
    places[rank] = place;
    survey->place_count = kept + 1;
}

static bool rank_viewpoint(void *context, const ws_viewpoint *viewpoint)
{
    view_listing *list = context;
    view_place place = {list->run->views->at_hand, viewpoint->at, *viewpoint->worst};
    place.worst.heaviest = NULL;
    add_to_totals(list->run->views->at_hand, viewpoint);
    rank_place(list->run->views, place);
    return true;
}

ws_status views_find_worst(report *run)
{
    return visit_maps(&(view_listing){.run = run}, rank_viewpoint);
}
