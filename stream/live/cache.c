#include "stream/live/cache.h"

#include <string.h>

enum {
    ALLOCATION_BYTES = 16, /* what malloc adds to a block */
    UNIT_BYTES =
        sizeof(ws_unit) + 2 * (size_t)ALLOCATION_BYTES + 4 * sizeof(ws_table_slot) + sizeof(ws_unit *),
    CELL_BYTES = sizeof(ws_held_cell) + 2 * (size_t)ALLOCATION_BYTES
};

double ws__unit_bytes(const ws_map_setup *map, double unit_count, double cell_count)
{
    return unit_count * UNIT_BYTES +
           cell_count * (double)(CELL_BYTES + map->stored->extent.largest_cell_bytes);
}

static ws_table *table_of(const ws_cache *cache, const ws_map_setup *map)
{
    return &cache->units[map - cache->setup->maps];
}

ws_unit *ws__cache_find(const ws_cache *cache, const ws_map_setup *map, ws_key key)
{
    uint64_t address = ws__table_get(table_of(cache, map), key);
    ws_unit *unit;
    memcpy(&unit, &address, sizeof(ws_unit *));
    return unit;
}

static void unlink_unit(ws_unit *unit)
{
    if (!unit->list)
        return;
    *(unit->previous ? &unit->previous->next : &unit->list->first) = unit->next;
    *(unit->next ? &unit->next->previous : &unit->list->last) = unit->previous;
}

void ws__cache_move(ws_unit *unit, ws_unit_list *list)
{
    unlink_unit(unit);
    unit->list = list;
    unit->previous = list->last;
    unit->next = NULL;
    *(list->last ? &list->last->next : &list->first) = unit;
    list->last = unit;
}

ws_unit *ws__cache_add(ws_cache *cache, const ws_map_setup *map, ws_key key)
{
    ws_unit *unit = malloc(sizeof *unit);
    uint64_t *address = unit ? ws__table_entry(table_of(cache, map), key) : NULL;
    if (!address) {
        free(unit);
        return NULL;
    }
    *unit = (ws_unit){.map = map, .key = key};
    memcpy(address, &unit, sizeof(ws_unit *));
    ws__cache_move(unit, &cache->active);
    return unit;
}

void ws__cache_recount(ws_cache *cache, ws_unit *unit, uint64_t reserved)
{
    uint64_t bytes = reserved;
    if (!reserved && unit->has_cells) {
        bytes = UNIT_BYTES;
        for (const ws_held_cell *cell = unit->cells.items;
             cell && cell < unit->cells.items + unit->cells.count; cell++)
            bytes += CELL_BYTES + cell->blob_size + (cell->decoded ? ws__cell_footprint(cell->decoded) : 0);
    }
    cache->bytes += bytes - unit->bytes;
    cache->peak_bytes = WS_MAX(cache->peak_bytes, cache->bytes);
    unit->bytes = bytes;
}

void ws__held_cells_compress(const ws_held_cells *cells)
{
    for (uint32_t i = 0; i < cells->count; i++) {
        free(cells->items[i].decoded);
        cells->items[i].decoded = NULL;
    }
}

void ws__held_cells_free(ws_held_cells *cells)
{
    ws__held_cells_compress(cells);
    for (uint32_t i = 0; i < cells->count; i++)
        free(cells->items[i].blob);
    free(cells->items);
    *cells = (ws_held_cells){0};
}

void ws__cache_compress(ws_cache *cache, ws_unit *unit)
{
    ws__held_cells_compress(&unit->cells);
    unit->decoded = false;
    ws__cache_recount(cache, unit, 0);
}

void ws__cache_drop(ws_cache *cache, ws_unit *unit)
{
    cache->bytes -= unit->bytes;
    ws__held_cells_free(&unit->cells);
    ws__table_remove(table_of(cache, unit->map), unit->key);
    unlink_unit(unit);
    free(unit);
}

void ws__cache_free(ws_cache *cache)
{
    ws_unit *firsts[] = {cache->active.first, cache->idle.first};
    for (size_t i = 0; i < WS_COUNT_OF(firsts); i++) {
        for (ws_unit *unit = firsts[i], *next; unit; unit = next) {
            next = unit->next;
            ws__cache_drop(cache, unit);
        }
    }
    for (uint32_t i = 0; cache->units && i < cache->setup->map_count; i++)
        ws__table_free(&cache->units[i]);
}
