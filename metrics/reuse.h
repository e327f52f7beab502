/* Kit reuse: how many placements a square has, and of how many modules. */
#ifndef WS_REUSE_H
#define WS_REUSE_H

#include "metrics/summary.h"

/* 0 without placements. */
uint32_t ws__reuse_permille(uint64_t placements, uint64_t distinct_modules);

uint64_t ws__placements(const ws_summary *summary);

/* Both fill the summary's `uses` and `windows`; its key is set. */
bool ws__reuse_of_cell(const ws_ground *ground, ws_arena *arena, ws_summary *summary);
bool ws__reuse_of_children(const ws_model *model, const ws_summary *children, uint32_t count, ws_arena *arena,
                           ws_summary *summary);

#endif
