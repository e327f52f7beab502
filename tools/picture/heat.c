/* A far view from above: the squares of the summary tree. */
#include "tools/picture/colours.h"

#include <math.h>

typedef struct heat_painter {
    const map_view *sight;
    const canvas *band;
} heat_painter;

static bool paint_square(void *context, const ws_square *square)
{
    const heat_painter *painter = context;
    const map_view *sight = painter->sight;
    ws_box box;
    if (!map_view_place_square(sight, square, &box))
        return true;
    spot from = map_view_project(sight, box.x0, box.y0, 0),
         to = map_view_project(sight, box.x1 + 1.0, box.y1 + 1.0, 0);
    canvas_fill(
        painter->band,
        (area){(int64_t)floor(from.x), (int64_t)floor(from.y), (int64_t)ceil(to.x), (int64_t)ceil(to.y)},
        colour_of_square(sight, square));
    return true;
}

ws_status paint_heat(const map_view *sight, const canvas *band, ws_box box, ws_error *error)
{
    int64_t rim = map_view_least_square(sight); /* an island beside the band may be drawn into it */
    map_view_clip(sight, (area){box.x0 - rim, box.y0 - rim, box.x1 + rim + 1, box.y1 + rim + 1}, &box);
    return ws_snapshot_squares(sight->snapshot, sight->map, box, map_view_square_side(sight), paint_square,
                               &(heat_painter){sight, band}, error);
}
