/*
 * Depths under the sightline rule on a map with heights.
 *
 * A column blocks in one or more separate stretches. Its highest goes in a skyline, which the kernel tests
 * for many tiles at once. Each of the others then adds itself to the few surfaces that it hides.
 */
#include "metrics/sight/sight.h"

#include <string.h>

typedef struct stretch {
    int64_t high;
    int32_t low;
    int32_t x, y; /* from the cell's corner */
} stretch;

typedef struct outlook {
    const ws_ground *ground;
    const ws_surroundings *surroundings;
    ws_arena *arena;
    ws_box halo; /* the cell and its halo, from the cell's corner */
    ws_skyline sky;
    WS_LIST(stretch) others;
    uint16_t *indices;
    uint16_t *depths, *depths_under;
} outlook;

/* The part of a cell that lies in the halo. */
typedef struct neighbour {
    const ws_cell *cell;
    int32_t left, top;
    ws_box part;
    const int32_t *lifts; /* the blockHeight of each piece */
} neighbour;

static size_t place_of(const outlook *out, int32_t x, int32_t y)
{
    return (size_t)((ptrdiff_t)out->sky.corner + y * (ptrdiff_t)out->sky.stride + x);
}

static uint32_t tile_of(const neighbour *next, int32_t x, int32_t y)
{
    return (uint32_t)(y - next->top) * next->cell->side + (uint32_t)(x - next->left);
}

static bool add_column(outlook *out, const neighbour *next, int32_t x, int32_t y)
{
    const ws_cell *cell = next->cell;
    uint32_t tile = tile_of(next, x, y), first = ws__first_under(cell, tile),
             end = ws__first_under(cell, tile + 1);
    ws_span highest = {ws__cell_bottom(cell, tile), cell->tops ? cell->tops[tile] : 0, out->indices[tile]};
    if (!cell->pieces[highest.piece].module)
        return true;
    stretch last = {INT64_MIN, (first < end ? &cell->under[first] : &highest)->bottom, x, y};
    for (uint32_t i = first; i <= end; i++) {
        const ws_span *span = i < end ? &cell->under[i] : &highest;
        if (i > first && span->bottom > last.high) {
            if (!WS_PUSH(out->arena, &out->others, last))
                return false;
            last.low = span->bottom;
        }
        last.high = WS_MAX(last.high, (int64_t)span->top + next->lifts[span->piece]);
    }
    if (last.high > INT32_MAX)
        return WS_PUSH(out->arena, &out->others, last);
    out->sky.highs[place_of(out, x, y)] = (int32_t)last.high;
    if (out->sky.lows)
        out->sky.lows[place_of(out, x, y)] = last.low;
    return true;
}

/* Bare terrain is its own skyline. */
static void copy_floors(const outlook *out, const neighbour *next)
{
    size_t size = (size_t)(next->part.x1 - next->part.x0 + 1) * sizeof(int32_t);
    for (int32_t y = next->part.y0; y <= next->part.y1; y++)
        memcpy(&out->sky.highs[place_of(out, next->part.x0, y)],
               &next->cell->tops[tile_of(next, next->part.x0, y)], size);
}

static int32_t *new_bottomless(const outlook *out)
{
    size_t count = out->sky.size + WS_SKYLINE_CHUNK;
    int32_t *heights = WS_RESERVE(out->arena, int32_t, count);
    for (size_t i = 0; heights && i < count; i++)
        heights[i] = WS_BOTTOMLESS;
    return heights;
}

static bool add_cell(void *context, int32_t dx, int32_t dy)
{
    outlook *out = context;
    const ws_cell *cell = out->ground->cell;
    if (dx || dy)
        cell =
            out->surroundings->cell(out->surroundings->context, (int64_t)cell->x + dx, (int64_t)cell->y + dy);
    if (!cell)
        return true;
    int32_t side = (int32_t)cell->side, left = dx * side, top = dy * side;
    int32_t *lifts = WS_RESERVE(out->arena, int32_t, cell->piece_count);
    if (cell->bottoms && !out->sky.lows)
        out->sky.lows = new_bottomless(out);
    if (out->arena->failed)
        return false;
    bool is_bare = cell->tops && !cell->bottoms;
    for (uint32_t i = 0; i < cell->piece_count; i++) {
        lifts[i] = ws__piece_traits(out->ground->model, &cell->pieces[i]).block_height;
        is_bare &= cell->pieces[i].module && lifts[i] == 0;
    }
    neighbour next = {cell, left, top,
                      ws__box_overlap(out->halo, (ws_box){left, top, left + side - 1, top + side - 1}),
                      lifts};
    if (is_bare) {
        copy_floors(out, &next);
        return true;
    }
    ws__cell_indices(cell, out->indices);
    for (int32_t y = next.part.y0; y <= next.part.y1; y++)
        for (int32_t x = next.part.x0; x <= next.part.x1; x++)
            if (!add_column(out, &next, x, y))
                return false;
    return true;
}

static uint16_t count_in_skyline(const ws_skyline *sky, size_t at, int32_t floor)
{
    uint32_t depth = 0;
    int64_t line = floor;
    for (uint32_t k = 0; k < sky->range; k++, line += sky->rise) {
        at += (size_t)sky->step;
        depth += (line < sky->highs[at]) & (sky->lows[at] <= line);
    }
    return (uint16_t)depth;
}

/* `lowest` is the cell's lowest floor. */
static void cast_stretch(const outlook *out, const stretch *blocker, int32_t lowest)
{
    const ws_camera *camera = &out->ground->model->rules.camera;
    const ws_cell *cell = out->ground->cell;
    uint32_t x = (uint32_t)blocker->x, y = (uint32_t)blocker->y;
    int64_t low = blocker->low, high = blocker->high; /* the floors that it hides, k tiles behind it */
    for (uint32_t k = 0; k < camera->range && lowest < high; k++, low -= camera->rise, high -= camera->rise) {
        x -= (uint32_t)camera->dx;
        y -= (uint32_t)camera->dy;
        if (x >= cell->side || y >= cell->side)
            continue;
        uint32_t tile = y * cell->side + x;
        int32_t floor = ws__cell_floor(cell, x, y);
        out->depths[tile] = (uint16_t)(out->depths[tile] + (low <= floor && floor < high));
        for (uint32_t i = ws__first_under(cell, tile);
             i < ws__first_under(cell, tile + 1) && cell->under[i].top < high; i++)
            out->depths_under[i] = (uint16_t)(out->depths_under[i] + (low <= cell->under[i].top));
    }
}

static void cast_others(const outlook *out)
{
    const ws_cell *cell = out->ground->cell;
    int32_t lowest = cell->tops ? INT32_MAX : 0;
    for (uint32_t tile = 0; cell->tops && tile < cell->side * cell->side; tile++)
        lowest = WS_MIN(lowest, cell->tops[tile]);
    for (uint32_t i = 0; i < cell->under_count; i++)
        lowest = WS_MIN(lowest, cell->under[i].top);
    for (size_t i = 0; i < out->others.count; i++)
        cast_stretch(out, &out->others.items[i], lowest);
}

static outlook new_outlook(const ws_ground *ground, const ws_surroundings *surroundings, ws_arena *arena)
{
    const ws_camera *camera = &ground->model->rules.camera;
    int32_t last = (int32_t)ground->model->side - 1, across = camera->dx * (int32_t)camera->range,
            down = camera->dy * (int32_t)camera->range;
    ws_box halo = {WS_MIN(across, 0), WS_MIN(down, 0), last + WS_MAX(across, 0), last + WS_MAX(down, 0)};
    int32_t width = halo.x1 - halo.x0 + 1, height = halo.y1 - halo.y0 + 1;
    size_t area = (size_t)ground->model->side * ground->model->side;
    outlook out = {ground,
                   surroundings,
                   arena,
                   halo,
                   .sky = {.size = (size_t)width * (size_t)height,
                           .stride = (size_t)width,
                           .corner = (size_t)-halo.y0 * (size_t)width + (size_t)-halo.x0,
                           .step = (ptrdiff_t)camera->dy * width + camera->dx,
                           .range = camera->range,
                           .rise = camera->rise},
                   .indices = WS_RESERVE(arena, uint16_t, area),
                   .depths = WS_RESERVE(arena, uint16_t, area),
                   .depths_under = WS_NEW(arena, uint16_t, ground->cell->under_count)};
    out.sky.highs = new_bottomless(&out);
    out.sky.horizons = WS_RESERVE(arena, int32_t, out.sky.size + WS_SKYLINE_CHUNK);
    return out;
}

bool ws__hilly_depths(const ws_ground *ground, const ws_surroundings *surroundings, ws_arena *arena,
                      ws_depths *depths)
{
    const ws_model *model = ground->model;
    const ws_camera *camera = &model->rules.camera;
    outlook out = new_outlook(ground, surroundings, arena);
    depths->plane_count = ws__bit_width(camera->range);
    depths->planes = WS_NEW(arena, ws_row, (size_t)depths->plane_count * model->side);
    depths->under = out.depths_under;
    if (arena->failed || !ws__visit_halo(camera, camera->range, model->side, add_cell, &out))
        return false;
    model->kernels->count_blockers(&out.sky, ground->cell->tops, model->side, out.depths);
    for (ws_under_walk at = {0}; ws__next_under(ground->cell, &at);)
        if (ws__is_walkable(ground, &at.storey))
            out.depths_under[at.storey.under] =
                count_in_skyline(&out.sky, place_of(&out, (int32_t)at.x, (int32_t)at.y), at.storey.floor);
    if (out.others.count)
        cast_others(&out);
    model->kernels->slice_counts(out.depths, depths);
    return true;
}
