/* The rows of a heightmap, joined from one row of its files at a time. */
#include "partition/import/heightmap/mosaic.h"

#include <string.h>

ws_status ws__mosaic_open_slot(const ws_mosaic *mosaic, const ws_mosaic_slot *slot, ws_image **image)
{
    WS_TRY(ws__sheet_open(mosaic->source, slot->path, mosaic->settings, image));
    if ((*image)->width == slot->width && (*image)->height == slot->height)
        return WS_OK;
    return WS_FAIL(mosaic->source->error, WS_BAD_INPUT, "%s: it changed while it was read; try again",
                   slot->path);
}

static ws_status measure(ws_heightmap *map, const char *path)
{
    const ws_mosaic *mosaic = map->mosaic;
    int64_t across = mosaic->tile_width - mosaic->overlap, down = mosaic->tile_height - mosaic->overlap;
    int64_t width = 0, height = 0, x = mosaic->first_column * across, y = mosaic->first_row * down;
    for (uint32_t row = 0; row < mosaic->rows; row++) {
        for (uint32_t column = 0; column < mosaic->columns; column++) {
            const ws_mosaic_slot *slot = &mosaic->slots[(size_t)row * mosaic->columns + column];
            width = WS_MAX(width, column * across + slot->width);
            height = WS_MAX(height, row * down + slot->height);
        }
    }
    if (width > WS_MAX_MAP_SIDE || height > INT32_MAX || WS_MIN(x, y) < INT32_MIN ||
        WS_MAX(x + width, y + height) > INT32_MAX)
        return WS_FAIL(
            mosaic->source->error, WS_BAD_INPUT,
            "%s: its set is over 16,777,216 samples wide, or leaves the 32-bit coordinates; check the "
            "numbers in the files' names",
            path);
    map->x = (int32_t)x;
    map->y = (int32_t)y;
    map->width = (uint32_t)width;
    map->height = (uint32_t)height;
    map->range = mosaic->range;
    return WS_OK;
}

ws_status ws__heightmap_open(ws_heightmap *map, const ws_source *source, const char *const *paths,
                             size_t count, const ws_heightmap_settings *settings)
{
    ws_mosaic *mosaic = calloc(1, sizeof *mosaic);
    *map = (ws_heightmap){.mosaic = mosaic};
    if (!mosaic)
        return WS_OUT_OF_MEMORY(source->error);
    mosaic->source = source;
    mosaic->settings = settings;
    WS_TRY(ws__mosaic_lay_out(mosaic, paths, count));
    mosaic->open = WS_NEW(&mosaic->arena, ws_image *, mosaic->columns);
    mosaic->spare_row = WS_RESERVE(&mosaic->arena, int32_t, mosaic->tile_width);
    if (mosaic->arena.failed)
        return WS_OUT_OF_MEMORY(source->error);
    WS_TRY(ws__mosaic_inspect_seams(mosaic));
    WS_TRY(measure(map, paths[0]));
    ws__heightmap_place(map);
    return WS_OK;
}

/* Where two tiles hold a sample, the later one's counts. */
static void lay_over(ws_mosaic *mosaic, const char *path, const int32_t *from, int32_t *to, uint32_t count)
{
    for (uint32_t x = 0; x < count; x++) {
        if (from[x] == WS_NO_SAMPLE)
            continue;
        if (to[x] != WS_NO_SAMPLE && to[x] != from[x] && !mosaic->warned_of_seam) {
            mosaic->warned_of_seam = true;
            ws__warn(mosaic->source->reading->observer,
                     "%s: an edge that it shares differs from its neighbour's (%d against %d), and its own "
                     "samples are taken; if tiles share no edges, set \"sharedEdges\": false in the rules' "
                     "\"heightmap\"",
                     path, from[x], to[x]);
        }
        to[x] = from[x];
    }
}

static ws_status read_tile(ws_mosaic *mosaic, const ws_mosaic_slot *slot, uint32_t y, ws_image **image,
                           int32_t *samples)
{
    if (y == 0)
        WS_TRY(ws__mosaic_open_slot(mosaic, slot, image));
    WS_TRY(ws__sheet_row(*image, y, mosaic->overlap ? mosaic->spare_row : samples));
    if (mosaic->overlap) {
        uint32_t shared = y == 0 ? slot->width : 1;
        lay_over(mosaic, slot->path, mosaic->spare_row, samples, shared);
        memcpy(samples + shared, mosaic->spare_row + shared, (slot->width - shared) * sizeof *samples);
    }
    if (y + 1 < slot->height)
        return WS_OK;
    ws_image *finished = *image;
    *image = NULL;
    return ws__image_close(finished, WS_OK);
}

/* Adds row `y` of each tile in a row of them. */
static ws_status read_tiles(ws_mosaic *mosaic, uint32_t row, uint32_t y, int32_t *samples)
{
    for (uint32_t column = 0; row < mosaic->rows && column < mosaic->columns; column++) {
        const ws_mosaic_slot *slot = &mosaic->slots[(size_t)row * mosaic->columns + column];
        if (y < slot->height)
            WS_TRY(read_tile(mosaic, slot, y, &mosaic->open[column],
                             samples + (size_t)column * (mosaic->tile_width - mosaic->overlap)));
    }
    return WS_OK;
}

ws_status ws__heightmap_row(ws_heightmap *map, int32_t *samples)
{
    ws_mosaic *mosaic = map->mosaic;
    uint32_t down = mosaic->tile_height - mosaic->overlap;
    uint32_t row = mosaic->next_y / down, y = mosaic->next_y % down;
    mosaic->next_y++;
    if (mosaic->columns > 1 || mosaic->rows > 1)
        for (size_t x = 0, width = map->width; x < width; x++)
            samples[x] = WS_NO_SAMPLE;
    if (mosaic->overlap && row > 0 && y == 0)
        WS_TRY(read_tiles(mosaic, row - 1, down, samples));
    return read_tiles(mosaic, row, y, samples);
}

static ws_status close_files(ws_mosaic *mosaic, ws_status status)
{
    for (uint32_t column = 0; mosaic->open && column < mosaic->columns; column++) {
        status = ws__image_close(mosaic->open[column], status);
        mosaic->open[column] = NULL;
    }
    return status;
}

ws_status ws__heightmap_rewind(ws_heightmap *map)
{
    map->mosaic->next_y = 0;
    return close_files(map->mosaic, WS_OK);
}

ws_status ws__heightmap_close(ws_heightmap *map, ws_status status)
{
    if (map->mosaic) {
        status = close_files(map->mosaic, status);
        ws__arena_free(&map->mosaic->arena);
        free(map->mosaic);
    }
    *map = (ws_heightmap){0};
    return status;
}
