#include "store/soundness.h"

#include "store/sql.h"

#include <string.h>

void ws__store_check_pages(ws_store *store, void (*report)(void *context, const char *complaint),
                           void *context)
{
    ws_rows rows = WS_QUERY(store, "PRAGMA main.integrity_check(5)");
    while (ws__next_row(&rows)) {
        const char *lines = ws__column_text(&rows);
        const char *last = lines ? strrchr(lines, '\n') : NULL;
        if (lines && strcmp(lines, "ok") != 0)
            report(context, last ? last + 1 : lines);
    }
}

uint64_t ws__store_count_cells(ws_store *store)
{
    return (uint64_t)WS_RUN(store, "SELECT count(*) FROM cell");
}

uint64_t ws__store_claimed_cells(ws_store *store)
{
    return (uint64_t)WS_RUN(store, "SELECT total(cell_count) FROM map");
}

bool ws__store_was_retired(ws_store *store, ws_map_id map, ws_key key, ws_summary_id summary)
{
    return WS_RUN(store, "SELECT 1 FROM cache_retired WHERE summary = ? AND map = ? AND key = ?",
                  WS_INT(summary), WS_INT(map), WS_INT(key)) != 0;
}

void ws__store_use_originals(ws_store *store, ws_map_id map,
                             void (*use)(void *context, ws_key key, ws_blob tiles), void *context)
{
    ws_rows rows = WS_QUERY(store,
                            "SELECT key, data FROM former_map CROSS JOIN former_cell USING (edit) "
                            "WHERE map = ? AND data NOT NULL ORDER BY edit, key",
                            WS_INT(map));
    while (ws__next_row(&rows)) {
        ws_key key = ws__column_count(&rows);
        use(context, key, ws__column_blob(&rows));
    }
}

void ws__store_use_results(ws_store *store, ws_map_id map,
                           void (*use)(void *context, const ws_result_row *row), void *context)
{
    ws_rows rows = WS_QUERY(store,
                            "SELECT key, summary, data, cell_x, cell_y, walkable, unreachable, trapped,"
                            "       occluded, max_occlusion, reuse_permille "
                            "FROM cache_result WHERE map = ? ORDER BY key",
                            WS_INT(map));
    while (ws__next_row(&rows)) {
        ws_result_row row = {.key = ws__column_count(&rows)};
        row.stored.summary = ws__column_int(&rows);
        row.stored.data = ws__column_blob(&rows);
        row.figures.cell[0] = ws__column_int32(&rows);
        row.figures.cell[1] = ws__column_int32(&rows);
        row.figures.walkable_tiles = ws__column_count(&rows);
        row.figures.unreachable_tiles = ws__column_count(&rows);
        row.figures.trapped_tiles = ws__column_count(&rows);
        row.figures.occluded_tiles = ws__column_count(&rows);
        row.figures.max_occlusion = ws__column_count(&rows);
        row.figures.reuse_permille = (uint32_t)ws__column_int(&rows);
        use(context, &row);
    }
}

static uint64_t hash_rows(uint64_t hash, ws_rows rows)
{
    while (ws__next_row(&rows)) {
        while (rows.column < sqlite3_column_count(rows.statement)) {
            int type = sqlite3_column_type(rows.statement, rows.column);
            if (type == SQLITE_INTEGER) {
                hash = ws__hash_number(hash, ws__column_count(&rows));
                continue;
            }
            ws_blob bytes = ws__column_blob(&rows);
            hash = ws__hash(hash + (uint64_t)type, bytes.bytes, bytes.size);
        }
    }
    return hash;
}

static uint64_t hash_totals(ws_store *store)
{
    uint64_t hash = hash_rows(0, WS_QUERY(store, "SELECT scanned, starts_from_largest FROM cache_state"));
    hash = hash_rows(hash, WS_QUERY(store, "SELECT * FROM cache_map_result ORDER BY map"));
    hash = hash_rows(hash, WS_QUERY(store, "SELECT * FROM cache_finding_count ORDER BY map, kind"));
    return hash_rows(hash, WS_QUERY(store, "SELECT * FROM cache_finding ORDER BY rank"));
}

void ws__store_seal_totals(ws_store *store)
{
    WS_RUN(store, "UPDATE cache_state SET seal = ?", WS_INT(hash_totals(store)));
}

bool ws__store_totals_are_sealed(ws_store *store)
{
    return (uint64_t)WS_RUN(store, "SELECT seal FROM cache_state") == hash_totals(store);
}

void ws__store_note_damage(ws_store *store)
{
    WS_RUN(store, "UPDATE cache_state SET damaged = 1, stale = 1");
}

bool ws__store_has_noted_damage(ws_store *store)
{
    return ws__store_has_cache(store) && WS_RUN(store, "SELECT damaged FROM cache_state") != 0;
}
