#include "stream/scan/descent.h"

#include "metrics/reuse.h"
#include "metrics/sight/sight.h"

#include <string.h>

/* One node on the way. */
typedef struct visit {
    const ws_descent *descent;
    ws_worker *worker;
    const ws_model *model;
    ws_arena *arena;
    const ws_inflow *inflow;
    ws_summary summary;
    const uint8_t *verdicts; /* by component */
    ws_result old, result;
} visit;

/* The second pass of a camera that sees to the end of the map. */
static bool look_beyond(visit *at, ws_sight *sight)
{
    uint64_t inputs[] = {at->summary.sight_inputs, at->summary.content, at->result.beyond_hash};
    at->result.sight_inputs = ws__hash(0, inputs, sizeof inputs) | 1;
    if (at->old.sight_inputs == at->result.sight_inputs) {
        *sight = at->old.totals.sight;
        return true;
    }
    ws_surroundings surroundings;
    const ws_recent_cell *found =
        ws__worker_take_cell(at->descent->tile_reader, at->descent->map, at->summary.key, &surroundings);
    ws_ground ground;
    ws_depths depths;
    if (!found || !ws__ground(at->model, &found->cell, at->arena, &ground) ||
        !ws__depths_of_cell(&ground, &surroundings, &at->inflow->beyond, at->arena, &depths))
        return false;
    *sight = ws__sight_of_depths(&ground, &depths);
    return true;
}

static bool has_second_pass(const visit *at)
{
    return at->descent->tile_reader && ws__sees_to_the_end(at->model);
}

static bool judge_leaf(visit *at)
{
    ws_sight sight = at->summary.sight;
    if (has_second_pass(at) && !look_beyond(at, &sight))
        return false;
    ws__totals_of_node(at->model, &at->summary, at->verdicts, &sight, &at->result.totals);
    return true;
}

static bool load_blockers(const visit *at, ws_summary *children)
{
    const ws_map_setup *map = at->descent->map;
    for (uint32_t i = 0; i < at->summary.plan.child_count; i++) {
        ws_key key = at->summary.plan.children[i].key;
        ws_node node = ws__store_node(at->worker->store, map->stored->id, key);
        if (!ws__worker_summary(at->worker, map, key, node.summary, WS_PART_FIGURES, at->arena, &children[i]))
            return false;
    }
    return true;
}

static bool judge_parent(visit *at)
{
    const ws_plan *plan = &at->summary.plan;
    ws_summary children[4];
    bool has_lines = has_second_pass(at);
    if (has_lines && !load_blockers(at, children))
        return false;
    ws__totals_of_node(at->model, &at->summary, at->verdicts, NULL, &at->result.totals);
    for (uint32_t i = 0; i < plan->child_count; i++) {
        ws_inflow inflow = {.verdicts = ws__child_verdicts(&plan->children[i], at->verdicts, at->arena)};
        if (!inflow.verdicts.bytes ||
            (has_lines && !ws__lines_beyond_child(at->model, at->summary.key, &at->inflow->beyond, children,
                                                  plan->child_count, i, at->arena, &inflow.beyond)))
            return false;
        ws_totals part;
        ws__descend(at->descent, at->worker, plan->children[i].key, &inflow, &part);
        ws__totals_add(at->model, at->summary.key, plan->children[i].key, &part, &at->result.totals);
    }
    return true;
}

static void keep_result(visit *at, ws_summary_id summary)
{
    ws_writer *writer = &at->worker->writer;
    ws_key key = at->summary.key;
    const ws_totals *totals = &at->result.totals;
    at->result.reuse_permille = ws__reuse_permille(ws__placements(&at->summary), at->summary.uses.count);
    ws__result_encode(&at->result, key, at->model->side, writer);
    ws_result_row row = {key,
                         {summary, ws__written(writer)},
                         ws__cell_figures(totals, at->result.reuse_permille, key, at->model->side)};
    if (writer->failed)
        ws__store_out_of_memory(at->worker->store);
    else
        at->descent->keep(at->descent->context, &(ws_new_result){row, &at->summary, at->verdicts, totals});
}

/* Reads the old result, and says whether it still holds. */
static bool is_unchanged(visit *at, ws_key key, ws_summary_id summary)
{
    if (at->descent->ignores_results)
        return false;
    ws_stored_result stored =
        ws__store_result(at->worker->store, at->descent->map->stored->id, key, at->arena);
    if (!stored.summary || !ws__result_decode(stored.data, key, at->model->side, &at->old)) {
        at->old = (ws_result){0};
        return false;
    }
    ws_blob was = at->old.verdicts, is = at->result.verdicts;
    return stored.summary == summary && at->old.beyond_hash == at->result.beyond_hash &&
           was.size == is.size && (is.size == 0 || memcmp(was.bytes, is.bytes, is.size) == 0);
}

void ws__descend(const ws_descent *descent, ws_worker *worker, ws_key key, const ws_inflow *inflow,
                 ws_totals *totals)
{
    const ws_map_setup *map = descent->map;
    uint32_t level = ws__key_level(key);
    visit at = {descent,
                worker,
                &map->model,
                &worker->levels[level],
                inflow,
                .result = {.verdicts = inflow->verdicts,
                           .beyond_hash = ws__lines_hash(&inflow->beyond, map->model.side) + descent->salt}};
    ws__arena_reset(at.arena);
    ws_summary_id summary = ws__store_node(worker->store, map->stored->id, key).summary;
    bool unchanged = is_unchanged(&at, key, summary);
    *totals = at.old.totals;
    if (unchanged || !ws__worker_is_sound(worker))
        return;
    if (descent->hand_over && level <= descent->handover_level) {
        descent->hand_over(descent->context, key, inflow);
        return;
    }
    if (!ws__worker_summary(worker, map, key, summary, WS_PARTS_DOWN | descent->more_parts, at.arena,
                            &at.summary))
        return;
    at.verdicts = ws__component_verdicts(&at.summary, inflow->verdicts, at.arena);
    if (!at.verdicts || !(level == 0 ? judge_leaf(&at) : judge_parent(&at)))
        ws__worker_fail(worker, map, key, at.arena);
    else if (!descent->hand_over)
        keep_result(&at, summary);
    *totals = at.result.totals;
}
