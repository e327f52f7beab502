/* Makes a tract from cells. */
#include "metrics/view/tracts.h"

#include <string.h>

enum {
    RECENT_BITS = 10
};

/* A piece of the cell at hand, as it looks. */
typedef struct look_of_piece {
    ws_layer layer; /* but for its heights */
    int64_t raise;
    bool is_known, is_present;
} look_of_piece;

typedef struct maker {
    const ws_model *model;
    ws_arena *arena;
    const ws_cell *cell;
    look_of_piece *looks;
    WS_LIST(ws_layer) layers; /* the first is the column of an absent tile */
    uint32_t *firsts;         /* by tile */
    uint32_t recent[1 << RECENT_BITS];
} maker;

static const ws_layer no_ground = {
    .top = -WS_BEYOND, .ceiling = WS_BEYOND, .is_topmost = true, .is_terrain = true};

static look_of_piece learn_piece(const ws_model *model, const ws_piece *piece)
{
    const ws_kit_entry *entry = ws__kit_entry(&model->kit, piece->module);
    if (!entry)
        return (look_of_piece){.is_known = true};
    ws_traits traits = ws__piece_traits(model, piece);
    bool fills = !ws__piece_has_surface(piece) || (traits.door && model->rules.view.closes_doors);
    int64_t standing = traits.door ? 0 : traits.block_height;
    ws_layer layer = {.ceiling = WS_BEYOND,
                      .entry = (uint32_t)(entry - model->kit.items) & ((1U << WS_ENTRY_BITS) - 1),
                      .is_sky = entry->traits.sky,
                      .is_surface = ws__piece_has_surface(piece),
                      .has_cost = entry->cost > 0};
    return (look_of_piece){layer, fills ? 2 * WS_BEYOND : standing, true, true};
}

static int64_t bottom_of(ws_span span)
{
    return span.bottom == WS_BOTTOMLESS ? -WS_BEYOND : span.bottom;
}

static void add_span(maker *make, size_t first, ws_span span)
{
    look_of_piece *look = &make->looks[span.piece];
    if (!look->is_known)
        *look = learn_piece(make->model, &make->cell->pieces[span.piece]);
    if (!look->is_present)
        return;
    ws_layer layer = look->layer;
    bool hides = layer.is_surface || !layer.is_sky;
    layer.span_top = span.top;
    layer.top = hides ? WS_MIN(span.top + look->raise, WS_BEYOND) : bottom_of(span);
    if (make->layers.count == first && (span.bottom != WS_BOTTOMLESS || !hides))
        (void)WS_PUSH(make->arena, &make->layers, no_ground);
    if (make->layers.count > first) {
        ws_layer *below = &make->layers.items[make->layers.count - 1];
        below->is_surface = below->is_surface && below->span_top < span.bottom;
        below->is_under_sky = !hides;
        below->ceiling = hides ? span.bottom : WS_BEYOND;
        below->top = WS_MIN(below->top, below->ceiling);
    }
    (void)WS_PUSH(make->arena, &make->layers, layer);
}

/* Sets the flags that speak of later layers, and returns a hash. */
static uint64_t finish_column(ws_layer *layers, size_t count)
{
    bool has_air = false, has_cost = false;
    uint64_t hash = 0;
    for (size_t i = count; i-- > 0;) {
        ws_layer *layer = &layers[i];
        has_cost |= layer->has_cost;
        layer->has_cost = has_cost;
        layer->is_topmost = !has_air;
        layer->is_terrain = i + 1 == count;
        has_air |= layer->top < layer->ceiling && !(i && layer[-1].is_under_sky);
        hash = (hash + (uint64_t)(layer->top + layer->ceiling * 8191) * 8191 + layer->entry) *
               UINT64_C(0x9E3779B97F4A7C15);
    }
    return hash;
}

static bool is_same_column(const ws_layer *a, const ws_layer *b, size_t count)
{
    size_t same = 0;
    while (same < count && a[same].top == b[same].top && a[same].ceiling == b[same].ceiling &&
           a[same].span_top == b[same].span_top && a[same].entry == b[same].entry &&
           a[same].is_surface == b[same].is_surface && a[same].is_under_sky == b[same].is_under_sky)
        same++;
    return same == count;
}

/* Returns its first layer. */
static uint32_t add_column(maker *make, uint32_t x, uint32_t y)
{
    const ws_cell *cell = make->cell;
    uint32_t tile = y * cell->side + x;
    size_t first = make->layers.count;
    for (uint32_t i = ws__first_under(cell, tile); i < ws__first_under(cell, tile + 1); i++)
        add_span(make, first, cell->under[i]);
    add_span(make, first,
             (ws_span){ws__cell_bottom(cell, tile), ws__cell_floor(cell, x, y), ws__cell_index(cell, x, y)});
    if (make->layers.count == first || make->arena->failed)
        return 0;
    ws_layer *layers = make->layers.items;
    uint32_t *recent =
        &make->recent[finish_column(layers + first, make->layers.count - first) >> (64 - RECENT_BITS)];
    if (is_same_column(layers + *recent, layers + first, make->layers.count - first))
        make->layers.count = first;
    else
        *recent = (uint32_t)first;
    return *recent;
}

/* The part of the tract from tile (left, top) of the map on that lies in one cell. */
static void add_part(maker *make, const ws_surroundings *surroundings, int64_t left, int64_t top)
{
    uint32_t side = make->model->side, size = WS_MIN(side, WS_TRACT_SIDE);
    int shift = __builtin_ctz(side);
    if (left != (int32_t)left || top != (int32_t)top)
        return;
    make->cell = surroundings->cell(surroundings->context, left >> shift, top >> shift);
    make->looks = make->cell ? WS_NEW(make->arena, look_of_piece, make->cell->piece_count) : NULL;
    uint32_t *firsts = make->firsts + ws__tract_place(left, top);
    for (uint32_t y = 0; make->looks && y < size; y++)
        for (uint32_t x = 0; x < size; x++)
            firsts[ws__tract_place(x, y)] =
                add_column(make, ((uint32_t)left & (side - 1)) + x, ((uint32_t)top & (side - 1)) + y);
}

static int square_of(ws_leap leap)
{
    return WS_MIN(leap.columns, leap.rows);
}

/* The largest square from a tile, drawn out along its row or its column. Each of the tiles beside it, below
   it and across from it has NULL unless its column is the same. */
static ws_leap leap_from(const ws_leap *beside, const ws_leap *below, const ws_leap *across)
{
    int square = beside && below && across
                     ? 1 + WS_MIN(square_of(*across), WS_MIN(square_of(*beside), square_of(*below)))
                     : 0;
    int columns = beside && square_of(*beside) >= square ? beside->columns + 1 : square;
    int rows = below && square_of(*below) >= square ? below->rows + 1 : square;
    return columns > rows ? (ws_leap){(uint8_t)columns, (uint8_t)square}
                          : (ws_leap){(uint8_t)square, (uint8_t)rows};
}

/* From the quadrant's far corner back. */
static void find_leaps(ws_tract *tract, int32_t sign_x, int32_t sign_y)
{
    ptrdiff_t down = (ptrdiff_t)sign_y * WS_TRACT_PITCH;
    for (int64_t row = 0; row < WS_TRACT_SIDE; row++) {
        for (int64_t column = 0; column < WS_TRACT_SIDE; column++) {
            int64_t place = ws__tract_place(sign_x > 0 ? ~column : column, sign_y > 0 ? ~row : row);
            const uint32_t *first = &tract->firsts[place];
            ws_leap *leap = &tract->leaps[ws__quadrant(sign_x, sign_y)][place];
            *leap = leap_from(column && first[sign_x] == *first ? leap + sign_x : NULL,
                              row && first[down] == *first ? leap + down : NULL,
                              column && row && first[down + sign_x] == *first ? leap + down + sign_x : NULL);
        }
    }
}

static void survey(ws_tract *tract)
{
    uint32_t changes = 0;
    for (size_t i = 0; i < WS_COUNT_OF(tract->peaks); i++)
        tract->peaks[i] = -WS_BEYOND;
    for (int64_t y = 0; y < WS_TRACT_SIDE; y++) {
        for (int64_t x = 0; x < WS_TRACT_SIDE; x++) {
            uint32_t first = tract->firsts[ws__tract_place(x, y)];
            const ws_layer *layer = &tract->layers[first];
            while (layer->ceiling != WS_BEYOND)
                layer++;
            int64_t *peak = &tract->peaks[ws__tract_block(x, y)];
            *peak = WS_MAX(*peak, layer->is_under_sky ? WS_BEYOND : layer->top);
            changes += first != tract->firsts[ws__tract_place(x + 1, y + 1)];
        }
    }
    tract->is_rough = changes > WS_TRACT_SIDE * WS_TRACT_SIDE * 2 / 3;
    tract->peak = -WS_BEYOND;
    for (size_t i = 0; i < WS_COUNT_OF(tract->peaks); i++)
        tract->peak = WS_MAX(tract->peak, tract->peaks[i]);
}

static ws_tract *assemble(const maker *make)
{
    size_t layer_bytes = make->layers.count * sizeof(ws_layer);
    ws_tract *tract = malloc(sizeof *tract + layer_bytes);
    if (!tract)
        return NULL;
    tract->bytes = sizeof *tract + layer_bytes;
    memcpy(tract->layers, make->layers.items, layer_bytes);
    memcpy(tract->firsts, make->firsts, sizeof tract->firsts);
    survey(tract);
    for (int32_t sign_y = -1; !tract->is_rough && sign_y <= 1; sign_y += 2)
        for (int32_t sign_x = -1; sign_x <= 1; sign_x += 2)
            find_leaps(tract, sign_x, sign_y);
    return tract;
}

ws_tract *ws__make_tract(const ws_model *model, const ws_surroundings *surroundings, int32_t x, int32_t y,
                         ws_arena *scratch)
{
    maker make = {.model = model, .arena = scratch, .firsts = WS_NEW(scratch, uint32_t, WS_TRACT_PLACES)};
    WS_PREPARE(scratch, &make.layers, WS_TRACT_PLACES);
    if (!make.firsts || !WS_PUSH(scratch, &make.layers, no_ground))
        return NULL;
    for (uint32_t top = 0; top < WS_TRACT_SIDE; top += model->side)
        for (uint32_t left = 0; left < WS_TRACT_SIDE; left += model->side)
            add_part(&make, surroundings, (int64_t)x * WS_TRACT_SIDE + left,
                     (int64_t)y * WS_TRACT_SIDE + top);
    return scratch->failed ? NULL : assemble(&make);
}
