#include "partition/import/mesh/scene.h"

#include "partition/base/bytes.h"
#include "partition/text/names.h"

enum {
    MOST_MODULES = 32000 /* each takes two pieces */
};

bool ws__triangles_grow(ws_triangles *triangles, size_t more)
{
    if (more <= triangles->capacity - triangles->count)
        return true;
    size_t capacity = triangles->count + WS_MAX(more, triangles->count / 2);
    ws_triangle *items = capacity <= UINT32_MAX ? realloc(triangles->items, capacity * sizeof *items) : NULL;
    if (items)
        *triangles = (ws_triangles){items, triangles->count, capacity};
    return items != NULL;
}

ws_status ws__scene_module(ws_mesh_scene *scene, const char *name, uint16_t *module)
{
    ws_error *error = scene->source->error;
    uint64_t *number = ws__table_entry(&scene->module_numbers, ws__hash_text(0, name) | 1);
    if (!number)
        return WS_OUT_OF_MEMORY(error);
    if (!*number) {
        if (scene->modules.count == MOST_MODULES)
            return WS_FAIL(error, WS_BAD_INPUT,
                           "%s: the map has over 32,000 names of materials or meshes; share materials, and "
                           "keep \"modules\" under \"mesh\" at \"material\"",
                           scene->source->header.path);
        const char *kept = ws__arena_text(&scene->arena, name);
        if (!kept || !WS_PUSH(&scene->arena, &scene->modules, kept))
            return WS_OUT_OF_MEMORY(error);
        *number = scene->modules.count;
    }
    *module = (uint16_t)(*number - 1);
    return WS_OK;
}

ws_status ws__scene_sort_modules(ws_mesh_scene *scene, uint16_t *others, size_t count)
{
    uint16_t *places = WS_RESERVE(&scene->arena, uint16_t, scene->modules.count);
    if (!places)
        return WS_OUT_OF_MEMORY(scene->source->error);
    WS_SORT(&scene->modules, ws__by_text);
    for (size_t i = 0; i < scene->modules.count; i++) {
        uint16_t former = 0;
        WS_TRY(ws__scene_module(scene, scene->modules.items[i], &former));
        places[former] = (uint16_t)i;
    }
    for (size_t i = 0; i < scene->triangles.count; i++)
        scene->triangles.items[i].module = places[scene->triangles.items[i].module];
    for (size_t i = 0; i < count; i++)
        others[i] = places[others[i]];
    return WS_OK;
}

void ws__scene_free(ws_mesh_scene *scene)
{
    free(scene->triangles.items);
    ws__table_free(&scene->module_numbers);
    ws__arena_free(&scene->arena);
}
