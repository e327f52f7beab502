#include "stream/change/brush.h"

#include "partition/paint.h"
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
    if (tiles > options->most_tiles - brush->tiles_covered)
        return WS_FAIL(brush->error, WS_BAD_INPUT,
                       "the %s covers more than the limit of %" PRIu64
                       " tiles; edit a smaller area, or raise the limit",
                       ws__shape_name(options->shape), options->most_tiles);
    brush->tiles_covered += tiles;
    return WS_OK;
}

static void write_painting(ws_brush *brush, ws_key key, const ws_painting *painting, bool is_new)
{
    ws_store *store = brush->world->store;
    ws_edit_record *record = &brush->edit->record;
    ws_cell_codec *codec = &brush->writer.codec;
    ws_blob former = {0};
    uint64_t hash;
    if (!is_new && !(ws__cell_flatten(codec, &painting->former, &hash) && ws__cell_compress(codec, &former)))
        ws__store_out_of_memory(store);
    if (record->cells_changed++ == 0)
        ws__store_keep_former_map(store, record->number, brush->writer.map, brush->module);
    ws__store_keep_former_cell(store, record->number, key, former);
    record->tiles_changed += painting->tiles_changed;
    brush->writer.extent.cell_count += is_new;
    ws__write_cell(&brush->writer, &painting->cell);
}

ws_status ws__brush_paint(ws_brush *brush, ws_key key, const ws_row *mask)
{
    const ws_cell *stored = ws__brush_read(brush, key);
    ws_cell blank;
    ws_painting painting;
    int32_t x, y;
    ws__key_corner(key, &x, &y);
    if (stored && stored->piece_count > WS_MOST_PIECES_TO_PAINT)
        ws__store_fail(brush->world->store, WS_BAD_INPUT,
                       "cell (%d, %d) has over %d modules, too many to edit; import with a smaller cell side",
                       x, y, WS_MOST_PIECES_TO_PAINT);
    WS_TRY(ws__store_check(brush->world->store, brush->error));
    ws__arena_reset(&brush->scratch);
    if ((!stored && !ws__cell_blank(x, y, brush->side, &brush->scratch, &blank)) ||
        !ws__cell_paint(stored ? stored : &blank, mask, brush->module, &brush->scratch, &painting))
        return WS_OUT_OF_MEMORY(brush->error);
    if (painting.tiles_changed)
        write_painting(brush, key, &painting, !stored);
    brush->tiles_painted += ws__mask_count(mask, brush->side);
    return report(brush);
}

static ws_status paint_box(ws_brush *brush)
{
    ws_box box = brush->edit->options.box;
    uint64_t width = (uint64_t)((int64_t)box.x1 - box.x0 + 1),
             height = (uint64_t)((int64_t)box.y1 - box.y0 + 1);
    WS_TRY(ws__brush_cover(brush, width > UINT64_MAX / height ? UINT64_MAX : width * height));
    for (int32_t y = ws_cell_of(box.y0, brush->side); y <= ws_cell_of(box.y1, brush->side); y++) {
        for (int32_t x = ws_cell_of(box.x0, brush->side); x <= ws_cell_of(box.x1, brush->side); x++) {
            ws_key key = ws__cell_key(x, y);
            ws_row mask[WS_MAX_CELL_SIDE];
            ws__mask_box(ws__key_box(key, brush->side), box, mask);
            WS_TRY(ws__brush_paint(brush, key, mask));
        }
    }
    return WS_OK;
}

typedef struct sphere_pass {
    ws_brush *brush;
    bool paints; /* or only counts */
    ws_status status;
} sphere_pass;

static bool visit_sphere_cell(void *context, ws_key key)
{
    sphere_pass *pass = context;
    ws_brush *brush = pass->brush;
    ws_point centre = brush->edit->options.centre;
    uint32_t radius = brush->edit->options.radius;
    bool near = ws__box_within(ws__key_box(key, brush->side), centre.x, centre.y, radius);
    const ws_cell *cell = near ? ws__brush_read(brush, key) : NULL;
    if (!cell)
        return true;
    ws_row mask[WS_MAX_CELL_SIDE];
    ws__mask_sphere(cell, centre, radius, mask);
    pass->status = pass->paints ? ws__brush_paint(brush, key, mask)
                                : ws__brush_cover(brush, ws__mask_count(mask, brush->side));
    return pass->status == WS_OK;
}

static ws_status pass_over_sphere(ws_brush *brush, bool paints)
{
    ws_point centre = brush->edit->options.centre;
    int64_t radius = brush->edit->options.radius;
    ws_box box = ws__box_clamped(centre.x - radius, centre.y - radius, centre.x + radius, centre.y + radius);
    sphere_pass pass = {brush, paints, WS_OK};
    ws__store_visit_cells(brush->world->store, brush->writer.map, box, brush->side, visit_sphere_cell, &pass);
    return pass.status == WS_OK ? ws__store_check(brush->world->store, brush->error) : pass.status;
}

static ws_status paint_sphere(ws_brush *brush)
{
    const ws_edit_options *options = &brush->edit->options;
    WS_TRY(pass_over_sphere(brush, false));
    if (brush->tiles_covered == 0)
        return WS_FAIL(brush->error, WS_BAD_INPUT,
                       "no surface of map \"%s\" lies within %u of (%d, %d, %d); check the place, and that z "
                       "is near the floor",
                       options->map, options->radius, options->centre.x, options->centre.y,
                       options->centre.z);
    return pass_over_sphere(brush, true);
}

static ws_status paint_shape(ws_brush *brush)
{
    ws_shape shape = brush->edit->options.shape;
    ws_store *store = brush->world->store;
    brush->writer.extent = ws__store_extent(store, brush->writer.map);
    WS_TRY(shape == WS_SHAPE_BOX      ? paint_box(brush)
           : shape == WS_SHAPE_SPHERE ? paint_sphere(brush)
                                      : ws__paint_fill(brush));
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
    WS_TRY(check_module(setup, map, edit->options.module, error));
    if (!ws__rules_module(&map->model.rules, edit->options.module)->id)
        ws__warn(&world->observer,
                 "an edit paints %s as walkable: collision belongs to the map's source, not to the "
                 "module. " HOW_TO_PAINT_WALLS,
                 WS_QUOTE(edit->options.module));
    map->model.side = setup->settings.cell_side;
    ws_brush brush = {.world = world,
                      .map = map,
                      .side = map->model.side,
                      .edit = edit,
                      .edit_arena = edit_arena,
                      .module = ws__store_add_name(world->store, edit->options.module),
                      .reader.store = world->store,
                      .writer = {.store = world->store, .map = map->stored->id, .had_cells = true},
                      .error = error};
    ws_status status = paint_shape(&brush);
    ws__worker_free(&brush.reader);
    ws__cell_writer_free(&brush.writer);
    ws__arena_free(&brush.scratch);
    return status;
}
