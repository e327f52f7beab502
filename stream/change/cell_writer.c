#include "stream/change/cell_writer.h"

#include <string.h>

/* Modules that the store has yet to hear of. */
typedef struct fresh_modules {
    ws_arena arena;
    WS_LIST(ws_name) names;
} fresh_modules;

static void note_module(ws_cell_writer *writer, fresh_modules *fresh, ws_name module)
{
    uint64_t *recorded = ws__table_entry(&writer->modules, module);
    if (!recorded || ((*recorded)++ == 0 && !WS_PUSH(&fresh->arena, &fresh->names, module)))
        ws__store_out_of_memory(writer->store);
}

static void record_and_free(ws_cell_writer *writer, fresh_modules *fresh)
{
    WS_SORT(&fresh->names, ws__by_number); /* rows that come in order are appended */
    ws__store_add_map_modules(writer->store, writer->map, fresh->names.items, fresh->names.count);
    ws__arena_free(&fresh->arena);
}

void ws__record_plan_modules(ws_cell_writer *writer, const ws_floor_plan *plan)
{
    fresh_modules fresh = {0};
    for (size_t i = 0; i < plan->sectors.count; i++) {
        note_module(writer, &fresh, plan->sectors.items[i].modules[WS_PLAN_FLOOR]);
        note_module(writer, &fresh, plan->sectors.items[i].modules[WS_PLAN_CEILING]);
    }
    record_and_free(writer, &fresh);
}

static void extend(ws_cell_writer *writer, const ws_cell *cell)
{
    fresh_modules fresh = {0};
    ws_extent *extent = &writer->extent;
    extent->bounds = ws__box_join(extent->bounds, ws__cell_bounds(cell));
    extent->has_floors |= ws__cell_has_heights(cell);
    for (const ws_piece *piece = cell->pieces; piece < cell->pieces + cell->piece_count; piece++) {
        if (piece->module == 0)
            continue;
        extent->tallest_override = WS_MAX(extent->tallest_override, piece->traits.block_height);
        note_module(writer, &fresh, piece->module);
    }
    record_and_free(writer, &fresh);
}

static void note_size(ws_cell_writer *writer, const ws_cell *cell, size_t blob_size)
{
    uint64_t bytes = ws__cell_footprint(cell) + blob_size;
    writer->extent.largest_cell_bytes = WS_MAX(writer->extent.largest_cell_bytes, bytes);
}

typedef struct comparison {
    uint64_t hash;
    ws_blob blob; /* or empty */
    bool same;
    size_t blob_size;
} comparison;

/* A damaged blob is never the same, so importing again mends it. */
static void compare_stored(void *context, ws_key key, uint64_t hash, ws_blob blob)
{
    (void)key;
    comparison *wanted = context;
    uint64_t checksum;
    wanted->blob_size = blob.size;
    wanted->same = hash == wanted->hash && !ws__checked_reader(blob, &checksum).failed;
    if (wanted->same && wanted->blob.size)
        wanted->same =
            blob.size == wanted->blob.size && memcmp(blob.bytes, wanted->blob.bytes, blob.size) == 0;
}

void ws__write_cell(ws_cell_writer *writer, const ws_cell *cell)
{
    ws_store *store = writer->store;
    ws_key key = ws__cell_key(cell->x, cell->y);
    comparison stored = {0};
    extend(writer, cell);
    if (!ws__cell_flatten(&writer->codec, cell, &stored.hash) ||
        (writer->distrusts && !ws__cell_compress(&writer->codec, &stored.blob)))
        ws__store_out_of_memory(store);
    if (writer->had_cells) {
        ws__store_use_cell(store, writer->map, key, compare_stored, &stored);
        if (stored.same) {
            note_size(writer, cell, stored.blob_size);
            return;
        }
        ws__store_note_change(store, writer->map, key);
    }
    ws_blob blob;
    if (!ws__cell_compress(&writer->codec, &blob)) {
        ws__store_out_of_memory(store);
        return;
    }
    ws__store_put_cell(store, writer->map, key, stored.hash, blob);
    note_size(writer, cell, blob.size);
    writer->written++;
}

static void count_imported(ws_cell_writer *writer, const ws_cell *cell)
{
    writer->extent.cell_count++;
    if (writer->had_cells)
        ws__store_mark_cell(writer->store, ws__cell_key(cell->x, cell->y));
}

void ws__import_cell(ws_cell_writer *writer, const ws_cell *cell)
{
    count_imported(writer, cell);
    ws__write_cell(writer, cell);
}

typedef struct keeping {
    ws_cell_writer *writer;
    ws_arena *scratch;
    ws_cell cell;
    size_t blob_size; /* 0 if it is damaged */
} keeping;

static void decode_kept(void *context, ws_key key, uint64_t hash, ws_blob blob)
{
    (void)key;
    (void)hash;
    keeping *kept = context;
    if (ws__cell_decode(&kept->writer->codec, blob, kept->scratch, &kept->cell))
        kept->blob_size = blob.size;
}

bool ws__keep_cell(ws_cell_writer *writer, ws_cell place, uint64_t recipe, ws_arena *scratch)
{
    ws_key key = ws__cell_key(place.x, place.y);
    keeping kept = {writer, scratch, place, 0};
    if (writer->had_cells && !writer->distrusts &&
        ws__store_has_recipe(writer->store, writer->map, key, recipe))
        ws__store_use_cell(writer->store, writer->map, key, decode_kept, &kept);
    if (!kept.blob_size)
        return false;
    count_imported(writer, &kept.cell);
    extend(writer, &kept.cell);
    note_size(writer, &kept.cell, kept.blob_size);
    return true;
}

void ws__cell_writer_free(ws_cell_writer *writer)
{
    ws__table_free(&writer->modules);
    ws__cell_codec_free(&writer->codec);
}
