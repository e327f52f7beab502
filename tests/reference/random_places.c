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

/* Mostly on walkable ground, so that most links work; now and then off the map or under the floor. */
static ref_spot random_spot(test_random *random, const ref_world *world)
{
    const ref_map *map = any_map(random, world);
    ws_point at = ref_random_point(random, map, 2);
    for (int tries = random_chance(random, 75) ? 8 : 0; tries > 0; tries--) {
        const ref_tile *tile = ref_tile_at(map, at.x, at.y);
        if (tile && tile->module != REF_ABSENT && ref_map_rules(world, map)->modules[tile->module].walkable)
            break;
        at = ref_random_point(random, map, 0);
    }
    ref_spot spot = ref_spot_at(map->id, at.x, at.y);
    const ref_tile *tile = ref_tile_at(map, at.x, at.y);
    spot.has_z = random_chance(random, 20);
    if (spot.has_z)
        spot.at.z = (tile ? tile->floor : 0) + random_between(random, -1, 2);
    return spot;
}

static void widen(test_random *random, ref_area *area)
{
    ws_box box = ref_random_box(random, area->spot.at, random_chance(random, 85) ? 5 : 70);
    area->width = box.x1 - box.x0 + 1;
    area->height = box.y1 - box.y0 + 1;
}

/* On any tile that is present, blocked ones too: an entrance on no tile is an error. */
static void add_entrance(test_random *random, ref_features features, ref_world *world)
{
    const ref_map *map = any_map(random, world);
    ws_point at = ref_random_point(random, map, 0);
    while (ref_tile_at(map, at.x, at.y)->module == REF_ABSENT)
        at = ref_random_point(random, map, 0);
    ref_name id;
    snprintf(id, sizeof id, "door%d", world->marker_count);
    ref_marker *marker = ref_add_marker(world, id, "entrance", ref_spot_at(map->id, at.x, at.y));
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

ws_query ref_random_query(test_random *random, const ref_world *world)
{
    static const int32_t sizes[] = {1, 3, 10, 40, 300, INT32_MAX};
    static const uint64_t limits[] = {0, 0, 1, 2, 7, 100};
    const ref_map *map = any_map(random, world);
    ws_query query = WS_QUERY_INIT;
    query.map = random_chance(random, 60) ? map->id : NULL;
    query.place = (ws_place)random_between(random, WS_ANYWHERE, WS_IN_RADIUS);
    ws_point at = ref_random_point(random, map, 4);
    int32_t size = REF_PICK(random, sizes);
    query.box = ref_random_box(random, at, size);
    query.centre[0] = at.x;
    query.centre[1] = at.y;
    query.radius = (uint32_t)random_between(random, 0, size);
    query.kinds =
        random_chance(random, 50) ? 0 : (uint32_t)random_between(random, 1, (2 << WS_KIND_LINK) - 1);
    query.limit = REF_PICK(random, limits);
    return query;
}
