/* Viewpoints, as records and as rows. */
#include "tools/base/csv.h"
#include "tools/report/formats.h"
#include "tools/report/json/records.h"
#include "tools/report/views.h"

static void record_viewpoint(void *context, const ws_viewpoint *viewpoint)
{
    records *writer = context;
    json_writer *json = &writer->json;
    record_begin(writer, "sample", JSON_FLAT);
    json_string(json, "map", viewpoint->map);
    member_point(writer, "at", viewpoint->at);
    json_reals(json, "source", viewpoint->source, COUNT_OF(viewpoint->source));
    json_count(json, "planes", viewpoint->planes->amount);
    json_count(json, "cost", viewpoint->cost->amount);
    json_count(json, "heading", viewpoint->worst->heading);
    json_count(json, "planesHeading", viewpoint->planes->heading);
    json_count(json, "costHeading", viewpoint->cost->heading);
    json_bool(json, "overBudget", viewpoint->over_budget);
    if (writer->run->views->at_one_place) {
        member_shares(json, "planesByModule", viewpoint->planes->heaviest);
        member_shares(json, "costByModule", viewpoint->cost->heaviest);
    }
    json_end_object(json);
}

ws_status record_viewpoints(records *writer)
{
    return views_list(writer->run, record_viewpoint, writer);
}

static void member_budget(json_writer *json, const char *key, uint64_t budget)
{
    if (budget)
        json_count(json, key, budget);
    else
        json_null(json, key);
}

ws_status record_view_totals(records *writer)
{
    const view_survey *survey = writer->run->views;
    json_writer *json = &writer->json;
    for (const view_totals *totals = survey->maps; totals < survey->maps + survey->map_count; totals++) {
        record_begin(writer, "map", JSON_FLAT);
        json_string(json, "id", totals->map->id);
        json_count(json, "stride", totals->rules.view_stride);
        json_count(json, "range", totals->rules.view_range);
        json_count(json, "fov", totals->rules.view_fov);
        json_integer(json, "eyeHeight", totals->rules.eye_height);
        json_string(json, "doors", totals->rules.doors_closed ? "closed" : "open");
        member_budget(json, "planesBudget", totals->rules.budgets[WS_MEASURE_PLANES]);
        member_budget(json, "costBudget", totals->rules.budgets[WS_MEASURE_COST]);
        json_count(json, "samples", totals->samples);
        json_count(json, "samplesOverBudget", totals->over_budget);
        json_count(json, "maxPlanes", totals->most_planes);
        json_count(json, "maxCost", totals->most_cost);
        json_end_object(json);
    }
    return WS_OK;
}

typedef struct view_rows {
    csv_writer csv;
    const report *run;
} view_rows;

/* sourceX and sourceY are the two along the ground, as --source-units takes them. */
static void write_row(void *context, const ws_viewpoint *viewpoint)
{
    view_rows *rows = context;
    csv_writer *csv = &rows->csv;
    const double *up = rows->run->views->at_hand->map->transform->z_axis;
    csv_text(csv, viewpoint->map);
    csv_integer(csv, viewpoint->at.x);
    csv_integer(csv, viewpoint->at.y);
    csv_integer(csv, viewpoint->at.z);
    csv_real(csv, viewpoint->source[up[0] != 0 ? 1 : 0]);
    csv_real(csv, viewpoint->source[up[0] != 0 || up[1] != 0 ? 2 : 1]);
    csv_count(csv, viewpoint->planes->amount);
    csv_count(csv, viewpoint->cost->amount);
    csv_count(csv, viewpoint->worst->heading);
    csv_end_row(csv);
}

ws_status write_csv_views(report *run)
{
    static const char *const titles[] = {"map",     "x",      "y",    "z",      "sourceX",
                                         "sourceY", "planes", "cost", "heading"};
    view_rows rows = {{.out = run->out}, run};
    for (size_t i = 0; i < COUNT_OF(titles); i++)
        csv_text(&rows.csv, titles[i]);
    csv_end_row(&rows.csv);
    return views_list(run, write_row, &rows);
}
