/* Both sides print their answers through the same visitors, and the two texts must be equal. */
#include "tests/reference/compare.h"

#include "tests/reference/random.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    RANDOM_QUERIES = 6,
    RANDOM_TILES = 24
};

typedef struct transcript {
    FILE *file;
    char *text;
    size_t size;
} transcript;

typedef struct comparison {
    ws_snapshot *snapshot;
    const ref_audit *audit;
    uint32_t cell_side;
    const char *label;
    transcript library, naive;
} comparison;

#define ASSERT_ANSWERS(both, call) \
    ck_assert_msg((call) == WS_OK, "%s: %s: %s", (both)->label, #call, error.message)

static void print_count(FILE *file, const char *name, uint64_t count)
{
    fprintf(file, " %s=%" PRIu64, name, count);
}

static void print_box(FILE *file, ws_box box)
{
    fprintf(file, " bounds=%d,%d,%d,%d", box.x0, box.y0, box.x1, box.y1);
}

static void print_finding_counts(FILE *file, const uint64_t *counts)
{
    for (ws_kind kind = 0; ws_kind_name(kind); kind++)
        print_count(file, ws_kind_name(kind), counts[kind]);
    fputc('\n', file);
}

static void print_world(FILE *file, const ws_world_info *info)
{
    fprintf(file, "world scanned=%d stale=%d fromLargest=%d", info->scanned, info->stale,
            info->starts_from_largest);
    print_count(file, "maps", info->map_count);
    print_count(file, "cells", info->cell_count);
    print_count(file, "markers", info->marker_count);
    print_count(file, "links", info->link_count);
    print_finding_counts(file, info->finding_counts);
}

static void print_map(FILE *file, const ws_map *map)
{
    fprintf(file, "map %s scanned=%d exit=%d", map->id, map->scanned, map->exit_reached);
    print_box(file, map->bounds);
    print_count(file, "cells", map->cell_count);
    print_count(file, "placements", map->placements);
    print_count(file, "distinct", map->distinct_modules);
    print_count(file, "permille", map->reuse_permille);
    print_count(file, "depth", map->max_occlusion);
    print_count(file, "occluded", map->occluded_tiles);
    print_count(file, "walkable", map->walkable_tiles);
    print_count(file, "reachable", map->reachable_tiles);
    print_count(file, "lost", map->unreachable_tiles);
    print_count(file, "trapped", map->trapped_tiles);
    print_count(file, "regions", map->regions);
    print_count(file, "pockets", map->pockets);
    print_count(file, "seeksCavities", map->has_cavity_figures);
    print_count(file, "cavities", map->cavities);
    print_count(file, "cavityVolume", map->cavity_volume);
    print_count(file, "measures", map->measures);
    print_count(file, "samples", map->view_samples);
    for (ws_measure measure = 0; ws_measure_name(measure); measure++)
        print_count(file, ws_measure_name(measure), map->greatest[measure]);
    fputs("; findings", file);
    print_finding_counts(file, map->finding_counts);
}

static bool print_module(void *file, const ws_module_use *use)
{
    return fprintf(file, "module %s %" PRIu64 "\n", use->module, use->placements) > 0;
}

static void print_shares(FILE *file, const char *title, const ws_module_share *const *shares)
{
    for (fputs(title, file); *shares; shares++) {
        print_count(file, (*shares)->module, (*shares)->amount);
        print_count(file, "placements", (*shares)->placements);
    }
}

static void print_overrun(FILE *file, const ws_demand *overrun)
{
    print_count(file, ws_measure_name(overrun->measure), overrun->amount);
    print_count(file, "budget", overrun->budget);
    print_count(file, "heading", overrun->heading);
    print_shares(file, "; heaviest", overrun->heaviest);
    print_shares(file, "; rare", overrun->rare);
}

static bool print_finding(void *file, const ws_finding *finding)
{
    fprintf(file, "%s %s at=%d,%d,%d name=%s reason=%s", ws_kind_name(finding->kind), finding->map,
            finding->at.x, finding->at.y, finding->at.z, finding->name ? finding->name : "-",
            finding->reason ? finding->reason : "-");
    print_box(file, finding->bounds);
    print_count(file, "tiles", finding->tiles);
    print_count(file, "depth", finding->depth);
    print_count(file, "volume", finding->volume);
    print_count(file, "permille", finding->reuse_permille);
    if (finding->overrun)
        print_overrun(file, finding->overrun);
    return fputc('\n', file) != EOF;
}

static bool print_cell(void *file, const ws_problem_cell *cell)
{
    fprintf(file, "cell %s %d,%d", cell->map, cell->cell[0], cell->cell[1]);
    print_box(file, cell->bounds);
    print_count(file, "walkable", cell->walkable_tiles);
    print_count(file, "lost", cell->unreachable_tiles);
    print_count(file, "trapped", cell->trapped_tiles);
    print_count(file, "occluded", cell->occluded_tiles);
    print_count(file, "depth", cell->max_occlusion);
    print_count(file, "permille", cell->reuse_permille);
    print_count(file, "measures", cell->measures);
    print_count(file, "over", cell->over_budget_tiles);
    for (ws_measure measure = 0; ws_measure_name(measure); measure++)
        print_count(file, ws_measure_name(measure), cell->greatest[measure]);
    return fputc('\n', file) != EOF;
}

static bool print_surface(void *file, const ws_surface *surface)
{
    return fprintf(file,
                   "%s %s at=%d,%d,%d cell=%d,%d walkable=%d reachable=%d trapped=%d occluded=%d "
                   "depth=%" PRIu64 "\n",
                   surface->module, surface->map, surface->at.x, surface->at.y, surface->at.z,
                   surface->cell[0], surface->cell[1], surface->walkable, surface->reachable,
                   surface->trapped, surface->occluded, surface->occlusion_depth) > 0;
}

static void open_transcript(transcript *record)
{
    record->file = open_memstream(&record->text, &record->size);
    ck_assert_ptr_nonnull(record->file);
}

static void begin(comparison *both)
{
    open_transcript(&both->library);
    open_transcript(&both->naive);
}

static void assert_same_lines(const char *label, const char *what, const char *library, const char *naive)
{
    for (int line = 1; *library || *naive; line++) {
        int length = (int)strcspn(library, "\n"), naive_length = (int)strcspn(naive, "\n");
        if (length != naive_length || memcmp(library, naive, (size_t)length) != 0)
            ck_abort_msg("%s: %s, line %d\n  library:   %.*s\n  reference: %.*s\n", label, what, line, length,
                         library, naive_length, naive);
        library += length + 1;
        naive += length + 1;
    }
}

static void end(comparison *both, const char *what)
{
    ck_assert_int_eq(fclose(both->library.file), 0);
    ck_assert_int_eq(fclose(both->naive.file), 0);
    assert_same_lines(both->label, what, both->library.text, both->naive.text);
    free(both->library.text);
    free(both->naive.text);
}

static void compare_world(comparison *both)
{
    const ref_audit *audit = both->audit;
    ws_world_info naive = {.scanned = true,
                           .starts_from_largest = audit->starts_from_largest,
                           .map_count = (uint64_t)audit->world->map_count,
                           .marker_count = (uint64_t)audit->world->marker_count,
                           .link_count = (uint64_t)audit->world->link_count};
    for (int i = 0; i < audit->world->map_count; i++)
        naive.cell_count += ref_count_cells(&audit->maps[i], both->cell_side);
    for (size_t i = 0; i < audit->finding_count; i++)
        naive.finding_counts[audit->findings[i].finding.kind]++;
    begin(both);
    print_world(both->library.file, ws_snapshot_info(both->snapshot));
    print_world(both->naive.file, &naive);
    end(both, "the world");
}

static void compare_map(comparison *both, const ref_map_audit *naive, test_random *random)
{
    ws_error error;
    const ws_map *map;
    ASSERT_ANSWERS(both, ws_snapshot_find_map(both->snapshot, naive->map->id, &map, &error));
    ws_map figures = naive->figures;
    figures.cell_count = ref_count_cells(naive, both->cell_side);
    begin(both);
    print_map(both->library.file, map);
    print_map(both->naive.file, &figures);
    ASSERT_ANSWERS(both, ws_snapshot_modules(both->snapshot, map, print_module, both->library.file, &error));
    ref_list_modules(naive, print_module, both->naive.file);
    for (int i = 0; i < RANDOM_TILES; i++) {
        ws_point at = ref_random_point(random, naive->map, 1);
        ASSERT_ANSWERS(both, ws_snapshot_surfaces(both->snapshot, map, at.x, at.y, print_surface,
                                                  both->library.file, &error));
        ref_list_surfaces(naive, at.x, at.y, both->cell_side, print_surface, both->naive.file);
    }
    end(both, "a map's figures, modules and surfaces");
}

static void describe_query(const ws_query *query, char *text, size_t size)
{
    snprintf(text, size,
             "query map=%s place=%d box=%d,%d,%d,%d centre=%d,%d radius=%u kinds=%#x limit=%" PRIu64,
             query->map ? query->map : "*", query->place, query->box.x0, query->box.y0, query->box.x1,
             query->box.y1, query->centre[0], query->centre[1], query->radius, query->kinds, query->limit);
}

static void compare_query(comparison *both, const ws_query *query)
{
    ws_error error;
    char what[256];
    describe_query(query, what, sizeof what);
    ws_query brief = *query; /* the naive audit gives no advice */
    brief.brief = true;
    begin(both);
    ASSERT_ANSWERS(both, ws_snapshot_tiles(both->snapshot, query, print_surface, both->library.file, &error));
    ASSERT_ANSWERS(both, ws_snapshot_cells(both->snapshot, query, print_cell, both->library.file, &error));
    ASSERT_ANSWERS(both,
                   ws_snapshot_findings(both->snapshot, &brief, print_finding, both->library.file, &error));
    ref_list_tiles(both->audit, query, both->cell_side, print_surface, both->naive.file);
    ref_list_cells(both->audit, query, both->cell_side, print_cell, both->naive.file);
    ref_list_findings(both->audit, query, print_finding, both->naive.file);
    end(both, what);
}

void ref_assert_agrees(ws_world *world, const ref_audit *audit, uint64_t seed, const char *label)
{
    ws_error error;
    test_random random = {seed};
    comparison both = {.label = label};
    ASSERT_ANSWERS(&both, ws_snapshot_open(world, &both.snapshot, &error));
    both.cell_side = ws_snapshot_info(both.snapshot)->cell_side;
    ref_audit *cut = ref_audit_cut(audit, both.cell_side);
    both.audit = cut;
    /* The most detailed answers come first, since they show best what went wrong. */
    compare_query(&both, &WS_QUERY_INIT);
    for (int i = 0; i < audit->world->map_count; i++)
        compare_map(&both, &cut->maps[i], &random);
    compare_world(&both);
    for (int i = 0; i < RANDOM_QUERIES; i++) {
        ws_query query = ref_random_query(&random, audit->world);
        compare_query(&both, &query);
    }
    ref_audit_free(cut);
    ws_snapshot_close(both.snapshot);
}
