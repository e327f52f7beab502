/* Records of edits, and the members that sum up an edit or an export. */
#include "tools/report/json/records.h"

static void members_of_shape(records *writer, const ws_edit_options *options)
{
    static const char *const names[] = {[WS_SHAPE_BOX] = "box",
                                        [WS_SHAPE_SPHERE] = "sphere",
                                        [WS_SHAPE_FILL] = "fill",
                                        [WS_SHAPE_POINT] = "point"};
    json_string(&writer->json, "shape", names[options->shape]);
    if (options->shape == WS_SHAPE_BOX) {
        member_bounds(writer, options->box);
        if (options->has_z)
            json_integers(&writer->json, "heights", (int64_t[]){options->z0, options->z1}, 2);
    } else if (options->shape == WS_SHAPE_POINT) {
        member_point(writer, "at", options->centre);
    } else if (options->shape == WS_SHAPE_SPHERE) {
        member_point(writer, "centre", options->centre);
        json_count(&writer->json, "radius", options->radius);
    } else {
        json_integers(&writer->json, "from",
                      (int64_t[]){options->centre.x, options->centre.y, options->centre.z},
                      options->has_z ? 3 : 2);
    }
}

static void members_of_record(records *writer, const ws_edit_record *record)
{
    static const char *const operations[] = {
        [WS_OPERATION_PAINT] = "paint", [WS_OPERATION_ADD] = "add", [WS_OPERATION_CARVE] = "carve"};
    json_writer *json = &writer->json;
    json_count(json, "number", record->number);
    json_string(json, "map", record->options->map);
    json_string(json, "operation", operations[record->options->operation]);
    json_string(json, "module", record->options->module);
    members_of_shape(writer, record->options);
    json_count(json, "tilesChanged", record->tiles_changed);
    json_count(json, "cellsChanged", record->cells_changed);
    json_bool(json, "undone", record->undone);
    json_bool(json, "skipped", record->skipped);
}

static bool record_edit(void *context, const ws_edit_record *record)
{
    records *writer = context;
    record_begin(writer, "edit", JSON_FLAT);
    members_of_record(writer, record);
    json_end_object(&writer->json);
    return report_goes_on(writer->run);
}

ws_status record_edits(records *writer)
{
    return ws_snapshot_edits(writer->run->snapshot, record_edit, writer, writer->run->error);
}

void members_of_edit(records *writer)
{
    static const char *const actions[] = {
        [ACTION_EDIT] = "edit", [ACTION_UNDO] = "undo", [ACTION_REDO] = "redo"};
    json_string(&writer->json, "action", actions[writer->run->edit_action]);
    json_begin_object(&writer->json, "edit", JSON_FLAT);
    members_of_record(writer, &writer->run->edit);
    json_end_object(&writer->json);
}

void members_of_export(records *writer)
{
    const export_outcome *exported = &writer->run->exported;
    json_string(&writer->json, "map", exported->map->id);
    member_bounds(writer, exported->bounds);
    if (exported->up) {
        json_string(&writer->json, "up", exported->up);
        json_count(&writer->json, "triangles", exported->triangles);
        json_count(&writer->json, "unitFaces", exported->unit_faces);
    }
    members_of_saved_file(writer);
}
