#include "tools/model/frame.h"

#include "tools/base/geometry.h"

#include <math.h>
#include <string.h>

static bool is_mirrored(const frame *space)
{
    const double *x = space->axes[0], *y = space->axes[1], *z = space->axes[2];
    double volume = 0;
    for (size_t i = 0; i < 3; i++)
        volume += z[i] * (x[(i + 1) % 3] * y[(i + 2) % 3] - x[(i + 2) % 3] * y[(i + 1) % 3]);
    return volume < 0;
}

/* Tiles are left-handed, since y runs down the map. So a transform that mirrors them leads to a right-handed
   source, which is turned about x. Any other has y and z swapped, as left-handed engines do on export. */
static void stand_up(frame *space, up_axis up)
{
    double sign = is_mirrored(space) ? -1 : 1;
    double *vectors[] = {space->origin, space->axes[0], space->axes[1], space->axes[2]};
    for (size_t i = 0; i < 4; i++) {
        double y = vectors[i][1], z = vectors[i][2];
        vectors[i][1] = up == UP_Y ? z : sign * z;
        vectors[i][2] = up == UP_Y ? sign * y : y;
    }
    space->up = up;
}

frame frame_of(const ws_map *map, up_axis up)
{
    const ws_transform *source = map->transform;
    frame space = {.tile_length = vector_length(source->x_axis),
                   .height_length = vector_length(source->z_axis),
                   .up = fabs(source->z_axis[1]) > fabs(source->z_axis[2]) ? UP_Y : UP_Z};
    memcpy(space.origin, source->origin, sizeof space.origin);
    memcpy(space.axes[0], source->x_axis, sizeof space.origin);
    memcpy(space.axes[1], source->y_axis, sizeof space.origin);
    memcpy(space.axes[2], source->z_axis, sizeof space.origin);
    if (!map->has_heights) { /* it has no scale of its own for them, and a wall one pixel high is no wall */
        for (size_t i = 0; i < 3; i++)
            space.axes[2][i] *= space.tile_length / space.height_length;
        space.height_length = space.tile_length;
    }
    if (up != UP_AS_SOURCE && up != space.up)
        stand_up(&space, up);
    space.mirrors = is_mirrored(&space);
    for (size_t facing = 0; facing < FACINGS; facing++) {
        const double *axis = space.axes[facing / 2];
        for (size_t i = 0; i < 3; i++)
            space.normals[facing][i] =
                (facing & 1 ? axis[i] : -axis[i]) / vector_length(axis) + 0.0; /* no -0 */
    }
    return space;
}

void frame_offset(const frame *space, const int64_t step[3], double offset[3])
{
    for (size_t i = 0; i < 3; i++)
        offset[i] = (double)step[0] * space->axes[0][i] + (double)step[1] * space->axes[1][i] +
                    (double)step[2] * space->axes[2][i] + 0.0;
}

void frame_corners(const frame *space, const quad *face, int32_t base, double corners[4][3])
{
    size_t axis = face->facing / 2;
    bool forwards = (face->facing & 1) != space->mirrors;
    size_t first = (axis + (forwards ? 1 : 2)) % 3, second = 3 - axis - first;
    for (size_t i = 0; i < 4; i++) {
        int64_t at[3];
        at[axis] = face->low[axis];
        at[first] = i == 1 || i == 2 ? face->high[first] : face->low[first];
        at[second] = i >= 2 ? face->high[second] : face->low[second];
        at[2] -= base;
        frame_offset(space, at, corners[i]);
    }
}
