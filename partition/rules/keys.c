/* The keys of a rules file. A new key, or a reader's section, is a function and a row of the table. */
#include "partition/rules/draft.h"

#include <string.h>

enum {
    MAX_TILE_PIXELS = 65536
};

static const char *const camera_rules[] = {
    [WS_CAMERA_OFF] = "off", [WS_CAMERA_COLUMN] = "column", [WS_CAMERA_SIGHTLINE] = "sightline", NULL};

const char *ws__camera_rule_name(ws_camera_rule rule)
{
    return camera_rules[rule];
}

static ws_status apply_occlusion_cap(ws_draft *draft, const cJSON *value)
{
    return ws__json_uint32(draft->json, value, UINT32_MAX, &draft->rules.max_occlusion_cap);
}

static ws_status apply_min_reuse(ws_draft *draft, const cJSON *value)
{
    return ws__json_uint32(draft->json, value, 1000, &draft->rules.min_reuse_permille);
}

static ws_status apply_reuse_window(ws_draft *draft, const cJSON *value)
{
    uint32_t side = 0;
    if (ws__json_uint32(draft->json, value, WS_MAX_CELL_SIDE, &side) != WS_OK || side & (side - 1) ||
        (side && side < WS_MIN_CELL_SIDE))
        return WS_JSON_EXPECTED(draft->json, value, "0 (off) or a power of two from 4 to 256");
    draft->rules.reuse_window = side;
    return WS_OK;
}

static ws_status apply_min_pocket(ws_draft *draft, const cJSON *value)
{
    uint64_t tiles = 1;
    WS_TRY(ws__json_amount(draft->json, value, &tiles));
    draft->rules.min_pocket_tiles = WS_MAX(tiles, 1);
    return WS_OK;
}

static ws_status apply_min_cavity(ws_draft *draft, const cJSON *value)
{
    return ws__json_amount(draft->json, value, &draft->rules.min_cavity_volume);
}

static ws_status apply_tile_width(ws_draft *draft, const cJSON *value)
{
    return ws__json_int32(draft->json, value, 1, MAX_TILE_PIXELS, &draft->rules.tile_w);
}

static ws_status apply_tile_height(ws_draft *draft, const cJSON *value)
{
    return ws__json_int32(draft->json, value, 1, MAX_TILE_PIXELS, &draft->rules.tile_h);
}

static ws_status apply_toward(ws_draft *draft, const cJSON *value)
{
    ws_camera *camera = &draft->rules.camera;
    int32_t toward[2] = {camera->dx, camera->dy};
    WS_TRY(ws__json_tuple(draft->json, value, (ws_json_tuple){"[dx, dy]", 2, 2, -1, 1}, toward));
    if (value && !toward[0] && !toward[1])
        return WS_JSON_FAIL(draft->json, value, "[0, 0] is no direction; use a neighbour, such as [1, 1]");
    camera->dx = toward[0];
    camera->dy = toward[1];
    return WS_OK;
}

static ws_status apply_camera(ws_draft *draft, const cJSON *value)
{
    ws_json *json = draft->json;
    ws_camera *camera = &draft->rules.camera;
    const cJSON *rule = ws__json_member(value, "rule"), *range = ws__json_member(value, "range");
    int chosen = (int)camera->rule;
    WS_TRY(ws__json_object(json, value, (const char *const[]){"rule", "toward", "rise", "range", NULL}));
    WS_TRY(ws__json_choice(json, rule, camera_rules, &chosen));
    WS_TRY(apply_toward(draft, ws__json_member(value, "toward")));
    WS_TRY(ws__json_int32(json, ws__json_member(value, "rise"), 0, INT32_MAX, &camera->rise));
    WS_TRY(ws__json_uint32(json, range, WS_MAX_CAMERA_RANGE, &camera->range));
    camera->rule = (ws_camera_rule)chosen;
    if (rule && range && camera->rule == WS_CAMERA_SIGHTLINE && !camera->range)
        return WS_JSON_FAIL(json, range, "only the rule \"column\" has the range 0; give 1 to 1024, or none");
    /* An earlier layer's range of 0 belonged to that layer's rule. */
    draft->says_range = range || (draft->says_range && (!rule || camera->range));
    return WS_OK;
}

static ws_status apply_agent(ws_draft *draft, const cJSON *value)
{
    static const char *const known[] = {"neighbours", "stepUp", "maxDrop", "height", NULL};
    ws_json *json = draft->json;
    ws_agent *agent = &draft->rules.agent;
    const cJSON *neighbours = ws__json_member(value, "neighbours"), *drop = ws__json_member(value, "maxDrop");
    WS_TRY(ws__json_object(json, value, known));
    if (neighbours && (ws__json_uint32(json, neighbours, 8, &agent->neighbours) != WS_OK ||
                       (agent->neighbours != 4 && agent->neighbours != 8)))
        return WS_JSON_EXPECTED(json, neighbours, "4 or 8");
    draft->says_max_drop |= drop != NULL;
    WS_TRY(ws__json_int32(json, ws__json_member(value, "stepUp"), 0, INT32_MAX, &agent->step_up));
    WS_TRY(ws__json_int32(json, drop, 0, INT32_MAX, &agent->max_drop));
    return ws__json_int32(json, ws__json_member(value, "height"), 0, INT32_MAX, &agent->height);
}

static ws_status apply_optional_markers(ws_draft *draft, const cJSON *value)
{
    WS_TRY(ws__json_list(draft->json, value));
    return ws__draft_globs(draft, value, &draft->rules.optional_markers);
}

static ws_status apply_grid(ws_draft *draft, const cJSON *value)
{
    const cJSON *width, *height;
    WS_TRY(ws__json_object(draft->json, value, (const char *const[]){"w", "h", NULL}));
    WS_TRY(ws__json_require(draft->json, value, "w", "8", &width));
    WS_TRY(ws__json_require(draft->json, value, "h", "8", &height));
    WS_TRY(ws__json_int32(draft->json, width, 1, INT32_MAX, &draft->rules.grid_w));
    return ws__json_int32(draft->json, height, 1, INT32_MAX, &draft->rules.grid_h);
}

static ws_status keep_as_text(ws_draft *draft, const cJSON *value, const char **text)
{
    *text = ws__json_print(value, draft->arena);
    return *text ? WS_OK : WS_OUT_OF_MEMORY(draft->json->error);
}

static ws_status apply_project(ws_draft *draft, const cJSON *value)
{
    return keep_as_text(draft, value, &draft->rules.project_json);
}

static ws_status apply_spec_version(ws_draft *draft, const cJSON *value)
{
    return keep_as_text(draft, value, &draft->rules.spec_version_json);
}

typedef struct rules_key {
    const char *name;
    ws_status (*apply)(ws_draft *draft, const cJSON *value); /* NULL: it is about the file as a whole */
} rules_key;

static const rules_key keys[] = {
    {"modules", ws__draft_modules},
    {"legend", ws__draft_legend},
    {"vox", ws__draft_vox},
    {"doom", ws__draft_doom},
    {"tiled", ws__draft_tiled},
    {"heightmap", ws__draft_heightmap},
    {"ldtk", ws__draft_ldtk},
    {"mesh", ws__draft_mesh},
    {"maxOcclusionCap", apply_occlusion_cap},
    {"minReusePermille", apply_min_reuse},
    {"reuseWindow", apply_reuse_window},
    {"minPocketTiles", apply_min_pocket},
    {"minCavityVolume", apply_min_cavity},
    {"tileW", apply_tile_width},
    {"tileH", apply_tile_height},
    {"camera", apply_camera},
    {"agent", apply_agent},
    {"view", ws__draft_view},
    {"streaming", ws__draft_streaming},
    {"weights", ws__draft_weights},
    {"severity", ws__draft_severities},
    {"optionalMarkers", apply_optional_markers},
    {"grid", apply_grid},
    {"project", apply_project},
    {"specVersion", apply_spec_version},
    {"maps", NULL},
    {"waivers", NULL},
    {"markers", NULL},
    {"links", NULL},
    {"scenes", NULL},
    {"cn", NULL},
    {"$schema", NULL},
};

static void warn_unknown(ws_json *json, const cJSON *member)
{
    const char *names[WS_COUNT_OF(keys) + 1] = {0};
    for (size_t i = 0; i < WS_COUNT_OF(keys); i++)
        names[i] = keys[i].name;
    ws__json_warn_unknown(json, member, names);
}

static ws_status apply_member(ws_draft *draft, const cJSON *member, ws_layer_scope scope)
{
    if (!strcmp(member->string, "series"))
        return ws__draft_series(draft, member);
    for (const rules_key *key = keys; key < keys + WS_COUNT_OF(keys); key++) {
        if (strcmp(key->name, member->string) != 0)
            continue;
        if (!key->apply && scope == WS_SOME_MAPS)
            return WS_JSON_FAIL(draft->json, member, "\"%s\" cannot differ by map; move it to the top level",
                                key->name);
        return key->apply && !cJSON_IsNull(member) ? key->apply(draft, member) : WS_OK;
    }
    warn_unknown(draft->json, member);
    return WS_OK;
}

ws_status ws__draft_apply(ws_draft *draft, const cJSON *layer, ws_layer_scope scope)
{
    if (!cJSON_IsObject(layer))
        return WS_JSON_EXPECTED(draft->json, layer, "an object of rules, {...}");
    for (const cJSON *member = layer->child; member; member = member->next)
        WS_TRY(apply_member(draft, member, scope));
    return WS_OK;
}
