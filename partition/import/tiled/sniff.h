/* Telling Tiled's files from others by how they start. */
#ifndef WS_TILED_SNIFF_H
#define WS_TILED_SNIFF_H

#include "partition/base/error.h"

typedef enum ws_tiled_kind {
    WS_NOT_TILED,
    WS_TILED_MAP,
    WS_TILED_WORLD,
    WS_TILED_PART /* a tileset or a template */
} ws_tiled_kind;

/* `text` is the start of a file, after any space. */
ws_tiled_kind ws__tiled_kind_of_text(const char *text);
ws_status ws__tiled_kind_of_file(const char *path, ws_tiled_kind *kind, ws_error *error);

#endif
