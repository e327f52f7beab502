/* The arithmetic that commands, pictures and models share. */
#ifndef BASE_GEOMETRY_H
#define BASE_GEOMETRY_H

#include <math.h>
#include <stdint.h>

/* Of an axis of a ws_transform, say. */
static inline double vector_length(const double vector[3])
{
    return hypot(hypot(vector[0], vector[1]), vector[2]);
}

static inline int32_t clamped_coordinate(int64_t coordinate)
{
    return (int32_t)(coordinate < INT32_MIN ? INT32_MIN : coordinate > INT32_MAX ? INT32_MAX : coordinate);
}

#endif
