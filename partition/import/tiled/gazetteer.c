#include "partition/import/tiled/gazetteer.h"

#include "partition/import/formats.h"
#include "partition/import/tiled/match.h"
#include "partition/import/tiled/reader.h"
#include "partition/import/tiled/sniff.h"

#include <string.h>
#include <sys/stat.h>

ws_status ws__gazetteer_add(ws_source *source, const char *path, ws_known_map map)
{
    ws_gazetteer *known = &source->tiled->gazetteer;
    map.name = ws__tiled_name_of(path, &known->arena);
    return map.name && WS_PUSH(&known->arena, &known->maps, map) ? WS_OK : WS_OUT_OF_MEMORY(source->error);
}

/* A file that does not open is reported when its turn comes. */
static ws_tiled_kind kind_of(const char *path)
{
    struct stat facts;
    ws_tiled_kind kind;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode) ||
        ws__tiled_kind_of_file(path, &kind, NULL) != WS_OK)
        return WS_NOT_TILED;
    return ws__name_matches("*.world", path) ? WS_TILED_WORLD : kind;
}

static int by_name(const void *left, const void *right)
{
    const ws_known_map *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    if (order)
        return order;
    if (!a->plane || !b->plane)
        return WS_COMPARE(!a->plane, !b->plane);
    return strcmp(a->plane, b->plane);
}

static ws_status add_worlds(ws_source *source)
{
    ws_gazetteer *known = &source->tiled->gazetteer;
    known->has_worlds = true;
    for (size_t i = 0; i < known->source_count; i++)
        if (!ws__name_matches("*.tm[xj]", known->sources[i]) && kind_of(known->sources[i]) == WS_TILED_WORLD)
            WS_TRY(ws__tiled_survey_world(source, known->sources[i]));
    WS_SORT(&known->maps, by_name);
    return WS_OK;
}

static ws_status add_files(ws_source *source)
{
    ws_gazetteer *known = &source->tiled->gazetteer;
    ws_tiled_paths paths = {0};
    known->has_files = true;
    for (size_t i = 0; i < known->source_count; i++)
        WS_TRY(ws__tiled_list_source(known->sources[i], &known->arena, &paths, source->error));
    for (size_t i = 0; i < paths.count; i++)
        WS_TRY(ws__gazetteer_add(source, paths.items[i], (ws_known_map){.unread = paths.items[i]}));
    WS_SORT(&known->maps, by_name);
    return WS_OK;
}

/* A damaged map is no error here, since the rules may skip it. */
static ws_status read_scale(ws_source *source, ws_known_map *known)
{
    const char *path = known->unread;
    known->unread = NULL;
    if (!path || kind_of(path) != WS_TILED_MAP)
        return WS_OK;
    ws_tiled_map map;
    ws_error ignored;
    ws_status status = ws__tiled_map_load(&source->tiled->library, path, &map, &ignored);
    if (status == WS_OK && !ws__tiled_is_rule_map(&map))
        known->scale = ws__tiled_scale_of(&map);
    ws__tiled_map_free(&map);
    return status == WS_NO_MEMORY ? WS_OUT_OF_MEMORY(source->error) : WS_OK;
}

static size_t first_named(const ws_gazetteer *known, const char *name)
{
    size_t low = 0, high = known->maps.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(known->maps.items[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

ws_status ws__gazetteer_find(ws_source *source, const char *name, bool needs_scale, ws_known_map *found)
{
    ws_gazetteer *known = &source->tiled->gazetteer;
    *found = (ws_known_map){0};
    if (!known->has_worlds)
        WS_TRY(add_worlds(source));
    if (needs_scale && !known->has_files)
        WS_TRY(add_files(source));
    for (size_t i = first_named(known, name);
         i < known->maps.count && !strcmp(known->maps.items[i].name, name); i++) {
        ws_known_map *map = &known->maps.items[i];
        if (needs_scale && !found->scale.x)
            WS_TRY(read_scale(source, map));
        /* Worlds may call their members alike, and then a warp stays in its own. */
        if (!found->scale.x || (map->plane && !strcmp(map->plane, source->name)))
            *found = *map;
    }
    return WS_OK;
}
