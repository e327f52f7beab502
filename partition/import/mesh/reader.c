/* Which files make which map. A file is a map by itself, unless the rules name a map for it: those wait for
   the end of the import, and are joined by the files that the world already has in that map. */
#include "partition/base/bytes.h"
#include "partition/base/file_names.h"
#include "partition/base/table.h"
#include "partition/import/formats.h"
#include "partition/import/mesh/map.h"
#include "partition/import/named_files.h"
#include "partition/rules/rules.h"
#include "partition/text/json.h"

#include <string.h>

typedef struct part {
    const char *map, *path;
} part;

struct ws_mesh_import {
    ws_arena arena;
    WS_LIST(part) parts;
    bool has_meshes;
    const char *terrain; /* a source that was held back as the terrain under them; or NULL */
};

static struct ws_mesh_import *import_of(ws_source *source)
{
    if (!source->meshes)
        source->meshes = calloc(1, sizeof *source->meshes);
    return source->meshes;
}

/* NULL if the rules name none. The map lives in the source's arena. */
static ws_status map_for(ws_source *source, const char *path, const char **map)
{
    size_t stem_length;
    const char *name = ws__file_name(path, &stem_length);
    const char *stem = ws__arena_format(&source->arena, "%.*s", (int)stem_length, name);
    ws_rules rules;
    if (!stem)
        return WS_OUT_OF_MEMORY(source->error);
    WS_TRY(ws__rules_resolve(NULL, source->reading->rules_json, stem, &source->arena, &rules, source->error));
    *map = rules.mesh.map;
    return WS_OK;
}

ws_status ws__read_mesh(ws_source *source)
{
    struct ws_mesh_import *all = import_of(source);
    const char *map = NULL, *path = source->header.path;
    ws_file_list alone = {0};
    WS_TRY(map_for(source, path, &map));
    if (!all || !WS_PUSH(&source->arena, &alone, path))
        return WS_OUT_OF_MEMORY(source->error);
    all->has_meshes = true;
    if (!map)
        return ws__read_mesh_map(source, source->name, &alone);
    part added = {ws__arena_text(&all->arena, map), ws__arena_text(&all->arena, path)};
    return !all->arena.failed && WS_PUSH(&all->arena, &all->parts, added) ? WS_OK
                                                                          : WS_OUT_OF_MEMORY(source->error);
}

static ws_status add_once(ws_source *source, const char *path, ws_table *known, ws_file_list *files)
{
    uint64_t *times = ws__table_entry(known, ws__file_identity(path) | 1);
    return times && ((*times)++ || WS_PUSH(&source->arena, files, path)) ? WS_OK
                                                                         : WS_OUT_OF_MEMORY(source->error);
}

static ws_status add_former_files(ws_source *source, const char *map, ws_table *known, ws_file_list *files)
{
    const ws_cell_makers *makers = source->reading->makers;
    ws_file_list former = {0};
    if (makers)
        WS_TRY(makers->former_files(makers->context, map, &source->arena, &former, source->error));
    for (size_t i = 0; i < former.count; i++) {
        const char *path = former.items[i], *own_map = NULL;
        const ws_format *format = ws__format_by_extension(path);
        if (format && format->read == ws__read_mesh)
            WS_TRY(map_for(source, path, &own_map));
        if (!own_map || strcmp(own_map, map) != 0)
            continue;
        if (ws__file_identity(path))
            WS_TRY(add_once(source, path, known, files));
        else
            ws__warn(source->reading->observer, "%s: is gone, so it is no longer part of the map \"%s\"",
                     path, map);
    }
    return WS_OK;
}

/* By name first, so that the order is the same from any working directory. */
static int by_file_name(const void *left, const void *right)
{
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    int order = strcmp(ws__file_name(a, NULL), ws__file_name(b, NULL));
    return order ? order : strcmp(a, b);
}

static ws_status join_parts(ws_source *source, const part *parts, size_t count)
{
    ws_file_list files = {0};
    ws_table known = {0};
    ws_status status = WS_OK;
    for (size_t i = 0; status == WS_OK && i < count; i++)
        status = add_once(source, parts[i].path, &known, &files);
    if (status == WS_OK)
        status = add_former_files(source, parts->map, &known, &files);
    ws__table_free(&known);
    WS_SORT(&files, by_file_name);
    if (status == WS_OK)
        status = ws__read_mesh_map(source, parts->map, &files);
    ws__arena_free(&source->arena);
    return status;
}

static int by_map(const void *a, const void *b)
{
    return strcmp(((const part *)a)->map, ((const part *)b)->map);
}

ws_status ws__mesh_finish(ws_source *source, ws_status status)
{
    struct ws_mesh_import *all = source->meshes;
    if (!all)
        return status;
    if (status == WS_OK && all->terrain && !all->has_meshes)
        status = WS_FAIL(
            source->error, WS_BAD_INPUT,
            "%s: the rules make this the \"terrain\" under meshes; name one of those, or their folder",
            all->terrain);
    source->in_folder = source->passed_over = false;
    WS_SORT(&all->parts, by_map);
    for (size_t first = 0, end = 0; status == WS_OK && first < all->parts.count; first = end) {
        while (end < all->parts.count && !by_map(&all->parts.items[first], &all->parts.items[end]))
            end++;
        status = join_parts(source, &all->parts.items[first], end - first);
    }
    ws__arena_free(&all->arena);
    free(all);
    return status;
}

/* The terrain is the file itself, or the folder of tiles that it is in. */
ws_status ws__hold_back_terrain(ws_source *source, const char *path, bool *is_terrain)
{
    *is_terrain = false;
    if (!ws__may_be_heightmap(ws__format_by_extension(path)))
        return WS_OK;
    const char *folder = ws__path_beside(path, ".", &source->arena);
    WS_TRY(ws__rules_name_file(source, "mesh", "terrain", path, is_terrain));
    if (!*is_terrain)
        WS_TRY(ws__rules_name_file(source, "mesh", "terrain", folder, is_terrain));
    if (*is_terrain &&
        (!import_of(source) || !(source->meshes->terrain = ws__arena_text(&source->meshes->arena, path))))
        return WS_OUT_OF_MEMORY(source->error);
    return WS_OK;
}
