/* The only user of assimp. */
#ifndef WS_MESH_ASSIMP_H
#define WS_MESH_ASSIMP_H

#include "partition/import/mesh/load.h"

#include <stdio.h>

/* The library, which then stays loaded; NULL, and an error, if it is missing. */
void *ws__assimp_open(const char *path, ws_error *error);

/* Writes the file's records to `out`, each mesh followed by its faces. Frees nothing: it is for a process
   that is about to end. */
void ws__assimp_tell(void *library, const char *path, FILE *out);

#endif
