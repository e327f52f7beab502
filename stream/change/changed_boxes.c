#include "stream/change/changed_boxes.h"

#include "metrics/summary.h"

enum {
    MOST_BOXES = 2048
};

/* ---- Comparing cells ---- */

typedef struct cell_read {
    ws_cell_codec *codec;
    ws_arena *arena;
    ws_cell cell;
    bool readable;
} cell_read;

static void decode(void *context, ws_key key, uint64_t hash, ws_blob blob)
{
    (void)hash;
    cell_read *read = context;
    ws__key_corner(key, &read->cell.x, &read->cell.y);
    read->readable = ws__cell_decode(read->codec, blob, read->arena, &read->cell);
}

static bool is_same_column(const ws_columns *a, const ws_columns *b, uint32_t tile)
{
    uint32_t count = a->firsts[tile + 1] - a->firsts[tile];
    bool same = count == b->firsts[tile + 1] - b->firsts[tile];
    for (uint32_t i = 0; same && i < count; i++) {
        ws_span one = a->spans[a->firsts[tile] + i], other = b->spans[b->firsts[tile] + i];
        same = one.bottom == other.bottom && one.top == other.top &&
               ws__piece_compare(&a->pieces[one.piece], &b->pieces[other.piece]) == 0;
    }
    return same;
}

ws_box ws__box_of_change(ws_store *store, const ws_map_setup *map, const ws_cell_change *change,
                         ws_cell_codec *codec, ws_arena *scratch)
{
    uint32_t side = map->model.side;
    ws_box square = ws__key_box(change->cell, side), box = WS_NO_BOX;
    cell_read was = {codec, scratch, .cell.side = side}, is = was;
    decode(&was, change->cell, 0, change->former);
    ws__store_use_cell(store, map->stored->id, change->cell, decode, &is);
    if (change->came_or_went && was.readable != is.readable)
        return ws__cell_bounds(is.readable ? &is.cell : &was.cell);
    ws_columns before, after;
    if (!was.readable || !is.readable || !ws__cell_columns(&was.cell, scratch, &before) ||
        !ws__cell_columns(&is.cell, scratch, &after))
        return square;
    for (uint32_t tile = 0; tile < side * side; tile++) {
        int32_t x = square.x0 + (int32_t)(tile % side), y = square.y0 + (int32_t)(tile / side);
        if (!is_same_column(&before, &after, tile))
            box = ws__box_join(box, (ws_box){x, y, x, y});
    }
    return box;
}

/* ---- The list ---- */

static ws_key key_of(ws_box box)
{
    return ws__cell_key(ws_cell_of(box.x0, WS_MIN_CELL_SIDE), ws_cell_of(box.y0, WS_MIN_CELL_SIDE));
}

static int in_z_order(const void *a, const void *b)
{
    return WS_COMPARE(key_of(*(const ws_box *)a), key_of(*(const ws_box *)b));
}

/* Joins those whose corners share a node, at higher and higher levels. */
static void halve(ws_boxes *boxes)
{
    WS_SORT(boxes, in_z_order);
    for (uint32_t level = 0; boxes->count > MOST_BOXES / 2; level++) {
        size_t kept = 1;
        for (size_t i = 1; i < boxes->count; i++) {
            ws_box *last = &boxes->items[kept - 1];
            if (ws__key_covers(ws__key_ancestor(key_of(*last), level), key_of(boxes->items[i])))
                *last = ws__box_join(*last, boxes->items[i]);
            else
                boxes->items[kept++] = boxes->items[i];
        }
        boxes->count = kept;
    }
}

bool ws__add_changed_box(ws_boxes *boxes, ws_box box, ws_arena *arena)
{
    if (boxes->count >= MOST_BOXES)
        halve(boxes);
    return box.x0 > box.x1 || WS_PUSH(arena, boxes, box);
}

void ws__load_changed_boxes(ws_store *store, const ws_map_setup *map, ws_arena *arena, ws_boxes *boxes)
{
    *boxes = (ws_boxes){0};
    ws_blob blob = ws__store_changed_boxes(store, map->stored->id, arena);
    if (!blob.size)
        return;
    uint64_t checksum;
    ws_reader in = ws__checked_reader(blob, &checksum);
    while (!in.failed && ws__unread(&in))
        (void)WS_PUSH(arena, boxes, ws__get_box(&in, (ws_point){0}));
    if (in.failed)
        (void)WS_PUSH(arena, boxes, (ws_box){INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX});
}

void ws__keep_changed_boxes(ws_store *store, const ws_map_setup *map, const ws_boxes *boxes, ws_arena *arena)
{
    if (!ws__has_view_budget(&map->model.rules.view)) {
        ws__store_put_changed_boxes(store, map->stored->id, NULL);
        return;
    }
    ws_boxes all;
    ws__load_changed_boxes(store, map, arena, &all);
    for (size_t i = 0; i < boxes->count; i++)
        ws__add_changed_box(&all, boxes->items[i], arena);
    ws_writer out = {0};
    for (size_t i = 0; i < all.count; i++)
        ws__put_box(&out, all.items[i], (ws_point){0});
    if (all.count)
        ws__put_checksum(&out);
    if (out.failed || arena->failed)
        ws__store_out_of_memory(store);
    ws_blob blob = ws__written(&out);
    ws__store_put_changed_boxes(store, map->stored->id, &blob);
    ws__writer_free(&out);
}

/* ---- The cells in range ---- */

/* Moves the boxes that are within range of the node to the front, and counts them. */
static size_t sift(const ws_vicinity *vicinity, ws_key node, ws_box *boxes, size_t count)
{
    ws_box lattice = ws__lattice_in(ws__key_box(node, vicinity->map->model.side), vicinity->stride);
    size_t near = 0;
    for (size_t i = 0; lattice.x0 <= lattice.x1 && i < count; i++) {
        ws_box box = boxes[i];
        if (ws__boxes_within(lattice, box, vicinity->range)) {
            boxes[i] = boxes[near];
            boxes[near++] = box;
        }
    }
    return near;
}

static void search_under(const ws_vicinity *vicinity, ws_key node, ws_box *boxes, size_t count)
{
    count = sift(vicinity, node, boxes, count);
    node = count ? ws__store_cells_root(vicinity->store, vicinity->map->stored->id, node) : 0;
    if (!node)
        return;
    if (ws__key_level(node) > 0)
        for (uint32_t quadrant = 0; quadrant < 4; quadrant++)
            search_under(vicinity, ws__key_quadrant(node, quadrant), boxes, count);
    else if (sift(vicinity, node, boxes, count))
        vicinity->visit(vicinity->context, node);
}

void ws__visit_cells_near(const ws_vicinity *vicinity, ws_boxes *boxes)
{
    search_under(vicinity, WS_TOP_KEY, boxes->items, boxes->count);
}
