/* Groups tiles into zones, and firm zones into rooms. */
#include "partition/import/doom/map.h"

/* The start must be walkable, even where it is on a stair or in a doorway. */
static void make_start_firm(ws_doom_map *map)
{
    uint32_t tile = map->start ? ws__doom_footing_near(map, map->level.things.items[map->start - 1].at) : 0;
    if (!tile)
        return;
    const ws_doom_stance *stance = map->stances.items[map->stance_at[tile] / 2];
    if (stance->first_ceiling - stance->first_floor < map->rules.agent.height)
        return;
    map->start_tile = tile;
    map->stance_at[tile] |= 1;
}

static void flood_zone(ws_doom_map *map, uint32_t first, ws_doom_numbers *stack)
{
    uint32_t number = (uint32_t)map->zones.count, stance = map->stance_at[first];
    if (!WS_PUSH(&map->arena, &map->zones,
                 (ws_doom_zone){map->stances.items[stance / 2], first, .firm = stance & 1}))
        return;
    (void)WS_PUSH(&map->arena, stack, first);
    while (stack->count) {
        uint32_t tile = stack->items[--stack->count];
        if (map->zone_at[tile])
            continue;
        while (map->stance_at[tile - 1] == stance)
            tile--;
        for (uint32_t left = tile; map->stance_at[tile] == stance; tile++) {
            map->zone_at[tile] = number;
            for (uint32_t direction = 1; direction < 4; direction += 2) {
                uint32_t next = ws__doom_next(map, tile, direction);
                if (map->stance_at[next] == stance && !map->zone_at[next] &&
                    (tile == left || map->stance_at[next - 1] != stance))
                    (void)WS_PUSH(&map->arena, stack, next);
            }
        }
    }
}

static void add_crossing(ws_doom_map *map, ws_table *known, uint32_t tile, uint32_t direction)
{
    uint32_t from = map->zone_at[tile], to = map->zone_at[ws__doom_next(map, tile, direction)];
    ws_doom_zone *zone = &map->zones.items[from];
    uint64_t *place = ws__doom_entry(map, known, ws__doom_pair(from, to));
    if (place && !*place && ws__doom_spend(map, 500) &&
        WS_PUSH(&map->arena, &zone->borders, (ws_doom_border){.to = to}))
        *place = zone->borders.count;
    if (place && *place && ws__doom_spend(map, 50))
        (void)WS_PUSH(&map->arena, &zone->borders.items[*place - 1].crossings,
                      (ws_doom_crossing){tile, direction});
}

static void find_borders(ws_doom_map *map)
{
    ws_table known = {0};
    for (uint32_t tile = 0; tile < map->width * map->height; tile++) {
        for (uint32_t direction = 0; map->zone_at[tile] && direction < 2; direction++) {
            uint32_t next = ws__doom_next(map, tile, direction);
            if (map->zone_at[next] && map->zone_at[next] != map->zone_at[tile] && ws__doom_spend(map, 1)) {
                add_crossing(map, &known, tile, direction);
                add_crossing(map, &known, next, direction ^ 2);
            }
        }
    }
    ws__table_free(&known);
}

/* Bodies on neighbouring tiles cover both, so firm zones that touch have one floor. */
static void gather_room(ws_doom_map *map, uint32_t first)
{
    ws_doom_room room = {.z = -WS_DOOM_FAR};
    map->zones.items[first].room = (uint32_t)map->rooms.count;
    (void)WS_PUSH(&map->arena, &room.zones, first);
    for (size_t i = 0; i < room.zones.count; i++) {
        const ws_doom_zone *zone = &map->zones.items[room.zones.items[i]];
        for (size_t k = 0; k < zone->borders.count; k++) {
            ws_doom_zone *next = &map->zones.items[zone->borders.items[k].to];
            if (next->firm && !next->room && WS_PUSH(&map->arena, &room.zones, zone->borders.items[k].to))
                next->room = zone->room;
        }
    }
    (void)WS_PUSH(&map->arena, &map->rooms, room);
}

void ws__doom_find_zones(ws_doom_map *map)
{
    uint32_t area = map->width * map->height;
    ws_doom_numbers stack = {0};
    map->zone_at = WS_NEW(&map->arena, uint32_t, area);
    (void)WS_PUSH(&map->arena, &map->zones, (ws_doom_zone){0});
    (void)WS_PUSH(&map->arena, &map->rooms, (ws_doom_room){0});
    if (map->arena.failed)
        return;
    make_start_firm(map);
    for (uint32_t tile = 0; tile < area; tile++)
        if (map->stance_at[tile] && !map->zone_at[tile] && ws__doom_spend(map, 1000))
            flood_zone(map, tile, &stack);
    find_borders(map);
    for (uint32_t i = 1; i < map->zones.count && ws__doom_spend(map, 1); i++)
        if (map->zones.items[i].firm && !map->zones.items[i].room)
            gather_room(map, i);
    map->room_at = map->stance_at;
    map->stance_at = NULL;
    for (uint32_t tile = 0; tile < area; tile++)
        map->room_at[tile] = map->zones.items[map->zone_at[tile]].room;
}
