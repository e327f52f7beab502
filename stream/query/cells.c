/* Lists problem cells, from the published figures alone. */
#include "stream/snapshot/listing.h"

typedef struct cell_listing {
    ws_listing listing;
    ws_cell_visitor visit;
    void *context;
} cell_listing;

static ws_weight weigh(const ws_listing *listing, const ws_listed_node *node)
{
    const ws_totals *totals = &node->published.result.totals;
    bool is_over_budget =
        (totals->budgets.hot_tiles[WS_VIEW_BUDGET] && ws__listing_wants(listing, WS_KIND_VIEW)) ||
        (totals->budgets.hot_tiles[WS_STREAMING_BUDGET] && ws__listing_wants(listing, WS_KIND_STREAMING));
    return (ws_weight){
        .tiles = is_over_budget || ws__listing_has_problem(listing, totals) ? totals->worst_cell : 0};
}

static void open_node(ws_listing *listing, ws_listed_node *node)
{
    if (ws__key_level(node->key) > 0)
        return;
    ws_flaw flaw = {.weight = weigh(listing, node),
                    .at = ws__key_point(node->key, listing->snapshot->info.cell_side)};
    ws__listing_offer(listing, &(ws_item){flaw, node->map, node->key});
}

static bool emit(ws_listing *listing, const ws_item *item)
{
    const cell_listing *cells = (const cell_listing *)listing;
    ws_published node;
    ws__arena_reset(&listing->node_arena);
    if (!ws__published(listing->snapshot, item->map, item->detail, &listing->node_arena, &node))
        return false;
    ws_problem_cell cell = ws__cell_figures(&node.result.totals, node.result.reuse_permille, item->detail,
                                            listing->snapshot->info.cell_side);
    cell.map = item->map->result.figures.id;
    cell.measures = node.result.measures;
    return cells->visit(cells->context, &cell) && ws__listing_count(listing);
}

ws_status ws_snapshot_cells(ws_snapshot *snapshot, const ws_query *query, ws_cell_visitor visit,
                            void *context, ws_error *error)
{
    static const ws_listing_kind kind = {weigh, open_node, emit, .by_place = false};
    cell_listing cells = {.visit = visit, .context = context};
    WS_TRY(ws__listing_open(&cells.listing, &kind, snapshot, query, error));
    ws__listing_run(&cells.listing);
    return ws__listing_close(&cells.listing, error);
}
