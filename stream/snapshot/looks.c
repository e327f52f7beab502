/* The colours of a map's modules. */
#include "stream/snapshot/snapshot.h"

#include <string.h>

/* Ground is light and obstacles are dark, and both are muted, so that verdicts stand out on them. */
static void invent_color(ws_module_look *look)
{
    static const uint8_t grounds[][3] = {{206, 199, 180}, {192, 201, 180}, {200, 196, 190},
                                         {211, 202, 176}, {186, 198, 188}, {205, 194, 182}};
    static const uint8_t obstacles[][3] = {{92, 94, 106}, {100, 96, 94}, {86, 98, 96},
                                           {98, 94, 104}, {88, 96, 106}, {96, 100, 90}};
    uint32_t hash = 2166136261U; /* FNV-1a, which no later version may change */
    for (const char *letter = look->id; *letter; letter++)
        hash = (hash ^ (uint8_t)*letter) * 16777619U;
    hash ^= hash >> 15;
    const uint8_t *base = (look->walkable ? grounds : obstacles)[hash % WS_COUNT_OF(grounds)];
    for (size_t i = 0; i < sizeof look->color; i++)
        look->color[i] = (uint8_t)(base[i] + (hash >> 8) % 21 - 10);
}

ws_status ws_snapshot_looks(ws_snapshot *snapshot, const ws_map *map, const ws_map_looks **looks,
                            ws_error *error)
{
    ws_snapshot_entry *entry = ws__entry_of(snapshot, map);
    *looks = &entry->looks;
    if (entry->looks.modules)
        return WS_OK;
    WS_TRY(ws__snapshot_model(snapshot, entry, error));
    ws_arena *arena = &snapshot->setup.arena;
    ws_named_list named;
    ws__store_map_modules(snapshot->world->store, entry->setup->stored->id, arena, &named);
    WS_TRY(ws__store_check(snapshot->world->store, error));
    ws_module_look *all = WS_NEW(arena, ws_module_look, named.count);
    const ws_module_look **pointers = WS_NEW(arena, const ws_module_look *, named.count);
    if (!all || !pointers)
        return WS_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < named.count; i++) {
        const ws_module *module = ws__rules_module(&entry->setup->model.rules, named.items[i].text);
        all[i] = (ws_module_look){.id = named.items[i].text,
                                  .has_own_color = module->has_color,
                                  .walkable = module->traits.walkable};
        memcpy(all[i].color, module->color, sizeof all[i].color);
        if (!module->has_color)
            invent_color(&all[i]);
        pointers[i] = &all[i];
    }
    entry->looks = (ws_map_looks){(uint32_t)named.count, pointers};
    return WS_OK;
}

uint32_t ws__look_index(const ws_snapshot_entry *map, ws_name module)
{
    const ws_kit *kit = &map->setup->model.kit;
    const ws_kit_entry *found = ws__kit_entry(kit, module);
    return (uint32_t)(found ? (size_t)(found - kit->items) : kit->count);
}
