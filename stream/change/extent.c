/* Keeping a map's extent exact when an edit takes tiles or heights away, so that it has no history. */
#include "stream/change/brush.h"

#include <string.h>

static bool same_box(ws_box a, ws_box b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

void ws__note_loss(ws_brush *brush, const ws_cell *before, const ws_cell *after)
{
    ws_box map = brush->writer.extent.bounds, was = ws__cell_bounds(before);
    ws_box now = ws__cell_is_blank(after) ? WS_NO_BOX : ws__cell_bounds(after);
    brush->may_be_smaller |= (was.x0 == map.x0 && now.x0 > was.x0) || (was.y0 == map.y0 && now.y0 > was.y0) ||
                             (was.x1 == map.x1 && now.x1 < was.x1) || (was.y1 == map.y1 && now.y1 < was.y1);
    brush->may_be_flat |= ws__cell_has_heights(before) && !ws__cell_has_heights(after);
}

/* Reads only the outermost cells, and of those only the ones that could widen what it has found. */
static ws_box find_bounds(ws_brush *brush, const ws_keys *keys)
{
    ws_box outer = WS_NO_BOX, bounds = WS_NO_BOX;
    for (size_t i = 0; i < keys->count; i++)
        outer = ws__box_join(outer, ws__key_box(keys->items[i], brush->side));
    for (size_t i = 0; i < keys->count && !same_box(bounds, outer); i++) {
        ws_box square = ws__key_box(keys->items[i], brush->side);
        bool may_widen = (square.x0 == outer.x0 && bounds.x0 > outer.x0) ||
                         (square.y0 == outer.y0 && bounds.y0 > outer.y0) ||
                         (square.x1 == outer.x1 && bounds.x1 < outer.x1) ||
                         (square.y1 == outer.y1 && bounds.y1 < outer.y1);
        const ws_cell *cell = may_widen ? ws__brush_read(brush, keys->items[i]) : NULL;
        if (cell)
            bounds = ws__box_join(bounds, ws__cell_bounds(cell));
    }
    return bounds;
}

static bool find_heights(ws_brush *brush, const ws_keys *keys)
{
    for (size_t i = 0; i < keys->count; i++) {
        const ws_cell *cell = ws__brush_read(brush, keys->items[i]);
        if (cell && ws__cell_has_heights(cell))
            return true;
    }
    return false;
}

void ws__tighten_extent(ws_brush *brush)
{
    ws_store *store = brush->world->store;
    ws_keys keys = {0};
    if (!brush->may_be_smaller && !brush->may_be_flat)
        return;
    ws__worker_free(&brush->reader); /* it has cells as they were before the edit */
    brush->reader = (ws_worker){.store = store};
    ws__store_cell_keys(store, brush->writer.map, WS_TOP_KEY, &brush->scratch, &keys);
    if (brush->may_be_smaller)
        brush->writer.extent.bounds = find_bounds(brush, &keys);
    if (brush->may_be_flat)
        brush->writer.extent.has_floors = find_heights(brush, &keys);
}
