/*
 * Lists findings, cells or tiles in order, by a best-first walk of the published tree. Each node knows the
 * weight of the worst under it, so the worst hundred of a million cost a hundred paths. A long listing comes
 * in pages, each a walk of its own, so memory stays bounded.
 */
#ifndef WS_LISTING_H
#define WS_LISTING_H

#include "stream/snapshot/snapshot.h"

/* A finding, cell or tile, with what the order goes by in `flaw`. */
typedef struct ws_item {
    ws_flaw flaw;
    ws_snapshot_entry *map;
    uint64_t detail; /* the kind of listing gives it a meaning */
} ws_item;

typedef struct ws_listing ws_listing;

/* A node as the walk comes to it. */
typedef struct ws_listed_node {
    ws_snapshot_entry *map;
    ws_key parent, key;
    ws_published published;
    ws_arena *arena; /* lasts for this node */
    ws_plan plan;    /* without children until its summary has been read */
} ws_listed_node;

typedef struct ws_listing_kind {
    /* The weight of the worst item under the node; 0 tiles if there is none. */
    ws_weight (*weigh)(const ws_listing *listing, const ws_listed_node *node);
    /* Offers the node's own items. */
    void (*open)(ws_listing *listing, ws_listed_node *node);
    /* False ends the listing. */
    bool (*emit)(ws_listing *listing, const ws_item *item);
    bool by_place; /* items have one weight and lie in the place, so nodes can be skipped by their place */
} ws_listing_kind;

typedef struct ws_heap {
    ws_item *items;
    size_t count, capacity;
} ws_heap;

struct ws_listing {
    const ws_listing_kind *kind;
    ws_snapshot *snapshot;
    ws_query query;              /* with `kinds` never 0, and `box` around the place whatever its shape */
    ws_snapshot_entry *only_map; /* or NULL */
    uint64_t remaining;

    ws_heap nodes; /* the first in the order on top */
    ws_heap page;  /* the last on top */
    size_t page_size;
    bool has_cursor;
    ws_item cursor; /* the last item of the page before */
    ws_arena arena, node_arena;
    ws_arena page_arena; /* for what the items point to */
};

/* Checks the query. If this succeeds, ws__listing_close must follow. */
ws_status ws__listing_open(ws_listing *listing, const ws_listing_kind *kind, ws_snapshot *snapshot,
                           const ws_query *query, ws_error *error);

/* Emits the items. False if the limit or `emit` ended it, or it failed. */
bool ws__listing_run(ws_listing *listing);
ws_status ws__listing_close(ws_listing *listing, ws_error *error);

/* Whether the item would get onto the page, for a caller whose own test of it costs more. */
bool ws__listing_has_room_for(const ws_listing *listing, const ws_item *item);
void ws__listing_offer(ws_listing *listing, const ws_item *item);

/* For a listing by place: whether an item at this point or after it could still get onto the page. */
bool ws__listing_has_room_at(const ws_listing *listing, ws_snapshot_entry *map, ws_point at);

bool ws__listing_meets(const ws_listing *listing, ws_box box);
bool ws__listing_has_height(const ws_listing *listing, int32_t z);

static inline bool ws__listing_wants(const ws_listing *listing, ws_kind kind)
{
    return listing->query.kinds >> kind & 1;
}

/* Counts one more item against the limit, and says whether another may follow. */
static inline bool ws__listing_count(ws_listing *listing)
{
    return --listing->remaining > 0;
}

/* Whether the subtree has a problem tile of a kind that the query asks for. */
bool ws__listing_has_problem(const ws_listing *listing, const ws_totals *totals);

#endif
