/* Resolves probes to the regions of one cell. */
#include "metrics/reach/reach.h"

typedef struct prober {
    const ws_ground *ground;
    const ws_surroundings *surroundings;
    const ws_cell_regions *regions;
    ws_arena *arena;
    ws_draft *draft;
    ws_hits *hits;
    uint32_t *last_probe; /* by region: the last probe that found it, + 1 */
    uint32_t number;
    const ws_probe *probe;
} prober;

static bool hit_region(prober *p, uint32_t region)
{
    p->draft->regions.items[region].holds |=
        p->probe->kind == WS_PROBE_TRIGGER || p->probe->kind == WS_PROBE_TALL_TRIGGER;
    if (p->last_probe[region] == p->number + 1)
        return true;
    p->last_probe[region] = p->number + 1;
    return WS_PUSH(p->arena, p->hits, (ws_hit){.probe = p->number, .vertex = region});
}

static bool hit_if_walkable(prober *p, uint32_t x, uint32_t y, const ws_storey *storey)
{
    return !ws__is_walkable(p->ground, storey) || hit_region(p, ws__region_at(p->regions, x, y, storey));
}

static bool hit_own_surface(prober *p)
{
    uint32_t x = (uint32_t)(p->probe->at.x - p->ground->left),
             y = (uint32_t)(p->probe->at.y - p->ground->top);
    ws_storey storey;
    if (!ws__pick_storey(p->ground->cell, x, y, p->probe->at.z, &storey))
        return true;
    ws_hit hit = {.probe = p->number, .vertex = WS_NO_VERTEX, .floor = storey.floor, .own = true};
    if (ws__is_walkable(p->ground, &storey)) {
        hit.vertex = ws__region_at(p->regions, x, y, &storey);
        p->draft->regions.items[hit.vertex].holds = true;
        p->last_probe[hit.vertex] = p->number + 1;
    }
    return WS_PUSH(p->arena, p->hits, hit);
}

/* False unless the entrance stands on a blocked surface, which may lie in the next cell. */
static bool find_doorway(const prober *p, ws_box square, ws_footing *doorway)
{
    ws_point at = p->probe->at;
    const ws_model *model = p->ground->model;
    const ws_cell *cell = p->ground->cell;
    if (!ws__box_holds(square, at.x, at.y))
        cell = p->surroundings->cell(p->surroundings->context, ws_cell_of(at.x, cell->side),
                                     ws_cell_of(at.y, cell->side));
    ws_storey storey;
    if (!cell ||
        !ws__pick_storey(cell, (uint32_t)at.x % cell->side, (uint32_t)at.y % cell->side, at.z, &storey))
        return false;
    ws_traits traits = ws__piece_traits(model, &cell->pieces[storey.piece]);
    *doorway = ws__footing(&traits, storey.floor, storey.headroom);
    return !traits.walkable; /* under a ceiling too low to stand, there is no move to make either */
}

/* An entrance in a wall starts from the surfaces one move away. */
static bool hit_around_doorway(prober *p, ws_box square)
{
    const ws_cell *cell = p->ground->cell;
    ws_footing doorway;
    if (!find_doorway(p, square, &doorway))
        return true;
    for (uint32_t direction = 0; direction < WS_DIRECTIONS; direction++) {
        int64_t x = (int64_t)p->probe->at.x + ws__direction_dx(direction) - square.x0;
        int64_t y = (int64_t)p->probe->at.y + ws__direction_dy(direction) - square.y0;
        if (x < 0 || y < 0 || x >= cell->side || y >= cell->side)
            continue;
        for (ws_storey storey = {0}; ws__next_storey(cell, (uint32_t)x, (uint32_t)y, &storey);) {
            ws_footing next = ws__footing_of(p->ground, &storey);
            if (ws__can_move(&p->ground->model->rules.agent, &doorway, &next, direction) &&
                !hit_if_walkable(p, (uint32_t)x, (uint32_t)y, &storey))
                return false;
        }
    }
    return true;
}

static bool hit_column(prober *p, uint32_t x, uint32_t y, bool takes_all)
{
    ws_storey storey = {0};
    if (!takes_all)
        return !ws__pick_storey(p->ground->cell, x, y, p->probe->at.z, &storey) ||
               hit_if_walkable(p, x, y, &storey);
    while (ws__next_storey(p->ground->cell, x, y, &storey))
        if (!hit_if_walkable(p, x, y, &storey))
            return false;
    return true;
}

/* With one storey, and no floor too high, one tile of each run is enough. */
static bool hit_runs(prober *p, uint32_t x0, uint32_t x1, uint32_t y)
{
    ws_row tiles = ws__stretch_starts(&p->regions->labels, p->ground->walkable[y], y);
    ws__row_set(&tiles, x0);
    tiles &= p->ground->walkable[y];
    for (uint32_t x = ws__row_next(&tiles, x0); x <= x1; x = ws__row_next(&tiles, x + 1))
        if (!hit_region(p, ws__patch_at(&p->regions->labels, x, y)))
            return false;
    return true;
}

static bool hit_box(prober *p, ws_box square)
{
    ws_box box = ws__box_overlap(p->probe->box, square);
    uint32_t x0 = (uint32_t)(box.x0 - square.x0), x1 = (uint32_t)(box.x1 - square.x0);
    bool takes_all = p->probe->kind == WS_PROBE_NEAR || p->probe->kind == WS_PROBE_TALL_TRIGGER;
    bool by_runs = !p->regions->joined && (takes_all || p->probe->at.z == INT32_MAX);
    for (uint32_t y = (uint32_t)(box.y0 - square.y0); y <= (uint32_t)(box.y1 - square.y0); y++) {
        if (by_runs && !hit_runs(p, x0, x1, y))
            return false;
        for (uint32_t x = x0; !by_runs && x <= x1; x++)
            if (!hit_column(p, x, y, takes_all))
                return false;
    }
    return true;
}

bool ws__probe_cell(const ws_ground *ground, const ws_surroundings *surroundings,
                    const ws_cell_regions *regions, ws_arena *arena, ws_draft *draft, ws_hits *hits)
{
    const ws_probes *probes = &ground->model->probes;
    ws_key key = ws__cell_key(ground->cell->x, ground->cell->y);
    ws_numbers numbers;
    if (!ws__probes_in_cell(probes, key, ground->cell->side, arena, &numbers))
        return false;
    if (numbers.count == 0)
        return true;
    for (size_t i = 0; i < numbers.count; i++)
        __builtin_prefetch(&probes->all.items[numbers.items[i]]);
    ws_box square = ws__key_box(key, ground->cell->side);
    prober p = {ground,
                surroundings,
                regions,
                arena,
                draft,
                hits,
                .last_probe = WS_NEW(arena, uint32_t, draft->regions.count)};
    for (size_t i = 0; p.last_probe && i < numbers.count; i++) {
        p.number = numbers.items[i];
        p.probe = &probes->all.items[p.number];
        if (ws__box_holds(square, p.probe->at.x, p.probe->at.y) && !hit_own_surface(&p))
            return false;
        if (!(p.probe->kind == WS_PROBE_ENTRANCE ? hit_around_doorway(&p, square) : hit_box(&p, square)))
            return false;
    }
    return p.last_probe != NULL;
}

static int own_first(const void *left, const void *right)
{
    const ws_hit *a = left, *b = right;
    return a->vertex != b->vertex ? WS_COMPARE(a->vertex, b->vertex) : WS_COMPARE(b->own, a->own);
}

void ws__thin_hits(ws_hits *hits)
{
    ws_hit *items = hits->items;
    size_t count = 0;
    for (size_t first = 0, end = 0; first < hits->count; first = end) {
        while (end < hits->count && items[end].probe == items[first].probe)
            end++;
        ws__sort(&items[first], end - first, sizeof *items, own_first);
        for (size_t i = first; i < end; i++)
            if (i == first || items[i].vertex != items[count - 1].vertex)
                items[count++] = items[i];
    }
    hits->count = count;
}
