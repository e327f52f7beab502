#include "stream/checkpointer.h"

enum {
    MOST_UNFINISHED = 2, /* the one that waits will take all that has been committed by then */
    LONG_LOG_BYTES = 16 << 20
};

typedef struct checkpoint_job {
    ws_job job;
    ws_checkpointer *checkpointer;
    uint64_t folded_bytes;
} checkpoint_job;

static void run_checkpoint(ws_job *base, ws_worker *worker)
{
    ((checkpoint_job *)base)->folded_bytes = ws__store_checkpoint(worker->store);
}

static void finish_checkpoint(ws_job *base)
{
    checkpoint_job *job = (checkpoint_job *)base;
    job->checkpointer->folded_bytes = job->folded_bytes;
    job->checkpointer->unfinished--;
    free(job);
}

static bool hand_over(ws_checkpointer *checkpointer, const ws_store *store)
{
    if (!checkpointer->pool &&
        ws__pool_open(ws__store_path(store), 1, NULL, &checkpointer->pool, NULL) != WS_OK) {
        ws__checkpointer_close(checkpointer);
        return false;
    }
    ws__pool_turn(checkpointer->pool, 0);
    if (checkpointer->unfinished == MOST_UNFINISHED)
        return true;
    /* A log starts afresh only if all of it has been folded before the next transaction begins. */
    bool is_due = !checkpointer->unfinished && checkpointer->folded_bytes >= LONG_LOG_BYTES;
    checkpoint_job *job = is_due ? NULL : malloc(sizeof *job);
    if (!job)
        return false;
    *job =
        (checkpoint_job){{.run = run_checkpoint, .finish = finish_checkpoint}, .checkpointer = checkpointer};
    checkpointer->unfinished++;
    ws__pool_submit(checkpointer->pool, &job->job);
    return true;
}

ws_status ws__commit_and_checkpoint(ws_checkpointer *checkpointer, ws_store *store, ws_error *error)
{
    if (!ws__store_has_lasting_log(store))
        return ws__store_commit(store, error);
    WS_TRY(ws__store_commit_to_log(store, error));
    if (!hand_over(checkpointer, store)) {
        ws__store_checkpoint(store);
        checkpointer->folded_bytes = 0;
    }
    return WS_OK;
}

void ws__checkpointer_close(ws_checkpointer *checkpointer)
{
    ws__pool_close(checkpointer->pool);
    *checkpointer = (ws_checkpointer){0};
}
