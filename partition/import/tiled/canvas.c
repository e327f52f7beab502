#include "partition/import/tiled/canvas.h"

#include "partition/grid.h"

static int32_t block_start(int32_t coordinate)
{
    return coordinate - (int32_t)((uint32_t)coordinate % WS_BLOCK_SIDE);
}

static uint64_t key_of(int32_t x, int32_t y)
{
    return ((uint64_t)((uint32_t)y / WS_BLOCK_SIDE) << 32 | (uint32_t)x / WS_BLOCK_SIDE) + 1;
}

ws_block *ws__canvas_find(const ws_canvas *canvas, int32_t x, int32_t y)
{
    uint64_t place = ws__table_get(&canvas->places, key_of(x, y));
    return place ? canvas->blocks.items[place - 1] : NULL;
}

ws_block *ws__canvas_block(ws_canvas *canvas, int32_t x, int32_t y)
{
    uint64_t *place = ws__table_entry(&canvas->places, key_of(x, y));
    if (place && *place)
        return canvas->blocks.items[*place - 1];
    ws_block *block = place ? WS_NEW(&canvas->arena, ws_block, 1) : NULL;
    if (!block || !WS_PUSH(&canvas->arena, &canvas->blocks, block))
        return NULL;
    int32_t left = block_start(x), top = block_start(y);
    block->box = (ws_box){left, top, left + (WS_BLOCK_SIDE - 1), top + (WS_BLOCK_SIDE - 1)};
    *place = canvas->blocks.count;
    return block;
}

bool ws__canvas_cover(ws_canvas *canvas, ws_box box)
{
    for (int64_t y = block_start(box.y0); y <= box.y1; y += WS_BLOCK_SIDE)
        for (int64_t x = block_start(box.x0); x <= box.x1; x += WS_BLOCK_SIDE)
            if (!ws__canvas_block(canvas, (int32_t)x, (int32_t)y))
                return false;
    return true;
}

void ws__canvas_visit(const ws_canvas *canvas, ws_box box,
                      void (*visit)(void *context, ws_block *block, ws_box overlap), void *context)
{
    int64_t across = ((int64_t)box.x1 - box.x0) / WS_BLOCK_SIDE + 1;
    int64_t down = ((int64_t)box.y1 - box.y0) / WS_BLOCK_SIDE + 1;
    if (across * down > (int64_t)canvas->blocks.count) {
        for (size_t i = 0; i < canvas->blocks.count; i++)
            if (ws__boxes_meet(box, canvas->blocks.items[i]->box))
                visit(context, canvas->blocks.items[i], ws__box_overlap(box, canvas->blocks.items[i]->box));
        return;
    }
    for (int64_t y = block_start(box.y0); y <= box.y1; y += WS_BLOCK_SIDE) {
        for (int64_t x = block_start(box.x0); x <= box.x1; x += WS_BLOCK_SIDE) {
            ws_block *block = ws__canvas_find(canvas, (int32_t)x, (int32_t)y);
            if (block)
                visit(context, block, ws__box_overlap(box, block->box));
        }
    }
}

void ws__canvas_free(ws_canvas *canvas)
{
    ws__table_free(&canvas->places);
    ws__arena_free(&canvas->arena);
    *canvas = (ws_canvas){0};
}
