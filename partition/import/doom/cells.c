/* Cuts the map into cells. A column is a floor and a ceiling, or one span of wall where the map ends. */
#include "partition/columns.h"
#include "partition/import/doom/map.h"

#include <string.h>

typedef enum part {
    FLOOR,
    CEILING,
    BLOCKED_FLOOR,
    WALL
} part;

typedef struct cutter {
    ws_doom_map *map;
    const ws_sink *sink;
    uint32_t side;
    uint32_t *firsts;
    ws_span *spans;
    ws_floor_plan plan;

    /* Of one cell. */
    ws_arena scratch;
    WS_LIST(ws_piece) pieces;
    ws_table numbers; /* what a piece is made from, to its place + 1 */
    uint64_t last_recipes[2];
    uint32_t last_numbers[2];
} cutter;

bool ws__doom_is_door(const ws_doom_map *map, uint16_t sector)
{
    const ws_doom_sector *record = &map->level.sectors.items[sector];
    ws_doom_gap shown = ws__doom_shown(map, sector);
    return record->ceiling <= record->floor && shown.ceiling > shown.floor;
}

static ws_status make_piece(cutter *cut, uint16_t sector, part which, uint32_t lock, ws_piece *piece)
{
    static const uint8_t overrides[] = {[CEILING] = WS_OVERRIDE_ENDLESS,
                                        [BLOCKED_FLOOR] = WS_OVERRIDE_WALKABLE,
                                        [WALL] = WS_OVERRIDE_ENDLESS};
    ws_error *error = cut->map->source->error;
    *piece = (ws_piece){.overrides = lock ? WS_OVERRIDE_KEY : overrides[which]};
    if ((which == FLOOR || which == BLOCKED_FLOOR) && ws__doom_is_door(cut->map, sector))
        piece->overrides |= WS_OVERRIDE_DOOR;
    if (which == WALL)
        return cut->sink->name(cut->sink->context, "wall", &piece->module, error);
    piece->module = cut->plan.sectors.items[sector].modules[which == CEILING];
    if (!lock)
        return WS_OK;
    const char *key = ws__doom_require(cut->map, lock);
    return key ? cut->sink->name(cut->sink->context, key, &piece->traits.key, error)
               : WS_OUT_OF_MEMORY(error);
}

static ws_status find_piece(cutter *cut, uint16_t sector, part which, uint32_t lock, uint32_t *number)
{
    ws_source *source = cut->map->source;
    uint64_t recipe = ws__doom_pair(lock, 4U * sector + which + 1);
    size_t slot = which == CEILING;
    if (cut->last_recipes[slot] != recipe) {
        uint64_t *known = ws__table_entry(&cut->numbers, recipe);
        if (!known)
            return WS_OUT_OF_MEMORY(source->error);
        if (!*known) {
            ws_piece piece;
            WS_TRY(make_piece(cut, sector, which, lock, &piece));
            if (!WS_PUSH(&cut->scratch, &cut->pieces, piece))
                return WS_OUT_OF_MEMORY(source->error);
            *known = cut->pieces.count;
        }
        cut->last_recipes[slot] = recipe;
        cut->last_numbers[slot] = (uint32_t)*known - 1;
    }
    *number = cut->last_numbers[slot];
    return WS_OK;
}

static bool borders_on_map(const ws_doom_map *map, uint32_t column, uint32_t row)
{
    for (uint32_t y = row ? row - 1 : 0; y <= row + 1 && y < map->height; y++)
        for (uint32_t x = column ? column - 1 : 0; x <= column + 1 && x < map->width; x++)
            if (map->sector_at[y * map->width + x] != WS_DOOM_NO_SECTOR)
                return true;
    return false;
}

static ws_status add_column(cutter *cut, uint32_t column, uint32_t row, uint32_t *count)
{
    const ws_doom_map *map = cut->map;
    uint32_t tile = row * map->width + column;
    uint16_t sector = map->sector_at[tile];
    ws_span *spans = cut->spans + *count;
    if (sector == WS_DOOM_NO_SECTOR) {
        if (!borders_on_map(map, column, row))
            return WS_OK;
        spans[0] = (ws_span){WS_BOTTOMLESS, INT32_MAX, 0};
        ++*count;
        return find_piece(cut, sector, WALL, 0, &spans[0].piece);
    }
    ws_doom_gap gap = ws__doom_shown(map, sector);
    bool may_be_locked = !map->zones.items[map->zone_at[tile]].firm;
    spans[0] = (ws_span){WS_BOTTOMLESS, gap.floor, 0};
    spans[1] = (ws_span){gap.ceiling, INT32_MAX, 0};
    *count += 2;
    WS_TRY(find_piece(cut, sector, map->room_at[tile] ? FLOOR : BLOCKED_FLOOR,
                      may_be_locked ? (uint32_t)ws__table_get(&map->locks, tile) : 0, &spans[0].piece));
    return find_piece(cut, sector, CEILING, 0, &spans[1].piece);
}

static ws_status put_cell(cutter *cut, int32_t x, int32_t y)
{
    ws_doom_map *map = cut->map;
    uint32_t side = cut->side, count = 0, *first = cut->firsts;
    ws__arena_reset(&cut->scratch);
    ws__table_free(&cut->numbers);
    memset(&cut->pieces, 0, sizeof cut->pieces);
    cut->last_recipes[0] = cut->last_recipes[1] = 0;
    uint32_t left = (uint32_t)(x * (int32_t)side - map->left), top = (uint32_t)(y * (int32_t)side - map->top);
    for (uint32_t row = top; row != top + side; row++) {
        for (uint32_t column = left; column != left + side; column++) {
            *first++ = count;
            if (column < map->width && row < map->height)
                WS_TRY(add_column(cut, column, row, &count));
        }
    }
    *first = count;
    if (!count)
        return WS_OK;
    if (cut->pieces.count >= WS_MAX_PIECES)
        return WS_FAIL(map->source->error, WS_BAD_INPUT,
                       "%s: %s: a cell has too many sectors; give a smaller --cell", map->source->header.path,
                       map->lump_name);
    ws_cell cell;
    ws_columns columns = {x,           y,         side, cut->pieces.items, (uint32_t)cut->pieces.count,
                          cut->firsts, cut->spans};
    if (!ws__cell_pack_columns(&columns, &cut->scratch, &cell))
        return WS_OUT_OF_MEMORY(map->source->error);
    WS_TRY(cut->sink->put_cell(cut->sink->context, &cell, map->source->error));
    return ws__source_advance(map->source, (uint64_t)side * side);
}

static ws_status put_all(cutter *cut)
{
    ws_doom_map *map = cut->map;
    WS_TRY(ws__doom_draw_plan(map, &cut->plan));
    ws_map_header header = {
        .id = map->id,
        .floor_plan = &cut->plan,
        .transform = {.x_axis = {WS_DOOM_TILE, 0, 0}, .y_axis = {0, -WS_DOOM_TILE, 0}, .z_axis = {0, 0, 1}}};
    int32_t right = map->left + (int32_t)map->width - 1, bottom = map->top + (int32_t)map->height - 1;
    WS_TRY(cut->sink->begin_map(cut->sink->context, &header, map->source->error));
    for (int32_t y = ws_cell_of(map->top, cut->side); y <= ws_cell_of(bottom, cut->side); y++)
        for (int32_t x = ws_cell_of(map->left, cut->side); x <= ws_cell_of(right, cut->side); x++)
            WS_TRY(put_cell(cut, x, y));
    return cut->sink->end_map(cut->sink->context, map->source->error);
}

ws_status ws__doom_put_cells(ws_doom_map *map)
{
    const ws_reading *reading = map->source->reading;
    size_t area = (size_t)reading->cell_side * reading->cell_side;
    cutter cut = {map, reading->sink, reading->cell_side,
                  .firsts = WS_RESERVE(&map->arena, uint32_t, area + 1),
                  .spans = WS_RESERVE(&map->arena, ws_span, 2 * area)};
    ws_status status = map->arena.failed ? WS_OUT_OF_MEMORY(map->source->error) : put_all(&cut);
    ws__arena_free(&cut.scratch);
    ws__table_free(&cut.numbers);
    return status;
}
