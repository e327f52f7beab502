/* The Tiled reader on small files: encodings, collision, modules, objects, worlds and bad input. */
#include "tests/partition/memory_sink.h"

#include <stdio.h>
#include <sys/stat.h>

/* Tiles are 10 pixels. In the tileset "t", gid 3 collides, 4 has a shape in its left half, and 5 neither. */
#define TILESET                                                                                            \
    "<tileset firstgid='1' name='t' tilewidth='10' tileheight='10' tilecount='9'><image source='t.png'/>"  \
    "<tile id='2'><properties><property name='Collides' value='true'/></properties></tile>"                \
    "<tile id='3'><objectgroup><object width='5' height='10'/></objectgroup></tile>"                       \
    "<tile id='4' class='chest'><properties><property name='collides' value='false'/></properties></tile>" \
    "</tileset>\n"
#define MAP_WITH(attributes, content) \
    "<map tilewidth='10' tileheight='10' " attributes ">" TILESET content "</map>"
#define MAP(content) MAP_WITH("width='4' height='2'", content)
#define ENCODED(attributes, data) "<layer name='Collision'><data " attributes ">" data "</data></layer>"
#define LAYER_WITH(attributes, csv) "<layer " attributes "><data encoding='csv'>" csv "</data></layer>"
#define LAYER(name, csv) LAYER_WITH("name='" name "'", csv)
#define OBJECTS(objects) "<objectgroup name='Things'>" objects "</objectgroup>"
#define PROPERTY(name, value) "<property name='" name "' value='" value "'/>"
#define OBJECT(attributes, properties) \
    "<object " attributes "><properties>" properties "</properties></object>"
#define JSON_MAP(layers)                                                                    \
    "{'height': 2, 'layers': [" layers "], 'tileheight': 10, 'tilewidth': 10, 'width': 4, " \
    "'tilesets': [{'firstgid': 1, 'name': 't', 'tileproperties': {'2': {'collides': true}}}]}"
#define JSON_LAYER(members) "{'type': 'tilelayer', 'name': 'Collision', " members "}"
#define TILED(settings) "{'tiled': {" settings "}}"

enum {
    REACH = 16 /* the tiles that are watched lie within this of (0, 0) */
};

static ws_piece watched[2 * REACH][2 * REACH];
static const ws_sink *keeping_sink;

/* The memory sink keeps modules, but not what the source overrides. */
static ws_status watch_cell(void *context, const ws_cell *cell, ws_error *error)
{
    for (uint32_t y = 0; y < cell->side; y++) {
        for (uint32_t x = 0; x < cell->side; x++) {
            int64_t column = (int64_t)cell->x * cell->side + x, row = (int64_t)cell->y * cell->side + y;
            if (column >= -REACH && column < REACH && row >= -REACH && row < REACH)
                watched[row + REACH][column + REACH] = cell->pieces[ws__cell_index(cell, x, y)];
        }
    }
    return keeping_sink->put_cell(context, cell, error);
}

static void watch_cells(void)
{
    static ws_sink watching;
    keeping_sink = sink.reading.sink;
    watching = *keeping_sink;
    watching.put_cell = watch_cell;
    sink.reading.sink = &watching;
    memset(watched, 0, sizeof watched);
}

/* "#" blocks, "." does not, a digit is a height, and a space is absent. */
static char symbol_of(const ws_piece *piece)
{
    if (piece->overrides & WS_OVERRIDE_BLOCK_HEIGHT)
        return (char)('0' + piece->traits.block_height);
    ck_assert(!piece->traits.walkable && !piece->traits.block_height && !piece->traits.enter_from);
    return " .#"[(piece->module != 0) + (piece->overrides == WS_OVERRIDE_WALKABLE)];
}

static const char *walls(void)
{
    static char picture[sizeof watched];
    ws_box box = sink.maps.items[0].bounds;
    size_t length = 0;
    for (int32_t y = box.y0; y <= box.y1; y++) {
        for (int32_t x = box.x0; x <= box.x1; x++)
            picture[length++] = symbol_of(&watched[y + REACH][x + REACH]);
        picture[length++] = y < box.y1 ? '/' : '\0';
    }
    return picture;
}

static const char *write_map(const char *text)
{
    const char *path = *text == '{' ? "m.tmj" : "m.tmx";
    write_json(path, text);
    return path;
}

static void import_map(const char *rules, const char *text)
{
    if (rules)
        use_rules(rules);
    import_ok(write_map(text));
}

#define GROUND LAYER("Ground", "1,1,1,1,1,1,1,1")
#define WALL_OBJECTS TILED("'collision': {'objects': 'wall', 'skipIf': ['key']}")

/* The rules, the map and its walls. */
static const char *const collisions[][3] = {
    {NULL, MAP(ENCODED("encoding='csv'", "\n1,0,0,2,\n0,2,0,0\n")), "#..#/.#.."},
    {NULL,
     MAP(ENCODED("", "<tile gid='1'/><tile/><tile/><tile gid='2'/><tile/><tile gid='2'/><tile/><tile/>")),
     "#..#/.#.."},
    {NULL, MAP(ENCODED("encoding='base64'", "AQAAAAAAAAAAAAAAAgAAAAAAAAACAAAAAAAAAAAAAAA=")), "#..#/.#.."},
    {NULL, MAP(ENCODED("encoding='base64' compression='zlib'", "\n <![CDATA[eJxjZEAAJjQaBAAAgAAG]]>\n")),
     "#..#/.#.."},
    {NULL, MAP(ENCODED("encoding='base64' compression='gzip'", "H4sIAAAAAAACA2NkQAAmNBoEABS4Jc4gAAAA")),
     "#..#/.#.."},
    {NULL, MAP(ENCODED("encoding='base64' compression='zstd'", "KLUv/SAglQAAQAEAAgAAAAAAAwArBICBN4AF")),
     "#..#/.#.."},
    {NULL, JSON_MAP(JSON_LAYER("'data': [2147483649, 0, 0, 2, 0, 2, 0, 0]")), "#..#/.#.."},
    {NULL,
     JSON_MAP(JSON_LAYER("'encoding': 'base64', 'compression': 'zlib', 'data': 'eJxjZEAAJjQaBAAAgAAG'")),
     "#..#/.#.."},
    {NULL, JSON_MAP("{'type': 'tilelayer', 'data': [3, 1, 0, 0, 0, 0, 0, 3]}"), "#.../...#"},
    {TILED("'collision': {'layer': 'WALLS', 'walkableTiles': [0]}"), MAP(LAYER("Walls", "1,2,0,0,0,0,2,1")),
     ".#../..#."},
    {TILED("'collision': {'layer': 'G*', 'blockingTiles': [1]}"), MAP(LAYER("Ground", "1,2,0,0,0,0,5,1")),
     ".#../...."},
    {TILED("'collision': {'layer': 'Path', 'walkableTiles': [0], 'emptyBlocks': true}"),
     MAP(LAYER("Path", "1,2,0,1,1,1,1,0")), ".##./...#"},
    {TILED("'collision': {'property': 'collides'}"),
     MAP(LAYER("A", "3,5,4,1,0,0,0,0") LAYER("B", "1,0,0,0,0,0,0,3")), "#.../...#"},
    {TILED("'collision': {'property': 'collides', 'within': 'A'}"),
     MAP(LAYER("A", "3,0,0,0,0,0,0,0") LAYER("B", "0,0,0,0,0,0,0,3")), "#.../...."},
    {TILED("'collision': {'shapes': true}"), MAP(LAYER("A", "3,5,4,1,0,0,0,0")), "..#./...."},
    {TILED("'collision': {'shapes': true}"),
     MAP(OBJECTS("<object gid='4' y='10' width='20' height='10'/><object gid='2147483652' y='20' width='40' "
                 "height='10'/>")),
     "#.../..##"},
    {TILED("'collision': [{'layer': 'C', 'shapes': true}, {'property': 'collides', 'objects': 'wall'}]"),
     MAP(LAYER("A", "3,4,0,0,0,0,0,0") LAYER("C", "0,0,1,0,0,0,0,0")
             OBJECTS("<object class='Wall' y='10' width='10' height='10'/>")),
     "###./#..."},
    {WALL_OBJECTS, MAP(OBJECTS("<object type='wall' visible='0' x='6' y='4' width='20' height='10'/>")),
     ".##./...."},
    {WALL_OBJECTS, MAP(OBJECTS(OBJECT("type='wall' width='40' height='20'", PROPERTY("key", "0")))),
     "..../...."},
    {WALL_OBJECTS, MAP(OBJECTS("<object type='wall' y='-8' width='40' height='26'><ellipse/></object>")),
     "####/.##."},
    {WALL_OBJECTS, MAP(OBJECTS("<object type='wall' x='10'><polygon points='-10,0 30,0 -10,20'/></object>")),
     "###./#..."},
    {WALL_OBJECTS, MAP(OBJECTS("<object type='wall' x='20' width='20' height='10' rotation='90'/>")),
     ".#../.#.."},
    {WALL_OBJECTS, MAP(OBJECTS("<object type='wall' gid='1' x='30' y='10'/>")), "...#/...."},
    {WALL_OBJECTS,
     MAP("<group offsetx='20'><objectgroup offsety='10'><object type='wall' width='10' "
         "height='10'/></objectgroup></group>"),
     "..../..#."},
    {WALL_OBJECTS,
     "<map orientation='isometric' tilewidth='64' tileheight='32' width='4' height='2'>" OBJECTS(
         "<object type='wall' x='64' y='32' width='64' height='32'/>") "</map>",
     "..../..##"},
    {NULL, MAP("<objectgroup name='Collisions'><object x='-1e9' width='2e9' height='10'/></objectgroup>"),
     "####/...."},
    {NULL,
     MAP("<group name='collision' offsetx='10'>" LAYER_WITH("offsety='9'", "1,0,0,1,1,1,1,1") "</group>"),
     "..../.#.."},
    {TILED("'collision': false, 'blockHeights': {'over*': 2, 'Over2': 1, 'Roof': 5}"),
     MAP(LAYER("Roof", "1,0,0,0,0,0,0,0") LAYER("Over1", "1,1,0,0,0,0,0,0") LAYER("Over2", "0,0,1,0,0,0,0,0")
             GROUND),
     "522./...."},
    {NULL,
     MAP_WITH("infinite='1'",
              "<layer name='None'><data encoding='csv'/></layer>" LAYER(
                  "Ground", "<chunk x='-2' y='-2' width='4' height='2'>0,1,1,0,0,1,0,1</chunk>")
                  LAYER("Collision", "<chunk x='0' y='-2' width='2' height='3'>1,0,0,0,0,1</chunk>")),
     ".# /. ./  #"},
};

START_TEST(reads_encodings_and_collision)
{
    import_map(collisions[_i][0], collisions[_i][1]);
    ck_assert_str_eq(walls(), collisions[_i][2]);
    ck_assert_int_eq(strstr(sink.warnings, "so it is taken from these") != NULL, !collisions[_i][0]);
}
END_TEST

START_TEST(a_wall_is_a_wall_under_every_flip)
{
    char map[1024];
    uint32_t flags = (uint32_t)_i << 28;
    snprintf(map, sizeof map,
             MAP(LAYER("A", "%u,%u,0,0,0,0,0,0") LAYER("Collision", "0,0,%u,%u,0,0,0,0")
                     OBJECTS("<object gid='%u' y='20'/>")),
             flags | 3, flags | 4, flags | 2, flags | 1, flags | 3);
    import_map(TILED("'collision': {'layer': 'Collision', 'walkableTiles': [0], 'property': 'collides', "
                     "'shapes': true}"),
               map);
    ck_assert_str_eq(walls(), "###./#...");
    ck_assert_str_eq(module_at(&sink.maps.items[0], 0, 0), "t:2");
}
END_TEST

START_TEST(the_module_is_the_topmost_drawn_tile)
{
    write_json("other.tsj", "{'name': 'o', 'type': 'tileset', 'tilewidth': 8, 'tileheight': 8, 'image': "
                            "'o.png', 'imagewidth': 24, 'imageheight': 16}");
    import_map("{'modules': [{'id': 'o:1', 'blockHeight': 3}]}",
               MAP("<tileset firstgid='20' source='other.tsj'/>" LAYER("A", "1,1,1,0,0,0,0,0")
                       LAYER("B", "0,21,0,0,0,0,0,0") "<group visible='0'>" LAYER(
                           "C", "2,2,2,2,0,0,0,0") "</group>" LAYER("Collision", "0,0,2,0,0,0,0,0")));
    const char *expected[] = {"t:0", "o:1", "t:0", "empty"};
    for (int x = 0; x < 4; x++)
        ck_assert_str_eq(module_at(&sink.maps.items[0], x, 0), expected[x]);
    ws_rules rules = rules_of(0);
    ck_assert(rules.series.count == 2 && rules.series.items[0].count == 9 &&
              rules.series.items[1].count == 6);
    ck_assert(ws__rules_module(&rules, "t:0")->traits.walkable &&
              ws__rules_module(&rules, "o:1")->traits.walkable);
    ck_assert_int_eq(ws__rules_module(&rules, "o:1")->traits.block_height, 3);
    ck_assert(!ws__rules_module(&rules, "t:x") && !ws__rules_module(&rules, "u:0"));
}
END_TEST

START_TEST(chunks_may_lie_at_the_ends_of_the_coordinates)
{
    import_map(
        NULL,
        MAP_WITH("infinite='1'",
                 LAYER("Collision",
                       "<chunk x='-2147483648' y='-2147483648' width='1' height='1'>1</chunk><chunk "
                       "x='2147483646' y='2147483647' width='2' height='1'>1,1</chunk>")
                     OBJECTS("<object type='collision' x='-1e12' y='-1e12' width='2e12' height='2e12'/>")));
    ck_assert_uint_eq(sink.maps.items[0].tiles, 3);
    ck_assert_int_eq(sink.maps.items[0].bounds.x1, INT32_MAX);
}
END_TEST

static const char *link_text(size_t index)
{
    const ws_link *link = &sink.places.links.items[index];
    return ws__arena_format(&sink.arena, "%s %d,%d %dx%d > %s %d,%d %s", link->id, link->from.at.x,
                            link->from.at.y, link->width, link->height, link->to.map, link->to.at.x,
                            link->to.at.y, link->key ? link->key : "open");
}

#define WARPS \
    "'collision': false, 'warps': {'type': 'warp', 'map': 'to', 'x': 'tx', 'y': 'ty', 'skipIf': 'off'"
#define TO(x, y) PROPERTY("tx", x) PROPERTY("ty", y)

START_TEST(warps_become_links)
{
    write_json("door.tx", "<template>" OBJECT("name='door' class='warp' width='10' height='10'",
                                              PROPERTY("to", "hall") TO("10", "10")) "</template>");
    import_map(TILED(WARPS ", 'units': 'pixels', 'requiresFrom': 'key'}"),
               MAP(OBJECTS(OBJECT("name='a' type='Warp' x='5' y='-5' width='10' height='15'",
                                  PROPERTY("to", "../maps/cave.tmx") TO("25", "-1"))
                               OBJECT("id='7' type='warp' x='30' y='10'", TO("0", "0") PROPERTY("key", "red"))
                                   OBJECT("template='door.tx' x='20'", PROPERTY("ty", "30"))
                                       OBJECT("type='warp'", TO("0", "0") PROPERTY("off", "yes")) "\n" OBJECT(
                                           "type='warp'", TO("1", "far")))));
    ck_assert_uint_eq(sink.places.links.count, 3);
    ck_assert_str_eq(link_text(0), "a 0,0 2x1 > cave 2,-1 open");
    ck_assert_str_eq(link_text(1), "warp#7 3,1 1x1 > m 0,0 red");
    ck_assert_str_eq(link_text(2), "door 2,0 1x1 > hall 1,3 open");
    ck_assert_str_eq(sink.places.links.items[0].origin.file, "m.tmx");
    ck_assert_uint_eq(sink.places.links.items[0].origin.line, 2);
    assert_contains(sink.warnings, "is not a number (1): m.tmx:3");
}
END_TEST

START_TEST(a_destination_may_be_spelled_in_a_string)
{
    import_map(
        TILED("'collision': false, 'warps': {'property': 'act*', 'template': 'goto {*},{map},{x},{y}'}"),
        MAP(OBJECTS(OBJECT("name='a'", PROPERTY("act1", "say hello")
                                           PROPERTY("act2", "goto player, old town.tmx, 3,-4,0.3")))));
    ck_assert_uint_eq(sink.places.links.count, 1);
    ck_assert_str_eq(link_text(0), "a 0,0 1x1 > old town 3,-4 open");
}
END_TEST

#define ACTION(text) OBJECT("", PROPERTY("act", text)) "\n"

START_TEST(text_that_only_starts_like_a_template_gets_a_warning)
{
    import_map(TILED("'collision': false, 'warps': [{'property': 'act*', 'template': 'goto {map},{x},{y}'},"
                     "{'property': 'act', 'template': 'goto {x} {y}'},"
                     "{'property': 'to', 'template': '{x},{y}'}]"),
               MAP(OBJECTS(ACTION("Goto c,1;1") ACTION("goto c,1,1") ACTION("goto 1 1") ACTION("gotoxy 1")
                               ACTION("say hi") OBJECT("", PROPERTY("to", "1,1"))
                                   OBJECT("", PROPERTY("to", "1;1")))));
    ck_assert_uint_eq(sink.places.links.count, 3);
    assert_contains(sink.warnings, "does not fit the template (2): m.tmx:2, m.tmx:7\n");
}
END_TEST

START_TEST(a_warp_that_lacks_its_map_gets_a_warning)
{
    import_map(TILED(WARPS "}"),
               MAP(OBJECTS(OBJECT("type='warp'", PROPERTY("to", "m") TO("1", "1")) "\n" OBJECT(
                   "name='a' type='warp'", PROPERTY("too", "cave") TO("2", "1")))));
    ck_assert_str_eq(link_text(1), "a 0,0 1x1 > m 2,1 open");
    assert_contains(sink.warnings, "map property is missing or empty (1): m.tmx:3\n");
}
END_TEST

START_TEST(two_rules_give_an_object_the_same_link_once)
{
    import_map(TILED("'collision': false, 'warps': [{'property': 'act*', 'template': 'goto {map},{x},{y}'},"
                     "{'property': 'act', 'template': 'goto {map},{x},{y}'},"
                     "{'property': 'act', 'template': 'goto {map},{x},{y}', 'requires': 'red'}]"),
               MAP(OBJECTS(ACTION("goto c,1,1") ACTION("goto c,1,1"))));
    ck_assert_uint_eq(sink.places.links.count, 4);
}
END_TEST

START_TEST(objects_become_markers)
{
    import_map(
        TILED("'collision': false, 'markers': [{'type': 'chest', 'kind': 'item', 'grantsFrom': 'loot.key', "
              "'reach': 1},"
              "{'name': 'roof', 'kind': 'keepOut'}, {'layer': 'things'}]"),
        MAP(OBJECTS(OBJECT(
            "gid='5' x='10' y='20' width='10' height='20'",
            "<property name='loot' type='class'><properties><property "
            "name='key'>red</property></properties></property>") "<object name='roof' x='15' width='20' "
                                                                 "height='20'/><object type='Exit' x='39' "
                                                                 "y='1'><point/></object>")));
    const ws_marker *markers = sink.places.markers.items;
    ck_assert_uint_eq(sink.places.markers.count, 3);
    ck_assert(markers[0].spot.at.x == 1 && markers[0].spot.at.y == 1 && markers[0].reach == 1);
    ck_assert_str_eq(markers[0].grants, "red");
    ck_assert(markers[1].spot.at.x == 1 && markers[1].width == 3 && markers[1].height == 2);
    ck_assert_str_eq(markers[2].kind, "exit");
}
END_TEST

START_TEST(only_a_player_start_is_an_entrance_by_default)
{
    import_map(TILED("'collision': false"),
               MAP(OBJECTS("<object name='Slime' type='spawn'/><object name='player' x='900'/><object "
                           "name='Spawn Point' x='25' y='15'/><object type='portal'/>")));
    ck_assert_uint_eq(sink.places.markers.count, 1);
    ck_assert(sink.places.markers.items[0].spot.at.x == 2 && sink.places.markers.items[0].spot.at.y == 1);
    assert_contains(sink.warnings, "taken for entrances");
    assert_contains(sink.warnings, "look like warps");
}
END_TEST

#define TO_CAVE PROPERTY("TargetMap", "cave") PROPERTY("target x", "3") PROPERTY("y", "4")
#define PORTALS OBJECT("type='Portal'", TO_CAVE) OBJECT("type='Portal'", TO_CAVE PROPERTY("disabled", "true"))

START_TEST(without_rules_a_warp_with_plain_names_is_read)
{
    import_map(NULL, MAP(LAYER("Collision", "0,0,0,0,0,0,0,1") OBJECTS(PORTALS)));
    ck_assert_uint_eq(sink.places.links.count, 1);
    const ws_spot *to = &sink.places.links.items[0].to;
    ck_assert(strcmp(to->map, "cave") == 0 && to->at.x == 3 && to->at.y == 4);
    assert_contains(sink.warnings, "taken for warps");
}
END_TEST

START_TEST(a_world_joins_its_maps)
{
    write_json("a.tmx",
               MAP(GROUND OBJECTS(OBJECT("name='w' type='warp'", PROPERTY("to", "b_1_0") TO("1", "1")))));
    write_json("b_1_0.tmx", MAP(LAYER("Collision", "1,1,0,0,0,0,0,1")));
    write_json("w.world", "{'maps': [{'fileName': 'a.tmx', 'x': -20, 'y': 0}], 'patterns': [{'regexp': "
                          "'b_(-?\\\\d+)_([\\\\d]+)\\\\.tmx', 'multiplierX': 20, 'offsetX': -10}]}");
    use_rules(TILED("'warps': {'type': 'warp', 'map': 'to', 'x': 'tx', 'y': 'ty'}"));
    import_ok("w.world");
    ck_assert_str_eq(walls(), "....#../......#");
    ck_assert_str_eq(link_text(0), "w -2,0 1x1 > w 2,1 open");
    assert_contains(sink.warnings, "overlap in 2 tiles");
    remove("a.tmx");
    assert_refused("w.world", "w.world:1: the map \"a.tmx\" is missing");
}
END_TEST

#define WARP_TO(map, x, y) OBJECT("name='w' type='warp'", PROPERTY("to", map) TO(x, y))

START_TEST(pixels_are_those_of_the_destination)
{
    mkdir("g", 0777);
    write_json("g/a.tmx", MAP(OBJECTS(WARP_TO("b", "70", "50") WARP_TO("draft", "70", "50"))));
    write_json("g/b.tmx", "<map tilewidth='20' tileheight='40' width='4' height='2'>" OBJECTS(
                              WARP_TO("a", "35", "15")) "</map>");
    write_json("g/b.json", "{'columns': 2, 'name': 's', 'tilecount': 4, 'type': 'tileset'}");
    write_json("g/draft.tmx", "<map");
    use_rules("{'tiled': {" WARPS ", 'units': 'pixels'}}, 'maps': {'draft': {'tiled': {'skip': true}}}}");
    import_ok("g");
    ck_assert_str_eq(link_text(0), "w 0,0 1x1 > b 3,1 open");
    ck_assert_str_eq(link_text(1), "w 0,0 1x1 > draft 7,5 open");
    ck_assert_str_eq(link_text(2), "w 0,0 1x1 > a 3,1 open");
}
END_TEST

/* Unobserved, since progress starts again with each source, and the sink expects it only to grow. */
static void import_two(const char *const paths[2])
{
    sink.reading.observer = NULL;
    ck_assert_int_eq(ws__read_sources(&sink.reading, paths, 2, &sink.error), WS_OK);
}

START_TEST(a_warp_into_a_member_lands_in_its_world)
{
    static const char *const orders[][2] = {{"w.world", "house.tmx"}, {"house.tmx", "w.world"}};
    bool in_pixels = _i / 2;
    write_json("a.tmx", MAP(GROUND));
    write_json("b.tmx", MAP(GROUND));
    write_json("w.world", "{'maps': [{'fileName': 'a.tmx'}, {'fileName': 'b.tmx', 'x': -40, 'y': 10}]}");
    write_json("house.tmx", "<map tilewidth='5' tileheight='5' width='4' height='2'>" OBJECTS(
                                WARP_TO("b.tmx", "20", "10") WARP_TO("w", "20", "10")) "</map>");
    use_rules(in_pixels ? TILED(WARPS ", 'units': 'pixels'}") : TILED(WARPS "}"));
    import_two(orders[_i % 2]);
    ck_assert_str_eq(link_text(0), in_pixels ? "w 0,0 1x1 > w -2,2 open" : "w 0,0 1x1 > w 16,11 open");
    ck_assert_str_eq(link_text(1), in_pixels ? "w 0,0 1x1 > w 2,1 open" : "w 0,0 1x1 > w 20,10 open");
}
END_TEST

START_TEST(a_warp_prefers_a_member_of_its_own_world)
{
    write_json("a.tmx", MAP(OBJECTS(WARP_TO("a", "1", "1"))));
    write_json("v.world", "{'maps': [{'fileName': 'a.tmx'}]}");
    write_json("w.world", "{'maps': [{'fileName': 'a.tmx', 'x': 20}]}");
    use_rules(TILED(WARPS "}"));
    import_two((const char *const[]){"v.world", "w.world"});
    ck_assert_str_eq(link_text(0), "w 0,0 1x1 > v 1,1 open");
    ck_assert_str_eq(link_text(1), "w 2,0 1x1 > w 3,1 open");
}
END_TEST

START_TEST(a_folder_gives_only_its_maps)
{
    mkdir("g", 0777);
    write_json("g/a.tmx", MAP(GROUND));
    write_json("g/b.json", JSON_MAP(JSON_LAYER("'data': [1, 0, 0, 0, 0, 0, 0, 0]")));
    write_json("g/auto.tmx",
               MAP(LAYER("input_Ground", "1,0,0,0,0,0,0,0") LAYER("output_Ground", "2,0,0,0,0,0,0,0")));
    write_json("g/hex.tmx", MAP_WITH("orientation='hexagonal' width='4' height='2'", GROUND));
    write_json("g/draft.tmx", "<map");
    write_json("g/set.json", "{'columns': 2, 'name': 's', 'tilecount': 4, 'type': 'tileset'}");
    write_json("g/all.world", "{'maps': [{'fileName': 'gone.tmx'}]}");
    write_text("g/tiles.png", "no image");
    write_text("g/a_Ground.csv", "0,0\n0,0\n");
    use_rules(
        "{'tiled': {'collision': {'layer': 'collision'}}, 'maps': {'draft*': {'tiled': {'skip': true}}}}");
    sink.reading.format = _i ? "tiled" : NULL;
    import_ok("g");
    ck_assert_uint_eq(sink.maps.count, 2);
    assert_contains(sink.warnings, "g/hex.tmx: NOT audited");
    assert_contains(sink.warnings, "every tile is walkable (1): g/a.tmx\n");
}
END_TEST

START_TEST(reader_settings_ignore_the_order_of_keys)
{
    import_map(TILED("'collision': {'layer': 'Ground', 'emptyBlocks': true}, 'markers': []"), MAP(GROUND));
    const char *first = rules_of(0).reader_settings;
    use_rules(TILED("'markers': [], 'collision': {'emptyBlocks': true, 'layer': 'Ground'}"));
    ck_assert_str_eq(first, rules_of(0).reader_settings);
    use_rules(TILED("'markers': [], 'collision': {'layer': 'Ground'}"));
    ck_assert_str_ne(first, rules_of(0).reader_settings);
}
END_TEST

/* The rules, the map and a part of the message. */
static const char *const refusals[][3] = {
    {NULL, "<?xml version='1.0'?>\n<!DOCTYPE map [<!ENTITY a 'b'>]>" MAP(GROUND),
     "m.tmx:2: the file declares the XML entity \"a\""},
    {NULL, "<map>\n<layer></map>", "m.tmx:2: this is not valid XML: mismatched tag"},
    {NULL, "<map>\n<layer>", "m.tmx:2: the XML ends too early"},
    {NULL, "<tileset name='t'/>", "m.tmx:1: expected a Tiled map, but the file holds \"tileset\""},
    {NULL, MAP("<tileset firstgid='9' source='gone.tsx'/>"), "m.tmx:2: the tileset \"gone.tsx\" is missing"},
    {NULL, MAP("<tileset firstgid='9' source='m.tmx'/>"),
     "m.tmx:2: in its tileset: m.tmx:1: expected a Tiled tileset"},
    {NULL, MAP(OBJECTS("<object template='gone.tx'/>")), "m.tmx:2: the template \"gone.tx\" is missing"},
    {NULL, MAP(OBJECTS("<object x='left'/>")), "m.tmx:2: expected a number for \"x\", but found \"left\""},
    {NULL, MAP(OBJECTS("<object><polygon points='0,0 1'/></object>")), "expected points"},
    {NULL, MAP_WITH("width='4'", ""), "for \"height\", but found none"},
    {NULL, MAP_WITH("width='1000000' height='1000000'", ""), "past the limit"},
    {NULL, MAP_WITH("width='16000' height='16000'", ""), "more than a file of"},
    {NULL, MAP_WITH("orientation='staggered' width='4' height='2'", GROUND),
     "m.tmx:1: the map is \"staggered\""},
    {NULL, MAP_WITH("infinite='1'", GROUND), "is in no <chunk>"},
    {NULL, MAP_WITH("infinite='1'", ""), "has no tiles"},
    {NULL, MAP("<layer name='A'/>"), "the layer \"A\" has no tile data"},
    {NULL, MAP(LAYER("A", "1,1,1,1,\n1,x,1,1")),
     "m.tmx:3: layer \"A\": expected the gid of a tile, but found \"x,1,1\""},
    {NULL, MAP(LAYER("A", "1,,1")), "expected the gid of a tile"},
    {NULL, MAP(LAYER("A", "4294967296")), "below 2^32"},
    {NULL, MAP(LAYER("A", "1,1,1")), "holds 3 tiles, but its size of 4 x 2 needs 8"},
    {NULL, MAP(LAYER("A", "1,1,1,1,1,1,1,1,1")), "more than the 4 x 2 tiles"},
    {NULL, MAP(ENCODED("encoding='hex'", "")), "but found \"hex\""},
    {NULL, MAP(ENCODED("encoding='base64' compression='lz4'", "")), "but found \"lz4\""},
    {NULL, MAP(ENCODED("encoding='base64'", "AA*A")), "expected base64, but found \"*A\""},
    {NULL,
     MAP(ENCODED("encoding='base64' compression='zlib'", "AQAAAAAAAAAAAAAAAgAAAAAAAAACAAAAAAAAAAAAAAA=")),
     "is damaged"},
    {NULL,
     MAP(ENCODED("encoding='base64' compression='zstd'", "AQAAAAAAAAAAAAAAAgAAAAAAAAACAAAAAAAAAAAAAAA=")),
     "is damaged"},
    {NULL, MAP(ENCODED("encoding='base64' compression='zlib'", "eJxjZEAAJjQaBAAA")), "it is cut short"},
    {NULL, "<map tilewidth='1' tileheight='1' width='1' height='1'>" LAYER("A", "7") "</map>",
     "the gid 7, which is in none"},
    {NULL, JSON_MAP("\n" JSON_LAYER("'data': [1, 0]")),
     "m.tmj:2: layer \"Collision\": the data holds 2 tiles"},
    {NULL, JSON_MAP(JSON_LAYER("'data': [1, -1]")), "m.tmj:1: data[1]: expected"},
    {NULL, JSON_MAP(JSON_LAYER("'data': 'AAAA'")), "expected a list of gids"},
    {NULL, "<map tilewidth='1' tileheight='1' width='1' height='1'>" LAYER("Walls", "0") "</map>",
     "candidates are these layers: \"Walls\""},
    {TILED("'collision': {'layer': 'Wall'}"), MAP(GROUND),
     "the layer \"Wall\" matches nothing in m.tmx; the layers are \"Ground\""},
    {WALL_OBJECTS, MAP(OBJECTS("<object type='fence'/>")), "the object types are \"fence\""},
    {TILED("'collision': {'property': 'solid'}"), MAP(GROUND), "the tile property \"solid\" matches nothing"},
    {TILED("'collision': {'shapes': true}"), JSON_MAP(""), "no tile has collision shapes"},
    {TILED("'blockHeights': {'Over*': 2}"), MAP(GROUND), "the layer \"Over*\" matches nothing"},
    {TILED(WARPS "}"), MAP(OBJECTS(OBJECT("type='warp'", TO("1", "1")))),
     "the object property \"to\" matches nothing"},
    {TILED("'warps': {'property': 'do', 'template': 'goto {x} {y}'}"),
     MAP(OBJECTS(OBJECT("", PROPERTY("do", "jump 1 2")))), "tried on are \"jump 1 2\""},
};

START_TEST(refuses_bad_maps)
{
    if (refusals[_i][0])
        use_rules(refusals[_i][0]);
    assert_refused(write_map(refusals[_i][1]), refusals[_i][2]);
}
END_TEST

static const char *const bad_rules[][2] = {
    {TILED("'collision': {}"), "nothing blocks by this rule"},
    {TILED("'collision': {'shapes': true, 'walkableTiles': [0]}"), "belong to no layer"},
    {TILED("'collision': {'layer': 'a', 'walkableTiles': [0], 'blockingTiles': [1]}"), "not both"},
    {TILED("'warps': {'type': 'warp'}"), "say where a warp leads"},
    {TILED("'warps': {'property': 'p', 'template': '{map}'}"), "{x} and {y}"},
    {TILED("'markers': {'kind': 'npc'}"), "say which objects are meant"},
    {TILED("'blockHeights': ['Over']"), "tiled.blockHeights: expected"},
    {"{'series': {'t:': 4}}", "only a reader"},
};

START_TEST(refuses_bad_rules)
{
    ws_rules_file file;
    write_json("rules.json", bad_rules[_i][0]);
    ck_assert_int_eq(ws__rules_read("rules.json", NULL, &sink.arena, &file, &sink.error), WS_BAD_INPUT);
    assert_contains(sink.error.message, bad_rules[_i][1]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("tiled");
    TCase *tests = sink_case(suite, "tiled");
    tcase_add_checked_fixture(tests, watch_cells, NULL);
    tcase_add_loop_test(tests, reads_encodings_and_collision, 0, WS_COUNT_OF(collisions));
    tcase_add_loop_test(tests, a_wall_is_a_wall_under_every_flip, 0, 16);
    tcase_add_test(tests, the_module_is_the_topmost_drawn_tile);
    tcase_add_test(tests, chunks_may_lie_at_the_ends_of_the_coordinates);
    tcase_add_test(tests, warps_become_links);
    tcase_add_test(tests, a_destination_may_be_spelled_in_a_string);
    tcase_add_test(tests, text_that_only_starts_like_a_template_gets_a_warning);
    tcase_add_test(tests, a_warp_that_lacks_its_map_gets_a_warning);
    tcase_add_test(tests, two_rules_give_an_object_the_same_link_once);
    tcase_add_test(tests, objects_become_markers);
    tcase_add_test(tests, only_a_player_start_is_an_entrance_by_default);
    tcase_add_test(tests, without_rules_a_warp_with_plain_names_is_read);
    tcase_add_test(tests, a_world_joins_its_maps);
    tcase_add_test(tests, pixels_are_those_of_the_destination);
    tcase_add_loop_test(tests, a_warp_into_a_member_lands_in_its_world, 0, 4);
    tcase_add_test(tests, a_warp_prefers_a_member_of_its_own_world);
    tcase_add_loop_test(tests, a_folder_gives_only_its_maps, 0, 2);
    tcase_add_test(tests, reader_settings_ignore_the_order_of_keys);
    tcase_add_loop_test(tests, refuses_bad_maps, 0, WS_COUNT_OF(refusals));
    tcase_add_loop_test(tests, refuses_bad_rules, 0, WS_COUNT_OF(bad_rules));
    return suite;
}
