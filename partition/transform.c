/* Between tiles and the units and axes of a map's source. */
#include "partition/base/error.h"

#include <math.h>

/* In tiles or height units: what printing a place, and reading it back, may have added. */
static const double EDGE_SLACK = 1e-9, FLOOR_SLACK = 0.01;

bool ws_transform_is_identity(const ws_transform *transform)
{
    bool same = true;
    for (int i = 0; i < 3; i++)
        same &= transform->origin[i] == 0 && transform->x_axis[i] == (i == 0) &&
                transform->y_axis[i] == (i == 1) && transform->z_axis[i] == (i == 2);
    return same;
}

/* So that 3.5 tiles of 0.3 read 1.05. */
static double without_noise(double value)
{
    double scale = fabs(value) < 1e3 ? 1e11 : 1e7;
    return fabs(value) < 1e7 ? round(value * scale) / scale : value;
}

void ws_to_source(const ws_transform *transform, ws_point at, double source[3])
{
    double half = ws_transform_is_identity(transform) ? 0 : 0.5;
    for (int i = 0; i < 3; i++)
        source[i] = without_noise(transform->origin[i] + (at.x + half) * transform->x_axis[i] +
                                  (at.y + half) * transform->y_axis[i] + at.z * transform->z_axis[i]);
}

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* The edge between two tiles belongs to the one that has the source's higher coordinates. */
static double tile_along(const double axis[3], const double offset[3])
{
    double tiles = dot(offset, axis) / dot(axis, axis);
    return axis[0] + axis[1] + axis[2] < 0 ? ceil(tiles - EDGE_SLACK) - 1 : floor(tiles + EDGE_SLACK);
}

ws_status ws_from_source(const ws_transform *transform, const double *source, size_t count, ws_point *at,
                         ws_error *error)
{
    if (count != 2 && count != 3)
        return WS_FAIL(error, WS_BAD_INPUT, "a place has 2 or 3 coordinates, not %zu", count);
    double offset[3] = {0};
    for (size_t axis = 0, taken = 0; axis < 3 && taken < count; axis++)
        if (count == 3 || transform->z_axis[axis] == 0)
            offset[axis] = source[taken++] - transform->origin[axis];
    double x = tile_along(transform->x_axis, offset), y = tile_along(transform->y_axis, offset);
    double z = ceil(dot(offset, transform->z_axis) / dot(transform->z_axis, transform->z_axis) - FLOOR_SLACK);
    if (!(x >= INT32_MIN && x <= INT32_MAX && y >= INT32_MIN && y <= INT32_MAX) || isnan(z))
        return WS_FAIL(error, WS_BAD_INPUT, "the place lies outside the range of tile coordinates");
    *at = (ws_point){(int32_t)x, (int32_t)y,
                     count == 2 ? INT32_MAX : (int32_t)fmax(INT32_MIN, fmin(z, INT32_MAX))};
    return WS_OK;
}
