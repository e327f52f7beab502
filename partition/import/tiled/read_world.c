/* Joins the maps of a .world file in one plane, and points the warps between them at their new places. */
#include "partition/import/formats.h"
#include "partition/import/tiled/reader.h"
#include "partition/import/tiled/world.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct placed_map {
    const char *name;
    ws_point shift;
} placed_map;

typedef struct joiner {
    ws_tiled_plane *plane;
    ws_source *source;
    WS_LIST(placed_map) placed;
    ws_pixel tile_size; /* of the first map, like the next two */
    bool isometric;
    ws_pixel origin;
    uint64_t overlaps, rounded;
} joiner;

#define ENTRY_FAIL(join, entry, format, ...)                                                             \
    WS_FAIL((join)->source->error, WS_BAD_INPUT, "%s:%" PRIu64 ": " format, (join)->source->header.path, \
            (entry)->line, __VA_ARGS__)

/* An isometric map's picture starts at the left corner of its diamond, and its tiles at the top one. */
static ws_pixel in_tiles(const ws_tiled_map *map, ws_pixel at)
{
    ws_pixel tiles = {at.x / map->tile_size.x, at.y / map->tile_size.y};
    if (!map->isometric)
        return tiles;
    tiles.x += map->height / 2.0;
    return (ws_pixel){tiles.y + tiles.x, tiles.y - tiles.x};
}

static ws_status find_shift(joiner *join, const ws_world_entry *entry, const ws_tiled_map *map,
                            ws_point *shift)
{
    ws_pixel tiles = in_tiles(map, entry->at);
    if (!join->placed.count) {
        join->tile_size = map->tile_size;
        join->isometric = map->isometric;
        join->origin = (ws_pixel){tiles.x - round(tiles.x), tiles.y - round(tiles.y)};
    }
    if (map->tile_size.x != join->tile_size.x || map->tile_size.y != join->tile_size.y ||
        map->isometric != join->isometric)
        return ENTRY_FAIL(join, entry,
                          "%s has another tile size or orientation than the first map, so they share no "
                          "grid; import their folder instead",
                          entry->path);
    tiles = (ws_pixel){tiles.x - join->origin.x, tiles.y - join->origin.y};
    if (fabs(tiles.x) >= INT32_MAX || fabs(tiles.y) >= INT32_MAX)
        return ENTRY_FAIL(join, entry, "%s lies past the largest coordinate, 2147483647", entry->path);
    *shift = (ws_point){(int32_t)lround(tiles.x), (int32_t)lround(tiles.y), 0};
    join->rounded += fabs(tiles.x - shift->x) + fabs(tiles.y - shift->y) > 1e-6;
    return WS_OK;
}

static ws_status place_map(joiner *join, const ws_world_entry *entry, ws_tiled_map *map)
{
    ws_source *source = join->source;
    size_t length;
    const char *name = ws__file_name(entry->path, &length);
    placed_map placed = {.name = ws__arena_format(&source->arena, "%.*s", (int)length, name)};
    WS_TRY(ws__tiled_map_load(&source->tiled->library, entry->path, map, source->error));
    WS_TRY(ws__tiled_require_square_grid(map, source->error));
    WS_TRY(find_shift(join, entry, map, &placed.shift));
    if (!placed.name || !WS_PUSH(&source->arena, &join->placed, placed))
        return WS_OUT_OF_MEMORY(source->error);
    return ws__tiled_plane_add(join->plane, map, placed.shift, &join->overlaps);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const placed_map *)a)->name, ((const placed_map *)b)->name);
}

static int32_t shifted(int32_t coordinate, int32_t shift)
{
    return (int32_t)WS_MAX(INT32_MIN, WS_MIN(INT32_MAX, (int64_t)coordinate + shift));
}

static void redirect_links(joiner *join)
{
    WS_SORT(&join->placed, by_name);
    for (size_t i = 0; join->placed.count && i < join->plane->places.links.count; i++) {
        ws_spot *to = &join->plane->places.links.items[i].to;
        if (to->map == join->source->name) /* it named no map, and is in the plane's coordinates already */
            continue;
        const placed_map *map = bsearch(&(placed_map){.name = to->map}, join->placed.items,
                                        join->placed.count, sizeof *map, by_name);
        if (map)
            *to = (ws_spot){.map = join->source->name,
                            .at = {shifted(to->at.x, map->shift.x), shifted(to->at.y, map->shift.y)}};
    }
}

static void warn_of_misfits(const joiner *join)
{
    const ws_observer *observer = join->source->reading->observer;
    if (join->rounded)
        ws__warn(observer, "%s: maps that lie between tiles are moved to the nearest one (%" PRIu64 ")",
                 join->source->header.path, join->rounded);
    if (join->overlaps)
        ws__warn(observer,
                 "%s: its maps overlap in %" PRIu64
                 " tiles, where the ground of one wins over the walls of another",
                 join->source->header.path, join->overlaps);
}

ws_status ws__tiled_read_world(ws_tiled_plane *plane)
{
    ws_source *source = plane->source;
    joiner join = {.plane = plane, .source = source};
    ws_world_entries entries = {0};
    WS_TRY(ws__tiled_world_load(source->header.path, &source->arena, &entries, source->error));
    for (size_t i = 0; i < entries.count; i++) {
        ws_tiled_map map = {0};
        ws_status status = place_map(&join, &entries.items[i], &map);
        ws__tiled_map_free(&map);
        WS_TRY(status);
    }
    redirect_links(&join);
    warn_of_misfits(&join);
    return ws__tiled_plane_deliver(plane);
}
