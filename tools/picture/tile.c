/* A tile of the web map. */
#include "tools/base/failure.h"
#include "tools/picture/encode.h"
#include "tools/picture/map_view.h"

static ws_status paint_tile(void *painter, const canvas *band, ws_error *error)
{
    canvas_fill(band, band->clip, 0);
    return paint_view(painter, band, error);
}

ws_status picture_draw_tile(ws_snapshot *snapshot, const picture_tile *tile, ws_output output, void *context,
                            ws_error *error)
{
    if (tile->zoom < PICTURE_MIN_ZOOM || tile->zoom > PICTURE_MAX_ZOOM)
        return fail(error, WS_BAD_INPUT, "the zoom must be from %d to %d, not %d", PICTURE_MIN_ZOOM,
                    PICTURE_MAX_ZOOM, tile->zoom);
    map_view view;
    ws_status status = map_view_open(&view, snapshot, tile->map, error);
    if (status != WS_OK)
        return status;
    view.z = tile->z;
    map_view_set_overlays(&view, tile->overlays);
    view.block_pixels = 1U << greater(tile->zoom, 0);
    map_view_set_stride(&view, 1U << greater(-tile->zoom, 0));
    /* Beyond this there is no tile at any zoom, and the arithmetic would overflow. */
    int64_t farthest = (INT64_C(1) << 32) / view.stride;
    view.origin = (spot){(double)(-lesser(greater(tile->column, -farthest), farthest) * PICTURE_TILE_SIDE),
                         (double)(-lesser(greater(tile->row, -farthest), farthest) * PICTURE_TILE_SIDE)};
    return encode_png(
        &(encoding){PICTURE_TILE_SIDE, PICTURE_TILE_SIDE, true, paint_tile, &view, output, context}, error);
}

ws_status picture_heat_zoom(ws_snapshot *snapshot, const ws_map *map, int32_t *zoom, ws_error *error)
{
    map_view view;
    ws_status status = map_view_open(&view, snapshot, map, error);
    for (*zoom = 0; status == WS_OK && *zoom > PICTURE_MIN_ZOOM; --*zoom) {
        map_view_set_stride(&view, 1U << -*zoom);
        if (view.is_far)
            break;
    }
    return status;
}
