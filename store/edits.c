#include "store/edits.h"

#include "store/sql.h"

#include <string.h>

static const char *const shape_names[] = {[WS_SHAPE_BOX] = "box",
                                          [WS_SHAPE_SPHERE] = "sphere",
                                          [WS_SHAPE_FILL] = "fill",
                                          [WS_SHAPE_POINT] = "point"};
static const char *const operation_names[] = {
    [WS_OPERATION_PAINT] = "paint", [WS_OPERATION_ADD] = "add", [WS_OPERATION_CARVE] = "carve"};

const char *ws__shape_name(ws_shape shape)
{
    return (size_t)shape < WS_COUNT_OF(shape_names) ? shape_names[shape] : NULL;
}

const char *ws__operation_name(ws_operation operation)
{
    return (size_t)operation < WS_COUNT_OF(operation_names) ? operation_names[operation] : NULL;
}

static void fail_for_damage(ws_store *store)
{
    ws__store_fail(store, WS_DAMAGED,
                   "its journal of edits is damaged; restore a copy, or import into a new world");
}

static size_t read_choice(ws_rows *rows, const char *const *names, size_t count)
{
    const char *name = ws__column_text(rows);
    for (size_t i = 0; name && i < count; i++)
        if (strcmp(name, names[i]) == 0)
            return i;
    fail_for_damage(rows->store);
    return 0;
}

static void read_options(ws_rows *rows, ws_arena *arena, ws_edit_options *options)
{
    options->map = ws__column_required(rows, arena);
    options->module = ws__column_optional(rows, arena);
    options->operation = (ws_operation)read_choice(rows, operation_names, WS_COUNT_OF(operation_names));
    options->shape = (ws_shape)read_choice(rows, shape_names, WS_COUNT_OF(shape_names));
    ws_box box = ws__column_box(rows);
    options->has_z = ws__column_int(rows) != 0;
    int32_t z = ws__column_int32(rows), z1 = ws__column_int32(rows);
    if (options->shape == WS_SHAPE_BOX) {
        options->box = box;
        options->z0 = z;
        options->z1 = z1;
    } else {
        options->centre = (ws_point){box.x0, box.y0, z};
    }
    options->radius = (uint32_t)ws__column_int(rows);
    options->max_tiles = ws__column_count(rows);
    if (!options->module != (options->operation == WS_OPERATION_CARVE))
        fail_for_damage(rows->store);
}

bool ws__store_edit(ws_store *store, uint64_t number, ws_arena *arena, ws_stored_edit *edit)
{
    ws_rows rows = WS_QUERY(store,
                            "SELECT map, module, operation, shape, x, y, x1, y1, z NOT NULL, z, z1, radius,"
                            "       most_tiles, filled, undone, skipped, tiles_changed, cells_changed "
                            "FROM edit WHERE number = ?",
                            WS_INT(number));
    if (!ws__next_row(&rows))
        return false;
    *edit = (ws_stored_edit){.record.number = number, .options = WS_EDIT_OPTIONS_INIT};
    read_options(&rows, arena, &edit->options);
    edit->filled = ws__column_optional(&rows, arena);
    edit->record.undone = ws__column_int(&rows) != 0;
    edit->record.skipped = ws__column_int(&rows) != 0;
    edit->record.tiles_changed = ws__column_count(&rows);
    edit->record.cells_changed = ws__column_count(&rows);
    ws__end_rows(&rows);
    return ws__store_check(store, NULL) == WS_OK;
}

void ws__store_put_edit(ws_store *store, const ws_stored_edit *edit)
{
    const ws_edit_options *options = &edit->options;
    const ws_edit_record *record = &edit->record;
    bool is_box = options->shape == WS_SHAPE_BOX, is_sphere = options->shape == WS_SHAPE_SPHERE;
    ws_point first = is_box ? (ws_point){options->box.x0, options->box.y0, options->z0} : options->centre;
    WS_RUN(store, "INSERT OR REPLACE INTO edit VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           WS_INT(record->number), WS_TEXT(options->map), WS_TEXT(options->module),
           WS_TEXT(ws__operation_name(options->operation)), WS_TEXT(ws__shape_name(options->shape)),
           WS_INT(first.x), WS_INT(first.y), WS_INT_IF(options->has_z, first.z),
           WS_INT_IF(is_box, options->box.x1), WS_INT_IF(is_box, options->box.y1),
           WS_INT_IF(is_box && options->has_z, options->z1), WS_INT_IF(is_sphere, options->radius),
           WS_TEXT(edit->filled), WS_INT(WS_MIN(options->max_tiles, INT64_MAX)), WS_INT(record->undone),
           WS_INT(record->skipped), WS_INT(record->tiles_changed), WS_INT(record->cells_changed));
}

uint64_t ws__store_last_edit(ws_store *store)
{
    return (uint64_t)WS_RUN(store, "SELECT number FROM edit WHERE NOT undone ORDER BY number DESC LIMIT 1");
}

void ws__store_forget_edits_after(ws_store *store, uint64_t number)
{
    WS_RUN(store, "DELETE FROM edit WHERE number > ?", WS_INT(number));
}

#define EXTENT "x0, y0, x1, y1, cell_count, has_floors, tallest_override, largest_cell_bytes"

void ws__store_keep_former_map(ws_store *store, uint64_t edit, ws_map_id map, ws_name module)
{
    WS_RUN(store,
           "INSERT INTO former_map SELECT ?1, ?2, ?3,"
           "    EXISTS (SELECT 1 FROM map_module WHERE map = ?2 AND module = ?3), " EXTENT
           " FROM map WHERE id = ?2",
           WS_INT(edit), WS_INT(map), WS_INT(module));
}

void ws__store_keep_former_cell(ws_store *store, uint64_t edit, const ws_former_cell *former)
{
    WS_RUN(store, "INSERT INTO former_cell VALUES (NULL, ?, ?, nullif(?, x''), ?)", WS_INT(edit),
           WS_INT(former->key), WS_BLOB(former->tiles), WS_INT(former->whole_columns));
}

bool ws__store_former_map(ws_store *store, uint64_t edit, ws_map_id *map, ws_name *module)
{
    ws_rows rows = WS_QUERY(store, "SELECT map, module FROM former_map WHERE edit = ?", WS_INT(edit));
    if (!ws__next_row(&rows))
        return false;
    *map = ws__column_int(&rows);
    *module = (ws_name)ws__column_int(&rows);
    ws__end_rows(&rows);
    return true;
}

void ws__store_use_former_cells(ws_store *store, uint64_t edit,
                                void (*use)(void *context, const ws_former_cell *former), void *context)
{
    ws_rows rows =
        WS_QUERY(store, "SELECT key, whole_columns, data FROM former_cell WHERE edit = ?", WS_INT(edit));
    while (ws__next_row(&rows)) {
        ws_former_cell former = {.key = ws__column_count(&rows)};
        former.whole_columns = ws__column_int(&rows) != 0;
        former.tiles = ws__column_blob(&rows);
        use(context, &former);
    }
}

void ws__store_restore_former_map(ws_store *store, uint64_t edit)
{
    WS_RUN(store,
           "UPDATE map SET (" EXTENT ") = (SELECT " EXTENT " FROM former_map WHERE edit = ?1) "
           "WHERE id = (SELECT map FROM former_map WHERE edit = ?1)",
           WS_INT(edit));
    WS_RUN(store,
           "DELETE FROM map_module "
           "WHERE (map, module) = (SELECT map, module FROM former_map WHERE edit = ? AND NOT had_module)",
           WS_INT(edit));
    WS_RUN(store, "DELETE FROM former_map WHERE edit = ?", WS_INT(edit));
    WS_RUN(store, "DELETE FROM former_cell WHERE edit = ?", WS_INT(edit));
}
