#include "stream/gate/judgement.h"

#include <string.h>

void ws__judged_map_init(ws_judgement *judgement, ws_judged_map *map, const char *id, ws_arena *arena)
{
    map->id = ws__arena_text(arena, id);
    map->waivers = ws__waivers_on_map(&judgement->waivers, judgement->setup, id, arena);
    map->accepted = judgement->baseline ? ws__baseline_map(judgement->baseline, id) : NULL;
}

ws_judged_map *ws__judged_map(ws_judgement *judgement, const char *id)
{
    const ws_map_setup *known = ws__setup_map(judgement->setup, id);
    if (known)
        return &judgement->maps[known - judgement->setup->maps];
    if (!judgement->stray.id || strcmp(judgement->stray.id, id) != 0) {
        ws__arena_reset(&judgement->stray_arena);
        ws__judged_map_init(judgement, &judgement->stray, id, &judgement->stray_arena);
        judgement->arena.failed |= judgement->stray_arena.failed;
    }
    return &judgement->stray;
}

static ws_gravity former_gravity(ws_judgement *judgement, const ws_judged_map *map, ws_kind kind,
                                 const ws_entry *entry)
{
    const ws_entry *same = ws__accepted_entry(judgement, &map->accepted->kinds[kind], entry);
    if (same)
        return ws__entry_gravity(judgement->baseline, same);
    const ws_baseline_map *others = ws__baseline_map(&judgement->strangers, map->id);
    const ws_entries *strangers = others ? &others->kinds[kind] : NULL;
    if (strangers && strangers->count)
        same = bsearch(entry, strangers->items, strangers->count, sizeof *entry, ws__entry_compare);
    return same ? ws__former_gravity(judgement, strangers, same) : (ws_gravity){0};
}

ws_ruling ws__ruling(ws_judgement *judgement, const ws_judged_map *map, const ws_waiver_set *waivers,
                     const ws_flaw *flaw, const ws_stored_finding *stored)
{
    ws_ruling ruling = {.waiver_reason =
                            ws__waiver_reason(waivers, flaw, stored ? stored->name : NULL, false)};
    ws_gravity former = {0};
    if (map->accepted && map->id) {
        ws_entry_label label;
        ws_entry entry = ws__entry_for(flaw, stored, &label);
        former = former_gravity(judgement, map, flaw->kind, &entry);
    }
    ruling.former_size = former.size;
    if (former.amounts && ws__hot_spot_of(flaw))
        ruling.former_amount = former.amounts[flaw->spot->peak.measure];
    ruling.standing = ws__standing_of(ws__flaw_gravity(flaw), former, ruling.waiver_reason != NULL);
    return ruling;
}

bool ws__node_may_have(const ws_judgement *judgement, const ws_judged_map *map, ws_key node,
                       uint32_t standings, uint32_t kinds)
{
    if (judgement->all_new)
        return standings >> WS_STANDING_NEW & 1;
    uint64_t present = ws__table_get(&map->node_standings, node);
    uint8_t shared_kinds = (uint8_t)(kinds | kinds >> 8 | kinds >> 16 | kinds >> 24);
    for (; present; present >>= 8, standings >>= 1)
        if (standings & 1 && present & shared_kinds)
            return true;
    return false;
}

void ws__judgement_free(ws_judgement *judgement)
{
    while (judgement) {
        ws_judgement *earlier = judgement->earlier;
        for (uint32_t i = 0; judgement->maps && i < judgement->setup->map_count; i++)
            ws__table_free(&judgement->maps[i].node_standings);
        ws__baseline_free(&judgement->strangers);
        ws__arena_free(&judgement->stray_arena);
        ws__arena_free(&judgement->arena);
        free(judgement);
        judgement = earlier;
    }
}
