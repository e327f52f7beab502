/* Regions, reachability and traps, each by flood fill over single surfaces. */
#include "tests/reference/steps.h"

#include <stdlib.h>

/* The first four are in the order of ref_side. */
static const int steps[8][2] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}};

/* One surface to another, by a link that is not broken. */
typedef struct hop {
    ref_surface *from, *to;
    const char *key;
} hop;

typedef struct search {
    ref_audit *audit;
    ref_surfaces pending;
    hop *hops;
    size_t hop_count;
} search;

static ref_surface *surface_under(const ref_map_audit *map, const ref_spot *spot, int64_t x, int64_t y)
{
    ref_stack stack = ref_stack_at(map, x, y);
    ref_surface *highest = NULL;
    for (ref_surface *surface = stack.first; surface < stack.end; surface++)
        if (!spot->has_z || surface->at.z <= spot->at.z)
            highest = surface;
    return highest;
}

ref_surface *ref_surface_of(const ref_audit *audit, const ref_spot *spot)
{
    int map = ref_find_map(audit->world, spot->map);
    return map < 0 ? NULL : surface_under(&audit->maps[map], spot, spot->at.x, spot->at.y);
}

static ref_surfaces gather(const ref_audit *audit, const ref_area *area, int32_t reach, bool every_storey)
{
    int64_t width = area->width + 2 * reach, height = area->height + 2 * reach;
    int64_t x0 = (int64_t)area->spot.at.x - reach, y0 = (int64_t)area->spot.at.y - reach;
    ref_surfaces found = {ref_allocate((size_t)(width * height) * REF_MAX_COLUMN, sizeof *found.items), 0};
    int index = ref_find_map(audit->world, area->spot.map);
    for (int64_t i = 0; index >= 0 && i < width * height; i++) {
        const ref_map_audit *map = &audit->maps[index];
        int64_t x = x0 + i % width, y = y0 + i / width;
        ref_stack stack = ref_stack_at(map, x, y);
        for (ref_surface *surface = stack.first; surface < stack.end; surface++)
            if (surface->walkable && (every_storey || surface == surface_under(map, &area->spot, x, y)))
                found.items[found.count++] = surface;
    }
    return found;
}

ref_surfaces ref_walkable_in(const ref_audit *audit, const ref_area *area, int32_t reach)
{
    return gather(audit, area, reach, reach > 0);
}

ref_surfaces ref_triggers(const ref_audit *audit, const ref_link *link)
{
    return gather(audit, &link->from, 0, !link->from.spot.has_z);
}

bool ref_any_reachable(ref_surfaces surfaces)
{
    bool any = false;
    for (size_t i = 0; i < surfaces.count; i++)
        any |= surfaces.items[i]->reachable;
    free(surfaces.items);
    return any;
}

const char *ref_link_fault(const ref_audit *audit, const ref_link *link)
{
    if (ref_find_map(audit->world, link->from.spot.map) < 0 || ref_find_map(audit->world, link->to.map) < 0)
        return "missingMap";
    const ref_surface *landing = ref_surface_of(audit, &link->to);
    if (!landing)
        return "outOfBounds";
    if (!landing->walkable)
        return "blockedLanding";
    ref_surfaces triggers = ref_triggers(audit, link);
    free(triggers.items);
    return triggers.count ? NULL : "blockedTrigger";
}

/* ---- Moves ---- */

/* The walkable surfaces of the tiles that the agent can step to, each with its step. */
typedef struct neighbours {
    struct {
        ref_surface *surface;
        int step;
    } items[8 * REF_MAX_COLUMN];
    int count;
} neighbours;

static void find_neighbours(const ref_audit *audit, const ref_surface *from, neighbours *near)
{
    const ref_map_audit *map = &audit->maps[from->map];
    near->count = 0;
    for (int step = 0; step < map->rules->agent.neighbours; step++) {
        ref_stack stack =
            ref_stack_at(map, (int64_t)from->at.x + steps[step][0], (int64_t)from->at.y + steps[step][1]);
        for (ref_surface *next = stack.first; next < stack.end; next++) {
            near->items[near->count].surface = next;
            near->items[near->count].step = step;
            near->count += next->walkable;
        }
    }
}

static int reverse(int step)
{
    return step ^ 2;
}

static bool has_fence(const ref_module *module)
{
    return module->enter_from.given || module->exit_to.given;
}

static bool lets_through(const ref_fence *fence, int side)
{
    return !fence->given || fence->open[side];
}

/* Whether heights and fences allow a step; locks are another matter. */
static bool can_step(const ref_audit *audit, const ref_surface *from, const ref_surface *to, int step)
{
    const ref_agent *agent = &audit->maps[from->map].rules->agent;
    int64_t climb = (int64_t)to->at.z - from->at.z;
    if (climb > agent->step_up || -climb > agent->max_drop || ref_clearance(from, to) < agent->height)
        return false;
    if (step >= REF_SIDES)
        return !has_fence(from->module) && !has_fence(to->module);
    return lets_through(&from->module->exit_to, step) && lets_through(&to->module->enter_from, reverse(step));
}

static bool holds_key(const ref_audit *audit, const char *key)
{
    bool held = key[0] == '\0';
    for (int i = 0; i < audit->world->marker_count && !held; i++)
        held = audit->marker_reached[i] && ref_same(audit->world->markers[i].grants, key);
    return held;
}

/* A lock guards the way into a region, not the moves inside it. */
static bool is_unlocked(const ref_audit *audit, const ref_surface *from, const ref_surface *to)
{
    return from->region == to->region || holds_key(audit, to->module->key);
}

static bool can_move(const ref_audit *audit, const ref_surface *from, const ref_surface *to, int step)
{
    return can_step(audit, from, to, step) && is_unlocked(audit, from, to);
}

static bool can_hop(const ref_audit *audit, const hop *way)
{
    return holds_key(audit, way->key) && is_unlocked(audit, way->from, way->to);
}

static void push(search *state, ref_surface *surface)
{
    state->pending.items[state->pending.count++] = surface;
}

static ref_surface *pop(search *state)
{
    return state->pending.count ? state->pending.items[--state->pending.count] : NULL;
}

/* ---- Regions ---- */

static void fill_region(search *state, ref_surface *anchor, ref_region *region)
{
    *region = (ref_region){.anchor = anchor, .bounds = ref_box_of(anchor->at)};
    anchor->region = region;
    for (ref_surface *here = anchor; here; here = pop(state)) {
        region->tiles++;
        region->bounds = ref_box_union(region->bounds, ref_box_of(here->at));
        neighbours near;
        find_neighbours(state->audit, here, &near);
        for (int i = 0; i < near.count; i++) {
            ref_surface *next = near.items[i].surface;
            int step = near.items[i].step;
            if (!next->region && ref_same(here->module->key, next->module->key) &&
                can_step(state->audit, here, next, step) &&
                can_step(state->audit, next, here, reverse(step))) {
                next->region = region;
                push(state, next);
            }
        }
    }
}

static void label_regions(search *state, ref_map_audit *map)
{
    for (size_t i = 0; i < map->surface_count; i++) {
        ref_surface *surface = &map->surfaces[i];
        if (surface->walkable && !surface->region)
            fill_region(state, surface, &map->regions[map->region_count++]);
    }
}

/* ---- The start ---- */

static bool start_at(const ref_audit *audit, ref_surface *entrance)
{
    if (entrance->walkable) {
        entrance->start = true;
        return true;
    }
    bool started = false;
    neighbours near;
    find_neighbours(audit, entrance, &near);
    for (int i = 0; i < near.count; i++) {
        ref_surface *next = near.items[i].surface;
        int step = near.items[i].step;
        if (can_step(audit, entrance, next, step))
            started = next->start = true;
    }
    return started;
}

static void start_in_largest_region(ref_map_audit *map)
{
    const ref_region *largest = map->regions;
    for (size_t i = 0; i < map->region_count; i++)
        if (map->regions[i].tiles > largest->tiles)
            largest = &map->regions[i];
    for (size_t i = 0; i < map->surface_count; i++)
        map->surfaces[i].start = map->surfaces[i].region == largest;
}

static void choose_starts(ref_audit *audit)
{
    const ref_world *world = audit->world;
    audit->starts_from_largest = true;
    for (int i = 0; i < world->marker_count; i++) {
        if (ref_same(world->markers[i].kind, "entrance")) {
            ref_surface *entrance = ref_surface_of(audit, &world->markers[i].area.spot);
            audit->marker_reached[i] = entrance && start_at(audit, entrance);
            audit->starts_from_largest = false;
        }
    }
    for (int i = 0; audit->starts_from_largest && i < world->map_count; i++)
        start_in_largest_region(&audit->maps[i]);
}

/* ---- Forward from the start ---- */

static void add_hops(search *state, const ref_link *link)
{
    ref_surface *landing = ref_surface_of(state->audit, &link->to);
    ref_surfaces triggers = ref_triggers(state->audit, link);
    for (size_t i = 0; i < triggers.count; i++) {
        state->hops[state->hop_count++] = (hop){triggers.items[i], landing, link->key};
        if (link->two_way)
            state->hops[state->hop_count++] = (hop){landing, triggers.items[i], link->key};
    }
    free(triggers.items);
}

static void list_hops(search *state)
{
    const ref_world *world = state->audit->world;
    size_t room = 0;
    for (int i = 0; i < world->link_count; i++)
        room += 2 * (size_t)world->links[i].from.width * (size_t)world->links[i].from.height;
    state->hops = ref_allocate(room * REF_MAX_COLUMN, sizeof *state->hops);
    for (int i = 0; i < world->link_count; i++)
        if (!ref_link_fault(state->audit, &world->links[i]))
            add_hops(state, &world->links[i]);
}

static void arrive(search *state, ref_surface *surface)
{
    if (!surface->reachable)
        push(state, surface);
    surface->reachable = true;
}

static void spread_forward(search *state)
{
    while (state->pending.count) {
        for (ref_surface *here = pop(state); here; here = pop(state)) {
            neighbours near;
            find_neighbours(state->audit, here, &near);
            for (int i = 0; i < near.count; i++) {
                ref_surface *next = near.items[i].surface;
                int step = near.items[i].step;
                if (can_move(state->audit, here, next, step))
                    arrive(state, next);
            }
        }
        for (size_t i = 0; i < state->hop_count; i++)
            if (state->hops[i].from->reachable && can_hop(state->audit, &state->hops[i]))
                arrive(state, state->hops[i].to);
    }
}

/* Walks from the start afresh, with the keys found so far. Returns whether that gave a key. */
static bool explore(search *state)
{
    ref_audit *audit = state->audit;
    for (int m = 0; m < audit->world->map_count; m++) {
        for (size_t i = 0; i < audit->maps[m].surface_count; i++) {
            ref_surface *surface = &audit->maps[m].surfaces[i];
            surface->reachable = false;
            if (surface->start)
                arrive(state, surface);
        }
    }
    spread_forward(state);
    bool gained = false;
    for (int i = 0; i < audit->world->marker_count; i++) {
        const ref_marker *marker = &audit->world->markers[i];
        if (audit->marker_reached[i] || ref_same(marker->kind, "entrance"))
            continue;
        audit->marker_reached[i] = ref_any_reachable(ref_walkable_in(audit, &marker->area, marker->reach));
        gained |= audit->marker_reached[i] && marker->grants[0];
    }
    return gained;
}

/* ---- Backward from the start and the exits ---- */

static void release(search *state, ref_surface *surface)
{
    if (surface->trapped)
        push(state, surface);
    surface->trapped = false;
}

static void spread_backward(search *state)
{
    while (state->pending.count) {
        for (ref_surface *here = pop(state); here; here = pop(state)) {
            neighbours near;
            find_neighbours(state->audit, here, &near);
            for (int i = 0; i < near.count; i++) {
                ref_surface *before = near.items[i].surface;
                int step = near.items[i].step;
                if (can_move(state->audit, before, here, reverse(step)))
                    release(state, before);
            }
        }
        for (size_t i = 0; i < state->hop_count; i++) {
            const hop *way = &state->hops[i];
            if (way->to->reachable && !way->to->trapped && can_hop(state->audit, way))
                release(state, way->from);
        }
    }
}

static void release_exit(search *state, const ref_marker *marker)
{
    ref_surfaces near = ref_walkable_in(state->audit, &marker->area, marker->reach);
    for (size_t i = 0; i < near.count; i++)
        release(state, near.items[i]);
    free(near.items);
}

static void find_traps(search *state)
{
    const ref_world *world = state->audit->world;
    for (int m = 0; m < world->map_count; m++) {
        for (size_t i = 0; i < state->audit->maps[m].surface_count; i++) {
            ref_surface *surface = &state->audit->maps[m].surfaces[i];
            surface->trapped = surface->reachable;
            if (surface->start)
                release(state, surface);
        }
    }
    for (int i = 0; i < world->marker_count; i++)
        if (ref_same(world->markers[i].kind, "exit"))
            release_exit(state, &world->markers[i]);
    spread_backward(state);
}

void ref_solve_reach(ref_audit *audit)
{
    size_t surface_count = 0;
    for (int i = 0; i < audit->world->map_count; i++)
        surface_count += audit->maps[i].surface_count;
    search state = {.audit = audit};
    state.pending.items = ref_allocate(surface_count, sizeof *state.pending.items);
    for (int i = 0; i < audit->world->map_count; i++)
        label_regions(&state, &audit->maps[i]);
    choose_starts(audit);
    list_hops(&state);
    for (bool gained_key = true; gained_key;)
        gained_key = explore(&state);
    find_traps(&state);
    free(state.hops);
    free(state.pending.items);
}
