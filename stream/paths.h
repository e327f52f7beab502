/* A world knows its sources by paths relative to its home folder, so that a project can move. */
#ifndef WS_PATHS_H
#define WS_PATHS_H

#include "partition/base/arena.h"

enum {
    WS_PATH_SIZE = 4096
};

typedef enum ws_path_kind {
    WS_PATH_MISSING,
    WS_PATH_FILE,
    WS_PATH_FOLDER
} ws_path_kind;

ws_path_kind ws__path_kind(const char *path);

/* If memory runs out, these give "" and the arena has failed. */

/* Absolute and without links; the path as it is if it does not exist. */
const char *ws__real_path(const char *path, ws_arena *arena);
const char *ws__parent_path(const char *path, ws_arena *arena);

/* `target` as seen from `folder`, and the reverse. `folder` and `target` are absolute, without "." or "..".
 */
const char *ws__relative_path(const char *folder, const char *target, ws_arena *arena);
const char *ws__whole_path(const char *folder, const char *stored, ws_arena *arena);

/* A path that opens from the working directory, as seen from `folder`, which is a real path. A file that is
   a link keeps its own name. */
const char *ws__path_from(const char *folder, const char *path, ws_arena *arena);

/* The reverse: a path relative to `folder`, as seen from the working directory. */
const char *ws__path_from_here(const char *folder, const char *stored, ws_arena *arena);

/* Whether a source's stored path stands for a made-up map, and so names no file. */
bool ws__is_generated_path(const char *stored);

/* Whether one relative path lies under another. */
bool ws__path_is_under(const char *path, const char *folder);

/* Whether `path` is, or leads to, the world file `world` or one of the files that it keeps beside it. */
bool ws__is_file_of_world(const char *path, const char *world, ws_arena *arena);

/* SQLite would apply a log that an earlier file of the same name has left to the next. */
void ws__remove_logs(const char *world, ws_arena *arena);

#endif
