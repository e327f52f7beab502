#include "metrics/result.h"

#include "metrics/cavities.h"
#include "metrics/sight/sight.h"

#include <string.h>

const uint8_t *ws__component_verdicts(const ws_summary *summary, ws_blob verdicts, ws_arena *arena)
{
    const ws_flow *flow = &summary->plan.flow;
    return verdicts.size == flow->export_count ? ws__flow_down(flow, verdicts.bytes, arena) : NULL;
}

ws_blob ws__child_verdicts(const ws_child *child, const uint8_t *component_verdicts, ws_arena *arena)
{
    uint8_t *verdicts = WS_RESERVE(arena, uint8_t, child->vertex_count);
    for (uint32_t v = 0; verdicts && v < child->vertex_count; v++)
        verdicts[v] = component_verdicts[child->components[v]];
    return (ws_blob){verdicts, child->vertex_count};
}

static bool region_flaw(const ws_region *region, uint8_t verdict, ws_flaw *flaw)
{
    bool trapped = ws__is_trapped(verdict);
    *flaw = (ws_flaw){.kind = trapped ? WS_KIND_TRAP : WS_KIND_UNREACHABLE,
                      .weight = {trapped ? WS_TRAP : ws__pocket_urgency(region->holds), region->tiles},
                      .at = region->anchor,
                      .bounds = region->bounds};
    return trapped || ws__is_unreachable(verdict);
}

static ws_flaw window_flaw(const ws_window *window, uint32_t window_side)
{
    int64_t last = (int64_t)window_side - 1;
    return (ws_flaw){WS_KIND_REUSE,
                     {WS_OTHER_FINDING, window->placements},
                     {window->x, window->y, 0},
                     ws__box_clamped(window->x, window->y, window->x + last, window->y + last),
                     .measure = window->permille};
}

static ws_flaw cavity_flaw(const ws_hollow *cavity)
{
    return (ws_flaw){WS_KIND_CAVITY,
                     {WS_OTHER_FINDING, cavity->floor.tiles},
                     cavity->floor.anchor,
                     cavity->floor.bounds,
                     .measure = cavity->volume};
}

static void count_findings(ws_totals *totals, ws_kind kind, uint64_t count, ws_weight worst)
{
    totals->finding_counts[kind] += count;
    totals->worst_findings[kind] = ws__heavier(totals->worst_findings[kind], worst);
}

static void add_tally(ws_totals *totals, const ws_tally *tally, uint8_t verdict)
{
    totals->walkable += tally->tiles;
    totals->regions += tally->settled;
    if (ws__is_unreachable(verdict)) {
        totals->unreachable += tally->tiles;
        totals->pockets += tally->settled;
        bool holds = tally->largest[true] > 0;
        count_findings(totals, WS_KIND_UNREACHABLE, tally->listed,
                       (ws_weight){ws__pocket_urgency(holds), tally->largest[holds]});
    } else if (ws__is_trapped(verdict)) {
        totals->trapped += tally->tiles;
        count_findings(totals, WS_KIND_TRAP, tally->listed,
                       (ws_weight){WS_TRAP, WS_MAX(tally->largest[0], tally->largest[1])});
    }
}

void ws__totals_of_node(const ws_model *model, const ws_summary *summary, const uint8_t *component_verdicts,
                        const ws_sight *sight, ws_totals *totals)
{
    *totals = (ws_totals){0};
    for (uint32_t i = 0; i < summary->plan.flow.component_count; i++)
        add_tally(totals, &summary->plan.tallies[i], component_verdicts[i]);
    for (size_t i = 0; i < summary->windows.count; i++)
        count_findings(totals, WS_KIND_REUSE, 1,
                       window_flaw(&summary->windows.items[i], model->rules.reuse_window).weight);
    for (size_t i = 0; i < summary->cavities.count; i++) {
        count_findings(totals, WS_KIND_CAVITY, 1, cavity_flaw(&summary->cavities.items[i]).weight);
        totals->cavity_volume = ws__add_volumes(totals->cavity_volume, summary->cavities.items[i].volume);
    }
    if (sight)
        totals->sight = *sight;
    totals->worst_cell = totals->unreachable + totals->trapped + totals->sight.occluded;
}

uint64_t ws__over_budget_tiles(const ws_totals *totals)
{
    return totals->budgets.hot_tiles[WS_VIEW_BUDGET] + totals->budgets.hot_tiles[WS_STREAMING_BUDGET];
}

void ws__totals_add_hot_spots(const ws_hot_layers *layers, ws_totals *totals)
{
    for (uint32_t budget = 0; budget < WS_BUDGET_COUNT; budget++) {
        const ws_hot_spots *closed = &layers->of[budget].closed;
        for (size_t i = 0; i < closed->count; i++)
            count_findings(totals, ws__budget_kind(budget), 1,
                           ws__hot_spot_flaw(budget, &closed->items[i]).weight);
    }
}

static void add_budgets(ws_budget_totals *totals, const ws_budget_totals *part)
{
    totals->samples += part->samples;
    for (uint32_t measure = 0; measure < WS_MEASURES; measure++)
        totals->greatest[measure] = WS_MAX(totals->greatest[measure], part->greatest[measure]);
    for (uint32_t budget = 0; budget < WS_BUDGET_COUNT; budget++)
        totals->hot_tiles[budget] += part->hot_tiles[budget];
}

void ws__totals_add(const ws_model *model, ws_key parent, ws_key child, const ws_totals *part,
                    ws_totals *totals)
{
    totals->walkable += part->walkable;
    totals->unreachable += part->unreachable;
    totals->trapped += part->trapped;
    totals->regions += part->regions;
    totals->pockets += part->pockets;
    totals->cavity_volume = ws__add_volumes(totals->cavity_volume, part->cavity_volume);
    totals->worst_cell = WS_MAX(totals->worst_cell, part->worst_cell);
    ws__sight_add(&totals->sight, &part->sight);
    add_budgets(&totals->budgets, &part->budgets);
    for (uint32_t kind = 0; kind < WS_TREE_KINDS; kind++)
        count_findings(totals, (ws_kind)kind, part->finding_counts[kind], part->worst_findings[kind]);
    ws_flaw flaw;
    if (ws__occlusion_flaw(model->side, parent, child, &part->sight, &flaw))
        count_findings(totals, WS_KIND_OCCLUSION, 1, flaw.weight);
}

ws_problem_cell ws__cell_figures(const ws_totals *totals, uint32_t reuse_permille, ws_key cell,
                                 uint32_t cell_side)
{
    ws_problem_cell figures = {.bounds = ws__key_box(cell, cell_side),
                               .walkable_tiles = totals->walkable,
                               .unreachable_tiles = totals->unreachable,
                               .trapped_tiles = totals->trapped,
                               .occluded_tiles = totals->sight.occluded,
                               .max_occlusion = totals->sight.deepest,
                               .reuse_permille = reuse_permille,
                               .over_budget_tiles = ws__over_budget_tiles(totals)};
    memcpy(figures.greatest, totals->budgets.greatest, sizeof totals->budgets.greatest);
    ws__key_corner(cell, &figures.cell[0], &figures.cell[1]);
    return figures;
}

bool ws__occlusion_flaw(uint32_t cell_side, ws_key parent, ws_key child, const ws_sight *sight, ws_flaw *flaw)
{
    uint32_t square_level = (uint32_t)__builtin_ctz(WS_OCCLUSION_SQUARE / cell_side);
    if (!sight->occluded || ws__key_level(child) > square_level || ws__key_level(parent) <= square_level)
        return false;
    *flaw = (ws_flaw){WS_KIND_OCCLUSION,
                      {WS_OTHER_FINDING, sight->occluded},
                      sight->deepest_at,
                      sight->bounds,
                      .measure = sight->deepest};
    return true;
}

void ws__visit_flaws(const ws_summary *summary, const uint8_t *component_verdicts, uint32_t reuse_window,
                     void (*visit)(void *context, const ws_flaw *flaw), void *context)
{
    ws_flaw flaw;
    for (size_t i = 0; i < summary->listed.count; i++)
        if (region_flaw(&summary->listed.items[i], component_verdicts[summary->listed.items[i].vertex],
                        &flaw))
            visit(context, &flaw);
    for (size_t i = 0; i < summary->windows.count; i++) {
        flaw = window_flaw(&summary->windows.items[i], reuse_window);
        visit(context, &flaw);
    }
    for (size_t i = 0; i < summary->cavities.count; i++) {
        flaw = cavity_flaw(&summary->cavities.items[i]);
        visit(context, &flaw);
    }
}

/* A result without budgets takes no room for them. */
enum {
    PERMILLE_BITS = 10
};

static bool is_stored(const ws_result *result, uint32_t kind)
{
    return result->measures || (kind != WS_KIND_VIEW && kind != WS_KIND_STREAMING);
}

static void put_budgets(ws_writer *writer, const ws_result *result)
{
    const ws_budget_totals *totals = &result->totals.budgets;
    ws__put(writer, totals->samples);
    for (uint32_t measure = 0; measure < WS_MEASURES; measure++)
        ws__put(writer, totals->greatest[measure]);
    for (uint32_t budget = 0; budget < WS_BUDGET_COUNT; budget++)
        ws__put(writer, totals->hot_tiles[budget]);
    ws__put(writer, result->hot_spots.size);
    ws__put_bytes(writer, result->hot_spots.bytes, result->hot_spots.size);
}

static void get_budgets(ws_reader *reader, ws_result *result)
{
    ws_budget_totals *totals = &result->totals.budgets;
    totals->samples = ws__get(reader);
    for (uint32_t measure = 0; measure < WS_MEASURES; measure++)
        totals->greatest[measure] = ws__get(reader);
    for (uint32_t budget = 0; budget < WS_BUDGET_COUNT; budget++)
        totals->hot_tiles[budget] = ws__get(reader);
    result->hot_spots = ws__get_bytes(reader, ws__get(reader));
}

void ws__result_encode(const ws_result *result, ws_key key, uint32_t cell_side, ws_writer *writer)
{
    const ws_totals *totals = &result->totals;
    const uint64_t numbers[] = {
        totals->walkable,      totals->unreachable,
        totals->trapped,       totals->regions,
        totals->pockets,       totals->worst_cell,
        totals->cavity_volume, result->measures << PERMILLE_BITS | result->reuse_permille,
        result->beyond_hash,   result->sight_inputs};
    ws__writer_clear(writer);
    for (size_t i = 0; i < WS_COUNT_OF(numbers); i++)
        ws__put(writer, numbers[i]);
    ws__put_sight(writer, &totals->sight, ws__key_point(key, cell_side));
    for (uint32_t kind = 0; kind < WS_TREE_KINDS; kind++) {
        if (!is_stored(result, kind))
            continue;
        ws__put(writer, totals->finding_counts[kind]);
        if (totals->finding_counts[kind]) {
            ws__put(writer, totals->worst_findings[kind].urgency);
            ws__put(writer, totals->worst_findings[kind].tiles);
        }
    }
    if (result->measures)
        put_budgets(writer, result);
    ws__put_bytes(writer, result->verdicts.bytes, result->verdicts.size);
    ws__put_checksum(writer);
}

bool ws__result_decode(ws_blob blob, ws_key key, uint32_t cell_side, ws_result *result)
{
    uint64_t checksum;
    ws_reader reader = ws__checked_reader(blob, &checksum);
    *result = (ws_result){0};
    ws_totals *totals = &result->totals;
    uint64_t *const counts[] = {&totals->walkable,     &totals->unreachable, &totals->trapped,
                                &totals->regions,      &totals->pockets,     &totals->worst_cell,
                                &totals->cavity_volume};
    for (size_t i = 0; i < WS_COUNT_OF(counts); i++)
        *counts[i] = ws__get(&reader);
    uint32_t both = ws__get_below(&reader, 1U << (PERMILLE_BITS + WS_MEASURES));
    result->measures = both >> PERMILLE_BITS;
    result->reuse_permille = both % (1U << PERMILLE_BITS);
    reader.failed |= result->reuse_permille > 1000;
    result->beyond_hash = ws__get(&reader);
    result->sight_inputs = ws__get(&reader);
    totals->sight = ws__get_sight(&reader, ws__key_point(key, cell_side));
    for (uint32_t kind = 0; kind < WS_TREE_KINDS; kind++) {
        if (!is_stored(result, kind))
            continue;
        totals->finding_counts[kind] = ws__get(&reader);
        if (totals->finding_counts[kind]) {
            totals->worst_findings[kind].urgency = ws__get_below(&reader, WS_OTHER_FINDING + 1);
            totals->worst_findings[kind].tiles = ws__get(&reader);
        }
    }
    if (result->measures)
        get_budgets(&reader, result);
    result->verdicts = ws__get_bytes(&reader, ws__unread(&reader));
    return !reader.failed;
}
