#include "metrics/budget/memory.h"

#include <string.h>

#include "partition/base/bytes.h"

#define FAR_AWAY (INT64_C(1) << 40)

uint64_t ws__memory_hash(const ws_streaming_settings *settings)
{
    return settings->max_memory ? ws__hash_number(ws__hash_number(1, settings->range), settings->few_tiles)
                                : 0;
}

/* Whether cell (x, y) is wanted from cell (0, 0), whose last tile is the nearest to it. */
static bool is_wanted(const ws_model *model, int32_t x, int32_t y)
{
    int32_t side = (int32_t)model->side;
    double range = model->rules.streaming.range;
    ws_box square = {x * side, y * side, x * side + side - 1, y * side + side - 1};
    return ws__squared_distance(square, side - 1, side - 1) <= range * range;
}

static int by_blame(const void *a, const void *b)
{
    const ws_kit_entry *first = ((const ws_disc_weight *)a)->entry,
                       *second = ((const ws_disc_weight *)b)->entry;
    return first->memory != second->memory ? WS_COMPARE(second->memory, first->memory)
                                           : strcmp(first->id, second->id);
}

bool ws__disc_init(ws_disc *disc, const ws_model *model, ws_arena *arena)
{
    const ws_kit *kit = &model->kit;
    *disc = (ws_disc){.model = model, .radius = ws__wanted_radius(model), .centre = {FAR_AWAY, FAR_AWAY}};
    disc->half_widths = WS_RESERVE(arena, uint32_t, (size_t)disc->radius + 1);
    disc->weight_of = WS_NEW(arena, uint32_t, kit->count);
    WS_PREPARE(arena, &disc->weights, kit->count);
    if (arena->failed)
        return false;
    for (int32_t y = 0, x = (int32_t)disc->radius; y <= disc->radius; y++) {
        while (!is_wanted(model, x, y))
            x--;
        disc->half_widths[y] = (uint32_t)x;
    }
    for (size_t i = 0; i < kit->count; i++)
        if (kit->items[i].memory)
            disc->weights.items[disc->weights.count++] = (ws_disc_weight){.entry = &kit->items[i]};
    WS_SORT(&disc->weights, by_blame);
    for (uint32_t i = 0; i < disc->weights.count; i++)
        disc->weight_of[disc->weights.items[i].entry - kit->items] = i;
    return true;
}

uint32_t ws__disc_stocks(const ws_disc *disc, const ws_cell *cell, ws_disc_stock *stocks)
{
    const ws_kit *kit = &disc->model->kit;
    uint32_t count = 0;
    for (uint32_t i = 0; i < cell->piece_count; i++) {
        const ws_kit_entry *entry = ws__kit_entry(kit, cell->pieces[i].module);
        if (entry && entry->memory)
            stocks[count++] = (ws_disc_stock){disc->weight_of[entry - kit->items], cell->uses[i]};
    }
    return count;
}

/* Negative for a row that the disc does not reach. */
static int64_t half_width(const ws_disc *disc, int64_t rows_away)
{
    return rows_away <= disc->radius ? (int64_t)disc->half_widths[rows_away] : -1;
}

ws_cover ws__disc_cover(const ws_disc *disc, ws_centre centre, ws_centre corner, int64_t side)
{
    int64_t left = corner.x - centre.x, right = left + side - 1;
    int64_t top = corner.y - centre.y, bottom = top + side - 1;
    if (WS_MAX(0, WS_MAX(left, -right)) > half_width(disc, WS_MAX(0, WS_MAX(top, -bottom))))
        return WS_COVERS_NONE;
    return WS_MAX(-left, right) <= half_width(disc, WS_MAX(-top, bottom)) ? WS_COVERS_ALL : WS_COVERS_PART;
}

typedef struct stock_run {
    uint32_t first, end;
} stock_run;

/* The stocks of the cells that the disc holds of the row that starts at `start`. */
static stock_run covered_run(const ws_disc *disc, ws_centre centre, const uint32_t *firsts, ws_centre start,
                             int64_t side)
{
    int64_t half = half_width(disc, llabs(start.y - centre.y)), middle = centre.x - start.x;
    int64_t first = WS_MAX(0, WS_MIN(middle - half, side)), end = WS_MIN(middle + half + 1, side);
    return (stock_run){firsts[first], firsts[WS_MAX(first, end)]};
}

/* Adds `sign` times the stocks that are in `run` but not in `other`. */
static void add_difference(ws_disc_weight *weights, const ws_disc_stock *stocks, stock_run run,
                           stock_run other, int64_t sign)
{
    for (uint32_t i = run.first; i < WS_MIN(run.end, other.first); i++)
        weights[stocks[i].weight].placements += (uint64_t)(sign * stocks[i].placements);
    for (uint32_t i = WS_MAX(run.first, other.end); i < run.end; i++)
        weights[stocks[i].weight].placements += (uint64_t)(sign * stocks[i].placements);
}

void ws__disc_slide(ws_disc *disc, const ws_stock_patch *patch, ws_centre corner, int64_t side)
{
    for (int64_t row = 0; row < side; row++) {
        ws_centre start = {corner.x, corner.y + row};
        stock_run now = covered_run(disc, disc->centre, patch->firsts + row * side, start, side);
        stock_run before = covered_run(disc, disc->last, patch->firsts + row * side, start, side);
        add_difference(disc->weights.items, patch->stocks, now, before, 1);
        add_difference(disc->weights.items, patch->stocks, before, now, -1);
    }
}

ws_memory_load ws__disc_load(const ws_disc *disc)
{
    ws_memory_load result = {0};
    for (size_t i = 0; i < disc->weights.count; i++) {
        const ws_disc_weight *weight = &disc->weights.items[i];
        if (!weight->placements)
            continue;
        ws_share share = {weight->entry->module, weight->entry->memory, weight->placements};
        result.load.amount = ws__capped_sum(result.load.amount, share.amount);
        ws__blame_next(&result.load.heaviest, share);
        if (weight->placements <= disc->model->rules.streaming.few_tiles)
            ws__blame_next(&result.rare, share);
    }
    return result;
}
