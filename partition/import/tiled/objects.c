/* Objects, and the templates and tiles that they inherit from. */
#include "partition/import/tiled/file.h"

#include "partition/text/decimal.h"
#include "partition/text/words.h"

#include <math.h>
#include <string.h>

static const ws_tiled_object blank = {.name = "", .type = ""};

static bool take_coordinate(const char **text, const char *ends, double *value)
{
    char number[64];
    size_t length = strcspn(*text, ends);
    snprintf(number, sizeof number, "%.*s", (int)WS_MIN(length, sizeof number), *text);
    *text += length + ((*text)[length] != '\0');
    return ws__parse_decimal(number, value) && fabs(*value) <= INT32_MAX;
}

/* XML has "x,y x,y". */
static void load_spelled_points(ws_tiled_file *file, const cJSON *node, ws_tiled_object *object)
{
    const char *text = ws__tiled_peek(node, "points");
    while (*(text += strspn(text, " ")) && ws__tiled_ok(file)) {
        const char *start = text;
        ws_pixel point = {0};
        if (!take_coordinate(&text, ",", &point.x) || !take_coordinate(&text, " ", &point.y))
            ws__tiled_fail(file, node, "expected points such as \"0,0 32,16\", but found %s",
                           WS_QUOTE(start));
        if (!WS_PUSH(file->arena, &object->points, point))
            return;
    }
}

static void load_points(ws_tiled_file *file, const cJSON *node, const char *key, ws_tiled_object *object)
{
    object->points = blank.points;
    if (file->is_xml) {
        load_spelled_points(file, ws__json_member(node, key), object);
        return;
    }
    WS_TILED_EACH (item, file, node, key)
        if (!WS_PUSH(file->arena, &object->points, ws__tiled_pair(file, item, "x", "y", (ws_pixel){0})))
            return;
}

static void load_shape(ws_tiled_file *file, const cJSON *node, ws_tiled_object *object)
{
    static const char *const keys[] = {[WS_TILED_ELLIPSE] = "ellipse",
                                       [WS_TILED_CAPSULE] = "capsule",
                                       [WS_TILED_POINT] = "point",
                                       [WS_TILED_POLYGON] = "polygon",
                                       [WS_TILED_POLYLINE] = "polyline"};
    for (ws_tiled_shape shape = WS_TILED_ELLIPSE; shape <= WS_TILED_POLYLINE; shape++) {
        const cJSON *member = ws__json_member(node, keys[shape]);
        if (!member || cJSON_IsFalse(member))
            continue;
        object->shape = shape;
        if (shape >= WS_TILED_POLYGON)
            load_points(file, node, keys[shape], object);
    }
}

static void load_tile(ws_tiled_file *file, const cJSON *node, const ws_tileset_uses *tilesets,
                      ws_tiled_object *object)
{
    uint32_t written = (uint32_t)ws__tiled_whole(file, node, "gid", 0, UINT32_MAX),
             gid = written & WS_GID_MASK;
    const ws_tileset_use *use = ws__tileset_of(tilesets, gid);
    if (gid && !use)
        ws__tiled_fail(file, node, "the object shows the tile %u, which is in none of the file's tilesets",
                       gid);
    if (!use)
        return;
    object->tileset = use->tileset;
    object->tile = gid - use->first_gid;
    object->flips = written & ~WS_GID_MASK;
}

static ws_tiled_object load_over(ws_tiled_file *file, const cJSON *node, const ws_tileset_uses *tilesets,
                                 const ws_tiled_object *base)
{
    ws_tiled_object object = *base;
    object.id = (uint32_t)ws__tiled_whole(file, node, "id", 0, UINT32_MAX);
    object.line = ws__json_line(node);
    object.name = ws__tiled_text(file, node, "name", base->name);
    object.type = ws__tiled_text(file, node, "type", ws__tiled_text(file, node, "class", base->type));
    object.at = ws__tiled_pair(file, node, "x", "y", blank.at);
    object.size = ws__tiled_pair(file, node, "width", "height", base->size);
    object.rotation = ws__tiled_number(file, node, "rotation", base->rotation);
    load_shape(file, node, &object);
    if (tilesets)
        load_tile(file, node, tilesets, &object);
    object.properties = blank.properties;
    ws__tiled_load_properties(file, ws__json_member(node, "properties"), &object.properties);
    ws__tiled_inherit(file, &object.properties, &base->properties);
    return object;
}

static const void *load_template(ws_tiled_file *file)
{
    const cJSON *tileset = ws__json_member(file->root, "tileset"),
                *node = ws__json_member(file->root, "object");
    if (!node) {
        ws__tiled_fail(file, file->root, "the template holds no object; save it again from Tiled");
        return NULL;
    }
    ws_tileset_uses tilesets = {0};
    if (tileset)
        ws__tiled_load_tileset_use(file, tileset, &tilesets);
    ws_tiled_object object = load_over(file, node, &tilesets, &blank);
    return ws__arena_copy(file->arena, &object, sizeof object);
}

static void inherit_from_tile(ws_tiled_file *file, ws_tiled_object *object)
{
    const ws_tileset_tile *tile = ws__tileset_tile(object->tileset, object->tile);
    if (object->size.x == 0 && object->size.y == 0)
        object->size = tile ? tile->size : object->tileset->tile_size;
    if (!tile)
        return;
    if (!*object->type)
        object->type = tile->type;
    ws__tiled_inherit(file, &object->properties, &tile->properties);
}

void ws__tiled_load_objects(ws_tiled_file *file, const cJSON *layer, const ws_tileset_uses *tilesets,
                            ws_tiled_objects *objects)
{
    WS_PREPARE(file->arena, objects, (size_t)cJSON_GetArraySize(ws__json_member(layer, "objects")));
    WS_TILED_EACH (node, file, layer, "objects") {
        const ws_tiled_object *base = &blank;
        if (tilesets && *ws__tiled_peek(node, "template"))
            base = ws__tiled_shared(file, node, "template", "template", load_template);
        if (!base)
            return;
        ws_tiled_object object = load_over(file, node, tilesets, base);
        if (object.tileset)
            inherit_from_tile(file, &object);
        if (!WS_PUSH(file->arena, objects, object))
            return;
    }
}
