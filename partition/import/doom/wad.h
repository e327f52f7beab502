/* A WAD file: its directory of lumps, and the maps among them. */
#ifndef WS_DOOM_WAD_H
#define WS_DOOM_WAD_H

#include "partition/base/bytes.h"
#include "partition/base/list.h"

#include <stdio.h>

typedef struct ws_doom_name {
    char text[9];
} ws_doom_name;

typedef struct ws_lump {
    uint32_t offset, size;
    ws_doom_name name;
} ws_lump;

/* A map is an empty lump that names it, and those that follow. */
typedef struct ws_wad_map {
    const char *name;
    const ws_lump *lumps;
    size_t lump_count;
} ws_wad_map;

typedef struct ws_wad {
    const char *path;
    FILE *file;
    uint64_t size;
    WS_LIST(ws_wad_map) maps;
} ws_wad;

/* Close it even if this fails. */
ws_status ws__wad_open(ws_wad *wad, const char *path, ws_arena *arena, ws_error *error);
void ws__wad_close(ws_wad *wad);

/* NULL if the map has none of that name. */
const ws_lump *ws__wad_lump(const ws_wad_map *map, const char *name);

ws_status ws__wad_read(const ws_wad *wad, const ws_lump *lump, ws_arena *arena, ws_blob *content,
                       ws_error *error);

/* Eight bytes as a name in upper case, with "_" for whatever would need an escape. */
ws_doom_name ws__doom_name(const uint8_t *bytes);

#endif
