#include "partition/import/doom/level.h"

#include <string.h>

#define MEND_MAP "mend the map in an editor, and save it again"
#define BUILD_NODES "build its nodes with a node builder, such as ZDBSP or ZenNode"

enum {
    MOST_RECORDS = 0xFFFF,
    NO_SIDE = 0xFFFF,
    LINE_BLOCKS = 1,
    LINE_HAS_TWO_SIDES = 4
};

typedef struct records {
    const char *name;
    size_t size; /* of one, in bytes */
    const char *remedy;
    const uint8_t *bytes;
    size_t count;
} records;

typedef struct loader {
    const ws_wad *wad;
    const ws_wad_map *map;
    ws_arena *arena;
    ws_doom_level *level;
    ws_error *error;
} loader;

#define REFUSE(load, format, ...) \
    WS_FAIL((load)->error, WS_BAD_INPUT, "%s: %s: " format, (load)->wad->path, (load)->map->name, __VA_ARGS__)

/* Records are rows of 16-bit words. */
static uint16_t word(const records *from, size_t record, size_t field)
{
    const uint8_t *bytes = from->bytes + record * from->size + 2 * field;
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

static int32_t signed_word(const records *from, size_t record, size_t field)
{
    return (word(from, record, field) ^ 0x8000) - 0x8000;
}

static ws_plan_point point(const records *from, size_t record, size_t field)
{
    return (ws_plan_point){signed_word(from, record, field), signed_word(from, record, field + 1)};
}

static ws_status load_records(const loader *load, records *into, size_t fewest)
{
    const ws_lump *lump = ws__wad_lump(load->map, into->name);
    ws_blob content = {0};
    if (lump && lump->size / into->size > MOST_RECORDS)
        return REFUSE(load, "its lump %s claims %zu records, but the format holds 65,535; %s", into->name,
                      lump->size / into->size, into->remedy);
    if (lump)
        WS_TRY(ws__wad_read(load->wad, lump, load->arena, &content, load->error));
    if (content.size % into->size)
        return REFUSE(load, "its lump %s has %zu bytes, which is no multiple of %zu; %s", into->name,
                      content.size, into->size, into->remedy);
    into->bytes = content.bytes;
    into->count = content.size / into->size;
    return into->count >= fewest
               ? WS_OK
               : REFUSE(load, "its lump %s is missing or empty; %s", into->name, into->remedy);
}

static ws_status check_index(const loader *load, const records *from, size_t record, const char *target,
                             size_t index, size_t count)
{
    return index < count ? WS_OK
                         : REFUSE(load, "record %zu of %s refers to %s %zu, but there are %zu; %s", record,
                                  from->name, target, index, count, from->remedy);
}

static ws_status check_dialect(const loader *load)
{
    const char *dialect = ws__wad_lump(load->map, "TEXTMAP")    ? "UDMF"
                          : ws__wad_lump(load->map, "BEHAVIOR") ? "Hexen"
                                                                : NULL;
    return dialect ? REFUSE(load,
                            "this map is in the %s format, which is not read; save it in the Doom format, or "
                            "name the other maps in the rules: \"doom\": {\"maps\": [...]}",
                            dialect)
                   : WS_OK;
}

static ws_status read_sectors(const loader *load)
{
    records sectors = {"SECTORS", 26, .remedy = MEND_MAP};
    WS_TRY(check_dialect(load));
    WS_TRY(load_records(load, &sectors, 1));
    for (size_t i = 0; i < sectors.count; i++) {
        const uint8_t *bytes = sectors.bytes + i * sectors.size;
        ws_doom_sector sector = {.floor = signed_word(&sectors, i, 0),
                                 .ceiling = signed_word(&sectors, i, 1),
                                 .flats = {ws__doom_name(bytes + 4), ws__doom_name(bytes + 12)},
                                 .light = word(&sectors, i, 10),
                                 .type = word(&sectors, i, 11),
                                 .tag = word(&sectors, i, 12)};
        if (!WS_PUSH(load->arena, &load->level->sectors, sector))
            return WS_OUT_OF_MEMORY(load->error);
    }
    return WS_OK;
}

static ws_status read_things(const loader *load)
{
    records things = {"THINGS", 10, .remedy = MEND_MAP};
    WS_TRY(load_records(load, &things, 0));
    for (size_t i = 0; i < things.count; i++)
        if (!WS_PUSH(load->arena, &load->level->things,
                     (ws_doom_thing){point(&things, i, 0), word(&things, i, 3), word(&things, i, 4)}))
            return WS_OUT_OF_MEMORY(load->error);
    return WS_OK;
}

static uint8_t textures_of(const records *sides, size_t side)
{
    const uint8_t *bytes = sides->bytes + side * sides->size;
    return (uint8_t)((bytes[4] != '-') << WS_PLAN_CEILING | (bytes[12] != '-') << WS_PLAN_FLOOR |
                     (bytes[20] != '-') << WS_PLAN_MIDDLE);
}

static ws_status read_line(const loader *load, const records *lines, size_t i, const records *vertices,
                           const records *sides)
{
    ws_doom_level *level = load->level;
    ws_doom_line line = {.type = word(lines, i, 3),
                         .tag = word(lines, i, 4),
                         .sectors = {WS_DOOM_NO_SECTOR, WS_DOOM_NO_SECTOR}};
    for (size_t k = 0; k < 2; k++) {
        uint16_t vertex = word(lines, i, k), side = word(lines, i, 5 + k);
        WS_TRY(check_index(load, lines, i, "vertex", vertex, vertices->count));
        *(k ? &line.b : &line.a) = point(vertices, vertex, 0);
        if (k && side == NO_SIDE)
            break;
        WS_TRY(check_index(load, lines, i, "sidedef", side, sides->count));
        line.sectors[k] = word(sides, side, 14);
        line.textures[k] = textures_of(sides, side);
        WS_TRY(check_index(load, sides, side, "sector", line.sectors[k], level->sectors.count));
    }
    bool is_wall = line.sectors[1] == WS_DOOM_NO_SECTOR;
    line.is_open = !is_wall && word(lines, i, 2) & LINE_HAS_TWO_SIDES;
    line.blocks = is_wall || word(lines, i, 2) & LINE_BLOCKS;
    for (size_t k = 0; !is_wall && k < 2; k++)
        (void)WS_PUSH(load->arena, &level->sectors.items[line.sectors[k]].borders, (uint32_t)i);
    (void)WS_PUSH(load->arena, &level->lines, line);
    return load->arena->failed ? WS_OUT_OF_MEMORY(load->error) : WS_OK;
}

static ws_status read_lines(const loader *load, records *vertices)
{
    records lines = {"LINEDEFS", 14, .remedy = MEND_MAP}, sides = {"SIDEDEFS", 30, .remedy = MEND_MAP};
    WS_TRY(load_records(load, &lines, 1));
    WS_TRY(load_records(load, vertices, 1));
    WS_TRY(load_records(load, &sides, 1));
    for (size_t i = 0; i < lines.count; i++)
        WS_TRY(read_line(load, &lines, i, vertices, &sides));
    return WS_OK;
}

static ws_status read_ends(const loader *load, const records *segs, size_t i, const records *vertices,
                           ws_plan_wall *wall)
{
    for (size_t k = 0; k < 2; k++) {
        WS_TRY(check_index(load, segs, i, "vertex", word(segs, i, k), vertices->count));
        *(k ? &wall->b : &wall->a) = point(vertices, word(segs, i, k), 0);
    }
    return WS_OK;
}

/* A seg takes the ends of its line, since its own are rounded. Those are only drawn. */
static ws_status read_segs(const loader *load, const records *vertices)
{
    ws_doom_level *level = load->level;
    records segs = {"SEGS", 12, .remedy = BUILD_NODES};
    WS_TRY(load_records(load, &segs, 1));
    for (size_t i = 0; i < segs.count; i++) {
        WS_TRY(check_index(load, &segs, i, "linedef", word(&segs, i, 3), level->lines.count));
        const ws_doom_line *line = &level->lines.items[word(&segs, i, 3)];
        bool is_wall = line->sectors[1] == WS_DOOM_NO_SECTOR, is_back = word(&segs, i, 4) != 0 && !is_wall;
        ws_doom_seg seg = {is_back ? line->b : line->a,
                           is_back ? line->a : line->b,
                           line->sectors[is_back],
                           is_wall,
                           {.front = line->sectors[is_back],
                            .back = line->is_open ? line->sectors[!is_back] : WS_PLAN_NO_SECTOR,
                            .textures = line->textures[is_back]}};
        WS_TRY(read_ends(load, &segs, i, vertices, &seg.drawn));
        if (!WS_PUSH(load->arena, &level->segs, seg))
            return WS_OUT_OF_MEMORY(load->error);
    }
    return WS_OK;
}

static ws_status read_subsectors(const loader *load)
{
    records subsectors = {"SSECTORS", 4, .remedy = BUILD_NODES};
    WS_TRY(load_records(load, &subsectors, 1));
    for (size_t i = 0; i < subsectors.count; i++) {
        ws_plan_leaf subsector = {word(&subsectors, i, 1), WS_MAX(word(&subsectors, i, 0), 1U)};
        WS_TRY(check_index(load, &subsectors, i, "seg", subsector.first_wall + subsector.wall_count - 1,
                           load->level->segs.count));
        if (!WS_PUSH(load->arena, &load->level->tree.leaves, subsector))
            return WS_OUT_OF_MEMORY(load->error);
    }
    return WS_OK;
}

static ws_status read_node(const loader *load, const records *nodes, size_t i)
{
    ws_floor_plan *tree = &load->level->tree;
    ws_plan_node node = {point(nodes, i, 0), point(nodes, i, 2), {word(nodes, i, 12), word(nodes, i, 13)}};
    for (size_t k = 0; k < 2; k++) {
        bool is_leaf = node.children[k] & WS_PLAN_LEAF;
        WS_TRY(check_index(load, nodes, i, is_leaf ? "subsector" : "node", node.children[k] % WS_PLAN_LEAF,
                           is_leaf ? tree->leaves.count : nodes->count));
    }
    return WS_PUSH(load->arena, &tree->nodes, node) ? WS_OK : WS_OUT_OF_MEMORY(load->error);
}

static ws_status check_tree(const loader *load)
{
    ws_plan_faults faults = ws__plan_faults(&load->level->tree, load->arena);
    if (faults.loops)
        return REFUSE(load, "its BSP tree refers to itself: node %u leads back to node %u; %s", faults.parent,
                      faults.child, BUILD_NODES);
    if (faults.is_too_long)
        return REFUSE(load, "its BSP tree leads to the same segs over and over; %s", BUILD_NODES);
    return load->arena->failed ? WS_OUT_OF_MEMORY(load->error) : WS_OK;
}

static ws_status read_nodes(const loader *load)
{
    records nodes = {"NODES", 28, .remedy = BUILD_NODES};
    /* One convex room needs none. */
    WS_TRY(load_records(load, &nodes, load->level->tree.leaves.count > 1));
    if (nodes.count > WS_PLAN_LEAF)
        return REFUSE(load, "it has %zu nodes, but the format holds 32,768; %s", nodes.count, BUILD_NODES);
    for (size_t i = 0; i < nodes.count; i++)
        WS_TRY(read_node(load, &nodes, i));
    return check_tree(load);
}

static ws_status check_node_format(const loader *load)
{
    static const char *const signs[] = {"XNOD", "ZNOD", "xNd4", "XGLN", "ZGLN",
                                        "XGL2", "ZGL2", "XGL3", "ZGL3"};
    static const char *const holders[] = {"NODES", "SSECTORS"};
    for (size_t i = 0; i < WS_COUNT_OF(holders); i++) {
        const ws_lump *lump = ws__wad_lump(load->map, holders[i]);
        ws_blob start;
        if (!lump || lump->size < 4)
            continue;
        WS_TRY(ws__wad_read(load->wad, &(ws_lump){lump->offset, 4, lump->name}, load->arena, &start,
                            load->error));
        for (size_t k = 0; k < WS_COUNT_OF(signs); k++)
            if (!memcmp(start.bytes, signs[k], 4))
                return REFUSE(load, "its nodes are in the extended format %s; build them in the original one",
                              signs[k]);
    }
    return WS_OK;
}

ws_status ws__doom_read_sectors(const ws_wad *wad, const ws_wad_map *map, ws_arena *arena,
                                ws_doom_level *level, ws_error *error)
{
    *level = (ws_doom_level){0};
    return read_sectors(&(loader){wad, map, arena, level, error});
}

ws_status ws__doom_read_level(const ws_wad *wad, const ws_wad_map *map, ws_arena *arena, ws_doom_level *level,
                              ws_error *error)
{
    loader load = {wad, map, arena, level, error};
    WS_TRY(ws__doom_read_sectors(wad, map, arena, level, error));
    WS_TRY(read_things(&load));
    records vertices = {"VERTEXES", 4, .remedy = MEND_MAP};
    WS_TRY(read_lines(&load, &vertices));
    WS_TRY(check_node_format(&load));
    WS_TRY(read_segs(&load, &vertices));
    WS_TRY(read_subsectors(&load));
    return read_nodes(&load);
}
