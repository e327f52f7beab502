/* From a path to its reader: one file, or the map files of a folder. */
#include "partition/base/file_names.h"
#include "partition/import/formats.h"
#include "partition/import/tiled/reader.h"
#include "partition/text/names.h"
#include "partition/text/words.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <uv.h>

typedef struct folder_walk {
    ws_source *source;
    const ws_format *forced; /* or NULL */
    ws_arena arena;
    WS_LIST(const char *) paths;
    bool is_project; /* it holds an editor's maps, or meshes */
    size_t maps, assets;
    const char *first_asset;
} folder_walk;

static ws_status prepare(ws_source *source, const char *path, const ws_format **format)
{
    size_t stem_length;
    const char *name = ws__file_name(path, &stem_length);
    if (!*format)
        WS_TRY(ws__format_of_file(path, format, source->error));
    ws__arena_reset(&source->arena);
    source->passed_over = false;
    source->header = (ws_source_header){.path = path, .format = (*format)->name};
    source->name = ws__arena_format(&source->arena, "%.*s", (int)stem_length, name);
    if (!source->name)
        return WS_OUT_OF_MEMORY(source->error);
    if (ws__utf8_flaw(source->name))
        return WS_FAIL(source->error, WS_BAD_INPUT, "the file name %s is not UTF-8; rename it",
                       WS_QUOTE(name));
    return WS_OK;
}

static bool is_format(const ws_format *format, const char *name)
{
    return format && !strcmp(format->name, name);
}

static bool is_editor(const ws_format *format)
{
    return is_format(format, "tiled") || is_format(format, "ldtk");
}

/* Editors save their JSON as .json too. */
static bool may_hold(const ws_format *forced, const ws_format *by_extension)
{
    return by_extension && (!forced || forced == by_extension ||
                            (is_format(forced, "heightmap") && ws__may_be_heightmap(by_extension)) ||
                            (is_editor(forced) && is_format(by_extension, "kit")));
}

static ws_status list_folder(folder_walk *walk, const char *folder);

/* Links to folders are not followed, since they may lead in a circle. */
static ws_status list_entry(folder_walk *walk, const char *path)
{
    struct stat own, target;
    bool opens = lstat(path, &own) == 0 && stat(path, &target) == 0;
    if (opens && S_ISDIR(own.st_mode))
        return list_folder(walk, path);
    if (opens && S_ISDIR(target.st_mode))
        ws__warn(walk->source->reading->observer, "%s: passed over, since it is a link to a folder", path);
    const ws_format *format = ws__format_by_extension(path);
    if (!may_hold(walk->forced, format) || (opens && !S_ISREG(target.st_mode)))
        return WS_OK;
    return WS_PUSH(&walk->arena, &walk->paths, path) ? WS_OK : WS_OUT_OF_MEMORY(walk->source->error);
}

static ws_status list_entries(folder_walk *walk, const char *folder, uv_fs_t *listing)
{
    ws_error *error = walk->source->error;
    int result = uv_fs_scandir(NULL, listing, folder, 0, NULL);
    if (result < 0)
        return WS_FAIL(error, WS_BAD_INPUT, "%s: cannot list it: %s", folder, uv_strerror(result));
    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (uv_dirent_t entry; uv_fs_scandir_next(listing, &entry) == 0;) {
        if (entry.name[0] == '.')
            continue;
        const char *path = ws__arena_format(&walk->arena, "%s%s%s", folder, slash, entry.name);
        if (!path)
            return WS_OUT_OF_MEMORY(error);
        WS_TRY(list_entry(walk, path));
    }
    return WS_OK;
}

static ws_status list_folder(folder_walk *walk, const char *folder)
{
    uv_fs_t listing;
    ws_status status = list_entries(walk, folder, &listing);
    uv_fs_req_cleanup(&listing);
    return status;
}

ws_status ws__tiled_list_source(const char *path, ws_arena *arena, ws_tiled_paths *paths, ws_error *error)
{
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISDIR(facts.st_mode))
        return WS_PUSH(arena, paths, path) ? WS_OK : WS_OUT_OF_MEMORY(error);
    /* No observer: the folder's warnings are given when it is read. */
    folder_walk walk = {.source = &(ws_source){.reading = &(ws_reading){0}, .error = error}};
    WS_TRY(ws__format_named("tiled", &walk.forced, error));
    ws_status status = list_folder(&walk, path);
    for (size_t i = 0; status == WS_OK && i < walk.paths.count; i++) {
        const char *kept = ws__arena_text(arena, walk.paths.items[i]);
        if (!kept || !WS_PUSH(arena, paths, kept))
            status = WS_OUT_OF_MEMORY(error);
    }
    ws__arena_free(&walk.arena);
    return status;
}

static bool is_project(const folder_walk *walk)
{
    for (size_t i = 0; i < walk->paths.count; i++) {
        const ws_format *format = ws__format_by_extension(walk->paths.items[i]);
        if (is_format(format, "kit") && ws__format_of_file(walk->paths.items[i], &format, NULL) != WS_OK)
            continue;
        if (is_editor(format) || is_format(format, "mesh"))
            return true;
    }
    return false;
}

static ws_status count_asset(folder_walk *walk, const char *path)
{
    if (walk->assets++ == 0)
        walk->first_asset = path;
    return WS_OK;
}

/* Beside an editor's maps, images are tilesets and tables are lists or exports, whatever they look like. */
static ws_status read_if_map(folder_walk *walk, const char *path)
{
    ws_source *source = walk->source;
    const ws_format *format = walk->forced, *by_extension = ws__format_by_extension(path);
    const char *reason = NULL;
    bool is_terrain = false;
    WS_TRY(ws__hold_back_terrain(source, path, &is_terrain));
    walk->maps += is_terrain;
    if (is_terrain)
        return WS_OK;
    if (walk->is_project && (is_format(by_extension, "png") || is_format(by_extension, "csv")))
        return count_asset(walk, path);
    WS_TRY(prepare(source, path, &format));
    if (format->screen)
        WS_TRY(format->screen(source, &reason));
    if (reason && walk->is_project)
        return count_asset(walk, path);
    if (reason) {
        ws__warn(source->reading->observer, "%s: passed over as no map, since %s", path, reason);
        return WS_OK;
    }
    WS_TRY(format->read(source));
    walk->maps += !source->passed_over;
    return WS_OK;
}

static ws_status read_folder(folder_walk *walk, const char *folder)
{
    walk->source->in_folder = true;
    WS_TRY(list_folder(walk, folder));
    WS_SORT(&walk->paths, ws__by_text);
    walk->is_project = is_project(walk);
    walk->source->fellows = walk->paths.items;
    walk->source->fellow_count = walk->paths.count;
    for (size_t i = 0; i < walk->paths.count; i++) {
        walk->source->fellow_index = i;
        WS_TRY(read_if_map(walk, walk->paths.items[i]));
    }
    if (walk->assets)
        ws__warn(walk->source->reading->observer,
                 "%s: images and data files beside the editor's maps are passed over (%zu), such as %s; name "
                 "any that is a map",
                 folder, walk->assets, walk->first_asset);
    if (!walk->maps)
        return WS_FAIL(walk->source->error, WS_BAD_INPUT,
                       "%s: the folder holds no maps; they are found by their extensions (%s), so name other "
                       "files one by one",
                       folder, ws__list_extensions(walk->forced).text);
    return WS_OK;
}

static ws_status read_path(folder_walk *walk, const char *path)
{
    ws_source *source = walk->source;
    struct stat facts;
    if (source->reading->format)
        WS_TRY(ws__format_named(source->reading->format, &walk->forced, source->error));
    if (stat(path, &facts) != 0)
        return WS_FAIL(source->error, WS_BAD_INPUT, "%s: cannot open it: %s", path, strerror(errno));
    if (S_ISDIR(facts.st_mode))
        return read_folder(walk, path);
    if (!S_ISREG(facts.st_mode))
        return WS_FAIL(source->error, WS_BAD_INPUT, "%s: this is a pipe or device; save the map to a file",
                       path);
    const ws_format *format = walk->forced;
    bool is_terrain = false;
    WS_TRY(ws__hold_back_terrain(source, path, &is_terrain));
    if (is_terrain)
        return WS_OK;
    WS_TRY(prepare(source, path, &format));
    return format->read(source);
}

ws_status ws__read_sources(const ws_reading *reading, const char *const *paths, size_t count, ws_error *error)
{
    ws_source source = {.reading = reading, .error = error};
    ws_status status = ws__tiled_begin(&source, paths, count);
    for (size_t i = 0; status == WS_OK && i < count; i++) {
        source = (ws_source){.reading = reading,
                             .error = error,
                             .tiled = source.tiled,
                             .selectors = source.selectors,
                             .meshes = source.meshes};
        source.fellows = paths;
        source.fellow_count = count;
        source.fellow_index = i;
        folder_walk walk = {.source = &source};
        status = read_path(&walk, paths[i]);
        ws__arena_free(&walk.arena);
        ws__arena_free(&source.arena);
    }
    return ws__tiled_finish(&source, ws__selectors_finish(&source, ws__mesh_finish(&source, status)));
}
