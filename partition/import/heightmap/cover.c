#include "partition/import/heightmap/cover.h"

#include "partition/import/heightmap/defaults.h"

static ws_status open_image(ws_ground_cover *cover, const char *path, ws_source *source, ws_palette *palette)
{
    ws_image_opener open = NULL;
    ws_status status = ws__image_opener(path, &open, source->error);
    if (status == WS_OK && !open)
        status = WS_FAIL(source->error, WS_BAD_INPUT, "%s: this is no PNG or PGM image", path);
    if (status != WS_OK) {
        ws__error_prefix(source->error,
                         "%s: heightmap.modules names an image by its path from the rules file",
                         source->header.path);
        return status;
    }
    WS_TRY(open(source, path, &cover->image));
    uint64_t across = (uint64_t)cover->image->width * cover->map->height;
    uint64_t down = (uint64_t)cover->image->height * cover->map->width;
    if (WS_MAX(across, down) - WS_MIN(across, down) > across / 16)
        ws__warn(source->reading->observer,
                 "%s: its %u x %u pixels are stretched over a heightmap of another shape, %u x %u", path,
                 cover->image->width, cover->image->height, cover->map->width, cover->map->height);
    cover->image_row = WS_RESERVE(&source->arena, uint16_t, cover->image->width);
    if (!cover->image_row)
        return WS_OUT_OF_MEMORY(source->error);
    return ws__image_pieces_open(cover->image, palette, &cover->pieces);
}

ws_status ws__cover_open(ws_ground_cover *cover, const ws_heightmap *map, const char *image_path,
                         ws_source *source, ws_palette *palette)
{
    *cover = (ws_ground_cover){.map = map, .lowest_dry = ws__lowest_dry_sample(map)};
    if (cover->lowest_dry)
        WS_TRY(ws__palette_module(palette, ws__rules_module(&palette->rules, "water"), &cover->water));
    if (image_path)
        return open_image(cover, image_path, source, palette);
    return ws__palette_module(palette, ws__rules_module(&palette->rules, "ground"), &cover->ground);
}

/* The pixel under the middle of a sample. */
static uint32_t stretched(uint32_t place, uint32_t samples, uint32_t pixels)
{
    return (uint32_t)((2 * (uint64_t)place + 1) * pixels / (2 * (uint64_t)samples));
}

static ws_status paint_from_image(ws_ground_cover *cover, uint32_t y, const int32_t *samples,
                                  uint16_t *indices)
{
    uint32_t width = cover->map->width, pixels = cover->image->width;
    while (cover->rows_read <= stretched(y, cover->map->height, cover->image->height))
        WS_TRY(ws__image_pieces_row(cover->pieces, cover->rows_read++, cover->image_row));
    for (uint32_t x = 0; x < width; x++) {
        uint16_t piece = cover->image_row[pixels == width ? x : stretched(x, width, pixels)];
        indices[x] = samples[x] == WS_NO_SAMPLE || piece == WS_ABSENT_PIECE ? WS_ABSENT_PIECE
                     : samples[x] < cover->lowest_dry                       ? cover->water
                                                                            : piece;
    }
    return WS_OK;
}

ws_status ws__cover_row(ws_ground_cover *cover, uint32_t y, const int32_t *samples, uint16_t *indices)
{
    if (cover->image)
        return paint_from_image(cover, y, samples, indices);
    const ws_ground_cover plain = *cover;
    for (size_t x = 0, width = plain.map->width; x < width; x++) {
        uint16_t piece = samples[x] < plain.lowest_dry ? plain.water : plain.ground;
        indices[x] = samples[x] == WS_NO_SAMPLE ? WS_ABSENT_PIECE : piece;
    }
    return WS_OK;
}
