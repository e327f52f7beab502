/* What the files of one map hold: triangles on its grid, their modules, and markers. */
#ifndef WS_MESH_SCENE_H
#define WS_MESH_SCENE_H

#include "partition/base/table.h"
#include "partition/import/makers.h"
#include "partition/import/mesh/triangle.h"
#include "partition/import/source.h"
#include "partition/rules/mesh_settings.h"

/* From malloc, since a list in an arena keeps every size that it has had. */
typedef struct ws_triangles {
    ws_triangle *items;
    size_t count, capacity;
} ws_triangles;

/* Makes room for `more`. */
bool ws__triangles_grow(ws_triangles *triangles, size_t more);

typedef struct ws_mesh_scene {
    ws_source *source;
    const ws_mesh_settings *settings;
    ws_mesh_grid grid;
    ws_arena arena;

    ws_triangles triangles;
    ws_box tiles;   /* round the triangles */
    double covered; /* tiles, as often as triangles lie over them */
    WS_LIST(const char *) modules;
    ws_table module_numbers; /* from 1, by the hash of the name */
    WS_LIST(ws_marker) markers;
    ws_file_list companions;
    bool has_transform;
    ws_transform transform; /* to the units and axes of the first file */
} ws_mesh_scene;

ws_status ws__scene_add_file(ws_mesh_scene *scene, const char *path);
ws_status ws__scene_module(ws_mesh_scene *scene, const char *name, uint16_t *module);

/* Numbers the modules in the order of their names, and with them the `count` numbers of `others`. */
ws_status ws__scene_sort_modules(ws_mesh_scene *scene, uint16_t *others, size_t count);

void ws__scene_free(ws_mesh_scene *scene);

#endif
