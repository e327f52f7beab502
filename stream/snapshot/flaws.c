#include "stream/snapshot/flaws.h"

static uint32_t kinds_in_tree(const ws_snapshot_entry *map)
{
    /* A map with nothing reachable has one finding in place of its pockets. */
    uint32_t replaced = map->result.figures.reachable_tiles ? 0 : 1U << WS_KIND_UNREACHABLE;
    return ~(map->result.severities.off | replaced);
}

static ws_weight rated(const ws_snapshot_entry *map, ws_kind kind, ws_weight weight)
{
    return ws__with_severity(weight, ws__severity_of(map->result.severities, kind));
}

static bool own_occlusion(const ws_snapshot *snapshot, const ws_listed_node *node, ws_flaw *flaw)
{
    return ws__occlusion_flaw(snapshot->info.cell_side, node->parent, node->key,
                              &node->published.result.totals.sight, flaw);
}

ws_weight ws__worst_flaw(const ws_snapshot *snapshot, const ws_listed_node *node, uint32_t kinds)
{
    const ws_weight *below = node->published.result.totals.worst_findings;
    ws_weight worst = {0};
    kinds &= kinds_in_tree(node->map);
    for (uint32_t kind = 0; kind < WS_TREE_KINDS; kind++)
        if (kinds >> kind & 1)
            worst = ws__heavier(worst, rated(node->map, (ws_kind)kind, below[kind]));
    ws_flaw flaw;
    if (kinds >> WS_KIND_OCCLUSION & 1 && own_occlusion(snapshot, node, &flaw))
        worst = ws__heavier(worst, rated(node->map, flaw.kind, flaw.weight));
    return worst;
}

typedef struct sieve {
    const ws_snapshot_entry *map;
    uint32_t kinds;
    ws_flaw_visitor visit;
    void *context;
} sieve;

static void pass_on(void *context, const ws_flaw *flaw)
{
    const sieve *to = context;
    if (!(to->kinds >> flaw->kind & 1))
        return;
    if (ws__severity_of(to->map->result.severities, flaw->kind) == WS_SEVERITY_ERROR) {
        to->visit(to->context, flaw);
        return;
    }
    ws_flaw own = *flaw;
    own.weight = rated(to->map, flaw->kind, flaw->weight);
    to->visit(to->context, &own);
}

static bool visit_hot_spots(const ws_snapshot *snapshot, const ws_listed_node *node, sieve *to)
{
    ws_blob blob = node->published.result.hot_spots;
    ws_hot_layers layers;
    if (!blob.size || !(to->kinds & (1U << WS_KIND_VIEW | 1U << WS_KIND_STREAMING)))
        return true;
    if (!ws__hot_spots_decode(blob, ws__key_point(node->key, snapshot->info.cell_side), node->arena, &layers))
        return false;
    for (uint32_t budget = 0; budget < WS_BUDGET_COUNT; budget++) {
        for (size_t i = 0; i < layers.of[budget].closed.count; i++) {
            ws_flaw flaw = ws__hot_spot_flaw(budget, &layers.of[budget].closed.items[i]);
            pass_on(to, &flaw);
        }
    }
    return true;
}

bool ws__visit_own_flaws(ws_snapshot *snapshot, const ws_listed_node *node, uint32_t kinds,
                         ws_summary *summary, ws_flaw_visitor visit, void *context)
{
    sieve to = {node->map, kinds & kinds_in_tree(node->map), visit, context};
    ws_flaw flaw;
    if (own_occlusion(snapshot, node, &flaw))
        pass_on(&to, &flaw);
    if (!ws__worker_summary(&snapshot->worker, node->map->setup, node->key, node->published.summary,
                            WS_SECTIONS_DOWN | WS_SECTION_LISTED, node->arena, summary))
        return false;
    const uint8_t *verdicts = ws__component_verdicts(summary, node->published.result.verdicts, node->arena);
    if (!verdicts || !visit_hot_spots(snapshot, node, &to))
        return ws__worker_fail(&snapshot->worker, node->map->setup, node->key, node->arena);
    ws__visit_flaws(summary, verdicts, node->map->result.reuse_window, pass_on, &to);
    return true;
}

static void walk_node(ws_snapshot *snapshot, ws_snapshot_entry *map, ws_key parent, ws_key key,
                      const ws_flaw_walk *walk)
{
    ws_listed_node node = {map, parent, key, .arena = &snapshot->worker.levels[ws__key_level(key)]};
    ws__arena_reset(node.arena);
    if (!ws__published(snapshot, map, key, node.arena, &node.published)) {
        ws__worker_fail(&snapshot->worker, map->setup, key, node.arena);
        return;
    }
    if (!ws__worst_flaw(snapshot, &node, UINT32_MAX).tiles)
        return;
    if (walk->enter)
        walk->enter(walk->context, &node);
    ws_summary summary;
    if (ws__visit_own_flaws(snapshot, &node, UINT32_MAX, &summary, walk->visit, walk->context))
        for (uint32_t i = 0; i < summary.plan.child_count; i++)
            walk_node(snapshot, map, key, summary.plan.children[i].key, walk);
    if (walk->leave)
        walk->leave(walk->context, &node);
}

void ws__walk_flaws(ws_snapshot *snapshot, ws_snapshot_entry *map, const ws_flaw_walk *walk)
{
    if (map->result.root)
        walk_node(snapshot, map, WS_TOP_KEY, map->result.root, walk);
}

void ws__walk_stored_findings(ws_snapshot *snapshot,
                              void (*visit)(void *context, const ws_stored_finding *finding), void *context)
{
    ws_box everywhere = {INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX};
    ws_arena arena = {0};
    ws_stored_finding finding = {0};
    while (ws__store_next_finding(snapshot->world->store, finding.rank, UINT32_MAX, NULL, everywhere, &arena,
                                  &finding)) {
        visit(context, &finding);
        ws__arena_reset(&arena);
    }
    ws__arena_free(&arena);
}
