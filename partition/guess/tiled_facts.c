#include "partition/base/file_names.h"
#include "partition/grid.h"
#include "partition/guess/tiled.h"
#include "partition/import/formats.h"
#include "partition/import/tiled/figure.h"
#include "partition/import/tiled/sniff.h"
#include "partition/import/tiled/world.h"

#include <string.h>

static int by_name(const void *a, const void *b)
{
    return strcmp(((const ws_seen_map *)a)->name, ((const ws_seen_map *)b)->name);
}

ws_seen_map *ws__seen_map(const ws_tiled_guess *tiled, const char *name)
{
    return bsearch(&(ws_seen_map){.name = name}, tiled->maps.items, tiled->maps.count, sizeof(ws_seen_map),
                   by_name);
}

bool ws__names_a_map(const ws_tiled_guess *tiled, const char *text)
{
    ws_tiled_property property = {"map", text};
    ws_destination destination;
    ws__destination_in_properties(&(ws_warp_rule){.map = "map"}, &(ws_tiled_properties){&property, 1, 1},
                                  &destination);
    return ws__seen_map(tiled, destination.map) != NULL;
}

static void note_true_properties(ws_tiled_guess *tiled, const ws_tiled_properties *properties)
{
    for (size_t i = 0; i < properties->count; i++)
        if (!ws__sounds_like(properties->items[i].value, WS_WORDS("false", "0")))
            ws__tally_add(tiled->guess, &tiled->tile_properties, properties->items[i].name, 1);
}

static void note_tileset(ws_tiled_guess *tiled, const ws_tileset *tileset)
{
    for (size_t i = 0; i < tileset->tiles.count; i++) {
        note_true_properties(tiled, &tileset->tiles.items[i].properties);
        if (tileset->tiles.items[i].shapes.count)
            ws__tally_add(tiled->guess, &tiled->shaped_tilesets, tileset->name, 1);
    }
}

static void note_objects(ws_tiled_guess *tiled, const ws_tiled_map *map, const ws_tiled_layer *layer,
                         const char *map_name)
{
    ws_guess *guess = tiled->guess;
    const char *layer_name = WS_GUESS_TEXT(guess, "%s", layer->name);
    for (size_t i = 0; i < layer->objects.count; i++) {
        const ws_tiled_object *object = &layer->objects.items[i];
        ws_figure figure = ws__figure_of(map, layer, object);
        ws_seen_object seen = {{.name = WS_GUESS_TEXT(guess, "%s", object->name),
                                .type = WS_GUESS_TEXT(guess, "%s", object->type)},
                               map_name,
                               layer_name,
                               ws__figure_foot(&figure)};
        for (size_t j = 0; j < object->properties.count; j++) {
            const ws_tiled_property *own = &object->properties.items[j];
            ws_tiled_property copy = {WS_GUESS_TEXT(guess, "%s", own->name),
                                      WS_GUESS_TEXT(guess, "%s", own->value)};
            (void)WS_PUSH(&guess->arena, &seen.object.properties, copy);
        }
        ws__tally_add(guess, &tiled->types, object->type, 1);
        (void)WS_PUSH(&guess->arena, &tiled->objects, seen);
    }
}

static void note_layer(ws_tiled_guess *tiled, const ws_tiled_layer *layer, ws_seen_map *seen)
{
    if (layer->kind == WS_OBJECT_LAYER && layer->objects.count)
        ws__tally_add(tiled->guess, &tiled->object_layers, layer->name, layer->objects.count);
    if (layer->kind == WS_TILE_LAYER)
        ws__tally_add(tiled->guess, &tiled->tile_layers, layer->name, 1);
    if (layer->kind == WS_TILE_LAYER && !layer->visible)
        ws__tally_add(tiled->guess, &tiled->hidden_layers, layer->name, 1);
    for (size_t i = 0; i < layer->chunks.count; i++) {
        const ws_tiled_chunk *chunk = &layer->chunks.items[i];
        seen->bounds = ws__box_join(seen->bounds,
                                    ws__box_clamped(chunk->x, chunk->y, (int64_t)chunk->x + chunk->width - 1,
                                                    (int64_t)chunk->y + chunk->height - 1));
    }
}

static void note_map(ws_tiled_guess *tiled, const ws_tiled_map *map)
{
    size_t stem_length;
    const char *name = ws__file_name(map->path, &stem_length);
    ws_seen_map seen = {
        WS_GUESS_TEXT(tiled->guess, "%.*s", (int)stem_length, name), map->path,
        map->infinite ? WS_NO_BOX : ws__box_clamped(0, 0, (int64_t)map->width - 1, (int64_t)map->height - 1),
        .scale = {map->isometric ? map->tile_size.y : map->tile_size.x, map->tile_size.y}};
    for (size_t i = 0; i < map->tilesets.count; i++)
        note_tileset(tiled, map->tilesets.items[i].tileset);
    for (size_t i = 0; i < map->layers.count; i++) {
        note_layer(tiled, map->layers.items[i], &seen);
        note_objects(tiled, map, map->layers.items[i], seen.name);
    }
    (void)WS_PUSH(&tiled->guess->arena, &tiled->maps, seen);
}

static ws_status gather_map(ws_tiled_guess *tiled, const char *path)
{
    ws_tiled_map map = {0};
    ws_status status = ws__tiled_map_load(&tiled->library, path, &map, tiled->guess->error);
    if (status == WS_OK && ws__tiled_is_square_grid(&map) && !ws__tiled_is_rule_map(&map))
        note_map(tiled, &map);
    ws__tiled_map_free(&map);
    return status;
}

static ws_status gather_file(ws_tiled_guess *tiled, const ws_project_file *file)
{
    ws_guess *guess = tiled->guess;
    ws_world_entries entries = {0};
    ws_tiled_kind kind;
    WS_TRY(ws__tiled_kind_of_file(file->path, &kind, guess->error));
    if (kind == WS_TILED_MAP)
        return gather_map(tiled, file->path);
    if (kind == WS_TILED_WORLD && file->named)
        WS_TRY(ws__tiled_world_load(file->path, &guess->arena, &entries, guess->error));
    for (size_t i = 0; i < entries.count; i++)
        WS_TRY(gather_map(tiled, entries.items[i].path));
    return WS_OK;
}

ws_status ws__tiled_gather(ws_tiled_guess *tiled)
{
    ws_guess *guess = tiled->guess;
    for (size_t i = 0; i < guess->files.count; i++)
        if (!strcmp(guess->files.items[i].format, "tiled"))
            WS_TRY(gather_file(tiled, &guess->files.items[i]));
    WS_SORT(&tiled->maps, by_name);
    ws_tally *tallies[] = {&tiled->tile_layers, &tiled->object_layers, &tiled->types, &tiled->tile_properties,
                           &tiled->hidden_layers};
    for (size_t i = 0; i < WS_COUNT_OF(tallies); i++)
        ws__tally_sort(tallies[i]);
    return guess->arena.failed ? WS_OUT_OF_MEMORY(guess->error) : WS_OK;
}
