#include "tests/gate/gating.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static bool keep(void *context, const ws_finding *finding)
{
    finding_list *list = context;
    if ((list->count & (list->count - 1)) == 0) {
        kept_finding *items = realloc(list->items, (2 * list->count + 1) * sizeof *items);
        ck_assert_ptr_nonnull(items);
        list->items = items;
    }
    kept_finding *kept = &list->items[list->count++];
    *kept = (kept_finding){.kind = finding->kind,
                           .at = finding->at,
                           .bounds = finding->bounds,
                           .size = finding->kind == WS_KIND_CAVITY ? finding->volume : finding->tiles,
                           .former_size = finding->former_size,
                           .severity = finding->severity,
                           .standing = finding->standing};
    snprintf(kept->id, sizeof kept->id, "%s", finding->id);
    snprintf(kept->map, sizeof kept->map, "%s", finding->map);
    snprintf(kept->waiver_reason, sizeof kept->waiver_reason, "%s",
             finding->waiver_reason ? finding->waiver_reason : "");
    return true;
}

finding_list list_findings(ws_snapshot *snapshot, ws_query query)
{
    ws_error error;
    finding_list list = {0};
    query.brief = true;
    assert_ok(ws_snapshot_findings(snapshot, &query, keep, &list, &error));
    return list;
}

finding_list list_by_standing(ws_snapshot *snapshot, uint32_t standings)
{
    ws_query query = WS_QUERY_INIT;
    query.standings = standings;
    return list_findings(snapshot, query);
}

ws_world *scanned_world(const ref_world *model, const char *rules, int32_t cell_side)
{
    ref_write_kit(model, "kit.json");
    if (rules)
        write_text("rules.json", rules);
    ws_world *world = create_world(NULL);
    import_file(world, "kit.json", rules ? "rules.json" : NULL, cell_side);
    scan_world(world, &(ws_scan_options){.size = sizeof(ws_scan_options), .threads = 1});
    return world;
}

ws_work rescan(ws_world *world, const char *rules)
{
    write_text("rules.json", rules);
    return scan_world(
        world, &(ws_scan_options){.size = sizeof(ws_scan_options), .rules_path = "rules.json", .threads = 1});
}

static bool to_file(void *context, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, context) == size;
}

uint64_t write_baseline(ws_world *world, const char *path)
{
    ws_error error;
    ws_snapshot *snapshot;
    uint64_t count = 0;
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    assert_ok(ws_snapshot_open(world, &snapshot, &error));
    assert_ok(ws_snapshot_write_baseline(snapshot, to_file, file, &count, &error));
    ws_snapshot_close(snapshot);
    ck_assert_int_eq(fclose(file), 0);
    return count;
}

void write_model_baseline(const ref_world *model, int32_t cell_side, const char *path)
{
    ws_world *world = scanned_world(model, NULL, cell_side);
    write_baseline(world, path);
    ws_world_close(world);
}

gate_run run_gate(ws_world *world, const char *baseline_path, const char *today)
{
    ws_error error;
    gate_run run = {0};
    if (baseline_path)
        assert_ok(ws_baseline_open(baseline_path, &run.baseline, &error));
    ws_gate_options options = WS_GATE_OPTIONS_INIT;
    options.baseline = run.baseline;
    options.today = today;
    assert_ok(ws_snapshot_open(world, &run.snapshot, &error));
    assert_ok(ws_snapshot_gate(run.snapshot, &options, &run.gate, &error));
    run.all = list_by_standing(run.snapshot, ALL_STANDINGS);
    uint64_t listed[WS_STANDING_LIMIT] = {0};
    for (size_t i = 0; i < run.all.count; i++)
        listed[run.all.items[i].standing]++;
    ck_assert_mem_eq(listed, run.gate->counts, sizeof listed);
    return run;
}

void end_gate(gate_run *run)
{
    free(run->all.items);
    ws_snapshot_close(run->snapshot);
    ws_baseline_close(run->baseline);
}

const char *outcome(const gate_run *run)
{
    static char text[256];
    int length = 0;
    text[1] = '\0';
    for (ws_standing standing = 0; ws_standing_name(standing); standing++)
        if (run->gate->counts[standing])
            length += sprintf(text + length, " %s=%" PRIu64, ws_standing_name(standing),
                              run->gate->counts[standing]);
    if (run->gate->failing)
        sprintf(text + length, " failing=%" PRIu64, run->gate->failing);
    return text + 1;
}

const char *outcome_of(const ref_world *model, int32_t cell_side, const char *baseline_path)
{
    ws_world *world = scanned_world(model, NULL, cell_side);
    gate_run run = run_gate(world, baseline_path, NULL);
    const char *text = outcome(&run);
    end_gate(&run);
    ws_world_close(world);
    return text;
}

ref_world *rock_model(void)
{
    ref_world *model = plain_model((ws_box){-20, -20, 20, 20}, REF_WALL);
    put_tile(model, 20, 20, REF_FLOOR);
    put_entrance(model, 20, 20);
    return model;
}
