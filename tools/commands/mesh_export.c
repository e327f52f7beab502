#include "tools/commands/mesh_export.h"

#include "tools/base/failure.h"
#include "tools/base/unicode.h"
#include "tools/cli/choices.h"
#include "tools/cli/outputs.h"
#include "tools/model/model.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <strings.h>

/* Of FILE.obj: FILE.mtl. */
static path_text library_of(const char *path)
{
    path_text library = path_with_suffix(path, "");
    char *extension = strrchr(library.text, '.');
    if (extension)
        memcpy(extension, ".mtl", sizeof ".mtl");
    return library;
}

static ws_status check_library(session *current)
{
    const char *path = current->args.save_path;
    for (const char *rest = path_name(path); *rest; rest += character_at(rest).size)
        if (!character_is_printable(character_at(rest)))
            return fail(&current->error, WS_BAD_INPUT,
                        "an OBJ file names its materials' file in a line of text, which cannot hold '%s'; "
                        "choose a plainer name",
                        path_name(path));
    path_text library = library_of(path);
    if (paths_meet(library.text, path) || paths_meet(library.text, current->args.operands[0]))
        return fail(&current->error, WS_BAD_INPUT, "the materials would overwrite %s; choose another file",
                    library.text);
    return destination_check(library.text, &current->error);
}

ws_status mesh_export_check(session *current, export_type type)
{
    const arguments *args = &current->args;
    const char *given = args->up              ? "--up"
                        : args->only_findings ? "--only-findings"
                        : args->plain         ? "--plain"
                        : args->fill_cavities ? "--fill-cavities"
                                              : NULL;
    if (type == EXPORT_KIT && given)
        return fail(&current->error, WS_BAD_INPUT,
                    "%s is for meshes; give --out a name that ends in .obj or .glb", given);
    if (args->up && strcasecmp(args->up, "y") != 0 && strcasecmp(args->up, "z") != 0)
        return choices_refuse(&(choices){{"y", "z"}, 2}, "--up", args->up, &current->error);
    if (args->only_findings && (args->plain || args->fill_cavities))
        return fail(&current->error, WS_BAD_INPUT, "--only-findings shows what %s hides; keep only one",
                    args->plain ? "--plain" : "--fill-cavities");
    return type == EXPORT_OBJ ? check_library(current) : WS_OK;
}

static model_request request_of(session *current, export_type type)
{
    const arguments *args = &current->args;
    up_axis usual = type == EXPORT_GLB ? UP_Y : UP_AS_SOURCE, chosen = UP_Z;
    if (args->up && strcasecmp(args->up, "y") == 0)
        chosen = UP_Y;
    return (model_request){.snapshot = current->report.snapshot,
                           .map = current->report.exported.map,
                           .box = current->report.exported.bounds,
                           .up = args->up ? chosen : usual,
                           .only_findings = args->only_findings,
                           .plain = args->plain,
                           .fill_cavities = args->fill_cavities,
                           .observer = session_observer(current)};
}

static ws_status check_results(session *current)
{
    const ws_map *map = current->report.exported.map;
    if (current->args.only_findings)
        return session_require_current(current);
    if (!current->args.plain)
        session_warn_of_results(current, map, "without --plain, the mesh may lack problems");
    return WS_OK;
}

static void warn_of_distance(session *current, const model *mesh)
{
    ws_box box = mesh->request.box;
    double first[3], last[3], farthest = 0;
    model_place(mesh, (int64_t[]){box.x0, box.y0, mesh->lowest}, first);
    model_place(mesh, (int64_t[]){box.x1, box.y1, mesh->lowest}, last);
    for (size_t i = 0; i < 3; i++)
        farthest = fmax(farthest, fmax(fabs(first[i]), fabs(last[i])));
    if (farthest * FLT_EPSILON > mesh->space.tile_length / 16)
        session_tell(current, STYLE_WARNING, "warning",
                     "this far from the origin, programs that read OBJ into 32-bit floats will distort the "
                     "tiles; a .glb file keeps their shape");
}

/* Neither file takes its place until both are written in full. */
static ws_status write_obj_and_library(session *current, model *mesh, destination *place)
{
    path_text path = library_of(current->args.save_path);
    destination library;
    ws_status status = outputs_spare_sources_from(current, path.text);
    if (status == WS_OK)
        status = destination_open(&library, path.text, COLOUR_NEVER, &current->error);
    if (status != WS_OK)
        return destination_close(place, status, &current->error);
    status = write_obj(mesh, path_name(path.text), &place->out);
    if (status == WS_OK) {
        warn_of_distance(current, mesh);
        write_mtl(mesh, &library.out);
        status = destination_flush(&library.out, library.name, &current->error);
    }
    status = destination_close(place, place->out.failure ? WS_OK : status, &current->error);
    return destination_close(&library, status, &current->error);
}

static ws_status write_files(session *current, model *mesh, export_type type)
{
    saved_file *saved = &current->report.saved;
    saved->path = current->args.save_path;
    destination place;
    ws_status status = destination_open(&place, saved->path, COLOUR_NEVER, &current->error);
    if (status != WS_OK)
        return status;
    if (type == EXPORT_OBJ) {
        status = write_obj_and_library(current, mesh, &place);
    } else {
        status = write_glb(mesh, &place.out);
        status = destination_close(&place, place.out.failure ? WS_OK : status, &current->error);
    }
    saved->bytes = sink_position(&place.out);
    return status;
}

ws_status mesh_export_save(session *current, export_type type)
{
    export_outcome *exported = &current->report.exported;
    ws_status status = outputs_spare_sources(current);
    if (status == WS_OK)
        status = check_results(current);
    if (status != WS_OK)
        return status;
    model mesh;
    model_request request = request_of(current, type);
    status = model_open(&mesh, &request, &current->error);
    if (status == WS_OK)
        status = write_files(current, &mesh, type);
    exported->triangles = mesh.totals.triangles;
    exported->unit_faces = mesh.totals.unit_faces;
    exported->up = mesh.space.up == UP_Y ? "y" : "z";
    model_close(&mesh);
    return status;
}
