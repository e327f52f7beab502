#include "tools/cli/outputs.h"

static ws_status run_generate(session *current)
{
    const arguments *args = &current->args;
    ws_generate_options options = WS_GENERATE_OPTIONS_INIT;
    if (args->generator)
        options.kind = args->generator;
    if (args->size.given)
        options.side = (uint32_t)args->size.value;
    if (args->seed.given)
        options.seed = args->seed.value;
    options.cell_side = (uint32_t)args->cell.value;
    options.rules_path = args->rules;
    ws_status status = session_open_world(current, args->db, WS_OPEN_CREATE);
    if (status == WS_OK)
        status = ws_generate(current->world, &options, &current->report.work, &current->error);
    return status == WS_OK ? outputs_write(current) : status;
}

const command generate_command = {
    .name = "generate",
    .summary = "Make up a world to try things on",
    .usage = "[--kind KIND] [--size N] --db WORLD",
    .description = "Makes up a square map, named after its kind, and imports it into a world.",
    .examples = {"generate --kind terrain --size 16384 --db big.wsdb",
                 "generate --kind maze --size 501 --seed 7 --db maze.wsdb"},
    .needs_db = true,
    .groups = GROUP_STORING | GROUP_GENERATING | GROUP_OUTPUT | GROUP_GENERAL,
    .subject = SUBJECT_IMPORT,
    .run = run_generate,
};
