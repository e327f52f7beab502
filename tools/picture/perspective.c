/*
 * A column of pixels is the mean of a few rays, and each strip of a ray adds its colour by how much of a
 * pixel it covers, so far ground does not shimmer. Lines are drawn where the plane, or the depth, changes.
 */
#include "tools/picture/perspective.h"

#include "tools/base/failure.h"
#include "tools/picture/canvas.h"

#include <math.h>
#include <stdlib.h>

enum {
    RAYS_A_PIXEL = 2,
    SURVEY_RAYS = 64,
    COLOUR_ZENITH = 0x4F86C6,
    COLOUR_HORIZON = 0xCFE0EE,
    COLOUR_VOID = 0x232A35,
    COLOUR_HAZE = 0x8E9DB3
};

/* What one pixel of the column at hand has gathered. */
typedef struct pixel_sum {
    double channels[3], cover;
    uint32_t face;   /* the same for all of one plane, or one module's walls; 0 is none */
    double distance; /* of that face */
} pixel_sum;

typedef struct painter {
    perspective *scene;
    const ws_map_looks *looks;
    double farthest; /* tiles */
    uint32_t x;
    pixel_sum *column, *former; /* at x, and to its left */
} painter;

static bool is_plane(const ws_view_strip *strip)
{
    return strip->face == WS_VIEW_FLOOR || strip->face == WS_VIEW_CEILING;
}

static uint32_t scramble(uint32_t hash, uint32_t value)
{
    hash = (hash ^ value) * 0x9E3779B1U;
    return hash ^ hash >> 15;
}

/* From the module's id, so that it is the same in any world. */
static uint32_t identify(const ws_view_strip *strip, const char *module)
{
    uint32_t hash = is_plane(strip) ? scramble(strip->face + 1, (uint32_t)strip->height) : 0;
    for (; *module; module++)
        hash = scramble(hash, (uint8_t)*module);
    return hash | 1U << 31;
}

/* A colour that the rules give stays recognisable. A made-up one is so muted that it needs a hue. */
static uint32_t colour_of_face(const ws_module_look *look, const ws_view_strip *strip, uint32_t face)
{
    static const uint32_t hues[] = {0xE0A040, 0x70B060, 0x50A8B8, 0xD87860,
                                    0x8088D8, 0xC8C050, 0xB878B8, 0x58B890};
    uint32_t colour = (uint32_t)look->color[0] << 16 | (uint32_t)look->color[1] << 8 | look->color[2];
    if (!look->has_own_color)
        colour = mix(colour, hues[face % 8], is_plane(strip) ? 0.34 : 0.14);
    return is_plane(strip) ? lit(colour, (face >> 8 & 15) / 100.0 - 0.07) : colour;
}

/* From 0 to 1: how well a single tile shows at this distance. */
static double clarity(const painter *brush, double distance)
{
    return fmin(1, brush->scene->focal_length / (distance + 1) / 16);
}

static uint32_t shade(const painter *brush, const ws_view_strip *strip, uint32_t colour)
{
    static const double lights[] = {
        [WS_VIEW_FLOOR] = 0.03, [WS_VIEW_CEILING] = -0.2, [WS_VIEW_WALL_X] = -0.16, [WS_VIEW_WALL_Y] = -0.3};
    double chequer = (strip->at.x ^ strip->at.y) & 1 ? 0.035 * clarity(brush, strip->distance) : 0;
    return mix(lit(colour, lights[strip->face] - chequer), COLOUR_HAZE,
               0.5 * fmin(1, strip->distance / brush->farthest));
}

static void add_colour(pixel_sum *sum, uint32_t colour, double cover)
{
    for (int i = 0; i < 3; i++)
        sum->channels[i] += (colour >> 8 * i & 255) * cover;
    sum->cover += cover;
}

static uint32_t backdrop(const perspective *scene, uint32_t y)
{
    double rise = (scene->height / 2.0 - y - 0.5) / scene->focal_length;
    return rise >= 0 ? mix(COLOUR_HORIZON, COLOUR_ZENITH, fmin(1, sqrt(rise)))
                     : mix(COLOUR_HAZE, COLOUR_VOID, fmin(1, sqrt(-3 * rise)));
}

/* From 0 to 1: how strong a line parts two pixels. */
static double contrast(const painter *brush, const pixel_sum *a, const pixel_sum *b)
{
    double near = fmin(a->face ? a->distance : INFINITY, b->face ? b->distance : INFINITY);
    bool leaps = a->face && b->face && fmax(a->distance, b->distance) > near * 1.25 + 2;
    return a->face != b->face || leaps ? clarity(brush, near) : 0;
}

static void finish_column(painter *brush)
{
    const perspective *scene = brush->scene;
    pixel_sum *column = brush->column;
    for (uint32_t y = 0; y < scene->height; y++) {
        add_colour(&column[y], backdrop(scene, y), fmax(0, RAYS_A_PIXEL - column[y].cover));
        uint32_t colour = OPAQUE;
        for (int i = 0; i < 3; i++)
            colour |= (uint32_t)lround(column[y].channels[i] / column[y].cover) << 8 * i;
        double line = fmax(y ? contrast(brush, &column[y], &column[y - 1]) : 0,
                           brush->x ? contrast(brush, &column[y], &brush->former[y]) : 0);
        scene->pixels[(size_t)y * scene->width + brush->x] = lit(colour, -0.4 * line);
    }
    brush->column = brush->former;
    brush->former = column;
    for (uint32_t y = 0; y < scene->height; y++)
        brush->column[y] = (pixel_sum){0};
    brush->x++;
}

static double row_of(const perspective *scene, double tangent)
{
    return fmin(fmax(scene->height / 2.0 - tangent * scene->focal_length, 0), scene->height);
}

static bool paint_strip(void *context, const ws_view_strip *strip)
{
    painter *brush = context;
    while (brush->x < strip->column / RAYS_A_PIXEL)
        finish_column(brush);
    if (strip->module >= brush->looks->count)
        return true;
    const ws_module_look *look = brush->looks->modules[strip->module];
    bool is_sky = strip->is_sky && strip->face != WS_VIEW_FLOOR;
    uint32_t face = is_sky ? 0 : identify(strip, look->id);
    uint32_t colour = shade(brush, strip, colour_of_face(look, strip, face));
    double top = row_of(brush->scene, strip->high), bottom = row_of(brush->scene, strip->low);
    for (uint32_t y = (uint32_t)top; y < bottom; y++) {
        pixel_sum *sum = &brush->column[y];
        add_colour(sum,
                   is_sky ? mix(COLOUR_HORIZON, backdrop(brush->scene, y), y < brush->scene->height / 2)
                          : colour,
                   fmin(bottom, y + 1) - fmax(top, y));
        if (top <= y + 0.5 && y + 0.5 < bottom) {
            sum->face = face;
            sum->distance = strip->distance;
        }
    }
    return true;
}

static bool note_distance(void *context, const ws_view_strip *strip)
{
    painter *brush = context;
    brush->farthest = fmax(brush->farthest, strip->distance);
    return true;
}

static ws_status cast(ws_snapshot *snapshot, const first_person *request, uint32_t rays,
                      ws_view_strip_visitor visit, painter *brush, ws_error *error)
{
    return ws_snapshot_view_strips(snapshot, request->map, request->options, request->at, request->heading,
                                   rays, visit, brush, error);
}

ws_status perspective_paint(ws_snapshot *snapshot, const first_person *request, perspective *scene,
                            ws_error *error)
{
    scene->pixels = calloc((size_t)scene->width * scene->height, sizeof *scene->pixels);
    pixel_sum *sums = scene->pixels ? calloc((size_t)2 * scene->height, sizeof *sums) : NULL;
    if (!sums)
        return fail_for_memory(error);
    painter brush = {.scene = scene, .farthest = 16, .column = sums, .former = sums + scene->height};
    ws_status status = ws_snapshot_looks(snapshot, request->map, &brush.looks, error);
    if (status == WS_OK) /* the haze follows the depth of the scene, so that a room has some too */
        status = cast(snapshot, request, SURVEY_RAYS, note_distance, &brush, error);
    if (status == WS_OK)
        status = cast(snapshot, request, scene->width * RAYS_A_PIXEL, paint_strip, &brush, error);
    while (status == WS_OK && brush.x < scene->width)
        finish_column(&brush);
    free(sums);
    return status;
}
