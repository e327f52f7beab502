/* Inspecting a map's summaries and results: each blob, and that parents and children belong together. */
#include "metrics/result.h"
#include "stream/verify/inspection.h"

/* What a parent needs to know of a node. */
typedef struct seen_node {
    ws_key key;
    bool current, readable, has_result;
    uint64_t checksum;
} seen_node;

static bool read_summary(ws_inspection *inspection, ws_key key, ws_summary_id id, ws_summary *summary)
{
    ws_worker *worker = &inspection->worker;
    ws__arena_reset(&worker->scratch);
    inspection->totals.summaries++;
    if (ws__summary_decode(
            ws__store_summary(worker->store, id, &worker->scratch), key, inspection->map->model.side,
            inspection->decodes ? WS_ALL_SECTIONS : WS_SECTIONS_DOWN, &worker->scratch, summary))
        return true;
    if (worker->scratch.failed)
        ws__store_out_of_memory(worker->store);
    ws__found_recomputable(inspection, "summary", key, "the summary");
    return false;
}

static void take_hash(void *context, ws_key key, uint64_t hash, ws_blob blob)
{
    (void)key;
    (void)blob;
    *(uint64_t *)context = hash;
}

static bool fits_cell(ws_inspection *inspection, const ws_summary *summary)
{
    uint64_t hash = 0;
    ws__store_use_cell(inspection->worker.store, inspection->map->stored->id, summary->key, take_hash, &hash);
    return hash == summary->content;
}

static bool fits_children(const ws_plan *plan, const seen_node *children, uint32_t count)
{
    bool fits = plan->child_count == count;
    for (uint32_t i = 0; fits && i < count; i++)
        fits = children[i].key == plan->children[i].key && children[i].current &&
               (!children[i].readable || children[i].checksum == plan->children[i].checksum);
    return fits;
}

static seen_node inspect_node(ws_inspection *inspection, ws_key key)
{
    ws_worker *worker = &inspection->worker;
    ws_map_id map = inspection->map->stored->id;
    ws_key keys[4];
    seen_node children[4];
    uint32_t count = ws__key_level(key) && ws__inspection_goes_on(inspection)
                         ? ws__worker_children(worker, inspection->map, key, keys)
                         : 0;
    for (uint32_t i = 0; i < count; i++) /* a damaged index may give any key */
        children[i] = ws__key_is_below(keys[i], key) ? inspect_node(inspection, keys[i]) : (seen_node){0};

    ws_node node = ws__store_node(worker->store, map, key);
    ws_summary summary = {0};
    seen_node seen = {key, ws__node_is_current(node),
                      .readable = node.summary && read_summary(inspection, key, node.summary, &summary)};
    seen.checksum = summary.checksum;
    if (seen.current && seen.readable &&
        !(count ? fits_children(&summary.plan, children, count) : fits_cell(inspection, &summary)))
        ws__found_recomputable(inspection, "tree", key, "the link to the summary");

    ws_summary_id published = ws__store_result(worker->store, map, key, &worker->scratch).summary;
    seen.has_result = published != 0;
    for (uint32_t i = 0; published && published == node.summary && i < count; i++)
        if (!children[i].has_result)
            ws__found_recomputable(inspection, "result", keys[i], "the result");
    return seen;
}

static bool has_same_figures(const ws_problem_cell *a, const ws_problem_cell *b)
{
    return a->cell[0] == b->cell[0] && a->cell[1] == b->cell[1] && a->walkable_tiles == b->walkable_tiles &&
           a->unreachable_tiles == b->unreachable_tiles && a->trapped_tiles == b->trapped_tiles &&
           a->occluded_tiles == b->occluded_tiles && a->max_occlusion == b->max_occlusion &&
           a->reuse_permille == b->reuse_permille && a->over_budget_tiles == b->over_budget_tiles &&
           memcmp(a->greatest, b->greatest, sizeof a->greatest) == 0;
}

static bool has_sound_hot_spots(ws_worker *worker, const ws_result *result, ws_point corner)
{
    ws_hot_layers layers;
    ws__arena_reset(&worker->scratch);
    bool sound = ws__hot_spots_decode(result->hot_spots, corner, &worker->scratch, &layers);
    if (worker->scratch.failed)
        ws__store_out_of_memory(worker->store);
    return sound;
}

static bool is_sound_result(ws_worker *worker, const ws_result_row *row, uint32_t side)
{
    ws_result result;
    if (!ws__result_decode(row->stored.data, row->key, side, &result) ||
        !has_sound_hot_spots(worker, &result, ws__key_point(row->key, side)))
        return false;
    ws_problem_cell figures = ws__cell_figures(&result.totals, result.reuse_permille, row->key, side);
    return ws__key_level(row->key) > 0 || has_same_figures(&figures, &row->figures);
}

static void inspect_result(void *context, const ws_result_row *row)
{
    ws_inspection *inspection = context;
    ws_store *store = inspection->worker.store;
    ws_map_id map = inspection->map->stored->id;
    ws_summary summary;
    inspection->totals.results++;
    if (row->key != WS_TOP_KEY && !(row->key && ws__key_is_below(row->key, WS_TOP_KEY)))
        ws__found_recomputable(inspection, "result", 0, "a result");
    else if (!is_sound_result(&inspection->worker, row, inspection->map->model.side))
        ws__found_recomputable(inspection, "result", row->key, "the result");
    else if (row->stored.summary == ws__store_node(store, map, row->key).summary)
        return;
    else if (!ws__store_was_retired(store, map, row->key, row->stored.summary))
        ws__found_recomputable(inspection, "tree", row->key, "the link to the result");
    else
        read_summary(inspection, row->key, row->stored.summary, &summary);
}

static void inspect_basis(ws_inspection *inspection)
{
    ws_worker *worker = &inspection->worker;
    ws_stored_basis basis;
    ws__arena_reset(&worker->scratch);
    ws__store_basis(worker->store, inspection->map->stored->id, &worker->scratch, &basis);
    ws_blob changes = ws__store_changed_boxes(worker->store, inspection->map->stored->id, &worker->scratch);
    if (inspection->state.inputs_hash && !(ws__is_intact(basis.settings) && ws__is_intact(basis.probes) &&
                                           (!changes.size || ws__is_intact(changes))))
        ws__found_recomputable(inspection, "summary", 0, "the record of the settings");
}

void ws__inspect_tree(ws_inspection *inspection)
{
    ws_store *store = inspection->worker.store;
    ws_map_id map = inspection->map->stored->id;
    inspect_basis(inspection);
    ws_key root = ws__store_cells_root(store, map, WS_TOP_KEY);
    if (root && !inspect_node(inspection, root).has_result && !inspection->state.stale)
        ws__found_recomputable(inspection, "result", root, "the result");
    ws__store_use_results(store, map, inspect_result, inspection);
}
