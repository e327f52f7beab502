#include "tools/cli/progress.h"

#include <string.h>
#include <uv.h>

enum {
    BAR_COLUMNS = 20
};

static const double redraw_seconds = 0.1;
static const char erase_line[] = "\r\033[K";

double seconds_now(void)
{
    return (double)uv_hrtime() / 1e9;
}

static phrase describe_amount(double amount)
{
    static const char *const scales[] = {"", "k", "M", "G", "T"};
    size_t scale = 0;
    for (; amount >= 999.5 && scale + 1 < COUNT_OF(scales); scale++)
        amount /= 1000;
    return phrase_of("%.3g%s", amount, scales[scale]);
}

static phrase describe_wait(double seconds)
{
    if (seconds < 99)
        return phrase_of("%.0f s", seconds + 0.5);
    return seconds < 99 * 60 ? phrase_of("%.0f min", seconds / 60) : phrase_of("%.1f h", seconds / 3600);
}

static phrase describe_extent(const ws_progress *progress)
{
    if (progress->total == 0)
        return phrase_of("%s %s", describe_amount((double)progress->done).text, progress->unit);
    double share = progress->done < progress->total ? (double)progress->done / (double)progress->total : 1;
    char bar[BAR_COLUMNS + 1] = "";
    memset(bar, '-', BAR_COLUMNS);
    memset(bar, '#', (size_t)(share * BAR_COLUMNS));
    return phrase_of("[%s] %3d%%", bar, (int)(share * 100));
}

static phrase describe_pace(const progress_bar *bar, const ws_progress *progress, double now)
{
    if (progress->done <= bar->done_at_start || now <= bar->started)
        return (phrase){""};
    double rate = (double)(progress->done - bar->done_at_start) / (now - bar->started);
    phrase pace = phrase_of("  %s %s/s", describe_amount(rate).text, progress->unit);
    if (progress->done >= progress->total)
        return pace;
    return phrase_of("%s  %s left", pace.text,
                     describe_wait((double)(progress->total - progress->done) / rate).text);
}

void progress_update(progress_bar *bar, const ws_progress *progress)
{
    if (!bar->out->controls)
        return;
    double now = seconds_now();
    if (strcmp(progress->stage, bar->stage.text) != 0 || progress->done < bar->done_at_start) {
        bar->stage = phrase_of("%s", progress->stage);
        bar->started = now;
        bar->done_at_start = progress->done;
    }
    if (bar->visible && now - bar->drawn < redraw_seconds)
        return;
    phrase line = phrase_of("%-8s %s%s", progress->stage, describe_extent(progress).text,
                            describe_pace(bar, progress, now).text);
    /* A line that wrapped could not be erased. */
    sink_format(bar->out, "%s%.*s", erase_line, (int)bar->out->columns - 1, line.text);
    sink_flush(bar->out);
    bar->drawn = now;
    bar->visible = true;
}

void progress_clear(progress_bar *bar)
{
    if (!bar->visible)
        return;
    sink_put(bar->out, erase_line);
    sink_flush(bar->out);
    bar->visible = false;
}
