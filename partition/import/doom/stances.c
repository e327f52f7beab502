/* Stands the player's square on each tile. It rests on the highest floor under it, below the lowest ceiling.
 */
#include "partition/import/doom/map.h"

#include <string.h>

enum {
    BODY = 16,   /* from its middle to its side */
    SHUFFLE = 3, /* how far from a tile's centre it may stand, to get through a gap */
    MOST_PARTS = 64
};

typedef struct number_set {
    uint32_t count;
    uint32_t items[MOST_PARTS]; /* in order */
} number_set;

typedef struct probe {
    ws_doom_gap still, first;
    number_set movers, portals;
    bool blocked;
} probe;

static void insert(probe *body, number_set *set, uint32_t number)
{
    uint32_t at = 0;
    while (at < set->count && set->items[at] < number)
        at++;
    if (at < set->count && set->items[at] == number)
        return;
    if (set->count == MOST_PARTS) {
        body->blocked = true;
        return;
    }
    memmove(set->items + at + 1, set->items + at, (set->count++ - at) * sizeof *set->items);
    set->items[at] = number;
}

static void narrow(ws_doom_gap *gap, const ws_doom_sector *sector)
{
    *gap = (ws_doom_gap){WS_MAX(gap->floor, sector->floor), WS_MIN(gap->ceiling, sector->ceiling)};
}

static void rest_on(const ws_doom_map *map, probe *body, uint16_t sector)
{
    narrow(&body->first, &map->level.sectors.items[sector]);
    if (map->movers[sector].moves)
        insert(body, &body->movers, sector);
    else
        narrow(&body->still, &map->level.sectors.items[sector]);
}

typedef struct spot {
    const ws_doom_numbers *lines;
    ws_plan_point centre;
    uint16_t sector;
} spot;

static void place(ws_doom_map *map, const spot *tile, int32_t dx, int32_t dy, int32_t half, probe *body)
{
    ws_plan_point at = {tile->centre.x + dx, tile->centre.y + dy};
    body->still = body->first = (ws_doom_gap){-WS_DOOM_FAR, WS_DOOM_FAR};
    body->movers.count = body->portals.count = 0;
    body->blocked = !ws__doom_spend(map, tile->lines->count);
    rest_on(map, body, tile->sector);
    for (size_t i = 0; i < tile->lines->count && !body->blocked; i++) {
        uint32_t number = tile->lines->items[i];
        const ws_doom_line *line = &map->level.lines.items[number];
        if (!ws__doom_line_meets(line, at, half))
            continue;
        if (line->blocks) {
            body->blocked = true;
            return;
        }
        rest_on(map, body, line->sectors[0]);
        rest_on(map, body, line->sectors[1]);
        if (map->landings[number])
            insert(body, &body->portals, 2 * number + (ws__doom_side(line->a, line->b, tile->centre) <= 0));
    }
}

/* Whether a player on the tile's own floor could be there, as far as what never moves is concerned. */
static bool is_clear(const ws_doom_map *map, const spot *tile, const probe *body)
{
    int32_t floor = map->level.sectors.items[tile->sector].floor;
    return !body->blocked && body->still.floor - floor <= map->rules.agent.step_up &&
           body->still.ceiling - WS_MAX(floor, body->still.floor) >= map->rules.agent.height;
}

/* On the centre if that is clear; otherwise wherever on the tile is best. */
static void stand(ws_doom_map *map, const spot *tile, probe *body)
{
    place(map, tile, 0, 0, BODY, body);
    if (is_clear(map, tile, body))
        return;
    probe tried;
    place(map, tile, 0, 0, BODY - SHUFFLE, &tried);
    bool may_clear = is_clear(map, tile, &tried);
    if (tried.blocked)
        return;
    for (int32_t dy = -SHUFFLE; dy <= SHUFFLE; dy += 2) {
        for (int32_t dx = -SHUFFLE; dx <= SHUFFLE && (may_clear || body->blocked); dx += 2) {
            place(map, tile, dx, dy, BODY, &tried);
            if (is_clear(map, tile, &tried)) {
                *body = tried;
                return;
            }
            if (body->blocked && !tried.blocked)
                *body = tried;
        }
    }
}

static bool is_firm(const ws_doom_map *map, uint16_t sector, const probe *body)
{
    if (body->portals.count)
        return false;
    if (body->movers.count)
        return body->movers.count == 1 && body->still.floor == -WS_DOOM_FAR;
    return body->still.floor == map->level.sectors.items[sector].floor &&
           body->still.ceiling - body->still.floor >= map->rules.agent.height;
}

static bool is_stance(const ws_doom_stance *stance, const probe *body)
{
    return stance->floor == body->still.floor && stance->ceiling == body->still.ceiling &&
           stance->mover_count == body->movers.count && stance->portal_count == body->portals.count &&
           !memcmp(stance->movers, body->movers.items, stance->mover_count * sizeof(uint32_t)) &&
           !memcmp(stance->portals, body->portals.items, stance->portal_count * sizeof(uint32_t));
}

static uint64_t mix(uint64_t hash, const number_set *set)
{
    for (uint32_t i = 0; i <= set->count; i++)
        hash = (hash ^ hash >> 29 ^ (i < set->count ? set->items[i] : set->count)) *
               UINT64_C(0x9E3779B97F4A7C15);
    return hash;
}

static uint32_t add_stance(ws_doom_map *map, const probe *body)
{
    ws_doom_stance stance = {
        body->still.floor,
        body->still.ceiling,
        body->first.floor,
        body->first.ceiling,
        body->movers.count,
        body->portals.count,
        .movers = ws__arena_copy(&map->arena, body->movers.items, body->movers.count * sizeof(uint32_t)),
        .portals = ws__arena_copy(&map->arena, body->portals.items, body->portals.count * sizeof(uint32_t))};
    for (uint32_t i = 0; i < stance.mover_count; i++)
        stance.mover_bits |= ws__doom_mover_bit(body->movers.items[i]);
    const ws_doom_stance *kept = ws__arena_copy(&map->arena, &stance, sizeof stance);
    return ws__doom_spend(map, 1000) && WS_PUSH(&map->arena, &map->stances, kept)
               ? (uint32_t)map->stances.count - 1
               : 0;
}

static uint32_t number_stance(ws_doom_map *map, ws_table *known, const probe *body)
{
    uint64_t heights = ws__doom_pair((uint32_t)body->still.floor, (uint32_t)body->still.ceiling);
    for (uint64_t hash = mix(mix(heights, &body->movers), &body->portals) | 1;; hash += 2) {
        uint64_t *number = ws__doom_entry(map, known, hash);
        if (!number)
            return 0;
        if (!*number)
            *number = add_stance(map, body);
        if (!*number || is_stance(map->stances.items[*number], body))
            return (uint32_t)*number;
    }
}

void ws__doom_find_stances(ws_doom_map *map)
{
    map->stance_at = WS_NEW(&map->arena, uint32_t, (size_t)map->width * map->height);
    (void)WS_PUSH(&map->arena, &map->stances, NULL);
    ws_table known = {0};
    uint32_t last = 0;
    for (uint32_t row = 0; row < map->height && ws__doom_spend(map, map->width); row++) {
        for (uint32_t column = 0, tile = row * map->width; column < map->width; column++, tile++) {
            if (map->sector_at[tile] == WS_DOOM_NO_SECTOR)
                continue;
            probe body;
            stand(map,
                  &(spot){ws__doom_block(map, column, row), ws__doom_centre(map, column, row),
                          map->sector_at[tile]},
                  &body);
            if (body.blocked)
                continue;
            if (!last || !is_stance(map->stances.items[last], &body))
                last = number_stance(map, &known, &body);
            map->stance_at[tile] = last ? 2 * last + is_firm(map, map->sector_at[tile], &body) : 0;
        }
    }
    ws__table_free(&known);
}
