/* The naive streaming figure: docs/streaming-budget.md done tile by tile. */
#ifndef REF_MEMORY_H
#define REF_MEMORY_H

#include "tests/reference/model.h"

enum {
    REF_MOST_NAMED = 5
};

typedef struct ref_memory {
    uint64_t amount;
    uint64_t placements[REF_MAX_MODULES];
    int heaviest[REF_MOST_NAMED], rare[REF_MOST_NAMED]; /* indices of modules, the heaviest first */
    int heaviest_count, rare_count;
} ref_memory;

/* Whether a source on some tile of cell (x, y) wants the other cell. */
bool ref_wants_cell(int64_t range, int64_t side, int64_t x, int64_t y, int64_t other_x, int64_t other_y);

/* The figure of cell (x, y), whether or not it has reachable ground. */
ref_memory ref_memory_of_cell(const ref_rules *rules, const ref_map *map, uint32_t side, int32_t x,
                              int32_t y);

#endif
