/* Making a baseline of a snapshot's findings. */
#include "stream/gate/baseline.h"
#include "stream/gate/cover.h"
#include "stream/snapshot/flaws.h"

#include <string.h>

typedef struct collector {
    ws_snapshot *snapshot;
    ws_baseline *baseline;
    ws_arena arena, map_arena;
    ws_waiver_set waivers; /* whose findings are left out */
    ws_baseline_map *map;  /* at hand; NULL if memory has run out */
    ws_waiver_set path[WS_TOP_LEVEL + 2],
        *near; /* the map's waivers, then those of each node on the way down */
} collector;

static void turn_to_map(collector *c, const char *id)
{
    if (c->map && !strcmp(c->map->id, id))
        return;
    ws__arena_reset(&c->map_arena);
    c->map = ws__baseline_add_map(c->baseline, id);
    c->path[0] = ws__waivers_on_map(&c->waivers, &c->snapshot->setup, id, &c->map_arena);
    c->baseline->arena.failed |= c->map_arena.failed;
}

static void collect(collector *c, const ws_flaw *flaw, const ws_stored_finding *stored)
{
    ws_entry_label label;
    ws_entry entry = ws__entry_for(flaw, stored, &label);
    if (c->map && !ws__waiver_reason(c->near, flaw, stored ? stored->name : NULL, false))
        ws__baseline_add(c->baseline, &c->map->kinds[flaw->kind], &entry, ws__flaw_amounts(flaw));
}

static void collect_flaw(void *context, const ws_flaw *flaw)
{
    collect(context, flaw, NULL);
}

static void collect_stored(void *context, const ws_stored_finding *finding)
{
    turn_to_map(context, finding->map);
    collect(context, &finding->flaw, finding);
}

static void enter_node(void *context, const ws_listed_node *node)
{
    collector *c = context;
    c->near[1] =
        ws__waivers_in_node(c->near, ws__key_box(node->key, c->snapshot->info.cell_side), node->arena);
    c->near++;
    c->baseline->arena.failed |= node->arena->failed;
}

static void leave_node(void *context, const ws_listed_node *node)
{
    (void)node;
    ((collector *)context)->near--;
}

static ws_status collect_all(collector *c, bool skips_waived, ws_error *error)
{
    ws_snapshot *snapshot = c->snapshot;
    if (!c->baseline)
        return WS_OUT_OF_MEMORY(error);
    if (skips_waived)
        WS_TRY(ws__load_waivers(snapshot, NULL, &c->arena, &c->waivers, error));
    c->near = c->path;
    for (uint32_t i = 0; i < snapshot->setup.map_count; i++) {
        turn_to_map(c, snapshot->maps[i].result.figures.id);
        if (c->map)
            c->map->scanned = true;
        ws__walk_flaws(snapshot, &snapshot->maps[i],
                       &(ws_flaw_walk){collect_flaw, enter_node, leave_node, c});
    }
    ws__walk_stored_findings(snapshot, collect_stored, c);
    if (c->baseline->arena.failed)
        return WS_OUT_OF_MEMORY(error);
    ws__baseline_finish(c->baseline);
    return WS_OK;
}

static ws_status make_baseline(ws_snapshot *snapshot, bool skips_waived, ws_baseline **baseline,
                               ws_error *error)
{
    *baseline = NULL;
    WS_TRY(ws__snapshot_enter_current(snapshot, error));
    collector c = {.snapshot = snapshot, .baseline = calloc(1, sizeof(ws_baseline))};
    ws_status status = ws__snapshot_leave(snapshot, collect_all(&c, skips_waived, error), error);
    ws__arena_free(&c.arena);
    ws__arena_free(&c.map_arena);
    if (status == WS_OK)
        *baseline = c.baseline;
    else
        ws_baseline_close(c.baseline);
    return status;
}

ws_status ws_baseline_of(ws_snapshot *snapshot, ws_baseline **baseline, ws_error *error)
{
    return make_baseline(snapshot, false, baseline, error);
}

/* A waived finding that the file accepted too would still pass once its waiver had expired. */
ws_status ws_snapshot_write_baseline(ws_snapshot *snapshot, ws_output output, void *context, uint64_t *count,
                                     ws_error *error)
{
    ws_baseline *baseline;
    WS_TRY(make_baseline(snapshot, true, &baseline, error));
    if (count)
        *count = baseline->entry_count;
    ws_status status = ws__baseline_write(baseline, output, context, error);
    ws_baseline_close(baseline);
    return status;
}
