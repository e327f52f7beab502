#include "tools/commands/playback.h"

#include "tools/base/failure.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum {
    TURN_MILLISECONDS = 2,
    IDLE_MILLISECONDS = 30,
    INPUT_CHUNK = 4096,     /* bytes: few enough rows to read within a turn */
    MOST_ROWS_AHEAD = 65536 /* of the clock; then a live route's writer has to wait */
};

static const double frame_seconds = 1.0 / 15;

void playback_note_event(void *context, const ws_event *event)
{
    playback *play = context;
    if (event->kind == WS_EVENT_FINDING)
        play->current->report.stream.finding_counts[event->finding->kind]++;
    if (!play->picture)
        play->format->stream_event(&play->current->report, event);
    else if (event->kind == WS_EVENT_FINDING)
        stream_picture_note(play->picture, event->finding);
}

stream_scene playback_scene(const playback *play)
{
    return (stream_scene){.stream = play->stream,
                          .cell_side = play->moving.cell_side,
                          .time = play->time,
                          .sources = play->moving.marks,
                          .source_count = play->moving.track_count};
}

/* False once the run should end. */
static bool refresh_output(void *context)
{
    playback *play = context;
    report *run = &play->current->report;
    if (play->live || play->current->args.realtime)
        sink_flush(run->out);
    double now = seconds_now();
    if (now - play->shown >= frame_seconds) {
        play->shown = now;
        bool has_room = sink_has_room(run->out); /* a slow terminal loses frames, not time */
        if (has_room && play->picture)
            stream_picture_draw(play->picture, run, playback_scene(play));
        if (has_room)
            sink_flush(run->out);
    }
    return report_goes_on(run);
}

static ws_status end_turn(playback *play, ws_status status)
{
    if (status == WS_OK && !refresh_output(play))
        return fail(&play->current->error, WS_INTERRUPTED, "interrupted");
    return status;
}

static ws_status wait_until(playback *play, ws_stream_goal goal)
{
    return end_turn(play, ws_stream_wait(play->stream, goal, &play->current->error));
}

static ws_status take_turn(playback *play, uint32_t milliseconds)
{
    return end_turn(play, ws_stream_update(play->stream, milliseconds, &play->current->error));
}

static ws_status move_sources(playback *play, double time)
{
    play->time = time;
    return player_advance(&play->moving, play->stream, time);
}

static ws_status step_through_waypoints(playback *play)
{
    ws_status status = WS_OK;
    while (status == WS_OK && play->moving.waiting > 0) {
        status = move_sources(play, player_next_stop(&play->moving));
        if (status == WS_OK)
            status = wait_until(play, WS_UNTIL_ANALYZED);
    }
    return status;
}

/* Without a clock a live row is played at once, so that it does not matter how the input was cut up. */
static ws_status take_rows(playback *play)
{
    for (;;) {
        const ws_waypoint *row;
        ws_status status = ws_route_next(play->route, &row, &play->current->error);
        if (status != WS_OK || !row)
            return status;
        status = player_add(&play->moving, row);
        if (status == WS_OK && play->live && !play->current->args.realtime)
            status = step_through_waypoints(play);
        if (status != WS_OK)
            return status;
    }
}

ws_status playback_read_file(playback *play)
{
    play->input_ended = play->moving.complete = true;
    return take_rows(play);
}

/* Standard input stays blocking, since other processes may share it; after poll, one read does not wait. */
static ws_status take_input(playback *play, int milliseconds)
{
    struct pollfd request = {.fd = STDIN_FILENO, .events = POLLIN};
    if (play->input_ended || play->moving.waiting > MOST_ROWS_AHEAD || poll(&request, 1, milliseconds) <= 0)
        return WS_OK;
    char bytes[INPUT_CHUNK];
    ssize_t size = read(STDIN_FILENO, bytes, sizeof bytes);
    if (size < 0 && (errno == EINTR || errno == EAGAIN))
        return WS_OK;
    if (size < 0)
        return fail(&play->current->error, WS_BAD_INPUT, "cannot read standard input: %s", strerror(errno));
    play->input_ended = size == 0;
    ws_status status = ws_route_feed(play->route, bytes, (size_t)size, &play->current->error);
    return status == WS_OK ? take_rows(play) : status;
}

ws_status playback_read_input(playback *play)
{
    ws_status status = WS_OK;
    while (status == WS_OK && !play->input_ended)
        status = *play->current->report.interrupted
                     ? fail(&play->current->error, WS_INTERRUPTED, "interrupted")
                     : take_input(play, IDLE_MILLISECONDS);
    return status;
}

static ws_status await_input(playback *play)
{
    ws_status status = take_input(play, IDLE_MILLISECONDS);
    return status == WS_OK ? take_turn(play, 0) : status;
}

static ws_status run_unclocked(playback *play)
{
    ws_status status = step_through_waypoints(play);
    while (status == WS_OK && !play->input_ended)
        status = await_input(play);
    return status;
}

/* `offset` turns the clock into the route's time. A source that is behind catches up without waiting. */
static ws_status follow_clock(playback *play, double offset)
{
    ws_status status = WS_OK;
    while (status == WS_OK && (play->moving.waiting > 0 || !play->input_ended)) {
        double now = seconds_now() + offset, stop = player_next_stop(&play->moving);
        status = move_sources(play, fmin(now, stop));
        if (status == WS_OK)
            status = take_turn(play, stop <= now ? 0 : TURN_MILLISECONDS);
        if (status == WS_OK)
            status = take_input(play, 0);
    }
    return status;
}

static ws_status run_clocked(playback *play)
{
    ws_status status = WS_OK;
    while (status == WS_OK && play->moving.waiting == 0)
        status = await_input(play);
    double first_time = player_next_stop(&play->moving), first_row_came = seconds_now();
    if (status == WS_OK)
        status = move_sources(play, first_time);
    if (status == WS_OK)
        status = wait_until(play, WS_UNTIL_LOADED);
    /* The writer of a live route has not waited for the first fill. */
    if (status == WS_OK)
        status = follow_clock(play, first_time - (play->live ? first_row_came : seconds_now()));
    return status == WS_OK ? wait_until(play, WS_UNTIL_ANALYZED) : status;
}

ws_status playback_run(playback *play)
{
    session *current = play->current;
    current->while_busy = (busy_hook){refresh_output, play};
    ws_status status = current->args.realtime ? run_clocked(play) : run_unclocked(play);
    current->while_busy = (busy_hook){0};
    return status;
}
