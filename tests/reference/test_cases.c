/* The naive audit is itself held against the worked examples in tests/cases. */
#include "tests/reference/audit.h"
#include "tests/reference/kit.h"
#include "tests/support/support.h"

static const char *const kind_names[] = {"occlusion", "unreachable", "reuse", "trap", "marker", "link"};
static const char *const violation_names[] = {"occlusion", "reachability", "reuse", "trap", "marker", "link"};

static void add_numbers(cJSON *object, const char *key, const int *numbers, int count)
{
    cJSON_AddItemToObject(object, key, cJSON_CreateIntArray(numbers, count));
}

static cJSON *append_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

static bool append_module(void *array, const ws_module_use *use)
{
    return cJSON_AddItemToArray(array, cJSON_CreateString(use->module));
}

static void append_map(cJSON *array, const ref_map_audit *map)
{
    const ws_map *figures = &map->figures;
    cJSON *json = append_object(array);
    cJSON_AddStringToObject(json, "id", figures->id);
    cJSON_AddNumberToObject(json, "placements", (double)figures->placements);
    cJSON_AddNumberToObject(json, "distinctModules", (double)figures->distinct_modules);
    cJSON_AddNumberToObject(json, "reusePermille", figures->reuse_permille);
    cJSON_AddNumberToObject(json, "maxOcclusion", (double)figures->max_occlusion);
    cJSON_AddNumberToObject(json, "occludedTiles", (double)figures->occluded_tiles);
    cJSON_AddNumberToObject(json, "walkableTiles", (double)figures->walkable_tiles);
    cJSON_AddNumberToObject(json, "reachableTiles", (double)figures->reachable_tiles);
    cJSON_AddNumberToObject(json, "unreachableTiles", (double)figures->unreachable_tiles);
    cJSON_AddNumberToObject(json, "trappedTiles", (double)figures->trapped_tiles);
    cJSON_AddNumberToObject(json, "regions", (double)figures->regions);
    cJSON_AddNumberToObject(json, "pockets", (double)figures->pockets);
    ref_list_modules(map, append_module, cJSON_AddArrayToObject(json, "modulesUsed"));
    cJSON *violations = cJSON_AddArrayToObject(json, "violations");
    for (int kind = 0; kind <= WS_KIND_LINK; kind++)
        if (figures->finding_counts[kind])
            cJSON_AddItemToArray(violations, cJSON_CreateString(violation_names[kind]));
}

static bool append_finding(void *array, const ws_finding *finding)
{
    cJSON *json = append_object(array);
    cJSON_AddStringToObject(json, "kind", kind_names[finding->kind]);
    cJSON_AddStringToObject(json, "map", finding->map);
    add_numbers(json, "at", (int[]){finding->at.x, finding->at.y}, 2);
    if (finding->reason)
        cJSON_AddStringToObject(json, "reason", finding->reason);
    if (finding->kind == WS_KIND_UNREACHABLE || finding->kind == WS_KIND_TRAP) {
        ws_box box = finding->bounds;
        add_numbers(json, "bounds", (int[]){box.x0, box.y0, box.x1, box.y1}, 4);
        cJSON_AddNumberToObject(json, "tiles", (double)finding->tiles);
    }
    return true;
}

static bool append_tile(void *array, const ws_surface *surface)
{
    cJSON *json = append_object(array);
    cJSON_AddStringToObject(json, "map", surface->map);
    add_numbers(json, "at", (int[]){surface->at.x, surface->at.y, surface->at.z}, 3);
    cJSON_AddBoolToObject(json, "reachable", surface->reachable == WS_ANSWER_YES);
    cJSON_AddBoolToObject(json, "trapped", surface->trapped == WS_ANSWER_YES);
    cJSON_AddNumberToObject(json, "occlusionDepth", (double)surface->occlusion_depth);
    return true;
}

/* In the shape of an answers file, which leaves out the findings of occlusion and reuse. */
static cJSON *answers_of(const ref_world *world)
{
    ref_audit *audit = ref_audit_new(world);
    cJSON *answers = cJSON_CreateObject();
    cJSON *maps = cJSON_AddArrayToObject(answers, "maps");
    for (int i = 0; i < world->map_count; i++)
        append_map(maps, &audit->maps[i]);
    ws_query query = WS_QUERY_INIT;
    ref_list_tiles(audit, &query, 256, append_tile, cJSON_AddArrayToObject(answers, "tiles"));
    query.kinds = ~(1U << WS_KIND_OCCLUSION | 1U << WS_KIND_REUSE);
    ref_list_findings(audit, &query, append_finding, cJSON_AddArrayToObject(answers, "findings"));
    ref_audit_free(audit);
    return answers;
}

/* Takes each expected item out of `given`, in any order; nothing may be missing or left over. */
static void assert_same_items(const char *path, const cJSON *expected, cJSON *given)
{
    for (const cJSON *item = expected->child; item; item = item->next) {
        cJSON *match = given->child;
        while (match && !cJSON_Compare(item, match, true))
            match = match->next;
        if (!match)
            ck_abort_msg("%s: the reference lacks %s", path, cJSON_PrintUnformatted(item));
        cJSON_Delete(cJSON_DetachItemViaPointer(given, match));
    }
    if (given->child)
        ck_abort_msg("%s: the reference also has %s", path, cJSON_PrintUnformatted(given->child));
}

static void assert_answers(const ref_world *world, int case_index)
{
    char path[4096];
    ref_case_path(case_index, ".expected.json", path, sizeof path);
    cJSON *expected = ref_read_json(path), *given = answers_of(world);
    for (cJSON *list = given->child; list; list = list->next)
        assert_same_items(path, cJSON_GetObjectItemCaseSensitive(expected, list->string), list);
    cJSON_Delete(expected);
    cJSON_Delete(given);
}

static ref_world *read_case(int index)
{
    char path[4096];
    ref_case_path(index, ".json", path, sizeof path);
    return ref_read_kit(path);
}

START_TEST(the_reference_gives_the_worked_answers)
{
    ref_world *world = read_case(_i);
    assert_answers(world, _i);
    ref_world_free(world);
}
END_TEST

START_TEST(a_written_kit_keeps_the_answers)
{
    ref_world *world = read_case(_i);
    ref_write_kit(world, "copy.json");
    ref_world *copy = ref_read_kit("copy.json");
    assert_answers(copy, _i);
    ref_world_free(copy);
    ref_world_free(world);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("reference");
    TCase *cases = test_case(suite, "cases");
    tcase_add_loop_test(cases, the_reference_gives_the_worked_answers, 0, ref_case_count());
    tcase_add_loop_test(cases, a_written_kit_keeps_the_answers, 0, ref_case_count());
    return suite;
}
