/* Joins the maps of a .world file in one plane. */
#include "partition/import/tiled/reader.h"
#include "partition/import/tiled/world.h"

#include <inttypes.h>
#include <math.h>

typedef struct joiner {
    ws_source *source;
    const char *path;      /* of the .world */
    ws_tiled_plane *plane; /* NULL in a survey, which only tells the gazetteer where the maps lie */
    const char *name;      /* of the plane, in a survey */
    size_t placed;
    ws_pixel tile_size; /* of the first map, like the next two */
    bool isometric;
    ws_pixel origin;
    uint64_t overlaps, rounded;
} joiner;

#define ENTRY_FAIL(join, entry, format, ...)                                                             \
    WS_FAIL((join)->source->error, WS_BAD_INPUT, "%s:%" PRIu64 ": " format, (join)->path, (entry)->line, \
            __VA_ARGS__)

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
    if (!join->placed) {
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

static ws_status survey_map(const joiner *join, const ws_tiled_map *map, ws_point shift)
{
    ws_pixel scale = ws__tiled_scale_of(map);
    if (!join->placed) /* warps may name the plane itself */
        WS_TRY(ws__gazetteer_add(join->source, join->path, (ws_known_map){.scale = scale}));
    return ws__gazetteer_add(join->source, map->path,
                             (ws_known_map){.plane = join->name, .shift = shift, .scale = scale});
}

static ws_status place_map(joiner *join, const ws_world_entry *entry, ws_tiled_map *map)
{
    ws_source *source = join->source;
    ws_point shift = {0};
    WS_TRY(ws__tiled_map_load(&source->tiled->library, entry->path, map, source->error));
    WS_TRY(ws__tiled_require_square_grid(map, source->error));
    WS_TRY(find_shift(join, entry, map, &shift));
    return join->plane ? ws__tiled_plane_add(join->plane, map, shift, &join->overlaps)
                       : survey_map(join, map, shift);
}

static ws_status place_maps(joiner *join)
{
    ws_world_entries entries = {0};
    WS_TRY(ws__tiled_world_load(join->path, &join->source->arena, &entries, join->source->error));
    for (; join->placed < entries.count; join->placed++) {
        ws_tiled_map map = {0};
        ws_status status = place_map(join, &entries.items[join->placed], &map);
        ws__tiled_map_free(&map);
        WS_TRY(status);
    }
    return WS_OK;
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
    joiner join = {.source = plane->source, .path = plane->source->header.path, .plane = plane};
    WS_TRY(place_maps(&join));
    warn_of_misfits(&join);
    return ws__tiled_plane_deliver(plane);
}

ws_status ws__tiled_survey_world(ws_source *source, const char *path)
{
    joiner join = {
        .source = source, .path = path, .name = ws__tiled_name_of(path, &source->tiled->gazetteer.arena)};
    return join.name ? place_maps(&join) : WS_OUT_OF_MEMORY(source->error);
}
