/* The working tree of summaries: what a scan builds, and what changes to the world make stale. */
#ifndef WS_STORE_TREE_H
#define WS_STORE_TREE_H

#include "store/cells.h"

typedef int64_t ws_summary_id; /* 0: none */

typedef struct ws_node {
    ws_summary_id summary;
    uint32_t stale; /* a set of flags that the caller gives a meaning */
} ws_node;

static inline bool ws__node_is_current(ws_node node)
{
    return node.summary && !node.stale;
}

ws_node ws__store_node(ws_store *store, ws_map_id map, ws_key key);
bool ws__store_has_nodes(ws_store *store, ws_map_id map);
bool ws__store_has_any_node(ws_store *store);

/* A copy in `arena`; empty if it is missing. */
ws_blob ws__store_summary(ws_store *store, ws_summary_id summary, ws_arena *arena);

/* Makes `blob` the node's current summary. `old` is the one that it had, which is kept if it is the same. */
void ws__store_put_summary(ws_store *store, ws_map_id map, ws_key key, ws_summary_id old, ws_blob blob);

typedef struct ws_summary_row {
    ws_key key;
    ws_summary_id id; /* of the summary that the node has in the store */
    ws_blob blob;
} ws_summary_row;

typedef WS_LIST(ws_summary_row) ws_summary_rows;

/* The same for many, and faster. */
void ws__store_put_summaries(ws_store *store, ws_map_id map, const ws_summary_row *rows, size_t count);

/* Replaces `rows` with copies of the summaries of a subtree, in the order of their keys. */
void ws__store_summaries(ws_store *store, ws_map_id map, ws_key node, ws_arena *arena, ws_summary_rows *rows);

/* Both return false if the node has no summary. Neither touches the nodes above it. */
bool ws__store_flag_node(ws_store *store, ws_map_id map, ws_key key, uint32_t flags);
bool ws__store_retire_node(ws_store *store, ws_map_id map, ws_key key);

void ws__store_flag_all_nodes(ws_store *store, ws_map_id map, uint32_t flags);

/* Retires the nodes above a cell, as far up as `root`. */
void ws__store_retire_ancestors(ws_store *store, ws_map_id map, ws_key cell, ws_key root);

/* Drops all that the cache holds of a map. */
void ws__store_forget_map(ws_store *store, ws_map_id map);

/* A copy in `arena`; empty if there is none. */
ws_blob ws__store_place_pack(ws_store *store, ws_arena *arena);
void ws__store_put_place_pack(ws_store *store, uint64_t marker_count, uint64_t link_count, ws_blob pack);
void ws__store_count_places(ws_store *store, uint64_t *markers, uint64_t *links);

typedef struct ws_stored_basis {
    ws_blob settings, probes;
} ws_stored_basis;

bool ws__store_basis(ws_store *store, ws_map_id map, ws_arena *arena, ws_stored_basis *basis);
void ws__store_put_basis(ws_store *store, ws_map_id map, const ws_stored_basis *basis);

/* Where a map's tiles have changed since its last scan. NULL says that it keeps no such record; while it
   does, ws__store_note_change keeps each cell as it was. */
ws_blob ws__store_changed_boxes(ws_store *store, ws_map_id map, ws_arena *arena);
void ws__store_put_changed_boxes(ws_store *store, ws_map_id map, const ws_blob *boxes);
void ws__store_clear_changed_boxes(ws_store *store);

#endif
