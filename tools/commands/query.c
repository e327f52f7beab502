#include "tools/base/failure.h"
#include "tools/cli/outputs.h"
#include "tools/cli/values.h"
#include "tools/commands/extent.h"

/* The one of --at, --box and --near that was given, or NULL. */
static const coordinates_value *given_place(const arguments *args)
{
    return args->at.text ? &args->at : args->box.text ? &args->box : args->near.text ? &args->near : NULL;
}

static bool asks_for_standings(const arguments *args)
{
    return args->baseline || args->standings || args->today;
}

static const char *find_conflict(const arguments *args)
{
    const uint32_t kinds_of_tiles = 1U << WS_KIND_OCCLUSION | 1U << WS_KIND_UNREACHABLE | 1U << WS_KIND_TRAP;
    if (!!args->at.text + !!args->box.text + !!args->near.text > 1)
        return "a query has one place; keep only one of --at, --box and --near";
    if (args->near.text && !args->radius.text)
        return "--near needs a radius; add --radius R";
    if (args->radius.text && !args->near.text)
        return "--radius needs a centre; give it with --near X,Y";
    if (args->cells && args->tiles)
        return "a query lists one thing; keep only one of --cells and --tiles";
    if (args->cells && args->box.count == 6)
        return "a cell holds every storey; give --box without heights, or use --tiles";
    if (args->source_units && !given_place(args))
        return "--source-units needs a place; add --at, --box or --near";
    if (args->cells && (args->kinds & ~(kinds_of_tiles | 1U << WS_KIND_VIEW | 1U << WS_KIND_STREAMING)))
        return "--cells goes with --kind occlusion, unreachable, trap, view or streaming; leave it out for "
               "others";
    if (args->tiles && (args->kinds & ~kinds_of_tiles))
        return "--tiles goes with --kind occlusion, unreachable or trap; leave it out for others";
    if ((args->cells || args->tiles) && asks_for_standings(args))
        return "--baseline, --standing and --today are about findings; leave out --cells and --tiles";
    if ((args->cells || args->tiles) && args->severities)
        return "--severity is about findings; leave out --cells and --tiles";
    if (args->brief && args->explain)
        return "--brief gives no advice, and --explain all; keep only one";
    if (!args->baseline && (args->standings & ~(1U << WS_STANDING_NEW | 1U << WS_STANDING_WAIVED)))
        return "without a baseline a finding is new or waived; add --baseline FILE";
    return NULL;
}

static ws_status check_options(const arguments *args, ws_error *error)
{
    const char *conflict = find_conflict(args);
    if (conflict)
        return fail(error, WS_BAD_INPUT, "%s", conflict);
    const coordinates_value *place = given_place(args);
    if (place && !args->source_units && check_tiles_or_units(place, error) != WS_OK)
        return error->status;
    const double *radius = args->radius.values;
    if (args->source_units ? *radius < 0 : !are_whole(radius, 1, 0, UINT32_MAX))
        return fail(error, WS_BAD_INPUT, "--radius needs %s, 0 or more, not '%s'",
                    args->source_units ? "a distance" : "a whole number of tiles", args->radius.text);
    return WS_OK;
}

static ws_status choose_circle(session *current, const ws_map *map)
{
    const arguments *args = &current->args;
    ws_query *query = &current->report.query;
    ws_point centre;
    ws_status status = session_find_tile(current, map, args->near.values, args->near.count, &centre);
    if (status != WS_OK)
        return status;
    query->place = WS_PLACE_CIRCLE;
    query->centre[0] = centre.x;
    query->centre[1] = centre.y;
    query->radius = session_find_radius(current, map, args->radius.values[0]);
    return WS_OK;
}

static ws_status build_query(session *current, const ws_map *map)
{
    const arguments *args = &current->args;
    report *run = &current->report;
    run->items = args->cells ? ITEMS_CELLS : args->tiles ? ITEMS_TILES : ITEMS_FINDINGS;
    run->query.map = map ? map->id : NULL;
    run->query.kinds = args->kinds;
    run->query.standings = args->standings;
    run->query.brief = args->brief;
    run->query.severities = args->severities;
    if (args->at.text)
        return session_choose_point(current, map);
    if (args->box.text)
        return extent_given_with_heights(current, map, &run->query);
    return args->near.text ? choose_circle(current, map) : WS_OK;
}

static ws_status judge_findings(session *current)
{
    ws_status status = session_require_current(current);
    return status == WS_OK ? session_judge(current) : status;
}

static ws_status run_query(session *current)
{
    const ws_map *map = NULL;
    ws_status status = check_options(&current->args, &current->error);
    if (status == WS_OK)
        status = session_open_world(current, current->args.operands[0], WS_OPEN_READ);
    if (status == WS_OK)
        status = session_open_snapshot(current);
    if (status == WS_OK)
        status = session_choose_map(current, &map);
    if (status == WS_OK)
        status = session_require_results(current, map);
    if (status == WS_OK && asks_for_standings(&current->args))
        status = judge_findings(current);
    if (status == WS_OK)
        status = build_query(current, map);
    return status == WS_OK ? outputs_write(current) : status;
}

const command query_command = {
    .name = "query",
    .summary = "List the findings, problem cells or problem tiles in a place",
    .usage = "WORLD",
    .description = "Reads the results of the last scan: findings whose box meets the place, worst first, or "
                   "the cells or tiles there that are unreachable, trapped or occluded, and the cells over a "
                   "budget. Without a place or "
                   "--map it looks everywhere.",
    .examples = {"query world.wsdb --map cellar --at -3,-7", "query world.wsdb --near 120,40 --radius 50",
                 "query world.wsdb --box 0,0,1023,1023 --cells",
                 "query world.wsdb --kind unreachable,trap --tiles --limit 0 --out tiles.csv",
                 "query world.wsdb --baseline worldscan.baseline --standing new,worsened"},
    .operand = "a world file",
    .most_operands = 1,
    .groups = GROUP_QUERYING | GROUP_JUDGING | GROUP_LISTING | GROUP_OUTPUT | GROUP_GENERAL,
    .subject = SUBJECT_QUERY,
    .run = run_query,
};
