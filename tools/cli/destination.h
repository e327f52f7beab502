/* Where a report goes. A file is written beside its place and renamed into it, so that a run that fails
   leaves the former report whole. */
#ifndef CLI_DESTINATION_H
#define CLI_DESTINATION_H

#include "tools/base/paths.h"
#include "tools/base/sink.h"
#include "worldscan.h"

typedef struct destination {
    sink out;
    const char *name;
    bool owns_descriptor;
    path_text target, draft; /* empty unless a file is being replaced */
} destination;

/* NULL and "-" are standard output. */
bool destination_is_standard(const char *path);

/* Whether writing to `path` would make or replace a file, as a device or a pipe would not. */
bool destination_is_file(const char *path);

/* Fails as destination_open would, and for a file that holds a world, but leaves nothing behind. */
ws_status destination_check(const char *path, ws_error *error);

ws_status destination_open(destination *place, const char *path, colour_mode colour, ws_error *error);

/* For output that is read while it grows: a file is emptied and written in place. */
ws_status destination_open_log(destination *place, const char *path, colour_mode colour, ws_error *error);

/* Publishes the report if `status` is WS_OK, and otherwise discards it and returns `status`. */
ws_status destination_close(destination *place, ws_status status, ws_error *error);

/* A reader that has closed its pipe is no failure: it has all that it wants. */
ws_status destination_flush(sink *out, const char *name, ws_error *error);

#endif
