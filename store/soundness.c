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
    ws_rows rows =
        WS_QUERY(store,
                 "SELECT key, summary, data, cell_x, cell_y, walkable, unreachable, trapped,"
                 "       occluded, max_occlusion, reuse_permille, over_budget, planes, cost, memory "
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
        row.figures.over_budget_tiles = ws__column_count(&rows);
        for (ws_measure measure = 0; measure <= WS_MEASURE_MEMORY; measure++)
            row.figures.greatest[measure] = ws__column_count(&rows);
        use(context, &row);
    }
}

void ws__store_note_damage(ws_store *store)
{
    WS_RUN(store, "UPDATE cache_state SET damaged = 1, stale = 1");
}

bool ws__store_has_noted_damage(ws_store *store)
{
    return ws__store_has_cache(store) && WS_RUN(store, "SELECT damaged FROM cache_state") != 0;
}
