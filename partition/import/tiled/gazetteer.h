/*
 * Where the maps that warps name lie, and how large their tiles are. A warp goes to the sink with its own
 * file, maybe before its destination is read, so the sources are looked at ahead, as far as warps need it.
 */
#ifndef WS_TILED_GAZETTEER_H
#define WS_TILED_GAZETTEER_H

#include "partition/import/source.h"
#include "partition/import/tiled/document.h"

typedef struct ws_known_map {
    const char *name;
    const char *plane;  /* the .world that it is a member of, or NULL */
    ws_point shift;     /* from its tiles to those of that plane */
    ws_pixel scale;     /* the pixels of a tile; 0 while `unread`, and if the file is no map */
    const char *unread; /* its file, until that is opened */
} ws_known_map;

typedef struct ws_gazetteer {
    const char *const *sources; /* of the import */
    size_t source_count;
    bool has_worlds, has_files; /* whether it has looked for them */
    ws_arena arena;
    WS_LIST(ws_known_map) maps; /* by name, members first */
} ws_gazetteer;

/* What `name` means in a warp of the source that is being read. All zero if it is unknown. Maps outside
   any .world are opened only with `needs_scale`. */
ws_status ws__gazetteer_find(ws_source *source, const char *name, bool needs_scale, ws_known_map *found);

/* Adds the file at `path` under its name. */
ws_status ws__gazetteer_add(ws_source *source, const char *path, ws_known_map map);

#endif
