#include "tests/partition/memory_sink.h"

static void write_kit(const char *rest)
{
    write_json(
        "k.json",
        ws__arena_format(&sink.arena,
                         "{'modules': [{'id': 'floor', 'walkable': true}, {'id': 'wall', 'walkable': false}],"
                         "'legend': {'.': 'floor', '#': 'wall', '🌲': 'wall', '_': null, '?': 'ghost'},\n%s}",
                         rest));
}

START_TEST(reads_a_scene)
{
    write_kit("'scenes': [{'id': '大堂', 'cn': '客栈', 'origin': [-5, -1], 'rows': ['🌲. #..', '._...#'],\n"
              "'floors': [[1, 2, 3, 4, 5, 6], [-1, -2, -3, -4, -5, -2147483647]], 'entrance': [-4, -1]}]");
    import_ok("k.json");
    const kept_map *map = &sink.maps.items[0];
    const ws_marker *entrance = &sink.places.markers.items[0];
    ck_assert_str_eq(picture_of(0), "wf wff/f fffw");
    ck_assert(map->bounds.x0 == -5 && map->bounds.y0 == -1 && map->cells.count == 6);
    ck_assert(floor_at(map, -4, -1) == 2 && floor_at(map, 0, 0) == -2147483647);
    ck_assert_str_eq(map->label, "客栈");
    ck_assert_str_eq(map->source.format, "kit");
    ck_assert_str_eq(entrance->spot.map, "大堂");
    ck_assert(!strcmp(entrance->id, "entrance") && !strcmp(entrance->kind, "entrance"));
    ck_assert(entrance->spot.at.x == -4 && entrance->origin.line == 3 && !entrance->replaceable);
    ck_assert(sink.progress.done == 12 && sink.progress.total == 12);
}
END_TEST

START_TEST(brings_its_own_rules_and_places)
{
    write_kit("'camera': {'rise': 3}, 'scenes': [{'id': 'a', 'rows': ['.#']}],"
              "'markers': [{'id': 'm', 'at': [0, 0]}], 'links': [{'from': {'at': [0, 0]}, 'to': {'map': 'b', "
              "'at': [1, 0]}}]");
    import_ok("k.json");
    ws_rules rules = rules_of(0);
    ck_assert(rules.camera.rule == WS_CAMERA_COLUMN && rules.camera.rise == 3 && rules.camera.range == 0);
    ck_assert_ptr_null(strstr(sink.source.defaults_json, "markers"));
    ck_assert(sink.places.markers.items[0].replaceable && sink.places.links.items[0].replaceable);
    ck_assert_str_eq(sink.places.markers.items[0].spot.map, "a");
    ck_assert_str_eq(sink.places.links.items[0].to.map, "b");
}
END_TEST

START_TEST(rules_change_the_legend_by_map)
{
    write_kit(
        "'camera': {'rule': 'off'}, 'scenes': [{'id': 'a', 'rows': ['.# ']}, {'id': 'b', 'rows': ['.# ']}]");
    use_rules("{'maps': {'b': {'legend': {'#': 'floor', ' ': 'wall'}}}}");
    import_ok("k.json");
    ck_assert_str_eq(picture_of(0), "fw");
    ck_assert_str_eq(picture_of(1), "ffw");
    ck_assert_int_eq(rules_of(1).camera.rule, WS_CAMERA_OFF);
}
END_TEST

START_TEST(scenes_may_touch_the_edge_of_the_coordinates)
{
    sink.reading.cell_side = _i ? 256 : 4;
    write_kit("'scenes': [{'id': 'a', 'origin': [2147483646, 2147483646], 'rows': ['.#', '#.']},"
              "{'id': 'b', 'origin': [-2147483648, -2147483648], 'rows': ['.#', '##']}]");
    import_ok("k.json");
    ck_assert_str_eq(picture_of(0), "fw/wf");
    ck_assert_str_eq(picture_of(1), "fw/ww");
    ck_assert(sink.maps.items[0].bounds.x1 == INT32_MAX && sink.maps.items[1].bounds.y0 == INT32_MIN);
}
END_TEST

START_TEST(cuts_any_scene_at_any_cell_side)
{
    test_random random = {(uint64_t)_i};
    int32_t x = random_between(&random, -300, 300), y = random_between(&random, -300, 300);
    int32_t width = random_between(&random, 1, 70), height = random_between(&random, 1, 40), wrong = 0;
    char tiles[40][72] = {""};
    const char *rows = "";
    for (int32_t row = 0; row < height; row++) {
        for (int32_t column = 0; column < width; column++)
            tiles[row][column] = " .#"[random_between(&random, row + column == 0, 2)];
        rows = ws__arena_format(&sink.arena, "%s%s'%s'", rows, row ? "," : "", tiles[row]);
    }
    write_kit(ws__arena_format(&sink.arena, "'scenes': [{'id': 'a', 'origin': [%d, %d], 'rows': [%s]}]", x, y,
                               rows));
    sink.reading.cell_side = 4U << _i % 7;
    import_ok("k.json");
    uint64_t present = 0;
    for (int32_t i = 0; i < width * height; i++) {
        char tile = tiles[i / width][i % width];
        present += tile != ' ';
        wrong += *module_at(&sink.maps.items[0], x + i % width, y + i / width) != (tile == ' '   ? 0
                                                                                   : tile == '.' ? 'f'
                                                                                                 : 'w');
    }
    ck_assert_int_eq(wrong, 0);
    ck_assert_uint_eq(sink.maps.items[0].tiles, present);
}
END_TEST

#define WITH_SPANS(list) "'scenes': [{'id': 'a', 'rows': ['. '], 'spans': " list "}]"

static const char *const bad_kits[][2] = {
    {"'tileW': 32", "k.json: this JSON has no \"scenes\""},
    {"'scenes': []", "needs at least one scene"},
    {"'scenes': {}", "scenes: expected a list"},
    {"'scenes': [7]", "scenes[0]: expected an object"},
    {"'scenes': [{'rows': ['.']}]", "scenes[0]: \"id\" is missing"},
    {"'scenes': [{'id': 'a'}]", "scenes[0]: \"rows\" is missing"},
    {"'scenes': [{'id': 'a', 'rows': []}]", "the scene \"a\" has no tiles"},
    {"'scenes': [{'id': 'a', 'rows': [' _']}]", "k.json: the map \"a\" has no tiles"},
    {"'scenes': [{'id': 'a', 'rows': ['.', 1]}]", "rows[1]: expected a row of characters"},
    {"'scenes': [{'id': 'a', 'rows': ['.']},\n{'id': 'a', 'rows': ['.']}]",
     "k.json:3: scenes[1]: two scenes have the id \"a\""},
    {"'scenes': [{'id': 'a', 'rows': ['..',\n'🌲']}]",
     "k.json:3: scenes[0].rows[1]: this row of the scene \"a\" has 1 characters, but its first row has 2"},
    {"'scenes': [{'id': 'a', 'origin': [10, -5], 'rows': ['..',\n'🌲é']}]",
     "k.json:3: scenes[0].rows[1]: tile (11, -4) of the scene \"a\": the character \"é\" is not in the "
     "legend"},
    {"'scenes': [{'id': 'a', 'rows': ['.?']}]", "maps \"?\" to the module \"ghost\", which is not defined"},
    {"'scenes': [{'id': 'a', 'rows': ['..'], 'floors': []}]", "0 rows of floors, but 1 rows of tiles"},
    {"'scenes': [{'id': 'a', 'rows': ['..'], 'floors': [[1]]}]", "floors[0]: 1 floors, but the rows have 2"},
    {"'scenes': [{'id': 'a', 'rows': ['..'], 'floors': [[1, 0.5]]}]",
     "floors[0][1]: expected a whole number"},
    {"'scenes': [{'id': 'a', 'rows': ['..'], 'entrance': 'door'}]", "scenes[0].entrance: expected [x, y]"},
    {"'scenes': [{'id': 'a', 'rows': ['..'], 'origin': [2147483647, 0]}]", "passes the largest coordinate"},
    {"'scenes': [{'id': 'a', 'rows': ['.', '.'], 'origin': [0, 2147483647]}]",
     "passes the largest coordinate"},
    {"'grid': {'w': 2, 'h': 2}, 'scenes': [{'id': 'a', 'rows': ['..']}]",
     "is 2 x 1, but \"grid\" says 2 x 2"},
    {WITH_SPANS("{}"), "spans: expected a list"},
    {WITH_SPANS("[[0, 0, 1, 2]]"), "spans[0]: expected [x, y, bottom, top, \"module\"]"},
    {WITH_SPANS("[[null, 0, 1, 2, 'wall']]"), "spans[0][0]: expected a whole number"},
    {WITH_SPANS("[[0, 0, 1, 2.5, 'wall']]"), "spans[0][3]: expected a whole number"},
    {WITH_SPANS("[[0, 0, 1, 2, 7]]"), "spans[0][4]: expected a module's id"},
    {WITH_SPANS("[[0, 0, 1, 2, 'ghost']]"), "the module \"ghost\" is not defined"},
    {WITH_SPANS("[[0, 0, 2, 2, 'wall']]"), "top, 2, is not above its bottom, 2"},
    {WITH_SPANS("[[2, 0, 1, 2, 'wall']]"),
     "(2, 0) is outside the scene \"a\", whose rows cover (0, 0) to (1, 0)"},
    {WITH_SPANS("[[0, -1, 1, 2, 'wall']]"), "(0, -1) is outside the scene"},
    {WITH_SPANS("[[0, 0, -1, 2, 'wall']]"),
     "overlaps the ground that \"rows\" gives (0, 0), which is solid up to 0"},
    {WITH_SPANS("[[0, 0, null, -9, 'wall']]"), "overlaps the ground"},
    {WITH_SPANS("[[1, 0, 4, 6, 'wall'], [1, 0, 1, 5, 'wall']]"),
     "spans[0]: this span overlaps spans[1] at (1, 0)"},
    {WITH_SPANS("[[0, 0, 4, null, 'wall'], [0, 0, 8, 9, 'wall']]"), "spans[1]: this span overlaps spans[0]"},
};

START_TEST(refuses_bad_kits)
{
    write_kit(bad_kits[_i][0]);
    assert_refused("k.json", bad_kits[_i][1]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("kit");
    TCase *tests = sink_case(suite, "kit");
    tcase_add_test(tests, reads_a_scene);
    tcase_add_test(tests, brings_its_own_rules_and_places);
    tcase_add_test(tests, rules_change_the_legend_by_map);
    tcase_add_loop_test(tests, scenes_may_touch_the_edge_of_the_coordinates, 0, 2);
    tcase_add_loop_test(tests, cuts_any_scene_at_any_cell_side, 0, 42);
    tcase_add_loop_test(tests, refuses_bad_kits, 0, WS_COUNT_OF(bad_kits));
    return suite;
}
