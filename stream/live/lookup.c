/* What a stream holds of one cell or tile. */
#include "stream/live/stream.h"

static const ws_unit *unit_of(const ws_stream *stream, const char *map_id, ws_key cell)
{
    const ws_setup *setup = &stream->setup;
    const ws_map_setup *map = map_id                  ? ws__setup_map(setup, map_id)
                              : setup->map_count == 1 ? setup->maps
                                                      : NULL;
    return map && cell ? ws__cache_find(&stream->cache, map, ws__key_ancestor(cell, stream->unit_level))
                       : NULL;
}

static int by_key(const void *a, const void *b)
{
    return WS_COMPARE(((const ws_held_cell *)a)->key, ((const ws_held_cell *)b)->key);
}

/* The unit has its cells. A load may be decoding them, but their keys stay as they are. */
static const ws_held_cell *held_cell(const ws_unit *unit, ws_key cell)
{
    ws_held_cell wanted = {.key = cell};
    return unit->cells.count ? bsearch(&wanted, unit->cells.items, unit->cells.count, sizeof wanted, by_key)
                             : NULL;
}

ws_residence ws_stream_cell(const ws_stream *stream, const char *map, int32_t cell_x, int32_t cell_y)
{
    ws_key cell = ws__cell_key(cell_x, cell_y);
    const ws_unit *unit = unit_of(stream, map, cell);
    if (!unit || (unit->has_cells && !held_cell(unit, cell)))
        return WS_RESIDENCE_NONE;
    if (unit->resident)
        return unit->decoded ? WS_RESIDENCE_DECODED : WS_RESIDENCE_COMPRESSED;
    if (unit->load)
        return WS_RESIDENCE_LOADING;
    return unit->has_cells ? WS_RESIDENCE_CACHED : WS_RESIDENCE_NONE;
}

static int by_name(const void *a, const void *b)
{
    return WS_COMPARE(((const ws_named *)a)->name, ((const ws_named *)b)->name);
}

bool ws_stream_tile(const ws_stream *stream, const char *map, int32_t x, int32_t y, ws_tile *tile)
{
    uint32_t side = stream->setup.settings.cell_side, column = (uint32_t)x % side, row = (uint32_t)y % side;
    ws_key key = ws__cell_key(ws_cell_of(x, side), ws_cell_of(y, side));
    const ws_unit *unit = unit_of(stream, map, key);
    const ws_held_cell *held = unit && unit->decoded ? held_cell(unit, key) : NULL;
    ws_storey storey;
    if (!held || !ws__pick_storey(held->decoded, column, row, INT32_MAX, &storey))
        return false;
    const ws_piece *piece = &held->decoded->pieces[storey.piece];
    const ws_named_list *modules = &stream->modules[unit->map - stream->setup.maps];
    const ws_named *module =
        bsearch(&(ws_named){.name = piece->module}, modules->items, modules->count, sizeof *module, by_name);
    if (!module)
        return false;
    const ws_model *model = &unit->map->model;
    ws_tile own = {tile->size, module->text, storey.floor,
                   ws__piece_traits(model, piece).walkable && ws__fits(&model->rules.agent, storey.headroom)};
    ws__give_struct(tile, &own, sizeof own);
    return true;
}
