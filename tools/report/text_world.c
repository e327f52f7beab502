/* What a world holds, and what an import did to it, for people. */
#include "tools/report/formats.h"
#include "tools/report/prose.h"
#include "tools/report/table.h"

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
    ws_status status = prose_journal(run);
    if (status == WS_OK)
        suggest_scan(run);
    return status;
}
