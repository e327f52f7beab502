#include "partition/import/ldtk/entities.h"

#include "partition/grid.h"
#include "partition/text/names.h"
#include "partition/text/words.h"

#include <string.h>

typedef struct entity {
    ws_ldtk_map *map;
    const ws_laid_level *laid;
    ws_references *references;
    ws_ldtk_frame frame; /* of its layer */
    ws_json json;
    ws_arena scratch;

    const char *type, *id;
    ws_spot spot;
    ws_origin origin;
} entity;

static const char *const usual_entrances[] = {WS_USUAL_LDTK_ENTRANCES};
static const char *const usual_warps[] = {WS_USUAL_LDTK_WARPS};
static const ws_entity_rule usual_warp = {.types = {(const char **)usual_warps, WS_COUNT_OF(usual_warps), 0},
                                          .field = "destination"};
static const ws_entity_rule usual_entrance = {
    .types = {(const char **)usual_entrances, WS_COUNT_OF(usual_entrances), 0},
    .kind = "entrance",
    .reach = -1};

static bool applies(const ws_entity_rule *rule, const entity *it)
{
    return ws__any_matches(&rule->types, it->type);
}

/* The first that names the entity, or NULL. */
static const ws_entity_rule *rule_for(const entity *it, ws_entity_role role)
{
    const ws_ldtk_settings *settings = &it->map->palette.rules.ldtk;
    for (size_t i = 0; i < settings->entities[role].count; i++)
        if (applies(&settings->entities[role].items[i], it))
            return &settings->entities[role].items[i];
    return role == WS_ENTITY_WARP && !settings->says[role] && applies(&usual_warp, it) ? &usual_warp : NULL;
}

static bool rules_name_an_entrance(const ws_ldtk_settings *settings)
{
    for (size_t i = 0; i < settings->entities[WS_ENTITY_MARKER].count; i++) {
        const char *kind = settings->entities[WS_ENTITY_MARKER].items[i].kind;
        if (kind && ws__same_word(kind, "entrance"))
            return true;
    }
    return false;
}

/* The value of a field, or the first if it is a list. NULL if there is none. */
static const cJSON *field_values(const entity *it, const char *pattern, bool *is_list)
{
    const cJSON *fields = ws__json_member(it->json.root, "fieldInstances");
    for (const cJSON *field = pattern && fields ? fields->child : NULL; field; field = field->next) {
        const cJSON *value = ws__json_member(field, "__value");
        *is_list = cJSON_IsArray(value);
        if (value && ws__name_matches(pattern, ws__ldtk_text(field, "__identifier")))
            return *is_list ? value->child : value;
    }
    return NULL;
}

/* Text or a number names the key. A flag says whether there is one, which is then named after the field. */
static const char *key_from(entity *it, const cJSON *value, const ws_key_rule *rule)
{
    if (cJSON_IsNumber(value))
        return ws__json_print(value, &it->scratch);
    if (cJSON_IsBool(value))
        return cJSON_IsTrue(value) ? (rule->fixed ? rule->fixed : rule->property) : NULL;
    const char *text = cJSON_IsString(value) ? value->valuestring : "";
    return *text ? text : rule->fixed;
}

static const char *key_of(entity *it, const ws_key_rule *rule)
{
    bool is_list;
    return key_from(it, field_values(it, rule->property, &is_list), rule);
}

static int64_t tile_of(const entity *it, int64_t half_pixels, int32_t corner, int32_t first_tile)
{
    return first_tile + ws__floor_divide(half_pixels - 2 * (int64_t)corner, 2 * (int64_t)it->map->grid);
}

static ws_status locate(entity *it)
{
    const ws_laid_level *laid = it->laid;
    const cJSON *value;
    int32_t cell[2] = {0};
    WS_TRY(ws__json_require(&it->json, it->json.root, "__grid", "[0, 0]", &value));
    WS_TRY(ws__json_tuple(&it->json, value, (ws_json_tuple){"[x, y]", 2, 2, INT32_MIN, INT32_MAX}, cell));
    int64_t x = tile_of(it, (2 * (int64_t)cell[0] + 1) * it->frame.grid + 2 * (int64_t)it->frame.x, laid->x,
                        laid->box.x0);
    int64_t y = tile_of(it, (2 * (int64_t)cell[1] + 1) * it->frame.grid + 2 * (int64_t)it->frame.y, laid->y,
                        laid->box.y0);
    if (WS_MIN(x, y) < INT32_MIN || WS_MAX(x, y) > INT32_MAX)
        return WS_JSON_FAIL(&it->json, value, "the entity lies beyond the 32-bit tile coordinates; move it");
    it->spot = (ws_spot){.map = it->map->id, .at = {(int32_t)x, (int32_t)y, 0}};
    it->origin = (ws_origin){it->json.file, ws__json_line(it->json.root)};
    it->id = ws__arena_format(&it->scratch, "%s@%s:%d,%d", it->type, laid->level->name, cell[0], cell[1]);
    return it->id ? WS_OK : WS_OUT_OF_MEMORY(it->json.error);
}

/* The tiles whose centres the entity covers along one axis, in `span`. */
static ws_status measure(const entity *it, int axis, int64_t span[2])
{
    const cJSON *pivot = cJSON_GetArrayItem(ws__json_member(it->json.root, "__pivot"), axis);
    double share = cJSON_IsNumber(pivot) ? WS_MAX(0.0, WS_MIN(pivot->valuedouble, 1.0)) : 0;
    int32_t at = 0, size = 0, grid = it->map->grid;
    WS_TRY(ws__json_int32(&it->json, cJSON_GetArrayItem(ws__json_member(it->json.root, "px"), axis),
                          INT32_MIN, INT32_MAX, &at));
    WS_TRY(ws__json_int32(&it->json, ws__json_member(it->json.root, axis ? "height" : "width"), 0, INT32_MAX,
                          &size));
    int64_t start = 2 * ((int64_t)at + (axis ? it->frame.y : it->frame.x)) - (int64_t)(2 * share * size);
    int32_t corner = axis ? it->laid->y : it->laid->x, first = axis ? it->laid->box.y0 : it->laid->box.x0;
    span[0] = tile_of(it, start + grid - 1, corner, first);
    span[1] = tile_of(it, start + 2 * (int64_t)size - grid - 1, corner, first);
    return WS_OK;
}

/* An entity too thin to cover the centre of a tile has the row or column that it is placed in. */
static ws_status area_of(const entity *it, ws_box *area)
{
    int64_t spans[2][2], own[2] = {it->spot.at.x, it->spot.at.y};
    for (int axis = 0; axis < 2; axis++) {
        WS_TRY(measure(it, axis, spans[axis]));
        if (spans[axis][1] < spans[axis][0])
            spans[axis][0] = spans[axis][1] = own[axis];
    }
    *area =
        ws__box_overlap(ws__box_clamped(spans[0][0], spans[1][0], spans[0][1], spans[1][1]), it->laid->box);
    return WS_OK;
}

static bool is_empty(ws_box box)
{
    return box.x1 < box.x0 || box.y1 < box.y0;
}

/* Only a rule or the usual names make an entrance or an area to keep out of. */
static const char *kind_of(const entity *it, const ws_entity_rule *rule)
{
    static const char *const meaningful[] = {"exit", "entrance", "keepOut"};
    if (!(rule && rule->kind) && applies(&usual_entrance, it) &&
        !rules_name_an_entrance(&it->map->palette.rules.ldtk))
        return usual_entrance.kind;
    const char *given = rule ? rule->kind : NULL;
    for (size_t i = 0; i < WS_COUNT_OF(meaningful); i++)
        if (ws__same_word(given ? given : it->type, meaningful[i]))
            return given || i == 0 ? meaningful[i] : "marker";
    return given ? given : it->type;
}

static ws_status cover_area(const entity *it, ws_marker *marker)
{
    ws_box area;
    WS_TRY(area_of(it, &area));
    if (is_empty(area))
        return WS_OK;
    marker->spot.at = (ws_point){area.x0, area.y0, 0};
    marker->width = area.x1 - area.x0 + 1;
    marker->height = area.y1 - area.y0 + 1;
    return WS_OK;
}

static ws_status put_marker(entity *it, const ws_entity_rule *rule)
{
    const ws_sink *sink = it->map->source->reading->sink;
    ws_marker marker = {it->id, kind_of(it, rule), it->spot, 1, 1, .origin = it->origin};
    bool keeps_out = !strcmp(marker.kind, "keepOut"),
         is_exact = keeps_out || !strcmp(marker.kind, "entrance");
    marker.reach = rule && rule->reach >= 0 ? rule->reach : !is_exact;
    if (keeps_out)
        WS_TRY(cover_area(it, &marker));
    bool is_list = false;
    const cJSON *value = rule ? field_values(it, rule->key.property, &is_list) : NULL;
    do { /* a marker grants one key, so a chest of three is three markers */
        marker.grants = rule ? key_from(it, value, &rule->key) : NULL;
        WS_TRY(sink->put_marker(sink->context, &marker, it->json.error));
    } while (value && is_list && (value = value->next));
    return WS_OK;
}

static ws_status add_door(entity *it, const ws_entity_rule *rule)
{
    const ws_sink *sink = it->map->source->reading->sink;
    const char *key = key_of(it, &rule->key);
    ws_name name = 0;
    ws_box area;
    WS_TRY(area_of(it, &area));
    if (!key || is_empty(area))
        return WS_OK;
    WS_TRY(sink->name(sink->context, key, &name, it->json.error));
    return ws__patchwork_add_patch(&it->map->plane, it->laid->level->name, area, name, it->json.error);
}

static ws_status note_links(entity *it, const ws_entity_rule *rule, size_t *count)
{
    ws_arena *arena = &it->references->arena;
    bool is_list = false;
    for (const cJSON *value = field_values(it, rule->field, &is_list); value;
         value = is_list ? value->next : NULL) {
        const char *target = ws__ldtk_text(value, "entityIid");
        if (!*target && (cJSON_IsNull(value) || rule == &usual_warp))
            continue;
        if (!*target)
            return WS_JSON_EXPECTED(&it->json, value,
                                    "a reference to an entity, as the destination of a warp");
        ws_link link = {.id = ws__arena_text(arena, it->id),
                        .from = it->spot,
                        .width = 1,
                        .height = 1,
                        .two_way = rule->two_way,
                        .key = ws__arena_text(arena, key_of(it, &rule->key)),
                        .origin = it->origin};
        if (!WS_PUSH(arena, &it->references->links, (ws_open_link){ws__arena_text(arena, target), link}))
            break;
        ++*count;
    }
    return arena->failed ? WS_OUT_OF_MEMORY(it->json.error) : WS_OK;
}

static ws_status play_roles(entity *it)
{
    const ws_entity_rule *warp = rule_for(it, WS_ENTITY_WARP), *door = rule_for(it, WS_ENTITY_DOOR);
    const ws_entity_rule *marker = rule_for(it, WS_ENTITY_MARKER);
    size_t links = 0;
    if (warp)
        WS_TRY(note_links(it, warp, &links));
    if (door)
        WS_TRY(add_door(it, door));
    if (marker || (!links && !door && !rule_for(it, WS_ENTITY_IGNORED)))
        WS_TRY(put_marker(it, marker));
    return it->scratch.failed ? WS_OUT_OF_MEMORY(it->json.error) : WS_OK;
}

static ws_status read_entity(entity *it)
{
    ws_references *references = it->references;
    ws__arena_reset(&it->scratch);
    it->type = ws__ldtk_text(it->json.root, "__identifier");
    if (!*it->type)
        return WS_JSON_EXPECTED(&it->json, it->json.root, "an entity with an \"__identifier\"");
    WS_TRY(locate(it));
    ws_entity_place place = {ws__arena_text(&references->arena, ws__ldtk_text(it->json.root, "iid")),
                             it->spot};
    if (!place.iid || !WS_PUSH(&references->arena, &references->places, place))
        return WS_OUT_OF_MEMORY(it->json.error);
    return play_roles(it);
}

static ws_status read_layer(entity *it, const cJSON *layer, ws_bulk_reader *reader)
{
    const ws_bulk_file *file = it->laid->content.file;
    const cJSON *list = ws__json_member(layer, "entityInstances");
    if (!list || strcmp(ws__ldtk_text(layer, "__type"), "Entities") != 0)
        return WS_OK;
    WS_TRY(ws__ldtk_frame(&file->json, layer, &it->frame));
    WS_TRY(ws__bulk_open(reader, file, list));
    for (;;) {
        WS_TRY(ws__bulk_item(reader, &it->json));
        if (!it->json.root)
            return WS_OK;
        WS_TRY(read_entity(it));
    }
}

ws_status ws__ldtk_read_entities(ws_ldtk_map *map, const ws_laid_level *laid, ws_references *references)
{
    entity it = {.map = map, .laid = laid, .references = references};
    ws_bulk_reader reader = {0};
    ws_status status = WS_OK;
    for (const cJSON *layer = laid->content.layers->child; layer && status == WS_OK; layer = layer->next)
        status = read_layer(&it, layer, &reader);
    cJSON_Delete(it.json.root);
    ws__arena_free(&it.scratch);
    return ws__bulk_close(&reader, status);
}

static int by_iid(const void *a, const void *b)
{
    return strcmp(((const ws_entity_place *)a)->iid, ((const ws_entity_place *)b)->iid);
}

/* A reference to an entity that is gone leads to a map that no world has, and so is reported as broken. */
ws_status ws__ldtk_put_links(const ws_source *source, ws_references *references)
{
    const ws_sink *sink = source->reading->sink;
    WS_SORT(&references->places, by_iid);
    for (size_t i = 0; i < references->links.count; i++) {
        ws_open_link open = references->links.items[i];
        const ws_entity_place *target =
            bsearch(&(ws_entity_place){.iid = open.target}, references->places.items,
                    references->places.count, sizeof *target, by_iid);
        open.link.to =
            target ? target->spot
                   : (ws_spot){.map = ws__arena_format(&references->arena, "deleted entity %s", open.target)};
        if (!open.link.to.map)
            return WS_OUT_OF_MEMORY(source->error);
        WS_TRY(sink->put_link(sink->context, &open.link, source->error));
    }
    return WS_OK;
}
