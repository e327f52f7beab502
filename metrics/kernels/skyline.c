/* Sightlines over heights: a chunk of neighbouring tiles steps toward the camera together. */
#include "metrics/kernels/lanes.h"
#include "metrics/kernels/variant.h"

#include <string.h>

enum {
    VECTORS = WS_SKYLINE_CHUNK / WS_LANE_COUNT,
    STEPS_BETWEEN_CHECKS = 4
};

typedef union chunk {
    ws_lanes vectors[VECTORS];
    int32_t tiles[WS_SKYLINE_CHUNK];
} chunk;

/* From a tile's horizon to that of the tile behind it. It errs upward at the end of the range of heights. */
static inline int32_t horizon_behind(int32_t horizon, int32_t high, int32_t rise)
{
    return WS_MAX(WS_MAX(horizon, INT32_MIN + rise) - rise, high);
}

static inline void find_horizons_behind(int32_t *restrict behind, const int32_t *restrict horizons,
                                        const int32_t *restrict highs, size_t count, int32_t rise)
{
    for (size_t i = 0; i < count; i++)
        behind[i] = horizon_behind(horizons[i], highs[i], rise);
}

/* Works back from the camera's side, a step's worth of tiles at a time. A line that wraps round the end of a
   row only makes a horizon higher than it need be. */
static void find_horizons(const ws_skyline *sky)
{
    size_t size = sky->size + WS_SKYLINE_CHUNK, step = (size_t)(sky->step < 0 ? -sky->step : sky->step);
    for (size_t i = 0; i < step; i++)
        sky->horizons[sky->step < 0 ? i : size - 1 - i] = INT32_MIN;
    for (size_t done = step; done < size; done += step) {
        size_t count = WS_MIN(step, size - done), first = sky->step < 0 ? done : size - done - count;
        size_t ahead = first + (size_t)sky->step;
        if (count == 1)
            sky->horizons[first] = horizon_behind(sky->horizons[ahead], sky->highs[ahead], sky->rise);
        else
            find_horizons_behind(sky->horizons + first, sky->horizons + ahead, sky->highs + ahead, count,
                                 sky->rise);
    }
}

static inline bool is_any_below(const ws_lanes *lines, const int32_t *heights)
{
    ws_lanes below = {0};
    for (size_t i = 0; i < VECTORS; i++)
        below |= lines[i] < ws__load_lanes(&heights[i * WS_LANE_COUNT]);
    return ws__lane_bits(below) != 0;
}

/* A line stops rising at INT32_MAX, where nothing in a skyline blocks. */
static inline chunk look_from(const ws_skyline *sky, bool has_lows, size_t at, const chunk *floors)
{
    ws_lanes lines[VECTORS], depths[VECTORS] = {0}, last_to_rise = (ws_lanes){0} + (INT32_MAX - sky->rise);
    for (size_t i = 0; i < VECTORS; i++)
        lines[i] = floors->vectors[i];
    for (uint32_t k = 0; k < sky->range && is_any_below(lines, &sky->horizons[at]);) {
        for (uint32_t end = WS_MIN(k + STEPS_BETWEEN_CHECKS, sky->range); k < end; k++) {
            at += (size_t)sky->step;
#pragma GCC unroll 8
            for (size_t i = 0; i < VECTORS; i++) {
                ws_lanes blocks = lines[i] < ws__load_lanes(&sky->highs[at + i * WS_LANE_COUNT]);
                if (has_lows)
                    blocks &= ~(lines[i] < ws__load_lanes(&sky->lows[at + i * WS_LANE_COUNT]));
                depths[i] -= blocks;
                lines[i] = ws__lower(lines[i], last_to_rise) + sky->rise;
            }
        }
    }
    chunk result;
    for (size_t i = 0; i < VECTORS; i++)
        result.vectors[i] = depths[i];
    return result;
}

/* `width` is a constant wherever a cell is a chunk wide or more. */
static inline void count_chunk(const ws_skyline *sky, size_t at, const int32_t *floors, size_t width,
                               uint16_t *counts)
{
    chunk own = {0};
    if (floors)
        memcpy(own.tiles, floors, width * sizeof *floors);
    chunk depths = sky->lows ? look_from(sky, true, at, &own) : look_from(sky, false, at, &own);
    for (size_t x = 0; x < width; x++)
        counts[x] = (uint16_t)depths.tiles[x];
}

void WS_KERNEL(count_blockers)(const ws_skyline *skyline, const int32_t *floors, uint32_t side,
                               uint16_t *counts)
{
    ws_skyline sky = *skyline;
    find_horizons(&sky);
    for (size_t y = 0; y < side; y++) {
        for (size_t x = 0; x < side; x += WS_SKYLINE_CHUNK) {
            size_t tile = y * side + x, at = sky.corner + y * sky.stride + x;
            if (side < WS_SKYLINE_CHUNK)
                count_chunk(&sky, at, floors ? floors + tile : NULL, side, counts + tile);
            else
                count_chunk(&sky, at, floors ? floors + tile : NULL, WS_SKYLINE_CHUNK, counts + tile);
        }
    }
}

/* Bit `plane` of each of 64 bytes. */
static inline uint64_t gather_plane(const uint8_t *bytes, uint32_t plane)
{
    uint64_t word = 0;
#ifdef __AVX2__
    for (size_t half = 0; half < 2; half++) {
        __m256i some = _mm256_slli_epi16(_mm256_loadu_si256((const __m256i *)bytes + half), 7 - (int)plane);
        word |= (uint64_t)(uint32_t)_mm256_movemask_epi8(some) << (32 * half);
    }
#else
    for (size_t i = 0; i < 8; i++)
        word |= ws__gather_low_bits(ws__eight_bytes(bytes + 8 * i) >> plane) << (8 * i);
#endif
    return word;
}

void WS_KERNEL(slice_counts)(const uint16_t *counts, ws_depths *depths)
{
    size_t side = depths->side, width = WS_MIN(side, 64);
    for (uint32_t first = 0; first < depths->plane_count; first += 8) {
        for (size_t tile = 0, y = 0; y < side; y++) {
            for (size_t word = 0; word * 64 < side; word++, tile += width) {
                uint8_t bytes[64] = {0};
                for (size_t x = 0; x < width; x++)
                    bytes[x] = (uint8_t)(counts[tile + x] >> first);
                for (uint32_t plane = first; plane < WS_MIN(first + 8, depths->plane_count); plane++)
                    depths->planes[plane * side + y][word] = gather_plane(bytes, plane - first);
            }
        }
    }
}
