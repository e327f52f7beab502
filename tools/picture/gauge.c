#include "tools/picture/gauge.h"

#include "tools/base/failure.h"
#include "tools/base/geometry.h"
#include "tools/base/list.h"
#include "tools/picture/colours.h"

#include <stdlib.h>

typedef struct reading {
    int32_t z;
    strain level;
    uint32_t next; /* of the same square, plus 1 */
} reading;

/* Covers the whole blocks that the box meets, and widens the box to the grid's squares. */
static bool grid_open(gauge_grid *grid, int64_t side, int64_t block, ws_box *box)
{
    area squares = {floor_div(box->x0 & -block, side), floor_div(box->y0 & -block, side),
                    floor_div(box->x1 | (block - 1), side) + 1, floor_div(box->y1 | (block - 1), side) + 1};
    *box =
        (ws_box){clamped_coordinate(squares.left * side), clamped_coordinate(squares.top * side),
                 clamped_coordinate(squares.right * side - 1), clamped_coordinate(squares.bottom * side - 1)};
    *grid = (gauge_grid){side, squares,
                         calloc((size_t)(squares.right - squares.left),
                                (size_t)(squares.bottom - squares.top) * sizeof *grid->values)};
    return grid->values;
}

static uint32_t *grid_at(const gauge_grid *grid, int64_t x, int64_t y)
{
    const area *extent = &grid->extent;
    return &grid->values[(floor_div(y, grid->side) - extent->top) * (extent->right - extent->left) +
                         floor_div(x, grid->side) - extent->left];
}

/* A block then covers several samples, and shows the worst. */
static bool is_coarse(const map_view *view)
{
    return view->stride > view->rules->view_stride;
}

static bool take_cell(void *context, const ws_square *cell)
{
    gauge *meter = context;
    *grid_at(&meter->cells, cell->bounds.x0, cell->bounds.y0) =
        strain_of_square(meter->view, OVERLAY_STREAMING, cell);
    return true;
}

static bool make_room(gauge *meter)
{
    if (meter->count < meter->capacity)
        return true;
    meter->out_of_memory =
        meter->count >= UINT32_MAX / 2 ||
        !list_grow((void *)&meter->readings, &meter->capacity, meter->count + 1, sizeof *meter->readings);
    return !meter->out_of_memory;
}

static bool take_sample(void *context, const ws_viewpoint *sample)
{
    gauge *meter = context;
    const map_view *view = meter->view;
    uint32_t *first = grid_at(&meter->lattice, sample->at.x, sample->at.y);
    const uint64_t amounts[WS_MEASURE_LIMIT] = {
        [WS_MEASURE_PLANES] = sample->planes->amount, [WS_MEASURE_COST] = sample->cost->amount};
    strain level = strain_of(view, OVERLAY_VIEW, amounts);
    if (is_coarse(view) && sample->at.z > view->z)
        return true;
    if (is_coarse(view) && *first) {
        reading *worst = &meter->readings[*first - 1];
        worst->level = level > worst->level ? level : worst->level;
    } else if (make_room(meter)) {
        meter->readings[meter->count++] = (reading){sample->at.z, level, *first};
        *first = meter->count;
    }
    return !meter->out_of_memory;
}

static ws_status read_cells(gauge *meter, ws_box box, ws_error *error)
{
    const map_view *view = meter->view;
    if (!grid_open(&meter->cells, view->cell_side, view->stride, &box))
        return fail_for_memory(error);
    return ws_snapshot_squares(view->snapshot, view->map, box, view->cell_side, take_cell, meter, error);
}

static ws_status read_samples(gauge *meter, ws_box box, ws_error *error)
{
    const map_view *view = meter->view;
    if (!grid_open(&meter->lattice, greater(view->rules->view_stride, view->stride), view->stride, &box))
        return fail_for_memory(error);
    ws_status status =
        ws_snapshot_stored_viewpoints(view->snapshot, view->map, box, take_sample, meter, error);
    return meter->out_of_memory ? fail_for_memory(error) : status;
}

ws_status gauge_read(gauge *meter, const map_view *view, ws_box box, ws_error *error)
{
    *meter = (gauge){.view = view};
    ws_status status = view->overlays & OVERLAY_STREAMING ? read_cells(meter, box, error) : WS_OK;
    return status == WS_OK && view->overlays & OVERLAY_VIEW ? read_samples(meter, box, error) : status;
}

void gauge_free(gauge *meter)
{
    free(meter->cells.values);
    free(meter->lattice.values);
    free(meter->readings);
}

static bool bears_players(const ws_slab *slab)
{
    return (slab->flags & (WS_SLAB_WALKABLE | WS_SLAB_UNREACHABLE)) == WS_SLAB_WALKABLE;
}

static int64_t gap_between(const reading *sample, const ws_slab *slab)
{
    return llabs((int64_t)sample->z - slab->top);
}

/* A surface and a sample of its square go together if each is the nearest in height to the other. */
static strain strain_of_storey(const gauge *meter, uint32_t place, const ws_slab *first, const ws_slab *end,
                               const ws_slab *slab)
{
    const reading *nearest = &meter->readings[place - 1];
    for (place = nearest->next; place; place = meter->readings[place - 1].next)
        if (gap_between(&meter->readings[place - 1], slab) < gap_between(nearest, slab))
            nearest = &meter->readings[place - 1];
    for (const ws_slab *other = first; other < end; other++)
        if (bears_players(other) && gap_between(nearest, other) < gap_between(nearest, slab))
            return STRAIN_NONE;
    return nearest->level;
}

strain gauge_strain(const gauge *meter, const ws_plot *plot, uint32_t x, uint32_t y, const ws_slab *slab)
{
    if (!(meter->view->overlays & OVERLAY_BUDGETS) || !plot->has_verdicts)
        return STRAIN_NONE;
    int64_t east = plot->box.x0 + (int64_t)x * plot->stride + plot->stride / 2;
    int64_t south = plot->box.y0 + (int64_t)y * plot->stride + plot->stride / 2;
    const uint32_t *firsts = &plot->firsts[(size_t)y * plot->width + x];
    const ws_slab *first = &plot->slabs[firsts[0]], *end = &plot->slabs[firsts[1]];
    strain memory =
        meter->cells.values && bears_players(slab) ? *grid_at(&meter->cells, east, south) : STRAIN_NONE;
    uint32_t place = meter->lattice.values ? *grid_at(&meter->lattice, east, south) : 0;
    strain seen = STRAIN_NONE;
    if (place && is_coarse(meter->view))
        seen = slab == surface_below(first, end, meter->view->z) ? meter->readings[place - 1].level
                                                                 : STRAIN_NONE;
    else if (place && bears_players(slab))
        seen = strain_of_storey(meter, place, first, end, slab);
    return seen > memory ? seen : memory;
}
