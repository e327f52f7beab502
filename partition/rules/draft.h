/*
 * Rules on their way to being resolved. Each layer (a reader's defaults, a rules file, an override for some
 * maps) is applied to the draft in turn. Checking a file is applying it to a draft that is then thrown away,
 * so each key is read in one place: its entry in the table of keys.c.
 */
#ifndef WS_RULES_DRAFT_H
#define WS_RULES_DRAFT_H

#include "partition/rules/rules.h"
#include "partition/text/json.h"

typedef struct ws_draft_module {
    ws_module module;
    bool says_walkable, says_color, says_enter_from, says_exit_to;
} ws_draft_module;

typedef struct ws_draft_setting {
    const char *key; /* "tiled.collision" */
    const char *text;
} ws_draft_setting;

typedef struct ws_draft {
    ws_json *json; /* the document of the layer that is being applied */
    ws_arena *arena;
    ws_rules rules;                   /* without modules, and without the defaults that follow other keys */
    WS_LIST(ws_draft_module) modules; /* sorted by id */
    WS_LIST(ws_draft_setting) settings;
    bool says_range, says_max_drop;
    bool is_stored; /* the layer is no user's file, but one that has been checked or a reader's own */
} ws_draft;

typedef enum ws_layer_scope {
    WS_WHOLE_FILE,
    WS_SOME_MAPS
} ws_layer_scope;

/* Applies every key of `layer` but "maps" and those that hold content: scenes, markers and links. */
ws_status ws__draft_apply(ws_draft *draft, const cJSON *layer, ws_layer_scope scope);

ws_status ws__draft_modules(ws_draft *draft, const cJSON *list);
ws_status ws__draft_legend(ws_draft *draft, const cJSON *legend);
ws_status ws__draft_series(ws_draft *draft, const cJSON *counts);
ws_status ws__draft_severities(ws_draft *draft, const cJSON *section);
ws_status ws__draft_view(ws_draft *draft, const cJSON *section);
ws_status ws__draft_streaming(ws_draft *draft, const cJSON *section);
ws_status ws__draft_weights(ws_draft *draft, const cJSON *section);
ws_status ws__draft_doom(ws_draft *draft, const cJSON *section);
ws_status ws__draft_heightmap(ws_draft *draft, const cJSON *section);
ws_status ws__draft_ldtk(ws_draft *draft, const cJSON *section);
ws_status ws__draft_mesh(ws_draft *draft, const cJSON *section);
ws_status ws__draft_tiled(ws_draft *draft, const cJSON *section);
ws_status ws__draft_vox(ws_draft *draft, const cJSON *section);

/* A module's cost, or a budget for costs. A NULL value leaves it as it is. */
ws_status ws__draft_cost(const ws_json *json, const cJSON *value, uint64_t *cost);

/* Lays the "cost" and "memory" of `object` over `heft`. */
ws_status ws__draft_heft(const ws_json *json, const cJSON *object, ws_heft *heft);

/* Steps through a setting, from NULL. A list stands for its items, false for none, and anything else for
 * itself. */
static inline const cJSON *ws__next_listed(const cJSON *value, const cJSON *item)
{
    if (value && cJSON_IsArray(value))
        return item ? item->next : value->child;
    return item || cJSON_IsFalse(value) ? NULL : value;
}

static inline ws_status ws__draft_add_pattern(ws_draft *draft, const cJSON *value, ws_globs *patterns)
{
    const char *pattern = NULL;
    WS_TRY(ws__json_name(draft->json, value, draft->arena, &pattern));
    return WS_PUSH(draft->arena, patterns, pattern) ? WS_OK : WS_OUT_OF_MEMORY(draft->json->error);
}

/* A setting that is present replaces the patterns of earlier layers. */
static inline ws_status ws__draft_globs(ws_draft *draft, const cJSON *value, ws_globs *patterns)
{
    patterns->count = value ? 0 : patterns->count;
    for (const cJSON *item = NULL; (item = ws__next_listed(value, item));)
        WS_TRY(ws__draft_add_pattern(draft, item, patterns));
    return WS_OK;
}

/* Makes each key of a reader's section part of the reader settings, in place of an earlier layer's. */
ws_status ws__draft_keep_settings(ws_draft *draft, const cJSON *section);

/* For rules.reader_settings; NULL if memory runs out. */
const char *ws__draft_settings_text(ws_draft *draft);

/* Fills rules.modules. */
ws_status ws__draft_finish_modules(ws_draft *draft, ws_error *error);

#endif
