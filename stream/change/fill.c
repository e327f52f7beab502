/*
 * The flood fill. It spreads through one cell at a time, and queues the neighbours beyond each edge on which
 * it has gained a surface. Nothing is painted until it has stopped within its limit. Cells with one storey
 * are done in rows of bits, and the others surface by surface.
 */
#include "store/flood.h"
#include "stream/change/brush.h"

#include <string.h>

typedef struct surface {
    const ws_cell *cell;
    uint32_t x, y;
    ws_storey storey;
} surface;

typedef struct flood {
    ws_brush *brush;
    ws_store *store;
    uint32_t side;
    ws_name module; /* that it spreads through */
    ws_key first_cell;
    surface first;

    /* The cell at hand. Its lists are in the brush's scratch arena. */
    const ws_cell *cell;
    ws_selection reached;
    ws_row gained[WS_MAX_CELL_SIDE]; /* tiles; with one storey, the seeds until they have spread */
    WS_LIST(surface) frontier;
} flood;

static size_t mask_size(const flood *fill)
{
    return fill->side * sizeof(ws_row);
}

/* The store keeps a selection as its mask, then a byte for each span under those. */
static void unpack(const flood *fill, ws_blob kept, ws_selection *reached)
{
    memcpy(reached->top, kept.bytes, mask_size(fill));
    reached->under = (bool *)(kept.bytes + mask_size(fill));
}

static void keep_reached(flood *fill, ws_key key)
{
    size_t size = mask_size(fill) + fill->cell->under_count;
    uint8_t *bytes = WS_RESERVE(&fill->brush->scratch, uint8_t, size);
    if (!bytes)
        return;
    memcpy(bytes, fill->reached.top, mask_size(fill));
    memcpy(bytes + mask_size(fill), fill->reached.under, fill->cell->under_count);
    ws__store_put_flooded(fill->store, key, (ws_blob){bytes, size});
}

static ws_status open_cell(flood *fill, ws_key key)
{
    ws_brush *brush = fill->brush;
    WS_TRY(ws__brush_open(brush, key, &fill->cell));
    ws_blob kept = ws__store_flooded(fill->store, key, &brush->scratch);
    if (kept.size)
        unpack(fill, kept, &fill->reached);
    else if (!ws__selection_begin(fill->cell, &brush->scratch, &fill->reached))
        return WS_OUT_OF_MEMORY(brush->error);
    return ws__store_check(fill->store, brush->error);
}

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

static surface on_edge(const ws_cell *cell, uint32_t direction, uint32_t along)
{
    uint32_t across = direction == WS_TO_NORTH || direction == WS_TO_WEST ? 0 : cell->side - 1;
    bool is_row = direction == WS_TO_NORTH || direction == WS_TO_SOUTH;
    return (surface){.cell = cell, .x = is_row ? along : across, .y = is_row ? across : along};
}

/* Moves to the surface of its tile whose floor is nearest to `floor`, the lower of two. */
static bool go_to_nearest(surface *at, int32_t floor)
{
    int64_t least = INT64_MAX;
    for (ws_storey storey = {0}; ws__next_storey(at->cell, at->x, at->y, &storey);) {
        int64_t gap = llabs((int64_t)storey.floor - floor);
        if (gap >= least)
            break;
        least = gap;
        at->storey = storey;
    }
    return least != INT64_MAX;
}

static bool is_under_ceiling(int32_t floor, const ws_storey *storey)
{
    return storey->on_top || floor < (int64_t)storey->floor + storey->headroom;
}

/* Neighbours are on one storey if each is the other's nearest, and the air over them meets. */
static bool go_to_same_storey(surface from, surface *to)
{
    ws_storey own = from.storey;
    return go_to_nearest(to, own.floor) && go_to_nearest(&from, to->storey.floor) &&
           from.storey.passed == own.passed && is_under_ceiling(own.floor, &to->storey) &&
           is_under_ceiling(to->storey.floor, &own);
}

static void reach(flood *fill, surface at)
{
    if (at.cell->pieces[at.storey.piece].module != fill->module ||
        ws__is_selected(&fill->reached, at.x, at.y, &at.storey))
        return;
    ws__row_set(&fill->gained[at.y], at.x);
    if (at.cell->under_count && WS_PUSH(&fill->brush->scratch, &fill->frontier, at))
        ws__select(&fill->reached, at.x, at.y, &at.storey);
}

static void cross_by_surfaces(flood *fill, uint32_t direction, const ws_cell *beyond,
                              const ws_selection *reached)
{
    for (uint32_t along = 0; beyond && along < fill->side; along++) {
        surface from = on_edge(beyond, direction ^ 4, along), to = on_edge(fill->cell, direction, along);
        while (ws__next_storey(beyond, from.x, from.y, &from.storey))
            if (ws__is_selected(reached, from.x, from.y, &from.storey) && go_to_same_storey(from, &to))
                reach(fill, to);
    }
}

/* Lets the flood in next to what it has reached in a neighbour. */
static void cross_edge(flood *fill, ws_key neighbour, uint32_t direction)
{
    ws_blob kept = ws__store_flooded(fill->store, neighbour, &fill->brush->scratch);
    ws_selection reached;
    if (!kept.size)
        return;
    unpack(fill, kept, &reached);
    if (fill->cell->under_count || kept.size > mask_size(fill)) {
        cross_by_surfaces(fill, direction, ws__brush_read(fill->brush, neighbour), &reached);
        return;
    }
    ws_row edge = edge_of(reached.top, fill->side, direction ^ 4);
    for (uint32_t i = ws__row_next(&edge, 0); i < fill->side; i = ws__row_next(&edge, i + 1)) {
        surface seed = on_edge(fill->cell, direction, i);
        ws__row_set(&fill->gained[seed.y], seed.x);
    }
}

static void spread_by_rows(flood *fill)
{
    const ws_cell *cell = fill->cell;
    ws_row open[WS_MAX_CELL_SIDE];
    bool *chosen = WS_RESERVE(&fill->brush->scratch, bool, cell->piece_count);
    if (!chosen)
        return;
    for (uint32_t i = 0; i < cell->piece_count; i++)
        chosen[i] = cell->pieces[i].module == fill->module && ws__piece_has_surface(&cell->pieces[i]);
    ws__chosen_kernels()->select(cell, chosen, 0, cell->side, open);
    for (uint32_t y = 0; y < fill->side; y++)
        fill->gained[y] &= open[y] & ~fill->reached.top[y];
    ws__mask_spread(open, fill->side, fill->gained);
    for (uint32_t y = 0; y < fill->side; y++)
        fill->reached.top[y] |= fill->gained[y];
}

static void spread_by_surfaces(flood *fill)
{
    while (fill->frontier.count) {
        surface from = fill->frontier.items[--fill->frontier.count];
        for (uint32_t direction = 0; direction < WS_DIRECTIONS; direction += 2) {
            surface to = {.cell = fill->cell,
                          .x = from.x + (uint32_t)ws__direction_dx(direction),
                          .y = from.y + (uint32_t)ws__direction_dy(direction)};
            if (to.x < fill->side && to.y < fill->side && go_to_same_storey(from, &to))
                reach(fill, to);
        }
    }
}

static void queue_neighbours(const flood *fill, ws_key key)
{
    for (uint32_t direction = 0; direction < WS_DIRECTIONS; direction += 2) {
        ws_key neighbour = ws__key_neighbour(key, direction);
        if (neighbour && ws__row_any(edge_of(fill->gained, fill->side, direction)))
            ws__store_queue_flood(fill->store, neighbour);
    }
}

static ws_status spread_in(flood *fill, ws_key key)
{
    WS_TRY(open_cell(fill, key));
    if (ws__cell_is_blank(fill->cell))
        return WS_OK;
    uint64_t before = ws__selection_count(fill->cell, &fill->reached);
    memset(fill->gained, 0, mask_size(fill));
    memset(&fill->frontier, 0, sizeof fill->frontier);
    if (key == fill->first_cell)
        reach(fill, (surface){fill->cell, fill->first.x, fill->first.y, fill->first.storey});
    for (uint32_t direction = 0; direction < WS_DIRECTIONS; direction += 2)
        cross_edge(fill, ws__key_neighbour(key, direction), direction);
    (fill->cell->under_count ? spread_by_surfaces : spread_by_rows)(fill);
    uint64_t count = ws__selection_count(fill->cell, &fill->reached) - before;
    if (count) {
        keep_reached(fill, key);
        queue_neighbours(fill, key);
    }
    return fill->brush->scratch.failed ? WS_OUT_OF_MEMORY(fill->brush->error)
                                       : ws__brush_cover(fill->brush, count);
}

/* A fill that is replayed must start on the module that it first did, or it would flood something else. */
static ws_status find_start(flood *fill)
{
    ws_brush *brush = fill->brush;
    ws_stored_edit *edit = brush->edit;
    ws_point start = edit->options.centre;
    const ws_cell *cell;
    fill->first = (surface){.x = (uint32_t)start.x % fill->side, .y = (uint32_t)start.y % fill->side};
    WS_TRY(ws__brush_pick(brush, &cell, &fill->first.storey));
    fill->first_cell = ws__cell_key(cell->x, cell->y);
    fill->module = cell->pieces[fill->first.storey.piece].module;
    const char *found = ws__store_name_text(fill->store, fill->module, brush->edit_arena);
    WS_TRY(ws__store_check(fill->store, brush->error));
    if (edit->filled && strcmp(edit->filled, found) != 0)
        return WS_FAIL(brush->error, WS_BAD_INPUT, "it filled \"%s\", but the tile at (%d, %d) is now \"%s\"",
                       edit->filled, start.x, start.y, found);
    edit->filled = found;
    return WS_OK;
}

ws_status ws__paint_fill(ws_brush *brush)
{
    flood fill = {.brush = brush, .store = brush->world->store, .side = brush->side};
    WS_TRY(find_start(&fill));
    ws__store_begin_flood(fill.store);
    for (ws_key key = fill.first_cell; key; key = ws__store_take_flood(fill.store))
        WS_TRY(spread_in(&fill, key));
    for (ws_key key = 0; (key = ws__store_next_flooded(fill.store, key));) {
        WS_TRY(open_cell(&fill, key));
        WS_TRY(ws__brush_paint(brush, fill.cell, &fill.reached));
    }
    return WS_OK;
}
