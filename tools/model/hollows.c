/*
 * Within a block and its ring, gaps are joined into bodies. A body that is not seen to leak there, and that
 * reaches a seam, becomes a node of a forest over the whole survey. The blocks on both sides of a seam see
 * the same two rows of tiles, and each leaves a stitch for every such gap in them. Equal stitches join their
 * nodes, and a stitch without its twin means that the other side has seen the air leak.
 *
 * So memory follows the gaps along seams that may be sealed, and not the map's area.
 */
#include "tools/model/hollows.h"

#include "tools/base/failure.h"

#include <search.h>
#include <stdlib.h>

enum {
    OPEN_AIR = 0, /* the first item of either forest; the gap over slab i is item i + 1 */
    SIDES = 4
};

typedef struct body {
    uint32_t parent; /* never a later item */
    uint32_t node;   /* of a block's root that reaches a seam, else 0 */
    uint64_t volume; /* of a root */
} body;

typedef LIST_OF(body) forest;

typedef struct stitch {
    int32_t x, y, floor;
    uint32_t side; /* of that tile, on which the seam lies */
    uint32_t node;
} stitch;

typedef struct visit {
    block_corner corner; /* first, for compare_corners */
    uint32_t first_node;
} visit;

struct hollows {
    forest gaps, nodes;
    LIST_OF(stitch) stitches;
    LIST_OF(visit *) visits;
    void *visits_by_corner;
    LIST_OF(uint64_t) volumes;
};

/* Opposite sides differ in their lowest bit. */
static const int32_t STEPS[SIDES][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

static uint32_t root_of(forest *bodies, uint32_t item)
{
    body *all = bodies->items;
    while (all[item].parent != item)
        item = all[item].parent = all[all[item].parent].parent;
    return item;
}

static void unite(forest *bodies, uint32_t a, uint32_t b)
{
    a = root_of(bodies, a);
    b = root_of(bodies, b);
    if (a == b)
        return;
    body *kept = &bodies->items[a < b ? a : b], *joined = &bodies->items[a < b ? b : a];
    joined->parent = kept->parent;
    if (__builtin_add_overflow(kept->volume, joined->volume, &kept->volume))
        kept->volume = UINT64_MAX;
}

static bool has_gap(const block *read, column_range column, uint32_t slab)
{
    return slab + 1 < column.end && read->slabs.items[slab].top < read->slabs.items[slab + 1].bottom;
}

static void join_columns(forest *gaps, const block *read, column_range own, column_range other)
{
    const ws_slab *slabs = read->slabs.items;
    for (uint32_t i = own.first, k = other.first; i + 1 < own.end; i++) {
        if (!has_gap(read, own, i))
            continue;
        int32_t floor = slabs[i].top, ceiling = slabs[i + 1].bottom;
        if (other.first == other.end || floor < slabs[other.first].bottom ||
            ceiling > slabs[other.end - 1].top)
            unite(gaps, i + 1, OPEN_AIR);
        while (k + 1 < other.end && slabs[k + 1].bottom <= floor)
            k++;
        for (uint32_t near = k; near + 1 < other.end && slabs[near].top < ceiling; near++)
            if (has_gap(read, other, near))
                unite(gaps, i + 1, near + 1);
    }
}

static bool label_gaps(forest *gaps, const block *read)
{
    if (!LIST_RESERVE(gaps, read->slabs.count + 1))
        return false;
    gaps->count = read->slabs.count + 1;
    for (uint32_t i = 0; i < gaps->count; i++)
        gaps->items[i] = (body){.parent = i};
    for (int32_t y = 0; y < BLOCK_SIDE; y++) {
        for (int32_t x = 0; x < BLOCK_SIDE; x++) {
            column_range column = read->columns[column_at(x, y)];
            for (uint32_t i = column.first; i + 1 < column.end; i++) {
                uint32_t height =
                    (uint32_t)read->slabs.items[i + 1].bottom - (uint32_t)read->slabs.items[i].top;
                gaps->items[root_of(gaps, i + 1)].volume += height;
            }
            for (size_t side = 0; side < SIDES; side++)
                join_columns(gaps, read, column,
                             read->columns[column_at(x + STEPS[side][0], y + STEPS[side][1])]);
        }
    }
    return true;
}

/* Each gap along the seams that may be sealed, in an order that is the same on every reading. */
typedef bool (*seam_visitor)(hollows *air, stitch at, body *root, void *context);

static bool visit_seam(hollows *air, const block *read, uint32_t side, seam_visitor take, void *context)
{
    int32_t edge = side & 1 ? BLOCK_SIDE - 1 : 0;
    for (int32_t i = 0; i < 2 * BLOCK_SIDE; i++) {
        int32_t in_ring = i & 1;
        int32_t x = side < 2 ? edge + in_ring * STEPS[side][0] : i / 2;
        int32_t y = side < 2 ? i / 2 : edge + in_ring * STEPS[side][1];
        column_range column = read->columns[column_at(x, y)];
        for (uint32_t slab = column.first; slab < column.end; slab++) {
            uint32_t root = has_gap(read, column, slab) ? root_of(&air->gaps, slab + 1) : OPEN_AIR;
            stitch at = {read->corner.x + x, read->corner.y + y, read->slabs.items[slab].top,
                         side ^ (uint32_t)in_ring, OPEN_AIR};
            if (root != OPEN_AIR && !take(air, at, &air->gaps.items[root], context))
                return false;
        }
    }
    return true;
}

static bool add_stitch(hollows *air, stitch at, body *root, void *context)
{
    (void)context;
    if (!root->node) {
        root->node = (uint32_t)air->nodes.count;
        if (root->node == UINT32_MAX || !LIST_PUSH(&air->nodes, (body){root->node, 0, root->volume}))
            return false;
    }
    at.node = root->node;
    return LIST_PUSH(&air->stitches, at);
}

static bool number_again(hollows *air, stitch at, body *root, void *context)
{
    (void)air, (void)at;
    uint32_t *next_node = context;
    if (!root->node)
        root->node = (*next_node)++;
    return true;
}

static bool plan_visit(hollows *air, block_corner corner)
{
    if (tfind(&corner, &air->visits_by_corner, compare_corners))
        return true;
    visit *planned = malloc(sizeof *planned);
    if (!planned || !LIST_PUSH(&air->visits, planned)) {
        free(planned);
        return false;
    }
    *planned = (visit){.corner = corner};
    return tsearch(planned, &air->visits_by_corner, compare_corners) != NULL;
}

static bool survey_block(hollows *air, visit *current, const block *read)
{
    current->first_node = (uint32_t)air->nodes.count;
    if (!label_gaps(&air->gaps, read))
        return false;
    for (uint32_t side = 0; side < SIDES; side++) {
        size_t before = air->stitches.count;
        if (!visit_seam(air, read, side, add_stitch, NULL))
            return false;
        /* Air beside an absent tile leaks, so a stitch proves that the neighbour exists. */
        if (air->stitches.count > before &&
            !plan_visit(air, (block_corner){read->corner.x + STEPS[side][0] * BLOCK_SIDE,
                                            read->corner.y + STEPS[side][1] * BLOCK_SIDE}))
            return false;
    }
    return true;
}

static int compare_stitches(const void *a, const void *b)
{
    const stitch *first = a, *second = b;
    if (first->x != second->x || first->y != second->y)
        return first->x != second->x ? ORDER_OF(first->x, second->x) : ORDER_OF(first->y, second->y);
    return first->floor != second->floor ? ORDER_OF(first->floor, second->floor)
                                         : ORDER_OF(first->side, second->side);
}

static void sew(hollows *air)
{
    LIST_SORT(&air->stitches, compare_stitches);
    const stitch *all = air->stitches.items;
    for (size_t i = 0; i < air->stitches.count;) {
        bool twins = i + 1 < air->stitches.count && compare_stitches(&all[i], &all[i + 1]) == 0;
        unite(&air->nodes, all[i].node, twins ? all[i + 1].node : OPEN_AIR);
        i += twins ? 2 : 1;
    }
}

ws_status hollows_survey(const block_corner *corners, size_t count, block_source source, void *context,
                         hollows **surveyed, ws_error *error)
{
    hollows *air = *surveyed = calloc(1, sizeof *air);
    bool fits = air && LIST_PUSH(&air->nodes, (body){.parent = OPEN_AIR});
    for (size_t i = 0; fits && i < count; i++)
        fits = plan_visit(air, corners[i]);
    for (size_t i = 0; fits && i < air->visits.count; i++) {
        const block *read;
        ws_status status = source(context, air->visits.items[i]->corner, &read);
        if (status != WS_OK)
            return status;
        fits = survey_block(air, air->visits.items[i], read);
    }
    if (!fits)
        return fail_for_memory(error);
    sew(air);
    return WS_OK;
}

static uint64_t sealed_volume(hollows *air, uint32_t item)
{
    uint32_t root = root_of(&air->gaps, item), node = air->gaps.items[root].node;
    if (!node)
        return root == OPEN_AIR ? 0 : air->gaps.items[root].volume;
    node = root_of(&air->nodes, node);
    return node == OPEN_AIR ? 0 : air->nodes.items[node].volume;
}

const uint64_t *hollows_in(hollows *air, const block *read)
{
    visit *const *found = tfind(&read->corner, &air->visits_by_corner, compare_corners);
    if (!found || !label_gaps(&air->gaps, read) || !LIST_RESERVE(&air->volumes, read->slabs.count + 1))
        return NULL;
    uint32_t next_node = (*found)->first_node;
    for (uint32_t side = 0; side < SIDES; side++)
        visit_seam(air, read, side, number_again, &next_node);
    for (uint32_t i = 0; i < read->slabs.count; i++)
        air->volumes.items[i] = sealed_volume(air, i + 1);
    return air->volumes.items;
}

void hollows_close(hollows *air)
{
    if (!air)
        return;
    for (size_t i = 0; i < air->visits.count; i++) {
        tdelete(air->visits.items[i], &air->visits_by_corner, compare_corners);
        free(air->visits.items[i]);
    }
    free(air->gaps.items);
    free(air->nodes.items);
    free(air->stitches.items);
    free(air->visits.items);
    free(air->volumes.items);
    free(air);
}
