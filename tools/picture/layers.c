/* Paints a view: the ground, and then what lies over it. */
#include "tools/base/failure.h"
#include "tools/picture/colours.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_GRID_PIXELS = 16
};

void paint_outline(const map_view *view, const canvas *band, ws_box box, double z, double width,
                   uint32_t colour)
{
    spot corners[4] = {map_view_project(view, box.x0, box.y0, z),
                       map_view_project(view, box.x1 + 1.0, box.y0, z),
                       map_view_project(view, box.x1 + 1.0, box.y1 + 1.0, z),
                       map_view_project(view, box.x0, box.y1 + 1.0, z)};
    for (size_t i = 0; i < 4; i++)
        canvas_line(band, corners[i], corners[(i + 1) % 4], width, colour, 1);
}

/* The tiles that a top-down band shows. */
static bool tiles_in_band(const map_view *view, const canvas *band, ws_box *box)
{
    double tiles = (double)view->stride / view->block_pixels;
    return map_view_clip(view,
                         (area){(int64_t)floor(((double)band->clip.left - view->origin.x) * tiles),
                                (int64_t)floor(((double)band->clip.top - view->origin.y) * tiles),
                                (int64_t)ceil(((double)band->clip.right - view->origin.x) * tiles),
                                (int64_t)ceil(((double)band->clip.bottom - view->origin.y) * tiles)},
                         box);
}

typedef struct window_painter {
    const map_view *view;
    const canvas *band;
} window_painter;

static bool paint_window(void *context, const ws_finding *finding)
{
    const window_painter *painter = context;
    const map_view *view = painter->view;
    ws_box box = finding->bounds;
    if (view->isometric) {
        if (map_view_clip(view, (area){box.x0, box.y0, (int64_t)box.x1 + 1, (int64_t)box.y1 + 1}, &box)) {
            paint_outline(view, painter->band, box, view->lowest, 5, COLOUR_BACKGROUND);
            paint_outline(view, painter->band, box, view->lowest, 3, COLOUR_REUSE);
        }
        return true;
    }
    spot from = map_view_project(view, box.x0, box.y0, 0),
         to = map_view_project(view, box.x1 + 1.0, box.y1 + 1.0, 0);
    area whole = {(int64_t)floor(from.x), (int64_t)floor(from.y), (int64_t)ceil(to.x), (int64_t)ceil(to.y)};
    area seen = area_overlap(whole, painter->band->clip);
    int64_t slant = (int64_t)(view->origin.y - view->origin.x); /* so that the stripes of map tiles meet */
    for (int64_t y = seen.top; y < seen.bottom; y++)
        for (int64_t x = seen.left; x < seen.right; x++)
            if ((uint64_t)(x - y + slant) % 8 < 2 || x == whole.left || y == whole.top ||
                x == whole.right - 1 || y == whole.bottom - 1)
                *canvas_at(painter->band, x, y) = mix(*canvas_at(painter->band, x, y), COLOUR_REUSE, 1);
            else if ((uint64_t)(x - y + slant) % 8 == 2)
                *canvas_at(painter->band, x, y) = lit(*canvas_at(painter->band, x, y), -0.5);
    return true;
}

static ws_status paint_windows(const map_view *view, const canvas *band, ws_box box, ws_error *error)
{
    ws_query query = WS_QUERY_INIT;
    query.map = view->map->id;
    query.place = WS_PLACE_BOX;
    query.box = box;
    query.kinds = 1U << WS_KIND_REUSE;
    query.brief = true;
    return ws_snapshot_findings(view->snapshot, &query, paint_window, &(window_painter){view, band}, error);
}

static void paint_grid_line(const map_view *view, const canvas *band, spot from, spot to)
{
    if (view->isometric) {
        canvas_line(band, from, to, 1, COLOUR_GRID, 0.7);
        return;
    }
    /* Dark beside light shows on any ground. */
    area line = {(int64_t)floor(from.x), (int64_t)floor(from.y), (int64_t)floor(to.x), (int64_t)floor(to.y)};
    int64_t across = line.left == line.right, down = !across;
    canvas_tint(band, (area){line.left, line.top, line.right + across, line.bottom + down}, COLOUR_GRID, 0.8);
    canvas_tint(band,
                (area){line.left + across, line.top + down, line.right + 2 * across, line.bottom + 2 * down},
                0, 0.35);
}

static void paint_grid(const map_view *view, const canvas *band, ws_box box)
{
    /* Where cells are too small to tell apart, only every second line is drawn, or every fourth. */
    int64_t step = view->cell_side;
    while (map_view_project(view, (double)step, 0, 0).x - view->origin.x < LEAST_GRID_PIXELS)
        step *= 2;
    double z = view->lowest;
    for (int64_t x = -floor_div(-(int64_t)box.x0, step) * step; x <= box.x1; x += step)
        paint_grid_line(view, band, map_view_project(view, (double)x, box.y0, z),
                        map_view_project(view, (double)x, box.y1 + 1.0, z));
    for (int64_t y = -floor_div(-(int64_t)box.y0, step) * step; y <= box.y1; y += step)
        paint_grid_line(view, band, map_view_project(view, box.x0, (double)y, z),
                        map_view_project(view, box.x1 + 1.0, (double)y, z));
}

static ws_status paint_layers(const map_view *view, const canvas *band, ws_error *error)
{
    ws_box box = view->box;
    if (!view->isometric && !tiles_in_band(view, band, &box))
        return WS_OK;
    ws_status status = view->isometric ? paint_isometric(view, band, error)
                       : view->is_far  ? paint_heat(view, band, box, error)
                                       : paint_plan(view, band, box, error);
    if (view->overlays & OVERLAY_BUDGETS)
        stripe_overruns(band, view->origin);
    if (status == WS_OK && view->overlays & OVERLAY_REUSE && !view->is_far &&
        view->map->finding_counts[WS_KIND_REUSE])
        status = paint_windows(view, band, box, error);
    /* Isometric ground has heights, so it draws the grid on itself. */
    if (status == WS_OK && view->overlays & OVERLAY_GRID && (!view->isometric || view->is_far))
        paint_grid(view, band, box);
    return status;
}

typedef struct rarity_search {
    const ws_map_looks *looks;
    bool *used_once;
} rarity_search;

static bool note_use(void *context, const ws_module_use *use)
{
    const rarity_search *search = context;
    for (uint32_t i = 0; use->placements == 1 && i < search->looks->count; i++)
        if (strcmp(search->looks->modules[i]->id, use->module) == 0) {
            search->used_once[i] = true;
            break;
        }
    return true;
}

ws_status paint_view(const map_view *view, const canvas *band, ws_error *error)
{
    if (!(view->overlays & OVERLAY_REUSE) || view->is_far || !view->map->scanned)
        return paint_layers(view, band, error);
    rarity_search search = {view->looks, calloc(view->looks->count + 1, sizeof(bool))};
    if (!search.used_once)
        return fail_for_memory(error);
    map_view marked = *view;
    marked.used_once = search.used_once;
    ws_status status = ws_snapshot_modules(view->snapshot, view->map, note_use, &search, error);
    if (status == WS_OK)
        status = paint_layers(&marked, band, error);
    free(search.used_once);
    return status;
}
