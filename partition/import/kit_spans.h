/* The "spans" of a kit file's scene: storeys on top of what its rows and floors give. */
#ifndef WS_IMPORT_KIT_SPANS_H
#define WS_IMPORT_KIT_SPANS_H

#include "partition/import/cutter.h"
#include "partition/text/json.h"

typedef struct ws_listed_span ws_listed_span;

typedef struct ws_kit_spans {
    const ws_json *json;
    const ws_map_rows *map;
    const ws_listed_span *next, *end; /* in the order in which the cutter comes to them */
} ws_kit_spans;

/* Checks `list`, which may be NULL, against the map's rectangle. The result lives in the palette's arena. */
ws_status ws__kit_spans_read(const ws_json *json, const cJSON *list, const ws_map_rows *map,
                             ws_palette *palette, ws_kit_spans *spans);

/* Packs the cutter's next cell with the spans that lie in it. */
ws_status ws__kit_spans_pack(ws_kit_spans *spans, const ws_tiles *tiles, ws_arena *arena, ws_cell *cell);

#endif
