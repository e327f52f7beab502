#include "tests/reference/model.h"

#include <check.h>
#include <stdlib.h>

const char *const ref_side_names[REF_SIDES] = {"north", "east", "south", "west"};

void *ref_allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    ck_assert_ptr_nonnull(memory);
    return memory;
}

void ref_set_name(ref_name name, const char *text)
{
    ck_assert_uint_lt(strlen(text), REF_NAME_SIZE);
    memcpy(name, text, strlen(text) + 1);
}

bool ref_same(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

ref_world *ref_world_new(void)
{
    ref_world *world = ref_allocate(1, sizeof *world);
    world->rules = (ref_rules){.max_occlusion_cap = 3,
                               .min_reuse_permille = 800,
                               .min_pocket_tiles = 1,
                               .streaming = {.range = 256, .few_tiles = 16},
                               .camera = {.rule = "column", .dx = 1, .dy = 1, .rise = 1},
                               .agent = {.neighbours = 4}};
    return world;
}

void ref_world_free(ref_world *world)
{
    for (int i = 0; i < world->map_count; i++)
        free(world->maps[i].tiles);
    free(world);
}

int ref_add_module(ref_world *world, const char *id, char symbol, bool walkable, int32_t block_height)
{
    ck_assert_int_lt(world->rules.module_count, REF_MAX_MODULES);
    ref_module *module = &world->rules.modules[world->rules.module_count];
    *module = (ref_module){.symbol = symbol, .walkable = walkable, .block_height = block_height};
    ref_set_name(module->id, id);
    return world->rules.module_count++;
}

ref_map *ref_add_map(ref_world *world, const char *id, ws_box box, int module)
{
    ck_assert_int_lt(world->map_count, REF_MAX_MAPS);
    ref_map *map = &world->maps[world->map_count++];
    *map = (ref_map){.x0 = box.x0, .y0 = box.y0, .width = box.x1 - box.x0 + 1, .height = box.y1 - box.y0 + 1};
    ref_set_name(map->id, id);
    map->tiles = ref_allocate((size_t)map->width * (size_t)map->height, sizeof *map->tiles);
    ref_fill(map, box, (ref_tile){.module = module});
    return map;
}

ref_marker *ref_add_marker(ref_world *world, const char *id, const char *kind, ref_spot spot)
{
    ck_assert_int_lt(world->marker_count, REF_MAX_PLACES);
    ref_marker *marker = &world->markers[world->marker_count++];
    *marker = (ref_marker){.area = {spot, 1, 1}};
    ref_set_name(marker->id, id);
    ref_set_name(marker->kind, kind);
    return marker;
}

ref_link *ref_add_link(ref_world *world, const char *id, ref_spot from, ref_spot to)
{
    ck_assert_int_lt(world->link_count, REF_MAX_PLACES);
    ref_link *link = &world->links[world->link_count++];
    *link = (ref_link){.from = {from, 1, 1}, .to = to};
    ref_set_name(link->id, id);
    return link;
}

ref_spot ref_spot_at(const char *map, int32_t x, int32_t y)
{
    ref_spot spot = {.at = {x, y, 0}};
    ref_set_name(spot.map, map);
    return spot;
}

int ref_find_map(const ref_world *world, const char *id)
{
    for (int i = 0; i < world->map_count; i++)
        if (ref_same(world->maps[i].id, id))
            return i;
    return -1;
}

const ref_rules *ref_map_rules(const ref_world *world, const ref_map *map)
{
    return map->overrides ? &map->rules : &world->rules;
}

ref_tile *ref_tile_at(const ref_map *map, int64_t x, int64_t y)
{
    int64_t column = x - map->x0, row = y - map->y0;
    if (column < 0 || row < 0 || column >= map->width || row >= map->height)
        return NULL;
    return &map->tiles[row * map->width + column];
}

bool ref_add_span(ref_tile *tile, ref_span span)
{
    ref_span spans[REF_MAX_COLUMN];
    if (span.top <= span.bottom || tile->span_count == REF_MAX_SPANS)
        return false;
    for (int i = ref_column(tile, spans) - 1; i >= 0; i--)
        if (span.bottom < spans[i].top && spans[i].bottom < span.top)
            return false;
    int at = tile->span_count++;
    for (; at > 0 && tile->spans[at - 1].bottom > span.bottom; at--)
        tile->spans[at] = tile->spans[at - 1];
    tile->spans[at] = span;
    return true;
}

int ref_column(const ref_tile *tile, ref_span spans[REF_MAX_COLUMN])
{
    int count = 0;
    if (tile && tile->module != REF_ABSENT)
        spans[count++] = (ref_span){REF_BOTTOMLESS, tile->floor, tile->module, false};
    for (int i = 0; tile && i < tile->span_count; i++)
        spans[count++] = tile->spans[i];
    return count;
}

bool ref_is_surface(const ref_span *spans, int count, int index)
{
    return !spans[index].endless && (index + 1 == count || spans[index + 1].bottom > spans[index].top);
}

int ref_surface_spans(const ref_tile *tile, ref_span surfaces[REF_MAX_COLUMN])
{
    ref_span spans[REF_MAX_COLUMN];
    int count = ref_column(tile, spans), found = 0;
    for (int i = 0; i < count; i++)
        if (ref_is_surface(spans, count, i))
            surfaces[found++] = spans[i];
    return found;
}

bool ref_has_storeys(const ref_world *world)
{
    for (const ref_map *map = world->maps; map < world->maps + world->map_count; map++)
        for (int i = 0; i < map->width * map->height; i++)
            if (map->tiles[i].span_count)
                return true;
    return false;
}

void ref_fill(ref_map *map, ws_box box, ref_tile tile)
{
    for (int64_t y = box.y0; y <= box.y1; y++) {
        for (int64_t x = box.x0; x <= box.x1; x++) {
            ref_tile *target = ref_tile_at(map, x, y);
            if (target)
                *target = tile;
        }
    }
}
