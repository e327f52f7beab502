#include "stream/live/interest.h"

#include <math.h>
#include <string.h>

#define PI 3.14159265358979323846

static double clamp(double value, double low, double high)
{
    return WS_MAX(low, WS_MIN(value, high));
}

/* The least squared distance to the box on the way from `from` along `step`. It is least at an end, abreast
   of a corner, or where the way crosses the line of a side. */
static double squared_distance_on_way(ws_box box, const double from[2], const double step[2])
{
    double length = step[0] * step[0] + step[1] * step[1],
           least = ws__squared_distance(box, from[0], from[1]);
    for (int corner = 0; length > 0 && corner < 4; corner++) {
        double x = (corner & 1 ? box.x1 : box.x0) - from[0], y = (corner & 2 ? box.y1 : box.y0) - from[1];
        double shares[] = {1, (x * step[0] + y * step[1]) / length, step[0] != 0 ? x / step[0] : 0,
                           step[1] != 0 ? y / step[1] : 0};
        for (size_t i = 0; i < WS_COUNT_OF(shares); i++) {
            double share = clamp(shares[i], 0, 1);
            least =
                fmin(least, ws__squared_distance(box, from[0] + share * step[0], from[1] + share * step[1]));
        }
    }
    return least;
}

/* By the circle round the box, grown by `slack`: a little generous, never too strict. */
static bool in_cone(const ws_stream_source *source, ws_box box, double distance, double slack)
{
    if (source->cone_range == 0 || distance > source->cone_range + slack ||
        (source->facing[0] == 0 && source->facing[1] == 0))
        return false;
    double x = ((double)box.x0 + box.x1) / 2 - source->position[0],
           y = ((double)box.y0 + box.y1) / 2 - source->position[1];
    double radius = hypot((double)box.x1 - box.x0, (double)box.y1 - box.y0) / 2 + slack,
           to_centre = hypot(x, y);
    if (to_centre <= radius)
        return true;
    double off_axis = acos(clamp((x * source->facing[0] + y * source->facing[1]) / to_centre, -1, 1));
    return off_axis - asin(radius / to_centre) <= source->cone_degrees * PI / 360;
}

/* Whether going straight on, as far as the margin, brings the box in range. */
static bool is_ahead(const ws_stream_source *source, ws_box box, double speed)
{
    double step[2] = {source->velocity[0] / speed * source->margin,
                      source->velocity[1] / speed * source->margin};
    /* The middle of the way rules out most boxes at a fraction of the cost. */
    double near = source->range + source->margin / 2.0 + 1;
    if (ws__squared_distance(box, source->position[0] + step[0] / 2, source->position[1] + step[1] / 2) <=
            near * near &&
        squared_distance_on_way(box, source->position, step) <= (double)source->range * source->range)
        return true;
    ws_stream_source later = *source;
    later.position[0] += step[0];
    later.position[1] += step[1];
    return in_cone(&later, box, sqrt(ws__squared_distance(box, later.position[0], later.position[1])), 0);
}

bool ws__within_margin(const ws_stream_source *source, ws_box square)
{
    double outer = (double)source->range + source->margin;
    return ws__squared_distance(square, source->position[0], source->position[1]) <= outer * outer;
}

ws_interest ws__interest(const ws_mover *mover, ws_box square)
{
    const ws_stream_source *source = &mover->source;
    double range = source->range;
    double squared = ws__squared_distance(square, source->position[0], source->position[1]);
    ws_interest interest = {WS_WANTED, source->priority, 0, sqrt(squared)};
    if (squared <= range * range || in_cone(source, square, interest.distance, 0))
        return interest;
    double step[2] = {source->position[0] - mover->came_from[0], source->position[1] - mover->came_from[1]};
    double speed = hypot(source->velocity[0], source->velocity[1]);
    if (interest.distance <= range + fabs(step[0]) + fabs(step[1]) + 1 && /* spares most squares the rest */
        ws__squared_distance(square, mover->came_from[0], mover->came_from[1]) > range * range &&
        squared_distance_on_way(square, mover->came_from, step) <= range * range) {
        interest.need = WS_PASSED;
    } else if (!ws__within_margin(source, square) &&
               !in_cone(source, square, interest.distance, source->margin)) {
        interest.need = WS_UNNEEDED;
    } else if (speed > 0 && is_ahead(source, square, speed)) {
        interest.need = WS_AHEAD;
        interest.seconds = (interest.distance - range) / speed;
    } else {
        interest.need = WS_KEPT;
    }
    return interest;
}

int ws__interest_compare(const ws_interest *a, const ws_interest *b)
{
    if (a->need != b->need)
        return WS_COMPARE(a->need, b->need);
    if (a->priority != b->priority)
        return WS_COMPARE(b->priority, a->priority);
    return a->seconds != b->seconds ? WS_COMPARE(a->seconds, b->seconds)
                                    : WS_COMPARE(a->distance, b->distance);
}

static int64_t to_tile(double place)
{
    return (int64_t)clamp(place, -1e12, 1e12);
}

static ws_box mover_box(const ws_mover *mover)
{
    const ws_stream_source *source = &mover->source;
    const double *now = source->position, *then = mover->came_from;
    double reach = (double)WS_MAX(source->range, source->cone_range) + source->margin + 1;
    return ws__box_clamped(to_tile(fmin(now[0], then[0]) - reach), to_tile(fmin(now[1], then[1]) - reach),
                           to_tile(fmax(now[0], then[0]) + reach), to_tile(fmax(now[1], then[1]) + reach));
}

ws_box ws__mover_squares(const ws_mover *mover, ws_box bounds, uint32_t side)
{
    ws_box box = ws__box_overlap(mover_box(mover), bounds);
    return (ws_box){ws_cell_of(box.x0, side), ws_cell_of(box.y0, side), ws_cell_of(box.x1, side),
                    ws_cell_of(box.y1, side)};
}

void ws__mover_follow(ws_mover *mover, const ws_mover *old, bool jumped, uint32_t cell_side)
{
    ws_stream_source *source = &mover->source;
    const double *ways[] = {source->facing, source->velocity, old ? old->source.facing : source->facing};
    for (size_t i = 0; i < WS_COUNT_OF(ways); i++) {
        double x = ways[i][0], y = ways[i][1], length = hypot(x, y);
        if (length > 0) {
            source->facing[0] = x / length;
            source->facing[1] = y / length;
            break;
        }
    }
    const double *from = old && !jumped ? old->source.position : source->position;
    double longest_step = cell_side * 1.001; /* a caller's rounding must not make it a jump */
    if (hypot(source->position[0] - from[0], source->position[1] - from[1]) > longest_step)
        from = source->position;
    memcpy(mover->came_from, from, sizeof mover->came_from);
}

ws_status ws__check_cone(uint32_t range, double degrees, ws_error *error)
{
    if (range && !(degrees > 0 && degrees <= 360))
        return WS_FAIL(error, WS_BAD_INPUT, "a cone must be more than 0 and at most 360 degrees wide");
    return WS_OK;
}

uint32_t ws_default_margin(uint32_t range, uint32_t cell_side)
{
    return WS_MAX(range / 2, cell_side);
}

double ws__most_wanted(const ws_stream_source *source, double side)
{
    /* Each square in range lies wholly within a diagonal of the range, so their number is bounded by an area.
     */
    double range = source->range / side, diagonal = sqrt(2);
    double across = floor(2 * range) + 2;
    double most = fmin(across * across, floor(PI * (range + diagonal) * (range + diagonal)));
    if (source->cone_range > source->range) {
        double far = source->cone_range / side + diagonal;
        most += fmin(PI * far * far, source->cone_degrees * PI / 360 * far * far + 2 * diagonal * far +
                                         PI * diagonal * diagonal);
    }
    return ceil(most);
}
