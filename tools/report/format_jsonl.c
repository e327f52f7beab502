/* A record on each line, and last a summary. A failure leaves the summary out. */
#include "tools/report/formats.h"
#include "tools/report/records.h"

static records begin_lines(report *run)
{
    return (records){.run = run, .json = {.out = run->out}, .typed = true};
}

ws_status write_jsonl_audit(report *run)
{
    records writer = begin_lines(run);
    ws_status status = record_maps(&writer);
    if (status == WS_OK)
        status = record_items(&writer);
    if (status != WS_OK)
        return status;
    record_begin(&writer, "summary", JSON_FLAT);
    member_violating_maps(&writer, "violatingMaps", JSON_FLAT);
    member_finding_counts(&writer);
    members_of_list_end(&writer);
    members_of_scan(&writer);
    json_end_object(&writer.json);
    return WS_OK;
}

static ws_status write_summary(report *run, void (*members)(records *))
{
    records writer = begin_lines(run);
    record_begin(&writer, "summary", JSON_FLAT);
    members(&writer);
    json_end_object(&writer.json);
    return WS_OK;
}

ws_status write_jsonl_import(report *run)
{
    return write_summary(run, members_of_import);
}

ws_status write_jsonl_edit(report *run)
{
    return write_summary(run, members_of_edit);
}

ws_status write_jsonl_export(report *run)
{
    return write_summary(run, members_of_export);
}

ws_status write_jsonl_query(report *run)
{
    records writer = begin_lines(run);
    ws_status status = run->point_map ? record_surfaces(&writer) : WS_OK;
    if (status == WS_OK)
        status = record_items(&writer);
    if (status != WS_OK)
        return status;
    record_begin(&writer, "summary", JSON_FLAT);
    if (run->point_map)
        member_point_cell(&writer);
    members_of_list_end(&writer);
    json_end_object(&writer.json);
    return WS_OK;
}

ws_status write_jsonl_info(report *run)
{
    records writer = begin_lines(run);
    ws_status status = record_stored_maps(&writer);
    if (status == WS_OK)
        status = record_edits(&writer);
    return status == WS_OK ? write_summary(run, members_of_world) : status;
}

ws_status write_jsonl_why(report *run)
{
    records writer = begin_lines(run);
    ws_status status = record_surfaces(&writer);
    if (status == WS_OK)
        status = record_steps(&writer);
    return status == WS_OK ? write_summary(run, members_of_why) : status;
}

ws_status write_jsonl_modules(report *run)
{
    records writer = begin_lines(run);
    ws_status status = record_modules(&writer);
    return status == WS_OK ? write_summary(run, members_of_modules) : status;
}
