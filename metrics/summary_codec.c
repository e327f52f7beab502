/*
 * A summary as a blob: its sections, each after its length so that a reader can skip it, then a checksum. The
 * budgets come last and have no length, so that without them they take no room.
 * It is a cache, so the layout may change freely with WS_CACHE_VERSION. Places are relative to the node.
 */
#include "metrics/summary.h"

#include <string.h>

typedef struct encoder {
    ws_writer *out;
    const ws_summary *summary;
    uint32_t side;
    ws_point corner;
} encoder;

typedef struct decoder {
    ws_reader in;
    ws_summary *summary;
    uint32_t side;
    ws_point corner;
    ws_arena *arena;
} decoder;

/* Reads a count and makes a list that long, for the caller to fill. It is empty if anything has failed. */
#define GET_LIST(d, list) \
    ((list)->items = get_items(d, sizeof *(list)->items, &(list)->count), (list)->capacity = (list)->count)

static void *get_items(decoder *d, size_t item_size, size_t *count)
{
    *count = ws__get_count(&d->in);
    void *items = ws__arena_zeroed(d->arena, item_size, *count);
    if (!items)
        d->in.failed = true;
    if (d->in.failed)
        *count = 0;
    return items;
}

void ws__put_point(ws_writer *out, ws_point point, ws_point base)
{
    ws__put_signed(out, (int64_t)point.x - base.x);
    ws__put_signed(out, (int64_t)point.y - base.y);
    ws__put_signed(out, point.z);
}

ws_point ws__get_point(ws_reader *in, ws_point base)
{
    ws_point point;
    point.x = ws__get_offset(in, base.x);
    point.y = ws__get_offset(in, base.y);
    point.z = ws__get_offset(in, 0);
    return point;
}

void ws__put_box(ws_writer *out, ws_box box, ws_point base)
{
    ws__put_signed(out, (int64_t)box.x0 - base.x);
    ws__put_signed(out, (int64_t)box.y0 - base.y);
    ws__put_signed(out, (int64_t)box.x1 - base.x);
    ws__put_signed(out, (int64_t)box.y1 - base.y);
}

ws_box ws__get_box(ws_reader *in, ws_point base)
{
    ws_box box;
    box.x0 = ws__get_offset(in, base.x);
    box.y0 = ws__get_offset(in, base.y);
    box.x1 = ws__get_offset(in, base.x);
    box.y1 = ws__get_offset(in, base.y);
    return box;
}

void ws__put_sight(ws_writer *writer, const ws_sight *sight, ws_point corner)
{
    ws__put(writer, sight->deepest);
    if (sight->deepest)
        ws__put_point(writer, sight->deepest_at, corner);
    ws__put(writer, sight->occluded);
    if (sight->occluded)
        ws__put_box(writer, sight->bounds, corner);
}

ws_sight ws__get_sight(ws_reader *reader, ws_point corner)
{
    ws_sight sight = {.deepest = ws__get(reader)};
    if (sight.deepest)
        sight.deepest_at = ws__get_point(reader, corner);
    sight.occluded = ws__get(reader);
    if (sight.occluded)
        sight.bounds = ws__get_box(reader, corner);
    return sight;
}

enum {
    REGION_IS_POCKET = 1, /* it has the short form, and none of the other flags */
    REGION_HAS_VERTEX = 2,
    REGION_HOLDS = 4,
    REGION_HAS_Z = 8,
    REGION_UNFINISHED = 16,
    REGION_FLAG_BITS = 5
};

static inline void put_region(ws_writer *out, const ws_region *region, ws_point *last)
{
    ws__put(out, region->tiles << REGION_FLAG_BITS | (region->vertex ? REGION_HAS_VERTEX : 0U) |
                     (region->holds ? REGION_HOLDS : 0U) | (region->unfinished ? REGION_UNFINISHED : 0U) |
                     (region->anchor.z ? REGION_HAS_Z : 0U));
    if (region->tiles == 0)
        return;
    ws__put_signed(out, (int64_t)region->anchor.x - last->x);
    ws__put_signed(out, (int64_t)region->anchor.y - last->y);
    *last = region->anchor;
    if (region->anchor.z)
        ws__put_signed(out, region->anchor.z);
    if (region->vertex)
        ws__put(out, region->vertex);
    if (region->tiles > 1) {
        ws__put_signed(out, (int64_t)region->bounds.x0 - last->x);
        ws__put_signed(out, (int64_t)region->bounds.x1 - last->x);
        ws__put_signed(out, (int64_t)region->bounds.y1 - last->y);
    }
}

static inline ws_region get_region(ws_reader *in, ws_point *last, uint32_t vertex_limit)
{
    uint64_t head = ws__get(in);
    ws_region region = {.tiles = head >> REGION_FLAG_BITS,
                        .holds = head & REGION_HOLDS,
                        .unfinished = head & REGION_UNFINISHED};
    if (region.tiles == 0)
        return region;
    last->x = ws__get_offset(in, last->x);
    last->y = ws__get_offset(in, last->y);
    region.anchor = (ws_point){last->x, last->y, head & REGION_HAS_Z ? ws__get_offset(in, 0) : 0};
    region.vertex = head & REGION_HAS_VERTEX ? ws__get_below(in, vertex_limit) : 0;
    region.bounds = (ws_box){last->x, last->y, last->x, last->y};
    if (region.tiles > 1) {
        region.bounds.x0 = ws__get_offset(in, last->x);
        region.bounds.x1 = ws__get_offset(in, last->x);
        region.bounds.y1 = ws__get_offset(in, last->y);
    }
    in->failed |= vertex_limit == 0;
    return region;
}

/* A leaf may have thousands of small, plain regions, so those have a short form that is quick to write and
   read: a byte for each figure, from the node's corner. One tile needs no bounds. */
enum {
    POCKET_TILE_BITS = 7,
    TILE_BYTES = 3,
    POCKET_BYTES = 6
};

static inline bool put_pocket(ws_writer *out, const ws_region *region, ws_point corner)
{
    uint32_t left = (uint32_t)corner.x, top = (uint32_t)corner.y;
    uint32_t x1 = (uint32_t)region->bounds.x1 - left, y1 = (uint32_t)region->bounds.y1 - top;
    if ((region->tiles >> POCKET_TILE_BITS | (x1 | y1) >> 8 | (uint32_t)region->anchor.z | region->vertex) ||
        region->holds || region->unfinished ||
        (out->capacity - out->size < POCKET_BYTES && !ws__writer_grow(out, POCKET_BYTES)))
        return false;
    uint8_t bytes[POCKET_BYTES] = {(uint8_t)(region->tiles << 1 | REGION_IS_POCKET),
                                   (uint8_t)((uint32_t)region->anchor.x - left),
                                   (uint8_t)((uint32_t)region->anchor.y - top),
                                   (uint8_t)((uint32_t)region->bounds.x0 - left),
                                   (uint8_t)x1,
                                   (uint8_t)y1};
    size_t size = out->size;
    out->size += region->tiles > 1 ? POCKET_BYTES : TILE_BYTES;
    memcpy(out->bytes + size, bytes, POCKET_BYTES);
    return true;
}

static inline int32_t from_corner(int32_t corner, uint8_t offset)
{
    return (int32_t)((uint32_t)corner + offset);
}

static inline bool get_pocket(ws_reader *in, ws_point corner, ws_region *region)
{
    const uint8_t *bytes = in->next;
    if (ws__unread(in) == 0 || !(bytes[0] & REGION_IS_POCKET))
        return false;
    uint32_t tiles = bytes[0] >> 1;
    size_t size = tiles > 1 ? POCKET_BYTES : TILE_BYTES;
    if (size > ws__unread(in)) {
        in->failed = true;
        return false;
    }
    in->next += size;
    /* The last two bytes are the far corner in both forms. */
    int32_t x = from_corner(corner.x, bytes[1]), y = from_corner(corner.y, bytes[2]);
    *region = (ws_region){.tiles = tiles,
                          .anchor = {x, y, 0},
                          .bounds = {from_corner(corner.x, bytes[tiles > 1 ? 3 : 1]), y,
                                     from_corner(corner.x, bytes[size - 2]),
                                     from_corner(corner.y, bytes[size - 1])}};
    return true;
}

static void put_regions(const encoder *e, const ws_regions *regions)
{
    ws_point corner = e->corner, last = corner;
    ws_writer *out = e->out;
    ws__put(out, regions->count);
    for (size_t i = 0; i < regions->count; i++)
        if (!put_pocket(out, &regions->items[i], corner))
            put_region(out, &regions->items[i], &last);
}

static void get_regions(decoder *d, ws_regions *regions, uint32_t vertex_limit)
{
    ws_point last = d->corner;
    GET_LIST(d, regions);
    d->in.failed |= regions->count && vertex_limit == 0;
    for (size_t i = 0; i < regions->count; i++) {
        if (!get_pocket(&d->in, d->corner, &regions->items[i]))
            regions->items[i] = get_region(&d->in, &last, vertex_limit);
        d->in.failed |= regions->items[i].tiles == 0;
    }
}

static void put_edges(ws_writer *out, const ws_edges *edges)
{
    ws__put(out, edges->count);
    for (size_t i = 0; i < edges->count; i++) {
        ws__put(out, edges->items[i].from - (i ? edges->items[i - 1].from : 0));
        ws__put(out, edges->items[i].to);
    }
}

static void get_edges(decoder *d, ws_edges *edges, uint32_t vertex_limit)
{
    GET_LIST(d, edges);
    uint32_t from = 0;
    for (size_t i = 0; i < edges->count; i++) {
        from += ws__get_below(&d->in, vertex_limit - from);
        edges->items[i] = (ws_edge){from, ws__get_below(&d->in, vertex_limit)};
    }
}

static void put_numbers(ws_writer *out, const uint32_t *numbers, size_t count)
{
    ws__put(out, count);
    for (size_t i = 0; i < count; i++)
        ws__put(out, numbers[i]);
}

static uint32_t *get_numbers(decoder *d, uint64_t limit, uint32_t *count)
{
    ws_numbers numbers;
    GET_LIST(d, &numbers);
    for (size_t i = 0; i < numbers.count; i++)
        numbers.items[i] = ws__get_below(&d->in, limit);
    *count = (uint32_t)numbers.count;
    return numbers.items;
}

static void put_hollows(const encoder *e, const ws_hollows *hollows)
{
    ws_point last = e->corner;
    ws__put(e->out, hollows->count);
    for (size_t i = 0; i < hollows->count; i++) {
        put_region(e->out, &hollows->items[i].floor, &last);
        ws__put(e->out, hollows->items[i].volume);
    }
}

static void get_hollows(decoder *d, ws_hollows *hollows)
{
    ws_point last = d->corner;
    GET_LIST(d, hollows);
    for (size_t i = 0; i < hollows->count; i++) {
        hollows->items[i].floor = get_region(&d->in, &last, 1);
        hollows->items[i].volume = ws__get(&d->in);
    }
}

/* ---- Figures ---- */

/* The counts of a group of lines go a byte of each at a time, as far as the largest needs. */
static void put_line_counts(const encoder *e, const uint32_t *counts)
{
    uint32_t any = 1, side = e->side;
    for (uint32_t line = 0; line < side; line++)
        any |= counts[line];
    uint32_t width = (ws__bit_width(any) + 7) / 8;
    ws__put(e->out, width - 1);
    for (uint32_t byte = 0; byte < width; byte++) {
        uint8_t bytes[WS_MAX_CELL_SIDE];
        for (uint32_t line = 0; line < side; line++)
            bytes[line] = (uint8_t)(counts[line] >> 8 * byte);
        ws__put_bytes(e->out, bytes, side);
    }
}

static uint32_t *get_line_counts(decoder *d)
{
    uint32_t width = ws__get_below(&d->in, sizeof(uint32_t)) + 1;
    uint32_t *counts = WS_NEW(d->arena, uint32_t, d->side);
    d->in.failed |= !counts;
    for (uint32_t byte = 0; counts && byte < width; byte++) {
        ws_blob plane = ws__get_bytes(&d->in, d->side);
        for (size_t line = 0; line < plane.size; line++)
            counts[line] |= (uint32_t)plane.bytes[line] << 8 * byte;
    }
    return counts;
}

static void put_figures(const encoder *e)
{
    const ws_summary *summary = e->summary;
    ws__put(e->out, summary->content);
    ws__put(e->out, summary->tiles);
    ws__put(e->out, summary->uses.count);
    for (size_t i = 0; i < summary->uses.count; i++) {
        ws__put(e->out, summary->uses.items[i].module);
        ws__put(e->out, summary->uses.items[i].placements);
    }
    ws__put(e->out, summary->windows.count);
    for (size_t i = 0; i < summary->windows.count; i++) {
        const ws_window *window = &summary->windows.items[i];
        ws__put_point(e->out, (ws_point){window->x, window->y, (int32_t)window->permille}, e->corner);
        ws__put(e->out, window->placements);
    }
    put_hollows(e, &summary->cavities);
    ws__put_sight(e->out, &summary->sight, e->corner);
    ws__put(e->out, summary->sight_inputs);
    ws__put(e->out, summary->blockers.count);
    for (size_t i = 0; i < summary->blockers.count; i++) {
        ws__put_signed(e->out, summary->blockers.items[i].number);
        put_line_counts(e, summary->blockers.items[i].counts);
    }
}

static void get_figures(decoder *d)
{
    ws_summary *summary = d->summary;
    summary->content = ws__get(&d->in);
    summary->tiles = ws__get(&d->in);
    GET_LIST(d, &summary->uses);
    for (size_t i = 0; i < summary->uses.count; i++) {
        summary->uses.items[i].module = ws__get_below(&d->in, UINT32_MAX);
        summary->uses.items[i].placements = ws__get(&d->in);
    }
    GET_LIST(d, &summary->windows);
    for (size_t i = 0; i < summary->windows.count; i++) {
        ws_point window = ws__get_point(&d->in, d->corner);
        summary->windows.items[i] = (ws_window){window.x, window.y, (uint32_t)window.z, ws__get(&d->in)};
    }
    get_hollows(d, &summary->cavities);
    summary->sight = ws__get_sight(&d->in, d->corner);
    summary->sight_inputs = ws__get(&d->in);
    GET_LIST(d, &summary->blockers);
    for (size_t i = 0; i < summary->blockers.count && !d->in.failed; i++) {
        summary->blockers.items[i].number = ws__get_signed(&d->in);
        summary->blockers.items[i].counts = get_line_counts(d);
    }
}

/* ---- Border ---- */

enum {
    HIT_OWN = 1,
    HIT_HAS_FLOOR = 2,
    HIT_FLAG_BITS = 2
};

static void put_hits(ws_writer *out, const ws_hits *hits)
{
    ws__put(out, hits->count);
    for (size_t i = 0; i < hits->count; i++) {
        const ws_hit *hit = &hits->items[i];
        ws__put(out, (uint64_t)(hit->probe - (i ? hit[-1].probe : 0)) << HIT_FLAG_BITS |
                         (hit->own ? HIT_OWN : 0U) | (hit->floor ? HIT_HAS_FLOOR : 0U));
        ws__put(out, hit->vertex + 1U);
        if (hit->floor)
            ws__put_signed(out, hit->floor);
    }
}

static void get_hits(decoder *d, ws_hits *hits, uint32_t vertex_limit)
{
    GET_LIST(d, hits);
    uint32_t probe = 0;
    for (size_t i = 0; i < hits->count; i++) {
        uint64_t head = ws__get(&d->in);
        d->in.failed |= head >> HIT_FLAG_BITS > UINT32_MAX - probe;
        probe += (uint32_t)(head >> HIT_FLAG_BITS);
        uint32_t vertex = ws__get_below(&d->in, (uint64_t)vertex_limit + 1) - 1U;
        hits->items[i] =
            (ws_hit){probe, vertex, head & HIT_HAS_FLOOR ? ws__get_offset(&d->in, 0) : 0, head & HIT_OWN};
    }
}

static void put_border(const encoder *e)
{
    const ws_border *border = &e->summary->border;
    put_numbers(e->out, border->graph.locks, border->graph.vertex_count);
    put_edges(e->out, &border->graph.edges);
    put_regions(e, &border->open);
    ws__put_rim(e->out, &border->rim, e->summary->key);
    put_hits(e->out, &border->hits);
    ws_point last = e->corner;
    put_region(e->out, &border->largest, &last);
    put_region(e->out, &border->all, &last);
    put_hollows(e, &e->summary->air.open);
    ws__put_rim(e->out, &e->summary->air.rim, e->summary->key);
}

static void get_border(decoder *d)
{
    ws_border *border = &d->summary->border;
    border->graph.locks = get_numbers(d, UINT32_MAX, &border->graph.vertex_count);
    uint32_t limit = border->graph.vertex_count;
    get_edges(d, &border->graph.edges, limit);
    get_regions(d, &border->open, limit);
    ws__get_rim(&d->in, d->summary->key, border->open.count, d->arena, &border->rim);
    get_hits(d, &border->hits, limit);
    ws_point last = d->corner;
    border->largest = get_region(&d->in, &last, limit);
    border->all = get_region(&d->in, &last, 1);
    ws_air *air = &d->summary->air;
    get_hollows(d, &air->open);
    ws__get_rim(&d->in, d->summary->key, air->open.count + 1, d->arena, &air->rim);
}

/* ---- Plan and listed regions ---- */

static void put_plan(const encoder *e)
{
    const ws_plan *plan = &e->summary->plan;
    ws__put(e->out, plan->flow.component_count);
    for (uint32_t i = 0; i < plan->flow.component_count; i++) {
        const ws_tally *tally = &plan->tallies[i];
        ws__put(e->out, tally->tiles * 2 + (tally->settled > 0));
        if (tally->settled) {
            ws__put(e->out, tally->settled);
            ws__put(e->out, tally->listed);
            ws__put(e->out, tally->largest[0]);
            ws__put(e->out, tally->largest[1]);
        }
    }
    put_edges(e->out, &plan->flow.edges);
    put_numbers(e->out, plan->flow.exported, plan->flow.export_count);
    ws__put(e->out, plan->child_count);
    for (uint32_t i = 0; i < plan->child_count; i++) {
        ws__put(e->out, plan->children[i].key - ws__key_first(e->summary->key));
        ws__put_word(e->out, plan->children[i].checksum);
        put_numbers(e->out, plan->children[i].components, plan->children[i].vertex_count);
    }
}

static void get_plan(decoder *d)
{
    ws_plan *plan = &d->summary->plan;
    size_t count;
    plan->tallies = get_items(d, sizeof *plan->tallies, &count);
    plan->flow.component_count = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        ws_tally *tally = &plan->tallies[i];
        uint64_t head = ws__get(&d->in);
        tally->tiles = head / 2;
        if (head % 2) {
            tally->settled = ws__get(&d->in);
            tally->listed = ws__get(&d->in);
            tally->largest[0] = ws__get(&d->in);
            tally->largest[1] = ws__get(&d->in);
        }
    }
    get_edges(d, &plan->flow.edges, plan->flow.component_count);
    plan->flow.exported = get_numbers(d, count, &plan->flow.export_count);
    plan->child_count = ws__get_below(&d->in, WS_COUNT_OF(plan->children) + 1);
    for (uint32_t i = 0; i < plan->child_count; i++) {
        ws_child *child = &plan->children[i];
        child->key = ws__key_first(d->summary->key) + ws__get(&d->in);
        child->checksum = ws__get_word(&d->in);
        child->components = get_numbers(d, count, &child->vertex_count);
        d->in.failed |= !ws__key_is_below(child->key, d->summary->key);
    }
}

static void put_listed(const encoder *e)
{
    put_regions(e, &e->summary->listed);
}

static void get_listed(decoder *d)
{
    get_regions(d, &d->summary->listed, d->summary->plan.flow.component_count);
}

/* In the order of the ws_summary_section bits. */
static const struct {
    void (*put)(const encoder *e);
    void (*get)(decoder *d);
} section_codecs[] = {
    {put_figures, get_figures}, {put_border, get_border}, {put_plan, get_plan}, {put_listed, get_listed}};

void ws__summary_encode(ws_summary *summary, uint32_t cell_side, ws_writer *writer)
{
    encoder e = {writer, summary, cell_side, ws__key_point(summary->key, cell_side)};
    ws__writer_clear(writer);
    for (size_t section = 0; section < WS_COUNT_OF(section_codecs); section++) {
        uint32_t length = 0;
        ws__put_bytes(writer, &length, sizeof length);
        size_t start = writer->size;
        section_codecs[section].put(&e);
        length = (uint32_t)(writer->size - start);
        if (!writer->failed)
            memcpy(writer->bytes + start - sizeof length, &length, sizeof length);
    }
    ws__put_leaf_budgets(writer, &summary->budgets, e.corner, cell_side);
    summary->checksum = ws__put_checksum(writer);
}

bool ws__summary_decode(ws_blob blob, ws_key key, uint32_t cell_side, uint32_t sections, ws_arena *arena,
                        ws_summary *summary)
{
    *summary = (ws_summary){.key = key};
    ws_reader whole = ws__checked_reader(blob, &summary->checksum);
    for (size_t section = 0; section < WS_COUNT_OF(section_codecs) && !whole.failed; section++) {
        uint32_t length = 0;
        ws_blob head = ws__get_bytes(&whole, sizeof length);
        if (head.size)
            memcpy(&length, head.bytes, sizeof length);
        decoder d = {ws__reader(ws__get_bytes(&whole, length)), summary, cell_side,
                     ws__key_point(key, cell_side), arena};
        if (sections >> section & 1)
            section_codecs[section].get(&d);
        whole.failed |= d.in.failed;
    }
    if (!whole.failed && (sections & WS_SECTION_BUDGETS))
        ws__get_leaf_budgets(&whole, ws__key_point(key, cell_side), cell_side,
                             summary->plan.flow.component_count, arena, &summary->budgets);
    return !whole.failed;
}
