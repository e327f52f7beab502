/* Records of findings, cells and tiles, and the members that sum up a run. */
#include "tools/report/json/records.h"

#include "tools/report/verdict.h"

void record_begin(records *writer, const char *type, json_layout layout)
{
    json_begin_object(&writer->json, NULL, writer->typed ? JSON_FLAT : layout);
    if (writer->typed)
        json_string(&writer->json, "type", type);
}

records event_begin(report *run, const char *event)
{
    records writer = {.run = run, .json = {.out = run->out}};
    json_begin_object(&writer.json, NULL, JSON_FLAT);
    json_string(&writer.json, "event", event);
    return writer;
}

void member_shares(json_writer *json, const char *key, const ws_module_share *const *shares)
{
    json_begin_array(json, key, JSON_FLAT);
    for (const ws_module_share *const *share = shares; share && *share; share++) {
        json_begin_object(json, NULL, JSON_FLAT);
        json_string(json, "module", (*share)->module);
        json_count(json, "amount", (*share)->amount);
        json_count(json, "placements", (*share)->placements);
        json_end_object(json);
    }
    json_end_array(json);
}

void member_answer(records *writer, const char *key, ws_answer answer)
{
    if (answer == WS_ANSWER_UNKNOWN)
        json_null(&writer->json, key);
    else
        json_bool(&writer->json, key, answer == WS_ANSWER_YES);
}

void member_bounds(records *writer, ws_box box)
{
    json_integers(&writer->json, "bounds", (int64_t[]){box.x0, box.y0, box.x1, box.y1}, 4);
}

void member_point(records *writer, const char *key, ws_point point)
{
    json_integers(&writer->json, key, (int64_t[]){point.x, point.y, point.z}, 3);
}

void member_source(records *writer, const ws_finding *finding)
{
    json_reals(&writer->json, "source", finding->source, COUNT_OF(finding->source));
}

void members_of_origin(records *writer, const char *file, uint64_t line)
{
    if (file)
        json_string(&writer->json, "file", file);
    if (line > 0)
        json_count(&writer->json, "line", line);
}

static void members_of_held(json_writer *json, const ws_advice *advice)
{
    json_count(json, "heldCount", advice->held_count);
    json_begin_array(json, "held", JSON_FLAT);
    for (const ws_held *const *held = advice->held; held && *held; held++) {
        json_begin_object(json, NULL, JSON_FLAT);
        json_string(json, "kind", (*held)->kind);
        json_string(json, "name", (*held)->name);
        json_end_object(json);
    }
    json_end_array(json);
}

static void member_whole_trap(records *writer, const ws_advice *advice)
{
    json_begin_object(&writer->json, "whole", JSON_FLAT);
    member_point(writer, "at", advice->whole_at);
    member_bounds(writer, advice->whole_bounds);
    json_count(&writer->json, "tiles", advice->whole_tiles);
    json_string(&writer->json, "message", advice->whole_message);
    json_end_object(&writer->json);
}

static void member_barrier(records *writer, const ws_barrier *barrier)
{
    json_begin_object(&writer->json, "barrier", JSON_FLAT);
    json_string(&writer->json, "kind", barrier->kind);
    member_point(writer, "at", barrier->at);
    json_integer(&writer->json, "size", barrier->size);
    json_integer(&writer->json, "limit", barrier->limit);
    json_end_object(&writer->json);
}

static void member_advice(records *writer, const ws_advice *advice)
{
    json_writer *json = &writer->json;
    json_begin_object(json, "advice", JSON_FLAT);
    members_of_held(json, advice);
    if (advice->tiles_to_open > 0) {
        json_count(json, "tilesToOpen", advice->tiles_to_open);
        member_point(writer, "openAt", advice->open_at);
    }
    if (advice->missing_key)
        json_string(json, "missingKey", advice->missing_key);
    if (advice->barrier.kind)
        member_barrier(writer, &advice->barrier);
    if (advice->has_entry)
        member_point(writer, "entry", advice->entry);
    if (advice->whole_message)
        member_whole_trap(writer, advice);
    json_end_object(json);
}

static void members_of_finding_detail(records *writer, const ws_finding *finding)
{
    json_writer *json = &writer->json;
    members_of_origin(writer, finding->file, finding->line);
    if (finding->name)
        json_string(json, "name", finding->name);
    if (finding->reason)
        json_string(json, "reason", finding->reason);
    if (finding->kind == WS_KIND_LINK)
        json_bool(json, "inReach", finding->in_reach);
    if (finding->kind == WS_KIND_OCCLUSION)
        json_count(json, "depth", finding->depth);
    if (finding->kind == WS_KIND_REUSE)
        json_count(json, "reusePermille", finding->reuse_permille);
    if (finding->kind == WS_KIND_CAVITY)
        json_count(json, "volume", finding->volume);
    member_overrun(writer, finding->overrun);
    if (finding->advice)
        member_advice(writer, finding->advice);
}

static void members_of_standing(json_writer *json, const ws_finding *finding)
{
    json_string(json, "standing", ws_standing_name(finding->standing));
    if (finding->standing == WS_STANDING_WORSENED || finding->standing == WS_STANDING_UNCHANGED)
        json_count(json, finding->kind == WS_KIND_CAVITY ? "baselineVolume" : "baselineTiles",
                   finding->former_size);
    if (finding->former_amount && finding->standing != WS_STANDING_WAIVED)
        json_count(json, "baselineAmount", finding->former_amount);
    if (finding->waiver_reason)
        json_string(json, "waiverReason", finding->waiver_reason);
}

void members_of_finding(records *writer, const ws_finding *finding)
{
    json_writer *json = &writer->json;
    json_string(json, "id", finding->id);
    json_string(json, "kind", ws_kind_name(finding->kind));
    json_string(json, "severity", ws_severity_name(finding->severity));
    if (report_has_standings(writer->run))
        members_of_standing(json, finding);
    json_string(json, "map", finding->map);
    member_point(writer, "at", finding->at);
    member_source(writer, finding);
    member_bounds(writer, finding->bounds);
    json_count(json, "tiles", finding->tiles);
    json_string(json, "message", finding->message);
    members_of_finding_detail(writer, finding);
}

static void record_finding(void *context, const ws_finding *finding)
{
    records *writer = context;
    record_begin(writer, "finding", JSON_FLAT);
    members_of_finding(writer, finding);
    json_end_object(&writer->json);
}

static void record_cell(void *context, const ws_problem_cell *cell)
{
    records *writer = context;
    json_writer *json = &writer->json;
    record_begin(writer, "cell", JSON_FLAT);
    json_string(json, "map", cell->map);
    json_integers(json, "cell", (int64_t[]){cell->cell[0], cell->cell[1]}, 2);
    json_count(json, "walkableTiles", cell->walkable_tiles);
    json_count(json, "unreachableTiles", cell->unreachable_tiles);
    json_count(json, "trappedTiles", cell->trapped_tiles);
    json_count(json, "occludedTiles", cell->occluded_tiles);
    json_count(json, "maxOcclusion", cell->max_occlusion);
    json_count(json, "reusePermille", cell->reuse_permille);
    if (cell->measures)
        json_count(json, "overBudgetTiles", cell->over_budget_tiles);
    member_greatest(writer, cell->measures, cell->greatest);
    json_end_object(json);
}

static void members_of_verdicts(records *writer, const ws_surface *surface)
{
    member_answer(writer, "reachable", surface->reachable);
    member_answer(writer, "trapped", surface->trapped);
    json_count(&writer->json, "occlusionDepth", surface->occlusion_depth);
}

static void record_tile(void *context, const ws_surface *tile)
{
    records *writer = context;
    record_begin(writer, "tile", JSON_FLAT);
    json_string(&writer->json, "map", tile->map);
    member_point(writer, "at", tile->at);
    members_of_verdicts(writer, tile);
    json_end_object(&writer->json);
}

ws_status record_items(records *writer)
{
    return report_list(writer->run, &(report_lister){writer, record_finding, record_cell, record_tile});
}

static bool record_surface(void *context, const ws_surface *surface)
{
    records *writer = context;
    record_begin(writer, "surface", JSON_FLAT);
    json_string(&writer->json, "module", surface->module);
    json_integer(&writer->json, "floor", surface->at.z);
    json_bool(&writer->json, "walkable", surface->walkable);
    members_of_verdicts(writer, surface);
    json_end_object(&writer->json);
    return true;
}

ws_status record_surfaces(records *writer)
{
    const report *run = writer->run;
    return ws_snapshot_surfaces(run->snapshot, run->point_map, run->query.box.x0, run->query.box.y0,
                                record_surface, writer, run->error);
}

void member_chosen_floor(records *writer)
{
    if (writer->run->has_floor)
        json_integer(&writer->json, "floor", writer->run->floor);
}

void members_of_point(records *writer)
{
    uint32_t side = ws_snapshot_info(writer->run->snapshot)->cell_side;
    ws_box point = writer->run->query.box;
    int64_t cell[] = {ws_cell_of(point.x0, side), ws_cell_of(point.y0, side)};
    json_integers(&writer->json, "cell", cell, COUNT_OF(cell));
    member_chosen_floor(writer);
}

void member_counts_by_kind(records *writer, const uint64_t counts[WS_KIND_LIMIT])
{
    json_begin_object(&writer->json, "findingCounts", JSON_FLAT);
    for (ws_kind kind = 0; ws_kind_name(kind); kind++)
        if (counts[kind] > 0)
            json_count(&writer->json, ws_kind_name(kind), counts[kind]);
    json_end_object(&writer->json);
}

void member_finding_counts(records *writer)
{
    member_counts_by_kind(writer, ws_snapshot_info(writer->run->snapshot)->finding_counts);
}

static void members_of_result_state(records *writer)
{
    const ws_world_info *info = ws_snapshot_info(writer->run->snapshot);
    json_bool(&writer->json, "stale", info->stale);
    json_bool(&writer->json, "startsFromLargest", info->starts_from_largest);
}

void member_truncated(records *writer)
{
    json_bool(&writer->json, "truncated", writer->run->cut);
}

void members_of_list_end(records *writer)
{
    member_truncated(writer);
    members_of_result_state(writer);
}

static void member_of_rasterising(records *writer)
{
    if (writer->run->work.cells_rasterized)
        json_count(&writer->json, "cellsRasterized", writer->run->work.cells_rasterized);
}

/* Threads and vector code stay out, so that every machine writes the same bytes. */
void members_of_scan(records *writer)
{
    const ws_work *work = &writer->run->work;
    json_begin_object(&writer->json, "work", JSON_FLAT);
    json_count(&writer->json, "cellsTotal", work->cells_total);
    json_count(&writer->json, "cellsDecoded", work->cells_decoded);
    json_count(&writer->json, "cellsLabelled", work->cells_labelled);
    if (work->samples_viewed)
        json_count(&writer->json, "samplesViewed", work->samples_viewed);
    if (writer->run->imported)
        json_count(&writer->json, "cellsWritten", work->cells_written);
    member_of_rasterising(writer);
    json_end_object(&writer->json);
}

void members_of_import(records *writer)
{
    const ws_work *work = &writer->run->work;
    json_count(&writer->json, "mapsImported", work->maps_imported);
    json_begin_object(&writer->json, "work", JSON_FLAT);
    json_count(&writer->json, "cellsTotal", work->cells_total);
    json_count(&writer->json, "cellsWritten", work->cells_written);
    json_count(&writer->json, "cellsDeleted", work->cells_deleted);
    member_of_rasterising(writer);
    json_end_object(&writer->json);
}

void members_of_world(records *writer)
{
    const ws_world_info *info = ws_snapshot_info(writer->run->snapshot);
    json_writer *json = &writer->json;
    json_count(json, "formatVersion", info->format_version);
    json_count(json, "fileBytes", info->file_bytes);
    json_count(json, "cellSide", info->cell_side);
    json_count(json, "mapCount", info->map_count);
    json_count(json, "cellCount", info->cell_count);
    json_count(json, "markerCount", info->marker_count);
    json_count(json, "linkCount", info->link_count);
    json_bool(json, "scanned", info->scanned);
    members_of_result_state(writer);
    if (info->scanned)
        member_finding_counts(writer);
    else
        json_null(json, "findingCounts");
}
