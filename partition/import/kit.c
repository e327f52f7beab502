/* Kit files: a rules file with scenes, each a map drawn as rows of characters. */
#include "partition/import/kit_spans.h"
#include "partition/rules/document.h"
#include "partition/rules/place_lists.h"
#include "partition/text/input.h"
#include "partition/text/words.h"

typedef struct scene {
    ws_json *json;
    const cJSON *object;
    ws_palette palette;
    ws_map_rows map;
    ws_kit_spans spans;
    const cJSON *row, *floor_row; /* the next to read */
} scene;

static uint32_t count_characters(const char *text)
{
    uint32_t count = 0;
    for (; *text; text++)
        count += (*text & 0xC0) != 0x80;
    return count;
}

static ws_status piece_of_character(ws_palette *palette, uint32_t code, uint16_t *piece)
{
    ws_memo *memo = ws__palette_memo(palette, code);
    if (!ws__memo_holds(memo, code)) {
        char symbol[5] = "";
        ws__utf8_encode(code, symbol);
        const ws_legend_entry *entry = ws__rules_legend(&palette->rules, symbol);
        *memo = (ws_memo){.key = code, .piece = WS_ABSENT_PIECE, .used = true};
        if (entry)
            WS_TRY(ws__palette_entry(palette, entry, &memo->piece));
        else if (code != ' ')
            return ws__palette_refuse(palette, "character", symbol);
    }
    *piece = memo->piece;
    return WS_OK;
}

static ws_status read_characters(scene *drawn, ws_map_row *row)
{
    const char *text = drawn->row->valuestring;
    for (uint32_t x = 0; x < drawn->map.width; x++) {
        uint32_t code;
        text += ws__utf8_decode(text, &code);
        ws_status status = piece_of_character(&drawn->palette, code, &row->indices[x]);
        if (status != WS_OK) {
            ws__error_prefix(drawn->json->error, "tile (%d, %d) of the scene %s", drawn->map.x + (int32_t)x,
                             drawn->map.y + (int32_t)row->number, WS_QUOTE(drawn->map.id));
            ws__json_locate(drawn->json, drawn->row);
            return status;
        }
    }
    drawn->row = drawn->row->next;
    return WS_OK;
}

static ws_status read_floors(scene *drawn, int32_t *floors)
{
    const cJSON *list = drawn->floor_row;
    WS_TRY(ws__json_list(drawn->json, list));
    if ((uint32_t)cJSON_GetArraySize(list) != drawn->map.width)
        return WS_JSON_FAIL(drawn->json, list,
                            "%d floors, but the rows have %u characters; give one for each",
                            cJSON_GetArraySize(list), drawn->map.width);
    for (const cJSON *item = list->child; item; item = item->next)
        WS_TRY(ws__json_int32(drawn->json, item, INT32_MIN, INT32_MAX, floors++));
    drawn->floor_row = list->next;
    return WS_OK;
}

static ws_status read_row(void *context, ws_map_row *row)
{
    WS_TRY(read_characters(context, row));
    return row->floors ? read_floors(context, row->floors) : WS_OK;
}

static ws_status pack_cell(void *context, const ws_tiles *tiles, ws_arena *arena, ws_cell *cell)
{
    scene *drawn = context;
    return ws__kit_spans_pack(&drawn->spans, tiles, arena, cell);
}

static ws_status measure_rows(scene *drawn)
{
    const cJSON *rows;
    ws_map_rows *map = &drawn->map;
    WS_TRY(ws__json_require(drawn->json, drawn->object, "rows", "[\"#.#\", \"..#\"]", &rows));
    WS_TRY(ws__json_list(drawn->json, rows));
    for (const cJSON *row = rows->child; row; row = row->next, map->height++) {
        if (!cJSON_IsString(row))
            return WS_JSON_EXPECTED(drawn->json, row, "a row of characters in quotes");
        uint32_t width = count_characters(row->valuestring);
        if (map->height && width != map->width)
            return WS_JSON_FAIL(
                drawn->json, row,
                "this row of the scene %s has %u characters, but its first row has %u; make them "
                "equal, with spaces for absent tiles",
                WS_QUOTE(map->id), width, map->width);
        map->width = width;
    }
    if (!map->width)
        return WS_JSON_FAIL(drawn->json, rows, "the scene %s has no tiles; draw some, or remove it",
                            WS_QUOTE(map->id));
    if (map->width > WS_MAX_MAP_SIDE)
        return WS_JSON_FAIL(drawn->json, rows, "the rows are wider than the limit of 16,777,216 tiles");
    drawn->row = rows->child;
    return WS_OK;
}

static ws_status measure_floors(scene *drawn)
{
    const cJSON *floors = ws__json_member(drawn->object, "floors");
    if (!floors)
        return WS_OK;
    WS_TRY(ws__json_list(drawn->json, floors));
    if ((uint32_t)cJSON_GetArraySize(floors) != drawn->map.height)
        return WS_JSON_FAIL(drawn->json, floors, "%d rows of floors, but %u rows of tiles; give one for each",
                            cJSON_GetArraySize(floors), drawn->map.height);
    drawn->map.has_floors = true;
    drawn->floor_row = floors->child;
    return WS_OK;
}

static ws_status place_scene(scene *drawn)
{
    const cJSON *origin = ws__json_member(drawn->object, "origin");
    const ws_rules *rules = &drawn->palette.rules;
    ws_map_rows *map = &drawn->map;
    int32_t corner[2] = {0};
    WS_TRY(
        ws__json_tuple(drawn->json, origin, (ws_json_tuple){"[x, y]", 2, 2, INT32_MIN, INT32_MAX}, corner));
    map->x = corner[0];
    map->y = corner[1];
    if (origin &&
        ((int64_t)map->x + map->width - 1 > INT32_MAX || (int64_t)map->y + map->height - 1 > INT32_MAX))
        return WS_JSON_FAIL(drawn->json, origin,
                            "a scene of %u x %u here passes the largest coordinate, 2147483647; move it",
                            map->width, map->height);
    if (rules->grid_w && ((uint32_t)rules->grid_w != map->width || (uint32_t)rules->grid_h != map->height))
        return WS_JSON_FAIL(
            drawn->json, drawn->object,
            "the scene %s is %u x %u, but \"grid\" says %d x %d; correct the rows, or remove \"grid\"",
            WS_QUOTE(map->id), map->width, map->height, rules->grid_w, rules->grid_h);
    return WS_OK;
}

static ws_status put_entrance(const ws_source *source, const scene *drawn)
{
    const ws_sink *sink = source->reading->sink;
    const cJSON *at = ws__json_member(drawn->object, "entrance");
    if (!at)
        return WS_OK;
    ws_marker marker = {.id = "entrance",
                        .kind = "entrance",
                        .spot.map = drawn->map.id,
                        .width = 1,
                        .height = 1,
                        .origin = {source->header.path, ws__json_line(at)}};
    WS_TRY(ws__spot_read(drawn->json, at, &marker.spot));
    return sink->put_marker(sink->context, &marker, source->error);
}

static ws_status read_scene(ws_source *source, ws_json *json, const cJSON *object, ws_arena *arena)
{
    static const char *const known[] = {"id", "cn", "rows", "origin", "floors", "spans", "entrance", NULL};
    scene drawn = {
        .json = json, .object = object, .map = {.read = read_row, .pack = pack_cell, .context = &drawn}};
    const cJSON *id, *label = ws__json_member(object, "cn");
    WS_TRY(ws__json_object(json, object, known));
    WS_TRY(ws__json_require(json, object, "id", "\"hall\"", &id));
    WS_TRY(ws__json_name(json, id, arena, &drawn.map.id));
    if (label && !cJSON_IsString(label))
        return WS_JSON_EXPECTED(json, label, "text in quotes");
    drawn.map.label = cJSON_GetStringValue(label);
    WS_TRY(ws__palette_open(&drawn.palette, source, drawn.map.id, arena));
    WS_TRY(measure_rows(&drawn));
    WS_TRY(measure_floors(&drawn));
    WS_TRY(place_scene(&drawn));
    WS_TRY(
        ws__kit_spans_read(json, ws__json_member(object, "spans"), &drawn.map, &drawn.palette, &drawn.spans));
    WS_TRY(ws__cut_map(source, &drawn.palette, &drawn.map));
    return put_entrance(source, &drawn);
}

static uint64_t count_tiles(const cJSON *scenes)
{
    uint64_t tiles = 0;
    for (const cJSON *object = scenes->child; object; object = object->next) {
        const cJSON *rows = ws__json_member(object, "rows");
        if (rows && cJSON_IsString(rows->child))
            tiles += (uint64_t)cJSON_GetArraySize(rows) * count_characters(rows->child->valuestring);
    }
    return tiles;
}

static ws_status read_scenes(ws_source *source, ws_json *json, const cJSON *scenes)
{
    ws_arena arena = {0};
    ws_status status = WS_OK;
    source->tiles_total = count_tiles(scenes);
    for (const cJSON *object = scenes->child; object && status == WS_OK; object = object->next) {
        ws__arena_reset(&arena);
        status = read_scene(source, json, object, &arena);
    }
    ws__arena_free(&arena);
    return status;
}

/* In a kit of one scene, places without a map mean that scene, whatever else the world holds. */
static ws_status put_places(const ws_source *source, const ws_places *places, const cJSON *scenes)
{
    const ws_sink *sink = source->reading->sink;
    const char *only =
        scenes->child->next ? NULL : cJSON_GetStringValue(ws__json_member(scenes->child, "id"));
    for (size_t i = 0; i < places->markers.count; i++) {
        ws_marker marker = places->markers.items[i];
        marker.spot.map = marker.spot.map ? marker.spot.map : only;
        marker.replaceable = true;
        WS_TRY(sink->put_marker(sink->context, &marker, source->error));
    }
    for (size_t i = 0; i < places->links.count; i++) {
        ws_link link = places->links.items[i];
        link.from.map = link.from.map ? link.from.map : only;
        link.to.map = link.to.map ? link.to.map : only;
        link.replaceable = true;
        WS_TRY(sink->put_link(sink->context, &link, source->error));
    }
    return WS_OK;
}

static ws_status find_scenes(const ws_json *json, const cJSON **scenes)
{
    *scenes = ws__json_member(json->root, "scenes");
    if (!*scenes)
        return WS_FAIL(
            json->error, WS_BAD_INPUT,
            "%s: this JSON has no \"scenes\", so it is not a kit file; if it holds rules, give it with "
            "--rules",
            json->file);
    WS_TRY(ws__json_list(json, *scenes));
    if (!(*scenes)->child)
        return WS_JSON_FAIL(json, *scenes, "the list is empty; a kit file needs at least one scene");
    return ws__json_unique_ids(json, *scenes, "scenes");
}

static ws_status read_document(ws_source *source, ws_json *json)
{
    const cJSON *scenes;
    ws_places places = {0};
    WS_TRY(ws__json_load(json));
    WS_TRY(find_scenes(json, &scenes));
    WS_TRY(ws__document_check(json, &source->arena, &places));
    source->header.defaults_json = ws__document_rules(json, "column", &source->arena);
    if (!source->header.defaults_json)
        return WS_OUT_OF_MEMORY(source->error);
    source->header.other_files = places.files.items;
    source->header.other_file_count = places.files.count;
    WS_TRY(ws__source_begin(source));
    WS_TRY(read_scenes(source, json, scenes));
    return put_places(source, &places, scenes);
}

ws_status ws__read_kit(ws_source *source)
{
    ws_json json = {
        .file = source->header.path, .observer = source->reading->observer, .error = source->error};
    ws_status status = read_document(source, &json);
    cJSON_Delete(json.root);
    return status;
}

/* Goes by the text and not the tree, so that a kit file with a slip in its JSON is an error and not skipped.
 */
static bool mentions(ws_input *input, const char *key)
{
    size_t matched = 0;
    for (int c; key[matched] && (c = ws__input_next(input)) != EOF;)
        matched = c == key[matched] ? matched + 1 : c == key[0];
    return !key[matched];
}

ws_status ws__screen_kit(ws_source *source, const char **reason)
{
    ws_input input;
    ws_status status = ws__input_open_text(&input, source->header.path, source->error);
    if (status == WS_OK && !mentions(&input, "\"scenes\""))
        *reason = "it has no \"scenes\"";
    else if (status == WS_OK && mentions(&input, "\"violatingScenes\""))
        *reason = "it is a report";
    return ws__input_close(&input, status, source->error);
}
