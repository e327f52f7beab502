/*
 * The views from all of a map's lattice. The calling thread finds the reachable samples, a square at a time,
 * and deals them out in batches far smaller than a cell, so that a small map keeps every thread busy. Batches
 * wait in a queue of bounded length until those before them have been visited.
 */
#include "store/catalog.h"
#include "stream/pool.h"
#include "stream/snapshot/cell_detail.h"
#include "stream/view/viewing.h"

enum {
    SQUARE_SIDE = WS_MAX_CELL_SIDE, /* so that cells of every side lie in one */
    BATCH_SAMPLES = 64,
    BATCHES_A_THREAD = 32,
    LEAST_CACHE_A_THREAD = 2 * WS_VIEWING_THREAD_BYTES /* where the caller leaves their number to us */
};

typedef struct batch {
    ws_job job;
    struct tour *tour;
    struct batch *next;
    bool finished;
    uint64_t tiles_done; /* once it has been visited */
    uint32_t count;
    ws_point samples[BATCH_SAMPLES];
    ws_outlook outlooks[BATCH_SAMPLES];
} batch;

typedef struct tour {
    ws_viewing viewing;
    ws_viewpoint_visitor visit;
    void *context;
    uint64_t revision;
    ws_pool *pool;

    int32_t square[2];
    WS_LIST(ws_point) samples; /* of that square */
    ws_arena square_arena;
    uint64_t tiles_dealt, tiles_seen, tiles_total;

    batch *first, *last;
    uint32_t queued, most_queued, unfinished;
    bool ended;
    ws_error failure;
} tour;

static void run_batch(ws_job *job, ws_worker *worker)
{
    batch *work = (batch *)job;
    if (ws__store_revision(worker->store) != work->tour->revision)
        ws__store_fail(worker->store, WS_BUSY,
                       "its cells or rules were changed while views were sampled; try again");
    ws_lookout lookout;
    bool sound = ws__lookout_open(&lookout, &work->tour->viewing, worker);
    for (uint32_t i = 0; sound && i < work->count; i++)
        sound = ws__lookout_look(&lookout, work->samples[i], WS_WORST_HEADING, false, &work->outlooks[i]);
}

static void finish_batch(ws_job *job)
{
    batch *work = (batch *)job;
    work->finished = true;
    work->tour->unfinished--;
}

static void tell_progress(tour *walk, uint64_t tiles_done)
{
    const ws_observer *observer = &walk->viewing.snapshot->world->observer;
    walk->ended =
        walk->ended || ws__progress(observer, "view", tiles_done, walk->tiles_total, &walk->failure) != WS_OK;
}

static void visit_batch(tour *walk, const batch *work)
{
    if (work->job.failure.status != WS_OK) {
        walk->failure = work->job.failure;
        walk->ended = true;
    }
    for (uint32_t i = 0; !walk->ended && i < work->count; i++)
        walk->ended = !ws__viewing_give(&walk->viewing, work->samples[i], WS_WORST_HEADING,
                                        &work->outlooks[i], walk->visit, walk->context);
    tell_progress(walk, work->tiles_done);
}

/* Visits batches, in order, until no more than `left` are queued. */
static void drain(tour *walk, uint32_t left)
{
    while (walk->first && walk->queued > left) {
        batch *work = walk->first;
        while (!work->finished)
            ws__pool_wait(walk->pool, walk->unfinished - 1);
        if (!walk->ended)
            visit_batch(walk, work);
        walk->first = work->next;
        walk->queued--;
        free(work);
    }
}

static void deal_batch(tour *walk, size_t first, uint32_t count)
{
    batch *work = calloc(1, sizeof *work);
    if (!work) {
        (void)WS_OUT_OF_MEMORY(&walk->failure);
        walk->ended = true;
        return;
    }
    work->job.run = run_batch;
    work->job.finish = finish_batch;
    work->tour = walk;
    work->count = count;
    work->tiles_done =
        walk->tiles_dealt + (walk->tiles_seen - walk->tiles_dealt) * (first + count) / walk->samples.count;
    for (uint32_t i = 0; i < count; i++)
        work->samples[i] = walk->samples.items[first + i];
    *(walk->first ? &walk->last->next : &walk->first) = work;
    walk->last = work;
    walk->queued++;
    walk->unfinished++;
    ws__pool_submit(walk->pool, &work->job);
    drain(walk, walk->most_queued);
}

static int by_place(const void *a, const void *b)
{
    return ws__point_compare(*(const ws_point *)a, *(const ws_point *)b);
}

static void deal_square(tour *walk)
{
    if (walk->viewing.model.side < SQUARE_SIDE)
        WS_SORT(&walk->samples, by_place);
    for (size_t first = 0; !walk->ended && first < walk->samples.count; first += BATCH_SAMPLES)
        deal_batch(walk, first, (uint32_t)WS_MIN(walk->samples.count - first, BATCH_SAMPLES));
    if (walk->samples.count == 0) /* so that a long stretch without samples can be interrupted */
        tell_progress(walk, walk->first ? walk->first->tiles_done : walk->tiles_seen);
    walk->samples.count = 0;
    walk->tiles_dealt = walk->tiles_seen;
}

/* A cell that is all reachable comes without verdicts. */
static void sample_tile(tour *walk, const ws_cell_detail *detail, uint32_t x, uint32_t y)
{
    const ws_view_options *options = &walk->viewing.options;
    for (ws_storey storey = {0}; ws__next_storey(detail->ground.cell, x, y, &storey);) {
        if (storey.floor < options->z0 || storey.floor > options->z1 ||
            !ws__is_walkable(&detail->ground, &storey))
            continue;
        if (detail->verdicts &&
            ws__is_unreachable(ws__detail_verdict(detail, ws__region_at(&detail->regions, x, y, &storey))))
            continue;
        if (!WS_PUSH(&walk->square_arena, &walk->samples, ws__point_of(&detail->ground, x, y, &storey)))
            ws__store_out_of_memory(walk->viewing.snapshot->world->store);
    }
}

static void sample_cell(tour *walk, ws_key key, ws_box box)
{
    ws_snapshot *snapshot = walk->viewing.snapshot;
    uint32_t stride = walk->viewing.model.rules.view.stride;
    ws_box lattice = ws__lattice_in(box, stride);
    ws_arena *arena = &snapshot->worker.scratch;
    ws__arena_reset(arena);
    ws_published node;
    if (lattice.x0 > lattice.x1 || !ws__published(snapshot, walk->viewing.map, key, arena, &node))
        return;
    const ws_totals *totals = &node.result.totals;
    ws_cell_detail detail;
    if (totals->unreachable == totals->walkable ||
        !ws__detail_cell_parts(snapshot, walk->viewing.map, key, totals->unreachable ? WS_FACET_REACH : 0,
                               arena, &detail))
        return;
    for (int64_t y = lattice.y0; y <= lattice.y1; y += stride)
        for (int64_t x = lattice.x0; x <= lattice.x1; x += stride)
            sample_tile(walk, &detail, (uint32_t)(x - detail.ground.left), (uint32_t)(y - detail.ground.top));
    ws__worker_trim(&snapshot->worker, walk->viewing.cell_bytes);
}

static uint64_t area_of(ws_box box)
{
    return (uint64_t)((int64_t)box.x1 - box.x0 + 1) * (uint64_t)((int64_t)box.y1 - box.y0 + 1);
}

static bool take_cell(void *context, ws_key key)
{
    tour *walk = context;
    ws_box box = ws__box_overlap(ws__key_box(key, walk->viewing.model.side), walk->viewing.options.box);
    int32_t square_x = ws_cell_of(box.x0, SQUARE_SIDE), square_y = ws_cell_of(box.y0, SQUARE_SIDE);
    if (square_x != walk->square[0] || square_y != walk->square[1])
        deal_square(walk);
    walk->square[0] = square_x;
    walk->square[1] = square_y;
    walk->tiles_seen += area_of(box);
    if (!walk->ended)
        sample_cell(walk, key, box);
    return !walk->ended && ws__worker_is_sound(&walk->viewing.snapshot->worker);
}

static uint32_t count_threads(const ws_view_options *options)
{
    if (options->threads)
        return options->threads;
    uint64_t affordable = WS_MAX(options->cache_bytes / LEAST_CACHE_A_THREAD, 1),
             processors = ws__default_threads();
    return (uint32_t)WS_MIN(affordable, processors);
}

static ws_status run_tour(tour *walk, ws_error *error)
{
    ws_viewing *viewing = &walk->viewing;
    ws_worker *worker = &viewing->snapshot->worker;
    const ws_map *map = &viewing->map->result.figures;
    uint32_t threads = count_threads(&viewing->options), side = viewing->model.side;
    ws_box box = viewing->options.box = ws__box_overlap(viewing->options.box, map->bounds);
    if (box.x0 > box.x1 || box.y0 > box.y1)
        return WS_OK;
    ws__viewing_share_cache(viewing, threads);
    walk->most_queued = (threads - 1) * BATCHES_A_THREAD;
    walk->tiles_total = WS_MIN(map->cell_count * side * side, area_of(box));
    walk->revision = ws__store_revision(worker->store);
    WS_TRY(ws__pool_open(ws__store_path(worker->store), threads - 1, worker, &walk->pool, error));
    if (ws__store_visit_cells(worker->store, viewing->map->setup->stored->id, box, side, take_cell, walk))
        deal_square(walk);
    drain(walk, 0);
    if (walk->failure.status != WS_OK && error)
        *error = walk->failure;
    return walk->failure.status;
}

ws_status ws_snapshot_viewpoints(ws_snapshot *snapshot, const ws_map *map, const ws_view_options *options,
                                 ws_viewpoint_visitor visit, void *context, ws_error *error)
{
    tour walk = {.visit = visit, .context = context};
    WS_TRY(ws__viewing_begin(&walk.viewing, snapshot, map, options, error));
    WS_TRY(ws__snapshot_enter_current(snapshot, error));
    ws_status status = run_tour(&walk, error);
    ws__pool_close(walk.pool);
    ws__arena_free(&walk.square_arena);
    ws__viewing_end(&walk.viewing);
    return ws__snapshot_leave(snapshot, status, error);
}
