#include "tools/base/failure.h"
#include "tools/cli/outputs.h"
#include "tools/commands/playback.h"
#include "tools/commands/replay.h"

#include <string.h>
#include <unistd.h>

static ws_status open_route(playback *play)
{
    session *current = play->current;
    const char *path = current->args.route;
    ws_observer observer = session_observer(current);
    ws_status status = player_begin(&play->moving, current, play->live ? "live route" : path);
    if (status == WS_OK)
        status = ws_route_open(play->live ? NULL : path, &observer, &play->route, &current->error);
    if (status == WS_OK && current->args.bandwidth.given)
        status = ws_replay_open(current->world, &play->moving.replay, &current->error);
    return status != WS_OK || play->live ? status : playback_read_file(play);
}

static ws_status open_stream(playback *play)
{
    session *current = play->current;
    const arguments *args = &current->args;
    ws_stream_options options = WS_STREAM_OPTIONS_INIT;
    if (args->cache.given)
        options.cache_bytes = args->cache.value;
    if (args->block.given)
        options.block_side = (uint32_t)args->block.value;
    options.threads = (uint32_t)args->threads.value;
    options.context = play;
    options.on_event = playback_note_event;
    current->report.stream.cache_budget = options.cache_bytes;
    return ws_stream_open(current->world, &options, &play->stream, &current->error);
}

/* The picture would wipe out positions as they are typed. */
static bool wants_picture(const playback *play, const sink *out)
{
    return play->format == report_format_at(0) && out->controls && !(play->live && isatty(STDIN_FILENO));
}

static ws_status play_route(playback *play)
{
    report *run = &play->current->report;
    stream_picture picture = {0};
    play->picture = wants_picture(play, run->out) ? &picture : NULL;
    ws_status status = playback_run(play);
    if (play->picture)
        stream_picture_end(&picture, run, playback_scene(play));
    play->picture = NULL;
    run->stream.figures = *ws_stream_statistics(play->stream);
    run->stream.complete = status == WS_OK;
    run->seconds = seconds_now() - play->current->started;
    return status;
}

/* The summary comes once the stream is closed, so that whoever has read it finds the summaries stored. */
static ws_status play_and_report(playback *play)
{
    session *current = play->current;
    const arguments *args = &current->args;
    destination place;
    ws_status status = play->live || args->realtime
                           ? destination_open_log(&place, args->out, args->colour, &current->error)
                           : destination_open(&place, args->out, args->colour, &current->error);
    if (status != WS_OK)
        return status;
    current->report.out = &place.out;
    status = play_route(play);
    ws_stream_close(play->stream);
    play->stream = NULL;
    if (status == WS_OK || status == WS_INTERRUPTED)
        status = play->format->writers[SUBJECT_STREAM](&current->report);
    sink_flush(&place.out);
    current->report.out = NULL;
    status = destination_close(&place, status, &current->error);
    if (status == WS_OK && *current->report.interrupted && !current->report.stream.complete)
        return fail(&current->error, WS_INTERRUPTED, "interrupted");
    return status;
}

static ws_status check_options(session *current)
{
    const arguments *args = &current->args;
    if (!args->route)
        return fail(&current->error, WS_BAD_INPUT,
                    "stream needs --route: a CSV file of time,x,y, or - for standard input");
    if (args->bandwidth.given)
        return replay_check_options(args, &current->error);
    if (args->need.given)
        return fail(&current->error, WS_BAD_INPUT, "--need says what makes a hitch, so it needs --bandwidth");
    const report_format *format = outputs_main_format(args);
    if (!format->writers[SUBJECT_STREAM])
        return fail(&current->error, WS_BAD_INPUT,
                    "without --bandwidth, stream lists events as they come, which %s cannot hold; use "
                    "--format text or jsonl",
                    format->name);
    return WS_OK;
}

static ws_status stream_route(playback *play)
{
    ws_status status = open_stream(play);
    return status == WS_OK ? play_and_report(play) : status;
}

static ws_status run_stream(session *current)
{
    const arguments *args = &current->args;
    ws_status status = check_options(current);
    if (status != WS_OK)
        return status;
    playback play = {
        .current = current, .format = outputs_main_format(args), .live = !strcmp(args->route, "-")};
    ws_open_mode mode =
        !args->bandwidth.given && path_can_hold_world(args->operands[0]) ? WS_OPEN_WRITE : WS_OPEN_READ;
    current->report.stream.stores = mode == WS_OPEN_WRITE;
    status = session_open_world(current, args->operands[0], mode);
    if (status == WS_OK)
        status = outputs_spare_sources(current);
    if (status == WS_OK)
        status = open_route(&play);
    if (status == WS_OK)
        status = args->bandwidth.given ? replay_and_report(&play) : stream_route(&play);
    ws_stream_close(play.stream);
    ws_replay_close(play.moving.replay);
    player_free(&play.moving);
    ws_route_close(play.route);
    return status;
}

const command stream_command = {
    .name = "stream",
    .summary = "Load and analyse the cells around moving sources",
    .usage = "WORLD --route FILE --range R",
    .description =
        "Follows a route, a CSV file of time,x,y[,source,priority,map,range,margin] in seconds and tiles. "
        "Cells near each source are loaded and analysed, and a finding is announced as soon as it is "
        "certain. The world need not have been scanned, and a later scan does only the rest. With "
        "--bandwidth it replays the route in simulated time instead, lists where a source has to wait for a "
        "cell, and finds the smallest range and bandwidth that avoid that. Exits 0 whatever it finds.",
    .examples = {"stream world.wsdb --route walk.csv --range 512",
                 "stream world.wsdb --route flight.csv --range 1024 --realtime --cache 128M",
                 "stream world.wsdb --route drive.csv --range 256 --cone 1024,60 --bandwidth 20M",
                 "stream world.wsdb --route - --map town --range 64 --format jsonl"},
    .operand = "a world file",
    .most_operands = 1,
    .groups = GROUP_STREAMING | GROUP_OUTPUT | GROUP_GENERAL,
    .subject = SUBJECT_REPLAY, /* it has every format of SUBJECT_STREAM, and more */
    .run = run_stream,
};
