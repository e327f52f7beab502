/* The rows of markers and links. */
#include "store/catalog.h"
#include "store/sql.h"

#include <string.h>

#define SPOT_VALUES(spot) \
    WS_TEXT((spot).map), WS_INT((spot).at.x), WS_INT((spot).at.y), WS_INT_IF((spot).has_z, (spot).at.z)
#define PLACE_VALUES(source, place)                                                \
    WS_INT_IF(source, source), WS_INT((place)->replaceable), WS_TEXT((place)->id), \
        WS_TEXT((place)->origin.file), WS_INT((place)->origin.line)

static ws_value given_value(const ws_spot *spot)
{
    if (!spot->given)
        return WS_INT_IF(false, 0);
    ws_blob values = {(const uint8_t *)spot->given->values, spot->given->count * sizeof(double)};
    return WS_BLOB(values);
}

void ws__store_put_marker(ws_store *store, ws_source_id source, const ws_marker *marker)
{
    WS_RUN(store, "INSERT INTO marker VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           PLACE_VALUES(source, marker), SPOT_VALUES(marker->spot), WS_INT(marker->width),
           WS_INT(marker->height), WS_TEXT(marker->kind), WS_INT(marker->reach), WS_TEXT(marker->grants),
           given_value(&marker->spot));
}

void ws__store_put_link(ws_store *store, ws_source_id source, const ws_link *link)
{
    WS_RUN(store, "INSERT INTO link VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           PLACE_VALUES(source, link), SPOT_VALUES(link->from), WS_INT(link->width), WS_INT(link->height),
           SPOT_VALUES(link->to), WS_INT(link->two_way), WS_TEXT(link->key), given_value(&link->from),
           given_value(&link->to));
}

void ws__store_delete_places(ws_store *store, ws_source_id source)
{
    WS_RUN(store, "DELETE FROM input_file WHERE source IS ?", WS_INT_IF(source, source));
    WS_RUN(store, "DELETE FROM marker WHERE source IS ?", WS_INT_IF(source, source));
    WS_RUN(store, "DELETE FROM link WHERE source IS ?", WS_INT_IF(source, source));
}

/* Neighbouring rows mostly name the same file and map, so they share one copy. */
static const char *read_shared(ws_rows *rows, ws_arena *arena, const char *last)
{
    const char *text = ws__column_text(rows);
    if (text && last && strcmp(text, last) == 0)
        return last;
    rows->column--;
    return ws__column_optional(rows, arena);
}

static void read_origin(ws_rows *rows, ws_arena *arena, ws_origin *origin)
{
    origin->file = read_shared(rows, arena, origin->file);
    origin->line = ws__column_count(rows);
}

static void read_spot(ws_rows *rows, ws_arena *arena, ws_spot *spot)
{
    spot->map = read_shared(rows, arena, spot->map);
    spot->at.x = ws__column_int32(rows);
    spot->at.y = ws__column_int32(rows);
    spot->has_z = !ws__column_is_null(rows);
    spot->at.z = ws__column_int32(rows);
}

static int32_t read_at_least(ws_rows *rows, int32_t least)
{
    int32_t value = ws__column_int32(rows);
    return WS_MAX(value, least);
}

#define MAP_OR_ONLY(column)                                                                                \
    "coalesce(" column ", (SELECT min(m.name) FROM map m WHERE m.source = place.source HAVING count(*) = " \
    "1))"
#define IN_FORCE(table)                                                                 \
    " FROM " table " place WHERE NOT (replaceable AND name IN (SELECT name FROM " table \
    " WHERE source IS NULL))"

/* The Tiled reader's replaceable markers are guessed entrances, which yield to any entrance of the rules. */
#define NO_IDLE_GUESS                                                                    \
    " AND NOT (replaceable AND source IN (SELECT id FROM source WHERE format = 'tiled')" \
    " AND EXISTS (SELECT 1 FROM marker WHERE source IS NULL AND kind = 'entrance'))"

static void read_markers(ws_store *store, ws_arena *arena, ws_places *places)
{
    ws_rows rows = WS_QUERY(
        store, "SELECT name, file, line, " MAP_OR_ONLY("map") ", x, y, z, width, height, kind,"
                                                              "       reach, grants" IN_FORCE("marker")
                                                                  NO_IDLE_GUESS " ORDER BY id");
    for (ws_marker marker = {0}; ws__next_row(&rows);) {
        marker.id = ws__column_required(&rows, arena);
        read_origin(&rows, arena, &marker.origin);
        read_spot(&rows, arena, &marker.spot);
        marker.width = read_at_least(&rows, 1);
        marker.height = read_at_least(&rows, 1);
        marker.kind = ws__column_required(&rows, arena);
        marker.reach = read_at_least(&rows, 0);
        marker.grants = ws__column_optional(&rows, arena);
        if (!WS_PUSH(arena, &places->markers, marker))
            ws__store_out_of_memory(store);
    }
}

static void read_links(ws_store *store, ws_arena *arena, ws_places *places)
{
    ws_rows rows = WS_QUERY(
        store, "SELECT name, file, line, " MAP_OR_ONLY("map") ", x, y, z, width, height, " MAP_OR_ONLY(
                   "to_map") ", to_x, to_y, to_z, two_way, requires" IN_FORCE("link") " ORDER BY id");
    for (ws_link link = {0}; ws__next_row(&rows);) {
        link.id = ws__column_required(&rows, arena);
        read_origin(&rows, arena, &link.origin);
        read_spot(&rows, arena, &link.from);
        link.width = read_at_least(&rows, 1);
        link.height = read_at_least(&rows, 1);
        read_spot(&rows, arena, &link.to);
        link.two_way = ws__column_int(&rows) != 0;
        link.key = ws__column_optional(&rows, arena);
        if (!WS_PUSH(arena, &places->links, link))
            ws__store_out_of_memory(store);
    }
}

void ws__store_places(ws_store *store, ws_arena *arena, ws_places *places)
{
    size_t markers = (size_t)WS_RUN(store, "SELECT count(*) FROM marker");
    size_t links = (size_t)WS_RUN(store, "SELECT count(*) FROM link");
    WS_PREPARE(arena, &places->markers, markers);
    WS_PREPARE(arena, &places->links, links);
    read_markers(store, arena, places);
    read_links(store, arena, places);
}

typedef enum place_end {
    MARKER_SPOT,
    LINK_FROM,
    LINK_TO
} place_end;

static void move_spot(ws_store *store, place_end end, int64_t row, const ws_spot *spot)
{
    ws_value x = WS_INT(spot->at.x), y = WS_INT(spot->at.y), z = WS_INT_IF(spot->has_z, spot->at.z);
    if (end == MARKER_SPOT)
        WS_RUN(store, "UPDATE marker SET x = ?, y = ?, z = ? WHERE id = ?", x, y, z, WS_INT(row));
    else if (end == LINK_FROM)
        WS_RUN(store, "UPDATE link SET x = ?, y = ?, z = ? WHERE id = ?", x, y, z, WS_INT(row));
    else
        WS_RUN(store, "UPDATE link SET to_x = ?, to_y = ?, to_z = ? WHERE id = ?", x, y, z, WS_INT(row));
}

#define GIVEN_SPOTS(table, prefix)                                                                         \
    "SELECT id, file, line, " MAP_OR_ONLY(prefix "map") ", " prefix "x, " prefix "y, " prefix "z, " prefix \
                                                        "given FROM " table " place WHERE length(" prefix  \
                                                        "given) IN (16, 24)"

static ws_status locate_spots(ws_rows rows, place_end end, const ws_spot_locator *locator, ws_arena *arena)
{
    ws_origin origin = {0};
    for (ws_spot stored = {0}; ws__next_row(&rows);) {
        int64_t row = ws__column_int(&rows);
        read_origin(&rows, arena, &origin);
        read_spot(&rows, arena, &stored);
        ws_blob values = ws__column_blob(&rows);
        ws_source_place given = {.count = WS_MIN(values.size, sizeof given.values) / sizeof(double)};
        if (given.count)
            memcpy(given.values, values.bytes, given.count * sizeof(double));
        ws_spot spot = {.map = stored.map, .given = &given};
        ws_status status = locator->locate(locator->context, &origin, &spot);
        if (status != WS_OK) {
            ws__end_rows(&rows);
            return status;
        }
        if (ws__point_compare(ws__spot_point(&spot), ws__spot_point(&stored)) != 0)
            move_spot(rows.store, end, row, &spot);
    }
    return WS_OK;
}

ws_status ws__store_locate_places(ws_store *store, const ws_spot_locator *locator, ws_arena *arena)
{
    WS_TRY(locate_spots(WS_QUERY(store, GIVEN_SPOTS("marker", "")), MARKER_SPOT, locator, arena));
    WS_TRY(locate_spots(WS_QUERY(store, GIVEN_SPOTS("link", "")), LINK_FROM, locator, arena));
    return locate_spots(WS_QUERY(store, GIVEN_SPOTS("link", "to_")), LINK_TO, locator, arena);
}
