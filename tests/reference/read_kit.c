#include "tests/reference/kit.h"

#include "tests/support/support.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#define ANSWERS_SUFFIX ".expected.json"

static const cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static int32_t number_or(const cJSON *object, const char *key, int32_t fallback)
{
    return member(object, key) ? member(object, key)->valueint : fallback;
}

static const char *text_or(const cJSON *object, const char *key, const char *fallback)
{
    return member(object, key) ? member(object, key)->valuestring : fallback;
}

int32_t ref_json_element(const cJSON *object, const char *key, int index)
{
    const cJSON *element = cJSON_GetArrayItem(member(object, key), index);
    return element ? element->valueint : 0;
}

static ref_fence read_fence(const cJSON *sides)
{
    ref_fence fence = {.given = sides != NULL};
    for (int i = 0; i < cJSON_GetArraySize(sides); i++)
        for (int side = 0; side < REF_SIDES; side++)
            fence.open[side] |= ref_same(cJSON_GetArrayItem(sides, i)->valuestring, ref_side_names[side]);
    return fence;
}

static void read_module(ref_world *world, const cJSON *json, const cJSON *legend)
{
    int index = ref_add_module(world, text_or(json, "id", ""), '\0', cJSON_IsTrue(member(json, "walkable")),
                               number_or(json, "blockHeight", 0));
    ref_module *module = &world->rules.modules[index];
    ref_set_name(module->key, text_or(json, "requires", ""));
    module->enter_from = read_fence(member(json, "enterFrom"));
    module->exit_to = read_fence(member(json, "exitTo"));
    for (const cJSON *entry = legend->child; entry; entry = entry->next)
        if (ref_same(entry->valuestring, module->id))
            module->symbol = entry->string[0];
}

static void read_settings(ref_rules *rules, const cJSON *kit)
{
    rules->max_occlusion_cap = number_or(kit, "maxOcclusionCap", rules->max_occlusion_cap);
    rules->min_reuse_permille = number_or(kit, "minReusePermille", rules->min_reuse_permille);
    rules->min_pocket_tiles = number_or(kit, "minPocketTiles", rules->min_pocket_tiles);

    const cJSON *camera = member(kit, "camera");
    ref_set_name(rules->camera.rule, text_or(camera, "rule", "column"));
    rules->camera.rise = number_or(camera, "rise", rules->camera.rise);
    rules->camera.range = number_or(camera, "range", ref_same(rules->camera.rule, "sightline") ? 32 : 0);
    if (member(camera, "toward")) {
        rules->camera.dx = ref_json_element(camera, "toward", 0);
        rules->camera.dy = ref_json_element(camera, "toward", 1);
    }

    const cJSON *agent = member(kit, "agent");
    rules->agent.neighbours = number_or(agent, "neighbours", rules->agent.neighbours);
    rules->agent.step_up = number_or(agent, "stepUp", rules->agent.step_up);
    rules->agent.max_drop = number_or(agent, "maxDrop", rules->agent.step_up);
}

static int module_of_symbol(const ref_rules *rules, char symbol)
{
    for (int i = 0; i < rules->module_count; i++)
        if (rules->modules[i].symbol == symbol)
            return i;
    ck_assert_int_eq(symbol, ' ');
    return REF_ABSENT;
}

static void read_scene(ref_world *world, const cJSON *scene)
{
    const cJSON *rows = member(scene, "rows");
    int32_t x0 = ref_json_element(scene, "origin", 0), y0 = ref_json_element(scene, "origin", 1);
    int32_t width = (int32_t)strlen(rows->child->valuestring), height = cJSON_GetArraySize(rows);
    ws_box box = {x0, y0, x0 + width - 1, y0 + height - 1};
    ref_map *map = ref_add_map(world, text_or(scene, "id", ""), box, REF_ABSENT);
    for (int y = 0; y < height; y++) {
        const char *row = cJSON_GetArrayItem(rows, y)->valuestring;
        const cJSON *floors = cJSON_GetArrayItem(member(scene, "floors"), y);
        for (int x = 0; x < width; x++)
            map->tiles[y * width + x] =
                (ref_tile){.module = module_of_symbol(&world->rules, row[x]),
                           .floor = floors ? cJSON_GetArrayItem(floors, x)->valueint : 0};
    }
    if (member(scene, "entrance")) {
        int32_t x = ref_json_element(scene, "entrance", 0), y = ref_json_element(scene, "entrance", 1);
        ref_add_marker(world, "entrance", "entrance", ref_spot_at(map->id, x, y));
    }
}

static ref_spot read_spot(const ref_world *world, const cJSON *json)
{
    return ref_spot_at(text_or(json, "map", world->maps[0].id), ref_json_element(json, "at", 0),
                       ref_json_element(json, "at", 1));
}

static void read_marker(ref_world *world, const cJSON *json)
{
    ref_marker *marker =
        ref_add_marker(world, text_or(json, "id", ""), text_or(json, "kind", ""), read_spot(world, json));
    marker->reach = number_or(json, "reach", 0);
    ref_set_name(marker->grants, text_or(json, "grants", ""));
}

static void read_link(ref_world *world, const cJSON *json)
{
    const cJSON *from = member(json, "from");
    ref_link *link = ref_add_link(world, text_or(json, "id", ""), read_spot(world, from),
                                  read_spot(world, member(json, "to")));
    if (member(from, "size")) {
        link->from.width = ref_json_element(from, "size", 0);
        link->from.height = ref_json_element(from, "size", 1);
    }
    link->two_way = cJSON_IsTrue(member(json, "twoWay"));
    ref_set_name(link->key, text_or(json, "requires", ""));
}

static const cJSON *first_of(const cJSON *object, const char *key)
{
    return cJSON_GetArrayItem(member(object, key), 0);
}

cJSON *ref_read_json(const char *path)
{
    char *text = read_file(path, NULL);
    cJSON *json = cJSON_Parse(text);
    free(text);
    ck_assert_msg(json != NULL, "%s is not JSON", path);
    return json;
}

ref_world *ref_read_kit(const char *path)
{
    cJSON *kit = ref_read_json(path);
    ref_world *world = ref_world_new();
    read_settings(&world->rules, kit);
    for (const cJSON *module = first_of(kit, "modules"); module; module = module->next)
        read_module(world, module, member(kit, "legend"));
    for (const cJSON *scene = first_of(kit, "scenes"); scene; scene = scene->next)
        read_scene(world, scene);
    for (const cJSON *marker = first_of(kit, "markers"); marker; marker = marker->next)
        read_marker(world, marker);
    for (const cJSON *link = first_of(kit, "links"); link; link = link->next)
        read_link(world, link);
    cJSON_Delete(kit);
    return world;
}

/* Runs while suites are being built, where Check's assertions cannot be used. */
static glob_t find_answers(void)
{
    glob_t found;
    if (glob(TEST_SOURCE_DIR "/tests/cases/*" ANSWERS_SUFFIX, 0, NULL, &found) != 0) {
        fputs("there are no worked examples in " TEST_SOURCE_DIR "/tests/cases\n", stderr);
        exit(EXIT_FAILURE);
    }
    return found;
}

int ref_case_count(void)
{
    glob_t found = find_answers();
    int count = (int)found.gl_pathc;
    globfree(&found);
    return count;
}

void ref_case_path(int index, const char *suffix, char *path, size_t size)
{
    glob_t found = find_answers();
    const char *answers = found.gl_pathv[index];
    snprintf(path, size, "%.*s%s", (int)(strlen(answers) - strlen(ANSWERS_SUFFIX)), answers, suffix);
    globfree(&found);
}
