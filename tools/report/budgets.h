/* What the reports share about budgets and hot spots. */
#ifndef REPORT_BUDGETS_H
#define REPORT_BUDGETS_H

#include "tools/base/phrases.h"
#include "tools/base/table.h"
#include "tools/report/report.h"

enum {
    MEASURE_COUNT = WS_MEASURE_MEMORY + 1
};

static inline bool has_measure(uint32_t measures, ws_measure measure)
{
    return measures >> measure & 1;
}

static inline bool has_view_measure(uint32_t measures)
{
    return has_measure(measures, WS_MEASURE_PLANES) || has_measure(measures, WS_MEASURE_COST);
}

/* The measures that have a budget on some map; in a diff, of either world. */
uint32_t budgeted_measures(const report *run);

/* The heading of a column of greatest amounts: "Planes". */
const char *measure_title(ws_measure measure);

/* Hidden unless the measure is among `measures`. */
table_column measure_column(uint32_t measures, ws_measure measure);

/* The map's greatest amount; empty if it has no such budget. */
phrase prose_greatest(const ws_map *map, ws_measure measure);

/* The same with the change since `before`: "140 (+12)". */
phrase prose_greatest_change(const ws_map *before, const ws_map *after, ws_measure measure);

/* Whether a hot spot asks for more than its matches in the baseline did. */
bool overrun_rose(const ws_finding *finding);

/* "140 planes, was 131". A former amount of 0 was within the budget. */
phrase prose_amount_since(const ws_demand *overrun, uint64_t former_amount);

/* A table of the budgets in force, if there are any. */
ws_status prose_budgets(const report *run);

#endif
