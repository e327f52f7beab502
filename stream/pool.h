/*
 * Worker threads around a libuv loop. A job runs on any thread, with that thread's worker, and sees what has
 * been committed. It then finishes on the loop's thread, which is the only one that writes.
 */
#ifndef WS_POOL_H
#define WS_POOL_H

#include "stream/worker.h"

enum {
    WS_MOST_THREADS = 256
};

typedef struct ws_job ws_job;

struct ws_job {
    void (*run)(ws_job *job, ws_worker *worker);
    void (*finish)(ws_job *job); /* always called, once; it frees the job */
    ws_error failure;            /* what went wrong while it ran, if anything */
    ws_job *next;
};

typedef struct ws_pool ws_pool;

/* With a `helper`, the loop's thread runs jobs too while it would wait, and the `threads` beside it start as
   jobs call for them. Without one, the loop is someone's frame: the threads start now, and give way to it.
   Without a `world_path`, their workers have no store. Close the pool even if this fails. */
ws_status ws__pool_open(const char *world_path, uint32_t threads, ws_worker *helper, ws_pool **pool,
                        ws_error *error);

/* One thread, which starts now, for jobs that mostly wait for the disk. It does not give way, or on a busy
   processor they would start their waits late. */
ws_status ws__pool_open_for_waiting(const char *world_path, ws_pool **pool, ws_error *error);

/* Finishes every job first. */
void ws__pool_close(ws_pool *pool);

void ws__pool_submit(ws_pool *pool, ws_job *job);

/* Finishes the jobs that have run, and goes on until at most `unfinished` are left. */
void ws__pool_wait(ws_pool *pool, uint32_t unfinished);

/* Finishes the jobs that have run; if there are none, waits for one, but no longer than this. */
void ws__pool_turn(ws_pool *pool, uint32_t milliseconds);

/* What `threads` 0 stands for. */
uint32_t ws__default_threads(void);

#endif
