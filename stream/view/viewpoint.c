/* The view from one surface: its figures with the modules to blame, and the strips of its picture. */
#include "stream/view/viewing.h"

#include <math.h>

static const double RADIANS_A_DEGREE = 3.14159265358979323846 / 180;

static ws_status check_heading(uint32_t heading, ws_error *error)
{
    return heading < 360 ? WS_OK
                         : WS_FAIL(error, WS_BAD_INPUT, "the heading is %u; give 0 to 359 degrees", heading);
}

/* Moves `at` onto the surface that it means. */
static ws_status stand(ws_lookout *lookout, const ws_viewing *viewing, ws_point *at, ws_error *error)
{
    ws_worker *worker = &viewing->snapshot->worker;
    uint32_t side = viewing->model.side, x = (uint32_t)at->x % side, y = (uint32_t)at->y % side;
    const ws_cell *cell = NULL;
    if (ws__lookout_open(lookout, viewing, worker))
        cell = ws__worker_cell(worker, viewing->map->setup, ws_cell_of(at->x, side), ws_cell_of(at->y, side));
    WS_TRY(ws__store_check(worker->store, error));
    ws_storey storey;
    if (!cell || !(ws__pick_storey(cell, x, y, at->z, &storey) || ws__next_storey(cell, x, y, &storey)))
        return WS_FAIL(error, WS_BAD_INPUT,
                       "tile (%d, %d) of map \"%s\" has no surface to stand on; choose another", at->x, at->y,
                       viewing->map->result.figures.id);
    at->z = storey.floor;
    return WS_OK;
}

ws_status ws_snapshot_viewpoint(ws_snapshot *snapshot, const ws_map *map, const ws_view_options *options,
                                ws_point at, uint32_t heading, ws_viewpoint_visitor visit, void *context,
                                ws_error *error)
{
    if (heading != WS_WORST_HEADING)
        WS_TRY(check_heading(heading, error));
    ws_viewing viewing;
    WS_TRY(ws__viewing_begin(&viewing, snapshot, map, options, error));
    WS_TRY(ws__snapshot_enter_any(snapshot, error));
    ws_lookout lookout;
    ws_outlook outlook;
    ws_status status = stand(&lookout, &viewing, &at, error);
    if (status == WS_OK && ws__lookout_look(&lookout, at, heading, true, &outlook))
        ws__viewing_give(&viewing, at, heading, &outlook, visit, context);
    ws__viewing_end(&viewing);
    return ws__snapshot_leave(snapshot, status, error);
}

typedef struct strip_listing {
    ws_lookout lookout;
    ws_view_strip_visitor visit;
    void *context;
    uint32_t column;
    double stretch; /* tiles along this column's ray for each tile straight ahead */
    bool ended;
} strip_listing;

static void give_strip(void *context, const ws_strip *strip)
{
    strip_listing *listing = context;
    ws_view_strip given = {.column = listing->column,
                           .face = strip->face,
                           .module = ws__look_index(listing->lookout.viewing->map, strip->module),
                           .is_sky = strip->is_sky,
                           .at = strip->at,
                           .height = strip->height,
                           .low = strip->low * listing->stretch,
                           .high = strip->high * listing->stretch,
                           .distance = strip->distance};
    listing->ended = listing->ended || !ws__worker_is_sound(listing->lookout.worker) ||
                     !listing->visit(listing->context, &given);
}

static void list_strips(strip_listing *listing, ws_point at, uint32_t heading, uint32_t columns)
{
    const ws_lookout *lookout = &listing->lookout;
    const ws_model *model = &lookout->viewing->model;
    double ahead_x = sin(heading * RADIANS_A_DEGREE), ahead_y = -cos(heading * RADIANS_A_DEGREE);
    double half_width = tan(model->rules.view.fov * RADIANS_A_DEGREE / 2);
    for (; listing->column < columns && !listing->ended && ws__worker_is_sound(lookout->worker);
         listing->column++) {
        double right = half_width * ((2.0 * listing->column + 1) / columns - 1);
        listing->stretch = hypot(1, right);
        if (!ws__eye_column(lookout->worker->eye, model, &lookout->surroundings, at,
                            ahead_x - right * ahead_y, ahead_y + right * ahead_x, give_strip, listing))
            ws__store_out_of_memory(lookout->worker->store);
    }
}

ws_status ws_snapshot_view_strips(ws_snapshot *snapshot, const ws_map *map, const ws_view_options *options,
                                  ws_point at, uint32_t heading, uint32_t columns,
                                  ws_view_strip_visitor visit, void *context, ws_error *error)
{
    WS_TRY(check_heading(heading, error));
    ws_viewing viewing;
    WS_TRY(ws__viewing_begin(&viewing, snapshot, map, options, error));
    WS_TRY(ws__snapshot_enter_any(snapshot, error));
    strip_listing listing = {.visit = visit, .context = context};
    ws_status status = stand(&listing.lookout, &viewing, &at, error);
    if (status == WS_OK)
        list_strips(&listing, at, heading, columns);
    ws__viewing_end(&viewing);
    return ws__snapshot_leave(snapshot, status, error);
}
