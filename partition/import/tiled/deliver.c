/* Cuts a finished plane into cells. Each cell gets a palette of its own, since a map's may be huge. */
#include "partition/import/tiled/plane.h"

#include "partition/import/cutter.h"
#include "partition/text/words.h"

#include <string.h>
#include <xxhash.h>

typedef struct plane_cutter {
    ws_tiled_plane *plane;
    uint32_t side;
    ws_arena arena, scratch;
    WS_LIST(ws_point) cells;
    uint16_t *indices;
    ws_piece *pieces;
    uint32_t piece_count;
    ws_table places; /* from a painted tile + 1 to its place in `pieces`, from 1 */
    uint64_t cells_put;
} plane_cutter;

/* Maps share most of their tiles, and asking the sink for a name is slow. */
static ws_status name_module(const ws_tiled_plane *plane, ws_plane_module *module)
{
    ws_source *source = plane->source;
    const ws_sink *sink = source->reading->sink;
    const char *prefix = module == plane->modules.items ? "" : plane->series.items[module->series].prefix;
    uint64_t *known = ws__table_entry(&source->tiled->names,
                                      XXH3_64bits_withSeed(prefix, strlen(prefix), module->tile) | 1);
    if (known && *known) {
        module->name = (ws_name)*known;
        return WS_OK;
    }
    const char *text = *prefix ? ws__arena_format(&source->arena, "%s%u", prefix, module->tile) : "empty";
    if (!known || !text)
        return WS_OUT_OF_MEMORY(source->error);
    WS_TRY(sink->name(sink->context, text, &module->name, source->error));
    *known = module->name;
    return WS_OK;
}

/* Only what the map itself says is overridden, so that rules can still change the module. */
static ws_status piece_of(const ws_tiled_plane *plane, uint32_t tile, ws_piece *piece)
{
    ws_plane_module *module = &plane->modules.items[tile & WS_PAINT_MODULE];
    uint32_t height = (tile & WS_PAINT_HEIGHT) >> WS_PAINT_HEIGHT_SHIFT;
    *piece = (ws_piece){0};
    if (!tile)
        return WS_OK;
    if (!module->name)
        WS_TRY(name_module(plane, module));
    piece->module = module->name;
    if (tile & WS_PAINT_BLOCKED)
        piece->overrides |= WS_OVERRIDE_WALKABLE;
    if (height) {
        piece->overrides |= WS_OVERRIDE_BLOCK_HEIGHT;
        piece->traits.block_height = plane->rules.tiled.heights.items[height - 1].height;
    }
    return WS_OK;
}

static ws_status index_of(plane_cutter *cut, uint32_t tile, uint16_t *index)
{
    uint64_t *place = ws__table_entry(&cut->places, (uint64_t)tile + 1);
    if (!place)
        return WS_OUT_OF_MEMORY(cut->plane->source->error);
    if (!*place) {
        WS_TRY(piece_of(cut->plane, tile, &cut->pieces[cut->piece_count]));
        *place = ++cut->piece_count;
    }
    *index = (uint16_t)(*place - 1);
    return WS_OK;
}

static ws_status fill_absent(plane_cutter *cut, uint32_t span, uint16_t *indices)
{
    uint16_t index = 0;
    WS_TRY(index_of(cut, 0, &index));
    for (size_t row = 0; row < span; row++)
        for (size_t column = 0; column < span; column++)
            indices[row * cut->side + column] = index;
    return WS_OK;
}

/* The part of a cell that lies in one block: `span` tiles each way from (x, y). */
static ws_status gather(plane_cutter *cut, int32_t x, int32_t y, uint32_t span, uint16_t *indices)
{
    ws_block *block = ws__canvas_find(&cut->plane->canvas, x, y);
    if (!block)
        return fill_absent(cut, span, indices);
    uint32_t last = UINT32_MAX;
    uint16_t index = 0;
    for (uint32_t row = 0; row < span; row++, indices += cut->side) {
        const uint32_t *tiles = ws__block_tile(block, x, (int64_t)y + row);
        for (uint32_t column = 0; column < span; column++) {
            if (tiles[column] != last) {
                last = tiles[column];
                WS_TRY(index_of(cut, last, &index));
            }
            indices[column] = index;
        }
    }
    return WS_OK;
}

static ws_status cut_cell(plane_cutter *cut, ws_point cell)
{
    int32_t side = (int32_t)cut->side, span = WS_MIN(side, WS_BLOCK_SIDE);
    ws__table_free(&cut->places);
    cut->piece_count = 0;
    for (int32_t y = 0; y < side; y += span)
        for (int32_t x = 0; x < side; x += span)
            WS_TRY(gather(cut, cell.x * side + x, cell.y * side + y, (uint32_t)span,
                          &cut->indices[y * side + x]));
    ws_tiles tiles = {cell.x, cell.y, cut->side, cut->pieces, cut->piece_count, cut->indices, NULL};
    return ws__put_tiles(cut->plane->source, &tiles, &cut->scratch, &cut->cells_put);
}

static int by_position(const void *left, const void *right)
{
    const ws_point *a = left, *b = right;
    return a->y != b->y ? WS_COMPARE(a->y, b->y) : WS_COMPARE(a->x, b->x);
}

/* Sorted, with repeats where blocks are smaller than cells. */
static bool list_cells(plane_cutter *cut)
{
    const ws_canvas *canvas = &cut->plane->canvas;
    for (size_t i = 0; i < canvas->blocks.count; i++) {
        ws_box box = canvas->blocks.items[i]->box;
        for (int32_t y = ws_cell_of(box.y0, cut->side); y <= ws_cell_of(box.y1, cut->side); y++)
            for (int32_t x = ws_cell_of(box.x0, cut->side); x <= ws_cell_of(box.x1, cut->side); x++)
                if (!WS_PUSH(&cut->arena, &cut->cells, (ws_point){x, y, 0}))
                    return false;
    }
    WS_SORT(&cut->cells, by_position);
    return true;
}

static ws_status cut_cells(plane_cutter *cut)
{
    ws_source *source = cut->plane->source;
    cut->indices = WS_RESERVE(&cut->arena, uint16_t, cut->side * cut->side);
    cut->pieces = WS_RESERVE(&cut->arena, ws_piece, cut->side * cut->side);
    if (!cut->indices || !cut->pieces || !list_cells(cut))
        return WS_OUT_OF_MEMORY(source->error);
    for (size_t i = 0; i < cut->cells.count; i++) {
        if (i && by_position(&cut->cells.items[i - 1], &cut->cells.items[i]) == 0)
            continue;
        WS_TRY(cut_cell(cut, cut->cells.items[i]));
        WS_TRY(ws__source_advance(source, cut->side * cut->side));
    }
    if (!cut->cells_put)
        return WS_FAIL(source->error, WS_BAD_INPUT, "%s: the map %s has no tiles; draw some, or remove it",
                       source->header.path, WS_QUOTE(source->name));
    return WS_OK;
}

static ws_status put_map(ws_tiled_plane *plane)
{
    ws_source *source = plane->source;
    const ws_sink *sink = source->reading->sink;
    ws_map_header header = {.id = source->name, .transform = WS_IDENTITY};
    header.transform.x_axis[0] = plane->scale.x;
    header.transform.y_axis[1] = plane->scale.y;
    WS_TRY(sink->begin_map(sink->context, &header, source->error));
    plane_cutter cut = {.plane = plane, .side = source->reading->cell_side};
    ws_status status = cut_cells(&cut);
    ws__table_free(&cut.places);
    ws__arena_free(&cut.arena);
    ws__arena_free(&cut.scratch);
    return status == WS_OK ? sink->end_map(sink->context, source->error) : status;
}

static const char *defaults_of(const ws_tiled_plane *plane)
{
    cJSON *rules = cJSON_CreateObject(), *series = cJSON_AddObjectToObject(rules, "series");
    bool complete =
        series && cJSON_AddRawToObject(rules, "modules", "[{\"id\":\"empty\",\"walkable\":true}]");
    for (size_t i = 0; complete && i < plane->series.count; i++)
        complete =
            cJSON_AddNumberToObject(series, plane->series.items[i].prefix, plane->series.items[i].count);
    const char *text = complete ? ws__json_print(rules, &plane->source->arena) : NULL;
    cJSON_Delete(rules);
    return text;
}

ws_status ws__tiled_plane_deliver(ws_tiled_plane *plane)
{
    ws_source *source = plane->source;
    const ws_sink *sink = source->reading->sink;
    source->header.other_files = plane->other_files.items;
    source->header.other_file_count = plane->other_files.count;
    source->header.defaults_json = defaults_of(plane);
    if (!source->header.defaults_json)
        return WS_OUT_OF_MEMORY(source->error);
    WS_TRY(ws__source_begin(source));
    WS_TRY(put_map(plane));
    for (size_t i = 0; i < plane->places.markers.count; i++)
        WS_TRY(sink->put_marker(sink->context, &plane->places.markers.items[i], source->error));
    for (size_t i = 0; i < plane->places.links.count; i++)
        WS_TRY(sink->put_link(sink->context, &plane->places.links.items[i], source->error));
    return ws__source_report(source);
}
