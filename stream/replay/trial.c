/* One pass along the route: the sources move, the channel works, and the route pauses for what is missing. */
#include "stream/replay/channel.h"
#include "stream/replay/replay.h"
#include "stream/spell/demand.h"

#include <math.h>

enum {
    MOVES_A_REPORT = 256 /* of progress */
};

/* A cell that a walker needs, and that was not there. */
typedef struct lack {
    const ws_walker *walker;
    const ws_parcel *parcel;
} lack;

typedef struct trial {
    ws_replay *replay;
    ws_replay_figures *figures;
    ws_hitches *hitches;
    ws_arena arena;
    ws_channel channel;
    ws_walker *walkers;
    size_t walker_count;
    uint64_t now;        /* microseconds on the route */
    WS_LIST(lack) lacks; /* at this moment, walker by walker */
} trial;

static void find_lacks(trial *run, const ws_walker *walker)
{
    const ws_map_setup *map = walker->map;
    ws_mover needs = ws__walker_needs(walker);
    ws_box cells = ws__mover_squares(&needs, map->stored->extent.bounds, map->model.side);
    for (int64_t y = cells.y0; y <= cells.y1; y++) {
        for (int64_t x = cells.x0; x <= cells.x1; x++) {
            const ws_parcel *parcel = ws__stock_parcel(&run->replay->stock, map, x, y);
            if (parcel && !parcel->resident && ws__interest(&needs, parcel->square).need == WS_WANTED)
                (void)WS_PUSH(&run->arena, &run->lacks, (lack){walker, parcel});
        }
    }
}

/* Returns whether a source has appeared. */
static bool move_walkers(trial *run)
{
    bool plans = false, appeared = false;
    run->lacks.count = 0;
    for (ws_walker *walker = run->walkers; walker < run->walkers + run->walker_count; walker++) {
        if (walker->due != run->now)
            continue;
        bool updates = ws__walker_move(walker);
        size_t before = run->lacks.count;
        if (walker->move == WS_APPEARED)
            appeared = true;
        else
            find_lacks(run, walker);
        if (updates || run->lacks.count > before) {
            ws__walker_show(walker);
            plans = true;
        }
    }
    if (plans)
        ws__channel_plan(&run->channel, run->walkers, run->walker_count);
    run->replay->effort += 1 + (plans ? run->channel.active.count : 0);
    return appeared;
}

static const ws_cell_load *describe_load(ws_replay *replay, const ws_parcel *parcel)
{
    ws_blame blame = {0};
    for (size_t i = 0; i < parcel->assets.count; i++) {
        const ws_asset *asset = &parcel->assets.items[i];
        if (asset->came_along)
            ws__blame_next(&blame, (ws_share){asset->entry->module, asset->entry->memory, asset->placements});
    }
    ws_cell_load load = {.map = parcel->map->stored->header.id,
                         .cell_bytes = parcel->stored_bytes,
                         .module_bytes = parcel->module_bytes,
                         .heaviest = ws__spell_blame(replay->stock.store, &blame, &replay->arena)};
    ws__key_corner(parcel->key, &load.cell[0], &load.cell[1]);
    return ws__arena_copy(&replay->arena, &load, sizeof load);
}

static void list_hitch(trial *run, lack last, uint64_t late_cells, uint64_t wait)
{
    ws_replay *replay = run->replay;
    const double *position = last.walker->position;
    ws_hitch hitch = {.source = (uint64_t)(last.walker - run->walkers),
                      .time = (round(replay->first_time * 1e6) + (double)run->now) / 1e6,
                      .at = {(int64_t)floor(position[0]), (int64_t)floor(position[1])},
                      .teleport = last.walker->move == WS_JUMPED,
                      .late_cells = late_cells,
                      .late_microseconds = last.parcel->arrived_after,
                      .wait_microseconds = wait,
                      .late = describe_load(replay, last.parcel)};
    if (last.parcel->behind != last.parcel)
        hitch.behind = describe_load(replay, last.parcel->behind);
    (void)WS_PUSH(&replay->arena, run->hitches, ws__arena_copy(&replay->arena, &hitch, sizeof hitch));
}

/* Of the lacks of one walker. Returns its wait. */
static uint64_t note_hitch(trial *run, const lack *lacks, size_t count, uint64_t pause)
{
    lack last = lacks[0];
    for (size_t i = 1; i < count; i++)
        if (lacks[i].parcel->arrived_after > last.parcel->arrived_after)
            last = lacks[i];
    ws_replay_figures *figures = run->figures;
    bool jumped = last.walker->move == WS_JUMPED;
    uint64_t wait = jumped ? pause : last.parcel->arrived_after;
    uint64_t *longest =
        jumped ? &figures->longest_teleport_microseconds : &figures->longest_walking_microseconds;
    *longest = WS_MAX(*longest, wait);
    ++*(jumped ? &figures->teleport_hitches : &figures->walking_hitches);
    if (run->hitches)
        list_hitch(run, last, count, wait);
    return wait;
}

static bool is_lacked(const trial *run, const ws_parcel *parcel)
{
    for (size_t i = 0; i < run->lacks.count; i++)
        if (run->lacks.items[i].parcel == parcel)
            return true;
    return false;
}

/* Until nothing is lacking or, behind a screen, until nothing is left to load. Returns how long that took. */
static uint64_t load_while_paused(trial *run, bool screen)
{
    uint64_t pause = 0;
    const ws_parcel *heaviest = NULL;
    for (size_t first_missing = 0; screen || first_missing < run->lacks.count;) {
        ws_parcel *arrived;
        pause = ws__capped_sum(pause, ws__channel_work(&run->channel, WS_NEVER, &arrived));
        if (!arrived)
            break;
        if (!heaviest || ws__load_bytes(arrived) >= ws__load_bytes(heaviest))
            heaviest = arrived;
        arrived->behind = heaviest;
        arrived->arrived_after = pause;
        run->figures->late_cells += is_lacked(run, arrived);
        while (first_missing < run->lacks.count && run->lacks.items[first_missing].parcel->resident)
            first_missing++;
    }
    return pause;
}

static void pause_route(trial *run, bool appeared)
{
    const lack *lacks = run->lacks.items;
    bool screen = appeared;
    for (size_t i = 0; i < run->lacks.count; i++)
        screen |= lacks[i].walker->move == WS_JUMPED;
    uint64_t pause = load_while_paused(run, screen), longest = 0;
    for (size_t first = 0, end = 0; first < run->lacks.count; first = end) {
        while (end < run->lacks.count && lacks[end].walker == lacks[first].walker)
            end++;
        uint64_t wait = note_hitch(run, lacks + first, end - first, pause);
        longest = WS_MAX(longest, wait);
    }
    ws_replay_figures *figures = run->figures;
    figures->paused_microseconds = ws__capped_sum(figures->paused_microseconds, longest);
    figures->loading_microseconds = ws__capped_sum(figures->loading_microseconds, pause - longest);
}

/* False at the end of the route. */
static bool await_next_move(trial *run)
{
    uint64_t due = WS_NEVER;
    for (size_t i = 0; i < run->walker_count; i++)
        due = WS_MIN(due, run->walkers[i].due);
    while (due != WS_NEVER && run->now < due) {
        ws_parcel *arrived;
        uint64_t spent = ws__channel_work(&run->channel, due - run->now, &arrived);
        run->now = spent ? run->now + spent : due;
    }
    return due != WS_NEVER;
}

static ws_status follow_route(trial *run, ws_error *error)
{
    ws_replay *replay = run->replay;
    for (uint64_t moves = 0; (run->hitches || !run->figures->walking_hitches) && await_next_move(run);
         moves++) {
        if (moves % MOVES_A_REPORT == 0) {
            WS_TRY(ws__store_check(replay->stock.store, error));
            WS_TRY(ws__progress(&replay->world->observer, "replay", 0, 0, error));
        }
        pause_route(run, move_walkers(run));
    }
    run->figures->route_microseconds = run->now;
    return run->arena.failed ? WS_OUT_OF_MEMORY(error) : ws__store_check(replay->stock.store, error);
}

ws_status ws__replay_try(ws_replay *replay, const ws_replay_options *options, ws_replay_figures *figures,
                         ws_hitches *hitches, ws_error *error)
{
    *figures = (ws_replay_figures){0};
    trial run = {.replay = replay,
                 .figures = figures,
                 .hitches = hitches,
                 .walker_count = replay->sources.count,
                 .channel = {.stock = &replay->stock, .bandwidth = options->bandwidth, .figures = figures}};
    run.walkers = WS_NEW(&run.arena, ws_walker, run.walker_count);
    for (size_t i = 0; run.walkers && i < run.walker_count; i++)
        run.walkers[i] = ws__walker(&replay->sources.items[i], options, replay->first_time);
    ws_status status = run.walkers ? follow_route(&run, error) : WS_OUT_OF_MEMORY(error);
    ws__channel_free(&run.channel);
    ws__arena_free(&run.arena);
    return status;
}
