#include "stream/snapshot/listing.h"

enum {
    LARGEST_PAGE = 1 << 18,
    FIRST_ON_TOP = 1,
    LAST_ON_TOP = -1
};

static int compare(const ws_item *a, const ws_item *b)
{
    return ws__flaw_compare(&a->flaw, a->map->result.figures.id, &b->flaw, b->map->result.figures.id);
}

static int in_order(const void *a, const void *b)
{
    return compare(a, b);
}

static bool heap_push(ws_heap *heap, int sense, const ws_item *item, ws_arena *arena)
{
    if (!WS_PUSH(arena, heap, *item))
        return false;
    size_t at = heap->count - 1;
    for (; at > 0 && sense * compare(item, &heap->items[(at - 1) / 2]) < 0; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = *item;
    return true;
}

static void heap_replace_top(ws_heap *heap, int sense, ws_item item)
{
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < heap->count; at = child) {
        if (child + 1 < heap->count && sense * compare(&heap->items[child + 1], &heap->items[child]) < 0)
            child++;
        if (sense * compare(&item, &heap->items[child]) <= 0)
            break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = item;
}

static bool misses_page(const ws_listing *listing, const ws_item *item)
{
    return listing->page.count == listing->page_size && compare(item, &listing->page.items[0]) > 0;
}

bool ws__listing_has_room_for(const ws_listing *listing, const ws_item *item)
{
    return !misses_page(listing, item) && (!listing->has_cursor || compare(item, &listing->cursor) > 0);
}

void ws__listing_offer(ws_listing *listing, const ws_item *item)
{
    if (!ws__listing_has_room_for(listing, item))
        return;
    if (listing->page.count == listing->page_size)
        heap_replace_top(&listing->page, LAST_ON_TOP, *item);
    else if (!heap_push(&listing->page, LAST_ON_TOP, item, &listing->arena))
        ws__store_out_of_memory(listing->snapshot->world->store);
}

bool ws__listing_has_room_at(const ws_listing *listing, ws_snapshot_entry *map, ws_point at)
{
    return !misses_page(listing, &(ws_item){.flaw = {.weight.tiles = 1, .at = at}, .map = map});
}

bool ws__listing_meets(const ws_listing *listing, ws_box box)
{
    const ws_query *query = &listing->query;
    return ws__boxes_meet(box, query->box) &&
           (query->place != WS_PLACE_CIRCLE ||
            ws__box_within(box, query->centre[0], query->centre[1], query->radius));
}

bool ws__listing_has_height(const ws_listing *listing, int32_t z)
{
    return !listing->query.has_z || (z >= listing->query.z0 && z <= listing->query.z1);
}

bool ws__listing_has_problem(const ws_listing *listing, const ws_totals *totals)
{
    return (totals->unreachable && ws__listing_wants(listing, WS_KIND_UNREACHABLE)) ||
           (totals->trapped && ws__listing_wants(listing, WS_KIND_TRAP)) ||
           (totals->sight.occluded && ws__listing_wants(listing, WS_KIND_OCCLUSION));
}

static bool read_node(ws_listing *listing, ws_listed_node *node)
{
    return ws__published(listing->snapshot, node->map, node->key, node->arena, &node->published) ||
           ws__worker_fail(&listing->snapshot->worker, node->map->setup, node->key, node->arena);
}

/* A node waits in the heap as an item that comes no later than any of its own. */
static void queue_node(ws_listing *listing, ws_snapshot_entry *map, ws_key parent, ws_key key)
{
    ws_box box = ws__key_box(key, listing->snapshot->info.cell_side);
    ws_listed_node node = {map, parent, key, .arena = &listing->node_arena};
    if (!ws__listing_meets(listing, box) || !read_node(listing, &node))
        return;
    ws_item bound = {{.weight = listing->kind->weigh(listing, &node), .measure = parent}, map, key};
    if (listing->kind->by_place) {
        box = ws__box_overlap(box, listing->query.box);
        bound.flaw.at = (ws_point){box.x1, box.y1, INT32_MAX};
        if (listing->has_cursor && compare(&bound, &listing->cursor) < 0)
            return;
    }
    bound.flaw.at = (ws_point){box.x0, box.y0, INT32_MIN};
    if (bound.flaw.weight.tiles && !misses_page(listing, &bound) &&
        !heap_push(&listing->nodes, FIRST_ON_TOP, &bound, &listing->arena))
        ws__store_out_of_memory(listing->snapshot->world->store);
}

static void open_node(ws_listing *listing, const ws_item *waiting)
{
    ws__arena_reset(&listing->node_arena);
    ws_listed_node node = {waiting->map, waiting->flaw.measure, waiting->detail,
                           .arena = &listing->node_arena};
    if (!read_node(listing, &node))
        return;
    listing->kind->open(listing, &node);
    ws_summary summary;
    if (ws__key_level(node.key) > 0 && !node.plan.child_count &&
        ws__worker_summary(&listing->snapshot->worker, node.map->setup, node.key, node.published.summary,
                           WS_SECTION_PLAN, node.arena, &summary))
        node.plan = summary.plan;
    for (uint32_t i = 0; i < node.plan.child_count; i++)
        queue_node(listing, node.map, node.key, node.plan.children[i].key);
}

static void fill_page(ws_listing *listing)
{
    ws_snapshot *snapshot = listing->snapshot;
    ws_heap *nodes = &listing->nodes;
    nodes->count = listing->page.count = 0;
    ws__arena_reset(&listing->page_arena);
    for (ws_snapshot_entry *map = snapshot->maps; map < snapshot->maps + snapshot->setup.map_count; map++) {
        ws__arena_reset(&listing->node_arena);
        if (map->result.root && (!listing->only_map || map == listing->only_map))
            queue_node(listing, map, WS_TOP_KEY, map->result.root);
    }
    while (nodes->count && !misses_page(listing, &nodes->items[0]) &&
           ws__worker_is_sound(&snapshot->worker)) {
        ws_item first = nodes->items[0];
        heap_replace_top(nodes, FIRST_ON_TOP, nodes->items[--nodes->count]);
        open_node(listing, &first);
    }
    WS_SORT(&listing->page, in_order);
}

bool ws__listing_run(ws_listing *listing)
{
    do {
        listing->page_size = WS_MIN(listing->remaining, LARGEST_PAGE);
        if (listing->page_size == LARGEST_PAGE && listing->page.capacity == 0)
            WS_PREPARE(&listing->arena, &listing->page, LARGEST_PAGE); /* untouched until it is used */
        fill_page(listing);
        for (size_t i = 0; i < listing->page.count; i++) {
            listing->cursor = listing->page.items[i];
            if (!ws__worker_is_sound(&listing->snapshot->worker) ||
                !listing->kind->emit(listing, &listing->cursor))
                return false;
        }
        listing->has_cursor = true;
    } while (listing->page.count == listing->page_size);
    return ws__worker_is_sound(&listing->snapshot->worker);
}

static ws_status take_query(ws_listing *listing, const ws_query *given, ws_error *error)
{
    ws_query *query = &listing->query;
    WS_TRY(WS_TAKE(ws_query, query, given, error));
    if (query->map) {
        const ws_map *map;
        WS_TRY(ws_snapshot_find_map(listing->snapshot, query->map, &map, error));
        listing->only_map = ws__entry_of(listing->snapshot, map);
    }
    int64_t x = query->centre[0], y = query->centre[1], radius = query->radius;
    if (query->place == WS_PLACE_CIRCLE)
        query->box = ws__box_clamped(x - radius, y - radius, x + radius, y + radius);
    else if (query->place != WS_PLACE_BOX)
        query->box = (ws_box){INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX};
    WS_TRY(ws__check_box(query->box, error));
    if (query->has_z && query->z0 > query->z1)
        return WS_FAIL(error, WS_BAD_INPUT, "a query's heights run from z0 up to z1, not from %d to %d",
                       query->z0, query->z1);
    query->kinds = query->kinds ? query->kinds : UINT32_MAX;
    listing->remaining = query->limit ? query->limit : UINT64_MAX;
    return WS_OK;
}

ws_status ws__listing_open(ws_listing *listing, const ws_listing_kind *kind, ws_snapshot *snapshot,
                           const ws_query *query, ws_error *error)
{
    *listing = (ws_listing){.kind = kind, .snapshot = snapshot, .query = WS_QUERY_INIT};
    WS_TRY(take_query(listing, query, error));
    return ws__snapshot_enter(snapshot, error);
}

ws_status ws__listing_close(ws_listing *listing, ws_error *error)
{
    ws__arena_free(&listing->arena);
    ws__arena_free(&listing->node_arena);
    ws__arena_free(&listing->page_arena);
    return ws__snapshot_leave(listing->snapshot, WS_OK, error);
}
