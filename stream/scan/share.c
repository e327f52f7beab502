#include "stream/scan/share.h"

enum {
    CELL_WEIGHT = 256 /* a cell takes time however well it packs: about that of so many bytes */
};

typedef struct cut_search {
    ws_store *store;
    ws_map_id map;
    uint64_t wanted, passed; /* weights */
    ws_cut cut;
} cut_search;

static uint64_t weight_of(const ws_block *block)
{
    return block->bytes + block->cells * CELL_WEIGHT;
}

static void pass(cut_search *search, const ws_block *block)
{
    search->passed += weight_of(block);
    search->cut.cells_before += block->cells;
}

static void consider_cell(void *context, const ws_block *cell)
{
    cut_search *search = context;
    if (search->cut.cell)
        return;
    if (search->passed + weight_of(cell) / 2 > search->wanted)
        search->cut.cell = cell->key;
    else
        pass(search, cell);
}

static void consider_block(void *context, const ws_block *block)
{
    cut_search *search = context;
    if (search->cut.cell)
        return;
    if (search->passed + weight_of(block) > search->wanted)
        ws__store_weigh_cells(search->store, search->map, block->key, consider_cell, search);
    else
        pass(search, block);
}

ws_cut ws__share_start(ws_store *store, const ws_setup *setup, const ws_block *all, uint32_t index,
                       uint32_t count)
{
    uint64_t total = weight_of(all);
    cut_search search = {.store = store, .wanted = total / count * index + total % count * index / count};
    for (; index > 0 && search.cut.map < setup->map_count; search.cut.map++) {
        search.map = setup->maps_by_id[search.cut.map]->stored->id;
        ws__store_use_blocks(store, search.map, consider_block, &search);
        if (search.cut.cell)
            break;
    }
    return search.cut;
}
