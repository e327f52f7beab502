#include "stream/scan/ascent.h"

static bool summarize_leaf(ws_ascent *ascent, ws_worker *worker, ws_key key, ws_node node,
                           ws_summary *summary)
{
    const ws_model *model = &ascent->map->model;
    ws_arena *scratch = &worker->scratch;
    ws__arena_reset(scratch);
    uint32_t facets = node.summary ? node.stale & WS_ALL_FACETS : WS_ALL_FACETS;
    if (facets == WS_ALL_FACETS ||
        !ws__summary_decode(ws__store_summary(worker->store, node.summary, scratch), key, model->side,
                            WS_ALL_PARTS, scratch, summary)) {
        *summary = (ws_summary){0};
        facets = WS_ALL_FACETS;
    }
    ws_surroundings surroundings;
    const ws_recent_cell *found = ws__worker_take_cell(worker, ascent->map, key, &surroundings);
    if (!found || !ws__summarize_cell(model, &found->cell, &surroundings, facets, scratch, summary))
        return false;
    summary->content = found->hash;
    ascent->cells_visited++;
    ascent->cells_labelled += (facets & WS_FACET_REACH) != 0;
    return true;
}

static bool summarize_parent(ws_ascent *ascent, ws_worker *worker, ws_key key, ws_summary *summary)
{
    const ws_model *model = &ascent->map->model;
    ws_key keys[4];
    ws_blob blobs[4];
    uint32_t count = ws__worker_children(worker, ascent->map, key, keys);
    for (uint32_t i = 0; i < count; i++)
        blobs[i] = ws__ascend(ascent, worker, keys[i]);
    ws_summary children[4];
    ws__arena_reset(&worker->scratch);
    for (uint32_t i = 0; i < count; i++)
        if (!ws__summary_decode(blobs[i], keys[i], model->side, WS_PARTS_UP, &worker->scratch, &children[i]))
            return false;
    return ws__summarize_children(model, key, children, count, &worker->scratch, summary);
}

ws_blob ws__ascend(ws_ascent *ascent, ws_worker *worker, ws_key key)
{
    ws_node node = ws__store_node(worker->store, ascent->map->stored->id, key);
    if (ws__node_is_current(node)) {
        uint64_t checksum;
        ws_blob stored = ws__store_summary(worker->store, node.summary, ascent->arena);
        if (!ws__checked_reader(stored, &checksum).failed)
            return stored;
    }
    if (!ws__worker_is_sound(worker))
        return (ws_blob){0};
    ws_summary summary;
    if (!(ws__key_level(key) == 0 ? summarize_leaf(ascent, worker, key, node, &summary)
                                  : summarize_parent(ascent, worker, key, &summary)))
        ws__worker_fail(worker, ascent->map, key, &worker->scratch);
    if (!ws__worker_is_sound(worker))
        return (ws_blob){0};
    ws__summary_encode(&summary, ascent->map->model.side, &worker->writer);
    ws_blob blob = {ws__arena_copy(ascent->arena, worker->writer.bytes, worker->writer.size),
                    worker->writer.size};
    if (!worker->writer.failed && blob.bytes &&
        WS_PUSH(ascent->arena, &ascent->made, (ws_new_summary){key, node.summary, blob}))
        return blob;
    ws__store_out_of_memory(worker->store);
    return (ws_blob){0};
}

void ws__ascent_write(const ws_ascent *ascent, ws_store *store)
{
    for (size_t i = 0; i < ascent->made.count; i++) {
        const ws_new_summary *made = &ascent->made.items[i];
        ws__store_put_summary(store, ascent->map->stored->id, made->key, made->replaces, made->blob);
    }
}
