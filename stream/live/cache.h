/* The cells that a stream holds, in loading units, and the bytes that they take. Loop thread only. */
#ifndef WS_CACHE_H
#define WS_CACHE_H

#include "stream/live/interest.h"
#include "stream/setup.h"

typedef struct ws_held_cell {
    ws_key key;
    uint8_t *blob;
    size_t blob_size;
    ws_cell *decoded; /* or NULL */
} ws_held_cell;

/* Each block is one allocation of its own, so that freeing it gives the memory back. */
typedef struct ws_held_cells {
    ws_held_cell *items; /* in the order of their keys */
    uint32_t count;
} ws_held_cells;

typedef struct ws_unit ws_unit;

typedef struct ws_unit_list {
    ws_unit *first, *last;
} ws_unit_list;

/* An aligned square of cells that is loaded as one. */
struct ws_unit {
    const ws_map_setup *map;
    ws_key key;
    bool has_cells; /* `cells` has been read, although it may be empty */
    ws_held_cells cells;
    bool decoded, resident;
    struct ws_load_job *load; /* under way; it has the use of `cells` */
    uint64_t bytes;           /* as counted against the budget */

    ws_interest interest; /* the most urgent of any source */
    uint64_t pass;        /* of the policy, when that was set */
    uint64_t asked_at;    /* nanoseconds; 0 unless a load is due */
    bool in_first_fill, late;

    ws_unit_list *list;
    ws_unit *previous, *next;
};

typedef struct ws_cache {
    const ws_setup *setup;
    ws_table *units;     /* by map: a unit's key to its address */
    ws_unit_list active; /* resident, or of interest */
    ws_unit_list idle;   /* the others, longest unused first */
    uint64_t budget, bytes, peak_bytes;
} ws_cache;

/* The most that one unit of the map can take, with `cell_count` cells in it. */
double ws__unit_bytes(const ws_map_setup *map, double unit_count, double cell_count);

ws_unit *ws__cache_find(const ws_cache *cache, const ws_map_setup *map, ws_key key);

/* An empty, active unit; NULL if memory runs out. */
ws_unit *ws__cache_add(ws_cache *cache, const ws_map_setup *map, ws_key key);

/* To the end of one of the cache's lists. */
void ws__cache_move(ws_unit *unit, ws_unit_list *list);

/* Counts the unit as taking this much while it loads; 0 counts what it holds. */
void ws__cache_recount(ws_cache *cache, ws_unit *unit, uint64_t reserved);

/* Keeps only the compressed form. */
void ws__cache_compress(ws_cache *cache, ws_unit *unit);
void ws__cache_drop(ws_cache *cache, ws_unit *unit);
void ws__cache_free(ws_cache *cache);

void ws__held_cells_compress(const ws_held_cells *cells);
void ws__held_cells_free(ws_held_cells *cells);

#endif
