/* The public face of a replay: opening it, its route, and a run. */
#include "stream/replay/replay.h"

#include <math.h>

enum {
    MOST_CELLS_IN_REACH = 1 << 22
};

static const double farthest_tile = 1e12, longest_seconds = 1e9;

ws_status ws_replay_open(ws_world *world, ws_replay **replay, ws_error *error)
{
    *replay = NULL;
    ws_replay *opened = calloc(1, sizeof *opened);
    if (!opened)
        return WS_OUT_OF_MEMORY(error);
    *opened = (ws_replay){.world = world, .first_time = INFINITY, .last_time = -INFINITY};
    ws_status status = ws__stock_open(&opened->stock, ws__store_path(world->store), error);
    if (status == WS_OK)
        *replay = opened;
    else
        ws_replay_close(opened);
    return status;
}

void ws_replay_close(ws_replay *replay)
{
    if (!replay)
        return;
    ws__stock_close(&replay->stock);
    ws__arena_free(&replay->arena);
    free(replay);
}

static bool is_distance(int64_t tiles)
{
    return tiles >= -1 && tiles <= UINT32_MAX;
}

static ws_status check_point(const ws_replay *replay, const ws_replay_point *point, ws_error *error)
{
    if (point->source > replay->sources.count)
        return WS_FAIL(error, WS_BAD_INPUT,
                       "sources are numbered in the order of their first points; the next is %zu",
                       replay->sources.count);
    if (!(fabs(point->position[0]) <= farthest_tile && fabs(point->position[1]) <= farthest_tile))
        return WS_FAIL(error, WS_BAD_INPUT, "a position must be within 10^12 tiles of 0");
    if (!is_distance(point->range) || !is_distance(point->margin))
        return WS_FAIL(error, WS_BAD_INPUT, "a range or margin must be -1, or from 0 to %u", UINT32_MAX);
    if (!isfinite(point->time * 1e6) ||
        fmax(replay->last_time, point->time) - fmin(replay->first_time, point->time) > longest_seconds)
        return WS_FAIL(error, WS_BAD_INPUT,
                       "a replayed route may last at most 10^9 seconds; are its times in seconds?");
    const ws_stops *stops =
        point->source < replay->sources.count ? &replay->sources.items[point->source] : NULL;
    if (stops && point->time < stops->items[stops->count - 1].time)
        return WS_FAIL(error, WS_BAD_INPUT, "a source's time must not go back");
    return WS_OK;
}

ws_status ws_replay_add(ws_replay *replay, const ws_replay_point *point, ws_error *error)
{
    ws_replay_point own = WS_REPLAY_POINT_INIT;
    ws_map_setup *map;
    WS_TRY(WS_TAKE(ws_replay_point, &own, point, error));
    WS_TRY(check_point(replay, &own, error));
    WS_TRY(ws__setup_find_map(&replay->stock.setup, own.map, &map, error));
    ws_stop stop = {map, own.time, {own.position[0], own.position[1]}, own.range, own.margin, own.priority};
    bool is_new = own.source == replay->sources.count;
    ws_stops first = {0}, *stops = is_new ? &first : &replay->sources.items[own.source];
    if (!WS_PUSH(&replay->arena, stops, stop) ||
        (is_new && !WS_PUSH(&replay->arena, &replay->sources, first)))
        return WS_OUT_OF_MEMORY(error);
    replay->first_time = fmin(replay->first_time, own.time);
    replay->last_time = fmax(replay->last_time, own.time);
    return WS_OK;
}

/* Every update looks at each cell in reach, present or not. */
static ws_status check_reach(const ws_stop *stop, const ws_replay_options *options, ws_error *error)
{
    ws_stream_source source = ws__source_at(stop, options);
    ws_box bounds = stop->map->stored->extent.bounds;
    double reach = ws__source_reach(&source, options), side = stop->map->model.side;
    double across = fmin(2 * reach, (double)bounds.x1 - bounds.x0),
           down = fmin(2 * reach, (double)bounds.y1 - bounds.y0);
    if ((across / side + 1) * (down / side + 1) <= MOST_CELLS_IN_REACH)
        return WS_OK;
    return WS_FAIL(
        error, WS_BAD_INPUT,
        "a source that reaches %.0f tiles covers more than %d cells of map \"%s\"; lower its range, or "
        "import with larger cells",
        reach, MOST_CELLS_IN_REACH, stop->map->stored->header.id);
}

ws_status ws__replay_take_options(const ws_replay *replay, const ws_replay_options *given,
                                  ws_replay_options *options, ws_error *error)
{
    *options = WS_REPLAY_OPTIONS_INIT;
    WS_TRY(WS_TAKE(ws_replay_options, options, given, error));
    if (options->bandwidth == 0)
        return WS_FAIL(error, WS_BAD_INPUT, "a replay needs a bandwidth of at least one byte a second");
    if (!is_distance(options->margin))
        return WS_FAIL(error, WS_BAD_INPUT, "a margin must be -1, or from 0 to %u", UINT32_MAX);
    for (size_t i = 0; i < replay->sources.count; i++)
        for (size_t stop = 0; stop < replay->sources.items[i].count; stop++)
            WS_TRY(check_reach(&replay->sources.items[i].items[stop], options, error));
    return ws__check_cone(options->cone_range, options->cone_degrees, error);
}

ws_status ws_replay_run(ws_replay *replay, const ws_replay_options *options, const ws_replay_result **result,
                        ws_error *error)
{
    *result = NULL;
    ws_replay_options own;
    ws_replay_figures figures;
    ws_hitches hitches = {0};
    WS_TRY(ws__replay_take_options(replay, options, &own, error));
    WS_TRY(ws__replay_try(replay, &own, &figures, &hitches, error));
    (void)WS_PUSH(&replay->arena, &hitches, NULL);
    ws_replay_result made = {ws__arena_copy(&replay->arena, &figures, sizeof figures), hitches.items};
    const ws_replay_result *kept = ws__arena_copy(&replay->arena, &made, sizeof made);
    if (replay->arena.failed)
        return WS_OUT_OF_MEMORY(error);
    *result = kept;
    return WS_OK;
}
