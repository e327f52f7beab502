/* The ground as prisms, drawn from back to front at twice the size, and then averaged. */
#include "tools/base/failure.h"
#include "tools/picture/colours.h"
#include "tools/picture/gauge.h"

#include <math.h>
#include <stdlib.h>

enum {
    FINE = 2,
    LEAST_EDGED_PIXELS = 14 /* a tile this wide gets an outline */
};

typedef struct scene {
    const map_view *view;
    map_view fine; /* the same, in the pixels of the two below */
    canvas solid;  /* what the camera sees */
    canvas hidden; /* the surfaces that have a verdict, whatever is in front of them */
    double base;   /* where bottomless ground ends */
    gauge meter;   /* of the row of cells at hand */
} scene;

typedef struct prism {
    spot top;                       /* the far corner of its top */
    double half_width, half_height; /* of that */
    double sides[2];                /* pixels that show of the left and the right */
    uint32_t top_colour, side_colours[2];
    uint32_t rim_colours[2]; /* of the top's far edges, left and right; or 0 */
} prism;

static int64_t first_pixel(double edge)
{
    return (int64_t)ceil(edge - 0.5);
}

static void fill_down(const canvas *target, int64_t x, double from, double to, uint32_t colour)
{
    int64_t end = lesser(first_pixel(to), target->clip.bottom);
    for (int64_t y = greater(first_pixel(from), target->clip.top); y < end; y++)
        *canvas_at(target, x, y) = colour;
}

static void paint_prism(const canvas *target, const prism *shape)
{
    int64_t end = lesser(first_pixel(shape->top.x + shape->half_width), target->clip.right);
    for (int64_t x = greater(first_pixel(shape->top.x - shape->half_width), target->clip.left); x < end;
         x++) {
        double across = (double)x + 0.5 - shape->top.x;
        double inset = fabs(across) * shape->half_height / shape->half_width;
        /* A hair more than the top, so that rounding leaves no gap between neighbours. */
        double far = shape->top.y + inset - 0.01, near = shape->top.y + 2 * shape->half_height - inset;
        size_t side = across >= 0;
        fill_down(target, x, far, near, shape->top_colour);
        if (shape->rim_colours[side])
            fill_down(target, x, far, fmin(far + FINE, near), shape->rim_colours[side]);
        fill_down(target, x, near, near + shape->sides[side], shape->side_colours[side]);
    }
}

static prism prism_over(const scene *stage, double x, double y, double side, double z)
{
    spot top = map_view_project(&stage->fine, x, y, z),
         right = map_view_project(&stage->fine, x + side, y, z);
    return (prism){.top = top, .half_width = right.x - top.x, .half_height = right.y - top.y};
}

/* Where a slab ends as it is drawn: at the cut, or with what stands on it. */
static double drawn_top(const map_view *view, const ws_slab *slab)
{
    if (slab->top > view->z)
        return view->z;
    bool carries = (slab->flags & (WS_SLAB_SURFACE | WS_SLAB_WALKABLE)) == WS_SLAB_SURFACE;
    return fmin((double)slab->top + (carries ? slab->block_height : 0), view->highest);
}

static bool is_drawn(const map_view *view, const ws_slab *slab)
{
    return !(slab->flags & WS_SLAB_ENDLESS) && slab->bottom < view->z;
}

/* The height from which a side is not behind the column in front of it. */
static double shown_from(const scene *stage, const ws_plot *plot, size_t column, double bottom)
{
    for (uint32_t i = plot->firsts[column]; i < plot->firsts[column + 1]; i++)
        if (plot->slabs[i].bottom <= bottom && is_drawn(stage->view, &plot->slabs[i]))
            bottom = fmax(bottom, drawn_top(stage->view, &plot->slabs[i]));
    return bottom;
}

static void paint_slab(const scene *stage, const ws_plot *plot, uint32_t x, uint32_t y, const ws_slab *slab)
{
    const map_view *view = stage->view;
    int64_t left = plot->box.x0 + (int64_t)x * plot->stride, north = plot->box.y0 + (int64_t)y * plot->stride;
    double top = drawn_top(view, slab), bottom = fmax(slab->bottom, stage->base);
    prism shape = prism_over(stage, (double)left, (double)north, plot->stride, top);
    size_t column = (size_t)y * plot->width + x;
    double lefts = y + 1 < plot->height ? shown_from(stage, plot, column + plot->width, bottom) : bottom;
    double rights = x + 1 < plot->width ? shown_from(stage, plot, column + 1, bottom) : bottom;
    shape.sides[0] = (top - lefts) * stage->fine.rise;
    shape.sides[1] = (top - rights) * stage->fine.rise;

    bool is_cut = slab->top > view->z;
    strain level = gauge_strain(&stage->meter, plot, x, y, slab);
    uint32_t own = colour_of_slab(view, slab), verdict = is_cut ? 0 : colour_of_verdict(view, slab, level);
    shape.top_colour = is_cut ? mix(own, COLOUR_CUT, 0.75) : colour_of_surface(view, slab, level);
    if (view->map->has_heights && !verdict && level == STRAIN_NONE && view->highest > view->lowest)
        shape.top_colour = lit(
            shape.top_colour,
            (fmin(fmax((top - view->lowest) / ((double)view->highest - view->lowest), 0), 1) - 0.5) * 0.25);
    /* A fine slope is mostly the sides of its steps, so they take the colour of the ground on them. */
    bool is_fine = view->map->has_heights && shape.half_width < LEAST_EDGED_PIXELS;
    bool is_terrain = is_fine && !view->has_overhangs;
    const bool is_inner[2] = {north + plot->stride <= view->box.y1, left + plot->stride <= view->box.x1};
    for (size_t side = 0; side < 2; side++) {
        bool is_step = is_terrain ? is_inner[side] : is_fine && shape.sides[side] < 0.9 * shape.half_width;
        shape.side_colours[side] = lit(is_step ? shape.top_colour : own, side ? -0.42 : -0.22);
    }
    bool has_grid = view->overlays & OVERLAY_GRID;
    uint32_t rim = shape.half_width >= LEAST_EDGED_PIXELS ? lit(shape.top_colour, -0.1) : 0;
    shape.rim_colours[0] = has_grid && left % view->cell_side == 0 ? OPAQUE | COLOUR_GRID : rim;
    shape.rim_colours[1] = has_grid && north % view->cell_side == 0 ? OPAQUE | COLOUR_GRID : rim;
    paint_prism(&stage->solid, &shape);
    shape.sides[0] = shape.sides[1] = 0;
    if (verdict && !is_terrain)
        paint_prism(&stage->hidden, &shape);
}

static bool paint_plot(void *context, const ws_plot *plot)
{
    const scene *stage = context;
    const uint32_t *first = plot->firsts;
    for (uint32_t y = 0; y < plot->height; y++)
        for (uint32_t x = 0; x < plot->width; x++, first++)
            for (uint32_t i = first[0]; i < first[1]; i++)
                if (is_drawn(stage->view, &plot->slabs[i]))
                    paint_slab(stage, plot, x, y, &plot->slabs[i]);
    return true;
}

static bool paint_square(void *context, const ws_square *square)
{
    const scene *stage = context;
    ws_box box = square->bounds;
    if (map_view_least_square(stage->view) && !map_view_place_square(stage->view, square, &box))
        return true;
    int64_t side = greater((int64_t)box.x1 - box.x0, (int64_t)box.y1 - box.y0) + 1;
    prism shape = prism_over(stage, box.x0, box.y0, (double)side, 0);
    shape.top_colour = colour_of_square(stage->view, square);
    paint_prism(&stage->solid, &shape);
    return true;
}

static ws_status paint_cells(scene *stage, ws_box box, ws_error *error)
{
    ws_status status = gauge_read(&stage->meter, stage->view, box, error);
    if (status == WS_OK)
        status = map_view_read(stage->view, box, false, paint_plot, stage, error);
    gauge_free(&stage->meter);
    return status;
}

/* A band is a diagonal of the map, so each row of cells has its own stretch in it. */
static ws_status paint_rows(scene *stage, const canvas *band, ws_error *error)
{
    const map_view *view = stage->view;
    int64_t side = view->is_far ? map_view_square_side(view) : view->cell_side;
    double step = map_view_project(view, 1, 0, 0).y - view->origin.y;
    int64_t least =
        (int64_t)floor(((double)band->clip.top - map_view_project(view, 0, 0, stage->base).y) / step);
    int64_t most =
        (int64_t)ceil(((double)band->clip.bottom - map_view_project(view, 0, 0, view->highest).y) / step);
    least -= 2 * map_view_least_square(view); /* an island beside the band may be drawn into it */
    most += 2 * map_view_least_square(view);
    ws_status status = WS_OK;
    for (int64_t y = floor_div(view->box.y0, side) * side; status == WS_OK && y <= view->box.y1; y += side) {
        ws_box box;
        if (!map_view_clip(
                view,
                (area){least - y - side - 2 * (int64_t)view->stride, y, most - y + view->stride, y + side},
                &box))
            continue;
        status = view->is_far ? ws_snapshot_squares(view->snapshot, view->map, box, (uint32_t)side,
                                                    paint_square, stage, error)
                              : paint_cells(stage, box, error);
    }
    return status;
}

static uint32_t fine_pixel(const scene *stage, int64_t x, int64_t y, uint32_t behind)
{
    uint32_t solid = *canvas_at(&stage->solid, x, y), hidden = *canvas_at(&stage->hidden, x, y);
    return !solid ? behind : hidden ? mix(solid, hidden, 0.35) : solid;
}

static void average(const scene *stage, const canvas *band)
{
    for (int64_t y = band->clip.top; y < band->clip.bottom; y++)
        for (int64_t x = band->clip.left; x < band->clip.right; x++) {
            uint32_t *pixel = canvas_at(band, x, y), rows[FINE];
            for (int64_t i = 0; i < FINE; i++)
                rows[i] = mix(fine_pixel(stage, FINE * x, FINE * y + i, *pixel),
                              fine_pixel(stage, FINE * x + 1, FINE * y + i, *pixel), 0.5);
            *pixel = mix(rows[0], rows[1], 0.5);
        }
}

typedef struct extent_search {
    const map_view *view;
    double left, top, right, bottom;
} extent_search;

static bool note_extent(void *context, const ws_plot *plot)
{
    extent_search *search = context;
    const map_view *view = search->view;
    double base = isometric_base(view), side = plot->stride;
    spot size = map_view_project(view, side, 0, 0);
    size = (spot){size.x - view->origin.x, size.y - view->origin.y};
    const uint32_t *first = plot->firsts;
    for (uint32_t y = 0; y < plot->height; y++)
        for (uint32_t x = 0; x < plot->width; x++, first++)
            for (const ws_slab *slab = &plot->slabs[first[0]]; slab < &plot->slabs[first[1]]; slab++) {
                if (!is_drawn(view, slab))
                    continue;
                spot far = map_view_project(view, plot->box.x0 + x * side, plot->box.y0 + y * side, 0);
                search->left = fmin(search->left, far.x - size.x);
                search->right = fmax(search->right, far.x + size.x);
                search->top = fmin(search->top, far.y - drawn_top(view, slab) * view->rise);
                search->bottom =
                    fmax(search->bottom, far.y + 2 * size.y - fmax(slab->bottom, base) * view->rise);
            }
    return true;
}

ws_status isometric_extent(const map_view *view, area *extent, ws_error *error)
{
    extent_search search = {view, INFINITY, INFINITY, -INFINITY, -INFINITY};
    ws_status status = map_view_read(view, view->box, true, note_extent, &search, error);
    if (search.left < search.right)
        *extent = area_overlap(*extent, (area){(int64_t)floor(search.left), (int64_t)floor(search.top),
                                               (int64_t)ceil(search.right), (int64_t)ceil(search.bottom)});
    return status;
}

double isometric_base(const map_view *view)
{
    /* Ground gets a little thickness, as a model on a table has. */
    return view->is_far ? 0 : view->lowest - 0.4 * view->stride / view->steepness;
}

ws_status paint_isometric(const map_view *view, const canvas *band, ws_error *error)
{
    area clip = {FINE * band->clip.left, FINE * band->clip.top, FINE * band->clip.right,
                 FINE * band->clip.bottom};
    size_t pitch = (size_t)(clip.right - clip.left), count = pitch * (size_t)(clip.bottom - clip.top);
    uint32_t *pixels = calloc(2 * count, sizeof *pixels);
    if (!pixels)
        return fail_for_memory(error);
    scene stage = {view, *view, {pixels, pitch, clip}, {pixels + count, pitch, clip}, isometric_base(view),
                   {0}};
    stage.fine.origin = (spot){FINE * view->origin.x, FINE * view->origin.y};
    stage.fine.zoom *= FINE;
    stage.fine.rise *= FINE;
    ws_status status = paint_rows(&stage, band, error);
    if (status == WS_OK)
        average(&stage, band);
    free(pixels);
    return status;
}
