#include "tools/cli/outputs.h"

static ws_status run_info(session *current)
{
    ws_status status = session_open_world(current, current->args.operands[0], WS_OPEN_READ);
    return status == WS_OK ? outputs_write(current) : status;
}

const command info_command = {
    .name = "info",
    .summary = "Describe a world and list its maps and edits",
    .usage = "WORLD",
    .description = "Lists a world's maps, their sources and its edits, and says whether its results are up "
                   "to date. JSON "
                   "adds each map's rules and figures; CSV has a row of figures for each map.",
    .examples = {"info world.wsdb", "info world.wsdb --out maps.csv"},
    .operand = "a world file",
    .most_operands = 1,
    .groups = GROUP_OUTPUT | GROUP_GENERAL,
    .subject = SUBJECT_INFO,
    .run = run_info,
};
