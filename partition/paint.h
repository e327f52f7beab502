/* Changing one cell, and keeping what it takes to change it back. All give false if memory runs out. */
#ifndef WS_PAINT_H
#define WS_PAINT_H

#include "partition/selection.h"

/* A cell whose tiles are all absent. */
bool ws__cell_blank(int32_t x, int32_t y, uint32_t side, ws_arena *arena, ws_cell *cell);

/* Few enough that a changed cell and its former tiles fit one palette, and that each tile can gain spans. */
enum {
    WS_MOST_PIECES_TO_PAINT = WS_MAX_PIECES / 2 - 1,
    WS_MOST_PIECES_IN_COLUMNS = WS_MAX_PIECES / 4 - 1,
    WS_MOST_SPANS_TO_PAINT = WS_MAX_SPANS_UNDER - 3 * WS_MAX_CELL_SIDE * WS_MAX_CELL_SIDE
};

/* A number that no name has. */
#define WS_UNCHANGED_MODULE (UINT32_MAX - 1)

/*
 * `former` has the changed tiles as they were, and all others alike, so it packs very small. Where plain
 * ground was painted, it has no floors, and the others are the new module. With `whole_columns` it has all
 * the spans of those tiles, and the others are flat tiles of WS_UNCHANGED_MODULE.
 */
typedef struct ws_painting {
    uint64_t tiles_changed; /* if 0, the cells below are not filled */
    ws_cell cell, former;
    bool whole_columns;
} ws_painting;

static inline bool ws__piece_is_plain(const ws_piece *piece, ws_name module)
{
    return piece->module == module && !piece->overrides;
}

/* Makes the chosen spans plain `module`, at the heights that they have. */
bool ws__cell_paint(const ws_cell *cell, const ws_selection *chosen, ws_name module, ws_arena *arena,
                    ws_painting *painting);

/* Makes the voxels of the volume plain `module` or, if that is 0, air. */
bool ws__cell_sculpt(const ws_cell *cell, const ws_volume *volume, ws_name module, ws_arena *arena,
                     ws_painting *painting);

/* The reverse of either. */
bool ws__cell_unpaint(const ws_painting *painting, ws_name module, ws_arena *arena, ws_cell *cell);

/* The halves of those that work on whole columns. */
bool ws__paint_columns(const ws_cell *cell, const ws_selection *chosen, ws_name module, ws_arena *arena,
                       ws_painting *painting);
bool ws__restore_columns(const ws_painting *painting, ws_arena *arena, ws_cell *cell);

#endif
