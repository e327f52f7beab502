/* Paths as text: none of this looks at a file. */
#ifndef WS_BASE_FILE_NAMES_H
#define WS_BASE_FILE_NAMES_H

#include "partition/base/arena.h"

/* The bytes of a path before its last part: 0, or up to and with a slash. */
size_t ws__folder_length(const char *path);

/* The last part of a path. `stem_length`, unless NULL, gets the length of that without its extension. */
const char *ws__file_name(const char *path, size_t *stem_length);

/* `named`, which `file` gives, as it opens from where `file` does. NULL if memory runs out. */
char *ws__path_beside(const char *file, const char *named, ws_arena *arena);

/* The same for a path that an editor wrote, which on Windows has backslashes. */
char *ws__editor_path_beside(const char *file, const char *named, ws_arena *arena);

#endif
