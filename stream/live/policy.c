/* Which units should be resident, and in what order the missing ones are loaded. */
#include "stream/live/stream.h"

#include <math.h>
#include <uv.h>

static void take_interest(ws_stream *stream, const ws_placed_source *source, ws_key key, ws_interest interest)
{
    ws_unit *unit = ws__cache_find(&stream->cache, source->map, key);
    bool loads = ws__need_loads(interest.need);
    if (!unit && loads && !(unit = ws__cache_add(&stream->cache, source->map, key)))
        ws__stream_out_of_memory(stream);
    if (!unit || (!loads && unit->list != &stream->cache.active))
        return;
    if (unit->list != &stream->cache.active)
        ws__cache_move(unit, &stream->cache.active);
    if (unit->pass != stream->pass || ws__interest_compare(&interest, &unit->interest) < 0)
        unit->interest = interest;
    unit->pass = stream->pass;
    unit->in_first_fill |= loads && source->is_new && !unit->resident;
}

static void survey(ws_stream *stream, const ws_placed_source *source)
{
    uint32_t side = stream->setup.settings.cell_side, block = stream->options.block_side,
             unit_side = side * block;
    ws_box units = ws__mover_squares(&source->mover, source->map->stored->extent.bounds, unit_side);
    for (int64_t y = units.y0; y <= units.y1; y++) {
        for (int64_t x = units.x0; x <= units.x1; x++) {
            ws_key key = ws__key_ancestor(ws__cell_key(x * block, y * block), stream->unit_level);
            ws_interest interest = ws__interest(&source->mover, ws__key_box(key, side));
            if (interest.need != WS_UNNEEDED)
                take_interest(stream, source, key, interest);
        }
    }
}

static void let_go(ws_stream *stream, ws_unit *unit)
{
    if (unit->resident)
        ws__unload(stream, unit);
    if (unit->load) {
        atomic_store(&unit->load->cancelled, true); /* it is put away when the load comes back */
        return;
    }
    stream->figures.late_cells += unit->late;
    unit->asked_at = 0;
    unit->late = unit->in_first_fill = false;
    if (!unit->has_cells) {
        ws__cache_drop(&stream->cache, unit);
        return;
    }
    ws__cache_compress(&stream->cache, unit);
    ws__cache_move(unit, &stream->cache.idle);
}

static void consider(ws_stream *stream, ws_unit *unit, uint64_t now)
{
    if (unit->pass != stream->pass)
        unit->interest = (ws_interest){.need = WS_UNNEEDED};
    ws_need need = unit->interest.need;
    if (ws__need_lets_go(need, unit->resident || unit->load)) {
        let_go(stream, unit);
        return;
    }
    if (unit->resident ? unit->decoded || need != WS_WANTED : need == WS_KEPT)
        return;
    if (!unit->resident) {
        unit->asked_at = unit->asked_at ? unit->asked_at : now;
        unit->late |= need <= WS_PASSED && !unit->in_first_fill && !stream->holds_still;
    }
    if (!unit->load && !WS_PUSH(&stream->setup.arena, &stream->queue, unit))
        ws__stream_out_of_memory(stream);
}

static int most_urgent_last(const void *left, const void *right)
{
    const ws_unit *a = *(ws_unit *const *)left, *b = *(ws_unit *const *)right;
    int order = ws__interest_compare(&b->interest, &a->interest);
    if (order == 0)
        order = a->map != b->map ? WS_COMPARE(b->map, a->map) : WS_COMPARE(b->key, a->key);
    return order;
}

void ws__apply_policy(ws_stream *stream)
{
    stream->pass++;
    stream->sources_moved = false;
    stream->queue.count = 0;
    for (size_t i = 0; i < stream->sources.count; i++) {
        survey(stream, &stream->sources.items[i]);
        stream->sources.items[i].is_new = false;
    }
    uint64_t now = uv_hrtime();
    for (ws_unit *unit = stream->cache.active.first, *next; unit; unit = next) {
        next = unit->next;
        consider(stream, unit, now);
    }
    ws__sort(stream->queue.items, stream->queue.count, sizeof(ws_unit *), most_urgent_last);
}

static double units_across(int32_t low, int32_t high, uint32_t unit_side)
{
    return (double)ws_cell_of(high, unit_side) - ws_cell_of(low, unit_side) + 1;
}

static double bytes_needed(const ws_stream *stream, const ws_map_setup *map, double units)
{
    const ws_extent *extent = &map->stored->extent;
    uint32_t block = stream->options.block_side, unit_side = stream->setup.settings.cell_side * block;
    units = fmin(units, units_across(extent->bounds.x0, extent->bounds.x1, unit_side) *
                            units_across(extent->bounds.y0, extent->bounds.y1, unit_side));
    return ws__unit_bytes(map, units, fmin(units * block * block, (double)extent->cell_count));
}

ws_status ws__check_fit(const ws_stream *stream, const ws_placed_source *source, ws_error *error)
{
    ws_arena arena = {0};
    double *units = WS_NEW(&arena, double, stream->setup.map_count), needed = 0;
    if (!units)
        return WS_OUT_OF_MEMORY(error);
    double unit_side = (double)stream->setup.settings.cell_side * stream->options.block_side;
    for (size_t i = 0; i <= stream->sources.count; i++) {
        const ws_placed_source *other = i < stream->sources.count ? &stream->sources.items[i] : source;
        if (other == source || other->id != source->id)
            units[other->map - stream->setup.maps] += ws__most_wanted(&other->mover.source, unit_side);
    }
    for (uint32_t i = 0; i < stream->setup.map_count; i++)
        needed += bytes_needed(stream, &stream->setup.maps[i], units[i]);
    ws__arena_free(&arena);
    if (needed <= (double)stream->cache.budget)
        return WS_OK;
    bool in_mebibytes = needed > 1 << 20;
    return WS_FAIL(error, WS_BAD_INPUT,
                   "a range of %u tiles%s needs a cache of %.0f%s, and it has %llu byte%s; raise the cache, "
                   "or lower the range",
                   WS_MAX(source->mover.source.range, source->mover.source.cone_range),
                   stream->sources.count ? ", with the other sources," : "",
                   ceil(needed / (in_mebibytes ? 1 << 20 : 1 << 10)), in_mebibytes ? "M" : "K",
                   (unsigned long long)stream->cache.budget, stream->cache.budget == 1 ? "" : "s");
}
