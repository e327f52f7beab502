#include "tools/base/failure.h"
#include "tools/cli/outputs.h"
#include "tools/cli/values.h"
#include "tools/cli/viewing.h"
#include "tools/commands/extent.h"
#include "tools/report/views.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    USUAL_PLACES = 3,
    MOST_PLACES = 1000
};

static ws_status check_options(const arguments *args, ws_error *error)
{
    const coordinates_value *place = args->at.text ? &args->at : &args->box;
    if (args->at.text && (args->box.text || args->stride.given))
        return fail(error, WS_BAD_INPUT, "--at looks from one surface; leave out --box and --stride");
    if (args->source_units && !place->text)
        return fail(error, WS_BAD_INPUT, "--source-units needs a place; add --at or --box");
    return args->source_units ? WS_OK : check_tiles_or_units(place, error);
}

static ws_status open_as(session *current, ws_open_mode mode)
{
    ws_status status = session_open_world(current, current->args.operands[0], mode);
    return status == WS_OK ? session_open_snapshot(current) : status;
}

/* What is reachable takes current results. A world that has them is only read. */
static ws_status bring_up_to_date(session *current)
{
    const char *path = current->args.operands[0];
    const ws_world_info *info = ws_snapshot_info(current->report.snapshot);
    if (info->scanned && !info->stale)
        return WS_OK;
    if (!path_can_hold_world(path))
        return fail(
            &current->error, WS_NOT_SCANNED,
            "%s %s, and it or its folder is read-only; scan it where it can be written, or view a copy", path,
            info->scanned ? "has changed since its last scan" : "has not been scanned");
    session_tell(current, STYLE_PLAIN, "note",
                 info->scanned
                     ? "the world has changed, so it is scanned first, to learn what is reachable"
                     : "the world is new, so all of it is scanned first, to learn what is reachable");
    session_close_snapshot(current);
    ws_world_close(current->world);
    current->world = NULL;
    ws_scan_options options = WS_SCAN_OPTIONS_INIT;
    options.threads = (uint32_t)current->args.threads.value;
    ws_status status = session_open_world(current, path, WS_OPEN_WRITE);
    if (status == WS_OK)
        status = ws_scan(current->world, &options, NULL, &current->error);
    return status == WS_OK ? session_open_snapshot(current) : status;
}

static ws_status require_some_map(session *current, ws_box box)
{
    const ws_map *map;
    for (uint64_t i = 0; (map = ws_snapshot_map(current->report.snapshot, i)); i++) {
        ws_box shared = extent_overlap(box, map->bounds);
        if (shared.x0 <= shared.x1 && shared.y0 <= shared.y1)
            return WS_OK;
    }
    return fail(&current->error, WS_BAD_INPUT,
                "the box %s lies outside every map; `worldscan info` gives their bounds",
                current->args.box.text);
}

static ws_status choose_place(session *current, const ws_map *map, view_survey *survey)
{
    const arguments *args = &current->args;
    survey->at_one_place = args->at.text;
    if (survey->at_one_place)
        return viewing_find_place(current, map, &args->at, &survey->at);
    if (!args->box.text)
        return WS_OK;
    ws_query query = WS_QUERY_INIT;
    ws_status status = extent_given_with_heights(current, map, &query);
    if (status == WS_OK)
        status = map ? extent_require_tiles(current, map, extent_overlap(query.box, map->bounds))
                     : require_some_map(current, query.box);
    survey->options.box = query.box;
    if (query.has_z) {
        survey->options.z0 = query.z0;
        survey->options.z1 = query.z1;
    }
    return status;
}

static ws_status list_maps(session *current, const ws_map *only_map, view_survey *survey)
{
    ws_snapshot *snapshot = current->report.snapshot;
    survey->map_count = only_map ? 1 : (size_t)ws_snapshot_info(snapshot)->map_count;
    survey->maps = calloc(survey->map_count + 1, sizeof *survey->maps);
    if (!survey->maps)
        return fail_for_memory(&current->error);
    for (size_t i = 0; i < survey->map_count; i++) {
        view_totals *totals = &survey->maps[i];
        totals->map = only_map ? only_map : ws_snapshot_map(snapshot, i);
        ws_status status =
            views_rules(snapshot, totals->map, &survey->options, &totals->rules, &current->error);
        if (status != WS_OK)
            return status;
    }
    return WS_OK;
}

static ws_status find_worst(session *current, view_survey *survey)
{
    const number_value *limit = &current->args.limit;
    survey->most_places = !limit->given                                ? USUAL_PLACES
                          : limit->value && limit->value < MOST_PLACES ? (size_t)limit->value
                                                                       : MOST_PLACES;
    survey->places = calloc(survey->most_places, sizeof *survey->places);
    return survey->places ? views_find_worst(&current->report) : fail_for_memory(&current->error);
}

static bool go_on_quietly(void *context)
{
    const report *run = context;
    return !*run->interrupted;
}

static ws_status report_views(session *current, view_survey *survey)
{
    const arguments *args = &current->args;
    ws_status status = WS_OK;
    if (outputs_main_format(args) == report_format_at(0))
        status = find_worst(current, survey);
    else if (destination_is_standard(args->out) &&
             isatty(STDOUT_FILENO)) /* a bar would break into the rows */
        current->while_busy = (busy_hook){go_on_quietly, &current->report};
    return status == WS_OK ? outputs_write(current) : status;
}

static ws_status run_view(session *current)
{
    const ws_map *map = NULL;
    view_survey survey = {.options = viewing_options(&current->args)};
    current->report.views = &survey;
    ws_status status = check_options(&current->args, &current->error);
    if (status == WS_OK)
        status = open_as(current, WS_OPEN_READ);
    if (status == WS_OK)
        status = outputs_spare_sources(current);
    if (status == WS_OK) /* a slip in its name should not cost a scan */
        status = session_choose_map(current, &map);
    if (status == WS_OK && !current->args.at.text)
        status = bring_up_to_date(current);
    if (status == WS_OK)
        status = session_choose_map(current, &map);
    if (status == WS_OK)
        status = choose_place(current, map, &survey);
    if (status == WS_OK)
        status = list_maps(current, map, &survey);
    if (status == WS_OK)
        status = report_views(current, &survey);
    current->report.views = NULL;
    free(survey.maps);
    free(survey.places);
    return status;
}

const command view_command = {
    .name = "view",
    .summary = "Count what is visible from where players can stand",
    .usage = "WORLD",
    .description =
        "Looks in eight headings from each reachable surface on a lattice, and counts the distinct floors "
        "and ceilings in view and the cost of the modules, with or without a budget in the rules. Text "
        "sums up each map and shows the worst places; the other formats list every sample. A world "
        "whose results are missing or stale is scanned first.",
    .examples = {"view world.wsdb", "view world.wsdb --map MAP01 --stride 4 --out samples.csv",
                 "view world.wsdb --box 0,0,255,255 --range 256 --doors closed",
                 "view world.wsdb --map MAP01 --at -192,-192 --source-units"},
    .operand = "a world file",
    .most_operands = 1,
    .groups = GROUP_VIEWING | GROUP_OUTPUT | GROUP_GENERAL,
    .subject = SUBJECT_VIEWS,
    .run = run_view,
};
