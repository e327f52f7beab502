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

ws_status map_view_open(map_view *sight, ws_snapshot *snapshot, const ws_map *map, ws_error *error)
{
    double steepness = vector_length(map->transform->z_axis) / vector_length(map->transform->x_axis);
    *sight = (map_view){.snapshot = snapshot,
                        .map = map,
                        .cell_side = ws_snapshot_info(snapshot)->cell_side,
                        .box = map->bounds,
                        .z = PICTURE_TOP,
                        /* A flat source scales its tiles to pixels, and says nothing of heights. */
                        .steepness = map->has_heights && isnormal(steepness) ? steepness : 1};
    ws_status status = ws_snapshot_rules(snapshot, map, &sight->rules, error);
    return status == WS_OK ? ws_snapshot_looks(snapshot, map, &sight->looks, error) : status;
}

void map_view_set_overlays(map_view *sight, uint32_t overlays)
{
    uint32_t measured = sight->map->scanned ? budget_overlays(sight->rules) : 0;
    sight->overlays = overlays & (measured | ~(uint32_t)OVERLAY_BUDGETS);
}

void map_view_set_stride(map_view *sight, uint32_t stride)
{
    sight->stride = stride;
    sight->is_far = stride > sight->cell_side ||
                    (sight->map->cell_count > FEW_CELLS &&
                     (stride > WIDEST_STRIDE || stride * LEAST_CELL_BLOCKS > sight->cell_side));
}

uint32_t map_view_square_side(const map_view *sight)
{
    return (uint32_t)lesser(greater(sight->cell_side, (int64_t)sight->stride * SQUARE_BLOCKS), 1U << 31);
}

int64_t map_view_least_square(const map_view *sight)
{
    const ws_box *all = &sight->map->bounds;
    double spanned = ((double)all->x1 - all->x0 + 1) * ((double)all->y1 - all->y0 + 1);
    double covered = (double)sight->map->cell_count * sight->cell_side * sight->cell_side;
    return sight->is_far && covered * 4 < spanned ? (int64_t)sight->stride * SQUARE_BLOCKS : 0;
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

bool map_view_place_square(const map_view *sight, const ws_square *square, ws_box *box)
{
    const ws_box *own = &square->bounds;
    if (!map_view_clip(sight, (area){own->x0, own->y0, (int64_t)own->x1 + 1, (int64_t)own->y1 + 1}, box))
        return false;
    int64_t least = map_view_least_square(sight);
    lengthen(&box->x0, &box->x1, least, sight->box.x0, sight->box.x1);
    lengthen(&box->y0, &box->y1, least, sight->box.y0, sight->box.y1);
    return true;
}

spot map_view_project(const map_view *sight, double x, double y, double z)
{
    if (!sight->isometric) {
        double scale = (double)sight->block_pixels / sight->stride;
        return (spot){sight->origin.x + x * scale, sight->origin.y + y * scale};
    }
    /* The projection is linear, so its two axes place what lies between whole tiles too. */
    int32_t width = (int32_t)greater(sight->rules->tile_w, 2),
            height = (int32_t)greater(sight->rules->tile_h, 2);
    int64_t east[2], south[2];
    ws_to_isometric(1, 0, width, height, east);
    ws_to_isometric(0, 1, width, height, south);
    return (spot){sight->origin.x + (x * (double)east[0] + y * (double)south[0]) * sight->zoom,
                  sight->origin.y + (x * (double)east[1] + y * (double)south[1]) * sight->zoom -
                      z * sight->rise};
}

bool map_view_clip(const map_view *sight, area tiles, ws_box *box)
{
    const ws_box *own = &sight->box;
    tiles = area_overlap(tiles, (area){own->x0, own->y0, (int64_t)own->x1 + 1, (int64_t)own->y1 + 1});
    if (area_is_empty(tiles))
        return false;
    *box = (ws_box){(int32_t)tiles.left, (int32_t)tiles.top, (int32_t)(tiles.right - 1),
                    (int32_t)(tiles.bottom - 1)};
    return true;
}

ws_status map_view_read(const map_view *sight, ws_box box, bool shape_only, ws_plot_visitor visit,
                        void *context, ws_error *error)
{
    ws_plot_query query = WS_PLOT_QUERY_INIT;
    query.box = box;
    query.stride = sight->stride;
    query.favoured = (sight->overlays & OVERLAY_UNREACHABLE ? WS_SLAB_UNREACHABLE : 0) |
                     (sight->overlays & OVERLAY_TRAPPED ? WS_SLAB_TRAPPED : 0);
    query.shape_only = shape_only || !(sight->overlays & (OVERLAY_VERDICTS | OVERLAY_BUDGETS));
    return ws_snapshot_plots(sight->snapshot, sight->map, &query, visit, context, error);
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
    map_view *sight = context;
    const ws_slab *end = &plot->slabs[plot->firsts[(size_t)plot->width * plot->height]];
    for (const ws_slab *slab = plot->slabs; slab < end; slab++) {
        if (slab->flags & WS_SLAB_ENDLESS || slab->bottom > sight->z)
            continue;
        int64_t top = lesser(slab->top, sight->z);
        int64_t standing = sight->isometric && !(slab->flags & WS_SLAB_WALKABLE) ? slab->block_height : 0;
        bool shows_bottom = sight->isometric && !(slab->flags & WS_SLAB_BOTTOMLESS);
        sight->has_overhangs |= shows_bottom;
        sight->lowest = (int32_t)lesser(sight->lowest, shows_bottom ? slab->bottom : top);
        sight->highest = (int32_t)greater(sight->highest, lesser(top + standing, INT32_MAX));
    }
    return true;
}

ws_status map_view_measure_heights(map_view *sight, ws_error *error)
{
    ws_status status = WS_OK;
    sight->lowest = INT32_MAX;
    sight->highest = INT32_MIN;
    if (!sight->is_far && (sight->isometric || sight->map->has_heights))
        status = map_view_read(sight, sight->box, true, note_heights, sight, error);
    if (sight->lowest > sight->highest)
        sight->lowest = sight->highest = 0;
    return status;
}

ws_status picture_heights(ws_snapshot *snapshot, const ws_map *map, int32_t heights[2], ws_error *error)
{
    enum {
        SAMPLES = 12, /* squares across and down */
        SAMPLE_SIDE = 256
    };
    map_view sight;
    ws_status status = map_view_open(&sight, snapshot, map, error);
    sight.stride = 1;
    sight.lowest = INT32_MAX;
    sight.highest = INT32_MIN;
    ws_box all = map->bounds, box;
    int64_t across = greater(((int64_t)all.x1 - all.x0) / SAMPLES + 1, SAMPLE_SIDE);
    int64_t down = greater(((int64_t)all.y1 - all.y0) / SAMPLES + 1, SAMPLE_SIDE);
    for (int64_t y = all.y0; map->has_heights && y <= all.y1; y += down)
        for (int64_t x = all.x0; status == WS_OK && x <= all.x1; x += across)
            if (map_view_clip(&sight, (area){x, y, x + SAMPLE_SIDE, y + SAMPLE_SIDE}, &box))
                status = map_view_read(&sight, box, true, note_heights, &sight, error);
    bool found = sight.lowest <= sight.highest;
    heights[0] = found ? sight.lowest : 0;
    heights[1] = found ? sight.highest : 0;
    return status;
}
