#include "tools/base/failure.h"
#include "tools/cli/outputs.h"
#include "tools/commands/steps.h"

#include <stdlib.h>
#include <string.h>

static void free_part(kept_part *kept)
{
    free(kept->path);
    free(kept->message);
    free(kept);
}

typedef struct part_list {
    kept_part **end;
    bool out_of_memory;
} part_list;

static bool keep_part(void *context, const ws_part *part)
{
    part_list *list = context;
    kept_part *kept = malloc(sizeof *kept);
    if (kept) {
        *kept = (kept_part){.state = part->state,
                            .index = part->index,
                            .count = part->count,
                            .path = part->path ? strdup(part->path) : NULL,
                            .message = strdup(part->message)};
        *list->end = kept;
        list->end = &kept->next;
    }
    list->out_of_memory = !kept || !kept->message || (part->path && !kept->path);
    return !list->out_of_memory;
}

static ws_status check_parts(session *current)
{
    const arguments *args = &current->args;
    part_list list = {.end = &current->report.parts};
    ws_error verdict = {WS_OK, ""};
    ws_status status = ws_check_parts(current->world, args->operands + 1, args->operand_count - 1, keep_part,
                                      &list, &verdict);
    if (list.out_of_memory)
        return fail_for_memory(&current->error);
    current->report.parts_complete = status == WS_OK;
    ws_status written = status == WS_OK || status == WS_BAD_PART ? outputs_write(current) : WS_OK;
    if (written != WS_OK)
        return written;
    current->error = verdict;
    return status;
}

static ws_status run_check(session *current)
{
    static const command checking = {.name = "merge --check", .subject = SUBJECT_PARTS};
    ws_status status = become_unjudged(current, &checking);
    if (status == WS_OK)
        status = session_open_world(current, current->args.operands[0], WS_OPEN_UNTOUCHED);
    if (status == WS_OK)
        status = check_parts(current);
    for (kept_part *next; current->report.parts; current->report.parts = next) {
        next = current->report.parts->next;
        free_part(current->report.parts);
    }
    return status;
}

static ws_status run_merge(session *current)
{
    if (current->args.check)
        return run_check(current);
    ws_status status = session_open_world(current, current->args.operands[0], WS_OPEN_WRITE);
    return status == WS_OK ? scan_and_report(current, NULL) : status;
}

const command merge_command = {
    .name = "merge",
    .summary = "Join the parts of a sharded scan, and report",
    .usage = "WORLD PART...",
    .description =
        "Takes in the parts that `scan --shard` wrote, finishes the scan and reports as scan does. A "
        "folder stands for its files *.part. Exits 3 and leaves the world as it was if a part is "
        "missing, damaged, doubled, or from other content or rules.",
    .examples = {"merge world.wsdb parts", "merge world.wsdb 0.part 1.part --baseline worldscan.baseline",
                 "merge world.wsdb parts --check --format json"},
    .operand = "a world file and its parts",
    .least_operands = 2,
    .most_operands = SIZE_MAX,
    .groups = GROUP_MERGING | GROUP_SCANNING | GROUP_JUDGING | GROUP_LISTING | GROUP_OUTPUT | GROUP_GENERAL,
    .subject = SUBJECT_AUDIT,
    .run = run_merge,
};
