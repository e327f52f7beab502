/* Writes the cells of one map, skipping those that are as they were, and keeps the map's extent. */
#ifndef WS_CELL_WRITER_H
#define WS_CELL_WRITER_H

#include "partition/base/table.h"
#include "partition/floor_plan.h"
#include "store/catalog.h"
#include "store/cell_codec.h"

typedef struct ws_cell_writer {
    ws_store *store;
    ws_map_id map;
    bool had_cells; /* before this transaction; if not, nothing can be stale */
    bool distrusts; /* damage has been noted: a cell counts as unchanged only if its blob is the same */
    ws_extent extent;
    ws_table modules; /* those already recorded for the map */
    ws_cell_codec codec;
    uint64_t written;
} ws_cell_writer;

/* Failures are recorded in the store. */
void ws__write_cell(ws_cell_writer *writer, const ws_cell *cell);

/* The same for a cell that an import gives, which also counts it and keeps it from being swept. */
void ws__import_cell(ws_cell_writer *writer, const ws_cell *cell);

/* Does that for the stored cell at `place`, if it is sound and was made from this recipe. */
bool ws__keep_cell(ws_cell_writer *writer, ws_cell place, uint64_t recipe, ws_arena *scratch);

/* A plan may name modules that no cell has. */
void ws__record_plan_modules(ws_cell_writer *writer, const ws_floor_plan *plan);

void ws__cell_writer_free(ws_cell_writer *writer);

#endif
