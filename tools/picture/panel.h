/* One map's place in a whole picture. */
#ifndef PICTURE_PANEL_H
#define PICTURE_PANEL_H

#include "tools/picture/marks.h"

typedef struct panel {
    map_view view;
    int64_t width, height; /* pixels */
    area frame;
    area caption; /* on a sheet of several */
    marks found;
} panel;

/* Opens the view, and makes it as large as the request's scale or else `size` allow. */
ws_status panel_fit(panel *part, ws_snapshot *snapshot, const ws_map *map, const picture_request *request,
                    uint32_t size, ws_error *error);

/* Pixels across a tile. */
double panel_scale(const panel *part);

/* Moves a fitted panel to its corner, and finds its marks. */
ws_status panel_place(panel *part, int64_t left, int64_t top, ws_error *error);

ws_status panel_paint(const panel *part, const picture_request *request, const canvas *band, ws_error *error);

#endif
