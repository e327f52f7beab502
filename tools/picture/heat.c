/* A far view from above: the squares of the summary tree. */
#include "tools/picture/colours.h"

#include <math.h>

typedef struct heat_painter {
    const view *sight;
    const canvas *band;
} heat_painter;

static bool paint_square(void *context, const ws_square *square)
{
    const heat_painter *painter = context;
    const view *sight = painter->sight;
    ws_box box = square->bounds;
    if (!view_clip(sight, (area){box.x0, box.y0, (int64_t)box.x1 + 1, (int64_t)box.y1 + 1}, &box))
        return true;
    spot from = view_project(sight, box.x0, box.y0, 0),
         to = view_project(sight, box.x1 + 1.0, box.y1 + 1.0, 0);
    canvas_fill(
        painter->band,
        (area){(int64_t)floor(from.x), (int64_t)floor(from.y), (int64_t)ceil(to.x), (int64_t)ceil(to.y)},
        colour_of_square(sight, square));
    return true;
}

ws_status paint_heat(const view *sight, const canvas *band, ws_box box, ws_error *error)
{
    return ws_snapshot_squares(sight->snapshot, sight->map, box, view_square_side(sight), paint_square,
                               &(heat_painter){sight, band}, error);
}
