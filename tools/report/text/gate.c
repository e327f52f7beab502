#include "tools/report/text/gate.h"

#include "tools/base/table.h"
#include "tools/report/formats.h"
#include "tools/report/gaps.h"
#include "tools/report/prose.h"
#include "tools/report/verdict.h"

enum {
    SCREEN_FAILING = 8, /* more give way to the worst of each kind */
    SCREEN_OTHERS = 5,
    SCREEN_MAPS = 20
};

bool verdict_needs_words(const report *run)
{
    return report_has_standings(run) || tier_size(run, TIER_WARNINGS) > 0;
}

void prose_verdict(const report *run)
{
    bool failed = run->gate->failing > 0;
    text_print(run->out, failed ? STYLE_BAD : STYLE_GOOD, "%s: %s", failed ? "Failed" : "Passed",
               verdict_of(run, run->gate->failing).text);
    if (tier_size(run, TIER_WARNINGS) > 0)
        text_print(run->out, STYLE_WARNING, "; %s", counted(tier_size(run, TIER_WARNINGS), "warning").text);
    if (report_has_standings(run))
        text_print(run->out, STYLE_PLAIN, " (%s)", verdict_tally(run).text);
    text_line(run->out, STYLE_PLAIN, ".");
    gap found;
    for (size_t cursor = 0; next_gap(run, &cursor, &found);)
        text_line(run->out, STYLE_WARNING, "%s.", found.text);
}

static void print_heading(const report *run, finding_tier tier)
{
    text_end_line(run->out);
    if (verdict_needs_words(run))
        text_line(run->out, STYLE_BOLD, "%s: %s", tier_title(run, tier), grouped(tier_size(run, tier)).text);
    else
        text_line(run->out, STYLE_BOLD, "Findings, worst first");
}

static ws_status print_tier(report *whole, entry_list *shown, finding_tier tier)
{
    report run = report_of_tier(whole, tier);
    uint64_t count = tier_size(whole, tier);
    if (tier == TIER_FAILING && !run.limit_chosen && count > SCREEN_FAILING) {
        if (verdict_needs_words(&run))
            print_heading(&run, tier);
        whole->cut = true;
        return prose_digest(&run, shown);
    }
    entry_list list = {
        .limit = run.query.limit, .worst = shown->worst, .cut_off = shown->cut_off, .view = shown->view};
    if (!run.limit_chosen && tier != TIER_FAILING)
        list.limit = SCREEN_OTHERS;
    print_heading(&run, tier);
    ws_status status = prose_entries(&run, &list);
    if (status == WS_OK && run.cut)
        text_line(run.out, STYLE_DIM, "  ... and %s more", grouped(count - run.listed).text);
    whole->cut |= run.cut;
    if (tier <= TIER_WARNINGS)
        *shown = list;
    return status;
}

ws_status prose_tiers(report *run, entry_list *shown)
{
    ws_status status = WS_OK;
    run->cut = false;
    for (finding_tier tier = 0; status == WS_OK && tier < TIER_COUNT; tier++) {
        bool accepted = tier == TIER_UNCHANGED || tier == TIER_WAIVED;
        if (tier_size(run, tier) > 0 && (!accepted || (run->limit_chosen && tier_is_wanted(run, tier))))
            status = print_tier(run, shown, tier);
    }
    return status;
}

void prose_waivers(const report *run)
{
    if (faulty_waiver_count(run) == 0)
        return;
    text_end_line(run->out);
    text_line(run->out, STYLE_BOLD, "Expired or unused waivers: %s", grouped(faulty_waiver_count(run)).text);
    for (uint64_t i = 0; i < run->gate->waiver_count; i++) {
        const ws_waiver *waiver = run->gate->waivers[i];
        phrase fault = waiver_fault(waiver);
        if (!*fault.text)
            continue;
        text_print(run->out, STYLE_WARNING, "  %s", fault.text);
        text_print(run->out, STYLE_PLAIN, ": %s", waiver->scope);
        prose_file(run->out, waiver->file, waiver->line);
        text_end_line(run->out);
        text_put(run->out, STYLE_PLAIN, "      ");
        text_wrap(run->out, STYLE_PLAIN, 6, waiver->reason);
    }
}

static void add_change_row(table *rows, const map_change *change, uint32_t measures)
{
    figure_row figures = prose_figure_changes(change->before, change->after, measures);
    const char *entries[2 + MOST_FIGURES] = {change->id, change->change};
    for (size_t i = 0; i < figures.count; i++)
        entries[2 + i] = figures.of[i].text;
    table_add(rows, entries);
}

static void print_map_changes(report *run)
{
    uint32_t measures = budgeted_measures(run);
    figure_row titles = prose_figure_titles(measures);
    table_column columns[2 + MOST_FIGURES] = {{.title = "Map"}, {.title = "Change"}};
    for (size_t i = 0; i < titles.count; i++)
        columns[2 + i] = (table_column){.title = titles.of[i].text, .numeric = true};
    uint64_t limit = run->limit_chosen ? run->query.limit : SCREEN_MAPS, count = 0;
    table rows;
    table_begin(&rows, run->out, columns, 2 + titles.count);
    text_end_line(run->out);
    map_change change;
    for (uint64_t cursor = 0; next_map_change(run, &cursor, &change); count++) {
        if (limit > 0 && count >= limit)
            continue;
        add_change_row(&rows, &change, measures);
    }
    table_end(&rows);
    if (count == 0)
        text_line(run->out, STYLE_PLAIN, "Both have the same maps, with the same figures.");
    if (limit == 0 || count <= limit)
        return;
    text_line(run->out, STYLE_DIM, "  ... and %s", counted(count - limit, "more map").text);
    run->cut = true;
}

ws_status write_text_diff(report *run)
{
    text_print(run->out, STYLE_BOLD, "From %s to %s: ", run->operands[0], run->operands[1]);
    text_line(run->out, STYLE_PLAIN, "%s.", verdict_tally(run).text);
    ws_status status = prose_tiers(run, &(entry_list){0});
    if (status != WS_OK)
        return status;
    print_map_changes(run);
    if (run->cut)
        text_line(run->out, STYLE_DIM, "--limit 0 lists all.");
    return WS_OK;
}

ws_status write_text_baseline(report *run)
{
    text_line(run->out, STYLE_BOLD, "Accepted %s in %s (%s).", counted(run->accepted, "finding").text,
              run->saved.path, prose_bytes(run->saved.bytes).text);
    prose_begin_next_steps(run->out);
    prose_suggest(run, "commit that file; from now on, fail only on what is new or worsened",
                  (const char *[]){"scan", run->world_path, "--baseline", run->saved.path, NULL}, NULL);
    return WS_OK;
}
