#include "tests/partition/memory_sink.h"

#include <sys/stat.h>

START_TEST(has_defaults)
{
    ws_rules rules = resolve_rules(NULL, NULL, "hall");
    ck_assert(rules.max_occlusion_cap == 3 && rules.min_reuse_permille == 800 && rules.reuse_window == 0);
    ck_assert(rules.min_pocket_tiles == 1 && rules.tile_w == 32 && rules.tile_h == 16 && rules.grid_w == 0);
    ck_assert_str_eq(ws__camera_rule_name(rules.camera.rule), "sightline");
    ck_assert(rules.camera.dx == 1 && rules.camera.dy == 1 && rules.camera.rise == 1 &&
              rules.camera.range == 32);
    ck_assert(rules.agent.neighbours == 4 && !rules.agent.step_up && !rules.agent.max_drop &&
              !rules.agent.height);
    ck_assert(!rules.modules.count && !rules.project_json);
}
END_TEST

START_TEST(reads_every_setting)
{
    ws_rules rules =
        resolve_rules(NULL,
                      "{'$schema': 'x', 'maxOcclusionCap': 9, 'minReusePermille': 10, 'reuseWindow': 16,"
                      "'minPocketTiles': 5000000000, 'tileW': 64, 'tileH': 33, 'grid': {'w': 3, 'h': 2},"
                      "'camera': {'rule': 'column', 'toward': [0, -1], 'rise': 2, 'range': 1024},"
                      "'agent': {'neighbours': 8, 'stepUp': 2.0, 'maxDrop': 7, 'height': 3},"
                      "'project': '客栈', 'specVersion': 2, 'scenes': [{'rows': 'never looked at'}]}",
                      "hall");
    ck_assert(rules.max_occlusion_cap == 9 && rules.min_reuse_permille == 10 && rules.reuse_window == 16);
    ck_assert(rules.min_pocket_tiles == 5000000000 && rules.tile_w == 64 && rules.tile_h == 33);
    ck_assert(rules.grid_w == 3 && rules.grid_h == 2 && rules.camera.rule == WS_CAMERA_COLUMN);
    ck_assert(rules.camera.dx == 0 && rules.camera.dy == -1 && rules.camera.rise == 2 &&
              rules.camera.range == 1024);
    ck_assert(rules.agent.neighbours == 8 && rules.agent.step_up == 2);
    ck_assert(rules.agent.max_drop == 7 && rules.agent.height == 3);
    ck_assert_str_eq(rules.project_json, "\"客栈\"");
    ck_assert_str_eq(rules.spec_version_json, "2");
    ck_assert_ptr_null(strstr(sink.reading.rules_json, "scenes"));
    ck_assert_str_eq(sink.warnings, "");
}
END_TEST

START_TEST(dependent_defaults_follow_the_final_values)
{
    static const char column[] = "{'camera': {'rule': 'column', 'range': 0}, 'agent': {'stepUp': 1}}";
    ws_rules rules = resolve_rules(column, "{'camera': {'rule': 'sightline'}, 'agent': {'stepUp': 5}}", "m");
    ck_assert(rules.camera.range == 32 && rules.agent.max_drop == 5);
    ck_assert_uint_eq(resolve_rules(NULL, "{'camera': {'rule': 'column'}}", "m").camera.range, 0);
    ck_assert_uint_eq(
        resolve_rules("{'camera': {'range': 7}}", "{'camera': {'rule': 'column'}}", "m").camera.range, 7);
    ck_assert_int_eq(
        resolve_rules("{'agent': {'maxDrop': 0}}", "{'agent': {'stepUp': 5}}", "m").agent.max_drop, 0);
    const char *endless = use_rules("{'camera': {'range': 0}}").json;
    ck_assert_int_eq(ws__rules_resolve(NULL, endless, "m", &sink.arena, &rules, &sink.error), WS_BAD_INPUT);
    assert_contains(sink.error.message, "the map \"m\" a camera.range of 0");
}
END_TEST

START_TEST(layers_apply_in_order)
{
    static const char defaults[] = "{'tileW': 2, 'tileH': 2, 'maps': {'cave*': {'tileW': 3, 'tileH': 3}}}";
    static const char json[] =
        "{'maps': {'cave?': {'tileW': 5}, '*2': {'tileW': 6}, 'a[1]': {'tileW': 7}}, 'tileW': 4}";
    ck_assert_int_eq(resolve_rules(defaults, json, "hall").tile_h, 2);
    ck_assert_int_eq(resolve_rules(defaults, json, "cave").tile_h, 3);
    ck_assert_int_eq(resolve_rules(defaults, json, "cave").tile_w, 4);
    ck_assert_int_eq(resolve_rules(defaults, json, "cave1").tile_w, 5);
    ck_assert_int_eq(resolve_rules(defaults, json, "cave2").tile_w, 6);
    ck_assert_int_eq(resolve_rules(defaults, json, "a[1]").tile_w, 7);
}
END_TEST

START_TEST(modules_merge_key_by_key)
{
    ws_rules rules =
        resolve_rules("{'modules': [{'id': 'wall', 'walkable': false, 'color': [1, 2, 3]},"
                      "{'id': 'gate', 'walkable': true, 'requires': 'red', 'exitTo': []}]}",
                      "{'modules': [{'id': 'wall', 'blockHeight': 4}, {'id': 'vague', 'blockHeight': 1},"
                      "{'id': 'gate', 'requires': null, 'exitTo': null, 'color': '#0A0b0c'},"
                      "{'id': 'ledge', 'walkable': true, 'enterFrom': ['north', 'west'], 'requires': 'boots',"
                      " 'cost': 15, 'memory': 4096}]}",
                      "m");
    const ws_module *wall = ws__rules_module(&rules, "wall"), *gate = ws__rules_module(&rules, "gate");
    const ws_module *ledge = ws__rules_module(&rules, "ledge");
    ck_assert(!wall->traits.walkable && wall->traits.block_height == 4 && wall->color[2] == 3);
    ck_assert(!gate->key && !gate->traits.fenced && gate->traits.exit_to == WS_ALL_SIDES &&
              gate->color[0] == 10);
    ck_assert(ledge->traits.fenced && ledge->traits.enter_from == (WS_NORTH | WS_WEST));
    ck_assert_uint_eq(ledge->traits.exit_to, WS_ALL_SIDES);
    ck_assert_str_eq(ledge->key, "boots");
    ck_assert_ptr_null(ws__rules_module(&rules, "vague"));
}
END_TEST

START_TEST(reader_settings_follow_only_the_legend)
{
    const char *first = resolve_rules(NULL, "{'legend': {'a': 'x', '#FF0000': null}}", "m").reader_settings;
    const char *same =
        resolve_rules("{'legend': {'#ff0000': 'y'}}",
                      "{'legend': {'#ff0000': null, 'a': 'x'}, 'modules': [{'id': 'x', 'walkable': true}]}",
                      "m")
            .reader_settings;
    ck_assert_str_eq(first, same);
    ck_assert_str_ne(first,
                     resolve_rules(NULL, "{'legend': {'a': 'y', '#FF0000': null}}", "m").reader_settings);
}
END_TEST

START_TEST(warns_of_unknown_keys)
{
    use_rules("{'maxOclusionCap': 1,\n'maps': {'a*': {'agent': {'neighbors': 8}}},\n"
              "'modules': [{'id': 'a', 'Walkable': true}]}");
    assert_contains(sink.warnings,
                    "rules.json:1: maxOclusionCap: the unknown key \"maxOclusionCap\" is ignored; "
                    "the nearest known key is \"maxOcclusionCap\"");
    assert_contains(sink.warnings, "rules.json:2: maps[\"a*\"].agent.neighbors:");
    assert_contains(sink.warnings, "known key is \"neighbours\"");
    assert_contains(sink.warnings, "known key is \"walkable\"");
}
END_TEST

START_TEST(lists_the_keys_when_none_is_near)
{
    use_rules("{'view': {'budget': 5}, 'streaming': {'budget': 5}, 'zzz': 1}");
    assert_contains(sink.warnings, "view.budget: the unknown key \"budget\" is ignored; "
                                   "a key here is one of \"planes\", \"cost\", ");
    assert_contains(sink.warnings, "one of \"memory\", \"range\" or \"fewTiles\"");
    assert_contains(sink.warnings, "\"cn\" or \"$schema\"");
    ck_assert_ptr_null(strstr(sink.warnings, "nearest"));
}
END_TEST

START_TEST(reads_markers_and_links)
{
    ws_places places =
        use_rules("{'markers': [{'id': 'key', 'kind': 'item', 'map': 'hall', 'at': [-1, 2, 3], 'reach': 2, "
                  "'grants': 'red'},\n"
                  "{'kind': 'KeepOut', 'at': [4, 5], 'size': [6, 7]}],\n"
                  "'links': [{'id': 'stairs', 'from': {'map': 'a', 'at': [1, 2], 'size': [3, 4]},"
                  "'to': {'map': 'b', 'at': [5, 6, -7]}, 'twoWay': true, 'requires': 'red'}]}")
            .places;
    const ws_marker *key = &places.markers.items[0], *zone = &places.markers.items[1];
    const ws_link *link = &places.links.items[0];
    ck_assert(key->spot.at.x == -1 && key->spot.at.z == 3 && key->spot.has_z && key->reach == 2 &&
              key->width == 1);
    ck_assert_str_eq(key->grants, "red");
    ck_assert(!zone->spot.map && !zone->spot.has_z && zone->width == 6 && zone->height == 7 &&
              !zone->replaceable);
    ck_assert_str_eq(zone->kind, "keepOut");
    ck_assert_str_eq(zone->id, "keepOut@4,5");
    ck_assert(zone->origin.line == 2 && link->origin.line == 3 && link->two_way && link->width == 3);
    ck_assert(link->from.at.y == 2 && !link->from.has_z && link->to.at.z == -7 && link->to.has_z);
    ck_assert_str_eq(link->to.map, "b");
    ck_assert_str_eq(link->key, "red");
    ck_assert_str_eq(sink.reading.rules_json, "{}");
}
END_TEST

static const char *const marker_tables[] = {
    "map,x,y,name,reach\nhall,1,-2,\"Bo, \"\"the\"\" cook\",\nhall,3,4,,0\n",
    "\xEF\xBB\xBFNPCs of the inn\r\n\r\nReach; Name ;Y;X;MAP;\r\n;Bo, \"the\" "
    "cook;-2.0;1;hall;\r\n0;;4;3;hall;\r\n;;;;;\r\n",
    "x\ty\tmap\tname\treach\r1\t-2\thall\tBo, \"the\" cook\r3\t4\thall\t\t0",
    "sep=|\nmap|x|y|id|reach\nhall|1|-2|Bo, \"the\" cook\nhall|3|4||0\n\n\n",
};

START_TEST(reads_markers_from_csv_beside_the_rules)
{
    ws_rules_file file;
    ws_error error;
    ck_assert_int_eq(mkdir("数据", 0700), 0);
    write_text("数据/npcs.csv", marker_tables[_i]);
    write_json("数据/r.json", "{'markers': [{'file': 'npcs.csv', 'reach': 3, 'kind': 'npc'}]}");
    assert_ok(ws__rules_read("数据/r.json", sink.reading.observer, &sink.arena, &file, &error));
    const ws_marker *markers = file.places.markers.items;
    ck_assert_uint_eq(file.places.markers.count, 2);
    ck_assert_str_eq(markers[0].id, "Bo, \"the\" cook");
    ck_assert_str_eq(markers[1].id, "npc@hall:3,4");
    ck_assert(markers[0].spot.at.x == 1 && markers[0].spot.at.y == -2 && !markers[0].spot.has_z);
    ck_assert(markers[0].reach == 3 && markers[1].reach == 0);
    ck_assert_str_eq(markers[0].origin.file, "数据/npcs.csv");
    ck_assert_uint_eq(markers[0].origin.line, ((uint64_t[]){2, 4, 2, 3})[_i]);
    ck_assert_str_eq(sink.warnings, "");
}
END_TEST

START_TEST(reads_links_from_csv)
{
    write_text("doors.csv",
               "from_map,from_x,from_y,to_map,to_x,to_y,Two Way,require\na,1,2,b,3,4,NO,red\na,5,6,b,7,8\n");
    ws_places places = use_rules("{'links': ['doors.csv', {'file': 'doors.csv', 'twoWay': true}]}").places;
    const ws_link *links = places.links.items;
    ck_assert_uint_eq(places.links.count, 4);
    ck_assert(!links[0].two_way && !links[1].two_way && !links[2].two_way && links[3].two_way);
    ck_assert(links[1].from.at.x == 5 && links[1].to.at.y == 8 && links[1].width == 1 && !links[0].key);
    ck_assert_str_eq(links[1].to.map, "b");
    assert_contains(
        sink.warnings,
        "doors.csv:1: the unknown column \"require\" is ignored; the nearest known one is \"requires\"");
}
END_TEST

START_TEST(reads_csv_in_windows_1252)
{
    write_text("doors.csv",
               "from_x,from_y,to_x,to_y,requires\n1,2,3,4,\"cl\xE9 \x80\x9F\"\n1,2,3,4,clé €Ÿ\n");
    ws_places places = use_rules("{'links': ['doors.csv']}").places;
    ck_assert_str_eq(places.links.items[0].key, "clé €Ÿ");
    ck_assert_str_eq(places.links.items[1].key, "clé €Ÿ");
}
END_TEST

START_TEST(a_field_may_outgrow_its_limit_as_it_is_recoded)
{
    ws_rules_file file;
    char text[2048] = "x,y,name\n1,2,";
    memset(text + strlen(text), 0x80, 1400);
    write_text("m.csv", text);
    write_json("r.json", "{'markers': ['m.csv']}");
    ck_assert_int_eq(ws__rules_read("r.json", NULL, &sink.arena, &file, &sink.error), WS_BAD_INPUT);
    assert_contains(sink.error.message, "m.csv:2: column 3 is longer than the limit");
}
END_TEST

/* The rules, the content of m.csv, and the message. */
static const char *const bad_rules[][3] = {
    {"[]", "", "r.json:1: expected an object of rules"},
    {"{'tileW': '32'}", "", "tileW: expected a whole number from 1 to 65536, but found the text \"32\""},
    {"{'minReusePermille': 1001}", "", "from 0 to 1000, but found 1001"},
    {"{'maxOcclusionCap': 2.5}", "", "but found 2.5"},
    {"{'maxOcclusionCap': 1e999}", "", "but found a huge number"},
    {"{'reuseWindow': 12}", "", "a power of two from 4 to 256"},
    {"{'reuseWindow': 2}", "", "a power of two from 4 to 256"},
    {"{'camera': {'rule': 'iso'}}", "", "camera.rule: expected \"off\", \"column\" or \"sightline\""},
    {"{'camera': {'toward': [0, 0]}}", "", "camera.toward: [0, 0] is no direction"},
    {"{'camera': {'toward': [1, 2]}}", "", "camera.toward[1]: expected a whole number from -1 to 1"},
    {"{'camera': {'range': 1025}}", "", "from 0 to 1024"},
    {"{'camera': {'rule': 'sightline', 'range': 0}}", "", "camera.range: only the rule \"column\""},
    {"{'agent': {'neighbours': 6}}", "", "expected 4 or 8"},
    {"{'grid': {'w': 3}}", "", "grid: \"h\" is missing"},
    {"{'modules': [{'id': 'a'},\n{'id': 'a'}]}", "",
     "r.json:2: modules[1]: two modules have the id \"a\", the first on line 1"},
    {"{'modules': [{'walkable': true}]}", "", "modules[0]: \"id\" is missing"},
    {"{'modules': [{'id': 'a', 'walkable': 1}]}", "", "expected true or false, but found 1"},
    {"{'modules': [{'id': 'a', 'exitTo': ['up']}]}", "", "modules[0].exitTo[0]: expected \"north\""},
    {"{'modules': [{'id': 'a', 'color': [0, 0, 256]}]}", "", "color[2]"},
    {"{'modules': [{'id': 'a', 'cost': -1}]}", "", "a whole number from 0"},
    {"{'legend': {'#': 1}}", "", "legend[\"#\"]: expected the id of a module"},
    {"{'legend': {'#ffffff': 'a', '#FFFFFF': 'b'}}", "", "the colour #ffffff is given twice"},
    {"{'maps': {'a': {'markers': []}}}", "", "maps.a.markers: \"markers\" cannot differ by map"},
    {"{'maps': {'a': {'tileW': 0}}}", "", "maps.a.tileW: expected"},
    {"{'markers': [{'at': [1]}]}", "", "markers[0].at: expected [x, y] or [x, y, z], but found a list of 1"},
    {"{'markers': [{'at': [2147483648, 0]}]}", "", "but found 2147483648"},
    {"{'markers': [{'at': [2147483647, 0], 'size': [2, 1]}]}", "", "passes the largest coordinate"},
    {"{'links': [{'from': {'at': [0, 0]}}]}", "", "links[0]: \"to\" is missing"},
    {"{'links': ['none.csv']}", "", "r.json:1: links[0]: none.csv: cannot open it"},
    {"{'links': ['m.csv']}", "from_x,from_y,to_x,to_y,two_way\n1,1,2,2,maybe", "expected true or false"},
    {"{'markers': ['m.csv']}", "map,x\na,1\n",
     "m.csv:1: no header row with the column \"y\"; this row has \"map\", \"x\"; start"},
    {"{'links': ['m.csv']}", "Doors\n\nx,y,to_x,to_y\n1,1,2,2\n",
     "m.csv:3: no header row with the column \"from_x\"; this row has \"x\", \"y\", \"to_x\", \"to_y\";"},
    {"{'markers': ['m.csv']}", "\n1,2\n3,4\n",
     "m.csv:2: no header row with the column \"x\"; this row has \"1\", \"2\";"},
    {"{'markers': ['m.csv']}", ",,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,,a",
     "\"\", ...; start the file"},
    {"{'markers': ['m.csv']}", "\n", "m.csv: no header row; start the file with"},
    {"{'markers': ['m.csv']}", "x,y,X\n", "m.csv:1: two columns are named \"x\""},
    {"{'markers': ['m.csv']}", "x,y\n1,2\n1,n/a\n", "m.csv:3: column \"y\": expected a whole number"},
    {"{'markers': ['m.csv']}", "x,y\n,2\n", "m.csv:2: the column \"x\" is empty"},
    {"{'markers': ['m.csv']}", "x,y,name\n1,2,a,b\n", "m.csv:2: 4 fields, but the header has 3"},
    {"{'markers': ['m.csv']}", "x,y,name\n1,2,\"a\n", "m.csv:2: column 3 opens a quote"},
};

START_TEST(refuses_bad_rules)
{
    ws_rules_file file;
    write_json("r.json", bad_rules[_i][0]);
    write_text("m.csv", bad_rules[_i][1]);
    ck_assert_int_eq(ws__rules_read("r.json", NULL, &sink.arena, &file, NULL), WS_BAD_INPUT);
    ck_assert_int_eq(ws__rules_read("r.json", NULL, &sink.arena, &file, &sink.error), WS_BAD_INPUT);
    assert_contains(sink.error.message, bad_rules[_i][2]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("rules");
    TCase *tests = sink_case(suite, "rules");
    tcase_add_test(tests, has_defaults);
    tcase_add_test(tests, reads_every_setting);
    tcase_add_test(tests, dependent_defaults_follow_the_final_values);
    tcase_add_test(tests, layers_apply_in_order);
    tcase_add_test(tests, modules_merge_key_by_key);
    tcase_add_test(tests, reader_settings_follow_only_the_legend);
    tcase_add_test(tests, warns_of_unknown_keys);
    tcase_add_test(tests, lists_the_keys_when_none_is_near);
    tcase_add_test(tests, reads_markers_and_links);
    tcase_add_loop_test(tests, reads_markers_from_csv_beside_the_rules, 0, WS_COUNT_OF(marker_tables));
    tcase_add_test(tests, reads_links_from_csv);
    tcase_add_test(tests, reads_csv_in_windows_1252);
    tcase_add_test(tests, a_field_may_outgrow_its_limit_as_it_is_recoded);
    tcase_add_loop_test(tests, refuses_bad_rules, 0, WS_COUNT_OF(bad_rules));
    return suite;
}
