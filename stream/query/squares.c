/* One level of the published tree, for far views. */
#include "stream/query/snapshot.h"

#include <math.h>

typedef struct square_walk {
    ws_snapshot *snapshot;
    ws_snapshot_entry *map;
    ws_box box;
    uint32_t level;
    ws_square_visitor visit;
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

static bool visit_square(const square_walk *walk, ws_box bounds, const ws_result *result,
                         const ws_summary *summary)
{
    const ws_totals *totals = &result->totals;
    ws_square square = {.bounds = bounds,
                        .tiles = summary->tiles,
                        .walkable_tiles = totals->walkable,
                        .unreachable_tiles = totals->unreachable,
                        .trapped_tiles = totals->trapped,
                        .occluded_tiles = totals->sight.occluded,
                        .max_occlusion = totals->sight.deepest,
                        .reuse_permille = result->reuse_permille,
                        .poor_reuse_windows = totals->finding_counts[WS_KIND_REUSE]};
    mix_color(walk->map, summary, square.color);
    return walk->visit(walk->context, &square);
}

static bool descend(square_walk *walk, ws_key key)
{
    ws_snapshot *snapshot = walk->snapshot;
    ws_box bounds = ws__key_box(key, snapshot->info.cell_side);
    if (!ws__boxes_meet(bounds, walk->box))
        return true;
    ws__arena_reset(&walk->arena);
    bool is_square = ws__key_level(key) <= walk->level;
    ws_published node;
    ws_summary summary;
    if (!ws__published(snapshot, walk->map, key, &walk->arena, &node))
        return ws__worker_fail(&snapshot->worker, walk->map->setup, key, &walk->arena);
    if (!ws__worker_summary(&snapshot->worker, walk->map->setup, key, node.summary,
                            is_square ? WS_PART_FIGURES : WS_PART_PLAN, &walk->arena, &summary))
        return false;
    if (is_square)
        return visit_square(walk, bounds, &node.result, &summary);
    for (uint32_t i = 0; i < summary.plan.child_count; i++)
        if (!descend(walk, summary.plan.children[i].key))
            return false;
    return true;
}

ws_status ws_snapshot_squares(ws_snapshot *snapshot, const ws_map *map, ws_box box, uint32_t side,
                              ws_square_visitor visit, void *context, ws_error *error)
{
    if (!side || side & (side - 1))
        return WS_FAIL(error, WS_BAD_INPUT, "the side of a square must be a power of two, not %u", side);
    WS_TRY(ws__check_box(box, error));
    const ws_map_looks *looks;
    WS_TRY(ws_snapshot_looks(snapshot, map, &looks, error));
    WS_TRY(ws__snapshot_enter(snapshot, error));
    square_walk walk = {snapshot, ws__entry_of(snapshot, map), box, .visit = visit, .context = context};
    walk.level = (uint32_t)__builtin_ctz(WS_MAX(side / snapshot->info.cell_side, 1));
    if (walk.map->result.root)
        descend(&walk, walk.map->result.root);
    ws__arena_free(&walk.arena);
    return ws__snapshot_leave(snapshot, WS_OK, error);
}
