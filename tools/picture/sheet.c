/* A whole picture: a title, one map or several side by side, and a legend. */
#include "tools/base/failure.h"
#include "tools/base/phrases.h"
#include "tools/picture/colours.h"
#include "tools/picture/encode.h"
#include "tools/picture/legend.h"
#include "tools/picture/letters.h"
#include "tools/picture/panel.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MARGIN = 24,
    TITLE_SIZE = 24,
    CAPTION_TOP = 52,
    MOST_LINES = 4,
    HEAD_HEIGHT = 88, /* with a caption of one line */
    CAPTION_HEIGHT = 46,
    LEAST_WIDTH = 640,
    LEAST_PANEL = 240
};

typedef struct sheet {
    ws_snapshot *snapshot;
    const picture_request *request;
    panel *panels;
    size_t count;
    int64_t margin, width, height;
    legend key;
    area key_area;
} sheet;

static phrase problems_of(const ws_map *map)
{
    if (!map->scanned)
        return phrase_of("not scanned");
    const uint64_t tiles[] = {map->unreachable_tiles, map->trapped_tiles, map->occluded_tiles};
    static const char *const words[] = {"unreachable", "trapped", "occluded"};
    phrase all = phrase_of("%s", "");
    for (size_t i = 0; i < COUNT_OF(tiles); i++)
        if (tiles[i])
            all = phrase_of("%s%s%s %s", all.text, all.text[0] ? ", " : "", grouped(tiles[i]).text, words[i]);
    uint64_t spots = map->finding_counts[WS_KIND_VIEW] + map->finding_counts[WS_KIND_STREAMING];
    if (spots)
        all =
            phrase_of("%s%s%s over budget", all.text, all.text[0] ? ", " : "", counted(spots, "place").text);
    return all.text[0] ? all : phrase_of("no problem tiles");
}

typedef struct caption {
    char text[4 * sizeof(phrase) + 1024];
} caption;

static void add_words(caption *line, const char *words)
{
    size_t used = strlen(line->text);
    snprintf(line->text + used, sizeof line->text - used, "%s%s", used ? " \u00B7 " : "", words);
}

static void add_clause(caption *line, phrase clause)
{
    add_words(line, clause.text);
}

static caption caption_of(const sheet *page)
{
    const map_view *view = &page->panels[0].view;
    const ws_box *box = &view->box;
    caption line = {""};
    if (ws_snapshot_info(page->snapshot)->stale)
        add_clause(&line, phrase_of("Stale results"));
    if (page->request->caption) {
        add_words(&line, page->request->caption);
        return line;
    }
    if (page->count > 1) {
        add_clause(&line, counted(page->count, "map"));
    } else if (page->request->has_box) {
        add_clause(&line, phrase_of("Tiles %d,%d to %d,%d", box->x0, box->y0, box->x1, box->y1));
    } else {
        add_clause(&line,
                   phrase_of("%s \u00D7 %s tiles", grouped((uint64_t)((int64_t)box->x1 - box->x0 + 1)).text,
                             grouped((uint64_t)((int64_t)box->y1 - box->y0 + 1)).text));
        add_clause(&line, problems_of(view->map));
    }
    if (page->key.has_cut)
        add_clause(&line, phrase_of("cut at height %d", view->z));
    if (page->count == 1 && view->is_far)
        add_clause(&line, phrase_of("in squares of %s", grouped(map_view_square_side(view)).text));
    return line;
}

/* Returns its lines. A NULL band only counts them. */
static int64_t write_caption(const sheet *page, int64_t width, const canvas *band)
{
    area lines = {MARGIN, CAPTION_TOP, width - MARGIN, CAPTION_TOP + MOST_LINES * (TEXT_SIZE + LEADING)};
    lettering style = {TEXT_SIZE, COLOUR_FAINT_TEXT};
    if (page->request->caption)
        return letters_wrap(band, lines, caption_of(page).text, style);
    if (band)
        letters_paint(band, lines, caption_of(page).text, style);
    return 1;
}

static void paint_words(const sheet *page, const canvas *band)
{
    const picture_request *request = page->request;
    const char *name = page->count > 1 ? "All maps" : page->panels[0].view.map->id;
    area line = {MARGIN, MARGIN - 4, page->width - MARGIN, HEAD_HEIGHT};
    letters_paint(band, line, request->title ? request->title : name, (lettering){TITLE_SIZE, COLOUR_TEXT});
    write_caption(page, page->width, band);
    legend_paint(&page->key, page->key_area, band);
}

static ws_status paint_band(void *painter, const canvas *band, ws_error *error)
{
    const sheet *page = painter;
    canvas_fill(band, band->clip, OPAQUE | COLOUR_BACKGROUND);
    if (!page->request->bare)
        paint_words(page, band);
    ws_status status = WS_OK;
    for (const panel *part = page->panels; status == WS_OK && part < page->panels + page->count; part++) {
        status = panel_paint(part, page->request, band, error);
        area line = part->caption;
        if (area_is_empty(line))
            continue;
        letters_paint(band, line, part->view.map->id, (lettering){TEXT_SIZE + 1, COLOUR_TEXT});
        line.top += TEXT_SIZE + 5;
        letters_paint(band, line, problems_of(part->view.map).text,
                      (lettering){TEXT_SIZE - 2, COLOUR_FAINT_TEXT});
    }
    return status;
}

static ws_status fit_each(sheet *page, const picture_request *request, uint32_t size, ws_error *error)
{
    ws_status status = WS_OK;
    for (size_t i = 0; status == WS_OK && i < page->count; i++)
        status =
            panel_fit(&page->panels[i], page->snapshot,
                      request->map ? request->map : ws_snapshot_map(page->snapshot, i), request, size, error);
    return status;
}

/* Maps are best compared at one scale, so they share one unless that would make specks of their tiles. */
static ws_status fit_panels(sheet *page, ws_error *error)
{
    picture_request request = *page->request;
    if (page->count == 1)
        return fit_each(page, &request, request.size, error);
    int64_t columns = (int64_t)ceil(sqrt((double)page->count));
    uint32_t size =
        (uint32_t)greater((request.size + MARGIN) / columns - MARGIN, lesser(LEAST_PANEL, request.size));
    ws_status status = fit_each(page, &request, size, error);
    double least = INFINITY;
    for (size_t i = 0; status == WS_OK && i < page->count; i++)
        least = fmin(least, panel_scale(&page->panels[i]));
    if (status != WS_OK || request.scale || least < 4)
        return status;
    request.scale = (uint32_t)least;
    return fit_each(page, &request, size, error);
}

/* In rows, as words fill lines. Sets the sheet's width, and its height so far. */
static ws_status place_panels(sheet *page, ws_error *error)
{
    bool several = page->count > 1, bare = page->request->bare;
    int64_t x = page->margin, y = bare ? 0 : HEAD_HEIGHT, heading = several ? CAPTION_HEIGHT : 0;
    page->width = bare ? 0 : LEAST_WIDTH;
    if (!bare)
        y += (write_caption(page, greater(page->width, page->panels[0].width + 2 * page->margin), NULL) - 1) *
             (TEXT_SIZE + LEADING);
    page->height = y;
    ws_status status = WS_OK;
    for (panel *part = page->panels; status == WS_OK && part < page->panels + page->count; part++) {
        int64_t width = several ? greater(part->width, LEAST_PANEL) : part->width;
        if (x > page->margin && x + width > page->margin + page->request->size) {
            x = page->margin;
            y = page->height + MARGIN;
        }
        if (!several)
            x = greater(x, (page->width - width) / 2);
        page->width = greater(page->width, x + width + page->margin);
        page->height = greater(page->height, y + heading + part->height);
        part->caption = (area){x, y, x + width, y + heading};
        if (greater(page->width, page->height) <= PICTURE_MAX_SIDE)
            status = panel_place(part, x, y + heading, error);
        picture_add_budgets(&page->key.budgets, part->view.rules, part->view.overlays);
        page->key.mark_kinds |= part->found.kinds;
        page->key.has_too_many_marks |= part->found.too_many;
        page->key.has_heat |= part->view.is_far;
        page->key.has_cut |= part->view.z != PICTURE_TOP && !part->view.is_far;
        x += width + MARGIN;
    }
    return status;
}

static ws_status lay_out(sheet *page, ws_error *error)
{
    ws_status status = fit_panels(page, error);
    if (status == WS_OK)
        status = place_panels(page, error);
    if (status != WS_OK)
        return status;
    if (!page->request->bare) {
        page->key_area = (area){MARGIN, page->height + MARGIN - 4, page->width - MARGIN, 0};
        page->height += MARGIN + legend_paint(&page->key, page->key_area, NULL) + 6;
    }
    if (greater(page->width, page->height) > PICTURE_MAX_SIDE)
        return fail(
            error, WS_BAD_INPUT,
            "the picture would be %s by %s pixels, and the most is %s a side; ask for a smaller size or "
            "scale, or for %s",
            grouped((uint64_t)page->width).text, grouped((uint64_t)page->height).text,
            grouped(PICTURE_MAX_SIDE).text, page->count > 1 ? "one map" : "a box");
    return WS_OK;
}

ws_status picture_draw(ws_snapshot *snapshot, const picture_request *request, ws_output output, void *context,
                       picture_outcome *outcome, ws_error *error)
{
    if (request->size < PICTURE_MIN_SIDE || request->size > PICTURE_MAX_SIDE ||
        request->scale > PICTURE_MAX_SIDE)
        return fail(error, WS_BAD_INPUT, "a picture's size must be from %d to %d pixels", PICTURE_MIN_SIDE,
                    PICTURE_MAX_SIDE);
    sheet page = {.snapshot = snapshot,
                  .request = request,
                  .count = request->map ? 1 : (size_t)ws_snapshot_info(snapshot)->map_count,
                  .margin = request->bare ? 0 : MARGIN,
                  .key.overlays = request->overlays};
    if (!page.count)
        return fail(error, WS_BAD_INPUT, "the world has no maps to draw; import one first");
    page.panels = calloc(page.count, sizeof *page.panels);
    if (!page.panels)
        return fail_for_memory(error);
    ws_status status = lay_out(&page, error);
    if (status == WS_OK && output)
        status = encode_png(&(encoding){(uint32_t)page.width, (uint32_t)page.height, false, paint_band, &page,
                                        output, context},
                            error);
    if (outcome)
        *outcome = (picture_outcome){(uint32_t)page.width, (uint32_t)page.height, page.key.has_heat,
                                     page.key.has_cut};
    for (size_t i = 0; i < page.count; i++)
        free(page.panels[i].found.items);
    free(page.panels);
    return status;
}
