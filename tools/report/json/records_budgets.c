/* The members that budgets add to findings, maps and rules. */
#include "tools/report/budgets.h"
#include "tools/report/json/records.h"

void member_overrun(records *writer, const ws_demand *overrun)
{
    json_writer *json = &writer->json;
    if (!overrun)
        return;
    json_begin_object(json, "overrun", JSON_FLAT);
    json_string(json, "measure", ws_measure_name(overrun->measure));
    json_count(json, "amount", overrun->amount);
    json_count(json, "budget", overrun->budget);
    if (overrun->measure != WS_MEASURE_MEMORY)
        json_count(json, "heading", overrun->heading);
    member_shares(json, "heaviest", overrun->heaviest);
    if (overrun->measure == WS_MEASURE_MEMORY)
        member_shares(json, "rare", overrun->rare);
    json_end_object(json);
}

void member_greatest(records *writer, uint32_t measures, const uint64_t greatest[WS_MEASURE_LIMIT])
{
    if (measures == 0)
        return;
    json_begin_object(&writer->json, "greatest", JSON_FLAT);
    for (ws_measure measure = 0; ws_measure_name(measure); measure++)
        if (has_measure(measures, measure))
            json_count(&writer->json, ws_measure_name(measure), greatest[measure]);
    json_end_object(&writer->json);
}

void members_of_budget_rules(json_writer *json, const ws_map_rules *rules)
{
    if (rules->budgets[WS_MEASURE_PLANES] || rules->budgets[WS_MEASURE_COST]) {
        json_begin_object(json, "view", JSON_FLAT);
        json_count(json, "planes", rules->budgets[WS_MEASURE_PLANES]);
        json_count(json, "cost", rules->budgets[WS_MEASURE_COST]);
        json_count(json, "stride", rules->view_stride);
        json_count(json, "range", rules->view_range);
        json_end_object(json);
    }
    if (rules->budgets[WS_MEASURE_MEMORY]) {
        json_begin_object(json, "streaming", JSON_FLAT);
        json_count(json, "memory", rules->budgets[WS_MEASURE_MEMORY]);
        json_count(json, "range", rules->streaming_range);
        json_end_object(json);
    }
}
