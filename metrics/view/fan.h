/*
 * The rays that leave an eye, seen from above.
 *
 * A ray starts in the middle of a tile and runs along (run_x, run_y), of which one is even and the other odd,
 * so it never meets a corner. Its time is scaled to make every border a whole number: it leaves column i at
 * (2i + 1) * run_y, and row j at (2j + 1) * run_x.
 */
#ifndef WS_FAN_H
#define WS_FAN_H

#include "partition/base/list.h"
#include "partition/rules/budget_settings.h"

/* Half height units over the eye, in a ray's time. With a time of 0 it is straight up or down. */
typedef struct ws_slope {
    int64_t rise, time;
} ws_slope;

typedef struct ws_ray {
    int32_t run_x, run_y;          /* 1 to 2,048 */
    int32_t sign_x, sign_y;        /* 1 or -1 */
    uint64_t inverse_x, inverse_y; /* of twice the runs */
    int64_t end;                   /* when it enters the first tile out of range */
    ws_slope steepest;             /* the top of the field of view */
    uint32_t quadrant;             /* of those signs */
    uint32_t headings;             /* a bit for each that has it in view */
} ws_ray;

/* Clockwise from north, without the rays of no heading. */
typedef WS_LIST(ws_ray) ws_fan;

/* For the first `headings` of the eight, all turned clockwise by `degrees`. */
bool ws__spread_fan(const ws_view_settings *view, uint32_t headings, uint32_t degrees, ws_arena *arena,
                    ws_fan *fan);

/* The nearest to a direction, among the rays of the densest fan. */
ws_ray ws__aim_ray(const ws_view_settings *view, double dx, double dy);

/* Tiles along the ground that the ray goes in a unit of its time. For drawing only. */
double ws__ray_speed(const ws_ray *ray);

enum {
    WS_INVERSE_BITS = 36 /* times are under 2^23 and divisors under 2^13, so the quotients are exact */
};

/* How many columns, and rows, from the eye the ray is just after `time`. */
static inline int64_t ws__columns_passed(const ws_ray *ray, int64_t time)
{
    return (int64_t)((uint64_t)(time + ray->run_y) * ray->inverse_y >> WS_INVERSE_BITS);
}

static inline int64_t ws__rows_passed(const ws_ray *ray, int64_t time)
{
    return (int64_t)((uint64_t)(time + ray->run_x) * ray->inverse_x >> WS_INVERSE_BITS);
}

/* When it leaves the box from the eye to the tile that many columns and rows away, or its range. */
static inline int64_t ws__time_past(const ws_ray *ray, int64_t columns, int64_t rows)
{
    int64_t time = WS_MIN((2 * columns + 1) * ray->run_y, (2 * rows + 1) * ray->run_x);
    return WS_MIN(time, ray->end);
}

static inline bool ws__is_lower(ws_slope a, ws_slope b)
{
    return a.rise * b.time < b.rise * a.time;
}

#endif
