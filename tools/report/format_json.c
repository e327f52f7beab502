/* One JSON document. A failure leaves it unclosed, so that it cannot be taken for a whole report. */
#include "tools/report/formats.h"
#include "tools/report/records.h"

static records begin_document(report *run)
{
    records writer = {.run = run, .json = {.out = run->out, .indent = 2}};
    json_begin_object(&writer.json, NULL, JSON_TALL);
    return writer;
}

static ws_status member_array(records *writer, const char *key, ws_status (*write_records)(records *))
{
    json_begin_array(&writer->json, key, JSON_TALL);
    ws_status status = write_records(writer);
    json_end_array(&writer->json);
    return status;
}

ws_status write_json_audit(report *run)
{
    records writer = begin_document(run);
    ws_status status = member_array(&writer, "maps", record_maps);
    if (status != WS_OK)
        return status;
    member_violating_maps(&writer, "violatingMaps", JSON_FLAT);
    member_finding_counts(&writer);
    status = member_array(&writer, "findings", record_items);
    if (status != WS_OK)
        return status;
    members_of_list_end(&writer);
    members_of_scan(&writer);
    json_end_object(&writer.json);
    return WS_OK;
}

static ws_status write_members(report *run, void (*members)(records *))
{
    records writer = begin_document(run);
    members(&writer);
    json_end_object(&writer.json);
    return WS_OK;
}

ws_status write_json_import(report *run)
{
    return write_members(run, members_of_import);
}

ws_status write_json_edit(report *run)
{
    return write_members(run, members_of_edit);
}

ws_status write_json_export(report *run)
{
    return write_members(run, members_of_export);
}

ws_status write_json_query(report *run)
{
    records writer = begin_document(run);
    ws_status status = WS_OK;
    if (run->point_map) {
        member_point_cell(&writer);
        status = member_array(&writer, "surfaces", record_surfaces);
    }
    if (status == WS_OK)
        status = member_array(&writer, report_items_name(run->items), record_items);
    if (status != WS_OK)
        return status;
    members_of_list_end(&writer);
    json_end_object(&writer.json);
    return WS_OK;
}

ws_status write_json_info(report *run)
{
    records writer = begin_document(run);
    members_of_world(&writer);
    ws_status status = member_array(&writer, "maps", record_stored_maps);
    if (status == WS_OK)
        status = member_array(&writer, "edits", record_edits);
    if (status == WS_OK)
        json_end_object(&writer.json);
    return status;
}

ws_status write_json_why(report *run)
{
    records writer = begin_document(run);
    members_of_why(&writer);
    ws_status status = member_array(&writer, "surfaces", record_surfaces);
    if (status == WS_OK)
        status = member_array(&writer, "steps", record_steps);
    if (status == WS_OK)
        json_end_object(&writer.json);
    return status;
}

ws_status write_json_modules(report *run)
{
    records writer = begin_document(run);
    ws_status status = member_array(&writer, "modules", record_modules);
    if (status != WS_OK)
        return status;
    members_of_modules(&writer);
    json_end_object(&writer.json);
    return WS_OK;
}
