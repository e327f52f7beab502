#include "tools/commands/replay.h"

#include "tools/base/failure.h"
#include "tools/cli/outputs.h"
#include "tools/report/replay_outcome.h"

ws_status replay_check_options(const arguments *args, ws_error *error)
{
    const struct {
        bool given;
        const char *name, *reason;
    } strangers[] = {
        {args->realtime, "--realtime", "runs in simulated time"},
        {args->cache.given, "--cache", "keeps nothing of an unloaded cell"},
        {args->block.given, "--block", "loads single cells"},
        {args->threads.given, "--threads", "loads through one channel"},
    };
    for (size_t i = 0; i < COUNT_OF(strangers); i++)
        if (strangers[i].given)
            return fail(error, WS_BAD_INPUT, "%s does not go with --bandwidth, which %s; leave one out",
                        strangers[i].name, strangers[i].reason);
    return WS_OK;
}

static ws_replay_options options_of(const arguments *args)
{
    ws_replay_options options = WS_REPLAY_OPTIONS_INIT;
    options.bandwidth = args->bandwidth.value;
    options.range = (uint32_t)args->range.value;
    if (args->margin.given)
        options.margin = (int64_t)args->margin.value;
    options.need = (uint32_t)args->need.value;
    options.cone_range = (uint32_t)args->cone.values[0];
    if (args->cone.values[1] > 0)
        options.cone_degrees = args->cone.values[1];
    return options;
}

ws_status replay_and_report(playback *play)
{
    session *current = play->current;
    ws_replay *replay = play->moving.replay;
    ws_replay_options options = options_of(&current->args);
    ws_error *error = &current->error;
    ws_status status = playback_read_input(play);
    replay_outcome outcome = {.bandwidth = options.bandwidth,
                              .sources = play->moving.marks,
                              .source_count = play->moving.track_count};
    if (status == WS_OK)
        status = ws_replay_run(replay, &options, &outcome.result, error);
    if (status == WS_OK)
        status = ws_replay_search(replay, &options, WS_REPLAY_RANGE, &outcome.smallest_range, error);
    if (status == WS_OK)
        status = ws_replay_search(replay, &options, WS_REPLAY_BANDWIDTH, &outcome.smallest_bandwidth, error);
    current->report.replay = &outcome;
    if (status == WS_OK)
        status = outputs_write_unchecked(current);
    current->report.replay = NULL;
    return status;
}
