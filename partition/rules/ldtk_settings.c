/* Reading the "ldtk" section. Each of its keys replaces that key of an earlier layer of rules. */
#include "partition/rules/draft.h"

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct role_form {
    const char *key;
    const char *const *known;
    const char *fixed_key, *field_key;
} role_form;

static const role_form forms[WS_ENTITY_ROLES] = {
    [WS_ENTITY_IGNORED] = {.key = "ignore"},
    [WS_ENTITY_MARKER] = {"markers", KEYS("type", "kind", "reach", "grants", "grantsFrom"), "grants",
                          "grantsFrom"},
    [WS_ENTITY_WARP] = {"warps", KEYS("type", "field", "twoWay", "requires", "requiresFrom"), "requires",
                        "requiresFrom"},
    [WS_ENTITY_DOOR] = {"doors", KEYS("type", "requires", "requiresFrom"), "requires", "requiresFrom"},
};

static ws_status read_name(ws_draft *draft, const cJSON *object, const char *key, const char **name)
{
    return ws__json_name(draft->json, ws__json_member(object, key), draft->arena, name);
}

static ws_status add_value(ws_draft *draft, const cJSON *value, ws_int_grid_rule *rule)
{
    uint32_t number = 0;
    if (cJSON_IsString(value))
        return ws__draft_add_pattern(draft, value, &rule->names);
    WS_TRY(ws__json_uint32(draft->json, value, UINT32_MAX, &number));
    return WS_PUSH(draft->arena, &rule->numbers, number) ? WS_OK : WS_OUT_OF_MEMORY(draft->json->error);
}

static ws_status add_collision(ws_draft *draft, const cJSON *object)
{
    const cJSON *layer, *blocking = ws__json_member(object, "blockingValues");
    const cJSON *walkable = ws__json_member(object, "walkableValues"),
                *values = walkable ? walkable : blocking;
    ws_int_grid_rule rule = {.says_values = values != NULL, .lists_walkable = walkable != NULL};
    WS_TRY(ws__json_object(draft->json, object, KEYS("layer", "blockingValues", "walkableValues")));
    WS_TRY(ws__json_require(draft->json, object, "layer", "\"Collisions\"", &layer));
    WS_TRY(ws__json_name(draft->json, layer, draft->arena, &rule.layer));
    if (blocking && walkable)
        return WS_JSON_FAIL(draft->json, walkable, "give \"blockingValues\" or \"walkableValues\", not both");
    for (const cJSON *item = NULL; (item = ws__next_listed(values, item));)
        WS_TRY(add_value(draft, item, &rule));
    return WS_PUSH(draft->arena, &draft->rules.ldtk.collision, rule) ? WS_OK
                                                                     : WS_OUT_OF_MEMORY(draft->json->error);
}

static ws_status read_entity_rule(ws_draft *draft, const cJSON *object, const role_form *form,
                                  ws_entity_rule *rule)
{
    const cJSON *types;
    WS_TRY(ws__json_object(draft->json, object, form->known));
    WS_TRY(ws__json_require(draft->json, object, "type", "\"ENTITY\"", &types));
    for (const cJSON *item = NULL; (item = ws__next_listed(types, item));)
        WS_TRY(ws__draft_add_pattern(draft, item, &rule->types));
    WS_TRY(read_name(draft, object, "kind", &rule->kind));
    WS_TRY(read_name(draft, object, "field", &rule->field));
    WS_TRY(read_name(draft, object, form->fixed_key, &rule->key.fixed));
    WS_TRY(read_name(draft, object, form->field_key, &rule->key.property));
    WS_TRY(ws__json_int32(draft->json, ws__json_member(object, "reach"), 0, INT32_MAX, &rule->reach));
    return ws__json_bool(draft->json, ws__json_member(object, "twoWay"), &rule->two_way);
}

static ws_status add_entity_rule(ws_draft *draft, const cJSON *value, ws_entity_role role)
{
    ws_entity_rule rule = {.reach = -1, .field = "destination"};
    WS_TRY(role == WS_ENTITY_IGNORED ? ws__draft_add_pattern(draft, value, &rule.types)
                                     : read_entity_rule(draft, value, &forms[role], &rule));
    if (role == WS_ENTITY_DOOR && !rule.key.fixed && !rule.key.property)
        return WS_JSON_FAIL(draft->json, value,
                            "a door needs a key; give \"requires\": \"KEY\" or \"requiresFrom\": \"FIELD\"");
    return WS_PUSH(draft->arena, &draft->rules.ldtk.entities[role], rule)
               ? WS_OK
               : WS_OUT_OF_MEMORY(draft->json->error);
}

static ws_status apply_collision(ws_draft *draft, const cJSON *value)
{
    if (!value)
        return WS_OK;
    draft->rules.ldtk.says_collision = true;
    draft->rules.ldtk.collision.count = 0;
    for (const cJSON *item = NULL; (item = ws__next_listed(value, item));)
        WS_TRY(add_collision(draft, item));
    return WS_OK;
}

static ws_status apply_role(ws_draft *draft, const cJSON *value, ws_entity_role role)
{
    if (!value)
        return WS_OK;
    draft->rules.ldtk.says[role] = true;
    draft->rules.ldtk.entities[role].count = 0;
    for (const cJSON *item = NULL; (item = ws__next_listed(value, item));)
        WS_TRY(add_entity_rule(draft, item, role));
    return WS_OK;
}

ws_status ws__draft_ldtk(ws_draft *draft, const cJSON *section)
{
    WS_TRY(ws__json_object(draft->json, section,
                           KEYS("collision", "markers", "warps", "doors", "ignore", "projectNames")));
    WS_TRY(apply_collision(draft, ws__json_member(section, "collision")));
    for (ws_entity_role role = 0; role < WS_ENTITY_ROLES; role++)
        WS_TRY(apply_role(draft, ws__json_member(section, forms[role].key), role));
    WS_TRY(ws__json_bool(draft->json, ws__json_member(section, "projectNames"),
                         &draft->rules.ldtk.project_names));
    return ws__draft_keep_settings(draft, section);
}
