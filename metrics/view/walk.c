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

static void draw(const ws_walker *walker, const crossing *at, const ws_layer *layer, ws_solid_face face,
                 int64_t height, ws_window part)
{
    const ws_model *model = walker->tracts->model;
    double speed = ws__ray_speed(at->ray);
    double scale = WS_TILE_WIDTH_ONE / (2 * speed * model->rules.view.tile_width);
    ws_strip strip = {
        face,
        model->kit.items[layer->entry].module,
        {(int32_t)(walker->surface.x + at->dx), (int32_t)(walker->surface.y + at->dy), layer->span_top},
        height,
        layer->is_sky,
        scale * (double)part.low.rise / (double)part.low.time,
        scale * (double)part.high.rise / (double)part.high.time,
        speed * (double)at->entry};
    walker->visit(walker->context, &strip);
}

ALWAYS_INLINE void see(ws_walker *walker, const crossing *at, const ws_layer *layer, ws_solid_face face,
                       int64_t height, ws_window part)
{
    if (walker->visit) {
        draw(walker, at, layer, face, height, part);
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

/* Takes an open window that has entered the air over a layer, and leaves what gets out again. */
ALWAYS_INLINE ws_window cross_air(ws_walker *walker, const crossing *at, const ws_layer *layer,
                                  ws_window window)
{
    ws_slope floor = slope_to(walker, layer->top, at->exit),
             ceiling = slope_to(walker, layer->ceiling, at->exit);
    ws_window out = window;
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

static void see_walls(ws_walker *walker, const crossing *at, ws_window window)
{
    bool crossed_x = at->entry == (2 * llabs(at->dx) - 1) * at->ray->run_y;
    int64_t bottom = -WS_BEYOND;
    for (const ws_layer *layer = at->column; bottom != WS_BEYOND; bottom = layer++->ceiling) {
        ws_window part = entering(walker, at, window, bottom, layer->top);
        if (is_open(part))
            see(walker, at, layer, crossed_x ? WS_FACE_WALL_X : WS_FACE_WALL_Y, 0, part);
    }
}

static void cross_column(ws_walker *walker, const crossing *at)
{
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

/* Tiles from one to the last of its block, in the ray's direction. */
ALWAYS_INLINE int64_t rest_of_block(int64_t tile, int32_t sign)
{
    return (sign > 0 ? ~tile : tile) & (WS_BLOCK_SIDE - 1);
}

bool ws__walk_ray(ws_walker *walker, const ws_ray *ray)
{
    uint32_t quadrant = ws__quadrant(ray->sign_x, ray->sign_y);
    for (int64_t time = leave_home(walker, ray); time < ray->end && walker->windows.count;) {
        int64_t columns = ws__columns_passed(ray, time), rows = ws__rows_passed(ray, time);
        int64_t dx = columns * ray->sign_x, dy = rows * ray->sign_y;
        int64_t x = walker->surface.x + dx, y = walker->surface.y + dy;
        const ws_tract *tract = ws__tract_at(walker->tracts, x, y);
        if (!tract)
            return false;
        const ws_tract_tile *tile = ws__tract_tile(tract, x, y);
        const ws_layer *column = &tract->layers[tile->first];
        bool counts = counts_placements(walker, column);
        int64_t leap = counts ? 0 : tile->leaps[quadrant];
        crossing at = {ray, column, dx, dy, time, ws__time_past(ray, columns + leap, rows + leap), counts};
        cross_column(walker, &at);
        time = at.exit;
    }
    return !walker->arena->failed;
}

bool ws__place_eye(ws_walker *walker, ws_point surface)
{
    const ws_tract *tract = ws__tract_at(walker->tracts, surface.x, surface.y);
    if (!tract)
        return false;
    const ws_layer *layer = &tract->layers[ws__tract_tile(tract, surface.x, surface.y)->first];
    ws_layer *own = NULL;
    walker->home.count = 0;
    do {
        if (!WS_PUSH(walker->arena, &walker->home, *layer))
            return false;
    } while (layer++->ceiling != WS_BEYOND);
    for (ws_layer *next = walker->home.items; next < walker->home.items + walker->home.count; next++)
        if (next->span_top == surface.z && next->top >= surface.z && next->ceiling > surface.z &&
            !next->is_endless)
            own = next;
    if (!own) {
        walker->home.count = 0;
        return true;
    }
    own->top = surface.z;
    walker->surface = surface;
    walker->storey = (size_t)(own - walker->home.items);
    walker->level = 2 * WS_MIN(own->top + walker->tracts->model->rules.view.eye_height, own->ceiling) - 1;
    return true;
}
