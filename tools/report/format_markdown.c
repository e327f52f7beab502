/* A summary for a pull request. Whatever the world holds, it fits in one of GitHub's comments. */
#include "tools/base/markdown.h"
#include "tools/report/formats.h"
#include "tools/report/gaps.h"
#include "tools/report/prose.h"
#include "tools/report/verdict.h"

enum {
    FULL_BYTES = 56000, /* no row starts past this, which leaves room below 65,536 for all that follows */
    NAME_BYTES = 200,
    MESSAGE_BYTES = 600,
    MOST_NOTES = 10 /* waivers, or changed maps */
};

static bool has_room(const report *run)
{
    return sink_position(run->out) < FULL_BYTES;
}

static void put_cell(sink *out, const char *text, size_t most_bytes)
{
    sink_put(out, "| ");
    markdown_text(out, text, most_bytes);
    sink_put(out, " ");
}

static void end_row_with_source(sink *out, const char *file, uint64_t line)
{
    sink_put(out, "| ");
    markdown_text(out, file ? file : "", NAME_BYTES);
    if (file && line > 0) {
        sink_put(out, ":");
        sink_count(out, line);
    }
    sink_put(out, " |\n");
}

static void begin_section(sink *out, const char *title, uint64_t count)
{
    sink_format(out, "\n### %s: ", title);
    sink_put(out, grouped(count).text);
    sink_put(out, "\n\n");
}

static void end_section(sink *out, uint64_t unlisted)
{
    if (unlisted > 0)
        sink_format(out, "\n%s not shown.\n", grouped(unlisted).text);
}

static bool put_finding(void *context, const ws_finding *finding)
{
    report *run = context;
    sink *out = run->out;
    bool fixed = finding->standing == WS_STANDING_FIXED;
    if (run->listed++ == 0)
        sink_put(out, fixed ? "| Kind | Map | At | Tiles | Note |\n|---|---|---|--:|---|\n"
                            : "| Kind | Map | At | Tiles | Finding | Source |\n|---|---|---|--:|---|---|\n");
    put_cell(out, ws_kind_name(finding->kind), NAME_BYTES);
    put_cell(out, finding->map, NAME_BYTES);
    const ws_map *map = map_of_finding(run, finding);
    put_cell(out, phrase_of("%s%s", prose_place(map, finding->at).text, prose_source(map, finding).text).text,
             sizeof(phrase));
    phrase size = prose_tiles_column(finding);
    if (finding->standing == WS_STANDING_WORSENED && overrun_rose(finding))
        sink_format(out, "| %s; %s ", size.text,
                    prose_amount_since(finding->overrun, finding->former_amount).text);
    else if (finding->standing == WS_STANDING_WORSENED)
        sink_format(out, "| %s, was %s ", size.text, grouped(finding->former_size).text);
    else
        put_cell(out, size.text, NAME_BYTES);
    if (fixed) {
        const char *name = finding->name ? finding->name : "";
        put_cell(out, map ? name : "The world lacks this map.", NAME_BYTES);
        sink_put(out, "|\n");
    } else {
        put_cell(out, finding->message, MESSAGE_BYTES);
        end_row_with_source(out, finding->file, finding->line);
    }
    return has_room(run) && report_goes_on(run);
}

static ws_status put_tier(const report *whole, finding_tier tier)
{
    uint64_t count = tier_size(whole, tier);
    if (count == 0)
        return WS_OK;
    report run = report_of_tier(whole, tier);
    run.listed = 0;
    begin_section(run.out, tier_title(&run, tier), count);
    ws_status status =
        has_room(&run) ? ws_snapshot_findings(run.snapshot, &run.query, put_finding, &run, run.error) : WS_OK;
    end_section(run.out, count - run.listed);
    return status;
}

static void put_waivers(const report *run)
{
    uint64_t count = faulty_waiver_count(run), listed = 0;
    if (count == 0)
        return;
    begin_section(run->out, "Expired or unused waivers", count);
    for (uint64_t i = 0; i < run->gate->waiver_count && listed < MOST_NOTES && has_room(run); i++) {
        const ws_waiver *waiver = run->gate->waivers[i];
        phrase fault = waiver_fault(waiver);
        if (!*fault.text)
            continue;
        if (listed++ == 0)
            sink_put(run->out, "| Waiver | Covers | Reason | Source |\n|---|---|---|---|\n");
        put_cell(run->out, fault.text, NAME_BYTES);
        put_cell(run->out, waiver->scope, MESSAGE_BYTES);
        put_cell(run->out, waiver->reason, MESSAGE_BYTES);
        end_row_with_source(run->out, waiver->file, waiver->line);
    }
    end_section(run->out, count - listed);
}

static void begin_change_table(sink *out, uint32_t measures)
{
    figure_row titles = prose_figure_titles(measures);
    sink_put(out, "| Map | Change ");
    for (size_t i = 0; i < titles.count; i++)
        put_cell(out, titles.of[i].text, NAME_BYTES);
    sink_put(out, "|\n|---|---|");
    for (size_t i = 0; i < titles.count; i++)
        sink_put(out, "--:|");
    sink_put(out, "\n");
}

static void put_map_changes(const report *run)
{
    map_change change;
    uint64_t count = count_map_changes(run), listed = 0;
    if (count == 0)
        return;
    uint32_t measures = budgeted_measures(run);
    begin_section(run->out, "Maps that differ", count);
    for (uint64_t cursor = 0;
         listed < MOST_NOTES && has_room(run) && next_map_change(run, &cursor, &change);) {
        if (listed++ == 0)
            begin_change_table(run->out, measures);
        put_cell(run->out, change.id, NAME_BYTES);
        put_cell(run->out, change.change, NAME_BYTES);
        figure_row figures = prose_figure_changes(change.before, change.after, measures);
        for (size_t i = 0; i < figures.count; i++)
            put_cell(run->out, figures.of[i].text, NAME_BYTES);
        sink_put(run->out, "|\n");
    }
    end_section(run->out, count - listed);
}

static void put_heading(const report *run)
{
    sink *out = run->out;
    const ws_world_info *info = ws_snapshot_info(run->snapshot);
    const char *outcome = run->subject == SUBJECT_DIFF ? "diff"
                          : run->gate->failing > 0     ? "failed"
                                                       : "passed";
    sink_format(out, "## worldscan %s: %s\n\n", outcome, verdict_of(run, run->gate->failing).text);
    sink_format(out, "%s, with %s", counted(info->map_count, "map").text,
                counted(finding_total(info->finding_counts), "finding").text);
    sink_put(out, report_has_standings(run) ? ". The gate counts " : "");
    sink_put(out, verdict_tally(run).text);
    sink_put(out, ".\n");
    gap found;
    for (size_t cursor = 0; next_gap(run, &cursor, &found);) {
        sink_put(out, "\n");
        markdown_text(out, found.text, sizeof found.text);
        sink_put(out, ".\n");
    }
    if (info->starts_from_largest)
        sink_put(out, "\nThere is no entrance, so the start is each map's largest region.\n");
}

ws_status write_markdown(report *run)
{
    static const finding_tier shown[] = {TIER_FAILING, TIER_WARNINGS, TIER_FIXED};
    put_heading(run);
    ws_status status = WS_OK;
    for (size_t i = 0; status == WS_OK && i < COUNT_OF(shown); i++)
        status = put_tier(run, shown[i]);
    if (run->subject == SUBJECT_DIFF)
        put_map_changes(run);
    else
        put_waivers(run);
    return status;
}
