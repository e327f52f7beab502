/* A stream, with a record of its events; any failure fails the test. */
#ifndef TEST_WATCHER_H
#define TEST_WATCHER_H

#include "partition/base/list.h"
#include "tests/stream/worlds.h"

typedef struct seen_cell {
    const char *map;
    int32_t x, y;
} seen_cell;

typedef WS_LIST(seen_cell) seen_cells;
typedef WS_LIST(const char *) finding_lines;

typedef struct watcher {
    ws_stream *stream;
    ws_arena arena;
    seen_cells resident, loads;
    finding_lines findings;
} watcher;

/* `options` need no callback. A load of a resident cell, or an unload of another, fails the test. */
void watch(watcher *seen, ws_world *world, ws_stream_options options);
void stop_watching(watcher *seen);

ws_stream_source source_at(const char *map, double x, double y, uint32_t range, uint32_t margin);

/* Sets source 0 and waits until all is analysed. */
void go_to(watcher *seen, ws_stream_source source);
void place(const watcher *seen, uint64_t id, ws_stream_source source);
void wait_until(const watcher *seen, ws_stream_goal goal);

bool is_resident(const watcher *seen, int32_t x, int32_t y);

/* What a stream and the naive audit must agree on. */
const char *finding_line(const ws_finding *finding, ws_arena *arena);

/* How many findings so far have a line that starts so. */
size_t count_findings(const watcher *seen, const char *start);

#endif
