/* Audits a map file and prints its ten worst findings: worst_findings examples/harbour.json */
#include <worldscan.h>

#include <inttypes.h>
#include <stdio.h>

static bool print_finding(void *context, const ws_finding *finding)
{
    fprintf(context, "%s in %s at %d,%d: %s\n", ws_kind_name(finding->kind), finding->map, finding->at.x,
            finding->at.y, finding->message);
    return true;
}

static ws_status print_report(ws_snapshot *snapshot, ws_error *error)
{
    for (uint64_t i = 0; i < ws_snapshot_info(snapshot)->map_count; i++) {
        const ws_map *map = ws_snapshot_map(snapshot, i);
        printf("%s: %" PRIu64 " of %" PRIu64 " tiles reachable\n", map->id, map->reachable_tiles,
               map->walkable_tiles);
    }
    ws_query query = WS_QUERY_INIT;
    query.limit = 10;
    return ws_snapshot_findings(snapshot, &query, print_finding, stdout, error);
}

static ws_status audit(const char *path, ws_error *error)
{
    ws_import_options options = WS_IMPORT_OPTIONS_INIT;
    options.sources = &path;
    options.source_count = 1;

    ws_world *world = NULL;
    ws_snapshot *snapshot = NULL;
    ws_status status = ws_world_open(NULL, WS_OPEN_CREATE, NULL, &world, error);
    if (status == WS_OK)
        status = ws_import(world, &options, NULL, error);
    if (status == WS_OK)
        status = ws_scan(world, NULL, NULL, error);
    if (status == WS_OK)
        status = ws_snapshot_open(world, &snapshot, error);
    if (status == WS_OK) {
        status = print_report(snapshot, error);
        ws_snapshot_close(snapshot);
    }
    ws_world_close(world);
    return status;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: worst_findings MAP_FILE\n", stderr);
        return 2;
    }
    ws_error error;
    if (audit(argv[1], &error) != WS_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    return 0;
}
