#include "partition/import/heightmap/defaults.h"

#include "partition/import/heightmap/mosaic.h"
#include "partition/import/heightmap/survey.h"

#include <math.h>

enum {
    USUAL_SLOPE = 45,        /* degrees */
    TILES_PER_LEAST = 16384, /* a pocket is reported from this share of the map on */
    LARGEST_LEAST_POCKET = 256
};

static const double RADIANS_PER_DEGREE = 3.14159265358979323846 / 180;
static const double EYE_METRES = 1.7;
static const double ROUNDING_SLACK = 1e-6; /* tan(45 degrees) falls just short of 1 */

typedef struct movement {
    int32_t step_up, max_drop, camera_rise;
} movement;

static int up_axis(const ws_heightmap *map)
{
    return map->transform.z_axis[1] != 0 ? 1 : 2;
}

/* A height in the engine's units as a number of samples. */
static double in_samples(const ws_heightmap *map, double height)
{
    return height / map->transform.z_axis[up_axis(map)];
}

static int32_t whole_samples(const ws_heightmap *map, double height)
{
    return (int32_t)fmin(in_samples(map, height) + ROUNDING_SLACK, map->range);
}

int32_t ws__lowest_dry_sample(const ws_heightmap *map)
{
    const ws_heightmap_settings *settings = map->mosaic->settings;
    double level = settings->water_level * map->units_per_metre - map->transform.origin[up_axis(map)];
    return settings->has_water
               ? (int32_t)fmax(0, fmin(ceil(in_samples(map, level) - ROUNDING_SLACK), map->range))
               : 0;
}

static movement movement_from_scale(const ws_heightmap *map)
{
    const ws_heightmap_settings *settings = map->mosaic->settings;
    double spacing = map->transform.x_axis[0];
    double slope = settings->max_slope > 0 ? settings->max_slope : USUAL_SLOPE;
    return (movement){whole_samples(map, spacing * tan(slope * RADIANS_PER_DEGREE)),
                      whole_samples(map, settings->max_drop * map->units_per_metre),
                      WS_MAX(whole_samples(map, spacing), 1)};
}

static uint32_t least_pocket(const ws_heightmap *map)
{
    uint32_t least = 1;
    while (least < LARGEST_LEAST_POCKET &&
           (uint64_t)least * 2 * TILES_PER_LEAST <= (uint64_t)map->width * map->height)
        least *= 2;
    return least;
}

/* Without a scale, the usual step is taken to be as high as a tile is wide. */
static const char *view_defaults(const ws_heightmap *map, movement moves, ws_arena *arena)
{
    int32_t step = WS_MAX(moves.step_up, 1);
    if (!map->has_scale)
        return ws__arena_format(arena, "{\"eyeHeight\":%d,\"unitsPerTile\":%d}", 2 * step, step);
    return ws__arena_format(arena, "{\"eyeHeight\":%d}",
                            WS_MAX(whole_samples(map, EYE_METRES * map->units_per_metre), 1));
}

static ws_status write_defaults(const ws_heightmap *map, movement moves, ws_source *source)
{
    const ws_heightmap_settings *settings = map->mosaic->settings;
    const char *drop = moves.max_drop > moves.step_up
                           ? ws__arena_format(&source->arena, ",\"maxDrop\":%d", moves.max_drop)
                           : "";
    const char *view = view_defaults(map, moves, &source->arena);
    source->header.defaults_json =
        drop && view
            ? ws__arena_format(
                  &source->arena,
                  "{\"modules\":[{\"id\":\"ground\",\"walkable\":true,\"color\":[122,158,92]}%s],"
                  "\"agent\":{\"stepUp\":%d%s},\"camera\":{\"rise\":%d},\"minPocketTiles\":%u,"
                  "\"minReusePermille\":0,\"view\":%s}",
                  settings->has_water ? ",{\"id\":\"water\",\"walkable\":false,\"color\":[70,120,190]}" : "",
                  moves.step_up, drop, moves.camera_rise, least_pocket(map), view)
            : NULL;
    return source->header.defaults_json ? WS_OK : WS_OUT_OF_MEMORY(source->error);
}

/* The rules give a step of their own if the default under them makes no difference. */
static ws_status rules_give_step(ws_source *source, bool *given)
{
    ws_rules low, high;
    const char *rules = source->reading->rules_json;
    WS_TRY(ws__rules_resolve(NULL, rules, source->name, &source->arena, &low, source->error));
    WS_TRY(ws__rules_resolve("{\"agent\":{\"stepUp\":1}}", rules, source->name, &source->arena, &high,
                             source->error));
    *given = low.agent.step_up == high.agent.step_up;
    return WS_OK;
}

static ws_status announce_step(const ws_heightmap *map, movement moves, ws_source *source)
{
    const ws_observer *observer = source->reading->observer;
    const char *path = source->header.path;
    bool given = false;
    WS_TRY(rules_give_step(source, &given));
    if (given && map->mosaic->settings->max_slope > 0)
        ws__warn(observer, "%s: the rules give agent.stepUp, so heightmap.maxSlope has no effect; remove one",
                 path);
    if (!given && !map->has_scale)
        ws__warn(
            observer,
            "%s: its scale is unknown, so agent.stepUp is taken as %d, which climbs most of its slopes, and "
            "pockets are listed from %u tiles; for true verdicts give the rules \"heightmap\": "
            "{\"tileSize\": "
            "METRES, \"heightScale\": METRES, \"maxSlope\": DEGREES}",
            path, moves.step_up, least_pocket(map));
    if (!given && map->has_scale && !moves.step_up)
        ws__warn(
            observer,
            "%s: at this scale the least step between samples is steeper than maxSlope, so only level ground "
            "connects; check tileSize and heightScale, or export 16 bits",
            path);
    return WS_OK;
}

ws_status ws__heightmap_defaults(ws_heightmap *map, ws_source *source)
{
    const ws_heightmap_settings *settings = map->mosaic->settings;
    ws_relief relief = {0};
    if (!map->has_scale && (settings->max_slope > 0 || settings->max_drop > 0))
        return WS_FAIL(
            source->error, WS_BAD_INPUT,
            "%s: heightmap.%s needs to know how high a sample is; add \"heightScale\", the metres from "
            "the lowest possible sample to the highest",
            source->header.path, settings->max_slope > 0 ? "maxSlope" : "maxDrop");
    if (!map->has_scale || map->mosaic->headerless)
        WS_TRY(ws__survey_relief(map, source, &relief));
    if (map->mosaic->headerless && relief.swapped_is_smoother)
        ws__warn(
            source->reading->observer,
            "%s: it is far smoother in the other byte order; if the findings look like noise, give the rules "
            "\"heightmap\": {\"byteOrder\": \"%s\"}",
            source->header.path, settings->big_endian ? "little" : "big");
    /* The camera looks along a diagonal, where a step is one across and one down. */
    movement moves =
        map->has_scale ? movement_from_scale(map) : (movement){relief.usual_step, 0, 2 * relief.usual_step};
    WS_TRY(announce_step(map, moves, source));
    return write_defaults(map, moves, source);
}
