/* The last scans as small line charts. Their times are left out, so that equal runs give equal pages. */
#include "tools/report/html/html.h"
#include "tools/report/prose.h"

#include <stdio.h>

enum {
    MOST_SCANS = 30,
    MEASURES = 4,
    /* In the units of the view box. */
    WIDTH = 300,
    HEIGHT = 124,
    LEFT = 16,
    RIGHT = 284,
    TOP = 22,
    BOTTOM = 98
};

typedef struct past_scan {
    uint64_t number, values[MEASURES];
    char label[64];
} past_scan;

typedef struct history {
    past_scan scans[MOST_SCANS];
    size_t count;
} history;

static bool keep_scan(void *context, const ws_scan_record *scan)
{
    history *past = context;
    past_scan *kept = &past->scans[past->count++];
    *kept = (past_scan){scan->number,
                        {finding_total(scan->finding_counts), scan->unreachable_tiles, scan->trapped_tiles,
                         scan->occluded_tiles},
                        ""};
    snprintf(kept->label, sizeof kept->label, "%s", scan->label ? scan->label : "");
    return past->count < MOST_SCANS;
}

static void put_scan_name(sink *out, const past_scan *scan, size_t label_bytes)
{
    sink_format(out, "scan %s%s", grouped(scan->number).text, *scan->label ? ", " : "");
    html_text(out, scan->label, label_bytes);
}

typedef struct chart {
    const history *past;
    size_t measure;
    uint64_t most;
} chart;

static double x_of(const chart *plot, size_t scan)
{
    return LEFT + (double)(RIGHT - LEFT) * (double)scan / (double)(plot->past->count - 1);
}

static double y_of(const chart *plot, size_t scan)
{
    double share =
        plot->most ? (double)plot->past->scans[scan].values[plot->measure] / (double)plot->most : 0;
    return BOTTOM - share * (BOTTOM - TOP);
}

static void put_points(sink *out, const chart *plot)
{
    for (size_t i = 0; i < plot->past->count; i++)
        sink_format(out, "%s%.1f,%.1f", i ? " " : "", x_of(plot, i), y_of(plot, i));
}

static void put_axes(sink *out, const chart *plot)
{
    for (int y = TOP; y <= BOTTOM; y += BOTTOM - TOP)
        sink_format(out, "<line x1=\"%d\" y1=\"%d\" x2=\"%d\" y2=\"%d\"/>", LEFT, y, RIGHT, y);
    if (plot->most > 0)
        sink_format(out, "<text x=\"%d\" y=\"%d\">%s</text>", LEFT, TOP - 6, grouped(plot->most).text);
    sink_format(out, "<text x=\"%d\" y=\"%d\">", LEFT, BOTTOM + 16);
    put_scan_name(out, &plot->past->scans[0], 10);
    sink_format(out, "</text><text x=\"%d\" y=\"%d\" text-anchor=\"end\">", RIGHT, BOTTOM + 16);
    put_scan_name(out, &plot->past->scans[plot->past->count - 1], 10);
    sink_put(out, "</text>\n");
}

static void put_curve(sink *out, const chart *plot)
{
    sink_put(out, "<polygon points=\"");
    put_points(out, plot);
    sink_format(out, " %d,%d %d,%d\"/>\n<polyline points=\"", RIGHT, BOTTOM, LEFT, BOTTOM);
    put_points(out, plot);
    sink_put(out, "\"/>\n");
    for (size_t i = 0; i < plot->past->count; i++) {
        const past_scan *scan = &plot->past->scans[i];
        sink_format(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"2.5\"><title>%s in ", x_of(plot, i),
                    y_of(plot, i), grouped(scan->values[plot->measure]).text);
        put_scan_name(out, scan, 48);
        sink_put(out, "</title></circle>\n");
    }
}

static void put_chart(sink *out, const history *past, size_t measure)
{
    static const char *const titles[MEASURES] = {"Findings", "Unreachable tiles", "Trapped tiles",
                                                 "Occluded tiles"};
    chart plot = {past, measure, 0};
    for (size_t i = 0; i < past->count; i++)
        plot.most = past->scans[i].values[measure] > plot.most ? past->scans[i].values[measure] : plot.most;
    uint64_t before = past->scans[past->count - 2].values[measure],
             now = past->scans[past->count - 1].values[measure];
    sink_format(out, "<figure><figcaption><small>%s</small><b>%s</b>", titles[measure], grouped(now).text);
    if (now != before)
        sink_format(out, "<span class=\"%s\">%s in this scan</span>", now > before ? "bad" : "good",
                    prose_difference(before, now).text);
    sink_format(out, "</figcaption>\n<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s by scan\">\n",
                WIDTH, HEIGHT, titles[measure]);
    put_axes(out, &plot);
    put_curve(out, &plot);
    sink_put(out, "</svg></figure>\n");
}

ws_status html_trend(const report *run)
{
    history past = {.count = 0};
    ws_status status = ws_snapshot_history(run->snapshot, MOST_SCANS, keep_scan, &past, run->error);
    if (status != WS_OK || past.count < 2)
        return status;
    html_begin_section(run->out, "trend", "Trend", 0);
    sink_put(run->out, "<div class=\"charts\">\n");
    for (size_t measure = 0; measure < MEASURES; measure++)
        put_chart(run->out, &past, measure);
    sink_put(run->out, "</div>\n</section>\n");
    return WS_OK;
}
