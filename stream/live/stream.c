/* The public face of a stream: opening it, its sources and its turns. */
#include "stream/live/stream.h"

#include <math.h>
#include <uv.h>

enum {
    TURN_NANOSECONDS = 1000000,
    WAIT_MILLISECONDS = 50, /* between two chances for the observer to stop a wait */
    MOST_DEFAULT_THREADS = 4,
    LARGEST_BLOCK = 16
};

void ws__stream_fail(ws_stream *stream, const ws_error *failure)
{
    if (ws__stream_is_sound(stream) && failure->status != WS_OK)
        stream->failure = *failure;
}

void ws__stream_out_of_memory(ws_stream *stream)
{
    ws__stream_fail(stream, &(ws_error){WS_NO_MEMORY, "out of memory"});
}

void ws__stream_emit(const ws_stream *stream, const ws_event *event)
{
    if (stream->options.on_event)
        stream->options.on_event(stream->options.context, event);
}

static ws_status report(const ws_stream *stream, ws_error *error)
{
    if (error && !ws__stream_is_sound(stream))
        *error = stream->failure;
    return stream->failure.status;
}

/* ---- Opening and closing ---- */

static ws_status check_options(ws_stream_options *options, ws_error *error)
{
    uint32_t block = options->block_side;
    if (block == 0 || block > LARGEST_BLOCK || (block & (block - 1)))
        return WS_FAIL(error, WS_BAD_INPUT, "a block side of %u is not allowed; use 1, 2, 4, 8 or 16", block);
    if (options->threads >= WS_MOST_THREADS)
        return WS_FAIL(error, WS_BAD_INPUT, "%u threads are too many; the limit is %d", options->threads,
                       WS_MOST_THREADS - 1);
    if (options->threads == 0)
        options->threads = WS_MIN(ws__default_threads(), MOST_DEFAULT_THREADS);
    return WS_OK;
}

static ws_status load_setup(ws_stream *stream, ws_store *store, ws_error *error)
{
    ws_setup *setup = &stream->setup;
    ws__store_begin_read(store);
    WS_TRY(ws__setup_load(store, setup, error));
    stream->revision = ws__store_revision(store);
    stream->modules = WS_NEW(&setup->arena, ws_named_list, setup->map_count);
    stream->loaded = WS_NEW(&setup->arena, ws_cell_set, setup->map_count);
    stream->cache = (ws_cache){setup, WS_NEW(&setup->arena, ws_table, setup->map_count),
                               .budget = stream->options.cache_bytes};
    if (setup->arena.failed)
        return WS_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < setup->map_count; i++) {
        setup->maps[i].model.partly_known = true;
        ws__store_map_modules(store, setup->maps[i].stored->id, &setup->arena, &stream->modules[i]);
    }
    return ws__store_check(store, error);
}

static ws_status start(ws_stream *stream, const ws_stream_options *options, ws_error *error)
{
    ws_world *world = stream->world;
    const char *path = ws__store_path(world->store);
    WS_TRY(WS_TAKE(ws_stream_options, &stream->options, options, error));
    WS_TRY(check_options(&stream->options, error));
    stream->unit_level = (uint32_t)__builtin_ctz(stream->options.block_side);
    stream->finding_writer.folder = world->folder;
    /* Now, while nothing of the stream is reading: later it would have to wait for a gap between loads. */
    bool stores = world->writable && !world->has_snapshot && ws__store_try_share(world->store);
    ws_store *store;
    WS_TRY(ws__store_open(path, WS_STORE_READ, &store, error));
    ws_status status = load_setup(stream, store, error);
    ws__store_close(store);
    WS_TRY(status);
    WS_TRY(ws__analysis_open(path, &stream->setup, stream->revision, stores, &stream->analysis, error));
    WS_TRY(ws__pool_open(path, stream->options.threads + 1, NULL, &stream->pool, error));
    ws__queue_round(stream); /* a marker on a missing map is certain before any cell is known */
    return report(stream, error);
}

ws_status ws_stream_open(ws_world *world, const ws_stream_options *options, ws_stream **stream,
                         ws_error *error)
{
    *stream = NULL;
    ws_stream *opened = calloc(1, sizeof *opened);
    if (!opened)
        return WS_OUT_OF_MEMORY(error);
    opened->world = world;
    opened->options = WS_STREAM_OPTIONS_INIT;
    ws_status status = start(opened, options, error);
    if (status == WS_OK)
        *stream = opened;
    else
        ws_stream_close(opened);
    return status;
}

void ws_stream_close(ws_stream *stream)
{
    if (!stream)
        return;
    for (ws_load_job *load = stream->first_load; load; load = load->next)
        atomic_store(&load->cancelled, true);
    ws__pool_close(stream->pool);
    for (ws_load_job *load = stream->first_load, *next; load; load = next) {
        next = load->next;
        free(load);
    }
    ws__free_rounds(stream);
    ws__analysis_close(stream->analysis);
    ws__cache_free(&stream->cache);
    for (uint32_t i = 0; stream->loaded && i < stream->setup.map_count; i++)
        ws__cell_set_free(&stream->loaded[i]);
    ws__finding_writer_free(&stream->finding_writer);
    ws__setup_free(&stream->setup);
    free(stream);
}

/* ---- Sources ---- */

static ws_placed_source *find_source(const ws_stream *stream, uint64_t id)
{
    for (size_t i = 0; i < stream->sources.count; i++)
        if (stream->sources.items[i].id == id)
            return &stream->sources.items[i];
    return NULL;
}

static ws_status check_source(const ws_stream_source *source, ws_error *error)
{
    const double numbers[] = {source->position[0], source->position[1], source->velocity[0],
                              source->velocity[1], source->facing[0],   source->facing[1]};
    for (size_t i = 0; i < WS_COUNT_OF(numbers); i++)
        if (!(fabs(numbers[i]) <= 1e100))
            return WS_FAIL(error, WS_BAD_INPUT,
                           "a source's position, velocity and facing must be finite numbers");
    return ws__check_cone(source->cone_range, source->cone_degrees, error);
}

static bool wants_as_much(const ws_placed_source *a, const ws_placed_source *b)
{
    const ws_stream_source *was = &a->mover.source, *is = &b->mover.source;
    return a->map == b->map && was->range == is->range && was->cone_range == is->cone_range &&
           was->cone_degrees == is->cone_degrees;
}

ws_status ws_stream_set_source(ws_stream *stream, uint64_t id, const ws_stream_source *source,
                               ws_error *error)
{
    ws_placed_source placed = {.id = id, .mover.source = WS_STREAM_SOURCE_INIT},
                     *old = find_source(stream, id);
    ws_map_setup *map;
    WS_TRY(WS_TAKE(ws_stream_source, &placed.mover.source, source, error));
    WS_TRY(check_source(&placed.mover.source, error));
    WS_TRY(ws__setup_find_map(&stream->setup, placed.mover.source.map, &map, error));
    placed.map = map;
    placed.mover.source.map = NULL; /* the caller's string may not last */
    if (!old || !wants_as_much(old, &placed))
        WS_TRY(ws__check_fit(stream, &placed, error));
    ws__mover_follow(&placed.mover, old ? &old->mover : NULL,
                     placed.mover.source.teleported || (old && old->map != map),
                     stream->setup.settings.cell_side);
    placed.is_new = !old || old->is_new;
    if (old)
        *old = placed;
    else if (!WS_PUSH(&stream->setup.arena, &stream->sources, placed))
        return WS_OUT_OF_MEMORY(error);
    stream->sources_moved = true;
    return WS_OK;
}

void ws_stream_remove_source(ws_stream *stream, uint64_t id)
{
    ws_placed_source *source = find_source(stream, id);
    if (source) {
        *source = stream->sources.items[--stream->sources.count];
        stream->sources_moved = true;
    }
}

/* ---- Turns ---- */

static bool is_loaded(const ws_stream *stream)
{
    return !stream->sources_moved && !stream->first_load && stream->queue.count == 0;
}

/* Returns whether it delivered anything. */
static bool take_turn(ws_stream *stream, bool analyses)
{
    uint64_t began = uv_hrtime();
    ws__pool_turn(stream->pool, 0);
    /* Loads that are back come first, so that they are not called late for having waited here. */
    bool delivered = false, in_time = true;
    for (; in_time && ws__finish_load(stream); delivered = true) {
        in_time = uv_hrtime() - began < TURN_NANOSECONDS;
        if (!stream->sources_moved)
            ws__start_loads(stream);
    }
    if (stream->sources_moved)
        ws__apply_policy(stream);
    ws__start_loads(stream);
    for (; analyses && in_time && ws__announce_next(stream); delivered = true)
        in_time = uv_hrtime() - began < TURN_NANOSECONDS;
    if (analyses)
        ws__start_round(stream, stream->holds_still);
    stream->figures.longest_stall = fmax(stream->figures.longest_stall, (double)(uv_hrtime() - began) * 1e-9);
    return delivered;
}

ws_status ws_stream_update(ws_stream *stream, uint32_t wait_milliseconds, ws_error *error)
{
    if (ws__stream_is_sound(stream) && !take_turn(stream, true) && wait_milliseconds) {
        ws__pool_turn(stream->pool, wait_milliseconds);
        take_turn(stream, true);
    }
    return report(stream, error);
}

/* The analysis waits for the loads, so that what each round holds does not depend on timing. */
static ws_status wait_for(ws_stream *stream, ws_stream_goal goal, ws_error *error)
{
    for (;;) {
        bool delivered = take_turn(stream, goal == WS_UNTIL_ANALYZED && is_loaded(stream));
        WS_TRY(report(stream, error));
        if (is_loaded(stream) && (goal == WS_UNTIL_LOADED || !stream->first_round))
            return WS_OK;
        WS_TRY(ws__progress(&stream->world->observer, "stream", 0, 0, error));
        bool has_job = stream->first_load ||
                       (is_loaded(stream) && stream->round_is_running && !stream->first_round->done);
        if (!delivered && has_job)
            ws__pool_turn(stream->pool, WAIT_MILLISECONDS);
    }
}

ws_status ws_stream_wait(ws_stream *stream, ws_stream_goal goal, ws_error *error)
{
    WS_TRY(report(stream, error));
    stream->holds_still = true;
    ws_status status = wait_for(stream, goal, error);
    stream->holds_still = false;
    return status;
}

const ws_stream_figures *ws_stream_statistics(ws_stream *stream)
{
    ws_stream_figures *figures = &stream->figures;
    figures->cache_bytes = stream->cache.bytes;
    figures->peak_cache_bytes = stream->cache.peak_bytes;
    figures->median_latency = ws__latency_at(stream, 0.5);
    figures->p99_latency = ws__latency_at(stream, 0.99);
    return figures;
}
