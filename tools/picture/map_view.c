#include "tools/picture/map_view.h"

#include "tools/base/geometry.h"
#include "tools/picture/colours.h"

enum {
    /* These bound the cells behind a picture's pixels, and so its cost, whatever the size of the world. */
    WIDEST_STRIDE = 8,
    LEAST_CELL_BLOCKS = 4,
    FEW_CELLS = 64,
    SQUARE_BLOCKS = 8
};

ws_status map_view_open(map_view *view, ws_snapshot *snapshot, const ws_map *map, ws_error *error)
{
    double steepness = vector_length(map->transform->z_axis) / vector_length(map->transform->x_axis);
    *view = (map_view){.snapshot = snapshot,
                       .map = map,
                       .cell_side = ws_snapshot_info(snapshot)->cell_side,
                       .box = map->bounds,
                       .z = PICTURE_TOP,
                       /* A flat source scales its tiles to pixels, and says nothing of heights. */
                       .steepness = map->has_heights && isnormal(steepness) ? steepness : 1};
    ws_status status = ws_snapshot_rules(snapshot, map, &view->rules, error);
    return status == WS_OK ? ws_snapshot_looks(snapshot, map, &view->looks, error) : status;
}

void map_view_set_overlays(map_view *view, uint32_t overlays)
{
    uint32_t measured = view->map->scanned ? budget_overlays(view->rules) : 0;
    view->overlays = overlays & (measured | ~(uint32_t)OVERLAY_BUDGETS);
}

void map_view_set_stride(map_view *view, uint32_t stride)
{
    view->stride = stride;
    view->is_far = stride > view->cell_side ||
                   (view->map->cell_count > FEW_CELLS &&
                    (stride > WIDEST_STRIDE || stride * LEAST_CELL_BLOCKS > view->cell_side));
}

uint32_t map_view_square_side(const map_view *view)
{
    return (uint32_t)lesser(greater(view->cell_side, (int64_t)view->stride * SQUARE_BLOCKS), 1U << 31);
}

int64_t map_view_least_square(const map_view *view)
{
    const ws_box *all = &view->map->bounds;
    double spanned = ((double)all->x1 - all->x0 + 1) * ((double)all->y1 - all->y0 + 1);
    double covered = (double)view->map->cell_count * view->cell_side * view->cell_side;
    return view->is_far && covered * 4 < spanned ? (int64_t)view->stride * SQUARE_BLOCKS : 0;
}

/* Lengthens a stretch about its middle, and keeps it from `first` to `last`. */
static void lengthen(int32_t *from, int32_t *to, int64_t length, int32_t first, int32_t last)
{
    int64_t lacking = length - ((int64_t)*to - *from + 1);
    if (lacking <= 0)
        return;
    *from = (int32_t)greater(lesser(*from - lacking / 2, last - length + 1), first);
    *to = (int32_t)lesser(*from + length - 1, last);
}

bool map_view_place_square(const map_view *view, const ws_square *square, ws_box *box)
{
    const ws_box *own = &square->bounds;
    if (!map_view_clip(view, (area){own->x0, own->y0, (int64_t)own->x1 + 1, (int64_t)own->y1 + 1}, box))
        return false;
    int64_t least = map_view_least_square(view);
    lengthen(&box->x0, &box->x1, least, view->box.x0, view->box.x1);
    lengthen(&box->y0, &box->y1, least, view->box.y0, view->box.y1);
    return true;
}

spot map_view_project(const map_view *view, double x, double y, double z)
{
    if (!view->isometric) {
        double scale = (double)view->block_pixels / view->stride;
        return (spot){view->origin.x + x * scale, view->origin.y + y * scale};
    }
    /* The projection is linear, so its two axes place what lies between whole tiles too. */
    int32_t width = (int32_t)greater(view->rules->tile_w, 2),
            height = (int32_t)greater(view->rules->tile_h, 2);
    int64_t east[2], south[2];
    ws_to_isometric(1, 0, width, height, east);
    ws_to_isometric(0, 1, width, height, south);
    return (spot){view->origin.x + (x * (double)east[0] + y * (double)south[0]) * view->zoom,
                  view->origin.y + (x * (double)east[1] + y * (double)south[1]) * view->zoom -
                      z * view->rise};
}

bool map_view_clip(const map_view *view, area tiles, ws_box *box)
{
    const ws_box *own = &view->box;
    tiles = area_overlap(tiles, (area){own->x0, own->y0, (int64_t)own->x1 + 1, (int64_t)own->y1 + 1});
    if (area_is_empty(tiles))
        return false;
    *box = (ws_box){(int32_t)tiles.left, (int32_t)tiles.top, (int32_t)(tiles.right - 1),
                    (int32_t)(tiles.bottom - 1)};
    return true;
}

ws_status map_view_read(const map_view *view, ws_box box, bool shape_only, ws_plot_visitor visit,
                        void *context, ws_error *error)
{
    ws_plot_query query = WS_PLOT_QUERY_INIT;
    query.box = box;
    query.stride = view->stride;
    query.favoured = (view->overlays & OVERLAY_UNREACHABLE ? WS_SLAB_UNREACHABLE : 0) |
                     (view->overlays & OVERLAY_TRAPPED ? WS_SLAB_TRAPPED : 0);
    query.shape_only = shape_only || !(view->overlays & (OVERLAY_VERDICTS | OVERLAY_BUDGETS));
    return ws_snapshot_plots(view->snapshot, view->map, &query, visit, context, error);
}

const ws_slab *surface_below(const ws_slab *first, const ws_slab *end, int32_t z)
{
    for (; end > first; end--)
        if (end[-1].flags & WS_SLAB_SURFACE && end[-1].top <= z)
            return end - 1;
    return NULL;
}

static bool note_heights(void *context, const ws_plot *plot)
{
    map_view *view = context;
    const ws_slab *end = &plot->slabs[plot->firsts[(size_t)plot->width * plot->height]];
    for (const ws_slab *slab = plot->slabs; slab < end; slab++) {
        if (slab->flags & WS_SLAB_ENDLESS || slab->bottom > view->z)
            continue;
        int64_t top = lesser(slab->top, view->z);
        int64_t standing = view->isometric && !(slab->flags & WS_SLAB_WALKABLE) ? slab->block_height : 0;
        bool shows_bottom = view->isometric && !(slab->flags & WS_SLAB_BOTTOMLESS);
        view->has_overhangs |= shows_bottom;
        view->lowest = (int32_t)lesser(view->lowest, shows_bottom ? slab->bottom : top);
        view->highest = (int32_t)greater(view->highest, lesser(top + standing, INT32_MAX));
    }
    return true;
}

ws_status map_view_measure_heights(map_view *view, ws_error *error)
{
    ws_status status = WS_OK;
    view->lowest = INT32_MAX;
    view->highest = INT32_MIN;
    if (!view->is_far && (view->isometric || view->map->has_heights))
        status = map_view_read(view, view->box, true, note_heights, view, error);
    if (view->lowest > view->highest)
        view->lowest = view->highest = 0;
    return status;
}

ws_status picture_heights(ws_snapshot *snapshot, const ws_map *map, int32_t heights[2], ws_error *error)
{
    enum {
        SAMPLES = 12, /* squares across and down */
        SAMPLE_SIDE = 256
    };
    map_view view;
    ws_status status = map_view_open(&view, snapshot, map, error);
    view.stride = 1;
    view.lowest = INT32_MAX;
    view.highest = INT32_MIN;
    ws_box all = map->bounds, box;
    int64_t across = greater(((int64_t)all.x1 - all.x0) / SAMPLES + 1, SAMPLE_SIDE);
    int64_t down = greater(((int64_t)all.y1 - all.y0) / SAMPLES + 1, SAMPLE_SIDE);
    for (int64_t y = all.y0; map->has_heights && y <= all.y1; y += down)
        for (int64_t x = all.x0; status == WS_OK && x <= all.x1; x += across)
            if (map_view_clip(&view, (area){x, y, x + SAMPLE_SIDE, y + SAMPLE_SIDE}, &box))
                status = map_view_read(&view, box, true, note_heights, &view, error);
    bool found = view.lowest <= view.highest;
    heights[0] = found ? view.lowest : 0;
    heights[1] = found ? view.highest : 0;
    return status;
}
