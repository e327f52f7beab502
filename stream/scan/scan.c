/*
 * ws_scan: summaries up, the solve at the top, verdicts down. Each job is a subtree.
 *
 * The way up goes in rounds, a few levels each, with a commit between them, so that a job finds its
 * children's summaries in the store and none has to wait for another. The way down is one transaction.
 */
#include "metrics/sight/sight.h"
#include "partition/cell_set.h"
#include "store/history.h"
#include "store/seals.h"
#include "stream/change/change.h"
#include "stream/change/changed_boxes.h"
#include "stream/pool.h"
#include "stream/scan/ascent.h"
#include "stream/scan/descent.h"
#include "stream/scan/top.h"
#include "stream/verify/verify.h"

#include <uv.h>

enum {
    JOBS_PER_THREAD = 4,
    LEVELS_PER_ROUND = 3,
    MOST_SAMPLES_A_JOB = 4096,
    SAMPLES_A_SLICE = 64,
    MOST_SLICES = 64,
    COMMIT_NANOSECONDS = 500000000 /* the most work that a killed scan loses */
};

typedef struct scan {
    ws_world *world;
    ws_store *store;
    ws_scan_options options;
    ws_work work;
    ws_setup setup;
    ws_key *roots;        /* by map */
    ws_cell_set *decoded; /* by map */
    ws_boxes *changes;    /* by map */
    uint64_t revision;
    ws_worker worker;
    ws_pool *pool;
    uint32_t block_level; /* of the subtrees whose cells one job reads */
    ws_top top;

    const ws_map_setup *map; /* being walked */
    bool ignores_results;
    const char *stage;
    uint64_t cells_done, last_commit;
    uint64_t tiles_ahead; /* the share of unfinished leaves whose samples have been viewed */
    ws_error failure;     /* the first */
} scan;

typedef struct scan_job {
    ws_job job;
    scan *scan;
    const ws_map_setup *map;
    ws_key key;
    ws_arena arena;
    ws_keys decoded;
    ws_ascent ascent;
    ws_inflow inflow;
    WS_LIST(ws_result_row) results;

    /* A leaf with many samples waits for jobs that view a slice of them each. */
    struct scan_job *whole;
    uint32_t slice, slices, awaited;
    uint64_t tiles_ahead;
} scan_job;

static bool is_going(scan *run)
{
    if (run->failure.status == WS_OK)
        ws__store_check(run->store, &run->failure);
    return run->failure.status == WS_OK;
}

static void write_job(scan *run, const scan_job *job)
{
    ws__ascent_write(&job->ascent, run->store);
    run->work.cells_labelled += job->ascent.cells_labelled;
    run->work.samples_viewed += job->ascent.samples_viewed;
    run->cells_done += job->ascent.cells_visited;
    run->tiles_ahead -= job->tiles_ahead;
    for (size_t i = 0; i < job->results.count; i++) {
        ws__store_put_result(run->store, job->map->stored->id, &job->results.items[i]);
        run->cells_done += ws__key_level(job->results.items[i].key) == 0;
    }
    ws_cell_set *decoded = &run->decoded[job->map - run->setup.maps];
    for (size_t i = 0; i < job->decoded.count; i++)
        run->work.cells_decoded += ws__cell_set_add(decoded, job->decoded.items[i]);
    if (decoded->failed || job->arena.failed)
        ws__store_out_of_memory(run->store);
}

static void finish_job(ws_job *base)
{
    scan_job *job = (scan_job *)base;
    scan *run = job->scan;
    if (base->failure.status == WS_OK)
        write_job(run, job);
    else if (run->failure.status == WS_OK)
        run->failure = base->failure;
    ws__arena_free(&job->arena);
    free(job);
    uint64_t area = (uint64_t)run->setup.settings.cell_side * run->setup.settings.cell_side;
    if (is_going(run))
        ws__progress(&run->world->observer, run->stage, run->cells_done * area + run->tiles_ahead,
                     run->work.cells_total * area, &run->failure);
}

static scan_job *new_job(scan *run, ws_key key, void (*work)(ws_job *job, ws_worker *worker))
{
    scan_job *job = calloc(1, sizeof *job);
    if (!job) {
        ws__store_out_of_memory(run->store);
        return NULL;
    }
    *job = (scan_job){.job = {.run = work, .finish = finish_job},
                      .scan = run,
                      .map = run->map,
                      .key = key,
                      .ascent = {.map = run->map,
                                 .arena = &job->arena,
                                 .revision = run->revision,
                                 .changes = &run->changes[run->map - run->setup.maps]}};
    return job;
}

static void submit(scan *run, scan_job *job)
{
    ws__pool_submit(run->pool, &job->job);
    ws__pool_wait(run->pool, (run->work.threads - 1) * JOBS_PER_THREAD);
}

static void watch_decoding(ws_worker *worker, scan_job *job)
{
    worker->decoded = job ? &job->decoded : NULL;
    worker->decoded_arena = job ? &job->arena : NULL;
}

/* ---- Up ---- */

static void run_ascent(ws_job *base, ws_worker *worker)
{
    scan_job *job = (scan_job *)base;
    if (ws__key_level(job->key) <= job->scan->block_level)
        ws__worker_list_cells(worker, job->map, job->key);
    watch_decoding(worker, job);
    ws__ascend(&job->ascent, worker, job->key);
    watch_decoding(worker, NULL);
}

static void run_slice(ws_job *base, ws_worker *worker)
{
    scan_job *job = (scan_job *)base;
    watch_decoding(worker, job);
    ws__view_ahead(&job->ascent, worker, job->key, job->slice, job->whole->slices);
    watch_decoding(worker, NULL);
}

static int by_place(const void *a, const void *b)
{
    return ws__point_compare(((const ws_cell_sample *)a)->at, ((const ws_cell_sample *)b)->at);
}

static void stop_awaiting(scan_job *whole)
{
    if (--whole->awaited > 0)
        return;
    WS_SORT(&whole->ascent.viewed, by_place);
    if (is_going(whole->scan))
        ws__pool_submit(whole->scan->pool, &whole->job);
    else
        finish_job(&whole->job);
}

static void finish_slice(ws_job *base)
{
    scan_job *job = (scan_job *)base, *whole = job->whole;
    uint64_t side = job->map->model.side, share = side * side / whole->slices;
    for (size_t i = 0; i < job->ascent.viewed.count; i++)
        (void)WS_PUSH(&whole->arena, &whole->ascent.viewed, job->ascent.viewed.items[i]);
    whole->tiles_ahead += share;
    job->scan->tiles_ahead += share;
    finish_job(base);
    stop_awaiting(whole);
}

/* About how many samples a storey of a node has. */
static uint64_t samples_at_level(const ws_model *model, uint32_t level)
{
    uint64_t across = ((uint64_t)model->side << level) / model->rules.view.stride;
    return ws__has_view_budget(&model->rules.view) ? across * across : 0;
}

static void submit_ascent(scan *run, ws_key key, ws_node node)
{
    scan_job *whole = new_job(run, key, run_ascent);
    if (!whole)
        return;
    if (run->block_level == 0 && ws__key_level(key) == 0 &&
        (!node.summary || (node.stale & (WS_FACET_VIEW | WS_SOME_VIEWS))))
        whole->slices =
            (uint32_t)WS_MIN(samples_at_level(&run->map->model, 0) / SAMPLES_A_SLICE, MOST_SLICES);
    if (whole->slices < 2) {
        submit(run, whole);
        return;
    }
    whole->awaited = 1;
    for (uint32_t slice = 0; slice < whole->slices && is_going(run); slice++) {
        scan_job *job = new_job(run, key, run_slice);
        if (!job)
            break;
        job->job.finish = finish_slice;
        job->whole = whole;
        job->slice = slice;
        whole->awaited++;
        submit(run, job);
    }
    stop_awaiting(whole);
}

static void commit_summaries(scan *run)
{
    ws_error error;
    if (ws__store_commit(run->store, &error) != WS_OK && run->failure.status == WS_OK)
        run->failure = error;
    ws__store_begin_write(run->store);
    run->last_commit = uv_hrtime();
}

/* Submits the stale subtrees of level `ceiling` or lower. Returns the lowest level of those left, or 0. */
static uint32_t submit_ascents(scan *run, ws_key key, uint32_t ceiling)
{
    ws_node node = ws__store_node(run->store, run->map->stored->id, key);
    if (!is_going(run) || ws__node_is_current(node))
        return 0;
    uint32_t lowest = ws__key_level(key);
    if (lowest <= ceiling) {
        submit_ascent(run, key, node);
        if (is_going(run) && uv_hrtime() - run->last_commit > COMMIT_NANOSECONDS)
            commit_summaries(run);
        return 0;
    }
    ws_key children[4];
    uint32_t count = ws__worker_children(&run->worker, run->map, key, children);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t left = submit_ascents(run, children[i], ceiling);
        lowest = left ? WS_MIN(lowest, left) : lowest;
    }
    return lowest;
}

static void ascend_all(scan *run)
{
    run->stage = "scan";
    run->last_commit = uv_hrtime();
    for (uint32_t ceiling = run->block_level; is_going(run);) {
        uint32_t lowest = UINT32_MAX;
        for (uint32_t i = 0; i < run->setup.map_count; i++) {
            run->map = &run->setup.maps[i];
            uint32_t left = submit_ascents(run, run->roots[i], ceiling);
            lowest = left ? WS_MIN(lowest, left) : lowest;
        }
        ws__pool_wait(run->pool, 0);
        commit_summaries(run); /* also after a failure: what was done is sound */
        if (lowest == UINT32_MAX)
            break;
        ceiling = lowest + LEVELS_PER_ROUND - 1;
    }
}

/* ---- Down ---- */

static void keep_for_later(void *context, const ws_new_result *result)
{
    scan_job *job = context;
    ws_result_row row = result->row;
    row.stored.data.bytes = ws__arena_copy(&job->arena, row.stored.data.bytes, row.stored.data.size);
    (void)(row.stored.data.bytes && WS_PUSH(&job->arena, &job->results, row));
}

static void write_now(void *context, const ws_new_result *result)
{
    scan *run = context;
    ws__store_put_result(run->store, run->map->stored->id, &result->row);
}

static void run_descent(ws_job *base, ws_worker *worker)
{
    scan_job *job = (scan_job *)base;
    ws_descent descent = {job->map,
                          job->scan->ignores_results,
                          .root = job->scan->roots[job->map - job->scan->setup.maps],
                          .tile_reader = worker,
                          .context = job,
                          .keep = keep_for_later};
    ws_totals totals;
    if (ws__sees_to_the_end(&job->map->model) && ws__key_level(job->key) <= job->scan->block_level)
        ws__worker_list_cells(worker, job->map, job->key);
    watch_decoding(worker, job);
    ws__descend(&descent, worker, job->key, &job->inflow, &totals);
    watch_decoding(worker, NULL);
}

static void submit_descent(void *context, ws_key key, const ws_inflow *inflow)
{
    scan *run = context;
    scan_job *job = is_going(run) ? new_job(run, key, run_descent) : NULL;
    if (!job)
        return;
    ws_blob verdicts = inflow->verdicts;
    job->inflow.verdicts =
        (ws_blob){ws__arena_copy(&job->arena, verdicts.bytes, verdicts.size), verdicts.size};
    if (job->inflow.verdicts.bytes &&
        ws__lines_add(&job->inflow.beyond, &inflow->beyond, run->map->model.side, &job->arena)) {
        submit(run, job);
        return;
    }
    ws__error_set(&job->job.failure, WS_NO_MEMORY, "out of memory");
    finish_job(&job->job);
}

/* The first walk hands the changed blocks to jobs. Once their results are in, the second finds them
   unchanged, and only adds them up. */
static void descend_maps(scan *run, bool hands_over)
{
    for (uint32_t i = 0; is_going(run) && i < run->setup.map_count; i++) {
        run->map = &run->setup.maps[i];
        ws_descent descent = {.map = run->map,
                              .root = run->roots[i],
                              .tile_reader = &run->worker,
                              .keep = write_now,
                              .ignores_results = hands_over && run->ignores_results,
                              .hand_over = hands_over ? submit_descent : NULL,
                              .context = run,
                              .handover_level = run->block_level};
        ws_totals totals;
        ws__descend(&descent, &run->worker, run->roots[i],
                    &(ws_inflow){.verdicts = run->top.solution.verdicts[i]}, &totals);
        if (!hands_over)
            ws__top_add_map(&run->top, i, &totals);
    }
    ws__pool_wait(run->pool, 0);
}

static ws_status record_and_commit(scan *run, ws_error *error)
{
    ws__store_record_scan(run->store, run->options.label);
    return ws__store_commit(run->store, error);
}

static ws_status publish(scan *run, ws_error *error)
{
    ws_cache_state state = ws__store_state(run->store);
    run->stage = "verdicts";
    run->cells_done = 0;
    run->ignores_results = run->options.full || !state.scanned;
    if (is_going(run) && ws__top_solve(&run->top, &run->setup, run->roots, NULL, &run->worker)) {
        ws__store_clear_results(run->store, run->ignores_results);
        descend_maps(run, true);
        descend_maps(run, false);
    }
    if (!is_going(run))
        return WS_FAIL(error, run->failure.status, "%s", run->failure.message);
    ws__top_add_places(&run->top);
    ws__top_write(&run->top, run->store);
    ws__store_sweep_results(run->store);
    ws__store_clear_changed_boxes(run->store);
    state.scanned = true;
    state.stale = false;
    state.starts_from_largest = run->top.solution.starts_from_largest;
    ws__store_put_state(run->store, &state);
    ws__store_seal(run->store, WS_SEAL_TOTALS);
    return record_and_commit(run, error);
}

/* ---- The whole ---- */

/* Blocks of about four million tiles, but enough of them to keep every thread busy, and none so slow to view
   that progress stalls. */
static uint32_t choose_block_level(const scan *run)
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

static ws_status find_roots(scan *run, ws_error *error)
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

static ws_status load_changes(scan *run, ws_error *error)
{
    run->revision = ws__store_revision(run->store);
    run->changes = WS_NEW(&run->setup.arena, ws_boxes, run->setup.map_count);
    for (uint32_t i = 0; run->changes && i < run->setup.map_count; i++)
        if (ws__has_view_budget(&run->setup.maps[i].model.rules.view))
            ws__load_changed_boxes(run->store, &run->setup.maps[i], &run->setup.arena, &run->changes[i]);
    return run->setup.arena.failed ? WS_OUT_OF_MEMORY(error) : ws__store_check(run->store, error);
}

/* Looks without writing, so that a scan with nothing to do only adds to the history. */
static bool is_up_to_date(scan *run)
{
    bool current = !run->options.full && !run->options.rules_path && !ws__store_state(run->store).stale &&
                   ws__setup_load_maps(run->store, &run->setup, NULL) == WS_OK &&
                   find_roots(run, NULL) == WS_OK;
    for (uint32_t i = 0; current && i < run->setup.map_count; i++)
        current =
            ws__node_is_current(ws__store_node(run->store, run->setup.maps[i].stored->id, run->roots[i]));
    run->decoded = NULL;
    ws__setup_free(&run->setup);
    return current;
}

/* Unless there are new rules, or the cache needs mending, the last change has left all ready. */
static ws_status load_setup(scan *run, ws_error *error)
{
    const char *rules_path = run->options.rules_path;
    if (!rules_path && ws__setup_load(run->store, &run->setup, NULL) == WS_OK)
        return WS_OK;
    ws__setup_free(&run->setup);
    ws__change_begin(run->world);
    bool has_scenes = false;
    if (rules_path)
        WS_TRY(ws__change_rules(run->world, rules_path, &has_scenes, error));
    if (has_scenes)
        ws__warn(&run->world->observer,
                 "%s: a scan takes only the rules of a kit file; to apply its scenes and their entrances, or "
                 "to drop markers and links that an import brought, import it",
                 rules_path);
    return ws__change_commit(run->world, &run->setup, error);
}

static ws_status bring_up_to_date(scan *run, ws_error *error)
{
    if (is_up_to_date(run)) {
        ws__store_share(run->store);
        ws__store_begin_write(run->store);
        return record_and_commit(run, error);
    }
    if (!ws__store_share(run->store))
        run->work.threads = 1; /* other connections could not read while this one writes */
    WS_TRY(load_setup(run, error));
    WS_TRY(find_roots(run, error));
    WS_TRY(load_changes(run, error));

    ws__store_begin_write(run->store);
    for (uint32_t i = 0; run->options.full && i < run->setup.map_count; i++)
        ws__store_flag_all_nodes(run->store, run->setup.maps[i].stored->id, WS_ALL_FACETS);
    commit_summaries(run);
    run->block_level = choose_block_level(run);
    WS_TRY(ws__pool_open(ws__store_path(run->store), run->work.threads - 1, &run->worker, &run->pool, error));
    ascend_all(run);
    return publish(run, error);
}

static void free_scan(scan *run)
{
    ws__pool_close(run->pool);
    for (uint32_t i = 0; run->decoded && i < run->setup.map_count; i++)
        ws__cell_set_free(&run->decoded[i]);
    ws__worker_free(&run->worker);
    ws__arena_free(&run->top.arena);
    ws__setup_free(&run->setup);
}

/* Leaves `run` as it was, but for its count of work. */
static ws_status attempt(scan *run, ws_error *error)
{
    scan own = *run;
    ws_status status = bring_up_to_date(&own, error);
    free_scan(&own);
    ws__store_rollback(run->store);
    run->work = own.work;
    return status;
}

static ws_status scan_world(void *context, ws_error *error)
{
    scan *run = context;
    if (ws__store_is_blank(run->store))
        return WS_FAIL(error, WS_BAD_INPUT, "the world has no maps to scan; import one first");
    ws_suspicion usual = run->options.full ? WS_THOROUGH : WS_ROUTINE;
    WS_TRY(ws__verify_for_scan(run->world, run->options.rules_path ? WS_REVISING : usual, error));
    ws_status status = attempt(run, error);
    if (status != WS_DAMAGED)
        return status;
    WS_TRY(ws__verify_for_scan(run->world, WS_ALARMED, error));
    return attempt(run, error);
}

ws_status ws_scan(ws_world *world, const ws_scan_options *options, ws_work *work, ws_error *error)
{
    scan run = {world, world->store, WS_SCAN_OPTIONS_INIT, WS_WORK_INIT, .worker.store = world->store};
    WS_TRY(WS_TAKE(ws_scan_options, &run.options, options, error));
    WS_TRY(WS_TAKE(ws_work, &run.work, work, error));
    if (run.options.threads > WS_MOST_THREADS)
        return WS_FAIL(error, WS_BAD_INPUT, "%u threads are too many; the limit is %d", run.options.threads,
                       WS_MOST_THREADS);
    run.work.threads = run.options.threads ? run.options.threads : ws__default_threads();
    run.work.simd = ws__chosen_kernels()->name;
    run.work.cells_decoded = run.work.cells_labelled = run.work.samples_viewed = 0;
    ws_status status = ws__world_write(world, scan_world, &run, error);
    ws__give_struct(work, &run.work, sizeof run.work);
    return status;
}
