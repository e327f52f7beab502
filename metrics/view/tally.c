#include "metrics/view/tally.h"

bool ws__view_tally_init(ws_view_tally *tally, const ws_model *model, ws_arena *arena)
{
    *tally = (ws_view_tally){
        .model = model, .arena = arena, .modules = WS_NEW(arena, ws_module_tally, model->kit.count)};
    WS_PREPARE(arena, &tally->seen, model->kit.count);
    return !arena->failed;
}

void ws__view_tally_free(ws_view_tally *tally)
{
    ws__table_free(&tally->planes);
}

void ws__view_tally_begin(ws_view_tally *tally, ws_point eye)
{
    for (size_t i = 0; i < tally->seen.count; i++)
        tally->modules[tally->seen.items[i]] = (ws_module_tally){0};
    tally->seen.count = 0;
    ws__table_clear(&tally->planes);
    tally->headings = 0;
    tally->eye = eye;
    tally->look++;
}

static ws_module_tally *module_seen(ws_view_tally *tally, uint32_t entry)
{
    ws_module_tally *module = &tally->modules[entry];
    if (!module->is_seen)
        tally->seen.items[tally->seen.count++] = entry;
    module->is_seen = true;
    return module;
}

/* Never 0. Sky has one height, and one face. */
static uint64_t plane_key(const ws_layer *layer, ws_view_face face, int64_t height)
{
    uint64_t place = layer->is_sky ? 1 : (uint64_t)(height + (INT64_C(1) << 32)) * 2 + face;
    return place << WS_ENTRY_BITS | layer->entry;
}

void ws__tally_unmarked_plane(ws_view_tally *tally, ws_layer *layer, ws_view_face face, int64_t height)
{
    uint64_t *seen = ws__table_entry(&tally->planes, plane_key(layer, face, height));
    layer->marks[face] = tally->mark;
    tally->failed |= !seen;
    uint32_t fresh = seen ? tally->headings & ~(uint32_t)*seen : 0;
    if (!fresh)
        return;
    *seen |= fresh;
    ws_module_tally *module = module_seen(tally, layer->entry);
    for (uint32_t left = fresh; left; left &= left - 1)
        module->planes[__builtin_ctz(left)]++;
    if (tally->witness)
        tally->witness->plane(tally->witness->context, fresh, face, height,
                              tally->model->kit.items[layer->entry].module);
}

static uint32_t percent_at(const ws_view_settings *view, int64_t dx, int64_t dy)
{
    uint32_t band = view->band_count;
    while (band && dx * dx + dy * dy < (int64_t)view->bands[band - 1].from * view->bands[band - 1].from)
        band--;
    return band ? view->bands[band - 1].percent : 100;
}

/* A ray crosses one tile for each number of steps, and the rays of a tile follow each other, so it is enough
   to remember the last. But tiles due north have the first rays and the last, and so a place of their own. */
static ws_sighting *sighting_of(ws_view_tally *tally, size_t index, int64_t dx, int64_t dy)
{
    int64_t range = tally->model->rules.view.range;
    while (tally->sightings.count <= index) {
        ws_sighting *row = WS_NEW(tally->arena, ws_sighting, 3 * (size_t)range + 1);
        if (!row || !WS_PUSH(tally->arena, &tally->sightings, row))
            return NULL;
    }
    return &tally->sightings.items[index][dx == 0 && dy <= 0 ? -dy : range + llabs(dx) + llabs(dy)];
}

void ws__tally_placement(ws_view_tally *tally, const ws_layer *column, size_t index, int64_t dx, int64_t dy)
{
    ws_sighting *last = sighting_of(tally, index, dx, dy);
    if (!last)
        return;
    uint64_t tile = tally->look << 24 | ((uint64_t)dx & 0xFFF) << 12 | ((uint64_t)dy & 0xFFF);
    if (last->tile != tile)
        *last = (ws_sighting){tile, 0, percent_at(&tally->model->rules.view, dx, dy)};
    uint32_t fresh = tally->headings & ~last->headings;
    if (!fresh)
        return;
    last->headings |= fresh;
    ws_module_tally *module = module_seen(tally, column[index].entry);
    for (uint32_t left = fresh; left; left &= left - 1) {
        module->placements[__builtin_ctz(left)]++;
        module->percents[__builtin_ctz(left)] += last->percent;
    }
    if (tally->witness)
        tally->witness->placement(
            tally->witness->context, fresh,
            (ws_point){(int32_t)(tally->eye.x + dx), (int32_t)(tally->eye.y + dy), column[index].span_top});
}

static uint64_t amount_of(const ws_view_tally *tally, uint32_t entry, ws_measure measure, uint32_t heading)
{
    const ws_module_tally *module = &tally->modules[entry];
    uint64_t hundredths;
    if (measure == WS_MEASURE_PLANES)
        return module->planes[heading];
    if (__builtin_mul_overflow(tally->model->kit.items[entry].cost, module->percents[heading], &hundredths))
        return WS_LARGEST_LOAD;
    return WS_MIN(hundredths / 100 + (hundredths % 100 > 0), WS_LARGEST_LOAD);
}

static ws_load worst_load(const ws_view_tally *tally, ws_measure measure, bool blames)
{
    ws_load load = {0};
    for (uint32_t heading = 0; heading < WS_HEADINGS; heading++) {
        uint64_t sum = 0;
        for (size_t i = 0; i < tally->seen.count && sum < WS_LARGEST_LOAD; i++)
            sum += amount_of(tally, tally->seen.items[i], measure, heading);
        if (WS_MIN(sum, WS_LARGEST_LOAD) > load.amount)
            load = (ws_load){.amount = WS_MIN(sum, WS_LARGEST_LOAD), .heading = heading};
    }
    for (size_t i = 0; blames && i < tally->seen.count; i++) {
        uint32_t entry = tally->seen.items[i];
        ws__add_share(&load.heaviest, &tally->model->kit,
                      (ws_share){tally->model->kit.items[entry].module,
                                 amount_of(tally, entry, measure, load.heading),
                                 tally->modules[entry].placements[load.heading]});
    }
    return load;
}

bool ws__view_tally_end(ws_view_tally *tally, uint32_t wanted, ws_outlook *outlook)
{
    if (wanted & WS_WANT_PLANES)
        outlook->planes = worst_load(tally, WS_MEASURE_PLANES, wanted & WS_WANT_BLAME);
    if (wanted & WS_WANT_COST)
        outlook->cost = worst_load(tally, WS_MEASURE_COST, wanted & WS_WANT_BLAME);
    return !tally->failed && !tally->arena->failed;
}
