/* A round of audit --watch for people: first the usual report, then only what has changed. */
#include "tools/report/budgets.h"
#include "tools/report/changes.h"
#include "tools/report/formats.h"
#include "tools/report/prose.h"
#include "tools/report/text/gate.h"

enum {
    SCREEN_CHANGES = 5 /* of each sort */
};

static void print_appeared(report *run, const ws_finding *finding)
{
    text_put(run->out, STYLE_BAD, "+");
    prose_finding(run, finding);
}

static void print_place(const report *run, ws_kind kind, ws_point at, const char *map)
{
    text_print(run->out, STYLE_PLAIN, "  %s at %s", ws_kind_name(kind), prose_point(at).text);
    const ws_map *only;
    if (ws_snapshot_info(run->snapshot)->map_count > 1 ||
        ws_snapshot_find_map(run->snapshot, map, &only, NULL) != WS_OK)
        text_print(run->out, STYLE_PLAIN, " in %s", map);
}

static void print_resized(report *run, const ws_finding *finding, const ledger_entry *former)
{
    text_put(run->out, STYLE_WARNING, "~");
    print_place(run, finding->kind, finding->at, finding->map);
    if (finding->tiles != former->tiles)
        text_print(run->out, STYLE_WARNING, " %s from %s to %s",
                   finding->tiles > former->tiles ? "grew" : "shrank", grouped(former->tiles).text,
                   counted(finding->tiles, "tile").text);
    const ws_demand *overrun = finding->overrun;
    if (overrun && overrun->measure != former->measure)
        text_print(run->out, STYLE_WARNING, ": %s is now furthest over its budget",
                   ws_measure_name(overrun->measure));
    else if (overrun && overrun->amount != former->amount)
        text_print(run->out, STYLE_WARNING, ": %s", prose_amount_since(overrun, former->amount).text);
    text_end_line(run->out);
}

static void print_fixed(report *run, const ledger_entry *entry)
{
    text_put(run->out, STYLE_GOOD, "-");
    print_place(run, entry->kind, entry->at, entry->map);
    text_line(run->out, STYLE_GOOD, " is fixed");
}

static void print_heading(const report *run)
{
    const watch_round *round = run->round;
    sink *out = run->out;
    text_end_line(out);
    text_print(out, STYLE_BOLD, "Round %s%s: ", grouped(round->number).text, prose_duration(run).text);
    if (!round->compared)
        text_print(out, STYLE_WARNING, "more than %s cannot be compared",
                   counted(LEDGER_CAPACITY, "finding").text);
    else if (round->appeared + round->resized + round->fixed == 0)
        text_put(out, STYLE_PLAIN, "no change");
    else
        text_print(out, STYLE_PLAIN, "%s appeared, %s fixed, %s resized", grouped(round->appeared).text,
                   grouped(round->fixed).text, grouped(round->resized).text);
    text_end_line(out);
}

static ws_status print_changes(report *run)
{
    if (!run->limit_chosen)
        run->query.limit = SCREEN_CHANGES;
    print_heading(run);
    ws_status status = changes_list(run, &(change_lister){print_appeared, print_resized, print_fixed});
    if (run->cut)
        text_line(run->out, STYLE_DIM, "  ... and more; --limit 0 lists all.");
    text_put(run->out, STYLE_PLAIN, "Now ");
    prose_finding_counts(run);
    text_end_line(run->out);
    if (verdict_needs_words(run))
        prose_verdict(run);
    return status;
}

/* A failure itself has gone to standard error. */
ws_status write_text_watch(report *run)
{
    const watch_round *round = run->round;
    if (!round->failure && round->before->audited)
        return print_changes(run);
    ws_status status = round->failure ? WS_OK : write_text_audit(run);
    if (status == WS_OK)
        text_line(run->out, STYLE_DIM, "Watching for saves; Ctrl-C ends it.");
    return status;
}
