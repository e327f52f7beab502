/*
 * The surfaces under a cell's highest ones. Each is an item of a forest, after the patches, and is joined to
 * the surfaces round it one by one.
 */
#include "metrics/forest.h"
#include "metrics/reach/reach.h"

typedef struct joiner {
    const ws_ground *ground;
    const ws_cell_regions *regions; /* without `joined`, so that it gives items */
    ws_arena *arena;
    uint32_t *parents;
    ws_edges *edges; /* between items */
} joiner;

/* Two surfaces that are both under others meet once, from the later tile. */
static bool join_neighbour(const joiner *j, uint32_t x, uint32_t y, const ws_storey *own, uint32_t direction)
{
    const ws_ground *ground = j->ground;
    x += (uint32_t)ws__direction_dx(direction);
    y += (uint32_t)ws__direction_dy(direction);
    if (x >= ground->cell->side || y >= ground->cell->side)
        return true;
    ws_storey other = {0};
    if (direction < WS_TO_WEST) {
        if (!ws__row_bit(&ground->walkable[y], x))
            return true;
        uint32_t tile = y * ground->cell->side + x;
        other.passed = ws__first_under(ground->cell, tile + 1) - ws__first_under(ground->cell, tile);
    }
    ws_footing here = ws__footing_of(ground, own);
    uint32_t item = j->regions->labels.patch_count + own->under;
    while (ws__next_storey(ground->cell, x, y, &other)) {
        ws_footing there = ws__footing_of(ground, &other);
        uint32_t moves = ws__is_walkable(ground, &other)
                             ? ws__moves_between(&ground->model->rules.agent, &here, &there, direction)
                             : 0;
        if (!moves)
            continue;
        uint32_t other_item = ws__region_at(j->regions, x, y, &other);
        if (moves == WS_MOVES_BOTH_WAYS && ground->traits[own->piece].key == ground->traits[other.piece].key)
            ws__unite(j->parents, item, other_item);
        else if (!ws__add_moves(j->arena, j->edges, item, other_item, moves))
            return false;
    }
    return true;
}

static bool join_all(const joiner *j)
{
    const ws_ground *ground = j->ground;
    uint32_t step = ground->model->rules.agent.neighbours == 8 ? 1 : 2;
    for (ws_under_walk at = {0}; ws__next_under(ground->cell, &at);)
        for (uint32_t direction = 0; ws__is_walkable(ground, &at.storey) && direction < WS_DIRECTIONS;
             direction += step)
            if (!join_neighbour(j, at.x, at.y, &at.storey, direction))
                return false;
    return true;
}

typedef struct folded {
    ws_regions regions;
    WS_LIST(ws_name) locks;
} folded;

/* Items come in their order, so each one's parent has its region already. That takes the parent's place. */
static bool fold_item(const joiner *j, uint32_t item, ws_region part, ws_name lock, folded *out)
{
    uint32_t parent = j->parents[item];
    if (parent != item) {
        ws__region_add(&out->regions.items[j->parents[item] = j->parents[parent]], &part);
        return true;
    }
    part.vertex = j->parents[item] = (uint32_t)out->regions.count;
    return WS_PUSH(j->arena, &out->regions, part) && WS_PUSH(j->arena, &out->locks, lock);
}

static bool fold(const joiner *j, ws_draft *draft)
{
    const ws_ground *ground = j->ground;
    uint32_t patches = j->regions->labels.patch_count;
    folded out = {0};
    WS_PREPARE(j->arena, &out.regions, patches + 1);
    WS_PREPARE(j->arena, &out.locks, patches + 1);
    for (uint32_t i = 0; i < patches; i++)
        if (!fold_item(j, i, draft->regions.items[i], draft->graph.locks[i], &out))
            return false;
    for (ws_under_walk at = {0}; ws__next_under(ground->cell, &at);)
        if (ws__is_walkable(ground, &at.storey) &&
            !fold_item(j, patches + at.storey.under,
                       ws__region_of_surface(ws__point_of(ground, at.x, at.y, &at.storey)),
                       ground->traits[at.storey.piece].key, &out))
            return false;
    draft->regions = out.regions;
    draft->graph.locks = out.locks.items;
    draft->graph.vertex_count = (uint32_t)out.regions.count;
    return !j->arena->failed;
}

bool ws__join_storeys(const ws_ground *ground, ws_arena *arena, ws_cell_regions *regions, ws_draft *draft)
{
    ws_edges *edges = &draft->graph.edges;
    joiner j = {ground, regions, arena,
                ws__forest(arena, regions->labels.patch_count + ground->cell->under_count), edges};
    if (!j.parents || !join_all(&j) || !fold(&j, draft))
        return false;
    size_t count = 0;
    for (size_t i = 0; i < edges->count; i++) {
        ws_edge edge = edges->items[count] =
            (ws_edge){j.parents[edges->items[i].from], j.parents[edges->items[i].to]};
        count += edge.from != edge.to;
    }
    edges->count = count;
    regions->joined = j.parents;
    return true;
}
