#include "tools/picture/marks.h"

#include "tools/base/failure.h"
#include "tools/base/list.h"
#include "tools/picture/colours.h"
#include "tools/picture/letters.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_MARKS = 2000,
    MOST_LABELLED = 60,
    LEAST_LABELLED_PIXELS = 400,
    LABEL_SIZE = 13
};

static const struct {
    const char *name;
    figure shape;
    uint32_t colour;
} styles[MARK_KINDS] = {{"Entrance", FIGURE_TRIANGLE, COLOUR_MARK},
                        {"Exit", FIGURE_SQUARE, COLOUR_MARK},
                        {"Marker", FIGURE_DISC, COLOUR_MARK},
                        {"Link", FIGURE_DIAMOND, COLOUR_LINK},
                        {"Has a finding", FIGURE_RING, COLOUR_UNREACHABLE}};

const char *mark_name(mark_kind kind)
{
    return styles[kind].name;
}

void mark_paint(const canvas *band, mark_kind kind, spot centre, double radius)
{
    canvas_figure(band, styles[kind].shape, centre, kind == MARK_FAULT ? radius + 3 : radius,
                  styles[kind].colour);
}

typedef struct search {
    const map_view *view;
    marks *found;
    size_t capacity;
    bool out_of_memory;
} search;

/* `label` may be NULL. */
static bool add(search *state, mark item, const char *label)
{
    marks *found = state->found;
    const ws_box *box = &state->view->box;
    if (item.at.x < box->x0 || item.at.x > box->x1 || item.at.y < box->y0 || item.at.y > box->y1)
        return true;
    found->too_many |= found->count == MOST_MARKS;
    if (found->too_many || state->out_of_memory)
        return false;
    state->out_of_memory =
        found->count == state->capacity &&
        !list_grow((void *)&found->items, &state->capacity, found->count + 1, sizeof *found->items);
    if (state->out_of_memory)
        return false;
    if (label && strlen(label) < sizeof item.label)
        snprintf(item.label, sizeof item.label, "%s", label);
    found->items[found->count++] = item;
    return true;
}

static bool take_link(search *state, const ws_landmark *link)
{
    const char *map = state->view->map->id;
    bool starts_here = strcmp(link->map, map) == 0, ends_here = strcmp(link->to_map, map) == 0;
    char label[2 * sizeof state->found->items->label];
    snprintf(label, sizeof label, "%s %s", starts_here || link->two_way ? "to" : "from",
             starts_here ? link->to_map : link->map);
    ws_point middle = {(int32_t)floor_div((int64_t)link->bounds.x0 + link->bounds.x1, 2),
                       (int32_t)floor_div((int64_t)link->bounds.y0 + link->bounds.y1, 2), link->at.z};
    mark start = {.kind = MARK_LINK, .at = middle, .has_line = ends_here, .to = link->to};
    mark end = {.kind = MARK_LINK, .at = link->to, .has_line = starts_here, .to = middle};
    return (!starts_here || add(state, start, ends_here ? NULL : label)) &&
           (!ends_here || add(state, end, starts_here ? NULL : label));
}

static bool take_landmark(void *context, const ws_landmark *landmark)
{
    search *state = context;
    if (!(state->view->overlays & (landmark->to_map ? OVERLAY_LINKS : OVERLAY_MARKERS)))
        return true;
    if (landmark->to_map)
        return take_link(state, landmark);
    mark_kind kind = strcmp(landmark->kind, "entrance") == 0 ? MARK_ENTRANCE
                     : strcmp(landmark->kind, "exit") == 0   ? MARK_EXIT
                                                             : MARK_OTHER;
    return add(state, (mark){.kind = kind, .at = landmark->at}, kind == MARK_OTHER ? landmark->id : NULL);
}

static bool take_fault(void *context, const ws_finding *finding)
{
    return add(context, (mark){.kind = MARK_FAULT, .at = finding->at}, NULL);
}

static ws_status find_faults(search *state, ws_error *error)
{
    const map_view *view = state->view;
    ws_query query = WS_QUERY_INIT;
    query.map = view->map->id;
    query.place = WS_PLACE_BOX;
    query.box = view->box;
    query.kinds = (view->overlays & OVERLAY_MARKERS ? 1U << WS_KIND_MARKER : 0) |
                  (view->overlays & OVERLAY_LINKS ? 1U << WS_KIND_LINK : 0);
    query.brief = true;
    query.limit = MOST_MARKS + 1;
    return ws_snapshot_findings(view->snapshot, &query, take_fault, state, error);
}

static bool take_floor(void *context, const ws_plot *plot)
{
    ws_point *at = context;
    const ws_slab *surface = surface_below(plot->slabs, &plot->slabs[plot->firsts[1]], at->z);
    at->z = surface ? surface->top : at->z;
    return true;
}

/* Puts a point on the surface that it means. */
static ws_status settle(const map_view *view, ws_point *at, ws_error *error)
{
    ws_status status = WS_OK;
    map_view exact = *view;
    exact.stride = 1;
    if (!view->map->has_heights || view->is_far)
        at->z = 0;
    else if (view->isometric || view->z != PICTURE_TOP)
        status = map_view_read(&exact, (ws_box){at->x, at->y, at->x, at->y}, true, take_floor, at, error);
    at->z = at->z == INT32_MAX ? view->lowest : at->z;
    return status;
}

static spot centre_of(const map_view *view, ws_point at)
{
    return map_view_project(view, at.x + 0.5, at.y + 0.5, at.z);
}

static double tile_pixels(const map_view *view)
{
    return map_view_project(view, 1, 0, 0).x - view->origin.x;
}

/* A crowd of marks gets small ones. */
static double radius_of(const map_view *view, const marks *found, mark_kind kind)
{
    double least = kind != MARK_OTHER && kind != MARK_LINK           ? 5
                   : found->count > MOST_LABELLED || found->is_small ? 2
                                                                     : 4;
    return fmin(fmax(tile_pixels(view) * 0.5, least), 7);
}

static bool is_free(const map_view *view, const marks *found, area label, area frame)
{
    if (label.left < frame.left || label.right > frame.right || label.top < frame.top ||
        label.bottom > frame.bottom)
        return false;
    int64_t radius = (int64_t)radius_of(view, found, MARK_OTHER);
    for (size_t i = 0; i < found->count; i++) {
        spot centre = centre_of(view, found->items[i].at);
        int64_t x = (int64_t)centre.x, y = (int64_t)centre.y;
        if (!area_is_empty(area_overlap(label, found->items[i].label_area)) ||
            !area_is_empty(area_overlap(label, (area){x - radius, y - radius, x + radius, y + radius})))
            return false;
    }
    return true;
}

static void place_label(const map_view *view, const marks *found, mark *item, area frame)
{
    spot centre = centre_of(view, item->at);
    int64_t width = letters_width(item->label, LABEL_SIZE) + 8, height = LABEL_SIZE + 4;
    int64_t gap = (int64_t)radius_of(view, found, item->kind) + 6, x = (int64_t)centre.x,
            y = (int64_t)centre.y;
    const int64_t corners[4][2] = {{x + gap, y - height / 2},
                                   {x - gap - width, y - height / 2},
                                   {x - width / 2, y - gap - height},
                                   {x - width / 2, y + gap}};
    for (size_t i = 0; i < 4 && area_is_empty(item->label_area); i++) {
        area label = {corners[i][0], corners[i][1], corners[i][0] + width, corners[i][1] + height};
        if (is_free(view, found, label, frame))
            item->label_area = label;
    }
}

ws_status marks_find(const map_view *view, area frame, marks *found, ws_error *error)
{
    *found = (marks){.is_small = frame.right - frame.left < LEAST_LABELLED_PIXELS && tile_pixels(view) < 8};
    if (!(view->overlays & (OVERLAY_MARKERS | OVERLAY_LINKS)))
        return WS_OK;
    search state = {.view = view, .found = found};
    ws_status status =
        ws_snapshot_landmarks(view->snapshot, view->map, &view->box, take_landmark, &state, error);
    if (status == WS_OK && view->map->scanned && found->count)
        status = find_faults(&state, error);
    if (state.out_of_memory)
        return fail_for_memory(error);
    size_t count = found->too_many ? 0 : found->count;
    bool is_crowded = found->is_small && count > MOST_LABELLED; /* they would hide the ground */
    found->count = 0;
    for (size_t i = 0; status == WS_OK && i < count; i++) {
        mark item = found->items[i];
        if (is_crowded && (item.kind == MARK_OTHER || item.kind == MARK_LINK))
            continue;
        status = settle(view, &item.at, error);
        if (status == WS_OK && item.has_line)
            status = settle(view, &item.to, error);
        if (item.at.z <= view->z) {
            found->items[found->count++] = item;
            found->kinds |= 1U << item.kind;
        }
    }
    for (size_t i = 0; found->count <= MOST_LABELLED && !found->is_small && i < found->count; i++)
        if (found->items[i].label[0])
            place_label(view, found, &found->items[i], frame);
    return status;
}

void marks_paint(const map_view *view, const marks *found, const canvas *band)
{
    if (!found->count)
        return;
    const mark *end = found->items + found->count;
    for (const mark *item = found->items; item < end; item++)
        if (item->has_line)
            canvas_line(band, centre_of(view, item->at), centre_of(view, item->to), 1.2, COLOUR_LINK,
                        found->count > MOST_LABELLED ? 0.25 : 0.6);
    for (const mark *item = found->items; item < end; item++) {
        mark_paint(band, item->kind, centre_of(view, item->at), radius_of(view, found, item->kind));
        area label = item->label_area;
        if (area_is_empty(label))
            continue;
        canvas_tint(band, label, COLOUR_BACKGROUND, 0.78);
        letters_paint(band, (area){label.left + 4, label.top + 2, label.right, label.bottom}, item->label,
                      (lettering){LABEL_SIZE, styles[item->kind].colour});
    }
}
