#include "partition/import/cutter.h"

#include "partition/import/band.h"
#include "partition/text/words.h"

#include <string.h>

/* The piece indices or the floors of a map. */
typedef struct channel {
    size_t tile_size; /* bytes */
    ws_band band;
    void *cell; /* side * side tiles; NULL if the map lacks this channel */
} channel;

typedef struct cutter {
    ws_source *source;
    const ws_palette *palette;
    const ws_map_rows *map;
    uint32_t side;
    channel indices, floors;
    int64_t band_top; /* the y of the first row that the bands hold */
    uint64_t cells_put;
    ws_arena scratch;
} cutter;

static ws_status put_cell(const ws_source *source, const ws_cell *cell, uint64_t *cells_put)
{
    const ws_sink *sink = source->reading->sink;
    if (ws__cell_is_blank(cell))
        return WS_OK;
    ++*cells_put;
    return sink->put_cell(sink->context, cell, source->error);
}

ws_status ws__put_tiles(const ws_source *source, const ws_tiles *tiles, ws_arena *scratch,
                        uint64_t *cells_put)
{
    ws_cell cell;
    ws__arena_reset(scratch);
    if (!ws__cell_pack(tiles, scratch, &cell))
        return WS_OUT_OF_MEMORY(source->error);
    return put_cell(source, &cell, cells_put);
}

static ws_status put_cut_tiles(cutter *cut, const ws_tiles *tiles)
{
    if (!cut->map->pack)
        return ws__put_tiles(cut->source, tiles, &cut->scratch, &cut->cells_put);
    ws_cell cell;
    ws__arena_reset(&cut->scratch);
    WS_TRY(cut->map->pack(cut->map->context, tiles, &cut->scratch, &cell));
    return put_cell(cut->source, &cell, &cut->cells_put);
}

static uint32_t place_in_cell(const cutter *cut, int64_t coordinate)
{
    return (uint32_t)((uint64_t)coordinate % cut->side);
}

static int32_t cell_holding(const cutter *cut, int64_t coordinate)
{
    return (int32_t)((coordinate - place_in_cell(cut, coordinate)) / cut->side);
}

/* Fills the channel's cell with `count` of the map's columns, from `column` on. The rest is zero: absent. */
static ws_status gather(const cutter *cut, channel *from, uint32_t column, uint32_t count)
{
    if (!from->cell)
        return WS_OK;
    size_t size = from->tile_size, side = cut->side;
    size_t corner =
        place_in_cell(cut, cut->band_top) * side + place_in_cell(cut, (int64_t)cut->map->x + column);
    if (count < side || from->band.row_count < side)
        memset(from->cell, 0, side * side * size);
    return ws__band_copy(&from->band, column * size, count * size, (char *)from->cell + corner * size,
                         side * size, cut->source->error);
}

static ws_status cut_band(cutter *cut)
{
    ws_tiles tiles = {.y = cell_holding(cut, cut->band_top),
                      .side = cut->side,
                      .pieces = cut->palette->pieces.items,
                      .piece_count = (uint32_t)cut->palette->pieces.count,
                      .indices = cut->indices.cell,
                      .floors = cut->floors.cell};
    size_t rows = cut->indices.band.row_count;
    for (uint32_t column = 0, count; rows && column < cut->map->width; column += count) {
        int64_t x = (int64_t)cut->map->x + column;
        count = WS_MIN(cut->side - place_in_cell(cut, x), cut->map->width - column);
        tiles.x = cell_holding(cut, x);
        WS_TRY(gather(cut, &cut->indices, column, count));
        WS_TRY(gather(cut, &cut->floors, column, count));
        WS_TRY(put_cut_tiles(cut, &tiles));
        WS_TRY(ws__source_advance(cut->source, rows * count));
    }
    cut->band_top += (int64_t)rows;
    ws__band_clear(&cut->indices.band);
    ws__band_clear(&cut->floors.band);
    return WS_OK;
}

static ws_status cut_rows(cutter *cut)
{
    const ws_map_rows *map = cut->map;
    for (uint32_t number = 0; !map->height || number < map->height; number++) {
        ws_map_row row = {.number = number,
                          .indices = ws__band_next_row(&cut->indices.band),
                          .floors = map->has_floors ? ws__band_next_row(&cut->floors.band) : NULL};
        WS_TRY(map->read(map->context, &row));
        if (row.past_end)
            break;
        WS_TRY(ws__band_keep_row(&cut->indices.band, cut->source->error));
        if (map->has_floors)
            WS_TRY(ws__band_keep_row(&cut->floors.band, cut->source->error));
        if (place_in_cell(cut, (int64_t)map->y + number + 1) == 0)
            WS_TRY(cut_band(cut));
        else if (cut->indices.band.file) /* filling such a band takes long enough to want to stop it */
            WS_TRY(ws__source_report(cut->source));
    }
    return cut_band(cut);
}

static ws_status open_channel(const cutter *cut, channel *opened, size_t tile_size)
{
    uint32_t most_rows = cut->map->height ? WS_MIN(cut->map->height, cut->side) : cut->side;
    opened->tile_size = tile_size;
    opened->cell = malloc(tile_size * cut->side * cut->side);
    if (!opened->cell)
        return WS_OUT_OF_MEMORY(cut->source->error);
    return ws__band_open(&opened->band, tile_size * cut->map->width, most_rows, cut->source->error);
}

static void close_channel(channel *closed)
{
    ws__band_close(&closed->band);
    free(closed->cell);
}

static ws_status cut_whole_map(cutter *cut)
{
    const ws_sink *sink = cut->source->reading->sink;
    ws_error *error = cut->source->error;
    ws_map_header header = {.id = cut->map->id,
                            .label = cut->map->label,
                            .transform = cut->map->transform ? *cut->map->transform : WS_IDENTITY};
    WS_TRY(open_channel(cut, &cut->indices, sizeof(uint16_t)));
    if (cut->map->has_floors)
        WS_TRY(open_channel(cut, &cut->floors, sizeof(int32_t)));
    WS_TRY(sink->begin_map(sink->context, &header, error));
    WS_TRY(cut_rows(cut));
    if (!cut->cells_put)
        return WS_FAIL(error, WS_BAD_INPUT,
                       "%s: the map %s has no tiles, only absent ones; draw some, or remove it",
                       cut->source->header.path, WS_QUOTE(cut->map->id));
    WS_TRY(sink->end_map(sink->context, error));
    return ws__source_report(cut->source);
}

ws_status ws__cut_map(ws_source *source, const ws_palette *palette, const ws_map_rows *map)
{
    cutter cut = {.source = source,
                  .palette = palette,
                  .map = map,
                  .side = source->reading->cell_side,
                  .band_top = map->y};
    ws_status status = cut_whole_map(&cut);
    close_channel(&cut.indices);
    close_channel(&cut.floors);
    ws__arena_free(&cut.scratch);
    return status;
}
