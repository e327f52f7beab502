/* The findings, and their order. */
#include "tests/reference/steps.h"

#include <check.h>
#include <stdlib.h>

enum {
    OCCLUSION_SQUARE = 256
};

typedef enum urgency {
    BROKEN_LINK_IN_REACH,
    LOST_EXIT_OR_KEY,
    TRAP,
    POCKET_WITH_PLACE,
    ORDINARY
} urgency;

static void add(ref_audit *audit, urgency rank, ws_finding finding)
{
    if (audit->finding_count == audit->finding_capacity) {
        audit->finding_capacity = audit->finding_capacity * 2 + 16;
        ref_finding *grown = realloc(audit->findings, audit->finding_capacity * sizeof *grown);
        ck_assert_ptr_nonnull(grown);
        audit->findings = grown;
    }
    audit->findings[audit->finding_count++] = (ref_finding){(int)rank, finding};
    int map = ref_find_map(audit->world, finding.map);
    if (map >= 0)
        audit->maps[map].figures.finding_counts[finding.kind]++;
}

void ref_add_ordinary_finding(ref_audit *audit, ws_finding finding)
{
    add(audit, ORDINARY, finding);
}

static void add_occlusion(ref_audit *audit, const ref_map_audit *map)
{
    for (size_t i = 0; i < ref_square_count(map->map, OCCLUSION_SQUARE); i++) {
        ref_tally tally = ref_tally_box(map, ref_square(map->map, OCCLUSION_SQUARE, i));
        if (tally.occluded)
            add(audit, ORDINARY,
                (ws_finding){.kind = WS_KIND_OCCLUSION,
                             .map = map->map->id,
                             .at = tally.deepest->at,
                             .bounds = tally.occluded_bounds,
                             .tiles = tally.occluded,
                             .depth = tally.deepest->depth});
    }
}

static void judge_reuse(ref_audit *audit, const ref_map_audit *map, ref_tally tally)
{
    if (tally.placements && tally.reuse_permille < (uint32_t)map->rules->min_reuse_permille)
        add(audit, ORDINARY,
            (ws_finding){.kind = WS_KIND_REUSE,
                         .map = map->map->id,
                         .at = {tally.bounds.x0, tally.bounds.y0, 0},
                         .bounds = tally.bounds,
                         .tiles = tally.placements,
                         .reuse_permille = tally.reuse_permille});
}

static void add_reuse(ref_audit *audit, const ref_map_audit *map)
{
    judge_reuse(audit, map, ref_tally_box(map, map->figures.bounds));
    uint32_t side = (uint32_t)map->rules->reuse_window;
    for (size_t i = 0; side && i < ref_square_count(map->map, side); i++) {
        ref_tally tally = ref_tally_box(map, ref_square(map->map, side, i));
        if (tally.present == side * side)
            judge_reuse(audit, map, tally);
    }
}

static void judge_region(ref_audit *audit, const ref_map_audit *map, const ref_region *region)
{
    const ref_surface *anchor = region->anchor;
    if (region->tiles < (uint64_t)map->rules->min_pocket_tiles || (anchor->reachable && !anchor->trapped))
        return;
    urgency pocket_rank = region->holds_place ? POCKET_WITH_PLACE : ORDINARY;
    add(audit, anchor->trapped ? TRAP : pocket_rank,
        (ws_finding){.kind = anchor->trapped ? WS_KIND_TRAP : WS_KIND_UNREACHABLE,
                     .map = map->map->id,
                     .at = anchor->at,
                     .bounds = region->bounds,
                     .tiles = region->tiles});
}

static ref_region all_regions_as_one(const ref_map_audit *map)
{
    ref_region all = map->regions[0];
    for (size_t i = 1; i < map->region_count; i++) {
        all.tiles += map->regions[i].tiles;
        all.bounds = ref_box_union(all.bounds, map->regions[i].bounds);
        all.holds_place |= map->regions[i].holds_place;
    }
    return all;
}

static void add_pockets_and_traps(ref_audit *audit, const ref_map_audit *map)
{
    if (map->region_count && map->figures.reachable_tiles == 0) {
        ref_region all = all_regions_as_one(map);
        judge_region(audit, map, &all);
        return;
    }
    for (size_t i = 0; i < map->region_count; i++)
        judge_region(audit, map, &map->regions[i]);
}

static bool add_cavity(void *context, const ws_finding *cavity)
{
    ref_audit *audit = context;
    ws_map *figures = &audit->maps[ref_find_map(audit->world, cavity->map)].figures;
    figures->cavities++;
    figures->cavity_volume += cavity->volume;
    add(audit, ORDINARY, *cavity);
    return true;
}

static void note_place(ref_surfaces surfaces)
{
    for (size_t i = 0; i < surfaces.count; i++)
        surfaces.items[i]->region->holds_place = true;
    free(surfaces.items);
}

static ws_finding finding_at(const ref_audit *audit, ws_kind kind, const char *name, const ref_area *area)
{
    const ref_surface *surface = ref_surface_of(audit, &area->spot);
    ws_point at = area->spot.at;
    return (ws_finding){.kind = kind,
                        .name = name,
                        .map = area->spot.map,
                        .at = surface ? surface->at : (ws_point){at.x, at.y, area->spot.has_z ? at.z : 0},
                        .bounds = {at.x, at.y, at.x + (area->width - 1), at.y + (area->height - 1)},
                        .tiles = (uint64_t)area->width * (uint64_t)area->height};
}

static void judge_marker(ref_audit *audit, const ref_marker *marker, bool reached)
{
    note_place(ref_walkable_in(audit, &(ref_area){marker->area.spot, 1, 1}, 0));
    if (reached != ref_same(marker->kind, "keepOut"))
        return;
    int map = ref_find_map(audit->world, marker->area.spot.map);
    if (map >= 0 && audit->maps[map].rules->items_are_optional && ref_same(marker->kind, "item"))
        return;
    bool lost = !reached && (ref_same(marker->kind, "exit") || marker->grants[0]);
    add(audit, lost ? LOST_EXIT_OR_KEY : ORDINARY,
        finding_at(audit, WS_KIND_MARKER, marker->id, &marker->area));
}

static void judge_link(ref_audit *audit, const ref_link *link)
{
    note_place(ref_triggers(audit, link));
    note_place(ref_walkable_in(audit, &(ref_area){link->to, 1, 1}, 0));
    ws_finding finding = finding_at(audit, WS_KIND_LINK, link->id, &link->from);
    finding.reason = ref_link_fault(audit, link);
    if (finding.reason)
        add(audit, ref_any_reachable(ref_triggers(audit, link)) ? BROKEN_LINK_IN_REACH : ORDINARY, finding);
}

static int worst_first(const void *left, const void *right)
{
    const ref_finding *first = left, *second = right;
    const ws_finding *a = &first->finding, *b = &second->finding;
    const int orders[] = {REF_ORDER(first->urgency, second->urgency),
                          REF_ORDER(b->tiles, a->tiles),
                          strcmp(a->map, b->map),
                          REF_ORDER(a->at.y, b->at.y),
                          REF_ORDER(a->at.x, b->at.x),
                          REF_ORDER(a->at.z, b->at.z),
                          REF_ORDER(a->kind, b->kind),
                          a->name && b->name ? strcmp(a->name, b->name) : 0};
    for (size_t i = 0; i < sizeof orders / sizeof *orders; i++)
        if (orders[i])
            return orders[i];
    return 0;
}

void ref_collect_findings(ref_audit *audit)
{
    const ref_world *world = audit->world;
    for (int i = 0; i < world->marker_count; i++)
        judge_marker(audit, &world->markers[i], audit->marker_reached[i]);
    for (int i = 0; i < world->link_count; i++)
        judge_link(audit, &world->links[i]);
    for (int i = 0; i < world->map_count; i++) {
        add_occlusion(audit, &audit->maps[i]);
        add_reuse(audit, &audit->maps[i]);
        add_pockets_and_traps(audit, &audit->maps[i]);
        ref_list_cavities(&audit->maps[i], add_cavity, audit);
        ref_add_view_findings(audit, &audit->maps[i]);
    }
    ref_sort_findings(audit);
}

void ref_sort_findings(ref_audit *audit)
{
    if (audit->findings)
        qsort(audit->findings, audit->finding_count, sizeof *audit->findings, worst_first);
}
