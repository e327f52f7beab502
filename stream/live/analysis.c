#include "stream/live/analysis.h"

#include "partition/cell_set.h"
#include "stream/live/keeper.h"
#include "stream/scan/ascent.h"
#include "stream/scan/descent.h"
#include "stream/scan/top.h"

enum {
    MOST_FINDINGS_A_ROUND = 4096
};

typedef struct map_progress {
    ws_cell_set known;
    uint64_t known_count;
    uint32_t *unknown_under; /* by probe */
    bool has_reach;          /* something on it is surely reachable */
    bool told_reuse, told_lost;
} map_progress;

struct ws_analysis {
    const ws_setup *setup;
    uint64_t revision;
    ws_arena arena;
    ws_worker world, scratch;
    ws_keeper keeper;
    bool started;
    map_progress *maps;
    ws_key *roots;                   /* by map, in the scratch world */
    bool *told_markers, *told_links; /* or found to be no finding */
    int64_t last_handed_out;
    const ws_map_setup *map; /* being walked */
};

void ws__check_revision(ws_store *store, uint64_t revision)
{
    if (ws__store_revision(store) != revision)
        ws__store_fail(store, WS_BUSY,
                       "its cells or rules were changed during the stream; start the stream again");
}

static map_progress *progress_of(const ws_analysis *analysis, const ws_map_setup *map)
{
    return &analysis->maps[map - analysis->setup->maps];
}

static bool is_complete(const ws_analysis *analysis, const ws_map_setup *map)
{
    return progress_of(analysis, map)->known_count == map->stored->extent.cell_count;
}

static bool is_sound(const ws_analysis *analysis)
{
    return ws__worker_is_sound(&analysis->world) && ws__worker_is_sound(&analysis->scratch);
}

/* ---- Up ---- */

static bool count_cell(void *context, ws_key cell)
{
    (void)cell;
    ++*(uint32_t *)context;
    return true;
}

static void count_probed_cells(ws_analysis *analysis, const ws_map_setup *map)
{
    const ws_probes *probes = &map->model.probes;
    uint32_t *counts = progress_of(analysis, map)->unknown_under =
        WS_NEW(&analysis->arena, uint32_t, probes->all.count);
    if (!counts)
        ws__store_out_of_memory(analysis->world.store);
    for (size_t i = 0; counts && i < probes->all.count; i++)
        if (probes->all.items[i].kind != WS_PROBE_NONE)
            ws__store_visit_cells(analysis->world.store, map->stored->id, probes->all.items[i].box,
                                  map->model.side, count_cell, &counts[i]);
}

static void add_cell(ws_analysis *analysis, const ws_arrival *arrival, ws_arena *arena)
{
    const ws_map_setup *map = arrival->map;
    map_progress *progress = progress_of(analysis, map);
    ws_store *scratch = analysis->scratch.store;
    ws_ascent ascent = {.map = map, .arena = arena, .skips_budgets = true};
    ws_blob summary = ws__ascend(&ascent, &analysis->world, arrival->cell);
    if (!summary.size)
        return;
    if (ascent.made.count)
        ws__keeper_add(&analysis->keeper, map->stored->id, arrival->cell, summary,
                       ws__budget_facets(&map->model));
    ws__store_put_cell(scratch, map->stored->id, arrival->cell, 0, (ws_blob){0});
    ws__store_put_summary(scratch, map->stored->id, arrival->cell, 0, summary);
    ws_key old_root = analysis->roots[map - analysis->setup->maps];
    if (old_root && ws__key_covers(old_root, arrival->cell))
        ws__store_retire_ancestors(scratch, map->stored->id, arrival->cell, old_root);

    ws_numbers probes;
    progress->known_count += ws__cell_set_add(&progress->known, arrival->cell);
    if (!ws__probes_in_cell(&map->model.probes, arrival->cell, map->model.side, arena, &probes) ||
        progress->known.failed)
        ws__store_out_of_memory(scratch);
    for (size_t i = 0; i < probes.count; i++)
        progress->unknown_under[probes.items[i]]--;
}

static void ascend_map(ws_analysis *analysis, const ws_map_setup *map, ws_arena *arena)
{
    ws_key root = ws__store_cells_root(analysis->scratch.store, map->stored->id, WS_TOP_KEY);
    analysis->roots[map - analysis->setup->maps] = root;
    ws_ascent ascent = {.map = map, .arena = arena, .skips_budgets = true};
    if (root)
        ws__ascend(&ascent, &analysis->scratch, root);
    ws__ascent_write(&ascent, analysis->scratch.store);
}

static void ascend_arrivals(ws_analysis *analysis, const ws_arrival *arrivals, size_t count)
{
    ws_arena arena = {0};
    for (size_t i = 0; i < count && is_sound(analysis); i++) {
        ws__arena_reset(&arena);
        add_cell(analysis, &arrivals[i], &arena);
    }
    for (size_t i = 0; i < count && is_sound(analysis); i++) {
        ws__arena_reset(&arena);
        if (i == 0 || arrivals[i].map != arrivals[i - 1].map)
            ascend_map(analysis, arrivals[i].map, &arena);
    }
    ws__arena_free(&arena);
}

/* ---- Down ---- */

static void announce_flaw(void *context, const ws_flaw *flaw)
{
    const ws_analysis *analysis = context;
    ws_severities severities = analysis->map->model.rules.severities;
    ws_flaw rated = *flaw;
    rated.weight = ws__with_severity(flaw->weight, ws__severity_of(severities, flaw->kind));
    /* If nothing on the map proves reachable, one finding stands for all its pockets. */
    if (!ws__is_off(severities, flaw->kind) &&
        (flaw->kind != WS_KIND_UNREACHABLE || progress_of(analysis, analysis->map)->has_reach))
        ws__store_put_finding(
            analysis->scratch.store,
            &(ws_stored_finding){.flaw = rated, .map = analysis->map->stored->header.id, .message = ""});
}

static bool is_known(void *context, ws_key cell)
{
    return ws__cell_set_has(context, cell);
}

/* An occlusion finding is certain once one node holds all the cells of its square. */
static void announce_occlusion(ws_analysis *analysis, ws_key key, const ws_sight *sight)
{
    const ws_map_setup *map = analysis->map;
    uint32_t side = map->model.side;
    ws_flaw flaw;
    if (!ws__occlusion_flaw(side, WS_TOP_KEY, key, sight, &flaw))
        return;
    ws_key square = ws__key_ancestor(key, (uint32_t)__builtin_ctz(WS_OCCLUSION_SQUARE / side));
    ws_store *world = analysis->world.store;
    if (ws__store_cells_root(world, map->stored->id, square) == key &&
        ws__store_visit_cells(world, map->stored->id, ws__key_box(key, side), side, is_known,
                              &progress_of(analysis, map)->known))
        announce_flaw(analysis, &flaw);
}

static void keep_and_announce(void *context, const ws_new_result *result)
{
    ws_analysis *analysis = context;
    ws__store_put_result(analysis->scratch.store, analysis->map->stored->id, &result->row);
    ws__visit_flaws(result->summary, result->verdicts, analysis->map->model.rules.reuse_window, announce_flaw,
                    analysis);
    announce_occlusion(analysis, result->row.key, &result->totals->sight);
}

static void descend_map(ws_analysis *analysis, ws_top *top, uint32_t index)
{
    const ws_map_setup *map = analysis->map = &analysis->setup->maps[index];
    map_progress *progress = &analysis->maps[index];
    ws_blob verdicts = top->solution.verdicts[index];
    progress->has_reach |= top->solution.starts_from_largest;
    for (size_t i = 0; i < verdicts.size; i++)
        progress->has_reach |= (verdicts.bytes[i] & WS_REACHED) != 0;
    /* A camera that sees to the end of the map may be blocked by any cell, so it waits for all of them. */
    bool second_pass = is_complete(analysis, map) && ws__sees_to_the_end(&map->model);
    ws_descent descent = {.map = map,
                          .salt = (uint64_t)progress->has_reach + (second_pass ? 2 : 0),
                          .more_sections = WS_SECTION_LISTED,
                          .tile_reader = second_pass ? &analysis->world : NULL,
                          .context = analysis,
                          .keep = keep_and_announce};
    ws_totals totals;
    ws__descend(&descent, &analysis->scratch, analysis->roots[index], &(ws_inflow){.verdicts = verdicts},
                &totals);
    if (!is_complete(analysis, map) || !is_sound(analysis))
        return;
    size_t kept = top->findings.count;
    ws__top_add_map(top, index, &totals);
    for (size_t i = kept; i < top->findings.count; i++) {
        bool *told =
            top->findings.items[i].flaw.kind == WS_KIND_REUSE ? &progress->told_reuse : &progress->told_lost;
        if (!*told)
            top->findings.items[kept++] = top->findings.items[i];
        *told = true;
    }
    top->findings.count = kept;
}

static void announce_places(ws_analysis *analysis, ws_top *top)
{
    for (size_t i = 0; i < analysis->setup->places.markers.count; i++)
        analysis->told_markers[i] = analysis->told_markers[i] || ws__top_add_marker(top, i);
    for (size_t i = 0; i < analysis->setup->places.links.count; i++)
        analysis->told_links[i] = analysis->told_links[i] || ws__top_add_link(top, i);
    if (top->arena.failed)
        ws__store_out_of_memory(analysis->scratch.store);
    for (size_t i = 0; i < top->findings.count; i++)
        ws__store_put_finding(analysis->scratch.store, &top->findings.items[i]);
}

static void judge(ws_analysis *analysis)
{
    const ws_setup *setup = analysis->setup;
    ws_top top = {0};
    ws_known_map *known = WS_NEW(&top.arena, ws_known_map, setup->map_count);
    for (uint32_t i = 0; known && i < setup->map_count; i++)
        known[i] =
            (ws_known_map){NULL, !is_complete(analysis, &setup->maps[i]), analysis->maps[i].unknown_under};
    if (ws__top_solve(&top, setup, analysis->roots, known, &analysis->scratch)) {
        for (uint32_t i = 0; i < setup->map_count; i++)
            if (analysis->roots[i])
                descend_map(analysis, &top, i);
        announce_places(analysis, &top);
        ws__store_sweep_results(analysis->scratch.store);
    }
    ws__arena_free(&top.arena);
}

/* ---- Rounds ---- */

static void hand_out(ws_analysis *analysis, ws_findings *findings)
{
    ws_store *scratch = analysis->scratch.store;
    ws_box everywhere = {INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX};
    ws_stored_finding finding;
    while (findings->list.count < MOST_FINDINGS_A_ROUND &&
           ws__store_next_finding(scratch, analysis->last_handed_out, UINT32_MAX, NULL, everywhere,
                                  &findings->arena, &finding)) {
        analysis->last_handed_out = finding.rank;
        if (!finding.message[0])
            finding.message = NULL;
        if (!WS_PUSH(&findings->arena, &findings->list, finding))
            ws__store_out_of_memory(scratch);
    }
    findings->has_more = findings->list.count == MOST_FINDINGS_A_ROUND;
}

ws_status ws__analysis_round(ws_analysis *analysis, const ws_arrival *arrivals, size_t count,
                             ws_findings *findings, ws_error *error)
{
    ws_store *world = analysis->world.store;
    if (count || !analysis->started) {
        ws__store_begin_read(world);
        ws__check_revision(world, analysis->revision);
        for (uint32_t i = 0; !analysis->started && i < analysis->setup->map_count; i++)
            count_probed_cells(analysis, &analysis->setup->maps[i]);
        analysis->started = true;
        ascend_arrivals(analysis, arrivals, count);
        if (is_sound(analysis))
            judge(analysis);
        WS_TRY(ws__store_commit(world, error));
        ws__keeper_flush(&analysis->keeper, false);
    }
    hand_out(analysis, findings);
    return ws__store_check(analysis->scratch.store, error);
}

ws_status ws__analysis_open(const char *world_path, const ws_setup *setup, uint64_t revision, bool stores,
                            ws_analysis **analysis, ws_error *error)
{
    ws_analysis *opened = *analysis = calloc(1, sizeof *opened);
    if (!opened)
        return WS_OUT_OF_MEMORY(error);
    opened->setup = setup;
    opened->revision = revision;
    opened->maps = WS_NEW(&opened->arena, map_progress, setup->map_count);
    opened->roots = WS_NEW(&opened->arena, ws_key, setup->map_count);
    opened->told_markers = WS_NEW(&opened->arena, bool, setup->places.markers.count);
    opened->told_links = WS_NEW(&opened->arena, bool, setup->places.links.count);
    if (opened->arena.failed)
        return WS_OUT_OF_MEMORY(error);
    WS_TRY(ws__store_open(world_path, stores ? WS_STORE_WRITE : WS_STORE_READ, &opened->world.store, error));
    opened->keeper = (ws_keeper){.store = stores ? opened->world.store : NULL, .revision = revision};
    return ws__store_open_scratch(&opened->scratch.store, error);
}

void ws__analysis_close(ws_analysis *analysis)
{
    if (!analysis)
        return;
    ws__keeper_flush(&analysis->keeper, true);
    ws__arena_free(&analysis->keeper.arena);
    for (uint32_t i = 0; analysis->maps && i < analysis->setup->map_count; i++)
        ws__cell_set_free(&analysis->maps[i].known);
    ws__worker_free(&analysis->world);
    ws__worker_free(&analysis->scratch);
    ws__store_close(analysis->world.store);
    ws__store_close(analysis->scratch.store);
    ws__arena_free(&analysis->arena);
    free(analysis);
}
