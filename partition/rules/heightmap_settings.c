/* Reading the "heightmap" section. Each of its keys replaces that key of an earlier layer of rules. */
#include "partition/rules/draft.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const double LONGEST = 1e9, SHORTEST = 1e-6;
static const double METRES_PER_Z_SCALE = 5.12; /* Unreal: 65,536 samples, each 1/128 cm */

static ws_status read_length(const ws_json *json, const cJSON *value, double *result)
{
    return ws__json_real(json, value, SHORTEST, LONGEST, "a number from 0.000001 to 1,000,000,000", result);
}

static ws_status read_coordinate(const ws_json *json, const cJSON *value, double *result)
{
    return ws__json_real(json, value, -LONGEST, LONGEST, "a number within 1,000,000,000 of 0", result);
}

static ws_status read_origin(const ws_json *json, const cJSON *value, double origin[3])
{
    if (!value)
        return WS_OK;
    if (!cJSON_IsArray(value) || cJSON_GetArraySize(value) != 3)
        return WS_JSON_EXPECTED(json, value, "[x, y, z]");
    for (int i = 0; i < 3; i++)
        WS_TRY(read_coordinate(json, cJSON_GetArrayItem(value, i), &origin[i]));
    return WS_OK;
}

static ws_status read_storage(const ws_json *json, const cJSON *section, ws_heightmap_settings *settings)
{
    const cJSON *bits = ws__json_member(section, "bits"), *edges = ws__json_member(section, "sharedEdges");
    int order = settings->big_endian;
    WS_TRY(ws__json_tuple(json, ws__json_member(section, "size"),
                          (ws_json_tuple){"[width, height]", 2, 2, 1, INT32_MAX}, settings->size));
    if (bits && (ws__json_uint32(json, bits, 16, &settings->bits) != WS_OK ||
                 (settings->bits != 8 && settings->bits != 16)))
        return WS_JSON_EXPECTED(json, bits, "8 or 16");
    WS_TRY(ws__json_choice(json, ws__json_member(section, "byteOrder"), WORDS("little", "big"), &order));
    settings->big_endian = order != 0;
    settings->says_shared_edges |= edges != NULL;
    WS_TRY(ws__json_bool(json, edges, &settings->shared_edges));
    WS_TRY(ws__json_bool(json, ws__json_member(section, "flipY"), &settings->flip_y));
    return ws__json_bool(json, ws__json_member(section, "flipTiles"), &settings->flip_tiles);
}

static ws_status read_scale(const ws_json *json, const cJSON *section, ws_heightmap_settings *settings)
{
    const cJSON *scale = ws__json_member(section, "heightScale"),
                *z_scale = ws__json_member(section, "zScale");
    const cJSON *offset = ws__json_member(section, "heightOffset");
    int engine = (int)settings->engine;
    WS_TRY(ws__json_choice(json, ws__json_member(section, "engine"),
                           WORDS("none", "unreal", "unity", "godot", "blender"), &engine));
    settings->engine = (ws_engine)engine;
    if (scale && z_scale)
        return WS_JSON_FAIL(json, z_scale, "give \"heightScale\" or Unreal's \"zScale\", not both");
    WS_TRY(read_length(json, z_scale ? z_scale : scale, &settings->height_scale));
    if (z_scale)
        settings->height_scale *= METRES_PER_Z_SCALE;
    settings->says_height_offset |= offset != NULL;
    WS_TRY(read_coordinate(json, offset, &settings->height_offset));
    WS_TRY(read_length(json, ws__json_member(section, "tileSize"), &settings->tile_size));
    return read_origin(json, ws__json_member(section, "origin"), settings->origin);
}

static ws_status read_ground(ws_draft *draft, const cJSON *section, ws_heightmap_settings *settings)
{
    const ws_json *json = draft->json;
    const cJSON *water = ws__json_member(section, "waterLevel");
    WS_TRY(ws__json_real(json, ws__json_member(section, "maxSlope"), 0.01, 89.99,
                         "an angle in degrees, above 0 and below 90", &settings->max_slope));
    WS_TRY(read_length(json, ws__json_member(section, "maxDrop"), &settings->max_drop));
    settings->has_water |= water != NULL;
    WS_TRY(read_coordinate(json, water, &settings->water_level));
    return ws__json_name(json, ws__json_member(section, "modules"), draft->arena, &settings->modules);
}

ws_status ws__draft_heightmap(ws_draft *draft, const cJSON *section)
{
    ws_heightmap_settings *settings = &draft->rules.heightmap;
    WS_TRY(ws__json_object(draft->json, section,
                           WORDS("size", "bits", "byteOrder", "sharedEdges", "flipY", "flipTiles", "engine",
                                 "tileSize", "heightScale", "zScale", "heightOffset", "origin", "maxSlope",
                                 "maxDrop", "waterLevel", "modules")));
    settings->given = true;
    WS_TRY(read_storage(draft->json, section, settings));
    WS_TRY(read_scale(draft->json, section, settings));
    WS_TRY(read_ground(draft, section, settings));
    return ws__draft_keep_settings(draft, section);
}
