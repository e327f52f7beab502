/* Starts loads within the budget, and turns those that come back into events. */
#include "stream/live/stream.h"

#include <math.h>
#include <uv.h>

enum {
    /* Enough to keep the threads busy between two frames, and few enough that an urgent load waits little. */
    MOST_LOADS = 64
};

static void emit_cells(const ws_stream *stream, const ws_unit *unit, ws_event event)
{
    event.map = unit->map->stored->header.id;
    for (uint32_t i = 0; i < unit->cells.count; i++) {
        ws__key_corner(unit->cells.items[i].key, &event.cell[0], &event.cell[1]);
        ws__stream_emit(stream, &event);
    }
}

void ws__unload(ws_stream *stream, ws_unit *unit)
{
    unit->resident = false;
    stream->figures.unloads += unit->cells.count;
    stream->figures.resident_cells -= unit->cells.count;
    emit_cells(stream, unit, (ws_event){.kind = WS_EVENT_UNLOAD});
}

/* The unit that is needed least, of those less needed than `need` that have something of this kind to give.
 */
static ws_unit *least_needed(const ws_cache *cache, ws_need need, bool decoded)
{
    ws_unit *least = NULL;
    for (ws_unit *unit = cache->active.first; unit; unit = unit->next)
        if (unit->has_cells && !unit->load && unit->decoded == decoded && unit->interest.need > need &&
            (decoded || unit->resident) &&
            (!least || ws__interest_compare(&unit->interest, &least->interest) > 0))
            least = unit;
    return least;
}

/* Compresses the cells in the margin first, and only then unloads them. */
static bool free_something(ws_stream *stream, ws_need need)
{
    ws_cache *cache = &stream->cache;
    ws_unit *unit = least_needed(cache, need, true);
    if (unit) {
        ws__cache_compress(cache, unit);
        return true;
    }
    unit = need == WS_WANTED ? least_needed(cache, need, false) : NULL;
    if (!unit)
        return false;
    ws__unload(stream, unit);
    ws__cache_drop(cache, unit);
    return true;
}

static bool make_room(ws_stream *stream, const ws_unit *unit, uint64_t bytes)
{
    /* Blobs that outlive their neighbours leave gaps in the heap, so unloaded cells give way a little early.
     */
    ws_cache *cache = &stream->cache;
    while (cache->idle.first && cache->bytes + bytes > cache->budget - cache->budget / 8)
        ws__cache_drop(cache, cache->idle.first);
    while (stream->cache.bytes - unit->bytes + bytes > stream->cache.budget)
        if (!free_something(stream, unit->interest.need))
            /* What is wanted does fit, so only the guess at a sparse unit's size can be too high. */
            return unit->interest.need == WS_WANTED && stream->load_count == 0;
    return true;
}

static uint64_t most_bytes(const ws_stream *stream, const ws_unit *unit)
{
    uint64_t area = (uint64_t)stream->options.block_side * stream->options.block_side;
    uint64_t cells = unit->has_cells ? unit->cells.count : WS_MIN(area, unit->map->stored->extent.cell_count);
    return (uint64_t)ws__unit_bytes(unit->map, 1, (double)cells);
}

void ws__start_loads(ws_stream *stream)
{
    while (stream->queue.count && stream->load_count < MOST_LOADS && ws__stream_is_sound(stream)) {
        ws_unit *unit = stream->queue.items[stream->queue.count - 1];
        uint64_t bytes = most_bytes(stream, unit);
        if (!make_room(stream, unit, bytes)) {
            if (stream->load_count == 0) /* no room to load ahead: the rest waits until the sources move */
                stream->queue.count = 0;
            return;
        }
        ws_load_job *load = unit->load = ws__load_new(unit, stream->revision);
        if (!load) {
            ws__stream_out_of_memory(stream);
            return;
        }
        stream->queue.count--;
        ws__cache_recount(&stream->cache, unit, bytes);
        *(stream->first_load ? &stream->last_load->next : &stream->first_load) = load;
        stream->last_load = load;
        stream->load_count++;
        ws__pool_submit(stream->pool, &load->job);
    }
}

static void count_latency(ws_stream *stream, const ws_unit *unit)
{
    double step = log2((double)(uv_hrtime() - unit->asked_at) + 1) * WS_LATENCY_STEPS;
    stream->latencies[WS_MIN((size_t)step, WS_LATENCY_BUCKETS - 1)] += unit->cells.count;
}

double ws__latency_at(const ws_stream *stream, double share)
{
    uint64_t seen = 0;
    for (size_t bucket = 0; stream->figures.loads && bucket < WS_LATENCY_BUCKETS; bucket++) {
        seen += stream->latencies[bucket];
        if ((double)seen >= share * (double)stream->figures.loads)
            return exp2(((double)bucket + 0.5) / WS_LATENCY_STEPS) * 1e-9;
    }
    return 0;
}

static void arrive(ws_stream *stream, ws_unit *unit, bool from_cache)
{
    ws_stream_figures *figures = &stream->figures;
    uint32_t count = unit->cells.count;
    figures->loads += count;
    figures->cache_hits += from_cache ? count : 0;
    figures->late_cells += unit->late ? count : 0;
    figures->resident_cells += count;
    figures->peak_resident_cells = WS_MAX(figures->peak_resident_cells, figures->resident_cells);
    count_latency(stream, unit);
    ws_cell_set *loaded = &stream->loaded[unit->map - stream->setup.maps];
    for (uint32_t i = 0; i < count; i++) {
        if (ws__cell_set_add(loaded, unit->cells.items[i].key))
            ws__queue_arrival(stream, unit->map, unit->cells.items[i].key);
        else
            figures->reloads++;
    }
    if (loaded->failed)
        ws__stream_out_of_memory(stream);
    ws_event event = {.kind = WS_EVENT_LOAD, .from_cache = from_cache, .late = unit->late};
    unit->resident = true;
    unit->late = unit->in_first_fill = false;
    unit->asked_at = 0;
    emit_cells(stream, unit, event);
}

bool ws__finish_load(ws_stream *stream)
{
    ws_load_job *load = stream->first_load;
    if (!load || !load->done)
        return false;
    stream->first_load = load->next;
    stream->load_count--;
    ws_unit *unit = load->unit;
    unit->load = NULL;
    ws__stream_fail(stream, &load->job.failure);
    bool arrives = load->complete && unit->interest.need != WS_UNNEEDED;
    unit->has_cells |= load->complete;
    unit->decoded = arrives;
    if (!unit->has_cells)
        ws__held_cells_free(&unit->cells);
    else if (!arrives)
        ws__held_cells_compress(&unit->cells);
    ws__cache_recount(&stream->cache, unit, 0);
    if (!arrives) {
        stream->figures.cancelled++;
        stream->sources_moved =
            true; /* so that the policy puts it away or, if it is wanted again, asks again */
    } else if (!unit->resident) {
        arrive(stream, unit, !load->reads);
    }
    free(load);
    return true;
}
