/* Questions about file names. */
#ifndef BASE_PATHS_H
#define BASE_PATHS_H

#include <stdbool.h>

/* A path by value. One that is too long for it is empty, which names no file. */
typedef struct path_text {
    char text[4096];
} path_text;

/* The last part of a path. */
const char *path_name(const char *path);

/* `name` as seen from the folder that holds `file`. */
path_text path_beside(const char *file, const char *name);

path_text path_inside(const char *folder, const char *name);
path_text path_with_suffix(const char *path, const char *suffix);

/* Where writing to `path` would land: a symbolic link is followed, even to a file that is missing. */
path_text path_followed(const char *path);

/* Whether two names lead to one file, or would once it was made. */
bool paths_meet(const char *a, const char *b);

/* Whether `path` is the file that `descriptor` has open, as /dev/stdout is. */
bool path_is_descriptor(const char *path, int descriptor);

/* Whether the file may be written, and its folder too, where a writer of a world makes others. */
bool path_can_hold_world(const char *path);

#endif
