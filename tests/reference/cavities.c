/*
 * Sealed air, by flood fill. The air over one surface can be 2^32 voxels high, so the fill takes such a
 * stretch at a time; test_cavities.c holds that against a fill of single voxels.
 */
#include "tests/reference/steps.h"

#include <stdlib.h>

typedef struct flood {
    const ref_map_audit *map;
    bool *filled; /* for each surface */
    ref_surfaces pending;
} flood;

static void fill(flood *air, ref_surface *surface)
{
    if (!air->filled[surface - air->map->surfaces])
        air->pending.items[air->pending.count++] = surface;
    air->filled[surface - air->map->surfaces] = true;
}

/* Fills the air of tile (x, y) that lies beside that over `from`. Returns whether some of it is the open. */
static bool spread(flood *air, const ref_surface *from, int64_t x, int64_t y)
{
    ref_span spans[REF_MAX_COLUMN];
    bool leaks = ref_column(ref_tile_at(air->map->map, x, y), spans) == 0 || from->at.z < spans[0].bottom;
    ref_stack stack = ref_stack_at(air->map, x, y);
    for (ref_surface *next = stack.first; next < stack.end; next++) {
        if (next->at.z >= from->ceiling || from->at.z >= next->ceiling)
            continue;
        if (next->ceiling == REF_OPEN_SKY)
            leaks = true;
        else
            fill(air, next);
    }
    return leaks;
}

/* Returns whether the body of air over `anchor` is sealed. */
static bool measure_body(flood *air, ref_surface *anchor, ws_finding *body)
{
    static const int steps[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    bool leaks = false;
    *body = (ws_finding){
        .kind = WS_KIND_CAVITY, .map = air->map->map->id, .at = anchor->at, .bounds = ref_box_of(anchor->at)};
    for (fill(air, anchor); air->pending.count;) {
        const ref_surface *here = air->pending.items[--air->pending.count];
        body->tiles++;
        body->volume += (uint64_t)(here->ceiling - here->at.z);
        body->bounds = ref_box_union(body->bounds, ref_box_of(here->at));
        for (int i = 0; i < 4; i++)
            leaks |= spread(air, here, (int64_t)here->at.x + steps[i][0], (int64_t)here->at.y + steps[i][1]);
    }
    return !leaks;
}

void ref_list_cavities(const ref_map_audit *map, ws_finding_visitor visit, void *context)
{
    flood air = {.map = map, .filled = ref_allocate(map->surface_count, sizeof *air.filled)};
    air.pending.items = ref_allocate(map->surface_count, sizeof *air.pending.items);
    for (size_t i = 0; map->rules->min_cavity_volume && i < map->surface_count; i++) {
        ws_finding body;
        if (!air.filled[i] && map->surfaces[i].ceiling != REF_OPEN_SKY &&
            measure_body(&air, &map->surfaces[i], &body) &&
            body.volume >= (uint64_t)map->rules->min_cavity_volume)
            visit(context, &body);
    }
    free(air.filled);
    free(air.pending.items);
}
