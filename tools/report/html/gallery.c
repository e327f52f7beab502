/* Pictures of the worst findings, as PNG files inside the page. */
#include "tools/picture/picture.h"
#include "tools/report/finding_groups.h"
#include "tools/report/html/html.h"
#include "tools/report/prose.h"
#include "tools/report/verdict.h"

#include <stdio.h>

enum {
    MOST_PICTURES = 12,
    MOST_CANDIDATES = 200, /* of a tier */
    PICTURE_SIDE = 540,
    FULL_BYTES = 2 << 20 /* no picture starts past this */
};

/* A finding cannot be drawn while it is being listed, so it is kept. */
typedef struct exhibit {
    ws_finding finding;
    const ws_map *map;
    ws_demand overrun; /* only its heading */
    picture_request request;
    bool is_heat_map;
    uint64_t alike; /* other findings that it stands for */
    char message[HTML_MESSAGE_BYTES + 8], file[HTML_NAME_BYTES + 8];
} exhibit;

typedef struct gallery {
    const report *run;
    finding_groups groups;
    exhibit exhibits[MOST_PICTURES];
    size_t count, most;
} gallery;

static bool keep_finding(void *context, const ws_finding *finding)
{
    gallery *worst = context;
    const ws_map *map = map_of_finding(worst->run, finding);
    finding_group *group = groups_find(&worst->groups, finding);
    if (!map || (group && group->shown))
        return true;
    if (group)
        group->shown = true;
    exhibit *kept = &worst->exhibits[worst->count++];
    *kept = (exhibit){.finding = *finding, .map = map, .alike = group ? group->members - 1 : 0};
    snprintf(kept->message, sizeof kept->message, "%s", finding->message);
    snprintf(kept->file, sizeof kept->file, "%s", finding->file ? finding->file : "");
    kept->finding.id = kept->finding.name = kept->finding.reason = kept->finding.waiver_reason = "";
    kept->finding.map = map->id;
    kept->finding.message = kept->message;
    kept->finding.file = finding->file ? kept->file : NULL;
    kept->finding.advice = NULL;
    if (finding->overrun) {
        kept->overrun.heading = finding->overrun->heading;
        kept->finding.overrun = &kept->overrun;
    }
    return worst->count < worst->most;
}

static ws_status choose_from(gallery *worst, finding_tier tier)
{
    const report *run = worst->run;
    if (worst->count == worst->most || tier_size(run, tier) == 0 || !tier_is_wanted(run, tier))
        return WS_OK;
    ws_query query = report_of_tier(run, tier).query;
    query.limit = MOST_CANDIDATES;
    worst->groups = (finding_groups){0};
    ws_status status = groups_gather(&worst->groups, run, &query);
    if (status == WS_OK)
        status = ws_snapshot_findings(run->snapshot, &query, keep_finding, worst, run->error);
    groups_free(&worst->groups);
    return status;
}

typedef struct base64_writer {
    const report *run;
    uint32_t held; /* bytes that are not yet written, in the low bits */
    size_t held_count;
} base64_writer;

static void put_held(base64_writer *writer)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t bits = writer->held << (8 * (3 - writer->held_count));
    char text[] = "====";
    for (size_t i = 0; i <= writer->held_count; i++)
        text[i] = digits[bits >> (18 - 6 * i) & 63];
    sink_put(writer->run->out, text);
    writer->held = 0;
    writer->held_count = 0;
}

/* It never refuses: the sink keeps a failure for whoever closes it, who names its cause. */
static bool take_png(void *context, const void *bytes, size_t size)
{
    base64_writer *writer = context;
    for (size_t i = 0; i < size; i++) {
        writer->held = writer->held << 8 | ((const unsigned char *)bytes)[i];
        if (++writer->held_count == 3)
            put_held(writer);
    }
    return true;
}

static void put_caption(const report *run, const exhibit *shown)
{
    sink *out = run->out;
    const ws_finding *finding = &shown->finding;
    sink_format(out, "<figcaption><small>%s%s%s</small>",
                run->gate->has_baseline ? ws_standing_name(finding->standing) : "",
                run->gate->has_baseline ? " " : "", ws_severity_name(finding->severity));
    html_kind(out, finding->kind);
    sink_format(out, "<p><b>%s</b> in <b>", prose_place(shown->map, finding->at).text);
    html_text(out, finding->map, HTML_NAME_BYTES);
    sink_put(out, "</b>");
    html_element(out, "span class=\"faint\"", prose_source(shown->map, finding).text, HTML_NAME_BYTES);
    sink_put(out, "</p>");
    html_element(out, "p", finding->message, HTML_MESSAGE_BYTES);
    if (shown->alike > 0)
        sink_format(out, "<p class=\"faint\">And at least %s more like it.</p>", grouped(shown->alike).text);
    if (shown->is_heat_map)
        sink_put(out, "<p class=\"faint\">From this far, the picture is a heat map.</p>");
    html_source(out, finding->file, finding->line);
    sink_put(out, "</figcaption>");
}

static ws_status put_exhibit(const report *run, const exhibit *shown)
{
    base64_writer writer = {run, 0, 0};
    sink_format(run->out, "<figure><img alt=\"The map around %s\" src=\"data:image/png;base64,",
                prose_place(shown->map, shown->finding.at).text);
    ws_status status = picture_draw(run->snapshot, &shown->request, take_png, &writer, NULL, run->error);
    if (writer.held_count > 0)
        put_held(&writer);
    sink_put(run->out, "\"/>\n");
    put_caption(run, shown);
    sink_put(run->out, "</figure>\n");
    return status;
}

/* What the pictures show, between them. */
typedef struct contents {
    uint32_t near_overlays, heat_overlays;
    picture_budgets budgets;
    bool has_cut;
} contents;

static ws_status frame_exhibit(const report *run, exhibit *shown, contents *all)
{
    picture_request *request = &shown->request;
    picture_outcome outcome = {0};
    ws_status status = picture_frame_finding(run->snapshot, &shown->finding, request, run->error);
    request->size = PICTURE_SIDE;
    request->bare = true;
    if (status == WS_OK)
        status = picture_draw(run->snapshot, request, NULL, NULL, &outcome, run->error);
    shown->is_heat_map = outcome.is_heat_map;
    *(outcome.is_heat_map ? &all->heat_overlays : &all->near_overlays) |= request->overlays;
    all->has_cut |= outcome.has_cut;
    const ws_map_rules *rules = NULL;
    if (status == WS_OK)
        status = ws_snapshot_rules(run->snapshot, shown->map, &rules, run->error);
    if (status == WS_OK)
        picture_add_budgets(&all->budgets, rules, request->overlays);
    return status;
}

static void put_swatch(sink *out, picture_swatch swatch)
{
    sink_format(out, "<li><i style=\"background:#%06x\"></i>%s</li>\n", swatch.colour, swatch.label);
}

static void put_heat_legend(sink *out, uint32_t overlays)
{
    sink_put(out, "<ul class=\"legend heat\">\n<li>In a heat map:</li>\n");
    const picture_legend *legend;
    for (size_t i = 0; (legend = picture_legend_at(i)); i++) {
        picture_ramp ramp = picture_heat_ramp(legend);
        if (!ramp.label || !(overlays & legend->overlay))
            continue;
        sink_put(out, "<li>");
        for (size_t step = 0; step < PICTURE_HEAT_STEPS; step++)
            sink_format(out, "<i style=\"background:#%06x\"></i>", ramp.colours[step]);
        sink_format(out, "%s</li>\n", ramp.label);
    }
    sink_put(out, "<li>" PICTURE_HEAT_LABEL "</li>\n</ul>\n");
}

static void put_scale(sink *out, picture_scale scale)
{
    sink_format(out, "<ul class=\"legend\">\n<li>%s:</li>\n", scale.label);
    for (size_t i = 0; i < scale.count; i++) {
        sink_format(out, "<li><i style=\"background:#%06x\"></i>", scale.steps[i].colour);
        html_text(out, scale.steps[i].label, HTML_NAME_BYTES);
        sink_put(out, "</li>\n");
    }
    sink_put(out, "</ul>\n");
}

static void put_legend(sink *out, const contents *all)
{
    uint32_t overlays = all->near_overlays | (all->heat_overlays & OVERLAY_REUSE);
    sink_put(out, "<ul class=\"legend\">\n");
    const picture_legend *legend;
    for (size_t i = 0; (legend = picture_legend_at(i)) && legend->overlay < OVERLAY_MARKERS; i++)
        for (const picture_swatch *swatch = legend->swatches; overlays & legend->overlay && swatch->label;
             swatch++)
            put_swatch(out, *swatch);
    if (all->has_cut)
        put_swatch(out, picture_cut_swatch());
    sink_put(out,
             "<li>&#9655; Entrance</li><li>&#9633; Exit</li><li>&#9675; Marker</li><li>&#9671; Link</li>\n"
             "<li>Seen from above, with any roof cut away. The finding is outlined, and its tile "
             "ringed.</li>\n</ul>\n");
    for (ws_measure measure = 0; ws_measure_name(measure); measure++)
        if (all->budgets.amounts[measure])
            put_scale(out, picture_scale_of(&all->budgets, measure));
    if (all->heat_overlays)
        put_heat_legend(out, all->heat_overlays);
}

ws_status html_gallery(const report *run)
{
    uint64_t limit = run->query.limit;
    gallery worst = {.run = run, .most = limit > 0 && limit < MOST_PICTURES ? limit : MOST_PICTURES};
    ws_status status = choose_from(&worst, TIER_FAILING);
    if (status == WS_OK)
        status = choose_from(&worst, TIER_WARNINGS);
    if (status == WS_OK && worst.count == 0) /* they would bury what is new */
        status = choose_from(&worst, TIER_UNCHANGED);
    contents all = {0};
    for (size_t i = 0; status == WS_OK && i < worst.count; i++)
        status = frame_exhibit(run, &worst.exhibits[i], &all);
    if (status != WS_OK || worst.count == 0)
        return status;
    html_begin_section(run->out, "worst", "The worst findings", 0);
    put_legend(run->out, &all);
    sink_put(run->out, "<div class=\"gallery\">\n");
    for (size_t i = 0; status == WS_OK && i < worst.count; i++)
        if (sink_position(run->out) < FULL_BYTES && report_goes_on(run))
            status = put_exhibit(run, &worst.exhibits[i]);
    sink_put(run->out, "</div>\n</section>\n");
    return status;
}
