#include "store/results.h"

#include "store/sql.h"

#include <string.h>

enum {
    SILENCED_KIND = -1,
    RESULT_COLUMNS = 16,
    FINDING_COLUMNS = 18
};

ws_cache_state ws__store_state(ws_store *store)
{
    ws_cache_state state = {.stale = true};
    if (!ws__store_has_cache(store))
        return state;
    ws_rows rows =
        WS_QUERY(store, "SELECT inputs_hash, scanned, stale, starts_from_largest FROM cache_state");
    while (ws__next_row(&rows)) {
        state.inputs_hash = ws__column_count(&rows);
        state.scanned = ws__column_int(&rows) != 0;
        state.stale = ws__column_int(&rows) != 0;
        state.starts_from_largest = ws__column_int(&rows) != 0;
    }
    return state;
}

void ws__store_put_state(ws_store *store, const ws_cache_state *state)
{
    WS_RUN(store, "UPDATE cache_state SET inputs_hash = ?, scanned = ?, stale = ?, starts_from_largest = ?",
           WS_INT(state->inputs_hash), WS_INT(state->scanned), WS_INT(state->stale),
           WS_INT(state->starts_from_largest));
}

ws_stored_result ws__store_result(ws_store *store, ws_map_id map, ws_key key, ws_arena *arena)
{
    ws_stored_result result = {0};
    ws_rows rows = WS_QUERY(store, "SELECT summary, data FROM cache_result WHERE map = ? AND key = ?",
                            WS_INT(map), WS_INT(key));
    if (ws__next_row(&rows)) {
        result.summary = ws__column_int(&rows);
        result.data = ws__column_blob_copy(&rows, arena);
        ws__end_rows(&rows);
    }
    return result;
}

#define RESULT_ROW "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"

static void fill_result_row(ws_value *values, ws_map_id map, const ws_result_row *row)
{
    const ws_problem_cell *cell = &row->figures;
    const uint64_t figures[] = {(uint64_t)cell->cell[0],
                                (uint64_t)cell->cell[1],
                                cell->walkable_tiles,
                                cell->unreachable_tiles,
                                cell->trapped_tiles,
                                cell->occluded_tiles,
                                cell->max_occlusion,
                                cell->reuse_permille,
                                cell->over_budget_tiles,
                                cell->greatest[WS_MEASURE_PLANES],
                                cell->greatest[WS_MEASURE_COST],
                                cell->greatest[WS_MEASURE_MEMORY]};
    *values++ = WS_INT(map);
    *values++ = WS_INT(row->key);
    *values++ = WS_INT(row->stored.summary);
    for (size_t i = 0; i < WS_COUNT_OF(figures); i++)
        *values++ = WS_INT_IF(ws__key_level(row->key) == 0, figures[i]);
    *values = WS_BLOB(row->stored.data);
}

void ws__store_put_result(ws_store *store, ws_map_id map, const ws_result_row *row)
{
    ws_value values[RESULT_COLUMNS + 1] = {0};
    fill_result_row(values, map, row);
    ws__sql_number(ws__sql_query(store, "INSERT OR REPLACE INTO cache_result VALUES " RESULT_ROW, values));
}

void ws__store_add_results(ws_store *store, ws_map_id map, const ws_result_row *rows, size_t count)
{
    ws_value values[WS_BATCH_ROWS * RESULT_COLUMNS + 1] = {0};
    size_t done = 0;
    for (; count - done >= WS_BATCH_ROWS; done += WS_BATCH_ROWS) {
        for (size_t i = 0; i < WS_BATCH_ROWS; i++)
            fill_result_row(values + i * RESULT_COLUMNS, map, &rows[done + i]);
        ws__sql_number(
            ws__sql_query(store, "INSERT OR FAIL INTO cache_result VALUES " WS_BATCH_OF(RESULT_ROW), values));
    }
    for (; done < count; done++)
        ws__store_put_result(store, map, &rows[done]);
}

void ws__store_clear_results(ws_store *store, bool everything)
{
    WS_RUN(store, "DELETE FROM cache_finding");
    WS_RUN(store, "DELETE FROM cache_finding_count");
    WS_RUN(store, "DELETE FROM cache_map_result");
    if (everything)
        WS_RUN(store, "DELETE FROM cache_result");
}

void ws__store_sweep_results(ws_store *store)
{
    WS_RUN(store, "DELETE FROM cache_result WHERE (map, key) IN (SELECT map, key FROM cache_retired r WHERE "
                  "NOT EXISTS (SELECT 1 FROM cache_node n WHERE n.map = r.map AND n.key = r.key))");
    /* A summary that changed and changed back has a new number, below nodes that the way down found as they
       were. */
    WS_RUN(store, "UPDATE cache_result AS r SET summary = "
                  "(SELECT summary FROM cache_node n WHERE n.map = r.map AND n.key = r.key) "
                  "WHERE (map, key, summary) IN (SELECT map, key, summary FROM cache_retired)");
    WS_RUN(store, "DELETE FROM cache_summary WHERE id IN (SELECT summary FROM cache_retired)");
    WS_RUN(store, "DELETE FROM cache_retired");
}

void ws__store_map_result(ws_store *store, ws_map_id map, ws_map_result *result)
{
    ws_rows rows = WS_QUERY(store, "SELECT * FROM cache_map_result WHERE map = ?", WS_INT(map));
    ws_map *figures = &result->figures;
    while (ws__next_row(&rows)) {
        rows.column++;
        result->root = ws__column_count(&rows);
        result->reuse_window = (uint32_t)ws__column_int(&rows);
        figures->warning_kinds = result->severities.warnings = (uint32_t)ws__column_int(&rows);
        result->severities.off = (uint32_t)ws__column_int(&rows);
        figures->placements = ws__column_count(&rows);
        figures->distinct_modules = ws__column_count(&rows);
        figures->reuse_permille = (uint32_t)ws__column_int(&rows);
        figures->max_occlusion = ws__column_count(&rows);
        figures->occluded_tiles = ws__column_count(&rows);
        figures->walkable_tiles = ws__column_count(&rows);
        figures->unreachable_tiles = ws__column_count(&rows);
        figures->reachable_tiles = figures->walkable_tiles - figures->unreachable_tiles;
        figures->trapped_tiles = ws__column_count(&rows);
        figures->regions = ws__column_count(&rows);
        figures->pockets = ws__column_count(&rows);
        bool has_exit = !ws__column_is_null(&rows), exit_reached = ws__column_int(&rows) != 0;
        if (has_exit)
            figures->exit_reached = exit_reached ? WS_ANSWER_YES : WS_ANSWER_NO;
        figures->has_cavity_figures = ws__column_int(&rows) != 0;
        figures->cavities = ws__column_count(&rows);
        figures->cavity_volume = ws__column_count(&rows);
        figures->measures = (uint32_t)ws__column_int(&rows);
        figures->view_samples = ws__column_count(&rows);
        for (ws_measure measure = 0; measure <= WS_MEASURE_MEMORY; measure++)
            figures->greatest[measure] = ws__column_count(&rows);
        figures->scanned = result->root != 0;
    }
    ws__store_finding_counts(store, map, figures->finding_counts);
}

void ws__store_put_map_result(ws_store *store, ws_map_id map, const ws_map_result *result)
{
    const ws_map *figures = &result->figures;
    WS_RUN(store,
           "INSERT INTO cache_map_result VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
           "?, ?, ?, ?, ?)",
           WS_INT(map), WS_INT(result->root), WS_INT(result->reuse_window),
           WS_INT(result->severities.warnings), WS_INT(result->severities.off), WS_INT(figures->placements),
           WS_INT(figures->distinct_modules), WS_INT(figures->reuse_permille), WS_INT(figures->max_occlusion),
           WS_INT(figures->occluded_tiles), WS_INT(figures->walkable_tiles),
           WS_INT(figures->unreachable_tiles), WS_INT(figures->trapped_tiles), WS_INT(figures->regions),
           WS_INT(figures->pockets),
           WS_INT_IF(figures->exit_reached != WS_ANSWER_UNKNOWN, figures->exit_reached == WS_ANSWER_YES),
           WS_INT(figures->has_cavity_figures), WS_INT(figures->cavities), WS_INT(figures->cavity_volume),
           WS_INT(figures->measures), WS_INT(figures->view_samples),
           WS_INT(figures->greatest[WS_MEASURE_PLANES]), WS_INT(figures->greatest[WS_MEASURE_COST]),
           WS_INT(figures->greatest[WS_MEASURE_MEMORY]));
    ws__store_put_finding_counts(store, map, figures->finding_counts);
}

void ws__store_finding_counts(ws_store *store, ws_map_id map, uint64_t *counts)
{
    ws_rows rows = WS_QUERY(store, "SELECT kind, count FROM cache_finding_count WHERE map = ?", WS_INT(map));
    while (ws__next_row(&rows)) {
        uint64_t kind = ws__column_count(&rows);
        counts[kind % WS_KIND_LIMIT] = ws__column_count(&rows);
    }
}

void ws__store_put_finding_counts(ws_store *store, ws_map_id map, const uint64_t *counts)
{
    for (uint32_t kind = 0; kind < WS_KIND_LIMIT; kind++)
        if (counts[kind])
            WS_RUN(store, "INSERT INTO cache_finding_count VALUES (?, ?, ?)", WS_INT(map), WS_INT(kind),
                   WS_INT(counts[kind]));
}

#define FINDING_ROW "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"

static void fill_finding_row(ws_value *values, const ws_stored_finding *finding)
{
    const ws_flaw *flaw = &finding->flaw;
    const ws_value row[FINDING_COLUMNS] = {WS_INT_IF(finding->rank, finding->rank),
                                           WS_INT(finding->silenced ? SILENCED_KIND : (int)flaw->kind),
                                           WS_INT(flaw->weight.urgency),
                                           WS_INT(flaw->weight.tiles),
                                           WS_INT(flaw->measure),
                                           WS_TEXT(finding->map),
                                           WS_INT(flaw->at.x),
                                           WS_INT(flaw->at.y),
                                           WS_INT(flaw->at.z),
                                           WS_INT(flaw->bounds.x0),
                                           WS_INT(flaw->bounds.y0),
                                           WS_INT(flaw->bounds.x1),
                                           WS_INT(flaw->bounds.y1),
                                           WS_TEXT(finding->name),
                                           WS_TEXT(finding->reason),
                                           WS_TEXT(finding->file),
                                           WS_INT(finding->line),
                                           WS_TEXT(finding->message)};
    memcpy(values, row, sizeof row);
}

void ws__store_put_finding(ws_store *store, const ws_stored_finding *finding)
{
    ws_value values[FINDING_COLUMNS + 1] = {0};
    fill_finding_row(values, finding);
    ws__sql_number(ws__sql_query(store, "INSERT OR IGNORE INTO cache_finding VALUES " FINDING_ROW, values));
}

void ws__store_add_findings(ws_store *store, const ws_stored_finding *findings, size_t count)
{
    ws_value values[WS_BATCH_ROWS * FINDING_COLUMNS + 1] = {0};
    size_t done = 0;
    for (; count - done >= WS_BATCH_ROWS; done += WS_BATCH_ROWS) {
        for (size_t i = 0; i < WS_BATCH_ROWS; i++)
            fill_finding_row(values + i * FINDING_COLUMNS, &findings[done + i]);
        ws__sql_number(ws__sql_query(
            store, "INSERT OR FAIL INTO cache_finding VALUES " WS_BATCH_OF(FINDING_ROW), values));
    }
    for (; done < count; done++)
        ws__store_put_finding(store, &findings[done]);
}

bool ws__store_marker_has_finding(ws_store *store, const ws_marker *marker)
{
    return WS_RUN(store,
                  "SELECT 1 FROM cache_finding WHERE kind IN (?, ?) AND map = ? AND x = ? AND y = ? "
                  "AND name = ? AND line = ?",
                  WS_INT(WS_KIND_MARKER), WS_INT(SILENCED_KIND), WS_TEXT(marker->spot.map),
                  WS_INT(marker->spot.at.x), WS_INT(marker->spot.at.y), WS_TEXT(marker->id),
                  WS_INT(marker->origin.line)) != 0;
}

bool ws__store_next_finding(ws_store *store, int64_t rank, uint32_t kinds, const char *map, ws_box box,
                            ws_arena *arena, ws_stored_finding *finding)
{
    ws_rows rows = WS_QUERY(
        store,
        "SELECT * FROM cache_finding WHERE rank > ?1 AND (?2 >> kind) & 1 AND (?3 IS NULL OR map = ?3) "
        "AND x1 >= ?4 AND y1 >= ?5 AND x0 <= ?6 AND y0 <= ?7 AND kind >= 0 ORDER BY rank LIMIT 1",
        WS_INT(rank), WS_INT(kinds), WS_TEXT(map), WS_INT(box.x0), WS_INT(box.y0), WS_INT(box.x1),
        WS_INT(box.y1));
    if (!ws__next_row(&rows))
        return false;
    ws_flaw *flaw = &finding->flaw;
    finding->rank = ws__column_int(&rows);
    flaw->kind = (ws_kind)ws__column_int(&rows);
    flaw->weight.urgency = (uint32_t)ws__column_int(&rows);
    flaw->weight.tiles = ws__column_count(&rows);
    flaw->measure = ws__column_count(&rows);
    finding->map = ws__column_required(&rows, arena);
    flaw->at.x = ws__column_int32(&rows);
    flaw->at.y = ws__column_int32(&rows);
    flaw->at.z = ws__column_int32(&rows);
    flaw->bounds = ws__column_box(&rows);
    finding->name = ws__column_optional(&rows, arena);
    finding->reason = ws__column_optional(&rows, arena);
    finding->file = ws__column_optional(&rows, arena);
    finding->line = ws__column_count(&rows);
    finding->message = ws__column_required(&rows, arena);
    ws__end_rows(&rows);
    return true;
}
