#include "tests/live/watcher.h"

const char *finding_line(const ws_finding *finding, ws_arena *arena)
{
    ws_box box = finding->bounds;
    return ws__arena_format(
        arena, "%s at %d,%d,%d of %s: %llu tiles in %d,%d,%d,%d, depth %llu, reuse %u, volume %llu, %s %s",
        ws_kind_name(finding->kind), finding->at.x, finding->at.y, finding->at.z, finding->map,
        (unsigned long long)finding->tiles, box.x0, box.y0, box.x1, box.y1,
        (unsigned long long)finding->depth, finding->reuse_permille, (unsigned long long)finding->volume,
        finding->name ? finding->name : "", finding->reason ? finding->reason : "");
}

static seen_cell *find_resident(const watcher *seen, const char *map, int32_t x, int32_t y)
{
    for (size_t i = 0; i < seen->resident.count; i++) {
        seen_cell *cell = &seen->resident.items[i];
        if (cell->x == x && cell->y == y && (!map || strcmp(cell->map, map) == 0))
            return cell;
    }
    return NULL;
}

static void record(void *context, const ws_event *event)
{
    watcher *seen = context;
    if (event->kind == WS_EVENT_FINDING) {
        (void)WS_PUSH(&seen->arena, &seen->findings, finding_line(event->finding, &seen->arena));
        return;
    }
    seen_cell *resident = find_resident(seen, event->map, event->cell[0], event->cell[1]);
    seen_cell cell = {event->map, event->cell[0], event->cell[1]};
    if ((resident != NULL) != (event->kind == WS_EVENT_UNLOAD))
        ck_abort_msg("cell (%d, %d) is %s twice", cell.x, cell.y, resident ? "loaded" : "unloaded");
    if (resident)
        *resident = seen->resident.items[--seen->resident.count];
    else
        (void)(WS_PUSH(&seen->arena, &seen->resident, cell) && WS_PUSH(&seen->arena, &seen->loads, cell));
}

void watch(watcher *seen, ws_world *world, ws_stream_options options)
{
    *seen = (watcher){0};
    options.context = seen;
    options.on_event = record;
    ws_error error;
    assert_ok(ws_stream_open(world, &options, &seen->stream, &error));
}

void stop_watching(watcher *seen)
{
    ws_stream_close(seen->stream);
    ck_assert(!seen->arena.failed);
    ws__arena_free(&seen->arena);
}

ws_stream_source source_at(const char *map, double x, double y, uint32_t range, uint32_t margin)
{
    ws_stream_source source = WS_STREAM_SOURCE_INIT;
    source.map = map;
    source.position[0] = x;
    source.position[1] = y;
    source.range = range;
    source.margin = margin;
    return source;
}

void place(const watcher *seen, uint64_t id, ws_stream_source source)
{
    ws_error error;
    assert_ok(ws_stream_set_source(seen->stream, id, &source, &error));
}

void wait_until(const watcher *seen, ws_stream_goal goal)
{
    ws_error error;
    assert_ok(ws_stream_wait(seen->stream, goal, &error));
}

void go_to(watcher *seen, ws_stream_source source)
{
    place(seen, 0, source);
    wait_until(seen, WS_UNTIL_ANALYZED);
}

bool is_resident(const watcher *seen, int32_t x, int32_t y)
{
    return find_resident(seen, NULL, x, y) != NULL;
}

size_t count_findings(const watcher *seen, const char *start)
{
    size_t count = 0;
    for (size_t i = 0; i < seen->findings.count; i++)
        count += strncmp(seen->findings.items[i], start, strlen(start)) == 0;
    return count;
}
