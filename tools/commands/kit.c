#include "tools/cli/outputs.h"

static ws_status run_kit(session *current)
{
    const arguments *args = &current->args;
    const ws_map **map = &current->report.modules_map;
    ws_status status = session_open_world(current, args->operands[0], WS_OPEN_READ);
    if (status == WS_OK)
        status = args->map ? session_find_map(current, args->map, map) : session_open_snapshot(current);
    if (status == WS_OK)
        status = session_require_results(current, *map);
    return status == WS_OK ? outputs_write(current) : status;
}

const command kit_command = {
    .name = "kit",
    .summary = "List modules by use, those used once and those never used",
    .usage = "WORLD",
    .description = "Counts the placements of each module as of the last scan, says where those used once "
                   "are, and lists those that the rules or a tileset define but nothing uses. Text keeps to "
                   "a few of each; the other formats list every module.",
    .examples = {"kit world.wsdb", "kit world.wsdb --map cellar --limit 0",
                 "kit world.wsdb --out modules.csv"},
    .operand = "a world file",
    .most_operands = 1,
    .groups = GROUP_COUNTING | GROUP_OUTPUT | GROUP_GENERAL,
    .subject = SUBJECT_MODULES,
    .run = run_kit,
};
