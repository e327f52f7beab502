/* /api/route: plays a route as `stream` does without a clock, and lists the events with their times. */
#include "tools/base/failure.h"
#include "tools/cli/player.h"
#include "tools/serve/call.h"

#include <string.h>

enum {
    MOST_WAYPOINTS = 20000,
    MOST_SOURCES = 64,
    MOST_EVENTS = 50000,
    MOST_ANSWER_BYTES = 8 << 20,
    MOST_SECONDS = 20,
    USUAL_CACHE_BYTES = 32 << 20,
    LOADING_THREADS = 2
};

typedef struct rehearsal {
    call *now;
    records writer;
    ws_route *route;
    ws_stream *stream;
    player moving;
    double time; /* on the route */
    uint64_t events;
    bool cut;
} rehearsal;

static bool goes_on(void *context)
{
    rehearsal *play = context;
    play->cut |= seconds_now() - play->now->current.started > MOST_SECONDS ||
                 atomic_load(&play->now->shared->stopping);
    return !play->cut;
}

static void write_event(void *context, const ws_event *event)
{
    rehearsal *play = context;
    play->cut |= play->events++ == MOST_EVENTS || sink_position(&play->now->out) > MOST_ANSWER_BYTES;
    if (play->cut)
        return;
    json_writer *json = &play->writer.json;
    json_begin_object(json, NULL, JSON_FLAT);
    json_string(json, "event", event_kind_name(event->kind));
    json_real(json, "time", play->time);
    members_of_event(&play->writer, event);
    json_end_object(json);
}

static ws_status open_route(rehearsal *play)
{
    call *now = play->now;
    ws_error *error = &now->current.error;
    bool is_sent = strcmp(now->asked->method, "POST") == 0;
    const char *path = is_sent ? NULL : now->shared->args->route;
    if (!is_sent && !path)
        return fail(error, WS_BAD_INPUT,
                    "there is no route; POST one, or start the server with --route FILE");
    ws_status status = player_begin(&play->moving, &now->current, is_sent ? "live route" : path);
    play->moving.complete = true;
    if (status == WS_OK)
        status = ws_route_open(path, NULL, &play->route, error);
    if (status == WS_OK && is_sent && now->asked->body.size > 0)
        status = ws_route_feed(play->route, now->asked->body.bytes, now->asked->body.size, error);
    return status == WS_OK && is_sent ? ws_route_feed(play->route, "", 0, error) : status;
}

static void write_waypoint(rehearsal *play, const ws_waypoint *row)
{
    const track *way = &play->moving.tracks[row->source];
    const waypoint *point = &way->ahead[way->count - 1];
    json_writer *json = &play->writer.json;
    json_begin_object(json, NULL, JSON_FLAT);
    json_real(json, "time", point->time);
    json_string(json, "source", row->name);
    json_string(json, "map", point->map->id);
    json_reals(json, "position", point->position, 2);
    json_count(json, "range", point->range);
    json_end_object(json);
}

static ws_status take_waypoints(rehearsal *play)
{
    ws_error *error = &play->now->current.error;
    for (;;) {
        const ws_waypoint *row;
        ws_status status = ws_route_next(play->route, &row, error);
        if (status != WS_OK || !row)
            return status;
        if (play->moving.waiting == MOST_WAYPOINTS || row->source >= MOST_SOURCES ||
            sink_position(&play->now->out) > MOST_ANSWER_BYTES)
            return fail(error, WS_BAD_INPUT,
                        "the server plays up to %d rows and %d sources; for more, run: worldscan stream",
                        MOST_WAYPOINTS, MOST_SOURCES);
        status = player_add(&play->moving, row);
        if (status != WS_OK)
            return status;
        write_waypoint(play, row);
    }
}

static ws_status follow_route(rehearsal *play)
{
    session *current = &play->now->current;
    const number_value *cache = &play->now->shared->args->cache;
    ws_stream_options options = WS_STREAM_OPTIONS_INIT;
    options.cache_bytes = cache->given ? cache->value : USUAL_CACHE_BYTES;
    if (current->args.block.given)
        options.block_side = (uint32_t)current->args.block.value;
    options.threads = LOADING_THREADS;
    options.context = play;
    options.on_event = write_event;
    ws_status status = ws_stream_open(current->world, &options, &play->stream, &current->error);
    while (status == WS_OK && play->moving.waiting > 0 && goes_on(play)) {
        play->time = player_next_stop(&play->moving);
        status = player_advance(&play->moving, play->stream, play->time);
        if (status == WS_OK)
            status = ws_stream_wait(play->stream, WS_UNTIL_ANALYZED, &current->error);
    }
    return status == WS_INTERRUPTED && play->cut ? WS_OK : status;
}

static ws_status write_document(rehearsal *play)
{
    play->writer = call_begin_document(play->now);
    json_writer *json = &play->writer.json;
    json_begin_array(json, "waypoints", JSON_TALL);
    ws_status status = take_waypoints(play);
    json_end_array(json);
    json_begin_array(json, "events", JSON_TALL);
    if (status == WS_OK)
        status = follow_route(play);
    json_end_array(json);
    json_bool(json, "truncated", play->cut);
    json_end_object(json);
    return status;
}

ws_status answer_route(call *now)
{
    session *current = &now->current;
    if (!current->args.range.given)
        current->args.range = now->shared->args->range;
    rehearsal play = {.now = now};
    current->while_busy = (busy_hook){goes_on, &play};
    ws_status status = call_open(now);
    if (status == WS_OK)
        status = open_route(&play);
    if (status == WS_OK)
        status = write_document(&play);
    ws_stream_close(play.stream);
    player_free(&play.moving);
    ws_route_close(play.route);
    current->while_busy = (busy_hook){0};
    return status;
}
