#include "tools/cli/session.h"

#include "tools/base/failure.h"
#include "tools/base/geometry.h"
#include "tools/cli/outputs.h"

#include <math.h>
#include <unistd.h>

enum {
    DEFAULT_LIMIT = 100
};

static volatile sig_atomic_t interrupted;

static void note_interruption(int signal_number)
{
    interrupted = signal_number;
}

static void take_signals(void)
{
    /* Without SA_RESTART, so that a read or write that waits on a pipe ends too. */
    struct sigaction stop = {.sa_handler = note_interruption};
    sigemptyset(&stop.sa_mask);
    sigaction(SIGINT, &stop, NULL);
    sigaction(SIGTERM, &stop, NULL);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) /* as nohup leaves it */
        sigaction(SIGHUP, &stop, NULL);
    /* These become failed writes. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

static void begin_report(session *current, const char *const *command_line)
{
    const number_value *limit = &current->args.limit;
    current->report = (report){.subject = current->args.command->subject,
                               .baseline_path = current->args.baseline,
                               .work = WS_WORK_INIT,
                               .query = WS_QUERY_INIT,
                               .limit_chosen = limit->given,
                               .command_line = command_line,
                               .operands = current->args.operands,
                               .verbose = current->args.verbose,
                               .rules_given = current->args.rules,
                               .interrupted = &interrupted,
                               .error = &current->error};
    current->report.query.limit = limit->given ? limit->value : DEFAULT_LIMIT;
    current->report.query.explain_all = current->args.explain;
    current->started = seconds_now();
    current->progress = (progress_bar){.out = &current->messages};
}

void session_begin(session *current, const char *const *command_line)
{
    begin_report(current, command_line);
    sink_init(&current->messages, STDERR_FILENO, current->args.colour);
    take_signals();
}

void session_begin_captured(session *current, const char *const *command_line, sink *capture)
{
    static const sig_atomic_t never;
    begin_report(current, command_line);
    current->report.interrupted = &never;
    current->capture = capture;
    sink_init_discarding(&current->messages);
}

void session_end(session *current)
{
    session_close_snapshot(current);
    ws_world_close(current->world);
    current->world = NULL;
    ws_baseline_close(current->baseline);
    current->baseline = NULL;
    progress_clear(&current->progress);
}

void session_tell(session *current, text_style style, const char *label, const char *message)
{
    progress_clear(&current->progress);
    text_put(&current->messages, STYLE_PLAIN, "worldscan: ");
    text_print(&current->messages, style, "%s: ", label);
    text_put(&current->messages, STYLE_PLAIN, message);
    text_end_line(&current->messages);
    sink_flush(&current->messages);
}

static void observe_warning(void *context, const char *message)
{
    session_tell(context, STYLE_WARNING, "warning", message);
}

static bool observe_progress(void *context, const ws_progress *progress)
{
    session *current = context;
    if (current->while_busy.call)
        return current->while_busy.call(current->while_busy.context);
    progress_update(&current->progress, progress);
    return !*current->report.interrupted;
}

ws_observer session_observer(session *current)
{
    ws_observer observer = WS_OBSERVER_INIT;
    observer.context = current;
    observer.warn = observe_warning;
    observer.progress = observe_progress;
    return observer;
}

ws_status session_open_world(session *current, const char *path, ws_open_mode mode)
{
    current->report.world_path = path;
    if (current->args.whole_baseline && !current->args.baseline)
        return fail(&current->error, WS_BAD_INPUT, "--whole-baseline needs --baseline FILE");
    ws_status status = outputs_check(current);
    if (status == WS_OK && current->args.baseline)
        status = ws_baseline_open(current->args.baseline, &current->baseline, &current->error);
    if (status != WS_OK)
        return status;
    ws_observer observer = session_observer(current);
    status = ws_world_open(path, mode, &observer, &current->world, &current->error);
    current->world_refused = status != WS_OK;
    return status;
}

ws_status session_open_snapshot(session *current)
{
    if (current->report.snapshot)
        return WS_OK;
    return ws_snapshot_open(current->world, &current->report.snapshot, &current->error);
}

void session_close_snapshot(session *current)
{
    if (current->report.snapshot)
        ws_snapshot_close(current->report.snapshot);
    current->report.snapshot = NULL;
    current->report.gate = NULL;
}

ws_status session_find_map(session *current, const char *id, const ws_map **map)
{
    ws_error cause;
    ws_status status = session_open_snapshot(current);
    if (status != WS_OK || ws_snapshot_find_map(current->report.snapshot, id, map, &cause) == WS_OK)
        return status;
    return fail(&current->error, cause.status, "%s%s", id ? "" : "--map is missing: ", cause.message);
}

ws_status session_require_results(session *current, const ws_map *map)
{
    const char *world = current->report.world_path;
    if (!ws_snapshot_info(current->report.snapshot)->scanned)
        return fail(&current->error, WS_NOT_SCANNED, "%s has not been scanned; run: worldscan scan %s", world,
                    world);
    if (map && !map->scanned)
        return fail(&current->error, WS_NOT_SCANNED,
                    "the map \"%s\" has not been scanned; run: worldscan scan %s", map->id, world);
    return WS_OK;
}

ws_status session_require_current(session *current)
{
    const char *world = current->report.world_path;
    ws_status status = session_require_results(current, NULL);
    if (status == WS_OK && ws_snapshot_info(current->report.snapshot)->stale)
        return fail(&current->error, WS_NOT_SCANNED,
                    "%s has changed since its last scan; run: worldscan scan %s", world, world);
    return status;
}

void session_warn_of_results(session *current, const ws_map *map, const char *consequence)
{
    if (session_require_results(current, map) == WS_OK && session_require_current(current) == WS_OK)
        return;
    ws_error warning;
    fail(&warning, WS_NOT_SCANNED, "%s: %s", consequence, current->error.message);
    session_tell(current, STYLE_WARNING, "warning", warning.message);
}

ws_status session_judge(session *current)
{
    ws_gate_options options = WS_GATE_OPTIONS_INIT;
    options.baseline = current->baseline;
    options.today = current->args.today;
    return ws_snapshot_gate(current->report.snapshot, &options, &current->report.gate, &current->error);
}

ws_status session_find_tile(session *current, const ws_map *map, const double *place, size_t count,
                            ws_point *tile)
{
    if (current->args.source_units)
        return ws_from_source(map->transform, place, count, tile, &current->error);
    *tile = (ws_point){(int32_t)place[0], (int32_t)place[1], count > 2 ? (int32_t)place[2] : INT32_MAX};
    return WS_OK;
}

/* Of the shorter side, so that a radius in the source's units leaves nothing out. */
static double tile_length(const ws_transform *transform)
{
    return fmin(vector_length(transform->x_axis), vector_length(transform->y_axis));
}

uint32_t session_find_radius(const session *current, const ws_map *map, double length)
{
    return (uint32_t)fmin(round(length / (current->args.source_units ? tile_length(map->transform) : 1)),
                          UINT32_MAX);
}

typedef struct storey_search {
    int64_t height, slack;
    bool found;
    int32_t floor;
} storey_search;

/* Surfaces come from the lowest up, and that one is the fallback. */
static bool consider_surface(void *context, const ws_surface *surface)
{
    storey_search *search = context;
    int64_t over = surface->at.z - search->height;
    if (!search->found || over <= 0 || (over <= search->slack && over < search->height - search->floor))
        search->floor = surface->at.z;
    search->found = true;
    return true;
}

/* A tile's floor is rounded, and on a slope may lie over a point of that slope. */
static ws_status find_surface(session *current, const ws_map *map, ws_point at, storey_search *search)
{
    *search = (storey_search){.height = at.z};
    if (current->args.source_units) {
        const ws_map_rules *rules;
        ws_status status = ws_snapshot_rules(current->report.snapshot, map, &rules, &current->error);
        if (status != WS_OK)
            return status;
        search->slack = rules->step_up;
    }
    return ws_snapshot_surfaces(current->report.snapshot, map, at.x, at.y, consider_surface, search,
                                &current->error);
}

ws_status session_lift_onto_surface(session *current, const ws_map *map, ws_point *at)
{
    storey_search search;
    ws_status status = find_surface(current, map, *at, &search);
    if (status == WS_OK && search.found && search.floor > at->z &&
        search.floor - search.height <= search.slack)
        at->z = search.floor;
    return status;
}

ws_status session_choose_point(session *current, const ws_map *map)
{
    report *run = &current->report;
    const coordinates_value *place = &current->args.at;
    ws_point at;
    ws_status status = session_find_tile(current, map, place->values, place->count, &at);
    if (status != WS_OK)
        return status;
    run->point_map = map;
    run->query.place = WS_PLACE_BOX;
    run->query.box = (ws_box){at.x, at.y, at.x, at.y};
    run->floor = INT32_MAX;
    if (place->count == 2)
        return WS_OK;
    storey_search search;
    status = find_surface(current, map, at, &search);
    run->has_floor = search.found;
    if (search.found)
        run->floor = search.floor;
    return status;
}

/* `map` stays NULL for every map. */
ws_status session_choose_map(session *current, const ws_map **map)
{
    const arguments *args = &current->args;
    return args->map || args->at.text || args->source_units ? session_find_map(current, args->map, map)
                                                            : WS_OK;
}
