/* The map as the renderer has it, for the count of visplanes. */
#include "partition/import/doom/map.h"

#include <string.h>

static ws_status name_flat(const ws_doom_map *map, uint16_t sector, size_t which, ws_name *name)
{
    const ws_sink *sink = map->source->reading->sink;
    const ws_doom_sector *record = &map->level.sectors.items[sector];
    char text[24] = "sky";
    if (strcmp(record->flats[which].text, WS_DOOM_SKY_FLAT) != 0)
        snprintf(text, sizeof text, "%s:%u", record->flats[which].text, record->light);
    return sink->name(sink->context, text, name, map->source->error);
}

static ws_status add_sector(ws_doom_map *map, uint16_t number, ws_floor_plan *plan)
{
    const ws_doom_sector *record = &map->level.sectors.items[number];
    ws_doom_gap open = ws__doom_shown(map, number);
    ws_doom_gap shut = ws__doom_is_door(map, number) ? (ws_doom_gap){record->floor, record->ceiling} : open;
    ws_plan_sector sector = {.heights = {open.floor, open.ceiling},
                             .shut_heights = {shut.floor, shut.ceiling},
                             .light = record->light};
    for (size_t which = 0; which < 2; which++)
        WS_TRY(name_flat(map, number, which, &sector.modules[which]));
    (void)WS_PUSH(&map->arena, &plan->sectors, sector);
    return WS_OK;
}

ws_status ws__doom_draw_plan(ws_doom_map *map, ws_floor_plan *plan)
{
    const ws_doom_level *level = &map->level;
    *plan = level->tree;
    plan->tile_side = WS_DOOM_TILE;
    for (size_t i = 0; i < level->sectors.count; i++)
        WS_TRY(add_sector(map, (uint16_t)i, plan));
    for (size_t i = 0; i < level->segs.count; i++)
        (void)WS_PUSH(&map->arena, &plan->walls, level->segs.items[i].drawn);
    return map->arena.failed ? WS_OUT_OF_MEMORY(map->source->error) : WS_OK;
}
