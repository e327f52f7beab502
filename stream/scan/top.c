#include "stream/scan/top.h"

#include "metrics/reuse.h"
#include "stream/spell/words.h"

#include <string.h>

bool ws__top_solve(ws_top *top, const ws_setup *setup, const ws_key *root_keys, const ws_known_map *known,
                   ws_worker *worker)
{
    top->setup = setup;
    top->roots = WS_NEW(&top->arena, ws_summary, setup->map_count);
    top->results = WS_NEW(&top->arena, ws_map_result, setup->map_count);
    ws_known_map *maps = WS_NEW(&top->arena, ws_known_map, setup->map_count);
    for (uint32_t i = 0; !top->arena.failed && i < setup->map_count; i++) {
        const ws_map_setup *map = &setup->maps[i];
        if (known)
            maps[i] = known[i];
        maps[i].border = &top->roots[i].border;
        if (!root_keys[i])
            continue;
        ws_node root = ws__store_node(worker->store, map->stored->id, root_keys[i]);
        if (!ws__worker_summary(worker, map, root_keys[i], root.summary, WS_SECTIONS_UP, &top->arena,
                                &top->roots[i]))
            return false;
    }
    if (top->arena.failed || !ws__solve(maps, setup->map_count, &setup->roles, &top->arena, &top->solution))
        ws__store_out_of_memory(worker->store);
    return ws__worker_is_sound(worker);
}

static void add_finding(ws_top *top, uint32_t map, ws_stored_finding finding)
{
    ws_severities severities = ws__setup_severities(top->setup, map);
    finding.silenced |= ws__is_off(severities, finding.flaw.kind);
    if (finding.silenced && finding.flaw.kind != WS_KIND_MARKER)
        return;
    finding.flaw.weight =
        ws__with_severity(finding.flaw.weight, ws__severity_of(severities, finding.flaw.kind));
    (map == WS_NO_MAP ? top->stray_counts : top->results[map].figures.finding_counts)[finding.flaw.kind] +=
        !finding.silenced;
    (void)WS_PUSH(&top->arena, &top->findings, finding);
}

static void judge_whole_map(ws_top *top, uint32_t index)
{
    const ws_stored_map *stored = top->setup->maps[index].stored;
    const ws_rules *rules = &top->setup->maps[index].model.rules;
    ws_map *figures = &top->results[index].figures;
    if (figures->placements && figures->reuse_permille < rules->min_reuse_permille) {
        ws_box box = stored->extent.bounds;
        ws_flaw flaw = {WS_KIND_REUSE,
                        {WS_OTHER_FINDING, figures->placements},
                        {box.x0, box.y0, 0},
                        box,
                        .measure = figures->reuse_permille};
        add_finding(top, index,
                    (ws_stored_finding){.flaw = flaw,
                                        .map = stored->header.id,
                                        .message = ws__words_for_map_reuse(figures, rules, &top->arena)});
    }
    if (figures->reachable_tiles > 0)
        return;
    const ws_region *all = &top->roots[index].border.all;
    figures->finding_counts[WS_KIND_UNREACHABLE] = 0;
    if (all->tiles >= rules->min_pocket_tiles) {
        ws_flaw flaw = {WS_KIND_UNREACHABLE,
                        {ws__pocket_urgency(all->holds), all->tiles},
                        all->anchor,
                        all->bounds,
                        .measure = 0};
        add_finding(top, index,
                    (ws_stored_finding){.flaw = flaw,
                                        .map = stored->header.id,
                                        .message = ws__words_for_lost_map(figures, &top->arena)});
    }
}

void ws__top_add_map(ws_top *top, uint32_t map, const ws_totals *root_totals)
{
    const ws_model *model = &top->setup->maps[map].model;
    const ws_summary *root = &top->roots[map];
    ws_totals totals = {0};
    ws__totals_add(model, WS_TOP_KEY, root->key, root_totals, &totals);
    uint64_t placements = ws__placements(root);
    top->results[map] = (ws_map_result){root->key,
                                        model->rules.reuse_window,
                                        {.placements = placements,
                                         .distinct_modules = root->uses.count,
                                         .reuse_permille = ws__reuse_permille(placements, root->uses.count),
                                         .max_occlusion = totals.sight.deepest,
                                         .occluded_tiles = totals.sight.occluded,
                                         .walkable_tiles = totals.walkable,
                                         .reachable_tiles = totals.walkable - totals.unreachable,
                                         .unreachable_tiles = totals.unreachable,
                                         .trapped_tiles = totals.trapped,
                                         .regions = totals.regions,
                                         .pockets = totals.pockets,
                                         .has_cavity_figures = model->rules.min_cavity_volume > 0,
                                         .cavities = totals.finding_counts[WS_KIND_CAVITY],
                                         .cavity_volume = totals.cavity_volume,
                                         .measures = ws__budgeted_measures(&model->rules),
                                         .view_samples = totals.budgets.samples,
                                         .exit_reached = WS_ANSWER_UNKNOWN},
                                        model->rules.severities};
    memcpy(top->results[map].figures.greatest, totals.budgets.greatest, sizeof totals.budgets.greatest);
    for (ws_kind kind = 0; kind < (ws_kind)WS_TREE_KINDS; kind++)
        if (!ws__is_off(model->rules.severities, kind))
            top->results[map].figures.finding_counts[kind] = totals.finding_counts[kind];
    judge_whole_map(top, map);
}

static ws_stored_finding place_finding(ws_kind kind, ws_urgency urgency, const ws_spot *spot, int32_t width,
                                       int32_t height, const ws_outcome *outcome)
{
    int32_t z = outcome->has_surface ? outcome->floor : spot->has_z ? spot->at.z : 0;
    return (ws_stored_finding){.flaw = {kind,
                                        {urgency, (uint64_t)width * (uint64_t)height},
                                        {spot->at.x, spot->at.y, z},
                                        ws__spot_box(spot, width, height),
                                        .measure = 0},
                               .map = spot->map};
}

bool ws__top_add_marker(ws_top *top, size_t index)
{
    const ws_marker *marker = &top->setup->places.markers.items[index];
    const ws_marker_role *role = &top->setup->roles.markers.items[index];
    const ws_outcome *outcome = &top->solution.markers[index];
    if (role->is_exit && role->place.map != WS_NO_MAP) {
        ws_answer *reached = &top->results[role->place.map].figures.exit_reached;
        *reached = outcome->reached || *reached == WS_ANSWER_YES ? WS_ANSWER_YES : WS_ANSWER_NO;
    }
    bool keeps_out = ws__marker_is(marker, "keepOut");
    bool certain =
        outcome->reached ? !keeps_out || outcome->known || outcome->has_surface : !outcome->maybe_reached;
    if (!certain || outcome->reached != keeps_out)
        return certain;
    bool vital = !keeps_out && (role->is_exit || marker->grants);
    ws_stored_finding finding =
        place_finding(WS_KIND_MARKER, vital ? WS_LOST_EXIT_OR_KEY : WS_OTHER_FINDING, &marker->spot,
                      keeps_out ? marker->width : 1, keeps_out ? marker->height : 1, outcome);
    finding.silenced =
        !keeps_out && role->place.map != WS_NO_MAP &&
        ws__any_matches(&top->setup->maps[role->place.map].model.rules.optional_markers, marker->kind);
    finding.name = marker->id;
    finding.file = marker->origin.file;
    finding.line = marker->origin.line;
    finding.message = ws__words_for_marker(marker, outcome, role->place.map != WS_NO_MAP, &top->arena);
    add_finding(top, role->place.map, finding);
    return true;
}

bool ws__top_add_link(ws_top *top, size_t index)
{
    static const char *const reasons[] = {NULL, "missingMap", "outOfBounds", "blockedLanding",
                                          "blockedTrigger"};
    const ws_link *link = &top->setup->places.links.items[index];
    const ws_link_role *role = &top->setup->roles.links.items[index];
    const ws_outcome *outcome = &top->solution.links[index];
    if (!outcome->known || outcome->broken == WS_UNBROKEN)
        return outcome->known;
    if (outcome->reached != outcome->maybe_reached) /* its rank and its message depend on that */
        return false;
    ws_stored_finding finding =
        place_finding(WS_KIND_LINK, outcome->reached ? WS_BROKEN_LINK_IN_REACH : WS_OTHER_FINDING,
                      &link->from, link->width, link->height, outcome);
    finding.flaw.measure = (uint64_t)(uint32_t)link->to.at.x << 32 | (uint32_t)link->to.at.y;
    finding.name = link->id;
    finding.reason = reasons[outcome->broken];
    finding.file = link->origin.file;
    finding.line = link->origin.line;
    finding.message = ws__words_for_link(link, outcome, role->from.map != WS_NO_MAP, &top->arena);
    add_finding(top, role->from.map, finding);
    return true;
}

static int worst_first(const void *left, const void *right)
{
    const ws_stored_finding *a = left, *b = right;
    int order = ws__flaw_compare(&a->flaw, a->map, &b->flaw, b->map);
    if (order == 0 && a->name && b->name)
        order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->message, b->message);
}

void ws__top_add_places(ws_top *top)
{
    /* Room for all at once: growing by steps would touch twice the memory. */
    size_t held = top->findings.count,
           most = held + top->setup->places.markers.count + top->setup->places.links.count;
    const ws_stored_finding *earlier = top->findings.items;
    WS_PREPARE(&top->arena, &top->findings, most);
    for (size_t i = 0; i < held; i++)
        (void)WS_PUSH(&top->arena, &top->findings, earlier[i]);
    for (size_t i = 0; i < top->setup->places.markers.count; i++)
        ws__top_add_marker(top, i);
    for (size_t i = 0; i < top->setup->places.links.count; i++)
        ws__top_add_link(top, i);
    if (!top->arena.failed)
        WS_SORT(&top->findings, worst_first);
}

void ws__top_write(const ws_top *top, ws_store *store)
{
    if (top->arena.failed)
        ws__store_out_of_memory(store);
    for (uint32_t i = 0; i < top->setup->map_count; i++)
        ws__store_put_map_result(store, top->setup->maps[i].stored->id, &top->results[i]);
    ws__store_put_finding_counts(store, 0, top->stray_counts);
    ws__store_add_findings(store, top->findings.items, top->findings.count);
}
