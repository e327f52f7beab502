#include "stream/checkpointer.h"

enum {
    WORTHWHILE_BYTES = 2 << 20,
    LONG_LOG_BYTES = 16 << 20,
    MOST_UNFINISHED = 2 /* the one that waits takes all that has been committed by its turn */
};

typedef struct checkpoint {
    ws_job job;
    ws_checkpointer *checkpointer;
} checkpoint;

static void run_checkpoint(ws_job *job, ws_worker *worker)
{
    (void)job;
    ws__store_checkpoint_beside_writers(worker->store);
}

static void finish_checkpoint(ws_job *job)
{
    ((checkpoint *)job)->checkpointer->unfinished--;
    free(job);
}

/* False if there is no thread or memory for it. */
static bool order_checkpoint(ws_checkpointer *checkpointer, const ws_store *store)
{
    if (checkpointer->unfinished == MOST_UNFINISHED)
        return true;
    if (!checkpointer->pool &&
        ws__pool_open_for_waiting(ws__store_path(store), &checkpointer->pool, NULL) != WS_OK) {
        ws__checkpointer_close(checkpointer);
        return false;
    }
    checkpoint *order = malloc(sizeof *order);
    if (!order)
        return false;
    *order = (checkpoint){{.run = run_checkpoint, .finish = finish_checkpoint}, checkpointer};
    checkpointer->unfinished++;
    ws__pool_submit(checkpointer->pool, &order->job);
    return true;
}

ws_status ws__commit_and_checkpoint(ws_checkpointer *checkpointer, ws_store *store, bool is_last,
                                    ws_error *error)
{
    uint64_t log_bytes;
    WS_TRY(ws__store_commit_to_log(store, &log_bytes, error));
    if (checkpointer->pool)
        ws__pool_turn(checkpointer->pool, 0);
    if (log_bytes && log_bytes < checkpointer->ordered_bytes) /* it has started afresh */
        checkpointer->ordered_bytes = 0;
    if (!log_bytes || (!is_last && log_bytes - checkpointer->ordered_bytes < WORTHWHILE_BYTES))
        return WS_OK;
    /* A log starts afresh only if all of it is in the file before the next transaction begins. */
    bool awaits = !is_last && !checkpointer->unfinished && checkpointer->ordered_bytes >= LONG_LOG_BYTES;
    if (awaits || !order_checkpoint(checkpointer, store))
        ws__store_checkpoint(store);
    checkpointer->ordered_bytes = log_bytes;
    return WS_OK;
}

void ws__checkpointer_close(ws_checkpointer *checkpointer)
{
    ws__pool_close(checkpointer->pool);
    *checkpointer = (ws_checkpointer){0};
}
