#include "metrics/view/fan.h"

#include "metrics/view/angles.h"
#include "metrics/view/eye.h"
#include "metrics/view/tracts.h"

enum {
    TANGENT_ONE = 4096,
    LENGTH_ONE = 256,
    LONGEST_RUN = 2 * WS_MAX_VIEW_RAYS / WS_HEADINGS
};

typedef struct direction {
    int64_t x, y;
} direction;

/* The tangent of half an angle, to the nearest 4,096th. */
static int64_t half_tangent(uint32_t degrees)
{
    ws_sine_cosine half = ws__sine_cosine(degrees);
    return (half.sine * TANGENT_ONE + half.cosine / 2) / half.cosine;
}

static uint64_t whole_root(uint64_t square)
{
    uint64_t root = 0;
    for (uint64_t bit = UINT64_C(1) << 31; bit; bit >>= 1)
        if ((root | bit) * (root | bit) <= square)
            root |= bit;
    return root;
}

/* In 256ths. */
static uint64_t length_of(const ws_ray *ray)
{
    return whole_root((uint64_t)(ray->run_x * ray->run_x + ray->run_y * ray->run_y) * LENGTH_ONE *
                      LENGTH_ONE);
}

static uint64_t inverse_of(int32_t run)
{
    return (UINT64_C(1) << WS_INVERSE_BITS) / (2 * (uint64_t)run) + 1;
}

static int64_t find_end(const ws_ray *ray, int64_t range)
{
    int64_t inside = 0, outside = (2 * range + 1) * WS_MIN(ray->run_x, ray->run_y);
    while (outside - inside > 1) {
        int64_t time = (inside + outside) / 2;
        int64_t columns = ws__columns_passed(ray, time), rows = ws__rows_passed(ray, time);
        *(columns * columns + rows * rows > range * range ? &outside : &inside) = time;
    }
    return outside;
}

/* Rounded up to 256ths of a height unit for each tile along the longer run. */
static ws_slope find_steepest(const ws_ray *ray, const ws_view_settings *view)
{
    uint64_t product = (uint64_t)half_tangent(view->vertical_fov) * view->tile_width * length_of(ray);
    uint64_t divisor = (uint64_t)WS_MAX(ray->run_x, ray->run_y) * TANGENT_ONE * LENGTH_ONE;
    return (ws_slope){(int64_t)((product + divisor - 1) / divisor),
                      (int64_t)WS_MIN(ray->run_x, ray->run_y) * WS_TILE_WIDTH_ONE};
}

static ws_ray make_ray(const ws_view_settings *view, int32_t dx, int32_t dy)
{
    ws_ray ray = {.run_x = abs(dx),
                  .run_y = abs(dy),
                  .sign_x = dx < 0 ? -1 : 1,
                  .sign_y = dy < 0 ? -1 : 1,
                  .quadrant = ws__quadrant(dx, dy),
                  .inverse_x = inverse_of(abs(dx)),
                  .inverse_y = inverse_of(abs(dy))};
    ray.end = find_end(&ray, view->range);
    ray.steepest = find_steepest(&ray, view);
    return ray;
}

static direction turned(direction way, uint32_t quarters)
{
    for (; quarters; quarters--)
        way = (direction){-way.y, way.x};
    return way;
}

static direction direction_of(uint32_t degrees)
{
    uint32_t rest = degrees % 90;
    direction way = rest < 45 ? (direction){half_tangent(2 * rest), -TANGENT_ONE}
                              : (direction){TANGENT_ONE, -half_tangent(2 * (90 - rest))};
    return turned(way, degrees / 90 % 4);
}

/* Along the top of a square from its middle, then down its right side, and so on round. */
static direction nth_ray(uint32_t index, uint32_t count)
{
    int64_t run = count / 4, along = 2 * (index % run) + 1;
    return turned(along < run ? (direction){along, -run} : (direction){run, along - 2 * run},
                  index / (count / 4));
}

static bool is_in_view(direction way, direction ahead, int64_t tangent)
{
    return llabs(way.x * ahead.y - way.y * ahead.x) * TANGENT_ONE <=
           (way.x * ahead.x + way.y * ahead.y) * tangent;
}

bool ws__spread_fan(const ws_view_settings *view, uint32_t headings, uint32_t degrees, ws_arena *arena,
                    ws_fan *fan)
{
    uint32_t count = view->rays ? view->rays : view->range * WS_HEADINGS;
    int64_t tangent = half_tangent(view->fov);
    direction aheads[WS_HEADINGS];
    for (uint32_t heading = 0; heading < headings; heading++)
        aheads[heading] = direction_of(degrees % 360 + heading * WS_DEGREES_A_HEADING);
    WS_PREPARE(arena, fan, count);
    for (uint32_t i = 0; i < count; i++) {
        direction way = nth_ray(i, count);
        ws_ray ray = make_ray(view, (int32_t)way.x, (int32_t)way.y);
        for (uint32_t heading = 0; heading < headings; heading++)
            ray.headings |= (uint32_t)is_in_view(way, aheads[heading], tangent) << heading;
        if (ray.headings && !WS_PUSH(arena, fan, ray))
            return false;
    }
    return true;
}

/* The odd number nearest to a share, from 0 to 1, of the longest run. */
static int32_t shorter_run(double share)
{
    return share > 0 && share <= 1 ? WS_MIN((int32_t)(share * LONGEST_RUN), LONGEST_RUN - 1) | 1 : 1;
}

ws_ray ws__aim_ray(const ws_view_settings *view, double dx, double dy)
{
    double x = dx < 0 ? -dx : dx, y = dy < 0 ? -dy : dy;
    int32_t run_x = x < y ? shorter_run(x / y) : LONGEST_RUN,
            run_y = x < y ? LONGEST_RUN : shorter_run(y / x);
    return make_ray(view, dx < 0 ? -run_x : run_x, dy < 0 ? -run_y : run_y);
}

double ws__ray_speed(const ws_ray *ray)
{
    return (double)length_of(ray) / LENGTH_ONE / (2.0 * ray->run_x * ray->run_y);
}
