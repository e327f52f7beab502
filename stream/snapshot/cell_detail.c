#include "stream/snapshot/cell_detail.h"

#include "metrics/sight/sight.h"

static bool read_summary(ws_snapshot *snapshot, const ws_snapshot_entry *map, ws_key key, uint32_t sections,
                         ws_arena *arena, ws_summary *summary)
{
    ws_published node;
    return ws__published(snapshot, map, key, arena, &node) &&
           ws__worker_summary(&snapshot->worker, map->setup, key, node.summary, sections, arena, summary);
}

/* Follows the published tree down to the cell, as the scan did, for the blockers beyond it. */
static bool find_beyond(ws_snapshot *snapshot, const ws_snapshot_entry *map, ws_key cell, ws_arena *arena,
                        ws_lines *beyond)
{
    for (ws_key key = map->result.root; key && key != cell && ws__key_covers(key, cell);) {
        ws_summary node, children[4];
        if (!read_summary(snapshot, map, key, WS_SECTION_PLAN, arena, &node))
            return false;
        uint32_t count = node.plan.child_count, next = count;
        for (uint32_t i = 0; i < count; i++) {
            if (!read_summary(snapshot, map, node.plan.children[i].key, WS_SECTION_FIGURES, arena,
                              &children[i]))
                return false;
            next = ws__key_covers(children[i].key, cell) ? i : next;
        }
        if (next == count)
            break;
        ws_lines above = *beyond;
        if (!ws__lines_beyond_child(&map->setup->model, key, &above, children, count, next, arena, beyond))
            return false;
        key = children[next].key;
    }
    return true;
}

static bool is_as_scanned(ws_snapshot *snapshot, const ws_snapshot_entry *map, ws_key key,
                          const ws_published *node)
{
    if (!snapshot->info.stale)
        return true;
    ws_node now = ws__store_node(snapshot->world->store, map->setup->stored->id, key);
    return !(now.stale & ~(uint32_t)WS_BUDGET_FACETS) && now.summary == node->summary;
}

static bool judge_reach(ws_snapshot *snapshot, const ws_snapshot_entry *map, ws_key key,
                        const ws_surroundings *surroundings, ws_arena *arena, ws_cell_detail *detail)
{
    ws_published node;
    if (ws__published(snapshot, map, key, arena, &node) && is_as_scanned(snapshot, map, key, &node)) {
        ws_summary summary = {.key = key};
        if (!ws__reach_of_cell(&detail->ground, surroundings, arena, &summary, &detail->regions))
            return false;
        detail->verdicts = ws__component_verdicts(&summary, node.result.verdicts, arena);
        if (!detail->verdicts)
            return false;
    }
    return true;
}

static bool find_depths(ws_snapshot *snapshot, const ws_snapshot_entry *map, ws_key key,
                        const ws_surroundings *surroundings, ws_arena *arena, ws_cell_detail *detail)
{
    ws_lines beyond = {0};
    return (!ws__sees_to_the_end(detail->ground.model) || find_beyond(snapshot, map, key, arena, &beyond)) &&
           ws__depths_of_cell(&detail->ground, surroundings, &beyond, arena, &detail->depths);
}

bool ws__detail_cell_parts(ws_snapshot *snapshot, ws_snapshot_entry *map, ws_key key, uint32_t facets,
                           ws_arena *arena, ws_cell_detail *detail)
{
    ws_worker *worker = &snapshot->worker;
    ws_error error;
    if (ws__snapshot_model(snapshot, map, &error) != WS_OK) {
        ws__store_fail(worker->store, error.status, "%s", error.message);
        return false;
    }
    ws_surroundings surroundings;
    const ws_recent_cell *found = ws__worker_take_cell(worker, map->setup, key, &surroundings);
    if (!found)
        return false;
    *detail = (ws_cell_detail){0};
    if (!ws__ground(&map->setup->model, &found->cell, arena, &detail->ground) ||
        (facets & WS_FACET_REACH && !judge_reach(snapshot, map, key, &surroundings, arena, detail)) ||
        (facets & WS_FACET_SIGHT && !find_depths(snapshot, map, key, &surroundings, arena, detail)))
        return ws__worker_fail(worker, map->setup, key, arena);
    return ws__worker_is_sound(worker);
}

bool ws__detail_cell(ws_snapshot *snapshot, ws_snapshot_entry *map, ws_key key, ws_arena *arena,
                     ws_cell_detail *detail)
{
    return ws__detail_cell_parts(snapshot, map, key, WS_FACET_REACH | WS_FACET_SIGHT, arena, detail);
}

void ws__detail_verdicts(const ws_cell_detail *detail, uint32_t y, ws_row *unreachable, ws_row *trapped)
{
    *unreachable = *trapped = (ws_row){0};
    if (!detail->verdicts)
        return;
    const ws_labels *labels = &detail->regions.labels;
    ws_row walkable = detail->ground.walkable[y];
    ws_row starts = ws__stretch_starts(labels, walkable, y), stops = starts | ~walkable;
    for (uint32_t x = ws__row_next(&starts, 0); x < WS_ROW_BITS; x = ws__row_next(&starts, x + 1)) {
        uint8_t verdict =
            ws__detail_verdict(detail, ws__region_of_patch(&detail->regions, ws__patch_at(labels, x, y)));
        if (ws__is_unreachable(verdict) || ws__is_trapped(verdict))
            *(ws__is_trapped(verdict) ? trapped : unreachable) |=
                ws__row_below(ws__row_next(&stops, x + 1)) & ~ws__row_below(x);
    }
}

ws_row ws__detail_problems(const ws_cell_detail *detail, uint32_t y)
{
    ws_row unreachable, trapped;
    ws__detail_verdicts(detail, y, &unreachable, &trapped);
    ws_row deep = ws__deeper_than(&detail->depths, y, detail->ground.model->rules.max_occlusion_cap);
    ws_row tiles = unreachable | trapped | (deep & detail->ground.walkable[y]);
    const ws_cell *cell = detail->ground.cell;
    for (uint32_t x = 0, tile = y * cell->side; cell->under_count && x < cell->side; x++, tile++)
        if (cell->under_firsts[tile] < cell->under_firsts[tile + 1])
            ws__row_set(&tiles, x);
    return tiles;
}

void ws__detail_surface(const ws_cell_detail *detail, uint32_t x, uint32_t y, const ws_storey *storey,
                        ws_surface *surface)
{
    const ws_ground *ground = &detail->ground;
    *surface = (ws_surface){.at = ws__point_of(ground, x, y, storey),
                            .cell = {ground->cell->x, ground->cell->y},
                            .walkable = ws__is_walkable(ground, storey)};
    if (!surface->walkable)
        return;
    surface->occlusion_depth = ws__depth_at(&detail->depths, x, y, storey);
    surface->occluded = surface->occlusion_depth > ground->model->rules.max_occlusion_cap;
    surface->reachable = surface->trapped = WS_ANSWER_UNKNOWN;
    if (detail->verdicts) {
        uint8_t verdict = ws__detail_verdict(detail, ws__region_at(&detail->regions, x, y, storey));
        surface->reachable = ws__is_unreachable(verdict) ? WS_ANSWER_NO : WS_ANSWER_YES;
        surface->trapped = ws__is_trapped(verdict) ? WS_ANSWER_YES : WS_ANSWER_NO;
    }
}
