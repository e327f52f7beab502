/* The second pass over a map's file: the gids of its tile layers, a few thousand at a time. */
#ifndef WS_TILED_DATA_H
#define WS_TILED_DATA_H

#include "partition/import/tiled/document.h"

/* Chunks come in the order of the map's layers, and their gids row by row, with their flags. */
typedef struct ws_gid_receiver {
    void *context;
    ws_status (*begin)(void *context, const ws_tiled_layer *layer, const ws_tiled_chunk *chunk);
    ws_status (*gids)(void *context, const uint32_t *gids, size_t count);
} ws_gid_receiver;

/* A receiver that fails with WS_BAD_INPUT gives the cause, and this puts the file, line and layer in front.
 */
ws_status ws__tiled_read_data(const ws_tiled_map *map, const ws_gid_receiver *receiver, ws_error *error);

#endif
