#include "partition/import/kit_spans.h"

#include "partition/columns.h"
#include "partition/text/words.h"

#include <inttypes.h>

#define SPAN_FORM "[x, y, bottom, top, \"module\"]"

struct ws_listed_span {
    int32_t cell_x, cell_y;
    uint32_t tile; /* in the cell, row by row */
    uint32_t number;
    ws_span span;
    const cJSON *value;
};

static ws_status read_tile(const ws_kit_spans *spans, uint32_t side, ws_listed_span *listed)
{
    const ws_map_rows *map = spans->map;
    int32_t x = 0, y = 0;
    WS_TRY(ws__json_int32(spans->json, listed->value->child, INT32_MIN, INT32_MAX, &x));
    WS_TRY(ws__json_int32(spans->json, listed->value->child->next, INT32_MIN, INT32_MAX, &y));
    int64_t last_x = (int64_t)map->x + map->width - 1, last_y = (int64_t)map->y + map->height - 1;
    if (x < map->x || x > last_x || y < map->y || y > last_y)
        return WS_JSON_FAIL(spans->json, listed->value,
                            "(%d, %d) is outside the scene %s, whose rows cover (%d, %d) to (%" PRId64
                            ", %" PRId64 "); move the span, or extend the rows with spaces",
                            x, y, WS_QUOTE(map->id), map->x, map->y, last_x, last_y);
    uint32_t column = (uint32_t)x % side, row = (uint32_t)y % side;
    listed->cell_x = (int32_t)(((int64_t)x - column) / side);
    listed->cell_y = (int32_t)(((int64_t)y - row) / side);
    listed->tile = row * side + column;
    return WS_OK;
}

static ws_status read_heights(const ws_json *json, const cJSON *bottom, ws_listed_span *listed)
{
    ws_span *span = &listed->span;
    *span = (ws_span){.bottom = WS_BOTTOMLESS, .top = INT32_MAX};
    if (!cJSON_IsNull(bottom))
        WS_TRY(ws__json_int32(json, bottom, WS_BOTTOMLESS + 1, INT32_MAX - 1, &span->bottom));
    if (!cJSON_IsNull(bottom->next))
        WS_TRY(ws__json_int32(json, bottom->next, INT32_MIN, INT32_MAX, &span->top));
    if (span->bottom != WS_BOTTOMLESS && span->top <= span->bottom)
        return WS_JSON_FAIL(json, listed->value,
                            "the span's top, %d, is not above its bottom, %d; a span is " SPAN_FORM
                            " and at least 1 thick",
                            span->top, span->bottom);
    return WS_OK;
}

static ws_status read_piece(const ws_json *json, const cJSON *name, bool endless, ws_palette *palette,
                            uint32_t *piece)
{
    if (!cJSON_IsString(name))
        return WS_JSON_EXPECTED(json, name, "a module's id in quotes");
    const ws_module *module = ws__rules_module(&palette->rules, name->valuestring);
    if (!module)
        return WS_JSON_FAIL(json, name,
                            "the module %s is not defined; correct it, or give \"modules\" {\"id\": %s, "
                            "\"walkable\": true or false}",
                            WS_QUOTE(name->valuestring), WS_QUOTE(name->valuestring));
    uint16_t index = 0;
    WS_TRY(ws__palette_module(palette, module, &index));
    if (endless) {
        ws_piece ceiling = {.module = palette->pieces.items[index].module, .overrides = WS_OVERRIDE_ENDLESS};
        WS_TRY(ws__palette_piece(palette, ceiling, &index));
    }
    *piece = index;
    return WS_OK;
}

static ws_status read_span(const ws_kit_spans *spans, ws_palette *palette, ws_listed_span *listed)
{
    if (!cJSON_IsArray(listed->value) || cJSON_GetArraySize(listed->value) != 5)
        return WS_JSON_EXPECTED(spans->json, listed->value, SPAN_FORM);
    const cJSON *bottom = cJSON_GetArrayItem(listed->value, 2), *top = bottom->next;
    WS_TRY(read_tile(spans, palette->source->reading->cell_side, listed));
    WS_TRY(read_heights(spans->json, bottom, listed));
    return read_piece(spans->json, top->next, cJSON_IsNull(top), palette, &listed->span.piece);
}

static int in_cutting_order(const void *left, const void *right)
{
    const ws_listed_span *a = left, *b = right;
    const int64_t gaps[] = {(int64_t)a->cell_y - b->cell_y, (int64_t)a->cell_x - b->cell_x,
                            (int64_t)a->tile - b->tile, (int64_t)a->span.bottom - b->span.bottom,
                            (int64_t)a->number - b->number};
    for (size_t i = 0; i < WS_COUNT_OF(gaps); i++)
        if (gaps[i])
            return gaps[i] < 0 ? -1 : 1;
    return 0;
}

ws_status ws__kit_spans_read(const ws_json *json, const cJSON *list, const ws_map_rows *map,
                             ws_palette *palette, ws_kit_spans *spans)
{
    *spans = (ws_kit_spans){.json = json, .map = map};
    WS_TRY(ws__json_list(json, list));
    if (!list)
        return WS_OK;
    ws_listed_span *listed = WS_RESERVE(palette->arena, ws_listed_span, (size_t)cJSON_GetArraySize(list));
    if (!listed)
        return WS_OUT_OF_MEMORY(json->error);
    uint32_t count = 0;
    for (const cJSON *value = list->child; value; value = value->next, count++) {
        listed[count] = (ws_listed_span){.number = count, .value = value};
        WS_TRY(read_span(spans, palette, &listed[count]));
    }
    qsort(listed, count, sizeof *listed, in_cutting_order);
    spans->next = listed;
    spans->end = listed + count;
    return WS_OK;
}

static ws_status refuse_overlap(const ws_kit_spans *spans, const ws_tiles *tiles, bool with_ground,
                                int32_t top)
{
    const ws_listed_span *upper = spans->next;
    int64_t x = (int64_t)tiles->x * tiles->side + upper->tile % tiles->side;
    int64_t y = (int64_t)tiles->y * tiles->side + upper->tile / tiles->side;
    if (with_ground)
        return WS_JSON_FAIL(spans->json, upper->value,
                            "this span overlaps the ground that \"rows\" gives (%" PRId64 ", %" PRId64
                            "), which is solid up to %d; raise its bottom, lower that floor, or put a space "
                            "in the row",
                            x, y, top);
    return WS_JSON_FAIL(spans->json, upper->value,
                        "this span overlaps spans[%u] at (%" PRId64 ", %" PRId64
                        "); make one end at or below the bottom of the other",
                        upper[-1].number, x, y);
}

/* Appends the tile's ground, if it has any, and then its listed spans, up to `end`. */
static ws_status stack_column(ws_kit_spans *spans, const ws_listed_span *end, const ws_tiles *tiles,
                              uint32_t tile, ws_span *stacked, uint32_t *count)
{
    uint32_t first = *count;
    bool on_ground = tiles->indices[tile] != WS_ABSENT_PIECE;
    if (on_ground)
        stacked[(*count)++] =
            (ws_span){WS_BOTTOMLESS, tiles->floors ? tiles->floors[tile] : 0, tiles->indices[tile]};
    for (; spans->next < end && spans->next->tile == tile; spans->next++, on_ground = false) {
        ws_span span = spans->next->span;
        if (*count > first && (span.bottom == WS_BOTTOMLESS || span.bottom < stacked[*count - 1].top))
            return refuse_overlap(spans, tiles, on_ground, stacked[*count - 1].top);
        stacked[(*count)++] = span;
    }
    return WS_OK;
}

ws_status ws__kit_spans_pack(ws_kit_spans *spans, const ws_tiles *tiles, ws_arena *arena, ws_cell *cell)
{
    const ws_listed_span *end = spans->next;
    while (end != spans->end && end->cell_x == tiles->x && end->cell_y == tiles->y)
        end++;
    if (end == spans->next)
        return ws__cell_pack(tiles, arena, cell) ? WS_OK : WS_OUT_OF_MEMORY(spans->json->error);
    uint32_t area = tiles->side * tiles->side, count = 0;
    uint32_t *firsts = WS_RESERVE(arena, uint32_t, area + 1);
    ws_span *stacked = WS_RESERVE(arena, ws_span, area + (size_t)(end - spans->next));
    if (!firsts || !stacked)
        return WS_OUT_OF_MEMORY(spans->json->error);
    for (uint32_t tile = 0; tile < area; tile++) {
        firsts[tile] = count;
        WS_TRY(stack_column(spans, end, tiles, tile, stacked, &count));
    }
    firsts[area] = count;
    ws_columns columns = {tiles->x,           tiles->y, tiles->side, tiles->pieces,
                          tiles->piece_count, firsts,   stacked};
    return ws__cell_pack_columns(&columns, arena, cell) ? WS_OK : WS_OUT_OF_MEMORY(spans->json->error);
}
