/* Slips in the modules and weights that would let every place pass its budget. */
#include "stream/change/change.h"

typedef struct weight_check {
    ws_world *world;
    ws_table settled; /* hashes of the patterns that match a module, or have had their warning */
} weight_check;

static bool is_settled(const weight_check *check, const ws_heft_rule *rule)
{
    return ws__table_get(&check->settled, ws__hash_text(0, rule->pattern));
}

static void settle(weight_check *check, const ws_heft_rule *rule)
{
    uint64_t *settled = ws__table_entry(&check->settled, ws__hash_text(0, rule->pattern));
    if (settled)
        *settled = true;
}

static bool matches_any(const ws_heft_rule *rule, const ws_rules *rules, const ws_named_list *placed)
{
    for (size_t i = 0; i < placed->count; i++)
        if (ws__heft_rule_matches(rule, placed->items[i].text))
            return true;
    for (size_t i = 0; i < rules->modules.count; i++)
        if (ws__heft_rule_matches(rule, rules->modules.items[i].id))
            return true;
    return false;
}

static void settle_matches(weight_check *check, const ws_map_setup *map)
{
    const ws_rules *rules = &map->model.rules;
    ws_arena arena = {0};
    ws_named_list placed = {0};
    for (size_t i = 0; i < rules->weights.count; i++) {
        const ws_heft_rule *rule = &rules->weights.items[i];
        if (is_settled(check, rule))
            continue;
        if (placed.count == 0)
            ws__store_map_modules(check->world->store, map->stored->id, &arena, &placed);
        if (matches_any(rule, rules, &placed))
            settle(check, rule);
    }
    ws__arena_free(&arena);
}

static void warn_of_unmatched(weight_check *check, const ws_rules *rules)
{
    for (size_t i = 0; i < rules->weights.count; i++) {
        const ws_heft_rule *rule = &rules->weights.items[i];
        if (!is_settled(check, rule))
            ws__warn(&check->world->observer,
                     "\"%s\" in \"weights\" matches no module; `worldscan kit` lists their ids",
                     rule->pattern);
        settle(check, rule);
    }
}

static bool is_defined_anywhere(const ws_setup *setup, const char *id)
{
    for (uint32_t i = 0; i < setup->map_count; i++)
        if (ws__rules_module(&setup->maps[i].model.rules, id))
            return true;
    return false;
}

static void warn_of_undefined(ws_world *world, const ws_setup *setup)
{
    ws_table checked = {0}; /* hashes of ids */
    for (uint32_t i = 0; i < setup->map_count; i++) {
        const ws_rules *rules = &setup->maps[i].model.rules;
        for (size_t k = 0; k < rules->undefined.count; k++) {
            const char *id = rules->undefined.items[k];
            uint64_t *times = ws__table_entry(&checked, ws__hash_text(0, id));
            if (times && (*times)++ == 0 && !is_defined_anywhere(setup, id))
                ws__warn(&world->observer,
                         "\"%s\" in \"modules\" matches no module; `worldscan kit` lists their ids, and a "
                         "new one needs \"walkable\"",
                         id);
        }
    }
    ws__table_free(&checked);
}

/* One weighed map is enough: others may well hold nothing heavy. */
static void check_budget(ws_world *world, const ws_setup *setup, ws_measure measure)
{
    bool of_cost = measure == WS_MEASURE_COST, has_budget = false;
    for (uint32_t i = 0; i < setup->map_count; i++) {
        const ws_model *model = &setup->maps[i].model;
        if (!(of_cost ? model->rules.view.max_cost : model->rules.streaming.max_memory))
            continue;
        has_budget = true;
        for (size_t k = 0; k < model->kit.count; k++)
            if (of_cost ? model->kit.items[k].cost : model->kit.items[k].memory)
                return;
    }
    const char *key = of_cost ? "cost" : "memory";
    if (has_budget)
        ws__warn(&world->observer,
                 "no module under the budget %s.%s has a \"%s\", so nothing can go over it; give some in "
                 "\"modules\" or \"weights\"",
                 of_cost ? "view" : "streaming", key, key);
}

void ws__check_weights(ws_world *world, const ws_setup *setup)
{
    weight_check check = {.world = world};
    for (uint32_t i = 0; i < setup->map_count; i++)
        settle_matches(&check, &setup->maps[i]);
    for (uint32_t i = 0; i < setup->map_count; i++)
        warn_of_unmatched(&check, &setup->maps[i].model.rules);
    ws__table_free(&check.settled);
    warn_of_undefined(world, setup);
    check_budget(world, setup, WS_MEASURE_COST);
    check_budget(world, setup, WS_MEASURE_MEMORY);
}
