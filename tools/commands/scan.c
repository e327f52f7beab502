#include "tools/base/failure.h"
#include "tools/cli/outputs.h"
#include "tools/cli/values.h"
#include "tools/commands/steps.h"
#include "tools/report/budgets.h"
#include "tools/report/gaps.h"
#include "tools/report/prose.h"

#include <stdio.h>
#include <unistd.h>

static void tell_work(session *current, double started)
{
    if (current->args.verbose)
        session_tell(
            current, STYLE_PLAIN, "scan",
            phrase_of("%s in %.3f s", prose_scan_work(&current->report).text, seconds_now() - started).text);
}

static ws_status scan(session *current, const char *new_rules)
{
    ws_scan_options options = WS_SCAN_OPTIONS_INIT;
    options.full = current->args.full;
    options.threads = (uint32_t)current->args.threads.value;
    options.rules_path = new_rules;
    options.label = current->args.label;
    double started = seconds_now();
    ws_work *work = &current->report.work;
    ws_status status = current->args.command == &merge_command
                           ? ws_merge(current->world, current->args.operands + 1,
                                      current->args.operand_count - 1, &options, work, &current->error)
                           : ws_scan(current->world, &options, work, &current->error);
    if (status == WS_OK)
        tell_work(current, started);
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

ws_status become_unjudged(session *current, const command *variant)
{
    arguments *args = &current->args;
    const struct {
        bool given;
        const char *name;
    } judging[] = {{args->baseline, "--baseline"},   {args->whole_baseline, "--whole-baseline"},
                   {args->today, "--today"},         {args->label, "--label"},
                   {args->report_count, "--report"}, {args->limit.given, "--limit"},
                   {args->explain, "--explain"}};
    for (size_t i = 0; i < COUNT_OF(judging); i++)
        if (judging[i].given)
            return fail(&current->error, WS_BAD_INPUT,
                        "%s has no findings to report; give %s to the merge itself", variant->name,
                        judging[i].name);
    if (args->format && !args->format->writers[variant->subject])
        return fail(&current->error, WS_BAD_INPUT, "%s has no format %s; use %s", variant->name,
                    args->format->name, choices_list((choices[]){format_choices(variant->subject)}).text);
    args->command = variant;
    current->report.subject = variant->subject;
    return WS_OK;
}

static ws_status write_part(session *current, ws_output output, void *context)
{
    ws_shard_options options = WS_SHARD_OPTIONS_INIT;
    options.index = current->report.shard_index = current->args.shard_index;
    options.count = current->report.shard_count = current->args.shard_count;
    options.threads = (uint32_t)current->args.threads.value;
    options.full = current->args.full;
    double started = seconds_now();
    ws_status status =
        ws_scan_shard(current->world, &options, output, context, &current->report.work, &current->error);
    if (status == WS_OK)
        tell_work(current, started);
    return status;
}

static ws_status run_shard(session *current)
{
    static const command sharding = {.name = "scan --shard", .subject = SUBJECT_SHARD};
    arguments *args = &current->args;
    if (args->rules)
        return fail(&current->error, WS_BAD_INPUT,
                    "a shard only reads the world, so it cannot take --rules; first run: worldscan import "
                    "SOURCE... --db %s --rules %s",
                    args->operands[0], args->rules);
    if (!args->out)
        return fail(&current->error, WS_BAD_INPUT, "--shard needs a file for its part; add --out %u.part",
                    args->shard_index);
    if (destination_is_standard(args->out) && isatty(STDOUT_FILENO))
        return fail(&current->error, WS_BAD_INPUT,
                    "a terminal cannot show a part; give --out a file, or use a pipe");
    args->save_path = args->out;
    args->out = NULL;
    ws_status status = become_unjudged(current, &sharding);
    if (status == WS_OK)
        status = session_open_world(current, args->operands[0], WS_OPEN_UNTOUCHED);
    if (status == WS_OK)
        status = outputs_save(current, write_part);
    return status == WS_OK ? outputs_write(current) : status;
}

static ws_status run_scan(session *current)
{
    if (current->args.shard_count)
        return run_shard(current);
    ws_status status = session_open_world(current, current->args.operands[0], WS_OPEN_WRITE);
    return status == WS_OK ? scan_and_report(current, current->args.rules) : status;
}

const command scan_command = {
    .name = "scan",
    .summary = "Bring a world's results up to date and report",
    .usage = "WORLD",
    .description =
        "Works out reachability, occlusion, reuse and budgets for what has changed since the last scan, "
        "stores the results and reports. The text report keeps to the worst few findings unless "
        "--limit is given. Exits 1 if there are errors, other than those that are "
        "waived or no worse than in --baseline.",
    .examples = {"scan world.wsdb", "scan world.wsdb --rules stricter.json",
                 "scan world.wsdb --baseline worldscan.baseline --report junit=r.xml",
                 "scan world.wsdb --full --threads 4 --format json --out report.json",
                 "scan world.wsdb --shard 0/16 --out parts/0.part"},
    .operand = "a world file",
    .most_operands = 1,
    .groups = GROUP_NEW_RULES | GROUP_SHARDING | GROUP_SCANNING | GROUP_JUDGING | GROUP_LISTING |
              GROUP_OUTPUT | GROUP_GENERAL,
    .subject = SUBJECT_AUDIT,
    .run = run_scan,
};
