/* A heightmap, which is one file or a set of tiles, as rows of samples. */
#ifndef WS_IMPORT_HEIGHTMAP_H
#define WS_IMPORT_HEIGHTMAP_H

#include "partition/base/list.h"
#include "partition/import/source.h"
#include "partition/rules/heightmap_settings.h"

enum {
    WS_NO_SAMPLE = -1 /* a missing tile, or a transparent pixel */
};

typedef WS_LIST(const char *) ws_heightmap_paths;

typedef struct ws_heightmap {
    int32_t x, y; /* the tile of the first sample: 0, unless a set's numbers start elsewhere */
    uint32_t width, height;
    uint32_t range; /* how many values a sample can have */
    bool has_scale; /* the settings say how high a sample is */
    double units_per_metre;
    /* A sample v of tile (x, y) lies at (x + 0.5, y + 0.5, v) under this, which is never the identity. */
    ws_transform transform;
    struct ws_mosaic *mosaic;
} ws_heightmap;

/* Adds `path` if it is a file, and the heightmap tiles directly in it if it is a folder. */
ws_status ws__heightmap_list(const char *path, ws_arena *arena, ws_heightmap_paths *paths, ws_error *error);

/* `paths` are one file, or the tiles of one set in any order. They, the source (which gets the warnings and
   failures) and the settings must outlive the heightmap. Close it even if this fails. */
ws_status ws__heightmap_open(ws_heightmap *map, const ws_source *source, const char *const *paths,
                             size_t count, const ws_heightmap_settings *settings);

/* Fills `width` samples with the next row. */
ws_status ws__heightmap_row(ws_heightmap *map, int32_t *samples);

/* Makes the first row the next. */
ws_status ws__heightmap_rewind(ws_heightmap *map);

/* Returns `status`, unless a read had failed. All zero may be closed too. */
ws_status ws__heightmap_close(ws_heightmap *map, ws_status status);

#endif
