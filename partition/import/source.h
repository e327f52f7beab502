/* What the readers share: the file that is being read, and the calls to the sink that start and pace it. */
#ifndef WS_IMPORT_SOURCE_H
#define WS_IMPORT_SOURCE_H

#include "partition/import/import.h"

enum {
    WS_MAX_MAP_SIDE = 1 << 24 /* tiles; maps that are read by rows may be taller */
};

typedef struct ws_tiled_import ws_tiled_import;

typedef struct ws_source {
    const ws_reading *reading;
    ws_error *error;
    bool in_folder; /* the tiles of its files are counted together, and their total is unknown */
    uint64_t tiles_done, tiles_reported, tiles_total;
    ws_tiled_import *tiled;         /* lasts for the whole import */
    struct ws_selectors *selectors; /* likewise */
    struct ws_mesh_import *meshes;  /* likewise */

    const char *const *fellows; /* the paths that were named with this file, or found in its folder */
    size_t fellow_count, fellow_index;

    ws_source_header header; /* the reader sets its defaults_json */
    const char *name;        /* of the file, less its extension */
    ws_arena arena;          /* lives until the file has been read */
    bool passed_over;        /* set by a reader that finds a file of a folder to be no map for it */
} ws_source;

ws_status ws__source_begin(const ws_source *source);

/* Counts tiles as read, and tells the observer now and then. */
ws_status ws__source_advance(ws_source *source, uint64_t tiles);
ws_status ws__source_report(ws_source *source);

/* Refuses a size that a header claims, if it is empty or past the limits. */
ws_status ws__source_check_size(const ws_source *source, uint64_t width, uint64_t height);

/* One reader for each format. */
ws_status ws__read_kit(ws_source *source);
ws_status ws__read_movingai(ws_source *source);
ws_status ws__read_vox(ws_source *source);
ws_status ws__read_pgm(ws_source *source);
ws_status ws__read_png(ws_source *source);
ws_status ws__read_heightmap(ws_source *source);
ws_status ws__read_csv_grid(ws_source *source);
ws_status ws__read_tiled(ws_source *source);
ws_status ws__read_ldtk(ws_source *source);
ws_status ws__read_mesh(ws_source *source);
ws_status ws__read_doom(ws_source *source);

bool ws__starts_doom(const char *text);
bool ws__starts_ldtk(const char *text);
bool ws__starts_mesh(const char *text);

/* Frees `source->tiled`. If `status` is WS_OK, first checks that each Tiled rule has matched something. */
ws_status ws__tiled_finish(ws_source *source, ws_status status);

/* The same for the patterns of other readers; see selectors.h. */
ws_status ws__selectors_finish(ws_source *source, ws_status status);

/* Frees `source->meshes`. If `status` is WS_OK, first reads the maps that several meshes make together. */
ws_status ws__mesh_finish(ws_source *source, ws_status status);

/* A heightmap that the rules lay under meshes is read with them, and is no map of its own. */
ws_status ws__hold_back_terrain(ws_source *source, const char *path, bool *is_terrain);

/* For files in a folder: these set *reason if the file looks like something other than a map. */
ws_status ws__screen_kit(ws_source *source, const char **reason);
ws_status ws__screen_ldtk(ws_source *source, const char **reason);
ws_status ws__screen_mesh(ws_source *source, const char **reason);
ws_status ws__screen_png(ws_source *source, const char **reason);
ws_status ws__screen_csv_grid(ws_source *source, const char **reason);

#endif
