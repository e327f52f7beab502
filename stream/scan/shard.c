/*
 * ws_scan_shard: the way up on a share of the cells, into a part instead of the store.
 *
 * Jobs end in any order, so each has a place in a queue, and so has each node above them. Taken from the
 * front, these give every summary after its children's, which a stack holds until their parent comes.
 */
#include "stream/scan/part.h"
#include "stream/scan/run.h"
#include "stream/scan/share.h"
#include "stream/verify/verify.h"

enum {
    STEPS_PER_THREAD = 32, /* how far the others may get ahead of a slow job */
    MOST_HELD = 4 * (WS_TOP_LEVEL + 1)
};

typedef struct step {
    struct step *next;
    uint32_t map;
    ws_key key;
    uint32_t child_count; /* 0 for a job's subtree */
    bool has_parent;      /* in this shard */
    bool ready;
    ws_writer records;   /* the last is the node's own */
    size_t summary_size; /* of that one */
} step;

typedef struct shard {
    ws_scan_run run;
    ws_part_writer part;
    uint32_t map;       /* being walked */
    ws_key first, last; /* the shard's keys on it */
    step *front, *back;
    uint32_t queued;
    step *held[MOST_HELD];
    uint32_t held_count;
} shard;

static void free_step(step *done)
{
    ws__writer_free(&done->records);
    free(done);
}

static void record_summaries(ws_scan_run *run, step *into, const ws_ascent *ascent)
{
    for (size_t i = 0; i < ascent->made.count; i++) {
        const ws_summary_row *made = &ascent->made.items[i];
        ws__put_part_record(&into->records, &(ws_part_record){into->map, made->key, made->blob});
        into->summary_size = made->blob.size;
    }
    if (into->records.failed)
        ws__store_out_of_memory(run->store);
    into->ready = true;
}

static void keep_subtree(ws_scan_run *run, const ws_scan_job *job)
{
    if (job->ticket)
        record_summaries(run, job->ticket, &job->ascent);
}

static void join_children(shard *work, step *parent)
{
    ws_key keys[4];
    ws_blob blobs[4];
    work->held_count -= parent->child_count;
    step **children = work->held + work->held_count;
    for (uint32_t i = 0; i < parent->child_count; i++) {
        ws_blob all = ws__written(&children[i]->records);
        keys[i] = children[i]->key;
        blobs[i] = (ws_blob){all.bytes + all.size - children[i]->summary_size, children[i]->summary_size};
    }
    ws_arena arena = {0};
    ws_ascent ascent = {.map = work->run.setup.maps_by_id[parent->map], .arena = &arena};
    ws__join(&ascent, &work->run.worker, parent->key, &(ws_children){parent->child_count, keys, blobs});
    record_summaries(&work->run, parent, &ascent);
    ws__arena_free(&arena);
    for (uint32_t i = 0; i < parent->child_count; i++)
        free_step(children[i]);
}

static step *take_front(shard *work)
{
    step *taken = work->front;
    work->front = taken->next;
    work->queued--;
    return taken;
}

static void write_ready_steps(shard *work)
{
    ws_scan_run *run = &work->run;
    while (ws__run_is_going(run) && work->front && (work->front->ready || work->front->child_count)) {
        step *next = take_front(work);
        if (next->child_count)
            join_children(work, next);
        if (ws__run_is_going(run))
            ws__part_add(&work->part, ws__written(&next->records), &run->failure);
        if (next->has_parent)
            work->held[work->held_count++] = next;
        else
            free_step(next);
    }
}

static void add_step(shard *work, ws_key key, uint32_t child_count, bool has_parent)
{
    ws_scan_run *run = &work->run;
    step *added = malloc(sizeof *added);
    if (!added) {
        ws__store_out_of_memory(run->store);
        return;
    }
    *added = (step){.map = work->map, .key = key, .child_count = child_count, .has_parent = has_parent};
    *(work->front ? &work->back->next : &work->front) = added;
    work->back = added;
    if (!child_count)
        ws__run_ascend(run, key, added);
    if (++work->queued > run->work.threads * STEPS_PER_THREAD)
        ws__pool_wait(run->pool, 0);
    write_ready_steps(work);
}

static void walk(shard *work, ws_key key, bool has_parent)
{
    ws_scan_run *run = &work->run;
    if (!ws__run_is_going(run) || ws__key_last(key) < work->first || ws__key_first(key) > work->last)
        return;
    bool is_whole = work->first <= ws__key_first(key) && ws__key_last(key) <= work->last;
    ws_key children[4];
    uint32_t count = is_whole && ws__key_level(key) <= run->block_level
                         ? 0
                         : ws__worker_children(&run->worker, run->map, key, children);
    for (uint32_t i = 0; i < count; i++)
        walk(work, children[i], is_whole);
    if (is_whole && ws__run_is_going(run))
        add_step(work, key, count, has_parent);
}

static ws_status ascend_share(shard *work, ws_cut from, ws_cut to, ws_error *error)
{
    ws_scan_run *run = &work->run;
    WS_TRY(ws__run_start(run, error));
    run->stage = "scan";
    run->pattern.ignores_stored |= !ws__store_has_any_node(run->store);
    for (work->map = from.map; work->map < to.map + (to.cell != 0); work->map++) {
        run->map = run->setup.maps_by_id[work->map];
        work->first = work->map == from.map ? from.cell : 0;
        work->last = work->map == to.map ? to.cell - 1 : UINT64_MAX;
        walk(work, run->roots[run->map - run->setup.maps], false);
    }
    ws__pool_wait(run->pool, 0);
    write_ready_steps(work);
    if (run->cells_done != run->work.cells_total)
        ws__store_fail(run->store, WS_DAMAGED, "it has lost cells; run `worldscan verify`");
    return ws__run_check(run, error);
}

/* The revision shows a change that was undone, and the rest another file under the same name. */
static uint64_t hash_of_state(ws_store *store, const ws_fingerprint *world)
{
    uint64_t hash = ws__hash_number(ws__stamp(world), ws__store_revision(store));
    return ws__hash_number(hash, ws__store_state(store).inputs_hash);
}

/* Beside a writer's log, without locks, or with its file replaced, each thread may have seen another world.
 */
static ws_status check_unchanged(const ws_scan_run *run, uint64_t former_state, ws_error *error)
{
    ws_store *afresh;
    WS_TRY(ws__store_open(ws__store_path(run->store), ws__store_reading_mode(run->store), &afresh, error));
    ws_fingerprint world = ws__fingerprint(afresh, &run->setup, NULL);
    bool is_same = hash_of_state(afresh, &world) == former_state;
    if (!is_same && ws__store_check(afresh, NULL) == WS_DAMAGED)
        ws__store_forget_failure(afresh); /* it only does not fit the former setup */
    if (!is_same)
        ws__store_fail(afresh, WS_BUSY, "its cells or rules were changed during the shard; run it again");
    ws_status status = ws__store_check(afresh, error);
    ws__store_close(afresh);
    return status;
}

static ws_status scan_share(shard *work, const ws_shard_options *options, ws_error *error)
{
    ws_scan_run *run = &work->run;
    WS_TRY(ws__begin_trusting_read(run->world, &run->setup, error));
    WS_TRY(ws__run_find_roots(run, error));
    ws_block all = {0};
    ws_fingerprint world = ws__fingerprint(run->store, &run->setup, &all);
    uint64_t state = hash_of_state(run->store, &world);
    ws_cut from = ws__share_start(run->store, &run->setup, &all, options->index, options->count);
    ws_cut to = ws__share_start(run->store, &run->setup, &all, options->index + 1, options->count);
    WS_TRY(ws__store_check(run->store, error));
    run->work.cells_total = to.cells_before - from.cells_before;
    ws_part_head head = {ws__part_version(), options->index, options->count, world,
                         from.cells_before,  to.cells_before};
    WS_TRY(ws__part_begin(&work->part, &head, error));
    ws_status status = ascend_share(work, from, to, error);
    if (status != WS_OK && status != WS_DAMAGED)
        return status;
    WS_TRY(check_unchanged(run, state, error));
    return status == WS_OK ? ws__part_end(&work->part, error) : status;
}

ws_status ws_scan_shard(ws_world *world, const ws_shard_options *options, ws_output output, void *context,
                        ws_work *work, ws_error *error)
{
    ws_shard_options chosen = WS_SHARD_OPTIONS_INIT;
    WS_TRY(WS_TAKE(ws_shard_options, &chosen, options, error));
    if (chosen.index >= chosen.count || chosen.count > WS_MOST_SHARDS)
        return WS_FAIL(error, WS_BAD_INPUT, "there is no shard %u/%u; I/N needs I below N, and N up to %d",
                       chosen.index, chosen.count, WS_MOST_SHARDS);
    shard own = {.part = {.output = output, .context = context}};
    WS_TRY(ws__run_init(&own.run, world, chosen.threads, work, error));
    own.run.keep = keep_subtree;
    own.run.pattern = (ws_ascent){.lists_all = true, .ignores_stored = chosen.full};
    ws_status status = scan_share(&own, &chosen, error);
    ws__run_free(&own.run);
    while (own.front)
        free_step(take_front(&own));
    while (own.held_count)
        free_step(own.held[--own.held_count]);
    ws__writer_free(&own.part.frame);
    if (!world->has_snapshot)
        ws__store_rollback(world->store);
    ws__give_struct(work, &own.run.work, sizeof own.run.work);
    return status;
}
