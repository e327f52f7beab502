/* A stream's state, shared by the files of this folder. All of it belongs to the loop's thread. */
#ifndef WS_STREAM_H
#define WS_STREAM_H

#include "partition/cell_set.h"
#include "stream/live/analysis.h"
#include "stream/live/load_job.h"
#include "stream/spell/finding.h"
#include "stream/world.h"

typedef struct ws_placed_source {
    uint64_t id;
    const ws_map_setup *map;
    ws_mover mover;
    bool is_new; /* the policy has not seen it yet */
} ws_placed_source;

enum {
    WS_ARRIVALS_A_ROUND = 256,
    WS_LATENCY_STEPS = 16, /* to each doubling */
    WS_LATENCY_BUCKETS = 48 * WS_LATENCY_STEPS
};

/* One round of the analysis, as a job. */
typedef struct ws_round {
    ws_job job;
    ws_analysis *analysis;
    ws_arrival arrivals[WS_ARRIVALS_A_ROUND];
    size_t arrival_count;
    ws_findings findings;
    size_t announced;
    ws_error failure;
    bool done;
    struct ws_round *next;
} ws_round;

struct ws_stream {
    ws_world *world;
    ws_stream_options options;
    ws_setup setup;
    uint64_t revision;
    uint32_t unit_level;
    ws_named_list *modules; /* by map */
    ws_pool *pool;
    ws_error failure;

    WS_LIST(ws_placed_source) sources;
    bool sources_moved;
    bool holds_still; /* ws_stream_wait is under way */

    ws_cache cache;
    uint64_t pass;
    WS_LIST(ws_unit *) queue;            /* to load, the most urgent last */
    ws_load_job *first_load, *last_load; /* under way, in the order of their events */
    uint32_t load_count;

    ws_analysis *analysis;
    ws_cell_set *loaded;                /* by map: the cells that have ever been */
    ws_round *first_round, *last_round; /* only the first may be running */
    bool round_is_running;
    uint64_t last_round_at; /* nanoseconds */
    ws_finding_writer finding_writer;

    ws_stream_figures figures;
    uint64_t latencies[WS_LATENCY_BUCKETS];
};

static inline bool ws__stream_is_sound(const ws_stream *stream)
{
    return stream->failure.status == WS_OK;
}

/* Keeps the first failure. */
void ws__stream_fail(ws_stream *stream, const ws_error *failure);
void ws__stream_out_of_memory(ws_stream *stream);
void ws__stream_emit(const ws_stream *stream, const ws_event *event);

/* policy.c: sets each unit's interest, unloads and cancels what has none, and orders the queue. */
void ws__apply_policy(ws_stream *stream);

/* Refuses sources that the cache could not hold, with `source` in place of the one with its id. */
ws_status ws__check_fit(const ws_stream *stream, const ws_placed_source *source, ws_error *error);

/* loading.c */
void ws__start_loads(ws_stream *stream);

/* Takes in the oldest load if it is done. */
bool ws__finish_load(ws_stream *stream);
void ws__unload(ws_stream *stream, ws_unit *unit);
double ws__latency_at(const ws_stream *stream, double share);

/* rounds.c */
void ws__queue_arrival(ws_stream *stream, const ws_map_setup *map, ws_key cell);
void ws__queue_round(ws_stream *stream);

/* `eager` starts it however recent the last one was. */
void ws__start_round(ws_stream *stream, bool eager);

/* Announces one finding, or retires a round that has no more. False if there is nothing to do. */
bool ws__announce_next(ws_stream *stream);
void ws__free_rounds(ws_stream *stream);

#endif
