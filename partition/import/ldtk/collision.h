/* Which IntGrid values block, by the rules or by their names, and the modules that the values stand for. */
#ifndef WS_LDTK_COLLISION_H
#define WS_LDTK_COLLISION_H

#include "partition/import/ldtk/project.h"
#include "partition/rules/rules.h"

enum {
    WS_MAX_COLLISION_LAYERS = 32
};

typedef struct ws_collision_layer {
    const ws_ldtk_int_grid *grid;
    bool *blocks; /* for each of its values */
} ws_collision_layer;

typedef WS_LIST(ws_collision_layer) ws_collision_layers; /* topmost first */

/* The layer that seems to hold the walls, going by names. `layer->grid` is NULL if none stands out. */
ws_status ws__ldtk_usual_collision(const ws_ldtk_project *project, ws_arena *arena,
                                   ws_collision_layer *layer);

/* By the settings or, where they are silent, as usual, which the observer is then told. */
ws_status ws__ldtk_collision(const ws_ldtk_project *project, const ws_ldtk_settings *settings,
                             const ws_observer *observer, ws_arena *arena, ws_collision_layers *layers);

/* Each of these gives text in `arena`, or NULL if memory runs out. */

/* Its identifier, or else LAYER:NUMBER. */
const char *ws__ldtk_module_id(const ws_ldtk_int_grid *grid, const ws_ldtk_value *value, ws_arena *arena);

/* Such as `1 (walls), 3`: those that block, or all but 0 if `blocks` is NULL. */
const char *ws__ldtk_list_values(const ws_ldtk_int_grid *grid, const bool *blocks, ws_arena *arena);

/* The project's IntGrid layers with their values. */
const char *ws__ldtk_list_int_grids(const ws_ldtk_project *project, ws_arena *arena);

/* Rules that define a module for every value of the layers. */
const char *ws__ldtk_defaults(const ws_collision_layers *layers, ws_arena *arena);

#endif
