/* Hands over the markers, and names the keys that they grant. */
#include "partition/import/doom/map.h"

ws_spot ws__doom_spot(const ws_doom_map *map, uint32_t tile)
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

/* Its own tile, if the audit will say of that what the tour said of the site. */
static uint32_t marker_tile(const ws_doom_map *map, const ws_doom_site *site, bool decides)
{
    uint32_t room = ws__table_get(&map->locks, site->tile) ? 0 : map->room_at[site->tile];
    bool in_play = site->phase == WS_DOOM_IN_PLAY;
    bool agrees = room && (map->rooms.items[room].phase == WS_DOOM_IN_PLAY) == in_play;
    if (!site->anchor || (agrees && (!decides || !in_play || room == map->room_at[site->anchor])))
        return site->tile;
    return site->anchor;
}

static ws_status put_marker(ws_doom_map *map, ws_marker marker, uint32_t tile)
{
    const ws_sink *sink = map->source->reading->sink;
    marker.spot = ws__doom_spot(map, tile);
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
        bool for_others = site->phase == WS_DOOM_FROM_OTHER_STARTS && ws__doom_is_kind(site->species, "item");
        marker.kind = for_others ? "multiplayerItem" : site->species->kind;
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
    return put_marker(map, marker, marker_tile(map, site, vital || marker.grants));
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

ws_status ws__doom_put_markers(ws_doom_map *map)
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
