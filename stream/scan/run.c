#include "stream/scan/run.h"

#include "stream/scan/fingerprint.h"

enum {
    JOBS_PER_THREAD = 4,
    MOST_SAMPLES_A_JOB = 4096,
    SAMPLES_A_SLICE = 64,
    MOST_SLICES = 64
};

ws_status ws__run_check(ws_scan_run *run, ws_error *error)
{
    if (run->failure.status == WS_OK)
        ws__store_check(run->store, &run->failure);
    if (run->failure.status != WS_OK && error)
        *error = run->failure;
    return run->failure.status;
}

/* ---- Jobs ---- */

static void count_job(ws_scan_run *run, const ws_scan_job *job)
{
    run->keep(run, job);
    run->work.cells_labelled += job->ascent.cells_labelled;
    run->work.samples_viewed += job->ascent.samples_viewed;
    run->cells_done += job->ascent.cells_visited;
    run->tiles_ahead -= job->tiles_ahead;
    ws_cell_set *decoded = &run->decoded[job->map - run->setup.maps];
    for (size_t i = 0; i < job->decoded.count; i++)
        run->work.cells_decoded += ws__cell_set_add(decoded, job->decoded.items[i]);
    if (decoded->failed || job->arena.failed)
        ws__store_out_of_memory(run->store);
}

static void finish_job(ws_job *base)
{
    ws_scan_job *job = (ws_scan_job *)base;
    ws_scan_run *run = job->run;
    if (base->failure.status == WS_OK)
        count_job(run, job);
    else if (run->failure.status == WS_OK)
        run->failure = base->failure;
    ws__arena_free(&job->arena);
    free(job);
    uint64_t area = (uint64_t)run->setup.settings.cell_side * run->setup.settings.cell_side;
    if (ws__run_is_going(run))
        ws__progress(&run->world->observer, run->stage, run->cells_done * area + run->tiles_ahead,
                     run->work.cells_total * area, &run->failure);
}

ws_scan_job *ws__run_new_job(ws_scan_run *run, ws_key key, void (*work)(ws_job *job, ws_worker *worker))
{
    ws_scan_job *job = calloc(1, sizeof *job);
    if (!job) {
        ws__store_out_of_memory(run->store);
        return NULL;
    }
    *job = (ws_scan_job){.job = {.run = work, .finish = finish_job},
                         .run = run,
                         .map = run->map,
                         .key = key,
                         .ascent = run->pattern};
    job->ascent.map = run->map;
    job->ascent.arena = &job->arena;
    job->ascent.changes = &run->changes[run->map - run->setup.maps];
    return job;
}

void ws__run_submit(ws_scan_run *run, ws_scan_job *job)
{
    ws__pool_submit(run->pool, &job->job);
    ws__pool_wait(run->pool, (run->work.threads - 1) * JOBS_PER_THREAD);
}

void ws__watch_decoding(ws_worker *worker, ws_scan_job *job)
{
    worker->decoded = job ? &job->decoded : NULL;
    worker->decoded_arena = job ? &job->arena : NULL;
}

/* ---- Up ---- */

static void run_ascent(ws_job *base, ws_worker *worker)
{
    ws_scan_job *job = (ws_scan_job *)base;
    if (ws__key_level(job->key) <= job->run->block_level)
        ws__worker_list_cells(worker, job->map, job->key);
    ws__watch_decoding(worker, job);
    ws__ascend(&job->ascent, worker, job->key);
    ws__watch_decoding(worker, NULL);
}

static void run_slice(ws_job *base, ws_worker *worker)
{
    ws_scan_job *job = (ws_scan_job *)base;
    ws__watch_decoding(worker, job);
    ws__view_ahead(&job->ascent, worker, job->key, job->slice, job->whole->slices);
    ws__watch_decoding(worker, NULL);
}

static int by_place(const void *a, const void *b)
{
    return ws__point_compare(((const ws_cell_sample *)a)->at, ((const ws_cell_sample *)b)->at);
}

static void stop_awaiting(ws_scan_job *whole)
{
    if (--whole->awaited > 0)
        return;
    WS_SORT(&whole->ascent.viewed, by_place);
    if (ws__run_is_going(whole->run))
        ws__pool_submit(whole->run->pool, &whole->job);
    else
        finish_job(&whole->job);
}

static void finish_slice(ws_job *base)
{
    ws_scan_job *job = (ws_scan_job *)base, *whole = job->whole;
    uint64_t side = job->map->model.side, share = side * side / whole->slices;
    for (size_t i = 0; i < job->ascent.viewed.count; i++)
        (void)WS_PUSH(&whole->arena, &whole->ascent.viewed, job->ascent.viewed.items[i]);
    whole->tiles_ahead += share;
    job->run->tiles_ahead += share;
    finish_job(base);
    stop_awaiting(whole);
}

/* About how many samples a storey of a node has. */
static uint64_t samples_at_level(const ws_model *model, uint32_t level)
{
    uint64_t across = ((uint64_t)model->side << level) / model->rules.view.stride;
    return ws__has_view_budget(&model->rules.view) ? across * across : 0;
}

static bool may_need_viewing(const ws_scan_run *run, ws_key leaf)
{
    ws_node node = ws__store_node(run->store, run->map->stored->id, leaf);
    return run->pattern.ignores_stored || !node.summary || (node.stale & (WS_FACET_VIEW | WS_SOME_VIEWS));
}

void ws__run_ascend(ws_scan_run *run, ws_key key, void *ticket)
{
    ws_scan_job *whole = ws__run_new_job(run, key, run_ascent);
    if (!whole)
        return;
    whole->ticket = ticket;
    if (run->block_level == 0 && ws__key_level(key) == 0 && may_need_viewing(run, key))
        whole->slices =
            (uint32_t)WS_MIN(samples_at_level(&run->map->model, 0) / SAMPLES_A_SLICE, MOST_SLICES);
    if (whole->slices < 2) {
        ws__run_submit(run, whole);
        return;
    }
    whole->awaited = 1;
    for (uint32_t slice = 0; slice < whole->slices && ws__run_is_going(run); slice++) {
        ws_scan_job *job = ws__run_new_job(run, key, run_slice);
        if (!job)
            break;
        job->job.finish = finish_slice;
        job->whole = whole;
        job->slice = slice;
        whole->awaited++;
        ws__run_submit(run, job);
    }
    stop_awaiting(whole);
}

/* ---- Beginning and ending ---- */

/* Blocks of about four million tiles, but enough of them to keep every thread busy, and none so slow to view
   that progress stalls. */
static uint32_t choose_block_level(const ws_scan_run *run)
{
    uint32_t level = WS_MIN(5, 3 + (uint32_t)__builtin_ctz(WS_MAX_CELL_SIDE / run->setup.settings.cell_side));
    while (level > 0 &&
           run->work.cells_total >> (2 * level) < (uint64_t)(run->work.threads - 1) * 2 * JOBS_PER_THREAD)
        level--;
    for (uint32_t i = 0; i < run->setup.map_count; i++)
        while (level > 0 && samples_at_level(&run->setup.maps[i].model, level) > MOST_SAMPLES_A_JOB)
            level--;
    return level;
}

ws_status ws__run_find_roots(ws_scan_run *run, ws_error *error)
{
    run->roots = WS_NEW(&run->setup.arena, ws_key, run->setup.map_count);
    run->decoded = WS_NEW(&run->setup.arena, ws_cell_set, run->setup.map_count);
    if (!run->roots || !run->decoded)
        return WS_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < run->setup.map_count; i++) {
        const ws_stored_map *map = run->setup.maps[i].stored;
        run->roots[i] = ws__store_cells_root(run->store, map->id, WS_TOP_KEY);
        if (!run->roots[i])
            ws__store_fail(run->store, WS_DAMAGED, "map \"%s\" has lost its cells; import %s again",
                           map->header.id, map->source->path);
    }
    run->work.cells_total = ws__setup_cell_count(&run->setup);
    return ws__store_check(run->store, error);
}

static ws_status prepare_views(ws_scan_run *run, ws_error *error)
{
    bool has_views = false;
    run->changes = WS_NEW(&run->setup.arena, ws_boxes, run->setup.map_count);
    for (uint32_t i = 0; run->changes && i < run->setup.map_count; i++) {
        if (!ws__has_view_budget(&run->setup.maps[i].model.rules.view))
            continue;
        ws__load_changed_boxes(run->store, &run->setup.maps[i], &run->setup.arena, &run->changes[i]);
        has_views = true;
    }
    if (has_views) {
        ws_fingerprint world = ws__fingerprint(run->store, &run->setup, NULL);
        run->pattern.stamp = ws__stamp(&world);
    }
    return run->setup.arena.failed ? WS_OUT_OF_MEMORY(error) : ws__store_check(run->store, error);
}

ws_status ws__run_start(ws_scan_run *run, ws_error *error)
{
    WS_TRY(prepare_views(run, error));
    run->block_level = choose_block_level(run);
    return ws__pool_open(ws__store_path(run->store), run->work.threads - 1, &run->worker, &run->pool, error);
}

ws_status ws__run_init(ws_scan_run *run, ws_world *world, uint32_t threads, const ws_work *work,
                       ws_error *error)
{
    *run = (ws_scan_run){world, world->store, WS_WORK_INIT, .worker.store = world->store};
    WS_TRY(WS_TAKE(ws_work, &run->work, work, error));
    if (threads > WS_MOST_THREADS)
        return WS_FAIL(error, WS_BAD_INPUT, "%u threads are too many; the limit is %d", threads,
                       WS_MOST_THREADS);
    run->work.threads = threads ? threads : ws__default_threads();
    run->work.simd = ws__chosen_kernels()->name;
    run->work.cells_decoded = run->work.cells_labelled = run->work.samples_viewed = 0;
    return WS_OK;
}

void ws__run_free(ws_scan_run *run)
{
    ws__pool_close(run->pool);
    for (uint32_t i = 0; run->decoded && i < run->setup.map_count; i++)
        ws__cell_set_free(&run->decoded[i]);
    ws__worker_free(&run->worker);
    ws__setup_free(&run->setup);
}
