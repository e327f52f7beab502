#include "stream/replay/channel.h"

void ws__channel_free(ws_channel *channel)
{
    for (size_t i = 0; i < channel->active.count; i++)
        channel->active.items[i]->active = channel->active.items[i]->resident = false;
    ws__table_free(&channel->holders);
    ws__table_free(&channel->sizes);
    ws__arena_free(&channel->arena);
}

/* ---- Carrying ---- */

/* True if nothing held the module before. */
static bool hold(ws_channel *channel, const ws_kit_entry *entry)
{
    uint64_t *holders = ws__table_entry(&channel->holders, entry->module);
    uint64_t *size = ws__table_entry(&channel->sizes, entry->module);
    if (!holders || !size) {
        ws__store_out_of_memory(channel->stock->store);
        return false;
    }
    if ((*holders)++ > 0)
        return false;
    *size = entry->memory;
    channel->held_bytes += entry->memory;
    return true;
}

static void release(ws_channel *channel, const ws_parcel *parcel)
{
    channel->held_bytes -= parcel->stored_bytes;
    for (size_t i = 0; i < parcel->assets.count; i++) {
        ws_name module = parcel->assets.items[i].entry->module;
        uint64_t *holders = ws__table_entry(&channel->holders, module);
        if (!holders)
            ws__store_out_of_memory(channel->stock->store);
        else if (--*holders == 0)
            channel->held_bytes -= ws__table_get(&channel->sizes, module);
    }
}

static void pick_up(ws_channel *channel)
{
    ws_parcel *parcel = channel->carried = channel->queue.items[--channel->queue.count];
    channel->held_bytes += parcel->stored_bytes;
    parcel->module_bytes = 0;
    for (size_t i = 0; i < parcel->assets.count; i++) {
        ws_asset *asset = &parcel->assets.items[i];
        asset->came_along = hold(channel, asset->entry);
        if (asset->came_along)
            parcel->module_bytes = ws__capped_sum(parcel->module_bytes, asset->entry->memory);
    }
    channel->remaining =
        ws__capped_ratio(ws__load_bytes(parcel), 1000000, channel->bandwidth - 1, channel->bandwidth);
}

static void deliver(ws_channel *channel)
{
    ws_parcel *parcel = channel->carried;
    ws_replay_figures *figures = channel->figures;
    channel->carried = NULL;
    parcel->resident = true;
    channel->resident_cells++;
    figures->loads++;
    figures->loaded_bytes = ws__capped_sum(figures->loaded_bytes, ws__load_bytes(parcel));
    figures->peak_resident_cells = WS_MAX(figures->peak_resident_cells, channel->resident_cells);
    uint64_t bytes = (uint64_t)WS_MIN(channel->held_bytes, WS_LARGEST_LOAD);
    figures->peak_resident_bytes = WS_MAX(figures->peak_resident_bytes, bytes);
}

uint64_t ws__channel_work(ws_channel *channel, uint64_t most_microseconds, ws_parcel **arrived)
{
    *arrived = NULL;
    if (!channel->carried && channel->queue.count == 0)
        return 0;
    if (!channel->carried)
        pick_up(channel);
    uint64_t spent = WS_MIN(channel->remaining, most_microseconds);
    channel->remaining -= spent;
    if (channel->remaining == 0) {
        *arrived = channel->carried;
        deliver(channel);
    }
    return spent;
}

/* ---- Planning ---- */

static void take_interest(ws_channel *channel, ws_parcel *parcel, ws_interest interest)
{
    if (!parcel->active) {
        if (!ws__need_loads(interest.need) || !WS_PUSH(&channel->arena, &channel->active, parcel))
            return;
        parcel->active = true;
        parcel->pass = 0;
    }
    if (parcel->pass != channel->pass || ws__interest_compare(&interest, &parcel->interest) < 0)
        parcel->interest = interest;
    parcel->pass = channel->pass;
}

/* Of a resident cell it matters only whether it may stay, and that is far quicker to tell. */
static ws_interest interest_in(const ws_mover *mover, const ws_parcel *parcel)
{
    if (parcel->resident && ws__within_margin(&mover->source, parcel->square))
        return (ws_interest){.need = WS_KEPT};
    return ws__interest(mover, parcel->square);
}

static void survey(ws_channel *channel, const ws_map_setup *map, const ws_mover *mover)
{
    ws_box cells = ws__mover_squares(mover, map->stored->extent.bounds, map->model.side);
    for (int64_t y = cells.y0; y <= cells.y1; y++) {
        for (int64_t x = cells.x0; x <= cells.x1; x++) {
            ws_parcel *parcel = ws__stock_parcel(channel->stock, map, x, y);
            if (parcel)
                take_interest(channel, parcel, interest_in(mover, parcel));
        }
    }
}

static void let_go(ws_channel *channel, ws_parcel *parcel)
{
    if (parcel->resident || parcel == channel->carried)
        release(channel, parcel);
    if (parcel == channel->carried) {
        channel->figures->cancelled++;
        channel->carried = NULL;
    }
    channel->figures->unloads += parcel->resident;
    channel->resident_cells -= parcel->resident;
    parcel->active = parcel->resident = false;
}

static void consider(ws_channel *channel, ws_parcel *parcel)
{
    ws_need need = parcel->pass == channel->pass ? parcel->interest.need : WS_UNNEEDED;
    bool held = parcel->resident || parcel == channel->carried;
    if (ws__need_lets_go(need, held))
        let_go(channel, parcel);
    else if (!held)
        (void)WS_PUSH(&channel->arena, &channel->queue, parcel);
}

static int most_urgent_last(const void *left, const void *right)
{
    const ws_parcel *a = *(ws_parcel *const *)left, *b = *(ws_parcel *const *)right;
    int order = ws__interest_compare(&b->interest, &a->interest);
    if (order == 0)
        order = a->map != b->map ? WS_COMPARE(b->map, a->map) : WS_COMPARE(b->key, a->key);
    return order;
}

void ws__channel_plan(ws_channel *channel, const ws_walker *walkers, size_t count)
{
    channel->pass++;
    for (const ws_walker *walker = walkers; walker < walkers + count; walker++) {
        if (walker->map) {
            survey(channel, walker->map, &walker->wants);
            survey(channel, walker->map, &walker->needs);
        }
    }
    size_t kept = channel->queue.count = 0;
    for (size_t i = 0; i < channel->active.count; i++) {
        ws_parcel *parcel = channel->active.items[i];
        consider(channel, parcel);
        if (parcel->active)
            channel->active.items[kept++] = parcel;
    }
    channel->active.count = kept;
    ws__sort(channel->queue.items, channel->queue.count, sizeof(ws_parcel *), most_urgent_last);
    if (channel->arena.failed)
        ws__store_out_of_memory(channel->stock->store);
}
