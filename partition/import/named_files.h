/* Files that a reader's settings name, by their paths from the rules file. */
#ifndef WS_IMPORT_NAMED_FILES_H
#define WS_IMPORT_NAMED_FILES_H

#include "partition/import/source.h"

/* The same for every path to one file or folder; 0 if there is none, or `path` is NULL. */
uint64_t ws__file_identity(const char *path);

/* A path that the rules give, as it opens from the working directory. NULL if memory runs out. */
const char *ws__path_beside_rules(ws_source *source, const char *path);

/* Whether the rules, for any map, give this file or folder as `key` of `section`. */
ws_status ws__rules_name_file(ws_source *source, const char *section, const char *key, const char *path,
                              bool *found);

#endif
