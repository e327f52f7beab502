/* `planes` as Doom's renderer counts them, from a map's floor plan. docs/doom.md has the definition. */
#ifndef WS_VIEW_VISPLANES_H
#define WS_VIEW_VISPLANES_H

#include "metrics/budget/load.h"
#include "metrics/model.h"

typedef struct ws_visplane_counter {
    const ws_model *model;
    ws_scenery scenery;
    ws_frame frame;
    uint32_t *planes_of; /* by place in the kit */
} ws_visplane_counter;

/* False if memory runs out. The model must have a floor plan. */
bool ws__visplane_counter_init(ws_visplane_counter *counter, const ws_model *model, ws_arena *arena);

/* In the worst of `heading_count` headings, which start at `degrees` and are an eighth of a turn apart. */
ws_load ws__count_visplanes(ws_visplane_counter *counter, ws_point surface, uint32_t degrees,
                            uint32_t heading_count, bool blames);

#endif
