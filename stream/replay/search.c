/* The least range or bandwidth at which a route has no walking hitch. Neither is sure to help when it grows,
   so the search comes from below, and rests only on values that it has tried. */
#include "stream/replay/replay.h"

enum {
    RANGE_LIMIT_CELLS = 32,
    MOST_VALUES_TO_SWEEP = 16384,
    MOST_EFFORT_TO_SWEEP = 10000000 /* counted, not timed, so that answers repeat */
};

#define BANDWIDTH_LIMIT (UINT64_C(1) << 40)

typedef struct search {
    ws_replay *replay;
    ws_replay_options options;
    ws_replay_setting setting;
    uint64_t untried; /* the least value above all that have failed */
    bool found;
    uint64_t value; /* the least that has passed */
    ws_replay_figures figures;
} search;

static ws_status try_value(search *work, uint64_t value, ws_error *error)
{
    if (work->setting == WS_REPLAY_RANGE)
        work->options.range = (uint32_t)value;
    else
        work->options.bandwidth = value;
    ws_replay_figures figures;
    WS_TRY(ws__replay_try(work->replay, &work->options, &figures, NULL, error));
    if (figures.walking_hitches) {
        work->untried = value + 1;
    } else {
        work->found = true;
        work->value = value;
        work->figures = figures;
    }
    return WS_OK;
}

/* The given value is among those tried, so that the answer is never above one that is known to do. */
static ws_status find_threshold(search *work, uint64_t given, uint64_t limit, ws_error *error)
{
    for (uint64_t power = work->untried; !work->found && work->untried <= limit;) {
        uint64_t value = given >= work->untried ? WS_MIN(given, power) : WS_MIN(power, limit);
        WS_TRY(try_value(work, value, error));
        if (value == power)
            power = WS_MAX(1, 2 * power);
    }
    while (work->found && work->untried < work->value)
        WS_TRY(try_value(work, work->untried + (work->value - work->untried) / 2, error));
    return WS_OK;
}

/* Tries every value from the least. A trial ends at its first hitch, so most are short. */
static ws_status sweep(search *work, uint64_t least, uint64_t limit, bool *proven, ws_error *error)
{
    uint64_t value = least, effort_before = work->replay->effort;
    uint64_t end = work->found ? work->value : limit + 1;
    while (value < end && end <= MOST_VALUES_TO_SWEEP &&
           work->replay->effort - effort_before < MOST_EFFORT_TO_SWEEP) {
        WS_TRY(try_value(work, value++, error));
        end = work->found ? work->value : end;
    }
    *proven = value >= end;
    return WS_OK;
}

static bool leaves_a_range_open(const ws_replay *replay)
{
    for (size_t i = 0; i < replay->sources.count; i++)
        for (size_t stop = 0; stop < replay->sources.items[i].count; stop++)
            if (replay->sources.items[i].items[stop].range < 0)
                return true;
    return false;
}

static uint64_t range_limit(const ws_replay *replay, const ws_replay_options *options)
{
    uint64_t cells = (uint64_t)RANGE_LIMIT_CELLS * replay->stock.setup.settings.cell_side;
    return WS_MIN(WS_MAX(cells + options->need, 2 * (uint64_t)options->range), UINT32_MAX);
}

ws_status ws_replay_search(ws_replay *replay, const ws_replay_options *options, ws_replay_setting setting,
                           const ws_replay_threshold **threshold, ws_error *error)
{
    *threshold = NULL;
    if (setting != WS_REPLAY_RANGE && setting != WS_REPLAY_BANDWIDTH)
        return WS_FAIL(error, WS_BAD_INPUT, "a replay can search only for a range or a bandwidth");
    bool of_range = setting == WS_REPLAY_RANGE;
    uint64_t least = of_range ? 0 : 1;
    search work = {.replay = replay, .setting = setting, .untried = least};
    WS_TRY(ws__replay_take_options(replay, options, &work.options, error));
    uint64_t given = of_range ? work.options.range : WS_MIN(work.options.bandwidth, WS_LARGEST_LOAD);
    ws_replay_threshold made = {.applies = !of_range || leaves_a_range_open(replay),
                                .limit = of_range ? range_limit(replay, &work.options)
                                                  : WS_MAX(BANDWIDTH_LIMIT, given)};
    if (made.applies) {
        WS_TRY(find_threshold(&work, given, made.limit, error));
        WS_TRY(sweep(&work, least, made.limit, &made.proven, error));
    }
    made.value = work.value;
    made.figures = work.found ? ws__arena_copy(&replay->arena, &work.figures, sizeof work.figures) : NULL;
    const ws_replay_threshold *kept = ws__arena_copy(&replay->arena, &made, sizeof made);
    if (replay->arena.failed)
        return WS_OUT_OF_MEMORY(error);
    *threshold = kept;
    return WS_OK;
}
