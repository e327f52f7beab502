/* The waivers of a rules file: findings that someone has chosen to live with. */
#ifndef WS_RULES_WAIVERS_H
#define WS_RULES_WAIVERS_H

#include "partition/base/list.h"
#include "partition/text/json.h"

/* It covers the findings that fit all that it gives. */
typedef struct ws_waiver_rule {
    bool has_kind, has_box;
    ws_kind kind;
    ws_box box;
    const char *map;    /* an id or a pattern; or NULL */
    const char *marker; /* the id of a marker or link; or NULL */
    const char *reason;
    const char *expires; /* its last day; or NULL */
    uint64_t line;
} ws_waiver_rule;

typedef WS_LIST(ws_waiver_rule) ws_waiver_rules;

/* Checks a document's waivers. */
ws_status ws__waivers_check(ws_json *json);

/* Stored rules have no lines, so each waiver of the `copy` gets that of its original. False if memory runs
 * out. */
bool ws__waivers_keep_lines(const cJSON *list, cJSON *copy);

/* Those of stored rules, which may be NULL. */
ws_status ws__waivers_of(const char *rules_json, ws_arena *arena, ws_waiver_rules *waivers, ws_error *error);

/* A day of the calendar as YYYY-MM-DD. Such texts compare as their days do. */
bool ws__is_date(const char *text);

#endif
