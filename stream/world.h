/* An open world, and what every call of the public API does on its way in and out. */
#ifndef WS_WORLD_H
#define WS_WORLD_H

#include "store/store.h"

struct ws_world {
    ws_store *store;
    ws_observer observer;
    ws_arena arena;
    ws_arena record_arena;      /* holds the ws_edit_record that was last handed out */
    const char *folder;         /* absolute: what stored paths are relative to */
    const char *temporary_root; /* the folder of a temporary world, or NULL */
    bool writable;
    bool created; /* this call to ws_world_open made the file */
    bool has_snapshot;
};

/* Copies a caller's struct, which may be older and shorter, over the defaults in `own`. NULL keeps them. */
ws_status ws__take_struct(void *own, size_t own_size, const void *given, const char *type, ws_error *error);
#define WS_TAKE(type, own, given, error) ws__take_struct(own, sizeof(type), given, #type, error)

/* Copies `own` to a caller's struct, as far as that goes. NULL is ignored. */
void ws__give_struct(void *given, const void *own, size_t own_size);

/* Runs `change` as the world's only writer. What it has not committed when it returns is rolled back. */
ws_status ws__world_write(ws_world *world, ws_status (*change)(void *context, ws_error *error), void *context,
                          ws_error *error);

#endif
