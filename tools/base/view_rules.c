#include "tools/base/view_rules.h"

ws_status views_rules(ws_snapshot *snapshot, const ws_map *map, const ws_view_options *options,
                      ws_map_rules *rules, ws_error *error)
{
    const ws_map_rules *own;
    ws_status status = ws_snapshot_rules(snapshot, map, &own, error);
    if (status != WS_OK)
        return status;
    *rules = *own;
    if (!options)
        return WS_OK;
    rules->view_stride = options->stride ? options->stride : own->view_stride;
    rules->view_range = options->range ? options->range : own->view_range;
    rules->view_fov = options->fov ? options->fov : own->view_fov;
    rules->eye_height = options->eye_height ? options->eye_height : own->eye_height;
    rules->doors_closed = options->doors ? options->doors == WS_DOORS_CLOSED : own->doors_closed;
    return WS_OK;
}
