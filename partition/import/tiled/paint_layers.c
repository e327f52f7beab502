/* Paints tile layers onto a canvas from the bottom up, as their gids are decoded. */
#include "partition/import/tiled/data.h"
#include "partition/import/tiled/match.h"
#include "partition/import/tiled/plane.h"
#include "partition/text/words.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct painter {
    ws_member *member;
    ws_source *source;
    uint32_t *series; /* of each of the map's tilesets */
    bool warned;      /* of a gid without a tile */

    const ws_tiled_layer *layer;
    bool draws;
    uint32_t layer_paint; /* what all its tiles paint */
    uint32_t stamp;

    int64_t left, y; /* where the chunk's current row starts */
    uint32_t width, column;
    uint64_t unreported; /* gids */
} painter;

enum {
    GIDS_PER_REPORT = 1 << 22,
    TRUSTED_TILES = 1 << 24,
    TRUSTED_TILES_PER_BYTE = 256
};

static bool is_listed(const ws_collision_rule *rule, uint32_t id)
{
    for (size_t i = 0; i < rule->tiles.count; i++)
        if (rule->tiles.items[i] == id)
            return true;
    return false;
}

static bool rule_blocks(const ws_collision_rule *rule, const ws_tiled_layer *layer, const ws_tileset *tileset,
                        uint32_t id)
{
    if (ws__layer_among(&rule->layers, layer) && is_listed(rule, id) == rule->tiles_block)
        return true;
    const ws_tileset_tile *tile = ws__tileset_tile(tileset, id);
    if (!tile || (rule->within.count && !ws__layer_among(&rule->within, layer)))
        return false;
    return (rule->shapes && tile->shapes.count) || ws__property_is_set(&tile->properties, &rule->properties);
}

/* A count may be stale. That shows where the map leaves more room before its next tileset, and where the
 * tileset describes a tile past its count. */
static bool surely_lacks(const ws_tileset_uses *uses, const ws_tileset_use *use, uint32_t id)
{
    const ws_tileset *tileset = use->tileset;
    if (use != &uses->items[uses->count - 1] || !tileset->count || id < tileset->count)
        return false;
    return !tileset->tiles.count || tileset->tiles.items[tileset->tiles.count - 1].id < tileset->count;
}

static void warn_of_gid(painter *paint, uint32_t gid, const ws_tileset *tileset)
{
    paint->warned = true;
    ws__warn(paint->source->reading->observer,
             "%s:%" PRIu64 ": the layer %s draws the gid %u, past the %u tiles of the tileset %s; it counts "
             "as a tile without properties, so erase it or update the tileset",
             paint->member->map->path, paint->layer->line, WS_QUOTE(paint->layer->name), gid, tileset->count,
             WS_QUOTE(tileset->name));
}

static ws_status work_out_paint(painter *paint, uint32_t gid, uint32_t *result)
{
    ws_member *member = paint->member;
    const ws_tileset_use *use = ws__tileset_of(&member->map->tilesets, gid);
    if (!use)
        return WS_FAIL(paint->source->error, WS_BAD_INPUT,
                       "it draws the gid %u, which is in none of the map's tilesets; add its tileset", gid);
    uint32_t id = gid - use->first_gid, module = 0;
    if (!paint->warned && surely_lacks(&member->map->tilesets, use, id))
        warn_of_gid(paint, gid, use->tileset);
    if (paint->draws)
        WS_TRY(ws__tiled_plane_module(member->plane, paint->series[use - member->map->tilesets.items], id,
                                      &module));
    *result = paint->layer_paint | module;
    for (size_t i = 0; i < member->settings->collision.count; i++)
        if (rule_blocks(&member->settings->collision.items[i], paint->layer, use->tileset, id))
            *result |= WS_PAINT_BLOCKED;
    member->blocks |= (*result & WS_PAINT_BLOCKED) != 0;
    return WS_OK;
}

/* What comes out for an empty tile means nothing. */
static ws_status look_up_paints(painter *paint, const uint32_t *gids, size_t count, uint32_t *paints)
{
    ws_gid_memo *memos = paint->source->tiled->memos;
    uint32_t stamp = paint->stamp;
    for (size_t i = 0; i < count; i++) {
        uint32_t gid = gids[i] & WS_GID_MASK;
        ws_gid_memo *memo = &memos[gid % WS_GID_MEMOS];
        uint32_t differs = (memo->gid ^ gid) | (memo->stamp ^ stamp);
        if (WS_MIN(differs, gid) != 0) { /* one rare branch, since empty tiles come at random */
            WS_TRY(work_out_paint(paint, gid, &memo->paint));
            *memo = (ws_gid_memo){stamp, gid, memo->paint & ~(uint32_t)WS_PAINT_HEIGHT};
        }
        paints[i] = memo->paint;
    }
    return WS_OK;
}

/* The run lies within one row of a block. */
static ws_status paint_run(painter *paint, const uint32_t *gids, size_t count, uint32_t *tiles)
{
    uint32_t paints[WS_BLOCK_SIDE];
    WS_TRY(look_up_paints(paint, gids, count, paints));
    uint32_t height = paint->layer_paint & WS_PAINT_HEIGHT;
    uint32_t kept = ~(uint32_t)(WS_PAINT_HEIGHT | (paint->draws ? WS_PAINT_MODULE : 0));
    for (size_t i = 0; i < count; i++) {
        uint32_t painted = (tiles[i] & kept) | paints[i] | WS_MAX(tiles[i] & WS_PAINT_HEIGHT, height);
        uint32_t drawn = -(uint32_t)((gids[i] & WS_GID_MASK) != 0);
        tiles[i] = (painted & drawn) | (tiles[i] & ~drawn);
    }
    return WS_OK;
}

static bool is_empty(const uint32_t *gids, size_t count)
{
    static const uint32_t zeros[WS_BLOCK_SIDE];
    return !memcmp(gids, zeros, count * sizeof *gids);
}

/* An offset may push tiles off the map, and those are dropped. */
static ws_status paint_row(painter *paint, const uint32_t *gids, size_t count)
{
    ws_box bounds = paint->member->bounds;
    int64_t first = paint->left + paint->column, end = WS_MIN(first + (int64_t)count, (int64_t)bounds.x1 + 1);
    if (paint->y < bounds.y0 || paint->y > bounds.y1)
        return WS_OK;
    for (int64_t x = WS_MAX(first, bounds.x0), run; x < end; x += run) {
        run = WS_MIN(end - x, WS_BLOCK_SIDE - (int64_t)((uint64_t)x % WS_BLOCK_SIDE));
        if (is_empty(gids + (x - first), (size_t)run))
            continue;
        ws_block *block = ws__canvas_block(&paint->member->canvas, (int32_t)x, (int32_t)paint->y);
        if (!block)
            return WS_OUT_OF_MEMORY(paint->source->error);
        WS_TRY(paint_run(paint, gids + (x - first), (size_t)run, ws__block_tile(block, x, paint->y)));
    }
    return WS_OK;
}

static ws_status count_gids(void *context, const uint32_t *gids, size_t count)
{
    (void)gids;
    painter *paint = context;
    paint->unreported += count;
    if (paint->unreported < GIDS_PER_REPORT)
        return WS_OK;
    paint->unreported = 0;
    return ws__source_report(paint->source); /* so that a large map can be interrupted */
}

static ws_status take_gids(void *context, const uint32_t *gids, size_t count)
{
    painter *paint = context;
    for (size_t done = 0, part; done < count; done += part) {
        part = WS_MIN(count - done, paint->width - paint->column);
        WS_TRY(paint_row(paint, gids + done, part));
        paint->column = paint->column + part < paint->width ? paint->column + (uint32_t)part : 0;
        paint->y += paint->column == 0;
    }
    return count_gids(paint, gids, count);
}

static bool empty_blocks_in(const ws_tiled_settings *settings, const ws_tiled_layer *layer)
{
    for (size_t i = 0; layer->kind == WS_TILE_LAYER && i < settings->collision.count; i++)
        if (settings->collision.items[i].empty_blocks &&
            ws__layer_among(&settings->collision.items[i].layers, layer))
            return true;
    return false;
}

static void enter_layer(painter *paint, const ws_tiled_layer *layer)
{
    const ws_tiled_settings *settings = paint->member->settings;
    uint32_t height = (uint32_t)settings->heights.count;
    while (height && !ws__layer_matches(settings->heights.items[height - 1].layers, layer))
        height--;
    paint->layer = layer;
    paint->stamp = ++paint->source->tiled->last_stamp;
    paint->layer_paint = WS_PAINT_PRESENT | height << WS_PAINT_HEIGHT_SHIFT |
                         (empty_blocks_in(settings, layer) ? WS_PAINT_FLOORED : 0);
    paint->draws = layer->visible;
    for (size_t i = 0; i < settings->collision.count; i++)
        paint->draws &= !ws__layer_among(&settings->collision.items[i].layers, layer);
}

/* To the nearest whole tile; half a tile moves nothing. */
static int64_t offset_in_tiles(double pixels, double tile)
{
    return (int64_t)copysign(ceil(fabs(pixels) / tile - 0.5), pixels);
}

static ws_status begin_chunk(void *context, const ws_tiled_layer *layer, const ws_tiled_chunk *chunk)
{
    painter *paint = context;
    const ws_tiled_map *map = paint->member->map;
    if (layer != paint->layer)
        enter_layer(paint, layer);
    /* On an isometric map an offset lifts a layer off the ground, and its tiles stay in their columns. */
    ws_pixel offset = map->isometric ? (ws_pixel){0} : layer->offset;
    paint->left = chunk->x + offset_in_tiles(offset.x, map->tile_size.x);
    paint->y = chunk->y + offset_in_tiles(offset.y, map->tile_size.y);
    paint->width = chunk->width;
    paint->column = 0;
    return WS_OK;
}

typedef struct finish {
    uint32_t present; /* for every tile: those of a finite map exist even where nothing is drawn */
    bool empty_blocks;
} finish;

static void finish_block(void *context, ws_block *block, ws_box part)
{
    finish how = *(const finish *)context;
    for (int64_t y = part.y0; y <= part.y1; y++) {
        uint32_t *tiles = ws__block_tile(block, part.x0, y);
        for (int32_t i = 0; i <= part.x1 - part.x0; i++) {
            uint32_t tile = tiles[i] | how.present;
            if (how.empty_blocks && tile && !(tile & WS_PAINT_FLOORED))
                tile |= WS_PAINT_BLOCKED;
            tiles[i] = tile & ~(uint32_t)WS_PAINT_FLOORED;
        }
    }
}

/* Such a file's data is decoded once without painting, to see that it is whole before it costs memory. */
static bool claims_much_for_its_size(const ws_tiled_map *map)
{
    uint64_t tiles = map->infinite ? 0 : (uint64_t)map->width * map->height;
    for (size_t i = 0; map->infinite && i < map->layers.count; i++) {
        const ws_tiled_layer *layer = map->layers.items[i];
        for (size_t k = 0; k < layer->chunks.count; k++)
            tiles += (uint64_t)layer->chunks.items[k].width * layer->chunks.items[k].height;
    }
    return tiles > TRUSTED_TILES && tiles / TRUSTED_TILES_PER_BYTE > map->file_size;
}

ws_status ws__paint_layers(ws_member *member)
{
    const ws_tiled_map *map = member->map;
    ws_source *source = member->plane->source;
    painter paint = {member, source, .series = WS_NEW(&source->arena, uint32_t, map->tilesets.count)};
    if (!paint.series)
        return WS_OUT_OF_MEMORY(source->error);
    for (size_t i = 0; i < map->tilesets.count; i++)
        WS_TRY(ws__tiled_plane_series(member->plane, map->tilesets.items[i].tileset, &paint.series[i]));
    if (claims_much_for_its_size(map))
        WS_TRY(ws__tiled_read_data(map, &(ws_gid_receiver){&paint, begin_chunk, count_gids}, source->error));
    WS_TRY(ws__tiled_read_data(map, &(ws_gid_receiver){&paint, begin_chunk, take_gids}, source->error));
    if (!map->infinite && !ws__canvas_cover(&member->canvas, member->bounds))
        return WS_OUT_OF_MEMORY(source->error);
    finish how = {.present = map->infinite ? 0 : WS_PAINT_PRESENT};
    for (size_t i = 0; i < map->layers.count; i++)
        how.empty_blocks |= empty_blocks_in(member->settings, map->layers.items[i]);
    member->blocks |= how.empty_blocks;
    ws__canvas_visit(&member->canvas, member->bounds, finish_block, &how);
    return WS_OK;
}
