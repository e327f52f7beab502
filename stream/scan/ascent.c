#include "stream/scan/ascent.h"

static ws_node stored_node(const ws_ascent *ascent, ws_worker *worker, ws_key key)
{
    if (ascent->ignores_stored || (ascent->lists_all && ws__key_level(key) > 0))
        return (ws_node){0};
    ws_node node = ws__store_node(worker->store, ascent->map->stored->id, key);
    if (ascent->skips_budgets)
        node.stale &= ~(uint32_t)WS_BUDGET_FACETS;
    return node;
}

/* Starts from what still holds of a leaf's summary, in the worker's scratch. Returns the stale facets. */
static uint32_t recall_leaf(const ws_ascent *ascent, ws_worker *worker, ws_key key, ws_node node,
                            ws_summary *summary)
{
    const ws_model *model = &ascent->map->model;
    ws_arena *scratch = &worker->scratch;
    ws__arena_reset(scratch);
    if (!node.summary || (node.stale & WS_ALL_FACETS) == WS_ALL_FACETS ||
        !ws__summary_decode(ws__store_summary(worker->store, node.summary, scratch), key, model->side,
                            WS_ALL_SECTIONS, scratch, summary)) {
        *summary = (ws_summary){0};
        return WS_ALL_FACETS;
    }
    if (ascent->skips_budgets)
        return node.stale;
    ws_leaf_budgets *budgets = &summary->budgets;
    uint32_t wanted = ws__budget_facets(model);
    if (node.stale & WS_FACET_VIEW)
        budgets->samples.count = 0;
    else if (node.stale & WS_SOME_VIEWS)
        ws__forget_looks(&budgets->samples, ascent->changes, model->rules.view.range);
    if (!(wanted & WS_FACET_STREAMING))
        budgets->footholds.count = 0;
    /* Places are listed as the cell is labelled. */
    bool lacks_footholds = (wanted & WS_FACET_STREAMING) && !budgets->footholds.count;
    bool lacks_places =
        summary->border.all.tiles && (lacks_footholds || (node.stale & wanted & WS_FACET_VIEW));
    return node.stale | (lacks_places ? WS_FACET_REACH : 0U) | (lacks_footholds ? WS_FACET_STREAMING : 0U);
}

static bool view_samples(ws_ascent *ascent, ws_worker *worker, ws_key key, ws_cell_samples *samples)
{
    ws_surroundings surroundings;
    if (!ws__worker_eye(worker) || !ws__worker_take_cell(worker, ascent->map, key, &surroundings))
        return false;
    if (!ws__view_samples(worker->eye, &ascent->map->model, &surroundings, samples, &ascent->samples_viewed))
        ws__store_out_of_memory(worker->store);
    return ws__worker_is_sound(worker);
}

static bool measure_budgets(ws_ascent *ascent, ws_worker *worker, ws_key key, uint32_t facets,
                            ws_leaf_budgets *budgets)
{
    if (ws__stale_samples(&budgets->samples)) {
        budgets->stamp = ascent->stamp;
        ws__adopt_looks(&budgets->samples, &ascent->viewed);
        if (!view_samples(ascent, worker, key, &budgets->samples))
            return false;
    }
    return !(facets & WS_FACET_STREAMING) || !budgets->footholds.count ||
           ws__gauge_memory(&worker->gauge, worker->store, ascent->map, key, &budgets->memory);
}

static bool summarize_leaf(ws_ascent *ascent, ws_worker *worker, ws_key key, ws_node node,
                           ws_summary *summary)
{
    uint32_t facets = recall_leaf(ascent, worker, key, node, summary);
    if (facets & ~(uint32_t)WS_BUDGET_FACETS) {
        ws_surroundings surroundings;
        const ws_recent_cell *found = ws__worker_take_cell(worker, ascent->map, key, &surroundings);
        if (!found || !ws__summarize_cell(&ascent->map->model, &found->cell, &surroundings, facets,
                                          &worker->scratch, summary))
            return false;
        summary->content = found->hash;
        ws__worker_finish_cell(worker);
    }
    ascent->cells_visited++;
    ascent->cells_labelled += (facets & WS_FACET_REACH) != 0;
    if (ascent->skips_budgets)
        summary->budgets = (ws_leaf_budgets){0};
    return measure_budgets(ascent, worker, key, facets, &summary->budgets);
}

void ws__view_ahead(ws_ascent *ascent, ws_worker *worker, ws_key leaf, uint32_t slice, uint32_t slices)
{
    ws_summary former;
    recall_leaf(ascent, worker, leaf, stored_node(ascent, worker, leaf), &former);
    ws_surroundings surroundings;
    ws_ground ground;
    ws_cell_samples all;
    const ws_recent_cell *found = ws__worker_take_cell(worker, ascent->map, leaf, &surroundings);
    if (!found || !ws__ground(&ascent->map->model, &found->cell, &worker->scratch, &ground) ||
        !ws__list_samples(&ground, NULL, &worker->scratch, &all)) {
        ws__worker_fail(worker, ascent->map, leaf, &worker->scratch);
        return;
    }
    ws__adopt_looks(&all, &former.budgets.samples);
    size_t stale = ws__stale_samples(&all);
    for (size_t i = 0, passed = 0; stale && i < all.count; i++)
        if (!all.items[i].viewed && passed++ * slices / stale == slice &&
            !WS_PUSH(ascent->arena, &ascent->viewed, all.items[i]))
            ws__store_out_of_memory(worker->store);
    view_samples(ascent, worker, leaf, &ascent->viewed);
}

static ws_blob list_blob(ws_ascent *ascent, ws_worker *worker, ws_summary_row made)
{
    if (made.blob.bytes && WS_PUSH(ascent->arena, &ascent->made, made))
        return made.blob;
    ws__store_out_of_memory(worker->store);
    return (ws_blob){0};
}

/* `summary` is NULL if it could not be made. */
static ws_blob list_summary(ws_ascent *ascent, ws_worker *worker, ws_key key, ws_summary_id replaces,
                            ws_summary *summary)
{
    if (!summary)
        ws__worker_fail(worker, ascent->map, key, &worker->scratch);
    if (!summary || !ws__worker_is_sound(worker))
        return (ws_blob){0};
    ws_writer *writer = &worker->writer;
    ws__summary_encode(summary, ascent->map->model.side, writer);
    ws_blob blob = {writer->failed ? NULL : ws__arena_copy(ascent->arena, writer->bytes, writer->size),
                    writer->size};
    return list_blob(ascent, worker, (ws_summary_row){key, replaces, blob});
}

static bool summarize_parent(const ws_model *model, ws_key key, const ws_children *children,
                             ws_arena *scratch, ws_summary *summary)
{
    ws_summary decoded[4];
    ws__arena_reset(scratch);
    for (uint32_t i = 0; i < children->count; i++)
        if (!ws__summary_decode(children->summaries[i], children->keys[i], model->side, WS_SECTIONS_UP,
                                scratch, &decoded[i]))
            return false;
    return ws__summarize_children(model, key, decoded, children->count, scratch, summary);
}

ws_blob ws__join(ws_ascent *ascent, ws_worker *worker, ws_key key, const ws_children *children)
{
    ws_summary summary;
    bool made = summarize_parent(&ascent->map->model, key, children, &worker->scratch, &summary);
    return list_summary(ascent, worker, key, 0, made ? &summary : NULL);
}

static bool ascend_children(ws_ascent *ascent, ws_worker *worker, ws_key key, ws_summary *summary)
{
    ws_key keys[4];
    ws_blob blobs[4];
    uint32_t count = ws__worker_children(worker, ascent->map, key, keys);
    for (uint32_t i = 0; i < count; i++)
        blobs[i] = ws__ascend(ascent, worker, keys[i]);
    return summarize_parent(&ascent->map->model, key, &(ws_children){count, keys, blobs}, &worker->scratch,
                            summary);
}

ws_blob ws__ascend(ws_ascent *ascent, ws_worker *worker, ws_key key)
{
    ws_node node = stored_node(ascent, worker, key);
    if (ws__node_is_current(node)) {
        uint64_t checksum;
        ws_blob stored = ws__store_summary(worker->store, node.summary, ascent->arena);
        if (!ws__checked_reader(stored, &checksum).failed) {
            ascent->cells_visited += ascent->lists_all;
            return ascent->lists_all ? list_blob(ascent, worker, (ws_summary_row){key, 0, stored}) : stored;
        }
    }
    if (!ws__worker_is_sound(worker))
        return (ws_blob){0};
    ws_summary summary;
    bool made = ws__key_level(key) == 0 ? summarize_leaf(ascent, worker, key, node, &summary)
                                        : ascend_children(ascent, worker, key, &summary);
    return list_summary(ascent, worker, key, node.summary, made ? &summary : NULL);
}

void ws__ascent_write(const ws_ascent *ascent, ws_store *store)
{
    ws__store_put_summaries(store, ascent->map->stored->id, ascent->made.items, ascent->made.count);
}
