/* Tilesets, in a map or in files of their own. */
#include "partition/import/tiled/file.h"

#include "partition/base/file_names.h"
#include "partition/import/formats.h"
#include "partition/text/words.h"

#include <math.h>
#include <string.h>

static int by_id(const void *a, const void *b)
{
    return WS_COMPARE(((const ws_tileset_tile *)a)->id, ((const ws_tileset_tile *)b)->id);
}

const ws_tileset_tile *ws__tileset_tile(const ws_tileset *tileset, uint32_t id)
{
    ws_tileset_tile wanted = {.id = id};
    size_t count = tileset->tiles.count;
    return count ? bsearch(&wanted, tileset->tiles.items, count, sizeof wanted, by_id) : NULL;
}

const ws_tileset_use *ws__tileset_of(const ws_tileset_uses *uses, uint32_t gid)
{
    size_t after = uses->count;
    while (after && uses->items[after - 1].first_gid > gid)
        after--;
    return after ? &uses->items[after - 1] : NULL;
}

static ws_pixel image_size(ws_tiled_file *file, const cJSON *node, ws_pixel otherwise)
{
    if (file->is_xml)
        return ws__tiled_pair(file, ws__json_member(node, "image"), "width", "height", otherwise);
    return ws__tiled_pair(file, node, "imagewidth", "imageheight", otherwise);
}

/* Old JSON files have objects whose keys are the ids, in place of a list. */
static uint32_t id_of_tile(ws_tiled_file *file, const cJSON *node)
{
    int64_t id = 0;
    if (!node->string)
        return (uint32_t)ws__tiled_whole(file, node, "id", 0, WS_GID_MASK);
    if (!ws__parse_integer(node->string, &id) || id < 0 || id > WS_GID_MASK)
        ws__tiled_fail(file, node, "expected the id of a tile, but found %s", WS_QUOTE(node->string));
    return (uint32_t)id;
}

static void load_tiles(ws_tiled_file *file, const cJSON *node, ws_tileset *tileset)
{
    WS_TILED_EACH (item, file, node, "tiles") {
        ws_tileset_tile tile = {.id = id_of_tile(file, item)};
        tile.type = ws__tiled_text(file, item, "type", ws__tiled_text(file, item, "class", ""));
        tile.size = ws__tiled_pair(file, item, "width", "height", image_size(file, item, tileset->tile_size));
        ws__tiled_load_properties(file, ws__json_member(item, "properties"), &tile.properties);
        ws__tiled_load_objects(file, ws__json_member(item, "objectgroup"), NULL, &tile.shapes);
        if (!WS_PUSH(file->arena, &tileset->tiles, tile))
            return;
    }
    WS_SORT(&tileset->tiles, by_id);
}

/* Before Tiled 1.2, JSON kept the properties of tiles apart from the rest. */
static void load_old_properties(ws_tiled_file *file, const cJSON *node, ws_tileset *tileset)
{
    size_t sorted = tileset->tiles.count;
    WS_TILED_EACH (item, file, node, "tileproperties") {
        ws_tileset_tile tile = {.id = id_of_tile(file, item), .type = "", .size = tileset->tile_size};
        ws_tileset_tile *known =
            sorted ? bsearch(&tile, tileset->tiles.items, sorted, sizeof tile, by_id) : NULL;
        ws__tiled_load_properties(file, item, known ? &known->properties : &tile.properties);
        if (!known && !WS_PUSH(file->arena, &tileset->tiles, tile))
            return;
    }
    WS_SORT(&tileset->tiles, by_id);
}

static double tiles_along(double image, double tile, double margin, double spacing)
{
    return tile + spacing >= 1 ? fmax(0, floor((image - margin + spacing) / (tile + spacing))) : 0;
}

static uint32_t count_tiles(ws_tiled_file *file, const cJSON *node, const ws_tileset *tileset)
{
    uint32_t count = (uint32_t)ws__tiled_whole(file, node, "tilecount", 0, WS_GID_MASK);
    if (!ws__json_member(node, "image")) {
        /* A collection of images has gaps where tiles were removed. */
        bool gapless = !tileset->tiles.count || tileset->tiles.items[tileset->tiles.count - 1].id < count;
        return gapless ? count : 0;
    }
    ws_pixel image = image_size(file, node, (ws_pixel){0}), tile = tileset->tile_size;
    double margin = ws__tiled_number(file, node, "margin", 0),
           spacing = ws__tiled_number(file, node, "spacing", 0);
    double in_image =
        tiles_along(image.x, tile.x, margin, spacing) * tiles_along(image.y, tile.y, margin, spacing);
    /* The tilecount may date from before the image grew. */
    return (uint32_t)fmin(fmax(count, in_image), WS_GID_MASK);
}

static ws_pixel anchor_of(const char *alignment)
{
    static const char *const names[] = {"topleft", "top",        "topright", "left",       "center",
                                        "right",   "bottomleft", "bottom",   "bottomright"};
    for (size_t row = 0; row < 3; row++)
        for (size_t column = 0; column < 3; column++)
            if (!strcmp(alignment, names[row * 3 + column]))
                return (ws_pixel){(double)column / 2, (double)row / 2};
    return (ws_pixel){0, 1};
}

/* Modules are named after it, so it needs one. */
static const char *name_of(ws_tiled_file *file, const cJSON *node)
{
    size_t length;
    const char *name = ws__tiled_text(file, node, "name", NULL), *stem = ws__file_name(file->path, &length);
    if (!name && node == file->root && !ws__utf8_flaw(stem))
        name = ws__arena_format(file->arena, "%.*s", (int)length, stem);
    return name ? name : "tileset";
}

static const ws_tileset *load_tileset(ws_tiled_file *file, const cJSON *node)
{
    ws_tileset *tileset = WS_NEW(file->arena, ws_tileset, 1);
    if (!tileset)
        return NULL;
    tileset->name = name_of(file, node);
    tileset->tile_size = ws__tiled_pair(file, node, "tilewidth", "tileheight", (ws_pixel){0});
    tileset->anchor = anchor_of(ws__tiled_peek(node, "objectalignment"));
    load_tiles(file, node, tileset);
    load_old_properties(file, node, tileset);
    tileset->count = count_tiles(file, node, tileset);
    return tileset;
}

static const void *load_tileset_file(ws_tiled_file *file)
{
    return load_tileset(file, file->root);
}

void ws__tiled_load_tileset_use(ws_tiled_file *file, const cJSON *node, ws_tileset_uses *uses)
{
    ws_tileset_use use = {.first_gid = (uint32_t)ws__tiled_whole(file, node, "firstgid", 1, WS_GID_MASK)};
    use.tileset = *ws__tiled_peek(node, "source")
                      ? ws__tiled_shared(file, node, "source", "tileset", load_tileset_file)
                      : load_tileset(file, node);
    if (!use.tileset || !WS_PUSH(file->arena, uses, use))
        return;
    for (size_t i = uses->count - 1; i && uses->items[i - 1].first_gid > use.first_gid; i--) {
        uses->items[i] = uses->items[i - 1];
        uses->items[i - 1] = use;
    }
}
