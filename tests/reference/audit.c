/* Surfaces, occlusion and the figures of maps. */
#include "tests/reference/steps.h"

#include <stdlib.h>

ws_box ref_box_of(ws_point at)
{
    return (ws_box){at.x, at.y, at.x, at.y};
}

ws_box ref_box_union(ws_box a, ws_box b)
{
    return (ws_box){a.x0 < b.x0 ? a.x0 : b.x0, a.y0 < b.y0 ? a.y0 : b.y0, a.x1 > b.x1 ? a.x1 : b.x1,
                    a.y1 > b.y1 ? a.y1 : b.y1};
}

int32_t ref_floor_divide(int32_t value, uint32_t divisor)
{
    return value / (int32_t)divisor - (value % (int32_t)divisor < 0);
}

static int32_t squares_along(int32_t first, int32_t length, uint32_t side)
{
    return ref_floor_divide(first + (length - 1), side) - ref_floor_divide(first, side) + 1;
}

size_t ref_square_count(const ref_map *map, uint32_t side)
{
    return (size_t)squares_along(map->x0, map->width, side) *
           (size_t)squares_along(map->y0, map->height, side);
}

ws_box ref_square(const ref_map *map, uint32_t side, size_t index)
{
    int32_t across = squares_along(map->x0, map->width, side), step = (int32_t)side;
    int32_t x = (ref_floor_divide(map->x0, side) + (int32_t)index % across) * step;
    int32_t y = (ref_floor_divide(map->y0, side) + (int32_t)index / across) * step;
    return (ws_box){x, y, x + (step - 1), y + (step - 1)};
}

ref_stack ref_stack_at(const ref_map_audit *map, int64_t x, int64_t y)
{
    const ref_tile *tile = ref_tile_at(map->map, x, y);
    if (!tile)
        return (ref_stack){map->surfaces, map->surfaces};
    const size_t *first = &map->firsts[tile - map->map->tiles];
    return (ref_stack){map->surfaces + first[0], map->surfaces + first[1]};
}

int64_t ref_clearance(const ref_surface *a, const ref_surface *b)
{
    return (a->ceiling < b->ceiling ? a->ceiling : b->ceiling) - (a->at.z > b->at.z ? a->at.z : b->at.z);
}

static void lay_column(ref_map_audit *map, int index, int32_t x, int32_t y)
{
    ref_span spans[REF_MAX_COLUMN];
    int count = ref_column(ref_tile_at(map->map, x, y), spans);
    for (int i = 0; i < count; i++) {
        if (!ref_is_surface(spans, count, i))
            continue;
        ref_surface surface = {.map = index,
                               .at = {x, y, spans[i].top},
                               .ceiling = i + 1 < count ? spans[i + 1].bottom : REF_OPEN_SKY,
                               .module = &map->rules->modules[spans[i].module]};
        surface.walkable =
            surface.module->walkable && surface.ceiling - surface.at.z >= map->rules->agent.height;
        map->surfaces[map->surface_count++] = surface;
    }
}

static void lay_surfaces(ref_audit *audit, int index)
{
    const ref_map *model = &audit->world->maps[index];
    ref_map_audit *map = &audit->maps[index];
    *map = (ref_map_audit){.map = model, .rules = ref_map_rules(audit->world, model)};
    int area = model->width * model->height;
    size_t room = (size_t)area;
    for (int i = 0; i < area; i++)
        room += (size_t)model->tiles[i].span_count;
    map->surfaces = ref_allocate(room, sizeof *map->surfaces);
    map->regions = ref_allocate(room, sizeof *map->regions);
    map->firsts = ref_allocate((size_t)area + 1, sizeof *map->firsts);
    for (int i = 0; i < area; i++) {
        lay_column(map, index, model->x0 + i % model->width, model->y0 + i / model->width);
        map->firsts[i + 1] = map->surface_count;
    }
}

static bool has_tall_surface(const ref_map_audit *map, int64_t x, int64_t y)
{
    ref_stack stack = ref_stack_at(map, x, y);
    for (const ref_surface *surface = stack.first; surface < stack.end; surface++)
        if (surface->module->block_height >= 1)
            return true;
    return false;
}

static bool blocks_at(const ref_rules *rules, const ref_tile *tile, int64_t height)
{
    ref_span spans[REF_MAX_COLUMN];
    for (int i = ref_column(tile, spans) - 1; i >= 0; i--) {
        int64_t block_height = spans[i].endless ? 0 : rules->modules[spans[i].module].block_height;
        if (spans[i].bottom <= height && height < spans[i].top + block_height)
            return true;
    }
    return false;
}

static uint64_t occlusion_depth(const ref_map_audit *map, ws_point from)
{
    const ref_camera *camera = &map->rules->camera;
    bool by_column = ref_same(camera->rule, "column");
    uint64_t depth = 0;
    for (int64_t k = 1; camera->range == 0 || k <= camera->range; k++) {
        int64_t x = from.x + k * camera->dx, y = from.y + k * camera->dy;
        const ref_tile *tile = ref_tile_at(map->map, x, y);
        if (!tile)
            break;
        depth += by_column ? has_tall_surface(map, x, y)
                           : blocks_at(map->rules, tile, from.z + (k - 1) * camera->rise);
    }
    return depth;
}

static void measure_occlusion(ref_map_audit *map)
{
    if (ref_same(map->rules->camera.rule, "off"))
        return;
    for (size_t i = 0; i < map->surface_count; i++) {
        ref_surface *surface = &map->surfaces[i];
        surface->depth = surface->region ? occlusion_depth(map, surface->at) : 0;
        surface->occluded = surface->depth > (uint64_t)map->rules->max_occlusion_cap;
    }
}

static void tally_surface(ref_tally *tally, const ref_rules *rules, const ref_surface *surface)
{
    ws_box tile = ref_box_of(surface->at);
    tally->placements++;
    tally->distinct += tally->uses[surface->module - rules->modules]++ == 0;
    if (!surface->region)
        return;
    tally->walkable++;
    tally->unreachable += !surface->reachable;
    tally->trapped += surface->trapped;
    if (surface->occluded)
        tally->occluded_bounds = tally->occluded++ ? ref_box_union(tally->occluded_bounds, tile) : tile;
    if (!tally->deepest || surface->depth > tally->deepest->depth)
        tally->deepest = surface;
}

ref_tally ref_tally_box(const ref_map_audit *map, ws_box box)
{
    ref_tally tally = {0};
    const ref_map *model = map->map;
    for (int64_t y = box.y0 > model->y0 ? box.y0 : model->y0; y <= box.y1 && y - model->y0 < model->height;
         y++) {
        for (int64_t x = box.x0 > model->x0 ? box.x0 : model->x0; x <= box.x1 && x - model->x0 < model->width;
             x++) {
            const ref_tile *tile = ref_tile_at(model, x, y);
            if (tile->module == REF_ABSENT && !tile->span_count)
                continue;
            ws_box own = ref_box_of((ws_point){(int32_t)x, (int32_t)y, 0});
            tally.bounds = tally.present++ ? ref_box_union(tally.bounds, own) : own;
            ref_stack stack = ref_stack_at(map, x, y);
            for (const ref_surface *surface = stack.first; surface < stack.end; surface++)
                tally_surface(&tally, map->rules, surface);
        }
    }
    if (tally.placements)
        tally.reuse_permille = (uint32_t)((tally.placements - tally.distinct) * 1000 / tally.placements);
    return tally;
}

static ws_answer exit_reached(const ref_audit *audit, const char *map)
{
    ws_answer answer = WS_ANSWER_UNKNOWN;
    for (int i = 0; i < audit->world->marker_count && answer != WS_ANSWER_YES; i++) {
        const ref_marker *marker = &audit->world->markers[i];
        if (ref_same(marker->kind, "exit") && ref_same(marker->area.spot.map, map))
            answer = audit->marker_reached[i] ? WS_ANSWER_YES : WS_ANSWER_NO;
    }
    return answer;
}

static void sum_up(const ref_audit *audit, ref_map_audit *map)
{
    const ref_map *model = map->map;
    ref_tally tally = ref_tally_box(
        map, (ws_box){model->x0, model->y0, model->x0 + (model->width - 1), model->y0 + (model->height - 1)});
    map->figures = (ws_map){.id = map->map->id,
                            .bounds = tally.bounds,
                            .scanned = true,
                            .placements = tally.placements,
                            .distinct_modules = tally.distinct,
                            .reuse_permille = tally.reuse_permille,
                            .max_occlusion = tally.deepest ? tally.deepest->depth : 0,
                            .occluded_tiles = tally.occluded,
                            .walkable_tiles = tally.walkable,
                            .reachable_tiles = tally.walkable - tally.unreachable,
                            .unreachable_tiles = tally.unreachable,
                            .trapped_tiles = tally.trapped,
                            .regions = map->region_count,
                            .has_cavity_figures = map->rules->min_cavity_volume > 0,
                            .exit_reached = exit_reached(audit, map->map->id)};
    for (size_t i = 0; i < map->region_count; i++)
        map->figures.pockets += !map->regions[i].anchor->reachable;
    for (int i = 0; i < map->rules->module_count; i++)
        map->uses[i] = tally.uses[i];
}

ref_audit *ref_audit_new(const ref_world *world)
{
    ref_audit *audit = ref_allocate(1, sizeof *audit);
    audit->world = world;
    for (int i = 0; i < world->map_count; i++)
        lay_surfaces(audit, i);
    ref_solve_reach(audit);
    for (int i = 0; i < world->map_count; i++) {
        measure_occlusion(&audit->maps[i]);
        sum_up(audit, &audit->maps[i]);
    }
    ref_collect_findings(audit);
    return audit;
}

void ref_audit_free(ref_audit *audit)
{
    for (ref_overrun *overrun = audit->overruns, *next; overrun; overrun = next) {
        next = overrun->next;
        free(overrun);
    }
    for (int i = 0; !audit->is_cut && i < REF_MAX_MAPS; i++) {
        free(audit->maps[i].surfaces);
        free(audit->maps[i].firsts);
        free(audit->maps[i].regions);
    }
    free(audit->findings);
    free(audit);
}
