#include "tests/replay/naive_replay.h"

#include "stream/live/interest.h"

#include <math.h>
#include <string.h>

enum {
    NONE = -1
};

typedef struct naive_source {
    const ws_replay_point *points;
    int count, reached;
    int64_t step; /* since its last point */
    double position[2];
    bool jumped;
    ws_mover wants, needs;
    bool lacks[CELL_COUNT];
} naive_source;

typedef struct state {
    const naive_world *world;
    const ws_replay_options *options;
    naive_outcome *outcome;
    ws_replay_figures *figures;
    naive_source sources[MOST_SOURCES];
    int source_count;
    int64_t now;

    ws_interest interests[CELL_COUNT];
    bool resident[CELL_COUNT];
    uint64_t brought[CELL_COUNT][MODULE_COUNT], module_bytes[CELL_COUNT];
    naive_load heaviest; /* of this pause */
    int loading;
    uint64_t sent; /* millionths of a byte */
} state;

static bool is_held(const state *all, int module)
{
    for (int i = 0; i < all->world->cell_count; i++)
        if (all->resident[i] && all->world->cells[i].placements[module])
            return true;
    return false;
}

static void start_load(state *all)
{
    for (int i = 0; i < all->world->cell_count; i++)
        if (!all->resident[i] && all->interests[i].need < WS_KEPT &&
            (all->loading == NONE ||
             ws__interest_compare(&all->interests[i], &all->interests[all->loading]) < 0))
            all->loading = i;
    int cell = all->loading;
    if (cell == NONE)
        return;
    all->sent = all->module_bytes[cell] = 0;
    for (int module = 0; module < MODULE_COUNT; module++) {
        uint64_t memory = all->world->memory[module];
        all->brought[cell][module] =
            is_held(all, module) || !memory ? 0 : all->world->cells[cell].placements[module];
        all->module_bytes[cell] += all->brought[cell][module] ? memory : 0;
    }
}

static void note_peaks(state *all)
{
    uint64_t cells = 0, bytes = 0;
    for (int i = 0; i < all->world->cell_count; i++) {
        cells += all->resident[i];
        bytes += all->resident[i] ? all->world->cells[i].bytes : 0;
    }
    for (int module = 0; module < MODULE_COUNT; module++)
        bytes += is_held(all, module) ? all->world->memory[module] : 0;
    all->figures->peak_resident_cells = WS_MAX(all->figures->peak_resident_cells, cells);
    all->figures->peak_resident_bytes = WS_MAX(all->figures->peak_resident_bytes, bytes);
}

/* One microsecond of the channel. False if it has nothing to do. */
static bool tick(state *all, int *arrived)
{
    *arrived = NONE;
    if (all->loading == NONE)
        start_load(all);
    if (all->loading == NONE)
        return false;
    uint64_t bytes = all->world->cells[all->loading].bytes + all->module_bytes[all->loading];
    all->sent += all->options->bandwidth;
    if (all->sent >= bytes * 1000000) {
        *arrived = all->loading;
        all->resident[all->loading] = true;
        all->loading = NONE;
        all->figures->loads++;
        all->figures->loaded_bytes += bytes;
        note_peaks(all);
    }
    return true;
}

static ws_interest interest_in(const state *all, const naive_source *source, const ws_mover *mover, int index)
{
    const naive_cell *cell = &all->world->cells[index];
    int32_t side = all->world->side, x = cell->x * side, y = cell->y * side;
    if (!source->reached || source->points[source->reached - 1].map[0] != '0' + cell->map)
        return (ws_interest){.need = WS_UNNEEDED};
    return ws__interest(mover, (ws_box){x, y, x + side - 1, y + side - 1});
}

static void apply_policy(state *all)
{
    for (int i = 0; i < all->world->cell_count; i++) {
        ws_interest best = {.need = WS_UNNEEDED};
        for (const naive_source *source = all->sources; source < all->sources + all->source_count; source++) {
            ws_interest both[] = {interest_in(all, source, &source->wants, i),
                                  interest_in(all, source, &source->needs, i)};
            for (int j = 0; j < 2; j++)
                best = ws__interest_compare(&both[j], &best) < 0 ? both[j] : best;
        }
        all->interests[i] = best;
        if (best.need != WS_UNNEEDED)
            continue;
        all->figures->unloads += all->resident[i];
        all->figures->cancelled += all->loading == i;
        all->resident[i] = false;
        all->loading = all->loading == i ? NONE : all->loading;
    }
}

static int64_t time_of(const ws_replay_point *point)
{
    return llround(point->time * 1e6);
}

/* To its next point; 0 if it does not walk there. */
static int64_t steps_ahead(const naive_source *source)
{
    if (!source->reached || source->reached == source->count)
        return 0;
    const ws_replay_point *to = &source->points[source->reached], *from = to - 1;
    if (to->time == from->time || strcmp(to->map, from->map) != 0)
        return 0;
    double x = to->position[0] - from->position[0], y = to->position[1] - from->position[1];
    int64_t steps = 1;
    while ((double)(steps * steps) < x * x + y * y)
        steps++;
    return steps;
}

static bool is_due(const state *all, const naive_source *source)
{
    if (source->reached == source->count)
        return false;
    const ws_replay_point *to = &source->points[source->reached];
    int64_t steps = steps_ahead(source), end = time_of(to), start = steps ? time_of(to - 1) : end;
    return all->now == (steps ? start + (end - start) * (source->step + 1) / steps : end);
}

static void show(const state *all, naive_source *source, ws_mover needs)
{
    const ws_replay_point *from = &source->points[source->reached - 1];
    const ws_replay_options *options = all->options;
    int64_t range = from->range < 0 ? options->range : from->range, margin = from->margin;
    if (margin < 0)
        margin = options->margin < 0 ? WS_MAX(range / 2, all->world->side) : options->margin;
    ws_mover wants = {.source = {.position = {source->position[0], source->position[1]},
                                 .range = (uint32_t)range,
                                 .margin = (uint32_t)margin,
                                 .priority = from->priority,
                                 .cone_range = options->cone_range,
                                 .cone_degrees = options->cone_degrees}};
    for (int axis = 0; axis < 2 && steps_ahead(source); axis++)
        wants.source.velocity[axis] = (from[1].position[axis] - from->position[axis]) * 1e6 /
                                      (double)(time_of(from + 1) - time_of(from));
    ws__mover_follow(&wants, &source->wants, source->jumped, (uint32_t)all->world->side);
    source->wants = wants;
    source->needs = needs;
}

static void take_step(const state *all, naive_source *source)
{
    const ws_replay_point *to = &source->points[source->reached];
    int64_t steps = steps_ahead(source), step = ++source->step;
    bool appears = !source->reached, lacks = false;
    source->jumped = !steps;
    for (int axis = 0; axis < 2; axis++)
        source->position[axis] = step >= steps
                                     ? to->position[axis]
                                     : to[-1].position[axis] + (to->position[axis] - to[-1].position[axis]) *
                                                                   (double)step / (double)steps;
    if (step >= steps) {
        source->reached++;
        source->step = 0;
    }
    double x = floor(source->position[0]), y = floor(source->position[1]);
    ws_mover needs = {{.position = {x, y},
                       .range = all->options->need,
                       .priority = source->points[source->reached - 1].priority},
                      {x, y}};
    for (int i = 0; i < all->world->cell_count; i++) {
        source->lacks[i] =
            !appears && !all->resident[i] && interest_in(all, source, &needs, i).need == WS_WANTED;
        lacks |= source->lacks[i];
    }
    if (lacks || source->step % WS_MAX(1, all->world->side / 8) == 0)
        show(all, source, needs);
}

/* `with_jump` asks only about sources that have jumped. */
static bool is_awaited(const state *all, bool with_jump)
{
    for (const naive_source *source = all->sources; source < all->sources + all->source_count; source++)
        for (int i = 0; i < all->world->cell_count; i++)
            if (source->lacks[i] && (source->jumped || !with_jump))
                return true;
    return false;
}

static void receive(state *all, int arrived, uint64_t pause, naive_hitch *hitches)
{
    const naive_cell *cell = &all->world->cells[arrived];
    naive_load load = {.cell = cell, .module_bytes = all->module_bytes[arrived]}, *heaviest = &all->heaviest;
    memcpy(load.brought, all->brought[arrived], sizeof load.brought);
    bool is_lighter =
        heaviest->cell && cell->bytes + load.module_bytes < heaviest->cell->bytes + heaviest->module_bytes;
    if (!is_lighter)
        *heaviest = load;
    bool late = false;
    for (int i = 0; i < all->source_count; i++) {
        naive_source *source = &all->sources[i];
        if (!source->lacks[arrived])
            continue;
        source->lacks[arrived] = false;
        late = true;
        hitches[i].hitch =
            (ws_hitch){.source = (uint64_t)i,
                       .time = (double)all->now / 1e6,
                       .at = {(int64_t)floor(source->position[0]), (int64_t)floor(source->position[1])},
                       .teleport = source->jumped,
                       .late_cells = hitches[i].hitch.late_cells + 1,
                       .late_microseconds = pause};
        hitches[i].late = load;
        hitches[i].behind = is_lighter ? *heaviest : (naive_load){0};
    }
    all->figures->late_cells += late;
}

static void stand_still(state *all, bool appeared)
{
    naive_hitch hitches[MOST_SOURCES] = {0};
    ws_replay_figures *figures = all->figures;
    bool screen = appeared || is_awaited(all, true);
    uint64_t pause = 0, longest = 0;
    all->heaviest.cell = NULL;
    for (int arrived; (screen || is_awaited(all, false)) && tick(all, &arrived);) {
        pause++;
        if (arrived != NONE)
            receive(all, arrived, pause, hitches);
    }
    for (int i = 0; i < all->source_count; i++) {
        ws_hitch *hitch = &hitches[i].hitch;
        if (!hitch->late_cells)
            continue;
        hitch->wait_microseconds = hitch->teleport ? pause : hitch->late_microseconds;
        longest = WS_MAX(longest, hitch->wait_microseconds);
        uint64_t *most = hitch->teleport ? &figures->longest_teleport_microseconds
                                         : &figures->longest_walking_microseconds;
        *most = WS_MAX(*most, hitch->wait_microseconds);
        figures->teleport_hitches += hitch->teleport;
        figures->walking_hitches += !hitch->teleport;
        ck_assert_uint_lt(all->outcome->hitch_count, MOST_HITCHES);
        all->outcome->hitches[all->outcome->hitch_count++] = hitches[i];
    }
    figures->paused_microseconds += longest;
    figures->loading_microseconds += pause - longest;
}

/* Each source that is due takes one step. False if none is. */
static bool take_steps(state *all)
{
    bool moved = false, appeared = false;
    for (naive_source *source = all->sources; source < all->sources + all->source_count; source++) {
        if (is_due(all, source)) {
            moved = true;
            appeared |= !source->reached;
            take_step(all, source);
        }
    }
    if (moved) {
        apply_policy(all);
        stand_still(all, appeared);
    }
    return moved;
}

void naive_replay(const naive_world *world, const naive_route *route, const ws_replay_options *options,
                  naive_outcome *outcome)
{
    *outcome = (naive_outcome){0};
    state all = {.world = world,
                 .options = options,
                 .outcome = outcome,
                 .figures = &outcome->figures,
                 .source_count = route->source_count,
                 .loading = NONE};
    int64_t end = 0;
    for (int i = 0; i < route->source_count; i++) {
        all.sources[i] = (naive_source){.points = route->points[i], .count = route->point_counts[i]};
        end = WS_MAX(end, time_of(&route->points[i][route->point_counts[i] - 1]));
    }
    for (int arrived;; all.now++) {
        while (take_steps(&all))
            continue;
        if (all.now == end)
            break;
        tick(&all, &arrived);
    }
    outcome->figures.route_microseconds = (uint64_t)end;
}
