#include "tools/base/failure.h"
#include "tools/cli/outputs.h"
#include "tools/commands/extent.h"
#include "tools/commands/mesh_export.h"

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
    const ws_map *map = current->report.exported.map;
    bool has_box = current->args.box.text;
    ws_box box;
    ws_status status = has_box ? extent_given(current, map, &box) : WS_OK;
    if (status != WS_OK)
        return status;
    return ws_snapshot_export_kit(current->report.snapshot, map, has_box ? &box : NULL, output, context,
                                  &current->error);
}

static ws_status run_export(session *current)
{
    const arguments *args = &current->args;
    export_outcome *exported = &current->report.exported;
    export_type type = EXPORT_KIT;
    ws_status status = find_type(args->save_path, &type, &current->error);
    if (status == WS_OK)
        status = extent_check(args, &current->error);
    if (status == WS_OK)
        status = mesh_export_check(current, type);
    if (status == WS_OK)
        status = session_open_world(current, args->operands[0], WS_OPEN_READ);
    if (status == WS_OK)
        status = session_find_map(current, args->map, &exported->map);
    if (status == WS_OK)
        status = extent_find(current, exported->map, &exported->bounds);
    if (status == WS_OK && type != EXPORT_KIT)
        status = extent_require_tiles(current, exported->map, exported->bounds);
    if (status != WS_OK)
        return status;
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
                 "export world.wsdb --only-findings --up z --out problems.obj",
                 "export world.wsdb --box 1000,200,1063,263 --out corner.json"},
    .operand = "a world file",
    .most_operands = 1,
    .groups = GROUP_EXPORTING | GROUP_GENERAL,
    .subject = SUBJECT_EXPORT,
    .run = run_export,
};
