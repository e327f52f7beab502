/* Random points, markers, links and queries. */
#include "tests/reference/random.h"

#include <stdio.h>

static int32_t clamp(int64_t value)
{
    if (value < INT32_MIN)
        return INT32_MIN;
    return value > INT32_MAX ? INT32_MAX : (int32_t)value;
}

ws_point ref_random_point(test_random *random, const ref_map *map, int32_t margin)
{
    int64_t column = random_between(random, -margin, map->width - 1 + margin);
    int64_t row = random_between(random, -margin, map->height - 1 + margin);
    return (ws_point){clamp(map->x0 + column), clamp(map->y0 + row), 0};
}

ws_box ref_random_box(test_random *random, ws_point corner, int32_t longest)
{
    int64_t width = random_between(random, 1, longest);
    int64_t height = random_between(random, 1, longest);
    return (ws_box){corner.x, corner.y, clamp(corner.x + width - 1), clamp(corner.y + height - 1)};
}

static const ref_map *any_map(test_random *random, const ref_world *world)
{
    return &world->maps[random_between(random, 0, world->map_count - 1)];
}

/* False if the tile has none. */
static bool pick_surface(test_random *random, const ref_map *map, ws_point at, ref_span *picked)
{
    ref_span surfaces[REF_MAX_COLUMN];
    int count = ref_surface_spans(ref_tile_at(map, at.x, at.y), surfaces);
    *picked = count ? surfaces[random_between(random, 0, count - 1)] : (ref_span){0};
    return count > 0;
}

static bool has_storeys(const ref_map *map, ws_point at)
{
    const ref_tile *tile = ref_tile_at(map, at.x, at.y);
    return tile && tile->span_count;
}

/* Storeys often cover little of a map, and are where places are hardest to get right. */
static ws_point favour_storeys(test_random *random, const ref_map *map)
{
    ws_point at = ref_random_point(random, map, 0);
    for (int tries = 3; tries > 0 && !has_storeys(map, at); tries--)
        at = ref_random_point(random, map, 0);
    return at;
}

/* Mostly on walkable ground, so that most links work; now and then off the map or under the floor. */
static ref_spot random_spot(test_random *random, const ref_world *world)
{
    const ref_map *map = any_map(random, world);
    ws_point at = ref_random_point(random, map, 2);
    ref_span surface;
    for (int tries = random_chance(random, 75) ? 8 : 0;; tries--) {
        bool found = pick_surface(random, map, at, &surface);
        if (!tries || (found && ref_map_rules(world, map)->modules[surface.module].walkable))
            break;
        at = favour_storeys(random, map);
    }
    ref_spot spot = ref_spot_at(map->id, at.x, at.y);
    spot.has_z = random_chance(random, has_storeys(map, at) ? 55 : 20);
    if (spot.has_z)
        spot.at.z = clamp((int64_t)surface.top + random_between(random, -1, 2));
    return spot;
}

static void widen(test_random *random, ref_area *area)
{
    ws_box box = ref_random_box(random, area->spot.at, random_chance(random, 85) ? 5 : 70);
    area->width = box.x1 - box.x0 + 1;
    area->height = box.y1 - box.y0 + 1;
}

/* On any surface, blocked ones too: an entrance on none is an error. */
static void add_entrance(test_random *random, ref_features features, ref_world *world)
{
    const ref_map *map = any_map(random, world);
    ws_point at = ref_random_point(random, map, 0);
    ref_span surface;
    while (!pick_surface(random, map, at, &surface))
        at = favour_storeys(random, map);
    ref_name id;
    snprintf(id, sizeof id, "door%d", world->marker_count);
    ref_marker *marker = ref_add_marker(world, id, "entrance", ref_spot_at(map->id, at.x, at.y));
    if (has_storeys(map, at) && random_chance(random, 70)) {
        marker->area.spot.has_z = true;
        marker->area.spot.at.z = surface.top;
    }
    if (features.locks && random_chance(random, 10))
        ref_set_name(marker->grants, ref_random_key(random));
}

static void add_marker(test_random *random, ref_world *world)
{
    static const char *const kinds[] = {"item", "item", "item", "npc", "exit", "keepOut"};
    static const int32_t reaches[] = {0, 0, 0, 0, 0, 1, 1, 2, 5, 40};
    ref_name id;
    snprintf(id, sizeof id, "marker%d", world->marker_count);
    const char *kind = REF_PICK(random, kinds);
    ref_marker *marker = ref_add_marker(world, id, kind, random_spot(random, world));
    marker->reach = REF_PICK(random, reaches);
    if (ref_same(kind, "keepOut"))
        widen(random, &marker->area);
    if (ref_same(kind, "item") && random_chance(random, 80))
        ref_set_name(marker->grants, ref_random_key(random));
}

static void add_link(test_random *random, ref_world *world)
{
    ref_name id;
    snprintf(id, sizeof id, "link%d", world->link_count);
    ref_spot from = random_spot(random, world);
    ref_link *link = ref_add_link(world, id, from, random_spot(random, world));
    link->two_way = random_chance(random, 35);
    if (random_chance(random, 35))
        widen(random, &link->from);
    if (random_chance(random, 25))
        ref_set_name(link->key, ref_random_key(random));
    if (random_chance(random, 6))
        ref_set_name(random_chance(random, 70) ? link->to.map : link->from.spot.map, "nowhere");
}

void ref_randomize_places(test_random *random, ref_features features, ref_world *world)
{
    static const int entrance_counts[] = {0, 0, 1, 1, 1, 2, 4};
    world->marker_count = world->link_count = 0;
    for (int left = REF_PICK(random, entrance_counts); left > 0; left--)
        add_entrance(random, features, world);
    if (!features.places)
        return;
    for (int left = random_between(random, 0, 10); left > 0; left--)
        add_marker(random, world);
    for (int left = random_between(random, 0, 16); left > 0; left--)
        add_link(random, world);
}

void ref_ground_entrances(ref_world *world)
{
    for (const ref_marker *marker = world->markers; marker < world->markers + world->marker_count; marker++) {
        const ref_spot *spot = &marker->area.spot;
        if (!ref_same(marker->kind, "entrance"))
            continue;
        ref_tile *tile = ref_tile_at(&world->maps[ref_find_map(world, spot->map)], spot->at.x, spot->at.y);
        ref_span surfaces[REF_MAX_COLUMN];
        if (!ref_surface_spans(tile, surfaces) || (spot->has_z && surfaces[0].top > spot->at.z))
            *tile = (ref_tile){.module = REF_FLOOR, .floor = spot->has_z ? spot->at.z : tile->floor};
    }
}

ws_query ref_random_query(test_random *random, const ref_world *world)
{
    static const int32_t sizes[] = {1, 3, 10, 40, 300, INT32_MAX};
    static const uint64_t limits[] = {0, 0, 1, 2, 7, 100};
    const ref_map *map = any_map(random, world);
    ws_query query = WS_QUERY_INIT;
    query.map = random_chance(random, 60) ? map->id : NULL;
    query.place = (ws_place)random_between(random, WS_PLACE_ANYWHERE, WS_PLACE_CIRCLE);
    ws_point at = ref_random_point(random, map, 4);
    int32_t size = REF_PICK(random, sizes);
    query.box = ref_random_box(random, at, size);
    query.centre[0] = at.x;
    query.centre[1] = at.y;
    query.radius = (uint32_t)random_between(random, 0, size);
    query.kinds =
        random_chance(random, 50) ? 0 : (uint32_t)random_between(random, 1, (2 << WS_KIND_STREAMING) - 1);
    query.limit = REF_PICK(random, limits);
    return query;
}
