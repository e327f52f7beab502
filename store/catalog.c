#include "store/catalog.h"

#include "store/sql.h"
#include "store/tree.h"

#include <string.h>

void ws__store_settings(ws_store *store, ws_arena *arena, ws_settings *settings)
{
    *settings = (ws_settings){0};
    ws_rows rows = WS_QUERY(store, "SELECT cell_side, rules FROM world");
    while (ws__next_row(&rows)) {
        settings->cell_side = (uint32_t)ws__column_int(&rows);
        settings->rules_json = ws__column_optional(&rows, arena);
    }
    if (!ws__is_cell_side(settings->cell_side)) {
        ws__store_fail(store, WS_DAMAGED,
                       "its cell side is damaged; restore a copy, or import into a new world");
        settings->cell_side = WS_MAX_CELL_SIDE;
    }
}

void ws__store_put_settings(ws_store *store, const ws_settings *settings)
{
    WS_RUN(store, "UPDATE world SET cell_side = ?, rules = ?", WS_INT(settings->cell_side),
           WS_TEXT(settings->rules_json));
}

uint64_t ws__store_revision(ws_store *store)
{
    return (uint64_t)WS_RUN(store, "SELECT revision FROM world");
}

void ws__store_advance_revision(ws_store *store)
{
    WS_RUN(store, "UPDATE world SET revision = revision + 1");
}

void ws__store_add_file(ws_store *store, ws_source_id source, const char *path)
{
    WS_RUN(store, "INSERT INTO input_file (source, path) VALUES (?, ?)", WS_INT_IF(source, source),
           WS_TEXT(path));
}

const char *ws__store_rules_path(ws_store *store, ws_arena *arena)
{
    ws_rows rows = WS_QUERY(store, "SELECT path FROM input_file WHERE source IS NULL ORDER BY id LIMIT 1");
    const char *path = ws__next_row(&rows) ? ws__column_optional(&rows, arena) : NULL;
    ws__end_rows(&rows);
    return path;
}

ws_name ws__store_find_name(ws_store *store, const char *text)
{
    return (ws_name)WS_RUN(store, "SELECT id FROM name WHERE text = ?", WS_TEXT(text));
}

ws_name ws__store_add_name(ws_store *store, const char *text)
{
    ws_name name = ws__store_find_name(store, text);
    if (name)
        return name;
    /* Here and below, RETURNING would journal the statement, which costs more than the insert. */
    WS_RUN(store, "INSERT INTO name (text) VALUES (?)", WS_TEXT(text));
    return ws__store_check(store, NULL) == WS_OK ? (ws_name)sqlite3_last_insert_rowid(store->db) : 0;
}

const char *ws__store_name_text(ws_store *store, ws_name name, ws_arena *arena)
{
    const char *text = "";
    ws_rows rows = WS_QUERY(store, "SELECT text FROM name WHERE id = ?", WS_INT(name));
    while (ws__next_row(&rows))
        text = ws__column_required(&rows, arena);
    return text;
}

typedef WS_LIST(ws_stored_source) ws_stored_sources;

static void read_sources(ws_store *store, ws_arena *arena, ws_stored_sources *sources)
{
    *sources = (ws_stored_sources){0};
    ws_rows rows = WS_QUERY(store, "SELECT id, path, format, defaults FROM source ORDER BY path");
    while (ws__next_row(&rows)) {
        ws_stored_source source = {.id = ws__column_int(&rows)};
        source.path = ws__column_required(&rows, arena);
        source.format = ws__column_required(&rows, arena);
        source.defaults_json = ws__column_optional(&rows, arena);
        if (!WS_PUSH(arena, sources, source))
            ws__store_out_of_memory(store);
    }
}

ws_source_id ws__store_find_source(ws_store *store, const char *path)
{
    return WS_RUN(store, "SELECT id FROM source WHERE path = ?", WS_TEXT(path));
}

ws_source_id ws__store_put_source(ws_store *store, const ws_stored_source *source)
{
    ws_source_id id = ws__store_find_source(store, source->path);
    if (id)
        ws__store_delete_places(store, id);
    WS_RUN(store, "INSERT OR REPLACE INTO source VALUES (?, ?, ?, ?)", WS_INT_IF(id, id),
           WS_TEXT(source->path), WS_TEXT(source->format), WS_TEXT(source->defaults_json));
    return sqlite3_last_insert_rowid(store->db);
}

void ws__store_delete_unused_sources(ws_store *store)
{
    WS_RUN(store, "DELETE FROM source WHERE id NOT IN (SELECT source FROM map)");
    WS_RUN(store, "DELETE FROM input_file WHERE source NOT NULL AND source NOT IN (SELECT id FROM source)");
    WS_RUN(store, "DELETE FROM marker WHERE source NOT NULL AND source NOT IN (SELECT id FROM source)");
    WS_RUN(store, "DELETE FROM link WHERE source NOT NULL AND source NOT IN (SELECT id FROM source)");
}

void ws__store_files(ws_store *store, ws_arena *arena, ws_paths *paths)
{
    *paths = (ws_paths){0};
    ws_rows rows = WS_QUERY(store, "SELECT path FROM source UNION SELECT path FROM input_file UNION SELECT "
                                   "file FROM marker WHERE file NOT NULL "
                                   "UNION SELECT file FROM link WHERE file NOT NULL ORDER BY 1");
    while (ws__next_row(&rows))
        if (!WS_PUSH(arena, paths, ws__column_required(&rows, arena)))
            ws__store_out_of_memory(store);
}

void ws__store_map_files(ws_store *store, const char *map, ws_arena *arena, ws_paths *paths)
{
    ws_rows rows =
        WS_QUERY(store,
                 "SELECT path FROM source JOIN map ON map.source = source.id WHERE name = ?1 UNION "
                 "SELECT path FROM input_file JOIN map USING (source) WHERE name = ?1",
                 WS_TEXT(map));
    while (ws__next_row(&rows))
        if (!WS_PUSH(arena, paths, ws__column_required(&rows, arena)))
            ws__store_out_of_memory(store);
}

static ws_extent read_extent(ws_rows *rows)
{
    ws_extent extent = {.bounds = ws__column_box(rows)};
    extent.cell_count = ws__column_count(rows);
    extent.has_floors = ws__column_int(rows) != 0;
    extent.tallest_override = ws__column_int32(rows);
    extent.largest_cell_bytes = ws__column_count(rows);
    return extent;
}

static ws_stored_map read_map(ws_rows *rows, ws_arena *arena)
{
    ws_stored_map map = {.id = ws__column_int(rows), .header.transform = WS_IDENTITY};
    map.header.id = ws__column_required(rows, arena);
    map.header.label = ws__column_optional(rows, arena);
    ws_blob transform = ws__column_blob(rows);
    if (transform.size == sizeof map.header.transform)
        memcpy(&map.header.transform, transform.bytes, transform.size);
    map.position = (uint32_t)ws__column_int(rows);
    map.reader_settings = ws__column_required(rows, arena);
    map.extent = read_extent(rows);
    return map;
}

void ws__store_maps(ws_store *store, ws_arena *arena, ws_stored_maps *maps)
{
    *maps = (ws_stored_maps){0};
    ws_stored_sources sources;
    read_sources(store, arena, &sources);
    ws_rows rows =
        WS_QUERY(store, "SELECT map.id, name, label, transform, position, reader_settings, x0, y0, x1, y1,"
                        "       cell_count, has_floors, tallest_override, largest_cell_bytes, source.id "
                        "FROM map JOIN source ON source.id = map.source ORDER BY path, position");
    for (size_t next = 0; ws__next_row(&rows);) {
        ws_stored_map map = read_map(&rows, arena);
        ws_source_id source = ws__column_int(&rows);
        while (next < sources.count && sources.items[next].id != source)
            next++;
        if (next == sources.count) {
            ws__sql_fail(store, SQLITE_CORRUPT);
            continue;
        }
        map.source = &sources.items[next];
        if (!WS_PUSH(arena, maps, map))
            ws__store_out_of_memory(store);
    }
}

ws_map_id ws__store_put_map(ws_store *store, const ws_stored_map *map, ws_blob floor_plan)
{
    ws_blob transform = {(const uint8_t *)&map->header.transform, sizeof map->header.transform};
    WS_RUN(
        store,
        "INSERT INTO map VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, 0, 0, 0, 0, 0, 0, 0, 0, ?7) ON CONFLICT DO "
        "UPDATE "
        "SET source = ?2, position = ?3, label = ?4, transform = ?5, reader_settings = ?6, floor_plan = ?7",
        WS_TEXT(map->header.id), WS_INT(map->source->id), WS_INT(map->position), WS_TEXT(map->header.label),
        WS_BLOB(transform), WS_TEXT(map->reader_settings),
        floor_plan.size ? WS_BLOB(floor_plan) : WS_TEXT(NULL));
    return WS_RUN(store, "SELECT id FROM map WHERE name = ?", WS_TEXT(map->header.id));
}

ws_blob ws__store_floor_plan(ws_store *store, ws_map_id map, ws_arena *arena)
{
    ws_rows rows = WS_QUERY(store, "SELECT floor_plan FROM map WHERE id = ?", WS_INT(map));
    ws_blob blob = ws__next_row(&rows) ? ws__column_blob_copy(&rows, arena) : (ws_blob){0};
    ws__end_rows(&rows);
    return blob;
}

ws_extent ws__store_extent(ws_store *store, ws_map_id map)
{
    ws_rows rows = WS_QUERY(store,
                            "SELECT x0, y0, x1, y1, cell_count, has_floors, tallest_override,"
                            "       largest_cell_bytes FROM map WHERE id = ?",
                            WS_INT(map));
    ws_extent extent = ws__next_row(&rows) ? read_extent(&rows) : (ws_extent){.bounds = WS_NO_BOX};
    ws__end_rows(&rows);
    return extent;
}

void ws__store_put_extent(ws_store *store, ws_map_id map, const ws_extent *extent)
{
    ws_box box = extent->bounds;
    WS_RUN(store,
           "UPDATE map SET x0 = ?, y0 = ?, x1 = ?, y1 = ?, cell_count = ?, has_floors = ?, tallest_override "
           "= ?, "
           "largest_cell_bytes = ? WHERE id = ?",
           WS_INT(box.x0), WS_INT(box.y0), WS_INT(box.x1), WS_INT(box.y1), WS_INT(extent->cell_count),
           WS_INT(extent->has_floors), WS_INT(extent->tallest_override), WS_INT(extent->largest_cell_bytes),
           WS_INT(map));
}

void ws__store_delete_map(ws_store *store, ws_map_id map)
{
    ws__store_forget_map(store, map);
    ws__store_clear_map_modules(store, map);
    WS_RUN(store, "DELETE FROM cell WHERE map = ?", WS_INT(map));
    WS_RUN(store, "DELETE FROM map WHERE id = ?", WS_INT(map));
}

void ws__store_map_modules(ws_store *store, ws_map_id map, ws_arena *arena, ws_named_list *modules)
{
    *modules = (ws_named_list){0};
    ws_rows rows = WS_QUERY(store,
                            "SELECT module, text FROM map_module JOIN name ON name.id = module "
                            "WHERE map = ? ORDER BY module",
                            WS_INT(map));
    while (ws__next_row(&rows)) {
        ws_named module = {.name = (ws_name)ws__column_int(&rows)};
        module.text = ws__column_required(&rows, arena);
        if (!WS_PUSH(arena, modules, module))
            ws__store_out_of_memory(store);
    }
}

/* A tileset's map has hundreds, and a statement costs more than its row. */
void ws__store_add_map_modules(ws_store *store, ws_map_id map, const ws_name *modules, size_t count)
{
    for (; count >= 8; count -= 8, modules += 8)
        WS_RUN(store,
               "INSERT OR IGNORE INTO map_module VALUES "
               "(?1, ?2), (?1, ?3), (?1, ?4), (?1, ?5), (?1, ?6), (?1, ?7), (?1, ?8), (?1, ?9)",
               WS_INT(map), WS_INT(modules[0]), WS_INT(modules[1]), WS_INT(modules[2]), WS_INT(modules[3]),
               WS_INT(modules[4]), WS_INT(modules[5]), WS_INT(modules[6]), WS_INT(modules[7]));
    for (size_t i = 0; i < count; i++)
        WS_RUN(store, "INSERT OR IGNORE INTO map_module VALUES (?, ?)", WS_INT(map), WS_INT(modules[i]));
}

void ws__store_clear_map_modules(ws_store *store, ws_map_id map)
{
    WS_RUN(store, "DELETE FROM map_module WHERE map = ?", WS_INT(map));
}
