/* Lists problem tiles, and the surfaces of one tile. */
#include "stream/snapshot/cell_detail.h"
#include "stream/snapshot/listing.h"

typedef struct tile_listing {
    ws_listing listing;
    ws_surface_visitor visit;
    void *context;
    ws_name module; /* the last that was named */
    const char *module_text;
    ws_arena name_arena;
} tile_listing;

/* An item's detail holds the module, then these. */
enum {
    REACHABLE_SHIFT = 32,
    TRAPPED_SHIFT = 34,
    OCCLUDED_SHIFT = 36
};

static ws_weight weigh(const ws_listing *listing, const ws_listed_node *node)
{
    return (ws_weight){.tiles = ws__listing_has_problem(listing, &node->published.result.totals)};
}

static void offer_surface(ws_listing *listing, ws_snapshot_entry *map, const ws_cell_detail *detail,
                          uint32_t x, uint32_t y, const ws_storey *storey)
{
    ws_surface tile;
    ws__detail_surface(detail, x, y, storey, &tile);
    if (!tile.walkable || !ws__listing_has_height(listing, tile.at.z))
        return;
    ws_totals problems = {.unreachable = tile.reachable == WS_ANSWER_NO,
                          .trapped = tile.trapped == WS_ANSWER_YES,
                          .sight.occluded = tile.occluded};
    if (!ws__listing_has_problem(listing, &problems) ||
        !ws__listing_meets(listing, (ws_box){tile.at.x, tile.at.y, tile.at.x, tile.at.y}))
        return;
    uint64_t packed = detail->ground.cell->pieces[storey->piece].module |
                      (uint64_t)tile.reachable << REACHABLE_SHIFT | (uint64_t)tile.trapped << TRAPPED_SHIFT |
                      (uint64_t)tile.occluded << OCCLUDED_SHIFT;
    ws__listing_offer(
        listing,
        &(ws_item){{.weight.tiles = 1, .at = tile.at, .measure = tile.occlusion_depth}, map, packed});
}

static void open_node(ws_listing *listing, ws_listed_node *node)
{
    ws_cell_detail detail;
    if (ws__key_level(node->key) > 0 ||
        !ws__detail_cell(listing->snapshot, node->map, node->key, node->arena, &detail))
        return;
    ws_box square = ws__key_box(node->key, detail.ground.cell->side),
           box = ws__box_overlap(square, listing->query.box);
    for (uint32_t y = (uint32_t)(box.y0 - square.y0); y <= (uint32_t)(box.y1 - square.y0); y++) {
        if (!ws__listing_has_room_at(listing, node->map,
                                     (ws_point){box.x0, square.y0 + (int32_t)y, INT32_MIN}))
            break;
        ws_row problems = ws__detail_problems(&detail, y);
        for (uint32_t x = ws__row_next(&problems, (uint32_t)(box.x0 - square.x0));
             x <= (uint32_t)(box.x1 - square.x0); x = ws__row_next(&problems, x + 1))
            for (ws_storey storey = {0}; ws__next_storey(detail.ground.cell, x, y, &storey);)
                offer_surface(listing, node->map, &detail, x, y, &storey);
    }
}

static bool emit(ws_listing *listing, const ws_item *item)
{
    tile_listing *tiles = (tile_listing *)listing;
    if (tiles->module != (ws_name)item->detail) {
        tiles->module = (ws_name)item->detail;
        ws__arena_reset(&tiles->name_arena);
        tiles->module_text =
            ws__store_name_text(listing->snapshot->world->store, tiles->module, &tiles->name_arena);
    }
    uint32_t side = listing->snapshot->info.cell_side;
    ws_surface surface = {.map = item->map->result.figures.id,
                          .at = item->flaw.at,
                          .cell = {ws_cell_of(item->flaw.at.x, side), ws_cell_of(item->flaw.at.y, side)},
                          .module = tiles->module_text,
                          .walkable = true,
                          .reachable = (ws_answer)(item->detail >> REACHABLE_SHIFT & 3),
                          .trapped = (ws_answer)(item->detail >> TRAPPED_SHIFT & 3),
                          .occluded = item->detail >> OCCLUDED_SHIFT & 1,
                          .occlusion_depth = item->flaw.measure};
    return tiles->visit(tiles->context, &surface) && ws__listing_count(listing);
}

ws_status ws_snapshot_tiles(ws_snapshot *snapshot, const ws_query *query, ws_surface_visitor visit,
                            void *context, ws_error *error)
{
    static const ws_listing_kind kind = {weigh, open_node, emit, .by_place = true};
    tile_listing tiles = {.visit = visit, .context = context};
    WS_TRY(ws__listing_open(&tiles.listing, &kind, snapshot, query, error));
    snapshot->detail = NULL; /* its cell is about to give way to others */
    ws__listing_run(&tiles.listing);
    ws__arena_free(&tiles.name_arena);
    return ws__listing_close(&tiles.listing, error);
}

/* A caller that draws a picture asks for tile after tile of one cell. */
static const ws_cell_detail *detail_of(ws_snapshot *snapshot, ws_snapshot_entry *map, ws_key key)
{
    if (snapshot->detail && snapshot->detailed_map == map && snapshot->detailed_key == key)
        return snapshot->detail;
    ws_arena *arena = &snapshot->worker.scratch;
    ws__arena_reset(arena);
    ws_cell_detail *detail = WS_NEW(arena, ws_cell_detail, 1);
    if (!detail)
        ws__store_out_of_memory(snapshot->world->store);
    snapshot->detail = detail && ws__detail_cell(snapshot, map, key, arena, detail) ? detail : NULL;
    snapshot->detailed_map = map;
    snapshot->detailed_key = key;
    return snapshot->detail;
}

ws_status ws_snapshot_surfaces(ws_snapshot *snapshot, const ws_map *map, int32_t x, int32_t y,
                               ws_surface_visitor visit, void *context, ws_error *error)
{
    WS_TRY(ws__snapshot_enter(snapshot, error));
    uint32_t side = snapshot->info.cell_side, column = (uint32_t)x % side, row = (uint32_t)y % side;
    ws_key key = ws__cell_key(ws_cell_of(x, side), ws_cell_of(y, side));
    const ws_cell_detail *detail = detail_of(snapshot, ws__entry_of(snapshot, map), key);
    ws_arena arena = {0};
    for (ws_storey storey = {0}; detail && ws__next_storey(detail->ground.cell, column, row, &storey);) {
        ws_surface surface;
        ws__detail_surface(detail, column, row, &storey, &surface);
        surface.map = map->id;
        surface.module = ws__store_name_text(snapshot->world->store,
                                             detail->ground.cell->pieces[storey.piece].module, &arena);
        if (!ws__worker_is_sound(&snapshot->worker) || !visit(context, &surface))
            break;
        detail =
            detail_of(snapshot, ws__entry_of(snapshot, map), key); /* the visitor may have looked elsewhere */
    }
    ws__arena_free(&arena);
    return ws__snapshot_leave(snapshot, WS_OK, error);
}
