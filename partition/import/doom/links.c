/* Hands over a link for each way that the audit could not take otherwise. */
#include "partition/import/doom/map.h"

enum {
    LONGEST_SEARCH = 2000 /* edges; giving up only costs an idle link */
};

typedef struct linker {
    ws_doom_map *map;
    uint32_t *parents;       /* by room: a forest of the regions that the audit will see */
    ws_doom_numbers *onward; /* by region: those that it leads to on foot, with no key */
    ws_table joined;         /* a pair of regions to the key number of the last way between them, + 1 */
    uint32_t *searched, search;
    ws_doom_numbers queue;
} linker;

static uint32_t region_at(const linker *l, uint32_t tile)
{
    uint32_t room = l->map->room_at[tile];
    while (l->parents[room] != room) {
        l->parents[room] = l->parents[l->parents[room]];
        room = l->parents[room];
    }
    return room;
}

static bool is_open_road(const ws_doom_way *way)
{
    return way && way->paved && !way->event;
}

static void find_regions(linker *l)
{
    const ws_doom_map *map = l->map;
    for (uint32_t i = 0; i < map->rooms.count; i++)
        l->parents[i] = i;
    for (size_t i = 0; i < map->ways.count; i++) {
        const ws_doom_way *way = &map->ways.items[i];
        if (is_open_road(way) && is_open_road(ws__doom_way(map, way->to, way->from))) {
            uint32_t from = region_at(l, way->from), to = region_at(l, way->to);
            l->parents[from] = to;
        }
    }
}

static bool leads_to(linker *l, uint32_t from, uint32_t to)
{
    l->search++;
    l->queue.count = 0;
    (void)WS_PUSH(&l->map->arena, &l->queue, from);
    for (size_t i = 0, edges = 0; i < l->queue.count; i++) {
        const ws_doom_numbers *next = &l->onward[l->queue.items[i]];
        for (size_t k = 0; k < next->count && edges++ < LONGEST_SEARCH; k++) {
            if (next->items[k] == to)
                return true;
            if (l->searched[next->items[k]] != l->search)
                (void)WS_PUSH(&l->map->arena, &l->queue, next->items[k]);
            l->searched[next->items[k]] = l->search;
        }
    }
    return false;
}

static const char *link_name(ws_doom_map *map, const ws_doom_way *way)
{
    switch (way->means) {
    case WS_DOOM_BY_TELEPORT:
        return ws__arena_format(&map->arena, "teleporter line %u", way->number);
    case WS_DOOM_BY_MOVER:
        return ws__arena_format(&map->arena, "moving sector %u", way->number);
    case WS_DOOM_BY_JUMP:
        return "jump";
    default:
        return "step";
    }
}

static ws_status put_link(ws_doom_map *map, const ws_doom_way *way)
{
    const ws_sink *sink = map->source->reading->sink;
    ws_link link = {.id = link_name(map, way),
                    .from = ws__doom_spot(map, way->from),
                    .to = ws__doom_spot(map, way->to),
                    .width = 1,
                    .height = 1,
                    .key = way->event ? ws__doom_require(map, way->event) : NULL,
                    .origin.file = map->source->header.path};
    return map->arena.failed ? WS_OUT_OF_MEMORY(map->source->error)
                             : sink->put_link(sink->context, &link, map->source->error);
}

static ws_status add_way(linker *l, const ws_doom_way *way)
{
    ws_doom_map *map = l->map;
    uint32_t from = region_at(l, way->from), to = region_at(l, way->to);
    uint64_t key = ws__doom_key_number(map, way->event) + 1U,
             last = ws__table_get(&l->joined, ws__doom_pair(from, to));
    if (from == to || last == 1 || last == key ||
        (!way->paved && way->means != WS_DOOM_BY_TELEPORT && leads_to(l, from, to)))
        return WS_OK;
    uint64_t *entry = ws__doom_entry(map, &l->joined, ws__doom_pair(from, to));
    if (!entry ||
        (!way->event && way->means != WS_DOOM_BY_TELEPORT && !WS_PUSH(&map->arena, &l->onward[from], to)))
        return WS_OUT_OF_MEMORY(map->source->error);
    *entry = key;
    return way->paved ? WS_OK : put_link(map, way);
}

/* Plainer ways come first, and make the others idle. */
static uint32_t turn_of(const ws_doom_way *way)
{
    return way->paved ? 0 : way->event ? WS_DOOM_BY_TELEPORT + 2 : way->means + 1;
}

ws_status ws__doom_put_links(ws_doom_map *map)
{
    linker l = {map, WS_RESERVE(&map->arena, uint32_t, map->rooms.count),
                WS_NEW(&map->arena, ws_doom_numbers, map->rooms.count),
                .searched = WS_NEW(&map->arena, uint32_t, map->rooms.count)};
    if (map->arena.failed)
        return WS_OUT_OF_MEMORY(map->source->error);
    find_regions(&l);
    ws_status status = WS_OK;
    for (uint32_t turn = 0; turn <= WS_DOOM_BY_TELEPORT + 2; turn++)
        for (size_t i = 0; status == WS_OK && i < map->ways.count; i++)
            if (turn_of(&map->ways.items[i]) == turn)
                status = add_way(&l, &map->ways.items[i]);
    ws__table_free(&l.joined);
    return status;
}
