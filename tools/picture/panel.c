#include "tools/picture/panel.h"

#include "tools/base/failure.h"
#include "tools/picture/colours.h"

#include <math.h>

enum {
    WIDEST_TILE = 32, /* pixels, unless a scale is asked for */
    OVERHANG = 8,     /* pixels by which marks may pass the frame */
    RING_OVERHANG = 18
};

/* The tiles of the whole blocks that the view's box meets. */
static area blocks_of(const map_view *view)
{
    int64_t side = view->isometric && view->is_far ? map_view_square_side(view) : view->stride;
    const ws_box *box = &view->box;
    return (area){floor_div(box->x0, side) * side, floor_div(box->y0, side) * side,
                  (floor_div(box->x1, side) + 1) * side, (floor_div(box->y1, side) + 1) * side};
}

/* Sets the panel's size, and the origin that puts its corner at (0, 0). */
static void measure(panel *part)
{
    map_view *view = &part->view;
    area tiles = blocks_of(view);
    double x0 = (double)tiles.left, y0 = (double)tiles.top, x1 = (double)tiles.right,
           y1 = (double)tiles.bottom;
    view->origin = (spot){0, 0};
    double left = floor(map_view_project(view, x0, y1, 0).x),
           right = ceil(map_view_project(view, x1, y0, 0).x);
    double top = floor(map_view_project(view, x0, y0, view->highest).y);
    double bottom = ceil(map_view_project(view, x1, y1, view->isometric ? isometric_base(view) : 0).y);
    view->origin = (spot){-left, -top};
    part->width = (int64_t)(right - left);
    part->height = (int64_t)(bottom - top);
}

static ws_status fit_plan(panel *part, uint32_t scale, uint32_t size, ws_error *error)
{
    map_view *view = &part->view;
    const ws_box *box = &view->box;
    int64_t longest = greater((int64_t)box->x1 - box->x0, (int64_t)box->y1 - box->y0) + 1;
    view->block_pixels = scale ? scale : (uint32_t)lesser(greater(size / longest, 1), WIDEST_TILE);
    for (uint32_t stride = 1;; stride *= 2) {
        map_view_set_stride(view, stride);
        measure(part);
        if (scale || greater(part->width, part->height) <= size)
            break;
    }
    return greater(part->width, part->height) > PICTURE_MAX_SIDE ? WS_OK
                                                                 : map_view_measure_heights(view, error);
}

static void set_tile_width(map_view *view, double pixels)
{
    view->zoom = 1;
    view->origin = (spot){0, 0};
    view->zoom = pixels / 2 / map_view_project(view, 1, 0, 0).x;
    view->rise = pixels / 2 * view->steepness;
}

/* Few maps fill their box, and fewer are tallest at its far corner. */
static ws_status crop(panel *part, ws_error *error)
{
    area extent = {0, 0, part->width, part->height};
    if (part->view.is_far || greater(part->width, part->height) > 2 * (int64_t)PICTURE_MAX_SIDE)
        return WS_OK;
    ws_status status = isometric_extent(&part->view, &extent, error);
    part->view.origin.x -= (double)extent.left;
    part->view.origin.y -= (double)extent.top;
    part->width = greater(extent.right - extent.left, 1);
    part->height = greater(extent.bottom - extent.top, 1);
    return status;
}

static ws_status fit_isometric(panel *part, uint32_t scale, uint32_t size, ws_error *error)
{
    map_view *view = &part->view;
    const ws_box *box = &view->box;
    double across = ((double)box->x1 - box->x0 + (double)box->y1 - box->y0) / 2 + 1;
    double pixels = scale ? scale : fmin(size / across, 2 * WIDEST_TILE);
    uint32_t stride = 1;
    while (pixels * stride < 1)
        stride *= 2;
    map_view_set_stride(view, stride);
    ws_status status = pixels * across > PICTURE_MAX_SIDE ? WS_OK : map_view_measure_heights(view, error);
    /* Heights in fine units would make a needle of the map. */
    double relief = ((double)view->highest - view->lowest) * view->steepness,
           most = fmax((view->has_overhangs ? 2 : 0.3) * across, 24);
    view->steepness *= relief > most ? most / relief : 1;
    for (;;) {
        set_tile_width(view, pixels);
        measure(part);
        int64_t longest = greater(part->width, part->height);
        if (scale || longest <= size)
            return status == WS_OK ? crop(part, error) : status;
        pixels *= (size - 1.0) / (double)longest;
    }
}

ws_status panel_fit(panel *part, ws_snapshot *snapshot, const ws_map *map, const picture_request *request,
                    uint32_t size, ws_error *error)
{
    map_view *view = &part->view;
    ws_status status = map_view_open(view, snapshot, map, error);
    if (status != WS_OK)
        return status;
    if (request->has_box)
        view->box = request->box;
    if (view->box.x0 > view->box.x1) /* a map without tiles */
        view->box = (ws_box){0};
    view->z = request->z;
    map_view_set_overlays(view, request->overlays);
    view->isometric = request->isometric;
    status = (view->isometric ? fit_isometric : fit_plan)(part, request->scale, size, error);
    if (status == WS_OK && view->is_far && !map->scanned)
        return fail(error, WS_NOT_SCANNED,
                    "a far view of the map %s needs its results; run `worldscan scan` first, or draw a box",
                    map->id);
    return status;
}

double panel_scale(const panel *part)
{
    const map_view *view = &part->view;
    return (map_view_project(view, 1, 0, 0).x - view->origin.x) * (view->isometric ? 2 : 1);
}

static area with_overhang(area frame, int64_t pixels)
{
    return (area){frame.left - pixels, frame.top - pixels, frame.right + pixels, frame.bottom + pixels};
}

ws_status panel_place(panel *part, int64_t left, int64_t top, ws_error *error)
{
    part->view.origin.x += (double)left;
    part->view.origin.y += (double)top;
    part->frame = (area){left, top, left + part->width, top + part->height};
    return marks_find(&part->view, with_overhang(part->frame, OVERHANG), &part->found, error);
}

/* An arrow that leaves a ring. */
static void paint_heading(const map_view *view, const canvas *band, spot centre, double radius,
                          uint32_t heading)
{
    double angle = heading * acos(-1) / 180;
    spot step = map_view_project(view, 1e6 * sin(angle), -1e6 * cos(angle), 0);
    double length = hypot(step.x - view->origin.x, step.y - view->origin.y);
    double x = (step.x - view->origin.x) / length, y = (step.y - view->origin.y) / length;
    spot tip = {centre.x + (radius + 30) * x, centre.y + (radius + 30) * y};
    const spot ends[] = {{centre.x + radius * x, centre.y + radius * y},
                         {tip.x - 10 * x + 7 * y, tip.y - 10 * y - 7 * x},
                         {tip.x - 10 * x - 7 * y, tip.y - 10 * y + 7 * x}};
    for (size_t i = 0; i < 3; i++)
        canvas_line(band, ends[i], tip, 7, COLOUR_BACKGROUND, 1);
    for (size_t i = 0; i < 3; i++)
        canvas_line(band, ends[i], tip, 3, COLOUR_MARK, 1);
}

static void paint_focus(const panel *part, const picture_request *request, const canvas *band)
{
    const map_view *view = &part->view;
    ws_point at = request->focus_at;
    double z = fmin(fmax(at.z, view->lowest), view->highest), scale = panel_scale(part);
    ws_box box = request->focus;
    if (fmax((double)box.x1 - box.x0, (double)box.y1 - box.y0) * scale > 12) {
        paint_outline(view, band, box, z, 4, COLOUR_BACKGROUND);
        paint_outline(view, band, box, z, 1.6, COLOUR_MARK);
    }
    spot centre = map_view_project(view, at.x + 0.5, at.y + 0.5, z);
    double radius = fmin(fmax(scale * 0.8, 14), 24);
    if (request->has_heading)
        paint_heading(view, band, centre, radius, request->heading);
    canvas_figure(band, FIGURE_RING, centre, radius, COLOUR_MARK);
}

ws_status panel_paint(const panel *part, const picture_request *request, const canvas *band, ws_error *error)
{
    canvas own;
    ws_status status = canvas_part(band, part->frame, &own) ? paint_view(&part->view, &own, error) : WS_OK;
    if (request->has_focus && canvas_part(band, with_overhang(part->frame, RING_OVERHANG), &own))
        paint_focus(part, request, &own);
    if (canvas_part(band, with_overhang(part->frame, OVERHANG), &own))
        marks_paint(&part->view, &part->found, &own);
    return status;
}
