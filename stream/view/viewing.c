#include "stream/view/viewing.h"

#include "stream/pool.h"
#include "stream/spell/demand.h"

#include <inttypes.h>

static ws_status check_setting(const char *name, int64_t value, int64_t most, ws_error *error)
{
    if (value >= 0 && value <= most)
        return WS_OK;
    return WS_FAIL(error, WS_BAD_INPUT, "the view's %s is %" PRId64 "; give 0 to %" PRId64, name, value,
                   most);
}

static ws_status check_options(const ws_view_options *options, ws_error *error)
{
    WS_TRY(check_setting("stride", options->stride, WS_MAX_VIEW_STRIDE, error));
    WS_TRY(check_setting("range", options->range, WS_MAX_VIEW_RANGE, error));
    WS_TRY(check_setting("fov", options->fov, WS_MAX_VIEW_FOV, error));
    WS_TRY(check_setting("eye_height", options->eye_height, INT32_MAX, error));
    WS_TRY(check_setting("doors", options->doors, WS_DOORS_CLOSED, error));
    WS_TRY(check_setting("threads", options->threads, WS_MOST_THREADS, error));
    return ws__check_box(options->box, error);
}

static void override_settings(const ws_view_options *options, ws_view_settings *view)
{
    if (options->stride)
        view->stride = options->stride;
    if (options->range)
        view->range = options->range;
    if (options->fov)
        view->fov = options->fov;
    if (options->eye_height)
        view->eye_height = options->eye_height;
    if (options->doors != WS_DOORS_AS_RULED)
        view->closes_doors = options->doors == WS_DOORS_CLOSED;
}

ws_status ws__viewing_begin(ws_viewing *viewing, ws_snapshot *snapshot, const ws_map *map,
                            const ws_view_options *options, ws_error *error)
{
    *viewing = (ws_viewing){
        .snapshot = snapshot, .map = ws__entry_of(snapshot, map), .options = WS_VIEW_OPTIONS_INIT};
    WS_TRY(WS_TAKE(ws_view_options, &viewing->options, options, error));
    WS_TRY(check_options(&viewing->options, error));
    WS_TRY(ws__snapshot_model(snapshot, viewing->map, error));
    viewing->model = viewing->map->setup->model;
    override_settings(&viewing->options, &viewing->model.rules.view);
    ws__viewing_share_cache(viewing, 1);
    return WS_OK;
}

/* Further threads are paid for from the budget. Cells are read only to fill the eye's cache, so that gets
   the most. */
void ws__viewing_share_cache(ws_viewing *viewing, uint32_t threads)
{
    uint64_t budget = viewing->options.cache_bytes;
    budget -= WS_MIN(budget / 2, (uint64_t)(threads - 1) * WS_VIEWING_THREAD_BYTES);
    size_t share = (size_t)WS_MIN(budget / threads, SIZE_MAX);
    viewing->cell_bytes = share / 4;
    viewing->eye_bytes = share - viewing->cell_bytes;
}

void ws__viewing_end(ws_viewing *viewing)
{
    ws_snapshot *snapshot = viewing->snapshot;
    ws__eye_free(snapshot->worker.eye);
    snapshot->worker.eye = NULL;
    snapshot->detail = NULL; /* its cell may have given way to others */
}

static const ws_cell *read_cell(void *context, int64_t x, int64_t y)
{
    const ws_lookout *lookout = context;
    const ws_cell *cell = ws__worker_cell(lookout->worker, lookout->viewing->map->setup, x, y);
    ws__worker_trim(lookout->worker, lookout->viewing->cell_bytes);
    return cell;
}

bool ws__lookout_open(ws_lookout *lookout, const ws_viewing *viewing, ws_worker *worker)
{
    *lookout = (ws_lookout){viewing, worker, {.context = lookout, .cell = read_cell}};
    if (!worker->eye)
        worker->eye = ws__eye_new(viewing->eye_bytes);
    if (!worker->eye)
        ws__store_out_of_memory(worker->store);
    return ws__worker_is_sound(worker);
}

bool ws__lookout_look(ws_lookout *lookout, ws_point surface, uint32_t heading, bool blames,
                      ws_outlook *outlook)
{
    ws_eye *eye = lookout->worker->eye;
    const ws_model *model = &lookout->viewing->model;
    uint32_t wanted = WS_WANT_PLANES | WS_WANT_COST | (blames ? WS_WANT_BLAME : 0);
    bool seen =
        heading == WS_WORST_HEADING
            ? ws__eye_look(eye, model, &lookout->surroundings, surface, wanted, outlook)
            : ws__eye_look_toward(eye, model, &lookout->surroundings, surface, heading, wanted, outlook);
    if (!seen)
        ws__store_out_of_memory(lookout->worker->store);
    return ws__worker_is_sound(lookout->worker);
}

bool ws__viewing_give(const ws_viewing *viewing, ws_point at, uint32_t heading, const ws_outlook *outlook,
                      ws_viewpoint_visitor visit, void *context)
{
    return ws__give_viewpoint(viewing->snapshot->worker.store, &viewing->map->result.figures,
                              &viewing->model.rules.view, at, heading, outlook, visit, context);
}
