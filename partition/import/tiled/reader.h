/* What reading a map, reading a world and walking through the sources share. */
#ifndef WS_TILED_READER_H
#define WS_TILED_READER_H

#include "partition/import/tiled/plane.h"

/* Makes `source->tiled`, which ws__tiled_finish frees. */
ws_status ws__tiled_begin(ws_source *source, const char *const *paths, size_t count);

/* Adds a source that is a file, or the files of a folder that may be Tiled's. */
ws_status ws__tiled_list_source(const char *path, ws_arena *arena, ws_tiled_paths *paths, ws_error *error);

/* The id of the map that a file gives. NULL if memory runs out. */
const char *ws__tiled_name_of(const char *path, ws_arena *arena);

ws_status ws__tiled_require_square_grid(const ws_tiled_map *map, ws_error *error);
ws_status ws__tiled_read_world(ws_tiled_plane *plane);

/* Adds a .world and its members to the gazetteer. */
ws_status ws__tiled_survey_world(ws_source *source, const char *path);

#endif
