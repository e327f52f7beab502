/* One page for a CI artefact. It has no script and fetches nothing, and its size has a bound. */
#include "tools/report/formats.h"
#include "tools/report/gaps.h"
#include "tools/report/html/html.h"
#include "tools/report/prose.h"
#include "tools/report/verdict.h"

enum {
    MOST_ROWS = 500, /* of findings in a table, whatever the limit */
    MOST_NOTES = 50, /* waivers, or changed maps */
    MOST_MAPS = 20
};

static const char NUMBER[] = "td class=\"n\"", NAME[] = "td class=\"name\"";

/* `columns` ends in NULL. A leading '#' marks one of numbers. */
static void begin_table(sink *out, const char *const *columns)
{
    sink_put(out, "<div class=\"table\"><table>\n<thead><tr>");
    for (; *columns; columns++)
        html_element(out, **columns == '#' ? "th class=\"n\"" : "th", *columns + (**columns == '#'),
                     HTML_NAME_BYTES);
    sink_put(out, "</tr></thead>\n<tbody>\n");
}

static void end_table(sink *out, uint64_t unlisted)
{
    sink_put(out, "</tbody></table></div>\n");
    if (unlisted > 0)
        sink_format(out, "<p class=\"faint\">%s not shown.</p>\n", grouped(unlisted).text);
}

/* ---- The top ---- */

static const char *outcome_of(const report *run)
{
    if (run->subject == SUBJECT_DIFF)
        return "Diff";
    return run->gate->failing > 0 ? "Failed" : "Passed";
}

static void put_head(const report *run)
{
    sink *out = run->out;
    sink_put(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n"
                  "<meta http-equiv=\"Content-Security-Policy\" "
                  "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\"/>\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n");
    sink_format(out, "<title>%s: %s - worldscan</title>\n", outcome_of(run),
                verdict_of(run, run->gate->failing).text);
    sink_put(out, "<link rel=\"icon\" href=\"data:,\"/>\n<style>\n");
    html_style(out);
    sink_put(out, "</style>\n</head>\n");
}

static void put_banner(const report *run)
{
    sink *out = run->out;
    const ws_world_info *info = ws_snapshot_info(run->snapshot);
    sink_format(out, "<header class=\"%s\"><div><p>worldscan</p>\n",
                run->gate->failing > 0 ? "failed" : "passed");
    sink_format(out, "<h1><b>%s:</b> %s</h1>\n", outcome_of(run), verdict_of(run, run->gate->failing).text);
    sink_format(out, "<p>%s, with %s", counted(info->map_count, "map").text,
                counted(finding_total(info->finding_counts), "finding").text);
    sink_put(out, report_has_standings(run) ? ". The gate counts " : "");
    sink_put(out, verdict_tally(run).text);
    sink_put(out, ".</p></div></header>\n");
}

static void put_notes(const report *run)
{
    gap found;
    for (size_t cursor = 0; next_gap(run, &cursor, &found);) {
        sink_put(run->out, "<p class=\"note\">");
        html_text(run->out, found.text, sizeof found.text);
        sink_put(run->out, ".</p>\n");
    }
    if (ws_snapshot_info(run->snapshot)->starts_from_largest)
        sink_put(run->out,
                 "<p class=\"note\">There is no entrance, so the start is each map's largest region.</p>\n");
}

static void put_figure(sink *out, const char *title, phrase value, phrase remark)
{
    sink_format(out, "<div><dt>%s</dt><dd>%s", title, value.text);
    html_element(out, "small", remark.text, sizeof remark.text);
    sink_put(out, "</dd></div>\n");
}

static phrase share_of_ground(uint64_t tiles, uint64_t walkable)
{
    if (tiles == 0 || tiles > walkable / 1000)
        return phrase_of("%s of the walkable", walkable > 0 ? prose_share(tiles, walkable).text : "none");
    return phrase_of("0.1%% or less");
}

static void put_greatest_amounts(const report *run)
{
    for (uint32_t measure = 0; measure < MEASURE_COUNT; measure++) {
        const ws_map *map, *worst = NULL;
        for (uint64_t i = 0; (map = ws_snapshot_map(run->snapshot, i)); i++)
            if (has_measure(map->measures, measure) &&
                (!worst || map->greatest[measure] > worst->greatest[measure]))
                worst = map;
        if (worst)
            put_figure(run->out, measure_title(measure), prose_greatest(worst, measure),
                       (phrase){"at the worst place"});
    }
}

static void put_totals(const report *run)
{
    sink *out = run->out;
    const ws_world_info *info = ws_snapshot_info(run->snapshot);
    uint64_t walkable = 0, reachable = 0, unreachable = 0, trapped = 0, occluded = 0;
    for (uint64_t i = 0; i < info->map_count; i++) {
        const ws_map *map = ws_snapshot_map(run->snapshot, i);
        walkable += map->walkable_tiles;
        reachable += map->reachable_tiles;
        unreachable += map->unreachable_tiles;
        trapped += map->trapped_tiles;
        occluded += map->occluded_tiles;
    }
    sink_put(out, "<section id=\"totals\">\n<dl>\n");
    put_figure(out, "Findings", grouped(finding_total(info->finding_counts)),
               phrase_of("%s failing", grouped(run->gate->failing).text));
    put_figure(out, "Walkable tiles", grouped(walkable),
               phrase_of("in %s", counted(info->map_count, "map").text));
    put_figure(out, "Reachable", grouped(reachable), share_of_ground(reachable, walkable));
    put_figure(out, "Unreachable", grouped(unreachable), share_of_ground(unreachable, walkable));
    put_figure(out, "Trapped", grouped(trapped), share_of_ground(trapped, walkable));
    put_figure(out, "Occluded", grouped(occluded), share_of_ground(occluded, walkable));
    put_greatest_amounts(run);
    sink_put(out, "</dl>\n<ul>\n");
    for (ws_kind kind = 0; ws_kind_name(kind); kind++) {
        if (info->finding_counts[kind] == 0)
            continue;
        sink_put(out, "<li>");
        html_kind(out, kind);
        sink_format(out, " <b>%s</b></li>\n", grouped(info->finding_counts[kind]).text);
    }
    sink_put(out, "</ul>\n</section>\n");
}

/* ---- The tables ---- */

static void put_story(sink *out, const ws_map *map, const ws_finding *finding)
{
    if (finding->standing == WS_STANDING_FIXED) {
        const char *name = finding->name ? finding->name : "";
        html_text(out, map ? name : "The world lacks this map.", HTML_NAME_BYTES);
        return;
    }
    html_text(out, finding->message, HTML_MESSAGE_BYTES);
    if (finding->waiver_reason) {
        sink_put(out, "<small>Waived: ");
        html_text(out, finding->waiver_reason, HTML_NAME_BYTES);
        sink_put(out, "</small>");
    }
    html_source(out, finding->file, finding->line);
}

static bool put_finding(void *context, const ws_finding *finding)
{
    report *run = context;
    sink *out = run->out;
    const ws_map *map = map_of_finding(run, finding);
    sink_put(out, "<tr><td>");
    html_kind(out, finding->kind);
    sink_put(out, "</td>");
    html_element(out, NAME, finding->map, HTML_NAME_BYTES);
    sink_format(out, "<td class=\"at\">%s", prose_place(map, finding->at).text);
    html_element(out, "small", prose_source(map, finding).text, HTML_NAME_BYTES);
    phrase size = prose_tiles_column(finding);
    sink_format(out, "</td><td class=\"n\">%s", size.text);
    if (finding->standing == WS_STANDING_WORSENED && overrun_rose(finding))
        html_element(out, "small class=\"bad\"",
                     prose_amount_since(finding->overrun, finding->former_amount).text, HTML_NAME_BYTES);
    else if (finding->standing == WS_STANDING_WORSENED)
        sink_format(out, "<small class=\"bad\">was %s</small>", grouped(finding->former_size).text);
    sink_put(out, "</td><td>");
    put_story(out, map, finding);
    sink_put(out, "</td></tr>\n");
    run->listed++;
    return report_goes_on(run);
}

static ws_status put_tier(const report *whole, finding_tier tier)
{
    static const char *const ids[TIER_COUNT] = {[TIER_FAILING] = "errors",
                                                [TIER_WARNINGS] = "warnings",
                                                [TIER_UNCHANGED] = "unchanged",
                                                [TIER_WAIVED] = "waived",
                                                [TIER_FIXED] = "fixed"};
    uint64_t count = tier_size(whole, tier);
    if (count == 0 || (tier != TIER_FIXED && !tier_is_wanted(whole, tier)))
        return WS_OK;
    report run = report_of_tier(whole, tier);
    run.listed = 0;
    if (run.query.limit == 0 || run.query.limit > MOST_ROWS)
        run.query.limit = MOST_ROWS;
    bool folded = tier == TIER_UNCHANGED || tier == TIER_WAIVED;
    html_begin_section(run.out, ids[tier], tier_title(&run, tier), count);
    sink_put(run.out, folded ? "<details><summary>List them</summary>\n" : "");
    begin_table(run.out, (const char *[]){"Kind", "Map", "At", "#Tiles",
                                          tier == TIER_FIXED ? "Note" : "Finding", NULL});
    ws_status status = ws_snapshot_findings(run.snapshot, &run.query, put_finding, &run, run.error);
    end_table(run.out, count - run.listed);
    sink_put(run.out, folded ? "</details></section>\n" : "</section>\n");
    return status;
}

static void put_waiver(sink *out, const ws_waiver *waiver)
{
    phrase fault = waiver_fault(waiver);
    sink_put(out, "<tr>");
    if (*fault.text)
        html_element(out, "td class=\"name bad\"", fault.text, HTML_NAME_BYTES);
    else
        html_element(out, NAME, waiver->expires ? phrase_of("until %s", waiver->expires).text : "in force",
                     HTML_NAME_BYTES);
    html_element(out, "td", waiver->scope, HTML_MESSAGE_BYTES);
    html_element(out, NUMBER, grouped(waiver->findings).text, HTML_NAME_BYTES);
    sink_put(out, "<td>");
    html_text(out, waiver->reason, HTML_MESSAGE_BYTES);
    html_source(out, waiver->file, waiver->line);
    sink_put(out, "</td></tr>\n");
}

/* Those that need attention come first. */
static void put_waivers(const report *run)
{
    uint64_t count = run->gate->waiver_count, listed = 0;
    if (count == 0)
        return;
    html_begin_section(run->out, "waivers", "Waivers", count);
    begin_table(run->out, (const char *[]){"Waiver", "Covers", "#Findings", "Reason", NULL});
    for (uint64_t i = 0; i < 2 * count && listed < MOST_NOTES; i++) {
        const ws_waiver *waiver = run->gate->waivers[i % count];
        if ((*waiver_fault(waiver).text != '\0') == (i < count)) {
            put_waiver(run->out, waiver);
            listed++;
        }
    }
    end_table(run->out, count - listed);
    sink_put(run->out, "</section>\n");
}

static void put_map_row(sink *out, const char *id, const char *remark, figure_row figures)
{
    sink_put(out, "<tr>");
    html_element(out, NAME, id, HTML_NAME_BYTES);
    for (size_t i = 0; i < figures.count; i++)
        html_element(out, NUMBER, figures.of[i].text, HTML_NAME_BYTES);
    html_element(out, NUMBER, remark, HTML_NAME_BYTES);
    sink_put(out, "</tr>\n");
}

static void begin_map_table(sink *out, uint32_t measures, const char *last_column)
{
    figure_row titles = prose_figure_titles(measures);
    const char *columns[MOST_FIGURES + 3] = {"Map"};
    for (size_t i = 0; i < titles.count; i++) {
        titles.of[i] = phrase_of("#%s", titles.of[i].text);
        columns[1 + i] = titles.of[i].text;
    }
    columns[1 + titles.count] = last_column;
    begin_table(out, columns);
}

/* Those with the most failing findings or, if none fails, the most findings. */
static void put_maps(const report *run)
{
    uint64_t count = ws_snapshot_info(run->snapshot)->map_count, listed = 0;
    if (count < 2)
        return;
    ranked_map worst[MOST_MAPS] = {{0}};
    for (uint64_t i = 0; i < count; i++) {
        const ws_map *map = ws_snapshot_map(run->snapshot, i);
        uint64_t score = run->gate->failing > 0 ? failing_in(run, i) : finding_total(map->finding_counts);
        rank_map(worst, MOST_MAPS, (ranked_map){map, i, score});
    }
    html_begin_section(run->out, "maps", "Maps", count);
    uint32_t measures = budgeted_measures(run);
    begin_map_table(run->out, measures, "#Failing");
    for (; listed < MOST_MAPS && worst[listed].map; listed++) {
        const ws_map *map = worst[listed].map;
        put_map_row(run->out, map->id, grouped(failing_in(run, worst[listed].index)).text,
                    prose_figure_changes(map, map, measures));
    }
    end_table(run->out, count - listed);
    sink_put(run->out, "</section>\n");
}

static void put_map_changes(const report *run)
{
    map_change change;
    uint64_t count = count_map_changes(run), listed = 0;
    if (count == 0)
        return;
    html_begin_section(run->out, "maps", "Maps that differ", count);
    uint32_t measures = budgeted_measures(run);
    begin_map_table(run->out, measures, "#Change");
    for (uint64_t cursor = 0; listed < MOST_NOTES && next_map_change(run, &cursor, &change); listed++)
        put_map_row(run->out, change.id, change.change,
                    prose_figure_changes(change.before, change.after, measures));
    end_table(run->out, count - listed);
    sink_put(run->out, "</section>\n");
}

ws_status write_html(report *run)
{
    static const finding_tier order[] = {TIER_FAILING, TIER_WARNINGS, TIER_FIXED, TIER_UNCHANGED,
                                         TIER_WAIVED};
    put_head(run);
    sink_put(run->out, "<body>\n");
    put_banner(run);
    sink_put(run->out, "<main>\n");
    put_notes(run);
    put_totals(run);
    ws_status status = html_trend(run);
    if (status == WS_OK)
        status = html_gallery(run);
    for (size_t i = 0; status == WS_OK && i < COUNT_OF(order); i++)
        status = put_tier(run, order[i]);
    if (run->subject == SUBJECT_DIFF) {
        put_map_changes(run);
    } else {
        put_waivers(run);
        put_maps(run);
    }
    sink_format(run->out, "</main>\n<footer>worldscan %s</footer>\n</body>\n</html>\n", ws_version());
    return status;
}
