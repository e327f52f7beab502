/* A .world file: maps side by side. */
#ifndef WS_TILED_WORLD_H
#define WS_TILED_WORLD_H

#include "partition/import/tiled/document.h"

typedef struct ws_world_entry {
    const char *path; /* opens from the working directory */
    uint64_t line;
    ws_pixel at; /* the top left of the map's picture */
} ws_world_entry;

typedef WS_LIST(ws_world_entry) ws_world_entries;

/* The maps that it lists, then those that its patterns find. There is at least one, and each exists. */
ws_status ws__tiled_world_load(const char *path, ws_arena *arena, ws_world_entries *entries, ws_error *error);

#endif
