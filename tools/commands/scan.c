#include "tools/base/failure.h"
#include "tools/cli/outputs.h"
#include "tools/report/budgets.h"
#include "tools/report/gaps.h"
#include "tools/report/prose.h"

#include <stdio.h>

static ws_status scan(session *current, const char *new_rules)
{
    ws_scan_options options = WS_SCAN_OPTIONS_INIT;
    options.full = current->args.full;
    options.threads = (uint32_t)current->args.threads.value;
    options.rules_path = new_rules;
    options.label = current->args.label;
    double started = seconds_now();
    ws_status status = ws_scan(current->world, &options, &current->report.work, &current->error);
    if (status == WS_OK && current->args.verbose)
        session_tell(
            current, STYLE_PLAIN, "scan",
            phrase_of("%s in %.3f s", prose_scan_work(&current->report).text, seconds_now() - started).text);
    return status;
}

/* On standard error too, since not every format has a place for it. */
static ws_status check_gaps(session *current)
{
    gap found;
    for (size_t cursor = 0; next_gap(&current->report, &cursor, &found);) {
        if (current->args.whole_baseline)
            return fail(&current->error, WS_NOT_SCANNED, "%s; %s", found.text, found.remedy);
        session_tell(current, STYLE_WARNING, "warning", found.text);
    }
    return WS_OK;
}

/* Such a map would pass its budget unseen. */
static void warn_of_unsampled_maps(session *current)
{
    const ws_map *map, *first = NULL;
    uint64_t count = 0;
    for (uint64_t i = 0; (map = ws_snapshot_map(current->report.snapshot, i)); i++)
        if (has_view_measure(map->measures) && map->view_samples == 0 && map->reachable_tiles > 0 &&
            count++ == 0)
            first = map;
    if (!first)
        return;
    char text[640];
    snprintf(text, sizeof text,
             "the view budget has no reachable sample on %s; give a smaller view.stride for \"%s\"%s",
             counted(count, "map").text, first->id, count > 1 ? " and the rest" : "");
    session_tell(current, STYLE_WARNING, "warning", text);
}

ws_status scan_and_report(session *current, const char *new_rules)
{
    ws_status status = outputs_spare_sources(current);
    session_close_snapshot(current);
    if (status == WS_OK)
        status = scan(current, new_rules);
    if (status == WS_OK)
        status = session_open_snapshot(current);
    if (status == WS_OK && ws_snapshot_info(current->report.snapshot)->stale)
        return fail(&current->error, WS_BUSY,
                    "another process changed the world after the scan; scan it again");
    if (status == WS_OK)
        status = session_judge(current);
    if (status == WS_OK)
        status = check_gaps(current);
    if (status != WS_OK)
        return status;
    warn_of_unsampled_maps(current);
    current->gate_failed = current->report.gate->failing > 0;
    return outputs_write(current);
}

static ws_status run_scan(session *current)
{
    ws_status status = session_open_world(current, current->args.operands[0], WS_OPEN_WRITE);
    return status == WS_OK ? scan_and_report(current, current->args.rules) : status;
}

const command scan_command = {
    .name = "scan",
    .summary = "Bring a world's results up to date and report",
    .usage = "WORLD",
    .description = "Works out reachability, occlusion and reuse for what has changed since the last scan, "
                   "stores the results and reports. The text report keeps to the worst few findings unless "
                   "--limit is given. Exits 1 if there are errors, other than those that are "
                   "waived or no worse than in --baseline.",
    .examples = {"scan world.wsdb", "scan world.wsdb --rules stricter.json",
                 "scan world.wsdb --baseline worldscan.baseline --report junit=r.xml",
                 "scan world.wsdb --full --threads 4 --format json --out report.json"},
    .operand = "a world file",
    .most_operands = 1,
    .groups = GROUP_NEW_RULES | GROUP_SCANNING | GROUP_JUDGING | GROUP_LISTING | GROUP_OUTPUT | GROUP_GENERAL,
    .subject = SUBJECT_AUDIT,
    .run = run_scan,
};
