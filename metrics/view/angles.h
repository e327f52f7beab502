/* Sines in whole numbers, as each libm rounds in its own way. */
#ifndef WS_VIEW_ANGLES_H
#define WS_VIEW_ANGLES_H

#include <stdint.h>

#define WS_ANGLE_ONE (INT64_C(1) << 30)

typedef struct ws_sine_cosine {
    int64_t sine, cosine; /* times WS_ANGLE_ONE */
} ws_sine_cosine;

/* Up to a right angle, by series. */
static inline ws_sine_cosine ws__sine_cosine(uint32_t half_degrees)
{
    const int64_t pi = INT64_C(3373259426);
    int64_t angle = pi * half_degrees / 360, sums[2] = {0, 0}, term = WS_ANGLE_ONE;
    for (int power = 0; term; term = term * angle / WS_ANGLE_ONE / ++power)
        sums[power % 2] += power % 4 < 2 ? term : -term;
    return (ws_sine_cosine){sums[1], sums[0]};
}

#endif
