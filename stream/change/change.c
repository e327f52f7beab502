#include "stream/change/change.h"

#include "partition/base/file_names.h"
#include "store/blocks.h"
#include "store/results.h"
#include "store/seals.h"
#include "stream/paths.h"
#include "stream/place_pack.h"

#include <string.h>

void ws__change_begin(ws_world *world)
{
    /* A new world has no readers, and filling it without a log writes each page once. */
    if (!ws__store_is_blank(world->store))
        ws__store_share(world->store);
    ws__store_begin_write(world->store);
    ws__store_begin_changes(world->store);
}

const char *ws__stored_path(ws_world *world, const char *path, ws_path_cache *cache)
{
    if (!path)
        return NULL;
    const char *name = ws__file_name(path, NULL);
    size_t length = (size_t)(name - path);
    if (!cache->given || strlen(cache->given) != length || strncmp(cache->given, path, length) != 0) {
        ws__arena_reset(&cache->arena);
        cache->given = ws__arena_format(&cache->arena, "%.*s", (int)length, path);
        cache->stored = ws__path_from(world->folder, ws__parent_path(path, &cache->arena), &cache->arena);
    }
    ws__writer_clear(&cache->path);
    if (strcmp(cache->stored, ".") != 0) {
        ws__put_bytes(&cache->path, cache->stored, strlen(cache->stored));
        ws__put_bytes(&cache->path, "/", 1);
    }
    ws__put_bytes(&cache->path, name, strlen(name) + 1);
    if (!cache->arena.failed && !cache->path.failed)
        return (const char *)cache->path.bytes;
    ws__store_out_of_memory(world->store);
    return "";
}

void ws__path_cache_free(ws_path_cache *cache)
{
    ws__arena_free(&cache->arena);
    ws__writer_free(&cache->path);
}

void ws__put_marker(ws_world *world, ws_source_id source, const ws_marker *marker, ws_path_cache *cache)
{
    ws_marker stored = *marker;
    stored.origin.file = ws__stored_path(world, marker->origin.file, cache);
    stored.replaceable &= source != 0;
    ws__store_put_marker(world->store, source, &stored);
}

void ws__put_link(ws_world *world, ws_source_id source, const ws_link *link, ws_path_cache *cache)
{
    ws_link stored = *link;
    stored.origin.file = ws__stored_path(world, link->origin.file, cache);
    stored.replaceable &= source != 0;
    ws__store_put_link(world->store, source, &stored);
}

static void put_rules(ws_world *world, const char *path, const ws_rules_file *file, ws_arena *arena)
{
    ws_settings settings;
    ws__store_settings(world->store, arena, &settings);
    settings.rules_json = file->json;
    ws__store_put_settings(world->store, &settings);
    ws__store_delete_places(world->store, 0);
    ws_path_cache cache = {0};
    ws__store_add_file(world->store, 0, ws__stored_path(world, path, &cache));
    for (size_t i = 0; i < file->places.files.count; i++)
        ws__store_add_file(world->store, 0, ws__stored_path(world, file->places.files.items[i], &cache));
    for (size_t i = 0; i < file->places.markers.count; i++)
        ws__put_marker(world, 0, &file->places.markers.items[i], &cache);
    for (size_t i = 0; i < file->places.links.count; i++)
        ws__put_link(world, 0, &file->places.links.items[i], &cache);
    ws__path_cache_free(&cache);
}

ws_status ws__change_rules(ws_world *world, const char *path, bool *has_scenes, ws_error *error)
{
    ws_arena arena = {0};
    ws_rules_file file;
    ws_status status = ws__rules_read(path, &world->observer, &arena, &file, error);
    if (status == WS_OK)
        put_rules(world, path, &file, &arena);
    if (has_scenes)
        *has_scenes = file.has_scenes;
    ws__arena_free(&arena);
    return status == WS_OK ? ws__store_check(world->store, error) : status;
}

uint64_t ws__hash_inputs(const ws_setup *setup, uint64_t places_hash)
{
    uint64_t hash = ws__hash_text(places_hash, setup->settings.rules_json);
    for (uint32_t i = 0; i < setup->map_count; i++) {
        const ws_stored_map *map = setup->maps[i].stored;
        hash = ws__hash_number(ws__hash_text(hash, map->header.id), (uint64_t)map->id);
        if (i == 0 || map->source != setup->maps[i - 1].stored->source)
            hash = ws__hash_text(hash, map->source->defaults_json);
    }
    return hash;
}

/* Returns its hash. */
static uint64_t save_places(ws_store *store, const ws_setup *setup)
{
    ws_writer pack = {0};
    ws__pack_places(&setup->places, &setup->roles, &pack);
    if (pack.failed)
        ws__store_out_of_memory(store);
    ws__store_put_place_pack(store, setup->places.markers.count, setup->places.links.count,
                             ws__written(&pack));
    uint64_t hash = ws__hash(0, pack.bytes, pack.size);
    ws__writer_free(&pack);
    return hash;
}

ws_status ws__change_commit(ws_world *world, ws_setup *setup, ws_error *error)
{
    ws_store *store = world->store;
    WS_TRY(ws__setup_revise(store, setup, error));
    ws_cache_state state = ws__store_state(store);
    uint64_t inputs_hash = ws__hash_inputs(setup, save_places(store, setup));
    bool changed = inputs_hash != state.inputs_hash;
    for (uint32_t i = 0; i < setup->map_count; i++) {
        ws__store_revise_blocks(store, setup->maps[i].stored->id);
        changed |= ws__invalidate_map(store, &setup->maps[i]);
    }
    if (changed) {
        WS_TRY(ws__check_places(world, setup, error));
        ws__check_weights(world, setup);
        state.inputs_hash = inputs_hash;
        state.stale = true;
        ws__store_advance_revision(store);
        ws__store_put_state(store, &state);
    }
    ws__store_seal(store, WS_SEAL_MAPS);
    return ws__store_commit(store, error);
}
