/* Reading the "vox" section. Each of its keys replaces that key of an earlier layer of rules. */
#include "partition/rules/draft.h"

static ws_status add_marker_rule(ws_draft *draft, const cJSON *object)
{
    static const char *const known[] = {"name", "kind", "reach", "grants", "solid", NULL};
    ws_json *json = draft->json;
    ws_vox_marker_rule rule = {.kind = "item"};
    const cJSON *names;
    WS_TRY(ws__json_object(json, object, known));
    WS_TRY(ws__json_require(json, object, "name", "\"NODE\"", &names));
    WS_TRY(ws__draft_globs(draft, names, &rule.names));
    WS_TRY(ws__json_name(json, ws__json_member(object, "kind"), draft->arena, &rule.kind));
    WS_TRY(ws__json_name(json, ws__json_member(object, "grants"), draft->arena, &rule.grants));
    WS_TRY(ws__json_int32(json, ws__json_member(object, "reach"), 0, INT32_MAX, &rule.reach));
    WS_TRY(ws__json_bool(json, ws__json_member(object, "solid"), &rule.solid));
    return WS_PUSH(draft->arena, &draft->rules.vox.markers, rule) ? WS_OK : WS_OUT_OF_MEMORY(json->error);
}

ws_status ws__draft_vox(ws_draft *draft, const cJSON *section)
{
    ws_vox_settings *vox = &draft->rules.vox;
    WS_TRY(ws__json_object(draft->json, section,
                           (const char *const[]){"includeHidden", "ignore", "markers", NULL}));
    WS_TRY(ws__json_bool(draft->json, ws__json_member(section, "includeHidden"), &vox->include_hidden));
    WS_TRY(ws__draft_globs(draft, ws__json_member(section, "ignore"), &vox->ignore));
    const cJSON *markers = ws__json_member(section, "markers");
    if (markers) {
        vox->says_markers = true;
        vox->markers.count = 0;
    }
    for (const cJSON *item = NULL; (item = ws__next_listed(markers, item));)
        WS_TRY(add_marker_rule(draft, item));
    return ws__draft_keep_settings(draft, section);
}
