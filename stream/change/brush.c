#include "stream/change/brush.h"

#include "partition/text/words.h"

#include <inttypes.h>

const ws_cell *ws__brush_read(ws_brush *brush, ws_key key)
{
    ws_surroundings surroundings;
    const ws_recent_cell *found = ws__worker_take_cell(&brush->reader, brush->map, key, &surroundings);
    return found ? &found->cell : NULL;
}

static ws_status report(const ws_brush *brush)
{
    WS_TRY(ws__store_check(brush->world->store, brush->error));
    return ws__progress(&brush->world->observer, "edit", brush->tiles_painted,
                        brush->tiles_painted ? brush->tiles_covered : 0, brush->error);
}

ws_status ws__brush_cover(ws_brush *brush, uint64_t tiles)
{
    const ws_edit_options *options = &brush->edit->options;
    WS_TRY(report(brush));
    if (tiles > options->max_tiles - brush->tiles_covered)
        return WS_FAIL(brush->error, WS_BAD_INPUT,
                       "the %s covers more than the limit of %" PRIu64
                       " tiles; edit a smaller area, or raise the limit",
                       ws__shape_name(options->shape), options->max_tiles);
    brush->tiles_covered += tiles;
    return WS_OK;
}

static void write_painting(ws_brush *brush, ws_key key, const ws_cell *before, const ws_painting *painting)
{
    ws_store *store = brush->world->store;
    ws_edit_record *record = &brush->edit->record;
    ws_cell_codec *codec = &brush->writer.codec;
    ws_former_cell former = {.key = key, .whole_columns = painting->whole_columns};
    bool is_new = ws__cell_is_blank(before), is_gone = ws__cell_is_blank(&painting->cell);
    uint64_t hash;
    if (!is_new &&
        !(ws__cell_flatten(codec, &painting->former, &hash) && ws__cell_compress(codec, &former.tiles)))
        ws__store_out_of_memory(store);
    if (record->cells_changed++ == 0)
        ws__store_keep_former_map(store, record->number, brush->writer.map, brush->module);
    ws__store_keep_former_cell(store, record->number, &former);
    record->tiles_changed += painting->tiles_changed;
    brush->writer.extent.cell_count += is_new;
    brush->writer.extent.cell_count -= is_gone;
    if (!is_new && painting->whole_columns)
        ws__note_loss(brush, before, &painting->cell);
    if (is_gone) {
        ws__store_note_change(store, brush->writer.map, key);
        ws__store_delete_cell(store, brush->writer.map, key);
    } else {
        ws__write_cell(&brush->writer, &painting->cell);
    }
}

static bool is_too_rich(const ws_cell *cell, ws_operation operation)
{
    if (operation == WS_OPERATION_PAINT && ws__cell_is_plain_ground(cell))
        return cell->piece_count > WS_MOST_PIECES_TO_PAINT;
    return cell->piece_count > WS_MOST_PIECES_IN_COLUMNS || cell->under_count > WS_MOST_SPANS_TO_PAINT;
}

ws_status ws__brush_open(ws_brush *brush, ws_key key, const ws_cell **cell)
{
    int32_t x, y;
    ws__key_corner(key, &x, &y);
    ws__arena_reset(&brush->scratch);
    *cell = ws__brush_read(brush, key);
    if (*cell && is_too_rich(*cell, brush->edit->options.operation))
        ws__store_fail(brush->world->store, WS_BAD_INPUT,
                       "cell (%d, %d) has too many modules or spans to edit; import with a smaller cell side",
                       x, y);
    WS_TRY(ws__store_check(brush->world->store, brush->error));
    if (*cell)
        return WS_OK;
    *cell = &brush->blank;
    return ws__cell_blank(x, y, brush->side, &brush->scratch, &brush->blank) ? WS_OK
                                                                             : WS_OUT_OF_MEMORY(brush->error);
}

ws_status ws__brush_keep(ws_brush *brush, const ws_cell *cell, const ws_painting *painting, uint64_t tiles)
{
    if (painting->tiles_changed)
        write_painting(brush, ws__cell_key(cell->x, cell->y), cell, painting);
    brush->tiles_painted += tiles;
    return report(brush);
}

ws_status ws__brush_paint(ws_brush *brush, const ws_cell *cell, const ws_selection *chosen)
{
    ws_painting painting;
    if (!ws__cell_paint(cell, chosen, brush->module, &brush->scratch, &painting))
        return WS_OUT_OF_MEMORY(brush->error);
    return ws__brush_keep(brush, cell, &painting, ws__selection_count(cell, chosen));
}

static ws_status carry_out(ws_brush *brush)
{
    ws_store *store = brush->world->store;
    brush->writer.extent = ws__store_extent(store, brush->writer.map);
    WS_TRY(brush->edit->options.shape == WS_SHAPE_FILL ? ws__paint_fill(brush) : ws__apply_shape(brush));
    ws__tighten_extent(brush);
    ws__store_put_extent(store, brush->writer.map, &brush->writer.extent);
    return ws__store_check(store, brush->error);
}

#define HOW_TO_PAINT_WALLS \
    "To paint walls, add {\"id\": \"wall\", \"walkable\": false} to the rules' \"modules\""

static ws_status refuse_module(const ws_map_setup *map, const char *module, ws_error *error)
{
    enum {
        MOST_LISTED = 12
    };
    const ws_rules *rules = &map->model.rules;
    ws_arena arena = {0};
    const char *list = "";
    for (size_t i = 0; list && i < WS_MIN(rules->modules.count, MOST_LISTED); i++)
        list = ws__arena_format(&arena, "%s%s%s", list, i ? ", " : "", rules->modules.items[i].id);
    ws__error_set(error, WS_BAD_INPUT, "the rules of map \"%s\" define no module %s; its modules are %s%s%s",
                  map->stored->header.id, WS_QUOTE(module), list ? list : "",
                  rules->modules.count > MOST_LISTED ? " and more" : "",
                  rules->series.count ? " and its tilesets' tiles, as TILESET:ID. " HOW_TO_PAINT_WALLS : "");
    ws__arena_free(&arena);
    return WS_BAD_INPUT;
}

/* Resolves the map's rules for the first edit that asks. */
static ws_status check_module(ws_setup *setup, ws_map_setup *map, const char *module, ws_error *error)
{
    ws_rules *rules = &map->model.rules;
    if (rules->modules.count == 0)
        WS_TRY(ws__rules_resolve(map->stored->source->defaults_json, setup->settings.rules_json,
                                 map->stored->header.id, &setup->arena, rules, error));
    return ws__rules_module(rules, module) ? WS_OK : refuse_module(map, module, error);
}

ws_status ws__apply_edit(ws_world *world, ws_setup *setup, ws_stored_edit *edit, ws_arena *edit_arena,
                         ws_error *error)
{
    ws_map_setup *map;
    edit->record.tiles_changed = edit->record.cells_changed = 0;
    WS_TRY(ws__setup_find_map(setup, edit->options.map, &map, error));
    const char *module = edit->options.module;
    if (module)
        WS_TRY(check_module(setup, map, module, error));
    if (module && !ws__rules_module(&map->model.rules, module)->id)
        ws__warn(&world->observer,
                 "an edit paints %s as walkable: collision belongs to the map's source, not to the "
                 "module. " HOW_TO_PAINT_WALLS,
                 WS_QUOTE(module));
    map->model.side = setup->settings.cell_side;
    ws_brush brush = {.world = world,
                      .map = map,
                      .side = map->model.side,
                      .edit = edit,
                      .edit_arena = edit_arena,
                      .module = module ? ws__store_add_name(world->store, module) : 0,
                      .reader.store = world->store,
                      .writer = {.store = world->store, .map = map->stored->id, .had_cells = true},
                      .error = error};
    ws_status status = carry_out(&brush);
    ws__worker_free(&brush.reader);
    ws__cell_writer_free(&brush.writer);
    ws__arena_free(&brush.scratch);
    return status;
}
