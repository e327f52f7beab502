/* Cuts a map that comes row by row into cells, holding one band of cells at a time. */
#ifndef WS_IMPORT_CUTTER_H
#define WS_IMPORT_CUTTER_H

#include "partition/import/palette.h"

typedef struct ws_map_row {
    uint32_t number;   /* from 0 */
    uint16_t *indices; /* to fill: `width` pieces of the palette */
    int32_t *floors;   /* to fill; NULL unless the map has floors */
    bool past_end;     /* set it, instead of filling the row, to end a map of unknown height */
} ws_map_row;

/* The rectangle must lie within the 32-bit coordinates. */
typedef struct ws_map_rows {
    const char *id;
    const char *label;             /* or NULL */
    const ws_transform *transform; /* NULL is the identity */
    int32_t x, y;                  /* of the first tile */
    uint32_t width;
    uint32_t height; /* 0 if unknown */
    bool has_floors;
    ws_status (*read)(void *context, ws_map_row *row);
    /* Packs each cell of the rectangle, by y and then x, for a map with more to it than rows; or NULL. */
    ws_status (*pack)(void *context, const ws_tiles *tiles, ws_arena *arena, ws_cell *cell);
    void *context;
} ws_map_rows;

/* Makes all the calls from begin_map to end_map. A map without tiles is an error. */
ws_status ws__cut_map(ws_source *source, const ws_palette *palette, const ws_map_rows *map);

/* Packs one cell and hands it to the sink, unless it has no tiles. Resets `scratch`. */
ws_status ws__put_tiles(const ws_source *source, const ws_tiles *tiles, ws_arena *scratch,
                        uint64_t *cells_put);

#endif
