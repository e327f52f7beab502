/* Several heights at once. Comparing two gives all ones in each lane where it holds. */
#ifndef WS_KERNELS_LANES_H
#define WS_KERNELS_LANES_H

#include <stdint.h>

#ifdef __AVX2__
#include <immintrin.h>
#define WS_LANE_COUNT 8
#else
#define WS_LANE_COUNT 4
#endif

typedef int32_t ws_lanes __attribute__((vector_size(4 * WS_LANE_COUNT), aligned(4), may_alias));
typedef uint32_t ws_unsigned_lanes __attribute__((vector_size(4 * WS_LANE_COUNT), aligned(4)));

static inline ws_lanes ws__load_lanes(const int32_t *values)
{
    return *(const ws_lanes *)values;
}

static inline ws_lanes ws__lower(ws_lanes a, ws_lanes b)
{
#ifdef __AVX2__
    return (ws_lanes)_mm256_min_epi32((__m256i)a, (__m256i)b);
#else
    return b ^ ((a ^ b) & (a < b));
#endif
}

static inline ws_lanes ws__higher(ws_lanes a, ws_lanes b)
{
#ifdef __AVX2__
    return (ws_lanes)_mm256_max_epi32((__m256i)a, (__m256i)b);
#else
    return b ^ ((a ^ b) & (a > b));
#endif
}

/* 0, 1, 2 and so on. */
static inline ws_lanes ws__lane_numbers(void)
{
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return ws__load_lanes(numbers);
}

/* A bit for each lane of a comparison's result. */
static inline uint32_t ws__lane_bits(ws_lanes truths)
{
#ifdef __AVX2__
    return (uint32_t)_mm256_movemask_ps((__m256)truths);
#else
    ws_lanes bits = truths & (ws_lanes){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

#endif
