/* /api/places: markers and links. */
#include "tools/cli/values.h"
#include "tools/serve/call.h"

typedef struct place_list {
    records writer;
    bool of_links;
    uint64_t listed;
    bool cut;
} place_list;

static void member_place(records *writer, const char *key, ws_point at)
{
    json_integers(&writer->json, key, (int64_t[]){at.x, at.y, at.z}, at.z == INT32_MAX ? 2 : 3);
}

static bool write_landmark(void *context, const ws_landmark *landmark)
{
    place_list *list = context;
    bool is_link = landmark->to_map;
    if (is_link != list->of_links)
        return !is_link; /* the markers come first */
    if (list->listed++ == list->writer.run->query.limit) {
        list->cut = true;
        return false;
    }
    json_writer *json = &list->writer.json;
    json_begin_object(json, NULL, JSON_FLAT);
    json_string(json, "id", landmark->id);
    if (!is_link)
        json_string(json, "kind", landmark->kind);
    json_string(json, "map", landmark->map);
    member_place(&list->writer, "at", landmark->at);
    member_bounds(&list->writer, landmark->bounds);
    if (is_link) {
        json_string(json, "toMap", landmark->to_map);
        member_place(&list->writer, "to", landmark->to);
        json_bool(json, "twoWay", landmark->two_way);
    }
    if (landmark->key)
        json_string(json, is_link ? "requires" : "grants", landmark->key);
    json_end_object(json);
    return true;
}

static ws_status write_list(place_list *list, bool of_links, const ws_map *map, const ws_box *box)
{
    report *run = list->writer.run;
    list->of_links = of_links;
    list->listed = 0;
    json_begin_array(&list->writer.json, of_links ? "links" : "markers", JSON_TALL);
    ws_status status = ws_snapshot_landmarks(run->snapshot, map, box, write_landmark, list, run->error);
    json_end_array(&list->writer.json);
    return status;
}

ws_status answer_places(call *now)
{
    const coordinates_value *corners = &now->current.args.box;
    const ws_map *map = NULL;
    ws_status status = check_tiles(corners, &now->current.error);
    if (status == WS_OK)
        status = call_open_map(now, &map);
    if (status != WS_OK)
        return status;
    ws_box box = box_between(corners->values, corners->values + corners->count / 2);
    place_list list = {.writer = call_begin_document(now)};
    status = write_list(&list, false, map, corners->text ? &box : NULL);
    if (status == WS_OK)
        status = write_list(&list, true, map, corners->text ? &box : NULL);
    json_bool(&list.writer.json, "truncated", list.cut);
    json_end_object(&list.writer.json);
    return status;
}
