#include "partition/import/mesh/underlay.h"

#include "partition/import/heightmap/defaults.h"
#include "partition/import/named_files.h"

#include <math.h>

/* From the units and axes of the heightmap's engine to where its exporters put the meshes. */
static ws_metres on_map(const ws_heightmap *map, ws_engine engine, const double at[3])
{
    double x = at[0] / map->units_per_metre, y = at[1] / map->units_per_metre,
           z = at[2] / map->units_per_metre;
    if (engine == WS_UNITY || engine == WS_GODOT)
        return (ws_metres){engine == WS_UNITY ? -x : x, z, y};
    return (ws_metres){x, engine == WS_BLENDER ? -y : y, z};
}

static ws_metres place_of(const ws_underlay *underlay, uint32_t column, uint32_t row, double value)
{
    return (ws_metres){underlay->first.x + column * underlay->step.x,
                       underlay->first.y + row * underlay->step.y,
                       underlay->first.z + value * underlay->step.z};
}

static ws_status place(ws_underlay *underlay, const char *path, ws_engine engine)
{
    const ws_heightmap *map = &underlay->map;
    const ws_transform *to = &map->transform;
    double first[3], step[3];
    for (int i = 0; i < 3; i++) {
        first[i] = to->origin[i] + (map->x + 0.5) * to->x_axis[i] + (map->y + 0.5) * to->y_axis[i];
        step[i] = to->x_axis[i] + to->y_axis[i] + to->z_axis[i];
    }
    underlay->first = on_map(map, engine, first);
    underlay->step = on_map(map, engine, step);
    ws_metres extremes[3] = {underlay->first, underlay->first,
                             place_of(underlay, map->width - 1, map->height - 1, map->range)};
    ws_triangle placed;
    if (!ws__triangle_place(&underlay->scene->grid, extremes, (ws_metres){0}, &placed))
        return WS_FAIL(
            underlay->scene->source->error, WS_BAD_INPUT,
            "%s: the terrain reaches past the limit of 8,000,000 tiles or height units from the origin; "
            "check \"tileSize\", \"heightScale\" and \"origin\" under \"heightmap\"",
            path);
    underlay->tiles = ws__triangle_tiles(&placed);
    return WS_OK;
}

ws_status ws__underlay_open(ws_underlay *underlay, ws_mesh_scene *scene, const char *path,
                            const ws_heightmap_settings *settings)
{
    ws_source *source = scene->source;
    ws_heightmap *map = &underlay->map;
    underlay->scene = scene;
    if (!ws__file_identity(path))
        return WS_FAIL(source->error, WS_BAD_INPUT,
                       "%s: there is no such file or folder; mesh.terrain names a heightmap by its path from "
                       "the rules file",
                       path);
    WS_TRY(ws__heightmap_list(path, &scene->arena, &underlay->paths, source->error));
    WS_TRY(ws__heightmap_open(map, source, underlay->paths.items, underlay->paths.count, settings));
    if (!map->has_scale)
        return WS_FAIL(source->error, WS_BAD_INPUT,
                       "%s: a terrain under meshes needs its size in metres; give the rules \"heightmap\": "
                       "{\"tileSize\": BETWEEN_SAMPLES, \"heightScale\": FROM_BLACK_TO_WHITE}",
                       path);
    if (settings->modules)
        ws__warn(source->reading->observer,
                 "%s: under meshes, the image of \"modules\" is not read, so all dry ground is \"terrain\"",
                 path);
    WS_TRY(place(underlay, path, settings->engine));
    underlay->lowest_dry = ws__lowest_dry_sample(map);
    scene->tiles = ws__box_join(scene->tiles, underlay->tiles);
    scene->covered +=
        (underlay->tiles.x1 - underlay->tiles.x0 + 1.0) * (underlay->tiles.y1 - underlay->tiles.y0 + 1.0);
    WS_TRY(ws__scene_module(scene, "terrain", &underlay->modules[0]));
    return ws__scene_module(scene, underlay->lowest_dry ? "water" : "terrain", &underlay->modules[1]);
}

typedef struct samples {
    uint32_t first, last;
} samples;

/* Those on one axis that lie round the tiles `from` to `to`, with one to spare. */
static samples samples_round(int32_t from, int32_t to, double tile_size, double first, double step,
                             uint32_t count)
{
    double a = ((from - 1) * tile_size - first) / step, b = ((to + 2) * tile_size - first) / step;
    return (samples){(uint32_t)fmin(fmax(floor(fmin(a, b)), 0), count - 1),
                     (uint32_t)fmin(fmax(ceil(fmax(a, b)), 0), count - 1)};
}

static samples rows_round(const ws_underlay *underlay, ws_box box)
{
    return samples_round(box.y0, box.y1, underlay->scene->grid.tile_size, underlay->first.y, underlay->step.y,
                         underlay->map.height);
}

static int32_t *row_of(const ws_underlay *underlay, uint32_t row)
{
    return &underlay->rows[(size_t)(row % underlay->row_count) * underlay->map.width];
}

ws_status ws__underlay_advance(ws_underlay *underlay, ws_box band)
{
    ws_mesh_scene *scene = underlay->scene;
    if (!underlay->rows) {
        double rows = (band.y1 - band.y0 + 3) * scene->grid.tile_size / fabs(underlay->step.y) + 4;
        underlay->row_count = (uint32_t)fmin(rows, underlay->map.height);
        underlay->rows =
            WS_RESERVE(&scene->arena, int32_t, (size_t)underlay->row_count * underlay->map.width);
        if (!underlay->rows)
            return WS_OUT_OF_MEMORY(scene->source->error);
    }
    for (uint32_t last = rows_round(underlay, band).last; underlay->rows_read <= last; underlay->rows_read++)
        WS_TRY(ws__heightmap_row(&underlay->map, row_of(underlay, underlay->rows_read)));
    return WS_OK;
}

/* Half of the square after a sample; none if a corner is a hole. Both halves have the square's diagonal. */
static bool make_half(const ws_underlay *underlay, uint32_t column, uint32_t row, uint32_t half,
                      ws_triangle *made)
{
    const uint32_t columns[3] = {column, column + half, column + 1}, rows[3] = {row, row + 1 - half, row + 1};
    bool reversed = (underlay->step.x * underlay->step.y < 0) != (half == 1), is_wet = true;
    ws_metres corners[3];
    for (int i = 0; i < 3; i++) {
        int32_t value = row_of(underlay, rows[i])[columns[i]];
        if (value == WS_NO_SAMPLE)
            return false;
        is_wet &= value < underlay->lowest_dry;
        corners[reversed ? 2 - i : i] = place_of(underlay, columns[i], rows[i], value);
    }
    if (!ws__triangle_place(&underlay->scene->grid, corners, ws__triangle_normal(corners), made))
        return false;
    made->module = underlay->modules[is_wet];
    made->flags = (uint16_t)((made->flags | WS_TRIANGLE_BOTTOMLESS) & ~(is_wet ? WS_TRIANGLE_WALKABLE : 0));
    return true;
}

ws_status ws__underlay_triangles(const ws_underlay *underlay, ws_box box, ws_triangles *triangles)
{
    samples rows = rows_round(underlay, box);
    samples columns = samples_round(box.x0, box.x1, underlay->scene->grid.tile_size, underlay->first.x,
                                    underlay->step.x, underlay->map.width);
    if (!ws__triangles_grow(triangles, (size_t)2 * (rows.last - rows.first) * (columns.last - columns.first)))
        return WS_OUT_OF_MEMORY(underlay->scene->source->error);
    for (uint32_t row = rows.first; row < rows.last; row++) {
        for (uint32_t column = columns.first; column < columns.last; column++) {
            for (uint32_t half = 0; half < 2; half++) {
                ws_triangle *next = &triangles->items[triangles->count];
                triangles->count +=
                    make_half(underlay, column, row, half, next) && ws__triangle_meets(next, box);
            }
        }
    }
    return WS_OK;
}
