/* A floor plan under one model's rules, with all worked out that does not depend on where the eye is. */
#ifndef WS_VIEW_SCENERY_H
#define WS_VIEW_SCENERY_H

#include "metrics/kernels/screen.h"
#include "metrics/model.h"

/* False if memory runs out. The model must have a floor plan. */
bool ws__set_scenery(const ws_model *model, ws_arena *arena, ws_scenery *scenery);

#endif
