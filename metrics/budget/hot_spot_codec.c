/* A node's hot spots as a part of its result. */
#include "metrics/budget/hot_spots.h"
#include "metrics/summary.h"

static void put_spots(ws_writer *out, const ws_hot_spots *spots, ws_point corner)
{
    ws__put(out, spots->count);
    for (size_t i = 0; i < spots->count; i++) {
        const ws_hot_spot *spot = &spots->items[i];
        const ws_peak *peak = &spot->peak;
        ws__put(out, spot->tiles);
        ws__put_point(out, peak->at, corner);
        ws__put_box(out, spot->bounds, peak->at);
        for (uint32_t measure = 0; measure < WS_MEASURES; measure++)
            ws__put(out, spot->amounts[measure]);
        ws__put(out, ((uint32_t)peak->measure * WS_HEADINGS + peak->heading) * 2 + (peak->blames != NULL));
        ws__put(out, peak->budget);
        ws__put(out, peak->stamp);
        if (peak->blames) {
            ws__put_blame(out, &peak->blames->heaviest);
            ws__put_blame(out, &peak->blames->rare);
        }
    }
}

static void get_spot(ws_reader *in, ws_point corner, ws_arena *arena, ws_hot_spot *spot)
{
    ws_peak *peak = &spot->peak;
    spot->tiles = ws__get(in);
    peak->at = ws__get_point(in, corner);
    spot->bounds = ws__get_box(in, peak->at);
    for (uint32_t measure = 0; measure < WS_MEASURES; measure++)
        spot->amounts[measure] = ws__get(in);
    uint32_t head = ws__get_below(in, (uint64_t)WS_MEASURES * WS_HEADINGS * 2);
    peak->measure = (ws_measure)(head / 2 / WS_HEADINGS);
    peak->heading = head / 2 % WS_HEADINGS;
    peak->budget = ws__get(in);
    peak->stamp = ws__get(in);
    ws_blames *blames = head % 2 ? WS_NEW(arena, ws_blames, 1) : NULL;
    if (blames) {
        ws__get_blame(in, &blames->heaviest);
        ws__get_blame(in, &blames->rare);
    }
    peak->blames = blames;
    in->failed |= !spot->tiles || !peak->budget;
}

static void get_spots(ws_reader *in, ws_point corner, bool closed, ws_arena *arena, ws_hot_spots *spots)
{
    size_t count = ws__get_count(in);
    WS_PREPARE(arena, spots, count);
    while (spots->count < spots->capacity && !in->failed) {
        ws_hot_spot *spot = &spots->items[spots->count++];
        get_spot(in, corner, arena, spot);
        in->failed |= !spot->peak.blames && (closed || spot->peak.measure == WS_MEASURE_MEMORY);
    }
}

void ws__put_hot_spots(ws_writer *out, const ws_hot_layers *layers, ws_point corner)
{
    size_t count = 0;
    for (uint32_t budget = 0; budget < WS_BUDGET_COUNT; budget++)
        count += layers->of[budget].closed.count + layers->of[budget].open.count;
    for (uint32_t budget = 0; count && budget < WS_BUDGET_COUNT; budget++) {
        const ws_hot_layer *layer = &layers->of[budget];
        put_spots(out, &layer->closed, corner);
        put_spots(out, &layer->open, corner);
        ws__put(out, layer->ports.count);
        ws_hot_port last = {corner.x, corner.y, 0};
        for (size_t i = 0; i < layer->ports.count; last = layer->ports.items[i++]) {
            ws__put_signed(out, (int64_t)layer->ports.items[i].x - last.x);
            ws__put_signed(out, (int64_t)layer->ports.items[i].y - last.y);
            ws__put(out, layer->ports.items[i].spot);
        }
    }
}

bool ws__hot_spots_decode(ws_blob blob, ws_point corner, ws_arena *arena, ws_hot_layers *layers)
{
    ws_reader in = ws__reader(blob);
    *layers = (ws_hot_layers){0};
    for (uint32_t budget = 0; blob.size && budget < WS_BUDGET_COUNT; budget++) {
        ws_hot_layer *layer = &layers->of[budget];
        get_spots(&in, corner, true, arena, &layer->closed);
        get_spots(&in, corner, false, arena, &layer->open);
        size_t count = ws__get_count(&in);
        WS_PREPARE(arena, &layer->ports, count);
        for (ws_hot_port port = {corner.x, corner.y, 0}; layer->ports.count < layer->ports.capacity;) {
            port.x = ws__get_offset(&in, port.x);
            port.y = ws__get_offset(&in, port.y);
            port.spot = ws__get_below(&in, layer->open.count);
            layer->ports.items[layer->ports.count++] = port;
        }
    }
    return !in.failed && !arena->failed;
}
