/* A far view from above: the squares of the summary tree. */
#include "tools/picture/colours.h"

#include <math.h>

typedef struct heat_painter {
    const map_view *view;
    const canvas *band;
} heat_painter;

static bool paint_square(void *context, const ws_square *square)
{
    const heat_painter *painter = context;
    const map_view *view = painter->view;
    ws_box box;
    if (!map_view_place_square(view, square, &box))
        return true;
    spot from = map_view_project(view, box.x0, box.y0, 0),
         to = map_view_project(view, box.x1 + 1.0, box.y1 + 1.0, 0);
    canvas_fill(
        painter->band,
        (area){(int64_t)floor(from.x), (int64_t)floor(from.y), (int64_t)ceil(to.x), (int64_t)ceil(to.y)},
        colour_of_square(view, square));
    return true;
}

ws_status paint_heat(const map_view *view, const canvas *band, ws_box box, ws_error *error)
{
    int64_t rim = map_view_least_square(view); /* an island beside the band may be drawn into it */
    map_view_clip(view, (area){box.x0 - rim, box.y0 - rim, box.x1 + rim + 1, box.y1 + rim + 1}, &box);
    return ws_snapshot_squares(view->snapshot, view->map, box, map_view_square_side(view), paint_square,
                               &(heat_painter){view, band}, error);
}
