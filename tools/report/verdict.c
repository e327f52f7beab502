#include "tools/report/verdict.h"

#include <stdio.h>
#include <string.h>

enum {
    NEW_OR_WORSENED = 1U << WS_STANDING_NEW | 1U << WS_STANDING_WORSENED
};

static const struct {
    uint32_t standings, severities;
    const char *title, *title_without_baseline;
} tiers[TIER_COUNT] = {
    [TIER_FAILING] = {NEW_OR_WORSENED, 1U << WS_SEVERITY_ERROR, "New or worsened errors", "Errors"},
    [TIER_WARNINGS] = {NEW_OR_WORSENED, 1U << WS_SEVERITY_WARNING, "New or worsened warnings", "Warnings"},
    [TIER_UNCHANGED] = {1U << WS_STANDING_UNCHANGED, 0, "Unchanged", "Unchanged"},
    [TIER_WAIVED] = {1U << WS_STANDING_WAIVED, 0, "Waived", "Waived"},
    [TIER_FIXED] = {1U << WS_STANDING_FIXED, 0, "Fixed", "Fixed"},
};

uint64_t tier_size(const report *run, finding_tier tier)
{
    const ws_gate *gate = run->gate;
    if (tier == TIER_FAILING)
        return gate->failing;
    if (tier == TIER_WARNINGS)
        return gate->counts[WS_STANDING_NEW] + gate->counts[WS_STANDING_WORSENED] - gate->failing;
    return gate->counts[__builtin_ctz(tiers[tier].standings)];
}

const char *tier_title(const report *run, finding_tier tier)
{
    return run->gate->has_baseline ? tiers[tier].title : tiers[tier].title_without_baseline;
}

bool tier_is_wanted(const report *run, finding_tier tier)
{
    const ws_query *query = &run->query;
    if (query->severities && tiers[tier].severities && !(query->severities & tiers[tier].severities))
        return false;
    return query->standings ? query->standings & tiers[tier].standings : tier != TIER_FIXED;
}

report report_of_tier(const report *run, finding_tier tier)
{
    report narrowed = *run;
    narrowed.query.standings = tiers[tier].standings;
    narrowed.query.severities = tiers[tier].severities;
    return narrowed;
}

bool report_has_standings(const report *run)
{
    return run->gate && (run->gate->has_baseline || run->gate->waiver_count > 0);
}

uint64_t failing_in(const report *run, uint64_t map_index)
{
    return finding_total(run->gate->failing_by_map[map_index]);
}

uint64_t failing_without_map(const report *run)
{
    uint64_t rest = run->gate->failing;
    for (uint64_t i = 0; i < ws_snapshot_info(run->snapshot)->map_count; i++)
        rest -= failing_in(run, i);
    return rest;
}

static const ws_map *find_map(const ws_snapshot *snapshot, const char *id)
{
    const ws_map *map;
    return ws_snapshot_find_map(snapshot, id, &map, NULL) == WS_OK ? map : NULL;
}

const ws_map *map_of_finding(const report *run, const ws_finding *finding)
{
    return find_map(run->snapshot, finding->map);
}

typedef struct mapless_listing {
    const report *run;
    ws_finding_visitor visit;
    void *context;
} mapless_listing;

static bool visit_if_without_map(void *context, const ws_finding *finding)
{
    const mapless_listing *list = context;
    return map_of_finding(list->run, finding) || list->visit(list->context, finding);
}

ws_status list_failing_without_map(const report *run, ws_finding_visitor visit, void *context)
{
    if (failing_without_map(run) == 0)
        return WS_OK;
    ws_query query = report_of_tier(run, TIER_FAILING).query;
    query.kinds = 1U << WS_KIND_LINK | 1U << WS_KIND_MARKER;
    query.limit = 0;
    return ws_snapshot_findings(run->snapshot, &query, visit_if_without_map,
                                &(mapless_listing){run, visit, context}, run->error);
}

static bool count_by_kind(void *context, const ws_finding *finding)
{
    ((uint64_t *)context)[finding->kind]++;
    return true;
}

ws_status count_failing(const report *run, uint64_t counts[WS_KIND_LIMIT])
{
    memset(counts, 0, WS_KIND_LIMIT * sizeof *counts);
    for (uint64_t i = 0; i < ws_snapshot_info(run->snapshot)->map_count; i++)
        for (size_t kind = 0; kind < WS_KIND_LIMIT; kind++)
            counts[kind] += run->gate->failing_by_map[i][kind];
    return list_failing_without_map(run, count_by_kind, counts);
}

phrase verdict_of(const report *run, uint64_t failing)
{
    const char *noun = run->gate->has_baseline ? "new or worsened error" : "error";
    if (failing > 0)
        return counted(failing, noun);
    bool some_waived = !run->gate->has_baseline && run->gate->counts[WS_STANDING_WAIVED] > 0;
    return phrase_of("no %ss%s", noun, some_waived ? " that are not waived" : "");
}

tally_text verdict_tally(const report *run)
{
    tally_text tally = {""};
    for (ws_standing standing = 0; ws_standing_name(standing); standing++) {
        if (standing == WS_STANDING_WAIVED ? run->gate->waiver_count == 0 : !run->gate->has_baseline)
            continue;
        size_t length = strlen(tally.text);
        snprintf(tally.text + length, sizeof tally.text - length, "%s%.26s %s", length ? ", " : "",
                 grouped(run->gate->counts[standing]).text, ws_standing_name(standing));
    }
    return tally;
}

phrase waiver_fault(const ws_waiver *waiver)
{
    if (waiver->expired)
        return phrase_of("expired after %s%s", waiver->expires, waiver->findings == 0 ? ", and unused" : "");
    return phrase_of("%s", waiver->findings == 0 ? "unused" : "");
}

uint64_t faulty_waiver_count(const report *run)
{
    uint64_t count = 0;
    for (uint64_t i = 0; i < run->gate->waiver_count; i++)
        count += *waiver_fault(run->gate->waivers[i]).text != '\0';
    return count;
}

static bool have_same_figures(const ws_map *a, const ws_map *b)
{
    return a->placements == b->placements && a->distinct_modules == b->distinct_modules &&
           a->reuse_permille == b->reuse_permille && a->max_occlusion == b->max_occlusion &&
           a->occluded_tiles == b->occluded_tiles && a->walkable_tiles == b->walkable_tiles &&
           a->reachable_tiles == b->reachable_tiles && a->trapped_tiles == b->trapped_tiles &&
           a->regions == b->regions && a->pockets == b->pockets && a->exit_reached == b->exit_reached &&
           a->cavity_volume == b->cavity_volume && a->measures == b->measures &&
           memcmp(a->greatest, b->greatest, sizeof a->greatest) == 0 &&
           memcmp(a->finding_counts, b->finding_counts, sizeof a->finding_counts) == 0;
}

bool next_map_change(const report *run, uint64_t *cursor, map_change *change)
{
    uint64_t map_count = ws_snapshot_info(run->snapshot)->map_count;
    while (*cursor < map_count) {
        const ws_map *after = ws_snapshot_map(run->snapshot, (*cursor)++);
        const ws_map *before = find_map(run->former, after->id);
        *change = (map_change){after->id, before ? "changed" : "added", before, after};
        if (!before || !have_same_figures(before, after))
            return true;
    }
    for (const ws_map *before; (before = ws_snapshot_map(run->former, (*cursor)++ - map_count));) {
        *change = (map_change){before->id, "removed", before, NULL};
        if (!find_map(run->snapshot, before->id))
            return true;
    }
    return false;
}

uint64_t count_map_changes(const report *run)
{
    map_change change;
    uint64_t count = 0;
    for (uint64_t cursor = 0; next_map_change(run, &cursor, &change);)
        count++;
    return count;
}
