/* What a world holds beside its cells: its settings, names, sources, maps, markers and links. */
#ifndef WS_STORE_CATALOG_H
#define WS_STORE_CATALOG_H

#include "partition/import/import.h"
#include "store/cells.h"

typedef int64_t ws_source_id; /* 0 stands for the rules file */

typedef struct ws_settings {
    uint32_t cell_side;
    const char *rules_json; /* or NULL */
} ws_settings;

void ws__store_settings(ws_store *store, ws_arena *arena, ws_settings *settings);
void ws__store_put_settings(ws_store *store, const ws_settings *settings);

/* Tells a long reader that the world has changed under it. */
uint64_t ws__store_revision(ws_store *store);
void ws__store_advance_revision(ws_store *store);

/* A file that a source draws on; for the rules, the rules file comes first. It goes with the source's places.
 */
void ws__store_add_file(ws_store *store, ws_source_id source, const char *path);

/* NULL if the world has no rules of its own. */
const char *ws__store_rules_path(ws_store *store, ws_arena *arena);

/* 0 if the world has no such name. */
ws_name ws__store_find_name(ws_store *store, const char *text);
ws_name ws__store_add_name(ws_store *store, const char *text);

/* "" if the world has no such name. */
const char *ws__store_name_text(ws_store *store, ws_name name, ws_arena *arena);

typedef struct ws_stored_source {
    ws_source_id id;
    const char *path;
    const char *format;
    const char *defaults_json; /* or NULL */
} ws_stored_source;

/* Adds or replaces the source of this path, and removes its markers and links. */
ws_source_id ws__store_put_source(ws_store *store, const ws_stored_source *source);

/* 0 if the world has no source of this path. */
ws_source_id ws__store_find_source(ws_store *store, const char *path);

/* Those that have no map left, with their markers and links. */
void ws__store_delete_unused_sources(ws_store *store);

typedef WS_LIST(const char *) ws_paths;

/* The paths of the sources and of the files of markers and links, sorted, each once. */
void ws__store_files(ws_store *store, ws_arena *arena, ws_paths *paths);

/* Adds the path of a map's source, and those of the files that it draws on. */
void ws__store_map_files(ws_store *store, const char *map, ws_arena *arena, ws_paths *paths);

/* What is known of a map's cells without reading them. An edit may leave the last two higher than they need
   be, until it is undone. */
typedef struct ws_extent {
    ws_box bounds;
    uint64_t cell_count;
    bool has_floors;
    int32_t tallest_override;
    uint64_t largest_cell_bytes; /* in memory: decoded, and its blob */
} ws_extent;

typedef struct ws_stored_map {
    ws_map_id id;
    ws_map_header header;
    const ws_stored_source *source;
    uint32_t position;
    const char *reader_settings;
    ws_extent extent;
} ws_stored_map;

typedef WS_LIST(ws_stored_map) ws_stored_maps;

/* In the order of their sources, then of their positions. */
void ws__store_maps(ws_store *store, ws_arena *arena, ws_stored_maps *maps);

/* Adds or replaces the map of this name, and keeps its cells. The floor plan may be empty. */
ws_map_id ws__store_put_map(ws_store *store, const ws_stored_map *map, ws_blob floor_plan);
ws_blob ws__store_floor_plan(ws_store *store, ws_map_id map, ws_arena *arena);
ws_extent ws__store_extent(ws_store *store, ws_map_id map);
void ws__store_put_extent(ws_store *store, ws_map_id map, const ws_extent *extent);

/* With its cells and results. */
void ws__store_delete_map(ws_store *store, ws_map_id map);

typedef struct ws_named {
    ws_name name;
    const char *text;
} ws_named;

typedef WS_LIST(ws_named) ws_named_list;

/* The modules that the map's cells name, or did before an edit, by number. */
void ws__store_map_modules(ws_store *store, ws_map_id map, ws_arena *arena, ws_named_list *modules);
void ws__store_add_map_modules(ws_store *store, ws_map_id map, const ws_name *modules, size_t count);
void ws__store_clear_map_modules(ws_store *store, ws_map_id map);

/* Here an origin's file is relative to the world file. */
void ws__store_put_marker(ws_store *store, ws_source_id source, const ws_marker *marker);
void ws__store_put_link(ws_store *store, ws_source_id source, const ws_link *link);
void ws__store_delete_places(ws_store *store, ws_source_id source);

typedef struct ws_spot_locator {
    ws_status (*locate)(void *context, const ws_origin *origin, ws_spot *spot); /* fills it from `given` */
    void *context;
} ws_spot_locator;

/* Brings the tiles of the places that were given in a source's units up to date. */
ws_status ws__store_locate_places(ws_store *store, const ws_spot_locator *locator, ws_arena *arena);

/* Those in force. A spot that names no map gets its source's, if that has only one. */
void ws__store_places(ws_store *store, ws_arena *arena, ws_places *places);

#endif
