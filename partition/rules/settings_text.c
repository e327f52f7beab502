/* What readers go by, as text that is the same for the same settings. A change in it needs a new import. */
#include "partition/rules/draft.h"

#include <string.h>

/* Moves the least of the unsorted members to the end, until all have been moved. */
static void sort_keys(cJSON *value)
{
    for (int unsorted = cJSON_IsObject(value) ? cJSON_GetArraySize(value) : 0; unsorted > 0; unsorted--) {
        cJSON *least = value->child, *other = least->next;
        for (int i = 1; i < unsorted; i++, other = other->next)
            least = strcmp(other->string, least->string) < 0 ? other : least;
        cJSON_AddItemToArray(value, cJSON_DetachItemViaPointer(value, least));
    }
    for (cJSON *child = value->child; child; child = child->next)
        sort_keys(child);
}

static const char *canonical_text(const cJSON *value, ws_arena *arena)
{
    cJSON *copy = cJSON_Duplicate(value, true);
    if (!copy)
        return NULL;
    sort_keys(copy);
    const char *text = ws__json_print(copy, arena);
    cJSON_Delete(copy);
    return text;
}

static bool keep_setting(ws_draft *draft, ws_draft_setting setting)
{
    if (!setting.key || !setting.text)
        return false;
    for (size_t i = 0; i < draft->settings.count; i++) {
        if (!strcmp(draft->settings.items[i].key, setting.key)) {
            draft->settings.items[i] = setting;
            return true;
        }
    }
    return WS_PUSH(draft->arena, &draft->settings, setting);
}

ws_status ws__draft_keep_settings(ws_draft *draft, const cJSON *section)
{
    for (const cJSON *member = section->child; member; member = member->next) {
        if (cJSON_IsNull(member))
            continue;
        const char *key = ws__arena_format(draft->arena, "%s.%s", section->string, member->string);
        if (!keep_setting(draft, (ws_draft_setting){key, canonical_text(member, draft->arena)}))
            return WS_OUT_OF_MEMORY(draft->json->error);
    }
    return WS_OK;
}

static int by_key(const void *a, const void *b)
{
    return strcmp(((const ws_draft_setting *)a)->key, ((const ws_draft_setting *)b)->key);
}

/* Only what decides which piece a tile gets belongs here. What a module is like needs no new import. */
const char *ws__draft_settings_text(ws_draft *draft)
{
    cJSON *settings = cJSON_CreateObject(), *legend = cJSON_AddObjectToObject(settings, "legend");
    bool complete = legend != NULL;
    for (size_t i = 0; complete && i < draft->rules.legend.count; i++) {
        const ws_legend_entry *entry = &draft->rules.legend.items[i];
        complete = entry->module ? cJSON_AddStringToObject(legend, entry->symbol, entry->module)
                                 : cJSON_AddNullToObject(legend, entry->symbol);
    }
    if (draft->rules.fits_agent) {
        const ws_agent *agent = &draft->rules.agent;
        const char *text =
            ws__arena_format(draft->arena, "[%d,%d,%d]", agent->height, agent->step_up, agent->max_drop);
        complete = complete && keep_setting(draft, (ws_draft_setting){"agent", text});
    }
    WS_SORT(&draft->settings, by_key);
    for (size_t i = 0; complete && i < draft->settings.count; i++)
        complete =
            cJSON_AddRawToObject(settings, draft->settings.items[i].key, draft->settings.items[i].text);
    const char *text = complete ? ws__json_print(settings, draft->arena) : NULL;
    cJSON_Delete(settings);
    return text;
}
