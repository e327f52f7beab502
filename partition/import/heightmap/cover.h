/* What covers a heightmap's ground: the modules of a second image, and water. */
#ifndef WS_HEIGHTMAP_COVER_H
#define WS_HEIGHTMAP_COVER_H

#include "partition/import/heightmap/heightmap.h"
#include "partition/import/image.h"

typedef struct ws_ground_cover {
    const ws_heightmap *map;
    uint16_t ground, water; /* pieces */
    int32_t lowest_dry;

    ws_image *image; /* or NULL; it is stretched over the map */
    ws_image_pieces *pieces;
    uint16_t *image_row;
    uint32_t rows_read;
} ws_ground_cover;

/* `image_path` may be NULL. Close `cover->image` even if this fails. */
ws_status ws__cover_open(ws_ground_cover *cover, const ws_heightmap *map, const char *image_path,
                         ws_source *source, ws_palette *palette);

/* The pieces of row `y`, which must be the next. */
ws_status ws__cover_row(ws_ground_cover *cover, uint32_t y, const int32_t *samples, uint16_t *indices);

#endif
