#include "partition/import/ldtk/project.h"

#include "partition/base/file_names.h"
#include "partition/import/source.h"
#include "partition/text/words.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static const char *const bulky_keys[] = {
    "intGridCsv",     "intGrid", "autoLayerTiles", "gridTiles",     "autoTiles", "entityInstances",
    "autoRuleGroups", "toc",     "opaqueTiles",    "averageColors", NULL};

const char *ws__ldtk_text(const cJSON *object, const char *key)
{
    const char *text = cJSON_GetStringValue(ws__json_member(object, key));
    return text ? text : "";
}

static ws_status pushed(const ws_ldtk_project *project, bool succeeded)
{
    return succeeded ? WS_OK : WS_OUT_OF_MEMORY(project->file.json.error);
}

static ws_status read_identifier(const ws_json *json, const cJSON *object, const char **name)
{
    const cJSON *identifier;
    if (!cJSON_IsObject(object))
        return WS_JSON_EXPECTED(json, object, "an object, {...}");
    WS_TRY(ws__json_require(json, object, "identifier", "\"NAME\"", &identifier));
    *name = ws__ldtk_text(object, "identifier");
    return **name ? WS_OK : WS_JSON_EXPECTED(json, identifier, "a name in quotes");
}

static ws_status read_required(const ws_json *json, const cJSON *object, const char *key, int32_t high,
                               int32_t *result)
{
    const cJSON *value;
    WS_TRY(ws__json_require(json, object, key, "16", &value));
    return ws__json_int32(json, value, 1, high, result);
}

static ws_status read_optional(const ws_json *json, const cJSON *object, const char *key, int32_t *result)
{
    return ws__json_int32(json, ws__json_member(object, key), INT32_MIN, INT32_MAX, result);
}

/* `*first` is NULL if the list is missing or empty. */
static ws_status first_in(const ws_json *json, const cJSON *object, const char *key, const cJSON **first)
{
    const cJSON *list = ws__json_member(object, key);
    *first = list ? list->child : NULL;
    return ws__json_list(json, list);
}

static int by_value(const void *a, const void *b)
{
    return WS_COMPARE(((const ws_ldtk_value *)a)->number, ((const ws_ldtk_value *)b)->number);
}

static ws_status add_value(ws_ldtk_project *project, const cJSON *object, ws_ldtk_int_grid *grid)
{
    const char *name = ws__ldtk_text(object, "identifier"), *colour = ws__ldtk_text(object, "color");
    int32_t number = (int32_t)grid->values.count; /* old files count them from 1 */
    uint32_t parsed;
    WS_TRY(ws__json_int32(&project->file.json, ws__json_member(object, "value"), 1, INT32_MAX, &number));
    ws_ldtk_value value = {(uint32_t)number, *name ? name : NULL,
                           ws__parse_colour(colour, &parsed) ? colour : NULL};
    return pushed(project, WS_PUSH(&project->arena, &grid->values, value));
}

static ws_status add_int_grid(ws_ldtk_project *project, const cJSON *object)
{
    ws_ldtk_int_grid grid = {0};
    const cJSON *value;
    WS_TRY(read_identifier(&project->file.json, object, &grid.name));
    WS_TRY(first_in(&project->file.json, object, "intGridValues", &value));
    WS_TRY(pushed(project, WS_PUSH(&project->arena, &grid.values, (ws_ldtk_value){.name = "empty"})));
    for (; value; value = value->next)
        WS_TRY(add_value(project, value, &grid));
    WS_SORT(&grid.values, by_value);
    return pushed(project, WS_PUSH(&project->arena, &project->int_grids, grid));
}

static ws_status add_entity_type(ws_ldtk_project *project, const cJSON *object)
{
    ws_ldtk_entity_type type = {0};
    const cJSON *item;
    WS_TRY(read_identifier(&project->file.json, object, &type.name));
    WS_TRY(first_in(&project->file.json, object, "fieldDefs", &item));
    for (; item; item = item->next) {
        ws_ldtk_field field = {ws__ldtk_text(item, "identifier"), ws__ldtk_text(item, "__type")};
        WS_TRY(pushed(project, WS_PUSH(&project->arena, &type.fields, field)));
    }
    return pushed(project, WS_PUSH(&project->arena, &project->entity_types, type));
}

static ws_status read_definitions(ws_ldtk_project *project, const cJSON *definitions)
{
    const ws_json *json = &project->file.json;
    const cJSON *item, *entities = ws__json_member(definitions, "entities");
    WS_TRY(ws__json_require(json, definitions, "layers", "[...]", &project->layer_list));
    project->entity_list = entities ? entities : definitions;
    WS_TRY(first_in(json, definitions, "layers", &item));
    for (; item; item = item->next)
        if (!strcmp(ws__ldtk_text(item, "__type"), "IntGrid") ||
            !strcmp(ws__ldtk_text(item, "type"), "IntGrid"))
            WS_TRY(add_int_grid(project, item));
    WS_TRY(first_in(json, definitions, "entities", &item));
    for (; item; item = item->next)
        WS_TRY(add_entity_type(project, item));
    return WS_OK;
}

static ws_status note_level_file(ws_ldtk_project *project, ws_ldtk_level *level)
{
    const char *relative = ws__ldtk_text(level->object, "externalRelPath");
    if (!*relative || ws__json_member(level->object, "layerInstances"))
        return WS_OK;
    const char *path = ws__editor_path_beside(project->file.json.file, relative, &project->arena);
    WS_TRY(pushed(project, path && WS_PUSH(&project->arena, &project->level_files, path)));
    level->path = path;
    return WS_OK;
}

/* The layout decides, since a level of a free one may lie at (-1, -1). The oldest files name none. */
static ws_status add_level(ws_ldtk_project *project, const cJSON *object, const char *world,
                           const char *layout)
{
    const ws_json *json = &project->file.json;
    ws_ldtk_level level = {.world = world, .x = -1, .y = -1, .object = object};
    WS_TRY(read_identifier(json, object, &level.name));
    WS_TRY(read_required(json, object, "pxWid", INT32_MAX, &level.width));
    WS_TRY(read_required(json, object, "pxHei", INT32_MAX, &level.height));
    WS_TRY(read_optional(json, object, "worldX", &level.x));
    WS_TRY(read_optional(json, object, "worldY", &level.y));
    WS_TRY(read_optional(json, object, "worldDepth", &level.depth));
    level.in_plane = *layout ? strncmp(layout, "Linear", 6) != 0 : level.x != -1;
    if (!level.in_plane)
        level.x = level.y = 0;
    WS_TRY(note_level_file(project, &level));
    return pushed(project, WS_PUSH(&project->arena, &project->levels, level));
}

static ws_status add_world(ws_ldtk_project *project, const cJSON *object, const char *name)
{
    const cJSON *level;
    WS_TRY(first_in(&project->file.json, object, "levels", &level));
    for (; level; level = level->next)
        WS_TRY(add_level(project, level, name, ws__ldtk_text(object, "worldLayout")));
    return WS_OK;
}

static ws_status read_worlds(ws_ldtk_project *project)
{
    const ws_json *json = &project->file.json;
    const cJSON *world;
    WS_TRY(first_in(json, json->root, "worlds", &world));
    if (!world)
        WS_TRY(add_world(project, json->root, "World"));
    for (; world; world = world->next) {
        const char *name;
        WS_TRY(read_identifier(json, world, &name));
        WS_TRY(add_world(project, world, name));
    }
    return project->levels.count ? WS_OK
                                 : WS_JSON_FAIL(json, json->root, "the project has no levels; add one");
}

ws_status ws__ldtk_project_load(ws_ldtk_project *project, const char *path, ws_error *error)
{
    *project = (ws_ldtk_project){.file.json = {.file = path, .error = error}, .default_grid = 16};
    const ws_json *json = &project->file.json;
    WS_TRY(ws__bulk_load(&project->file, bulky_keys));
    const cJSON *definitions = ws__json_member(json->root, "defs");
    if (!definitions)
        return WS_JSON_FAIL(json, json->root, "%s",
                            ws__json_member(json->root, "layerInstances")
                                ? "this is one level of an LDtk project; name the project's .ldtk file"
                                : "this JSON has no \"defs\", so it is not an LDtk project");
    WS_TRY(ws__json_int32(json, ws__json_member(json->root, "defaultGridSize"), 1, WS_MAX_LDTK_GRID,
                          &project->default_grid));
    WS_TRY(read_definitions(project, definitions));
    return read_worlds(project);
}

void ws__ldtk_project_free(ws_ldtk_project *project)
{
    ws__bulk_free(&project->file);
    ws__arena_free(&project->arena);
}

static ws_status load_external(ws_ldtk_content *content, const ws_ldtk_project *project,
                               const ws_ldtk_level *level)
{
    const ws_json *json = &project->file.json;
    const cJSON *relative = ws__json_member(level->object, "externalRelPath");
    if (!level->path)
        return WS_JSON_FAIL(
            json, level->object,
            "the level %s has neither \"layerInstances\" nor an \"externalRelPath\"; save the project again",
            WS_QUOTE(level->name));
    const char *path = level->path;
    struct stat facts;
    bool found = stat(path, &facts) == 0;
    if (!found || !S_ISREG(facts.st_mode))
        return WS_JSON_FAIL(json, relative, "cannot open %s, the file of the level %s: %s", path,
                            WS_QUOTE(level->name), found ? "it is no ordinary file" : strerror(errno));
    content->external.json = (ws_json){.file = path, .error = json->error};
    content->file = &content->external;
    WS_TRY(ws__bulk_load(&content->external, bulky_keys));
    return ws__json_require(&content->file->json, content->file->json.root, "layerInstances", "[...]",
                            &content->layers);
}

ws_status ws__ldtk_content_open(ws_ldtk_content *content, const ws_ldtk_project *project,
                                const ws_ldtk_level *level)
{
    *content =
        (ws_ldtk_content){.file = &project->file, .layers = ws__json_member(level->object, "layerInstances")};
    if (!content->layers)
        WS_TRY(load_external(content, project, level));
    return ws__json_list(&content->file->json, content->layers);
}

void ws__ldtk_content_close(ws_ldtk_content *content)
{
    ws__bulk_free(&content->external);
}

ws_status ws__ldtk_frame(const ws_json *json, const cJSON *layer, ws_ldtk_frame *frame)
{
    *frame = (ws_ldtk_frame){0};
    WS_TRY(read_required(json, layer, "__gridSize", WS_MAX_LDTK_GRID, &frame->grid));
    WS_TRY(read_required(json, layer, "__cWid", WS_MAX_MAP_SIDE, &frame->columns));
    WS_TRY(read_required(json, layer, "__cHei", WS_MAX_MAP_SIDE, &frame->rows));
    /* The total includes the offset of the layer's definition; the oldest files lack it. */
    WS_TRY(read_optional(json, layer, "pxOffsetX", &frame->x));
    WS_TRY(read_optional(json, layer, "pxOffsetY", &frame->y));
    WS_TRY(read_optional(json, layer, "__pxTotalOffsetX", &frame->x));
    return read_optional(json, layer, "__pxTotalOffsetY", &frame->y);
}
