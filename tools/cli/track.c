/* Progress is kept as a share of the leg, not as a time: a stride may take less time than a double can add
   to a clock reading. */
#include "tools/cli/track.h"

#include "tools/base/list.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool make_room(track *way)
{
    if (way->next > way->count / 2) {
        way->count -= way->next;
        memmove(way->ahead, way->ahead + way->next, way->count * sizeof *way->ahead);
        way->next = 0;
        return true;
    }
    return list_grow((void *)&way->ahead, &way->capacity, way->count + 1, sizeof *way->ahead);
}

bool track_add(track *way, const waypoint *point)
{
    if (way->count == way->capacity && !make_room(way))
        return false;
    way->ahead[way->count++] = *point;
    return true;
}

void track_free(track *way)
{
    free(way->ahead);
}

/* Whether it travels to its next waypoint. Otherwise it waits where it is, and then appears there. */
static bool travels(const track *way)
{
    if (!way->present || way->next == way->count)
        return false;
    const waypoint *goal = &way->ahead[way->next];
    return goal->time > way->last.time && goal->map == way->last.map;
}

static double distance_to_box(const double position[2], ws_box box)
{
    return hypot(fmax(0, fmax(box.x0 - position[0], position[0] - box.x1)),
                 fmax(0, fmax(box.y0 - position[1], position[1] - box.y1)));
}

/* Far from the map, a stride goes as far as it can without the source coming within reach of it. */
static double share_at_next_stop(const track *way, stride pace)
{
    if (!travels(way))
        return 1;
    const waypoint *from = &way->last, *goal = &way->ahead[way->next];
    double leg = hypot(goal->position[0] - from->position[0], goal->position[1] - from->position[1]);
    double reach = (double)from->range + from->margin + pace.extra_reach;
    double length = fmax(pace.length, distance_to_box(way->position, from->map->bounds) - reach);
    return length >= leg ? 1 : fmin(1, way->share + length / leg);
}

double track_next_stop(const track *way, stride pace)
{
    if (way->next == way->count)
        return INFINITY;
    double share = share_at_next_stop(way, pace), arrival = way->ahead[way->next].time;
    return share == 1 ? arrival : fmin(arrival, way->last.time + share * (arrival - way->last.time));
}

static void aim(track *way)
{
    const double fastest = 1e15; /* tiles a second; keeps the quotient finite */
    const waypoint *goal = &way->ahead[way->next];
    for (int axis = 0; axis < 2; axis++) {
        double speed = (goal->position[axis] - way->last.position[axis]) / (goal->time - way->last.time);
        way->velocity[axis] = fmax(-fastest, fmin(fastest, speed));
    }
}

/* At the last waypoint that is known it keeps its velocity, which is the best guess for a live source. */
static void land(track *way)
{
    way->jumped = !travels(way);
    if (way->jumped)
        way->velocity[0] = way->velocity[1] = 0;
    else
        aim(way);
    way->last = way->ahead[way->next++];
    way->present = true;
    way->share = 0;
    memcpy(way->position, way->last.position, sizeof way->position);
    if (travels(way))
        aim(way);
    else if (way->next < way->count)
        way->velocity[0] = way->velocity[1] = 0;
}

static void glide(track *way, double share)
{
    const waypoint *from = &way->last, *goal = &way->ahead[way->next];
    way->share = share;
    way->jumped = false;
    for (int axis = 0; axis < 2; axis++)
        way->position[axis] = from->position[axis] + share * (goal->position[axis] - from->position[axis]);
    aim(way);
}

bool track_advance(track *way, stride pace, double time)
{
    if (way->next == way->count)
        return false;
    double share = share_at_next_stop(way, pace);
    if (time < track_next_stop(way, pace)) {
        if (!travels(way))
            return false;
        double due = (time - way->last.time) / (way->ahead[way->next].time - way->last.time);
        if (due <= way->share || due >= share)
            return false;
        share = due;
    }
    double before[2] = {way->position[0], way->position[1]};
    if (share == 1)
        land(way);
    else
        glide(way, share);
    way->jumped |= hypot(way->position[0] - before[0], way->position[1] - before[1]) > 2 * pace.length;
    return true;
}
