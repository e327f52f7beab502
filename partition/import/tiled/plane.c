#include "partition/import/tiled/plane.h"

#include "partition/grid.h"

#include <string.h>

/* Tiled measures both axes of an isometric map in tile heights. */
ws_pixel ws__tiled_scale_of(const ws_tiled_map *map)
{
    return (ws_pixel){map->isometric ? map->tile_size.y : map->tile_size.x, map->tile_size.y};
}

ws_status ws__tiled_plane_open(ws_tiled_plane *plane, ws_source *source)
{
    *plane = (ws_tiled_plane){.source = source};
    WS_TRY(ws__rules_resolve(NULL, source->reading->rules_json, source->name, &source->arena, &plane->rules,
                             source->error));
    ws_tiled_settings *settings = &plane->rules.tiled;
    if (!WS_PUSH(&source->arena, &plane->modules, (ws_plane_module){0}) ||
        (!settings->says_collision && !WS_PUSH(&source->arena, &settings->collision, ws__usual_collision())))
        return WS_OUT_OF_MEMORY(source->error);
    return WS_OK;
}

void ws__tiled_plane_free(ws_tiled_plane *plane)
{
    ws__canvas_free(&plane->canvas);
    ws__table_free(&plane->module_numbers);
}

ws_status ws__tiled_plane_series(ws_tiled_plane *plane, const ws_tileset *tileset, uint32_t *series)
{
    ws_arena *arena = &plane->source->arena;
    ws_module_series wanted = {ws__arena_format(arena, "%s:", tileset->name), tileset->count};
    for (*series = 0; wanted.prefix && *series < plane->series.count; ++*series) {
        ws_module_series *known = &plane->series.items[*series];
        if (!strcmp(known->prefix, wanted.prefix)) {
            known->count = WS_MAX(known->count, wanted.count);
            return WS_OK;
        }
    }
    return wanted.prefix && WS_PUSH(arena, &plane->series, wanted) ? WS_OK
                                                                   : WS_OUT_OF_MEMORY(plane->source->error);
}

ws_status ws__tiled_plane_module(ws_tiled_plane *plane, uint32_t series, uint32_t tile, uint32_t *module)
{
    ws_source *source = plane->source;
    uint64_t *number = ws__table_entry(&plane->module_numbers, ((uint64_t)series << 32 | tile) + 1);
    if (number && !*number) {
        if (plane->modules.count > WS_PAINT_MODULE)
            return WS_FAIL(source->error, WS_BAD_INPUT, "the map draws more than 1,048,575 different tiles");
        if (WS_PUSH(&source->arena, &plane->modules, (ws_plane_module){.series = series, .tile = tile}))
            *number = plane->modules.count - 1;
    }
    if (!number || !*number)
        return WS_OUT_OF_MEMORY(source->error);
    *module = (uint32_t)*number;
    return WS_OK;
}

/* Where maps overlap, one's border of scenery must not wall off the other's ground. */
static int rank_in_overlap(uint32_t tile)
{
    if (tile & WS_PAINT_BLOCKED)
        return 2;
    return tile & WS_PAINT_MODULE ? 3 : tile != 0;
}

static ws_status merge_tile(const ws_member *member, int64_t x, int64_t y, uint32_t tile, uint64_t *overlaps)
{
    ws_tiled_plane *plane = member->plane;
    if (x != (int32_t)x || y != (int32_t)y)
        return WS_FAIL(plane->source->error, WS_BAD_INPUT,
                       "%s: it places %s past the largest coordinate, 2147483647", plane->source->header.path,
                       member->map->path);
    ws_block *block = ws__canvas_block(&plane->canvas, (int32_t)x, (int32_t)y);
    if (!block)
        return WS_OUT_OF_MEMORY(plane->source->error);
    uint32_t *old = ws__block_tile(block, x, y);
    *overlaps += *old != 0;
    if (rank_in_overlap(tile) >= rank_in_overlap(*old))
        *old = tile;
    return WS_OK;
}

static ws_status merge(ws_member *member, uint64_t *overlaps)
{
    if (!member->plane->canvas.blocks.count && !member->shift.x && !member->shift.y) {
        ws_canvas unused = member->plane->canvas;
        member->plane->canvas = member->canvas;
        member->canvas = unused;
        return WS_OK;
    }
    for (size_t i = 0; i < member->canvas.blocks.count; i++) {
        ws_block *block = member->canvas.blocks.items[i];
        for (int64_t y = block->box.y0; y <= block->box.y1; y++)
            for (int64_t x = block->box.x0; x <= block->box.x1; x++)
                if (*ws__block_tile(block, x, y))
                    WS_TRY(merge_tile(member, x + member->shift.x, y + member->shift.y,
                                      *ws__block_tile(block, x, y), overlaps));
    }
    return WS_OK;
}

static bool list_file(ws_tiled_plane *plane, const char *path)
{
    for (size_t i = 0; i < plane->other_files.count; i++)
        if (!strcmp(plane->other_files.items[i], path))
            return true;
    const char *kept = ws__arena_text(&plane->source->arena, path);
    return kept && WS_PUSH(&plane->source->arena, &plane->other_files, kept);
}

static bool list_files(ws_tiled_plane *plane, const ws_tiled_map *map)
{
    for (size_t i = 0; i < map->other_files.count; i++)
        if (!list_file(plane, map->other_files.items[i]))
            return false;
    return !strcmp(map->path, plane->source->header.path) || list_file(plane, map->path);
}

static ws_status add_member(ws_member *member, uint64_t *overlaps)
{
    ws_tiled_plane *plane = member->plane;
    WS_TRY(ws__paint_layers(member));
    ws__paint_objects(member);
    WS_TRY(ws__collect_places(member));
    if (!list_files(plane, member->map) ||
        !ws__census_map(&plane->source->tiled->census, member->map, &plane->rules, member->blocks))
        return WS_OUT_OF_MEMORY(plane->source->error);
    return merge(member, overlaps);
}

ws_status ws__tiled_plane_add(ws_tiled_plane *plane, const ws_tiled_map *map, ws_point shift,
                              uint64_t *overlaps)
{
    ws_member member = {.plane = plane, .settings = &plane->rules.tiled, .map = map, .shift = shift};
    member.bounds = map->infinite ? (ws_box){INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX}
                                  : (ws_box){0, 0, (int32_t)map->width - 1, (int32_t)map->height - 1};
    plane->scale = ws__tiled_scale_of(map);
    ws_status status = add_member(&member, overlaps);
    ws__canvas_free(&member.canvas);
    return status;
}
