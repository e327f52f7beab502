/* Lists what a player can pick up or set off, and warns of what is not modelled. */
#include "partition/import/doom/map.h"

#include <string.h>

enum {
    MULTIPLAYER_ONLY = 16,
    SECTOR_ENDS_LEVEL = 11,
    SECTOR_OPENS_LATE = 14,
    TYPES_NAMED = 6
};

/* What the death of the last monster of a type does to the sectors with a tag. */
static const struct {
    const char *map; /* NULL: any */
    uint16_t monster, tag;
    ws_doom_effect effect;
} boss_deaths[] = {
    {"E1M8", 3003, 666, WS_DOOM_TO_LOWEST_FLOOR}, {"E4M6", 16, 666, WS_DOOM_OPEN_DOOR},
    {"E4M8", 7, 666, WS_DOOM_TO_LOWEST_FLOOR},    {"MAP07", 67, 666, WS_DOOM_TO_LOWEST_FLOOR},
    {"MAP07", 68, 667, WS_DOOM_TO_NEXT_FLOOR},    {NULL, 72, 666, WS_DOOM_OPEN_DOOR},
};

static bool is_in_game(const ws_doom_map *map, const ws_doom_thing *thing)
{
    static const uint16_t skill_flags[] = {7, 1, 1, 2, 4, 4};
    return !(thing->flags & MULTIPLAYER_ONLY) && thing->flags & skill_flags[map->rules.doom.skill];
}

static void add_site(ws_doom_map *map, ws_doom_site site)
{
    site.leader = (uint32_t)map->sites.count;
    (void)WS_PUSH(&map->arena, &map->sites, site);
}

static void aim_at_tag(ws_doom_map *map, ws_doom_site *site, uint16_t tag)
{
    const ws_doom_level *level = &map->level;
    for (size_t i = 0; tag && i < level->sectors.count && ws__doom_spend(map, 1); i++)
        if (level->sectors.items[i].tag == tag)
            ws__doom_aim(map, site, (uint16_t)i);
}

static void add_caveat(ws_doom_map *map, const char *words)
{
    map->caveat = map->caveat && words ? ws__arena_format(&map->arena, "%s; %s", map->caveat, words) : words;
}

static void add_things(ws_doom_map *map)
{
    for (uint32_t i = 0; i < map->level.things.count; i++) {
        const ws_doom_thing *thing = &map->level.things.items[i];
        const ws_doom_species *species = ws__doom_species(thing->type);
        if (thing->type == WS_DOOM_PLAYER_START) {
            if (map->start && !map->caveat)
                add_caveat(map, "voodoo dolls");
            map->start = i + 1;
        }
        if (species && (is_in_game(map, thing) || ws__doom_is_kind(species, "start")))
            add_site(map, (ws_doom_site){WS_DOOM_THING, i, .species = species});
    }
}

/* Lines of one type and target share the targets, and the key, of the first. */
static void add_moving_line(ws_doom_map *map, ws_doom_site site, ws_table *leaders)
{
    const ws_doom_line *line = &map->level.lines.items[site.number];
    bool pushed = site.action.trigger == WS_DOOM_PUSH;
    uint64_t *leader =
        ws__doom_entry(map, leaders, ws__doom_pair(line->type, pushed ? line->sectors[1] : line->tag));
    if (!leader || (pushed && line->sectors[1] == WS_DOOM_NO_SECTOR))
        return;
    if (*leader) {
        site.leader = (uint32_t)*leader - 1;
        site.targets = map->sites.items[site.leader].targets;
        (void)WS_PUSH(&map->arena, &map->sites, site);
        return;
    }
    if (pushed)
        ws__doom_aim(map, &site, line->sectors[1]);
    else
        aim_at_tag(map, &site, line->tag);
    if (site.targets.count) {
        add_site(map, site);
        *leader = map->sites.count;
    }
}

static void add_lines(ws_doom_map *map)
{
    ws_table leaders = {0}, unknown = {0};
    const char *types = "";
    for (uint32_t i = 0; i < map->level.lines.count && types && ws__doom_spend(map, 1); i++) {
        uint16_t type = map->level.lines.items[i].type;
        ws_doom_site site = {WS_DOOM_LINE, i, .action = ws__doom_action(type)};
        if (site.action.effect >= WS_DOOM_OPEN_DOOR)
            add_moving_line(map, site, &leaders);
        if (site.action.effect == WS_DOOM_EXIT || site.action.effect == WS_DOOM_SECRET_EXIT)
            add_site(map, site);
        uint64_t *seen = site.action.effect == WS_DOOM_UNKNOWN ? ws__doom_entry(map, &unknown, type) : NULL;
        if (seen && (*seen)++ == 0 && unknown.count <= TYPES_NAMED)
            types = ws__arena_format(&map->arena, "%s%s%u", types, types[0] ? ", " : "", type);
    }
    if (types && types[0])
        add_caveat(map, ws__arena_format(&map->arena, "line type%s %s%s", unknown.count > 1 ? "s" : "", types,
                                         unknown.count > TYPES_NAMED ? " and others" : ""));
    ws__table_free(&leaders);
    ws__table_free(&unknown);
}

static void add_sectors(ws_doom_map *map)
{
    for (uint32_t i = 0; i < map->level.sectors.count; i++) {
        uint16_t type = map->level.sectors.items[i].type;
        if (type == SECTOR_ENDS_LEVEL)
            add_site(map, (ws_doom_site){WS_DOOM_SECTOR, i, .action.effect = WS_DOOM_EXIT});
        if (type == SECTOR_OPENS_LATE) {
            ws_doom_site site = {WS_DOOM_GIVEN, .action.effect = WS_DOOM_OPEN_DOOR};
            ws__doom_aim(map, &site, (uint16_t)i);
            add_site(map, site);
        }
    }
}

static bool has_thing(const ws_doom_map *map, uint16_t type)
{
    for (size_t i = 0; i < map->level.things.count; i++)
        if (map->level.things.items[i].type == type && is_in_game(map, &map->level.things.items[i]))
            return true;
    return false;
}

static void add_boss_deaths(ws_doom_map *map)
{
    for (size_t i = 0; i < WS_COUNT_OF(boss_deaths); i++) {
        if ((boss_deaths[i].map && strcmp(boss_deaths[i].map, map->lump_name) != 0) ||
            !has_thing(map, boss_deaths[i].monster))
            continue;
        ws_doom_site site = {WS_DOOM_GIVEN, .action.effect = boss_deaths[i].effect};
        aim_at_tag(map, &site, boss_deaths[i].tag);
        add_site(map, site);
    }
}

/* A teleporter leads to the first landing in the first sector with its tag that has one. */
static void find_landings(ws_doom_map *map)
{
    const ws_doom_level *level = &map->level;
    ws_table by_tag = {0};
    for (uint32_t i = 0; i < level->things.count; i++) {
        const ws_doom_thing *thing = &level->things.items[i];
        if (thing->type != WS_DOOM_LANDING || !is_in_game(map, thing))
            continue;
        uint16_t sector = ws__doom_sector_of(map, thing->at), tag = level->sectors.items[sector].tag;
        uint64_t *first = ws__doom_entry(map, &by_tag, tag + 1U), own = ws__doom_pair(sector, i + 1);
        if (first && (!*first || own < *first))
            *first = own;
    }
    for (uint32_t i = 0; i < level->lines.count; i++)
        if (ws__doom_action(level->lines.items[i].type).effect == WS_DOOM_TELEPORT)
            map->landings[i] = (uint32_t)ws__table_get(&by_tag, level->lines.items[i].tag + 1U);
    ws__table_free(&by_tag);
}

void ws__doom_find_sites(ws_doom_map *map)
{
    map->movers = WS_NEW(&map->arena, ws_doom_mover, map->level.sectors.count);
    map->landings = WS_NEW(&map->arena, uint32_t, map->level.lines.count);
    if (map->arena.failed)
        return;
    for (size_t i = 0; i < map->level.sectors.count; i++) {
        int32_t floor = map->level.sectors.items[i].floor;
        map->movers[i] = (ws_doom_mover){.low = floor,
                                         .high = floor,
                                         .latest = floor,
                                         .rise = -WS_DOOM_FAR,
                                         .ceiling = map->level.sectors.items[i].ceiling};
    }
    add_things(map);
    add_lines(map);
    add_sectors(map);
    add_boss_deaths(map);
    find_landings(map);
}
