#include "partition/import/ldtk/collision.h"

#include "partition/text/names.h"
#include "partition/text/words.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_LISTED = 12
};

static const char *const solid_words[] = {"*colli*",  "*wall*",   "*solid*", "block*",
                                          "*obstac*", "*impass*", NULL};
static const char *const open_words[] = {"*water*", "*ladder*", "*floor*", "*stair*",   "*bridge*",
                                         "*path*",  "*road*",   "*door*",  "*one*way*", "walk*",
                                         "empty",   "air",      NULL};

static bool sounds_like(const char *const *words, const char *name)
{
    while (name && *words)
        if (ws__name_matches(*words++, name))
            return true;
    return false;
}

static bool has_solid_value(const ws_ldtk_int_grid *grid)
{
    for (size_t i = 0; i < grid->values.count; i++)
        if (sounds_like(solid_words, grid->values.items[i].name))
            return true;
    return false;
}

static int likelihood(const ws_ldtk_int_grid *grid)
{
    return 4 * ws__name_matches("*colli*", grid->name) + 2 * sounds_like(solid_words, grid->name) +
           has_solid_value(grid);
}

static const ws_ldtk_int_grid *likeliest(const ws_ldtk_project *project)
{
    const ws_ldtk_int_grid *best = NULL;
    int best_score = -1;
    for (size_t i = 0; i < project->int_grids.count; i++) {
        int score = likelihood(&project->int_grids.items[i]);
        if (score >= best_score)
            best = score > best_score ? &project->int_grids.items[i] : NULL;
        best_score = WS_MAX(score, best_score);
    }
    return best;
}

ws_status ws__ldtk_usual_collision(const ws_ldtk_project *project, ws_arena *arena, ws_collision_layer *layer)
{
    const ws_ldtk_int_grid *grid = likeliest(project);
    *layer = (ws_collision_layer){grid, grid ? WS_NEW(arena, bool, grid->values.count) : NULL};
    if (!grid)
        return WS_OK;
    if (!layer->blocks)
        return WS_OUT_OF_MEMORY(project->file.json.error);
    bool names_its_walls = has_solid_value(grid);
    for (size_t i = 1; i < grid->values.count; i++) {
        const char *name = grid->values.items[i].name;
        layer->blocks[i] =
            !name || sounds_like(solid_words, name) || (!names_its_walls && !sounds_like(open_words, name));
    }
    return WS_OK;
}

const char *ws__ldtk_module_id(const ws_ldtk_int_grid *grid, const ws_ldtk_value *value, ws_arena *arena)
{
    return value->name ? value->name : ws__arena_format(arena, "%s:%" PRIu32, grid->name, value->number);
}

const char *ws__ldtk_list_values(const ws_ldtk_int_grid *grid, const bool *blocks, ws_arena *arena)
{
    const char *text = "";
    for (size_t i = 0, listed = 0; text && i < grid->values.count; i++) {
        const ws_ldtk_value *value = &grid->values.items[i];
        if (blocks ? !blocks[i] : !i)
            continue;
        if (listed++ == MAX_LISTED)
            return ws__arena_format(arena, "%s and more", text);
        text = ws__arena_format(arena, "%s%s%" PRIu32, text, *text ? ", " : "", value->number);
        if (text && value->name)
            text = ws__arena_format(arena, "%s (%s)", text, value->name);
    }
    return text && !*text ? "none" : text;
}

const char *ws__ldtk_list_int_grids(const ws_ldtk_project *project, ws_arena *arena)
{
    const char *text = project->int_grids.count ? "its IntGrid layers are" : "it has no IntGrid layer";
    for (size_t i = 0; text && i < WS_MIN(project->int_grids.count, MAX_LISTED); i++) {
        const ws_ldtk_int_grid *grid = &project->int_grids.items[i];
        const char *values = ws__ldtk_list_values(grid, NULL, arena);
        text = values
                   ? ws__arena_format(arena, "%s%s %s [%s]", text, i ? "," : "", WS_QUOTE(grid->name), values)
                   : NULL;
    }
    return text;
}

static bool defines_layer(const ws_ldtk_project *project, const char *pattern)
{
    for (const cJSON *layer = project->layer_list->child; layer; layer = layer->next)
        if (ws__name_matches(pattern, ws__ldtk_text(layer, "identifier")))
            return true;
    return false;
}

static ws_status refuse_layers(const ws_ldtk_project *project, const char *pattern, ws_arena *arena)
{
    const ws_json *json = &project->file.json;
    const char *found = ws__ldtk_list_int_grids(project, arena);
    if (!found)
        return WS_OUT_OF_MEMORY(json->error);
    if (pattern)
        return WS_JSON_FAIL(json, project->layer_list,
                            "the rules take collision from the layer %s, which %s; %s", WS_QUOTE(pattern),
                            defines_layer(project, pattern) ? "is no IntGrid layer" : "the project lacks",
                            found);
    return WS_JSON_FAIL(
        json, project->layer_list,
        "cannot tell which layer holds the collision; give the rules \"ldtk\": {\"collision\": {\"layer\": "
        "\"NAME\", \"blockingValues\": [1]}}, or \"collision\": false; %s",
        found);
}

static ws_status take_usual(const ws_ldtk_project *project, const ws_observer *observer, ws_arena *arena,
                            ws_collision_layers *layers)
{
    ws_collision_layer layer;
    WS_TRY(ws__ldtk_usual_collision(project, arena, &layer));
    if (!layer.grid)
        return refuse_layers(project, NULL, arena);
    const char *blocking = ws__ldtk_list_values(layer.grid, layer.blocks, arena);
    if (!blocking || !WS_PUSH(arena, layers, layer))
        return WS_OUT_OF_MEMORY(project->file.json.error);
    ws__warn(observer,
             "%s: the rules name no collision, so the layer %s was taken, with the blocking values %s; "
             "\"ldtk\": {\"collision\": ...} changes that",
             project->file.json.file, WS_QUOTE(layer.grid->name), blocking);
    return WS_OK;
}

/* The rule's numbers and names are counted together, as its entries. */
static bool entry_means(const ws_int_grid_rule *rule, size_t entry, const ws_ldtk_value *value)
{
    if (entry < rule->numbers.count)
        return rule->numbers.items[entry] == value->number;
    return value->name && ws__name_matches(rule->names.items[entry - rule->numbers.count], value->name);
}

static bool rule_blocks(const ws_int_grid_rule *rule, const ws_ldtk_value *value)
{
    for (size_t entry = 0; entry < rule->numbers.count + rule->names.count; entry++)
        if (entry_means(rule, entry, value))
            return !rule->lists_walkable;
    return rule->says_values ? rule->lists_walkable : value->number != 0;
}

static bool entry_exists(const ws_ldtk_project *project, const ws_int_grid_rule *rule, size_t entry)
{
    for (size_t i = 0; i < project->int_grids.count; i++) {
        const ws_ldtk_int_grid *grid = &project->int_grids.items[i];
        for (size_t j = 0; j < grid->values.count; j++)
            if (entry_means(rule, entry, &grid->values.items[j]) && ws__name_matches(rule->layer, grid->name))
                return true;
    }
    return false;
}

static bool layer_exists(const ws_ldtk_project *project, const ws_int_grid_rule *rule)
{
    for (size_t i = 0; i < project->int_grids.count; i++)
        if (ws__name_matches(rule->layer, project->int_grids.items[i].name))
            return true;
    return false;
}

static ws_status check_values(const ws_ldtk_project *project, const ws_int_grid_rule *rule, ws_arena *arena)
{
    for (size_t entry = 0; entry < rule->numbers.count + rule->names.count; entry++) {
        if (entry_exists(project, rule, entry))
            continue;
        const char *found = ws__ldtk_list_int_grids(project, arena);
        const char *value =
            entry < rule->numbers.count
                ? ws__arena_format(arena, "%" PRIu32, rule->numbers.items[entry])
                : ws__arena_text(arena, WS_QUOTE(rule->names.items[entry - rule->numbers.count]));
        if (!found || !value)
            return WS_OUT_OF_MEMORY(project->file.json.error);
        return WS_JSON_FAIL(&project->file.json, project->layer_list,
                            "the rules name the value %s of the layer %s, which the project lacks; %s", value,
                            WS_QUOTE(rule->layer), found);
    }
    return WS_OK;
}

/* The first rule for a layer counts. */
static ws_status apply_rules(const ws_ldtk_project *project, const ws_ldtk_settings *settings,
                             const ws_ldtk_int_grid *grid, ws_arena *arena, ws_collision_layers *layers)
{
    for (size_t i = 0; i < settings->collision.count; i++) {
        const ws_int_grid_rule *rule = &settings->collision.items[i];
        if (!ws__name_matches(rule->layer, grid->name))
            continue;
        ws_collision_layer layer = {grid, WS_NEW(arena, bool, grid->values.count)};
        if (!layer.blocks || !WS_PUSH(arena, layers, layer))
            return WS_OUT_OF_MEMORY(project->file.json.error);
        for (size_t j = 0; j < grid->values.count; j++)
            layer.blocks[j] = rule_blocks(rule, &grid->values.items[j]);
        break;
    }
    return WS_OK;
}

ws_status ws__ldtk_collision(const ws_ldtk_project *project, const ws_ldtk_settings *settings,
                             const ws_observer *observer, ws_arena *arena, ws_collision_layers *layers)
{
    *layers = (ws_collision_layers){0};
    if (!settings->says_collision)
        return take_usual(project, observer, arena, layers);
    for (size_t i = 0; i < settings->collision.count; i++)
        if (layer_exists(project, &settings->collision.items[i]))
            WS_TRY(check_values(project, &settings->collision.items[i], arena));
    for (size_t i = 0; i < project->int_grids.count; i++)
        WS_TRY(apply_rules(project, settings, &project->int_grids.items[i], arena, layers));
    if (settings->collision.count && !layers->count)
        return refuse_layers(project, settings->collision.items[0].layer, arena);
    if (layers->count > WS_MAX_COLLISION_LAYERS)
        return WS_JSON_FAIL(&project->file.json, project->layer_list,
                            "the rules take collision from more than the limit of 32 layers");
    return WS_OK;
}

/* Of values that share an identifier, the first defines the module. */
static bool add_module(cJSON *modules, const char *id, bool walkable, const char *colour)
{
    for (const cJSON *module = modules->child; id && module; module = module->next)
        if (!strcmp(ws__ldtk_text(module, "id"), id))
            return true;
    cJSON *module = id ? cJSON_CreateObject() : NULL;
    return cJSON_AddItemToArray(modules, module) && cJSON_AddStringToObject(module, "id", id) &&
           cJSON_AddBoolToObject(module, "walkable", walkable) &&
           (!colour || cJSON_AddStringToObject(module, "color", colour));
}

const char *ws__ldtk_defaults(const ws_collision_layers *layers, ws_arena *arena)
{
    cJSON *rules = cJSON_CreateObject(), *modules = cJSON_AddArrayToObject(rules, "modules");
    bool complete = modules != NULL;
    for (size_t i = 0; i < layers->count; i++) {
        const ws_collision_layer *layer = &layers->items[i];
        for (size_t j = 0; complete && j < layer->grid->values.count; j++) {
            const ws_ldtk_value *value = &layer->grid->values.items[j];
            complete = add_module(modules, ws__ldtk_module_id(layer->grid, value, arena), !layer->blocks[j],
                                  value->colour);
        }
    }
    const char *text =
        complete && add_module(modules, "empty", true, NULL) ? ws__json_print(rules, arena) : NULL;
    cJSON_Delete(rules);
    return text;
}
