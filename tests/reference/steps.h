/* What the files of the naive audit share. */
#ifndef REF_STEPS_H
#define REF_STEPS_H

#include "tests/reference/audit.h"

#define REF_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

typedef struct ref_surfaces {
    ref_surface **items; /* the caller frees it */
    size_t count;
} ref_surfaces;

/* NULL if the map is missing, or the tile has no surface at or under the spot's z. */
ref_surface *ref_surface_of(const ref_audit *audit, const ref_spot *spot);

/* The walkable ones of the surfaces that an area means or, if `reach` is above 0, of all within that of it.
 */
ref_surfaces ref_walkable_in(const ref_audit *audit, const ref_area *area, int32_t reach);

/* The surfaces from which a link is taken. */
ref_surfaces ref_triggers(const ref_audit *audit, const ref_link *link);

/* Frees the list. */
bool ref_any_reachable(ref_surfaces surfaces);

/* Why the link is broken, or NULL. */
const char *ref_link_fault(const ref_audit *audit, const ref_link *link);

/* The figures of any box of a map. */
typedef struct ref_tally {
    uint64_t present; /* tiles with a span; the other counts are of surfaces */
    uint64_t placements, distinct, walkable, unreachable, trapped, occluded;
    uint32_t reuse_permille;
    const ref_surface *deepest; /* the first of the deepest walkable surfaces, or NULL */
    ws_box bounds, occluded_bounds;
    uint64_t uses[REF_MAX_MODULES];
} ref_tally;

ref_tally ref_tally_box(const ref_map_audit *map, ws_box box);

/* The aligned squares of one side that meet the map's rectangle, by rows. */
size_t ref_square_count(const ref_map *map, uint32_t side);
ws_box ref_square(const ref_map *map, uint32_t side, size_t index);
int32_t ref_floor_divide(int32_t value, uint32_t divisor);

ws_box ref_box_of(ws_point at);
ws_box ref_box_union(ws_box a, ws_box b);

/* Regions, then which surfaces are reachable or trapped, and which markers are reached. */
void ref_solve_reach(ref_audit *audit);

void ref_list_cavities(const ref_map_audit *map, ws_finding_visitor visit, void *context);

void ref_add_view_findings(ref_audit *audit, ref_map_audit *map);
void ref_add_ordinary_finding(ref_audit *audit, ws_finding finding);
void ref_sort_findings(ref_audit *audit);

/* Needs everything else. */
void ref_collect_findings(ref_audit *audit);

#endif
