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

typedef struct ws_draft {
    ws_json *json; /* the document of the layer that is being applied */
    ws_arena *arena;
    ws_rules rules;                   /* without modules, and without the defaults that follow other keys */
    WS_LIST(ws_draft_module) modules; /* sorted by id */
    bool says_range, says_max_drop;
} ws_draft;

typedef enum ws_layer_scope {
    WS_WHOLE_FILE,
    WS_SOME_MAPS
} ws_layer_scope;

/* Applies every key of `layer` but "maps" and those that hold content: scenes, markers and links. */
ws_status ws__draft_apply(ws_draft *draft, const cJSON *layer, ws_layer_scope scope);

ws_status ws__draft_modules(ws_draft *draft, const cJSON *list);
ws_status ws__draft_legend(ws_draft *draft, const cJSON *legend);

/* Fills rules.modules. */
ws_status ws__draft_finish_modules(ws_draft *draft, ws_error *error);

#endif
