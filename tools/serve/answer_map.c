/* /api/map, /api/image and /api/view: how to show a map, and its pictures. */
#include "tools/base/failure.h"
#include "tools/cli/choices.h"
#include "tools/picture/first_person.h"
#include "tools/serve/call.h"

#include <math.h>
#include <string.h>

/* NULL past the last. The page draws markers and links itself. */
static const picture_legend *image_overlay_at(size_t index)
{
    const picture_legend *legend = picture_legend_at(index);
    return legend && legend->overlay < OVERLAY_MARKERS ? legend : NULL;
}

static void member_colour(json_writer *json, const char *key, uint32_t colour)
{
    json_string(json, key, phrase_of("#%06x", (unsigned)colour).text);
}

static void record_scale(json_writer *json, picture_scale scale)
{
    json_begin_object(json, NULL, JSON_FLAT);
    json_string(json, "label", scale.label);
    json_begin_array(json, "legend", JSON_FLAT);
    for (size_t i = 0; i < scale.count; i++) {
        json_begin_object(json, NULL, JSON_FLAT);
        json_string(json, "label", scale.steps[i].label);
        member_colour(json, "color", scale.steps[i].colour);
        if (scale.steps[i].stripe)
            member_colour(json, "stripe", scale.steps[i].stripe);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

static void member_scales(json_writer *json, const picture_budgets *budgets)
{
    json_begin_array(json, "scales", JSON_FLAT);
    for (ws_measure measure = 0; ws_measure_name(measure); measure++)
        if (budgets->amounts[measure])
            record_scale(json, picture_scale_of(budgets, measure));
    json_end_array(json);
}

static void member_overlays(json_writer *json, const ws_map_rules *rules)
{
    json_begin_array(json, "overlays", JSON_TALL);
    const picture_legend *legend;
    for (size_t i = 0; (legend = image_overlay_at(i)); i++) {
        picture_budgets budgets = {0};
        bool has_budget = picture_add_budgets(&budgets, rules, legend->overlay);
        if (!has_budget && !legend->swatches[0].label)
            continue;
        json_begin_object(json, NULL, JSON_FLAT);
        json_string(json, "id", legend->id);
        json_string(json, "label", legend->label);
        json_begin_array(json, "legend", JSON_FLAT);
        for (size_t k = 0; k < COUNT_OF(legend->swatches) && legend->swatches[k].label; k++) {
            json_begin_object(json, NULL, JSON_FLAT);
            json_string(json, "label", legend->swatches[k].label);
            member_colour(json, "color", legend->swatches[k].colour);
            json_end_object(json);
        }
        json_end_array(json);
        if (has_budget)
            member_scales(json, &budgets);
        json_end_object(json);
    }
    json_end_array(json);
}

static void member_modules(json_writer *json, const ws_map_looks *looks)
{
    json_begin_array(json, "modules", JSON_TALL);
    for (uint32_t i = 0; i < looks->count; i++) {
        const ws_module_look *look = looks->modules[i];
        json_begin_object(json, NULL, JSON_FLAT);
        json_string(json, "id", look->id);
        member_colour(json, "color", (uint32_t)(look->color[0] << 16 | look->color[1] << 8 | look->color[2]));
        json_end_object(json);
    }
    json_end_array(json);
}

static int zoom_to_fit(ws_box bounds)
{
    double side = fmax((double)bounds.x1 - bounds.x0, (double)bounds.y1 - bounds.y0) + 1;
    int zoom = PICTURE_MAX_ZOOM;
    while (zoom > PICTURE_MIN_ZOOM && ldexp(side, zoom) > PICTURE_TILE_SIDE)
        zoom--;
    return zoom;
}

ws_status answer_map(call *now)
{
    const report *run = &now->current.report;
    const ws_map *map = NULL;
    const ws_map_looks *looks = NULL;
    const ws_map_rules *rules = NULL;
    int32_t heights[2] = {0}, heat_zoom = 0;
    ws_status status = call_open_map(now, &map);
    if (status == WS_OK)
        status = ws_snapshot_looks(run->snapshot, map, &looks, run->error);
    if (status == WS_OK)
        status = ws_snapshot_rules(run->snapshot, map, &rules, run->error);
    if (status == WS_OK)
        status = picture_heat_zoom(run->snapshot, map, &heat_zoom, run->error);
    if (status == WS_OK && map->has_heights)
        status = picture_heights(run->snapshot, map, heights, run->error);
    if (status != WS_OK)
        return status;
    records writer = call_begin_document(now);
    json_writer *json = &writer.json;
    json_string(json, "id", map->id);
    member_bounds(&writer, map->bounds);
    json_count(json, "cellSide", ws_snapshot_info(run->snapshot)->cell_side);
    if (map->has_heights)
        json_integers(json, "heights", (int64_t[]){heights[0], heights[1]}, 2);
    else
        json_null(json, "heights");
    member_counts_by_kind(&writer, map->finding_counts);
    json_count(json, "imageSide", PICTURE_TILE_SIDE);
    json_integer(json, "minZoom", zoom_to_fit(map->bounds));
    json_integer(json, "maxZoom", PICTURE_MAX_ZOOM);
    json_integer(json, "heatZoom", heat_zoom);
    member_overlays(json, rules);
    member_modules(json, looks);
    json_end_object(json);
    return WS_OK;
}

static ws_status add_overlay(const char *id, uint32_t *overlays, ws_error *error)
{
    choices known = {0};
    const picture_legend *legend;
    for (size_t i = 0; (legend = image_overlay_at(i)); i++) {
        if (strcmp(id, legend->id) == 0) {
            *overlays |= legend->overlay;
            return WS_OK;
        }
        choices_add(&known, legend->id);
    }
    return choices_refuse(&known, "overlay", id, error);
}

static ws_status read_overlays(const char *ids, uint32_t *overlays, ws_error *error)
{
    ws_status status = WS_OK;
    while (status == WS_OK && ids && *ids) {
        size_t length = strcspn(ids, ",");
        status = add_overlay(phrase_of("%.*s", (int)length, ids).text, overlays, error);
        ids += length + (ids[length] == ',');
    }
    return status;
}

static ws_status read_tile(const request *asked, picture_tile *tile, ws_error *error)
{
    if (!request_value(asked, "zoom") || !request_value(asked, "x") || !request_value(asked, "y"))
        return fail(error, WS_BAD_INPUT, "an image needs zoom, x and y");
    int64_t zoom = 0, z = PICTURE_TOP;
    ws_status status = request_integer(asked, "zoom", PICTURE_MIN_ZOOM, PICTURE_MAX_ZOOM, &zoom, error);
    if (status != WS_OK)
        return status;
    /* Every tile that a map can have, and a margin for a view that is wider than that. */
    int64_t farthest = (int64_t)ldexp(1, 31 + (int)zoom) / PICTURE_TILE_SIDE + 64;
    status = request_integer(asked, "x", -farthest, farthest, &tile->column, error);
    if (status == WS_OK)
        status = request_integer(asked, "y", -farthest, farthest, &tile->row, error);
    if (status == WS_OK)
        status = request_integer(asked, "z", INT32_MIN, INT32_MAX, &z, error);
    tile->zoom = (int32_t)zoom;
    tile->z = (int32_t)z;
    return status == WS_OK ? read_overlays(request_value(asked, "overlays"), &tile->overlays, error) : status;
}

/* Edits of a world whose results are stale already leave its revision as it is. */
static ws_status allow_keeping(call *now)
{
    const char *expected = request_value(now->asked, "revision");
    const ws_world_info *info = ws_snapshot_info(now->current.report.snapshot);
    if (!expected || !info->scanned || info->stale)
        return WS_OK;
    phrase revision;
    uint64_t last_scan;
    ws_status status = call_revision(now, &revision, &last_scan);
    now->answer->lasting = strcmp(expected, revision.text) == 0;
    return status;
}

ws_status answer_image(call *now)
{
    const report *run = &now->current.report;
    picture_tile tile = {0};
    ws_status status = read_tile(now->asked, &tile, run->error);
    if (status == WS_OK)
        status = call_open_map(now, &tile.map);
    if (status == WS_OK)
        status = picture_require_budgets(run->snapshot, tile.map, tile.overlays, run->error);
    if (status == WS_OK)
        status = allow_keeping(now);
    now->answer->type = "image/png";
    return status == WS_OK
               ? picture_draw_tile(run->snapshot, &tile, buffer_add, &now->answer->body, run->error)
               : status;
}

static ws_status read_viewpoint(const request *asked, first_person *eye, ws_error *error)
{
    if (!request_value(asked, "x") || !request_value(asked, "y") || !request_value(asked, "heading"))
        return fail(error, WS_BAD_INPUT, "a view needs x, y and heading");
    static const char *const axes[] = {"x", "y", "z"};
    int64_t at[] = {0, 0, PICTURE_TOP}, heading = 0;
    ws_status status = request_integer(asked, "heading", 0, 359, &heading, error);
    for (size_t i = 0; status == WS_OK && i < COUNT_OF(axes); i++)
        status = request_integer(asked, axes[i], INT32_MIN, INT32_MAX, &at[i], error);
    eye->at = (ws_point){(int32_t)at[0], (int32_t)at[1], (int32_t)at[2]};
    eye->heading = (uint32_t)heading;
    return status;
}

ws_status answer_view(call *now)
{
    enum {
        VIEW_SIDE = 640
    };
    const report *run = &now->current.report;
    first_person eye = {.size = VIEW_SIDE, .bare = true};
    ws_status status = read_viewpoint(now->asked, &eye, run->error);
    if (status == WS_OK)
        status = call_open_map(now, &eye.map);
    if (status == WS_OK)
        status = allow_keeping(now);
    now->answer->type = "image/png";
    return status == WS_OK
               ? first_person_draw(run->snapshot, &eye, buffer_add, &now->answer->body, NULL, run->error)
               : status;
}
