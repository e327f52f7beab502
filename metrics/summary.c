#include "metrics/summary.h"

#include "metrics/cavities.h"
#include "metrics/reach/reach.h"
#include "metrics/reuse.h"
#include "metrics/sight/sight.h"

bool ws__summarize_cell(const ws_model *model, const ws_cell *cell, const ws_surroundings *surroundings,
                        uint32_t facets, ws_arena *arena, ws_summary *summary)
{
    summary->key = ws__cell_key(cell->x, cell->y);
    ws_ground ground;
    if (!ws__ground(model, cell, arena, &ground))
        return false;
    if ((facets & WS_FACET_REUSE) && !ws__reuse_of_cell(&ground, arena, summary))
        return false;
    if ((facets & WS_FACET_SIGHT) && !ws__sight_of_cell(&ground, surroundings, arena, summary))
        return false;
    ws_cell_regions regions;
    return !(facets & WS_FACET_REACH) ||
           (ws__cavities_of_cell(&ground, surroundings, arena, summary) &&
            ws__reach_of_cell(&ground, surroundings, arena, summary, &regions) &&
            ws__place_budgets(&ground, &regions, summary->plan.flow.component_count, arena,
                              &summary->budgets));
}

bool ws__summarize_children(const ws_model *model, ws_key key, const ws_summary *children, uint32_t count,
                            ws_arena *arena, ws_summary *summary)
{
    *summary = (ws_summary){.key = key};
    for (uint32_t i = 0; i < count; i++)
        if (!ws__lines_add(&summary->blockers, &children[i].blockers, model->side, arena))
            return false;
    return ws__reuse_of_children(model, children, count, arena, summary) &&
           ws__cavities_of_children(model, children, count, arena, summary) &&
           ws__reach_of_children(model, children, count, arena, summary);
}
