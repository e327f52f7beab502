/* What a picture shows unless it is told otherwise. */
#include "tools/base/failure.h"
#include "tools/picture/colours.h"

enum {
    LEAST_SURROUNDINGS = 14 /* tiles on each side */
};

uint32_t picture_usual_overlays(const ws_snapshot *snapshot, const ws_map *map)
{
    const ws_world_info *info = ws_snapshot_info(snapshot);
    const uint64_t *counts = map ? map->finding_counts : info->finding_counts;
    uint32_t overlays = OVERLAY_MARKERS | OVERLAY_LINKS;
    if (map ? !map->scanned : !info->scanned)
        return overlays;
    /* The budgets share their colours, so a picture of both would not say which one is broken. */
    overlays |= counts[WS_KIND_VIEW] ? OVERLAY_VIEW : counts[WS_KIND_STREAMING] ? OVERLAY_STREAMING : 0;
    return overlays | OVERLAY_UNREACHABLE | OVERLAY_TRAPPED |
           (counts[WS_KIND_OCCLUSION] ? OVERLAY_OCCLUSION : 0);
}

/* Cuts just under the first ceiling over the finding. One that fills the sky is never drawn anyway. */
static bool cut_under_roof(void *context, const ws_plot *plot)
{
    picture_request *request = context;
    for (uint32_t i = plot->firsts[1]; i-- > 0;)
        if (plot->slabs[i].bottom > request->focus_at.z && !(plot->slabs[i].flags & WS_SLAB_ENDLESS))
            request->z = plot->slabs[i].bottom - 1;
    return true;
}

ws_status picture_frame_finding(ws_snapshot *snapshot, const ws_finding *finding, picture_request *request,
                                ws_error *error)
{
    const ws_map *map;
    if (ws_snapshot_find_map(snapshot, finding->map, &map, error) != WS_OK)
        return fail(error, WS_BAD_INPUT, "the finding lies on the map \"%s\", which the world lacks",
                    finding->map);
    const ws_map_rules *rules;
    ws_status status = ws_snapshot_rules(snapshot, map, &rules, error);
    if (status != WS_OK)
        return status;
    ws_box own = finding->bounds, all = map->bounds;
    /* A sample is one tile, but it stands for a square, and what it sees lies farther off. */
    int64_t least =
        LEAST_SURROUNDINGS + (finding->kind == WS_KIND_VIEW ? rules->view_stride + rules->view_range / 8 : 0);
    int64_t width = (int64_t)own.x1 - own.x0, height = (int64_t)own.y1 - own.y0;
    int64_t longest = greater(width, height), room = greater(least, longest / 4);
    /* No narrower than 4 to 3, and no farther off the map than the finding itself. */
    int64_t across = room + greater(0, (longest - width) / 2) + room / 3;
    int64_t down = room + greater(0, (longest * 3 / 4 - height) / 2);
    ws_box box = {(int32_t)greater(own.x0 - across, lesser(all.x0, own.x0)),
                  (int32_t)greater(own.y0 - down, lesser(all.y0, own.y0)),
                  (int32_t)lesser(own.x1 + across, greater(all.x1, own.x1)),
                  (int32_t)lesser(own.y1 + down, greater(all.y1, own.y1))};
    static const uint32_t own_overlays[WS_KIND_LIMIT] = {[WS_KIND_OCCLUSION] = OVERLAY_OCCLUSION,
                                                         [WS_KIND_REUSE] = OVERLAY_REUSE,
                                                         [WS_KIND_VIEW] = OVERLAY_VIEW,
                                                         [WS_KIND_STREAMING] = OVERLAY_STREAMING};
    uint32_t overlays =
        picture_usual_overlays(snapshot, map) & ~(uint32_t)(OVERLAY_OCCLUSION | OVERLAY_BUDGETS);
    if (own_overlays[finding->kind] & OVERLAY_BUDGETS) /* their labels would cover the samples */
        overlays &= ~(uint32_t)(OVERLAY_MARKERS | OVERLAY_LINKS);
    bool has_heading = finding->kind == WS_KIND_VIEW && finding->overrun;
    *request = (picture_request){.map = map,
                                 .has_box = true,
                                 .box = box,
                                 .z = PICTURE_TOP,
                                 .overlays = overlays | own_overlays[finding->kind],
                                 .size = PICTURE_USUAL_SIDE,
                                 .has_focus = true,
                                 .focus = own,
                                 .focus_at = finding->at,
                                 .has_heading = has_heading,
                                 .heading = has_heading ? finding->overrun->heading : 0,
                                 .title = finding->id,
                                 .caption = finding->message};
    if (finding->kind == WS_KIND_REUSE)
        return WS_OK;
    ws_plot_query query = WS_PLOT_QUERY_INIT;
    query.box = (ws_box){finding->at.x, finding->at.y, finding->at.x, finding->at.y};
    query.shape_only = true;
    return ws_snapshot_plots(snapshot, map, &query, cut_under_roof, request, error);
}
