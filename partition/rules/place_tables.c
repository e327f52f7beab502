/* Markers and links as rows of a CSV file. */
#include "partition/rules/place_lists.h"

#include "partition/text/csv_table.h"

typedef struct row_reader {
    const ws_place_reader *out;
    const void *defaults;
    bool source_units;
} row_reader;

static ws_status read_source_place(const row_reader *reader, const ws_csv_table *table,
                                   const char *const columns[3], ws_spot *spot)
{
    ws_source_place place = {.count = spot->has_z ? 3 : 2};
    for (size_t i = 0; i < WS_COUNT_OF(place.values); i++)
        WS_TRY(ws__table_real(table, columns[i], WS_FARTHEST_PLACE, &place.values[i]));
    spot->given = ws__arena_copy(reader->out->arena, &place, sizeof place);
    return spot->given ? WS_OK : WS_OUT_OF_MEMORY(reader->out->error);
}

static ws_status read_spot(const row_reader *reader, const ws_csv_table *table, const char *const columns[4],
                           ws_spot *spot)
{
    spot->has_z = ws__csv_table_text(table, columns[3]) != NULL;
    WS_TRY(ws__csv_table_name(table, columns[0], &spot->map));
    if (reader->source_units)
        return read_source_place(reader, table, columns + 1, spot);
    WS_TRY(ws__table_int32(table, columns[1], INT32_MIN, &spot->at.x));
    WS_TRY(ws__table_int32(table, columns[2], INT32_MIN, &spot->at.y));
    return ws__table_int32(table, columns[3], INT32_MIN, &spot->at.z);
}

static ws_status read_id_and_size(const ws_csv_table *table, const char **id, int32_t *width, int32_t *height)
{
    WS_TRY(ws__csv_table_name(table, ws__csv_table_text(table, "name") ? "name" : "id", id));
    WS_TRY(ws__table_int32(table, "width", 1, width));
    return ws__table_int32(table, "height", 1, height);
}

static ws_status read_marker(void *context, const ws_csv_table *table)
{
    const row_reader *reader = context;
    ws_marker marker = *(const ws_marker *)reader->defaults;
    marker.origin.line = ws__csv_table_line(table);
    WS_TRY(read_spot(reader, table, (const char *const[]){"map", "x", "y", "z"}, &marker.spot));
    WS_TRY(read_id_and_size(table, &marker.id, &marker.width, &marker.height));
    WS_TRY(ws__csv_table_name(table, "kind", &marker.kind));
    WS_TRY(ws__table_int32(table, "reach", 0, &marker.reach));
    WS_TRY(ws__csv_table_name(table, "grants", &marker.grants));
    return ws__places_add_marker(reader->out, marker);
}

static ws_status read_link(void *context, const ws_csv_table *table)
{
    const row_reader *reader = context;
    ws_link link = *(const ws_link *)reader->defaults;
    link.origin.line = ws__csv_table_line(table);
    WS_TRY(read_spot(reader, table, (const char *const[]){"from_map", "from_x", "from_y", "from_z"},
                     &link.from));
    WS_TRY(read_spot(reader, table, (const char *const[]){"to_map", "to_x", "to_y", "to_z"}, &link.to));
    WS_TRY(read_id_and_size(table, &link.id, &link.width, &link.height));
    WS_TRY(ws__csv_table_bool(table, "two_way", &link.two_way));
    WS_TRY(ws__csv_table_name(table, "requires", &link.key));
    return ws__places_add_link(reader->out, link);
}

ws_status ws__markers_read_csv(const ws_place_reader *reader, const ws_marker *defaults, bool source_units)
{
    static const char *const columns[] = {"x",    "y",     "map",    "z",     "name",   "id",
                                          "kind", "reach", "grants", "width", "height", NULL};
    ws_csv_table_form form = {.columns = columns, .required = 2, .header = "map,x,y", .visit = read_marker};
    return ws__csv_table_read(defaults->origin.file, &form, &(row_reader){reader, defaults, source_units},
                              reader->arena, reader->observer, reader->error);
}

ws_status ws__links_read_csv(const ws_place_reader *reader, const ws_link *defaults, bool source_units)
{
    static const char *const columns[] = {"from_x", "from_y", "to_x",    "to_y",     "from_map",
                                          "to_map", "from_z", "to_z",    "name",     "id",
                                          "width",  "height", "two_way", "requires", NULL};
    ws_csv_table_form form = {.columns = columns,
                              .required = 4,
                              .header = "from_map,from_x,from_y,to_map,to_x,to_y",
                              .visit = read_link};
    return ws__csv_table_read(defaults->origin.file, &form, &(row_reader){reader, defaults, source_units},
                              reader->arena, reader->observer, reader->error);
}
