#include "tools/report/report.h"

#include "tools/report/formats.h"
#include "tools/report/verdict.h"

/* Every subject that has an end. */
#define DOCUMENTS(writer)                                                                  \
    [SUBJECT_AUDIT] = (writer), [SUBJECT_IMPORT] = (writer), [SUBJECT_QUERY] = (writer),   \
    [SUBJECT_INFO] = (writer), [SUBJECT_EDIT] = (writer), [SUBJECT_EXPORT] = (writer),     \
    [SUBJECT_WHY] = (writer), [SUBJECT_MODULES] = (writer), [SUBJECT_BASELINE] = (writer), \
    [SUBJECT_HISTORY] = (writer), [SUBJECT_DIFF] = (writer), [SUBJECT_VERIFY] = (writer),  \
    [SUBJECT_COPY] = (writer), [SUBJECT_PICTURE] = (writer), [SUBJECT_VIEWS] = (writer),   \
    [SUBJECT_SHARD] = (writer), [SUBJECT_PARTS] = (writer)

static const report_format formats[] = {
    {.name = "text",
     .writers = {[SUBJECT_AUDIT] = write_text_audit,     [SUBJECT_IMPORT] = write_text_import,
                 [SUBJECT_QUERY] = write_text_query,     [SUBJECT_INFO] = write_text_info,
                 [SUBJECT_STREAM] = write_text_stream,   [SUBJECT_REPLAY] = write_text_replay,
                 [SUBJECT_WATCH] = write_text_watch,     [SUBJECT_EDIT] = write_text_edit,
                 [SUBJECT_EXPORT] = write_text_export,   [SUBJECT_WHY] = write_text_why,
                 [SUBJECT_MODULES] = write_text_modules, [SUBJECT_BASELINE] = write_text_baseline,
                 [SUBJECT_HISTORY] = write_text_history, [SUBJECT_DIFF] = write_text_diff,
                 [SUBJECT_VERIFY] = write_text_verify,   [SUBJECT_PICTURE] = write_text_picture,
                 [SUBJECT_VIEWS] = write_text_views,     [SUBJECT_SHARD] = write_text_shard,
                 [SUBJECT_PARTS] = write_text_parts,     [SUBJECT_COPY] = write_text_copy},
     .stream_event = write_text_event},
    {.name = "json",
     .extension = ".json",
     .writers = {DOCUMENTS(write_json), [SUBJECT_REPLAY] = write_json_replay}},
    {.name = "jsonl",
     .extension = ".jsonl",
     .writers = {DOCUMENTS(write_jsonl), [SUBJECT_STREAM] = write_jsonl_stream,
                 [SUBJECT_REPLAY] = write_jsonl_replay, [SUBJECT_WATCH] = write_jsonl_watch},
     .stream_event = write_jsonl_event},
    {.name = "csv",
     .extension = ".csv",
     .writers = {[SUBJECT_AUDIT] = write_csv_items,
                 [SUBJECT_QUERY] = write_csv_items,
                 [SUBJECT_INFO] = write_csv_maps,
                 [SUBJECT_MODULES] = write_csv_modules,
                 [SUBJECT_VIEWS] = write_csv_views,
                 [SUBJECT_HISTORY] = write_csv_scans,
                 [SUBJECT_DIFF] = write_csv_diff},
     .silent_about_cuts = true},
    {.name = "junit", .extension = ".xml", .writers = {[SUBJECT_AUDIT] = write_junit}},
    /* A server takes a finding that is left out for fixed. GitHub shows 5,000 of a run. */
    {.name = "sarif",
     .extension = ".sarif",
     .writers = {[SUBJECT_AUDIT] = write_sarif},
     .usual_limit = 5000,
     .silent_about_cuts = true},
    {.name = "markdown",
     .extension = ".md",
     .writers = {[SUBJECT_AUDIT] = write_markdown, [SUBJECT_DIFF] = write_markdown},
     .usual_limit = 20},
    {.name = "html",
     .extension = ".html",
     .writers = {[SUBJECT_AUDIT] = write_html, [SUBJECT_DIFF] = write_html},
     .usual_limit = 50},
    {.name = "kit", .writers = {[SUBJECT_AUDIT] = write_kit}},
};

const report_format *report_format_at(size_t index)
{
    return index < COUNT_OF(formats) ? &formats[index] : NULL;
}

bool report_goes_on(const report *run)
{
    return !run->out->failure && !*run->interrupted;
}

typedef struct listing {
    report *run;
    const report_lister *lister;
    uint64_t skipped;
} listing;

static bool skip_item(listing *list)
{
    bool skips = list->skipped < list->run->offset;
    list->skipped += skips;
    return skips;
}

static bool admit_item(report *run)
{
    run->cut = run->query.limit > 0 && run->listed == run->query.limit;
    if (run->cut || !report_goes_on(run))
        return false;
    run->listed++;
    return true;
}

static bool visit_finding(void *context, const ws_finding *finding)
{
    listing *list = context;
    if (skip_item(list))
        return true;
    if (!admit_item(list->run))
        return false;
    list->lister->finding(list->lister->context, finding);
    return true;
}

static bool visit_cell(void *context, const ws_problem_cell *cell)
{
    listing *list = context;
    if (skip_item(list))
        return true;
    if (!admit_item(list->run))
        return false;
    list->lister->cell(list->lister->context, cell);
    return true;
}

static bool visit_tile(void *context, const ws_surface *tile)
{
    listing *list = context;
    if (skip_item(list))
        return true;
    if (!admit_item(list->run))
        return false;
    list->lister->tile(list->lister->context, tile);
    return true;
}

static ws_status list_by_tier(listing *list)
{
    report *run = list->run;
    ws_status status = WS_OK;
    for (finding_tier tier = 0; status == WS_OK && !run->cut && tier < TIER_COUNT; tier++) {
        if (tier_size(run, tier) == 0 || !tier_is_wanted(run, tier))
            continue;
        ws_query query = report_of_tier(run, tier).query;
        if (query.limit > 0)
            query.limit = query.limit - run->listed + 1;
        status = ws_snapshot_findings(run->snapshot, &query, visit_finding, list, run->error);
    }
    return status;
}

ws_status report_list(report *run, const report_lister *lister)
{
    listing list = {run, lister, 0};
    ws_query query = run->query;
    if (query.limit > 0)
        query.limit += run->offset + 1; /* one more tells whether the list is cut */
    run->listed = 0;
    run->cut = false;
    if (run->items == ITEMS_CELLS)
        return ws_snapshot_cells(run->snapshot, &query, visit_cell, &list, run->error);
    if (run->items == ITEMS_TILES)
        return ws_snapshot_tiles(run->snapshot, &query, visit_tile, &list, run->error);
    if (run->gate && run->subject != SUBJECT_QUERY)
        return list_by_tier(&list);
    return ws_snapshot_findings(run->snapshot, &query, visit_finding, &list, run->error);
}

typedef struct scan_listing {
    report *run;
    void (*take)(void *context, const ws_scan_record *scan);
    void *context;
} scan_listing;

static bool visit_scan(void *context, const ws_scan_record *scan)
{
    const scan_listing *list = context;
    report *run = list->run;
    if (run->listed++ == 0)
        run->cut = scan->number > 1;
    list->take(list->context, scan);
    return report_goes_on(run);
}

ws_status report_list_scans(report *run, void (*take)(void *context, const ws_scan_record *scan),
                            void *context)
{
    run->listed = 0;
    run->cut = false;
    ws_status status = ws_snapshot_history(run->snapshot, run->query.limit, visit_scan,
                                           &(scan_listing){run, take, context}, run->error);
    run->cut = run->cut && run->listed == run->query.limit;
    return status;
}

const char *report_items_name(report_items items)
{
    static const char *const names[] = {
        [ITEMS_FINDINGS] = "findings", [ITEMS_CELLS] = "cells", [ITEMS_TILES] = "tiles"};
    return names[items];
}

const char *step_kind_name(ws_step_kind kind)
{
    static const char *const names[] = {
        [WS_STEP_START] = "start",     [WS_STEP_LINK] = "link",      [WS_STEP_KEY] = "key",
        [WS_STEP_ARRIVE] = "arrive",   [WS_STEP_CUT_OFF] = "cutOff", [WS_STEP_TRAP] = "trap",
        [WS_STEP_BLOCKED] = "blocked", [WS_STEP_HIDDEN] = "hidden"};
    return names[kind];
}

const char *event_kind_name(ws_event_kind kind)
{
    static const char *const names[] = {
        [WS_EVENT_LOAD] = "load", [WS_EVENT_UNLOAD] = "unload", [WS_EVENT_FINDING] = "finding"};
    return names[kind];
}

void module_totals_add(module_totals *totals, const ws_module_use *use)
{
    totals->placements += use->placements;
    totals->used += use->placements > 0;
    totals->used_once += use->placements == 1;
    totals->unused += use->placements == 0;
}

uint64_t finding_total(const uint64_t counts[WS_KIND_LIMIT])
{
    uint64_t total = 0;
    for (size_t kind = 0; kind < WS_KIND_LIMIT; kind++)
        total += counts[kind];
    return total;
}
