/* The heights that sectors can take. A height once gained is never lost, so the order of actions is free. */
#include "partition/import/doom/map.h"

#include <string.h>

enum {
    DOOR_LINTEL = 4,
    MOST_STOPS = 64
};

static const ws_doom_line *border_of(const ws_doom_map *map, uint16_t sector, size_t index)
{
    return &map->level.lines.items[map->level.sectors.items[sector].borders.items[index]];
}

static uint16_t neighbour(const ws_doom_map *map, uint16_t sector, size_t index)
{
    const ws_doom_line *line = border_of(map, sector, index);
    return line->sectors[line->sectors[0] == sector];
}

static size_t border_count(const ws_doom_map *map, uint16_t sector)
{
    return map->level.sectors.items[sector].borders.count;
}

static void add_target(ws_doom_map *map, ws_doom_site *site, ws_doom_target target)
{
    ws_doom_mover *mover = &map->movers[target.sector];
    if (!mover->moves)
        mover->moves = WS_PUSH(&map->arena, &mover->stops, mover->low);
    if (ws__doom_spend(map, 100))
        (void)WS_PUSH(&map->arena, &site->targets, target);
}

static bool is_target(ws_doom_map *map, const ws_doom_site *site, uint16_t sector)
{
    for (size_t i = 0; i < site->targets.count; i++)
        if (site->targets.items[i].sector == sector)
            return true;
    return !ws__doom_spend(map, site->targets.count);
}

/* Each step is behind the first line that faces the one before, and has the same flat. */
static void aim_at_stairs(ws_doom_map *map, ws_doom_site *site, uint16_t first)
{
    const ws_doom_sector *sectors = map->level.sectors.items;
    ws_doom_target step = {first, first, site->action.amount};
    for (bool goes_on = !is_target(map, site, first); goes_on;) {
        add_target(map, site, step);
        goes_on = false;
        for (size_t i = 0; !goes_on && i < border_count(map, step.sector) && ws__doom_spend(map, 1); i++) {
            const uint16_t *sides = border_of(map, step.sector, i)->sectors;
            if (sides[0] != step.sector ||
                strcmp(sectors[sides[1]].flats[0].text, sectors[first].flats[0].text) != 0)
                continue;
            step.above += site->action.amount; /* the game counts a step that it then passes over, too */
            goes_on = !is_target(map, site, sides[1]);
            step.sector = goes_on ? sides[1] : step.sector;
        }
    }
}

/* The pillar and the pool round it both go to the floor beyond the pool. */
static void aim_at_donut(ws_doom_map *map, ws_doom_site *site, uint16_t pillar)
{
    if (!border_count(map, pillar))
        return;
    uint16_t pool = neighbour(map, pillar, 0);
    for (size_t i = 0; i < border_count(map, pool) && ws__doom_spend(map, 1); i++) {
        uint16_t beyond = border_of(map, pool, i)->sectors[1];
        if (beyond != pillar) {
            add_target(map, site, (ws_doom_target){pillar, beyond, 0});
            add_target(map, site, (ws_doom_target){pool, beyond, 0});
            return;
        }
    }
}

void ws__doom_aim(ws_doom_map *map, ws_doom_site *site, uint16_t sector)
{
    if (site->action.effect == WS_DOOM_STAIRS)
        aim_at_stairs(map, site, sector);
    else if (site->action.effect == WS_DOOM_DONUT)
        aim_at_donut(map, site, sector);
    else
        add_target(map, site, (ws_doom_target){sector, sector, 0});
}

typedef struct surroundings {
    int32_t floor; /* its own */
    int32_t lowest_floor, highest_floor, next_floor, lowest_ceiling, highest_ceiling;
} surroundings;

/* With the neighbours as the map starts, or else as they were last moved. */
static surroundings look_around(ws_doom_map *map, uint16_t sector, bool at_start)
{
    surroundings found = {
        map->movers[sector].latest, WS_DOOM_FAR, -WS_DOOM_FAR, WS_DOOM_FAR, WS_DOOM_FAR, -WS_DOOM_FAR};
    for (size_t i = 0; i < border_count(map, sector); i++) {
        uint16_t other = neighbour(map, sector, i);
        int32_t floor = at_start ? map->level.sectors.items[other].floor : map->movers[other].latest;
        int32_t ceiling = at_start ? map->level.sectors.items[other].ceiling : map->movers[other].ceiling;
        if (other == sector)
            continue;
        found.lowest_floor = WS_MIN(found.lowest_floor, floor);
        found.highest_floor = WS_MAX(found.highest_floor, floor);
        found.next_floor = floor > found.floor ? WS_MIN(found.next_floor, floor) : found.next_floor;
        found.lowest_ceiling = WS_MIN(found.lowest_ceiling, ceiling);
        found.highest_ceiling = WS_MAX(found.highest_ceiling, ceiling);
    }
    (void)ws__doom_spend(map, border_count(map, sector) + 1);
    return found;
}

typedef struct motion {
    int32_t low, high; /* the floor's course */
    int32_t end;       /* where it comes to rest */
    int32_t ceiling;
    bool rises;
} motion;

static int32_t floor_target(const ws_doom_map *map, ws_doom_action action, ws_doom_target target,
                            const surroundings *around)
{
    switch (action.effect) {
    case WS_DOOM_TO_LOWEST_FLOOR:
        return WS_MIN(around->floor, around->lowest_floor);
    case WS_DOOM_TO_HIGHEST_FLOOR:
        return around->highest_floor + (around->highest_floor == around->floor ? 0 : action.amount);
    case WS_DOOM_TO_NEXT_FLOOR:
        return around->next_floor;
    case WS_DOOM_TO_LOWEST_CEILING:
        return WS_MIN(around->lowest_ceiling, map->movers[target.sector].ceiling) + action.amount;
    case WS_DOOM_RAISE_BY:
        return around->floor + action.amount;
    case WS_DOOM_STAIRS:
    case WS_DOOM_DONUT:
        return map->level.sectors.items[target.model].floor + target.above;
    default:
        return around->floor;
    }
}

static motion plan(ws_doom_map *map, ws_doom_action action, ws_doom_target target, bool at_start)
{
    surroundings around = look_around(map, target.sector, at_start);
    int32_t end = floor_target(map, action, target, &around);
    end = abs(end) > INT16_MAX ? around.floor : end; /* it has no such neighbour */
    motion move = {end, end, end, -WS_DOOM_FAR, end > around.floor};
    if (action.effect == WS_DOOM_OPEN_DOOR && around.lowest_ceiling < WS_DOOM_FAR)
        move.ceiling = around.lowest_ceiling - DOOR_LINTEL;
    if (action.effect == WS_DOOM_RAISE_CEILING)
        move.ceiling = around.highest_ceiling;
    if (action.effect == WS_DOOM_PERPETUAL_LIFT)
        move.high = WS_MAX(end, around.highest_floor);
    if (action.effect == WS_DOOM_LIFT || action.effect == WS_DOOM_PERPETUAL_LIFT) {
        move.low = WS_MIN(end, around.lowest_floor);
        move.rises = move.high > move.low;
    }
    return move;
}

static bool add_stop(ws_doom_map *map, ws_doom_mover *mover, int32_t floor)
{
    for (size_t i = 0; i < mover->stops.count; i++)
        if (mover->stops.items[i] == floor)
            return false;
    if (mover->stops.count == MOST_STOPS)
        return false;
    mover->low = WS_MIN(mover->low, floor);
    mover->high = WS_MAX(mover->high, floor);
    return WS_PUSH(&map->arena, &mover->stops, floor);
}

static bool apply(ws_doom_map *map, ws_doom_mover *mover, motion move)
{
    bool changed = add_stop(map, mover, move.low);
    changed |= add_stop(map, mover, move.high);
    int32_t rise = move.rises ? WS_MIN(move.high, mover->high) : -WS_DOOM_FAR;
    changed |= rise > mover->rise || move.ceiling > mover->ceiling;
    mover->rise = WS_MAX(mover->rise, rise);
    mover->ceiling = WS_MAX(mover->ceiling, move.ceiling);
    /* Only news moves it, or two switches that undo each other would never let it rest. */
    mover->latest = changed ? move.end : mover->latest;
    return changed;
}

uint64_t ws__doom_act(ws_doom_map *map, const ws_doom_site *site)
{
    /* The sectors of a tag all take aim before any of them moves. */
    size_t count = 2 * site->targets.count;
    motion *moves = calloc(count + 1, sizeof *moves);
    uint64_t changed = 0;
    map->arena.failed |= !moves;
    for (size_t i = 0; moves && i < count; i++)
        moves[i] = plan(map, site->action, site->targets.items[i / 2], i % 2 == 0);
    for (size_t i = 0; moves && i < count; i++) {
        uint16_t sector = site->targets.items[i / 2].sector;
        if (apply(map, &map->movers[sector], moves[i])) {
            map->movers[sector].cause = WS_MAX(map->movers[sector].cause, site->event);
            changed |= ws__doom_mover_bit(sector);
        }
    }
    free(moves);
    return changed;
}

ws_doom_gap ws__doom_shown(const ws_doom_map *map, uint16_t sector)
{
    const ws_doom_mover *mover = &map->movers[sector];
    int32_t floor = map->level.sectors.items[sector].floor;
    floor = mover->ceiling - floor < map->rules.agent.height ? mover->low : floor;
    return (ws_doom_gap){floor, WS_MAX(floor, mover->ceiling)};
}

ws_doom_gap ws__doom_widest(const ws_doom_map *map, const ws_doom_stance *stance)
{
    ws_doom_gap gap = {stance->floor, stance->ceiling};
    for (uint32_t i = 0; i < stance->mover_count; i++) {
        gap.floor = WS_MAX(gap.floor, map->movers[stance->movers[i]].low);
        gap.ceiling = WS_MIN(gap.ceiling, map->movers[stance->movers[i]].ceiling);
    }
    return gap;
}
