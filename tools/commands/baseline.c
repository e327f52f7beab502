#include "tools/base/failure.h"
#include "tools/cli/outputs.h"

static ws_status write_findings(session *current, ws_output output, void *context)
{
    report *run = &current->report;
    return ws_snapshot_write_baseline(run->snapshot, output, context, &run->accepted, &current->error);
}

static ws_status run_baseline(session *current)
{
    if (!current->args.save_path)
        return fail(&current->error, WS_BAD_INPUT,
                    "baseline needs --out FILE, such as worldscan.baseline, or --out - for standard output");
    ws_status status = session_open_world(current, current->args.operands[0], WS_OPEN_READ);
    if (status == WS_OK)
        status = session_open_snapshot(current);
    if (status == WS_OK)
        status = session_require_current(current);
    if (status == WS_OK)
        status = outputs_save(current, write_findings);
    return status == WS_OK ? outputs_write(current) : status;
}

const command baseline_command = {
    .name = "baseline",
    .summary = "Accept today's findings, so that only new ones fail",
    .usage = "WORLD --out FILE",
    .description =
        "Writes the findings of the last scan to a sorted file that is meant to be committed. Given "
        "that file as --baseline, audit and scan fail only on errors that are new or have grown. "
        "Write it again to accept more, or to drop those that are fixed.",
    .examples = {"baseline world.wsdb --out worldscan.baseline",
                 "scan world.wsdb --baseline worldscan.baseline"},
    .operand = "a world file",
    .most_operands = 1,
    .groups = GROUP_ACCEPTING | GROUP_GENERAL,
    .subject = SUBJECT_BASELINE,
    .run = run_baseline,
};
