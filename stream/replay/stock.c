#include "stream/replay/stock.h"

#include "store/cell_codec.h"

#include <string.h>

ws_status ws__stock_open(ws_stock *stock, const char *path, ws_error *error)
{
    ws_arena *arena = &stock->setup.arena;
    WS_TRY(ws__store_open(path, WS_STORE_READ, &stock->store, error));
    ws__store_begin_read(stock->store);
    WS_TRY(ws__setup_load(stock->store, &stock->setup, error));
    stock->places = WS_NEW(arena, ws_table, stock->setup.map_count);
    return stock->places && WS_PUSH(arena, &stock->parcels, NULL) ? WS_OK : WS_OUT_OF_MEMORY(error);
}

void ws__stock_close(ws_stock *stock)
{
    for (uint32_t i = 0; stock->places && i < stock->setup.map_count; i++)
        ws__table_free(&stock->places[i]);
    ws__arena_free(&stock->scratch);
    ws__setup_free(&stock->setup);
    ws__store_close(stock->store);
}

static int heaviest_first(const void *left, const void *right)
{
    const ws_kit_entry *a = ((const ws_asset *)left)->entry, *b = ((const ws_asset *)right)->entry;
    return a->memory != b->memory ? WS_COMPARE(b->memory, a->memory) : strcmp(a->id, b->id);
}

static void list_assets(ws_stock *stock, const ws_cell *cell, ws_parcel *parcel)
{
    WS_LIST(ws_asset) pieces = {0};
    for (uint32_t i = 0; i < cell->piece_count; i++) {
        const ws_kit_entry *entry = ws__kit_entry(&parcel->map->model.kit, cell->pieces[i].module);
        if (entry && entry->memory)
            (void)WS_PUSH(&stock->scratch, &pieces, (ws_asset){entry, cell->uses[i], false});
    }
    WS_SORT(&pieces, heaviest_first);
    WS_PREPARE(&stock->setup.arena, &parcel->assets, pieces.count);
    for (size_t i = 0; parcel->assets.items && i < pieces.count; i++) {
        if (i > 0 && pieces.items[i].entry == pieces.items[i - 1].entry)
            parcel->assets.items[parcel->assets.count - 1].placements += pieces.items[i].placements;
        else
            parcel->assets.items[parcel->assets.count++] = pieces.items[i];
    }
}

typedef struct weighing {
    ws_stock *stock;
    const ws_map_setup *map;
    uint64_t place;
} weighing;

static void weigh(void *context, ws_key key, uint64_t hash, ws_blob blob)
{
    (void)hash;
    weighing *work = context;
    ws_stock *stock = work->stock;
    ws_cell cell = {.side = work->map->model.side};
    ws__key_corner(key, &cell.x, &cell.y);
    ws__arena_reset(&stock->scratch);
    if (!ws__cell_decode_palette(blob, &stock->scratch, &cell)) {
        if (!stock->scratch.failed)
            ws__setup_fail_cell(stock->store, work->map, &cell);
        return;
    }
    ws_parcel *parcel = WS_NEW(&stock->setup.arena, ws_parcel, 1);
    if (!parcel || !WS_PUSH(&stock->setup.arena, &stock->parcels, parcel))
        return;
    *parcel = (ws_parcel){
        .map = work->map, .key = key, .square = ws__key_box(key, cell.side), .stored_bytes = blob.size};
    list_assets(stock, &cell, parcel);
    work->place = stock->parcels.count - 1;
}

ws_parcel *ws__stock_parcel(ws_stock *stock, const ws_map_setup *map, int64_t x, int64_t y)
{
    ws_table *places = &stock->places[map - stock->setup.maps];
    ws_key key = ws__cell_key(x, y);
    uint64_t known = ws__table_get(places, key);
    if (known)
        return stock->parcels.items[known - 1];
    weighing work = {stock, map, 0};
    ws__store_use_cell(stock->store, map->stored->id, key, weigh, &work);
    uint64_t *entry = ws__table_entry(places, key);
    if (!entry || stock->setup.arena.failed || stock->scratch.failed) {
        ws__store_out_of_memory(stock->store);
        return NULL;
    }
    *entry = work.place + 1;
    return stock->parcels.items[work.place];
}
