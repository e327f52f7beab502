#include "stream/live/load_job.h"

#include "stream/live/analysis.h"

#include <string.h>

static void copy_blob(void *context, ws_key key, uint64_t hash, ws_blob blob)
{
    (void)hash;
    ws_held_cell *cell = context;
    *cell = (ws_held_cell){key, malloc(blob.size + 1), blob.size, NULL};
    if (cell->blob && blob.size)
        memcpy(cell->blob, blob.bytes, blob.size);
}

static bool goes_on(ws_load_job *load, const ws_worker *worker)
{
    return !atomic_load(&load->cancelled) && ws__worker_is_sound(worker);
}

static void read_blobs(ws_load_job *load, ws_worker *worker)
{
    ws_unit *unit = load->unit;
    ws_map_id map = unit->map->stored->id;
    ws_keys keys = {0};
    ws__check_revision(worker->store, load->revision);
    ws__arena_reset(&worker->scratch);
    ws__store_cell_keys(worker->store, map, unit->key, &worker->scratch, &keys);
    unit->cells.items = keys.count ? calloc(keys.count, sizeof *unit->cells.items) : NULL;
    for (size_t i = 0; i < keys.count && goes_on(load, worker); i++) {
        ws_held_cell *cell = unit->cells.items ? &unit->cells.items[unit->cells.count++] : NULL;
        if (!cell || !ws__store_use_cell(worker->store, map, keys.items[i], copy_blob, cell) || !cell->blob)
            ws__store_out_of_memory(worker->store);
    }
}

static void run_load(ws_job *job, ws_worker *worker)
{
    ws_load_job *load = (ws_load_job *)job;
    const ws_unit *unit = load->unit;
    if (load->reads && goes_on(load, worker))
        read_blobs(load, worker);
    for (uint32_t i = 0; i < unit->cells.count && goes_on(load, worker); i++) {
        ws_held_cell *held = &unit->cells.items[i];
        ws_cell cell;
        ws__arena_reset(&worker->scratch);
        if (!ws__worker_decode(worker, unit->map, held->key, (ws_blob){held->blob, held->blob_size},
                               &worker->scratch, &cell))
            return;
        held->decoded = ws__cell_clone(&cell);
        if (!held->decoded)
            ws__store_out_of_memory(worker->store);
    }
    load->complete = goes_on(load, worker);
}

static void mark_done(ws_job *job)
{
    ((ws_load_job *)job)->done = true;
}

ws_load_job *ws__load_new(ws_unit *unit, uint64_t revision)
{
    ws_load_job *load = malloc(sizeof *load);
    if (load)
        *load = (ws_load_job){.job = {.run = run_load, .finish = mark_done},
                              .unit = unit,
                              .revision = revision,
                              .reads = !unit->has_cells};
    return load;
}
