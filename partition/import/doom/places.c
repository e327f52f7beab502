/* Hands over the markers, and a link for each way that the audit's own moves do not take. */
#include "partition/import/doom/map.h"

static ws_spot spot_of(const ws_doom_map *map, uint32_t tile)
{
    return (ws_spot){map->id, .at = {map->left + (int32_t)(tile % map->width),
                                     map->top + (int32_t)(tile / map->width), 0}};
}

/* Keys belong to the whole world, so their names start with the map's. */
static const char *card_key(ws_doom_map *map, ws_doom_card card)
{
    return ws__arena_format(&map->arena, "%s %s", map->id, ws__doom_card_name(card));
}

static const char *line_key(ws_doom_map *map, uint32_t leader)
{
    return ws__arena_format(&map->arena, "%s line %u", map->id, map->sites.items[leader].number);
}

const char *ws__doom_require(ws_doom_map *map, uint32_t event)
{
    uint32_t key = ws__doom_key_number(map, event);
    if (key < WS_DOOM_CARDS)
        return card_key(map, (ws_doom_card)key);
    map->sites.items[key - WS_DOOM_CARDS].required = true;
    return line_key(map, key - WS_DOOM_CARDS);
}

static uint32_t root_of(uint32_t *parents, uint32_t room)
{
    while (parents[room] != room)
        room = parents[room] = parents[parents[room]];
    return room;
}

static bool is_open_road(const ws_doom_map *map, uint32_t from_room, uint32_t to_room)
{
    uint64_t place = ws__table_get(&map->way_numbers, ws__doom_pair(from_room, to_room));
    return place && map->ways.items[place - 1].paved && !map->ways.items[place - 1].event;
}

/* Joins the rooms that the audit will see as one region. */
static void find_regions(const ws_doom_map *map, uint32_t *parents)
{
    for (uint32_t i = 0; i < map->rooms.count; i++)
        parents[i] = i;
    for (size_t i = 0; i < map->ways.count; i++) {
        uint32_t from = map->room_at[map->ways.items[i].from], to = map->room_at[map->ways.items[i].to];
        if (is_open_road(map, from, to) && is_open_road(map, to, from)) {
            uint32_t root = root_of(parents, to);
            parents[root_of(parents, from)] = root;
        }
    }
}

static ws_status put_link(ws_doom_map *map, const ws_doom_way *way)
{
    static const char *const names[] = {"step", "jump", "moving sector", "teleporter line"};
    const ws_sink *sink = map->source->reading->sink;
    ws_link link = {.id = way->means < WS_DOOM_BY_MOVER
                              ? names[way->means]
                              : ws__arena_format(&map->arena, "%s %u", names[way->means], way->number),
                    .from = spot_of(map, way->from),
                    .to = spot_of(map, way->to),
                    .width = 1,
                    .height = 1,
                    .key = way->event ? ws__doom_require(map, way->event) : NULL,
                    .origin.file = map->source->header.path};
    return map->arena.failed ? WS_OUT_OF_MEMORY(map->source->error)
                             : sink->put_link(sink->context, &link, map->source->error);
}

/* Between two regions, one way that needs no key makes all others idle. Paved ones come first. */
static ws_status put_links(ws_doom_map *map, uint32_t *parents, ws_table *joined)
{
    find_regions(map, parents);
    for (int pass = 0; pass < 3; pass++) {
        for (const ws_doom_way *way = map->ways.items; way && way < map->ways.items + map->ways.count;
             way++) {
            uint32_t from = root_of(parents, map->room_at[way->from]),
                     to = root_of(parents, map->room_at[way->to]);
            if (pass != (way->paved ? 0 : way->event ? 2 : 1) || from == to)
                continue;
            uint64_t *last = ws__table_entry(joined, ws__doom_pair(from, to)),
                     key = ws__doom_key_number(map, way->event) + 1;
            if (!last)
                return WS_OUT_OF_MEMORY(map->source->error);
            if (*last == 1 || *last == key)
                continue;
            *last = key;
            if (!way->paved)
                WS_TRY(put_link(map, way));
        }
    }
    return WS_OK;
}

/* Its own tile, if the audit will say of that what the tour said of the site. */
static uint32_t marker_tile(const ws_doom_map *map, const ws_doom_site *site, bool grants)
{
    uint32_t room = ws__table_get(&map->locks, site->tile) ? 0 : map->room_at[site->tile];
    bool in_play = site->phase == WS_DOOM_IN_PLAY;
    bool agrees = room && (map->rooms.items[room].phase == WS_DOOM_IN_PLAY) == in_play;
    if (!site->anchor || (agrees && (!grants || !in_play || room == map->room_at[site->anchor])))
        return site->tile;
    return site->anchor;
}

static ws_status put_marker(ws_doom_map *map, ws_marker marker, uint32_t tile)
{
    const ws_sink *sink = map->source->reading->sink;
    marker.spot = spot_of(map, tile);
    marker.width = marker.height = 1;
    marker.origin.file = map->source->header.path;
    return map->arena.failed ? WS_OUT_OF_MEMORY(map->source->error)
                             : sink->put_marker(sink->context, &marker, map->source->error);
}

static ws_status put_site(ws_doom_map *map, const ws_doom_site *site)
{
    ws_marker marker = {.kind = ws__doom_is_exit(site) ? "exit" : "switch"};
    if (site->species) {
        marker.id = ws__arena_format(&map->arena, "%s, thing %u", site->species->name, site->number);
        marker.kind = site->species->kind;
        marker.grants = site->species->card ? card_key(map, site->species->card) : NULL;
    } else {
        marker.id = ws__arena_format(&map->arena, "%s%s %u",
                                     site->action.effect == WS_DOOM_SECRET_EXIT ? "secret, " : "",
                                     site->form == WS_DOOM_LINE ? "line" : "sector", site->number);
        marker.grants = map->sites.items[site->leader].required ? line_key(map, site->leader) : NULL;
    }
    bool vital = ws__doom_is_exit(site) || (site->species && site->species->card);
    if (marker.id && vital && site->phase != WS_DOOM_IN_PLAY && map->caveat)
        marker.id =
            ws__arena_format(&map->arena, "%s (not modelled on this map: %s)", marker.id, map->caveat);
    return put_marker(map, marker, marker_tile(map, site, marker.grants != NULL));
}

/* An exit is often several lines, not all of which can be crossed. Of each sort, this one stands for all. */
static const ws_doom_site *best_exit(const ws_doom_map *map, ws_doom_effect sort)
{
    const ws_doom_site *best = NULL;
    for (size_t i = 0; i < map->sites.count; i++) {
        const ws_doom_site *site = &map->sites.items[i];
        if (site->action.effect == sort &&
            (!best || (site->phase && (!best->phase || site->phase < best->phase))))
            best = site;
    }
    return best;
}

static ws_status put_markers(ws_doom_map *map)
{
    const ws_doom_site *usual = best_exit(map, WS_DOOM_EXIT), *secret = best_exit(map, WS_DOOM_SECRET_EXIT);
    if (map->start_tile)
        WS_TRY(put_marker(map, (ws_marker){.id = "player 1", .kind = "entrance"}, map->start_tile));
    for (size_t i = 0; i < map->sites.count; i++) {
        const ws_doom_site *site = &map->sites.items[i];
        if (ws__doom_is_exit(site) ? site->phase == WS_DOOM_IN_PLAY || site == usual || site == secret
                                   : site->form != WS_DOOM_GIVEN)
            WS_TRY(put_site(map, site));
    }
    return WS_OK;
}

ws_status ws__doom_put_places(ws_doom_map *map)
{
    ws_table joined = {0};
    uint32_t *parents = WS_RESERVE(&map->arena, uint32_t, map->rooms.count);
    ws_status status = parents ? put_links(map, parents, &joined) : WS_OUT_OF_MEMORY(map->source->error);
    ws__table_free(&joined);
    return status == WS_OK ? put_markers(map) : status;
}
