/* Where a world's content comes from: the files that were read, and the edits and scans since. */
#include "store/edits.h"
#include "store/history.h"
#include "stream/paths.h"
#include "stream/snapshot/snapshot.h"

ws_status ws_snapshot_edits(ws_snapshot *snapshot, ws_edit_visitor visit, void *context, ws_error *error)
{
    ws_store *store = snapshot->world->store;
    ws_arena arena = {0};
    ws_stored_edit edit;
    for (uint64_t number = 1; ws__store_edit(store, number, &arena, &edit); number++) {
        edit.record.options = &edit.options;
        if (!visit(context, &edit.record))
            break;
        ws__arena_reset(&arena);
    }
    ws__arena_free(&arena);
    return ws__store_check(store, error);
}

ws_status ws_snapshot_history(ws_snapshot *snapshot, uint64_t limit, ws_scan_visitor visit, void *context,
                              ws_error *error)
{
    ws__store_visit_scans(snapshot->world->store, limit, visit, context);
    return ws__store_check(snapshot->world->store, error);
}

ws_status ws_snapshot_files(ws_snapshot *snapshot, ws_path_visitor visit, void *context, ws_error *error)
{
    ws_store *store = snapshot->world->store;
    ws_arena arena = {0};
    ws_paths paths;
    ws__store_files(store, &arena, &paths);
    for (size_t i = 0; i < paths.count; i++) {
        if (ws__is_generated_path(paths.items[i]))
            continue;
        const char *path = ws__path_from_here(snapshot->world->folder, paths.items[i], &arena);
        if (arena.failed)
            ws__store_out_of_memory(store);
        if (ws__store_check(store, NULL) != WS_OK || !visit(context, path))
            break;
    }
    ws__arena_free(&arena);
    return ws__store_check(store, error);
}
