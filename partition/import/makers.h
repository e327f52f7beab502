/* Cells that are costly to make. A reader orders them, so that they can be made on other threads, or not at
   all where the world already has them. */
#ifndef WS_IMPORT_MAKERS_H
#define WS_IMPORT_MAKERS_H

#include "partition/import/import.h"

typedef struct ws_cell_order ws_cell_order;

/* The start of a block from malloc. */
struct ws_cell_order {
    int32_t x, y;    /* in cells */
    uint64_t recipe; /* a hash of all that the cell is made from */
    /* Runs on any thread. The cell may come out blank. */
    ws_status (*make)(const ws_cell_order *order, ws_arena *arena, ws_cell *cell, ws_error *error);
};

typedef WS_LIST(const char *) ws_file_list;

typedef struct ws_cell_makers {
    void *context;
    /* In place of put_cell. Frees the order, even if it fails. */
    ws_status (*order)(void *context, ws_cell_order *order, ws_error *error);
    /* Waits for every order. Call it before end_map, and after a failure too. */
    ws_status (*wait)(void *context, ws_error *error);
    /* Adds the files that a map of the world was made from, as they open from the working directory. */
    ws_status (*former_files)(void *context, const char *map, ws_arena *arena, ws_file_list *files,
                              ws_error *error);
} ws_cell_makers;

#endif
