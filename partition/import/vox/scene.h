/* The scene graph, flattened: where each model stands, and where the markers are. */
#ifndef WS_VOX_SCENE_H
#define WS_VOX_SCENE_H

#include "partition/import/source.h"
#include "partition/import/vox/file.h"
#include "partition/rules/vox_settings.h"

typedef struct ws_vox_instance {
    const ws_vox_model *model;
    ws_vox_move move; /* from a voxel of the model to its tile and the height of its bottom */
    ws_box box;       /* tiles */
} ws_vox_instance;

typedef struct ws_vox_scene {
    WS_LIST(ws_vox_instance) instances; /* in the order of the graph; fewer than 1 << 24 */
    WS_LIST(ws_marker) markers;
    uint64_t hidden_count; /* instances that are left out for that */
} ws_vox_scene;

static inline int32_t ws__vox_moved(const ws_vox_move *move, const uint8_t at[3], size_t axis)
{
    return move->sign[axis] * at[move->axis[axis]] + move->shift[axis];
}

/* The scene lives in the source's arena. */
ws_status ws__vox_flatten(ws_source *source, const ws_vox_file *file, const ws_vox_settings *settings,
                          ws_vox_scene *scene);

/* Hands the cells of the scene to the sink. `pieces` are numbered by colour; an absent one is air. */
ws_status ws__vox_cut(ws_source *source, const ws_vox_scene *scene, const ws_piece pieces[WS_VOX_COLOURS],
                      uint64_t *cells_put);

#endif
