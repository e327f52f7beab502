#include "partition/base/list.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The readers share a function. Each has a row, so that its own seeds and words get a whole run. */
static const fuzz_target targets[] = {
    {"rules", fuzz_sources, NULL},         {"grids", fuzz_sources, NULL},
    {"tiled", fuzz_sources, NULL},         {"ldtk", fuzz_sources, NULL},
    {"routes", fuzz_route, NULL},          {"baseline", fuzz_baseline, NULL},
    {"heightmap", fuzz_sources, NULL},     {"doom", fuzz_sources, NULL},
    {"vox", fuzz_sources, NULL},           {"blobs", fuzz_blob, fuzz_make_blobs},
    {"parts", fuzz_part, fuzz_make_parts},
};

bool fuzz_is_thorough;

const fuzz_target *fuzz_target_at(size_t index)
{
    return index < WS_COUNT_OF(targets) ? &targets[index] : NULL;
}

void fuzz_fail(const char *file, int line, const char *what)
{
    fprintf(stderr, "%s:%d: not so: %s\n", file, line, what);
    abort();
}

ws_status fuzz_outcome(ws_status status, const ws_error *error)
{
    if (status != WS_OK && status != WS_BAD_INPUT && status != WS_INTERRUPTED)
        fuzz_fail(__FILE__, __LINE__, error->message);
    FUZZ_REQUIRE(status == WS_OK || (error->status == status && error->message[0]));
    return status;
}

void fuzz_write_file(const char *path, ws_blob content)
{
    FILE *file = fopen(path, "wb");
    FUZZ_REQUIRE(file);
    FUZZ_REQUIRE(!content.size || fwrite(content.bytes, 1, content.size, file) == content.size);
    FUZZ_REQUIRE(fclose(file) == 0);
}

ws_world *fuzz_scanned_world(const char *path, const char *source, uint32_t cell_side)
{
    ws_import_options import = WS_IMPORT_OPTIONS_INIT;
    import.sources = &source;
    import.source_count = 1;
    import.cell_side = cell_side;
    ws_world *world;
    FUZZ_REQUIRE(ws_world_open(path, WS_OPEN_CREATE, NULL, &world, NULL) == WS_OK);
    FUZZ_REQUIRE(ws_import(world, &import, NULL, NULL) == WS_OK && ws_scan(world, NULL, NULL, NULL) == WS_OK);
    return world;
}

static bool check_finding(void *context, const ws_finding *finding)
{
    int *left = context;
    FUZZ_REQUIRE(strlen(finding->id) > 0 && strlen(finding->message) > 0);
    FUZZ_REQUIRE(finding->bounds.x0 <= finding->bounds.x1 && finding->bounds.y0 <= finding->bounds.y1);
    return --*left > 0;
}

ws_status fuzz_judge(ws_world *world, const ws_baseline *baseline, ws_error *error)
{
    ws_gate_options options = WS_GATE_OPTIONS_INIT;
    options.baseline = baseline;
    options.today = "2030-01-31";
    ws_query query = WS_QUERY_INIT;
    query.standings = (1U << WS_STANDING_LIMIT) - 1;
    ws_snapshot *snapshot;
    const ws_gate *gate;
    int findings_left = 32;
    WS_TRY(ws_snapshot_open(world, &snapshot, error));
    ws_status status = ws_snapshot_gate(snapshot, &options, &gate, error);
    if (status == WS_OK)
        status = ws_snapshot_findings(snapshot, &query, check_finding, &findings_left, error);
    ws_snapshot_close(snapshot);
    return status;
}
