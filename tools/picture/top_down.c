/* The ground from above, lit from the north-west. */
#include "tools/base/failure.h"
#include "tools/picture/colours.h"
#include "tools/picture/gauge.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEAST_DETAILED_PIXELS = 6 /* a tile this wide gets edges and stripes */
};

typedef struct block {
    uint32_t colour; /* 0 if there is no ground */
    uint32_t stripe; /* of a second verdict, or 0 */
    int32_t floor;
    bool walkable;
    bool has_verdict;
    strain level;
} block;

/* The blocks that a band shows, and a rim of one more all round. */
typedef struct plan {
    const map_view *view;
    area extent; /* in blocks */
    block *blocks;
    gauge meter;
} plan;

static block *block_at(const plan *ground, int64_t x, int64_t y)
{
    const area *extent = &ground->extent;
    return &ground->blocks[(y - extent->top) * (extent->right - extent->left) + x - extent->left];
}

static block block_of(const plan *ground, const ws_plot *plot, uint32_t x, uint32_t y)
{
    const map_view *view = ground->view;
    const uint32_t *firsts = &plot->firsts[(size_t)y * plot->width + x];
    const ws_slab *first = &plot->slabs[firsts[0]], *end = &plot->slabs[firsts[1]];
    const ws_slab *surface = surface_below(first, end, view->z);
    if (!surface && first->bottom > view->z)
        return (block){0};
    if (!surface)
        return (block){.colour = mix(colour_of_slab(view, first), COLOUR_CUT, 0.75),
                       .floor = first->top < view->z ? first->top : view->z};
    strain level = gauge_strain(&ground->meter, plot, x, y, surface);
    block seen = {.colour = colour_of_surface(view, surface, level),
                  .level = level,
                  .floor = surface->top,
                  .walkable = surface->flags & WS_SLAB_WALKABLE};
    seen.has_verdict = colour_of_verdict(view, surface, level);
    if (view->block_pixels >= LEAST_DETAILED_PIXELS && surface->flags & WS_SLAB_OCCLUDED &&
        view->overlays & OVERLAY_OCCLUSION)
        seen.stripe = colour_of_depth(view, surface->occlusion_depth);
    /* A wall of the chosen storey dims the floor that shows through it. */
    for (const ws_slab *over = surface + 1; over < end; over++)
        if (over->bottom <= view->z && over->top > view->z && !(over->flags & WS_SLAB_ENDLESS)) {
            seen.colour = mix(seen.colour, COLOUR_CUT, 0.7);
            seen.stripe = 0;
        }
    return seen;
}

static bool take_plot(void *context, const ws_plot *plot)
{
    const plan *ground = context;
    int64_t left = floor_div(plot->box.x0, plot->stride), top = floor_div(plot->box.y0, plot->stride);
    const uint32_t *first = plot->firsts;
    for (uint32_t y = 0; y < plot->height; y++) {
        block *row = block_at(ground, left, top + y);
        for (uint32_t x = 0; x < plot->width; x++, first++)
            if (first[0] < first[1])
                row[x] = block_of(ground, plot, x, y);
    }
    return true;
}

/* How far the block rises over its neighbour, in its own widths. */
static double rise_over(const map_view *view, const block *own, const block *other)
{
    return other->colour ? ((double)own->floor - other->floor) * view->steepness / view->stride : 0;
}

/* Large tiles show a cliff by its edge, where a shaded tile would pass for another floor. So there only a
   slope that goes on counts. `step` leads to the next block. */
static double slope_along(const map_view *view, const block *own, ptrdiff_t step)
{
    double before = rise_over(view, own, own - step);
    if (view->block_pixels < LEAST_DETAILED_PIXELS)
        return before;
    double after = -rise_over(view, own, own + step);
    return before * after <= 0 ? 0 : fabs(before) < fabs(after) ? before : after;
}

static double light_on(const plan *ground, const block *own)
{
    const map_view *view = ground->view;
    if (own->level >= STRAIN_OVER)
        return 0; /* it gets its stripes by its colour */
    double slope =
        slope_along(view, own, 1) + slope_along(view, own, ground->extent.right - ground->extent.left);
    double light = slope / (fabs(slope) + 0.8) * (slope > 0 ? 0.3 : 0.45);
    if (view->highest > view->lowest) {
        double height = ((double)own->floor - view->lowest) / ((double)view->highest - view->lowest);
        light += (fmin(fmax(height, 0), 1) - 0.6) * 0.3;
    }
    /* In deep shade, yellow would pass for orange with the colour-blind, and one step of a ramp for the next.
     */
    return own->has_verdict || own->level != STRAIN_NONE ? light * 0.4 : light;
}

static bool has_edge(const map_view *view, const block *own, const block *other)
{
    if (own->has_verdict)
        return !other->has_verdict;
    return !other->colour || (!own->walkable && other->walkable) ||
           (int64_t)own->floor - other->floor > view->rules->step_up;
}

static void paint_details(const plan *ground, const canvas *band, int64_t x, int64_t y, area square)
{
    const map_view *view = ground->view;
    const block *own = block_at(ground, x, y);
    area seen = area_overlap(square, band->clip);
    int64_t slant = (int64_t)(view->origin.x + view->origin.y);
    for (int64_t row = seen.top; own->stripe && own->stripe != own->colour && row < seen.bottom; row++)
        for (int64_t column = seen.left; column < seen.right; column++)
            if ((uint64_t)(column + row - slant) % 8 < 2)
                *canvas_at(band, column, row) = own->stripe;
    const area sides[4] = {{square.left, square.top, square.left + 1, square.bottom},
                           {square.left, square.top, square.right, square.top + 1},
                           {square.right - 1, square.top, square.right, square.bottom},
                           {square.left, square.bottom - 1, square.right, square.bottom}};
    const block *beyond[4] = {own - 1, block_at(ground, x, y - 1), own + 1, block_at(ground, x, y + 1)};
    for (size_t side = 0; side < 4; side++)
        if (has_edge(view, own, beyond[side]))
            canvas_tint(band, sides[side], 0, 0.35);
        else if (side < 2 && view->block_pixels >= 2 * LEAST_DETAILED_PIXELS)
            canvas_tint(band, sides[side], 0, 0.07);
}

static void paint_blocks(const plan *ground, const canvas *band)
{
    const map_view *view = ground->view;
    int64_t pixels = view->block_pixels, left = (int64_t)view->origin.x, top = (int64_t)view->origin.y;
    for (int64_t y = ground->extent.top + 1; y < ground->extent.bottom - 1; y++)
        for (int64_t x = ground->extent.left + 1; x < ground->extent.right - 1; x++) {
            const block *own = block_at(ground, x, y);
            if (!own->colour)
                continue;
            area square = {left + x * pixels, top + y * pixels, left + (x + 1) * pixels,
                           top + (y + 1) * pixels};
            double light = view->map->has_heights ? light_on(ground, own) : 0;
            canvas_fill(band, square, lit(own->colour, light));
            if (pixels >= LEAST_DETAILED_PIXELS)
                paint_details(ground, band, x, y, square);
        }
}

ws_status paint_plan(const map_view *view, const canvas *band, ws_box box, ws_error *error)
{
    int64_t stride = view->stride;
    plan ground = {.view = view,
                   .extent = {floor_div(box.x0, stride) - 1, floor_div(box.y0, stride) - 1,
                              floor_div(box.x1, stride) + 2, floor_div(box.y1, stride) + 2}};
    ground.blocks = calloc((size_t)(ground.extent.right - ground.extent.left),
                           (size_t)(ground.extent.bottom - ground.extent.top) * sizeof *ground.blocks);
    if (!ground.blocks)
        return fail_for_memory(error);
    /* The rim may take other cells, so it is read only where it shows. */
    int64_t after = view->block_pixels >= LEAST_DETAILED_PIXELS, before = after || view->map->has_heights;
    map_view_clip(view,
                  (area){box.x0 - before * stride, box.y0 - before * stride, (int64_t)box.x1 + 1 + after,
                         (int64_t)box.y1 + 1 + after},
                  &box);
    ws_status status = gauge_read(&ground.meter, view, box, error);
    if (status == WS_OK)
        status = map_view_read(view, box, false, take_plot, &ground, error);
    if (status == WS_OK)
        paint_blocks(&ground, band);
    gauge_free(&ground.meter);
    free(ground.blocks);
    return status;
}
