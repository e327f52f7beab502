#include "metrics/budget/leaf.h"

#include "metrics/reach/reach.h"

static int by_place(const void *a, const void *b)
{
    return ws__point_compare(((const ws_foothold *)a)->at, ((const ws_foothold *)b)->at);
}

/* `firsts` is by component, with the component + 1 in those that have been found. */
static void offer_foothold(ws_foothold *firsts, uint32_t component, ws_point at)
{
    if (!firsts[component].component || ws__point_compare(at, firsts[component].at) < 0)
        firsts[component] = (ws_foothold){at, component + 1};
}

static bool list_footholds(const ws_ground *ground, const ws_cell_regions *regions, uint32_t component_count,
                           ws_arena *arena, ws_footholds *footholds)
{
    ws_foothold *firsts = WS_NEW(arena, ws_foothold, component_count);
    if (!firsts)
        return false;
    for (uint32_t i = 0; i < regions->labels.patch_count; i++) {
        ws_patch patch = regions->labels.patches[i];
        offer_foothold(firsts, regions->component_of[ws__region_of_patch(regions, i)],
                       (ws_point){ground->left + patch.anchor_x, ground->top + patch.y0,
                                  ws__cell_floor(ground->cell, patch.anchor_x, patch.y0)});
    }
    for (ws_under_walk walk = {0}; ws__next_under(ground->cell, &walk);)
        if (ws__is_walkable(ground, &walk.storey))
            offer_foothold(firsts,
                           regions->component_of[ws__region_at(regions, walk.x, walk.y, &walk.storey)],
                           ws__point_of(ground, walk.x, walk.y, &walk.storey));
    *footholds = (ws_footholds){firsts, 0, component_count};
    for (uint32_t i = 0; i < component_count; i++)
        if (firsts[i].component)
            firsts[footholds->count++] = (ws_foothold){firsts[i].at, i};
    WS_SORT(footholds, by_place);
    return true;
}

bool ws__place_budgets(const ws_ground *ground, const ws_cell_regions *regions, uint32_t component_count,
                       ws_arena *arena, ws_leaf_budgets *budgets)
{
    uint32_t facets = ws__budget_facets(ground->model);
    ws_cell_samples former = budgets->samples;
    budgets->samples = (ws_cell_samples){0};
    budgets->footholds = (ws_footholds){0};
    if ((facets & WS_FACET_VIEW) && !ws__list_samples(ground, regions, arena, &budgets->samples))
        return false;
    ws__adopt_looks(&budgets->samples, &former);
    return !(facets & WS_FACET_STREAMING) ||
           list_footholds(ground, regions, component_count, arena, &budgets->footholds);
}

/* ---- Stored form ---- */

/* Steps through surfaces of one cell, in their order. */
typedef struct cursor {
    ws_point corner;
    uint32_t side, tile;
    int32_t z;
} cursor;

/* A neighbour at the same height takes one byte. */
static void put_surface(ws_writer *out, cursor *last, ws_point at)
{
    uint32_t tile = (uint32_t)(at.y - last->corner.y) * last->side + (uint32_t)(at.x - last->corner.x);
    ws__put(out, (tile - last->tile) * 2 + (at.z != last->z));
    if (at.z != last->z)
        ws__put_signed(out, (int64_t)at.z - last->z);
    last->tile = tile;
    last->z = at.z;
}

static ws_point get_surface(ws_reader *in, cursor *last)
{
    uint32_t head = ws__get_below(in, ((uint64_t)last->side * last->side - last->tile) * 2);
    last->tile += head / 2;
    if (head % 2)
        last->z = ws__get_offset(in, last->z);
    return (ws_point){(int32_t)((uint32_t)last->corner.x + last->tile % last->side),
                      (int32_t)((uint32_t)last->corner.y + last->tile / last->side), last->z};
}

void ws__put_blame(ws_writer *out, const ws_blame *blame)
{
    ws__put(out, blame->count);
    for (const ws_share *share = blame->shares; share < blame->shares + blame->count; share++) {
        ws__put(out, share->module);
        ws__put(out, share->amount);
        ws__put(out, share->placements);
    }
}

void ws__get_blame(ws_reader *in, ws_blame *blame)
{
    blame->count = ws__get_below(in, WS_MOST_BLAMED + 1);
    for (ws_share *share = blame->shares; share < blame->shares + blame->count; share++) {
        share->module = ws__get_below(in, UINT32_MAX);
        share->amount = ws__get(in);
        share->placements = ws__get(in);
    }
}

void ws__put_leaf_budgets(ws_writer *out, const ws_leaf_budgets *budgets, ws_point corner, uint32_t side)
{
    if (!budgets->samples.count && !budgets->footholds.count)
        return;
    cursor last = {.corner = corner, .side = side};
    ws__put(out, budgets->samples.count ? budgets->stamp : 0);
    ws__put(out, budgets->samples.count);
    for (size_t i = 0; i < budgets->samples.count; i++) {
        const ws_cell_sample *sample = &budgets->samples.items[i];
        put_surface(out, &last, sample->at);
        ws__put(out, sample->component);
        for (uint32_t measure = 0; measure < WS_VIEW_MEASURES; measure++)
            ws__put(out, sample->amounts[measure] * WS_HEADINGS + sample->headings[measure]);
    }
    last = (cursor){.corner = corner, .side = side};
    ws__put(out, budgets->footholds.count);
    for (size_t i = 0; i < budgets->footholds.count; i++) {
        put_surface(out, &last, budgets->footholds.items[i].at);
        ws__put(out, budgets->footholds.items[i].component);
    }
    if (budgets->footholds.count) {
        ws__put(out, budgets->memory.load.amount);
        ws__put_blame(out, &budgets->memory.load.heaviest);
        ws__put_blame(out, &budgets->memory.rare);
    }
}

static void get_samples(ws_reader *in, cursor last, uint32_t component_count, ws_arena *arena,
                        ws_cell_samples *samples)
{
    size_t count = ws__get_count(in);
    WS_PREPARE(arena, samples, count);
    while (samples->count < samples->capacity) {
        ws_cell_sample *sample = &samples->items[samples->count++];
        *sample = (ws_cell_sample){.at = get_surface(in, &last), .viewed = true};
        sample->component = ws__get_below(in, component_count);
        for (uint32_t measure = 0; measure < WS_VIEW_MEASURES; measure++) {
            uint64_t both = ws__get(in);
            sample->amounts[measure] = both / WS_HEADINGS;
            sample->headings[measure] = (uint8_t)(both % WS_HEADINGS);
        }
    }
}

void ws__get_leaf_budgets(ws_reader *in, ws_point corner, uint32_t side, uint32_t component_count,
                          ws_arena *arena, ws_leaf_budgets *budgets)
{
    if (!ws__unread(in))
        return;
    cursor last = {.corner = corner, .side = side};
    budgets->stamp = ws__get(in);
    get_samples(in, last, component_count, arena, &budgets->samples);
    size_t count = ws__get_count(in);
    WS_PREPARE(arena, &budgets->footholds, count);
    while (budgets->footholds.count < budgets->footholds.capacity) {
        ws_foothold *foothold = &budgets->footholds.items[budgets->footholds.count++];
        foothold->at = get_surface(in, &last);
        foothold->component = ws__get_below(in, component_count);
    }
    if (count) {
        budgets->memory.load.amount = ws__get(in);
        ws__get_blame(in, &budgets->memory.load.heaviest);
        ws__get_blame(in, &budgets->memory.rare);
    }
    in->failed |= arena->failed;
}
