/* The budgets' findings: every place is measured, and those over a budget are flooded into hot spots. */
#include "tests/reference/steps.h"

#include "tests/reference/memory.h"
#include "tests/reference/view.h"

#include <stdlib.h>
#include <string.h>

__extension__ typedef unsigned __int128 wide_product;

/* A sample or a cell that is over a budget. */
typedef struct hot_place {
    ws_point at;
    ws_box bounds;
    uint64_t tiles;
    ref_overrun *overrun;
    bool taken;
} hot_place;

static ref_overrun *new_overrun(ref_audit *audit, ws_measure measure, uint64_t amount, uint64_t budget)
{
    ref_overrun *made = ref_allocate(1, sizeof *made);
    made->shown = (ws_demand){measure, amount, budget, 0, made->lists[0], made->lists[1]};
    made->next = audit->overruns;
    return audit->overruns = made;
}

static void blame(ref_overrun *overrun, bool rare, int rank, ws_module_share share)
{
    overrun->shares[rare][rank] = share;
    overrun->lists[rare][rank] = &overrun->shares[rare][rank];
}

static int compare_excess(const ws_demand *a, const ws_demand *b)
{
    return REF_ORDER((wide_product)a->amount * b->budget, (wide_product)b->amount * a->budget);
}

static bool is_worse(const hot_place *a, const hot_place *b)
{
    const int orders[] = {compare_excess(&a->overrun->shown, &b->overrun->shown), REF_ORDER(b->at.y, a->at.y),
                          REF_ORDER(b->at.x, a->at.x), REF_ORDER(b->at.z, a->at.z)};
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++)
        if (orders[i])
            return orders[i] > 0;
    return false;
}

static bool touch(const hot_place *a, const hot_place *b, int64_t step)
{
    return llabs((int64_t)a->bounds.x0 - b->bounds.x0) <= step &&
           llabs((int64_t)a->bounds.y0 - b->bounds.y0) <= step;
}

/* Frees the places. */
static void flood(ref_audit *audit, ws_finding blank, hot_place *places, size_t count, int64_t step)
{
    size_t *queue = ref_allocate(count, sizeof *queue);
    for (size_t first = 0; first < count; first++) {
        if (places[first].taken)
            continue;
        const hot_place *worst = &places[first];
        ws_finding finding = blank;
        finding.bounds = worst->bounds;
        places[first].taken = true;
        queue[0] = first;
        for (size_t done = 0, queued = 1; done < queued; done++) {
            const hot_place *place = &places[queue[done]];
            worst = is_worse(place, worst) ? place : worst;
            finding.tiles += place->tiles;
            finding.bounds = ref_box_union(finding.bounds, place->bounds);
            for (size_t other = first; other < count; other++) {
                if (!places[other].taken && touch(place, &places[other], step)) {
                    places[other].taken = true;
                    queue[queued++] = other;
                }
            }
        }
        finding.at = worst->at;
        finding.overrun = &worst->overrun->shown;
        ref_add_ordinary_finding(audit, finding);
    }
    free(queue);
    free(places);
}

static void note_amount(ref_map_audit *map, ws_measure measure, uint64_t amount)
{
    if (amount > map->figures.greatest[measure])
        map->figures.greatest[measure] = amount;
}

/* ---- Views ---- */

static bool is_on_lattice(int32_t coordinate, int32_t stride)
{
    return ((int64_t)coordinate - stride / 2) % stride == 0;
}

/* NULL if the sample is within its budgets. */
static ref_overrun *view_from(ref_audit *audit, ref_map_audit *map, ref_surface *surface)
{
    ref_outlook seen = ref_look(map->map, map->rules, surface->at);
    const ref_view_load *loads[] = {&seen.planes, &seen.cost};
    const uint64_t budgets[] = {map->rules->view.max_planes, map->rules->view.max_cost};
    ref_overrun *worst = NULL;
    for (ws_measure measure = WS_MEASURE_PLANES; measure <= WS_MEASURE_COST; measure++) {
        const ref_view_load *load = loads[measure];
        if (!budgets[measure])
            continue;
        surface->amounts[measure] = load->amount;
        surface->headings[measure] = (uint32_t)load->heading * 45;
        note_amount(map, measure, load->amount);
        if (load->amount <= budgets[measure])
            continue;
        ref_overrun *own = new_overrun(audit, measure, load->amount, budgets[measure]);
        own->shown.heading = surface->headings[measure];
        for (int i = 0; i < load->share_count; i++)
            blame(own, false, i,
                  (ws_module_share){map->rules->modules[load->shares[i].module].id, load->shares[i].amount,
                                    load->shares[i].placements});
        worst = !worst || compare_excess(&own->shown, &worst->shown) > 0 ? own : worst;
    }
    return worst;
}

void ref_add_view_findings(ref_audit *audit, ref_map_audit *map)
{
    const ref_view *view = &map->rules->view;
    if (!view->max_planes && !view->max_cost)
        return;
    map->figures.measures |=
        (view->max_planes ? 1U << WS_MEASURE_PLANES : 0) | (view->max_cost ? 1U << WS_MEASURE_COST : 0);
    int32_t stride = view->stride ? view->stride : 16;
    hot_place *places = ref_allocate(map->surface_count, sizeof *places);
    size_t count = 0;
    for (ref_surface *surface = map->surfaces; surface < map->surfaces + map->surface_count; surface++) {
        surface->sampled = surface->region && surface->reachable && is_on_lattice(surface->at.x, stride) &&
                           is_on_lattice(surface->at.y, stride);
        map->figures.view_samples += surface->sampled;
        ref_overrun *overrun = surface->sampled ? view_from(audit, map, surface) : NULL;
        surface->over_budget = overrun != NULL;
        if (overrun)
            places[count++] = (hot_place){surface->at, ref_box_of(surface->at), 1, overrun, false};
    }
    flood(audit, (ws_finding){.kind = WS_KIND_VIEW, .map = map->map->id}, places, count, stride);
}

/* ---- Streaming ---- */

/* It has 0 tiles if none in the square can be reached. */
static hot_place reachable_part(const ref_map_audit *map, ws_box square)
{
    hot_place place = {.bounds = square};
    for (const ref_surface *surface = map->surfaces; surface < map->surfaces + map->surface_count;
         surface++) {
        ws_point at = surface->at;
        if (surface->region && surface->reachable && at.x >= square.x0 && at.x <= square.x1 &&
            at.y >= square.y0 && at.y <= square.y1 && place.tiles++ == 0)
            place.at = at;
    }
    return place;
}

static void blame_memory(ref_overrun *overrun, bool rare, const ref_rules *rules, const ref_memory *memory)
{
    for (int i = 0; i < (rare ? memory->rare_count : memory->heaviest_count); i++) {
        int index = rare ? memory->rare[i] : memory->heaviest[i];
        const ref_module *module = &rules->modules[index];
        blame(overrun, rare, i, (ws_module_share){module->id, module->memory, memory->placements[index]});
    }
}

static void add_streaming_findings(ref_audit *audit, ref_map_audit *map, uint32_t side)
{
    uint64_t budget = map->rules->streaming.memory;
    if (!budget)
        return;
    map->figures.measures |= 1U << WS_MEASURE_MEMORY;
    size_t squares = ref_square_count(map->map, side), count = 0;
    hot_place *places = ref_allocate(squares, sizeof *places);
    for (size_t i = 0; i < squares; i++) {
        hot_place place = reachable_part(map, ref_square(map->map, side, i));
        if (!place.tiles)
            continue;
        ref_memory memory = ref_memory_of_cell(map->rules, map->map, side, ref_floor_divide(place.at.x, side),
                                               ref_floor_divide(place.at.y, side));
        note_amount(map, WS_MEASURE_MEMORY, memory.amount);
        if (memory.amount <= budget)
            continue;
        place.overrun = new_overrun(audit, WS_MEASURE_MEMORY, memory.amount, budget);
        blame_memory(place.overrun, false, map->rules, &memory);
        blame_memory(place.overrun, true, map->rules, &memory);
        places[count++] = place;
    }
    flood(audit, (ws_finding){.kind = WS_KIND_STREAMING, .map = map->map->id}, places, count, side);
}

ref_audit *ref_audit_cut(const ref_audit *audit, uint32_t cell_side)
{
    ref_audit *cut = ref_allocate(1, sizeof *cut);
    *cut = *audit;
    cut->is_cut = true;
    cut->overruns = NULL;
    cut->findings = ref_allocate(audit->finding_capacity, sizeof *cut->findings);
    if (audit->finding_count)
        memcpy(cut->findings, audit->findings, audit->finding_count * sizeof *cut->findings);
    for (int i = 0; i < audit->world->map_count; i++)
        add_streaming_findings(cut, &cut->maps[i], cell_side);
    if (cut->finding_count > audit->finding_count)
        ref_sort_findings(cut);
    return cut;
}
