/* Sealed bodies of air. Each function fills the summary's `air` and `cavities`; false if memory runs out. */
#ifndef WS_CAVITIES_H
#define WS_CAVITIES_H

#include "metrics/summary.h"

bool ws__cavities_of_cell(const ws_ground *ground, const ws_surroundings *surroundings, ws_arena *arena,
                          ws_summary *summary);
bool ws__cavities_of_children(const ws_model *model, const ws_summary *children, uint32_t count,
                              ws_arena *arena, ws_summary *summary);

static inline uint64_t ws__add_volumes(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

#endif
