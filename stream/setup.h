/* All that a world holds but its cells, loaded and in the form that the metrics read. */
#ifndef WS_SETUP_H
#define WS_SETUP_H

#include "metrics/reach/solve.h"
#include "store/catalog.h"

typedef struct ws_map_setup {
    const ws_stored_map *stored;
    ws_model model;
    bool has_basis; /* the model's probes are those that the map's stored summaries know */
} ws_map_setup;

typedef struct ws_setup {
    ws_arena arena;
    ws_settings settings;
    ws_map_setup *maps;
    uint32_t map_count;
    ws_map_setup **maps_by_id;      /* sorted as strcmp does */
    ws_places places;               /* with every spot's map filled in */
    ws_roles roles;                 /* one for each of `places` */
    ws_severities stray_severities; /* on maps that the world lacks */
} ws_setup;

/* Loads the settings and the list of maps. `setup` starts zeroed. */
ws_status ws__setup_load_maps(ws_store *store, ws_setup *setup, ws_error *error);

/* Fills one map's model, with its probes as they were stored. `adds_names` lets it number new keys. */
ws_status ws__setup_load_model(ws_store *store, ws_setup *setup, ws_map_setup *map, bool adds_names,
                               ws_error *error);

/* All of it, as the last change left it in the cache. */
ws_status ws__setup_load(ws_store *store, ws_setup *setup, ws_error *error);

/* All of it, for the end of a change: each map's probes are revised to suit the markers and links. */
ws_status ws__setup_revise(ws_store *store, ws_setup *setup, ws_error *error);

/* NULL if the world has no such map. */
ws_map_setup *ws__setup_map(const ws_setup *setup, const char *id);

/* The same, with an error that lists the maps. A NULL id means the only map. */
ws_status ws__setup_find_map(const ws_setup *setup, const char *id, ws_map_setup **map, ws_error *error);

/* The fastest, unless the environment says otherwise. */
const ws_kernels *ws__chosen_kernels(void);

/* `map` is an index, or WS_NO_MAP. */
static inline ws_severities ws__setup_severities(const ws_setup *setup, uint32_t map)
{
    return map == WS_NO_MAP ? setup->stray_severities : setup->maps[map].model.rules.severities;
}

/* Records in the store that the cell, of which only x and y are read, is damaged. */
void ws__setup_fail_cell(ws_store *store, const ws_map_setup *map, const ws_cell *cell);

uint64_t ws__setup_cell_count(const ws_setup *setup);
void ws__setup_free(ws_setup *setup);

#endif
