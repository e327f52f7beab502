#include "metrics/view/visplanes.h"

#include "metrics/view/angles.h"
#include "metrics/view/scenery.h"

bool ws__visplane_counter_init(ws_visplane_counter *counter, const ws_model *model, ws_arena *arena)
{
    counter->model = model;
    if (!ws__set_scenery(model, arena, &counter->scenery))
        return false;
    counter->frame = (ws_frame){.scenery = &counter->scenery,
                                .stack = WS_NEW(arena, uint32_t, model->floor_plan->nodes.count + 1),
                                .planes = WS_NEW(arena, ws_visplanes, counter->scenery.sort_count),
                                .sorts_seen = WS_NEW(arena, uint32_t, counter->scenery.sort_count)};
    counter->planes_of = WS_NEW(arena, uint32_t, model->kit.count);
    return !arena->failed;
}

/* An edit may have made ground far outside the plan. */
static int32_t middle_of(int64_t tile, uint32_t tile_side)
{
    int64_t edge = WS_MAX(INT16_MIN, WS_MIN(tile * tile_side, INT16_MAX));
    return (int32_t)(edge * WS_SCENE_UNIT + (int64_t)tile_side * WS_SCENE_UNIT / 2);
}

static void stand(ws_visplane_counter *counter, ws_point surface)
{
    uint32_t tile_side = counter->model->floor_plan->tile_side;
    /* A little off the middle, through which mappers' lines often run. */
    counter->frame.eye =
        (ws_plan_point){middle_of(surface.x, tile_side) + 1, 2 - middle_of(surface.y, tile_side)};
    counter->frame.eye_z =
        (int32_t)WS_MIN((int64_t)surface.z + counter->model->rules.view.eye_height, INT32_MAX - 1);
}

static int32_t to_ahead(int64_t part)
{
    return (int32_t)((part * WS_SCENE_AHEAD + WS_ANGLE_ONE / 2) / WS_ANGLE_ONE);
}

static uint64_t draw(ws_visplane_counter *counter, uint32_t degrees)
{
    ws_frame *frame = &counter->frame;
    for (; frame->seen_count > 0; frame->seen_count--)
        frame->planes[frame->sorts_seen[frame->seen_count - 1]].count = 0;
    ws_sine_cosine angle = ws__sine_cosine(2 * (degrees % 90));
    frame->ahead = (ws_plan_point){to_ahead(angle.sine), to_ahead(angle.cosine)};
    for (uint32_t quarter = 0; quarter < degrees / 90 % 4; quarter++)
        frame->ahead = (ws_plan_point){frame->ahead.y, -frame->ahead.x};
    counter->model->kernels->count_visplanes(frame);
    uint64_t count = 0;
    for (uint32_t i = 0; i < frame->seen_count; i++)
        count += frame->planes[frame->sorts_seen[i]].count;
    return count;
}

/* Of the frame last drawn. */
static void find_blame(const ws_visplane_counter *counter, ws_blame *blame)
{
    const ws_frame *frame = &counter->frame;
    const ws_kit *kit = &counter->model->kit;
    for (uint32_t i = 0; i < frame->seen_count; i++) {
        const ws_kit_entry *entry = ws__kit_entry(kit, counter->scenery.modules[frame->sorts_seen[i]]);
        if (entry)
            counter->planes_of[entry - kit->items] += frame->planes[frame->sorts_seen[i]].count;
    }
    for (size_t i = 0; i < kit->count; i++) {
        ws__add_share(blame, kit, (ws_share){kit->items[i].module, counter->planes_of[i], 0});
        counter->planes_of[i] = 0;
    }
}

ws_load ws__count_visplanes(ws_visplane_counter *counter, ws_point surface, uint32_t degrees,
                            uint32_t heading_count, bool blames)
{
    ws_load load = {0};
    stand(counter, surface);
    for (uint32_t heading = 0; heading < heading_count; heading++) {
        uint64_t count = draw(counter, degrees + WS_DEGREES_A_HEADING * heading);
        if (count > load.amount)
            load = (ws_load){.amount = count, .heading = heading};
    }
    if (blames) {
        draw(counter, degrees + WS_DEGREES_A_HEADING * load.heading);
        find_blame(counter, &load.heaviest);
    }
    return load;
}
