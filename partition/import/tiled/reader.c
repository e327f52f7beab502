/*
 * The Tiled reader. A map's structure is loaded first (document.h), then its tile data is decoded (data.h)
 * and painted onto a canvas by the rules, and the canvas is cut into cells (plane.h).
 */
#include "partition/import/tiled/reader.h"

#include "partition/base/file_names.h"
#include "partition/import/formats.h"
#include "partition/import/tiled/match.h"
#include "partition/import/tiled/sniff.h"
#include "partition/text/words.h"

#include <inttypes.h>

const char *ws__tiled_name_of(const char *path, ws_arena *arena)
{
    size_t length;
    const char *name = ws__file_name(path, &length);
    return ws__arena_format(arena, "%.*s", (int)length, name);
}

ws_status ws__tiled_require_square_grid(const ws_tiled_map *map, ws_error *error)
{
    if (ws__tiled_is_square_grid(map))
        return WS_OK;
    return WS_FAIL(error, WS_BAD_INPUT,
                   "%s:%" PRIu64
                   ": the map is %s, so the tiles that touch are not those of a square grid; only "
                   "orthogonal and isometric maps can be read",
                   map->path, map->line, WS_QUOTE(map->orientation));
}

/* One map that cannot be read must not keep the rest of a game from its audit. */
static bool passes_over(ws_source *source, const ws_tiled_map *map)
{
    if (ws__tiled_is_rule_map(map)) {
        ws__census_note(&source->tiled->census, WS_NOTE_RULE_MAP, map->path, 0);
        return true;
    }
    if (ws__tiled_is_square_grid(map))
        return false;
    ws__warn(source->reading->observer,
             "%s: NOT audited, since the map is %s and only orthogonal and isometric maps can be read; warps "
             "into it count as broken",
             map->path, WS_QUOTE(map->orientation));
    return true;
}

static ws_status read_map(ws_tiled_plane *plane, ws_tiled_map *map)
{
    ws_source *source = plane->source;
    uint64_t overlaps = 0;
    WS_TRY(ws__tiled_map_load(&source->tiled->library, source->header.path, map, source->error));
    source->passed_over = source->in_folder && passes_over(source, map);
    if (source->passed_over)
        return WS_OK;
    WS_TRY(ws__tiled_require_square_grid(map, source->error));
    WS_TRY(ws__tiled_plane_add(plane, map, (ws_point){0}, &overlaps));
    return ws__tiled_plane_deliver(plane);
}

static ws_status read_file(ws_tiled_plane *plane, ws_tiled_map *map)
{
    ws_source *source = plane->source;
    const char *path = source->header.path;
    ws_tiled_kind kind;
    WS_TRY(ws__tiled_kind_of_file(path, &kind, source->error));
    /* Under a map's own extension, a file that is not recognised is a damaged map. */
    bool is_map = kind == WS_TILED_MAP || (kind == WS_NOT_TILED && ws__name_matches("*.tm[xj]", path));
    source->passed_over = source->in_folder && (!is_map || plane->rules.tiled.skip);
    if (source->passed_over)
        return WS_OK;
    if (kind == WS_TILED_WORLD || ws__name_matches("*.world", path))
        return ws__tiled_read_world(plane);
    return read_map(plane, map);
}

ws_status ws__read_tiled(ws_source *source)
{
    ws_tiled_plane plane;
    ws_tiled_map map = {0};
    ws_status status = ws__tiled_plane_open(&plane, source);
    if (status == WS_OK)
        status = read_file(&plane, &map);
    ws__tiled_map_free(&map);
    ws__tiled_plane_free(&plane);
    return status;
}

ws_status ws__tiled_begin(ws_source *source, const char *const *paths, size_t count)
{
    source->tiled = calloc(1, sizeof *source->tiled);
    if (!source->tiled)
        return WS_OUT_OF_MEMORY(source->error);
    source->tiled->gazetteer = (ws_gazetteer){.sources = paths, .source_count = count};
    return WS_OK;
}

ws_status ws__tiled_finish(ws_source *source, ws_status status)
{
    if (!source->tiled)
        return status;
    if (status == WS_OK)
        status = ws__census_conclude(&source->tiled->census, source->reading, source->error);
    ws__census_free(&source->tiled->census);
    ws__tiled_library_free(&source->tiled->library);
    ws__table_free(&source->tiled->names);
    ws__arena_free(&source->tiled->gazetteer.arena);
    free(source->tiled);
    return status;
}
