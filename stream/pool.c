#include "stream/pool.h"

#include "stream/background.h"

#include <uv.h>

typedef struct job_queue {
    ws_job *first, *last;
} job_queue;

struct ws_pool {
    uv_loop_t loop;
    uv_async_t job_done;
    uv_timer_t alarm;
    const char *world_path;
    ws_store_mode mode;
    ws_worker *helper;
    bool gives_way;
    uint32_t unfinished;
    uint32_t thread_limit, thread_count;
    uv_thread_t threads[WS_MOST_THREADS];

    /* Not a condition variable: signalling one can wait for a thread that is not running, and stall the loop.
     */
    uv_sem_t job_waiting;

    uv_mutex_t mutex; /* guards what follows */
    job_queue waiting, done;
    bool closing;
};

static void enqueue(job_queue *queue, ws_job *job)
{
    job->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = job;
    queue->last = job;
}

static ws_job *dequeue(job_queue *queue)
{
    ws_job *job = queue->first;
    if (job)
        queue->first = job->next;
    return job;
}

static ws_job *take(ws_pool *pool, job_queue *queue)
{
    uv_mutex_lock(&pool->mutex);
    ws_job *job = dequeue(queue);
    uv_mutex_unlock(&pool->mutex);
    return job;
}

/* NULL when the pool closes. */
static ws_job *wait_for_job(ws_pool *pool)
{
    for (;;) { /* the helper may have taken the job that a signal was for */
        uv_sem_wait(&pool->job_waiting);
        uv_mutex_lock(&pool->mutex);
        ws_job *job = dequeue(&pool->waiting);
        bool closing = pool->closing;
        uv_mutex_unlock(&pool->mutex);
        if (job || closing)
            return job;
    }
}

static void run_on_own_connection(const ws_pool *pool, ws_worker *worker, ws_job *job)
{
    if (!pool->world_path) {
        job->run(job, worker);
        return;
    }
    if (!worker->store &&
        ws__store_open(pool->world_path, pool->mode, &worker->store, &job->failure) != WS_OK)
        return;
    ws__store_begin_read(worker->store);
    job->run(job, worker);
    ws__store_check(worker->store, &job->failure);
    ws__store_rollback(worker->store);
}

static void work(void *context)
{
    ws_pool *pool = context;
    ws_worker worker = {0};
    if (pool->gives_way)
        ws__run_in_background();
    for (ws_job *job; (job = wait_for_job(pool));) {
        run_on_own_connection(pool, &worker, job);
        uv_mutex_lock(&pool->mutex);
        enqueue(&pool->done, job);
        uv_mutex_unlock(&pool->mutex);
        uv_async_send(&pool->job_done);
    }
    ws__worker_free(&worker);
    ws__store_close(worker.store);
}

static void finish(ws_pool *pool, ws_job *job)
{
    pool->unfinished--;
    job->finish(job);
}

/* Wake-ups merge, so each one empties the queue. */
static void finish_done_jobs(uv_async_t *signal)
{
    ws_pool *pool = signal->data;
    for (ws_job *job; (job = take(pool, &pool->done));)
        finish(pool, job);
}

static bool start_thread(ws_pool *pool)
{
    if (pool->thread_count == pool->thread_limit)
        return false;
    if (uv_thread_create(&pool->threads[pool->thread_count], work, pool) == 0)
        pool->thread_count++;
    else
        pool->thread_limit = pool->thread_count; /* make do with those there are */
    return true;
}

static ws_status start_all_threads(ws_pool *pool, ws_error *error)
{
    while (start_thread(pool)) {
    }
    return pool->thread_count ? WS_OK : WS_FAIL(error, WS_NO_MEMORY, "cannot start a thread");
}

static ws_status open_pool(const char *world_path, uint32_t threads, ws_worker *helper, bool gives_way,
                           ws_pool **pool, ws_error *error)
{
    ws_pool *opened = *pool = calloc(1, sizeof *opened);
    if (!opened)
        return WS_OUT_OF_MEMORY(error);
    *opened = (ws_pool){.world_path = world_path,
                        .helper = helper,
                        .gives_way = gives_way,
                        .thread_limit = WS_MIN(threads, WS_MOST_THREADS)};
    opened->mode = helper && helper->store ? ws__store_reading_mode(helper->store) : WS_STORE_READ;
    int code = uv_loop_init(&opened->loop);
    bool has_loop = code == 0;
    if (has_loop && (code = uv_mutex_init(&opened->mutex)) == 0 &&
        (code = uv_sem_init(&opened->job_waiting, 0)) == 0 &&
        (code = uv_async_init(&opened->loop, &opened->job_done, finish_done_jobs)) == 0) {
        opened->job_done.data = opened;
        uv_timer_init(&opened->loop, &opened->alarm);
        return helper ? WS_OK : start_all_threads(opened, error);
    }
    if (has_loop)
        uv_loop_close(&opened->loop);
    free(opened);
    *pool = NULL;
    return WS_FAIL(error, WS_IO_FAILED, "cannot start the event loop: %s", uv_strerror(code));
}

ws_status ws__pool_open(const char *world_path, uint32_t threads, ws_worker *helper, ws_pool **pool,
                        ws_error *error)
{
    return open_pool(world_path, threads, helper, !helper, pool, error);
}

ws_status ws__pool_open_for_waiting(const char *world_path, ws_pool **pool, ws_error *error)
{
    return open_pool(world_path, 1, NULL, false, pool, error);
}

void ws__pool_submit(ws_pool *pool, ws_job *job)
{
    pool->unfinished++;
    uv_mutex_lock(&pool->mutex);
    enqueue(&pool->waiting, job);
    uv_mutex_unlock(&pool->mutex);
    uv_sem_post(&pool->job_waiting);
    if (pool->unfinished > pool->thread_count + 1)
        start_thread(pool);
}

void ws__pool_wait(ws_pool *pool, uint32_t unfinished)
{
    finish_done_jobs(&pool->job_done);
    while (pool->unfinished > unfinished) {
        ws_job *job = pool->helper ? take(pool, &pool->waiting) : NULL;
        if (job) {
            job->run(job, pool->helper);
            ws__store_check(pool->helper->store, &job->failure);
            finish(pool, job);
        }
        uv_run(&pool->loop, job ? UV_RUN_NOWAIT : UV_RUN_ONCE);
    }
}

/* Without the stop, an alarm that is due before the loop polls would leave it waiting for a job. */
static void wake(uv_timer_t *alarm)
{
    uv_stop(alarm->loop);
}

void ws__pool_turn(ws_pool *pool, uint32_t milliseconds)
{
    if (milliseconds) {
        uv_update_time(&pool->loop);
        uv_timer_start(&pool->alarm, wake, milliseconds, 0);
    }
    uv_run(&pool->loop, milliseconds ? UV_RUN_ONCE : UV_RUN_NOWAIT);
    uv_timer_stop(&pool->alarm);
}

void ws__pool_close(ws_pool *pool)
{
    if (!pool)
        return;
    ws__pool_wait(pool, 0);
    uv_mutex_lock(&pool->mutex);
    pool->closing = true;
    uv_mutex_unlock(&pool->mutex);
    for (uint32_t i = 0; i < pool->thread_count; i++)
        uv_sem_post(&pool->job_waiting);
    for (uint32_t i = 0; i < pool->thread_count; i++)
        uv_thread_join(&pool->threads[i]);
    uv_close((uv_handle_t *)&pool->job_done, NULL);
    uv_close((uv_handle_t *)&pool->alarm, NULL);
    uv_run(&pool->loop, UV_RUN_DEFAULT);
    uv_loop_close(&pool->loop);
    uv_sem_destroy(&pool->job_waiting);
    uv_mutex_destroy(&pool->mutex);
    free(pool);
}

uint32_t ws__default_threads(void)
{
    uint32_t processors = uv_available_parallelism();
    return WS_MIN(processors, WS_MOST_THREADS);
}
