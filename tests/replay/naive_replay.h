/* The model of docs/streaming.md, microsecond by microsecond, on plain arrays. With the library it shares
   only what a source wants of a square, which the tests of live streams hold against tiles. */
#ifndef TEST_NAIVE_REPLAY_H
#define TEST_NAIVE_REPLAY_H

#include "tests/support/support.h"

enum {
    MAP_COUNT = 2,
    CELLS_ACROSS = 6,
    CELL_COUNT = MAP_COUNT * CELLS_ACROSS * CELLS_ACROSS,
    MODULE_COUNT = 8,
    MOST_SOURCES = 3,
    MOST_POINTS = 6, /* of a source */
    MOST_HITCHES = 1024
};

typedef struct naive_cell {
    int map;
    int32_t x, y;
    uint64_t bytes;
    uint64_t placements[MODULE_COUNT];
} naive_cell;

/* Its maps are "0" and "1", and its modules "a", "b" and so on. */
typedef struct naive_world {
    int32_t side;
    uint64_t memory[MODULE_COUNT];
    naive_cell cells[CELL_COUNT]; /* by map, then in Z order */
    int cell_count;
} naive_world;

/* Times are whole microseconds, from 0. */
typedef struct naive_route {
    ws_replay_point points[MOST_SOURCES][MOST_POINTS];
    int source_count, point_counts[MOST_SOURCES];
} naive_route;

typedef struct naive_load {
    const naive_cell *cell; /* NULL: none */
    uint64_t module_bytes;
    uint64_t brought[MODULE_COUNT]; /* the placements of the modules that came with the cell */
} naive_load;

typedef struct naive_hitch {
    ws_hitch hitch; /* without its loads */
    naive_load late, behind;
} naive_hitch;

typedef struct naive_outcome {
    ws_replay_figures figures;
    naive_hitch hitches[MOST_HITCHES];
    size_t hitch_count;
} naive_outcome;

void naive_replay(const naive_world *world, const naive_route *route, const ws_replay_options *options,
                  naive_outcome *outcome);

#endif
