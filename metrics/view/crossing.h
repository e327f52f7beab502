/* What a ray sees in one column, and what that leaves of its windows. All of it is inlined into walk.c. */
#ifndef WS_CROSSING_H
#define WS_CROSSING_H

#include "metrics/view/walk.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* The stretch of a ray that lies in one column, or in several equal ones. */
typedef struct crossing {
    const ws_ray *ray;
    ws_layer *column;
    int64_t entry, exit;
    bool counts_placements;
    bool only_planes; /* a constant in the hot loops, which the compiler makes a copy of for it */
} crossing;

ALWAYS_INLINE int64_t dx_at(const ws_ray *ray, int64_t time)
{
    return ws__columns_passed(ray, time) * ray->sign_x;
}

ALWAYS_INLINE int64_t dy_at(const ws_ray *ray, int64_t time)
{
    return ws__rows_passed(ray, time) * ray->sign_y;
}

ALWAYS_INLINE ws_slope slope_to(const ws_walker *walker, int64_t height, int64_t time)
{
    return (ws_slope){2 * height - walker->level, time};
}

static void draw(const ws_walker *walker, crossing at, const ws_layer *layer, ws_view_face face,
                 int64_t height, ws_window part)
{
    const ws_model *model = walker->tracts->model;
    double speed = ws__ray_speed(at.ray);
    double scale = WS_TILE_WIDTH_ONE / (2 * speed * model->rules.view.tile_width);
    ws_strip strip = {face,
                      model->kit.items[layer->entry].module,
                      {(int32_t)(walker->surface.x + dx_at(at.ray, at.entry)),
                       (int32_t)(walker->surface.y + dy_at(at.ray, at.entry)), layer->span_top},
                      height,
                      layer->is_sky,
                      scale * (double)part.low.rise / (double)part.low.time,
                      scale * (double)part.high.rise / (double)part.high.time,
                      speed * (double)at.entry};
    walker->visit(walker->context, &strip);
}

ALWAYS_INLINE void see(ws_walker *walker, const crossing *at, ws_layer *layer, ws_view_face face,
                       int64_t height, ws_window part)
{
    if (!at->only_planes && walker->visit) {
        draw(walker, *at, layer, face, height, part);
        return;
    }
    if (face <= WS_VIEW_CEILING && (at->only_planes || walker->counts_planes))
        ws__tally_plane(walker->tally, layer, face, height);
    if (at->counts_placements)
        ws__tally_placement(walker->tally, at->column, (size_t)(layer - at->column),
                            dx_at(at->ray, at->entry), dy_at(at->ray, at->entry));
}

ALWAYS_INLINE ws_slope lower_of(ws_slope a, ws_slope b)
{
    return ws__is_lower(b, a) ? b : a;
}

ALWAYS_INLINE ws_slope higher_of(ws_slope a, ws_slope b)
{
    return ws__is_lower(a, b) ? b : a;
}

ALWAYS_INLINE bool is_open(ws_window window)
{
    return ws__is_lower(window.low, window.high);
}

/* The part of a window that enters the column between two heights. */
ALWAYS_INLINE ws_window entering(const ws_walker *walker, const crossing *at, ws_window window,
                                 int64_t bottom, int64_t top)
{
    return (ws_window){higher_of(window.low, slope_to(walker, bottom, at->entry)),
                       lower_of(window.high, slope_to(walker, top, at->entry))};
}

/* Lines go on through it, so it is no strip of a picture. */
ALWAYS_INLINE void see_sky(ws_walker *walker, const crossing *at, ws_layer *sky, ws_window window)
{
    ws_slope underside = slope_to(walker, sky->top, 2 * sky->top > walker->level ? at->exit : at->entry);
    if (ws__is_lower(underside, window.high) && !walker->visit)
        see(walker, at, sky, WS_VIEW_CEILING, sky->top, window);
}

/* Takes an open window that has entered the air over a layer, and leaves what gets out again. */
ALWAYS_INLINE ws_window cross_air(ws_walker *walker, const crossing *at, ws_layer *layer, ws_window window)
{
    ws_slope floor = slope_to(walker, layer->top, at->exit),
             ceiling = slope_to(walker, layer->ceiling, at->exit);
    ws_window out = window;
    if (layer->is_under_sky)
        see_sky(walker, at, layer + 1, window);
    if (ws__is_lower(window.low, floor)) {
        see(walker, at, layer, WS_VIEW_FLOOR, layer->top,
            (ws_window){window.low, lower_of(window.high, floor)});
        out.low = floor;
    }
    if (ws__is_lower(ceiling, window.high)) {
        see(walker, at, layer + 1, WS_VIEW_CEILING, layer->ceiling,
            (ws_window){higher_of(window.low, ceiling), window.high});
        out.high = ceiling;
    }
    return out;
}

ALWAYS_INLINE void see_walls(ws_walker *walker, const crossing *at, ws_window window)
{
    bool crossed_x = at->entry == (2 * ws__columns_passed(at->ray, at->entry) - 1) * at->ray->run_y;
    int64_t bottom = -WS_BEYOND;
    for (ws_layer *layer = at->column; bottom != WS_BEYOND; bottom = layer++->ceiling) {
        ws_window part = entering(walker, at, window, bottom, layer->top);
        if (is_open(part))
            see(walker, at, layer, crossed_x ? WS_VIEW_WALL_X : WS_VIEW_WALL_Y, 0, part);
    }
}

static void cross_column(ws_walker *walker, crossing stretch)
{
    const crossing *at = &stretch;
    ws_windows next = walker->next_windows;
    next.count = 0;
    for (size_t i = 0; i < walker->windows.count; i++) {
        ws_window window = walker->windows.items[i];
        if (at->counts_placements)
            see_walls(walker, at, window);
        ws_layer *layer = at->column;
        do {
            ws_window part = entering(walker, at, window, layer->top, layer->ceiling);
            if (is_open(part) && is_open(part = cross_air(walker, at, layer, part)))
                (void)WS_PUSH(walker->arena, &next, part);
        } while (!layer++->is_topmost);
    }
    walker->next_windows = walker->windows;
    walker->windows = next;
}

/* Whether a slope stays at or over a height from one time to another. */
ALWAYS_INLINE bool clears(const ws_walker *walker, ws_slope slope, int64_t height, int64_t entry,
                          int64_t exit)
{
    return !ws__is_lower(slope, slope_to(walker, height, 2 * height < walker->level ? exit : entry));
}

/* cross_column for one window, a column of one layer, and no picture. False if the window closes. */
ALWAYS_INLINE bool cross_terrain(ws_walker *walker, const crossing *at, ws_window *window)
{
    ws_layer *layer = at->column;
    if (clears(walker, window->low, layer->top, at->entry, at->exit))
        return true;
    ws_slope edge = slope_to(walker, layer->top, at->entry);
    bool shows_top = edge.rise < 0 && ws__is_lower(edge, window->high);
    see(walker, at, layer, shows_top ? WS_VIEW_FLOOR : WS_VIEW_WALL_X, layer->top, *window);
    window->low = (ws_slope){edge.rise, edge.rise < 0 ? at->exit : at->entry};
    return is_open(*window);
}

/* The same for a column with air only over its first layer. */
ALWAYS_INLINE bool cross_storey(ws_walker *walker, const crossing *at, ws_window *window)
{
    ws_layer *layer = at->column;
    ws_slope floor = slope_to(walker, layer->top, at->entry),
             ceiling = slope_to(walker, layer->ceiling, at->entry);
    if (at->counts_placements)
        see_walls(walker, at, *window);
    if (floor.rise >= ceiling.rise || !ws__is_lower(floor, window->high) ||
        !ws__is_lower(window->low, ceiling))
        return false;
    if (layer->is_under_sky)
        see_sky(walker, at, layer + 1, *window);
    floor.time = floor.rise < 0 ? at->exit : at->entry;
    ceiling.time = ceiling.rise > 0 ? at->exit : at->entry;
    if (ws__is_lower(window->low, floor)) {
        if (floor.rise < 0)
            see(walker, at, layer, WS_VIEW_FLOOR, layer->top, *window);
        window->low = floor;
    }
    if (ws__is_lower(ceiling, window->high)) {
        if (ceiling.rise > 0)
            see(walker, at, layer + 1, WS_VIEW_CEILING, layer->ceiling, *window);
        window->high = ceiling;
    }
    return is_open(*window);
}

ALWAYS_INLINE bool counts_placements(const ws_walker *walker, const ws_layer *column)
{
    return walker->counting + column->has_cost >= WS_COUNT_ALL_PLACEMENTS;
}

#endif
