/* What a world holds, and what an import did to it, for people. */
#include "tools/base/table.h"
#include "tools/report/formats.h"
#include "tools/report/prose.h"

#include <inttypes.h>

static phrase describe_size(ws_box box)
{
    return phrase_of("%" PRId64 " x %" PRId64, (int64_t)box.x1 - box.x0 + 1, (int64_t)box.y1 - box.y0 + 1);
}

static void suggest_scan(const report *run)
{
    const ws_world_info *info = ws_snapshot_info(run->snapshot);
    if (info->scanned && !info->stale)
        return;
    prose_begin_next_steps(run->out);
    prose_suggest(run, info->scanned ? "bring the results up to date" : "find the problems",
                  (const char *[]){"scan", run->world_path, NULL}, NULL);
}

ws_status write_text_import(report *run)
{
    const ws_work *work = &run->work;
    text_line(run->out, STYLE_BOLD, "Imported %s into %s%s.", counted(work->maps_imported, "map").text,
              run->world_path, prose_duration(run).text);
    text_line(run->out, STYLE_PLAIN, "%s written, %s deleted. The world has %s in %s.",
              counted(work->cells_written, "cell").text, grouped(work->cells_deleted).text,
              counted(ws_snapshot_info(run->snapshot)->map_count, "map").text,
              counted(work->cells_total, "cell").text);
    suggest_scan(run);
    return WS_OK;
}

static void print_contents(const report *run)
{
    const ws_world_info *info = ws_snapshot_info(run->snapshot);
    text_put(run->out, STYLE_BOLD, run->world_path);
    text_line(run->out, STYLE_PLAIN, ": %s, format version %" PRIu32, prose_bytes(info->file_bytes).text,
              info->format_version);
    text_line(run->out, STYLE_PLAIN, "%s, %s of %" PRIu32 " x %" PRIu32 " tiles, %s, %s",
              counted(info->map_count, "map").text, counted(info->cell_count, "cell").text, info->cell_side,
              info->cell_side, counted(info->marker_count, "marker").text,
              counted(info->link_count, "link").text);
    if (!info->scanned) {
        text_line(run->out, STYLE_WARNING, "Not scanned yet.");
        return;
    }
    text_put(run->out, STYLE_PLAIN, "Last scan: ");
    prose_finding_counts(run);
    text_end_line(run->out);
    prose_caveats(run);
}

static void add_map_row(table *rows, const ws_map *map)
{
    phrase findings = map->scanned ? grouped(finding_total(map->finding_counts)) : (phrase){"not scanned"};
    table_add(rows, (const char *[]){map->id, map->label ? map->label : "", describe_size(map->bounds).text,
                                     prose_tile(map->bounds.x0, map->bounds.y0).text,
                                     grouped(map->cell_count).text, findings.text, map->source});
}

/* "-0.3 z": one step along an axis of the map, in the source. */
static phrase describe_axis(const double axis[3])
{
    int along = axis[0] != 0 ? 0 : axis[1] != 0 ? 1 : 2;
    return phrase_of("%+.6g %c", axis[along], "xyz"[along]);
}

static bool has_units_or_heights(const ws_map *map)
{
    return map->has_heights || !ws_transform_is_identity(map->transform);
}

static ws_status add_scale_row(const report *run, table *rows, const ws_map *map)
{
    const ws_transform *to = map->transform;
    const ws_map_rules *rules;
    ws_status status = ws_snapshot_rules(run->snapshot, map, &rules, run->error);
    if (status != WS_OK)
        return status;
    phrase origin = phrase_of("%.9g,%.9g,%.9g", to->origin[0], to->origin[1], to->origin[2]);
    table_add(rows, (const char *[]){
                        map->id, origin.text, describe_axis(to->x_axis).text, describe_axis(to->y_axis).text,
                        describe_axis(to->z_axis).text, grouped((uint64_t)rules->step_up).text,
                        grouped((uint64_t)rules->max_drop).text, grouped((uint64_t)rules->agent_height).text,
                        rules->min_cavity_volume ? grouped(rules->min_cavity_volume).text : "off"});
    return WS_OK;
}

static ws_status print_scales(const report *run)
{
    static const table_column columns[] = {
        {"Map", false, false},    {"Origin", false, false}, {"X is", false, false},
        {"Y is", false, false},   {"Z is", false, false},   {"stepUp", true, false},
        {"maxDrop", true, false}, {"height", true, false},  {"minCavityVolume", true, false}};
    const ws_map *map;
    uint64_t index = 0;
    while ((map = ws_snapshot_map(run->snapshot, index)) && !has_units_or_heights(map))
        index++;
    if (!map)
        return WS_OK;
    table rows;
    ws_status status = WS_OK;
    text_end_line(run->out);
    text_line(run->out, STYLE_BOLD, "Tiles in the source's units, and the rules in height units");
    table_begin(&rows, run->out, columns, COUNT_OF(columns));
    for (; status == WS_OK && (map = ws_snapshot_map(run->snapshot, index)); index++)
        if (has_units_or_heights(map))
            status = add_scale_row(run, &rows, map);
    table_end(&rows);
    return status;
}

ws_status write_text_info(report *run)
{
    const table_column columns[] = {{"Map", false, false},   {"Name", false, !prose_has_labels(run)},
                                    {"Tiles", true, false},  {"From", false, false},
                                    {"Cells", true, false},  {"Findings", true, false},
                                    {"Source", false, false}};
    print_contents(run);
    text_end_line(run->out);
    table rows;
    table_begin(&rows, run->out, columns, COUNT_OF(columns));
    const ws_map *map;
    for (uint64_t i = 0; (map = ws_snapshot_map(run->snapshot, i)); i++)
        add_map_row(&rows, map);
    table_end(&rows);
    ws_status status = print_scales(run);
    if (status == WS_OK)
        status = prose_budgets(run);
    if (status == WS_OK)
        status = prose_journal(run);
    if (status == WS_OK)
        suggest_scan(run);
    return status;
}
