/* Reading the "mesh" section. Each of its keys replaces that key of an earlier layer of rules. */
#include "partition/rules/draft.h"

#include <stdio.h>

static ws_status read_number(const ws_json *json, const cJSON *value, double low, double high, double *result)
{
    if (!value)
        return WS_OK;
    if (!cJSON_IsNumber(value) || !(value->valuedouble >= low && value->valuedouble <= high)) {
        char wanted[64];
        snprintf(wanted, sizeof wanted, "a number from %g to %g", low, high);
        return WS_JSON_EXPECTED(json, value, wanted);
    }
    *result = value->valuedouble;
    return WS_OK;
}

static ws_status add_marker_rule(ws_draft *draft, const cJSON *object)
{
    ws_json *json = draft->json;
    ws_node_rule rule = {.kind = "item"};
    const cJSON *nodes;
    WS_TRY(ws__json_object(json, object, (const char *const[]){"name", "kind", "reach", "grants", NULL}));
    WS_TRY(ws__json_require(json, object, "name", "\"Key*\"", &nodes));
    WS_TRY(ws__draft_globs(draft, nodes, &rule.nodes));
    WS_TRY(ws__json_name(json, ws__json_member(object, "kind"), draft->arena, &rule.kind));
    WS_TRY(ws__json_name(json, ws__json_member(object, "grants"), draft->arena, &rule.grants));
    WS_TRY(ws__json_int32(json, ws__json_member(object, "reach"), 0, INT32_MAX, &rule.reach));
    return WS_PUSH(draft->arena, &draft->rules.mesh.markers, rule) ? WS_OK : WS_OUT_OF_MEMORY(json->error);
}

static ws_status apply_nodes(ws_draft *draft, const cJSON *section)
{
    ws_mesh_settings *mesh = &draft->rules.mesh;
    const cJSON *markers = ws__json_member(section, "markers");
    mesh->says_markers |= markers != NULL;
    mesh->markers.count = markers ? 0 : mesh->markers.count;
    for (const cJSON *item = NULL; (item = ws__next_listed(markers, item));)
        WS_TRY(add_marker_rule(draft, item));
    WS_TRY(ws__draft_globs(draft, ws__json_member(section, "walls"), &mesh->walls));
    WS_TRY(ws__draft_globs(draft, ws__json_member(section, "ignore"), &mesh->ignored));
    int by_mesh = mesh->names_by_mesh;
    WS_TRY(ws__json_choice(draft->json, ws__json_member(section, "modules"),
                           (const char *const[]){"material", "mesh", NULL}, &by_mesh));
    mesh->names_by_mesh = by_mesh;
    return WS_OK;
}

static ws_status apply_grid(const ws_json *json, const cJSON *section, ws_mesh_settings *mesh)
{
    int up = (int)mesh->up - WS_UP_Y;
    WS_TRY(read_number(json, ws__json_member(section, "tileSize"), 1e-4, 1e4, &mesh->tile_size));
    WS_TRY(read_number(json, ws__json_member(section, "heightUnit"), 1e-4, 1e4, &mesh->height_unit));
    WS_TRY(read_number(json, ws__json_member(section, "agentRadius"), 0, 1e4, &mesh->agent_radius));
    WS_TRY(read_number(json, ws__json_member(section, "maxSlope"), 0, 89, &mesh->max_slope));
    WS_TRY(read_number(json, ws__json_member(section, "scale"), 1e-9, 1e9, &mesh->scale));
    WS_TRY(ws__json_choice(json, ws__json_member(section, "up"), (const char *const[]){"y", "z", NULL}, &up));
    mesh->up = (ws_up_axis)(up + WS_UP_Y);
    return ws__json_int64(json, ws__json_member(section, "maxTiles"), 1, INT64_C(1) << 53, &mesh->max_tiles);
}

static ws_status apply_joining(ws_draft *draft, const cJSON *section)
{
    ws_mesh_settings *mesh = &draft->rules.mesh;
    WS_TRY(ws__json_name(draft->json, ws__json_member(section, "map"), draft->arena, &mesh->map));
    return ws__json_name(draft->json, ws__json_member(section, "terrain"), draft->arena, &mesh->terrain);
}

ws_status ws__draft_mesh(ws_draft *draft, const cJSON *section)
{
    static const char *const known[] = {"tileSize", "heightUnit", "maxSlope", "agentRadius", "up",
                                        "scale",    "maxTiles",   "modules",  "markers",     "walls",
                                        "ignore",   "map",        "terrain",  NULL};
    WS_TRY(ws__json_object(draft->json, section, known));
    draft->rules.fits_agent |= ws__json_member(section, "fitsAgent") != NULL;
    WS_TRY(apply_grid(draft->json, section, &draft->rules.mesh));
    WS_TRY(apply_nodes(draft, section));
    WS_TRY(apply_joining(draft, section));
    return ws__draft_keep_settings(draft, section);
}
