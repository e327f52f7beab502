#include "stream/memory_gauge.h"

#include "store/cells.h"

#include <string.h>

enum {
    TOP_PATCH_LEVEL = 4,
    PATCHES_IN_RADIUS = 4, /* at least, so that little is read past the rim */
    SPARE_BYTES = 2 << 20,
    RIMS_HELD = 4
};

/* A node of the tree that has cells; none is lower than a patch. */
typedef struct branch {
    ws_key key; /* 0: none */
    ws_centre corner;
} branch;

struct ws_gauge_node {
    size_t bytes;
    union {
        branch children[4];
        ws_stock_patch patch;
    };
};

/* One move of the disc. */
typedef struct slide {
    ws_memory_gauge *gauge;
    ws_store *store;
    size_t rim_bytes; /* of the nodes that the rim has been found to cut */
} slide;

typedef struct cell_stocks {
    const ws_disc_stock *items;
    uint32_t count;
} cell_stocks;

typedef struct patch_read {
    slide *move;
    branch square;
    cell_stocks *cells; /* row by row */
    size_t total;
} patch_read;

static bool is_sound(const slide *move)
{
    const ws_memory_gauge *gauge = move->gauge;
    if (gauge->map_arena.failed || gauge->tree_arena.failed || gauge->patch_arena.failed ||
        gauge->cell_arena.failed)
        ws__store_out_of_memory(move->store);
    return ws__store_check(move->store, NULL) == WS_OK;
}

static branch branch_at(ws_key key)
{
    int32_t x, y;
    ws__key_corner(key, &x, &y);
    return (branch){key, {x, y}};
}

/* The lowest branch over all the cells under `node`. */
static ws_key root_under(const slide *move, ws_key node)
{
    const ws_memory_gauge *gauge = move->gauge;
    ws_key root = ws__store_cells_root(move->store, gauge->map->stored->id, node);
    return root ? ws__key_ancestor(root, WS_MAX(ws__key_level(root), gauge->patch_level)) : 0;
}

static void read_cell(void *context, ws_key key, uint64_t hash, ws_blob blob)
{
    (void)hash;
    patch_read *read = context;
    ws_memory_gauge *gauge = read->move->gauge;
    ws_cell cell = {.side = gauge->map->model.side};
    ws__key_corner(key, &cell.x, &cell.y);
    ws__arena_reset(&gauge->cell_arena);
    if (!ws__cell_decode_span_counts(&gauge->codec, blob, &gauge->cell_arena, &cell)) {
        if (is_sound(read->move))
            ws__setup_fail_cell(read->move->store, gauge->map, &cell);
        return;
    }
    ws_disc_stock *stocks = WS_RESERVE(&gauge->patch_arena, ws_disc_stock, cell.piece_count);
    if (!stocks)
        return;
    int64_t row = cell.y - read->square.corner.y, column = cell.x - read->square.corner.x;
    cell_stocks found = {stocks, ws__disc_stocks(&gauge->disc, &cell, stocks)};
    read->cells[(row << gauge->patch_level) + column] = found;
    read->total += found.count;
}

static void read_patch(slide *move, branch square, ws_gauge_node *node)
{
    ws_memory_gauge *gauge = move->gauge;
    size_t area = (size_t)1 << (2 * gauge->patch_level);
    ws__arena_reset(&gauge->patch_arena);
    patch_read read = {move, square, WS_NEW(&gauge->patch_arena, cell_stocks, area), 0};
    if (read.cells)
        ws__store_use_cells(move->store, gauge->map->stored->id, square.key, read_cell, &read);
    ws_stock_patch patch = {WS_NEW(&gauge->tree_arena, uint32_t, area + 1),
                            WS_RESERVE(&gauge->tree_arena, ws_disc_stock, read.total)};
    for (size_t i = 0; read.cells && patch.firsts && patch.stocks && i < area; i++) {
        if (read.cells[i].count)
            memcpy(patch.stocks + patch.firsts[i], read.cells[i].items,
                   read.cells[i].count * sizeof(ws_disc_stock));
        patch.firsts[i + 1] = patch.firsts[i] + read.cells[i].count;
    }
    node->patch = patch;
    node->bytes += (area + 1) * sizeof(uint32_t) + read.total * sizeof(ws_disc_stock);
}

static void forget_tree(ws_memory_gauge *gauge)
{
    ws__arena_reset(&gauge->tree_arena);
    ws__table_free(&gauge->node_numbers);
    memset(&gauge->nodes, 0, sizeof gauge->nodes);
    gauge->held_bytes = 0;
}

/* Valid until the next call; NULL on failure. */
static const ws_gauge_node *find_node(slide *move, branch square)
{
    ws_memory_gauge *gauge = move->gauge;
    uint64_t known = ws__table_get(&gauge->node_numbers, square.key);
    if (known)
        return &gauge->nodes.items[known - 1];
    if (gauge->held_bytes > SPARE_BYTES + RIMS_HELD * WS_MAX(gauge->rim_bytes, move->rim_bytes))
        forget_tree(gauge);
    ws_gauge_node node = {.bytes = 2 * sizeof node}; /* the list grows by copying */
    if (ws__key_level(square.key) == gauge->patch_level)
        read_patch(move, square, &node);
    else
        for (uint32_t quadrant = 0; quadrant < 4; quadrant++)
            node.children[quadrant] = branch_at(root_under(move, ws__key_quadrant(square.key, quadrant)));
    uint64_t *number = ws__table_entry(&gauge->node_numbers, square.key);
    if (!number || !WS_PUSH(&gauge->tree_arena, &gauge->nodes, node)) {
        ws__store_out_of_memory(move->store);
        return NULL;
    }
    *number = gauge->nodes.count;
    gauge->held_bytes += node.bytes;
    return is_sound(move) ? &gauge->nodes.items[*number - 1] : NULL;
}

/* Goes down only where the disc has gained or lost cells. */
static bool slide_under(slide *move, branch square)
{
    ws_disc *disc = &move->gauge->disc;
    uint32_t level = ws__key_level(square.key);
    int64_t side = INT64_C(1) << level;
    ws_cover cover = ws__disc_cover(disc, disc->centre, square.corner, side);
    if (cover != WS_COVERS_PART && cover == ws__disc_cover(disc, disc->last, square.corner, side))
        return true;
    const ws_gauge_node *found = find_node(move, square);
    if (!found)
        return false;
    move->rim_bytes += cover == WS_COVERS_PART ? found->bytes : 0;
    if (level == move->gauge->patch_level) {
        ws__disc_slide(disc, &found->patch, square.corner, side);
        return true;
    }
    ws_gauge_node node = *found;
    for (uint32_t quadrant = 0; quadrant < 4; quadrant++)
        if (node.children[quadrant].key && !slide_under(move, node.children[quadrant]))
            return false;
    return true;
}

static bool take_map(slide *move, const ws_map_setup *map)
{
    ws_memory_gauge *gauge = move->gauge;
    forget_tree(gauge);
    ws__arena_reset(&gauge->map_arena);
    gauge->map = map;
    gauge->rim_bytes = 0;
    gauge->patch_level =
        WS_MIN(TOP_PATCH_LEVEL, ws__bit_width(ws__wanted_radius(&map->model) / PATCHES_IN_RADIUS / 2));
    gauge->root = root_under(move, WS_TOP_KEY);
    bool ready = ws__disc_init(&gauge->disc, &map->model, &gauge->map_arena);
    return is_sound(move) && ready;
}

static bool move_to(slide *move, ws_key cell)
{
    ws_memory_gauge *gauge = move->gauge;
    gauge->disc.last = gauge->disc.centre;
    gauge->disc.centre = branch_at(cell).corner;
    return !gauge->root || !gauge->disc.weights.count || slide_under(move, branch_at(gauge->root));
}

bool ws__gauge_memory(ws_memory_gauge *gauge, ws_store *store, const ws_map_setup *map, ws_key cell,
                      ws_memory_load *load)
{
    slide move = {gauge, store, 0};
    if ((gauge->map != map && !take_map(&move, map)) || !move_to(&move, cell)) {
        ws__memory_gauge_free(gauge);
        return false;
    }
    gauge->rim_bytes = move.rim_bytes;
    *load = ws__disc_load(&gauge->disc);
    return true;
}

void ws__memory_gauge_free(ws_memory_gauge *gauge)
{
    ws__arena_free(&gauge->map_arena);
    ws__arena_free(&gauge->tree_arena);
    ws__arena_free(&gauge->patch_arena);
    ws__arena_free(&gauge->cell_arena);
    ws__table_free(&gauge->node_numbers);
    ws__cell_codec_free(&gauge->codec);
    *gauge = (ws_memory_gauge){0};
}
