#include "metrics/reach/way.h"

static uint32_t map_of(const ws_trail *trail, uint32_t vertex)
{
    uint32_t map = trail->map_count - 1;
    while (trail->first_vertices[map] > vertex)
        map--;
    return map;
}

/* False if the vertex is open ground on the way, of which there is nothing to say. */
static bool leg_at(const ws_trail *trail, uint32_t vertex, ws_leg *leg)
{
    ws_name key = trail->locks[vertex];
    uint32_t before = trail->came_from[vertex];
    if (vertex >= trail->first_link)
        *leg = (ws_leg){(vertex - trail->first_link) % 2 ? WS_LEG_LINK_BACK : WS_LEG_LINK,
                        (vertex - trail->first_link) / 2, key};
    else if (before == WS_NO_VERTEX)
        *leg = (ws_leg){WS_LEG_LARGEST, map_of(trail, vertex), 0};
    else if (before >= trail->first_marker && before < trail->first_link)
        *leg = (ws_leg){WS_LEG_ENTRANCE, before - trail->first_marker, 0};
    else
        *leg = (ws_leg){WS_LEG_LOCK, map_of(trail, vertex), key};
    return leg->kind != WS_LEG_LOCK || key;
}

bool ws__way_to(const ws_solution *solution, uint32_t map, uint32_t vertex, ws_arena *arena, ws_legs *legs)
{
    const ws_trail *trail = &solution->trail;
    *legs = (ws_legs){0};
    ws_leg leg = {.kind = WS_LEG_LOCK};
    for (vertex += trail->first_vertices[map]; leg.kind > WS_LEG_LARGEST; vertex = trail->came_from[vertex])
        if (leg_at(trail, vertex, &leg) && !WS_PUSH(arena, legs, leg))
            return false;
    for (size_t i = 0; i < legs->count / 2; i++) {
        leg = legs->items[i];
        legs->items[i] = legs->items[legs->count - 1 - i];
        legs->items[legs->count - 1 - i] = leg;
    }
    return true;
}
