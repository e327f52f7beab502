#include "tools/cli/mesh_export.h"
#include "tools/cli/outputs.h"
#include "tools/cli/values.h"
#include "tools/report/failure.h"

#include <string.h>
#include <strings.h>

static ws_status find_type(const char *path, export_type *type, ws_error *error)
{
    static const char *const extensions[] = {
        [EXPORT_KIT] = ".json", [EXPORT_OBJ] = ".obj", [EXPORT_GLB] = ".glb"};
    if (!path)
        return fail(error, WS_BAD_INPUT,
                    "export needs --out FILE.glb, FILE.obj or FILE.json, or --out - for a kit file on "
                    "standard output");
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(extensions); i++) {
        if (strcasecmp(extension, extensions[i]) == 0) {
            *type = (export_type)i;
            return WS_OK;
        }
    }
    if (!destination_is_file(path))
        return WS_OK;
    return fail(
        error, WS_BAD_INPUT,
        "export writes meshes and kit files; give --out a name that ends in .glb, .obj or .json, not '%s'",
        path);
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
    export_type type = EXPORT_KIT;
    ws_status status = find_type(args->save_path, &type, &current->error);
    if (status == WS_OK)
        status = check_tiles(&args->box, &current->error);
    if (status == WS_OK)
        status = mesh_export_check(current, type);
    if (status == WS_OK)
        status = session_open_world(current, args->operands[0], WS_OPEN_READ);
    if (status == WS_OK)
        status = session_find_map(current, args->map, &exported->map);
    if (status != WS_OK)
        return status;
    ws_box box = args->box.text ? box_between(args->box.values, args->box.values + 2) : exported->map->bounds;
    exported->bounds = overlap_of(box, exported->map->bounds);
    status = type == EXPORT_KIT ? outputs_save(current, write_kit_file) : mesh_export_save(current, type);
    return status == WS_OK ? outputs_write(current) : status;
}

const command export_command = {
    .name = "export",
    .summary = "Write a map, with its edits, as a mesh or a kit file",
    .usage = "WORLD --out FILE.{glb,obj,json}",
    .description =
        "Writes a map, or a box of it, with its edits. A mesh (GLB, or OBJ with its MTL) is in the source's "
        "units, so that it lies over the level in an editor, and has its problems in colour. A kit file "
        "imports to the same tiles, rules, markers and links. It never replaces one of the world's sources.",
    .examples = {"export world.wsdb --map cellar --out cellar.glb",
                 "export world.wsdb --findings --up z --out problems.obj",
                 "export world.wsdb --box 1000,200,1063,263 --out corner.json"},
    .operand = "a world file",
    .most_operands = 1,
    .groups = GROUP_EXPORTING | GROUP_GENERAL,
    .subject = SUBJECT_EXPORT,
    .run = run_export,
};
