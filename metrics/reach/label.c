/* Labels a cell. Heights, ledges and locks only change which neighbours are joined; the labeller is one. */
#include "metrics/reach/reach.h"

#include <string.h>

enum {
    LOOKS_BACK = 4 /* directions WS_TO_WEST to north-east: the neighbours that come before a tile */
};

typedef struct uneven_cell {
    const ws_ground *ground;
    const ws_cell_regions *regions;
    ws_row *joined; /* LOOKS_BACK masks: the tile and that neighbour are one region */
    ws_row *linked; /* the same where there is only some other move between them */
} uneven_cell;

static bool is_level(const ws_ground *ground)
{
    for (uint32_t i = 0; i < ground->cell->piece_count; i++)
        if (ground->traits[i].walkable && (ground->traits[i].fenced || ground->traits[i].key))
            return false;
    return ground->cell->layers[0].tops == NULL;
}

static ws_name lock_at(const uneven_cell *cell, uint32_t x, uint32_t y)
{
    return cell->ground->traits[cell->regions->indices[y * cell->ground->cell->side + x]].key;
}

/* Whether a move leads from (x, y) to its neighbour (bit 0), and back (bit 1). */
static uint32_t moves_between(const uneven_cell *cell, uint32_t x, uint32_t y, uint32_t direction)
{
    const ws_agent *agent = &cell->ground->model->rules.agent;
    ws_footing here = ws__footing_at(cell->ground, cell->regions, x, y);
    ws_footing there = ws__footing_at(cell->ground, cell->regions, x + (uint32_t)ws__direction_dx(direction),
                                      y + (uint32_t)ws__direction_dy(direction));
    return (uint32_t)ws__can_move(agent, &here, &there, direction) |
           (uint32_t)ws__can_move(agent, &there, &here, direction ^ 4) << 1;
}

static void join_row(const uneven_cell *cell, uint32_t y, uint32_t direction)
{
    uint32_t side = cell->ground->cell->side, mask = (direction - WS_TO_WEST) * side + y;
    int32_t dx = ws__direction_dx(direction);
    uint32_t other_y = y + (uint32_t)ws__direction_dy(direction);
    ws_row pairs = cell->ground->walkable[other_y];
    if (dx)
        pairs = dx < 0 ? ws__row_east(pairs) : ws__row_west(pairs);
    pairs &= cell->ground->walkable[y];
    for (uint32_t x = ws__row_next(&pairs, 0); x < side; x = ws__row_next(&pairs, x + 1)) {
        uint32_t moves = moves_between(cell, x, y, direction);
        if (moves == 3 && lock_at(cell, x, y) == lock_at(cell, x + (uint32_t)dx, other_y))
            ws__row_set(&cell->joined[mask], x);
        else if (moves)
            ws__row_set(&cell->linked[mask], x);
    }
}

static void join_uneven(const uneven_cell *cell, bool diagonal, ws_joins *joins)
{
    size_t side = joins->side;
    for (uint32_t direction = WS_TO_WEST; direction < WS_DIRECTIONS; direction += diagonal ? 1 : 2)
        for (uint32_t y = direction == WS_TO_WEST ? 0 : 1; y < side; y++)
            join_row(cell, y, direction);
    joins->west = cell->joined;
    joins->north = cell->joined + 2 * side;
    joins->north_west = diagonal ? cell->joined + side : NULL;
    joins->north_east = diagonal ? cell->joined + 3 * side : NULL;
}

static bool add_edge(ws_arena *arena, ws_edges *edges, uint32_t from, uint32_t to)
{
    /* The tiles along one cliff give the same edge again and again. */
    for (size_t back = 1; back <= WS_MIN(edges->count, 2); back++)
        if (edges->items[edges->count - back].from == from && edges->items[edges->count - back].to == to)
            return true;
    return from == to || WS_PUSH(arena, edges, (ws_edge){from, to});
}

static bool list_edges(const uneven_cell *cell, ws_arena *arena, ws_edges *edges)
{
    const ws_labels *labels = &cell->regions->labels;
    uint32_t side = cell->ground->cell->side;
    for (uint32_t mask = 0; mask < LOOKS_BACK * side; mask++) {
        uint32_t direction = WS_TO_WEST + mask / side, y = mask % side;
        const ws_row *linked = &cell->linked[mask];
        for (uint32_t x = ws__row_next(linked, 0); x < side; x = ws__row_next(linked, x + 1)) {
            uint32_t moves = moves_between(cell, x, y, direction), here = ws__patch_at(labels, x, y);
            uint32_t there = ws__patch_at(labels, x + (uint32_t)ws__direction_dx(direction),
                                          y + (uint32_t)ws__direction_dy(direction));
            if (((moves & 1) && !add_edge(arena, edges, here, there)) ||
                ((moves & 2) && !add_edge(arena, edges, there, here)))
                return false;
        }
    }
    return true;
}

static bool reserve_labels(uint32_t side, ws_arena *arena, ws_labels *labels)
{
    size_t most_runs = (size_t)side * side + 1;
    *labels = (ws_labels){.run_starts = WS_RESERVE(arena, ws_row, side),
                          .first_runs = WS_RESERVE(arena, uint32_t, (size_t)side * WS_ROW_WORDS + 1),
                          .run_labels = WS_RESERVE(arena, uint16_t, most_runs + WS_LABEL_SLACK),
                          .patch_of = WS_RESERVE(arena, uint16_t, most_runs),
                          .patches = WS_RESERVE(arena, ws_patch, most_runs)};
    return !arena->failed;
}

bool ws__label_cell(const ws_ground *ground, ws_arena *arena, ws_cell_regions *regions, ws_graph *graph)
{
    const ws_kernels *kernels = ground->model->kernels;
    size_t side = ground->cell->side;
    bool diagonal = ground->model->rules.agent.neighbours == 8, level = is_level(ground);
    ws_joins joins = {.side = (uint32_t)side, .walkable = ground->walkable};
    uneven_cell cell = {ground, regions, .joined = WS_RESERVE(arena, ws_row, LOOKS_BACK * side)};
    uint16_t *indices = level ? NULL : WS_RESERVE(arena, uint16_t, side * side);
    cell.linked = level ? NULL : WS_NEW(arena, ws_row, LOOKS_BACK * side);
    *regions = (ws_cell_regions){.indices = indices};
    if (!reserve_labels(joins.side, arena, &regions->labels))
        return false;
    if (level) {
        kernels->join_level(&joins, diagonal, cell.joined);
    } else {
        memset(cell.joined, 0, sizeof(ws_row) * LOOKS_BACK * side);
        ws__cell_indices(ground->cell, indices);
        join_uneven(&cell, diagonal, &joins);
    }
    kernels->label(&joins, &regions->labels);

    uint32_t count = regions->labels.patch_count;
    *graph = (ws_graph){.vertex_count = count, .locks = WS_NEW(arena, ws_name, count)};
    if (!graph->locks || level)
        return graph->locks != NULL;
    for (uint32_t i = 0; i < count; i++)
        graph->locks[i] = lock_at(&cell, regions->labels.patches[i].anchor_x, regions->labels.patches[i].y0);
    return list_edges(&cell, arena, &graph->edges);
}
