#include "tests/partition/memory_sink.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static char words[16384], rules[16384];
static ws_rules_file file;

static void hear(void *context, const char *guess)
{
    (void)context;
    snprintf(words + strlen(words), sizeof words - strlen(words), "%s\n", guess);
}

static bool keep(void *context, const void *bytes, size_t size)
{
    (void)context;
    snprintf(rules + strlen(rules), sizeof rules - strlen(rules), "%.*s", (int)size, (const char *)bytes);
    return true;
}

/* Guesses, and imports with the result. */
static void guess_to(const char *source, const char *rules_path)
{
    ws_error error;
    words[0] = rules[0] = '\0';
    sink.warnings[0] = '\0';
    assert_ok(
        ws_guess_rules(&(ws_guess_options){sizeof(ws_guess_options), &source, 1, rules_path, .explain = hear},
                       keep, NULL, &error));
    write_text(rules_path, rules);
    assert_ok(ws__rules_read(rules_path, sink.reading.observer, &sink.arena, &file, &error));
    ck_assert_str_eq(sink.warnings, "");
    sink.reading.rules_json = file.json;
    import_ok(source);
}

static void guess(const char *source)
{
    guess_to(source, "rules.json");
}

#define assert_rule(json) assert_contains(rules, json_text(json))

/* Four tiles by three, of 16 pixels, with a floor, one more layer and objects. */
static void write_map(const char *name, const char *tiles, const char *layer, const char *gids,
                      const char *objects)
{
    mkdir("game", 0700);
    write_json(
        ws__arena_format(&sink.arena, "game/%s.tmx", name),
        ws__arena_format(&sink.arena,
                         "<map orientation='orthogonal' width='4' height='3' tilewidth='16' tileheight='16'>"
                         "<tileset firstgid='1' name='set' tilewidth='16' tileheight='16'>%s</tileset>"
                         "<layer name='Ground' width='4' height='3'><data "
                         "encoding='csv'>9,9,9,9,9,9,9,9,9,9,9,9</data></layer>"
                         "<layer name='%s' width='4' height='3'><data encoding='csv'>%s</data></layer>"
                         "<objectgroup name='Things'>%s</objectgroup></map>",
                         tiles, layer, gids, objects));
}

#define ONE_WALL "0,0,0,2, 0,0,0,0, 0,0,0,0"
#define OBJECT(attributes, properties)                                                    \
    "<object x='16' y='16' width='16' height='16' " attributes "><properties>" properties \
    "</properties></object>"
#define PROPERTY(name, value) "<property name='" name "' value='" value "'/>"

static void write_two_maps(const char *objects)
{
    write_map("town", "", "Collision", ONE_WALL, objects);
    write_map("cave", "", "Collision", ONE_WALL, "");
}

static const char *const conventions[][2] = {
    {OBJECT("type='Gate'",
            PROPERTY("zone", "cave") PROPERTY("col", "2") PROPERTY("row", "1") PROPERTY("delay", "0")),
     "{'type': 'Gate', 'map': 'zone', 'x': 'col', 'y': 'row', 'units': 'tiles'}"},
    {OBJECT("class='exit'", PROPERTY("to", "../maps/cave.tmx") PROPERTY("toX", "40") PROPERTY("toY", "16.5")),
     "{'type': 'exit', 'map': 'to', 'x': 'toX', 'y': 'toY', 'units': 'pixels'}"},
    {OBJECT("", PROPERTY("room", "cave") PROPERTY("x", "2") PROPERTY("y", "1")), "[{'map': 'room', 'x': 'x'"},
    {OBJECT("type='event'", PROPERTY("act1", "say hello") PROPERTY("act2", "jump cave.tmx,2,1,0.3")),
     "{'property': 'act*', 'template': 'jump {map},{x},{y}', 'units': 'tiles'}"},
    {OBJECT("", PROPERTY("Touch", "Go 2 1 cave")), "'template': 'Go {x} {y} {map}'"},
};

START_TEST(warps_are_found_by_where_they_lead)
{
    write_two_maps(conventions[_i][0]);
    guess("game");
    assert_rule(conventions[_i][1]);
    assert_contains(words, "1 of them lead to one of these maps, and 1 land on it");
    ck_assert_uint_eq(sink.places.links.count, 1);
    ws_spot to = sink.places.links.items[0].to;
    ck_assert(!strcmp(to.map, "cave") && to.at.x == 2 && to.at.y == 1);
}
END_TEST

START_TEST(templates_that_differ_in_spaces_are_one_rule)
{
    write_two_maps(OBJECT("", PROPERTY("action", "goto cave , 1, 2")) OBJECT(
        "", PROPERTY("action2", "goto cave,2,1")) OBJECT("", PROPERTY("action", "goto cave, 0, 0")));
    guess("game");
    assert_rule("'warps': [{'property': 'action*', 'template': 'goto {map},{x},{y}', 'units': 'tiles'}]");
    ck_assert_uint_eq(sink.places.links.count, 3);
}
END_TEST

START_TEST(a_rule_is_suggested_only_for_doors_with_numbers)
{
    write_two_maps(OBJECT("type='door'", PROPERTY("target", "cave") PROPERTY("spawn", "gate2")));
    guess("game");
    assert_contains(words, "(types: \"door\"). List them in a CSV file");
    write_two_maps(OBJECT("type='door'", PROPERTY("target", "cave") PROPERTY("spot", "2/1")));
    guess("game");
    assert_contains(words, "a \"warps\" rule for them, or list them in a CSV file");
}
END_TEST

#define TO_THE_CAVE PROPERTY("map", "cave") PROPERTY("tx", "0") PROPERTY("ty", "0")

START_TEST(a_property_may_switch_a_warp_off)
{
    write_two_maps(OBJECT("type='door'", TO_THE_CAVE)
                       OBJECT("type='door'", TO_THE_CAVE PROPERTY("disabled", "true"))
                           OBJECT("type='door'", TO_THE_CAVE PROPERTY("sound", "creak")));
    guess("game");
    assert_rule("'skipIf': ['disabled']");
    ck_assert_uint_eq(sink.places.links.count, 2);
}
END_TEST

START_TEST(other_numbers_are_no_warps_and_monsters_no_entrances)
{
    write_two_maps(OBJECT("type='spawn'", PROPERTY("speedX", "1") PROPERTY("speedY", "1"))
                       OBJECT("type='portal'", PROPERTY("map", "cave") PROPERTY("door", "north")));
    guess("game");
    ck_assert(!sink.places.links.count && !sink.places.markers.count);
    assert_contains(words, "no coordinates were found on 1 object that may be warps (types: \"portal\")");
    assert_contains(words, "{\"kind\": \"entrance\", \"map\": \"cave\", \"at\": [X, Y]}");
}
END_TEST

START_TEST(an_entrance_is_told_from_others_of_its_type)
{
    write_two_maps(OBJECT("type='point' name='Player Start'", "") OBJECT("type='point' name='Well'", ""));
    guess("game");
    assert_rule("'markers': [{'type': 'point', 'name': 'Player Start', 'kind': 'entrance'}]");
    ck_assert_uint_eq(sink.places.markers.count, 1);
    ck_assert_ptr_null(strstr(words, "no entrance"));
}
END_TEST

static const char *const spellings[][6] = {
    {"", "Colliders", ONE_WALL, "", "[{'layer': 'Colliders'}]", "11 of 12"},
    {"", "Walls", ONE_WALL, "", "[{'layer': 'Walls'}]", "11 of 12"},
    {"", "Trees", ONE_WALL, OBJECT("type='solid'", ""), "[{'objects': 'solid'}]", "11 of 12"},
    {"<tile id='1'><properties>" PROPERTY("blocked", "true") "</properties></tile>", "Trees", ONE_WALL, "",
     "[{'property': 'blocked'}]", "11 of 12"},
    {"<tile id='1'><objectgroup><object x='0' y='0' width='16' height='16'/></objectgroup></tile>", "Trees",
     ONE_WALL, "", "[{'shapes': true}]", "11 of 12"},
    {"", "Collision", "2,2,2,2, 2,3,3,2, 2,2,2,2", OBJECT("type='player'", ""), "'walkableTiles': [2]",
     "2 of 12"},
    {"", "Collision", "2,2,2,2, 2,3,3,2, 2,2,2,2", "", "'walkableTiles': [2]", "2 of 12"},
    {"<tile id='2' type='walkable'/>", "Collision", "2,3,0,0, 0,0,0,0, 0,0,0,0", "", "'walkableTiles': [2]",
     "11 of 12"},
    {"", "Walkable", ONE_WALL, "", "'emptyBlocks': true", "1 of 12"},
    {"", "Trees", ONE_WALL, "", "'collision': false", "Tile layers: \"Ground\", \"Trees\""},
};

START_TEST(each_spelling_of_collision_is_found)
{
    write_map("town", spellings[_i][0], spellings[_i][1], spellings[_i][2], spellings[_i][3]);
    guess("game/town.tmx");
    assert_rule(spellings[_i][4]);
    assert_contains(words, spellings[_i][5]);
}
END_TEST

START_TEST(tables_about_these_maps_are_named_from_the_rules_file)
{
    write_two_maps("");
    mkdir("out", 0700);
    write_text("game/ferries.csv", "To_X;To_Y;From_Map;From_X;From_Y;To_Map\n0;0;town;1;1;cave\n");
    write_text("game/people.csv", "map,x,y\ntown,3,0\ntown,3,0\ncave,3,0\n");
    write_text("game/old.csv", "map,x,y\nmoon,1,1\n");
    write_text("game/torn.csv", "map,x,y\ntown,1,1\ntown,one,1\n");
    write_text("game/prices.csv", "item,gold\nsword,3\n");
    guess_to("game", "out/rules.json");
    assert_rule("'links': ['../game/ferries.csv']");
    assert_rule("'markers': [{'file': '../game/people.csv', 'reach': 1}]");
    assert_contains(words, "game/old.csv is left out");
    assert_contains(words, "game/torn.csv:3");
    ck_assert(file.places.links.count == 1 && file.places.markers.count == 3);
}
END_TEST

static void write_ldtk(const char *path, const char *layer)
{
    write_json(
        path, ws__arena_format(
                  &sink.arena,
                  "{'jsonVersion': '1.5.3', 'defs': {'layers': [{'__type': 'IntGrid', 'identifier': '%s', "
                  "'intGridValues': "
                  "[{'identifier': 'water'}, {'identifier': 'wall'}]}], 'entities': [{'identifier': 'Hero'}, "
                  "{'identifier': 'SpotLight'},"
                  "{'identifier': 'Stairs', 'fieldDefs': [{'identifier': 'other', '__type': 'EntityRef'}]},"
                  "{'identifier': 'Lever', 'fieldDefs': [{'identifier': 'target', '__type': 'EntityRef'}]}]},"
                  "'levels': [{'identifier': 'A', 'pxWid': 16, 'pxHei': 16, 'layerInstances': "
                  "[{'__identifier': '%s', "
                  "'__gridSize': 8, '__cWid': 2, '__cHei': 2, 'intGridCsv': [0, 1, 2, 0]}]}]}",
                  layer, layer));
}

START_TEST(ldtk_projects_are_guessed_from_their_definitions)
{
    mkdir("game", 0700);
    write_ldtk("game/a.ldtk", "Terrain");
    guess("game");
    assert_rule("'collision': [{'layer': 'Terrain', 'blockingValues': [2]}]");
    assert_rule("'markers': [{'type': 'Hero', 'kind': 'entrance'}]");
    assert_rule("'warps': [{'type': 'Stairs', 'field': 'other'}]");
    assert_rule("'ignore': ['SpotLight']");
    write_ldtk("game/b.ldtk", "Rock");
    guess("game");
    ck_assert_str_eq(sink.maps.items[1].id, "b/A");
    assert_contains(words, "2 maps, 6 of 8 tiles walkable");
}
END_TEST

static const char *const grids[][4] = {
    {"a.csv", "My level\n0,1,2.0\n-1,0,0\n", "'2': 'tile2'", "3 of 5"},
    {"a.csv", "wall,grass,grass\nwall,,sand\n", "{'id': 'wall', 'walkable': false}", "3 of 5"},
    {"a.csv", "7,7,7\n7,4,7\n", "{'id': 'tile7', 'walkable': true}", "5 of 6"},
    {"a.pgm", "P2 3 1 255 0 200 255\n", "'200': 'tile200'", "2 of 3"},
    {"a.pgm", "P2 3 1 255 0 0 255\n", "{}", "1 of 3"},
};

START_TEST(grids_and_images_get_a_legend_of_their_values)
{
    write_text(grids[_i][0], grids[_i][1]);
    guess(grids[_i][0]);
    assert_rule(grids[_i][2]);
    assert_contains(words, grids[_i][3]);
}
END_TEST

START_TEST(a_damaged_project_gets_no_rules)
{
    ws_error error;
    rules[0] = '\0';
    write_map("town", "", "Trees", "1,2", "");
    ws_guess_options options = {sizeof options, (const char *[]){"game"}, 1, .rules_path = "rules.json"};
    ck_assert_int_eq(ws_guess_rules(&options, keep, NULL, &error), WS_BAD_INPUT);
    assert_contains(error.message, "game/town.tmx:1");
    ck_assert_str_eq(rules, "");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("guess");
    TCase *tests = sink_case(suite, "guess");
    tcase_add_loop_test(tests, warps_are_found_by_where_they_lead, 0, WS_COUNT_OF(conventions));
    tcase_add_test(tests, templates_that_differ_in_spaces_are_one_rule);
    tcase_add_test(tests, a_rule_is_suggested_only_for_doors_with_numbers);
    tcase_add_test(tests, a_property_may_switch_a_warp_off);
    tcase_add_test(tests, other_numbers_are_no_warps_and_monsters_no_entrances);
    tcase_add_test(tests, an_entrance_is_told_from_others_of_its_type);
    tcase_add_loop_test(tests, each_spelling_of_collision_is_found, 0, WS_COUNT_OF(spellings));
    tcase_add_test(tests, tables_about_these_maps_are_named_from_the_rules_file);
    tcase_add_test(tests, ldtk_projects_are_guessed_from_their_definitions);
    tcase_add_loop_test(tests, grids_and_images_get_a_legend_of_their_values, 0, WS_COUNT_OF(grids));
    tcase_add_test(tests, a_damaged_project_gets_no_rules);
    return suite;
}
