/*
 * Points, boxes and spheres. An edit that makes tiles covers all of its shape, and goes through each cell
 * there. Any other goes through the stored cells twice: to count what it covers, and then to change that.
 */
#include "stream/change/brush.h"

typedef struct shape_pass {
    ws_brush *brush;
    ws_volume volume;
    bool changes; /* or only counts */
    uint64_t cells_emptied;
    ws_status status;
} shape_pass;

static ws_volume volume_of(const ws_edit_options *options)
{
    ws_point at = options->centre;
    if (options->shape == WS_SHAPE_SPHERE)
        return ws__sphere(at, options->radius);
    if (options->shape == WS_SHAPE_POINT)
        return (ws_volume){.box = {at.x, at.y, at.x, at.y}, .z0 = at.z, .z1 = at.z};
    return (ws_volume){.box = options->box,
                       .z0 = options->has_z ? options->z0 : INT32_MIN,
                       .z1 = options->has_z ? options->z1 : INT32_MAX};
}

static ws_status paint_cell(shape_pass *pass, const ws_cell *cell)
{
    ws_brush *brush = pass->brush;
    ws_selection chosen;
    if (!ws__selection_begin(cell, &brush->scratch, &chosen))
        return WS_OUT_OF_MEMORY(brush->error);
    if (brush->edit->options.has_z)
        ws__select_inside(cell, &pass->volume, &chosen);
    else
        ws__select_highest(cell, pass->volume.box, &chosen);
    return pass->changes ? ws__brush_paint(brush, cell, &chosen)
                         : ws__brush_cover(brush, ws__selection_count(cell, &chosen));
}

static ws_status sculpt_cell(shape_pass *pass, const ws_cell *cell)
{
    ws_brush *brush = pass->brush;
    ws_painting painting;
    if (!ws__cell_sculpt(cell, &pass->volume, brush->module, &brush->scratch, &painting))
        return WS_OUT_OF_MEMORY(brush->error);
    if (pass->changes)
        return ws__brush_keep(brush, cell, &painting, painting.tiles_changed);
    pass->cells_emptied += painting.tiles_changed && ws__cell_is_blank(&painting.cell);
    return ws__brush_cover(brush, painting.tiles_changed);
}

static bool visit_cell(void *context, ws_key key)
{
    shape_pass *pass = context;
    ws_brush *brush = pass->brush;
    const ws_cell *cell;
    if (!ws__volume_meets(&pass->volume, ws__key_box(key, brush->side)))
        return true;
    pass->status = ws__brush_open(brush, key, &cell);
    if (pass->status == WS_OK)
        pass->status =
            (brush->edit->options.operation == WS_OPERATION_PAINT ? paint_cell : sculpt_cell)(pass, cell);
    return pass->status == WS_OK;
}

static ws_status change_every_cell(shape_pass *pass)
{
    ws_brush *brush = pass->brush;
    ws_box box = pass->volume.box;
    WS_TRY(ws__brush_cover(brush, ws__volume_tiles(&pass->volume, brush->edit->options.max_tiles)));
    pass->changes = true;
    for (int32_t y = ws_cell_of(box.y0, brush->side); y <= ws_cell_of(box.y1, brush->side); y++)
        for (int32_t x = ws_cell_of(box.x0, brush->side); x <= ws_cell_of(box.x1, brush->side); x++)
            if (!visit_cell(pass, ws__cell_key(x, y)))
                return pass->status;
    return WS_OK;
}

static ws_status visit_stored_cells(shape_pass *pass)
{
    ws_brush *brush = pass->brush;
    ws_store *store = brush->world->store;
    ws__store_visit_cells(store, brush->writer.map, pass->volume.box, brush->side, visit_cell, pass);
    return pass->status == WS_OK ? ws__store_check(store, brush->error) : pass->status;
}

static ws_status refuse_miss(const ws_brush *brush)
{
    const ws_edit_options *options = &brush->edit->options;
    if (options->operation == WS_OPERATION_CARVE)
        return WS_FAIL(brush->error, WS_BAD_INPUT,
                       "nothing solid of map \"%s\" lies in the %s; check the place, and that z is under the "
                       "floor: the voxel at z reaches up to z + 1",
                       options->map, ws__shape_name(options->shape));
    if (options->shape == WS_SHAPE_BOX)
        return WS_FAIL(
            brush->error, WS_BAD_INPUT,
            "no surface of map \"%s\" in the box has a floor from %d to %d; check the place and the "
            "heights",
            options->map, options->z0, options->z1);
    return WS_FAIL(brush->error, WS_BAD_INPUT,
                   "no surface of map \"%s\" lies within %u of (%d, %d, %d); check the place, and that z is "
                   "near the floor",
                   options->map, options->radius, options->centre.x, options->centre.y, options->centre.z);
}

static ws_status change_stored_cells(shape_pass *pass)
{
    ws_brush *brush = pass->brush;
    WS_TRY(visit_stored_cells(pass));
    if (brush->tiles_covered == 0)
        return refuse_miss(brush);
    if (pass->cells_emptied == brush->writer.extent.cell_count)
        return WS_FAIL(brush->error, WS_BAD_INPUT,
                       "nothing would be left of map \"%s\"; carve a smaller area", brush->edit->options.map);
    pass->changes = true;
    return visit_stored_cells(pass);
}

ws_status ws__brush_pick(ws_brush *brush, const ws_cell **cell, ws_storey *storey)
{
    const ws_edit_options *options = &brush->edit->options;
    ws_point at = options->centre;
    uint32_t side = brush->side;
    WS_TRY(ws__brush_open(brush, ws__cell_key(ws_cell_of(at.x, side), ws_cell_of(at.y, side)), cell));
    if (ws__pick_storey(*cell, (uint32_t)at.x % side, (uint32_t)at.y % side,
                        options->has_z ? at.z : INT32_MAX, storey))
        return WS_OK;
    if (options->has_z)
        return WS_FAIL(brush->error, WS_BAD_INPUT,
                       "map \"%s\" has no surface at (%d, %d) whose floor is %d or lower; check the place",
                       options->map, at.x, at.y, at.z);
    return WS_FAIL(brush->error, WS_BAD_INPUT, "map \"%s\" has no tile at (%d, %d) to start a fill from",
                   options->map, at.x, at.y);
}

static ws_status paint_point(ws_brush *brush)
{
    ws_point at = brush->edit->options.centre;
    const ws_cell *cell;
    ws_storey storey;
    ws_selection chosen;
    WS_TRY(ws__brush_pick(brush, &cell, &storey));
    WS_TRY(ws__brush_cover(brush, 1));
    if (!ws__selection_begin(cell, &brush->scratch, &chosen))
        return WS_OUT_OF_MEMORY(brush->error);
    ws__select(&chosen, (uint32_t)at.x % brush->side, (uint32_t)at.y % brush->side, &storey);
    return ws__brush_paint(brush, cell, &chosen);
}

ws_status ws__apply_shape(ws_brush *brush)
{
    const ws_edit_options *options = &brush->edit->options;
    bool paints = options->operation == WS_OPERATION_PAINT;
    if (paints && options->shape == WS_SHAPE_POINT)
        return paint_point(brush);
    shape_pass pass = {.brush = brush, .volume = volume_of(options)};
    bool makes_tiles = options->operation == WS_OPERATION_ADD || (paints && !options->has_z);
    return makes_tiles ? change_every_cell(&pass) : change_stored_cells(&pass);
}
