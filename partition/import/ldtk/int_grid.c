#include "partition/import/ldtk/int_grid.h"

#include <inttypes.h>
#include <string.h>

static int64_t cell_count(const ws_int_grid_rows *rows)
{
    return (int64_t)rows->frame.columns * rows->frame.rows;
}

static ws_status add_painted(ws_int_grid_rows *rows, const ws_json *item)
{
    const cJSON *place, *value;
    ws_painted_cell cell = {0};
    int32_t index = 0;
    WS_TRY(ws__json_require(item, item->root, "coordId", "0", &place));
    WS_TRY(ws__json_require(item, item->root, "v", "0", &value));
    WS_TRY(ws__json_int64(item, place, 0, cell_count(rows) - 1, &cell.place));
    WS_TRY(ws__json_int32(item, value, -1, INT32_MAX - 1, &index));
    cell.value = (uint32_t)(index + 1);
    return WS_PUSH(&rows->arena, &rows->painted, cell) ? WS_OK : WS_OUT_OF_MEMORY(item->error);
}

static int by_place(const void *left, const void *right)
{
    const ws_painted_cell *a = left, *b = right;
    return a->place != b->place ? WS_COMPARE(a->place, b->place) : WS_COMPARE(a->value, b->value);
}

static ws_status load_sparse(ws_int_grid_rows *rows)
{
    if (WS_MAX(rows->frame.columns, rows->frame.rows) > WS_MAX_UNLISTED_SIDE)
        return WS_JSON_FAIL(&rows->reader.file->json, rows->reader.value,
                            "a layer of %d x %d cells is past the limit of 16,384 x 16,384 for this old "
                            "format; save the project with a newer LDtk",
                            rows->frame.columns, rows->frame.rows);
    ws_json item = {0};
    ws_status status = WS_OK;
    while (status == WS_OK && (status = ws__bulk_item(&rows->reader, &item)) == WS_OK && item.root)
        status = add_painted(rows, &item);
    cJSON_Delete(item.root);
    WS_SORT(&rows->painted, by_place);
    return status;
}

ws_status ws__int_grid_open(ws_int_grid_rows *rows, const ws_bulk_file *file, const cJSON *layer)
{
    const cJSON *list = ws__json_member(layer, "intGrid");
    *rows = (ws_int_grid_rows){.is_sparse = list && !ws__json_member(layer, "intGridCsv")};
    WS_TRY(ws__ldtk_frame(&file->json, layer, &rows->frame));
    if (!rows->is_sparse)
        WS_TRY(ws__json_require(&file->json, layer, "intGridCsv", "[0, 1, ...]", &list));
    WS_TRY(ws__bulk_open(&rows->reader, file, list));
    rows->values = WS_RESERVE(&rows->arena, uint32_t, (size_t)rows->frame.columns);
    if (!rows->values)
        return WS_OUT_OF_MEMORY(file->json.error);
    return rows->is_sparse ? load_sparse(rows) : WS_OK;
}

ws_status ws__int_grid_close(ws_int_grid_rows *rows, ws_status status)
{
    ws__arena_free(&rows->arena);
    return ws__bulk_close(&rows->reader, status);
}

static void paint_row(ws_int_grid_rows *rows)
{
    int64_t first = (int64_t)rows->rows_read * rows->frame.columns;
    memset(rows->values, 0, sizeof *rows->values * (size_t)rows->frame.columns);
    for (; rows->painted_read < rows->painted.count; rows->painted_read++) {
        ws_painted_cell cell = rows->painted.items[rows->painted_read];
        if (cell.place >= first + rows->frame.columns)
            break;
        rows->values[cell.place - first] = cell.value;
    }
}

static ws_status read_row(ws_int_grid_rows *rows)
{
    ws_bulk_reader *reader = &rows->reader;
    size_t count = 0;
    WS_TRY(ws__bulk_numbers(reader, rows->values, (size_t)rows->frame.columns, &count));
    for (uint32_t rest[256]; rows->rows_read + 1 == rows->frame.rows && !reader->ended;)
        WS_TRY(ws__bulk_numbers(reader, rest, WS_COUNT_OF(rest), &count));
    if (!reader->ended || reader->count == (uint64_t)cell_count(rows))
        return WS_OK;
    return WS_JSON_FAIL(&reader->file->json, reader->value,
                        "a layer of %d x %d cells needs %" PRId64 " values, but has %" PRIu64
                        "; save the project again",
                        rows->frame.columns, rows->frame.rows, cell_count(rows), reader->count);
}

ws_status ws__int_grid_reach(ws_int_grid_rows *rows, int32_t row)
{
    for (; rows->rows_read <= row; rows->rows_read++) {
        if (rows->is_sparse)
            paint_row(rows);
        else
            WS_TRY(read_row(rows));
    }
    return WS_OK;
}
