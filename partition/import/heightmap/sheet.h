/* One file of a heightmap: PNG, PGM or RAW. */
#ifndef WS_HEIGHTMAP_SHEET_H
#define WS_HEIGHTMAP_SHEET_H

#include "partition/import/image.h"

/* By its first bytes; a file that is no image is taken for RAW. Close it even if this fails. */
ws_status ws__sheet_open(const ws_source *source, const char *path, const ws_heightmap_settings *settings,
                         ws_image **image);

/* Row `y`, which must be the next, as samples or WS_NO_SAMPLE. */
ws_status ws__sheet_row(const ws_image *image, uint32_t y, int32_t *samples);

/* How many values a sample can have. */
uint32_t ws__sheet_range(const ws_image *image);

ws_status ws__open_raw(const ws_source *source, const char *path, const ws_heightmap_settings *settings,
                       ws_image **image);

#endif
