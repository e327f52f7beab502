/* The values of one IntGrid layer of a level, a row at a time, from either form in which LDtk has saved them.
 */
#ifndef WS_LDTK_INT_GRID_H
#define WS_LDTK_INT_GRID_H

#include "partition/import/ldtk/project.h"

typedef struct ws_painted_cell {
    int64_t place; /* counted row by row */
    uint32_t value;
} ws_painted_cell;

/* All zero is closed. */
typedef struct ws_int_grid_rows {
    ws_ldtk_frame frame;
    uint32_t *values; /* of the last row that was read */
    int32_t rows_read;

    ws_bulk_reader reader;
    bool is_sparse;
    WS_LIST(ws_painted_cell) painted; /* by place */
    size_t painted_read;
    ws_arena arena;
} ws_int_grid_rows;

/* Close the rows even if this fails. */
ws_status ws__int_grid_open(ws_int_grid_rows *rows, const ws_bulk_file *file, const cJSON *layer);
ws_status ws__int_grid_close(ws_int_grid_rows *rows, ws_status status);

/* Reads on until `values` holds a row of the frame. Fails on a layer with too few or too many values. */
ws_status ws__int_grid_reach(ws_int_grid_rows *rows, int32_t row);

#endif
