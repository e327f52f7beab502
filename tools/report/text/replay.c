/* The hitches of a replay, and what would avoid them, for people. */
#include "tools/report/formats.h"
#include "tools/report/prose.h"
#include "tools/report/replay_outcome.h"

#include <inttypes.h>

static phrase duration(uint64_t microseconds)
{
    if (microseconds < 1000)
        return phrase_of("0.%03" PRIu64 " ms", microseconds);
    if (microseconds < 1000000)
        return phrase_of("%.1f ms", (double)microseconds / 1e3);
    return phrase_of("%.2f s", (double)microseconds / 1e6);
}

static phrase hitches(uint64_t count)
{
    return count == 0 ? phrase_of("no hitches")
                      : phrase_of("%s hitch%s", grouped(count).text, count == 1 ? "" : "es");
}

static void print_load(const report *run, const char *role, const ws_cell_load *load)
{
    sink *out = run->out;
    text_print(out, STYLE_DIM, "  %s %s", role, prose_tile(load->cell[0], load->cell[1]).text);
    if (run->stream.several_maps)
        text_print(out, STYLE_DIM, " of %s", load->map);
    text_print(out, STYLE_DIM, ": %s stored", prose_bytes(load->cell_bytes).text);
    if (load->module_bytes)
        text_print(out, STYLE_DIM, ", and %s of modules:", prose_bytes(load->module_bytes).text);
    for (const ws_module_share *const *share = load->heaviest; *share; share++)
        text_print(out, STYLE_PLAIN, " %s %s%s", (*share)->module, prose_bytes((*share)->amount).text,
                   share[1] ? "," : "");
    text_end_line(out);
}

static void print_hitch(const report *run, const ws_hitch *hitch)
{
    sink *out = run->out;
    const char *name = run->replay->sources[hitch->source].name;
    text_put(out, hitch->teleport ? STYLE_WARNING : STYLE_BAD, hitch->teleport ? "teleport" : "hitch");
    text_print(out, STYLE_PLAIN, " at %" PRId64 ",%" PRId64, hitch->at[0], hitch->at[1]);
    if (run->stream.several_maps)
        text_print(out, STYLE_PLAIN, " in %s", hitch->late->map);
    text_print(out, STYLE_PLAIN, " (%s%s%.3f s): cell %s is %s late", name, *name ? ", " : "", hitch->time,
               prose_tile(hitch->late->cell[0], hitch->late->cell[1]).text,
               duration(hitch->late_microseconds).text);
    if (hitch->late_cells > 1)
        text_print(out, STYLE_PLAIN, ", the last of %s", grouped(hitch->late_cells).text);
    if (hitch->teleport)
        text_print(out, STYLE_PLAIN, "; the wait is %s", duration(hitch->wait_microseconds).text);
    text_end_line(out);
    print_load(run, "cell", hitch->late);
    if (hitch->behind)
        print_load(run, "behind cell", hitch->behind);
}

static void print_waits(sink *out, const char *title, uint64_t count, uint64_t longest)
{
    if (count)
        text_line(out, STYLE_PLAIN, "  %-10s %s, the longest %s", title, hitches(count).text,
                  duration(longest).text);
}

static void print_figures(const report *run)
{
    sink *out = run->out;
    const ws_replay_figures *figures = run->replay->result->figures;
    uint64_t count = figures->walking_hitches + figures->teleport_hitches;
    if (count)
        text_end_line(out);
    text_print(out, STYLE_BOLD, "Replayed %s at %s/s: ", duration(figures->route_microseconds).text,
               prose_bytes(run->replay->bandwidth).text);
    text_put(out, count ? STYLE_BAD : STYLE_GOOD, hitches(count).text);
    if (count)
        text_print(out, STYLE_PLAIN, ", %s of waiting", duration(figures->paused_microseconds).text);
    text_end_line(out);
    print_waits(out, "Walking", figures->walking_hitches, figures->longest_walking_microseconds);
    print_waits(out, "Teleports", figures->teleport_hitches, figures->longest_teleport_microseconds);
    text_line(out, STYLE_PLAIN, "  Start      %s behind a loading screen",
              duration(figures->loading_microseconds).text);
    text_line(out, STYLE_PLAIN, "  Loads      %s (%s, %s cancelled), %s", grouped(figures->loads).text,
              prose_bytes(figures->loaded_bytes).text, grouped(figures->cancelled).text,
              counted(figures->unloads, "unload").text);
    text_line(out, STYLE_PLAIN, "  Peak       %s resident, %s",
              counted(figures->peak_resident_cells, "cell").text,
              prose_bytes(figures->peak_resident_bytes).text);
}

/* `value` and `limit` are the threshold's, in words. */
static void print_threshold(sink *out, const char *title, const ws_replay_threshold *threshold, phrase value,
                            phrase limit)
{
    const ws_replay_figures *figures = threshold->figures;
    text_print(out, STYLE_PLAIN, "  %-10s ", title);
    if (!threshold->applies)
        text_put(out, STYLE_PLAIN, "not searched: every row of the route has its own");
    else if (!figures)
        text_print(out, STYLE_WARNING, "none found up to %s", limit.text);
    else
        text_print(out, STYLE_PLAIN, "%s%s, with a peak of %s", threshold->proven ? "" : "at most ",
                   value.text, prose_bytes(figures->peak_resident_bytes).text);
    if (figures && figures->teleport_hitches)
        text_print(out, STYLE_WARNING, "; teleports still wait up to %s",
                   duration(figures->longest_teleport_microseconds).text);
    text_end_line(out);
}

/* Exactly, as --bandwidth takes it: a rounded figure might be too low. */
static phrase rate(uint64_t bytes)
{
    return bytes < 1024 ? phrase_of("%" PRIu64 " bytes/s", bytes)
                        : phrase_of("%" PRIu64 " bytes/s (%s/s)", bytes, prose_bytes(bytes).text);
}

ws_status write_text_replay(report *run)
{
    const replay_outcome *replay = run->replay;
    sink *out = run->out;
    for (const ws_hitch *const *hitch = replay->result->hitches; *hitch && report_goes_on(run); hitch++)
        print_hitch(run, *hitch);
    print_figures(run);
    if (replay->result->figures->loads == 0) {
        text_wrap(out, STYLE_WARNING, 0, "No source came within range of a cell.");
        return WS_OK;
    }
    const ws_replay_threshold *range = replay->smallest_range, *bandwidth = replay->smallest_bandwidth;
    text_end_line(out);
    text_line(out, STYLE_BOLD, "The smallest of either at which walking has no hitch:");
    print_threshold(out, "Range", range, counted(range->value, "tile"), counted(range->limit, "tile"));
    print_threshold(out, "Bandwidth", bandwidth, rate(bandwidth->value),
                    phrase_of("%s/s", prose_bytes(bandwidth->limit).text));
    return WS_OK;
}
