#include "stream/live/keeper.h"

#include "store/catalog.h"

#include <uv.h>

enum {
    BATCH_NANOSECONDS = 500000000,
    BATCH_BYTES = 2 << 20
};

void ws__keeper_add(ws_keeper *keeper, ws_map_id map, ws_key cell, ws_blob blob, uint32_t stale)
{
    if (!keeper->store)
        return;
    if (keeper->batch.count == 0)
        keeper->batch_started = uv_hrtime();
    blob.bytes = ws__arena_copy(&keeper->arena, blob.bytes, blob.size);
    (void)(blob.bytes && WS_PUSH(&keeper->arena, &keeper->batch, (ws_kept_summary){map, cell, blob, stale}));
}

static void write_batch(const ws_keeper *keeper)
{
    ws_store *store = keeper->store;
    ws__store_begin_write(store);
    if (ws__store_revision(store) != keeper->revision)
        return;
    for (size_t i = 0; i < keeper->batch.count; i++) {
        const ws_kept_summary *kept = &keeper->batch.items[i];
        ws_node node = ws__store_node(store, kept->map, kept->cell);
        if (ws__node_is_current(node)) /* a scan has got there first */
            continue;
        ws__store_put_summary(store, kept->map, kept->cell, node.summary, kept->blob);
        if (kept->stale)
            ws__store_flag_node(store, kept->map, kept->cell, kept->stale);
    }
    ws__store_commit(store, NULL);
}

void ws__keeper_flush(ws_keeper *keeper, bool now)
{
    bool due = now || ws__arena_size(&keeper->arena) > BATCH_BYTES ||
               uv_hrtime() - keeper->batch_started > BATCH_NANOSECONDS;
    if (keeper->batch.count == 0 || !due)
        return;
    if (ws__store_try_lock(keeper->store) && ws__store_try_share(keeper->store))
        write_batch(keeper);
    ws__store_rollback(keeper->store);
    ws__store_unlock(keeper->store);
    ws__arena_free(&keeper->arena);
    *keeper = (ws_keeper){.store = keeper->store, .revision = keeper->revision};
}
