/* Lists the markers and links of a map. */
#include "stream/snapshot/snapshot.h"

#include <string.h>

static ws_status load_places(ws_snapshot *snapshot, ws_error *error)
{
    if (snapshot->places)
        return WS_OK;
    ws_places *places = WS_NEW(&snapshot->setup.arena, ws_places, 1);
    if (!places)
        return WS_OUT_OF_MEMORY(error);
    ws__store_places(snapshot->world->store, &snapshot->setup.arena, places);
    WS_TRY(ws__store_check(snapshot->world->store, error));
    snapshot->places = places;
    return WS_OK;
}

static ws_landmark of_marker(const ws_marker *marker, const char *only_map)
{
    bool has_size = ws__marker_is(marker, "keepOut");
    return (ws_landmark){
        .id = marker->id,
        .kind = marker->kind,
        .map = marker->spot.map ? marker->spot.map : only_map,
        .at = ws__spot_point(&marker->spot),
        .bounds = ws__spot_box(&marker->spot, has_size ? marker->width : 1, has_size ? marker->height : 1),
        .key = marker->grants};
}

static ws_landmark of_link(const ws_link *link, const char *only_map)
{
    return (ws_landmark){.id = link->id,
                         .kind = "link",
                         .map = link->from.map ? link->from.map : only_map,
                         .at = ws__spot_point(&link->from),
                         .bounds = ws__spot_box(&link->from, link->width, link->height),
                         .to_map = link->to.map ? link->to.map : only_map,
                         .to = ws__spot_point(&link->to),
                         .two_way = link->two_way,
                         .key = link->key};
}

static bool has_end_in(const ws_landmark *landmark, const char *map, ws_box box)
{
    return (ws__boxes_meet(box, landmark->bounds) && strcmp(landmark->map, map) == 0) ||
           (landmark->to_map && ws__box_holds(box, landmark->to.x, landmark->to.y) &&
            strcmp(landmark->to_map, map) == 0);
}

ws_status ws_snapshot_landmarks(ws_snapshot *snapshot, const ws_map *map, const ws_box *box,
                                ws_landmark_visitor visit, void *context, ws_error *error)
{
    ws_box within = box ? *box : (ws_box){INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX};
    WS_TRY(ws__check_box(within, error));
    WS_TRY(load_places(snapshot, error));
    const ws_places *places = snapshot->places;
    size_t markers = places->markers.count;
    for (size_t i = 0; i < markers + places->links.count; i++) {
        ws_landmark landmark = i < markers ? of_marker(&places->markers.items[i], map->id)
                                           : of_link(&places->links.items[i - markers], map->id);
        if (has_end_in(&landmark, map->id, within) && !visit(context, &landmark))
            break;
    }
    return WS_OK;
}
