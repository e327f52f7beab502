/* The grids that are text or PGM, telling formats apart, and folders. */
#include "tests/partition/memory_sink.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define MODULES "'modules': [{'id': 'floor', 'walkable': true}, {'id': 'wall', 'walkable': false}]"
#define WRITE_BINARY(path, literal) write_bytes(path, literal, sizeof(literal) - 1)

static const char numbered[] =
    "{" MODULES ", 'legend': {'0': 'floor', '1': 'wall', '300': 'wall', '-1': null}}";

/* The name, the content and the picture. */
static const char *const good_files[][3] = {
    {"a.map", "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n", ".GS@/OTW."},
    {"a.txt", "\xEF\xBB\xBFtype octile\r\nwidth 2\r\nheight 2\r\nmap\r\n.@ \r\n\r\n@.\r\n\r\n", ".@/@."},
    {"a.MAP", "Height 1\nWidth 2\nmap\n.@", ".@"},
    {"a.pgm", "P2\n# by hand\n3 2 # size\n1\n0 1 0\n1 1 # more\n0\n", "fwf/wwf"},
    {"a.png", "\xEF\xBB\xBFP2\r\n2 1\r\n65535\r\n300 0", "wf"},
    {"a.csv", "0,1,0\n1,1,0\n", "fwf/wwf"},
    {"a.csv",
     "\xEF\xBB\xBF"
     "0;1;0;\r\n \r\n1;1;0\r\n;;;\r\n\r\n",
     "fwf/wwf"},
    {"a.txt", "0\t1\t0\r1\t1\t0", "fwf/wwf"},
    {"a.CSV", "Level 1\nExported,2024\n\n\"0\", 1.0 ,floor\nwall,1e0,+0\n", "fwf/wwf"},
    {"a.csv", "-1,1,0\n300,-1,0\n", " wf/w f"},
    {"a.csv", "0\n1\n", "f/w"},
};

START_TEST(reads_text_grids)
{
    use_rules(numbered);
    write_text(good_files[_i][0], good_files[_i][1]);
    import_ok(good_files[_i][0]);
    ck_assert_str_eq(picture_of(0), good_files[_i][2]);
    ck_assert_str_eq(sink.maps.items[0].id, "a");
    ck_assert_int_eq(strstr(sink.warnings, "above line 4 is taken for a title") != NULL,
                     good_files[_i][1][0] == 'L');
}
END_TEST

/* The name, the content and the message. */
static const char *const bad_files[][3] = {
    {"a.map", "type octile\nheight 2\nwidth 3\nmap\n...\n..\n",
     "a.map:6: row 1 has 2 characters, but the header's width is 3"},
    {"a.map", "type octile\nheight 1\nwidth 3\nmap\n....\n", "a.map:5: row 0 has 4 characters"},
    {"a.map", "type octile\nheight 2\nwidth 3\nmap\n...\n", "the file ends after 1 of its 2 rows"},
    {"a.map", "type octile\nheight 1\nwidth 3\nmap\n...\n...\n",
     "a.map:6: more rows than the header's height of 1"},
    {"a.map", "type octile\nheight 1\nwidth 3\nmap\n.x.\n",
     "a.map:5: tile (1, 0): the character \"x\" is not in the legend"},
    {"a.map", "type octile\nheight 1\nwidth 3\nmap\n.é\n", "the byte 0xc3 is not an ASCII character"},
    {"a.map", "type octile\nheight 9999999\nwidth 9999999\nmap\n.", "but the file has only 46 bytes"},
    {"a.map", "type octile\nheight 0\nwidth 3\nmap\n", "a size of 3 x 0"},
    {"a.map", "type octile\nheight two\n", "a.map:2: expected a whole number after \"height\""},
    {"a.map", "// a Quake map\n", "a.map:1: expected the Moving AI header"},
    {"a.pgm", "P5 4 4 255\n\1\1\1\1\1", "a.pgm: the image is truncated: it holds at most 1 of its 4 rows"},
    {"a.pgm", "P5 16777216 2147483647 65535\n\1", "truncated"},
    {"a.pgm", "P2 16777216 2147483647 255\n1", "truncated"},
    {"a.pgm", "P5 16777217 1 255\n\1", "a size of 16777217 x 1"},
    {"a.pgm", "P5 99999999999999999999999 1 255\n\1", "16,777,216 tiles wide"},
    {"a.pgm", "P5 1 1 65536\n\1", "PGM allows 1 to 65535"},
    {"a.pgm", "P5\n4", "line 2: the PGM header is damaged"},
    {"a.pgm", "P5 2 1 255\n\1\7", "a.pgm: pixel (1, 0): the value \"7\" is not in the legend"},
    {"a.pgm", "P5 2 1 3\n\1\7", "the value 7 is above the image's largest, 3"},
    {"a.pgm", "P5 2 1 255\n\1\1\1\1", "more data follows its 2 x 1 pixels"},
    {"a.pgm", "P2 2 2 1\n0 1\n1 x\n", "line 3: pixel (1, 1) is not a whole number from 0 to 1"},
    {"a.pgm", "P2 2 2 1\n0 1\n1", "at most 1 of its 2 rows"},
    {"a.pgm", "P6 1 1 255\nabc", "not a PGM image"},
    {"a.csv", "0,1\n0\n", "a.csv:2: this row has 1 values, but the first has 2"},
    {"a.csv", "0,1\n\n0,1,0\n", "a.csv:3: this row has 3 values"},
    {"a.csv", "0,1\n0,7\n", "a.csv:2: column 2, tile (1, 1): the value \"7\" is not in the legend"},
    {"a.csv", "0,1,0\n0,,1\n", "a.csv:2: column 2, tile (1, 1): the empty field \"\" is not in the legend"},
    {"a.csv", "n/a,1\n0,1\n", "a.csv:1: column 1: the value \"n/a\" is not in the legend"},
    {"a.csv", "-1,-1\n", "has no tiles"},
    {"a.csv", ",,\n", "a.csv: the file has no tiles"},
    {"a.csv", " \n", "a.csv: the file is empty"},
    {"a.png", "GIF89a and so on", "cannot decode it as PNG"},
    {"notes.txt", "Dear level designer", "notes.txt: this is no map in a known format"},
};

START_TEST(refuses_bad_grids)
{
    use_rules(numbered);
    write_text(bad_files[_i][0], bad_files[_i][1]);
    assert_refused(bad_files[_i][0], bad_files[_i][2]);
}
END_TEST

START_TEST(moving_ai_characters_are_modules_that_a_legend_may_remap)
{
    write_text("城.v2.map", "type octile\nheight 1\nwidth 3\nmap\n.@T\n");
    use_rules("{" MODULES ", 'legend': {'T': 'wall'}}");
    import_ok("城.v2.map");
    ws_rules rules = rules_of(0);
    ck_assert_str_eq(picture_of(0), ".@w");
    ck_assert_str_eq(sink.maps.items[0].id, "城.v2");
    ck_assert_int_eq(rules.camera.rule, WS_CAMERA_SIGHTLINE);
    for (const char *c = ".GS@OTW"; *c; c++) {
        const ws_module *module = ws__rules_module(&rules, (char[]){*c, '\0'});
        ck_assert(module->traits.walkable == (strchr(".GS", *c) != NULL) && module->traits.block_height == 0);
    }
}
END_TEST

START_TEST(empty_fields_are_tiles_if_the_legend_says_so)
{
    use_rules("{" MODULES ", 'legend': {'': 'floor', 'x': 'wall'}}");
    write_text("a.csv", ",x,\n,,\n\nx,,x\n");
    import_ok("a.csv");
    ck_assert_str_eq(picture_of(0), "fwf/fff/wfw");
}
END_TEST

START_TEST(reads_binary_pgm)
{
    WRITE_BINARY("mask.pgm", "P5\r\n2 2\r\n255\r\n\xFF\0\0\xFF");
    import_ok("mask.pgm");
    ck_assert_str_eq(picture_of(0), "fw/wf");
    WRITE_BINARY("grey.pgm", "P5 2 1 255\n\0\x80");
    assert_refused("grey.pgm",
                   "pixel (1, 0): without a legend or --as heightmap, an image must be pure black and white");
    use_rules("{'legend': {'0': 'floor', '300': 'wall', '10': 'wall'}}");
    WRITE_BINARY("deep.pgm", "P5 3 1 65535\n\0\0\x01\x2C\0\0");
    import_ok("deep.pgm");
    ck_assert_str_eq(picture_of(0), "fwf");
    WRITE_BINARY("ten.pgm", "P5 2 1 255\r\n\0");
    import_ok("ten.pgm");
    ck_assert_str_eq(picture_of(0), "wf");
}
END_TEST

/* Absent but for a wall in each row, whose place moves from row to row. */
static void write_sparse_pgm(uint32_t width, uint32_t height)
{
    FILE *file = fopen("wide.pgm", "wb");
    uint8_t *row = WS_NEW(&sink.arena, uint8_t, width);
    fprintf(file, "P5 %u %u 255\n", width, height);
    for (uint32_t y = 0; y < height; y++) {
        row[width - 1 - y * 311 % width] = 1;
        fwrite(row, 1, width, file);
        row[width - 1 - y * 311 % width] = 0;
    }
    ck_assert_int_eq(fclose(file), 0);
    use_rules("{'legend': {'0': null, '1': 'wall'}}");
    sink.reading.cell_side = 256;
}

START_TEST(a_very_wide_map_goes_through_a_temporary_file)
{
    enum {
        WIDTH = 82001,
        HEIGHT = 259
    };
    write_sparse_pgm(WIDTH, HEIGHT);
    ck_assert(mkdir("spill", 0700) == 0 && setenv("TMPDIR", "spill", 1) == 0);
    import_ok("wide.pgm");
    ck_assert_uint_eq(sink.maps.items[0].tiles, HEIGHT);
    for (uint32_t y = 0; y < HEIGHT; y++)
        ck_assert_str_eq(module_at(&sink.maps.items[0], WIDTH - 1 - y * 311 % WIDTH, y), "wall");
    ck_assert_int_eq(rmdir("spill"), 0);
    ck_assert_int_eq(ws__read_source(&sink.reading, "wide.pgm", &sink.error), WS_IO_FAILED);
    assert_contains(sink.error.message, "TMPDIR");
    write_sparse_pgm(65536, 256);
    import_ok("wide.pgm");
}
END_TEST

START_TEST(the_observer_can_stop_an_import)
{
    write_sparse_pgm(4096, 1024);
    sink.stop_at_tile = 1;
    ck_assert_int_eq(ws__read_source(&sink.reading, "wide.pgm", &sink.error), WS_INTERRUPTED);
    ck_assert(sink.progress.done < sink.progress.total && sink.progress.total == 4096 * 1024);
}
END_TEST

START_TEST(a_format_can_be_named)
{
    use_rules(numbered);
    write_text("a.dat", "wall,floor\n");
    assert_refused("a.dat", "name the format with --as");
    sink.reading.format = "csv";
    import_ok("a.dat");
    ck_assert_str_eq(picture_of(0), "wf");
    sink.reading.format = "bmp";
    assert_refused("a.dat", "unknown format \"bmp\"; choose one of ldtk, tiled, ");
    sink.reading.format = NULL;
    assert_refused("none.map", "none.map: cannot open it");
    WRITE_BINARY("w.wsdb", "SQLite format 3\0...");
    assert_refused("w.wsdb", "a database, not a map");
}
END_TEST

START_TEST(reads_the_maps_of_a_folder_in_the_order_of_their_paths)
{
    ck_assert(mkdir("w", 0700) == 0 && mkdir("w/b", 0700) == 0 && mkdir("w/.git", 0700) == 0);
    ck_assert_int_eq(symlink("..", "w/b/up"), 0);
    use_rules(numbered);
    write_json("w/rules.json", numbered);
    write_text("w/npcs.csv", "NPCs\nmap,x,y\na,0,1\n");
    write_text("w/notes.txt", "0,1\n");
    write_text("w/.git/hidden.csv", "0,1\n");
    assert_refused("w", "w: the folder holds no maps; they are found by their extensions (.ldtk, .tmx, ");
    write_text("w/c.csv", "0,1\n");
    write_text("w/b/inner.pgm", "P2 1 1 1 1");
    write_json("w/b.json", "{'scenes': [{'id': 'hall', 'rows': ['00']}]}");
    import_ok("w/");
    ck_assert_uint_eq(sink.maps.count, 3);
    ck_assert_str_eq(sink.maps.items[0].id, "hall");
    ck_assert_str_eq(sink.maps.items[1].source.path, "w/b/inner.pgm");
    ck_assert_str_eq(picture_of(2), "fw");
    assert_contains(sink.warnings, "w/npcs.csv: passed over");
    assert_contains(sink.warnings, "w/rules.json: passed over");
    write_text("w/d.csv", "lava,lava\n0,1\n");
    assert_refused("w", "w/d.csv:1: column 1: the value \"lava\"");
    write_json("w/a.json", "{'scenes': [}");
    assert_refused("w", "w/a.json:1:13: not valid JSON");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("grids");
    TCase *tests = sink_case(suite, "grids");
    tcase_add_loop_test(tests, reads_text_grids, 0, WS_COUNT_OF(good_files));
    tcase_add_loop_test(tests, refuses_bad_grids, 0, WS_COUNT_OF(bad_files));
    tcase_add_test(tests, moving_ai_characters_are_modules_that_a_legend_may_remap);
    tcase_add_test(tests, empty_fields_are_tiles_if_the_legend_says_so);
    tcase_add_test(tests, reads_binary_pgm);
    tcase_add_test(tests, a_very_wide_map_goes_through_a_temporary_file);
    tcase_add_test(tests, the_observer_can_stop_an_import);
    tcase_add_test(tests, a_format_can_be_named);
    tcase_add_test(tests, reads_the_maps_of_a_folder_in_the_order_of_their_paths);
    return suite;
}
