/* The rules' budgets, and what modules weigh. */
#include "tests/partition/memory_sink.h"

static const struct {
    const char *text;
    uint64_t bytes;
} sizes[] = {{"0", 0},
             {"512", 512},
             {"512B", 512},
             {"2k", 2048},
             {"1.5 MiB", 3 << 19},
             {".5KB", 512},
             {"0.001K", 2},
             {"3G", UINT64_C(3) << 30},
             {"8192T", UINT64_C(1) << 53}};

static const char *const bad_sizes[] = {"",    "K",   ".",   "-1", "1e3",   "1.2.3", " 1",
                                        "1K ", "1iB", "1Ki", "1P", "1,024", "8193T"};

START_TEST(reads_sizes)
{
    uint64_t bytes = 7;
    for (size_t i = 0; i < WS_COUNT_OF(bad_sizes); i++)
        ck_assert_msg(!ws_parse_size(bad_sizes[i], &bytes) && bytes == 7, "took \"%s\"", bad_sizes[i]);
    for (size_t i = 0; i < WS_COUNT_OF(sizes); i++)
        ck_assert_msg(ws_parse_size(sizes[i].text, &bytes) && bytes == sizes[i].bytes, "misread \"%s\"",
                      sizes[i].text);
}
END_TEST

START_TEST(budgets_are_off_until_given)
{
    ws_rules rules = resolve_rules(NULL, NULL, "hall");
    ck_assert(!ws__has_view_budget(&rules.view) && !rules.streaming.max_memory);
    ck_assert(rules.streaming.range == 256 && rules.streaming.few_tiles == 16);
}
END_TEST

START_TEST(layers_replace_single_keys)
{
    static const char json[] =
        "{'view': {'planes': 9, 'cost': 5000000000, 'stride': 3, 'range': 40, 'fov': 60, 'eyeHeight': 2,"
        "          'doors': 'closed', 'bands': [{'from': 8, 'percent': 50}, {'from': 20, 'percent': 0}]},"
        " 'streaming': {'memory': '2G', 'range': 0, 'fewTiles': 3},"
        " 'maps': {'cave': {'view': {'planes': 0, 'bands': []}, 'streaming': {'memory': 9007199254740991}}}}";
    ws_rules hall = resolve_rules(NULL, json, "hall"), cave = resolve_rules(NULL, json, "cave");
    ck_assert_str_eq(sink.warnings, "");
    ck_assert(hall.view.max_planes == 9 && hall.view.max_cost == 5000000000 && hall.view.stride == 3);
    ck_assert(hall.view.range == 40 && hall.view.fov == 60 && hall.view.eye_height == 2 &&
              hall.view.closes_doors);
    ck_assert(hall.view.band_count == 2 && hall.view.bands[0].percent == 50 && hall.view.bands[1].from == 20);
    ck_assert_uint_eq(hall.streaming.max_memory, UINT64_C(2) << 30);
    ck_assert(!cave.view.max_planes && !cave.view.band_count && cave.view.max_cost == 5000000000);
    ck_assert(cave.streaming.max_memory == 9007199254740991 && cave.streaming.range == 0 &&
              cave.streaming.few_tiles == 3);
}
END_TEST

static void assert_heft(const ws_rules *rules, const char *id, uint64_t cost, uint64_t memory)
{
    ws_heft heft = ws__rules_heft(rules, ws__rules_module(rules, id), id);
    ck_assert_uint_eq(heft.cost, cost);
    ck_assert_uint_eq(heft.memory, memory);
}

START_TEST(a_module_outweighs_patterns_and_exact_patterns_vague_ones)
{
    static const char defaults[] = "{'series': {'town:': 9}, 'modules': [{'id': 'oak', 'walkable': false}, "
                                   "{'id': 'oak2', 'walkable': false},"
                                   " {'id': 'a[1]', 'walkable': true}]}";
    static const char json[] = "{'weights': {'*': {'cost': 1, 'memory': 2}, 'oak*': {'memory': '1K'}, "
                               "'town:*': {'cost': 5}, 'a[1]': {'cost': 6}},"
                               " 'modules': [{'id': 'oak2', 'cost': 0}, {'id': 'town:3', 'memory': 9}],"
                               " 'maps': {'cave': {'weights': {'oak': {'cost': 8}}}}}";
    ws_rules hall = resolve_rules(defaults, json, "hall"), cave = resolve_rules(defaults, json, "cave");
    assert_heft(&hall, "oak", 1, 1024);
    assert_heft(&hall, "oak2", 0, 1024);
    assert_heft(&hall, "town:3", 5, 9);
    assert_heft(&hall, "town:4", 5, 2);
    assert_heft(&hall, "a[1]", 6, 2);
    assert_heft(&cave, "oak", 8, 1024);
}
END_TEST

START_TEST(the_order_of_weights_does_not_matter)
{
    static const char *const orders[] = {"{'weights': {'*': {'cost': 1}, '*k': {'cost': 2}, 'o*': {'cost': "
                                         "3}, '[a-z]ak*': {'cost': 4}, 'oak': {'cost': 5}}}",
                                         "{'weights': {'oak': {'cost': 5}, '[a-z]ak*': {'cost': 4}, 'o*': "
                                         "{'cost': 3}, '*k': {'cost': 2}, '*': {'cost': 1}}}"};
    static const char defaults[] =
        "{'modules': [{'id': 'oak', 'walkable': false}, {'id': 'oaks', 'walkable': false},"
        " {'id': 'ok', 'walkable': false}, {'id': 'elm', 'walkable': false}]}";
    ws_rules rules = resolve_rules(defaults, orders[_i], "hall");
    assert_heft(&rules, "oak", 5, 0);
    assert_heft(&rules, "oaks", 4, 0);
    assert_heft(&rules, "ok", 3, 0);
    assert_heft(&rules, "elm", 1, 0);
}
END_TEST

START_TEST(warns_of_misspelt_keys)
{
    use_rules("{'streaming': {'fewtiles': 1}, 'weights': {'oak': {'memroy': 1}}}");
    assert_contains(sink.warnings, "\"fewTiles\"");
    assert_contains(sink.warnings, "\"memory\"");
}
END_TEST

/* The rules, where the fault is, and the remedy. */
static const char *const bad_rules[][3] = {
    {"{'streaming': 5}", "streaming", "an object"},
    {"{'streaming': {'memory': '5 bananas'}}", "streaming.memory", "such as \"512K\""},
    {"{'streaming': {'memory': -1}}", "streaming.memory", "whole number of bytes"},
    {"{'streaming': {'range': 65537}}", "streaming.range", "65536"},
    {"{'streaming': {'fewTiles': 'few'}}", "streaming.fewTiles", "whole number"},
    {"{'modules': [{'id': 'a', 'memory': 1.5}]}", "modules[0].memory", "whole number of bytes"},
    {"{'modules': [{'id': 'a', 'cost': '1K'}]}", "modules[0].cost", "whole number"},
    {"{'modules': [{'id': 'a', 'cost': 1.5}]}", "modules[0].cost", "multiply all costs"},
    {"{'view': {'cost': 0.25}}", "view.cost", "multiply all costs"},
    {"{'weights': []}", "weights", "\"tree*\""},
    {"{'weights': {'oak': 5}}", "weights.oak", "an object"},
    {"{'weights': {'oak': {'cost': -1}}}", "weights.oak.cost", "whole number"},
    {"{'view': {'stride': 0}}", "view.stride", "from 1"},
    {"{'view': {'fov': 180}}", "view.fov", "170"},
    {"{'view': {'doors': 'ajar'}}", "view.doors", "closed"},
    {"{'view': {'bands': [{'from': 3}]}}", "view.bands[0]", "percent"},
    {"{'view': {'bands': [{'from': 3, 'percent': 1}, {'from': 3, 'percent': 1}]}}", "view.bands[1]",
     "nearest first"},
};

START_TEST(refuses_bad_rules)
{
    ws_rules_file file;
    write_text("r.json", json_text(bad_rules[_i][0]));
    ck_assert_int_eq(ws__rules_read("r.json", NULL, &sink.arena, &file, &sink.error), WS_BAD_INPUT);
    assert_contains(sink.error.message, bad_rules[_i][1]);
    assert_contains(sink.error.message, bad_rules[_i][2]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("budget rules");
    TCase *tests = sink_case(suite, "budget rules");
    tcase_add_test(tests, reads_sizes);
    tcase_add_test(tests, budgets_are_off_until_given);
    tcase_add_test(tests, layers_replace_single_keys);
    tcase_add_test(tests, a_module_outweighs_patterns_and_exact_patterns_vague_ones);
    tcase_add_loop_test(tests, the_order_of_weights_does_not_matter, 0, 2);
    tcase_add_test(tests, warns_of_misspelt_keys);
    tcase_add_loop_test(tests, refuses_bad_rules, 0, WS_COUNT_OF(bad_rules));
    return suite;
}
