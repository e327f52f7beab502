/* What reading a map and reading a world share. */
#ifndef WS_TILED_READER_H
#define WS_TILED_READER_H

#include "partition/import/tiled/plane.h"

ws_status ws__tiled_require_square_grid(const ws_tiled_map *map, ws_error *error);
ws_status ws__tiled_read_world(ws_tiled_plane *plane);

#endif
