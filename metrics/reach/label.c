/* Labels a cell's highest surfaces. Heights, ledges and locks only change which neighbours are joined. */
#include "metrics/reach/reach.h"

typedef struct uneven_cell {
    const ws_ground *ground;
    ws_moves moves;
    ws_row *special; /* the tiles with a fence or a lock; NULL if there are none */
} uneven_cell;

static const ws_traits *traits_at(const ws_ground *ground, uint32_t x, uint32_t y)
{
    return &ground->traits[ws__cell_index(ground->cell, x, y)];
}

static bool select_special(uneven_cell *cell, ws_arena *arena)
{
    const ws_ground *ground = cell->ground;
    bool *chosen = WS_RESERVE(arena, bool, ground->cell->piece_count), any = false;
    for (uint32_t i = 0; chosen && i < ground->cell->piece_count; i++)
        any |= chosen[i] = ground->traits[i].walkable && (ground->traits[i].fenced || ground->traits[i].key);
    cell->special = any ? WS_RESERVE(arena, ws_row, ground->cell->side) : NULL;
    if (cell->special)
        ground->model->kernels->select(ground->cell, chosen, 0, ground->cell->side, cell->special);
    return !arena->failed;
}

/* For each tile of row y, the bit of its neighbour. */
static ws_row neighbours_in(const ws_row *mask, uint32_t y, uint32_t direction)
{
    int32_t dx = ws__direction_dx(direction), dy = ws__direction_dy(direction);
    ws_row row = dy && y == 0 ? (ws_row){0} : mask[y + (uint32_t)dy];
    return dx == 0 ? row : dx < 0 ? ws__row_east(row) : ws__row_west(row);
}

static void judge_pair(const uneven_cell *cell, uint32_t x, uint32_t y, uint32_t direction, size_t row)
{
    const ws_ground *ground = cell->ground;
    uint32_t other_x = x + (uint32_t)ws__direction_dx(direction),
             other_y = y + (uint32_t)ws__direction_dy(direction);
    const ws_traits *own = traits_at(ground, x, y), *other = traits_at(ground, other_x, other_y);
    ws_footing here = ws__footing(own, ws__cell_floor(ground->cell, x, y), WS_OPEN_SKY);
    ws_footing there = ws__footing(other, ws__cell_floor(ground->cell, other_x, other_y), WS_OPEN_SKY);
    uint32_t moves = ws__moves_between(&ground->model->rules.agent, &here, &there, direction);
    if (moves & WS_MOVES_FORTH)
        ws__row_set(&cell->moves.forth[row], x);
    if (moves & WS_MOVES_BACK)
        ws__row_set(&cell->moves.back[row], x);
    if (moves == WS_MOVES_BOTH_WAYS && own->key == other->key)
        ws__row_set(&cell->moves.joined[row], x);
}

static void join_row(uneven_cell *cell, uint32_t y, uint32_t direction)
{
    const ws_ground *ground = cell->ground;
    const ws_moves *moves = &cell->moves;
    size_t row = (size_t)(direction - WS_TO_WEST) * moves->side + y;
    ws_row plain = ground->walkable[y] & neighbours_in(ground->walkable, y, direction), special = {0};
    if (cell->special)
        special = plain & (cell->special[y] | neighbours_in(cell->special, y, direction));
    plain &= ~special;
    if (!ground->cell->tops)
        moves->forth[row] = moves->back[row] = plain;
    moves->forth[row] &= plain;
    moves->back[row] &= plain;
    moves->joined[row] = moves->forth[row] & moves->back[row];
    for (uint32_t x = ws__row_next(&special, 0); x < WS_ROW_BITS; x = ws__row_next(&special, x + 1))
        judge_pair(cell, x, y, direction, row);
}

static bool join_uneven(uneven_cell *cell, ws_arena *arena, ws_joins *joins)
{
    const ws_model *model = cell->ground->model;
    ws_moves *moves = &cell->moves;
    size_t side = moves->side;
    moves->forth = WS_RESERVE(arena, ws_row, WS_LOOKS_BACK * side);
    moves->back = WS_RESERVE(arena, ws_row, WS_LOOKS_BACK * side);
    if (arena->failed)
        return false;
    if (cell->ground->cell->tops)
        model->kernels->compare_floors(cell->ground->cell->tops, model->rules.agent.step_up,
                                       model->rules.agent.max_drop, moves);
    for (uint32_t direction = WS_TO_WEST; direction < WS_DIRECTIONS; direction += moves->direction_step)
        for (uint32_t y = 0; y < side; y++)
            join_row(cell, y, direction);
    joins->west = moves->joined;
    joins->north = moves->joined + 2 * side;
    joins->north_west = moves->direction_step == 1 ? moves->joined + side : NULL;
    joins->north_east = moves->direction_step == 1 ? moves->joined + 3 * side : NULL;
    return true;
}

static bool list_edges(const uneven_cell *cell, const ws_labels *labels, ws_arena *arena, ws_edges *edges)
{
    const ws_moves *moves = &cell->moves;
    size_t most_moves = (size_t)2 * WS_LOOKS_BACK / moves->direction_step * moves->side * moves->side;
    WS_PREPARE(arena, edges, most_moves + 1);
    if (edges->items)
        edges->count = cell->ground->model->kernels->list_edges(moves, labels, edges->items);
    return edges->items != NULL;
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
    uint32_t side = ground->cell->side;
    bool diagonal = ground->model->rules.agent.neighbours == 8;
    ws_joins joins = {.side = side, .walkable = ground->walkable};
    uneven_cell cell = {
        .ground = ground,
        .moves = {side, diagonal ? 1 : 2, .joined = WS_RESERVE(arena, ws_row, (size_t)WS_LOOKS_BACK * side)}};
    *regions = (ws_cell_regions){0};
    if (!reserve_labels(side, arena, &regions->labels) || !select_special(&cell, arena))
        return false;
    bool level = !cell.special && !ground->cell->tops;
    if (level)
        kernels->join_level(&joins, diagonal, cell.moves.joined);
    else if (!join_uneven(&cell, arena, &joins))
        return false;
    kernels->label(&joins, &regions->labels);

    uint32_t count = regions->labels.patch_count;
    *graph = (ws_graph){.vertex_count = count, .locks = WS_NEW(arena, ws_name, count)};
    if (!graph->locks || level)
        return graph->locks != NULL;
    for (uint32_t i = 0; cell.special && i < count; i++)
        graph->locks[i] =
            traits_at(ground, regions->labels.patches[i].anchor_x, regions->labels.patches[i].y0)->key;
    return list_edges(&cell, &regions->labels, arena, &graph->edges);
}
