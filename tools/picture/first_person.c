/* Frames the view, and puts a caption under it. */
#include "tools/picture/first_person.h"

#include "tools/base/failure.h"
#include "tools/base/phrases.h"
#include "tools/base/view_rules.h"
#include "tools/picture/colours.h"
#include "tools/picture/encode.h"
#include "tools/picture/legend.h"
#include "tools/picture/letters.h"
#include "tools/picture/perspective.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MARGIN = 12,
    TITLE_SIZE = 19,
    CAPTION_LINES = 3,
    COLOUR_WARNING_TEXT = 0xFF9466
};

typedef struct caption_line {
    char text[512];
    lettering style;
} caption_line;

typedef struct captioned_view {
    const first_person *request;
    perspective scene;
    caption_line lines[CAPTION_LINES];
    size_t line_count;
} captioned_view;

static void add_load(captioned_view *page, const ws_demand *load)
{
    caption_line *line = &page->lines[page->line_count++];
    bool is_over = load->budget && load->amount > load->budget;
    line->style = (lettering){TEXT_SIZE, is_over ? COLOUR_WARNING_TEXT : COLOUR_FAINT_TEXT};
    snprintf(line->text, sizeof line->text, "%s", prose_load(load).text);
    for (const ws_module_share *const *share = load->heaviest; *share; share++) {
        size_t used = strlen(line->text);
        snprintf(line->text + used, sizeof line->text - used, "%s%s (%s)",
                 share == load->heaviest ? " · " : ", ", (*share)->module, grouped((*share)->amount).text);
    }
}

static bool write_caption(void *context, const ws_viewpoint *viewpoint)
{
    captioned_view *page = context;
    const ws_map *map = page->request->map;
    caption_line *title = &page->lines[page->line_count++];
    title->style = (lettering){TITLE_SIZE, COLOUR_TEXT};
    snprintf(title->text, sizeof title->text, "%.200s at %s%s, %s", map->id,
             prose_place(map, viewpoint->at).text, prose_source_of(map, viewpoint->at).text,
             prose_facing(page->request->heading).text);
    add_load(page, viewpoint->planes);
    if (viewpoint->cost->amount || viewpoint->cost->budget)
        add_load(page, viewpoint->cost);
    return true;
}

/* Returns where it ends. A NULL band only measures it. */
static int64_t paint_caption(const captioned_view *page, const canvas *band)
{
    int64_t top = page->scene.height + (page->line_count ? MARGIN : 0);
    for (const caption_line *line = page->lines; line < page->lines + page->line_count; line++) {
        int64_t bottom = top + (int64_t)line->style.size + LEADING;
        if (band)
            letters_paint(band, (area){MARGIN, top, (int64_t)page->scene.width - MARGIN, bottom}, line->text,
                          line->style);
        top = bottom;
    }
    return top + (page->line_count ? MARGIN - LEADING : 0);
}

static ws_status paint_band(void *painter, const canvas *band, ws_error *error)
{
    (void)error;
    const captioned_view *page = painter;
    const perspective *scene = &page->scene;
    canvas_fill(band, band->clip, OPAQUE | COLOUR_BACKGROUND);
    for (int64_t y = band->clip.top; y < lesser(band->clip.bottom, scene->height); y++)
        memcpy(canvas_at(band, 0, y), &scene->pixels[(size_t)y * scene->width],
               scene->width * sizeof *scene->pixels);
    paint_caption(page, band);
    return WS_OK;
}

static double half_tangent(uint32_t degrees)
{
    return tan(degrees * 3.14159265358979323846 / 360);
}

/* Pixels are square, so the two fields of view give the shape. */
static perspective frame_view(const ws_map_rules *rules, uint32_t size)
{
    double across = half_tangent(rules->view_fov), down = half_tangent(rules->view_vertical_fov);
    double scale = size / fmax(across, down);
    uint32_t width = (uint32_t)fmax(1, round(scale * across));
    return (perspective){
        .width = width, .height = (uint32_t)fmax(1, round(scale * down)), .focal_length = width / across / 2};
}

ws_status first_person_draw(ws_snapshot *snapshot, const first_person *request, ws_output output,
                            void *context, picture_outcome *outcome, ws_error *error)
{
    ws_map_rules rules;
    ws_status status = views_rules(snapshot, request->map, request->options, &rules, error);
    if (status != WS_OK)
        return status;
    captioned_view page = {.request = request, .scene = frame_view(&rules, request->size)};
    if (!request->bare)
        status = ws_snapshot_viewpoint(snapshot, request->map, request->options, request->at,
                                       request->heading, write_caption, &page, error);
    if (status == WS_OK)
        status = perspective_paint(snapshot, request, &page.scene, error);
    encoding job = {.width = page.scene.width,
                    .height = (uint32_t)paint_caption(&page, NULL),
                    .paint = paint_band,
                    .painter = &page,
                    .output = output,
                    .context = context};
    if (status == WS_OK)
        status = encode_png(&job, error);
    if (outcome)
        *outcome = (picture_outcome){.width = job.width, .height = job.height};
    free(page.scene.pixels);
    return status;
}
