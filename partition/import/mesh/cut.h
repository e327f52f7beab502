/* From a scene to the cells of its map. */
#ifndef WS_MESH_CUT_H
#define WS_MESH_CUT_H

#include "partition/import/mesh/underlay.h"

/* Call between begin_map and end_map. It also moves the scene's markers to ground that can be stood on.
   `underlay` may be NULL. */
ws_status ws__cut_scene(ws_mesh_scene *scene, ws_underlay *underlay);

#endif
