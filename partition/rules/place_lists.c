#include "partition/rules/place_lists.h"

#include "partition/base/file_names.h"
#include "partition/text/decimal.h"
#include "partition/text/words.h"

#include <inttypes.h>
#include <math.h>

static ws_status check_rectangle(ws_point corner, int32_t width, int32_t height, ws_origin origin,
                                 ws_error *error)
{
    if ((int64_t)corner.x + width - 1 <= INT32_MAX && (int64_t)corner.y + height - 1 <= INT32_MAX)
        return WS_OK;
    return WS_FAIL(error, WS_BAD_INPUT,
                   "%s:%" PRIu64 ": a size of %d x %d at (%d, %d) passes the largest coordinate, 2147483647; "
                   "make it smaller",
                   origin.file, origin.line, width, height, corner.x, corner.y);
}

/* Made of the place and not of the line, so that findings keep their ids when the list is reordered. */
static const char *name_after_spot(ws_arena *arena, const char *kind, const ws_spot *spot)
{
    const char *map = spot->map ? spot->map : "", *colon = spot->map ? ":" : "";
    if (!spot->given)
        return ws__arena_format(arena, "%s@%s%s%d,%d", kind, map, colon, spot->at.x, spot->at.y);
    const char *place = ws__words_for_numbers(spot->given->values, spot->given->count, arena);
    return place ? ws__arena_format(arena, "%s@%s%s%s", kind, map, colon, place) : NULL;
}

/* "Entrance" must not pass for a kind without a meaning. */
static const char *canonical_kind(const char *kind)
{
    static const char *const meaningful[] = {"entrance", "exit", "keepOut"};
    for (size_t i = 0; i < WS_COUNT_OF(meaningful); i++)
        if (ws__same_word(kind, meaningful[i]))
            return meaningful[i];
    return kind;
}

ws_status ws__places_add_marker(const ws_place_reader *reader, ws_marker marker)
{
    WS_TRY(check_rectangle(marker.spot.at, marker.width, marker.height, marker.origin, reader->error));
    marker.kind = canonical_kind(marker.kind);
    if (!marker.id)
        marker.id = name_after_spot(reader->arena, marker.kind, &marker.spot);
    if (!marker.id || !WS_PUSH(reader->arena, &reader->places->markers, marker))
        return WS_OUT_OF_MEMORY(reader->error);
    return WS_OK;
}

ws_status ws__places_add_link(const ws_place_reader *reader, ws_link link)
{
    WS_TRY(check_rectangle(link.from.at, link.width, link.height, link.origin, reader->error));
    if (!link.id)
        link.id = name_after_spot(reader->arena, "link", &link.from);
    if (!link.id || !WS_PUSH(reader->arena, &reader->places->links, link))
        return WS_OUT_OF_MEMORY(reader->error);
    return WS_OK;
}

ws_status ws__spot_read(const ws_json *json, const cJSON *at, ws_spot *spot)
{
    int32_t parts[3] = {0};
    WS_TRY(
        ws__json_tuple(json, at, (ws_json_tuple){"[x, y] or [x, y, z]", 2, 3, INT32_MIN, INT32_MAX}, parts));
    spot->at = (ws_point){parts[0], parts[1], parts[2]};
    spot->has_z = cJSON_GetArraySize(at) == 3;
    return WS_OK;
}

typedef struct list_reader {
    ws_place_reader out;
    ws_json *json;
    const char *file; /* the document's, in the arena */
} list_reader;

static ws_status read_name(const list_reader *reader, const cJSON *object, const char *key, const char **name)
{
    return ws__json_name(reader->json, ws__json_member(object, key), reader->out.arena, name);
}

static ws_status read_size(const ws_json *json, const cJSON *object, int32_t *width, int32_t *height)
{
    static const ws_json_tuple form = {"[width, height]", 2, 2, 1, INT32_MAX};
    int32_t size[2] = {1, 1};
    WS_TRY(ws__json_tuple(json, ws__json_member(object, "size"), form, size));
    *width = size[0];
    *height = size[1];
    return WS_OK;
}

static ws_status read_source_place(const list_reader *reader, const cJSON *list, ws_spot *spot)
{
    ws_source_place place = {.count = cJSON_IsArray(list) ? (size_t)cJSON_GetArraySize(list) : 0};
    if (place.count != 2 && place.count != 3)
        return WS_JSON_EXPECTED(reader->json, list, "[x, y, z], or the two of them that are not the height");
    for (size_t i = 0; i < place.count; i++)
        WS_TRY(ws__json_real(reader->json, cJSON_GetArrayItem(list, (int)i), -WS_FARTHEST_PLACE,
                             WS_FARTHEST_PLACE, WS_PLACE_RANGE, &place.values[i]));
    spot->given = ws__arena_copy(reader->out.arena, &place, sizeof place);
    return spot->given ? WS_OK : WS_OUT_OF_MEMORY(reader->out.error);
}

static const cJSON *first_fraction(const cJSON *list)
{
    const cJSON *part = list && cJSON_IsArray(list) ? list->child : NULL;
    while (part && !(cJSON_IsNumber(part) && part->valuedouble != floor(part->valuedouble)))
        part = part->next;
    return part;
}

static ws_status read_map_and_at(const list_reader *reader, const cJSON *object, ws_spot *spot)
{
    const cJSON *at = ws__json_member(object, "at"), *source = ws__json_member(object, "source");
    WS_TRY(read_name(reader, object, "map", &spot->map));
    if (at && source)
        return WS_JSON_EXPECTED(reader->json, object,
                                "one place: \"at\" in tiles, or \"source\" in the source's units");
    if (source)
        return read_source_place(reader, source, spot);
    if (first_fraction(at))
        return WS_JSON_EXPECTED(
            reader->json, first_fraction(at),
            "a whole number of tiles (a place in the source's units goes under \"source\")");
    WS_TRY(ws__json_require(reader->json, object, "at", "[x, y]", &at));
    return ws__spot_read(reader->json, at, spot);
}

/* The CSV file that an item names, beside the document; NULL if the item is a marker or link itself. */
static ws_status read_csv_path(const list_reader *reader, const cJSON *item, const char **path)
{
    const cJSON *value = cJSON_IsString(item) ? item : ws__json_member(item, "file");
    const char *name = NULL;
    WS_TRY(ws__json_name(reader->json, value, reader->out.arena, &name));
    *path = name;
    if (!name)
        return WS_OK;
    *path = ws__path_beside(reader->file, name, reader->out.arena);
    return *path && WS_PUSH(reader->out.arena, &reader->out.places->files, *path)
               ? WS_OK
               : WS_OUT_OF_MEMORY(reader->out.error);
}

static ws_status blame_item(const list_reader *reader, const cJSON *item, ws_status status)
{
    if (status == WS_BAD_INPUT)
        ws__json_locate(reader->json, item);
    return status;
}

static ws_status read_marker(const list_reader *reader, const cJSON *item)
{
    static const char *const own_keys[] = {"id",   "kind",  "map",    "at", "source",
                                           "size", "reach", "grants", NULL};
    static const char *const file_keys[] = {"file", "sourceUnits", "kind",   "map",
                                            "size", "reach",       "grants", NULL};
    ws_json *json = reader->json;
    ws_marker marker = {.kind = "marker"};
    WS_TRY(read_csv_path(reader, item, &marker.origin.file));
    if (!cJSON_IsString(item))
        WS_TRY(ws__json_object(json, item, marker.origin.file ? file_keys : own_keys));
    WS_TRY(read_name(reader, item, "kind", &marker.kind));
    WS_TRY(read_name(reader, item, "grants", &marker.grants));
    WS_TRY(read_size(json, item, &marker.width, &marker.height));
    WS_TRY(ws__json_int32(json, ws__json_member(item, "reach"), 0, INT32_MAX, &marker.reach));
    if (marker.origin.file) {
        WS_TRY(read_name(reader, item, "map", &marker.spot.map));
        bool source_units = false;
        WS_TRY(ws__json_bool(json, ws__json_member(item, "sourceUnits"), &source_units));
        return blame_item(reader, item, ws__markers_read_csv(&reader->out, &marker, source_units));
    }
    marker.origin = (ws_origin){reader->file, ws__json_line(item)};
    WS_TRY(read_name(reader, item, "id", &marker.id));
    WS_TRY(read_map_and_at(reader, item, &marker.spot));
    return ws__places_add_marker(&reader->out, marker);
}

static ws_status read_link_ends(const list_reader *reader, const cJSON *item, ws_link *link)
{
    static const char example[] = "{\"map\": \"hall\", \"at\": [x, y]}";
    const cJSON *from, *to;
    WS_TRY(ws__json_require(reader->json, item, "from", example, &from));
    WS_TRY(ws__json_require(reader->json, item, "to", example, &to));
    WS_TRY(ws__json_object(reader->json, from, (const char *const[]){"map", "at", "source", "size", NULL}));
    WS_TRY(ws__json_object(reader->json, to, (const char *const[]){"map", "at", "source", NULL}));
    WS_TRY(read_map_and_at(reader, from, &link->from));
    WS_TRY(read_map_and_at(reader, to, &link->to));
    return read_size(reader->json, from, &link->width, &link->height);
}

static ws_status read_link(const list_reader *reader, const cJSON *item)
{
    static const char *const own_keys[] = {"id", "from", "to", "twoWay", "requires", NULL};
    static const char *const file_keys[] = {"file", "sourceUnits", "twoWay", "requires", NULL};
    ws_link link = {.width = 1, .height = 1};
    WS_TRY(read_csv_path(reader, item, &link.origin.file));
    if (!cJSON_IsString(item))
        WS_TRY(ws__json_object(reader->json, item, link.origin.file ? file_keys : own_keys));
    WS_TRY(ws__json_bool(reader->json, ws__json_member(item, "twoWay"), &link.two_way));
    WS_TRY(read_name(reader, item, "requires", &link.key));
    if (link.origin.file) {
        bool source_units = false;
        WS_TRY(ws__json_bool(reader->json, ws__json_member(item, "sourceUnits"), &source_units));
        return blame_item(reader, item, ws__links_read_csv(&reader->out, &link, source_units));
    }
    link.origin = (ws_origin){reader->file, ws__json_line(item)};
    WS_TRY(read_name(reader, item, "id", &link.id));
    WS_TRY(read_link_ends(reader, item, &link));
    return ws__places_add_link(&reader->out, link);
}

static ws_status read_list(const list_reader *reader, const char *key,
                           ws_status (*read_item)(const list_reader *, const cJSON *))
{
    const cJSON *list = ws__json_member(reader->json->root, key);
    WS_TRY(ws__json_list(reader->json, list));
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next)
        WS_TRY(read_item(reader, item));
    return WS_OK;
}

ws_status ws__places_read(ws_json *json, ws_arena *arena, ws_places *places)
{
    list_reader reader = {
        {arena, places, json->observer, json->error}, json, ws__arena_text(arena, json->file)};
    if (!reader.file)
        return WS_OUT_OF_MEMORY(json->error);
    WS_TRY(read_list(&reader, "markers", read_marker));
    return read_list(&reader, "links", read_link);
}
