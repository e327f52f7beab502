/* One edit at work on one map. Each shape first checks that it applies, and only then changes cells. */
#ifndef WS_BRUSH_H
#define WS_BRUSH_H

#include "partition/paint.h"
#include "store/edits.h"
#include "stream/change/cell_writer.h"
#include "stream/worker.h"
#include "stream/world.h"

typedef struct ws_brush {
    ws_world *world;
    const ws_map_setup *map;
    uint32_t side;
    ws_stored_edit *edit;
    ws_arena *edit_arena; /* holds the edit's strings */
    ws_name module;       /* 0 to carve */
    uint64_t tiles_covered, tiles_painted;
    ws_worker reader; /* its recent cells stay true, since no cell is read again once it is painted */
    ws_cell_writer writer;
    ws_arena scratch;
    ws_cell blank;
    bool may_be_smaller, may_be_flat; /* than the extent says */
    ws_error *error;
} ws_brush;

/* Carries out the edit in the open transaction, and fills its counts and `filled`. `setup` needs only its
   maps. WS_BAD_INPUT with the store still sound means that the edit does not apply and has changed nothing.
 */
ws_status ws__apply_edit(ws_world *world, ws_setup *setup, ws_stored_edit *edit, ws_arena *edit_arena,
                         ws_error *error);

/* Takes back an edit after which no other is in force. Failures are recorded in the store. */
void ws__revert_edit(ws_store *store, uint64_t number, uint32_t cell_side);

/* ---- For the shapes ---- */

ws_status ws__paint_fill(ws_brush *brush);

/* Any but a fill. */
ws_status ws__apply_shape(ws_brush *brush);

/* NULL if the cell is absent, or on failure, which is recorded in the store. Outlasts a few more calls. */
const ws_cell *ws__brush_read(ws_brush *brush, ws_key key);

/* Counts more tiles as covered, and refuses the edit once they pass its limit. */
ws_status ws__brush_cover(ws_brush *brush, uint64_t tiles);

/* Starts work on a cell, which is blank if it is absent. Resets the scratch arena. */
ws_status ws__brush_open(ws_brush *brush, ws_key key, const ws_cell **cell);

/* Each of these changes an open cell, and may be called once for it. `tiles` count as progress. */
ws_status ws__brush_paint(ws_brush *brush, const ws_cell *cell, const ws_selection *chosen);
ws_status ws__brush_keep(ws_brush *brush, const ws_cell *cell, const ws_painting *painting, uint64_t tiles);

/* Finds the surface at the edit's centre, as for a marker; fails if there is none. */
ws_status ws__brush_pick(ws_brush *brush, const ws_cell **cell, ws_storey *storey);

/* ---- The map's extent, which writing cells only widens ---- */

void ws__note_loss(ws_brush *brush, const ws_cell *before, const ws_cell *after);

/* Works out again what the losses may have outdated. Failures are recorded in the store. */
void ws__tighten_extent(ws_brush *brush);

#endif
