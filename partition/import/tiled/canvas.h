/*
 * What the layers of a map add up to, at 4 bytes a tile however many layers there are. Memory is taken a
 * block at a time as tiles are painted, so chunks may lie any distance apart.
 */
#ifndef WS_TILED_CANVAS_H
#define WS_TILED_CANVAS_H

#include "partition/base/list.h"
#include "partition/base/table.h"

/* The bits of a painted tile. 0 is an absent one. */
enum {
    WS_PAINT_MODULE = (1 << 20) - 1, /* a module of the plane; 0 where nothing is drawn */
    WS_PAINT_HEIGHT_SHIFT = 20,
    WS_PAINT_HEIGHT = 255 << WS_PAINT_HEIGHT_SHIFT, /* a height rule, from 1; 0 for none */
    WS_PAINT_PRESENT = 1 << 28,
    WS_PAINT_BLOCKED = 1 << 29,
    WS_PAINT_FLOORED = 1 << 30 /* not empty in a layer whose empty tiles block */
};

enum {
    WS_BLOCK_SIDE = 64
};

typedef struct ws_block {
    ws_box box;
    uint32_t tiles[WS_BLOCK_SIDE * WS_BLOCK_SIDE];
} ws_block;

/* All zero is an empty canvas. */
typedef struct ws_canvas {
    ws_arena arena;
    ws_table places; /* from a block's position to its place in `blocks`, from 1 */
    WS_LIST(ws_block *) blocks;
} ws_canvas;

/* The block that holds a tile. The first gives NULL if there is none, the second if memory runs out. */
ws_block *ws__canvas_find(const ws_canvas *canvas, int32_t x, int32_t y);
ws_block *ws__canvas_block(ws_canvas *canvas, int32_t x, int32_t y);

static inline uint32_t *ws__block_tile(ws_block *block, int64_t x, int64_t y)
{
    return &block->tiles[(y - block->box.y0) * WS_BLOCK_SIDE + (x - block->box.x0)];
}

/* Gives every tile of the box a block. False if memory runs out. */
bool ws__canvas_cover(ws_canvas *canvas, ws_box box);

/* Calls `visit` for each block that meets the box, with their overlap. */
void ws__canvas_visit(const ws_canvas *canvas, ws_box box,
                      void (*visit)(void *context, ws_block *block, ws_box overlap), void *context);

void ws__canvas_free(ws_canvas *canvas);

#endif
