/* The report of audit and scan for people: one screen, unless --limit asks for more. */
#include "tools/report/formats.h"
#include "tools/report/prose.h"
#include "tools/report/table.h"

enum {
    SCREEN_MAPS = 15, /* a longer table gives way to the worst maps */
    WORST_MAPS = 10,
    SCREEN_FINDINGS = 5
};

typedef struct tile_totals {
    uint64_t walkable, reachable, trapped;
} tile_totals;

static tile_totals add_up_maps(const report *run)
{
    tile_totals totals = {0};
    const ws_map *map;
    for (uint64_t i = 0; (map = ws_snapshot_map(run->snapshot, i)); i++) {
        totals.walkable += map->walkable_tiles;
        totals.reachable += map->reachable_tiles;
        totals.trapped += map->trapped_tiles;
    }
    return totals;
}

/* Rounded down, so that 100% means all. */
static phrase share(uint64_t part, uint64_t whole)
{
    if (part == whole)
        return (phrase){"100%"};
    uint32_t permille = (uint32_t)((double)part * 1000 / (double)whole);
    return percent(permille < 1000 ? permille : 999);
}

static void print_summary(const report *run, tile_totals totals)
{
    sink *out = run->out;
    const ws_world_info *info = ws_snapshot_info(run->snapshot);
    if (info->map_count == 1)
        text_print(out, STYLE_BOLD, "%s: ", ws_snapshot_map(run->snapshot, 0)->id);
    else
        text_print(out, STYLE_BOLD, "%s: ", counted(info->map_count, "map").text);
    prose_finding_counts(run);
    text_end_line(out);
    if (totals.walkable == 0)
        text_line(out, STYLE_WARNING, "No tile is walkable.");
    else
        text_line(out, STYLE_PLAIN, "Players can reach %s of %s (%s).", grouped(totals.reachable).text,
                  counted(totals.walkable, "walkable tile").text,
                  share(totals.reachable, totals.walkable).text);
    prose_caveats(run);
}

static void add_map_row(table *rows, const ws_map *map)
{
    table_add(rows, (const char *[]){map->id, map->label ? map->label : "", grouped(map->walkable_tiles).text,
                                     grouped(map->unreachable_tiles).text, grouped(map->trapped_tiles).text,
                                     grouped(map->occluded_tiles).text, percent(map->reuse_permille).text,
                                     grouped(finding_total(map->finding_counts)).text});
}

/* Keeps `worst` sorted by findings, most first; of equals, the earlier map stays ahead. */
static void rank_map(const ws_map *worst[WORST_MAPS], const ws_map *map)
{
    uint64_t findings = finding_total(map->finding_counts);
    size_t place = WORST_MAPS;
    while (place > 0 && (!worst[place - 1] || finding_total(worst[place - 1]->finding_counts) < findings)) {
        if (place < WORST_MAPS)
            worst[place] = worst[place - 1];
        place--;
    }
    if (place < WORST_MAPS)
        worst[place] = map;
}

static void print_worst_maps(const report *run, table *rows)
{
    const ws_map *worst[WORST_MAPS] = {0};
    const ws_map *map;
    uint64_t count = 0, violating = 0;
    for (; (map = ws_snapshot_map(run->snapshot, count)); count++) {
        rank_map(worst, map);
        violating += finding_total(map->finding_counts) > 0;
    }
    for (size_t i = 0; i < WORST_MAPS && worst[i]; i++)
        add_map_row(rows, worst[i]);
    table_end(rows);
    text_line(run->out, STYLE_DIM, "  ... and %s, %s with findings; --limit 0 lists all.",
              counted(count - WORST_MAPS, "more map").text,
              grouped(violating > WORST_MAPS ? violating - WORST_MAPS : 0).text);
}

static void print_maps(const report *run, tile_totals totals)
{
    const table_column columns[] = {{"Map", false, false},
                                    {"Name", false, !prose_has_labels(run)},
                                    {"Walkable", true, false},
                                    {"Unreachable", true, false},
                                    {"Trapped", true, totals.trapped == 0},
                                    {"Occluded", true, false},
                                    {"Reuse", true, false},
                                    {"Findings", true, false}};
    table rows;
    table_begin(&rows, run->out, columns, COUNT_OF(columns));
    text_end_line(run->out);
    if (run->query.limit > 0 && ws_snapshot_info(run->snapshot)->map_count > SCREEN_MAPS) {
        print_worst_maps(run, &rows);
        return;
    }
    const ws_map *map;
    for (uint64_t i = 0; (map = ws_snapshot_map(run->snapshot, i)); i++)
        add_map_row(&rows, map);
    table_end(&rows);
}

typedef struct worst_findings {
    report run;
    const ws_map *first_map;
    phrase first_tile;
} worst_findings;

static void print_finding(void *context, const ws_finding *finding)
{
    worst_findings *worst = context;
    const ws_map *map;
    /* A broken link may start in a map that is missing, where there is nothing to look at. */
    if (!worst->first_map && ws_snapshot_find_map(worst->run.snapshot, finding->map, &map, NULL) == WS_OK) {
        worst->first_map = map;
        worst->first_tile = prose_tile(finding->at.x, finding->at.y);
    }
    prose_finding(&worst->run, finding);
}

static void suggest_entrance(sink *out, bool several_maps)
{
    text_line(out, STYLE_DIM, "  # to say where players start, give --rules a file like this:");
    text_line(out, STYLE_DIM,
              "  # {\"markers\": [{\"id\": \"in\", \"kind\": \"entrance\", %s\"at\": [X, Y]}]}",
              several_maps ? "\"map\": \"MAP\", " : "");
}

static void suggest_next_steps(const worst_findings *worst)
{
    const report *run = &worst->run;
    const char *world = run->world_path ? run->world_path : "world.wsdb";
    bool several_maps = ws_snapshot_info(run->snapshot)->map_count > 1;
    prose_begin_next_steps(run->out);
    if (!run->world_path)
        prose_suggest_again(run, "keep the results", (const char *[]){"--db", world, NULL});
    if (worst->first_map)
        prose_suggest(run, "look at the worst place",
                      (const char *[]){"query", world, "--at", worst->first_tile.text, NULL},
                      several_maps ? worst->first_map->id : NULL);
    if (run->cut)
        prose_suggest(run, "list every finding", (const char *[]){"query", world, "--limit", "0", NULL},
                      NULL);
    if (ws_snapshot_info(run->snapshot)->starts_from_largest)
        suggest_entrance(run->out, several_maps);
}

static ws_status print_findings(const report *run, uint64_t total)
{
    worst_findings worst = {.run = *run};
    if (!run->limit_chosen)
        worst.run.query.limit = SCREEN_FINDINGS;
    uint64_t limit = worst.run.query.limit;
    text_end_line(run->out);
    if (limit > 0 && limit < total)
        text_line(run->out, STYLE_BOLD, "The worst %s of %s", grouped(limit).text,
                  counted(total, "finding").text);
    else
        text_line(run->out, STYLE_BOLD, "Findings, worst first");
    ws_status status = report_list(&worst.run, &(report_lister){.context = &worst, .finding = print_finding});
    if (status == WS_OK)
        suggest_next_steps(&worst);
    return status;
}

ws_status write_text_audit(report *run)
{
    tile_totals totals = add_up_maps(run);
    print_summary(run, totals);
    print_maps(run, totals);
    uint64_t total = finding_total(ws_snapshot_info(run->snapshot)->finding_counts);
    ws_status status = total > 0 ? print_findings(run, total) : WS_OK;
    if (status != WS_OK)
        return status;
    text_end_line(run->out);
    text_line(run->out, STYLE_DIM, "%s%s.", prose_scan_work(&run->work).text, prose_duration(run).text);
    return WS_OK;
}
