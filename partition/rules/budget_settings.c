/* Reading the "view" and "streaming" sections. Each key replaces that key of an earlier layer of rules. */
#include "partition/rules/draft.h"

enum {
    MAX_BAND_PERCENT = 10000,
    MAX_UNITS_PER_TILE = 1 << 20
};

static ws_status read_positive(const ws_json *json, const cJSON *value, int32_t high, uint32_t *result)
{
    int32_t number = (int32_t)*result;
    WS_TRY(ws__json_int32(json, value, 1, high, &number));
    *result = (uint32_t)number;
    return WS_OK;
}

static ws_status read_band(ws_json *json, const cJSON *object, ws_view_band *band)
{
    const cJSON *from, *percent;
    WS_TRY(ws__json_object(json, object, (const char *const[]){"from", "percent", NULL}));
    WS_TRY(ws__json_require(json, object, "from", "32", &from));
    WS_TRY(ws__json_require(json, object, "percent", "50", &percent));
    WS_TRY(ws__json_uint32(json, from, WS_MAX_VIEW_RANGE, &band->from));
    return ws__json_uint32(json, percent, MAX_BAND_PERCENT, &band->percent);
}

static ws_status read_bands(ws_json *json, const cJSON *list, ws_view_settings *view)
{
    if (!list)
        return WS_OK;
    WS_TRY(ws__json_list(json, list));
    view->band_count = 0;
    for (const cJSON *object = list->child; object; object = object->next) {
        if (view->band_count == WS_MAX_VIEW_BANDS)
            return WS_JSON_FAIL(json, object, "there are too many bands; keep %d", WS_MAX_VIEW_BANDS);
        ws_view_band *band = &view->bands[view->band_count++];
        WS_TRY(read_band(json, object, band));
        if (band > view->bands && band->from <= band[-1].from)
            return WS_JSON_FAIL(json, object,
                                "this band does not start past the last; list the nearest first");
    }
    return WS_OK;
}

static ws_status read_rays(const ws_json *json, const cJSON *value, uint32_t *rays)
{
    WS_TRY(ws__json_uint32(json, value, WS_MAX_VIEW_RAYS, rays));
    if (*rays % 8)
        return WS_JSON_FAIL(json, value, "the eight headings cannot share %u rays; give a multiple of 8",
                            *rays);
    return WS_OK;
}

static uint32_t to_tile_width(double units)
{
    double width = WS_MIN(units, MAX_UNITS_PER_TILE) * WS_TILE_WIDTH_ONE;
    return width >= 1 ? (uint32_t)(width + 0.5) : 1;
}

static ws_status read_tile_width(const ws_json *json, const cJSON *value, uint32_t *width)
{
    double units = 0;
    WS_TRY(ws__json_real(json, value, 0.01, MAX_UNITS_PER_TILE, "a number from 0.01 to 1048576", &units));
    if (value)
        *width = to_tile_width(units);
    return WS_OK;
}

/* Every reader's axes lie along those of its source. */
static double axis_length(const double axis[3])
{
    double length = 0;
    for (int i = 0; i < 3; i++)
        length += axis[i] < 0 ? -axis[i] : axis[i];
    return length;
}

void ws__scale_view(ws_view_settings *view, const ws_transform *transform)
{
    double unit = axis_length(transform->z_axis);
    if (!view->tile_width)
        view->tile_width = to_tile_width(unit > 0 ? axis_length(transform->x_axis) / unit : 1);
}

ws_status ws__draft_view(ws_draft *draft, const cJSON *section)
{
    static const char *const known[] = {
        "planes",       "cost",      "stride", "range", "fov",        "verticalFov", "rays",
        "unitsPerTile", "eyeHeight", "doors",  "bands", "planeCount", NULL};
    ws_json *json = draft->json;
    ws_view_settings *view = &draft->rules.view;
    int doors = view->closes_doors, count = view->counts_visplanes;
    WS_TRY(ws__json_object(json, section, known));
    WS_TRY(ws__json_amount(json, ws__json_member(section, "planes"), &view->max_planes));
    WS_TRY(ws__draft_cost(json, ws__json_member(section, "cost"), &view->max_cost));
    WS_TRY(read_positive(json, ws__json_member(section, "stride"), WS_MAX_VIEW_STRIDE, &view->stride));
    WS_TRY(read_positive(json, ws__json_member(section, "range"), WS_MAX_VIEW_RANGE, &view->range));
    WS_TRY(read_positive(json, ws__json_member(section, "fov"), WS_MAX_VIEW_FOV, &view->fov));
    WS_TRY(
        read_positive(json, ws__json_member(section, "verticalFov"), WS_MAX_VIEW_FOV, &view->vertical_fov));
    WS_TRY(read_rays(json, ws__json_member(section, "rays"), &view->rays));
    WS_TRY(read_tile_width(json, ws__json_member(section, "unitsPerTile"), &view->tile_width));
    WS_TRY(ws__json_int32(json, ws__json_member(section, "eyeHeight"), 1, INT32_MAX, &view->eye_height));
    WS_TRY(ws__json_choice(json, ws__json_member(section, "doors"),
                           (const char *const[]){"open", "closed", NULL}, &doors));
    WS_TRY(ws__json_choice(json, ws__json_member(section, "planeCount"),
                           (const char *const[]){"distinct", "visplanes", NULL}, &count));
    view->closes_doors = doors;
    view->counts_visplanes = count;
    return read_bands(json, ws__json_member(section, "bands"), view);
}

ws_status ws__draft_streaming(ws_draft *draft, const cJSON *section)
{
    ws_json *json = draft->json;
    ws_streaming_settings *streaming = &draft->rules.streaming;
    WS_TRY(ws__json_object(json, section, (const char *const[]){"memory", "range", "fewTiles", NULL}));
    WS_TRY(ws__json_bytes(json, ws__json_member(section, "memory"), &streaming->max_memory));
    WS_TRY(
        ws__json_uint32(json, ws__json_member(section, "range"), WS_MAX_STREAMING_RANGE, &streaming->range));
    return ws__json_uint32(json, ws__json_member(section, "fewTiles"), UINT32_MAX, &streaming->few_tiles);
}
