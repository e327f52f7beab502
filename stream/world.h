/* An open world, and what every call of the public API does on its way in and out. */
#ifndef WS_WORLD_H
#define WS_WORLD_H

#include "partition/base/sized.h"
#include "stream/checkpointer.h"

struct ws_world {
    ws_store *store;
    ws_checkpointer checkpointer; /* may still be at work after a scan */
    ws_observer observer;
    ws_arena arena;
    ws_arena record_arena;      /* holds the ws_edit_record that was last handed out */
    const char *folder;         /* absolute: what stored paths are relative to */
    const char *temporary_root; /* the folder of a temporary world, or NULL */
    bool writable;
    bool created; /* this call to ws_world_open made the file */
    bool has_snapshot;
};

/* Runs `change` as the world's only writer. What it has not committed when it returns is rolled back. */
ws_status ws__world_write(ws_world *world, ws_status (*change)(void *context, ws_error *error), void *context,
                          ws_error *error);

#endif
