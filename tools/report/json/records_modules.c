/* Records of how much each module of the kit is used. */
#include "tools/report/json/records.h"

static bool record_module(void *context, const ws_module_use *use)
{
    records *writer = context;
    json_writer *json = &writer->json;
    module_totals_add(&writer->run->modules, use);
    record_begin(writer, "module", JSON_FLAT);
    json_string(json, "id", use->module);
    json_count(json, "placements", use->placements);
    json_count(json, "mapCount", use->map_count);
    if (use->cost)
        json_count(json, "cost", use->cost);
    if (use->memory)
        json_count(json, "memory", use->memory);
    if (use->map) {
        json_string(json, "map", use->map);
        member_point(writer, "at", use->at);
    }
    json_end_object(json);
    return report_goes_on(writer->run);
}

ws_status record_modules(records *writer)
{
    const report *run = writer->run;
    return ws_snapshot_kit(run->snapshot, run->modules_map, record_module, writer, run->error);
}

void members_of_modules(records *writer)
{
    const report *run = writer->run;
    json_writer *json = &writer->json;
    json_string(json, "map", run->modules_map ? run->modules_map->id : NULL);
    json_count(json, "placements", run->modules.placements);
    json_count(json, "used", run->modules.used);
    json_count(json, "usedOnce", run->modules.used_once);
    json_count(json, "unused", run->modules.unused);
    json_bool(json, "stale", ws_snapshot_info(run->snapshot)->stale);
}
