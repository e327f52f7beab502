/* One table with a header. Its last column says on every row whether the results are stale. */
#include "tools/base/csv.h"
#include "tools/report/budgets.h"
#include "tools/report/formats.h"
#include "tools/report/verdict.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct sheet {
    const report *run;
    csv_writer csv;
    bool stale;
} sheet;

static sheet begin_sheet(const report *run, const char *titles)
{
    sink_put(run->out, titles);
    sink_put(run->out, ",stale\n");
    return (sheet){.run = run, .csv = {.out = run->out}, .stale = ws_snapshot_info(run->snapshot)->stale};
}

static void end_row(sheet *rows)
{
    csv_bool(&rows->csv, rows->stale);
    csv_end_row(&rows->csv);
}

static void add_point(csv_writer *csv, ws_point at)
{
    csv_integer(csv, at.x);
    csv_integer(csv, at.y);
    csv_integer(csv, at.z);
}

static void add_box(csv_writer *csv, ws_box box)
{
    csv_integer(csv, box.x0);
    csv_integer(csv, box.y0);
    csv_integer(csv, box.x1);
    csv_integer(csv, box.y1);
}

static void add_answer(csv_writer *csv, ws_answer answer)
{
    if (answer == WS_ANSWER_UNKNOWN)
        csv_text(csv, NULL);
    else
        csv_bool(csv, answer == WS_ANSWER_YES);
}

static void add_count_if(csv_writer *csv, bool known, uint64_t count)
{
    if (known)
        csv_count(csv, count);
    else
        csv_text(csv, NULL);
}

static void add_point_if(csv_writer *csv, bool known, ws_point at)
{
    if (known)
        add_point(csv, at);
    else
        csv_blanks(csv, 3);
}

/* Entries of two words, for one field: as many as fit. */
typedef struct word_pairs {
    char text[1024];
    size_t length;
} word_pairs;

static bool add_pair(word_pairs *list, const char *first, const char *second)
{
    size_t room = sizeof list->text - list->length;
    int added = snprintf(list->text + list->length, room, "%s%s %s", list->length ? "; " : "", first, second);
    bool fits = added >= 0 && (size_t)added < room;
    list->length += fits ? (size_t)added : 0;
    list->text[list->length] = '\0';
    return fits;
}

/* "item gold key; link stairs" */
static void add_held(csv_writer *csv, const ws_held *const *held)
{
    word_pairs list = {.length = 0};
    while (held && *held && add_pair(&list, (*held)->kind, (*held)->name))
        held++;
    csv_text(csv, list.text);
}

/* "statue 4096; oak 512" */
static void add_shares(csv_writer *csv, const ws_module_share *const *shares)
{
    word_pairs list = {.length = 0};
    while (shares && *shares &&
           add_pair(&list, (*shares)->module, phrase_of("%" PRIu64, (*shares)->amount).text))
        shares++;
    csv_text(csv, list.text);
}

static void add_overrun(csv_writer *csv, const ws_demand *overrun)
{
    if (!overrun) {
        csv_blanks(csv, 6);
        return;
    }
    csv_text(csv, ws_measure_name(overrun->measure));
    csv_count(csv, overrun->amount);
    csv_count(csv, overrun->budget);
    add_count_if(csv, overrun->measure != WS_MEASURE_MEMORY, overrun->heading);
    add_shares(csv, overrun->heaviest);
    add_shares(csv, overrun->rare);
}

static void add_advice(csv_writer *csv, const ws_advice *given)
{
    const ws_advice *advice = given ? given : &(ws_advice){0};
    add_count_if(csv, given, advice->held_count);
    add_held(csv, advice->held);
    add_count_if(csv, advice->tiles_to_open > 0, advice->tiles_to_open);
    add_point_if(csv, advice->tiles_to_open > 0, advice->open_at);
    csv_text(csv, advice->missing_key);
    add_point_if(csv, advice->has_entry, advice->entry);
    add_point_if(csv, advice->whole_message, advice->whole_at);
    if (advice->whole_message)
        add_box(csv, advice->whole_bounds);
    else
        csv_blanks(csv, 4);
    add_count_if(csv, advice->whole_message, advice->whole_tiles);
}

static void add_barrier(csv_writer *csv, const ws_advice *advice)
{
    if (!advice || !advice->barrier.kind) {
        csv_blanks(csv, 6);
        return;
    }
    csv_text(csv, advice->barrier.kind);
    add_point(csv, advice->barrier.at);
    csv_integer(csv, advice->barrier.size);
    csv_integer(csv, advice->barrier.limit);
}

static const char finding_titles[] =
    "id,kind,map,x,y,z,sourceX,sourceY,sourceZ,x0,y0,x1,y1,tiles,message,file,line,name,reason,depth,"
    "reusePermille,inReach,heldCount,held,tilesToOpen,openX,openY,openZ,missingKey,entryX,entryY,entryZ,"
    "wholeX,wholeY,wholeZ,wholeX0,wholeY0,wholeX1,wholeY1,wholeTiles,severity,standing,baselineTiles,"
    "waiverReason,volume,barrier,barrierX,barrierY,barrierZ,barrierSize,barrierLimit,baselineVolume,"
    "measure,amount,budget,heading,heaviest,rare,baselineAmount";

static void add_finding(void *context, const ws_finding *finding)
{
    sheet *rows = context;
    csv_writer *csv = &rows->csv;
    csv_text(csv, finding->id);
    csv_text(csv, ws_kind_name(finding->kind));
    csv_text(csv, finding->map);
    add_point(csv, finding->at);
    for (size_t axis = 0; axis < COUNT_OF(finding->source); axis++)
        csv_real(csv, finding->source[axis]);
    add_box(csv, finding->bounds);
    csv_count(csv, finding->tiles);
    csv_text(csv, finding->message);
    csv_text(csv, finding->file);
    add_count_if(csv, finding->line > 0, finding->line);
    csv_text(csv, finding->name);
    csv_text(csv, finding->reason);
    add_count_if(csv, finding->kind == WS_KIND_OCCLUSION, finding->depth);
    add_count_if(csv, finding->kind == WS_KIND_REUSE, finding->reuse_permille);
    add_answer(csv, finding->kind != WS_KIND_LINK ? WS_ANSWER_UNKNOWN
                    : finding->in_reach           ? WS_ANSWER_YES
                                                  : WS_ANSWER_NO);
    add_advice(csv, finding->advice);
    csv_text(csv, ws_severity_name(finding->severity));
    csv_text(csv, report_has_standings(rows->run) ? ws_standing_name(finding->standing) : NULL);
    bool matched = finding->standing == WS_STANDING_WORSENED || finding->standing == WS_STANDING_UNCHANGED;
    add_count_if(csv, matched && finding->kind != WS_KIND_CAVITY, finding->former_size);
    csv_text(csv, finding->waiver_reason);
    add_count_if(csv, finding->kind == WS_KIND_CAVITY, finding->volume);
    add_barrier(csv, finding->advice);
    add_count_if(csv, matched && finding->kind == WS_KIND_CAVITY, finding->former_size);
    add_overrun(csv, finding->overrun);
    add_count_if(csv, matched && finding->former_amount, finding->former_amount);
    end_row(rows);
}

static const char cell_titles[] =
    "map,cellX,cellY,x0,y0,x1,y1,walkableTiles,unreachableTiles,trappedTiles,"
    "occludedTiles,maxOcclusion,reusePermille,overBudgetTiles,greatestPlanes,greatestCost,"
    "greatestMemory";

static void add_cell(void *context, const ws_problem_cell *cell)
{
    sheet *rows = context;
    csv_writer *csv = &rows->csv;
    csv_text(csv, cell->map);
    csv_integer(csv, cell->cell[0]);
    csv_integer(csv, cell->cell[1]);
    add_box(csv, cell->bounds);
    csv_count(csv, cell->walkable_tiles);
    csv_count(csv, cell->unreachable_tiles);
    csv_count(csv, cell->trapped_tiles);
    csv_count(csv, cell->occluded_tiles);
    csv_count(csv, cell->max_occlusion);
    csv_count(csv, cell->reuse_permille);
    add_count_if(csv, cell->measures, cell->over_budget_tiles);
    for (ws_measure measure = 0; measure < (ws_measure)MEASURE_COUNT; measure++)
        add_count_if(csv, has_measure(cell->measures, measure), cell->greatest[measure]);
    end_row(rows);
}

static const char tile_titles[] = "map,x,y,z,module,reachable,trapped,occluded,occlusionDepth";

static void add_tile(void *context, const ws_surface *tile)
{
    sheet *rows = context;
    csv_writer *csv = &rows->csv;
    csv_text(csv, tile->map);
    add_point(csv, tile->at);
    csv_text(csv, tile->module);
    add_answer(csv, tile->reachable);
    add_answer(csv, tile->trapped);
    csv_bool(csv, tile->occluded);
    csv_count(csv, tile->occlusion_depth);
    end_row(rows);
}

ws_status write_csv_items(report *run)
{
    static const char *const titles[] = {
        [ITEMS_FINDINGS] = finding_titles, [ITEMS_CELLS] = cell_titles, [ITEMS_TILES] = tile_titles};
    sheet rows = begin_sheet(run, titles[run->items]);
    return report_list(run, &(report_lister){&rows, add_finding, add_cell, add_tile});
}

ws_status write_csv_diff(report *run)
{
    run->query.standings |= 1U << WS_STANDING_FIXED;
    return write_csv_items(run);
}

static const char map_titles[] =
    "id,label,file,format,x0,y0,x1,y1,cellCount,placements,distinctModules,reusePermille,maxOcclusion,"
    "occludedTiles,walkableTiles,reachableTiles,unreachableTiles,trappedTiles,regions,pockets,findings,"
    "exitReached,cavities,cavityVolume,viewSamples,greatestPlanes,greatestCost,greatestMemory";

static void add_map(sheet *rows, const ws_map *map)
{
    csv_writer *csv = &rows->csv;
    csv_text(csv, map->id);
    csv_text(csv, map->label);
    csv_text(csv, map->source);
    csv_text(csv, map->format);
    add_box(csv, map->bounds);
    csv_count(csv, map->cell_count);
    uint64_t figures[] = {map->placements,      map->distinct_modules,  map->reuse_permille,
                          map->max_occlusion,   map->occluded_tiles,    map->walkable_tiles,
                          map->reachable_tiles, map->unreachable_tiles, map->trapped_tiles,
                          map->regions,         map->pockets,           finding_total(map->finding_counts)};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        add_count_if(csv, map->scanned, figures[i]);
    add_answer(csv, map->scanned ? map->exit_reached : WS_ANSWER_UNKNOWN);
    add_count_if(csv, map->has_cavity_figures, map->cavities);
    add_count_if(csv, map->has_cavity_figures, map->cavity_volume);
    add_count_if(csv, has_view_measure(map->measures), map->view_samples);
    for (uint32_t measure = 0; measure < MEASURE_COUNT; measure++)
        add_count_if(csv, has_measure(map->measures, measure), map->greatest[measure]);
    end_row(rows);
}

ws_status write_csv_maps(report *run)
{
    sheet rows = begin_sheet(run, map_titles);
    const ws_map *map;
    for (uint64_t i = 0; (map = ws_snapshot_map(run->snapshot, i)); i++)
        add_map(&rows, map);
    return WS_OK;
}

static bool add_module(void *context, const ws_module_use *use)
{
    sheet *rows = context;
    csv_writer *csv = &rows->csv;
    csv_text(csv, use->module);
    csv_count(csv, use->placements);
    csv_count(csv, use->map_count);
    csv_text(csv, use->map);
    add_point_if(csv, use->map, use->at);
    csv_count(csv, use->cost);
    csv_count(csv, use->memory);
    end_row(rows);
    return report_goes_on(rows->run);
}

ws_status write_csv_modules(report *run)
{
    sheet rows = begin_sheet(run, "id,placements,mapCount,map,x,y,z,cost,memory");
    return ws_snapshot_kit(run->snapshot, run->modules_map, add_module, &rows, run->error);
}

static void add_scan(void *context, const ws_scan_record *scan)
{
    csv_writer *csv = context;
    csv_count(csv, scan->number);
    csv_text(csv, scan->time);
    csv_text(csv, scan->label);
    uint64_t figures[] = {scan->map_count,
                          scan->cell_count,
                          scan->walkable_tiles,
                          scan->unreachable_tiles,
                          scan->trapped_tiles,
                          scan->occluded_tiles,
                          finding_total(scan->finding_counts)};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        csv_count(csv, figures[i]);
    for (ws_kind kind = 0; ws_kind_name(kind); kind++)
        csv_count(csv, scan->finding_counts[kind]);
    csv_end_row(csv);
}

/* Past scans cannot go stale, so this table does without that column. */
ws_status write_csv_scans(report *run)
{
    sink_put(run->out, "number,time,label,mapCount,cellCount,walkableTiles,unreachableTiles,trappedTiles,"
                       "occludedTiles,findings");
    for (ws_kind kind = 0; ws_kind_name(kind); kind++)
        sink_format(run->out, ",%s", ws_kind_name(kind));
    sink_put(run->out, "\n");
    return report_list_scans(run, add_scan, &(csv_writer){.out = run->out});
}
