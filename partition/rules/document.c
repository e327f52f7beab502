#include "partition/rules/document.h"

#include "partition/rules/draft.h"
#include "partition/rules/place_lists.h"
#include "partition/rules/waivers.h"

#include <string.h>

static ws_status check_layer(ws_json *json, const cJSON *layer, ws_layer_scope scope)
{
    ws_arena scratch = {0};
    ws_status status = ws__draft_apply(&(ws_draft){.json = json, .arena = &scratch}, layer, scope);
    ws__arena_free(&scratch);
    return status;
}

ws_status ws__document_check(ws_json *json, ws_arena *arena, ws_places *places)
{
    WS_TRY(check_layer(json, json->root, WS_WHOLE_FILE));
    const cJSON *maps = ws__json_member(json->root, "maps");
    if (maps && !cJSON_IsObject(maps))
        return WS_JSON_EXPECTED(json, maps, "an object such as {\"cave*\": {\"minPocketTiles\": 4}}");
    for (const cJSON *layer = maps ? maps->child : NULL; layer; layer = layer->next)
        WS_TRY(check_layer(json, layer, WS_SOME_MAPS));
    WS_TRY(ws__waivers_check(json));
    return ws__places_read(json, arena, places);
}

static bool is_content(const char *key)
{
    return !strcmp(key, "scenes") || !strcmp(key, "markers") || !strcmp(key, "links");
}

static bool copy_rules(const cJSON *root, cJSON *rules)
{
    for (const cJSON *member = root->child; member; member = member->next) {
        if (is_content(member->string) || cJSON_IsNull(member))
            continue;
        cJSON *copy = cJSON_Duplicate(member, true);
        if (!cJSON_AddItemToObject(rules, member->string, copy)) {
            cJSON_Delete(copy);
            return false;
        }
        if (member == ws__json_member(root, "waivers") && !ws__waivers_keep_lines(member, copy))
            return false;
    }
    return true;
}

static bool add_camera_rule(cJSON *rules, const char *rule)
{
    cJSON *camera = cJSON_GetObjectItemCaseSensitive(rules, "camera");
    if (!rule || ws__json_member(camera, "rule"))
        return true;
    if (!camera)
        camera = cJSON_AddObjectToObject(rules, "camera");
    cJSON_DeleteItemFromObjectCaseSensitive(camera, "rule");
    return cJSON_AddStringToObject(camera, "rule", rule) != NULL;
}

const char *ws__document_rules(const ws_json *json, const char *camera_rule, ws_arena *arena)
{
    cJSON *rules = cJSON_CreateObject();
    bool complete = rules && copy_rules(json->root, rules) && add_camera_rule(rules, camera_rule);
    const char *text = complete ? ws__json_print(rules, arena) : NULL;
    cJSON_Delete(rules);
    return text;
}

static ws_status read_document(ws_json *json, ws_arena *arena, ws_rules_file *file)
{
    WS_TRY(ws__json_load(json));
    WS_TRY(ws__document_check(json, arena, &file->places));
    file->has_scenes = ws__json_member(json->root, "scenes") != NULL;
    file->json = ws__document_rules(json, NULL, arena);
    return file->json ? WS_OK : WS_OUT_OF_MEMORY(json->error);
}

ws_status ws__rules_read(const char *path, const ws_observer *observer, ws_arena *arena, ws_rules_file *file,
                         ws_error *error)
{
    *file = (ws_rules_file){0};
    ws_json json = {.file = path, .observer = observer, .error = error};
    ws_status status = read_document(&json, arena, file);
    cJSON_Delete(json.root);
    return status;
}
