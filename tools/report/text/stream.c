/* The findings and the summary of a stream, for people. */
#include "tools/report/formats.h"
#include "tools/report/prose.h"
#include "tools/report/text/findings.h"

void write_text_event(report *run, const ws_event *event)
{
    if (event->kind == WS_EVENT_FINDING)
        prose_finding_in(run->out, event->finding, run->stream.several_maps);
}

static void print_figures(sink *out, const stream_outcome *stream)
{
    const ws_stream_figures *figures = &stream->figures;
    text_line(out, STYLE_PLAIN, "  Loads    %s (%s, %s, %s cancelled), %s", grouped(figures->loads).text,
              counted(figures->reloads, "reload").text, counted(figures->cache_hits, "cache hit").text,
              grouped(figures->cancelled).text, counted(figures->unloads, "unload").text);
    text_line(out, STYLE_PLAIN, "  Peak     %s resident, %s of a cache of %s",
              counted(figures->peak_resident_cells, "cell").text, prose_bytes(figures->peak_cache_bytes).text,
              prose_bytes(stream->cache_budget).text);
    text_line(out, STYLE_PLAIN, "  Latency  median %.2f ms, 99th percentile %.2f ms",
              figures->median_latency * 1e3, figures->p99_latency * 1e3);
    text_put(out, STYLE_PLAIN, "  Loop     ");
    text_put(out, figures->late_cells ? STYLE_WARNING : STYLE_PLAIN,
             counted(figures->late_cells, "late cell").text);
    text_line(out, STYLE_PLAIN, ", longest stall %.2f ms", figures->longest_stall * 1e3);
}

ws_status write_text_stream(report *run)
{
    const stream_outcome *stream = &run->stream;
    sink *out = run->out;
    if (out->terminal || stream->figures.findings > 0)
        text_end_line(out);
    text_print(out, STYLE_BOLD, "%s %s%s: ", stream->complete ? "Analysed" : "Stopped after",
               counted(stream->figures.cells_analyzed, "cell").text, prose_duration(run).text);
    prose_counts_by_kind(out, stream->finding_counts);
    text_end_line(out);
    print_figures(out, stream);
    if (stream->complete && stream->figures.loads == 0)
        text_wrap(out, STYLE_WARNING, 0, "No source came within range of a cell.");
    if (!stream->stores) {
        text_wrap(out, STYLE_WARNING, 0, "The world is read-only, so nothing was stored for a later scan.");
        return WS_OK;
    }
    prose_begin_next_steps(out);
    prose_suggest(run, "analyse the rest, and list all findings",
                  (const char *[]){"scan", run->world_path, NULL}, NULL);
    return WS_OK;
}
