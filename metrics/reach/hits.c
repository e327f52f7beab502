/* Resolves probes to the regions of one cell. */
#include "metrics/reach/reach.h"

typedef struct prober {
    const ws_ground *ground;
    const ws_surroundings *surroundings;
    const ws_cell_regions *regions;
    ws_arena *arena;
    ws_draft *draft;
    ws_hits *hits;
    uint32_t *last_probe; /* by patch: the last probe that found it, + 1 */
    uint32_t number;
    const ws_probe *probe;
} prober;

static bool hit_tile(prober *p, uint32_t x, uint32_t y)
{
    uint32_t patch = ws__patch_at(&p->regions->labels, x, y);
    p->draft->regions.items[patch].holds |= p->probe->kind == WS_PROBE_TRIGGER;
    if (p->last_probe[patch] == p->number + 1)
        return true;
    p->last_probe[patch] = p->number + 1;
    return WS_PUSH(p->arena, p->hits, (ws_hit){.probe = p->number, .vertex = patch});
}

/* The surface that the probe means in `cell`, which holds its `at`; false if there is none. */
static bool own_surface(const prober *p, const ws_cell *cell, ws_traits *traits, int32_t *floor)
{
    uint32_t x = (uint32_t)p->probe->at.x % cell->side, y = (uint32_t)p->probe->at.y % cell->side;
    const ws_piece *piece = &cell->pieces[ws__cell_index(cell, x, y)];
    *traits = ws__piece_traits(p->ground->model, piece);
    *floor = ws__cell_floor(cell, x, y);
    return piece->module && *floor <= p->probe->at.z;
}

static bool hit_own_surface(prober *p)
{
    ws_traits traits;
    ws_hit hit = {.probe = p->number, .vertex = WS_NO_VERTEX, .own = true};
    if (!own_surface(p, p->ground->cell, &traits, &hit.floor))
        return true;
    if (traits.walkable) {
        hit.vertex = ws__patch_at(&p->regions->labels, (uint32_t)(p->probe->at.x - p->ground->left),
                                  (uint32_t)(p->probe->at.y - p->ground->top));
        p->draft->regions.items[hit.vertex].holds = true;
        p->last_probe[hit.vertex] = p->number + 1;
    }
    return WS_PUSH(p->arena, p->hits, hit);
}

/* An entrance in a wall starts from the tiles one move away, which may lie in the next cell. */
static bool hit_around_doorway(prober *p, ws_box square)
{
    ws_point at = p->probe->at;
    const ws_cell *cell = p->ground->cell;
    if (!ws__box_holds(square, at.x, at.y))
        cell = p->surroundings->cell(p->surroundings->context, ws_cell_of(at.x, cell->side),
                                     ws_cell_of(at.y, cell->side));
    ws_traits traits;
    int32_t floor;
    if (!cell || !own_surface(p, cell, &traits, &floor) || traits.walkable)
        return true;
    ws_footing doorway = ws__footing(&traits, floor);
    for (uint32_t direction = 0; direction < WS_DIRECTIONS; direction++) {
        int64_t x = (int64_t)at.x + ws__direction_dx(direction) - square.x0;
        int64_t y = (int64_t)at.y + ws__direction_dy(direction) - square.y0;
        if (x < 0 || y < 0 || x >= cell->side || y >= cell->side ||
            !ws__row_bit(&p->ground->walkable[y], (uint32_t)x))
            continue;
        ws_footing next = ws__footing_at(p->ground, p->regions, (uint32_t)x, (uint32_t)y);
        if (ws__can_move(&p->ground->model->rules.agent, &doorway, &next, direction) &&
            !hit_tile(p, (uint32_t)x, (uint32_t)y))
            return false;
    }
    return true;
}

static bool hit_box(prober *p, ws_box square)
{
    ws_box box = ws__box_overlap(p->probe->box, square);
    uint32_t x0 = (uint32_t)(box.x0 - square.x0), x1 = (uint32_t)(box.x1 - square.x0);
    int32_t highest = p->probe->kind == WS_PROBE_NEAR ? INT32_MAX : p->probe->at.z;
    for (uint32_t y = (uint32_t)(box.y0 - square.y0); y <= (uint32_t)(box.y1 - square.y0); y++) {
        /* One tile of each run is enough, unless their floors tell them apart. */
        ws_row tiles = p->ground->walkable[y];
        if (highest == INT32_MAX) {
            ws_row firsts = p->regions->labels.run_starts[y];
            ws__row_set(&firsts, x0);
            tiles &= firsts;
        }
        for (uint32_t x = ws__row_next(&tiles, x0); x <= x1; x = ws__row_next(&tiles, x + 1))
            if (ws__cell_floor(p->ground->cell, x, y) <= highest && !hit_tile(p, x, y))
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
