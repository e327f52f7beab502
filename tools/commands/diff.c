#include "tools/cli/outputs.h"

static ws_status open_scanned(session *current, const char *path)
{
    ws_status status = session_open_world(current, path, WS_OPEN_READ);
    if (status == WS_OK)
        status = session_open_snapshot(current);
    if (status == WS_OK)
        status = session_require_current(current);
    return status == WS_OK ? outputs_spare_sources(current) : status;
}

static ws_status compare_with_former(session *current)
{
    ws_status status = open_scanned(current, current->args.operands[1]);
    if (status == WS_OK)
        status = ws_baseline_of(current->report.former, &current->baseline, &current->error);
    if (status == WS_OK)
        status = session_judge(current);
    current->report.query.standings = 1U << WS_STANDING_NEW | 1U << WS_STANDING_WORSENED;
    return status == WS_OK ? outputs_write(current) : status;
}

static ws_status run_diff(session *current)
{
    ws_status status = open_scanned(current, current->args.operands[0]);
    if (status != WS_OK)
        return status;
    ws_world *former_world = current->world;
    current->report.former = current->report.snapshot;
    current->world = NULL;
    current->report.snapshot = NULL;
    status = compare_with_former(current);
    ws_snapshot_close(current->report.former);
    ws_world_close(former_world);
    return status;
}

const command diff_command = {
    .name = "diff",
    .summary = "Compare the findings and figures of two worlds",
    .usage = "OLD NEW",
    .description =
        "Lists the findings of the world NEW that are new or worsened since the world OLD, those that "
        "are fixed, and the maps whose figures differ. Both must have been scanned; their cell sizes "
        "may differ. Exits 0 whatever it finds.",
    .examples = {"diff yesterday.wsdb world.wsdb", "diff main.wsdb branch.wsdb --format markdown"},
    .operand = "two world files",
    .least_operands = 2,
    .most_operands = 2,
    .groups = GROUP_LISTING | GROUP_OUTPUT | GROUP_GENERAL,
    .subject = SUBJECT_DIFF,
    .run = run_diff,
};
