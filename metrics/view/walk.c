/*
 * A ray stands for all the lines of sight in its vertical plane, and its windows hold the slopes of those
 * that nothing has stopped. Crossing several equal columns at once leaves the same windows as crossing them
 * one by one, so the ray leaps unless their placements are to be counted.
 */
#include "metrics/view/crossing.h"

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
