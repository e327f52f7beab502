/* Depths where heights play no part: each blocker casts a shadow of a fixed length. */
#include "metrics/sight/sight.h"

#include <string.h>

typedef struct halo_builder {
    const ws_ground *ground;
    const ws_surroundings *surroundings;
    ws_arena *arena;
    ws_shadows shadows;
    bool *lengths_used;
    uint32_t row_count;
    ws_row *selected;
} halo_builder;

/* Copies rows of a cell whose corner is at bit `left` and row `top` of the plane, as far as they fit. */
static void paste_rows(const halo_builder *halo, uint64_t *plane, int32_t left, int32_t top,
                       int32_t first_row, int32_t end_row)
{
    int32_t side = (int32_t)halo->ground->model->side, stride = (int32_t)halo->shadows.stride;
    if (side == WS_ROW_BITS && left >= 0 && left / 64 + WS_ROW_WORDS <= stride) {
        const ws_row *selected = halo->selected;
        for (int32_t y = first_row; y < end_row; y++)
            memcpy(plane + (ptrdiff_t)(top + y) * stride + left / 64, &selected[y], sizeof *selected);
        return;
    }
    for (int32_t word = 0; word * 64 < side; word++) {
        int32_t bit = left + word * 64;
        if (bit < 0 || bit / 64 >= stride)
            continue;
        uint64_t *column = plane + bit / 64;
        for (int32_t y = first_row; y < end_row; y++)
            column[(ptrdiff_t)(top + y) * stride] |= halo->selected[y][word] << (bit % 64);
    }
}

static bool add_cell(void *context, int32_t dx, int32_t dy)
{
    halo_builder *halo = context;
    const ws_model *model = halo->ground->model;
    const ws_cell *cell = halo->ground->cell;
    if (dx || dy)
        cell = halo->surroundings->cell(halo->surroundings->context, cell->x + dx, cell->y + dy);
    if (!cell)
        return true;
    uint32_t *lengths = WS_RESERVE(halo->arena, uint32_t, cell->piece_count), any_bits = 0;
    bool *chosen = WS_RESERVE(halo->arena, bool, cell->piece_count);
    if (!lengths || !chosen)
        return false;
    for (uint32_t i = 0; i < cell->piece_count; i++) {
        int32_t height = ws__piece_traits(model, &cell->pieces[i]).block_height;
        lengths[i] = WS_MIN(ws__shadow_length(&model->rules.camera, height), halo->shadows.longest);
        halo->lengths_used[lengths[i]] = true;
        any_bits |= lengths[i];
    }
    int32_t side = (int32_t)model->side;
    int32_t left = (int32_t)halo->shadows.left + dx * side, top = (int32_t)halo->shadows.top + dy * side;
    int32_t first_row = WS_MAX(0, -top), end_row = WS_MIN(side, (int32_t)halo->row_count - top);
    for (; any_bits; any_bits &= any_bits - 1) {
        uint32_t plane = (uint32_t)__builtin_ctz(any_bits);
        for (uint32_t i = 0; i < cell->piece_count; i++)
            chosen[i] = lengths[i] >> plane & 1;
        ws__select_surfaces(model, cell, chosen, (uint32_t)first_row, (uint32_t)end_row, halo->selected);
        paste_rows(halo, halo->shadows.planes + plane * halo->shadows.size, left, top, first_row, end_row);
    }
    return true;
}

bool ws__level_depths(const ws_ground *ground, const ws_surroundings *surroundings, ws_arena *arena,
                      ws_depths *depths)
{
    const ws_model *model = ground->model;
    const ws_camera *camera = &model->rules.camera;
    uint32_t longest = ws__halo_tiles(model), margin_words = camera->dx ? (longest + 63) / 64 : 0;
    halo_builder halo = {ground, surroundings, arena, .row_count = model->side + (camera->dy ? longest : 0)};
    ws_shadows *shadows = &halo.shadows;
    *shadows = (ws_shadows){.plane_count = ws__bit_width(longest),
                            .stride = WS_ROW_WORDS + margin_words,
                            .left = camera->dx < 0 ? margin_words * 64 : 0,
                            .top = camera->dy < 0 ? longest : 0,
                            .dx = camera->dx,
                            .dy = camera->dy,
                            .longest = longest};
    /* At least one word past the last row for loads that straddle words. */
    shadows->size = (halo.row_count * shadows->stride / WS_SHADOW_STEP + 1) * WS_SHADOW_STEP;
    shadows->planes = WS_NEW(arena, uint64_t, shadows->size * shadows->plane_count);
    shadows->lit = WS_NEW(arena, uint64_t, shadows->size);
    shadows->lengths_used = halo.lengths_used = WS_NEW(arena, bool, longest + 1);
    halo.selected = WS_RESERVE(arena, ws_row, model->side);
    depths->planes = WS_RESERVE(arena, ws_row, (size_t)shadows->plane_count * model->side);
    if (arena->failed || !ws__visit_halo(camera, longest, model->side, add_cell, &halo))
        return false;
    model->kernels->cast_shadows(shadows, depths);
    return true;
}
