#include "tools/cli/outputs.h"
#include "tools/commands/steps.h"

ws_status import_sources(session *current)
{
    const arguments *args = &current->args;
    ws_import_options options = WS_IMPORT_OPTIONS_INIT;
    options.sources = args->operands;
    options.source_count = args->operand_count;
    options.rules_path = args->rules;
    options.format = args->source_format;
    options.cell_side = (uint32_t)args->cell.value;
    options.threads = (uint32_t)args->threads.value;
    current->report.imported = true;
    return ws_import(current->world, &options, &current->report.work, &current->error);
}

static ws_status run_import(session *current)
{
    ws_status status = session_open_world(current, current->args.db, WS_OPEN_CREATE);
    if (status == WS_OK)
        status = import_sources(current);
    return status == WS_OK ? outputs_write(current) : status;
}

const command import_command = {
    .name = "import",
    .summary = "Cut maps into cells and store them in a world file",
    .usage = "SOURCE... --db WORLD",
    .description =
        "Reads map files, or all the maps in a folder, into a world. Maps from the same sources are "
        "replaced and others stay. If anything fails, the world is unchanged. Without --rules or "
        "--cell, a world keeps those it has.",
    .examples = {"import maps/ --db world.wsdb", "import island.png --rules rules.json --db world.wsdb",
                 "import level.txt --as csv --rules rules.json --cell 64 --db world.wsdb"},
    .operand = "a map file or a folder of maps",
    .most_operands = SIZE_MAX,
    .needs_db = true,
    .groups = GROUP_STORING | GROUP_READING | GROUP_RASTERISING | GROUP_OUTPUT | GROUP_GENERAL,
    .subject = SUBJECT_IMPORT,
    .run = run_import,
};
