/* The arithmetic that commands, pictures and models share. */
#ifndef BASE_GEOMETRY_H
#define BASE_GEOMETRY_H

#include <math.h>

/* Of an axis of a ws_transform, say. */
static inline double vector_length(const double vector[3])
{
    return hypot(hypot(vector[0], vector[1]), vector[2]);
}

#endif
