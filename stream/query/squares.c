/* One level of the published tree, for far views, and the samples in its leaves. */
#include "stream/snapshot/snapshot.h"
#include "stream/spell/demand.h"

#include <math.h>
#include <string.h>

typedef struct square_walk {
    ws_snapshot *snapshot;
    ws_snapshot_entry *map;
    ws_box box;
    uint32_t level;
    bool (*take)(struct square_walk *walk, ws_key key, const ws_published *node); /* each of that level */
    ws_square_visitor visit;
    ws_viewpoint_visitor visit_sample;
    void *context;
    ws_arena arena;
} square_walk;

static void mix_color(const ws_snapshot_entry *map, const ws_summary *summary, uint8_t color[3])
{
    double sums[3] = {0}, placements = 0;
    for (size_t i = 0; i < summary->uses.count; i++) {
        uint32_t index = ws__look_index(map, summary->uses.items[i].module);
        if (index == map->looks.count)
            continue; /* an import since the scan has done away with it */
        double weight = (double)summary->uses.items[i].placements;
        placements += weight;
        for (size_t part = 0; part < 3; part++)
            sums[part] += weight * map->looks.modules[index]->color[part];
    }
    for (size_t part = 0; part < 3; part++)
        color[part] = placements > 0 ? (uint8_t)lround(sums[part] / placements) : 128;
}

static bool take_square(square_walk *walk, ws_key key, const ws_published *node)
{
    ws_summary summary;
    if (!ws__worker_summary(&walk->snapshot->worker, walk->map->setup, key, node->summary, WS_SECTION_FIGURES,
                            &walk->arena, &summary))
        return false;
    const ws_result *result = &node->result;
    const ws_totals *totals = &result->totals;
    ws_square square = {.bounds = ws__key_box(key, walk->snapshot->info.cell_side),
                        .tiles = summary.tiles,
                        .walkable_tiles = totals->walkable,
                        .unreachable_tiles = totals->unreachable,
                        .trapped_tiles = totals->trapped,
                        .occluded_tiles = totals->sight.occluded,
                        .max_occlusion = totals->sight.deepest,
                        .reuse_permille = result->reuse_permille,
                        .poor_reuse_windows = totals->finding_counts[WS_KIND_REUSE]};
    memcpy(square.greatest, totals->budgets.greatest, sizeof totals->budgets.greatest);
    mix_color(walk->map, &summary, square.color);
    return walk->visit(walk->context, &square);
}

static bool give_sample(const square_walk *walk, const ws_cell_sample *sample)
{
    ws_outlook outlook = {
        .planes = {.amount = sample->amounts[WS_MEASURE_PLANES],
                   .heading = sample->headings[WS_MEASURE_PLANES]},
        .cost = {.amount = sample->amounts[WS_MEASURE_COST], .heading = sample->headings[WS_MEASURE_COST]}};
    return ws__give_viewpoint(walk->snapshot->worker.store, &walk->map->result.figures,
                              &walk->map->setup->model.rules.view, sample->at, WS_WORST_HEADING, &outlook,
                              walk->visit_sample, walk->context);
}

static bool take_samples(square_walk *walk, ws_key key, const ws_published *node)
{
    ws_worker *worker = &walk->snapshot->worker;
    ws_summary summary;
    if (!node->result.totals.budgets.samples)
        return true;
    if (!ws__worker_summary(worker, walk->map->setup, key, node->summary,
                            WS_SECTION_PLAN | WS_SECTION_BUDGETS, &walk->arena, &summary))
        return false;
    const uint8_t *verdicts = ws__component_verdicts(&summary, node->result.verdicts, &walk->arena);
    if (!verdicts)
        return ws__worker_fail(worker, walk->map->setup, key, &walk->arena);
    for (size_t i = 0; i < summary.budgets.samples.count; i++) {
        const ws_cell_sample *sample = &summary.budgets.samples.items[i];
        ws_box tile = {sample->at.x, sample->at.y, sample->at.x, sample->at.y};
        if (!ws__is_unreachable(verdicts[sample->component]) && ws__boxes_meet(walk->box, tile) &&
            !give_sample(walk, sample))
            return false;
    }
    return true;
}

static bool descend(square_walk *walk, ws_key key)
{
    ws_snapshot *snapshot = walk->snapshot;
    ws_box bounds = ws__key_box(key, snapshot->info.cell_side);
    if (!ws__boxes_meet(bounds, walk->box))
        return true;
    ws__arena_reset(&walk->arena);
    ws_published node;
    ws_summary summary;
    if (!ws__published(snapshot, walk->map, key, &walk->arena, &node))
        return ws__worker_fail(&snapshot->worker, walk->map->setup, key, &walk->arena);
    if (ws__key_level(key) <= walk->level)
        return walk->take(walk, key, &node);
    if (!ws__worker_summary(&snapshot->worker, walk->map->setup, key, node.summary, WS_SECTION_PLAN,
                            &walk->arena, &summary))
        return false;
    for (uint32_t i = 0; i < summary.plan.child_count; i++)
        if (!descend(walk, summary.plan.children[i].key))
            return false;
    return true;
}

static ws_status walk_tree(square_walk *walk, ws_error *error)
{
    WS_TRY(ws__check_box(walk->box, error));
    WS_TRY(ws__snapshot_enter(walk->snapshot, error));
    if (walk->map->result.root)
        descend(walk, walk->map->result.root);
    ws__arena_free(&walk->arena);
    return ws__snapshot_leave(walk->snapshot, WS_OK, error);
}

ws_status ws_snapshot_squares(ws_snapshot *snapshot, const ws_map *map, ws_box box, uint32_t side,
                              ws_square_visitor visit, void *context, ws_error *error)
{
    if (!side || side & (side - 1))
        return WS_FAIL(error, WS_BAD_INPUT, "the side of a square must be a power of two, not %u", side);
    const ws_map_looks *looks;
    WS_TRY(ws_snapshot_looks(snapshot, map, &looks, error));
    square_walk walk = {snapshot,       ws__entry_of(snapshot, map), box, .take = take_square,
                        .visit = visit, .context = context};
    walk.level = (uint32_t)__builtin_ctz(WS_MAX(side / snapshot->info.cell_side, 1));
    return walk_tree(&walk, error);
}

ws_status ws_snapshot_stored_viewpoints(ws_snapshot *snapshot, const ws_map *map, ws_box box,
                                        ws_viewpoint_visitor visit, void *context, ws_error *error)
{
    square_walk walk = {
        snapshot,          ws__entry_of(snapshot, map), box, .take = take_samples, .visit_sample = visit,
        .context = context};
    WS_TRY(ws__snapshot_model(snapshot, walk.map, error));
    return walk_tree(&walk, error);
}
