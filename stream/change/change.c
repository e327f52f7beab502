#include "stream/change/change.h"

#include "store/results.h"
#include "stream/paths.h"

#include <string.h>

void ws__change_begin(ws_world *world)
{
    /* A new world has no readers, and filling it without a log writes each page once. */
    if (!ws__store_is_blank(world->store))
        ws__store_share(world->store);
    ws__store_begin_write(world->store);
    ws__store_begin_changes(world->store);
}

static const char *stored_path(ws_world *world, const char *path, ws_path_cache *cache)
{
    if (!path)
        return NULL;
    if (!cache->given || strcmp(cache->given, path) != 0) {
        ws__arena_reset(&cache->arena);
        cache->given = ws__arena_text(&cache->arena, path);
        cache->stored = ws__path_from(world->folder, path, &cache->arena);
    }
    if (cache->arena.failed)
        ws__store_out_of_memory(world->store);
    return cache->stored;
}

void ws__put_marker(ws_world *world, ws_source_id source, const ws_marker *marker, ws_path_cache *cache)
{
    ws_marker stored = *marker;
    stored.origin.file = stored_path(world, marker->origin.file, cache);
    stored.replaceable &= source != 0;
    ws__store_put_marker(world->store, source, &stored);
}

void ws__put_link(ws_world *world, ws_source_id source, const ws_link *link, ws_path_cache *cache)
{
    ws_link stored = *link;
    stored.origin.file = stored_path(world, link->origin.file, cache);
    stored.replaceable &= source != 0;
    ws__store_put_link(world->store, source, &stored);
}

static void put_rules(ws_world *world, const ws_rules_file *file, ws_arena *arena)
{
    ws_settings settings;
    ws__store_settings(world->store, arena, &settings);
    settings.rules_json = file->json;
    ws__store_put_settings(world->store, &settings);
    ws__store_delete_places(world->store, 0);
    ws_path_cache cache = {0};
    for (size_t i = 0; i < file->places.markers.count; i++)
        ws__put_marker(world, 0, &file->places.markers.items[i], &cache);
    for (size_t i = 0; i < file->places.links.count; i++)
        ws__put_link(world, 0, &file->places.links.items[i], &cache);
    ws__arena_free(&cache.arena);
}

ws_status ws__change_rules(ws_world *world, const char *path, ws_error *error)
{
    ws_arena arena = {0};
    ws_rules_file file;
    ws_status status = ws__rules_read(path, &world->observer, &arena, &file, error);
    if (status == WS_OK)
        put_rules(world, &file, &arena);
    ws__arena_free(&arena);
    return status == WS_OK ? ws__store_check(world->store, error) : status;
}

static uint64_t hash_place(uint64_t hash, const char *id, const ws_origin *origin, const char *key)
{
    return ws__hash_number(ws__hash_text(ws__hash_text(ws__hash_text(hash, id), origin->file), key),
                           origin->line);
}

static uint64_t hash_spot(uint64_t hash, const ws_spot *spot, int32_t width, int32_t height, int32_t setting)
{
    int32_t numbers[] = {spot->at.x, spot->at.y, spot->at.z, spot->has_z, width, height, setting};
    return ws__hash(ws__hash_text(hash, spot->map), numbers, sizeof numbers);
}

/* All that results depend on, apart from cells. */
static uint64_t hash_inputs(const ws_setup *setup)
{
    uint64_t hash = ws__hash_text(0, setup->settings.rules_json);
    for (uint32_t i = 0; i < setup->map_count; i++) {
        const ws_stored_map *map = setup->maps[i].stored;
        hash = ws__hash_number(ws__hash_text(hash, map->header.id), (uint64_t)map->id);
        if (i == 0 || map->source != setup->maps[i - 1].stored->source)
            hash = ws__hash_text(hash, map->source->defaults_json);
    }
    for (size_t i = 0; i < setup->places.markers.count; i++) {
        const ws_marker *marker = &setup->places.markers.items[i];
        hash = hash_place(ws__hash_text(hash, marker->kind), marker->id, &marker->origin, marker->grants);
        hash = hash_spot(hash, &marker->spot, marker->width, marker->height, marker->reach);
    }
    for (size_t i = 0; i < setup->places.links.count; i++) {
        const ws_link *link = &setup->places.links.items[i];
        hash = hash_place(hash, link->id, &link->origin, link->key);
        hash = hash_spot(hash_spot(hash, &link->to, 1, 1, 0), &link->from, link->width, link->height,
                         link->two_way);
    }
    return hash;
}

ws_status ws__change_commit(ws_world *world, ws_setup *setup, ws_error *error)
{
    ws_store *store = world->store;
    WS_TRY(ws__setup_load(store, setup, true, error));
    ws_cache_state state = ws__store_state(store);
    uint64_t inputs_hash = hash_inputs(setup);
    bool changed = inputs_hash != state.inputs_hash;
    for (uint32_t i = 0; i < setup->map_count; i++)
        changed |= ws__invalidate_map(store, &setup->maps[i]);
    if (changed) {
        WS_TRY(ws__check_places(world, setup, error));
        state.inputs_hash = inputs_hash;
        state.stale = true;
        ws__store_advance_revision(store);
        ws__store_put_state(store, &state);
    }
    return ws__store_commit(store, error);
}
