#include "tools/cli/outputs.h"

static ws_status run_history(session *current)
{
    ws_status status = session_open_world(current, current->args.operands[0], WS_OPEN_READ);
    return status == WS_OK ? outputs_write(current) : status;
}

const command history_command = {
    .name = "history",
    .summary = "List a world's scans, and the trend of its findings",
    .usage = "WORLD",
    .description =
        "Lists the finished scans of a world, oldest first, each with its time, its --label and its "
        "totals. JSON and CSV count the findings of each kind.",
    .examples = {"history world.wsdb", "history world.wsdb --limit 0 --out trend.csv"},
    .operand = "a world file",
    .most_operands = 1,
    .groups = GROUP_RECALLING | GROUP_OUTPUT | GROUP_GENERAL,
    .subject = SUBJECT_HISTORY,
    .run = run_history,
};
