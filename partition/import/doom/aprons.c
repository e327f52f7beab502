/*
 * Rooms lie apart: between them are the tiles where the body overlaps a step, a ledge or a door. Each room
 * spreads over those, tile by tile, unless that would give the audit a move for which the tour found no way.
 * Where the way needs a key, the tile that completes it is locked.
 */
#include "partition/import/doom/map.h"

enum {
    DEEPEST_OVERHANG = 3 /* tiles: half a body, rounded up */
};

typedef struct sprout {
    uint32_t tile;
    uint32_t overhang; /* how many tiles in a row have been at the foot of a ledge */
} sprout;

typedef struct paver {
    ws_doom_map *map;
    WS_LIST(sprout) queue;
    ws_table reserved; /* the tiles of sites that players never touch, which no room of theirs may take */
} paver;

/* The audit's rule for a move. */
static bool can_step(const ws_doom_map *map, uint32_t from, uint32_t to)
{
    const ws_agent *agent = &map->rules.agent;
    ws_doom_gap a = ws__doom_shown(map, map->sector_at[from]), b = ws__doom_shown(map, map->sector_at[to]);
    return b.floor - a.floor <= agent->step_up && a.floor - b.floor <= agent->max_drop &&
           WS_MIN(a.ceiling, b.ceiling) - WS_MAX(a.floor, b.floor) >= agent->height;
}

/* False if the move must not be. Otherwise *lock becomes the event that it needs. */
static bool allow(const ws_doom_map *map, uint32_t from, uint32_t to, uint32_t *lock)
{
    if (!can_step(map, from, to))
        return true;
    const ws_doom_way *way = ws__doom_way(map, from, to);
    if (!way || way->means == WS_DOOM_BY_TELEPORT ||
        (*lock && way->event && ws__doom_key_number(map, *lock) != ws__doom_key_number(map, way->event)))
        return false;
    *lock = *lock ? *lock : way->event;
    return true;
}

static bool joins_only_by_ways(const ws_doom_map *map, uint32_t tile, uint32_t *lock)
{
    for (uint32_t direction = 0; direction < 4; direction++) {
        uint32_t next = ws__doom_next(map, tile, direction);
        if (map->room_at[next] && map->room_at[next] != map->room_at[tile] &&
            !(allow(map, tile, next, lock) && allow(map, next, tile, lock)))
            return false;
    }
    return true;
}

static void spread(paver *p, sprout from, uint32_t tile)
{
    ws_doom_map *map = p->map;
    uint32_t room = map->room_at[from.tile], lock = 0;
    if (!map->zone_at[tile] || map->room_at[tile] || !can_step(map, from.tile, tile) ||
        !can_step(map, tile, from.tile) ||
        (map->rooms.items[room].phase == WS_DOOM_IN_PLAY && ws__table_get(&p->reserved, tile)))
        return;
    ws_doom_gap body = ws__doom_widest(map, map->zones.items[map->zone_at[tile]].stance);
    int32_t floor = ws__doom_shown(map, map->sector_at[tile]).floor;
    bool is_level = floor == ws__doom_shown(map, map->sector_at[from.tile]).floor;
    uint32_t overhang = is_level && body.floor - floor > map->rules.agent.step_up ? from.overhang + 1 : 0;
    if (body.ceiling - body.floor < map->rules.agent.height || overhang > DEEPEST_OVERHANG)
        return;
    map->room_at[tile] = room;
    if (!joins_only_by_ways(map, tile, &lock)) {
        map->room_at[tile] = 0;
    } else if (lock) {
        uint64_t *entry = ws__doom_entry(map, &map->locks, tile);
        if (entry)
            *entry = lock;
    } else {
        (void)WS_PUSH(&map->arena, &p->queue, (sprout){tile, overhang});
    }
}

static bool opens_with(const ws_doom_map *map, uint32_t tile, const ws_doom_way *way)
{
    uint32_t lock = (uint32_t)ws__table_get(&map->locks, tile);
    return !lock || ws__doom_key_number(map, lock) == ws__doom_key_number(map, way->event);
}

static void mark_paved_ways(ws_doom_map *map)
{
    for (uint32_t tile = 0; tile < map->width * map->height; tile++) {
        for (uint32_t direction = 0; map->room_at[tile] && direction < 4; direction++) {
            uint32_t next = ws__doom_next(map, tile, direction);
            if (!map->room_at[next] || map->room_at[next] == map->room_at[tile] || !can_step(map, tile, next))
                continue;
            ws_doom_way *way = ws__doom_way(map, tile, next);
            if (way && opens_with(map, tile, way) && opens_with(map, next, way))
                way->paved = true;
        }
    }
}

void ws__doom_lay_aprons(ws_doom_map *map)
{
    paver p = {.map = map};
    for (size_t i = 0; i < map->sites.count; i++) {
        const ws_doom_site *site = &map->sites.items[i];
        uint64_t *entry = site->tile && site->phase != WS_DOOM_IN_PLAY && !site->anchor
                              ? ws__doom_entry(map, &p.reserved, site->tile)
                              : NULL;
        if (entry)
            *entry = 1;
    }
    for (size_t i = 1; i < map->zones.count; i++) {
        const ws_doom_zone *zone = &map->zones.items[i];
        for (size_t k = 0; zone->room && k < zone->borders.count; k++)
            for (size_t n = 0; n < zone->borders.items[k].crossings.count; n++)
                (void)WS_PUSH(&map->arena, &p.queue,
                              (sprout){zone->borders.items[k].crossings.items[n].tile, 0});
    }
    for (size_t i = 0; i < p.queue.count && ws__doom_spend(map, 100); i++)
        for (uint32_t direction = 0; direction < 4; direction++)
            spread(&p, p.queue.items[i], ws__doom_next(map, p.queue.items[i].tile, direction));
    mark_paved_ways(map);
    ws__table_free(&p.reserved);
}
