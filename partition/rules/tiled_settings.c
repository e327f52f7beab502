/* Reading the "tiled" section. Each of its keys replaces that key of an earlier layer of rules. */
#include "partition/rules/draft.h"

#include <string.h>

enum {
    LARGEST_TILE_ID = (1 << 28) - 1
};

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define CHOICE_KEYS "type", "name", "layer", "skipIf"

/* A list stands for its items, false for none, and anything else for itself. */
static const cJSON *first_of(const cJSON *value)
{
    if (!value || cJSON_IsFalse(value))
        return NULL;
    return cJSON_IsArray(value) ? value->child : value;
}

#define FOR_EACH_OF(item, value) \
    for (const cJSON *(item) = first_of(value); item; (item) = (item) == (value) ? NULL : (item)->next)

static ws_status pushed(const ws_draft *draft, bool succeeded)
{
    return succeeded ? WS_OK : WS_OUT_OF_MEMORY(draft->json->error);
}

static ws_status read_name(ws_draft *draft, const cJSON *object, const char *key, const char **name)
{
    return ws__json_name(draft->json, ws__json_member(object, key), draft->arena, name);
}

static ws_status read_flag(ws_draft *draft, const cJSON *object, const char *key, bool *flag)
{
    return ws__json_bool(draft->json, ws__json_member(object, key), flag);
}

static ws_status read_globs(ws_draft *draft, const cJSON *object, const char *key, ws_globs *globs)
{
    const cJSON *value = ws__json_member(object, key);
    FOR_EACH_OF (item, value) {
        const char *glob = NULL;
        WS_TRY(ws__json_name(draft->json, item, draft->arena, &glob));
        WS_TRY(pushed(draft, WS_PUSH(draft->arena, globs, glob)));
    }
    return WS_OK;
}

static ws_status read_layer_collision(ws_draft *draft, const cJSON *object, ws_collision_rule *rule)
{
    const cJSON *walkable = ws__json_member(object, "walkableTiles");
    const cJSON *blocking = ws__json_member(object, "blockingTiles"), *tiles = blocking ? blocking : walkable;
    WS_TRY(read_globs(draft, object, "layer", &rule->layers));
    WS_TRY(read_flag(draft, object, "emptyBlocks", &rule->empty_blocks));
    if (walkable && blocking)
        return WS_JSON_FAIL(draft->json, blocking, "give \"walkableTiles\" or \"blockingTiles\", not both");
    if ((tiles || rule->empty_blocks) && !rule->layers.count)
        return WS_JSON_FAIL(draft->json, object, "these tiles belong to no layer; add \"layer\": \"NAME\"");
    rule->tiles_block = blocking != NULL;
    FOR_EACH_OF (item, tiles) {
        uint32_t id = 0;
        WS_TRY(ws__json_uint32(draft->json, item, LARGEST_TILE_ID, &id));
        WS_TRY(pushed(draft, WS_PUSH(draft->arena, &rule->tiles, id)));
    }
    return WS_OK;
}

static ws_status add_collision(ws_draft *draft, const cJSON *object)
{
    ws_collision_rule rule = {0};
    WS_TRY(ws__json_object(draft->json, object,
                           KEYS("layer", "walkableTiles", "blockingTiles", "emptyBlocks", "objects", "skipIf",
                                "property", "shapes", "within")));
    WS_TRY(read_layer_collision(draft, object, &rule));
    WS_TRY(read_globs(draft, object, "objects", &rule.objects));
    WS_TRY(read_globs(draft, object, "skipIf", &rule.skip_if));
    WS_TRY(read_globs(draft, object, "property", &rule.properties));
    WS_TRY(read_globs(draft, object, "within", &rule.within));
    WS_TRY(read_flag(draft, object, "shapes", &rule.shapes));
    if (!rule.layers.count && !rule.objects.count && !rule.properties.count && !rule.shapes)
        return WS_JSON_FAIL(draft->json, object,
                            "nothing blocks by this rule; give \"layer\", \"objects\", \"property\" or "
                            "\"shapes\", or write \"collision\": false");
    return pushed(draft, WS_PUSH(draft->arena, &draft->rules.tiled.collision, rule));
}

static ws_status read_choice(ws_draft *draft, const cJSON *object, bool may_be_all, ws_object_choice *choice)
{
    WS_TRY(read_globs(draft, object, "type", &choice->types));
    WS_TRY(read_globs(draft, object, "name", &choice->names));
    WS_TRY(read_globs(draft, object, "layer", &choice->layers));
    WS_TRY(read_globs(draft, object, "skipIf", &choice->skip_if));
    if (!may_be_all && !choice->types.count && !choice->names.count && !choice->layers.count)
        return WS_JSON_FAIL(draft->json, object,
                            "say which objects are meant, with \"type\", \"name\" or \"layer\"");
    return WS_OK;
}

static ws_status read_destination(ws_draft *draft, const cJSON *object, ws_warp_rule *rule)
{
    WS_TRY(read_name(draft, object, "map", &rule->map));
    WS_TRY(read_name(draft, object, "x", &rule->x));
    WS_TRY(read_name(draft, object, "y", &rule->y));
    WS_TRY(read_name(draft, object, "property", &rule->property));
    WS_TRY(read_name(draft, object, "template", &rule->form));
    bool apart = rule->x && rule->y && !rule->property && !rule->form;
    bool together = rule->property && rule->form && !rule->map && !rule->x && !rule->y;
    if (!apart && !together)
        return WS_JSON_FAIL(draft->json, object,
                            "say where a warp leads, either with the properties \"map\", \"x\" and \"y\", or "
                            "with one \"property\" and a \"template\" such as \"goto {map},{x},{y}\"");
    if (together && (!strstr(rule->form, "{x}") || !strstr(rule->form, "{y}")))
        return WS_JSON_EXPECTED(draft->json, ws__json_member(object, "template"), "text with {x} and {y}");
    return WS_OK;
}

static ws_status add_warp(ws_draft *draft, const cJSON *object)
{
    ws_warp_rule rule = {0};
    int units = 0;
    WS_TRY(ws__json_object(draft->json, object,
                           KEYS(CHOICE_KEYS, "map", "x", "y", "property", "template", "units", "twoWay",
                                "requires", "requiresFrom")));
    WS_TRY(read_choice(draft, object, true, &rule.choice));
    WS_TRY(read_destination(draft, object, &rule));
    WS_TRY(ws__json_choice(draft->json, ws__json_member(object, "units"), KEYS("tiles", "pixels"), &units));
    WS_TRY(read_flag(draft, object, "twoWay", &rule.two_way));
    WS_TRY(read_name(draft, object, "requires", &rule.key.fixed));
    WS_TRY(read_name(draft, object, "requiresFrom", &rule.key.property));
    rule.in_pixels = units == 1;
    return pushed(draft, WS_PUSH(draft->arena, &draft->rules.tiled.warps, rule));
}

static ws_status add_marker(ws_draft *draft, const cJSON *object)
{
    ws_marker_rule rule = {0};
    WS_TRY(ws__json_object(draft->json, object, KEYS(CHOICE_KEYS, "kind", "reach", "grants", "grantsFrom")));
    WS_TRY(read_choice(draft, object, false, &rule.choice));
    WS_TRY(read_name(draft, object, "kind", &rule.kind));
    WS_TRY(ws__json_int32(draft->json, ws__json_member(object, "reach"), 0, INT32_MAX, &rule.reach));
    WS_TRY(read_name(draft, object, "grants", &rule.grants.fixed));
    WS_TRY(read_name(draft, object, "grantsFrom", &rule.grants.property));
    return pushed(draft, WS_PUSH(draft->arena, &draft->rules.tiled.markers, rule));
}

static int lowest_first(const void *a, const void *b)
{
    return WS_COMPARE(((const ws_height_rule *)a)->height, ((const ws_height_rule *)b)->height);
}

static ws_status apply_heights(ws_draft *draft, const cJSON *object)
{
    ws_tiled_settings *settings = &draft->rules.tiled;
    if (!object)
        return WS_OK;
    if (!cJSON_IsObject(object) || cJSON_GetArraySize(object) > WS_MAX_HEIGHT_RULES)
        return WS_JSON_EXPECTED(draft->json, object, "up to 255 layers with their heights: {\"Roof*\": 2}");
    settings->heights.count = 0;
    for (const cJSON *member = object->child; member; member = member->next) {
        ws_height_rule rule = {.layers = ws__arena_text(draft->arena, member->string)};
        WS_TRY(ws__json_int32(draft->json, member, 0, INT32_MAX, &rule.height));
        WS_TRY(pushed(draft, rule.layers && WS_PUSH(draft->arena, &settings->heights, rule)));
    }
    WS_SORT(&settings->heights, lowest_first);
    return WS_OK;
}

static ws_status replace_rules(ws_draft *draft, const cJSON *value, bool *said, size_t *count,
                               ws_status (*add)(ws_draft *, const cJSON *))
{
    if (!value)
        return WS_OK;
    *said = true;
    *count = 0;
    FOR_EACH_OF (item, value)
        WS_TRY(add(draft, item));
    return WS_OK;
}

ws_status ws__draft_tiled(ws_draft *draft, const cJSON *section)
{
    ws_tiled_settings *settings = &draft->rules.tiled;
    WS_TRY(
        ws__json_object(draft->json, section, KEYS("collision", "warps", "markers", "blockHeights", "skip")));
    WS_TRY(replace_rules(draft, ws__json_member(section, "collision"), &settings->says_collision,
                         &settings->collision.count, add_collision));
    WS_TRY(replace_rules(draft, ws__json_member(section, "warps"), &settings->says_warps,
                         &settings->warps.count, add_warp));
    WS_TRY(replace_rules(draft, ws__json_member(section, "markers"), &settings->says_markers,
                         &settings->markers.count, add_marker));
    WS_TRY(apply_heights(draft, ws__json_member(section, "blockHeights")));
    WS_TRY(read_flag(draft, section, "skip", &settings->skip));
    return ws__draft_keep_settings(draft, section);
}
