#include "partition/import/tiled/figure.h"

#include <math.h>

static const double pi = 3.14159265358979323846;

/* Exact for quarter turns, which would otherwise spill over the edges of tiles. */
static double snapped(double value)
{
    return fabs(value - round(value)) < 1e-12 ? round(value) : value;
}

/* Objects turn on the screen, where a tile of an isometric map is `aspect` times as wide as it is high. */
static void set_turn(ws_figure *figure, double degrees, bool isometric, double aspect)
{
    double radians = fmod(degrees, 360) * pi / 180;
    double cosine = snapped(cos(radians)), sine = snapped(sin(radians));
    double skew = isometric ? sine * (aspect - 1 / aspect) / 2 : 0;
    double across = isometric ? sine * (aspect + 1 / aspect) / 2 : sine;
    figure->turn[0][0] = cosine + skew;
    figure->turn[0][1] = -across;
    figure->turn[1][0] = across;
    figure->turn[1][1] = cosine - skew;
}

static void widen(ws_pixel *least, ws_pixel *most, ws_pixel point)
{
    *least = (ws_pixel){fmin(least->x, point.x), fmin(least->y, point.y)};
    *most = (ws_pixel){fmax(most->x, point.x), fmax(most->y, point.y)};
}

static void set_box(ws_figure *figure)
{
    const ws_tiled_object *object = figure->object;
    ws_pixel size = object->shape == WS_TILED_POINT ? (ws_pixel){0} : object->size;
    ws_pixel anchor = object->tileset ? object->tileset->anchor : (ws_pixel){0};
    ws_pixel corner = {-anchor.x * size.x, -anchor.y * size.y};
    figure->least = figure->most = object->points.count ? object->points.items[0] : corner;
    if (!object->points.count)
        widen(&figure->least, &figure->most, (ws_pixel){corner.x + size.x, corner.y + size.y});
    for (size_t i = 1; i < object->points.count; i++)
        widen(&figure->least, &figure->most, object->points.items[i]);
}

ws_figure ws__figure_of(const ws_tiled_map *map, const ws_tiled_layer *layer, const ws_tiled_object *object)
{
    ws_figure figure = {.object = object, .scale = map->tile_size, .origin = object->at};
    double aspect = map->tile_size.x / map->tile_size.y;
    set_box(&figure);
    if (!map->isometric) { /* there an offset is a height, as for tile layers */
        figure.origin = (ws_pixel){object->at.x + layer->offset.x, object->at.y + layer->offset.y};
        set_turn(&figure, object->rotation, false, aspect);
        return figure;
    }
    figure.scale.x = figure.scale.y;
    set_turn(&figure, object->tileset ? 0 : object->rotation, true, aspect);
    if (object
            ->tileset) { /* an upright picture, standing on the lowest corner of a diamond as wide as it is */
        double side = object->size.x / aspect;
        figure.least = (ws_pixel){-side, -side};
        figure.most = (ws_pixel){0};
    }
    return figure;
}

static ws_pixel in_tiles(const ws_figure *figure, ws_pixel local)
{
    const double(*turn)[2] = figure->turn;
    return (ws_pixel){(figure->origin.x + turn[0][0] * local.x + turn[0][1] * local.y) / figure->scale.x,
                      (figure->origin.y + turn[1][0] * local.x + turn[1][1] * local.y) / figure->scale.y};
}

static ws_pixel from_origin(const ws_figure *figure, ws_pixel pixel)
{
    const double(*turn)[2] = figure->turn;
    double x = pixel.x - figure->origin.x, y = pixel.y - figure->origin.y;
    return (ws_pixel){turn[1][1] * x - turn[0][1] * y, turn[0][0] * y - turn[1][0] * x};
}

static int32_t clamped(double coordinate)
{
    return (int32_t)fmax(INT32_MIN, fmin(INT32_MAX, coordinate));
}

ws_box ws__figure_tiles(const ws_figure *figure)
{
    ws_pixel least = in_tiles(figure, figure->least), most = least;
    widen(&least, &most, in_tiles(figure, figure->most));
    widen(&least, &most, in_tiles(figure, (ws_pixel){figure->least.x, figure->most.y}));
    widen(&least, &most, in_tiles(figure, (ws_pixel){figure->most.x, figure->least.y}));
    double left = floor(least.x), top = floor(least.y);
    return (ws_box){clamped(left), clamped(top), clamped(fmax(left, ceil(most.x) - 1)),
                    clamped(fmax(top, ceil(most.y) - 1))};
}

ws_point ws__figure_foot(const ws_figure *figure)
{
    const ws_tiled_object *object = figure->object;
    ws_pixel local = {(figure->least.x + figure->most.x) / 2, (figure->least.y + figure->most.y) / 2};
    if (object->tileset)
        local.y = fmax(local.y, figure->most.y - figure->scale.y / 2);
    else if (object->shape == WS_TILED_POLYLINE && object->points.count)
        local = object->points.items[0];
    ws_pixel tiles = in_tiles(figure, local);
    return (ws_point){clamped(floor(tiles.x)), clamped(floor(tiles.y)), 0};
}

static bool polygon_holds(const ws_tiled_object *object, ws_pixel point)
{
    bool inside = false;
    for (size_t i = 0, count = object->points.count; i < count; i++) {
        ws_pixel a = object->points.items[i], b = object->points.items[(i + 1) % count];
        if ((a.y > point.y) != (b.y > point.y))
            inside ^= point.x < a.x + (point.y - a.y) * (b.x - a.x) / (b.y - a.y);
    }
    return inside;
}

/* An ellipse, or a capsule: a box with corners of the given radii. */
static bool rounded_holds(const ws_figure *figure, ws_pixel point)
{
    ws_pixel half = {(figure->most.x - figure->least.x) / 2, (figure->most.y - figure->least.y) / 2};
    ws_pixel radius = half;
    if (figure->object->shape == WS_TILED_CAPSULE)
        radius.x = radius.y = fmin(half.x, half.y);
    double x = fmax(0, fabs(point.x - figure->least.x - half.x) - (half.x - radius.x)) / radius.x;
    double y = fmax(0, fabs(point.y - figure->least.y - half.y) - (half.y - radius.y)) / radius.y;
    return x * x + y * y <= 1;
}

static bool holds_pixel(const ws_figure *figure, ws_pixel pixel)
{
    ws_pixel point = from_origin(figure, pixel);
    ws_tiled_shape shape = figure->object->shape;
    if (point.x < figure->least.x || point.x >= figure->most.x || point.y < figure->least.y ||
        point.y >= figure->most.y)
        return false;
    if (shape == WS_TILED_ELLIPSE || shape == WS_TILED_CAPSULE)
        return rounded_holds(figure, point);
    return shape == WS_TILED_POLYGON ? polygon_holds(figure->object, point) : shape == WS_TILED_RECTANGLE;
}

static ws_pixel centre_of(const ws_figure *figure, int64_t x, int64_t y)
{
    return (ws_pixel){((double)x + 0.5) * figure->scale.x, ((double)y + 0.5) * figure->scale.y};
}

bool ws__figure_holds(const ws_figure *figure, int64_t x, int64_t y)
{
    return holds_pixel(figure, centre_of(figure, x, y));
}

bool ws__figure_shapes_hold(const ws_figure *figure, const ws_tileset_tile *tile, int64_t x, int64_t y)
{
    if (!ws__figure_holds(figure, x, y))
        return false;
    ws_pixel point = from_origin(figure, centre_of(figure, x, y));
    double across = (point.x - figure->least.x) / (figure->most.x - figure->least.x);
    double down = (point.y - figure->least.y) / (figure->most.y - figure->least.y);
    ws_pixel in_image = {(figure->object->flips & WS_GID_FLIPPED_X ? 1 - across : across) * tile->size.x,
                         (figure->object->flips & WS_GID_FLIPPED_Y ? 1 - down : down) * tile->size.y};
    for (size_t i = 0; i < tile->shapes.count; i++) {
        ws_figure shape = {.object = &tile->shapes.items[i], .origin = tile->shapes.items[i].at};
        set_box(&shape);
        set_turn(&shape, shape.object->rotation, false, 1);
        if (holds_pixel(&shape, in_image))
            return true;
    }
    return false;
}
