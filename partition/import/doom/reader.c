/* The Doom reader: picks the maps of a WAD, and takes each through the stages that map.h describes. */
#include "partition/import/doom/map.h"
#include "partition/import/selectors.h"

#include <string.h>

enum {
    MOST_TILES = 1 << 24
};

static const char DEFAULTS[] =
    "{\"camera\":{\"rule\":\"off\"},\"agent\":{\"stepUp\":24,\"maxDrop\":65535,\"height\":56},"
    "\"minReusePermille\":0,\"minPocketTiles\":256,\"severity\":{\"unreachable\":\"warning\",\"trap\":"
    "\"warning\"},"
    "\"optionalMarkers\":[\"enemy\",\"multiplayerItem\",\"start\",\"switch\"],"
    "\"view\":{\"planes\":128,\"planeCount\":\"visplanes\",\"eyeHeight\":41,\"fov\":90,\"stride\":4,"
    "\"range\":512},"
    "\"doom\":{\"runSpeed\":16,\"fitsAgent\":true},"
    "\"modules\":[{\"id\":\"wall\",\"walkable\":false},{\"id\":\"sky\",\"walkable\":true,\"sky\":true}],"
    "\"series\":{";

typedef struct reader {
    ws_source *source;
    ws_wad wad;
    ws_doom_settings settings;
    WS_LIST(const ws_wad_map *) chosen;
} reader;

bool ws__starts_doom(const char *text)
{
    return !strncmp(text, "IWAD", 4) || !strncmp(text, "PWAD", 4);
}

static void append(ws_writer *text, const char *more)
{
    ws__put_bytes(text, more, strlen(more));
}

/* Each flat is a series of modules, one for each light level. */
static ws_status list_flats(reader *read, const ws_wad_map *map, ws_table *listed, ws_writer *text)
{
    ws_arena scratch = {0};
    ws_doom_level level;
    ws_status status = ws__doom_read_sectors(&read->wad, map, &scratch, &level, read->source->error);
    for (size_t i = 0; status == WS_OK && i < 2 * level.sectors.count; i++) {
        const char *flat = level.sectors.items[i / 2].flats[i % 2].text;
        uint64_t letters;
        memcpy(&letters, flat, sizeof letters);
        uint64_t *seen = ws__table_entry(listed, ~letters);
        text->failed |= !seen;
        if (seen && (*seen)++ == 0) {
            append(text, listed->count > 1 ? ",\"" : "\"");
            append(text, flat);
            append(text, ":\":0");
        }
    }
    ws__arena_free(&scratch);
    return status;
}

static ws_status begin_source(reader *read)
{
    ws_source *source = read->source;
    ws_writer text = {0};
    ws_table listed = {0};
    ws_status status = WS_OK;
    append(&text, DEFAULTS);
    for (size_t i = 0; status == WS_OK && i < read->chosen.count; i++)
        status = list_flats(read, read->chosen.items[i], &listed, &text);
    ws__put_bytes(&text, "}}", sizeof "}}");
    source->header.defaults_json = text.failed ? NULL : ws__arena_copy(&source->arena, text.bytes, text.size);
    ws__writer_free(&text);
    ws__table_free(&listed);
    WS_TRY(status);
    return source->header.defaults_json ? ws__source_begin(source) : WS_OUT_OF_MEMORY(source->error);
}

static ws_status size_grid(ws_doom_map *map)
{
    ws_box box = WS_NO_BOX;
    for (size_t i = 0; i < 2 * map->level.lines.count; i++) {
        ws_plan_point at = i % 2 ? map->level.lines.items[i / 2].b : map->level.lines.items[i / 2].a;
        int32_t x = ws_cell_of(at.x, WS_DOOM_TILE), y = ws_cell_of(-at.y, WS_DOOM_TILE);
        box = ws__box_join(box, (ws_box){x - 1, y - 1, x + 1, y + 1});
    }
    map->left = box.x0;
    map->top = box.y0;
    map->width = (uint32_t)(box.x1 - box.x0 + 1);
    map->height = (uint32_t)(box.y1 - box.y0 + 1);
    if (map->width * map->height <= MOST_TILES)
        return WS_OK;
    return WS_FAIL(map->source->error, WS_BAD_INPUT,
                   "%s: %s: its lines span %u x %u tiles of 8 units, over the limit of 16,777,216 tiles; "
                   "delete stray lines, or move its parts closer together",
                   map->source->header.path, map->lump_name, map->width, map->height);
}

static void warn_of_gaps(const ws_doom_map *map)
{
    const ws_observer *observer = map->source->reading->observer;
    const char *path = map->source->header.path;
    bool has_exit = false;
    for (size_t i = 0; i < map->sites.count; i++)
        has_exit |= ws__doom_is_exit(&map->sites.items[i]);
    if (map->caveat)
        ws__warn(observer, "%s: %s: not modelled, so ways may be missed: %s", path, map->lump_name,
                 map->caveat);
    if (!map->start_tile)
        ws__warn(observer, "%s: %s: has no entrance, since player 1's start %s", path, map->lump_name,
                 map->start ? "is where no player fits; move it" : "is missing; add one");
    if (!has_exit)
        ws__warn(observer, "%s: %s: has no exit line; an ending by a boss's death is not checked", path,
                 map->lump_name);
}

static ws_status convert(reader *read, const ws_wad_map *lumps, ws_doom_map *map)
{
    static void (*const stages[])(ws_doom_map *) = {
        ws__doom_find_sites,   ws__doom_find_sectors, ws__doom_find_stances, ws__doom_find_zones,
        ws__doom_find_touches, ws__doom_tour,         ws__doom_lay_aprons};
    ws_source *source = read->source;
    map->id = read->settings.wad_names ? ws__arena_format(&map->arena, "%s/%s", source->name, lumps->name)
                                       : lumps->name;
    if (!map->id)
        return WS_OUT_OF_MEMORY(source->error);
    WS_TRY(ws__rules_resolve(source->header.defaults_json, source->reading->rules_json, map->id, &map->arena,
                             &map->rules, source->error));
    WS_TRY(ws__doom_read_level(&read->wad, lumps, &map->arena, &map->level, source->error));
    WS_TRY(size_grid(map));
    for (size_t i = 0; i < WS_COUNT_OF(stages); i++) {
        stages[i](map);
        if (map->arena.failed)
            return WS_OUT_OF_MEMORY(source->error);
        if (!ws__doom_spend(map, 0))
            return WS_FAIL(
                source->error, WS_BAD_INPUT,
                "%s: %s: the map is too intricate to play through; split it, or name the other maps "
                "in the rules: \"doom\": {\"maps\": [...]}",
                source->header.path, lumps->name);
    }
    warn_of_gaps(map);
    WS_TRY(ws__doom_put_cells(map));
    WS_TRY(ws__doom_put_links(map));
    return ws__doom_put_markers(map);
}

static ws_status choose_maps(reader *read)
{
    ws_source *source = read->source;
    ws_rules rules;
    WS_TRY(ws__rules_resolve(NULL, source->reading->rules_json, source->name, &source->arena, &rules,
                             source->error));
    read->settings = rules.doom;
    for (size_t i = 0; i < read->wad.maps.count; i++) {
        const ws_wad_map *map = &read->wad.maps.items[i];
        if ((!rules.doom.maps.count || ws__any_matches(&rules.doom.maps, map->name)) &&
            !WS_PUSH(&source->arena, &read->chosen, map))
            return WS_OUT_OF_MEMORY(source->error);
    }
    for (size_t i = 0; i < rules.doom.maps.count; i++) {
        ws_offer offer = {.noun = "map", .holder = "WAD", .pattern = rules.doom.maps.items[i]};
        for (size_t k = 0; k < read->wad.maps.count; k++)
            ws__offer_name(&offer, read->wad.maps.items[k].name);
        WS_TRY(ws__note_offer(source, source->header.path, 0, &offer));
    }
    return WS_OK;
}

/* The rules may choose the maps of another WAD of the same import. */
static ws_status go_without_maps(const reader *read)
{
    ws_source *source = read->source;
    if (!source->in_folder && !read->wad.maps.count)
        return WS_FAIL(source->error, WS_BAD_INPUT, "%s: this WAD holds no maps; name the one that does",
                       source->header.path);
    ws__warn(source->reading->observer, "%s: passed over, since it holds no map%s", source->header.path,
             read->wad.maps.count ? " that the rules name in doom.maps" : "");
    source->passed_over = !read->wad.maps.count;
    return source->passed_over ? WS_OK : ws__source_begin(source);
}

static ws_status read_wad(reader *read)
{
    ws_source *source = read->source;
    WS_TRY(ws__wad_open(&read->wad, source->header.path, &source->arena, source->error));
    WS_TRY(choose_maps(read));
    if (!read->chosen.count)
        return go_without_maps(read);
    WS_TRY(begin_source(read));
    for (size_t i = 0; i < read->chosen.count; i++) {
        ws_doom_map map = {.source = source, .lump_name = read->chosen.items[i]->name};
        ws_status status = convert(read, read->chosen.items[i], &map);
        ws__table_free(&map.way_numbers);
        ws__table_free(&map.locks);
        ws__arena_free(&map.arena);
        WS_TRY(status);
    }
    return ws__source_report(source);
}

ws_status ws__read_doom(ws_source *source)
{
    reader read = {.source = source};
    ws_status status = read_wad(&read);
    ws__wad_close(&read.wad);
    return status;
}
