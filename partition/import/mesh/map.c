#include "partition/import/mesh/map.h"

#include "partition/import/formats.h"
#include "partition/import/mesh/cut.h"
#include "partition/import/named_files.h"
#include "partition/rules/rules.h"
#include "partition/text/json.h"

#include <inttypes.h>
#include <math.h>

enum {
    WIDEST_RADIUS = 64, /* tiles */
    LEAST_POCKET = 64   /* likewise: Recast drops smaller islands too */
};

static const double AGENT_METRES = 2, STEP_METRES = 0.9, ROUNDING = 1e-6,
                    RADIANS_A_DEGREE = 0.017453292519943295;

typedef struct map_reader {
    ws_source *source;
    const char *id;
    ws_file_list *files;
    ws_rules rules;
    ws_mesh_scene scene;
    ws_underlay underlay;
} map_reader;

/* Every level has roofs and ledges that nobody is meant to reach, so those only warn, and lost markers fail.
 */
static const char *defaults_of(map_reader *reader, double height_unit)
{
    ws_arena *arena = &reader->source->arena;
    cJSON *modules = cJSON_CreateArray();
    bool complete = modules != NULL;
    for (size_t i = 0; complete && i < reader->scene.modules.count; i++) {
        cJSON *module = cJSON_CreateObject();
        complete = cJSON_AddItemToArray(modules, module) &&
                   cJSON_AddStringToObject(module, "id", reader->scene.modules.items[i]) &&
                   cJSON_AddTrueToObject(module, "walkable");
    }
    const char *listed = complete ? ws__json_print(modules, arena) : NULL;
    cJSON_Delete(modules);
    return listed ? ws__arena_format(
                        arena,
                        "{\"mesh\":{\"fitsAgent\":true},\"agent\":{\"height\":%d,\"stepUp\":%d},"
                        "\"camera\":{\"rule\":\"off\"},\"minReusePermille\":0,\"minPocketTiles\":%d,"
                        "\"severity\":{\"unreachable\":\"warning\"},\"modules\":%s}",
                        (int)ceil(AGENT_METRES / height_unit - ROUNDING),
                        (int)floor(STEP_METRES / height_unit + ROUNDING), LEAST_POCKET, listed)
                  : NULL;
}

static ws_status resolve_rules(map_reader *reader)
{
    ws_source *source = reader->source;
    const char *rules_json = source->reading->rules_json;
    WS_TRY(ws__rules_resolve(NULL, rules_json, reader->id, &source->arena, &reader->rules, source->error));
    const ws_mesh_settings *mesh = reader->scene.settings = &reader->rules.mesh;
    const char *defaults = defaults_of(reader, mesh->height_unit);
    if (!defaults)
        return WS_OUT_OF_MEMORY(source->error);
    WS_TRY(
        ws__rules_resolve(defaults, rules_json, reader->id, &source->arena, &reader->rules, source->error));
    double radius = ceil(mesh->agent_radius / mesh->tile_size - ROUNDING);
    if (radius > WIDEST_RADIUS)
        return WS_FAIL(
            source->error, WS_BAD_INPUT,
            "%s: the agent's radius is %.0f tiles, and the limit is 64; under \"mesh\", give a larger "
            "\"tileSize\" or a smaller \"agentRadius\", both in metres",
            source->header.path, radius);
    const ws_agent *agent = &reader->rules.agent;
    reader->scene.grid = (ws_mesh_grid){mesh->tile_size,
                                        mesh->height_unit,
                                        cos(mesh->max_slope * RADIANS_A_DEGREE) - ROUNDING,
                                        (int32_t)radius,
                                        WS_MIN(agent->height, 2 * WS_MESH_REACH),
                                        WS_MIN(agent->step_up, 2 * WS_MESH_REACH),
                                        WS_MIN(agent->max_drop, 2 * WS_MESH_REACH)};
    return WS_OK;
}

/* Among a folder's files, one that is no level is passed over. */
static ws_status refuse_as_no_level(const map_reader *reader, const char *reason)
{
    ws_source *source = reader->source;
    if (!reason)
        return WS_OUT_OF_MEMORY(source->error);
    if (!source->in_folder)
        return WS_FAIL(source->error, WS_BAD_INPUT, "%s: %s", source->header.path, reason);
    ws__warn(source->reading->observer, "%s: passed over as no map, since %s", source->header.path, reason);
    source->passed_over = true;
    return WS_OK;
}

static ws_status check_size(const map_reader *reader)
{
    ws_source *source = reader->source;
    const ws_mesh_scene *scene = &reader->scene;
    if (scene->tiles.x0 > scene->tiles.x1)
        return refuse_as_no_level(reader,
                                  "it has no triangles, or the rules leave them all out; export it with "
                                  "its faces, and check \"ignore\" and \"markers\" under \"mesh\"");
    double width = scene->tiles.x1 - scene->tiles.x0 + 1.0, depth = scene->tiles.y1 - scene->tiles.y0 + 1.0;
    double tiles = fmin(width * depth, scene->covered), size = scene->grid.tile_size;
    if (tiles > (double)scene->settings->max_tiles)
        return WS_FAIL(source->error, WS_BAD_INPUT,
                       "%s: the map would be %.0f x %.0f m, some %.2g tiles, and the limit is %" PRId64
                       "; under \"mesh\", give the \"scale\" of the file's units (0.01 for centimetres), a "
                       "larger \"tileSize\", or a higher \"maxTiles\"",
                       source->header.path, width * size, depth * size, tiles, scene->settings->max_tiles);
    if (fmax(width, depth) > 2 * (scene->grid.radius + 1))
        return WS_OK;
    return refuse_as_no_level(
        reader,
        ws__arena_format(&source->arena,
                         "it is %.0f x %.0f tiles, too small for the agent to stand on; under \"mesh\", "
                         "give a larger \"scale\", or a smaller \"tileSize\" and \"agentRadius\"",
                         width, depth));
}

static ws_status load(map_reader *reader)
{
    ws_source *source = reader->source;
    const ws_mesh_settings *settings = &reader->rules.mesh;
    for (size_t i = 0; i < reader->files->count; i++)
        WS_TRY(ws__scene_add_file(&reader->scene, reader->files->items[i]));
    if (settings->terrain) {
        const char *path = ws__path_beside_rules(source, settings->terrain);
        WS_TRY(path ? ws__underlay_open(&reader->underlay, &reader->scene, path, &reader->rules.heightmap)
                    : WS_OUT_OF_MEMORY(source->error));
    }
    return ws__scene_sort_modules(&reader->scene, reader->underlay.modules, settings->terrain ? 2 : 0);
}

static ws_status begin_source(map_reader *reader)
{
    ws_source *source = reader->source;
    ws_file_list *files = reader->files;
    source->header.joined_file_count = files->count - 1;
    for (size_t i = 0; i < reader->scene.companions.count; i++)
        (void)WS_PUSH(&source->arena, files, reader->scene.companions.items[i]);
    for (size_t i = 0; i < reader->underlay.paths.count; i++)
        (void)WS_PUSH(&source->arena, files, reader->underlay.paths.items[i]);
    source->header.other_files = files->items + 1;
    source->header.other_file_count = files->count - 1;
    source->header.defaults_json = defaults_of(reader, reader->rules.mesh.height_unit);
    return source->header.defaults_json && !source->arena.failed ? ws__source_begin(source)
                                                                 : WS_OUT_OF_MEMORY(source->error);
}

static ws_status read_map(map_reader *reader)
{
    ws_source *source = reader->source;
    ws_mesh_scene *scene = &reader->scene;
    const ws_sink *sink = source->reading->sink;
    WS_TRY(resolve_rules(reader));
    WS_TRY(load(reader));
    WS_TRY(check_size(reader));
    if (source->passed_over)
        return WS_OK;
    WS_TRY(begin_source(reader));
    WS_TRY(sink->begin_map(sink->context, &(ws_map_header){.id = reader->id, .transform = scene->transform},
                           source->error));
    WS_TRY(ws__cut_scene(scene, reader->rules.mesh.terrain ? &reader->underlay : NULL));
    WS_TRY(sink->end_map(sink->context, source->error));
    for (size_t i = 0; i < scene->markers.count; i++) {
        scene->markers.items[i].spot.map = reader->id;
        WS_TRY(sink->put_marker(sink->context, &scene->markers.items[i], source->error));
    }
    return ws__source_report(source);
}

ws_status ws__read_mesh_map(ws_source *source, const char *id, ws_file_list *files)
{
    map_reader reader = {source, id, files, .scene = {.source = source, .tiles = WS_NO_BOX}};
    source->header = (ws_source_header){.path = files->items[0], .format = "mesh"};
    ws_status status = ws__heightmap_close(&reader.underlay.map, read_map(&reader));
    ws__scene_free(&reader.scene);
    return status;
}
