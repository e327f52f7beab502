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
    const ws_layer *column;
    int64_t dx, dy; /* of its first tile, from the eye */
    int64_t entry, exit;
    bool counts_placements;
} crossing;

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
    ws_strip strip = {
        face,
        model->kit.items[layer->entry].module,
        {(int32_t)(walker->surface.x + at.dx), (int32_t)(walker->surface.y + at.dy), layer->span_top},
        height,
        layer->is_sky,
        scale * (double)part.low.rise / (double)part.low.time,
        scale * (double)part.high.rise / (double)part.high.time,
        speed * (double)at.entry};
    walker->visit(walker->context, &strip);
}

ALWAYS_INLINE void see(ws_walker *walker, const crossing *at, const ws_layer *layer, ws_solid_face face,
                       int64_t height, ws_window part)
{
    if (walker->visit) {
        draw(walker, *at, layer, face, height, part);
        return;
    }
    if (face <= WS_FACE_CEILING && walker->counts_planes)
        ws__tally_plane(walker->tally, at->ray->headings, layer, face, height);
    if (at->counts_placements)
        ws__tally_placement(walker->tally, at->ray->headings, at->column, (size_t)(layer - at->column),
                            at->dx, at->dy);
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
ALWAYS_INLINE void see_sky(ws_walker *walker, const crossing *at, const ws_layer *sky, ws_window window)
{
    ws_slope underside = slope_to(walker, sky->top, 2 * sky->top > walker->level ? at->exit : at->entry);
    if (ws__is_lower(underside, window.high) && !walker->visit)
        see(walker, at, sky, WS_FACE_CEILING, sky->top, window);
}

/* Takes an open window that has entered the air over a layer, and leaves what gets out again. */
ALWAYS_INLINE ws_window cross_air(ws_walker *walker, const crossing *at, const ws_layer *layer,
                                  ws_window window)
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
    bool crossed_x = at->entry == (2 * llabs(at->dx) - 1) * at->ray->run_y;
    int64_t bottom = -WS_BEYOND;
    for (const ws_layer *layer = at->column; bottom != WS_BEYOND; bottom = layer++->ceiling) {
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
        const ws_layer *layer = at->column;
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
    const ws_layer *column = walker->home.items;
    crossing at = {ray, column, 0, 0, 0, ws__time_past(ray, 0, 0), counts_placements(walker, column)};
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

ALWAYS_INLINE crossing crossing_at(const ws_walker *walker, const ws_ray *ray, const ws_tract *tract,
                                   position here)
{
    const ws_tract_tile *tile = ws__tract_tile(tract, here.x, here.y);
    const ws_layer *column = &tract->layers[tile->first];
    bool counts = counts_placements(walker, column);
    int64_t leap = tile->leaps[ws__quadrant(ray->sign_x, ray->sign_y)];
    if (counts)
        leap = 0;
    return (crossing){ray,
                      column,
                      here.x - walker->surface.x,
                      here.y - walker->surface.y,
                      here.time,
                      ws__time_past(ray, here.columns + leap, here.rows + leap),
                      counts};
}

/* Whether a slope stays at or over a height from one time to another. */
ALWAYS_INLINE bool clears(const ws_walker *walker, ws_slope slope, int64_t height, int64_t entry,
                          int64_t exit)
{
    return !ws__is_lower(slope, slope_to(walker, height, 2 * height < walker->level ? exit : entry));
}

/* cross_column for one window, and a column with air only over its first layer. */
ALWAYS_INLINE bool cross_simply(ws_walker *walker, const crossing *at, ws_window *window)
{
    const ws_layer *layer = at->column;
    if (layer->ceiling == WS_BEYOND && !layer->is_under_sky &&
        clears(walker, window->low, layer->top, at->entry, at->exit))
        return true;
    if (at->counts_placements)
        see_walls(walker, at, *window);
    *window = entering(walker, at, *window, layer->top, layer->ceiling);
    return is_open(*window) && is_open(*window = cross_air(walker, at, layer, *window));
}

/* Most ground leaves a ray one window. Follows that for as long as it does, up to `end` or a leap past it,
   and returns the time reached. */
ALWAYS_INLINE int64_t run(ws_walker *walker, const ws_ray *ray, const ws_tract *tract, position here,
                          int64_t end)
{
    ws_window window = walker->windows.items[0];
    for (;;) {
        crossing at = crossing_at(walker, ray, tract, here);
        if (!at.column->is_topmost) {
            walker->windows.items[0] = window;
            cross_column(walker, at);
            return at.exit;
        }
        if (!cross_simply(walker, &at, &window))
            return ray->end;
        if (at.exit >= end) {
            walker->windows.items[0] = window;
            return at.exit;
        }
        here = position_at(walker, ray, at.exit);
    }
}

/* Takes the ray some way through a tract, and returns the time reached. */
ALWAYS_INLINE int64_t advance(ws_walker *walker, const ws_ray *ray, const ws_tract *tract, position here)
{
    int64_t end = time_past_square(ray, here, tract->is_open ? WS_BLOCK_SIDE : WS_TRACT_SIDE);
    if (tract->is_open &&
        clears(walker, walker->windows.items[0].low, ws__tract_peak(tract, here.x, here.y), here.time, end))
        return end;
    if (walker->windows.count == 1)
        return run(walker, ray, tract, here, end);
    crossing at = crossing_at(walker, ray, tract, here);
    cross_column(walker, at);
    return at.exit;
}

bool ws__walk_ray(ws_walker *walker, const ws_ray *ray)
{
    for (int64_t time = leave_home(walker, ray); time < ray->end && walker->windows.count;) {
        position here = position_at(walker, ray, time);
        const ws_tract *tract = ws__tract_at(walker->tracts, here.x, here.y);
        if (!tract)
            return false;
        time = tract == walker->tracts->blank ? time_past_square(ray, here, WS_TRACT_SIDE)
                                              : advance(walker, ray, tract, here);
    }
    return !walker->arena->failed;
}

bool ws__place_eye(ws_walker *walker, ws_point surface)
{
    const ws_tract *tract = ws__tract_at(walker->tracts, surface.x, surface.y);
    if (!tract)
        return false;
    const ws_layer *column = &tract->layers[ws__tract_tile(tract, surface.x, surface.y)->first];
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
