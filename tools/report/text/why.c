/* The chain that leads to a tile, or what cuts it off, for people. */
#include "tools/report/formats.h"
#include "tools/report/prose.h"

enum {
    LABEL_COLUMNS = 9,
    STEP_INDENT = 2 + LABEL_COLUMNS
};

static const struct {
    const char *label;
    text_style style;
} step_looks[] = {
    [WS_STEP_START] = {"start", STYLE_GOOD},    [WS_STEP_LINK] = {"link", STYLE_GOOD},
    [WS_STEP_KEY] = {"key", STYLE_GOOD},        [WS_STEP_ARRIVE] = {"arrive", STYLE_GOOD},
    [WS_STEP_CUT_OFF] = {"cut off", STYLE_BAD}, [WS_STEP_TRAP] = {"trap", STYLE_BAD},
    [WS_STEP_BLOCKED] = {"blocked", STYLE_BAD}, [WS_STEP_HIDDEN] = {"hidden", STYLE_WARNING},
};

static void print_place(const report *run, const char *map, ws_point at)
{
    text_put(run->out, STYLE_BOLD, prose_point(at).text);
    if (ws_snapshot_info(run->snapshot)->map_count > 1)
        text_print(run->out, STYLE_PLAIN, " in %s", map);
}

/* The line of a step along the way says all that its message does. */
static bool needs_message(const ws_step *step)
{
    return step->kind != WS_STEP_LINK && step->kind != WS_STEP_ARRIVE &&
           !(step->kind == WS_STEP_START && step->name);
}

static bool print_step(void *context, const ws_step *step)
{
    const report *run = context;
    sink *out = run->out;
    text_print(out, step_looks[step->kind].style, "  %-*s", LABEL_COLUMNS, step_looks[step->kind].label);
    print_place(run, step->map, step->at);
    if (step->to_map) {
        text_put(out, STYLE_PLAIN, " -> ");
        print_place(run, step->to_map, step->to);
    }
    if (step->name && !needs_message(step))
        text_print(out, STYLE_PLAIN, "  \"%s\"", step->name);
    prose_file(out, step->file, step->line);
    text_end_line(out);
    if (needs_message(step)) {
        sink_repeat(out, ' ', STEP_INDENT);
        text_wrap(out, STYLE_PLAIN, STEP_INDENT, step->message);
    }
    return report_goes_on(run);
}

typedef struct tile_verdict {
    const report *run;
    phrase place, words;
    uint64_t surfaces;
} tile_verdict;

/* Surfaces come lowest first, so the highest that may be meant has the last word. */
static bool note_verdict(void *context, const ws_surface *surface)
{
    tile_verdict *verdict = context;
    verdict->surfaces++;
    if (surface->at.z > verdict->run->floor)
        return true;
    verdict->place = prose_place(verdict->run->point_map, surface->at);
    verdict->words = phrase_of("%s%s", prose_reach(surface), surface->occluded ? " and occluded" : "");
    return true;
}

ws_status write_text_why(report *run)
{
    int32_t x = run->query.box.x0, y = run->query.box.y0;
    tile_verdict verdict = {run, prose_tile(x, y), {"absent"}, 0};
    ws_status status =
        ws_snapshot_surfaces(run->snapshot, run->point_map, x, y, note_verdict, &verdict, run->error);
    if (status != WS_OK)
        return status;
    text_line(run->out, STYLE_BOLD, "Tile %s of %s is %s.", verdict.place.text, run->point_map->id,
              verdict.words.text);
    if (verdict.surfaces > 1 && !run->has_floor)
        text_line(run->out, STYLE_PLAIN, "This is the highest of its %s; --at X,Y,Z chooses another.",
                  counted(verdict.surfaces, "surface").text);
    prose_caveats(run);
    text_end_line(run->out);
    status = ws_snapshot_why(run->snapshot, run->point_map, (ws_point){x, y, run->floor}, print_step, run,
                             run->error);
    return status == WS_OK ? prose_picture(run) : status;
}
