#include "metrics/sight/sight.h"

static const ws_row *select_blockers(const ws_ground *ground, ws_arena *arena)
{
    const ws_cell *cell = ground->cell;
    bool *chosen = WS_RESERVE(arena, bool, cell->piece_count);
    ws_row *rows = WS_RESERVE(arena, ws_row, cell->side);
    if (!chosen || !rows)
        return NULL;
    for (uint32_t i = 0; i < cell->piece_count; i++)
        chosen[i] = ground->traits[i].block_height >= 1;
    ws__select_surfaces(ground->model, cell, chosen, 0, cell->side, rows);
    return rows;
}

static bool depths_to_the_end(const ws_ground *ground, const ws_lines *beyond, ws_arena *arena,
                              ws_depths *depths)
{
    const ws_model *model = ground->model;
    const ws_row *blockers = select_blockers(ground, arena);
    depths->planes = WS_RESERVE(arena, ws_row, (size_t)WS_MAX_DEPTH_PLANES * model->side);
    ws_lines lines;
    if (!blockers || !depths->planes || !ws__lines_of_cell(ground, arena, &lines))
        return false;
    ws__lines_add_shared(&lines, beyond, model->side);
    model->kernels->count_to_the_end(blockers, lines.items[0].counts, model->rules.camera.dx,
                                     model->rules.camera.dy, depths);
    return true;
}

bool ws__depths_of_cell(const ws_ground *ground, const ws_surroundings *surroundings, const ws_lines *beyond,
                        ws_arena *arena, ws_depths *depths)
{
    const ws_model *model = ground->model;
    *depths = (ws_depths){.side = model->side};
    bool walkable = false;
    for (uint32_t i = 0; i < ground->cell->piece_count; i++)
        walkable |= ground->traits[i].walkable;
    if (!walkable)
        return true;
    if (ws__sees_to_the_end(model))
        return depths_to_the_end(ground, beyond, arena, depths);
    if (ws__halo_tiles(model) == 0)
        return true;
    if (model->rules.camera.rule == WS_CAMERA_SIGHTLINE && model->has_floors)
        return ws__hilly_depths(ground, surroundings, arena, depths);
    return ws__level_depths(ground, surroundings, arena, depths);
}

uint64_t ws__depth_at(const ws_depths *depths, uint32_t x, uint32_t y, const ws_storey *storey)
{
    if (depths->under && !storey->on_top)
        return depths->under[storey->under];
    uint64_t depth = 0;
    for (uint32_t plane = 0; plane < depths->plane_count; plane++)
        depth |= (uint64_t)ws__row_bit(&depths->planes[plane * depths->side + y], x) << plane;
    return depth;
}

ws_sight ws__sight_of_depths(const ws_ground *ground, const ws_depths *depths)
{
    ws_depth_figures figures;
    ground->model->kernels->measure_depths(depths, ground->walkable, ground->model->rules.max_occlusion_cap,
                                           &figures);
    ws_box box = figures.occluded_box;
    int32_t left = ground->left, top = ground->top;
    ws_sight sight = {.occluded = figures.occluded,
                      .bounds = {left + box.x0, top + box.y0, left + box.x1, top + box.y1},
                      .deepest = figures.deepest,
                      .deepest_at = {left + (int32_t)figures.deepest_x, top + (int32_t)figures.deepest_y,
                                     ws__cell_floor(ground->cell, figures.deepest_x, figures.deepest_y)}};
    for (ws_under_walk at = {0}; depths->plane_count && ws__next_under(ground->cell, &at);) {
        uint64_t depth =
            ws__is_walkable(ground, &at.storey) ? ws__depth_at(depths, at.x, at.y, &at.storey) : 0;
        ws_point point = ws__point_of(ground, at.x, at.y, &at.storey);
        if (depth)
            ws__sight_add(&sight, &(ws_sight){depth > ground->model->rules.max_occlusion_cap,
                                              {point.x, point.y, point.x, point.y},
                                              depth,
                                              point});
    }
    return sight;
}

void ws__sight_add(ws_sight *total, const ws_sight *part)
{
    if (part->occluded)
        total->bounds = total->occluded ? ws__box_join(total->bounds, part->bounds) : part->bounds;
    total->occluded += part->occluded;
    if (part->deepest > total->deepest ||
        (part->deepest == total->deepest && ws__point_compare(part->deepest_at, total->deepest_at) < 0)) {
        total->deepest = part->deepest;
        total->deepest_at = part->deepest_at;
    }
}

bool ws__sight_of_cell(const ws_ground *ground, const ws_surroundings *surroundings, ws_arena *arena,
                       ws_summary *summary)
{
    const ws_model *model = ground->model;
    summary->sight = (ws_sight){0};
    summary->blockers = (ws_lines){0};
    summary->sight_inputs = 0;
    if (!ws__sees_to_the_end(model)) {
        ws_depths depths;
        if (!ws__depths_of_cell(ground, surroundings, NULL, arena, &depths))
            return false;
        summary->sight = ws__sight_of_depths(ground, &depths);
        return true;
    }
    const ws_row *blockers = select_blockers(ground, arena);
    if (!blockers || !ws__lines_of_cell(ground, arena, &summary->blockers))
        return false;
    model->kernels->count_lines(blockers, model->side, model->rules.camera.dx, model->rules.camera.dy,
                                summary->blockers.items[0].counts);
    uint64_t hash = model->facet_hashes[__builtin_ctz(WS_FACET_SIGHT)];
    hash = ws__hash(hash, blockers, model->side * sizeof *blockers);
    for (uint32_t i = 0; ground->cell->under_count && i < ground->cell->piece_count; i++)
        hash = ws__hash(hash, &ground->traits[i].walkable, sizeof(bool)); /* the rows hold only the highest */
    summary->sight_inputs = ws__hash(hash, ground->walkable, model->side * sizeof *ground->walkable);
    return true;
}

bool ws__visit_halo(const ws_camera *camera, uint32_t halo, uint32_t cell_side,
                    bool (*visit)(void *context, int32_t dx, int32_t dy), void *context)
{
    int32_t steps = (int32_t)((halo + cell_side - 1) / cell_side), dx = camera->dx, dy = camera->dy;
    for (int32_t step = 0; step <= steps; step++) {
        if (!visit(context, step * dx, step * dy))
            return false;
        /* A diagonal line also cuts the two cells between each pair on the diagonal. */
        if (dx && dy && step < steps &&
            !(visit(context, (step + 1) * dx, step * dy) && visit(context, step * dx, (step + 1) * dy)))
            return false;
    }
    return true;
}
