/* The trend of a world's scans, for people. */
#include "tools/base/table.h"
#include "tools/report/formats.h"
#include "tools/report/prose.h"

typedef struct trend {
    table rows;
    uint64_t count;
    uint64_t first_number, first_findings, last_findings;
    bool has_labels;
} trend;

static void note_label(void *context, const ws_scan_record *scan)
{
    ((trend *)context)->has_labels |= scan->label != NULL;
}

static void add_scan(void *context, const ws_scan_record *scan)
{
    trend *seen = context;
    uint64_t findings = finding_total(scan->finding_counts);
    if (seen->count++ == 0) {
        seen->first_number = scan->number;
        seen->first_findings = seen->last_findings = findings;
    }
    table_add(&seen->rows,
              (const char *[]){grouped(scan->number).text, scan->time, scan->label ? scan->label : "",
                               grouped(scan->map_count).text, grouped(scan->walkable_tiles).text,
                               grouped(scan->unreachable_tiles).text, grouped(scan->trapped_tiles).text,
                               grouped(scan->occluded_tiles).text, grouped(findings).text,
                               prose_difference(seen->last_findings, findings).text});
    seen->last_findings = findings;
}

static void print_trend(const report *run, const trend *seen)
{
    phrase since = grouped(seen->first_number);
    if (seen->first_findings == seen->last_findings)
        text_line(run->out, STYLE_PLAIN, "As many findings as in scan %s.", since.text);
    else if (seen->first_findings < seen->last_findings)
        text_line(run->out, STYLE_BAD, "%s more than in scan %s.",
                  counted(seen->last_findings - seen->first_findings, "finding").text, since.text);
    else
        text_line(run->out, STYLE_GOOD, "%s fewer than in scan %s.",
                  counted(seen->first_findings - seen->last_findings, "finding").text, since.text);
}

ws_status write_text_history(report *run)
{
    trend seen = {.count = 0};
    ws_status status = report_list_scans(run, note_label, &seen);
    const table_column columns[] = {
        {"Scan", true, false},    {"Time", false, false},    {"Label", false, !seen.has_labels},
        {"Maps", true, false},    {"Walkable", true, false}, {"Unreachable", true, false},
        {"Trapped", true, false}, {"Occluded", true, false}, {"Findings", true, false},
        {"Change", true, false}};
    table_begin(&seen.rows, run->out, columns, COUNT_OF(columns));
    if (status == WS_OK)
        status = report_list_scans(run, add_scan, &seen);
    table_end(&seen.rows);
    if (status != WS_OK)
        return status;
    if (seen.count == 0)
        text_line(run->out, STYLE_WARNING, "%s has not been scanned yet.", run->world_path);
    if (seen.count > 1) {
        text_end_line(run->out);
        print_trend(run, &seen);
    }
    if (run->cut)
        text_line(run->out, STYLE_DIM, "There are earlier scans; --limit 0 lists all.");
    prose_staleness(run);
    return WS_OK;
}
