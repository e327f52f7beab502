/* A map's size, tilesets and layers. */
#include "partition/import/tiled/file.h"

#include "partition/import/source.h"
#include "partition/import/tiled/canvas.h"
#include "partition/text/words.h"

#include <string.h>

enum {
    MAX_TILE_PIXELS = 1 << 20,
    MAX_TILES = 1 << 28,        /* of a finite map or a chunk */
    ALWAYS_PLAUSIBLE = 1 << 24, /* tiles */
    MOST_TILES_PER_BYTE = 8192, /* zstd packs no tighter */
    NARROW_SIDE = 16,
    MOST_NARROW_LENGTH = 1 << 18
};

static void check_area(ws_tiled_file *file, const cJSON *node, uint32_t width, uint32_t height)
{
    uint64_t area = (uint64_t)width * height;
    if (area > MAX_TILES)
        ws__tiled_fail(file, node, "a size of %u x %u tiles is past the limit of 268,435,456 tiles", width,
                       height);
    else if (area > ALWAYS_PLAUSIBLE && area / MOST_TILES_PER_BYTE > file->size)
        ws__tiled_fail(file, node, "a size of %u x %u tiles is more than a file of %llu bytes can hold",
                       width, height, (unsigned long long)file->size);
}

/* A canvas takes memory in square blocks, so a strip costs as much as if it were a block wide. */
static void check_shape(ws_tiled_file *file, const cJSON *node, uint32_t width, uint32_t height)
{
    if (WS_MIN(width, height) >= NARROW_SIDE || WS_MAX(width, height) <= WS_BLOCK_SIDE)
        return;
    file->narrow_length += WS_MAX(width, height);
    if (file->narrow_length > MOST_NARROW_LENGTH)
        ws__tiled_fail(file, node,
                       "a size of %u x %u tiles is too narrow: a map, or its chunks together, may be 262,144 "
                       "tiles long if under 16 across; widen or split it",
                       width, height);
}

static uint32_t side_of(ws_tiled_file *file, const cJSON *node, const char *key, uint32_t otherwise)
{
    if (otherwise && !ws__json_member(node, key))
        return otherwise;
    return (uint32_t)ws__tiled_whole(file, node, key, 1, WS_MAX_MAP_SIDE);
}

/* `node` is a chunk, or a layer that holds its data itself. */
static void load_chunk(ws_tiled_file *file, const ws_tiled_map *map, const cJSON *node, ws_tiled_layer *layer)
{
    const cJSON *data = ws__json_member(node, "data");
    ws_tiled_chunk chunk = {.line = ws__json_line(data ? data : node), .data = file->is_xml ? NULL : data};
    chunk.width = side_of(file, node, "width", map->width);
    chunk.height = side_of(file, node, "height", map->height);
    chunk.x = (int32_t)ws__tiled_whole(file, node, "x", INT32_MIN, INT32_MAX - (int64_t)chunk.width + 1);
    chunk.y = (int32_t)ws__tiled_whole(file, node, "y", INT32_MIN, INT32_MAX - (int64_t)chunk.height + 1);
    check_area(file, node, chunk.width, chunk.height);
    if (map->infinite)
        check_shape(file, node, chunk.width, chunk.height);
    if (!cJSON_IsArray(data) && !cJSON_IsString(data))
        ws__tiled_fail(file, node, "the layer %s has no tile data; save the map again from Tiled",
                       WS_QUOTE(layer->name));
    if (!WS_PUSH(file->arena, &layer->chunks, chunk))
        file->status = WS_OUT_OF_MEMORY(file->error);
}

static ws_tile_encoding encoding_of(ws_tiled_file *file, const cJSON *node)
{
    const char *encoding = ws__tiled_peek(node, "encoding"), *packing = ws__tiled_peek(node, "compression");
    if (!*encoding || !strcmp(encoding, "csv"))
        return *encoding && file->is_xml ? WS_TILES_CSV : WS_TILES_LISTED;
    if (strcmp(encoding, "base64") != 0)
        ws__tiled_fail(file, node, "expected the encoding \"csv\" or \"base64\", but found %s",
                       WS_QUOTE(encoding));
    if (!strcmp(packing, "zlib") || !strcmp(packing, "gzip"))
        return WS_TILES_DEFLATED;
    if (*packing && strcmp(packing, "zstd") != 0)
        ws__tiled_fail(file, node, "expected the compression \"gzip\", \"zlib\" or \"zstd\", but found %s",
                       WS_QUOTE(packing));
    return *packing ? WS_TILES_ZSTD : WS_TILES_BASE64;
}

static void load_tile_layer(ws_tiled_file *file, const ws_tiled_map *map, const cJSON *node,
                            ws_tiled_layer *layer)
{
    layer->encoding = encoding_of(file, node);
    WS_TILED_EACH (chunk, file, node, "chunks")
        load_chunk(file, map, chunk, layer);
    /* In XML, an empty layer of an infinite map has <data> without chunks. */
    bool holds_data = !map->infinite || (!file->is_xml && ws__json_member(node, "data"));
    if (holds_data && !layer->chunks.count)
        load_chunk(file, map, node, layer);
}

static void load_layers(ws_tiled_file *file, ws_tiled_map *map, const cJSON *parent,
                        const ws_tiled_layer *group);

static void load_layer(ws_tiled_file *file, ws_tiled_map *map, const cJSON *node, ws_tiled_layer *layer)
{
    const char *type = ws__tiled_peek(node, "type");
    if (!strcmp(type, "tilelayer")) {
        load_tile_layer(file, map, node, layer);
    } else if (!strcmp(type, "objectgroup")) {
        layer->kind = WS_OBJECT_LAYER;
        ws__tiled_load_objects(file, node, &map->tilesets, &layer->objects);
    } else if (!strcmp(type, "group")) {
        layer->kind = WS_GROUP_LAYER;
        load_layers(file, map, node, layer);
    } else {
        ws__tiled_fail(file, node,
                       "expected a layer of the type \"tilelayer\", \"objectgroup\", \"imagelayer\" or "
                       "\"group\", but found %s",
                       WS_QUOTE(type));
    }
}

static void load_layers(ws_tiled_file *file, ws_tiled_map *map, const cJSON *parent,
                        const ws_tiled_layer *group)
{
    WS_TILED_EACH (node, file, parent, "layers") {
        if (!strcmp(ws__tiled_peek(node, "type"), "imagelayer"))
            continue;
        ws_tiled_layer *layer = WS_NEW(file->arena, ws_tiled_layer, 1);
        if (!layer || !WS_PUSH(file->arena, &map->layers, layer))
            return;
        *layer = (ws_tiled_layer){
            .name = ws__tiled_text(file, node, "name", ""), .line = ws__json_line(node), .group = group};
        layer->visible = ws__tiled_flag(file, node, "visible", true) && (!group || group->visible);
        layer->offset = ws__tiled_pair(file, node, "offsetx", "offsety", (ws_pixel){0});
        if (group)
            layer->offset = (ws_pixel){layer->offset.x + group->offset.x, layer->offset.y + group->offset.y};
        load_layer(file, map, node, layer);
    }
}

static void load_map(ws_tiled_file *file, ws_tiled_map *map)
{
    const cJSON *root = file->root;
    map->line = ws__json_line(root);
    map->orientation = ws__tiled_text(file, root, "orientation", "orthogonal");
    map->isometric = !strcmp(map->orientation, "isometric");
    map->infinite = ws__tiled_flag(file, root, "infinite", false);
    map->tile_size.x = (double)ws__tiled_whole(file, root, "tilewidth", 1, MAX_TILE_PIXELS);
    map->tile_size.y = (double)ws__tiled_whole(file, root, "tileheight", 1, MAX_TILE_PIXELS);
    map->width = (uint32_t)ws__tiled_whole(file, root, "width", !map->infinite, WS_MAX_MAP_SIDE);
    map->height = (uint32_t)ws__tiled_whole(file, root, "height", !map->infinite, WS_MAX_MAP_SIDE);
    if (!map->infinite) {
        check_area(file, root, map->width, map->height);
        check_shape(file, root, map->width, map->height);
    }
    WS_TILED_EACH (node, file, root, "tilesets")
        ws__tiled_load_tileset_use(file, node, &map->tilesets);
    load_layers(file, map, root, NULL);
}

ws_status ws__tiled_map_load(ws_tiled_library *library, const char *path, ws_tiled_map *map, ws_error *error)
{
    *map = (ws_tiled_map){.path = path};
    ws_tiled_file file = {.path = path, .library = library, .arena = &map->arena, .error = error};
    ws__tiled_file_open(&file);
    ws__tiled_expect(&file, "map");
    if (ws__tiled_ok(&file))
        load_map(&file, map);
    map->other_files = file.other_files;
    map->file_size = file.size;
    map->is_xml = file.is_xml;
    map->json = file.json; /* chunks point into its tree */
    file.json = (ws_bulk_file){0};
    return ws__tiled_file_close(&file);
}

void ws__tiled_map_free(ws_tiled_map *map)
{
    ws__bulk_free(&map->json);
    ws__arena_free(&map->arena);
}

bool ws__tiled_is_square_grid(const ws_tiled_map *map)
{
    return map->isometric || !strcmp(map->orientation, "orthogonal");
}

bool ws__tiled_is_rule_map(const ws_tiled_map *map)
{
    bool has_input = false, has_output = false;
    for (size_t i = 0; i < map->layers.count; i++) {
        has_input |= ws__glob_matches("[Ii]nput*_*", map->layers.items[i]->name);
        has_output |= ws__glob_matches("[Oo]utput*_*", map->layers.items[i]->name);
    }
    return has_input && has_output;
}
