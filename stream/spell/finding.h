/* A finding as the API hands it out. */
#ifndef WS_FINDING_H
#define WS_FINDING_H

#include "store/results.h"
#include "stream/setup.h"

/* Turns stored paths into ones that open from the working directory, and remembers the last. */
typedef struct ws_finding_writer {
    const char *folder; /* the world's */
    ws_store *store;    /* for the names of modules, which only hot spots need */
    const char *stored_path, *path;
    ws_arena path_arena, arena;
} ws_finding_writer;

/* `brief` has a message unless it comes from the tree. `finding` is valid until the next call. False if
   memory runs out. */
bool ws__spell_finding(ws_finding_writer *writer, const ws_setup *setup, const ws_stored_finding *brief,
                       ws_finding *finding);

void ws__finding_writer_free(ws_finding_writer *writer);

#endif
