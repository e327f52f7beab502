#include "tests/partition/memory_sink.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define DEFINITIONS                                                                                   \
    "'jsonVersion': '1.5.3', 'defs': {'layers': ["                                                    \
    "{'__type': 'IntGrid', 'identifier': 'Collisions', 'intGridValues': [{'value': 1, 'identifier': " \
    "'solid'},"                                                                                       \
    " {'value': 2, 'identifier': 'water'}, {'value': 5, 'identifier': null}]},"                       \
    "{'__type': 'Entities', 'identifier': 'Entities'},"                                               \
    "{'__type': 'IntGrid', 'identifier': 'Hazards', 'intGridValues': [{'identifier': 'lava'}]}],"     \
    "'entities': [{'identifier': 'Hero'}, {'identifier': 'Lamp'},"                                    \
    "{'identifier': 'Chest', 'fieldDefs': [{'identifier': 'holds'}]},"                                \
    "{'identifier': 'Stairs', 'fieldDefs': [{'identifier': 'to'}, {'identifier': 'needs'}]}]}"

static const char *text_of(const char *format, ...) WS_PRINTF(1);

static const char *text_of(const char *format, ...)
{
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return ws__arena_text(&sink.arena, text);
}

static const char *layer(const char *name, int grid, int columns, int rows, const char *rest)
{
    return text_of("{'__identifier': '%s', '__type': '%s', '__gridSize': %d, '__cWid': %d, '__cHei': %d, %s}",
                   name, strcmp(name, "Entities") ? "IntGrid" : name, grid, columns, rows, rest);
}

/* Two tiles by two. */
static const char *walls(const char *values)
{
    return layer("Collisions", 16, 2, 2, text_of("'intGridCsv': [%s]", values));
}

static const char *entity(const char *type, int x, int y, const char *field, const char *value)
{
    return text_of(
        "\n{'__identifier': '%s', 'iid': '%s%d%d', '__grid': [%d, %d], 'px': [%d, %d], '__pivot': [0.5, 1],"
        " 'width': 16, 'height': 16, 'fieldInstances': [{'__identifier': '%s', '__value': %s}]}",
        type, type, x, y, x, y, x * 16 + 8, y * 16 + 16, field, value);
}

static const char *with_entities(const char *entities)
{
    return text_of("%s, %s", layer("Entities", 16, 2, 2, text_of("'entityInstances': [%s]", entities)),
                   walls("0,0,0,0"));
}

static const char *level(const char *name, int x, int y, int depth, const char *layers)
{
    return text_of(
        "{'identifier': '%s', 'worldX': %d, 'worldY': %d, 'worldDepth': %d, 'pxWid': 32, 'pxHei': 32, "
        "'layerInstances': [%s]}",
        name, x, y, depth, layers);
}

static void write_project(const char *layout, const char *first, const char *second)
{
    write_json("a.ldtk", text_of("{" DEFINITIONS ", 'worldLayout': '%s', 'levels': [%s%s%s]}", layout, first,
                                 second ? "," : "", second ? second : ""));
}

static void write_level(const char *layers)
{
    write_project("LinearVertical", level("A", -1, -1, 0, layers), NULL);
}

START_TEST(levels_of_one_depth_share_a_plane)
{
    sink.reading.cell_side = 4U << 3 * _i;
    write_project("GridVania", level("A", -32, -16, 0, walls("1,0,2,5")),
                  level("B", 16, 0, 0, walls("0,0,0,1")));
    import_ok("a.ldtk");
    ck_assert_uint_eq(sink.maps.count, 1);
    ck_assert_str_eq(sink.maps.items[0].id, "World");
    ck_assert_str_eq(picture_of(0), "se   /wC ee/   es");
    ck_assert_str_eq(module_at(&sink.maps.items[0], -1, 0), "Collisions:5");
}
END_TEST

START_TEST(depths_and_linear_levels_are_maps_of_their_own)
{
    write_project("Free", level("A", -1, -1, -2, walls("1,0,0,0")), level("B", 0, 0, 0, walls("0,0,0,1")));
    import_ok("a.ldtk");
    ck_assert_str_eq(sink.maps.items[0].id, "World@-2");
    ck_assert_str_eq(sink.maps.items[1].id, "World");
    write_project("LinearHorizontal", level("B", 0, 0, 0, walls("1,0,0,0")),
                  level("A", 48, 0, 0, walls("0,0,0,1")));
    import_ok("a.ldtk");
    ck_assert_str_eq(sink.maps.items[0].id, "B");
    ck_assert_int_eq(sink.maps.items[1].bounds.x0, 0);
}
END_TEST

START_TEST(the_space_between_levels_costs_nothing)
{
    write_project("Free", level("A", INT32_MIN, INT32_MIN, 0, walls("1,0,0,0")),
                  level("B", 2000000000, 2000000000, 0, walls("0,0,0,1")));
    import_ok("a.ldtk");
    ck_assert_uint_eq(sink.maps.items[0].cells.count, 2);
    ck_assert_str_eq(module_at(&sink.maps.items[0], 125000001, 125000001), "solid");
}
END_TEST

START_TEST(overlapping_and_misplaced_levels_get_warnings)
{
    write_project("Free", level("A", 0, 0, 0, walls("1,1,1,1")), level("B", 13, 0, 0, walls("2,2,2,2")));
    import_ok("a.ldtk");
    ck_assert_str_eq(picture_of(0), "ssw/ssw");
    assert_contains(sink.warnings, "the levels \"A\" and \"B\" overlap from tile (1, 0) to (1, 1)");
    assert_contains(sink.warnings,
                    "\"B\" is off the grid of the others, and is taken as moved by (3, 0) pixels");
}
END_TEST

static bool is_walkable(const char *module)
{
    ws_rules rules = rules_of(0);
    return ws__rules_module(&rules, module)->traits.walkable;
}

START_TEST(collision_follows_the_rules_or_says_what_it_took)
{
    write_level(walls("0,1,2,5"));
    import_ok("a.ldtk");
    assert_contains(sink.warnings,
                    "the layer \"Collisions\" was taken, with the blocking values 1 (solid), 5;");
    ck_assert(is_walkable("empty") && is_walkable("water") && !is_walkable("solid"));
    use_rules("{'ldtk': {'collision': {'layer': 'collisions', 'walkableValues': ['WATER', 5]}}}");
    import_ok("a.ldtk");
    ck_assert_str_eq(sink.warnings, "");
    ck_assert(!is_walkable("empty") && is_walkable("water") && is_walkable("Collisions:5"));
    const char *settings = rules_of(0).reader_settings;
    use_rules("{'ldtk': {'collision': false}}");
    import_ok("a.ldtk");
    ck_assert_str_eq(picture_of(0), "ee/ee");
    ck_assert_str_ne(rules_of(0).reader_settings, settings);
}
END_TEST

START_TEST(old_files_list_only_their_painted_cells)
{
    write_level(layer("Collisions", 16, 3, 2, "'intGrid': [{'coordId': 5, 'v': 1}, {'coordId': 1, 'v': 0}]"));
    import_ok("a.ldtk");
    ck_assert_str_eq(picture_of(0), "ese/eew");
}
END_TEST

START_TEST(layers_and_entities_are_sampled_onto_the_finest_grid)
{
    const char *fine = layer("Hazards", 8, 4, 2, "'intGridCsv': [0,0,0,0, 1,0,0,0]");
    const char *coarse = layer("Collisions", 16, 2, 1, "'__pxTotalOffsetX': -8, 'intGridCsv': [2,1]");
    const char *things =
        layer("Entities", 16, 2, 1, text_of("'entityInstances': [%s]", entity("Lamp", 1, 0, "", "null")));
    write_level(text_of("%s, %s, %s", things, coarse, fine));
    use_rules("{'ldtk': {'collision': [{'layer': 'Collisions', 'blockingValues': 1}, {'layer': 'Haz*'}]}}");
    import_ok("a.ldtk");
    ck_assert_str_eq(picture_of(0), "wsse/lsse");
    ck_assert_int_eq(sink.places.markers.items[0].spot.at.x, 3);
}
END_TEST

START_TEST(entities_are_markers_with_their_lines)
{
    const char *entities =
        text_of("%s, %s, %s", entity("Player", 1, 0, "", "null"),
                entity("Teleport", 0, 1, "destination", "null"), entity("Entrance", 0, 0, "", "null"));
    write_project("GridVania", level("A", 160, 0, 0, with_entities(entities)), NULL);
    import_ok("a.ldtk");
    const ws_marker *markers = sink.places.markers.items;
    ck_assert_uint_eq(sink.places.markers.count, 3);
    ck_assert_str_eq(markers[0].id, "Player@A:1,0");
    ck_assert_str_eq(markers[0].kind, "entrance");
    ck_assert(markers[0].spot.at.x == 11 && markers[0].reach == 0 && markers[0].origin.line == 2);
    ck_assert_str_eq(markers[1].kind, "Teleport");
    ck_assert(markers[1].reach == 1 && markers[1].origin.line == 3);
    ck_assert_str_eq(markers[2].kind, "marker");
}
END_TEST

START_TEST(references_resolve_across_worlds)
{
    const char *there = entity("Teleport", 0, 0, "destination", "{'entityIid': 'Teleporter11'}");
    const char *nowhere = entity("Teleporter", 1, 1, "destination", "{'entityIid': 'gone'}");
    write_json("a.ldtk", text_of("{" DEFINITIONS ", 'levels': [], 'worlds': ["
                                 "{'identifier': 'Up', 'worldLayout': 'LinearVertical', 'levels': [%s]},"
                                 "{'identifier': 'Down', 'worldLayout': 'LinearVertical', 'levels': [%s]}]}",
                                 level("A", -1, -1, 0, with_entities(there)),
                                 level("A", -1, -1, 0, with_entities(nowhere))));
    import_ok("a.ldtk");
    const ws_link *links = sink.places.links.items;
    ck_assert(sink.places.links.count == 2 && !sink.places.markers.count);
    ck_assert_str_eq(links[0].from.map, "Up/A");
    ck_assert_str_eq(links[0].to.map, "Down/A");
    ck_assert(links[0].to.at.x == 1 && links[0].to.at.y == 1 && !links[0].two_way);
    ck_assert_str_eq(links[1].to.map, "deleted entity gone");
}
END_TEST

START_TEST(rules_say_what_entities_are)
{
    write_level(with_entities(
        text_of("%s, %s, %s, %s, %s", entity("Hero", 0, 0, "", "null"), entity("Player", 0, 0, "", "null"),
                entity("Chest", 1, 0, "holds", "['Red', 'Blue']"), entity("Lamp", 1, 1, "", "null"),
                entity("Stairs", 0, 1, "to", "{'entityIid': 'Lamp11'}"))));
    use_rules("{'ldtk': {'ignore': 'lamp', 'warps': {'type': 'Stairs', 'field': 'to', 'twoWay': true, "
              "'requires': 'Red'},"
              "'markers': [{'type': 'Hero', 'kind': 'Entrance'}, {'type': 'Chest', 'grantsFrom': 'holds', "
              "'reach': 2}]}}");
    import_ok("a.ldtk");
    const ws_marker *markers = sink.places.markers.items;
    ck_assert(sink.places.markers.count == 4 && sink.places.links.count == 1);
    ck_assert_str_eq(markers[0].kind, "entrance");
    ck_assert_str_eq(markers[1].kind, "Player");
    ck_assert_str_eq(markers[2].grants, "Red");
    ck_assert_str_eq(markers[3].grants, "Blue");
    ck_assert(markers[3].reach == 2 && sink.places.links.items[0].two_way);
    ck_assert_str_eq(sink.places.links.items[0].key, "Red");
}
END_TEST

START_TEST(levels_may_have_files_of_their_own)
{
    mkdir("game", 0700), mkdir("game/a", 0700), mkdir("game/a/backups", 0700);
    const char *project = "{" DEFINITIONS ", 'levels': [\n{'identifier': 'A', 'pxWid': 32, 'pxHei': 32, "
                          "'layerInstances': null, 'externalRelPath': 'a/A.ldtkl'}]}";
    write_json("game/a.ldtk", project);
    write_json("game/a/backups/a.ldtk", project);
    assert_refused(
        "game",
        "game/a.ldtk:2: levels[0].externalRelPath: cannot open game/a/A.ldtkl, the file of the level \"A\"");
    write_json("game/a/A.ldtkl", level("A", -1, -1, 0, with_entities(entity("Lamp", 0, 0, "", "null"))));
    import_ok("game");
    ck_assert_uint_eq(sink.maps.count, 1);
    ck_assert_str_eq(sink.places.markers.items[0].origin.file, "game/a/A.ldtkl");
    assert_refused("game/a/A.ldtkl", "this is one level of an LDtk project");
}
END_TEST

static const char *const damaged[][2] = {
    {"'intGridCsv': [0,0,0]",
     "a.ldtk:1: levels[0].layerInstances[0].intGridCsv: a layer of 2 x 2 cells needs 4 values, but has 3"},
    {"'intGridCsv': [0,0,0,0,0,0]", "needs 4 values, but has 6"},
    {"'intGridCsv': [0,0,\n'x',0]", "a.ldtk:2: intGridCsv[2]: expected a whole number"},
    {"'intGridCsv': [0,0,0,3]", "cell (1, 1) of the level \"A\" holds 3, but the values of the layer "
                                "\"Collisions\" are 1 (solid), 2 (water), 5"},
    {"'intGridCsv': 7", "expected a list"},
    {"'intGridCsv': null", "\"intGridCsv\" is missing"},
    {"'intGrid': [{'coordId': 4, 'v': 0}]", "coordId: expected a whole number from 0 to 3, but found 4"},
};

START_TEST(a_damaged_layer_is_refused)
{
    write_level(layer("Collisions", 16, 2, 2, damaged[_i][0]));
    assert_refused("a.ldtk", damaged[_i][1]);
}
END_TEST

static const char *const idle_rules[][2] = {
    {"'collision': {'layer': 'Walls'}",
     "the layer \"Walls\", which the project lacks; its IntGrid layers are \"Collisions\" [1 (solid)"},
    {"'collision': {'layer': 'Entities'}",
     "the layer \"Entities\", which is no IntGrid layer; its IntGrid layers are"},
    {"'collision': [{'layer': 'Collisions'}, {'layer': 'Walls'}]",
     "IntGrid layer \"Walls\", which matches nothing"},
    {"'collision': {'layer': 'Collisions', 'blockingValues': [3]}", "the value 3 of the layer"},
    {"'collision': {'layer': 'Collisions', 'blockingValues': ['lava']}", "the value \"lava\" of the layer"},
    {"'collision': {'layer': 'Hazards'}", "the level \"A\" lacks the collision layer \"Hazards\""},
    {"'ignore': ['Lump']", "a.ldtk:1: the rules name the entity \"Lump\", which matches nothing; the project "
                           "has \"Hero\", \"Lamp\""},
    {"'warps': {'type': 'Stairs'}",
     "field \"destination\", which matches nothing; the project has \"to\", \"needs\""},
};

START_TEST(a_rule_that_matches_nothing_is_refused)
{
    write_level(walls("0,0,0,0"));
    use_rules(text_of("{'ldtk': {%s}}", idle_rules[_i][0]));
    assert_refused("a.ldtk", idle_rules[_i][1]);
}
END_TEST

START_TEST(unclear_collision_lists_the_candidates)
{
    write_json(
        "a.ldtk",
        text_of("{'defs': {'layers': [{'__type': 'IntGrid', 'identifier': 'Upper'}, {'__type': 'IntGrid', "
                "'identifier': 'Lower'}]}, 'levels': [%s]}",
                level("A", -1, -1, 0, "")));
    assert_refused("a.ldtk", "its IntGrid layers are \"Upper\" [none], \"Lower\" [none]");
}
END_TEST

START_TEST(a_changed_byte_is_read_or_refused)
{
    size_t size;
    write_project(
        "Free",
        level("A", 16, 0, 1, with_entities(entity("Teleport", 0, 0, "destination", "{'entityIid': 'x'}"))),
        NULL);
    char *text = read_file("a.ldtk", &size);
    for (size_t i = 0; i < size; i++) {
        char original = text[i];
        text[i] = "9x"[_i];
        write_bytes("a.ldtk", text, size);
        text[i] = original;
        sink = (memory_sink){.reading = sink.reading, .arena = sink.arena, .names = sink.names};
        ws_status status = ws__read_source(&sink.reading, "a.ldtk", &sink.error);
        ck_assert_msg(status == WS_OK || strstr(sink.error.message, "a.ldtk"), "%s", sink.error.message);
    }
    free(text);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("ldtk");
    TCase *tests = sink_case(suite, "ldtk");
    tcase_add_loop_test(tests, levels_of_one_depth_share_a_plane, 0, 3);
    tcase_add_test(tests, depths_and_linear_levels_are_maps_of_their_own);
    tcase_add_test(tests, the_space_between_levels_costs_nothing);
    tcase_add_test(tests, overlapping_and_misplaced_levels_get_warnings);
    tcase_add_test(tests, collision_follows_the_rules_or_says_what_it_took);
    tcase_add_test(tests, old_files_list_only_their_painted_cells);
    tcase_add_test(tests, layers_and_entities_are_sampled_onto_the_finest_grid);
    tcase_add_test(tests, entities_are_markers_with_their_lines);
    tcase_add_test(tests, references_resolve_across_worlds);
    tcase_add_test(tests, rules_say_what_entities_are);
    tcase_add_test(tests, levels_may_have_files_of_their_own);
    tcase_add_loop_test(tests, a_damaged_layer_is_refused, 0, WS_COUNT_OF(damaged));
    tcase_add_loop_test(tests, a_rule_that_matches_nothing_is_refused, 0, WS_COUNT_OF(idle_rules));
    tcase_add_test(tests, unclear_collision_lists_the_candidates);
    tcase_add_loop_test(tests, a_changed_byte_is_read_or_refused, 0, 2);
    return suite;
}
