/* The steps are those of Recast, so that the audit agrees with the navigation meshes that games use. */
#include "partition/import/mesh/footing.h"

#include "partition/import/mesh/raster.h"

enum {
    WEST,
    NORTH,
    EAST,
    SOUTH,
    SIDES
};

enum {
    STRAIGHT = 2, /* distances are in half tiles */
    DIAGONAL = 3,
    FAR = 250
};

typedef struct footing {
    ws_solid *spans;
    const uint32_t *firsts;
    uint32_t side, count;
    int32_t height, step_up, stride; /* `stride`: the most that a move one way or the other can bridge */
    uint32_t (*links)[SIDES];        /* the span that a move leads to or comes from; `count` if none */
    uint8_t *distances;              /* to the nearest span on an edge; that of `count` is FAR */
} footing;

/* A kerb or a pipe is stepped over, however steep its faces. */
static void clear_columns(const footing *on)
{
    bool over_floor = false;
    for (ws_solid *span = on->spans; span < on->spans + on->count; span++) {
        bool is_floor = span->walkable;
        span->walkable |= over_floor && span->top - span[-1].top <= on->step_up;
        span->walkable &= span->ceiling - span->top >= on->height;
        over_floor = is_floor && span->ceiling != WS_MESH_SKY;
    }
}

/* Links a span to its neighbours. Returns whether it is at a ledge, or on a slope that is too steep. */
static bool link_span(const footing *on, uint32_t tile, uint32_t index)
{
    const uint32_t tiles[SIDES] = {tile - 1, tile - on->side, tile + 1, tile + on->side};
    int32_t floor = on->spans[index].top, ceiling = on->spans[index].ceiling, lowest = floor, highest = floor;
    for (int side = 0; side < SIDES; side++) {
        uint32_t first = on->firsts[tiles[side]], end = on->firsts[tiles[side] + 1], linked = on->count;
        if (first == end || on->spans[first].bottom >= floor + on->height)
            return true;
        for (uint32_t i = first; i < end; i++) {
            const ws_solid *other = &on->spans[i];
            int32_t rise = other->top - floor;
            if (WS_MIN(ceiling, other->ceiling) - WS_MAX(floor, other->top) < on->height)
                continue;
            if (rise < -on->stride)
                return true;
            if (abs(rise) <= on->step_up) {
                lowest = WS_MIN(lowest, other->top);
                highest = WS_MAX(highest, other->top);
            }
            if (linked == on->count && other->walkable && rise <= on->stride)
                linked = i;
        }
        on->links[index][side] = linked;
    }
    return highest - lowest > on->step_up;
}

/* Leaves a distance of FAR to the spans that are still walkable, and 0 to the rest. */
static void find_ledges(const footing *on)
{
    for (uint32_t y = 1; y + 1 < on->side; y++)
        for (uint32_t tile = y * on->side + 1; tile < (y + 1) * on->side - 1; tile++)
            for (uint32_t i = on->firsts[tile]; i < on->firsts[tile + 1]; i++)
                on->distances[i] = on->spans[i].walkable && !link_span(on, tile, i) ? FAR : 0;
    for (uint32_t i = 0; i < on->count; i++)
        on->spans[i].walkable = on->distances[i] != 0;
}

static void find_edges(const footing *on)
{
    for (uint32_t i = 0; i < on->count; i++) {
        for (int side = 0; on->spans[i].walkable && side < SIDES; side++) {
            uint32_t *linked = &on->links[i][side];
            if (*linked == on->count || !on->spans[*linked].walkable) {
                *linked = on->count;
                on->distances[i] = 0;
            }
        }
    }
    for (int side = 0; side < SIDES; side++)
        on->links[on->count][side] = on->count;
    on->distances[on->count] = FAR;
}

/* From two sides, and from the corner that is clockwise of each. */
static inline void draw_distance(const footing *on, uint32_t index, int first_side)
{
    int distance = on->distances[index];
    if (!distance)
        return;
    for (int side = first_side; side < first_side + 2; side++) {
        uint32_t beside = on->links[index][side], across = on->links[beside][(side + 1) % SIDES];
        distance = WS_MIN(distance, on->distances[beside] + STRAIGHT);
        distance = WS_MIN(distance, on->distances[across] + DIAGONAL);
    }
    on->distances[index] = (uint8_t)distance;
}

static void erode(const footing *on, int32_t radius)
{
    find_ledges(on);
    find_edges(on);
    for (uint32_t i = 0; i < on->count; i++)
        draw_distance(on, i, WEST);
    for (uint32_t i = on->count; i-- > 0;) {
        draw_distance(on, i, EAST);
        on->spans[i].walkable = on->distances[i] >= radius * STRAIGHT;
    }
}

static bool crop(const footing *on, uint32_t halo, ws_arena *arena, ws_columns *columns)
{
    uint32_t side = on->side - 2 * halo, count = 0;
    uint32_t *firsts = WS_RESERVE(arena, uint32_t, (size_t)side * side + 1);
    ws_span *spans = WS_RESERVE(arena, ws_span, on->count);
    if (!firsts || !spans)
        return false;
    for (uint32_t y = 0; y < side; y++) {
        const uint32_t *row = &on->firsts[(y + halo) * on->side + halo];
        for (uint32_t x = 0; x <= side; x++)
            firsts[y * side + x] = count + row[x] - row[0];
        for (const ws_solid *span = on->spans + row[0]; span < on->spans + row[side]; span++)
            spans[count++] = (ws_span){span->bottom, span->top, 2U * span->module + !span->walkable};
    }
    columns->side = side;
    columns->firsts = firsts;
    columns->spans = spans;
    return true;
}

ws_status ws__mesh_columns(const ws_mesh_grid *grid, const ws_triangle *triangles, size_t count,
                           ws_box square, ws_arena *arena, ws_columns *columns, ws_error *error)
{
    int32_t halo = ws__footing_halo(grid);
    ws_solids solids = {.x = square.x0 - halo,
                        .y = square.y0 - halo,
                        .side = (uint32_t)(square.x1 - square.x0 + 1 + 2 * halo)};
    WS_TRY(ws__rasterise(triangles, count, grid->step_up, arena, &solids, error));
    footing on = {.spans = solids.spans,
                  .firsts = solids.firsts,
                  .side = solids.side,
                  .count = solids.firsts[(size_t)solids.side * solids.side],
                  .height = WS_MAX(grid->height, 1),
                  .step_up = grid->step_up,
                  .stride = WS_MAX(grid->step_up, grid->max_drop)};
    on.links = ws__arena_take(arena, sizeof *on.links, on.count + 1);
    on.distances = WS_NEW(arena, uint8_t, on.count + 1);
    if (arena->failed)
        return WS_OUT_OF_MEMORY(error);
    clear_columns(&on);
    if (grid->radius)
        erode(&on, grid->radius);
    return crop(&on, (uint32_t)halo, arena, columns) ? WS_OK : WS_OUT_OF_MEMORY(error);
}
