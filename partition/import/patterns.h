/* Made-up maps, painted a patch at a time. A tile depends only on its place and the seed. */
#ifndef WS_IMPORT_PATTERNS_H
#define WS_IMPORT_PATTERNS_H

#include "partition/cell.h"

enum {
    WS_PATCH_SIDE = WS_MAX_CELL_SIDE
};

/* The values of a patch's tiles. 0 is left for absent ones. */
enum ws_ground {
    WS_FLOOR = 1,
    WS_WALL,
    WS_ROAD,
    WS_WATER,
    WS_SAND,
    WS_GRASS,
    WS_DIRT,
    WS_TREE,
    WS_ROCK,
    WS_GROUND_END
};

typedef struct ws_patch {
    uint32_t x, y; /* of its corner: multiples of WS_PATCH_SIDE */
    uint64_t seed;
    uint16_t tiles[WS_PATCH_SIDE][WS_PATCH_SIDE];
} ws_patch;

/* The finaliser of SplitMix64. */
static inline uint64_t ws__scramble(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94D049BB133111EB);
    return bits ^ (bits >> 31);
}

/* Random bits for a place; x and y are below 2^28. Each use has its own `stream`, below 256. */
static inline uint64_t ws__bits_at(const ws_patch *patch, uint32_t stream, uint32_t x, uint32_t y)
{
    return ws__scramble(patch->seed +
                        ((uint64_t)stream << 56 | (uint64_t)y << 28 | x) * UINT64_C(0x9E3779B97F4A7C15));
}

void ws__paint_terrain(ws_patch *patch);

#endif
