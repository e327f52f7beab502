/* From the names and sizes of a heightmap's files to their places. */
#include "partition/import/heightmap/mosaic.h"
#include "partition/import/heightmap/tile_names.h"

enum {
    MOST_SLOTS_PER_TILE = 64,
    MOST_COLUMNS = 512,   /* a row of tiles is open at once */
    MOST_HELD = 128 << 20 /* bytes, by such a row */
};

static ws_status find_extent(const ws_mosaic *mosaic, const char *const *paths, size_t count,
                             ws_tile_name *names, ws_box *extent)
{
    *extent = (ws_box){INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    for (size_t i = 0; i < count; i++) {
        if (count == 1)
            names[i] = (ws_tile_name){.path = paths[i]};
        else if (!ws__tile_name(paths[i], &names[i]) || !ws__same_tile_set(names, &names[i]))
            return WS_FAIL(mosaic->source->error, WS_BAD_INPUT,
                           "%s: is no tile of the same set as %s; keep one set, named NAME_x0_y0 or NAME_0_0",
                           paths[i], paths[0]);
        *extent = (ws_box){WS_MIN(extent->x0, names[i].x), WS_MIN(extent->y0, names[i].y),
                           WS_MAX(extent->x1, names[i].x), WS_MAX(extent->y1, names[i].y)};
    }
    return WS_OK;
}

static ws_status make_slots(ws_mosaic *mosaic, ws_box extent, const char *path, size_t count)
{
    mosaic->first_column = extent.x0;
    mosaic->first_row = extent.y0;
    mosaic->columns = (uint32_t)(extent.x1 - extent.x0 + 1);
    mosaic->rows = (uint32_t)(extent.y1 - extent.y0 + 1);
    uint64_t slots = (uint64_t)mosaic->columns * mosaic->rows;
    if (slots > count * MOST_SLOTS_PER_TILE)
        return WS_FAIL(mosaic->source->error, WS_BAD_INPUT,
                       "%s: the numbers in the names of its set's %zu files span %u x %u tiles; rename those "
                       "that are no tiles of one map",
                       path, count, mosaic->columns, mosaic->rows);
    if (mosaic->columns > MOST_COLUMNS)
        return WS_FAIL(mosaic->source->error, WS_BAD_INPUT,
                       "%s: its set is %u tiles wide, past the limit of %d; export larger tiles", path,
                       mosaic->columns, MOST_COLUMNS);
    mosaic->slots = WS_NEW(&mosaic->arena, ws_mosaic_slot, slots);
    return mosaic->slots ? WS_OK : WS_OUT_OF_MEMORY(mosaic->source->error);
}

static ws_status note_size(ws_mosaic *mosaic, const ws_image *image, ws_mosaic_slot *slot)
{
    if (mosaic->range && mosaic->range != ws__sheet_range(image))
        return WS_FAIL(mosaic->source->error, WS_BAD_INPUT,
                       "%s: its samples go up to %u, and those of other tiles to %u; export them all alike",
                       image->path, ws__sheet_range(image) - 1, mosaic->range - 1);
    if (mosaic->columns > 1 && (uint64_t)image->held_bytes * mosaic->columns > MOST_HELD)
        return WS_FAIL(mosaic->source->error, WS_BAD_INPUT,
                       "%s: a row of %u such tiles would take over 128 MiB; save them without interlacing",
                       image->path, mosaic->columns);
    *slot = (ws_mosaic_slot){image->path, image->width, image->height};
    mosaic->range = ws__sheet_range(image);
    mosaic->headerless = image->headerless;
    mosaic->tile_width = WS_MAX(mosaic->tile_width, image->width);
    mosaic->tile_height = WS_MAX(mosaic->tile_height, image->height);
    return WS_OK;
}

/* Rows are always read as they are stored. Files that are upside down thus join in the reverse order, and
   the transform turns the whole over. */
static ws_status place_file(ws_mosaic *mosaic, const ws_tile_name *name)
{
    uint32_t row = (uint32_t)(name->y - mosaic->first_row);
    if (mosaic->settings->flip_y != mosaic->settings->flip_tiles)
        row = mosaic->rows - 1 - row;
    ws_mosaic_slot *slot =
        &mosaic->slots[(size_t)row * mosaic->columns + (uint32_t)(name->x - mosaic->first_column)];
    if (slot->path)
        return WS_FAIL(mosaic->source->error, WS_BAD_INPUT,
                       "%s: is tile (%d, %d), and so is %s; name it once", name->path, name->x, name->y,
                       slot->path);
    ws_image *image;
    ws_status status = ws__sheet_open(mosaic->source, name->path, mosaic->settings, &image);
    return ws__image_close(image, status == WS_OK ? note_size(mosaic, image, slot) : status);
}

static ws_status check_sizes(const ws_mosaic *mosaic)
{
    const ws_mosaic_slot *slot = mosaic->slots;
    for (uint32_t row = 0; row < mosaic->rows; row++) {
        for (uint32_t column = 0; column < mosaic->columns; column++, slot++) {
            bool narrow = slot->width < mosaic->tile_width && column + 1 < mosaic->columns;
            bool low = slot->height < mosaic->tile_height && row + 1 < mosaic->rows;
            if (slot->path && (narrow || low))
                return WS_FAIL(
                    mosaic->source->error, WS_BAD_INPUT,
                    "%s: has %u x %u samples, but other tiles of its set have %u x %u; export them all "
                    "at one size",
                    slot->path, slot->width, slot->height, mosaic->tile_width, mosaic->tile_height);
        }
    }
    return WS_OK;
}

static void warn_of_gaps(const ws_mosaic *mosaic, const char *path, size_t count)
{
    size_t slots = (size_t)mosaic->columns * mosaic->rows, gap = 0;
    if (count == slots)
        return;
    while (mosaic->slots[gap].path)
        gap++;
    size_t row = gap / mosaic->columns;
    if (mosaic->settings->flip_y != mosaic->settings->flip_tiles)
        row = mosaic->rows - 1 - row;
    ws__warn(mosaic->source->reading->observer,
             "%s: its set lacks %zu of %u x %u tiles, such as x %d, y %d; the map has no ground there", path,
             slots - count, mosaic->columns, mosaic->rows,
             mosaic->first_column + (int)(gap % mosaic->columns), mosaic->first_row + (int)row);
}

ws_status ws__mosaic_lay_out(ws_mosaic *mosaic, const char *const *paths, size_t count)
{
    ws_box extent;
    ws_tile_name *names = WS_NEW(&mosaic->arena, ws_tile_name, count);
    if (!names)
        return WS_OUT_OF_MEMORY(mosaic->source->error);
    WS_TRY(find_extent(mosaic, paths, count, names, &extent));
    WS_TRY(make_slots(mosaic, extent, paths[0], count));
    for (size_t i = 0; i < count; i++)
        WS_TRY(place_file(mosaic, &names[i]));
    WS_TRY(check_sizes(mosaic));
    warn_of_gaps(mosaic, paths[0], count);
    return WS_OK;
}
