/* Feeds arrivals to the analysis, one round at a time, and announces what comes back. */
#include "stream/live/stream.h"

#include <uv.h>

enum {
    /* Each round redoes the path to the root, so a pause lets it serve more cells, and leaves time for loads.
     */
    PAUSE_NANOSECONDS = 10000000
};

/* The analysis has connections of its own, so that it can move between threads. */
static void run_round(ws_job *job, ws_worker *worker)
{
    (void)worker;
    ws_round *round = (ws_round *)job;
    ws__analysis_round(round->analysis, round->arrivals, round->arrival_count, &round->findings,
                       &round->failure);
}

static void mark_done(ws_job *job)
{
    ((ws_round *)job)->done = true;
}

static void reset_round(ws_round *round)
{
    ws__arena_free(&round->findings.arena);
    *round = (ws_round){
        .job = {.run = run_round, .finish = mark_done}, .analysis = round->analysis, .next = round->next};
}

void ws__queue_round(ws_stream *stream)
{
    ws_round *round = calloc(1, sizeof *round);
    if (!round) {
        ws__stream_out_of_memory(stream);
        return;
    }
    round->analysis = stream->analysis;
    reset_round(round);
    *(stream->first_round ? &stream->last_round->next : &stream->first_round) = round;
    stream->last_round = round;
}

static bool has_open_round(const ws_stream *stream)
{
    return stream->first_round && stream->last_round->arrival_count < WS_ARRIVALS_A_ROUND &&
           !(stream->round_is_running && stream->last_round == stream->first_round);
}

void ws__queue_arrival(ws_stream *stream, const ws_map_setup *map, ws_key cell)
{
    if (!has_open_round(stream))
        ws__queue_round(stream);
    if (has_open_round(stream))
        stream->last_round->arrivals[stream->last_round->arrival_count++] = (ws_arrival){map, cell};
}

void ws__start_round(ws_stream *stream, bool eager)
{
    ws_round *round = stream->first_round;
    if (!round || stream->round_is_running || !ws__stream_is_sound(stream))
        return;
    bool is_filling = !round->next && round->arrival_count > 0;
    if (!eager && is_filling && uv_hrtime() - stream->last_round_at < PAUSE_NANOSECONDS)
        return;
    stream->round_is_running = true;
    ws__pool_submit(stream->pool, &round->job);
}

static void retire_round(ws_stream *stream, ws_round *round)
{
    stream->figures.cells_analyzed += round->arrival_count;
    stream->round_is_running = false;
    stream->last_round_at = uv_hrtime();
    bool has_more = round->findings.has_more;
    reset_round(round);
    if (!has_more) {
        stream->first_round = round->next;
        free(round);
    }
}

bool ws__announce_next(ws_stream *stream)
{
    ws_round *round = stream->first_round;
    if (!round || !round->done)
        return false;
    ws__stream_fail(stream, &round->job.failure);
    ws__stream_fail(stream, &round->failure);
    if (!ws__stream_is_sound(stream))
        return false;
    if (round->announced == round->findings.list.count) {
        retire_round(stream, round);
        return true;
    }
    ws_finding finding;
    if (!ws__spell_finding(&stream->finding_writer, &stream->setup,
                           &round->findings.list.items[round->announced++], &finding)) {
        ws__stream_out_of_memory(stream);
        return false;
    }
    stream->figures.findings++;
    ws__stream_emit(stream, &(ws_event){.kind = WS_EVENT_FINDING, .map = finding.map, .finding = &finding});
    return true;
}

void ws__free_rounds(ws_stream *stream)
{
    while (stream->first_round) {
        ws_round *round = stream->first_round;
        stream->first_round = round->next;
        ws__arena_free(&round->findings.arena);
        free(round);
    }
}
