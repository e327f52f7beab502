/* What holds for one map: the built-in defaults, with each layer of rules on top. */
#include "partition/rules/draft.h"

#include "partition/text/words.h"

#include <string.h>

enum {
    DEFAULT_SIGHTLINE_RANGE = 32
};

static const ws_rules built_in = {
    .max_occlusion_cap = 3,
    .min_reuse_permille = 800,
    .min_pocket_tiles = 1,
    .tile_w = 32,
    .tile_h = 16,
    .camera = {.rule = WS_CAMERA_SIGHTLINE, .dx = 1, .dy = 1, .rise = 1},
    .agent = {.neighbours = 4},
    .view = WS_VIEW_DEFAULTS,
    .streaming = WS_STREAMING_DEFAULTS,
    .mesh = WS_MESH_DEFAULTS,
};

static ws_status apply_document(ws_draft *draft, const char *map)
{
    WS_TRY(ws__draft_apply(draft, draft->json->root, WS_WHOLE_FILE));
    const cJSON *maps = ws__json_member(draft->json->root, "maps");
    for (const cJSON *layer = cJSON_IsObject(maps) ? maps->child : NULL; layer; layer = layer->next)
        if (!strcmp(layer->string, map) || ws__glob_matches(layer->string, map))
            WS_TRY(ws__draft_apply(draft, layer, WS_SOME_MAPS));
    return WS_OK;
}

static ws_status apply_text(ws_draft *draft, const char *text, const char *map, ws_error *error)
{
    if (!text)
        return WS_OK;
    ws_json json = {.file = "the stored rules", .error = error};
    draft->json = &json;
    ws_status status = ws__json_parse_stored(&json, text);
    if (status == WS_OK)
        status = apply_document(draft, map);
    draft->json = NULL;
    cJSON_Delete(json.root);
    return status;
}

static ws_status finish_movement_and_camera(ws_draft *draft, const char *map, ws_error *error)
{
    ws_camera *camera = &draft->rules.camera;
    if (!draft->says_max_drop)
        draft->rules.agent.max_drop = draft->rules.agent.step_up;
    if (!draft->rules.view.eye_height)
        draft->rules.view.eye_height =
            WS_MAX(1, draft->rules.agent.height - WS_MAX(1, draft->rules.agent.height / 8));
    if (!draft->says_range)
        camera->range = camera->rule == WS_CAMERA_SIGHTLINE ? DEFAULT_SIGHTLINE_RANGE : 0;
    if (camera->rule == WS_CAMERA_SIGHTLINE && !camera->range)
        return WS_FAIL(error, WS_BAD_INPUT,
                       "the rules give the map %s a camera.range of 0, but its camera.rule is \"sightline\"; "
                       "give a range from 1 to 1024, or the rule \"column\"",
                       WS_QUOTE(map));
    return WS_OK;
}

ws_status ws__rules_resolve(const char *defaults_json, const char *rules_json, const char *map,
                            ws_arena *arena, ws_rules *rules, ws_error *error)
{
    ws_draft draft = {.arena = arena, .rules = built_in, .is_stored = true};
    WS_TRY(apply_text(&draft, defaults_json, map, error));
    WS_TRY(apply_text(&draft, rules_json, map, error));
    WS_TRY(finish_movement_and_camera(&draft, map, error));
    WS_TRY(ws__draft_finish_modules(&draft, error));
    *rules = draft.rules;
    rules->reader_settings = ws__draft_settings_text(&draft);
    return rules->reader_settings ? WS_OK : WS_OUT_OF_MEMORY(error);
}
