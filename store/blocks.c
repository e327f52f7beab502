#include "store/blocks.h"

#include "store/sql.h"

enum {
    BLOCK_LEVEL = 3
};

void ws__store_use_blocks(ws_store *store, ws_map_id map, ws_block_user use, void *context)
{
    ws_rows rows = WS_QUERY(
        store, "SELECT key, cells, bytes, hash FROM cache_block WHERE map = ? ORDER BY key", WS_INT(map));
    while (ws__next_row(&rows)) {
        ws_block block = {.key = ws__column_count(&rows)};
        block.cells = ws__column_count(&rows);
        block.bytes = ws__column_count(&rows);
        block.hash = ws__column_count(&rows);
        use(context, &block);
    }
}

void ws__store_weigh_cells(ws_store *store, ws_map_id map, ws_key node, ws_block_user use, void *context)
{
    ws_rows rows = WS_QUERY(
        store, "SELECT key, length(data), hash FROM cell WHERE map = ? AND key BETWEEN ? AND ? ORDER BY key",
        WS_INT(map), WS_INT(ws__key_first(node)), WS_INT(ws__key_last(node)));
    while (ws__next_row(&rows)) {
        ws_block cell = {.key = ws__column_count(&rows), .cells = 1};
        cell.bytes = ws__column_count(&rows);
        cell.hash = ws__hash_number(cell.key, ws__column_count(&rows));
        use(context, &cell);
    }
}

typedef struct block_sum {
    ws_store *store;
    ws_map_id map;
    ws_block block;
} block_sum;

static void put_sum(const block_sum *sum)
{
    const ws_block *block = &sum->block;
    if (block->cells)
        WS_RUN(sum->store, "INSERT OR REPLACE INTO cache_block VALUES (?, ?, ?, ?, ?)", WS_INT(sum->map),
               WS_INT(block->key), WS_INT(block->cells), WS_INT(block->bytes), WS_INT(block->hash));
}

static void add_cell(void *context, const ws_block *cell)
{
    block_sum *sum = context;
    ws_key key = ws__key_ancestor(cell->key, BLOCK_LEVEL);
    if (key != sum->block.key) {
        put_sum(sum);
        sum->block = (ws_block){.key = key};
    }
    ws__block_add(&sum->block, cell);
}

static void sum_under(ws_store *store, ws_map_id map, ws_key node)
{
    block_sum sum = {.store = store, .map = map};
    WS_RUN(store, "DELETE FROM cache_block WHERE map = ? AND key = ?", WS_INT(map), WS_INT(node));
    ws__store_weigh_cells(store, map, node, add_cell, &sum);
    put_sum(&sum);
}

void ws__store_revise_blocks(ws_store *store, ws_map_id map)
{
    if (!WS_RUN(store, "SELECT 1 FROM cache_block WHERE map = ? LIMIT 1", WS_INT(map))) {
        sum_under(store, map, WS_TOP_KEY);
        return;
    }
    ws_rows rows = WS_QUERY(store, "SELECT key FROM changed WHERE map = ? ORDER BY key", WS_INT(map));
    for (ws_key last = 0; ws__next_row(&rows);) {
        ws_key block = ws__key_ancestor(ws__column_count(&rows), BLOCK_LEVEL);
        if (block != last)
            sum_under(store, map, last = block);
    }
}

/* Weighted by the block's key, so that a sum under the wrong one shows. */
static void add_to_check(void *context, const ws_block *part)
{
    uint64_t weight = ws__key_ancestor(part->key, BLOCK_LEVEL) >> 2 * BLOCK_LEVEL;
    ws__block_add(context, &(ws_block){0, part->cells * weight, part->bytes * weight, part->hash * weight});
}

bool ws__store_blocks_are_sound(ws_store *store, ws_map_id map)
{
    ws_block stored = {0}, actual = {0};
    ws__store_use_blocks(store, map, add_to_check, &stored);
    ws__store_weigh_cells(store, map, WS_TOP_KEY, add_to_check, &actual);
    return stored.cells == actual.cells && stored.bytes == actual.bytes && stored.hash == actual.hash;
}
