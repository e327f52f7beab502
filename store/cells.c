#include "store/cells.h"

#include "store/sql.h"

static void use_row(ws_rows *rows, ws_cell_user use, void *context)
{
    ws_key key = ws__column_count(rows);
    uint64_t hash = ws__column_count(rows);
    use(context, key, hash, ws__column_blob(rows));
}

bool ws__store_use_cell(ws_store *store, ws_map_id map, ws_key key, ws_cell_user use, void *context)
{
    ws_rows rows = WS_QUERY(store, "SELECT key, hash, data FROM cell WHERE map = ? AND key = ?", WS_INT(map),
                            WS_INT(key));
    if (!ws__next_row(&rows))
        return false;
    use_row(&rows, use, context);
    ws__end_rows(&rows);
    return true;
}

void ws__store_use_cells(ws_store *store, ws_map_id map, ws_key node, ws_cell_user use, void *context)
{
    ws_rows rows =
        WS_QUERY(store, "SELECT key, hash, data FROM cell WHERE map = ? AND key BETWEEN ? AND ? ORDER BY key",
                 WS_INT(map), WS_INT(ws__key_first(node)), WS_INT(ws__key_last(node)));
    while (ws__next_row(&rows))
        use_row(&rows, use, context);
}

void ws__store_use_all_cells(ws_store *store, ws_map_id map, ws_cell_user use, void *context)
{
    ws_rows rows =
        WS_QUERY(store, "SELECT key, hash, data FROM cell WHERE map = ? ORDER BY key", WS_INT(map));
    while (ws__next_row(&rows))
        use_row(&rows, use, context);
}

ws_key ws__store_cells_root(ws_store *store, ws_map_id map, ws_key node)
{
    ws_rows rows = WS_QUERY(store,
                            "SELECT (SELECT min(key) FROM cell WHERE map = ?1 AND key BETWEEN ?2 AND ?3),"
                            "       (SELECT max(key) FROM cell WHERE map = ?1 AND key BETWEEN ?2 AND ?3)",
                            WS_INT(map), WS_INT(ws__key_first(node)), WS_INT(ws__key_last(node)));
    if (!ws__next_row(&rows))
        return 0;
    ws_key first = ws__column_count(&rows), last = ws__column_count(&rows);
    ws__end_rows(&rows);
    return first ? ws__key_common(first | 1, last | 1) : 0;
}

void ws__store_cell_keys(ws_store *store, ws_map_id map, ws_key node, ws_arena *arena, ws_keys *keys)
{
    ws_rows rows = WS_QUERY(store, "SELECT key FROM cell WHERE map = ? AND key BETWEEN ? AND ? ORDER BY key",
                            WS_INT(map), WS_INT(ws__key_first(node)), WS_INT(ws__key_last(node)));
    keys->count = 0;
    while (ws__next_row(&rows))
        if (!WS_PUSH(arena, keys, ws__column_count(&rows) | 1))
            ws__store_out_of_memory(store);
}

typedef struct box_search {
    ws_store *store;
    ws_map_id map;
    ws_box box;
    uint32_t side;
    bool (*visit)(void *context, ws_key cell);
    void *context;
} box_search;

static bool search_under(const box_search *search, ws_key node)
{
    if (!ws__boxes_meet(ws__key_box(node, search->side), search->box))
        return true;
    node = ws__store_cells_root(search->store, search->map, node);
    if (!node || !ws__boxes_meet(ws__key_box(node, search->side), search->box))
        return true;
    if (ws__key_level(node) == 0)
        return search->visit(search->context, node);
    for (uint32_t quadrant = 0; quadrant < 4; quadrant++)
        if (!search_under(search, ws__key_quadrant(node, quadrant)))
            return false;
    return true;
}

bool ws__store_visit_cells(ws_store *store, ws_map_id map, ws_box box, uint32_t cell_side,
                           bool (*visit)(void *context, ws_key cell), void *context)
{
    box_search search = {store, map, box, cell_side, visit, context};
    ws_key first = ws__cell_key(ws_cell_of(box.x0, cell_side), ws_cell_of(box.y0, cell_side));
    ws_key last = ws__cell_key(ws_cell_of(box.x1, cell_side), ws_cell_of(box.y1, cell_side));
    return search_under(&search, ws__key_common(first, last));
}

void ws__store_put_cell(ws_store *store, ws_map_id map, ws_key key, uint64_t hash, ws_blob blob)
{
    WS_RUN(store,
           "INSERT INTO cell (map, key, hash, data) VALUES (?, ?, ?, ?) "
           "ON CONFLICT DO UPDATE SET hash = excluded.hash, data = excluded.data",
           WS_INT(map), WS_INT(key), WS_INT(hash), WS_BLOB(blob));
}

static uint64_t recipe_note(ws_store *store, ws_map_id map, ws_key key, uint64_t recipe)
{
    int64_t hash = WS_RUN(store, "SELECT hash FROM cell WHERE map = ? AND key = ?", WS_INT(map), WS_INT(key));
    return ws__hash_number(recipe, (uint64_t)hash);
}

void ws__store_put_recipe(ws_store *store, ws_map_id map, ws_key key, uint64_t recipe)
{
    uint64_t note = recipe_note(store, map, key, recipe);
    WS_RUN(store, "UPDATE cell SET recipe = ? WHERE map = ? AND key = ?", WS_INT(note), WS_INT(map),
           WS_INT(key));
}

bool ws__store_has_recipe(ws_store *store, ws_map_id map, ws_key key, uint64_t recipe)
{
    uint64_t note = recipe_note(store, map, key, recipe);
    return WS_RUN(store, "SELECT 1 FROM cell WHERE map = ? AND key = ? AND recipe = ?", WS_INT(map),
                  WS_INT(key), WS_INT(note)) != 0;
}

void ws__store_delete_cell(ws_store *store, ws_map_id map, ws_key key)
{
    WS_RUN(store, "DELETE FROM cell WHERE map = ? AND key = ?", WS_INT(map), WS_INT(key));
}

void ws__store_delete_all_cells(ws_store *store)
{
    WS_RUN(store, "DELETE FROM cell");
    WS_RUN(store, "DELETE FROM cache_block");
}

/* Comparing a cell with its former self takes a millisecond, which pays for a small change only. */
enum {
    CELLS_ALWAYS_KEPT = 16
};

void ws__store_begin_changes(ws_store *store)
{
    store->changes_noted = 0;
    ws__sql_script(store,
                   "CREATE TEMP TABLE IF NOT EXISTS changed "
                   "    (map INTEGER, key INTEGER, old_hash INTEGER, old_data BLOB, PRIMARY KEY (map, key)) "
                   "WITHOUT ROWID;"
                   "CREATE TEMP TABLE IF NOT EXISTS marked (key INTEGER PRIMARY KEY);"
                   "DELETE FROM changed; DELETE FROM marked");
}

void ws__store_note_change(ws_store *store, ws_map_id map, ws_key key)
{
    WS_RUN(
        store,
        "INSERT OR IGNORE INTO changed VALUES (?1, ?2, (SELECT hash FROM cell WHERE map = ?1 AND key = ?2), "
        "iif(?3 OR (SELECT changes NOT NULL FROM cache_basis WHERE map = ?1), "
        "    (SELECT data FROM cell WHERE map = ?1 AND key = ?2), NULL))",
        WS_INT(map), WS_INT(key), WS_INT(store->changes_noted++ < CELLS_ALWAYS_KEPT));
}

void ws__store_mark_cell(ws_store *store, ws_key key)
{
    WS_RUN(store, "INSERT OR IGNORE INTO marked VALUES (?)", WS_INT(key));
}

uint64_t ws__store_sweep_cells(ws_store *store, ws_map_id map)
{
    WS_RUN(store,
           "INSERT OR IGNORE INTO changed SELECT map, key, hash, NULL FROM cell "
           "WHERE map = ? AND key NOT IN marked",
           WS_INT(map));
    WS_RUN(store, "DELETE FROM cell WHERE map = ? AND key NOT IN marked", WS_INT(map));
    uint64_t deleted = (uint64_t)sqlite3_changes64(store->db);
    WS_RUN(store, "DELETE FROM marked");
    return deleted;
}

void ws__store_visit_changes(ws_store *store, ws_map_id map,
                             void (*visit)(void *context, const ws_cell_change *change), void *context)
{
    ws_rows rows = WS_QUERY(store,
                            "SELECT key, old_hash IS NULL OR hash IS NULL, old_data "
                            "FROM changed LEFT JOIN cell USING (map, key) "
                            "WHERE changed.map = ? AND old_hash IS NOT hash ORDER BY key",
                            WS_INT(map));
    while (ws__next_row(&rows)) {
        ws_cell_change change = {.cell = ws__column_count(&rows)};
        change.came_or_went = ws__column_int(&rows) != 0;
        change.former = ws__column_blob(&rows);
        visit(context, &change);
    }
}
