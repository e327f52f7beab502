/* Records of what the gate found, and of the history of scans. */
#include "tools/report/json/records.h"
#include "tools/report/verdict.h"

void members_of_gate(records *writer)
{
    const ws_gate *gate = writer->run->gate;
    json_count(&writer->json, "failing", gate->failing);
    if (!report_has_standings(writer->run))
        return;
    json_begin_object(&writer->json, "gate", JSON_FLAT);
    for (ws_standing standing = 0; ws_standing_name(standing); standing++)
        json_count(&writer->json, ws_standing_name(standing), gate->counts[standing]);
    json_end_object(&writer->json);
}

/* A baseline keeps too little for a whole finding. */
static void record_one_fixed(void *context, const ws_finding *finding)
{
    records *writer = context;
    json_writer *json = &writer->json;
    record_begin(writer, "fixedFinding", JSON_FLAT);
    json_string(json, "id", finding->id);
    json_string(json, "kind", ws_kind_name(finding->kind));
    json_string(json, "map", finding->map);
    member_point(writer, "at", finding->at);
    member_bounds(writer, finding->bounds);
    json_count(json, finding->kind == WS_KIND_CAVITY ? "volume" : "tiles", finding->former_size);
    if (finding->name)
        json_string(json, "name", finding->name);
    json_bool(json, "mapMissing", !map_of_finding(writer->run, finding));
    json_end_object(json);
}

ws_status record_fixed(records *writer)
{
    report fixed = report_of_tier(writer->run, TIER_FIXED);
    ws_status status = report_list(&fixed, &(report_lister){.context = writer, .finding = record_one_fixed});
    writer->run->cut |= fixed.cut;
    return status;
}

ws_status record_waivers(records *writer)
{
    const ws_gate *gate = writer->run->gate;
    json_writer *json = &writer->json;
    for (uint64_t i = 0; i < gate->waiver_count; i++) {
        const ws_waiver *waiver = gate->waivers[i];
        record_begin(writer, "waiver", JSON_FLAT);
        json_string(json, "scope", waiver->scope);
        json_string(json, "reason", waiver->reason);
        json_string(json, "expires", waiver->expires);
        json_bool(json, "expired", waiver->expired);
        json_bool(json, "unused", waiver->findings == 0);
        json_count(json, "findings", waiver->findings);
        members_of_origin(writer, waiver->file, waiver->line);
        json_end_object(json);
    }
    return WS_OK;
}

static void member_side(records *writer, const char *key, const ws_map *map)
{
    if (!map) {
        json_null(&writer->json, key);
        return;
    }
    json_begin_object(&writer->json, key, JSON_FLAT);
    json_count(&writer->json, "placements", map->placements);
    json_count(&writer->json, "distinctModules", map->distinct_modules);
    members_of_measures(writer, map);
    member_counts_by_kind(writer, map->finding_counts);
    json_end_object(&writer->json);
}

ws_status record_map_changes(records *writer)
{
    map_change change;
    for (uint64_t cursor = 0; next_map_change(writer->run, &cursor, &change);) {
        record_begin(writer, "mapChange", JSON_TALL);
        json_string(&writer->json, "id", change.id);
        json_string(&writer->json, "change", change.change);
        member_side(writer, "old", change.before);
        member_side(writer, "new", change.after);
        json_end_object(&writer->json);
    }
    return WS_OK;
}

static void record_scan(void *context, const ws_scan_record *scan)
{
    records *writer = context;
    json_writer *json = &writer->json;
    record_begin(writer, "scan", JSON_FLAT);
    json_count(json, "number", scan->number);
    json_string(json, "time", scan->time);
    json_string(json, "label", scan->label);
    json_count(json, "mapCount", scan->map_count);
    json_count(json, "cellCount", scan->cell_count);
    json_count(json, "walkableTiles", scan->walkable_tiles);
    json_count(json, "unreachableTiles", scan->unreachable_tiles);
    json_count(json, "trappedTiles", scan->trapped_tiles);
    json_count(json, "occludedTiles", scan->occluded_tiles);
    member_counts_by_kind(writer, scan->finding_counts);
    json_end_object(json);
}

ws_status record_scans(records *writer)
{
    return report_list_scans(writer->run, record_scan, writer);
}
