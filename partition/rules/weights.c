/* The "weights" section: cost and memory for all the modules whose ids match a pattern. */
#include "partition/rules/draft.h"

#include "partition/text/words.h"

#include <math.h>
#include <string.h>

ws_status ws__draft_cost(const ws_json *json, const cJSON *value, uint64_t *cost)
{
    if (value && cJSON_IsNumber(value) && value->valuedouble > floor(fabs(value->valuedouble)))
        return WS_JSON_FAIL(json, value,
                            "%.15g is no whole number; round it, or multiply all costs and their budget "
                            "alike, such as by 100",
                            value->valuedouble);
    return ws__json_amount(json, value, cost);
}

ws_status ws__draft_heft(const ws_json *json, const cJSON *object, ws_heft *heft)
{
    const cJSON *cost = ws__json_member(object, "cost"), *memory = ws__json_member(object, "memory");
    heft->has_cost |= cost != NULL;
    heft->has_memory |= memory != NULL;
    WS_TRY(ws__draft_cost(json, cost, &heft->cost));
    return ws__json_bytes(json, memory, &heft->memory);
}

/* The characters that must match as they are. An id comes after every glob. */
static size_t exactness(const char *pattern)
{
    if (!strpbrk(pattern, "*?["))
        return SIZE_MAX;
    size_t count = 0;
    for (const char *next = pattern; *next; next++) {
        const char *set_end = *next == '[' ? strchr(next, ']') : NULL;
        count += !set_end && *next != '*' && *next != '?';
        next = set_end ? set_end : next;
    }
    return count;
}

/* Not by their order in the file, which tools that write JSON do not keep. */
static int vaguest_first(const void *left, const void *right)
{
    const char *a = ((const ws_heft_rule *)left)->pattern, *b = ((const ws_heft_rule *)right)->pattern;
    return exactness(a) != exactness(b) ? WS_COMPARE(exactness(a), exactness(b)) : strcmp(a, b);
}

ws_status ws__draft_weights(ws_draft *draft, const cJSON *section)
{
    size_t earlier = draft->rules.weights.count;
    if (!cJSON_IsObject(section))
        return WS_JSON_EXPECTED(draft->json, section, "an object such as {\"tree*\": {\"memory\": \"2M\"}}");
    for (const cJSON *member = section->child; member; member = member->next) {
        ws_heft_rule rule = {.pattern = ws__arena_text(draft->arena, member->string)};
        WS_TRY(ws__json_object(draft->json, member, (const char *const[]){"cost", "memory", NULL}));
        WS_TRY(ws__draft_heft(draft->json, member, &rule.heft));
        if (!rule.pattern || !WS_PUSH(draft->arena, &draft->rules.weights, rule))
            return WS_OUT_OF_MEMORY(draft->json->error);
    }
    if (section->child)
        ws__sort(draft->rules.weights.items + earlier, draft->rules.weights.count - earlier,
                 sizeof(ws_heft_rule), vaguest_first);
    return WS_OK;
}

bool ws__heft_rule_matches(const ws_heft_rule *rule, const char *id)
{
    return strcmp(rule->pattern, id) == 0 || ws__glob_matches(rule->pattern, id);
}

ws_heft ws__rules_heft(const ws_rules *rules, const ws_module *module, const char *id)
{
    ws_heft heft = module->heft;
    for (size_t i = rules->weights.count; i-- > 0 && !(heft.has_cost && heft.has_memory);) {
        const ws_heft_rule *rule = &rules->weights.items[i];
        if (!ws__heft_rule_matches(rule, id))
            continue;
        heft = (ws_heft){.cost = heft.has_cost ? heft.cost : rule->heft.cost,
                         .memory = heft.has_memory ? heft.memory : rule->heft.memory,
                         .has_cost = heft.has_cost || rule->heft.has_cost,
                         .has_memory = heft.has_memory || rule->heft.has_memory};
    }
    return heft;
}
