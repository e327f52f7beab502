/* A program against version 1.0. It runs beside that version's files, and must keep printing client.txt. */
#include "worldscan.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static ws_error error;

static void must(ws_status status)
{
    if (status != WS_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

static void print_defaults(void)
{
    ws_generate_options generation = WS_GENERATE_OPTIONS_INIT;
    ws_plot_query plots = WS_PLOT_QUERY_INIT;
    ws_view_options view = WS_VIEW_OPTIONS_INIT;
    ws_stream_options stream = WS_STREAM_OPTIONS_INIT;
    ws_stream_source source = WS_STREAM_SOURCE_INIT;
    ws_replay_point point = WS_REPLAY_POINT_INIT;
    ws_replay_options replay = WS_REPLAY_OPTIONS_INIT;
    printf("generate %s %u %" PRIu64 "\n", generation.kind, generation.side, generation.seed);
    printf("edit %" PRIu64 "\n", WS_EDIT_OPTIONS_INIT.max_tiles);
    printf("shards %u\n", WS_SHARD_OPTIONS_INIT.count);
    printf("plots %d %d %u\n", plots.box.x0, plots.box.y1, plots.stride);
    printf("view %" PRIu64 " %d %d %d %d\n", view.cache_bytes, view.box.x0, view.box.y1, view.z0, view.z1);
    printf("stream %" PRIu64 " %u\n", stream.cache_bytes, stream.block_side);
    printf("source %u %u %g\n", source.range, source.margin, source.cone_degrees);
    printf("point %" PRId64 " %" PRId64 "\n", point.range, point.margin);
    printf("replay %u %" PRId64 " %g\n", replay.range, replay.margin, replay.cone_degrees);
}

static bool print_finding(void *context, const ws_finding *finding)
{
    (void)context;
    printf("%s %s %s %" PRIu64, finding->id, ws_severity_name(finding->severity),
           ws_standing_name(finding->standing), finding->tiles);
    if (finding->advice)
        printf(" holds %" PRIu64 " opens by %u", finding->advice->held_count, finding->advice->tiles_to_open);
    if (finding->overrun)
        printf(" %s %" PRIu64 " %s", ws_measure_name(finding->overrun->measure), finding->overrun->amount,
               finding->overrun->heaviest[0]->module);
    return putchar('\n') != EOF;
}

static bool print_surface(void *context, const ws_surface *surface)
{
    (void)context;
    return printf("surface %d %s %d\n", surface->at.z, surface->module, surface->reachable == WS_ANSWER_YES) >
           0;
}

static bool count_unreachable(void *count, const ws_plot *plot)
{
    for (uint32_t i = 0; i < plot->firsts[(size_t)plot->width * plot->height]; i++)
        *(int *)count += (plot->slabs[i].flags & WS_SLAB_UNREACHABLE) != 0;
    return true;
}

static bool print_edit(void *context, const ws_edit_record *record)
{
    (void)context;
    return printf("edit %" PRIu64 " %s %d %d %d\n", record->number, record->options->map,
                  (int)record->options->operation, (int)record->options->shape, record->undone) > 0;
}

static bool print_viewpoint(void *context, const ws_viewpoint *seen)
{
    (void)context;
    return printf("sees %" PRIu64 " %" PRIu64 "\n", seen->planes->amount, seen->cost->amount) > 0;
}

static void read_results(ws_world *world)
{
    ws_snapshot *snapshot;
    ws_baseline *baseline;
    const ws_gate *gate;
    const ws_map *town;
    must(ws_baseline_open("accepted.baseline", &baseline, &error));
    must(ws_snapshot_open(world, &snapshot, &error));
    must(ws_snapshot_find_map(snapshot, "town", &town, &error));
    ws_gate_options judging = WS_GATE_OPTIONS_INIT;
    judging.baseline = baseline;
    judging.today = "2030-01-31";
    must(ws_snapshot_gate(snapshot, &judging, &gate, &error));
    printf("%" PRIu64 " maps, %" PRIu64 " failing, %" PRIu64 " walkable, waived: %s\n",
           ws_snapshot_info(snapshot)->map_count, gate->failing, town->walkable_tiles,
           gate->waivers[1]->reason);
    ws_query query = WS_QUERY_INIT;
    query.map = "town";
    query.place = WS_PLACE_BOX;
    query.box = (ws_box){-3, -2, 4, 3};
    must(ws_snapshot_findings(snapshot, &query, print_finding, NULL, &error));
    must(ws_snapshot_surfaces(snapshot, town, 0, 2, print_surface, NULL, &error));
    must(ws_snapshot_edits(snapshot, print_edit, NULL, &error));
    must(ws_snapshot_viewpoint(snapshot, town, &WS_VIEW_OPTIONS_INIT, (ws_point){3, -1, 0}, 90,
                               print_viewpoint, NULL, &error));
    int unreachable = 0;
    must(ws_snapshot_plots(snapshot, town, &WS_PLOT_QUERY_INIT, count_unreachable, &unreachable, &error));
    printf("%d unreachable\n", unreachable);
    ws_snapshot_close(snapshot);
    ws_baseline_close(baseline);
}

static void change(ws_world *world)
{
    ws_import_options import = WS_IMPORT_OPTIONS_INIT;
    import.sources = (const char *[]){"maps"};
    import.source_count = 1;
    ws_work work = WS_WORK_INIT;
    must(ws_import(world, &import, &work, &error));
    ws_edit_options edit = WS_EDIT_OPTIONS_INIT;
    edit.map = "town";
    edit.module = "floor";
    edit.box = (ws_box){1, 3, 1, 3};
    const ws_edit_record *record;
    must(ws_edit(world, &edit, &record, &error));
    print_edit(NULL, record);
    must(ws_scan(world, &WS_SCAN_OPTIONS_INIT, &work, &error));
    ws_verification totals = WS_VERIFICATION_INIT;
    must(ws_verify(world, NULL, NULL, &totals, &error));
    printf("%" PRIu64 " maps, %" PRIu64 " cells, %" PRIu64 " sound\n", work.maps_imported, work.cells_total,
           totals.cells);
    must(ws_world_copy(world, "copy.wsdb", &WS_COPY_OPTIONS_INIT, NULL, &error));
}

static void count_load(void *loads, const ws_event *event)
{
    *(int *)loads += event->kind == WS_EVENT_LOAD;
}

static void stream_town(ws_world *world)
{
    int loads = 0;
    ws_stream *stream;
    ws_stream_options options = WS_STREAM_OPTIONS_INIT;
    options.context = &loads;
    options.on_event = count_load;
    must(ws_stream_open(world, &options, &stream, &error));
    ws_stream_source player = WS_STREAM_SOURCE_INIT;
    player.map = "town";
    must(ws_stream_set_source(stream, 1, &player, &error));
    must(ws_stream_wait(stream, WS_UNTIL_ANALYZED, &error));
    ws_tile tile = WS_TILE_INIT;
    if (ws_stream_tile(stream, "town", 0, 2, &tile))
        printf("%d loads, %s at %d\n", loads, tile.module, tile.floor);
    ws_stream_close(stream);
}

int main(void)
{
    ws_world *world;
    print_defaults();
    must(ws_world_open("world.wsdb", WS_OPEN_WRITE, &WS_OBSERVER_INIT, &world, &error));
    must(ws_scan(world, NULL, NULL, &error));
    read_results(world);
    change(world);
    stream_town(world);
    ws_world_close(world);
    return 0;
}
