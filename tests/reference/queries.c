/* Queries, by looking at everything and keeping what matches. */
#include "tests/reference/memory.h"
#include "tests/reference/steps.h"

#include <stdlib.h>
#include <string.h>

static uint64_t gap(int64_t value, int64_t low, int64_t high)
{
    if (value < low)
        return (uint64_t)(low - value);
    return value > high ? (uint64_t)(value - high) : 0;
}

static bool meets(const ws_query *query, const char *map, ws_box box)
{
    if (query->map && !ref_same(query->map, map))
        return false;
    if (query->place == WS_PLACE_BOX)
        return box.x0 <= query->box.x1 && box.x1 >= query->box.x0 && box.y0 <= query->box.y1 &&
               box.y1 >= query->box.y0;
    if (query->place == WS_PLACE_CIRCLE) {
        uint64_t dx = gap(query->centre[0], box.x0, box.x1), dy = gap(query->centre[1], box.y0, box.y1);
        uint64_t radius = query->radius;
        return dx <= radius && dy * dy <= radius * radius - dx * dx;
    }
    return true;
}

static bool wants(const ws_query *query, ws_kind kind)
{
    return query->kinds == 0 || (query->kinds >> kind & 1);
}

static bool wants_any(const ws_query *query, bool unreachable, bool trapped, bool occluded)
{
    return (unreachable && wants(query, WS_KIND_UNREACHABLE)) || (trapped && wants(query, WS_KIND_TRAP)) ||
           (occluded && wants(query, WS_KIND_OCCLUSION));
}

static uint64_t allowance(const ws_query *query)
{
    return query->limit ? query->limit : UINT64_MAX;
}

void ref_list_findings(const ref_audit *audit, const ws_query *query, ws_finding_visitor visit, void *context)
{
    uint64_t left = allowance(query);
    for (size_t i = 0; i < audit->finding_count && left; i++) {
        const ws_finding *finding = &audit->findings[i].finding;
        if (wants(query, finding->kind) && meets(query, finding->map, finding->bounds))
            left = visit(context, finding) ? left - 1 : 0;
    }
}

static bool visit_surface(const ref_map_audit *map, const ref_surface *surface, uint32_t cell_side,
                          ws_surface_visitor visit, void *context)
{
    ws_point at = surface->at;
    ws_surface seen = {.map = map->map->id,
                       .at = at,
                       .cell = {ref_floor_divide(at.x, cell_side), ref_floor_divide(at.y, cell_side)},
                       .module = surface->module->id,
                       .walkable = surface->walkable,
                       .reachable = surface->reachable ? WS_ANSWER_YES : WS_ANSWER_NO,
                       .trapped = surface->trapped ? WS_ANSWER_YES : WS_ANSWER_NO,
                       .occluded = surface->occluded,
                       .occlusion_depth = surface->depth};
    return visit(context, &seen);
}

void ref_list_surfaces(const ref_map_audit *map, int32_t x, int32_t y, uint32_t cell_side,
                       ws_surface_visitor visit, void *context)
{
    ref_stack stack = ref_stack_at(map, x, y);
    for (const ref_surface *surface = stack.first; surface < stack.end; surface++)
        visit_surface(map, surface, cell_side, visit, context);
}

static int by_map_id(const void *a, const void *b)
{
    return strcmp(((const ref_map_audit *)a)->map->id, ((const ref_map_audit *)b)->map->id);
}

void ref_list_tiles(const ref_audit *audit, const ws_query *query, uint32_t cell_side,
                    ws_surface_visitor visit, void *context)
{
    ref_map_audit maps[REF_MAX_MAPS];
    memcpy(maps, audit->maps, sizeof maps);
    qsort(maps, (size_t)audit->world->map_count, sizeof *maps, by_map_id);
    uint64_t left = allowance(query);
    for (const ref_map_audit *map = maps; map < maps + audit->world->map_count; map++) {
        for (size_t i = 0; i < map->surface_count && left; i++) {
            const ref_surface *surface = &map->surfaces[i];
            if (surface->region &&
                wants_any(query, !surface->reachable, surface->trapped, surface->occluded) &&
                meets(query, map->map->id, ref_box_of(surface->at)))
                left = visit_surface(map, surface, cell_side, visit, context) ? left - 1 : 0;
        }
    }
}

static ws_problem_cell cell_of_square(const ref_map_audit *map, ws_box square, uint32_t side)
{
    ref_tally tally = ref_tally_box(map, square);
    return (ws_problem_cell){.map = map->map->id,
                             .cell = {ref_floor_divide(square.x0, side), ref_floor_divide(square.y0, side)},
                             .bounds = square,
                             .walkable_tiles = tally.walkable,
                             .unreachable_tiles = tally.unreachable,
                             .trapped_tiles = tally.trapped,
                             .occluded_tiles = tally.occluded,
                             .max_occlusion = tally.deepest ? tally.deepest->depth : 0,
                             .reuse_permille = tally.reuse_permille};
}

/* Returns whether the cell is over a budget that the query asks for. */
static bool add_budgets(const ref_map_audit *map, const ws_query *query, uint32_t side, ws_problem_cell *cell)
{
    uint64_t hot_samples = 0, reachable = cell->walkable_tiles - cell->unreachable_tiles;
    for (size_t i = 0; map->figures.view_samples && i < map->surface_count; i++) {
        const ref_surface *surface = &map->surfaces[i];
        if (!surface->sampled || ref_floor_divide(surface->at.x, side) != cell->cell[0] ||
            ref_floor_divide(surface->at.y, side) != cell->cell[1])
            continue;
        hot_samples += surface->over_budget;
        for (ws_measure measure = WS_MEASURE_PLANES; measure <= WS_MEASURE_COST; measure++)
            if (map->figures.measures >> measure & 1 && surface->amounts[measure] > cell->greatest[measure])
                cell->greatest[measure] = surface->amounts[measure];
    }
    if (reachable && map->rules->streaming.memory)
        cell->greatest[WS_MEASURE_MEMORY] =
            ref_memory_of_cell(map->rules, map->map, side, cell->cell[0], cell->cell[1]).amount;
    bool is_heavy = cell->greatest[WS_MEASURE_MEMORY] > map->rules->streaming.memory;
    cell->measures = map->figures.measures;
    cell->over_budget_tiles = hot_samples + (is_heavy ? reachable : 0);
    return (hot_samples && wants(query, WS_KIND_VIEW)) || (is_heavy && wants(query, WS_KIND_STREAMING));
}

static uint64_t problems(const ws_problem_cell *cell)
{
    return cell->unreachable_tiles + cell->trapped_tiles + cell->occluded_tiles + cell->over_budget_tiles;
}

static int most_problems_first(const void *left, const void *right)
{
    const ws_problem_cell *a = left, *b = right;
    if (problems(a) != problems(b))
        return REF_ORDER(problems(b), problems(a));
    if (!ref_same(a->map, b->map))
        return strcmp(a->map, b->map);
    return a->cell[1] != b->cell[1] ? REF_ORDER(a->cell[1], b->cell[1]) : REF_ORDER(a->cell[0], b->cell[0]);
}

void ref_list_cells(const ref_audit *audit, const ws_query *query, uint32_t cell_side, ws_cell_visitor visit,
                    void *context)
{
    const ref_map_audit *end = audit->maps + audit->world->map_count;
    size_t room = 0, count = 0;
    for (const ref_map_audit *map = audit->maps; map < end; map++)
        room += ref_square_count(map->map, cell_side);
    ws_problem_cell *cells = ref_allocate(room, sizeof *cells);
    for (const ref_map_audit *map = audit->maps; map < end; map++) {
        for (size_t i = 0; i < ref_square_count(map->map, cell_side); i++) {
            ws_problem_cell cell = cell_of_square(map, ref_square(map->map, cell_side, i), cell_side);
            if (meets(query, cell.map, cell.bounds) &&
                (add_budgets(map, query, cell_side, &cell) ||
                 wants_any(query, cell.unreachable_tiles, cell.trapped_tiles, cell.occluded_tiles)))
                cells[count++] = cell;
        }
    }
    qsort(cells, count, sizeof *cells, most_problems_first);
    for (size_t i = 0; i < count && i < allowance(query); i++)
        if (!visit(context, &cells[i]))
            break;
    free(cells);
}

uint64_t ref_count_cells(const ref_map_audit *map, uint32_t cell_side)
{
    uint64_t count = 0;
    for (size_t i = 0; i < ref_square_count(map->map, cell_side); i++)
        count += ref_tally_box(map, ref_square(map->map, cell_side, i)).present > 0;
    return count;
}

static int by_module_id(const void *a, const void *b)
{
    return strcmp(((const ws_module_use *)a)->module, ((const ws_module_use *)b)->module);
}

void ref_list_modules(const ref_map_audit *map, ws_module_visitor visit, void *context)
{
    ws_module_use uses[REF_MAX_MODULES];
    size_t count = 0;
    for (int i = 0; i < map->rules->module_count; i++)
        if (map->uses[i])
            uses[count++] = (ws_module_use){.module = map->rules->modules[i].id, .placements = map->uses[i]};
    qsort(uses, count, sizeof *uses, by_module_id);
    for (size_t i = 0; i < count; i++)
        if (!visit(context, &uses[i]))
            break;
}
