/* Records of maps. */
#include "tools/report/json/records.h"

#include "tools/report/budgets.h"

static bool add_module(void *context, const ws_module_use *use)
{
    json_string(context, NULL, use->module);
    return true;
}

ws_status member_modules_used(records *writer, const ws_map *map, json_layout layout)
{
    json_begin_array(&writer->json, "modulesUsed", layout);
    ws_status status =
        ws_snapshot_modules(writer->run->snapshot, map, add_module, &writer->json, writer->run->error);
    json_end_array(&writer->json);
    return status;
}

void member_violations(records *writer, const ws_map *map, json_layout layout)
{
    json_begin_array(&writer->json, "violations", layout);
    for (ws_kind kind = 0; ws_kind_name(kind); kind++)
        if (map->finding_counts[kind] > 0)
            json_string(&writer->json, NULL, ws_kind_violation(kind));
    json_end_array(&writer->json);
}

void member_violating_maps(records *writer, const char *key, json_layout layout)
{
    json_begin_array(&writer->json, key, layout);
    const ws_map *map;
    for (uint64_t i = 0; (map = ws_snapshot_map(writer->run->snapshot, i)); i++)
        if (finding_total(map->finding_counts) > 0)
            json_string(&writer->json, NULL, map->id);
    json_end_array(&writer->json);
}

void members_of_violations(records *writer)
{
    member_violating_maps(writer, "violatingMaps", JSON_FLAT);
    member_finding_counts(writer);
}

void members_of_measures(records *writer, const ws_map *map)
{
    json_writer *json = &writer->json;
    json_count(json, "reusePermille", map->reuse_permille);
    json_count(json, "maxOcclusion", map->max_occlusion);
    json_count(json, "occludedTiles", map->occluded_tiles);
    json_count(json, "walkableTiles", map->walkable_tiles);
    json_count(json, "reachableTiles", map->reachable_tiles);
    json_count(json, "unreachableTiles", map->unreachable_tiles);
    json_count(json, "trappedTiles", map->trapped_tiles);
    json_count(json, "regions", map->regions);
    json_count(json, "pockets", map->pockets);
    if (map->has_cavity_figures) {
        json_count(json, "cavities", map->cavities);
        json_count(json, "cavityVolume", map->cavity_volume);
    }
    if (has_view_measure(map->measures))
        json_count(json, "viewSamples", map->view_samples);
    member_greatest(writer, map->measures, map->greatest);
    member_answer(writer, "exitReached", map->exit_reached);
}

static ws_status members_of_figures(records *writer, const ws_map *map)
{
    json_writer *json = &writer->json;
    json_string(json, "id", map->id);
    json_count(json, "placements", map->placements);
    json_count(json, "distinctModules", map->distinct_modules);
    ws_status status = member_modules_used(writer, map, JSON_FLAT);
    members_of_measures(writer, map);
    member_violations(writer, map, JSON_FLAT);
    return status;
}

ws_status record_maps(records *writer)
{
    ws_status status = WS_OK;
    const ws_map *map;
    for (uint64_t i = 0; status == WS_OK && (map = ws_snapshot_map(writer->run->snapshot, i)); i++) {
        record_begin(writer, "map", JSON_TALL);
        status = members_of_figures(writer, map);
        json_end_object(&writer->json);
    }
    return status;
}

/* In the shape of a rules file. */
static void member_rules(json_writer *json, const ws_map_rules *rules)
{
    json_begin_object(json, "rules", JSON_TALL);
    json_count(json, "maxOcclusionCap", rules->max_occlusion_cap);
    json_count(json, "minReusePermille", rules->min_reuse_permille);
    json_count(json, "reuseWindow", rules->reuse_window);
    json_count(json, "minPocketTiles", rules->min_pocket_tiles);
    json_count(json, "minCavityVolume", rules->min_cavity_volume);
    json_integer(json, "tileW", rules->tile_w);
    json_integer(json, "tileH", rules->tile_h);
    json_begin_object(json, "camera", JSON_FLAT);
    json_string(json, "rule", rules->camera_rule);
    json_integers(json, "toward", (int64_t[]){rules->camera_toward[0], rules->camera_toward[1]}, 2);
    json_integer(json, "rise", rules->camera_rise);
    json_count(json, "range", rules->camera_range);
    json_end_object(json);
    json_begin_object(json, "agent", JSON_FLAT);
    json_count(json, "neighbours", rules->neighbours);
    json_integer(json, "stepUp", rules->step_up);
    json_integer(json, "maxDrop", rules->max_drop);
    json_integer(json, "height", rules->agent_height);
    json_end_object(json);
    members_of_budget_rules(json, rules);
    json_end_object(json);
}

static void member_transform(json_writer *json, const ws_transform *transform)
{
    json_begin_object(json, "transform", JSON_FLAT);
    json_reals(json, "origin", transform->origin, 3);
    json_reals(json, "xAxis", transform->x_axis, 3);
    json_reals(json, "yAxis", transform->y_axis, 3);
    json_reals(json, "zAxis", transform->z_axis, 3);
    json_end_object(json);
}

static ws_status member_results(records *writer, const ws_map *map)
{
    if (!map->scanned) {
        json_null(&writer->json, "results");
        return WS_OK;
    }
    json_begin_object(&writer->json, "results", JSON_TALL);
    ws_status status = members_of_figures(writer, map);
    json_end_object(&writer->json);
    return status;
}

static ws_status record_stored_map(records *writer, const ws_map *map)
{
    const ws_map_rules *rules;
    ws_status status = ws_snapshot_rules(writer->run->snapshot, map, &rules, writer->run->error);
    if (status != WS_OK)
        return status;
    json_writer *json = &writer->json;
    record_begin(writer, "storedMap", JSON_TALL);
    json_string(json, "id", map->id);
    json_string(json, "label", map->label);
    json_string(json, "file", map->source);
    json_string(json, "format", map->format);
    member_bounds(writer, map->bounds);
    json_count(json, "cellCount", map->cell_count);
    member_transform(json, map->transform);
    member_rules(json, rules);
    status = member_results(writer, map);
    json_end_object(json);
    return status;
}

ws_status record_stored_maps(records *writer)
{
    ws_status status = WS_OK;
    const ws_map *map;
    for (uint64_t i = 0; status == WS_OK && (map = ws_snapshot_map(writer->run->snapshot, i)); i++)
        status = record_stored_map(writer, map);
    return status;
}
