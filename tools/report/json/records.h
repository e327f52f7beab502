/* The JSON objects that the json, jsonl, sarif and kit formats share. schemas/report.schema.json describes
 * them. */
#ifndef REPORT_JSON_RECORDS_H
#define REPORT_JSON_RECORDS_H

#include "tools/base/json.h"
#include "tools/report/report.h"

typedef struct records {
    report *run;
    json_writer json;
    bool typed; /* each record says its "type", as it must where it stands alone on a line */
} records;

void record_begin(records *writer, const char *type, json_layout layout);

/* Opens a line that says its "event", as commands write that go on over time. */
records event_begin(report *run, const char *event);

/* These write records. */
ws_status record_maps(records *writer);
ws_status record_stored_maps(records *writer);
ws_status record_edits(records *writer);
ws_status record_items(records *writer);
ws_status record_surfaces(records *writer);
ws_status record_steps(records *writer);
ws_status record_modules(records *writer);
ws_status record_fixed(records *writer); /* after record_items */
ws_status record_waivers(records *writer);
ws_status record_map_changes(records *writer);
ws_status record_scans(records *writer);
ws_status record_damage(records *writer);
ws_status record_viewpoints(records *writer);
ws_status record_view_totals(records *writer); /* after record_viewpoints */

/* These write members of the open object. */
void member_answer(records *writer, const char *key, ws_answer answer);
void member_shares(json_writer *json, const char *key, const ws_module_share *const *shares);
void member_point(records *writer, const char *key, ws_point point);
void member_bounds(records *writer, ws_box box);
ws_status member_modules_used(records *writer, const ws_map *map, json_layout layout);
void member_violations(records *writer, const ws_map *map, json_layout layout);
void member_violating_maps(records *writer, const char *key, json_layout layout);
void member_counts_by_kind(records *writer, const uint64_t counts[WS_KIND_LIMIT]);
void member_finding_counts(records *writer);
void members_of_origin(records *writer, const char *file, uint64_t line);
void members_of_finding(records *writer, const ws_finding *finding);
void members_of_event(records *writer, const ws_event *event);
void member_overrun(records *writer, const ws_demand *overrun); /* nothing for NULL */
void member_greatest(records *writer, uint32_t measures, const uint64_t greatest[WS_MEASURE_LIMIT]);
void members_of_budget_rules(json_writer *json, const ws_map_rules *rules);
void member_source(records *writer, const ws_finding *finding);
void members_of_point(records *writer);
void member_chosen_floor(records *writer);
void member_truncated(records *writer);
void members_of_measures(records *writer, const ws_map *map);
void members_of_violations(records *writer);
void members_of_gate(records *writer);
void members_of_baseline(records *writer);
void members_of_picture(records *writer);
void members_of_saved_file(records *writer);
void members_of_shard(records *writer);
ws_status record_parts(records *writer);
void members_of_parts(records *writer);
void members_of_verification(records *writer);
void members_of_list_end(records *writer);
void members_of_scan(records *writer);
void members_of_import(records *writer);
void members_of_edit(records *writer);
void members_of_export(records *writer);
void members_of_world(records *writer);
void members_of_why(records *writer);
void members_of_modules(records *writer); /* after record_modules */

#endif
