/* Random rules and map shapes. Draws are separate statements, since C leaves the order of arguments and
   initialisers open, and a seed must mean the same world under every compiler. */
#include "tests/reference/random.h"

#include <stdio.h>

const char *ref_random_key(test_random *random)
{
    static const char *const keys[] = {"red", "red", "red", "blue", "gold"};
    return REF_PICK(random, keys);
}

static ref_fence random_fence(test_random *random)
{
    ref_fence fence = {.given = random_chance(random, 70)};
    for (int side = 0; side < REF_SIDES; side++)
        fence.open[side] = random_chance(random, 60);
    return fence;
}

static void add_random_module(test_random *random, ref_features features, ref_world *world)
{
    static const int32_t heights[] = {0, 0, 0, 0, 1, 1, 2, 3, 7, 40, 300, 2000, INT32_MAX};
    ref_name id;
    char symbol = (char)('a' + world->rules.module_count - 2);
    snprintf(id, sizeof id, "piece%d", world->rules.module_count);
    bool walkable = random_chance(random, 65);
    ref_module *module =
        &world->rules.modules[ref_add_module(world, id, symbol, walkable, REF_PICK(random, heights))];
    if (features.locks && random_chance(random, 45))
        ref_set_name(module->key, ref_random_key(random));
    if (features.fences && random_chance(random, 50)) {
        module->enter_from = random_fence(random);
        module->exit_to = random_fence(random);
    }
}

static void add_modules(test_random *random, ref_features features, ref_world *world)
{
    /* Palettes of one to five bits a tile. */
    static const int extras[] = {0, 1, 2, 3, 4, 6, 7, 14, 15, 24};
    ref_add_module(world, "floor", '.', true, 0);
    ref_add_module(world, "wall", '#', false, random_between(random, 1, 6));
    for (int left = REF_PICK(random, extras); left > 0; left--)
        add_random_module(random, features, world);
}

static ref_camera random_camera(test_random *random)
{
    static const char *const rules[] = {"column",    "column",    "column", "sightline",
                                        "sightline", "sightline", "off"};
    static const int32_t ranges[] = {1, 2, 3, 5, 9, 32, 32, 63, 64, 65, 255, 256, 257, 1024};
    static const int32_t rises[] = {0, 0, 1, 1, 1, 1, 1, 2, 2, 5, 40, 1 << 28, INT32_MAX};
    ref_camera camera = {0};
    ref_set_name(camera.rule, REF_PICK(random, rules));
    while (camera.dx == 0 && camera.dy == 0) {
        camera.dx = random_between(random, -1, 1);
        camera.dy = random_between(random, -1, 1);
    }
    camera.rise = REF_PICK(random, rises);
    camera.range =
        ref_same(camera.rule, "column") && random_chance(random, 50) ? 0 : REF_PICK(random, ranges);
    return camera;
}

void ref_randomize_settings(test_random *random, ref_rules *rules)
{
    static const int32_t caps[] = {0, 1, 2, 3, 3, 7, 20, 300};
    static const int32_t minimums[] = {0, 800, 900, 970, 995, 1000};
    static const int32_t windows[] = {0, 0, 0, 0, 4, 8, 16, 32, 64, 128, 256};
    static const int32_t pockets[] = {1, 1, 1, 2, 3, 10};
    static const int32_t heights[] = {0, 0, 1, 2, 2, 2, 3, 3, 5, INT32_MAX};
    static const int32_t volumes[] = {0, 0, 1, 1, 1, 2, 4, 30};
    rules->max_occlusion_cap = REF_PICK(random, caps);
    rules->min_reuse_permille = REF_PICK(random, minimums);
    rules->reuse_window = REF_PICK(random, windows);
    rules->min_pocket_tiles = REF_PICK(random, pockets);
    rules->min_cavity_volume = REF_PICK(random, volumes);
    rules->items_are_optional = random_chance(random, 20);
    rules->camera = random_camera(random);
    rules->agent.neighbours = random_chance(random, 35) ? 8 : 4;
    rules->agent.step_up = random_between(random, 0, 2);
    rules->agent.max_drop = random_chance(random, 30) ? rules->agent.step_up : random_between(random, 0, 5);
    rules->agent.height = REF_PICK(random, heights);
    if (random_chance(random, 5))
        rules->agent.step_up = random_chance(random, 50) ? 9 : INT32_MAX;
    if (random_chance(random, 10))
        rules->agent.max_drop = INT32_MAX;
}

static void override_rules(test_random *random, const ref_rules *base, ref_map *map)
{
    map->overrides = true;
    map->rules = *base;
    ref_randomize_settings(random, &map->rules);
    ref_module *changed = &map->rules.modules[random_between(random, REF_WALL, base->module_count - 1)];
    changed->walkable = random_chance(random, 30);
    changed->block_height = random_between(random, 0, 4);
}

/* Mostly across 0, where the four quarters of the plane meet; sometimes aligned, far off or at an end. */
static int32_t random_origin(test_random *random, int32_t length)
{
    switch (random_between(random, 0, 11)) {
    case 0:
    case 1:
        return 0;
    case 2:
        return random_chance(random, 50) ? INT32_MIN : INT32_MAX - (length - 1);
    case 3:
        return random_between(random, -1000000, 1000000);
    case 4:
    case 5: {
        int32_t border = 64 * random_between(random, -12, 12);
        return border - random_between(random, 0, length);
    }
    default:
        return -random_between(random, 0, length);
    }
}

/* Long thin maps cross several borders of words, cells and occlusion squares at little cost. */
static ws_box random_extent(test_random *random, bool may_be_large)
{
    static const struct {
        int32_t min_width, max_width, min_height, max_height;
    } shapes[] = {{1, 6, 1, 6},      {4, 24, 4, 24},      {4, 24, 4, 24},    {16, 48, 16, 48},
                  {16, 48, 16, 48},  {50, 90, 50, 90},    {250, 600, 2, 20}, {2, 20, 250, 600},
                  {900, 1400, 1, 5}, {260, 330, 260, 300}};
    int32_t shape = random_between(random, 0, may_be_large ? 9 : 4);
    int32_t width = random_between(random, shapes[shape].min_width, shapes[shape].max_width);
    int32_t height = random_between(random, shapes[shape].min_height, shapes[shape].max_height);
    int32_t x0 = random_origin(random, width);
    int32_t y0 = random_origin(random, height);
    return (ws_box){x0, y0, x0 + (width - 1), y0 + (height - 1)};
}

static ref_features random_features(test_random *random)
{
    ref_features features = {.holes = random_chance(random, 40)};
    if (random_chance(random, 25))
        return features;
    features.floors = random_chance(random, 55);
    features.storeys = random_chance(random, 55);
    features.fences = random_chance(random, 45);
    features.locks = random_chance(random, 65);
    features.places = features.locks || random_chance(random, 70);
    return features;
}

ref_world *ref_random_world(test_random *random)
{
    /* Not in alphabetical order, which is how findings are listed. */
    static const char *const map_ids[] = {"moor", "cave", "Tower", "cave2"};
    ref_world *world = ref_world_new();
    ref_features features = random_features(random);
    add_modules(random, features, world);
    ref_randomize_settings(random, &world->rules);
    int map_count = random_chance(random, 55) ? 1 : random_between(random, 2, 4);
    for (int i = 0; i < map_count; i++) {
        ref_map *map = ref_add_map(world, map_ids[i], random_extent(random, i == 0), REF_FLOOR);
        ref_randomize_tiles(random, &world->rules, features, map);
        if (random_chance(random, 20))
            override_rules(random, &world->rules, map);
    }
    ref_randomize_places(random, features, world);
    return world;
}
