/* Choosing tiles of one cell, and giving them another module. A mask is a row for each of the cell's rows. */
#ifndef WS_PAINT_H
#define WS_PAINT_H

#include "partition/cell.h"

/* The tiles in `box` of the cell that covers `square`. The two must meet. */
void ws__mask_box(ws_box square, ws_box box, ws_row *mask);

/* The surfaces within `radius` of `centre`. */
void ws__mask_sphere(const ws_cell *cell, ws_point centre, uint32_t radius, ws_row *mask);

/* Grows `mask`, which lies within `open`, to all the tiles of `open` that are 4-connected to it. */
void ws__mask_spread(const ws_row *open, uint32_t side, ws_row *mask);

uint64_t ws__mask_count(const ws_row *mask, uint32_t side);

/* A cell whose tiles are all absent. False if memory runs out. */
bool ws__cell_blank(int32_t x, int32_t y, uint32_t side, ws_arena *arena, ws_cell *cell);

/* Few enough pieces that those of a painted cell and of its former tiles fit one palette. */
enum {
    WS_MOST_PIECES_TO_PAINT = WS_MAX_PIECES / 2 - 1
};

typedef struct ws_painting {
    uint64_t tiles_changed; /* if 0, the cells below are not filled */
    ws_cell cell;
    ws_cell former; /* the changed tiles as they were, among tiles of the new module: it packs very small */
} ws_painting;

/* Makes the tiles of the mask plain `module`, at the floors that they have. False if memory runs out. */
bool ws__cell_paint(const ws_cell *cell, const ws_row *mask, ws_name module, ws_arena *arena,
                    ws_painting *painting);

/* The reverse. False if memory runs out. */
bool ws__cell_unpaint(const ws_painting *painting, ws_name module, ws_arena *arena, ws_cell *cell);

#endif
