/* What a scan and a shard have in common: a loaded world, threads, and jobs that are each a subtree. */
#ifndef WS_RUN_H
#define WS_RUN_H

#include "partition/cell_set.h"
#include "stream/change/changed_boxes.h"
#include "stream/pool.h"
#include "stream/scan/ascent.h"
#include "stream/scan/descent.h"
#include "stream/world.h"

typedef struct ws_scan_job ws_scan_job;

typedef struct ws_scan_run {
    ws_world *world;
    ws_store *store;
    ws_work work;
    ws_ascent pattern;                                             /* what the ascent of each job starts as */
    void (*keep)(struct ws_scan_run *run, const ws_scan_job *job); /* takes what a job has made */

    ws_setup setup;
    ws_key *roots;        /* by map */
    ws_cell_set *decoded; /* by map */
    ws_boxes *changes;    /* by map */
    ws_worker worker;
    ws_pool *pool;
    uint32_t block_level; /* of the subtrees whose cells one job reads */

    const ws_map_setup *map; /* being walked */
    const char *stage;
    uint64_t cells_done;
    uint64_t tiles_ahead; /* the share of unfinished leaves whose samples have been viewed */
    ws_error failure;     /* the first */
} ws_scan_run;

struct ws_scan_job {
    ws_job job;
    ws_scan_run *run;
    const ws_map_setup *map;
    ws_key key;
    void *ticket; /* its submitter's */
    ws_arena arena;
    ws_keys decoded;
    ws_ascent ascent;
    ws_inflow inflow;
    WS_LIST(ws_result_row) results;

    /* A leaf with many samples waits for jobs that view a slice of them each. */
    ws_scan_job *whole;
    uint32_t slice, slices, awaited;
    uint64_t tiles_ahead;
};

/* Allocates nothing. `threads` and `work` are as the caller of the public API gave them. */
ws_status ws__run_init(ws_scan_run *run, ws_world *world, uint32_t threads, const ws_work *work,
                       ws_error *error);

/* Once the setup has its maps. */
ws_status ws__run_find_roots(ws_scan_run *run, ws_error *error);

/* Once it has its roots: gets ready for jobs on `work.cells_total` cells. */
ws_status ws__run_start(ws_scan_run *run, ws_error *error);

void ws__run_free(ws_scan_run *run);

/* The first failure of the store or of a job. */
ws_status ws__run_check(ws_scan_run *run, ws_error *error);

static inline bool ws__run_is_going(ws_scan_run *run)
{
    return ws__run_check(run, NULL) == WS_OK;
}

/* On the map being walked. NULL on failure. */
ws_scan_job *ws__run_new_job(ws_scan_run *run, ws_key key, void (*work)(ws_job *job, ws_worker *worker));

/* Returns when there is room for another. */
void ws__run_submit(ws_scan_run *run, ws_scan_job *job);

/* Submits the way up under a node of the map being walked. */
void ws__run_ascend(ws_scan_run *run, ws_key key, void *ticket);

/* Counts the cells that the worker decodes as the job's; NULL ends that. */
void ws__watch_decoding(ws_worker *worker, ws_scan_job *job);

#endif
