/* Taking an edit back: its former tiles are laid over the cells that it changed. */
#include "stream/change/brush.h"

typedef struct reversal {
    ws_cell_writer writer;
    ws_name module;
    ws_arena scratch;
    ws_cell blank; /* with the place and side of the cell at hand */
    ws_painting painting;
    bool readable;
} reversal;

static bool decode(reversal *work, ws_blob blob, ws_cell *cell)
{
    *cell = work->blank;
    return ws__cell_decode(&work->writer.codec, blob, &work->scratch, cell);
}

static void decode_painted(void *context, ws_key key, uint64_t hash, ws_blob blob)
{
    (void)key;
    (void)hash;
    reversal *work = context;
    work->readable = decode(work, blob, &work->painting.cell);
}

/* A cell that was carved away is blank. */
static bool read_painting(reversal *work, const ws_former_cell *former)
{
    ws_painting *painting = &work->painting;
    ws_cell *blank = &work->blank;
    ws__key_corner(former->key, &blank->x, &blank->y);
    painting->whole_columns = former->whole_columns;
    if (!ws__store_use_cell(work->writer.store, work->writer.map, former->key, decode_painted, work))
        work->readable = former->whole_columns &&
                         ws__cell_blank(blank->x, blank->y, blank->side, &work->scratch, &painting->cell);
    return work->readable && decode(work, former->tiles, &painting->former) &&
           painting->cell.piece_count + painting->former.piece_count < WS_MAX_PIECES;
}

/* Damage leaves a damaged cell rather than a failure, since the import that mends it comes this way too. */
static void revert_cell(void *context, const ws_former_cell *former)
{
    reversal *work = context;
    ws_store *store = work->writer.store;
    ws__store_note_change(store, work->writer.map, former->key);
    if (former->tiles.size == 0) {
        ws__store_delete_cell(store, work->writer.map, former->key);
        return;
    }
    ws__arena_reset(&work->scratch);
    ws_cell cell;
    if (read_painting(work, former) &&
        ws__cell_unpaint(&work->painting, work->module, &work->scratch, &cell) && !ws__cell_is_blank(&cell))
        ws__write_cell(&work->writer, &cell);
    else if (work->scratch.failed)
        ws__store_out_of_memory(store);
    else
        ws__store_put_cell(store, work->writer.map, former->key, 0, (ws_blob){0});
}

void ws__revert_edit(ws_store *store, uint64_t number, uint32_t cell_side)
{
    reversal work = {.writer = {.store = store, .had_cells = true}, .blank.side = cell_side};
    if (!ws__store_former_map(store, number, &work.writer.map, &work.module))
        return;
    ws__store_use_former_cells(store, number, revert_cell, &work);
    ws__store_restore_former_map(store, number);
    ws__cell_writer_free(&work.writer);
    ws__arena_free(&work.scratch);
}
