#include "partition/rules/waivers.h"

#include "partition/kinds.h"
#include "partition/text/words.h"

#include <string.h>

static const char LINE_KEY[] = "$line";

static int number_at(const char *digits, int count)
{
    int number = 0;
    for (int i = 0; i < count; i++) {
        if (!ws__is_digit(digits[i]))
            return -1;
        number = number * 10 + (digits[i] - '0');
    }
    return number;
}

bool ws__is_date(const char *text)
{
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    if (strlen(text) != 10 || text[4] != '-' || text[7] != '-')
        return false;
    int year = number_at(text, 4), month = number_at(text + 5, 2), day = number_at(text + 8, 2);
    bool leaps = month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return year >= 0 && month >= 1 && month <= 12 && day >= 1 && day <= days[month - 1] + leaps;
}

static ws_status read_kind(const ws_json *json, const cJSON *value, ws_waiver_rule *waiver)
{
    waiver->has_kind = value != NULL;
    if (!value || (cJSON_IsString(value) && ws__kind_named(value->valuestring, &waiver->kind)))
        return WS_OK;
    const char *names[WS_KIND_LIMIT + 1] = {0};
    for (ws_kind kind = 0; ws_kind_name(kind); kind++)
        names[kind] = ws_kind_name(kind);
    int chosen = 0;
    WS_TRY(ws__json_choice(json, value, names, &chosen));
    waiver->kind = (ws_kind)chosen;
    return WS_OK;
}

static ws_status read_box(const ws_json *json, const cJSON *value, ws_waiver_rule *waiver)
{
    int32_t sides[4] = {0};
    WS_TRY(
        ws__json_tuple(json, value, (ws_json_tuple){"[x0, y0, x1, y1]", 4, 4, INT32_MIN, INT32_MAX}, sides));
    waiver->has_box = value != NULL;
    waiver->box = (ws_box){sides[0], sides[1], sides[2], sides[3]};
    if (sides[0] > sides[2] || sides[1] > sides[3])
        return WS_JSON_FAIL(json, value, "the box is inside out; give its top left corner first");
    return WS_OK;
}

static ws_status read_waiver(ws_json *json, const cJSON *item, ws_arena *arena, ws_waiver_rule *waiver)
{
    static const char *const known[] = {"kind", "map", "box", "marker", "reason", "expires", NULL};
    const cJSON *reason, *expires = ws__json_member(item, "expires"), *line = ws__json_member(item, LINE_KEY);
    WS_TRY(ws__json_object(json, item, known));
    WS_TRY(read_kind(json, ws__json_member(item, "kind"), waiver));
    WS_TRY(read_box(json, ws__json_member(item, "box"), waiver));
    WS_TRY(ws__json_name(json, ws__json_member(item, "map"), arena, &waiver->map));
    WS_TRY(ws__json_name(json, ws__json_member(item, "marker"), arena, &waiver->marker));
    WS_TRY(ws__json_require(json, item, "reason", "\"scenery\"", &reason));
    WS_TRY(ws__json_name(json, reason, arena, &waiver->reason));
    if (expires && (!cJSON_IsString(expires) || !ws__is_date(expires->valuestring)))
        return WS_JSON_EXPECTED(json, expires, "a day such as \"2030-01-31\"");
    WS_TRY(ws__json_name(json, expires, arena, &waiver->expires));
    if (!waiver->has_kind && !waiver->has_box && !waiver->map && !waiver->marker)
        return WS_JSON_FAIL(
            json, item, "this would waive every finding; give a \"kind\", \"map\", \"box\" or \"marker\"");
    if (cJSON_IsNumber(line) && line->valuedouble > 0 && line->valuedouble <= INT32_MAX)
        waiver->line = (uint64_t)line->valuedouble;
    return WS_OK;
}

static ws_status read_waivers(ws_json *json, ws_arena *arena, ws_waiver_rules *waivers)
{
    const cJSON *list = ws__json_member(json->root, "waivers");
    WS_TRY(ws__json_list(json, list));
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next) {
        ws_waiver_rule waiver = {0};
        WS_TRY(read_waiver(json, item, arena, &waiver));
        if (!WS_PUSH(arena, waivers, waiver))
            return WS_OUT_OF_MEMORY(json->error);
    }
    return WS_OK;
}

ws_status ws__waivers_check(ws_json *json)
{
    ws_arena scratch = {0};
    ws_status status = read_waivers(json, &scratch, &(ws_waiver_rules){0});
    ws__arena_free(&scratch);
    return status;
}

bool ws__waivers_keep_lines(const cJSON *list, cJSON *copy)
{
    cJSON *twin = copy->child;
    for (const cJSON *item = list->child; item && twin; item = item->next, twin = twin->next) {
        cJSON_DeleteItemFromObjectCaseSensitive(twin, LINE_KEY);
        if (!cJSON_AddNumberToObject(twin, LINE_KEY, (double)ws__json_line(item)))
            return false;
    }
    return true;
}

ws_status ws__waivers_of(const char *rules_json, ws_arena *arena, ws_waiver_rules *waivers, ws_error *error)
{
    *waivers = (ws_waiver_rules){0};
    if (!rules_json || !strstr(rules_json, "\"waivers\"")) /* spares parsing each source's defaults */
        return WS_OK;
    ws_json json = {.file = "the stored rules", .error = error};
    ws_status status = ws__json_parse_stored(&json, rules_json);
    if (status == WS_OK)
        status = read_waivers(&json, arena, waivers);
    cJSON_Delete(json.root);
    return status;
}
