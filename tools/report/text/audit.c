/* The report of audit and scan for people: one screen, unless --limit asks for more. */
#include "tools/base/table.h"
#include "tools/report/formats.h"
#include "tools/report/prose.h"
#include "tools/report/text/gate.h"
#include "tools/report/verdict.h"

#include <string.h>

enum {
    SCREEN_MAPS = 10, /* a longer table gives way to the worst maps */
    WORST_MAPS = 5,
    LITTLE_REACHED = 10 /* percent of the ground: with less, links are probably missing */
};

typedef struct tile_totals {
    uint64_t walkable, reachable, trapped;
    uint64_t lost_maps;
    bool seeks_cavities;
} tile_totals;

static tile_totals add_up_maps(const report *run)
{
    tile_totals totals = {0};
    const ws_map *map;
    for (uint64_t i = 0; (map = ws_snapshot_map(run->snapshot, i)); i++) {
        totals.walkable += map->walkable_tiles;
        totals.reachable += map->reachable_tiles;
        totals.trapped += map->trapped_tiles;
        totals.lost_maps += map_is_lost(map);
        totals.seeks_cavities |= map->has_cavity_figures;
    }
    return totals;
}

/* With a baseline, the world has been set up and accepted as it is. */
static bool seems_to_lack_links(const report *run, tile_totals totals)
{
    return !run->baseline_path && totals.lost_maps > 0 &&
           totals.reachable < totals.walkable / 100 * LITTLE_REACHED;
}

/* Editors' formats leave collision, warps and entrances to each game, so they need rules. */
static bool has_editor_maps(const report *run)
{
    const ws_map *map;
    for (uint64_t i = 0; (map = ws_snapshot_map(run->snapshot, i)); i++)
        if (strcmp(map->format, "tiled") == 0 || strcmp(map->format, "ldtk") == 0)
            return true;
    return false;
}

static bool lacks_warp_rules(const report *run)
{
    const ws_world_info *info = ws_snapshot_info(run->snapshot);
    return run->imported && !run->rules_given && info->map_count > 1 && info->link_count == 0 &&
           has_editor_maps(run);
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
    if (verdict_needs_words(run))
        prose_verdict(run);
    if (totals.walkable == 0)
        text_line(out, STYLE_WARNING, "No tile is walkable.");
    else
        text_line(out, STYLE_PLAIN, "Players can reach %s of %s (%s).", grouped(totals.reachable).text,
                  counted(totals.walkable, "walkable tile").text,
                  prose_share(totals.reachable, totals.walkable).text);
    prose_caveats(run);
    if (lacks_warp_rules(run))
        text_wrap(out, STYLE_WARNING, 0,
                  "No warps were read, so none is checked, and rooms that only a warp leads to count as "
                  "sealed off. "
                  "The rules say which objects are warps: see Next, below.");
    else if (seems_to_lack_links(run, totals))
        text_wrap(out, STYLE_WARNING, 0,
                  "That is so little that links are probably missing. Warps that live in scripts can be "
                  "given as a CSV file: see Next, below.");
}

static void add_map_row(const report *run, table *rows, uint64_t index)
{
    const ws_map *map = ws_snapshot_map(run->snapshot, index);
    table_add(rows, (const char *[]){map->id, map->label ? map->label : "", grouped(map->walkable_tiles).text,
                                     grouped(map->unreachable_tiles).text, grouped(map->trapped_tiles).text,
                                     grouped(map->occluded_tiles).text, percent(map->reuse_permille).text,
                                     map->has_cavity_figures ? grouped(map->cavities).text : "",
                                     prose_greatest(map, WS_MEASURE_PLANES).text,
                                     prose_greatest(map, WS_MEASURE_COST).text,
                                     prose_greatest(map, WS_MEASURE_MEMORY).text,
                                     grouped(finding_total(map->finding_counts)).text,
                                     grouped(failing_in(run, index)).text});
}

/* A map that fails ranks above all that do not. */
static uint64_t badness_of(const report *run, uint64_t index)
{
    uint64_t failing = failing_in(run, index);
    return failing > 0 ? INT64_MAX + failing
                       : finding_total(ws_snapshot_map(run->snapshot, index)->finding_counts);
}

static void print_worst_maps(const report *run, table *rows)
{
    ranked_map worst[WORST_MAPS] = {0};
    const ws_map *map;
    uint64_t count = 0, violating = 0;
    for (; (map = ws_snapshot_map(run->snapshot, count)); count++) {
        rank_map(worst, WORST_MAPS, (ranked_map){map, count, badness_of(run, count)});
        violating += finding_total(map->finding_counts) > 0;
    }
    for (size_t i = 0; i < WORST_MAPS && worst[i].map; i++)
        add_map_row(run, rows, worst[i].index);
    table_end(rows);
    text_line(run->out, STYLE_DIM, "  ... and %s, %s with findings; --limit 0 lists all.",
              counted(count - WORST_MAPS, "more map").text,
              grouped(violating > WORST_MAPS ? violating - WORST_MAPS : 0).text);
}

static void print_maps(const report *run, tile_totals totals)
{
    uint32_t measures = budgeted_measures(run);
    const table_column columns[] = {{"Map", false, false},
                                    {"Name", false, !prose_has_labels(run)},
                                    {"Walkable", true, false},
                                    {"Unreachable", true, false},
                                    {"Trapped", true, totals.trapped == 0},
                                    {"Occluded", true, false},
                                    {"Reuse", true, false},
                                    {"Cavities", true, !totals.seeks_cavities},
                                    measure_column(measures, WS_MEASURE_PLANES),
                                    measure_column(measures, WS_MEASURE_COST),
                                    measure_column(measures, WS_MEASURE_MEMORY),
                                    {"Findings", true, false},
                                    {"Failing", true, !verdict_needs_words(run) || run->gate->failing == 0}};
    table rows;
    table_begin(&rows, run->out, columns, COUNT_OF(columns));
    text_end_line(run->out);
    if (run->query.limit > 0 && ws_snapshot_info(run->snapshot)->map_count > SCREEN_MAPS) {
        print_worst_maps(run, &rows);
        return;
    }
    for (uint64_t i = 0; ws_snapshot_map(run->snapshot, i); i++)
        add_map_row(run, &rows, i);
    table_end(&rows);
}

static void suggest_entrance(sink *out, bool several_maps, const ws_map *map)
{
    bool in_source = map->has_heights && !ws_transform_is_identity(map->transform);
    text_line(out, STYLE_DIM, "  # to say where players start, give --rules a file like this:");
    text_line(out, STYLE_DIM, "  # {\"markers\": [{\"id\": \"in\", \"kind\": \"entrance\", %s%s}]}",
              several_maps ? "\"map\": \"MAP\", " : "",
              in_source ? "\"source\": [X, Y, Z]" : "\"at\": [X, Y]");
}

static void suggest_links(sink *out)
{
    text_line(out, STYLE_DIM,
              "  # to add warps that the maps lack, put \"links\": [\"links.csv\"] in the rules;");
    text_line(out, STYLE_DIM, "  # that file has the columns from_map,from_x,from_y,to_map,to_x,to_y");
}

static const char *world_to_suggest(const report *run)
{
    return run->world_path ? run->world_path : "world.wsdb";
}

static void suggest_at(const report *run, const char *purpose, const char *command, sample_place place)
{
    if (!place.map)
        return;
    phrase tile = prose_place(place.map, place.at);
    prose_suggest(run, purpose, (const char *[]){command, world_to_suggest(run), "--at", tile.text, NULL},
                  ws_snapshot_info(run->snapshot)->map_count > 1 ? place.map->id : NULL);
}

static void suggest_view(const report *run, sample_place place)
{
    if (!place.map)
        return;
    phrase view = phrase_of("%d,%d,%d,%u", place.at.x, place.at.y, place.at.z, place.heading);
    prose_suggest(
        run, "draw the view that is over its budget",
        (const char *[]){"render", world_to_suggest(run), "--view", view.text, "--out", "view.png", NULL},
        ws_snapshot_info(run->snapshot)->map_count > 1 ? place.map->id : NULL);
}

static bool outdates_baseline(const report *run)
{
    return run->baseline_path && (run->gate->failing > 0 || tier_size(run, TIER_FIXED) > 0);
}

static void suggest_listing(const report *run, const char *world)
{
    if (run->baseline_path)
        prose_suggest(run, "list every new, worsened or fixed finding",
                      (const char *[]){"query", world, "--baseline", run->baseline_path, "--standing",
                                       "new,worsened,fixed", "--limit", "0", NULL},
                      NULL);
    else
        prose_suggest(run, "list every finding", (const char *[]){"query", world, "--limit", "0", NULL},
                      NULL);
}

static void suggest_next_steps(const report *run, const entry_list *shown, tile_totals totals)
{
    const ws_world_info *info = ws_snapshot_info(run->snapshot);
    const char *world = world_to_suggest(run);
    prose_begin_next_steps(run->out);
    if (run->imported && !run->rules_given && has_editor_maps(run) &&
        (info->link_count == 0 || info->starts_from_largest))
        prose_suggest_on_sources(run, "write a rules file for this game's collision, warps and entrances",
                                 (const char *[]){"init", NULL});
    if (!run->world_path)
        prose_suggest_again(run, "keep the results", (const char *[]){"--db", world, NULL});
    suggest_at(run, "look at the worst place", "query", shown->worst);
    suggest_at(run, "see what leads to a tile, or cuts it off", "why", shown->cut_off);
    suggest_view(run, shown->view);
    if (run->cut)
        suggest_listing(run, world);
    if (outdates_baseline(run))
        prose_suggest(run,
                      run->gate->failing > 0
                          ? "if all this is meant, accept it"
                          : "drop what is fixed from the baseline, so that it cannot come back",
                      (const char *[]){"baseline", world, "--out", run->baseline_path, NULL}, NULL);
    if (run->baseline_path) /* the world has been set up */
        return;
    if (info->starts_from_largest)
        suggest_entrance(run->out, info->map_count > 1, ws_snapshot_map(run->snapshot, 0));
    if (totals.lost_maps > 0)
        suggest_links(run->out);
}

ws_status write_text_audit(report *run)
{
    tile_totals totals = add_up_maps(run);
    entry_list shown = {0};
    print_summary(run, totals);
    ws_status status = prose_tiers(run, &shown);
    if (status != WS_OK)
        return status;
    prose_waivers(run);
    print_maps(run, totals);
    if (shown.worst.map || run->cut || run->gate->failing > 0 || outdates_baseline(run) ||
        lacks_warp_rules(run) || seems_to_lack_links(run, totals))
        suggest_next_steps(run, &shown, totals);
    text_end_line(run->out);
    text_line(run->out, STYLE_DIM, "%s%s.", prose_scan_work(run).text, prose_duration(run).text);
    return WS_OK;
}
