/* Faults of mesh files that assimp would pass over, misread, or not explain. */
#ifndef WS_MESH_VET_H
#define WS_MESH_VET_H

#include "partition/import/makers.h"

/* `buffers` gains the files that a glTF file keeps its geometry in. */
ws_status ws__mesh_vet(const char *path, const ws_observer *observer, ws_arena *arena, ws_file_list *buffers,
                       ws_error *error);

/* Turns "a%20b" into "a b", in place. NULL gives NULL. */
char *ws__unescape_uri(char *text);

#endif
