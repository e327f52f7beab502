/* JSON and JSONL: the same parts, as one document, or as a record on each line and last a summary. A failure
   leaves the document unclosed and the summary out, so that neither can be taken for a whole report. */
#include "tools/report/formats.h"
#include "tools/report/json/records.h"
#include "tools/report/point_budgets.h"

enum {
    MOST_PARTS = 8
};

/* Either members, or a list of records. */
typedef struct part {
    void (*members)(records *writer);
    ws_status (*list)(records *writer);
    const char *key;                    /* of the list; NULL names it after the report's items */
    bool (*applies)(const report *run); /* NULL is always */
} part;

static bool is_at_point(const report *run)
{
    return run->point_map;
}

static bool has_baseline(const report *run)
{
    return run->gate->has_baseline;
}

static bool has_waivers(const report *run)
{
    return run->gate->waiver_count > 0;
}

static const part layouts[SUBJECT_COUNT][MOST_PARTS] = {
    [SUBJECT_AUDIT] = {{.list = record_maps, .key = "maps"},
                       {.members = members_of_violations},
                       {.members = members_of_gate},
                       {.list = record_items},
                       {.list = record_fixed, .key = "fixedFindings", .applies = has_baseline},
                       {.list = record_waivers, .key = "waivers", .applies = has_waivers},
                       {.members = members_of_list_end},
                       {.members = members_of_scan}},
    [SUBJECT_DIFF] = {{.list = record_map_changes, .key = "maps"},
                      {.members = members_of_gate},
                      {.list = record_items},
                      {.list = record_fixed, .key = "fixedFindings"},
                      {.members = member_truncated}},
    [SUBJECT_QUERY] = {{.members = members_of_point, .applies = is_at_point},
                       {.list = record_surfaces, .key = "surfaces", .applies = is_at_point},
                       {.list = record_cell_budgets, .key = "cellBudgets", .applies = point_has_budgets},
                       {.list = record_nearest_samples,
                        .key = "nearestSamples",
                        .applies = point_has_samples},
                       {.list = record_items},
                       {.members = members_of_list_end}},
    [SUBJECT_INFO] = {{.members = members_of_world},
                      {.list = record_stored_maps, .key = "maps"},
                      {.list = record_edits, .key = "edits"}},
    [SUBJECT_WHY] = {{.members = members_of_why},
                     {.list = record_surfaces, .key = "surfaces"},
                     {.list = record_steps, .key = "steps"}},
    [SUBJECT_MODULES] = {{.list = record_modules, .key = "modules"}, {.members = members_of_modules}},
    [SUBJECT_HISTORY] = {{.list = record_scans, .key = "scans"}, {.members = member_truncated}},
    [SUBJECT_VERIFY] = {{.list = record_damage, .key = "damage"}, {.members = members_of_verification}},
    [SUBJECT_VIEWS] = {{.list = record_viewpoints, .key = "samples"},
                       {.list = record_view_totals, .key = "maps"},
                       {.members = member_truncated}},
    [SUBJECT_IMPORT] = {{.members = members_of_import}},
    [SUBJECT_EDIT] = {{.members = members_of_edit}},
    [SUBJECT_EXPORT] = {{.members = members_of_export}},
    [SUBJECT_BASELINE] = {{.members = members_of_baseline}},
    [SUBJECT_PICTURE] = {{.members = members_of_picture}},
    [SUBJECT_SHARD] = {{.members = members_of_shard}},
    [SUBJECT_PARTS] = {{.list = record_parts, .key = "parts"}, {.members = members_of_parts}},
    [SUBJECT_COPY] = {{.members = members_of_saved_file}},
};

static part part_at(const report *run, size_t index)
{
    part each = layouts[run->subject][index];
    return !each.applies || each.applies(run) ? each : (part){0};
}

ws_status write_json(report *run)
{
    records writer = {.run = run, .json = {.out = run->out, .indent = 2}};
    json_begin_object(&writer.json, NULL, JSON_TALL);
    for (size_t i = 0; i < MOST_PARTS; i++) {
        part each = part_at(run, i);
        if (each.members)
            each.members(&writer);
        if (!each.list)
            continue;
        json_begin_array(&writer.json, each.key ? each.key : report_items_name(run->items), JSON_TALL);
        ws_status status = each.list(&writer);
        if (status != WS_OK)
            return status;
        json_end_array(&writer.json);
    }
    json_end_object(&writer.json);
    return WS_OK;
}

ws_status write_jsonl(report *run)
{
    records writer = {.run = run, .json = {.out = run->out}, .typed = true};
    for (size_t i = 0; i < MOST_PARTS; i++) {
        part each = part_at(run, i);
        ws_status status = each.list ? each.list(&writer) : WS_OK;
        if (status != WS_OK)
            return status;
    }
    record_begin(&writer, "summary", JSON_FLAT);
    for (size_t i = 0; i < MOST_PARTS; i++) {
        part each = part_at(run, i);
        if (each.members)
            each.members(&writer);
    }
    json_end_object(&writer.json);
    return WS_OK;
}
