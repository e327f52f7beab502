/* "severity": {"occlusion": "warning", "reuse": "off"} */
#include "partition/rules/draft.h"

static ws_status read_severities(ws_json *json, const cJSON *section, ws_severities *severities)
{
    enum {
        AS_ERROR,
        AS_WARNING,
        AS_OFF
    };
    static const char *const choices[] = {"error", "warning", "off", NULL};
    if (!cJSON_IsObject(section))
        return WS_JSON_EXPECTED(json, section, "an object such as {\"occlusion\": \"warning\"}");
    const char *names[WS_KIND_LIMIT + 1] = {0};
    for (ws_kind kind = 0; ws_kind_name(kind); kind++)
        names[kind] = ws_kind_name(kind);
    for (const cJSON *member = section->child; member; member = member->next) {
        ws_kind kind;
        int chosen = AS_ERROR;
        if (!ws__kind_named(member->string, &kind)) {
            ws__json_warn_unknown(json, member, names);
        } else if (!cJSON_IsNull(member)) {
            WS_TRY(ws__json_choice(json, member, choices, &chosen));
            uint32_t bit = 1U << kind;
            severities->warnings = (severities->warnings & ~bit) | (chosen == AS_WARNING ? bit : 0);
            severities->off = (severities->off & ~bit) | (chosen == AS_OFF ? bit : 0);
        }
    }
    return WS_OK;
}

ws_status ws__draft_severities(ws_draft *draft, const cJSON *section)
{
    return read_severities(draft->json, section, &draft->rules.severities);
}

ws_status ws__rules_severities(const char *rules_json, ws_severities *severities, ws_error *error)
{
    *severities = (ws_severities){0};
    if (!rules_json)
        return WS_OK;
    ws_json json = {.file = "the stored rules", .error = error};
    ws_status status = ws__json_parse_stored(&json, rules_json);
    const cJSON *section = status == WS_OK ? ws__json_member(json.root, "severity") : NULL;
    if (section)
        status = read_severities(&json, section, severities);
    cJSON_Delete(json.root);
    return status;
}
