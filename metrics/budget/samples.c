#include "metrics/budget/samples.h"

#include "metrics/reach/reach.h"

#include <string.h>

/* How far a coordinate lies past the last line of the lattice. */
static int64_t past_line(int64_t coordinate, uint32_t stride)
{
    int64_t rest = (coordinate - stride / 2) % stride;
    return rest < 0 ? rest + stride : rest;
}

ws_box ws__lattice_in(ws_box box, uint32_t stride)
{
    int64_t x0 = (int64_t)box.x0 + stride - 1, y0 = (int64_t)box.y0 + stride - 1;
    x0 -= past_line(x0, stride);
    y0 -= past_line(y0, stride);
    if (x0 > box.x1 || y0 > box.y1)
        return WS_NO_BOX;
    return ws__box_clamped(x0, y0, box.x1 - past_line(box.x1, stride), box.y1 - past_line(box.y1, stride));
}

static bool list_column(const ws_ground *ground, const ws_cell_regions *regions, uint32_t x, uint32_t y,
                        ws_arena *arena, ws_cell_samples *samples)
{
    for (ws_storey storey = {0}; ws__next_storey(ground->cell, x, y, &storey);) {
        if (!ws__is_walkable(ground, &storey))
            continue;
        ws_cell_sample sample = {.at = ws__point_of(ground, x, y, &storey)};
        if (regions)
            sample.component = regions->component_of[ws__region_at(regions, x, y, &storey)];
        if (!WS_PUSH(arena, samples, sample))
            return false;
    }
    return true;
}

bool ws__list_samples(const ws_ground *ground, const ws_cell_regions *regions, ws_arena *arena,
                      ws_cell_samples *samples)
{
    uint32_t stride = ground->model->rules.view.stride;
    ws_key key = ws__cell_key(ground->cell->x, ground->cell->y);
    ws_box lattice = ws__lattice_in(ws__key_box(key, ground->cell->side), stride);
    *samples = (ws_cell_samples){0};
    for (int64_t y = lattice.y0; y <= lattice.y1; y += stride)
        for (int64_t x = lattice.x0; x <= lattice.x1; x += stride)
            if (!list_column(ground, regions, (uint32_t)(x - ground->left), (uint32_t)(y - ground->top),
                             arena, samples))
                return false;
    return true;
}

void ws__adopt_looks(ws_cell_samples *samples, const ws_cell_samples *known)
{
    for (size_t i = 0, k = 0; i < samples->count && k < known->count;) {
        ws_cell_sample *own = &samples->items[i];
        int order = ws__point_compare(own->at, known->items[k].at);
        if (order == 0 && known->items[k].viewed) {
            memcpy(own->amounts, known->items[k].amounts, sizeof own->amounts);
            memcpy(own->headings, known->items[k].headings, sizeof own->headings);
            own->viewed = true;
        }
        i += order <= 0;
        k += order >= 0;
    }
}

void ws__forget_looks(ws_cell_samples *samples, const ws_boxes *changes, uint32_t range)
{
    ws_box around = WS_NO_BOX;
    for (size_t i = 0; i < samples->count; i++) {
        ws_point at = samples->items[i].at;
        around = ws__box_join(around, (ws_box){at.x, at.y, at.x, at.y});
    }
    for (size_t k = 0; samples->count && k < changes->count; k++) {
        if (!ws__boxes_within(around, changes->items[k], range))
            continue;
        for (ws_cell_sample *sample = samples->items; sample < samples->items + samples->count; sample++)
            if (sample->viewed && ws__box_within(changes->items[k], sample->at.x, sample->at.y, range))
                sample->viewed = false;
    }
}

size_t ws__stale_samples(const ws_cell_samples *samples)
{
    size_t count = 0;
    for (size_t i = 0; i < samples->count; i++)
        count += !samples->items[i].viewed;
    return count;
}

bool ws__view_samples(ws_eye *eye, const ws_model *model, const ws_surroundings *surroundings,
                      ws_cell_samples *samples, uint64_t *looks)
{
    const ws_view_settings *view = &model->rules.view;
    uint32_t wanted = (view->max_planes ? WS_WANT_PLANES : 0U) | (view->max_cost ? WS_WANT_COST : 0U);
    for (size_t i = 0; i < samples->count; i++) {
        ws_cell_sample *sample = &samples->items[i];
        ws_outlook seen;
        if (sample->viewed)
            continue;
        if (!ws__eye_look(eye, model, surroundings, sample->at, wanted, &seen))
            return false;
        *sample = (ws_cell_sample){sample->at,
                                   sample->component,
                                   {seen.planes.amount, seen.cost.amount},
                                   {(uint8_t)seen.planes.heading, (uint8_t)seen.cost.heading},
                                   true};
        ++*looks;
    }
    return true;
}
