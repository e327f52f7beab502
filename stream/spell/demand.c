#include "stream/spell/demand.h"

#include "store/catalog.h"

const ws_module_share *const *ws__spell_blame(ws_store *store, const ws_blame *blame, ws_arena *arena)
{
    static const ws_module_share *const none[] = {NULL};
    if (!blame || !blame->count)
        return none;
    const ws_module_share **list = WS_NEW(arena, const ws_module_share *, blame->count + 1);
    for (uint32_t i = 0; list && i < blame->count; i++) {
        const ws_share *own = &blame->shares[i];
        ws_module_share share = {ws__store_name_text(store, own->module, arena), own->amount,
                                 own->placements};
        list[i] = ws__arena_copy(arena, &share, sizeof share);
    }
    if (!arena->failed)
        return list;
    ws__store_out_of_memory(store);
    return none;
}

ws_demand ws__spell_demand(ws_store *store, ws_measure measure, const ws_load *load, uint64_t budget,
                           ws_arena *arena)
{
    return (ws_demand){.measure = measure,
                       .amount = load->amount,
                       .budget = budget,
                       .heading = load->heading * WS_DEGREES_A_HEADING,
                       .heaviest = ws__spell_blame(store, &load->heaviest, arena),
                       .rare = ws__spell_blame(store, NULL, arena)};
}

static const ws_demand *worse_of(const ws_demand *planes, const ws_demand *cost)
{
    if (!planes->budget)
        return cost->budget || cost->amount ? cost : planes;
    return cost->budget && ws__compare_parts(cost->amount, cost->budget, planes->amount, planes->budget) > 0
               ? cost
               : planes;
}

bool ws__give_viewpoint(ws_store *store, const ws_map *map, const ws_view_settings *view, ws_point at,
                        uint32_t heading, const ws_outlook *outlook, ws_viewpoint_visitor visit,
                        void *context)
{
    ws_arena names = {0};
    ws_demand planes = ws__spell_demand(store, WS_MEASURE_PLANES, &outlook->planes, view->max_planes, &names);
    ws_demand cost = ws__spell_demand(store, WS_MEASURE_COST, &outlook->cost, view->max_cost, &names);
    if (heading != WS_WORST_HEADING)
        planes.heading = cost.heading = heading;
    const ws_demand *worst = worse_of(&planes, &cost);
    ws_viewpoint viewpoint = {.map = map->id,
                              .at = at,
                              .planes = &planes,
                              .cost = &cost,
                              .worst = worst,
                              .over_budget = worst->budget && worst->amount > worst->budget};
    ws_to_source(map->transform, at, viewpoint.source);
    bool goes_on = ws__store_check(store, NULL) == WS_OK && visit(context, &viewpoint);
    ws__arena_free(&names);
    return goes_on;
}
