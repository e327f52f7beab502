/* The events of a stream, one on each line, and last a summary. */
#include "tools/report/formats.h"
#include "tools/report/json/records.h"

#include <math.h>

void members_of_event(records *writer, const ws_event *event)
{
    json_writer *json = &writer->json;
    if (event->kind == WS_EVENT_FINDING) {
        members_of_finding(writer, event->finding);
    } else {
        json_string(json, "map", event->map);
        json_integers(json, "cell", (int64_t[]){event->cell[0], event->cell[1]}, 2);
    }
    if (event->kind == WS_EVENT_LOAD && event->late)
        json_bool(json, "late", true);
}

void write_jsonl_event(report *run, const ws_event *event)
{
    records writer = event_begin(run, event_kind_name(event->kind));
    members_of_event(&writer, event);
    json_end_object(&writer.json);
}

static void member_milliseconds(json_writer *json, const char *key, double seconds)
{
    json_real(json, key, round(seconds * 1e6) / 1e3);
}

ws_status write_jsonl_stream(report *run)
{
    const ws_stream_figures *figures = &run->stream.figures;
    records writer = event_begin(run, "summary");
    json_writer *json = &writer.json;
    json_count(json, "loads", figures->loads);
    json_count(json, "unloads", figures->unloads);
    json_count(json, "peakResidentCells", figures->peak_resident_cells);
    json_count(json, "cellsAnalyzed", figures->cells_analyzed);
    json_count(json, "lateCells", figures->late_cells);
    json_count(json, "reloads", figures->reloads);
    json_count(json, "cacheHits", figures->cache_hits);
    json_count(json, "cancelled", figures->cancelled);
    member_counts_by_kind(&writer, run->stream.finding_counts);
    json_count(json, "peakCacheBytes", figures->peak_cache_bytes);
    json_count(json, "cacheBudgetBytes", run->stream.cache_budget);
    member_milliseconds(json, "medianLatencyMs", figures->median_latency);
    member_milliseconds(json, "p99LatencyMs", figures->p99_latency);
    member_milliseconds(json, "longestStallMs", figures->longest_stall);
    json_bool(json, "stored", run->stream.stores);
    json_bool(json, "complete", run->stream.complete);
    json_end_object(json);
    return WS_OK;
}
