/* Where the files of a heightmap lie. One file is a mosaic of one. */
#ifndef WS_HEIGHTMAP_MOSAIC_H
#define WS_HEIGHTMAP_MOSAIC_H

#include "partition/import/heightmap/heightmap.h"
#include "partition/import/heightmap/sheet.h"

typedef struct ws_mosaic_slot {
    const char *path; /* NULL: the tile is missing */
    uint32_t width, height;
} ws_mosaic_slot;

typedef struct ws_mosaic {
    const ws_source *source;
    const ws_heightmap_settings *settings;
    ws_arena arena;

    uint32_t columns, rows;
    ws_mosaic_slot *slots;            /* row by row, in the order of reading */
    int32_t first_column, first_row;  /* the lowest numbers in the files' names */
    uint32_t tile_width, tile_height; /* those of the last column and row may be less */
    uint32_t range;
    bool headerless;
    uint32_t overlap; /* 1 if neighbours share an edge */

    ws_image **open;    /* for each column, the file that is being read, or NULL */
    int32_t *spare_row; /* of one tile */
    uint32_t next_y;
    bool warned_of_seam;
} ws_mosaic;

/* Fills all down to `headerless`. */
ws_status ws__mosaic_lay_out(ws_mosaic *mosaic, const char *const *paths, size_t count);

/* Fails unless the file still has the slot's size. Close the image even then. */
ws_status ws__mosaic_open_slot(const ws_mosaic *mosaic, const ws_mosaic_slot *slot, ws_image **image);

/* Sets `overlap`, and warns if the tiles fit far better in the other order. */
ws_status ws__mosaic_inspect_seams(ws_mosaic *mosaic);

/* Sets what the settings make of a map's samples: all from `has_scale` to `transform`. */
void ws__heightmap_place(ws_heightmap *map);

#endif
