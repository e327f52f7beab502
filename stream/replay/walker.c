#include "stream/replay/walker.h"

#include <math.h>

enum {
    UPDATES_A_CELL = 8,
    SPARE_CELLS = 4 /* more than a cell's diagonal and the step from which a mover came */
};

ws_walker ws__walker(const ws_stops *stops, const ws_replay_options *options, double origin)
{
    return (ws_walker){.stops = stops,
                       .options = options,
                       .origin = origin,
                       .due = ws__microseconds(stops->items[0].time - origin)};
}

ws_stream_source ws__source_at(const ws_stop *stop, const ws_replay_options *options)
{
    ws_stream_source source = {.range = stop->range < 0 ? options->range : (uint32_t)stop->range,
                               .priority = stop->priority,
                               .cone_range = options->cone_range,
                               .cone_degrees = options->cone_degrees};
    int64_t margin = stop->margin < 0 ? options->margin : stop->margin;
    source.margin = margin < 0 ? ws_default_margin(source.range, stop->map->model.side) : (uint32_t)margin;
    return source;
}

double ws__source_reach(const ws_stream_source *source, const ws_replay_options *options)
{
    return fmax(fmax(source->range, source->cone_range) + source->margin, options->need);
}

static const ws_stop *last_stop(const ws_walker *walker)
{
    return &walker->stops->items[walker->reached - 1];
}

/* Whether it travels to its next stop. Otherwise it waits where it is, and then appears there. */
static bool travels(const ws_walker *walker)
{
    if (walker->reached == 0 || walker->reached == walker->stops->count)
        return false;
    const ws_stop *from = last_stop(walker), *goal = from + 1;
    return goal->time > from->time && goal->map == from->map;
}

static void land(ws_walker *walker)
{
    const ws_stop *stop = &walker->stops->items[walker->reached++], *goal = stop + 1;
    walker->map = stop->map;
    walker->position[0] = stop->position[0];
    walker->position[1] = stop->position[1];
    walker->step = 0;
    walker->steps = 1;
    walker->left_at = walker->due;
    if (walker->reached == walker->stops->count)
        return;
    walker->lasts = ws__microseconds(goal->time - walker->origin) - walker->left_at;
    double x = goal->position[0] - stop->position[0], y = goal->position[1] - stop->position[1];
    if (travels(walker))
        walker->steps = (uint64_t)fmax(1, ceil(sqrt(x * x + y * y)));
}

static void glide(ws_walker *walker)
{
    const ws_stop *from = last_stop(walker), *goal = from + 1;
    for (int axis = 0; axis < 2; axis++)
        walker->position[axis] = from->position[axis] + (goal->position[axis] - from->position[axis]) *
                                                            (double)walker->step / (double)walker->steps;
}

/* Far from its map it leaves out the updates that could change nothing. */
static uint64_t longest_stride(const ws_walker *walker, uint64_t period)
{
    ws_stream_source source = ws__source_at(last_stop(walker), walker->options);
    ws_box bounds = walker->map->stored->extent.bounds;
    const double *at = walker->position;
    double away =
        fmax(fmax(bounds.x0 - at[0], at[0] - bounds.x1), fmax(bounds.y0 - at[1], at[1] - bounds.y1));
    double clear =
        away - ws__source_reach(&source, walker->options) - (double)SPARE_CELLS * walker->map->model.side;
    return clear < (double)period ? 1 : (uint64_t)clear / period * period;
}

bool ws__walker_move(ws_walker *walker)
{
    walker->move = walker->reached == 0 ? WS_APPEARED : travels(walker) ? WS_WALKED : WS_JUMPED;
    walker->step += walker->stride;
    if (walker->step == walker->steps)
        land(walker);
    else
        glide(walker);
    uint64_t period = WS_MAX(1, walker->map->model.side / UPDATES_A_CELL);
    bool updates = walker->step % period == 0;
    uint64_t stride = updates ? longest_stride(walker, period) : 1;
    walker->stride = WS_MIN(stride, walker->steps - walker->step);
    walker->due = walker->reached == walker->stops->count
                      ? WS_NEVER
                      : walker->left_at +
                            ws__capped_ratio(walker->lasts, walker->step + walker->stride, 0, walker->steps);
    return updates;
}

ws_mover ws__walker_needs(const ws_walker *walker)
{
    double x = floor(walker->position[0]), y = floor(walker->position[1]);
    return (ws_mover){
        {.position = {x, y}, .range = walker->options->need, .priority = last_stop(walker)->priority},
        {x, y}};
}

void ws__walker_show(ws_walker *walker)
{
    const ws_stop *from = last_stop(walker), *goal = from + 1;
    ws_mover mover = {.source = ws__source_at(from, walker->options)};
    for (int axis = 0; axis < 2; axis++) {
        mover.source.position[axis] = walker->position[axis];
        if (travels(walker))
            mover.source.velocity[axis] =
                (goal->position[axis] - from->position[axis]) * 1e6 / (double)WS_MAX(walker->lasts, 1);
    }
    ws__mover_follow(&mover, &walker->wants, walker->move != WS_WALKED, walker->map->model.side);
    walker->wants = mover;
    walker->needs = ws__walker_needs(walker);
}
