/* The answer to a query, for people. */
#include "tools/base/table.h"
#include "tools/report/budgets.h"
#include "tools/report/formats.h"
#include "tools/report/point_budgets.h"
#include "tools/report/prose.h"
#include "tools/report/text/findings.h"

#include <inttypes.h>

typedef struct answer {
    report *run;
    table rows;
    uint64_t surface_count;
} answer;

static phrase describe_occlusion(const ws_surface *surface)
{
    if (!surface->walkable)
        return (phrase){""};
    return phrase_of("depth %s%s", grouped(surface->occlusion_depth).text,
                     surface->occluded ? ", over the cap" : "");
}

static bool add_surface(void *context, const ws_surface *surface)
{
    answer *reply = context;
    reply->surface_count++;
    table_add(&reply->rows, (const char *[]){surface->module, phrase_of("%" PRId32, surface->at.z).text,
                                             prose_reach(surface), describe_occlusion(surface).text,
                                             surface->at.z == reply->run->floor ? "<- here" : ""});
    return true;
}

static ws_status print_point(answer *reply)
{
    const report *run = reply->run;
    const table_column columns[] = {{.title = "Module"},
                                    {.title = "Floor", .numeric = true},
                                    {.title = "Verdict"},
                                    {.title = "Occlusion"},
                                    {"", false, !run->has_floor}};
    int32_t x = run->query.box.x0, y = run->query.box.y0;
    uint32_t side = ws_snapshot_info(run->snapshot)->cell_side;
    text_print(run->out, STYLE_BOLD, "Tile %s of %s", prose_tile(x, y).text, run->point_map->id);
    text_line(run->out, STYLE_PLAIN, ", in cell %s",
              prose_tile(ws_cell_of(x, side), ws_cell_of(y, side)).text);
    table_begin(&reply->rows, run->out, columns, COUNT_OF(columns));
    ws_status status =
        ws_snapshot_surfaces(run->snapshot, run->point_map, x, y, add_surface, reply, run->error);
    table_end(&reply->rows);
    if (status != WS_OK)
        return status;
    ws_box map = run->point_map->bounds;
    if (reply->surface_count == 0)
        text_line(run->out, STYLE_PLAIN, "  There is no tile here. The map runs from %s to %s.",
                  prose_tile(map.x0, map.y0).text, prose_tile(map.x1, map.y1).text);
    status = point_has_budgets(run) ? print_point_budgets(run) : WS_OK;
    if (status == WS_OK)
        status = prose_picture(run);
    text_end_line(run->out);
    return status;
}

static phrase greatest_of(const ws_problem_cell *cell, ws_measure measure)
{
    return has_measure(cell->measures, measure) ? prose_amount(measure, cell->greatest[measure])
                                                : (phrase){""};
}

static void add_cell(void *context, const ws_problem_cell *cell)
{
    table_add(&((answer *)context)->rows,
              (const char *[]){
                  cell->map, prose_tile(cell->cell[0], cell->cell[1]).text, prose_box(cell->bounds).text,
                  grouped(cell->walkable_tiles).text, grouped(cell->unreachable_tiles).text,
                  grouped(cell->trapped_tiles).text, grouped(cell->occluded_tiles).text,
                  grouped(cell->max_occlusion).text, percent(cell->reuse_permille).text,
                  grouped(cell->over_budget_tiles).text, greatest_of(cell, WS_MEASURE_PLANES).text,
                  greatest_of(cell, WS_MEASURE_COST).text, greatest_of(cell, WS_MEASURE_MEMORY).text});
}

static const table_column tile_columns[] = {{"Map", false, false},     {"Tile", false, false},
                                            {"Floor", true, false},    {"Module", false, false},
                                            {"Verdict", false, false}, {"Occlusion", false, false}};

static void add_tile(void *context, const ws_surface *tile)
{
    table_add(&((answer *)context)->rows,
              (const char *[]){tile->map, prose_tile(tile->at.x, tile->at.y).text,
                               phrase_of("%" PRId32, tile->at.z).text, tile->module, prose_reach(tile),
                               describe_occlusion(tile).text});
}

static phrase describe_place(const ws_query *query)
{
    if (query->place == WS_PLACE_CIRCLE)
        return phrase_of(" within %s of %s", counted(query->radius, "tile").text,
                         prose_tile(query->centre[0], query->centre[1]).text);
    if (query->has_z)
        return phrase_of(" in the box %s at heights %" PRId32 " to %" PRId32, prose_box(query->box).text,
                         query->z0, query->z1);
    return query->place == WS_PLACE_BOX ? phrase_of(" in the box %s", prose_box(query->box).text)
                                        : (phrase){""};
}

static void print_count(const report *run)
{
    static const char *const nouns[] = {
        [ITEMS_FINDINGS] = "finding", [ITEMS_CELLS] = "problem cell", [ITEMS_TILES] = "problem tile"};
    if (run->listed == 0)
        text_print(run->out, STYLE_BOLD, "No %ss", nouns[run->items]);
    else
        text_print(run->out, STYLE_BOLD, "%s%s", run->cut ? "The first " : "",
                   counted(run->listed, nouns[run->items]).text);
    if (run->query.kinds)
        text_put(run->out, STYLE_PLAIN, " of the chosen kinds");
    if (run->query.standings)
        text_put(run->out, STYLE_PLAIN, run->query.kinds ? " and standings" : " of the chosen standings");
    if (run->point_map)
        text_put(run->out, STYLE_PLAIN,
                 run->items == ITEMS_FINDINGS ? " whose box holds this tile" : " here");
    else
        text_put(run->out, STYLE_PLAIN, describe_place(&run->query).text);
    text_line(run->out, STYLE_PLAIN, "%s", run->cut ? "; there are more, and --limit 0 lists all." : ".");
}

ws_status write_text_query(report *run)
{
    answer reply = {.run = run};
    ws_status status = run->point_map ? print_point(&reply) : WS_OK;
    if (status != WS_OK)
        return status;
    uint32_t measures = budgeted_measures(run);
    const table_column cell_columns[] = {{"Map", false, false},
                                         {"Cell", false, false},
                                         {"Box", false, false},
                                         {"Walkable", true, false},
                                         {"Unreachable", true, false},
                                         {"Trapped", true, false},
                                         {"Occluded", true, false},
                                         {"Deepest", true, false},
                                         {"Reuse", true, false},
                                         {"Over budget", true, !measures},
                                         measure_column(measures, WS_MEASURE_PLANES),
                                         measure_column(measures, WS_MEASURE_COST),
                                         measure_column(measures, WS_MEASURE_MEMORY)};
    if (run->items == ITEMS_CELLS)
        table_begin(&reply.rows, run->out, cell_columns, COUNT_OF(cell_columns));
    if (run->items == ITEMS_TILES)
        table_begin(&reply.rows, run->out, tile_columns, COUNT_OF(tile_columns));
    if (run->items == ITEMS_FINDINGS)
        status = prose_entries(run, &(entry_list){.limit = run->query.limit});
    else
        status = report_list(run, &(report_lister){.context = &reply, .cell = add_cell, .tile = add_tile});
    table_end(&reply.rows);
    if (status != WS_OK)
        return status;
    if (run->listed > 0)
        text_end_line(run->out);
    print_count(run);
    prose_caveats(run);
    return WS_OK;
}
