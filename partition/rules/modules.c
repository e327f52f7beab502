/* Modules and the legend: the two tables of the rules, which layers merge entry by entry. */
#include "partition/rules/draft.h"

#include "partition/text/names.h"
#include "partition/text/words.h"

#include <string.h>

#define GROUND_COLOR  \
    {                 \
        196, 184, 160 \
    }

/* Modules, their drafts and legend entries all start with the name that they are sorted by. */
static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void *find_named(const char *name, const void *items, size_t count, size_t item_size)
{
    return count ? bsearch((const void *)&name, items, count, item_size, by_name) : NULL;
}

/* Any number will do, since a tileset's count may be missing or out of date. */
static bool is_in_series(const ws_rules *rules, const char *id)
{
    const char *colon = strrchr(id, ':');
    if (!colon || !colon[1] || colon[1 + strspn(colon + 1, "0123456789")])
        return false;
    size_t length = (size_t)(colon + 1 - id);
    for (size_t i = 0; i < rules->series.count; i++)
        if (!strncmp(rules->series.items[i].prefix, id, length) && !rules->series.items[i].prefix[length])
            return true;
    return false;
}

const ws_module *ws__rules_module(const ws_rules *rules, const char *id)
{
    static const ws_module plain = {
        .traits = {.walkable = true, .enter_from = WS_ALL_SIDES, .exit_to = WS_ALL_SIDES},
        .color = GROUND_COLOR};
    const ws_module *listed = find_named(id, rules->modules.items, rules->modules.count, sizeof(ws_module));
    return listed || !is_in_series(rules, id) ? listed : &plain;
}

ws_status ws__draft_series(ws_draft *draft, const cJSON *counts)
{
    if (!draft->is_stored)
        return WS_JSON_FAIL(draft->json, counts, "only a reader can list tilesets here; remove this key");
    for (const cJSON *member = cJSON_IsObject(counts) ? counts->child : NULL; member; member = member->next) {
        ws_module_series series = {.prefix = ws__arena_text(draft->arena, member->string)};
        WS_TRY(ws__json_uint32(draft->json, member, UINT32_MAX, &series.count));
        if (!series.prefix || !WS_PUSH(draft->arena, &draft->rules.series, series))
            return WS_OUT_OF_MEMORY(draft->json->error);
    }
    return WS_OK;
}

const ws_legend_entry *ws__rules_legend(const ws_rules *rules, const char *symbol)
{
    return find_named(symbol, rules->legend.items, rules->legend.count, sizeof(ws_legend_entry));
}

static ws_status apply_color(const ws_json *json, const cJSON *value, ws_draft_module *drafted)
{
    if (!value)
        return WS_OK;
    int32_t parts[3] = {0};
    uint32_t colour;
    if (!cJSON_IsString(value) || !ws__parse_colour(value->valuestring, &colour)) {
        WS_TRY(ws__json_tuple(json, value, (ws_json_tuple){"[r, g, b] or \"#rrggbb\"", 3, 3, 0, 255}, parts));
        colour = (uint32_t)(parts[0] << 16 | parts[1] << 8 | parts[2]);
    }
    for (int i = 0; i < 3; i++)
        drafted->module.color[i] = (uint8_t)(colour >> (16 - 8 * i));
    drafted->says_color = true;
    return WS_OK;
}

/* Null takes back the list of an earlier layer. */
static ws_status apply_sides(const ws_json *json, const cJSON *list, uint8_t *sides, bool *said)
{
    if (!list)
        return WS_OK;
    *said = !cJSON_IsNull(list);
    *sides = *said ? 0 : WS_ALL_SIDES;
    WS_TRY(ws__json_list(json, *said ? list : NULL));
    for (const cJSON *item = list->child; item; item = item->next) {
        int side = 0;
        WS_TRY(ws__json_choice(json, item, ws__side_names, &side));
        *sides |= (uint8_t)(1U << side);
    }
    return WS_OK;
}

static ws_status apply_traits(ws_draft *draft, const cJSON *object, ws_draft_module *drafted)
{
    const ws_json *json = draft->json;
    ws_traits *traits = &drafted->module.traits;
    const cJSON *walkable = ws__json_member(object, "walkable");
    drafted->says_walkable |= walkable != NULL;
    if (cJSON_IsNull(cJSON_GetObjectItemCaseSensitive(object, "requires")))
        drafted->module.key = NULL;
    WS_TRY(ws__json_bool(json, walkable, &traits->walkable));
    WS_TRY(ws__json_bool(json, ws__json_member(object, "door"), &traits->door));
    WS_TRY(ws__json_bool(json, ws__json_member(object, "sky"), &traits->sky));
    WS_TRY(ws__json_int32(json, ws__json_member(object, "blockHeight"), 0, INT32_MAX, &traits->block_height));
    WS_TRY(ws__json_name(json, ws__json_member(object, "requires"), draft->arena, &drafted->module.key));
    WS_TRY(apply_sides(json, cJSON_GetObjectItemCaseSensitive(object, "enterFrom"), &traits->enter_from,
                       &drafted->says_enter_from));
    WS_TRY(apply_sides(json, cJSON_GetObjectItemCaseSensitive(object, "exitTo"), &traits->exit_to,
                       &drafted->says_exit_to));
    WS_TRY(apply_color(json, ws__json_member(object, "color"), drafted));
    return ws__draft_heft(json, object, &drafted->module.heft);
}

/* The first `sorted` modules are those of earlier layers. */
static ws_status apply_module(ws_draft *draft, const cJSON *object, size_t sorted)
{
    static const char *const known[] = {"id",        "walkable", "blockHeight", "color",  "requires",
                                        "enterFrom", "exitTo",   "cost",        "memory", "door",
                                        "sky",       "cn",       NULL};
    ws_draft_module fresh = {.module.traits = {.enter_from = WS_ALL_SIDES, .exit_to = WS_ALL_SIDES}};
    const cJSON *id;
    WS_TRY(ws__json_object(draft->json, object, known));
    WS_TRY(ws__json_require(draft->json, object, "id", "\"floor\"", &id));
    WS_TRY(ws__json_name(draft->json, id, draft->arena, &fresh.module.id));
    ws_draft_module *earlier = find_named(fresh.module.id, draft->modules.items, sorted, sizeof fresh);
    WS_TRY(apply_traits(draft, object, earlier ? earlier : &fresh));
    if (!earlier && !WS_PUSH(draft->arena, &draft->modules, fresh))
        return WS_OUT_OF_MEMORY(draft->json->error);
    return WS_OK;
}

ws_status ws__draft_modules(ws_draft *draft, const cJSON *list)
{
    size_t sorted = draft->modules.count;
    WS_TRY(ws__json_list(draft->json, list));
    WS_TRY(ws__json_unique_ids(draft->json, list, "modules"));
    for (const cJSON *object = list->child; object; object = object->next)
        WS_TRY(apply_module(draft, object, sorted));
    WS_SORT(&draft->modules, by_name);
    return WS_OK;
}

ws_status ws__draft_finish_modules(ws_draft *draft, ws_error *error)
{
    static const uint8_t ground[3] = GROUND_COLOR, obstacle[3] = {90, 90, 104};
    WS_PREPARE(draft->arena, &draft->rules.modules, draft->modules.count);
    for (size_t i = 0; i < draft->modules.count; i++) {
        const ws_draft_module *drafted = &draft->modules.items[i];
        ws_module module = drafted->module;
        bool defined = drafted->says_walkable || is_in_series(&draft->rules, module.id);
        module.traits.walkable |= !drafted->says_walkable;
        module.traits.fenced = drafted->says_enter_from || drafted->says_exit_to;
        module.has_color = drafted->says_color;
        if (!drafted->says_color)
            memcpy(module.color, module.traits.walkable ? ground : obstacle, sizeof module.color);
        /* An undefined one may adjust a module that the reader of some other map brings. */
        if (defined ? !WS_PUSH(draft->arena, &draft->rules.modules, module)
                    : !WS_PUSH(draft->arena, &draft->rules.undefined, module.id))
            return WS_OUT_OF_MEMORY(error);
    }
    return WS_OK;
}

static const char *canonical_symbol(ws_arena *arena, const char *symbol)
{
    uint32_t colour;
    return ws__parse_colour(symbol, &colour) ? ws__arena_format(arena, "#%06x", colour)
                                             : ws__arena_text(arena, symbol);
}

static ws_status apply_symbol(ws_draft *draft, const cJSON *member, size_t sorted)
{
    ws_legend_entry entry = {.symbol = canonical_symbol(draft->arena, member->string)};
    if (!entry.symbol)
        return WS_OUT_OF_MEMORY(draft->json->error);
    if (!cJSON_IsNull(member) && !cJSON_IsString(member))
        return WS_JSON_EXPECTED(draft->json, member, "the id of a module, or null for an absent tile");
    WS_TRY(ws__json_name(draft->json, cJSON_IsNull(member) ? NULL : member, draft->arena, &entry.module));
    ws_legend_entry *earlier = find_named(entry.symbol, draft->rules.legend.items, sorted, sizeof entry);
    if (earlier)
        *earlier = entry;
    else if (!WS_PUSH(draft->arena, &draft->rules.legend, entry))
        return WS_OUT_OF_MEMORY(draft->json->error);
    return WS_OK;
}

ws_status ws__draft_legend(ws_draft *draft, const cJSON *legend)
{
    size_t sorted = draft->rules.legend.count;
    if (!cJSON_IsObject(legend))
        return WS_JSON_EXPECTED(draft->json, legend, "an object such as {\".\": \"floor\"}");
    for (const cJSON *member = legend->child; member; member = member->next)
        WS_TRY(apply_symbol(draft, member, sorted));
    WS_SORT(&draft->rules.legend, by_name);
    const ws_legend_entry *entries = draft->rules.legend.items;
    for (size_t i = 1; i < draft->rules.legend.count; i++)
        if (by_name(&entries[i - 1], &entries[i]) == 0)
            return WS_JSON_FAIL(draft->json, legend, "the colour %s is given twice; keep one",
                                entries[i].symbol);
    return WS_OK;
}
