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
    ws_hot_layers hot;
} visit;

static void descend(const ws_descent *descent, ws_worker *worker, ws_key key, const ws_inflow *inflow,
                    ws_result *result);

static int by_key(const void *key, const void *row)
{
    return WS_COMPARE(*(const ws_key *)key, ((const ws_summary_row *)row)->key);
}

/* Its blob is empty unless it has been read ahead. */
static ws_summary_row find_summary(const visit *at, ws_key key)
{
    const ws_summary_rows *ahead = &at->descent->read_ahead;
    const ws_summary_row *found =
        ahead->count ? bsearch(&key, ahead->items, ahead->count, sizeof *found, by_key) : NULL;
    return found ? *found
                 : (ws_summary_row){
                       .key = key,
                       .id = ws__store_node(at->worker->store, at->descent->map->stored->id, key).summary};
}

static bool decode_summary(const visit *at, ws_summary_row row, uint32_t sections, ws_summary *summary)
{
    ws_blob blob = row.blob.size ? row.blob : ws__store_summary(at->worker->store, row.id, at->arena);
    return ws__summary_decode(blob, row.key, at->model->side, sections, at->arena, summary) ||
           ws__worker_fail(at->worker, at->descent->map, row.key, at->arena);
}

/* ---- Budgets ---- */

static uint32_t measures_of(const ws_descent *descent)
{
    return descent->root ? ws__budgeted_measures(&descent->map->model.rules) : 0;
}

/* All that hot spots depend on, beside summaries and verdicts. */
static uint64_t hash_budgets(const ws_descent *descent, ws_key key)
{
    const ws_rules *rules = &descent->map->model.rules;
    const uint64_t inputs[] = {rules->view.max_planes, rules->view.max_cost, rules->streaming.max_memory,
                               rules->view.stride, key == descent->root};
    return measures_of(descent) ? ws__hash(0, inputs, sizeof inputs) : 0;
}

static bool decode_hot_spots(const visit *at, ws_key key, const ws_result *result, ws_hot_layers *layers)
{
    return ws__hot_spots_decode(result->hot_spots, ws__key_point(key, at->model->side), at->arena, layers);
}

/* Blame takes a slower look, so only the worst place of a closed spot gets one. */
static const ws_blames *look_for_blames(const visit *at, const ws_peak *peak)
{
    ws_worker *reader = at->descent->tile_reader;
    ws_key cell =
        ws__cell_key(ws_cell_of(peak->at.x, at->model->side), ws_cell_of(peak->at.y, at->model->side));
    ws_surroundings surroundings;
    ws_outlook seen;
    ws_blames *blames = WS_NEW(at->arena, ws_blames, 1);
    if (!blames || !ws__worker_eye(reader) ||
        !ws__worker_take_cell(reader, at->descent->map, cell, &surroundings))
        return NULL;
    if (!ws__eye_look(reader->eye, at->model, &surroundings, peak->at, 1U << peak->measure | WS_WANT_BLAME,
                      &seen)) {
        ws__store_out_of_memory(at->worker->store);
        return NULL;
    }
    blames->heaviest = peak->measure == WS_MEASURE_PLANES ? seen.planes.heaviest : seen.cost.heaviest;
    return blames;
}

static bool blame_views(visit *at)
{
    const ws_hot_spots *closed = &at->hot.of[WS_VIEW_BUDGET].closed;
    ws_hot_layers former = {0};
    if (closed->count && !decode_hot_spots(at, at->summary.key, &at->old, &former))
        return false;
    for (size_t i = 0; i < closed->count; i++) {
        ws_peak *peak = &closed->items[i].peak;
        peak->blames = ws__known_blames(&former.of[WS_VIEW_BUDGET].closed, peak);
        if (!peak->blames)
            peak->blames = look_for_blames(at, peak);
        if (!peak->blames)
            return false;
    }
    return true;
}

static bool judge_hot_spots(visit *at)
{
    ws_key key = at->summary.key;
    ws_totals *totals = &at->result.totals;
    if (ws__key_level(key) == 0 &&
        !ws__hot_spots_of_leaf(at->model, key, &at->summary.budgets, at->verdicts,
                               totals->walkable - totals->unreachable, at->arena, &totals->budgets, &at->hot))
        return false;
    if (ws__key_level(key) == 0)
        totals->worst_cell += ws__over_budget_tiles(totals);
    if (!ws__hot_spots_join(at->model, key, key == at->descent->root, at->arena, &at->hot) ||
        !blame_views(at))
        return false;
    ws__totals_add_hot_spots(&at->hot, totals);
    ws_writer *writer = &at->worker->writer;
    ws__writer_clear(writer);
    ws__put_hot_spots(writer, &at->hot, ws__key_point(key, at->model->side));
    at->result.hot_spots = (ws_blob){ws__arena_copy(at->arena, writer->bytes, writer->size), writer->size};
    at->arena->failed |= writer->failed;
    return !at->arena->failed;
}

/* ---- Nodes ---- */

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
    for (uint32_t i = 0; i < at->summary.plan.child_count; i++)
        if (!decode_summary(at, find_summary(at, at->summary.plan.children[i].key), WS_SECTION_FIGURES,
                            &children[i]))
            return false;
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
        ws_key child = plan->children[i].key;
        ws_result part;
        ws_hot_layers hot;
        descend(at->descent, at->worker, child, &inflow, &part);
        ws__totals_add(at->model, at->summary.key, child, &part.totals, &at->result.totals);
        if (at->result.measures &&
            !(decode_hot_spots(at, child, &part, &hot) && ws__hot_spots_add(&at->hot, &hot, at->arena)))
            return false;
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

/* `result` lasts until the next node of this level. */
static void descend(const ws_descent *descent, ws_worker *worker, ws_key key, const ws_inflow *inflow,
                    ws_result *result)
{
    const ws_map_setup *map = descent->map;
    uint32_t level = ws__key_level(key);
    visit at = {descent,
                worker,
                &map->model,
                &worker->levels[level],
                inflow,
                .result = {.verdicts = inflow->verdicts,
                           .beyond_hash = ws__lines_hash(&inflow->beyond, map->model.side) + descent->salt +
                                          hash_budgets(descent, key),
                           .measures = descent->hand_over ? 0 : measures_of(descent)}};
    ws__arena_reset(at.arena);
    ws_summary_row stored = find_summary(&at, key);
    bool unchanged = is_unchanged(&at, key, stored.id);
    *result = at.old;
    if (unchanged || !ws__worker_is_sound(worker))
        return;
    if (descent->hand_over && level <= descent->handover_level) {
        descent->hand_over(descent->context, key, inflow);
        return;
    }
    uint32_t sections =
        WS_SECTIONS_DOWN | descent->more_sections | (at.result.measures ? WS_SECTION_BUDGETS : 0U);
    if (!decode_summary(&at, stored, sections, &at.summary))
        return;
    at.verdicts = ws__component_verdicts(&at.summary, inflow->verdicts, at.arena);
    if (!at.verdicts || !(level == 0 ? judge_leaf(&at) : judge_parent(&at)) ||
        (at.result.measures && !judge_hot_spots(&at)))
        ws__worker_fail(worker, map, key, at.arena);
    else if (!descent->hand_over)
        keep_result(&at, stored.id);
    *result = at.result;
}

void ws__descend(const ws_descent *descent, ws_worker *worker, ws_key key, const ws_inflow *inflow,
                 ws_totals *totals)
{
    ws_result result;
    descend(descent, worker, key, inflow, &result);
    *totals = result.totals;
}
