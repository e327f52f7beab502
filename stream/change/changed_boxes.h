/* Boxes round the tiles that have changed, for the budgets, which depend on all that lies within a long
 * range. */
#ifndef WS_CHANGED_BOXES_H
#define WS_CHANGED_BOXES_H

#include "metrics/budget/samples.h"
#include "store/cell_codec.h"
#include "store/tree.h"
#include "stream/setup.h"

/* Round the columns that differ. The cell's square if that cannot be told. */
ws_box ws__box_of_change(ws_store *store, const ws_map_setup *map, const ws_cell_change *change,
                         ws_cell_codec *codec, ws_arena *scratch);

/* The list stays short: when it is full, neighbours are joined. False if memory runs out. */
bool ws__add_changed_box(ws_boxes *boxes, ws_box box, ws_arena *arena);

/* Adds to the map's record for the next scan, or drops that if the map has no view budget. */
void ws__keep_changed_boxes(ws_store *store, const ws_map_setup *map, const ws_boxes *boxes, ws_arena *arena);

/* A damaged record gives one box round everything. */
void ws__load_changed_boxes(ws_store *store, const ws_map_setup *map, ws_arena *arena, ws_boxes *boxes);

typedef struct ws_vicinity {
    ws_store *store;
    const ws_map_setup *map;
    uint32_t range, stride;
    void (*visit)(void *context, ws_key cell);
    void *context;
} ws_vicinity;

/* Visits, once each, the cells whose part of a lattice lies within range of one of the boxes, which it
   shuffles. */
void ws__visit_cells_near(const ws_vicinity *vicinity, ws_boxes *boxes);

#endif
