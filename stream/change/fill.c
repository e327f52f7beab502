/*
 * The flood fill. It spreads through one cell at a time, and queues the neighbours beyond each edge on which
 * it has gained a tile. Nothing is painted until it has stopped within its limit.
 */
#include "partition/paint.h"
#include "store/flood.h"
#include "stream/change/brush.h"

#include <string.h>

typedef struct flood {
    ws_brush *brush;
    ws_store *store;
    uint32_t side;
    ws_name module; /* that it spreads through */
    ws_key first_cell;
    uint32_t first_x, first_y; /* in that cell */
} flood;

/* A mask's tiles along one edge, as a row. */
static ws_row edge_of(const ws_row *mask, uint32_t side, uint32_t direction)
{
    if (direction == WS_TO_NORTH || direction == WS_TO_SOUTH)
        return mask[direction == WS_TO_NORTH ? 0 : side - 1];
    ws_row edge = {0};
    for (uint32_t y = 0; y < side; y++)
        if (ws__row_bit(&mask[y], direction == WS_TO_WEST ? 0 : side - 1))
            ws__row_set(&edge, y);
    return edge;
}

static void add_edge(ws_row *mask, uint32_t side, uint32_t direction, ws_row edge)
{
    if (direction == WS_TO_NORTH || direction == WS_TO_SOUTH) {
        mask[direction == WS_TO_NORTH ? 0 : side - 1] |= edge;
        return;
    }
    for (uint32_t y = ws__row_next(&edge, 0); y < side; y = ws__row_next(&edge, y + 1))
        ws__row_set(&mask[y], direction == WS_TO_WEST ? 0 : side - 1);
}

/* Where the flood comes into a cell: at its start, and next to what it has reached in the neighbours. */
static void find_seeds(const flood *fill, ws_key key, ws_row *seeds)
{
    memset(seeds, 0, fill->side * sizeof *seeds);
    if (key == fill->first_cell)
        ws__row_set(&seeds[fill->first_y], fill->first_x);
    for (uint32_t direction = 0; direction < WS_DIRECTIONS; direction += 2) {
        ws_row beyond[WS_MAX_CELL_SIDE];
        ws__store_flooded(fill->store, ws__key_neighbour(key, direction), fill->side, beyond);
        add_edge(seeds, fill->side, direction, edge_of(beyond, fill->side, direction ^ 4));
    }
}

static bool select_module(const flood *fill, const ws_cell *cell, ws_row *open)
{
    ws__arena_reset(&fill->brush->scratch);
    bool *chosen = WS_RESERVE(&fill->brush->scratch, bool, cell->piece_count);
    if (!chosen)
        return false;
    for (uint32_t i = 0; i < cell->piece_count; i++)
        chosen[i] = cell->pieces[i].module == fill->module;
    ws__chosen_kernels()->select(cell, chosen, 0, cell->side, open);
    return true;
}

static void queue_neighbours(const flood *fill, ws_key key, const ws_row *gained)
{
    for (uint32_t direction = 0; direction < WS_DIRECTIONS; direction += 2) {
        ws_key neighbour = ws__key_neighbour(key, direction);
        if (neighbour && ws__row_any(edge_of(gained, fill->side, direction)))
            ws__store_queue_flood(fill->store, neighbour);
    }
}

static ws_status spread_in(const flood *fill, ws_key key)
{
    ws_row open[WS_MAX_CELL_SIDE], reached[WS_MAX_CELL_SIDE], gained[WS_MAX_CELL_SIDE];
    const ws_cell *cell = ws__brush_read(fill->brush, key);
    if (!cell)
        return ws__store_check(fill->store, fill->brush->error);
    if (!select_module(fill, cell, open))
        return WS_OUT_OF_MEMORY(fill->brush->error);
    ws__store_flooded(fill->store, key, fill->side, reached);
    find_seeds(fill, key, gained);
    for (uint32_t y = 0; y < fill->side; y++)
        gained[y] &= open[y] & ~reached[y];
    ws__mask_spread(open, fill->side, gained);
    uint64_t count = ws__mask_count(gained, fill->side);
    if (count) {
        for (uint32_t y = 0; y < fill->side; y++)
            reached[y] |= gained[y];
        ws__store_put_flooded(fill->store, key, fill->side, reached);
        queue_neighbours(fill, key, gained);
    }
    return ws__brush_cover(fill->brush, count);
}

/* A fill that is replayed must start on the module that it first did, or it would flood something else. */
static ws_status find_module(flood *fill)
{
    ws_brush *brush = fill->brush;
    ws_stored_edit *edit = brush->edit;
    ws_point start = edit->options.centre;
    const ws_cell *cell = ws__brush_read(brush, fill->first_cell);
    fill->module = cell ? cell->pieces[ws__cell_index(cell, fill->first_x, fill->first_y)].module : 0;
    const char *found = ws__store_name_text(fill->store, fill->module, brush->edit_arena);
    WS_TRY(ws__store_check(fill->store, brush->error));
    if (!fill->module)
        return WS_FAIL(brush->error, WS_BAD_INPUT, "map \"%s\" has no tile at (%d, %d) to start a fill from",
                       edit->options.map, start.x, start.y);
    if (edit->filled && strcmp(edit->filled, found) != 0)
        return WS_FAIL(brush->error, WS_BAD_INPUT, "it filled \"%s\", but the tile at (%d, %d) is now \"%s\"",
                       edit->filled, start.x, start.y, found);
    edit->filled = found;
    return WS_OK;
}

ws_status ws__paint_fill(ws_brush *brush)
{
    ws_point start = brush->edit->options.centre;
    uint32_t side = brush->side;
    flood fill = {.brush = brush,
                  .store = brush->world->store,
                  .side = side,
                  .first_cell = ws__cell_key(ws_cell_of(start.x, side), ws_cell_of(start.y, side)),
                  .first_x = (uint32_t)start.x % side,
                  .first_y = (uint32_t)start.y % side};
    WS_TRY(find_module(&fill));
    ws__store_begin_flood(fill.store);
    for (ws_key key = fill.first_cell; key; key = ws__store_take_flood(fill.store))
        WS_TRY(spread_in(&fill, key));
    for (ws_key key = 0; (key = ws__store_next_flooded(fill.store, key));) {
        ws_row reached[WS_MAX_CELL_SIDE];
        ws__store_flooded(fill.store, key, side, reached);
        WS_TRY(ws__brush_paint(brush, key, reached));
    }
    return WS_OK;
}
