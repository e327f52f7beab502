/* Budgets that some places are over, and that the naive audit can work out quickly. */
#include "tests/reference/random.h"

enum {
    MOST_SAMPLES = 250,
    MOST_TILES_TO_STREAM = 4000
};

/* 1 or more, since the rules could not take back what a kit file gave. */
static void weigh_module(test_random *random, ref_module *module)
{
    module->cost = (uint64_t)random_between(random, 1, 9);
    module->memory = (uint64_t)random_between(random, 0, 4) * 1000;
}

static int32_t largest_area(const ref_world *world)
{
    int32_t area = 0;
    for (const ref_map *map = world->maps; map < world->maps + world->map_count; map++)
        area = map->width * map->height > area ? map->width * map->height : area;
    return area;
}

static void choose_limits(test_random *random, const ref_world *world, ref_rules *rules)
{
    static const uint64_t planes[] = {0, 1, 2, 3, 4, 6}, costs[] = {0, 0, 15, 40, 70, 120};
    rules->view.max_planes = REF_PICK(random, planes);
    rules->view.max_cost = REF_PICK(random, costs);
    bool streams = largest_area(world) <= MOST_TILES_TO_STREAM && random_chance(random, 70);
    rules->streaming.memory = streams ? (uint64_t)random_between(random, 1, rules->module_count * 2000) : 0;
}

static void choose_settings(test_random *random, const ref_world *world, ref_rules *rules)
{
    static const uint32_t ranges[] = {0, 1, 2, 5, 9, 20};
    ref_view *view = &rules->view;
    view->stride = random_between(random, 1, 5);
    while (largest_area(world) / (view->stride * view->stride) > MOST_SAMPLES)
        view->stride++;
    view->range = random_between(random, 2, 6);
    view->eye_height = random_between(random, 1, 3);
    view->closes_doors = random_chance(random, 50);
    rules->streaming.range = REF_PICK(random, ranges);
    rules->streaming.few_tiles = (uint32_t)random_between(random, 0, 12);
}

static void change_module(test_random *random, ref_module *module)
{
    ref_module fresh;
    weigh_module(random, &fresh);
    switch (random_between(random, 0, 3)) {
    case 0:
        module->cost = fresh.cost;
        break;
    case 1:
        module->memory = fresh.memory;
        break;
    case 2:
        module->door = !module->door;
        break;
    default:
        module->sky = !module->sky;
    }
}

static void share_with_maps(ref_world *world)
{
    for (ref_map *map = world->maps; map < world->maps + REF_MAX_MAPS; map++) {
        map->rules.view = world->rules.view;
        map->rules.streaming = world->rules.streaming;
        for (int i = 0; i < world->rules.module_count; i++) {
            const ref_module *module = &world->rules.modules[i];
            map->rules.modules[i].cost = module->cost;
            map->rules.modules[i].memory = module->memory;
            map->rules.modules[i].door = module->door;
            map->rules.modules[i].sky = module->sky;
        }
    }
}

void ref_add_random_budgets(test_random *random, ref_world *world)
{
    for (int i = 0; i < world->rules.module_count; i++)
        weigh_module(random, &world->rules.modules[i]);
    choose_settings(random, world, &world->rules);
    choose_limits(random, world, &world->rules);
    share_with_maps(world);
}

void ref_change_budgets(test_random *random, ref_world *world)
{
    ref_rules *rules = &world->rules;
    if (random_chance(random, 45))
        change_module(random, &rules->modules[random_between(random, 0, rules->module_count - 1)]);
    else
        (random_chance(random, 60) ? choose_limits : choose_settings)(random, world, rules);
    share_with_maps(world);
}
