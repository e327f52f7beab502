#include "tools/report/budgets.h"

#include "tools/report/prose.h"

#include <string.h>

static uint32_t measures_of(const ws_snapshot *snapshot)
{
    uint32_t measures = 0;
    const ws_map *map;
    for (uint64_t i = 0; snapshot && (map = ws_snapshot_map(snapshot, i)); i++)
        measures |= map->measures;
    return measures;
}

uint32_t budgeted_measures(const report *run)
{
    return measures_of(run->snapshot) | measures_of(run->former);
}

const char *measure_title(ws_measure measure)
{
    static const char *const titles[MEASURE_COUNT] = {
        [WS_MEASURE_PLANES] = "Planes", [WS_MEASURE_COST] = "Cost", [WS_MEASURE_MEMORY] = "Memory"};
    return titles[measure];
}

table_column measure_column(uint32_t measures, ws_measure measure)
{
    return (table_column){measure_title(measure), true, !has_measure(measures, measure)};
}

phrase prose_greatest(const ws_map *map, ws_measure measure)
{
    return has_measure(map->measures, measure) ? prose_amount(measure, map->greatest[measure]) : (phrase){""};
}

phrase prose_greatest_change(const ws_map *before, const ws_map *after, ws_measure measure)
{
    uint64_t now = after->greatest[measure];
    if (!has_measure(before->measures & after->measures, measure) || before->greatest[measure] == now)
        return prose_greatest(after, measure);
    uint64_t then = before->greatest[measure];
    return phrase_of("%s (%s%s)", prose_amount(measure, now).text, now > then ? "+" : "-",
                     prose_amount(measure, now > then ? now - then : then - now).text);
}

bool overrun_rose(const ws_finding *finding)
{
    return finding->overrun && finding->overrun->amount > finding->former_amount;
}

phrase prose_amount_since(const ws_demand *overrun, uint64_t former_amount)
{
    ws_measure measure = overrun->measure;
    uint64_t amount = overrun->amount;
    phrase now = prose_amount(measure, amount), then = prose_amount(measure, former_amount);
    if (strcmp(now.text, then.text) == 0) {
        now = counted(amount, "byte");
        then = grouped(former_amount);
    }
    if (measure == WS_MEASURE_PLANES)
        now = counted(amount, "plane");
    return phrase_of("%s%s, was %s", measure == WS_MEASURE_COST ? "cost " : "", now.text,
                     former_amount ? then.text : "within budget");
}

static phrase describe_budget(const ws_map *map, const ws_map_rules *rules, ws_measure measure)
{
    if (rules->budgets[measure] == 0)
        return (phrase){""};
    phrase budget = prose_amount(measure, rules->budgets[measure]), greatest = prose_greatest(map, measure);
    return phrase_of("%s of %s", *greatest.text ? greatest.text : "?", budget.text);
}

static ws_status find_budgets(const report *run, uint32_t *measures)
{
    ws_status status = WS_OK;
    const ws_map *map;
    for (uint64_t i = 0; status == WS_OK && (map = ws_snapshot_map(run->snapshot, i)); i++) {
        const ws_map_rules *rules;
        status = ws_snapshot_rules(run->snapshot, map, &rules, run->error);
        for (uint32_t measure = 0; status == WS_OK && measure < MEASURE_COUNT; measure++)
            *measures |= rules->budgets[measure] ? 1U << measure : 0;
    }
    return status;
}

static ws_status add_budget_row(const report *run, table *rows, const ws_map *map)
{
    const ws_map_rules *rules;
    ws_status status = ws_snapshot_rules(run->snapshot, map, &rules, run->error);
    if (status != WS_OK)
        return status;
    bool views = rules->budgets[WS_MEASURE_PLANES] || rules->budgets[WS_MEASURE_COST];
    bool streams = rules->budgets[WS_MEASURE_MEMORY];
    if (views || streams)
        table_add(rows, (const char *[]){map->id, describe_budget(map, rules, WS_MEASURE_PLANES).text,
                                         describe_budget(map, rules, WS_MEASURE_COST).text,
                                         views ? grouped(rules->view_stride).text : "",
                                         views ? grouped(rules->view_range).text : "",
                                         describe_budget(map, rules, WS_MEASURE_MEMORY).text,
                                         streams ? grouped(rules->streaming_range).text : ""});
    return WS_OK;
}

ws_status prose_budgets(const report *run)
{
    uint32_t measures = 0;
    ws_status status = find_budgets(run, &measures);
    if (status != WS_OK || measures == 0)
        return status;
    bool views = has_view_measure(measures), streams = has_measure(measures, WS_MEASURE_MEMORY);
    const table_column columns[] = {{"Map", false, false},
                                    measure_column(measures, WS_MEASURE_PLANES),
                                    measure_column(measures, WS_MEASURE_COST),
                                    {"view.stride", true, !views},
                                    {"view.range", true, !views},
                                    measure_column(measures, WS_MEASURE_MEMORY),
                                    {"streaming.range", true, !streams}};
    text_end_line(run->out);
    text_line(run->out, STYLE_BOLD, "The most that a reachable place asks of each budget");
    table rows;
    table_begin(&rows, run->out, columns, COUNT_OF(columns));
    const ws_map *map;
    for (uint64_t i = 0; status == WS_OK && (map = ws_snapshot_map(run->snapshot, i)); i++)
        status = add_budget_row(run, &rows, map);
    table_end(&rows);
    return status;
}
