/* /api/status, and the revision that tells a page when to load again. */
#include "tools/serve/call.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

typedef struct state_digest {
    uint64_t hash, last_scan;
} state_digest;

static void mix(state_digest *digest, const void *bytes, size_t size)
{
    digest->hash = XXH64(bytes, size, digest->hash);
}

static bool mix_scan(void *context, const ws_scan_record *scan)
{
    state_digest *digest = context;
    digest->last_scan = scan->number;
    mix(digest, scan->time, strlen(scan->time));
    mix(digest, &scan->walkable_tiles, sizeof scan->walkable_tiles);
    mix(digest, scan->finding_counts, sizeof scan->finding_counts);
    return true;
}

/* The file's times are left out: they change all through a scan, while readers still see the former one. */
ws_status call_revision(call *now, phrase *revision, uint64_t *last_scan)
{
    const report *run = &now->current.report;
    const ws_world_info *info = ws_snapshot_info(run->snapshot);
    state_digest digest = {0};
    ws_status status = ws_snapshot_history(run->snapshot, 1, mix_scan, &digest, run->error);
    struct stat file;
    const uint64_t facts[] = {stat(run->world_path, &file) == 0 ? file.st_ino : 0,
                              info->stale,
                              info->cell_side,
                              info->map_count,
                              info->cell_count,
                              info->marker_count,
                              info->link_count};
    mix(&digest, facts, sizeof facts);
    *revision = phrase_of("%" PRIu64 "-%016" PRIx64, digest.last_scan, digest.hash);
    *last_scan = digest.last_scan;
    return status;
}

ws_status answer_status(call *now)
{
    phrase revision;
    uint64_t last_scan;
    ws_status status = call_open(now);
    if (status != WS_OK || (status = call_revision(now, &revision, &last_scan)) != WS_OK)
        return status;
    const report *run = &now->current.report;
    const ws_world_info *info = ws_snapshot_info(run->snapshot);
    json_writer json = call_begin_document(now).json;
    json_string(&json, "revision", revision.text);
    json_count(&json, "scan", last_scan);
    json_bool(&json, "scanned", info->scanned);
    json_bool(&json, "stale", info->stale);
    json_string(&json, "name", path_name(run->world_path));
    json_bool(&json, "hasRoute", now->shared->args->route);
    json_bool(&json, "hasBaseline", now->shared->args->baseline);
    json_end_object(&json);
    return WS_OK;
}
