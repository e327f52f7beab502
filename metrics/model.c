#include "metrics/model.h"

#include "metrics/budget/memory.h"
#include "metrics/view/eye.h"
#include "partition/base/bytes.h"

static int by_module(const void *a, const void *b)
{
    return WS_COMPARE(((const ws_kit_entry *)a)->module, ((const ws_kit_entry *)b)->module);
}

const ws_kit_entry *ws__kit_entry(const ws_kit *kit, ws_name module)
{
    ws_kit_entry wanted = {.module = module};
    return kit->count ? bsearch(&wanted, kit->items, kit->count, sizeof wanted, by_module) : NULL;
}

ws_traits ws__piece_traits(const ws_model *model, const ws_piece *piece)
{
    const ws_kit_entry *own = ws__kit_entry(&model->kit, piece->module);
    if (!own || (piece->overrides & WS_OVERRIDE_ENDLESS))
        return (ws_traits){.sky = own && own->traits.sky};
    ws_traits traits = own->traits;
    traits.door |= (piece->overrides & WS_OVERRIDE_DOOR) != 0;
    if (piece->overrides & WS_OVERRIDE_WALKABLE)
        traits.walkable = piece->traits.walkable;
    if (piece->overrides & WS_OVERRIDE_BLOCK_HEIGHT)
        traits.block_height = piece->traits.block_height;
    if (piece->overrides & WS_OVERRIDE_KEY)
        traits.key = piece->traits.key;
    if (piece->overrides & WS_OVERRIDE_SIDES) {
        traits.fenced = piece->traits.fenced;
        traits.enter_from = piece->traits.enter_from;
        traits.exit_to = piece->traits.exit_to;
    }
    if (!traits.fenced)
        traits.enter_from = traits.exit_to = WS_ALL_SIDES;
    return traits;
}

uint32_t ws__shadow_length(const ws_camera *camera, int32_t block_height)
{
    if (block_height < 1 || camera->rule == WS_CAMERA_OFF)
        return 0;
    if (camera->rule == WS_CAMERA_COLUMN || camera->rise == 0)
        return camera->range;
    return WS_MIN(camera->range, (uint32_t)((block_height - 1) / camera->rise) + 1);
}

uint32_t ws__halo_tiles(const ws_model *model)
{
    const ws_camera *camera = &model->rules.camera;
    if (camera->rule == WS_CAMERA_SIGHTLINE && model->has_floors)
        return camera->range;
    return ws__shadow_length(camera, model->tallest);
}

void ws__hash_facets(ws_model *model)
{
    const ws_rules *rules = &model->rules;
    const ws_agent *agent = &rules->agent;
    const ws_camera *camera = &rules->camera;
    int64_t reach[] = {agent->neighbours,
                       agent->step_up,
                       agent->max_drop,
                       agent->height,
                       (int64_t)rules->min_pocket_tiles,
                       (int64_t)rules->min_cavity_volume};
    int64_t sight[] = {camera->rule, camera->dx,    camera->dy,
                       camera->rise, camera->range, rules->max_occlusion_cap,
                       agent->height};
    int64_t reuse[] = {rules->reuse_window, rules->min_reuse_permille};
    model->facet_hashes[0] = ws__hash(0, reach, sizeof reach);
    model->facet_hashes[1] = camera->rule == WS_CAMERA_OFF ? 0 : ws__hash(0, sight, sizeof sight);
    model->facet_hashes[2] = rules->reuse_window ? ws__hash(0, reuse, sizeof reuse) : 0;
    uint64_t view[] = {ws__view_hash(&rules->view), rules->view.stride, rules->view.max_planes > 0,
                       rules->view.max_cost > 0, model->floor_plan ? model->floor_plan->checksum : 0};
    model->facet_hashes[3] = ws__has_view_budget(&rules->view) ? ws__hash(0, view, sizeof view) : 0;
    model->facet_hashes[4] = ws__memory_hash(&rules->streaming);
}

bool ws__ground(const ws_model *model, const ws_cell *cell, ws_arena *arena, ws_ground *ground)
{
    ws_traits *traits = WS_RESERVE(arena, ws_traits, cell->piece_count);
    bool *chosen = WS_RESERVE(arena, bool, cell->piece_count);
    ws_row *walkable = WS_RESERVE(arena, ws_row, cell->side);
    if (!traits || !chosen || !walkable)
        return false;
    for (uint32_t i = 0; i < cell->piece_count; i++) {
        traits[i] = ws__piece_traits(model, &cell->pieces[i]);
        chosen[i] = traits[i].walkable;
    }
    model->kernels->select(cell, chosen, 0, cell->side, walkable);
    int32_t side = (int32_t)cell->side;
    *ground = (ws_ground){model, cell, traits, walkable, cell->x * side, cell->y * side};
    return true;
}

void ws__select_surfaces(const ws_model *model, const ws_cell *cell, const bool *chosen, uint32_t first_row,
                         uint32_t end_row, ws_row *rows)
{
    model->kernels->select(cell, chosen, first_row, end_row, rows);
    for (uint32_t tile = first_row * cell->side; cell->under_count && tile < end_row * cell->side; tile++)
        for (uint32_t i = cell->under_firsts[tile]; i < cell->under_firsts[tile + 1]; i++)
            if (chosen[cell->under[i].piece] && ws__headroom_under(cell, tile, i))
                ws__row_set(&rows[tile / cell->side], tile % cell->side);
}
