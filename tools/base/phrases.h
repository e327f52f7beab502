/* Places and amounts in the words that reports and pictures share. */
#ifndef BASE_PHRASES_H
#define BASE_PHRASES_H

#include "tools/base/text.h"
#include "worldscan.h"

/* "12,-7", as --at takes it. */
phrase prose_tile(int32_t x, int32_t y);

/* The same, or "12,-7,3" if the height is not 0. */
phrase prose_point(ws_point at);

/* The same, with any height on a map that has heights. `map` may be NULL. */
phrase prose_place(const ws_map *map, ws_point at);

/* " (source 176,48)", as --source-units takes it; empty where the source's units are tiles. */
phrase prose_source(const ws_map *map, const ws_finding *finding);
phrase prose_source_of(const ws_map *map, ws_point at);

/* "0,0,15,15", as --box takes it. */
phrase prose_box(ws_box box);

/* "95.3%", rounded down, so that 100% means all. */
phrase prose_share(uint64_t part, uint64_t whole);

/* "+3" or "-1,200"; empty for no change. */
phrase prose_difference(uint64_t before, uint64_t after);

/* "40 bytes", "1.5 MiB" */
phrase prose_bytes(uint64_t bytes);

/* "1,234", or for memory "1.5 MiB". */
phrase prose_amount(ws_measure measure, uint64_t amount);

/* "north", "northeast" and so on for each eighth of a turn; NULL past the last. */
const char *compass_name(size_t eighth);

/* "facing northeast", or "facing 30°". */
phrase prose_facing(uint32_t heading);

/* "planes 140 (over the budget of 128)" */
phrase prose_load(const ws_demand *load);

#endif
