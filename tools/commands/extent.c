#include "tools/commands/extent.h"

#include "tools/base/failure.h"
#include "tools/cli/values.h"
#include "tools/report/prose.h"

ws_status extent_check(const arguments *args, ws_error *error)
{
    if (!args->source_units)
        return check_tiles_or_units(&args->box, error);
    return args->box.text ? WS_OK : fail(error, WS_BAD_INPUT, "--source-units needs a place; add --box");
}

ws_box extent_overlap(ws_box a, ws_box b)
{
    return (ws_box){a.x0 > b.x0 ? a.x0 : b.x0, a.y0 > b.y0 ? a.y0 : b.y0, a.x1 < b.x1 ? a.x1 : b.x1,
                    a.y1 < b.y1 ? a.y1 : b.y1};
}

ws_status extent_given(session *current, const ws_map *map, ws_box *box)
{
    const double *corners = current->args.box.values;
    ws_point a, b;
    ws_status status = session_find_tile(current, map, corners, 2, &a);
    if (status == WS_OK)
        status = session_find_tile(current, map, corners + 2, 2, &b);
    if (status == WS_OK)
        *box = box_between((double[]){a.x, a.y}, (double[]){b.x, b.y});
    return status;
}

ws_status extent_given_with_heights(session *current, const ws_map *map, ws_query *query)
{
    const coordinates_value *box = &current->args.box;
    size_t count = box->count / 2;
    ws_point a, b;
    ws_status status = session_find_tile(current, map, box->values, count, &a);
    if (status == WS_OK)
        status = session_find_tile(current, map, box->values + count, count, &b);
    if (status != WS_OK)
        return status;
    query->place = WS_PLACE_BOX;
    query->box = box_between((double[]){a.x, a.y}, (double[]){b.x, b.y});
    query->has_z = count == 3;
    query->z0 = a.z < b.z ? a.z : b.z;
    query->z1 = a.z < b.z ? b.z : a.z;
    return WS_OK;
}

ws_status extent_find(session *current, const ws_map *map, ws_box *extent)
{
    ws_box box = map->bounds;
    ws_status status = current->args.box.text ? extent_given(current, map, &box) : WS_OK;
    *extent = extent_overlap(box, map->bounds);
    return status;
}

ws_status extent_require_tiles(session *current, const ws_map *map, ws_box extent)
{
    const arguments *args = &current->args;
    if (extent.x0 <= extent.x1 && extent.y0 <= extent.y1)
        return WS_OK;
    if (map->bounds.x0 > map->bounds.x1 || !args->box.text)
        return fail(&current->error, WS_BAD_INPUT, "the map \"%s\" has no tiles; choose another", map->id);
    return fail(&current->error, WS_BAD_INPUT, "the box %s lies outside the map \"%s\"; %s %s",
                args->box.text, map->id,
                args->source_units ? "without --source-units, its tiles are" : "choose one within",
                prose_box(map->bounds).text);
}
