#include "tools/cli/outputs.h"
#include "tools/cli/values.h"
#include "tools/report/failure.h"

#include <string.h>
#include <strings.h>

static ws_status check_options(const arguments *args, ws_error *error)
{
    const char *path = args->save_path;
    if (!path)
        return fail(error, WS_BAD_INPUT, "export needs --out FILE.json, or --out - for standard output");
    const char *extension = strrchr(path, '.');
    if (destination_is_file(path) && !(extension && strcasecmp(extension, ".json") == 0))
        return fail(error, WS_BAD_INPUT,
                    "export writes kit files; give --out a name that ends in .json, not '%s'", path);
    return check_tiles(&args->box, error);
}

static ws_status write_kit_file(session *current, ws_output output, void *context)
{
    const coordinates_value *place = &current->args.box;
    ws_box box = box_between(place->values, place->values + 2);
    return ws_snapshot_export_kit(current->report.snapshot, current->report.exported.map,
                                  place->text ? &box : NULL, output, context, &current->error);
}

static ws_box overlap_of(ws_box a, ws_box b)
{
    return (ws_box){a.x0 > b.x0 ? a.x0 : b.x0, a.y0 > b.y0 ? a.y0 : b.y0, a.x1 < b.x1 ? a.x1 : b.x1,
                    a.y1 < b.y1 ? a.y1 : b.y1};
}

static ws_status run_export(session *current)
{
    const arguments *args = &current->args;
    export_outcome *exported = &current->report.exported;
    ws_status status = check_options(args, &current->error);
    if (status == WS_OK)
        status = session_open_world(current, args->operands[0], WS_OPEN_READ);
    if (status == WS_OK)
        status = session_find_map(current, args->map, &exported->map);
    if (status != WS_OK)
        return status;
    ws_box box = args->box.text ? box_between(args->box.values, args->box.values + 2) : exported->map->bounds;
    exported->bounds = overlap_of(box, exported->map->bounds);
    status = outputs_save(current, write_kit_file);
    return status == WS_OK ? outputs_write(current) : status;
}

const command export_command = {
    .name = "export",
    .summary = "Write a map, with its edits, as a kit file",
    .usage = "WORLD --out FILE.json",
    .description = "Writes a map, or a box of it, as a kit file that imports to the same tiles, with its "
                   "edits, rules, markers and links. It needs no scan, and never replaces one of the world's "
                   "sources.",
    .examples = {"export world.wsdb --map cellar --out cellar.json",
                 "export world.wsdb --box 1000,200,1063,263 --out corner.json"},
    .operand = "a world file",
    .most_operands = 1,
    .groups = GROUP_EXPORTING | GROUP_GENERAL,
    .subject = SUBJECT_EXPORT,
    .run = run_export,
};
