/* ws_snapshot_gate: one walk matches the findings by id; then what is left on both sides is matched by
 * bounds. */
#include "stream/gate/judgement.h"
#include "stream/gate/overlap.h"
#include "stream/snapshot/flaws.h"

/* A node on the way down to the one being walked. */
typedef struct ancestor {
    ws_waiver_set waivers;
    uint64_t standings;
} ancestor;

typedef struct trial {
    ws_snapshot *snapshot;
    ws_judgement *judgement;
    uint64_t (*failing_by_map)[WS_KIND_LIMIT];
    bool *matched; /* by the number of the baseline's entry */

    ws_judged_map *map;         /* being walked */
    ws_baseline_map *strangers; /* of that map, once it has any */
    ancestor path[WS_TOP_LEVEL + 2], *node;
} trial;

static void count(trial *t, const ws_judged_map *map, ws_kind kind, ws_standing standing, uint64_t findings)
{
    t->judgement->gate.counts[standing] += findings;
    if ((standing != WS_STANDING_NEW && standing != WS_STANDING_WORSENED) ||
        ws__severity_of(map->severities, kind) != WS_SEVERITY_ERROR)
        return;
    t->judgement->gate.failing += findings;
    if (map->index != WS_NO_MAP)
        t->failing_by_map[map->index][kind] += findings;
}

static void count_all_as_new(trial *t)
{
    for (ws_kind kind = 0; ws_kind_name(kind); kind++) {
        uint64_t strays = t->snapshot->info.finding_counts[kind];
        for (uint32_t i = 0; i < t->snapshot->setup.map_count; i++) {
            uint64_t findings = t->snapshot->maps[i].result.figures.finding_counts[kind];
            count(t, &t->judgement->maps[i], kind, WS_STANDING_NEW, findings);
            strays -= findings;
        }
        count(t, &t->judgement->stray, kind, WS_STANDING_NEW, strays);
    }
}

/* ---- By id ---- */

static void keep_stranger(trial *t, const ws_flaw *flaw, const ws_stored_finding *stored, bool waived)
{
    ws_entry_label label;
    ws_entry entry = ws__entry_for(flaw, stored, &label);
    entry.waived = waived;
    if (!t->strangers && t->map->id)
        t->strangers = ws__baseline_add_map(&t->judgement->strangers, t->map->id);
    if (t->strangers)
        ws__baseline_add(&t->judgement->strangers, &t->strangers->kinds[flaw->kind], &entry,
                         ws__flaw_amounts(flaw));
}

/* Markers and links may share an id, so the baseline may have it several times. */
static void note_match(trial *t, const ws_entries *accepted, const ws_entry *first)
{
    size_t index = (size_t)(first - accepted->items);
    bool *matched = t->matched + accepted->first_number;
    if (matched[index])
        return;
    do {
        matched[index++] = true;
    } while (index < accepted->count && ws__identity_compare(&accepted->items[index], first) == 0);
}

/* Returns the bits of the standings that the finding may end up with. */
static uint64_t try_finding(trial *t, const ws_waiver_set *waivers, const ws_flaw *flaw,
                            const ws_stored_finding *stored)
{
    ws_kind kind = flaw->kind;
    bool waived = waivers->count && ws__waiver_reason(waivers, flaw, stored ? stored->name : NULL, true);
    const ws_entries *accepted = t->map->accepted ? &t->map->accepted->kinds[kind] : NULL;
    ws_gravity former = {0};
    if (accepted && accepted->count) {
        ws_entry_label label;
        ws_entry entry = ws__entry_for(flaw, stored, &label);
        const ws_entry *same = ws__accepted_entry(t->judgement, accepted, &entry);
        if (!same) {
            keep_stranger(t, flaw, stored, waived);
            return waived ? ws__standing_bit(WS_STANDING_WAIVED, kind)
                          : ws__standing_bit(WS_STANDING_NEW, kind) |
                                ws__standing_bit(WS_STANDING_WORSENED, kind) |
                                ws__standing_bit(WS_STANDING_UNCHANGED, kind);
        }
        note_match(t, accepted, same);
        former = ws__entry_gravity(t->judgement->baseline, same);
    }
    ws_standing standing = ws__standing_of(ws__flaw_gravity(flaw), former, waived);
    count(t, t->map, kind, standing, 1);
    return ws__standing_bit(standing, kind);
}

static void enter_node(void *context, const ws_listed_node *node)
{
    trial *t = context;
    ws_box box = ws__key_box(node->key, t->snapshot->info.cell_side);
    t->node[1] = (ancestor){.waivers = ws__waivers_in_node(&t->node->waivers, box, node->arena)};
    t->node++;
    t->judgement->arena.failed |= node->arena->failed;
}

static void try_flaw(void *context, const ws_flaw *flaw)
{
    trial *t = context;
    t->node->standings |= try_finding(t, &t->node->waivers, flaw, NULL);
}

static void leave_node(void *context, const ws_listed_node *node)
{
    trial *t = context;
    uint64_t standings = t->node->standings, *kept = ws__table_entry(&t->map->node_standings, node->key);
    if (kept)
        *kept = standings;
    t->judgement->arena.failed |= !kept;
    t->node--;
    t->node->standings |= standings;
}

static void try_stored(void *context, const ws_stored_finding *finding)
{
    trial *t = context;
    t->map = ws__judged_map(t->judgement, finding->map);
    t->strangers = NULL;
    try_finding(t, &t->map->waivers, &finding->flaw, finding);
}

static void match_by_id(trial *t)
{
    for (uint32_t i = 0; i < t->snapshot->setup.map_count; i++) {
        t->map = &t->judgement->maps[i];
        t->strangers = NULL;
        t->node = t->path;
        t->node->waivers = t->map->waivers;
        ws__walk_flaws(t->snapshot, &t->snapshot->maps[i],
                       &(ws_flaw_walk){try_flaw, enter_node, leave_node, t});
    }
    ws__walk_stored_findings(t->snapshot, try_stored, t);
}

/* ---- By bounds ---- */

/* Those that are not `matched`, which may be NULL. */
static ws_entry_list list_of(const ws_entries *entries, const bool *matched, ws_arena *arena)
{
    ws_entry_list list;
    WS_PREPARE(arena, &list, entries->count); /* untouched until it is used */
    for (size_t i = 0; list.items && i < entries->count; i++)
        if (!matched || !matched[entries->first_number + i])
            list.items[list.count++] = &entries->items[i];
    return list;
}

static void raise_former_amounts(void *context, const ws_entry *now, const ws_entry *before)
{
    const ws_judgement *judgement = context;
    uint64_t *greatest = judgement->former_amounts[now->amounts_number - 1].of;
    const uint64_t *amounts = ws__entry_amounts(judgement->baseline, before);
    for (uint32_t measure = 0; measure < WS_MEASURES; measure++)
        greatest[measure] = WS_MAX(greatest[measure], amounts[measure]);
}

static bool match_kind(trial *t, const ws_baseline_map *accepted, ws_kind kind, const ws_entries *strangers,
                       ws_arena *scratch)
{
    ws_judgement *judgement = t->judgement;
    const ws_judged_map *map = ws__judged_map(judgement, accepted->id);
    if (ws__is_off(map->severities, kind)) { /* what was not looked for is not fixed */
        judgement->gate.switched_off += accepted->kinds[kind].count;
        return true;
    }
    ws_entry_list before = list_of(&accepted->kinds[kind], t->matched, scratch),
                  now = list_of(strangers, NULL, scratch);
    const uint64_t *former = ws__overlapping_sizes(&now, &before, scratch);
    const uint64_t *remaining = ws__overlapping_sizes(&before, &now, scratch);
    if (!former || !remaining || scratch->failed)
        return false;
    if ((kind == WS_KIND_VIEW || kind == WS_KIND_STREAMING) &&
        !ws__visit_overlaps(&now, &before, scratch, raise_former_amounts, judgement))
        return false;
    for (size_t i = 0; i < now.count; i++) {
        judgement->former_size[strangers->first_number + i] = former[i];
        count(t, map, kind,
              ws__standing_of(ws__entry_gravity(&judgement->strangers, now.items[i]),
                              ws__former_gravity(judgement, strangers, now.items[i]), now.items[i]->waived),
              1);
    }
    ws_severity severity = ws__severity_of(map->severities, kind);
    for (size_t i = 0; i < before.count; i++)
        if (!remaining[i])
            (void)WS_PUSH(&judgement->arena, &judgement->fixed,
                          (ws_fixed_entry){before.items[i], accepted->id, kind, severity});
    return true;
}

static bool match_by_bounds(trial *t)
{
    static const ws_entries none = {0};
    ws_judgement *judgement = t->judgement;
    if (judgement->strangers.arena.failed)
        return false;
    ws__baseline_finish(&judgement->strangers);
    judgement->former_size = WS_NEW(&judgement->arena, uint64_t, judgement->strangers.entry_count);
    judgement->former_amounts = WS_NEW(&judgement->arena, ws_amounts, judgement->strangers.amounts.count);
    bool sound = judgement->former_size && judgement->former_amounts;
    for (size_t i = 0; sound && i < judgement->baseline->maps.count; i++) {
        const ws_baseline_map *accepted = judgement->baseline->maps.items[i];
        const ws_baseline_map *strangers = ws__baseline_map(&judgement->strangers, accepted->id);
        for (ws_kind kind = 0; sound && ws_kind_name(kind); kind++) {
            ws_arena scratch = {0};
            if (accepted->kinds[kind].count)
                sound = match_kind(t, accepted, kind, strangers ? &strangers->kinds[kind] : &none, &scratch);
            ws__arena_free(&scratch);
        }
    }
    judgement->gate.counts[WS_STANDING_FIXED] = judgement->fixed.count;
    return sound;
}

/* ---- The whole ---- */

static void list_missing_maps(ws_judgement *judgement)
{
    WS_LIST(const char *) missing = {0};
    for (size_t i = 0; judgement->baseline && i < judgement->baseline->maps.count; i++) {
        const ws_baseline_map *map = judgement->baseline->maps.items[i];
        if (map->scanned && !ws__setup_map(judgement->setup, map->id))
            (void)WS_PUSH(&judgement->arena, &missing, map->id);
    }
    judgement->gate.missing_map_count = missing.count;
    judgement->gate.missing_maps = missing.items;
}

static ws_status prepare(trial *t, const ws_gate_options *options, ws_error *error)
{
    ws_judgement *judgement = t->judgement;
    ws_arena *arena = &judgement->arena;
    const ws_setup *setup = judgement->setup = &t->snapshot->setup;
    judgement->baseline = options->baseline;
    judgement->stray.index = WS_NO_MAP;
    WS_TRY(ws__rules_severities(setup->settings.rules_json, &judgement->stray.severities, error));
    WS_TRY(ws__load_waivers(t->snapshot, options->today, arena, &judgement->waivers, error));
    judgement->all_new = !options->baseline && !judgement->waivers.count;
    judgement->maps = WS_NEW(arena, ws_judged_map, setup->map_count);
    judgement->row_hints = WS_NEW(arena, uint32_t, WS_ROW_HINTS);
    t->matched = WS_NEW(arena, bool, options->baseline ? options->baseline->entry_count : 0);
    t->failing_by_map = ws__arena_zeroed(arena, sizeof *t->failing_by_map, setup->map_count);
    const ws_waiver **shown = WS_NEW(arena, const ws_waiver *, judgement->waivers.count);
    if (arena->failed)
        return WS_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < judgement->waivers.count; i++)
        shown[i] = &judgement->waivers.items[i]->shown;
    for (uint32_t i = 0; i < setup->map_count; i++) {
        const ws_map_result *result = &t->snapshot->maps[i].result;
        judgement->maps[i] = (ws_judged_map){.index = i, .severities = result->severities};
        ws__judged_map_init(judgement, &judgement->maps[i], result->figures.id, arena);
    }
    judgement->gate = (ws_gate){.has_baseline = options->baseline != NULL,
                                .waiver_count = judgement->waivers.count,
                                .waivers = shown,
                                .failing_by_map = (const uint64_t(*)[WS_KIND_LIMIT])t->failing_by_map};
    return arena->failed ? WS_OUT_OF_MEMORY(error) : WS_OK;
}

static ws_status judge(trial *t, const ws_gate_options *options, ws_error *error)
{
    if (!t->judgement)
        return WS_OUT_OF_MEMORY(error);
    WS_TRY(prepare(t, options, error));
    if (t->judgement->all_new)
        count_all_as_new(t);
    else
        match_by_id(t);
    list_missing_maps(t->judgement);
    bool sound = !options->baseline || match_by_bounds(t);
    return sound && !t->judgement->arena.failed ? WS_OK : WS_OUT_OF_MEMORY(error);
}

ws_status ws_snapshot_gate(ws_snapshot *snapshot, const ws_gate_options *options, const ws_gate **gate,
                           ws_error *error)
{
    *gate = NULL;
    ws_gate_options own = WS_GATE_OPTIONS_INIT;
    WS_TRY(WS_TAKE(ws_gate_options, &own, options, error));
    WS_TRY(ws__snapshot_enter_current(snapshot, error));
    trial t = {.snapshot = snapshot, .judgement = calloc(1, sizeof(ws_judgement))};
    ws_status status = ws__snapshot_leave(snapshot, judge(&t, &own, error), error);
    if (status != WS_OK) {
        ws__judgement_free(t.judgement);
        return status;
    }
    t.judgement->earlier = snapshot->judgement;
    snapshot->judgement = t.judgement;
    snapshot->free_judgement = ws__judgement_free;
    *gate = &t.judgement->gate;
    return WS_OK;
}
