#include "tools/base/failure.h"
#include "tools/cli/outputs.h"
#include "tools/cli/values.h"

static ws_status check_options(const arguments *args, ws_error *error)
{
    if (!args->at.text)
        return fail(error, WS_BAD_INPUT, "why needs a tile; add --at X,Y");
    return args->source_units ? WS_OK : check_tiles_or_units(&args->at, error);
}

static ws_status run_why(session *current)
{
    const arguments *args = &current->args;
    report *run = &current->report;
    ws_status status = check_options(args, &current->error);
    if (status == WS_OK)
        status = session_open_world(current, args->operands[0], WS_OPEN_READ);
    if (status == WS_OK)
        status = session_find_map(current, args->map, &run->point_map);
    if (status == WS_OK)
        status = session_require_results(current, run->point_map);
    if (status == WS_OK)
        status = session_require_current(current);
    if (status == WS_OK)
        status = session_choose_point(current, run->point_map);
    return status == WS_OK ? outputs_write(current) : status;
}

const command why_command = {
    .name = "why",
    .summary = "Show the way to a tile, or what cuts it off or hides it",
    .usage = "WORLD --at X,Y[,Z]",
    .description = "Explains the verdicts on a tile's highest surface, or the highest at or below Z: the "
                   "entrance, links and keys that lead "
                   "there, or what cuts it off; where players fall in, if it is trapped; and the modules "
                   "that hide it. It needs results that are up to date.",
    .examples = {"why world.wsdb --map cellar --at 7,2",
                 "why world.wsdb --map cellar --at 224,64 --source-units --format json"},
    .operand = "a world file",
    .most_operands = 1,
    .groups = GROUP_TRACING | GROUP_OUTPUT | GROUP_GENERAL,
    .subject = SUBJECT_WHY,
    .run = run_why,
};
