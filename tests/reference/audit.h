/* The naive audit: docs/rules.md done tile by tile, with no cells, no summaries and no regard for speed. */
#ifndef REF_AUDIT_H
#define REF_AUDIT_H

#include "tests/reference/model.h"

/* The ceiling of a surface that has none: far above any floor. */
#define REF_OPEN_SKY (INT64_C(1) << 40)

typedef struct ref_region ref_region;

typedef struct ref_surface {
    int map;
    ws_point at;
    int64_t ceiling;
    const ref_module *module;
    ref_region *region; /* NULL unless walkable */
    bool walkable, start, reachable, trapped, occluded;
    uint64_t depth;
    bool sampled, over_budget; /* it is a reachable sample of the view; and over one of its budgets */
    uint64_t amounts[2];       /* by ws_measure */
    uint32_t headings[2];      /* degrees */
} ref_surface;

struct ref_region {
    const ref_surface *anchor;
    ws_box bounds;
    uint64_t tiles;
    bool holds_place; /* a marker, or an end of a link */
};

typedef struct ref_map_audit {
    const ref_map *map;
    const ref_rules *rules;
    ref_surface *surfaces; /* by y, x and z */
    size_t *firsts;        /* for each tile, and one more: where its surfaces start */
    ref_region *regions;   /* by anchor */
    size_t surface_count, region_count;
    ws_map figures;
    uint64_t uses[REF_MAX_MODULES];
} ref_map_audit;

typedef struct ref_finding {
    int urgency; /* findings are listed from the lowest */
    ws_finding finding;
} ref_finding;

typedef struct ref_overrun {
    ws_demand shown;
    ws_module_share shares[2][5];       /* the heaviest, and the rare */
    const ws_module_share *lists[2][6]; /* the same, ending in NULL */
    struct ref_overrun *next;
} ref_overrun;

/* Points into its world, which must not change while the audit is in use. */
typedef struct ref_audit {
    const ref_world *world;
    ref_map_audit maps[REF_MAX_MAPS];
    bool starts_from_largest;
    bool marker_reached[REF_MAX_PLACES];
    ref_finding *findings; /* worst first */
    size_t finding_count, finding_capacity;
    ref_overrun *overruns;
    bool is_cut;
} ref_audit;

ref_audit *ref_audit_new(const ref_world *world);

/* The same with the streaming budget, which depends on the cell side. It points into `audit`. */
ref_audit *ref_audit_cut(const ref_audit *audit, uint32_t cell_side);

void ref_audit_free(ref_audit *audit);

/* The surfaces of one tile, lowest first. */
typedef struct ref_stack {
    ref_surface *first, *end;
} ref_stack;

ref_stack ref_stack_at(const ref_map_audit *map, int64_t x, int64_t y);

/* The lower ceiling less the higher floor. */
int64_t ref_clearance(const ref_surface *a, const ref_surface *b);

/* The counterparts of the ws_snapshot_... listings. */
void ref_list_findings(const ref_audit *audit, const ws_query *query, ws_finding_visitor visit,
                       void *context);
void ref_list_tiles(const ref_audit *audit, const ws_query *query, uint32_t cell_side,
                    ws_surface_visitor visit, void *context);
void ref_list_cells(const ref_audit *audit, const ws_query *query, uint32_t cell_side, ws_cell_visitor visit,
                    void *context);
void ref_list_surfaces(const ref_map_audit *map, int32_t x, int32_t y, uint32_t cell_side,
                       ws_surface_visitor visit, void *context);
void ref_list_modules(const ref_map_audit *map, ws_module_visitor visit, void *context);
uint64_t ref_count_cells(const ref_map_audit *map, uint32_t cell_side);

#endif
