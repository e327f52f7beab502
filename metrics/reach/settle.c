/* The step that leaves and parents share: choosing what settles in a node and what goes up. */
#include "metrics/reach/reach.h"

void ws__region_add(ws_region *total, const ws_region *part)
{
    if (part->tiles == 0)
        return;
    if (total->tiles == 0 || ws__point_compare(part->anchor, total->anchor) < 0)
        total->anchor = part->anchor;
    total->bounds = total->tiles ? ws__box_join(total->bounds, part->bounds) : part->bounds;
    total->tiles += part->tiles;
    total->holds |= part->holds;
    total->unfinished |= part->unfinished;
}

bool ws__region_beats(const ws_region *a, const ws_region *b)
{
    return a->tiles != b->tiles ? a->tiles > b->tiles
                                : a->tiles && ws__point_compare(a->anchor, b->anchor) < 0;
}

/* Numbers the regions that have ports from 1, and names every vertex that the parent will speak of. */
static void name_vertices(const ws_draft *draft, ws_border *border, uint32_t *open_numbers, bool *named)
{
    for (size_t i = 0; i < border->rim.ports.count; i++)
        open_numbers[border->rim.ports.items[i].region] = 1;
    const ws_region *largest = &draft->largest;
    uint32_t open_count = 0;
    for (size_t i = 0; i < draft->regions.count; i++) {
        const ws_region *region = &draft->regions.items[i];
        if (open_numbers[i]) {
            open_numbers[i] = ++open_count;
            named[region->vertex] = true;
        } else if (ws__region_beats(region, largest)) {
            largest = region;
        }
    }
    border->largest = *largest;
    if (largest->tiles)
        named[largest->vertex] = true;
    for (size_t i = 0; i < border->hits.count; i++)
        if (border->hits.items[i].vertex != WS_NO_VERTEX)
            named[border->hits.items[i].vertex] = true;
}

static void renumber_border(ws_border *border, const uint32_t *open_numbers,
                            const ws_contraction *contraction)
{
    for (size_t i = 0; i < border->rim.ports.count; i++)
        border->rim.ports.items[i].region = open_numbers[border->rim.ports.items[i].region] - 1;
    for (size_t i = 0; i < border->hits.count; i++) {
        ws_hit *hit = &border->hits.items[i];
        if (hit->vertex != WS_NO_VERTEX)
            hit->vertex = contraction->export_of[contraction->component_of[hit->vertex]];
    }
    ws__thin_hits(&border->hits);
    if (border->largest.tiles)
        border->largest.vertex = contraction->export_of[contraction->component_of[border->largest.vertex]];
    border->graph = contraction->graph;
}

/* Passes the open regions up, and tallies and lists the others. The draft's list is thinned in place. */
static bool sort_regions(const ws_model *model, const ws_draft *draft, const uint32_t *open_numbers,
                         const ws_contraction *contraction, ws_arena *arena, ws_summary *summary)
{
    ws_region *regions = draft->regions.items;
    size_t count = draft->regions.count, listed = 0;
    uint64_t least = model->rules.min_pocket_tiles, own_tiles = draft->is_leaf ? UINT64_MAX : 0;
    for (size_t i = 0; i < count; i++) {
        const ws_region *region = &regions[i];
        uint32_t component = contraction->component_of[region->vertex];
        ws_tally *tally = &summary->plan.tallies[component];
        uint64_t tiles = region->tiles;
        tally->tiles += tiles & own_tiles;
        if (open_numbers[i]) {
            if (!WS_PUSH(arena, &summary->border.open, *region))
                return false;
            summary->border.open.items[open_numbers[i] - 1].vertex = contraction->export_of[component];
            continue;
        }
        tally->settled += tiles > 0;
        if (tiles >= least && !region->unfinished) {
            tally->listed++;
            tally->largest[region->holds] = WS_MAX(tally->largest[region->holds], tiles);
            regions[listed] = *region;
            regions[listed++].vertex = component;
        }
    }
    summary->listed = (ws_regions){regions, listed, count};
    return true;
}

const uint32_t *ws__settle(const ws_model *model, const ws_draft *draft, ws_arena *arena, ws_summary *summary)
{
    uint32_t *open_numbers = WS_NEW(arena, uint32_t, draft->regions.count);
    bool *named = WS_NEW(arena, bool, draft->graph.vertex_count);
    if (!open_numbers || !named)
        return NULL;
    name_vertices(draft, &summary->border, open_numbers, named);
    ws_contraction contraction;
    if (!ws__contract(&draft->graph, named, arena, &contraction))
        return NULL;
    renumber_border(&summary->border, open_numbers, &contraction);

    ws_tally *tallies = WS_NEW(arena, ws_tally, contraction.flow.component_count);
    summary->plan.flow = contraction.flow;
    summary->plan.tallies = tallies;
    return tallies && sort_regions(model, draft, open_numbers, &contraction, arena, summary)
               ? contraction.component_of
               : NULL;
}
