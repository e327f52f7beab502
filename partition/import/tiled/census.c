#include "partition/import/tiled/census.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

static void count_name(ws_census *census, ws_counted_names *list, const char *text)
{
    if (!text || !*text)
        return;
    uint64_t list_number = (uint64_t)((char *)list - (char *)census);
    uint64_t *place =
        ws__table_entry(&census->places, XXH3_64bits_withSeed(text, strlen(text), list_number) | 1);
    ws_counted_name added = {.text = place && !*place ? ws__arena_text(&census->arena, text) : NULL};
    if (added.text && WS_PUSH(&census->arena, list, added))
        *place = list->count;
    if (place && *place)
        list->items[*place - 1].count++;
    else
        census->arena.failed = true;
}

static void see_properties(ws_census *census, ws_name_kind kind, const ws_tiled_properties *properties)
{
    for (size_t i = 0; i < properties->count; i++)
        count_name(census, &census->seen[kind], properties->items[i].name);
}

static void see_layer(ws_census *census, const ws_tiled_layer *layer)
{
    count_name(census, &census->seen[WS_LAYER_NAME], layer->name);
    for (size_t i = 0; i < layer->objects.count; i++) {
        const ws_tiled_object *object = &layer->objects.items[i];
        count_name(census, &census->seen[WS_OBJECT_TYPE], object->type);
        count_name(census, &census->seen[WS_OBJECT_NAME], object->name);
        see_properties(census, WS_OBJECT_PROPERTY, &object->properties);
    }
}

static void see_tileset(ws_census *census, const ws_tileset *tileset)
{
    for (size_t i = 0; i < tileset->tiles.count; i++) {
        see_properties(census, WS_TILE_PROPERTY, &tileset->tiles.items[i].properties);
        if (tileset->tiles.items[i].shapes.count)
            count_name(census, &census->seen[WS_SHAPED_TILESET], tileset->name);
    }
}

static void want(ws_census *census, ws_name_kind kind, const char *glob)
{
    count_name(census, &census->wanted[kind], glob);
}

static void want_each(ws_census *census, ws_name_kind kind, const ws_globs *globs)
{
    for (size_t i = 0; i < globs->count; i++)
        want(census, kind, globs->items[i]);
}

static void want_collision(ws_census *census, const ws_collision_rule *rule)
{
    want_each(census, WS_LAYER_NAME, &rule->layers);
    want_each(census, WS_LAYER_NAME, &rule->within);
    want_each(census, WS_OBJECT_TYPE, &rule->objects);
    want_each(census, WS_TILE_PROPERTY, &rule->properties);
    want(census, WS_SHAPED_TILESET, rule->shapes ? "*" : NULL);
}

static void want_objects(ws_census *census, const ws_object_choice *choice, ws_key_rule key)
{
    want_each(census, WS_OBJECT_TYPE, &choice->types);
    want_each(census, WS_OBJECT_NAME, &choice->names);
    want_each(census, WS_LAYER_NAME, &choice->layers);
    want(census, WS_OBJECT_PROPERTY, key.property);
}

static void want_warps(ws_census *census, const ws_warp_rule *rule)
{
    const char *const properties[] = {rule->map, rule->x, rule->y, rule->property};
    want_objects(census, &rule->choice, rule->key);
    for (size_t i = 0; i < WS_COUNT_OF(properties); i++)
        want(census, WS_OBJECT_PROPERTY, properties[i]);
    want(census, WS_FITTING_FORM, rule->form);
}

static void want_settings(ws_census *census, const ws_tiled_settings *settings)
{
    for (size_t i = 0; settings->says_collision && i < settings->collision.count; i++)
        want_collision(census, &settings->collision.items[i]);
    for (size_t i = 0; i < settings->warps.count; i++)
        want_warps(census, &settings->warps.items[i]);
    for (size_t i = 0; i < settings->markers.count; i++)
        want_objects(census, &settings->markers.items[i].choice, settings->markers.items[i].grants);
    for (size_t i = 0; i < settings->heights.count; i++)
        want(census, WS_LAYER_NAME, settings->heights.items[i].layers);
}

bool ws__census_map(ws_census *census, const ws_tiled_map *map, const ws_rules *rules, bool blocks)
{
    if (census->map_count++ == 0)
        census->first_map = ws__arena_text(&census->arena, map->path);
    for (size_t i = 0; i < map->layers.count; i++)
        see_layer(census, map->layers.items[i]);
    for (size_t i = 0; i < map->tilesets.count; i++)
        see_tileset(census, map->tilesets.items[i].tileset);
    want_settings(census, &rules->tiled);
    census->took_usual_collision |= !rules->tiled.says_collision;
    for (size_t i = 0; i < rules->modules.count; i++)
        census->modules_block |= !rules->modules.items[i].traits.walkable;
    if (!blocks && rules->tiled.collision.count && !census->modules_block)
        ws__census_note(census, WS_NOTE_OPEN_MAP, map->path, 0);
    return !census->arena.failed;
}

void ws__census_text(ws_census *census, const char *form, const char *text, bool fits)
{
    count_name(census, &census->seen[fits ? WS_FITTING_FORM : WS_UNFIT_TEXT], fits ? form : text);
}

void ws__census_note(ws_census *census, ws_note_kind kind, const char *path, uint64_t line)
{
    ws_note *note = &census->notes[kind];
    char at_line[24] = "";
    if (note->count++ >= WS_PLACES_PER_NOTE)
        return;
    if (line)
        snprintf(at_line, sizeof at_line, ":%" PRIu64, line);
    note->first_places =
        ws__arena_format(&census->arena, "%s%s%s%s", note->first_places ? note->first_places : "",
                         note->first_places ? ", " : "", path, at_line);
}

void ws__census_free(ws_census *census)
{
    ws__table_free(&census->places);
    ws__arena_free(&census->arena);
}
