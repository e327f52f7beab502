/* Depths under the sightline rule on a map with floors: each column is tested against the line's height. */
#include "metrics/sight/sight.h"

typedef struct skyline {
    const ws_ground *ground;
    const ws_surroundings *surroundings;
    ws_arena *arena;
    int32_t width, height; /* tiles: the cell and its halo */
    int32_t left, top;     /* where the cell's corner lies */
    int64_t *crests;       /* the height below which each column blocks */
    int64_t highest;
    uint16_t *indices;
} skyline;

static bool add_cell(void *context, int32_t dx, int32_t dy)
{
    skyline *sky = context;
    const ws_cell *cell = sky->ground->cell;
    if (dx || dy)
        cell = sky->surroundings->cell(sky->surroundings->context, cell->x + dx, cell->y + dy);
    if (!cell)
        return true;
    int64_t *lifts = WS_RESERVE(sky->arena, int64_t, cell->piece_count);
    if (!lifts)
        return false;
    for (uint32_t i = 0; i < cell->piece_count; i++)
        lifts[i] = cell->pieces[i].module
                       ? ws__piece_traits(sky->ground->model, &cell->pieces[i]).block_height
                       : INT64_MIN / 2;
    ws__cell_indices(cell, sky->indices);
    int32_t side = (int32_t)cell->side, left = sky->left + dx * side, top = sky->top + dy * side;
    for (int32_t y = WS_MAX(0, -top); y < WS_MIN(side, sky->height - top); y++) {
        for (int32_t x = WS_MAX(0, -left); x < WS_MIN(side, sky->width - left); x++) {
            int64_t crest =
                lifts[sky->indices[y * side + x]] + ws__cell_floor(cell, (uint32_t)x, (uint32_t)y);
            sky->crests[(top + y) * sky->width + left + x] = crest;
            sky->highest = WS_MAX(sky->highest, crest);
        }
    }
    return true;
}

static uint32_t depth_of(const skyline *sky, uint32_t x, uint32_t y)
{
    const ws_camera *camera = &sky->ground->model->rules.camera;
    int32_t at = (sky->top + (int32_t)y) * sky->width + sky->left + (int32_t)x;
    int32_t step = camera->dy * sky->width + camera->dx;
    int64_t line = ws__cell_floor(sky->ground->cell, x, y);
    uint32_t depth = 0;
    for (uint32_t k = 0; k < camera->range && line < sky->highest; k++, line += camera->rise) {
        at += step;
        depth += line < sky->crests[at];
    }
    return depth;
}

bool ws__hilly_depths(const ws_ground *ground, const ws_surroundings *surroundings, ws_arena *arena,
                      ws_depths *depths)
{
    const ws_camera *camera = &ground->model->rules.camera;
    uint32_t side = ground->model->side;
    int32_t range = (int32_t)camera->range;
    skyline sky = {ground,
                   surroundings,
                   arena,
                   .width = (int32_t)side + (camera->dx ? range : 0),
                   .height = (int32_t)side + (camera->dy ? range : 0),
                   .left = camera->dx < 0 ? range : 0,
                   .top = camera->dy < 0 ? range : 0,
                   .highest = INT64_MIN};
    size_t area = (size_t)sky.width * (size_t)sky.height;
    sky.crests = WS_RESERVE(arena, int64_t, area);
    sky.indices = WS_RESERVE(arena, uint16_t, (size_t)side * side);
    depths->plane_count = ws__bit_width(camera->range);
    depths->planes = WS_NEW(arena, ws_row, (size_t)depths->plane_count * side);
    if (arena->failed)
        return false;
    for (size_t i = 0; i < area; i++)
        sky.crests[i] = INT64_MIN;
    if (!ws__visit_halo(camera, camera->range, side, add_cell, &sky))
        return false;
    for (uint32_t y = 0; y < side; y++)
        for (uint32_t x = ws__row_next(&ground->walkable[y], 0); x < side;
             x = ws__row_next(&ground->walkable[y], x + 1))
            for (uint32_t bits = depth_of(&sky, x, y); bits; bits &= bits - 1)
                ws__row_set(&depths->planes[(uint32_t)__builtin_ctz(bits) * side + y], x);
    return true;
}
