/*
 * A ray stands for all the lines of sight in its vertical plane, and its windows hold the slopes of those
 * that nothing has stopped. Crossing several equal columns at once leaves the same windows as crossing them
 * one by one, so the ray leaps unless their placements are to be counted.
 */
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

static void draw(const ws_walker *walker, crossing at, const ws_layer *layer, ws_solid_face face,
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

ALWAYS_INLINE void see(ws_walker *walker, const crossing *at, ws_layer *layer, ws_solid_face face,
                       int64_t height, ws_window part)
{
    if (!at->only_planes && walker->visit) {
        draw(walker, *at, layer, face, height, part);
        return;
    }
    if (face <= WS_FACE_CEILING && (at->only_planes || walker->counts_planes))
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
        see(walker, at, sky, WS_FACE_CEILING, sky->top, window);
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
        see(walker, at, layer, WS_FACE_FLOOR, layer->top,
            (ws_window){window.low, lower_of(window.high, floor)});
        out.low = floor;
    }
    if (ws__is_lower(ceiling, window.high)) {
        see(walker, at, layer + 1, WS_FACE_CEILING, layer->ceiling,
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
            see(walker, at, layer, crossed_x ? WS_FACE_WALL_X : WS_FACE_WALL_Y, 0, part);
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

ALWAYS_INLINE bool counts_placements(const ws_walker *walker, const ws_layer *column)
{
    return walker->counting + column->has_cost >= WS_COUNT_ALL_PLACEMENTS;
}

/* Returns when the ray leaves the eye's tile. */
static int64_t leave_home(ws_walker *walker, const ws_ray *ray)
{
    ws_layer *column = walker->home.items;
    crossing at = {ray, column, 0, ws__time_past(ray, 0, 0), counts_placements(walker, column), false};
    ws_window window = {{-ray->steepest.rise, ray->steepest.time}, ray->steepest};
    walker->windows.count = 0;
    (void)WS_PUSH(walker->arena, &walker->windows, cross_air(walker, &at, column + walker->storey, window));
    return at.exit;
}

/* The tile that a ray is in, just after some time. */
typedef struct position {
    int64_t time, columns, rows, x, y;
} position;

ALWAYS_INLINE position position_at(const ws_walker *walker, const ws_ray *ray, int64_t time)
{
    int64_t columns = ws__columns_passed(ray, time), rows = ws__rows_passed(ray, time);
    return (position){time, columns, rows, walker->surface.x + columns * ray->sign_x,
                      walker->surface.y + rows * ray->sign_y};
}

/* When the ray leaves the aligned square of this side. */
ALWAYS_INLINE int64_t time_past_square(const ws_ray *ray, position here, int64_t side)
{
    return ws__time_past(ray, here.columns + ((ray->sign_x > 0 ? ~here.x : here.x) & (side - 1)),
                         here.rows + ((ray->sign_y > 0 ? ~here.y : here.y) & (side - 1)));
}

ALWAYS_INLINE crossing crossing_of(const ws_walker *walker, const ws_ray *ray, ws_layer *column,
                                   int64_t entry, int64_t exit, bool only_planes)
{
    return (crossing){ray,        column, entry, exit, !only_planes && counts_placements(walker, column),
                      only_planes};
}

/* As far as the ray may leap. */
ALWAYS_INLINE crossing crossing_from(const ws_walker *walker, const ws_ray *ray, ws_tract *tract,
                                     position here, bool leaps, bool only_planes)
{
    int64_t place = ws__tract_place(here.x, here.y);
    crossing at = crossing_of(walker, ray, &tract->layers[tract->firsts[place]], here.time, 0, only_planes);
    ws_leap leap = leaps && !at.counts_placements ? tract->leaps[ray->quadrant][place] : (ws_leap){0, 0};
    at.exit = ws__time_past(ray, here.columns + leap.columns, here.rows + leap.rows);
    return at;
}

/* Whether a slope stays at or over a height from one time to another. */
ALWAYS_INLINE bool clears(const ws_walker *walker, ws_slope slope, int64_t height, int64_t entry,
                          int64_t exit)
{
    return !ws__is_lower(slope, slope_to(walker, height, 2 * height < walker->level ? exit : entry));
}

/* cross_column for one window, and a column of one layer: whether its side or its top is seen, it is. */
ALWAYS_INLINE bool cross_terrain(ws_walker *walker, const crossing *at, ws_window *window)
{
    ws_layer *layer = at->column;
    if (clears(walker, window->low, layer->top, at->entry, at->exit))
        return true;
    ws_slope edge = slope_to(walker, layer->top, at->entry);
    bool shows_top = edge.rise < 0 && ws__is_lower(edge, window->high);
    see(walker, at, layer, shows_top ? WS_FACE_FLOOR : WS_FACE_WALL_X, layer->top, *window);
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
            see(walker, at, layer, WS_FACE_FLOOR, layer->top, *window);
        window->low = floor;
    }
    if (ws__is_lower(ceiling, window->high)) {
        if (ceiling.rise > 0)
            see(walker, at, layer + 1, WS_FACE_CEILING, layer->ceiling, *window);
        window->high = ceiling;
    }
    return is_open(*window);
}

/* Most ground leaves a ray one window, which the loops below keep out of the list. False if the ray has none
   after this crossing, or may have more: then the list is up to date. */
ALWAYS_INLINE bool cross_with(ws_walker *walker, const crossing *at, ws_window *window)
{
    if (!at->column->is_topmost) {
        walker->windows.items[0] = *window;
        cross_column(walker, *at);
        return false;
    }
    if (at->column->is_terrain ? cross_terrain(walker, at, window) : cross_storey(walker, at, window))
        return true;
    walker->windows.count = 0;
    return false;
}

/* These two go on to `end`, or while the ray has one window, and return the time reached. */
ALWAYS_INLINE int64_t leap_on(ws_walker *walker, const ws_ray *ray, ws_tract *tract, position here,
                              int64_t end, bool only_planes)
{
    ws_window window = walker->windows.items[0];
    for (;;) {
        crossing at = crossing_from(walker, ray, tract, here, true, only_planes);
        if (!cross_with(walker, &at, &window))
            return at.exit;
        if (at.exit >= end)
            break;
        here = position_at(walker, ray, at.exit);
    }
    walker->windows.items[0] = window;
    return end;
}

ALWAYS_INLINE int64_t step_on(ws_walker *walker, const ws_ray *ray, ws_tract *tract, position here,
                              int64_t end, bool only_planes)
{
    ws_window window = walker->windows.items[0];
    int64_t place = ws__tract_place(here.x, here.y), down = (int64_t)ray->sign_y * WS_TRACT_PITCH;
    int64_t column_end = (2 * here.columns + 1) * ray->run_y, row_end = (2 * here.rows + 1) * ray->run_x;
    for (int64_t time = here.time; time < end;) {
        crossing at = crossing_of(walker, ray, &tract->layers[tract->firsts[place]], time,
                                  WS_MIN(column_end, row_end), only_planes);
        if (!cross_with(walker, &at, &window))
            return at.exit;
        time = at.exit;
        if (column_end < row_end) {
            column_end += 2 * (int64_t)ray->run_y;
            place += ray->sign_x;
        } else {
            row_end += 2 * (int64_t)ray->run_x;
            place += down;
        }
    }
    walker->windows.items[0] = window;
    return end;
}

/* Takes the ray some way through a tract, and returns the time reached. */
ALWAYS_INLINE int64_t advance(ws_walker *walker, const ws_ray *ray, ws_tract *tract, position here,
                              bool only_planes)
{
    int64_t end = time_past_square(ray, here, tract->is_rough ? WS_BLOCK_SIDE : WS_TRACT_SIDE);
    int64_t peak = tract->is_rough ? tract->peaks[ws__tract_block(here.x, here.y)] : tract->peak;
    if (clears(walker, walker->windows.items[0].low, peak, here.time, end))
        return end;
    if (walker->windows.count > 1 || (!only_planes && walker->visit)) {
        crossing at = crossing_from(walker, ray, tract, here, !tract->is_rough, only_planes);
        cross_column(walker, at);
        return at.exit;
    }
    return tract->is_rough ? step_on(walker, ray, tract, here, end, only_planes)
                           : leap_on(walker, ray, tract, here, end, only_planes);
}

ALWAYS_INLINE bool walk(ws_walker *walker, const ws_ray *ray, bool only_planes)
{
    for (int64_t time = leave_home(walker, ray); time < ray->end && walker->windows.count;) {
        position here = position_at(walker, ray, time);
        ws_tract *tract = ws__tract_at(walker->tracts, here.x, here.y);
        if (!tract)
            return false;
        time = advance(walker, ray, tract, here, only_planes);
    }
    return !walker->arena->failed;
}

bool ws__walk_ray(ws_walker *walker, const ws_ray *ray)
{
    ws__tally_headings(walker->tally, ray->headings);
    bool only_planes = walker->counts_planes && walker->counting == WS_COUNT_NO_PLACEMENTS;
    return only_planes ? walk(walker, ray, true) : walk(walker, ray, false);
}

bool ws__place_eye(ws_walker *walker, ws_point surface)
{
    ws_tract *tract = ws__tract_at(walker->tracts, surface.x, surface.y);
    if (!tract)
        return false;
    ws_layer *column = &tract->layers[tract->firsts[ws__tract_place(surface.x, surface.y)]];
    size_t length = ws__column_length(column), storey = 0;
    while (storey < length && !(column[storey].is_surface && column[storey].span_top == surface.z))
        storey++;
    walker->home.count = 0;
    if (storey == length)
        return true;
    for (size_t i = 0; i < length; i++)
        if (!WS_PUSH(walker->arena, &walker->home, column[i]))
            return false;
    ws_layer *own = &walker->home.items[storey];
    own->top = surface.z;
    walker->surface = surface;
    walker->storey = storey;
    walker->level = 2 * WS_MIN(own->top + walker->tracts->model->rules.view.eye_height, own->ceiling) - 1;
    return true;
}
