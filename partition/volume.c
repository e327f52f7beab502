#include "partition/volume.h"

#include <math.h>

ws_volume ws__sphere(ws_point centre, uint32_t radius)
{
    int64_t reach = radius;
    return (ws_volume){
        .box = ws__box_clamped(centre.x - reach, centre.y - reach, centre.x + reach, centre.y + reach),
        .is_round = true,
        .centre = centre,
        .radius = radius};
}

/* Rounded down. `square` is at most that of UINT32_MAX. */
static int64_t root_of(uint64_t square)
{
    uint64_t root = (uint64_t)sqrt((double)square);
    return (int64_t)(root - (root * root > square));
}

bool ws__volume_meets(const ws_volume *volume, ws_box square)
{
    return volume->is_round ? ws__box_within(square, volume->centre.x, volume->centre.y, volume->radius)
                            : ws__boxes_meet(volume->box, square);
}

uint64_t ws__volume_tiles(const ws_volume *volume, uint64_t enough)
{
    ws_box box = volume->box;
    uint64_t width = (uint64_t)((int64_t)box.x1 - box.x0 + 1),
             height = (uint64_t)((int64_t)box.y1 - box.y0 + 1);
    if (!volume->is_round)
        return width > UINT64_MAX / height ? UINT64_MAX : width * height;
    uint64_t count = 0, left;
    ws_point centre = volume->centre;
    for (int64_t y = box.y0; y <= box.y1 && count <= WS_MIN(enough, INT64_MAX); y++) {
        ws__sphere_slack(volume, (ws_point){centre.x, (int32_t)y, centre.z}, &left);
        int64_t half = root_of(left);
        count += (uint64_t)(WS_MIN(centre.x + half, box.x1) - WS_MAX(centre.x - half, box.x0) + 1);
    }
    return count;
}

bool ws__volume_stretch(const ws_volume *volume, int32_t x, int32_t y, int32_t *bottom, int32_t *top)
{
    int64_t low = volume->z0, high = volume->z1;
    if (!ws__box_holds(volume->box, x, y))
        return false;
    if (volume->is_round) {
        uint64_t left;
        if (!ws__sphere_slack(volume, (ws_point){x, y, volume->centre.z}, &left))
            return false;
        low = volume->centre.z - root_of(left);
        high = volume->centre.z + root_of(left);
    }
    *bottom = (int32_t)WS_MAX(low, INT32_MIN);
    *top = (int32_t)WS_MIN(high + 1, INT32_MAX);
    return *bottom < *top;
}
