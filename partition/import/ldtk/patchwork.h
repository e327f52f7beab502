/* Rectangles of tiles that lie anywhere in one map, and their cutting into cells. The space between them
   costs nothing, and beyond a few megabytes their tiles wait in a temporary file. */
#ifndef WS_LDTK_PATCHWORK_H
#define WS_LDTK_PATCHWORK_H

#include "partition/import/palette.h"

#include <stdio.h>

/* A rectangle of tiles or, with a key, one whose tiles require that key. */
typedef struct ws_patch {
    const char *name;
    ws_box box;
    ws_name key;
    uint64_t start; /* of its first tile, among those of all patches */
} ws_patch;

/* All zero is an empty plane. */
typedef struct ws_patchwork {
    ws_arena arena;
    WS_LIST(ws_patch) patches; /* where they overlap, the first counts */
    uint64_t tile_count;
    uint16_t *tiles;
    size_t capacity;
    FILE *file; /* or NULL; it holds all tiles once there is one */
} ws_patchwork;

/* Unless the patch has a key, all its rows must follow. */
ws_status ws__patchwork_add_patch(ws_patchwork *plane, const char *name, ws_box box, ws_name key,
                                  ws_error *error);
ws_status ws__patchwork_add_row(ws_patchwork *plane, const uint16_t *pieces, size_t count, ws_error *error);

/* Makes all the calls from begin_map to end_map, and warns of patches that overlap. */
ws_status ws__patchwork_cut(const ws_patchwork *plane, ws_source *source, ws_palette *palette,
                            const ws_map_header *map);

void ws__patchwork_free(ws_patchwork *plane);

#endif
