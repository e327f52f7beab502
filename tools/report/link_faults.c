#include "tools/report/link_faults.h"

#include "tools/base/text.h"

#include <string.h>

static const struct {
    const char *reason, *words;
} faults[] = {{"missingMap", "with a missing map"},
              {"outOfBounds", "landing off the map"},
              {"blockedLanding", "landing in a wall"},
              {"blockedTrigger", "starting in a wall"}};

/* The number of faults for a reason that is not among them. */
static size_t fault_of(const ws_finding *finding)
{
    size_t fault = 0;
    while (fault < COUNT_OF(faults) && strcmp(finding->reason, faults[fault].reason) != 0)
        fault++;
    return fault;
}

uint32_t link_fault_sort(const ws_finding *finding)
{
    if (!finding->reason)
        return 0;
    const char *format = finding->file ? ws_format_of_name(finding->file) : NULL;
    return 1U << (2 * fault_of(finding) + (format && strcmp(format, "csv") == 0));
}

typedef struct link_tally {
    uint64_t by_fault[COUNT_OF(faults) + 1];
    uint64_t in_reach;
    uint32_t sorts;
} link_tally;

static bool tally_link(void *context, const ws_finding *finding)
{
    link_tally *tally = context;
    tally->by_fault[fault_of(finding)]++;
    tally->in_reach += finding->in_reach;
    tally->sorts |= link_fault_sort(finding);
    return true;
}

ws_status prose_link_faults(const report *run, uint32_t *sorts)
{
    link_tally tally = {.in_reach = 0};
    ws_query links = run->query;
    links.limit = 0;
    links.kinds = 1U << WS_KIND_LINK;
    ws_status status = ws_snapshot_findings(run->snapshot, &links, tally_link, &tally, run->error);
    const char *separator = " (";
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        if (tally.by_fault[i] == 0)
            continue;
        text_print(run->out, STYLE_PLAIN, "%s%s %s", separator, grouped(tally.by_fault[i]).text,
                   faults[i].words);
        separator = ", ";
    }
    text_print(run->out, STYLE_PLAIN, "); players can get to %s", grouped(tally.in_reach).text);
    *sorts = tally.sorts;
    return status;
}
