/* The top of the tree: keys, links and traps, worked out on what the roots of all maps passed up. */
#ifndef WS_SOLVE_H
#define WS_SOLVE_H

#include "metrics/summary.h"

#define WS_NO_MAP UINT32_MAX

/* A probe of one of the world's maps. */
typedef struct ws_probe_ref {
    uint32_t map; /* WS_NO_MAP if the world lacks the map */
    uint32_t probe;
} ws_probe_ref;

typedef struct ws_marker_role {
    ws_probe_ref place;
    bool is_entrance, is_exit;
    ws_name grants;
} ws_marker_role;

static inline ws_marker_role ws__marker_role(const ws_marker *marker, ws_probe_ref place, ws_name grants)
{
    return (ws_marker_role){place, ws__marker_is(marker, "entrance"), ws__marker_is(marker, "exit"), grants};
}

typedef struct ws_link_role {
    ws_probe_ref from, to;
    bool two_way;
    ws_name key;
} ws_link_role;

typedef struct ws_roles {
    WS_LIST(ws_marker_role) markers;
    WS_LIST(ws_link_role) links;
} ws_roles;

typedef enum ws_break {
    WS_UNBROKEN,
    WS_MISSING_MAP,
    WS_OUT_OF_BOUNDS,
    WS_BLOCKED_LANDING,
    WS_BLOCKED_TRIGGER
} ws_break;

/* What the solve has of one map. */
typedef struct ws_known_map {
    const ws_border *border; /* of the root of its known cells */
    bool has_unknown_cells;
    const uint32_t *unknown_under; /* by probe: how many such cells its box meets; NULL if there are none */
} ws_known_map;

/* What became of a marker, or of a link's trigger. */
typedef struct ws_outcome {
    bool reached;
    bool maybe_reached; /* if unknown ground is as open as it can be */
    bool known;         /* so are the cells that the rest of this depends on */
    bool has_surface;   /* at its `at` */
    bool walkable;      /* some surface that it probes is */
    int32_t floor;
    ws_break broken; /* links only */
} ws_outcome;

/* How the solve came to each of its vertices: those of the maps, then one a marker, then two a link. */
typedef struct ws_trail {
    const uint32_t *came_from; /* for a start, its entrance's vertex or WS_NO_VERTEX */
    const ws_name *locks;
    const uint32_t *first_vertices; /* by map */
    uint32_t map_count, first_marker, first_link;
} ws_trail;

typedef struct ws_solution {
    ws_blob *verdicts; /* by map: of the vertices that its root passed up */
    ws_outcome *markers, *links;
    bool starts_from_largest;
    ws_trail trail;
} ws_solution;

/* False if memory runs out. */
bool ws__solve(const ws_known_map *maps, uint32_t map_count, const ws_roles *roles, ws_arena *arena,
               ws_solution *solution);

#endif
