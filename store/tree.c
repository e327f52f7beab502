#include "store/tree.h"

#include "store/sql.h"

ws_node ws__store_node(ws_store *store, ws_map_id map, ws_key key)
{
    ws_node node = {0};
    ws_rows rows = WS_QUERY(store, "SELECT summary, stale FROM cache_node WHERE map = ? AND key = ?",
                            WS_INT(map), WS_INT(key));
    if (ws__next_row(&rows)) {
        node.summary = ws__column_int(&rows);
        node.stale = (uint32_t)ws__column_int(&rows);
        ws__end_rows(&rows);
    }
    return node;
}

bool ws__store_has_nodes(ws_store *store, ws_map_id map)
{
    return WS_RUN(store, "SELECT 1 FROM cache_node WHERE map = ? LIMIT 1", WS_INT(map)) != 0;
}

bool ws__store_has_any_node(ws_store *store)
{
    return WS_RUN(store, "SELECT 1 FROM cache_node LIMIT 1") != 0;
}

ws_blob ws__store_summary(ws_store *store, ws_summary_id summary, ws_arena *arena)
{
    ws_rows rows = WS_QUERY(store, "SELECT data FROM cache_summary WHERE id = ?", WS_INT(summary));
    ws_blob blob = ws__next_row(&rows) ? ws__column_blob_copy(&rows, arena) : (ws_blob){0};
    ws__end_rows(&rows);
    return blob;
}

static void retire(ws_store *store, ws_map_id map, ws_key key, ws_summary_id summary)
{
    WS_RUN(store, "INSERT OR IGNORE INTO cache_retired VALUES (?, ?, ?)", WS_INT(summary), WS_INT(map),
           WS_INT(key));
}

void ws__store_put_summary(ws_store *store, ws_map_id map, ws_key key, ws_summary_id old, ws_blob blob)
{
    ws_summary_id id = old;
    if (!old ||
        !WS_RUN(store, "SELECT data = ? FROM cache_summary WHERE id = ?", WS_BLOB(blob), WS_INT(old))) {
        if (old)
            retire(store, map, key, old);
        WS_RUN(store, "INSERT INTO cache_summary (data) VALUES (?)", WS_BLOB(blob));
        id = sqlite3_last_insert_rowid(store->db);
    }
    WS_RUN(store, "INSERT OR REPLACE INTO cache_node VALUES (?, ?, 0, ?)", WS_INT(map), WS_INT(key),
           WS_INT(id));
}

static bool are_new(const ws_summary_row *batch)
{
    for (size_t i = 0; i < WS_BATCH_ROWS; i++)
        if (batch[i].id)
            return false;
    return true;
}

static void add_summaries(ws_store *store, ws_map_id map, const ws_summary_row *batch)
{
    ws_value blobs[WS_BATCH_ROWS + 1] = {0}, nodes[3 * WS_BATCH_ROWS + 1] = {0};
    for (size_t i = 0; i < WS_BATCH_ROWS; i++)
        blobs[i] = WS_BLOB(batch[i].blob);
    ws__sql_number(
        ws__sql_query(store, "INSERT OR FAIL INTO cache_summary (data) VALUES " WS_BATCH_OF("(?)"), blobs));
    uint64_t first = (uint64_t)sqlite3_last_insert_rowid(store->db) - (WS_BATCH_ROWS - 1);
    for (size_t i = 0; i < WS_BATCH_ROWS; i++) {
        nodes[3 * i] = WS_INT(map);
        nodes[3 * i + 1] = WS_INT(batch[i].key);
        nodes[3 * i + 2] = WS_INT(first + i);
    }
    ws__sql_number(
        ws__sql_query(store, "INSERT OR FAIL INTO cache_node VALUES " WS_BATCH_OF("(?, ?, 0, ?)"), nodes));
}

void ws__store_put_summaries(ws_store *store, ws_map_id map, const ws_summary_row *rows, size_t count)
{
    for (size_t i = 0; i < count;) {
        bool is_batch = count - i >= WS_BATCH_ROWS && are_new(rows + i);
        if (is_batch)
            add_summaries(store, map, rows + i);
        else
            ws__store_put_summary(store, map, rows[i].key, rows[i].id, rows[i].blob);
        i += is_batch ? WS_BATCH_ROWS : 1;
    }
}

void ws__store_summaries(ws_store *store, ws_map_id map, ws_key node, ws_arena *arena, ws_summary_rows *rows)
{
    ws_rows found =
        WS_QUERY(store,
                 "SELECT key, summary, data FROM cache_node CROSS JOIN cache_summary s ON s.id = summary "
                 "WHERE map = ? AND key BETWEEN ? AND ? ORDER BY key",
                 WS_INT(map), WS_INT(ws__key_first(node)), WS_INT(ws__key_last(node)));
    *rows = (ws_summary_rows){0};
    while (ws__next_row(&found)) {
        ws_summary_row row = {.key = ws__column_count(&found)};
        row.id = ws__column_int(&found);
        row.blob = ws__column_blob_copy(&found, arena);
        if (!WS_PUSH(arena, rows, row))
            ws__store_out_of_memory(store);
    }
}

bool ws__store_flag_node(ws_store *store, ws_map_id map, ws_key key, uint32_t flags)
{
    WS_RUN(store, "UPDATE cache_node SET stale = stale | ? WHERE map = ? AND key = ?", WS_INT(flags),
           WS_INT(map), WS_INT(key));
    return sqlite3_changes(store->db) > 0;
}

bool ws__store_retire_node(ws_store *store, ws_map_id map, ws_key key)
{
    ws_summary_id summary = ws__store_node(store, map, key).summary;
    if (summary) {
        retire(store, map, key, summary);
        WS_RUN(store, "DELETE FROM cache_node WHERE map = ? AND key = ?", WS_INT(map), WS_INT(key));
    }
    return summary != 0;
}

void ws__store_retire_ancestors(ws_store *store, ws_map_id map, ws_key cell, ws_key root)
{
    for (uint32_t level = 1; level <= ws__key_level(root); level++)
        ws__store_retire_node(store, map, ws__key_ancestor(cell, level));
}

void ws__store_flag_all_nodes(ws_store *store, ws_map_id map, uint32_t flags)
{
    WS_RUN(store, "UPDATE cache_node SET stale = stale | ? WHERE map = ?", WS_INT(flags), WS_INT(map));
}

void ws__store_forget_map(ws_store *store, ws_map_id map)
{
    WS_RUN(store,
           "DELETE FROM cache_summary WHERE id IN (SELECT summary FROM cache_node WHERE map = ?1 "
           "UNION ALL SELECT summary FROM cache_retired WHERE map = ?1)",
           WS_INT(map));
    WS_RUN(store, "DELETE FROM cache_node WHERE map = ?", WS_INT(map));
    WS_RUN(store, "DELETE FROM cache_retired WHERE map = ?", WS_INT(map));
    WS_RUN(store, "DELETE FROM cache_block WHERE map = ?", WS_INT(map));
    WS_RUN(store, "DELETE FROM cache_basis WHERE map = ?", WS_INT(map));
    WS_RUN(store, "DELETE FROM cache_result WHERE map = ?", WS_INT(map));
    WS_RUN(store, "DELETE FROM cache_map_result WHERE map = ?", WS_INT(map));
    WS_RUN(store, "DELETE FROM cache_finding_count WHERE map = ?", WS_INT(map));
    WS_RUN(store, "DELETE FROM cache_finding WHERE map = (SELECT name FROM map WHERE id = ?)", WS_INT(map));
}

ws_blob ws__store_place_pack(ws_store *store, ws_arena *arena)
{
    ws_rows rows = WS_QUERY(store, "SELECT data FROM cache_places");
    ws_blob blob = ws__next_row(&rows) ? ws__column_blob_copy(&rows, arena) : (ws_blob){0};
    ws__end_rows(&rows);
    return blob;
}

void ws__store_put_place_pack(ws_store *store, uint64_t marker_count, uint64_t link_count, ws_blob pack)
{
    WS_RUN(store,
           "INSERT INTO cache_places VALUES (1, ?1, ?2, ?3) ON CONFLICT DO UPDATE SET marker_count = ?1, "
           "link_count = ?2, data = ?3 WHERE data != ?3",
           WS_INT(marker_count), WS_INT(link_count), WS_BLOB(pack));
}

void ws__store_count_places(ws_store *store, uint64_t *markers, uint64_t *links)
{
    if (!ws__store_has_cache(store))
        return;
    *markers = (uint64_t)WS_RUN(store, "SELECT marker_count FROM cache_places");
    *links = (uint64_t)WS_RUN(store, "SELECT link_count FROM cache_places");
}

bool ws__store_basis(ws_store *store, ws_map_id map, ws_arena *arena, ws_stored_basis *basis)
{
    ws_rows rows = WS_QUERY(store, "SELECT settings, probes FROM cache_basis WHERE map = ?", WS_INT(map));
    *basis = (ws_stored_basis){0};
    if (!ws__next_row(&rows))
        return false;
    basis->settings = ws__column_blob_copy(&rows, arena);
    basis->probes = ws__column_blob_copy(&rows, arena);
    ws__end_rows(&rows);
    return true;
}

void ws__store_put_basis(ws_store *store, ws_map_id map, const ws_stored_basis *basis)
{
    WS_RUN(store,
           "INSERT INTO cache_basis VALUES (?1, ?2, ?3, NULL) "
           "ON CONFLICT DO UPDATE SET settings = ?2, probes = ?3 WHERE settings != ?2 OR probes != ?3",
           WS_INT(map), WS_BLOB(basis->settings), WS_BLOB(basis->probes));
}

ws_blob ws__store_changed_boxes(ws_store *store, ws_map_id map, ws_arena *arena)
{
    ws_rows rows = WS_QUERY(store, "SELECT changes FROM cache_basis WHERE map = ?", WS_INT(map));
    ws_blob blob = ws__next_row(&rows) ? ws__column_blob_copy(&rows, arena) : (ws_blob){0};
    ws__end_rows(&rows);
    return blob;
}

void ws__store_put_changed_boxes(ws_store *store, ws_map_id map, const ws_blob *boxes)
{
    WS_RUN(store, "UPDATE cache_basis SET changes = ?2 WHERE map = ?1 AND changes IS NOT ?2", WS_INT(map),
           boxes ? WS_BLOB(*boxes) : WS_TEXT(NULL));
}

void ws__store_clear_changed_boxes(ws_store *store)
{
    WS_RUN(store, "UPDATE cache_basis SET changes = x'' WHERE changes != x''");
}
