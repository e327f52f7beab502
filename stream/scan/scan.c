/*
 * ws_scan and ws_merge: summaries up, the solve at the top, verdicts down. A merge is a scan that first takes
 * in the summaries of shards.
 *
 * The way up goes in rounds, a few levels each, with a commit between them, so that a job finds its
 * children's summaries in the store and none has to wait for another. The way down is one transaction.
 */
#include "metrics/sight/sight.h"
#include "store/history.h"
#include "store/seals.h"
#include "stream/change/change.h"
#include "stream/scan/merge.h"
#include "stream/scan/run.h"
#include "stream/scan/top.h"
#include "stream/verify/verify.h"

#include <uv.h>

enum {
    LEVELS_PER_ROUND = 3,
    COMMIT_NANOSECONDS = 500000000 /* the most work that a killed scan loses */
};

typedef struct scan {
    ws_scan_run run; /* first, so that a job finds the rest */
    ws_scan_options options;
    ws_parts *parts; /* NULL unless it is a merge */
    ws_top top;
    bool ignores_results;
    uint64_t last_commit;
} scan;

static scan *scan_of(ws_scan_run *run)
{
    return (scan *)run;
}

static void write_job(ws_scan_run *run, const ws_scan_job *job)
{
    ws__ascent_write(&job->ascent, run->store);
    ws_map_id map = job->map->stored->id;
    bool are_new = scan_of(run)->ignores_results;
    if (are_new)
        ws__store_add_results(run->store, map, job->results.items, job->results.count);
    for (size_t i = 0; i < job->results.count; i++) {
        if (!are_new)
            ws__store_put_result(run->store, map, &job->results.items[i]);
        run->cells_done += ws__key_level(job->results.items[i].key) == 0;
    }
}

/* ---- Up ---- */

static void commit_summaries(ws_scan_run *run)
{
    ws_error error;
    if (ws__commit_and_checkpoint(&run->world->checkpointer, run->store, false, &error) != WS_OK &&
        run->failure.status == WS_OK)
        run->failure = error;
    ws__store_begin_write(run->store);
    scan_of(run)->last_commit = uv_hrtime();
}

/* Submits the stale subtrees of level `ceiling` or lower. Returns the lowest level of those left, or 0. */
static uint32_t submit_ascents(ws_scan_run *run, ws_key key, uint32_t ceiling)
{
    ws_node node = ws__store_node(run->store, run->map->stored->id, key);
    if (!ws__run_is_going(run) || ws__node_is_current(node))
        return 0;
    uint32_t lowest = ws__key_level(key);
    if (lowest <= ceiling) {
        ws__run_ascend(run, key, NULL);
        if (ws__run_is_going(run) && uv_hrtime() - scan_of(run)->last_commit > COMMIT_NANOSECONDS)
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

static void ascend_all(ws_scan_run *run)
{
    run->stage = "scan";
    run->pattern.ignores_stored = !ws__store_has_any_node(run->store); /* in the first round */
    scan_of(run)->last_commit = uv_hrtime();
    for (uint32_t ceiling = run->block_level; ws__run_is_going(run);) {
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
        run->pattern.ignores_stored = false;
        ceiling = lowest + LEVELS_PER_ROUND - 1;
    }
}

/* ---- Down ---- */

static void keep_for_later(void *context, const ws_new_result *result)
{
    ws_scan_job *job = context;
    ws_result_row row = result->row;
    row.stored.data.bytes = ws__arena_copy(&job->arena, row.stored.data.bytes, row.stored.data.size);
    (void)(row.stored.data.bytes && WS_PUSH(&job->arena, &job->results, row));
}

static void write_now(void *context, const ws_new_result *result)
{
    ws_scan_run *run = context;
    ws__store_put_result(run->store, run->map->stored->id, &result->row);
}

static void run_descent(ws_job *base, ws_worker *worker)
{
    ws_scan_job *job = (ws_scan_job *)base;
    ws_descent descent = {job->map,
                          scan_of(job->run)->ignores_results,
                          .root = job->run->roots[job->map - job->run->setup.maps],
                          .tile_reader = worker,
                          .context = job,
                          .keep = keep_for_later};
    ws_totals totals;
    if (ws__sees_to_the_end(&job->map->model) && ws__key_level(job->key) <= job->run->block_level)
        ws__worker_list_cells(worker, job->map, job->key);
    if (descent.ignores_results) { /* so every node will be visited */
        ws__arena_reset(&worker->read_ahead);
        ws__store_summaries(worker->store, job->map->stored->id, job->key, &worker->read_ahead,
                            &descent.read_ahead);
        WS_PREPARE(&job->arena, &job->results, descent.read_ahead.count);
    }
    ws__watch_decoding(worker, job);
    ws__descend(&descent, worker, job->key, &job->inflow, &totals);
    ws__watch_decoding(worker, NULL);
}

static void submit_descent(void *context, ws_key key, const ws_inflow *inflow)
{
    ws_scan_run *run = context;
    ws_scan_job *job = ws__run_is_going(run) ? ws__run_new_job(run, key, run_descent) : NULL;
    if (!job)
        return;
    ws_blob verdicts = inflow->verdicts;
    job->inflow.verdicts =
        (ws_blob){ws__arena_copy(&job->arena, verdicts.bytes, verdicts.size), verdicts.size};
    if (job->inflow.verdicts.bytes &&
        ws__lines_add(&job->inflow.beyond, &inflow->beyond, run->map->model.side, &job->arena)) {
        ws__run_submit(run, job);
        return;
    }
    ws__error_set(&job->job.failure, WS_NO_MEMORY, "out of memory");
    job->job.finish(&job->job);
}

/* The first walk hands the changed blocks to jobs. Once their results are in, the second finds them
   unchanged, and only adds them up. */
static void descend_maps(ws_scan_run *run, bool hands_over)
{
    for (uint32_t i = 0; ws__run_is_going(run) && i < run->setup.map_count; i++) {
        run->map = &run->setup.maps[i];
        ws_descent descent = {.map = run->map,
                              .root = run->roots[i],
                              .tile_reader = &run->worker,
                              .keep = write_now,
                              .ignores_results = hands_over && scan_of(run)->ignores_results,
                              .hand_over = hands_over ? submit_descent : NULL,
                              .context = run,
                              .handover_level = run->block_level};
        ws_totals totals;
        ws__descend(&descent, &run->worker, run->roots[i],
                    &(ws_inflow){.verdicts = scan_of(run)->top.solution.verdicts[i]}, &totals);
        if (!hands_over)
            ws__top_add_map(&scan_of(run)->top, i, &totals);
    }
    ws__pool_wait(run->pool, 0);
}

static ws_status record_and_commit(ws_scan_run *run, ws_error *error)
{
    ws__store_record_scan(run->store, scan_of(run)->options.label);
    return ws__commit_and_checkpoint(&run->world->checkpointer, run->store, true, error);
}

static ws_status publish(ws_scan_run *run, ws_error *error)
{
    ws_cache_state state = ws__store_state(run->store);
    run->stage = "verdicts";
    run->cells_done = 0;
    scan_of(run)->ignores_results = scan_of(run)->options.full || !state.scanned;
    if (ws__run_is_going(run) &&
        ws__top_solve(&scan_of(run)->top, &run->setup, run->roots, NULL, &run->worker)) {
        ws__store_clear_results(run->store, scan_of(run)->ignores_results);
        descend_maps(run, true);
        descend_maps(run, false);
    }
    WS_TRY(ws__run_check(run, error));
    ws__top_add_places(&scan_of(run)->top);
    ws__top_write(&scan_of(run)->top, run->store);
    ws__store_sweep_results(run->store);
    ws__store_clear_changed_boxes(run->store);
    state.scanned = true;
    state.stale = false;
    state.starts_from_largest = scan_of(run)->top.solution.starts_from_largest;
    ws__store_put_state(run->store, &state);
    ws__store_seal(run->store, WS_SEAL_TOTALS);
    return record_and_commit(run, error);
}

/* ---- The whole ---- */

/* Looks without writing, so that a scan with nothing to do only adds to the history. */
static bool is_up_to_date(ws_scan_run *run)
{
    bool current = !scan_of(run)->options.full && !scan_of(run)->options.rules_path &&
                   !ws__store_state(run->store).stale &&
                   ws__setup_load_maps(run->store, &run->setup, NULL) == WS_OK &&
                   ws__run_find_roots(run, NULL) == WS_OK;
    for (uint32_t i = 0; current && i < run->setup.map_count; i++)
        current =
            ws__node_is_current(ws__store_node(run->store, run->setup.maps[i].stored->id, run->roots[i]));
    run->decoded = NULL;
    ws__setup_free(&run->setup);
    return current;
}

/* Unless there are new rules, or the cache needs mending, the last change has left all ready. */
static ws_status load_setup(ws_scan_run *run, ws_error *error)
{
    const char *rules_path = scan_of(run)->options.rules_path;
    ws__store_begin_read(run->store); /* or each query would lock the file anew */
    bool is_ready = !rules_path && ws__setup_load(run->store, &run->setup, NULL) == WS_OK;
    WS_TRY(ws__store_commit(run->store, error));
    if (is_ready)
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

static ws_status bring_up_to_date(ws_scan_run *run, ws_error *error)
{
    ws_parts *parts = scan_of(run)->parts;
    if (!parts && is_up_to_date(run)) {
        ws__store_share(run->store);
        ws__store_begin_write(run->store);
        return record_and_commit(run, error);
    }
    WS_TRY(load_setup(run, error));
    WS_TRY(ws__run_find_roots(run, error));
    if (parts)
        WS_TRY(ws__parts_check(parts, &run->setup, error));
    if (!ws__store_share(run->store))
        run->work.threads = 1; /* other connections could not read while this one writes */

    ws__store_begin_write(run->store);
    WS_TRY(ws__run_start(run, error));
    for (uint32_t i = 0; (parts || scan_of(run)->options.full) && i < run->setup.map_count; i++)
        ws__store_flag_all_nodes(run->store, run->setup.maps[i].stored->id, WS_ALL_FACETS);
    if (parts)
        WS_TRY(ws__parts_take_in(parts, &run->setup, error));
    commit_summaries(run);
    ascend_all(run);
    return publish(run, error);
}

/* Leaves `given` as it was, but for its count of work. */
static ws_status attempt(scan *given, ws_error *error)
{
    scan own = *given;
    ws_status status = bring_up_to_date(&own.run, error);
    ws__run_free(&own.run);
    ws__arena_free(&own.top.arena);
    ws__store_rollback(own.run.store);
    given->run.work = own.run.work;
    return status;
}

static ws_status scan_world(void *context, ws_error *error)
{
    scan *job = context;
    ws_world *world = job->run.world;
    if (ws__store_is_blank(world->store))
        return WS_FAIL(error, WS_BAD_INPUT, "the world has no maps to scan; import one first");
    ws_suspicion usual = job->options.full || job->parts ? WS_THOROUGH : WS_ROUTINE;
    WS_TRY(ws__verify_for_scan(world, job->options.rules_path ? WS_REVISING : usual, error));
    ws_status status = attempt(job, error);
    if (status != WS_DAMAGED)
        return status;
    WS_TRY(ws__verify_for_scan(world, WS_ALARMED, error));
    return attempt(job, error);
}

static ws_status scan_or_merge(ws_world *world, ws_parts *parts, const ws_scan_options *options,
                               ws_work *work, ws_error *error)
{
    scan job = {.options = WS_SCAN_OPTIONS_INIT, .parts = parts};
    WS_TRY(WS_TAKE(ws_scan_options, &job.options, options, error));
    if (parts && job.options.rules_path)
        return WS_FAIL(error, WS_BAD_INPUT,
                       "a merge keeps the rules that its shards had; give new ones to an import");
    WS_TRY(ws__run_init(&job.run, world, job.options.threads, work, error));
    job.run.keep = write_job;
    ws_status status = ws__world_write(world, scan_world, &job, error);
    ws__give_struct(work, &job.run.work, sizeof job.run.work);
    return status;
}

ws_status ws_scan(ws_world *world, const ws_scan_options *options, ws_work *work, ws_error *error)
{
    return scan_or_merge(world, NULL, options, work, error);
}

ws_status ws_merge(ws_world *world, const char *const *paths, size_t path_count,
                   const ws_scan_options *options, ws_work *work, ws_error *error)
{
    ws_parts parts = {.world = world, .paths = paths, .path_count = path_count};
    ws_status status = scan_or_merge(world, &parts, options, work, error);
    ws__arena_free(&parts.arena);
    return status;
}
