/* What players see, for people: a row for each map, and the worst places. */
#include "tools/report/views.h"
#include "tools/base/table.h"
#include "tools/report/formats.h"
#include "tools/report/prose.h"

enum {
    MOST_WORDS = 16
};

static phrase describe_budget(uint64_t budget)
{
    return budget ? grouped(budget) : (phrase){"-"};
}

static phrase describe_mean(double sum, uint64_t samples)
{
    return samples ? grouped((uint64_t)(sum / (double)samples + 0.5)) : (phrase){"-"};
}

static void print_maps(const report *run)
{
    const view_survey *survey = run->views;
    bool limits_planes = false, limits_cost = false, has_cost = false;
    for (size_t i = 0; i < survey->map_count; i++) {
        limits_planes |= survey->maps[i].rules.budgets[WS_MEASURE_PLANES] > 0;
        limits_cost |= survey->maps[i].rules.budgets[WS_MEASURE_COST] > 0;
        has_cost |= limits_cost || survey->maps[i].most_cost > 0;
    }
    const table_column columns[] = {
        {"Map", false, false},          {"Stride", true, false},
        {"Samples", true, false},       {"Mean planes", true, false},
        {"Most", true, false},          {"Budget", true, !limits_planes},
        {"Mean cost", true, !has_cost}, {"Most", true, !has_cost},
        {"Budget", true, !limits_cost}, {"Over budget", true, !limits_planes && !limits_cost}};
    table rows;
    table_begin(&rows, run->out, columns, COUNT_OF(columns));
    for (const view_totals *each = survey->maps; each < survey->maps + survey->map_count; each++)
        table_add(&rows,
                  (const char *[]){
                      each->map->id, grouped(each->rules.view_stride).text, grouped(each->samples).text,
                      describe_mean(each->all_planes, each->samples).text, grouped(each->most_planes).text,
                      describe_budget(each->rules.budgets[WS_MEASURE_PLANES]).text,
                      describe_mean(each->all_cost, each->samples).text, grouped(each->most_cost).text,
                      describe_budget(each->rules.budgets[WS_MEASURE_COST]).text,
                      grouped(each->over_budget).text});
    table_end(&rows);
}

static void print_load(sink *out, const ws_demand *load)
{
    text_print(out, load->budget && load->amount > load->budget ? STYLE_BAD : STYLE_PLAIN, "  %s",
               prose_load(load).text);
    text_print(out, STYLE_PLAIN, " %s", prose_facing(load->heading).text);
    for (const ws_module_share *const *share = load->heaviest; *share; share++) {
        text_put(out, STYLE_PLAIN, share == load->heaviest ? ": " : ", ");
        text_put(out, STYLE_PLAIN, (*share)->module);
        text_print(out, STYLE_DIM, " (%s)", grouped((*share)->amount).text);
    }
    text_end_line(out);
}

/* With the settings that were typed, so that the picture shows what was counted. */
static void suggest_picture(const report *run, const ws_viewpoint *viewpoint)
{
    const ws_view_options *options = &run->views->options;
    ws_point at = viewpoint->at;
    phrase place = phrase_of("%d,%d,%d,%u", at.x, at.y, at.z, viewpoint->worst->heading);
    phrase range = phrase_of("%u", options->range), fov = phrase_of("%u", options->fov),
           eye = phrase_of("%d", options->eye_height);
    const char *settings[][2] = {{"--range", options->range ? range.text : NULL},
                                 {"--fov", options->fov ? fov.text : NULL},
                                 {"--eye-height", options->eye_height ? eye.text : NULL},
                                 {"--doors", !options->doors                   ? NULL
                                             : options->doors == WS_DOORS_OPEN ? "open"
                                                                               : "closed"}};
    const char *words[MOST_WORDS] = {"render", run->world_path, "--view", place.text, "--out", "view.png"};
    size_t count = 0;
    while (words[count])
        count++;
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        for (size_t word = 0; settings[i][1] && word < 2; word++)
            words[count++] = settings[i][word];
    prose_suggest(run, "see it", words,
                  ws_snapshot_info(run->snapshot)->map_count > 1 ? viewpoint->map : NULL);
}

static bool print_place(void *context, const ws_viewpoint *viewpoint)
{
    const report *run = context;
    const ws_map *map = run->views->at_hand->map;
    text_put(run->out, STYLE_BOLD, prose_place(map, viewpoint->at).text);
    text_print(run->out, STYLE_PLAIN, "%s in ", prose_source_of(map, viewpoint->at).text);
    text_put(run->out, STYLE_PLAIN, map->id);
    text_end_line(run->out);
    const ws_demand *other = viewpoint->worst == viewpoint->cost ? viewpoint->planes : viewpoint->cost;
    print_load(run->out, viewpoint->worst);
    if (other->amount || other->budget)
        print_load(run->out, other);
    suggest_picture(run, viewpoint);
    return true;
}

static void print_heading(const report *run)
{
    const view_survey *survey = run->views;
    uint64_t samples = 0, over_budget = 0;
    bool has_budget = false;
    for (const view_totals *each = survey->maps; each < survey->maps + survey->map_count; each++) {
        samples += each->samples;
        over_budget += each->over_budget;
        has_budget |= each->rules.budgets[WS_MEASURE_PLANES] || each->rules.budgets[WS_MEASURE_COST];
    }
    text_print(run->out, STYLE_BOLD, "Looked from %s%s", counted(samples, "reachable surface").text,
               prose_duration(run).text);
    if (samples == 0)
        text_line(run->out, STYLE_PLAIN, ": none lies on the lattice; give a smaller --stride.");
    else if (has_budget)
        text_line(run->out, over_budget ? STYLE_BAD : STYLE_GOOD, ": %s over budget.",
                  over_budget ? grouped(over_budget).text : "none");
    else
        text_line(run->out, STYLE_PLAIN, ". The rules give no view budget.");
}

ws_status write_text_views(report *run)
{
    view_survey *survey = run->views;
    if (!survey->at_one_place) {
        print_heading(run);
        prose_caveats(run);
        text_end_line(run->out);
        print_maps(run);
    }
    ws_status status = WS_OK;
    for (size_t i = 0; status == WS_OK && report_goes_on(run) && i < survey->place_count; i++) {
        if (!survey->at_one_place)
            text_end_line(run->out);
        survey->at_hand = survey->places[i].on;
        status = ws_snapshot_viewpoint(run->snapshot, survey->at_hand->map, &survey->options,
                                       survey->places[i].at, WS_WORST_HEADING, print_place, run, run->error);
    }
    return status;
}
