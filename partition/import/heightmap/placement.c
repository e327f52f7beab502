/* Where samples lie in the engine's units and axes. */
#include "partition/import/heightmap/mosaic.h"

typedef struct engine_habits {
    double units_per_metre;
    int up, down_rows;   /* axes; rows always run along the first */
    double row_sign;     /* of the axis that the row number follows */
    double height_scale; /* metres, of a new terrain; 0 if there is no usual one */
    double side;         /* likewise, of one tile; 0 is a metre between samples */
    double zero_share;   /* of the range of samples, that lies below the terrain's origin */
} engine_habits;

static const engine_habits engines[] = {
    [WS_NO_ENGINE] = {1, 2, 1, 1, 0, 0, 0},  [WS_UNREAL] = {100, 2, 1, 1, 512, 0, 0.5},
    [WS_UNITY] = {1, 1, 2, 1, 600, 1000, 0}, [WS_GODOT] = {1, 1, 2, 1, 0, 0, 0},
    [WS_BLENDER] = {1, 2, 1, -1, 0, 0, 0},
};

static double metres_between_samples(const ws_mosaic *mosaic, const engine_habits *engine)
{
    if (mosaic->settings->tile_size > 0)
        return mosaic->settings->tile_size;
    return engine->side > 0 && mosaic->tile_width > 1 ? engine->side / (mosaic->tile_width - 1) : 1;
}

void ws__heightmap_place(ws_heightmap *map)
{
    const ws_heightmap_settings *settings = map->mosaic->settings;
    const engine_habits *engine = &engines[settings->engine];
    double scale = settings->height_scale > 0 ? settings->height_scale : engine->height_scale;
    double offset = settings->says_height_offset ? settings->height_offset : -scale * engine->zero_share;
    double units = engine->units_per_metre, spacing = metres_between_samples(map->mosaic, engine) * units;
    /* The place, in samples from the terrain's origin, of the edge before the row that would be y = 0. */
    double top = settings->flip_y ? 2.0 * map->y + map->height - 0.5 : -0.5;
    ws_transform *to = &map->transform;
    map->has_scale = scale > 0;
    map->units_per_metre = units;
    *to = (ws_transform){.origin = {settings->origin[0], settings->origin[1], settings->origin[2]}};
    to->x_axis[0] = spacing;
    to->y_axis[engine->down_rows] = engine->row_sign * (settings->flip_y ? -spacing : spacing);
    to->z_axis[engine->up] = map->has_scale ? scale * units / map->range : 1;
    to->origin[0] -= spacing / 2;
    to->origin[engine->down_rows] += engine->row_sign * top * spacing;
    to->origin[engine->up] += offset * units;
}
