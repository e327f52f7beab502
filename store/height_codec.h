/* The heights in a cell's blob, each as its difference from what its neighbours predict. */
#ifndef WS_HEIGHT_CODEC_H
#define WS_HEIGHT_CODEC_H

#include "partition/base/bytes.h"
#include "partition/cell.h"

enum {
    WS_LONGEST_HEIGHT = 5 /* bytes */
};

/* One height for each tile. NULL writes nothing. */
void ws__put_heights(ws_writer *body, const int32_t *heights, uint32_t side);
int32_t *ws__get_heights(ws_reader *body, uint32_t side, ws_arena *arena);

/* The spans under the highest ones. To get them, the cell needs all its other fields. The reader fails unless
   they fit under those. */
void ws__put_under(ws_writer *body, const ws_cell *cell);
void ws__get_under(ws_reader *body, ws_arena *arena, ws_cell *cell);

#endif
