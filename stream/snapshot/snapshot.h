/* A snapshot is one read transaction, with the world's maps and their published figures loaded. */
#ifndef WS_SNAPSHOT_H
#define WS_SNAPSHOT_H

#include "metrics/result.h"
#include "store/results.h"
#include "stream/worker.h"
#include "stream/world.h"

typedef struct ws_snapshot_entry {
    ws_map_result result; /* its `figures` are what callers see */
    ws_map_setup *setup;
    bool has_model;
    ws_map_rules rules;
    ws_map_looks looks; /* as the model's kit; `modules` is NULL until they are asked for */
} ws_snapshot_entry;

struct ws_snapshot {
    ws_world *world;
    ws_setup setup;
    ws_snapshot_entry *maps; /* as setup.maps */
    ws_world_info info;
    ws_worker worker;
    bool listing;
    const ws_places *places;        /* NULL until they are asked for */
    struct ws_judgement *judgement; /* the gate's latest, or NULL */
    void (*free_judgement)(struct ws_judgement *judgement);

    const struct ws_cell_detail *detail; /* of the cell whose surfaces were last asked for, or NULL */
    const ws_snapshot_entry *detailed_map;
    ws_key detailed_key;
};

static inline ws_snapshot_entry *ws__entry_of(const ws_snapshot *snapshot, const ws_map *map)
{
    size_t index =
        (size_t)((const char *)map - (const char *)&snapshot->maps->result.figures) / sizeof *snapshot->maps;
    return &snapshot->maps[index];
}

/* Loads the map's model the first time: most queries need none. */
ws_status ws__snapshot_model(ws_snapshot *snapshot, ws_snapshot_entry *map, ws_error *error);

/* The place of a module among the map's looks; their count if the map does not name it. */
uint32_t ws__look_index(const ws_snapshot_entry *map, ws_name module);

/* Refuses a world that has no results, and a listing inside a listing. Pair with ws__snapshot_leave. */
ws_status ws__snapshot_enter(ws_snapshot *snapshot, ws_error *error);
/* Takes a world without results too. */
ws_status ws__snapshot_enter_any(ws_snapshot *snapshot, ws_error *error);
/* Also refuses stale results. */
ws_status ws__snapshot_enter_current(ws_snapshot *snapshot, ws_error *error);
ws_status ws__snapshot_leave(ws_snapshot *snapshot, ws_status status, ws_error *error);

/* Refuses one that is inside out. */
ws_status ws__check_box(ws_box box, ws_error *error);

/* A node of the published tree. */
typedef struct ws_published {
    ws_summary_id summary;
    ws_result result;
} ws_published;

/* False if it has no result. Damage is recorded in the store. */
bool ws__published(ws_snapshot *snapshot, const ws_snapshot_entry *map, ws_key key, ws_arena *arena,
                   ws_published *node);

#endif
