#include "tools/report/text/stream_picture.h"

#include "tools/report/prose.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A place is two columns wide, which is about square. The limits keep a frame to one buffer of output. */
enum {
    MOST_PLACES_ACROSS = 64,
    MOST_PLACES_DOWN = 32,
    TEXT_ROWS = 4 /* the heading, the figures, the legend and the cursor's */
};

static const char erase_rest_of_line[] = "\033[K", erase_rest_of_screen[] = "\033[J";

typedef enum look {
    LOOK_SOURCE,
    LOOK_DECODED,
    LOOK_COMPRESSED,
    LOOK_LOADING,
    LOOK_CACHED,
    LOOK_UNLOADED
} look;

static const struct {
    char glyph;
    text_style style;
    const char *meaning;
} looks[] = {
    [LOOK_SOURCE] = {'@', STYLE_BOLD, "source"},         [LOOK_DECODED] = {'#', STYLE_GOOD, "decoded"},
    [LOOK_COMPRESSED] = {'+', STYLE_GOOD, "compressed"}, [LOOK_LOADING] = {'o', STYLE_WARNING, "loading"},
    [LOOK_CACHED] = {'-', STYLE_COMMAND, "cached"},      [LOOK_UNLOADED] = {'.', STYLE_DIM, NULL},
};

/* The part of a map that is shown. Each array is x, then y. */
typedef struct view {
    const map_outline *map;
    int64_t first[2], last[2]; /* the map's cells */
    int64_t corner[2];         /* the first cell shown */
    int64_t places[2];
    int64_t scale; /* cells along the side of a place */
} view;

void stream_picture_note(stream_picture *picture, const ws_finding *finding)
{
    noted_finding *noted = &picture->latest[picture->noted++ % PICTURE_FINDINGS];
    noted->kind = finding->kind;
    noted->at = finding->at;
    snprintf(noted->map, sizeof noted->map, "%s", finding->map);
    snprintf(noted->message, sizeof noted->message, "%s", finding->message);
}

static int64_t clamp(int64_t value, int64_t low, int64_t high)
{
    return value < low ? low : value > high ? high : value;
}

static int64_t cell_of(const stream_scene *scene, double tile)
{
    return (int64_t)floor(tile / scene->cell_side);
}

/* The cells, on one axis, that the sources on the map may hold. */
static void find_span(const stream_scene *scene, const view *shown, int axis, int64_t span[2])
{
    span[0] = shown->last[axis];
    span[1] = shown->first[axis];
    for (size_t i = 0; i < scene->source_count; i++) {
        const source_mark *source = &scene->sources[i];
        if (source->map != shown->map)
            continue;
        int64_t centre = cell_of(scene, source->position[axis]), reach = cell_of(scene, source->reach) + 1;
        span[0] = clamp(centre - reach, shown->first[axis], span[0]);
        span[1] = clamp(centre + reach, span[1], shown->last[axis]);
    }
}

static view choose_view(const stream_scene *scene, const map_outline *map, const int64_t room[2])
{
    view shown = {.map = map,
                  .first = {cell_of(scene, map->bounds.x0), cell_of(scene, map->bounds.y0)},
                  .last = {cell_of(scene, map->bounds.x1), cell_of(scene, map->bounds.y1)},
                  .scale = 1};
    int64_t spans[2][2];
    for (int axis = 0; axis < 2; axis++) {
        find_span(scene, &shown, axis, spans[axis]);
        while (spans[axis][1] - spans[axis][0] >= room[axis] * shown.scale)
            shown.scale *= 2;
    }
    for (int axis = 0; axis < 2; axis++) {
        int64_t whole = (shown.last[axis] - shown.first[axis]) / shown.scale + 1;
        shown.places[axis] = clamp(whole, 1, room[axis]);
        int64_t middle = ((spans[axis][0] + spans[axis][1]) / 2 - shown.first[axis]) / shown.scale;
        int64_t skipped = clamp(middle - shown.places[axis] / 2, 0, whole - shown.places[axis]);
        shown.corner[axis] = shown.first[axis] + skipped * shown.scale;
    }
    return shown;
}

/* A place that stands for several cells looks like the one in its middle. */
static look look_at(const stream_scene *scene, const view *shown, int64_t across, int64_t down)
{
    static const look of_residence[] = {[WS_RESIDENCE_NONE] = LOOK_UNLOADED,
                                        [WS_RESIDENCE_LOADING] = LOOK_LOADING,
                                        [WS_RESIDENCE_DECODED] = LOOK_DECODED,
                                        [WS_RESIDENCE_COMPRESSED] = LOOK_COMPRESSED,
                                        [WS_RESIDENCE_CACHED] = LOOK_CACHED};
    int64_t x = shown->corner[0] + across * shown->scale + shown->scale / 2;
    int64_t y = shown->corner[1] + down * shown->scale + shown->scale / 2;
    return of_residence[ws_stream_cell(scene->stream, shown->map->id,
                                       (int32_t)clamp(x, shown->first[0], shown->last[0]),
                                       (int32_t)clamp(y, shown->first[1], shown->last[1]))];
}

/* A source outside the view is drawn on its edge. */
static int64_t place_of(const stream_scene *scene, const view *shown, const source_mark *source, int axis)
{
    int64_t place = (cell_of(scene, source->position[axis]) - shown->corner[axis]) / shown->scale;
    return clamp(place, 0, shown->places[axis] - 1);
}

static void end_row(sink *out)
{
    sink_put(out, erase_rest_of_line);
    text_end_line(out);
}

/* In runs, so that the style is set once for each. */
static void draw_row(sink *out, const stream_scene *scene, const view *shown, int64_t down)
{
    look row[MOST_PLACES_ACROSS];
    for (int64_t across = 0; across < shown->places[0]; across++)
        row[across] = look_at(scene, shown, across, down);
    for (size_t i = 0; i < scene->source_count; i++)
        if (scene->sources[i].map == shown->map && place_of(scene, shown, &scene->sources[i], 1) == down)
            row[place_of(scene, shown, &scene->sources[i], 0)] = LOOK_SOURCE;
    char run[2 * MOST_PLACES_ACROSS + 1];
    size_t length = 0;
    for (int64_t across = 0; across < shown->places[0]; across++) {
        run[length++] = ' ';
        run[length++] = looks[row[across]].glyph;
        if (across + 1 == shown->places[0] || row[across + 1] != row[across]) {
            run[length] = '\0';
            text_put(out, looks[row[across]].style, run);
            length = 0;
        }
    }
    end_row(out);
}

static void draw_legend(sink *out, const stream_scene *scene, const view *shown)
{
    for (size_t i = 0; i < COUNT_OF(looks); i++) {
        if (looks[i].meaning) {
            text_print(out, looks[i].style, " %c", looks[i].glyph);
            text_print(out, STYLE_DIM, " %s ", looks[i].meaning);
        }
    }
    text_print(out, STYLE_DIM, " (%s each)",
               shown->scale == 1
                   ? "a cell"
                   : phrase_of("%s tiles", grouped((uint64_t)shown->scale * scene->cell_side).text).text);
    end_row(out);
}

static void draw_heading(const report *run, const stream_scene *scene, const source_mark *lead)
{
    sink *out = run->out;
    const ws_stream_figures *figures = ws_stream_statistics(scene->stream);
    text_put(out, STYLE_BOLD, lead->map->id);
    text_print(out, STYLE_PLAIN, "  %.1f s  %s at %.0f,%.0f  ", scene->time,
               *lead->name ? lead->name : "source", floor(lead->position[0]), floor(lead->position[1]));
    text_put(out, figures->findings ? STYLE_BAD : STYLE_GOOD, counted(figures->findings, "finding").text);
    end_row(out);
    text_print(out, STYLE_PLAIN, "%s resident, %s, %s analysed, ", grouped(figures->resident_cells).text,
               counted(figures->loads, "load").text, grouped(figures->cells_analyzed).text);
    text_print(out, figures->late_cells ? STYLE_WARNING : STYLE_PLAIN, "%s late",
               grouped(figures->late_cells).text);
    text_print(out, STYLE_PLAIN, ", cache %s of %s", prose_bytes(figures->cache_bytes).text,
               prose_bytes(run->stream.cache_budget).text);
    end_row(out);
}

static void draw_findings(const stream_picture *picture, const report *run, uint64_t most)
{
    for (uint64_t i = picture->noted > most ? picture->noted - most : 0; i < picture->noted; i++) {
        const noted_finding *noted = &picture->latest[i % PICTURE_FINDINGS];
        char line[sizeof *noted + sizeof(phrase)];
        const char *kind = ws_kind_name(noted->kind);
        snprintf(line, sizeof line, " at %s%s%s: %s", prose_tile(noted->at.x, noted->at.y).text,
                 run->stream.several_maps ? " in " : "", run->stream.several_maps ? noted->map : "",
                 noted->message);
        text_put(run->out, STYLE_BAD, kind);
        text_cut(line, run->out->columns > strlen(kind) ? run->out->columns - strlen(kind) - 1 : 0);
        text_put(run->out, STYLE_PLAIN, line);
        end_row(run->out);
    }
}

/* The picture is of the map of the first source that is present. */
static const source_mark *lead_source(const stream_scene *scene)
{
    for (size_t i = 0; i < scene->source_count; i++)
        if (scene->sources[i].map)
            return &scene->sources[i];
    return NULL;
}

static void draw_frame(const stream_picture *picture, const report *run, const stream_scene *scene)
{
    const source_mark *lead = lead_source(scene);
    if (!lead)
        return;
    sink *out = run->out;
    sink_measure(out);
    int64_t free_rows = (int64_t)out->rows - TEXT_ROWS,
            finding_rows = clamp(free_rows / 4, 0, PICTURE_FINDINGS);
    int64_t room[2] = {clamp(((int64_t)out->columns - 1) / 2, 1, MOST_PLACES_ACROSS),
                       clamp(free_rows - finding_rows, 1, MOST_PLACES_DOWN)};
    view shown = choose_view(scene, lead->map, room);
    sink_put(out, "\033[?7l"); /* a line that wrapped would scroll the picture */
    draw_heading(run, scene, lead);
    for (int64_t down = 0; down < shown.places[1]; down++)
        draw_row(out, scene, &shown, down);
    draw_legend(out, scene, &shown);
    draw_findings(picture, run, (uint64_t)finding_rows);
    sink_put(out, "\033[?7h");
}

void stream_picture_draw(stream_picture *picture, const report *run, stream_scene scene)
{
    if (!lead_source(&scene))
        return;
    sink_put(run->out, picture->on_screen ? "\033[H" : "\033[?1049h\033[H");
    picture->on_screen = true;
    draw_frame(picture, run, &scene);
    sink_put(run->out, erase_rest_of_screen);
}

void stream_picture_end(stream_picture *picture, const report *run, stream_scene scene)
{
    if (picture->on_screen)
        sink_put(run->out, "\033[?1049l");
    picture->on_screen = false;
    draw_frame(picture, run, &scene);
}
