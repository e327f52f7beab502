/* Records of the steps that explain a tile. */
#include "tools/report/json/records.h"

static bool record_step(void *context, const ws_step *step)
{
    records *writer = context;
    json_writer *json = &writer->json;
    record_begin(writer, "step", JSON_FLAT);
    json_string(json, "kind", step_kind_name(step->kind));
    json_string(json, "map", step->map);
    member_point(writer, "at", step->at);
    json_string(json, "message", step->message);
    if (step->name)
        json_string(json, "name", step->name);
    if (step->to_map) {
        json_string(json, "toMap", step->to_map);
        member_point(writer, "to", step->to);
    }
    members_of_origin(writer, step->file, step->line);
    json_end_object(json);
    return report_goes_on(writer->run);
}

ws_status record_steps(records *writer)
{
    const report *run = writer->run;
    return ws_snapshot_why(run->snapshot, run->point_map,
                           (ws_point){run->query.box.x0, run->query.box.y0, run->floor}, record_step, writer,
                           run->error);
}

void members_of_why(records *writer)
{
    const report *run = writer->run;
    json_string(&writer->json, "map", run->point_map->id);
    json_integers(&writer->json, "at", (int64_t[]){run->query.box.x0, run->query.box.y0}, 2);
    member_chosen_floor(writer);
    json_bool(&writer->json, "startsFromLargest", ws_snapshot_info(run->snapshot)->starts_from_largest);
}
